package shaderlink

import (
	"strings"

	"github.com/sinter/sinter/internal/grammar"
	"github.com/sinter/sinter/internal/spv"
	"github.com/sinter/sinter/spirv"
)

// traits are what an instruction, or a function that holds it, asks of a link.
type traits uint8

const (
	hasDebug               traits = 1 << iota
	hasImplicitLod                // samples at level 0 where there are no derivatives
	hasDerivative                 // cannot run where there are none
	hasCopyLogical                // invalid if its two types become one
	namesPayloadByLocation        // uses a variable without naming its id
	interlocks                    // needs an execution mode
	stageLimited
	dependsOnOperands
)

// stageSet is a set of shader stages.
type stageSet uint16

const (
	vertex stageSet = 1 << iota
	tessControl
	tessEvaluation
	geometry
	fragment
	compute
	task
	mesh
	rayGeneration
	intersection
	anyHit
	closestHit
	miss
	callable

	workgroupStages = compute | task | mesh
	hitStages       = intersection | anyHit | closestHit
	rayStages       = rayGeneration | hitStages | miss | callable
	tracingStages   = rayGeneration | closestHit | miss
	beforeRaster    = vertex | tessControl | tessEvaluation | geometry
)

var stageOfModel = map[spirv.ExecutionModel]struct {
	stage stageSet
	name  string
}{
	spirv.ExecutionModelVertex:                 {vertex, "vertex"},
	spirv.ExecutionModelTessellationControl:    {tessControl, "tessellation control"},
	spirv.ExecutionModelTessellationEvaluation: {tessEvaluation, "tessellation evaluation"},
	spirv.ExecutionModelGeometry:               {geometry, "geometry"},
	spirv.ExecutionModelFragment:               {fragment, "fragment"},
	spirv.ExecutionModelGLCompute:              {compute, "compute"},
	spirv.ExecutionModelTaskNV:                 {task, "task"},
	spirv.ExecutionModelTaskEXT:                {task, "task"},
	spirv.ExecutionModelMeshNV:                 {mesh, "mesh"},
	spirv.ExecutionModelMeshEXT:                {mesh, "mesh"},
	spirv.ExecutionModelRayGenerationKHR:       {rayGeneration, "ray generation"},
	spirv.ExecutionModelIntersectionKHR:        {intersection, "intersection"},
	spirv.ExecutionModelAnyHitKHR:              {anyHit, "any-hit"},
	spirv.ExecutionModelClosestHitKHR:          {closestHit, "closest-hit"},
	spirv.ExecutionModelMissKHR:                {miss, "miss"},
	spirv.ExecutionModelCallableKHR:            {callable, "callable"},
}

// opInfo is what the linker knows of an opcode.
type opInfo struct {
	barred stageSet
	traits traits
}

var opInfos = buildOpInfos()

func infoOf(op spirv.Op) opInfo { return opInfos[op] }

func buildOpInfos() []opInfo {
	all := grammar.Instructions()
	infos := make([]opInfo, all[len(all)-1].Value+1)
	for i := range all {
		if strings.HasSuffix(all[i].Name(), "ImplicitLod") {
			infos[all[i].Value].traits = hasImplicitLod
		} else if spv.AtomicScopeWord(spirv.Op(all[i].Value)) != 0 {
			infos[all[i].Value].traits = dependsOnOperands
		}
	}
	mark := func(t traits, ops ...spirv.Op) {
		for _, op := range ops {
			infos[op].traits |= t
		}
	}
	only := func(stages stageSet, ops ...spirv.Op) {
		mark(stageLimited, ops...)
		for _, op := range ops {
			infos[op].barred = ^stages
		}
	}
	mark(hasDebug, spirv.OpLine, spirv.OpNoLine)
	mark(hasCopyLogical, spirv.OpCopyLogical)
	mark(interlocks, spirv.OpBeginInvocationInterlockEXT, spirv.OpEndInvocationInterlockEXT)
	mark(hasDerivative, spirv.OpDPdx, spirv.OpDPdy, spirv.OpFwidth, spirv.OpDPdxFine, spirv.OpDPdyFine, spirv.OpFwidthFine,
		spirv.OpDPdxCoarse, spirv.OpDPdyCoarse, spirv.OpFwidthCoarse, spirv.OpImageQueryLod)
	mark(namesPayloadByLocation, spirv.OpTraceNV, spirv.OpTraceMotionNV, spirv.OpExecuteCallableNV)
	mark(dependsOnOperands, spirv.OpExtInst, spirv.OpExtInstWithForwardRefsKHR, spirv.OpControlBarrier, spirv.OpMemoryBarrier, spirv.OpBranchConditional)
	only(fragment, spirv.OpKill, spirv.OpTerminateInvocation, spirv.OpDemoteToHelperInvocation, spirv.OpIsHelperInvocationEXT,
		spirv.OpBeginInvocationInterlockEXT, spirv.OpEndInvocationInterlockEXT,
		spirv.OpColorAttachmentReadEXT, spirv.OpDepthAttachmentReadEXT, spirv.OpStencilAttachmentReadEXT)
	only(geometry, spirv.OpEmitVertex, spirv.OpEndPrimitive, spirv.OpEmitStreamVertex, spirv.OpEndStreamPrimitive)
	only(task, spirv.OpEmitMeshTasksEXT)
	only(mesh, spirv.OpSetMeshOutputsEXT, spirv.OpWritePackedPrimitiveIndices4x8NV)
	only(tracingStages, spirv.OpTraceRayKHR, spirv.OpTraceNV, spirv.OpTraceMotionNV, spirv.OpTraceRayMotionNV)
	only(tracingStages|callable, spirv.OpExecuteCallableKHR, spirv.OpExecuteCallableNV)
	only(intersection, spirv.OpReportIntersectionKHR)
	only(anyHit, spirv.OpIgnoreIntersectionKHR, spirv.OpTerminateRayKHR, spirv.OpIgnoreIntersectionNV, spirv.OpTerminateRayNV)
	only(rayGeneration, spirv.OpReorderThreadWithHintNV, spirv.OpReorderThreadWithHitObjectNV,
		spirv.OpReorderThreadWithHintEXT, spirv.OpReorderThreadWithHitObjectEXT)
	return infos
}

// barredStages returns the stages that may not run an instruction.
func (u *Unit) barredStages(in spirv.Inst) stageSet {
	isWorkgroup := func(word int) bool {
		scope := u.module.Def(in.ID(word))
		return scope.Op() == spirv.OpConstant && spirv.Scope(scope[3]) == spirv.ScopeWorkgroup
	}
	switch in.Op() {
	case spirv.OpControlBarrier, spirv.OpMemoryBarrier:
		if isWorkgroup(1) || in.Op() == spirv.OpControlBarrier && isWorkgroup(2) {
			return ^(workgroupStages | tessControl)
		}
	case spirv.OpExtInst:
		if interpolates(u.module, in) {
			return ^fragment
		}
	default:
		if word := spv.AtomicScopeWord(in.Op()); word != 0 && isWorkgroup(word) {
			return ^(workgroupStages | tessControl)
		}
	}
	return infoOf(in.Op()).barred
}

// interpolates reports whether an extended instruction is one of the interpolateAt functions.
func interpolates(m *spirv.Module, in spirv.Inst) bool {
	op := spirv.GLSLOp(in[4])
	if op < spirv.GLSLInterpolateAtCentroid || op > spirv.GLSLInterpolateAtOffset {
		return false
	}
	set, _ := m.Def(in.ID(3)).Text(2)
	return set == spirv.GLSLSet
}

// stagesOfClass returns the stages that may use a storage class.
func stagesOfClass(class spirv.StorageClass) stageSet {
	switch class {
	case spirv.StorageClassWorkgroup:
		return workgroupStages
	case spirv.StorageClassOutput:
		return ^(compute | rayStages)
	case spirv.StorageClassRayPayloadKHR:
		return tracingStages
	case spirv.StorageClassIncomingRayPayloadKHR:
		return anyHit | closestHit | miss
	case spirv.StorageClassHitAttributeKHR:
		return hitStages
	case spirv.StorageClassCallableDataKHR:
		return tracingStages | callable
	case spirv.StorageClassIncomingCallableDataKHR:
		return callable
	case spirv.StorageClassShaderRecordBufferKHR:
		return rayStages
	case spirv.StorageClassTaskPayloadWorkgroupEXT:
		return task | mesh
	}
	return ^stageSet(0)
}

// stagesOfBuiltIn returns the stages that have a built-in as an input or, if
// output is set, as an output.
func stagesOfBuiltIn(b spirv.BuiltIn, output bool) stageSet {
	pick := func(in, out stageSet) stageSet {
		if output {
			return out
		}
		return in
	}
	switch b {
	case spirv.BuiltInPosition, spirv.BuiltInPointSize:
		return pick(beforeRaster&^vertex, beforeRaster|mesh)
	case spirv.BuiltInClipDistance, spirv.BuiltInCullDistance:
		return pick(beforeRaster&^vertex|fragment, beforeRaster|mesh)
	case spirv.BuiltInVertexIndex, spirv.BuiltInInstanceIndex, spirv.BuiltInBaseVertex, spirv.BuiltInBaseInstance:
		return vertex
	case spirv.BuiltInDrawIndex:
		return vertex | task | mesh
	case spirv.BuiltInPrimitiveId:
		return pick(beforeRaster&^vertex|fragment|hitStages, geometry|mesh)
	case spirv.BuiltInInvocationId:
		return tessControl | geometry
	case spirv.BuiltInLayer, spirv.BuiltInViewportIndex:
		return pick(fragment, beforeRaster&^tessControl|mesh)
	case spirv.BuiltInTessLevelOuter, spirv.BuiltInTessLevelInner:
		return pick(tessEvaluation, tessControl)
	case spirv.BuiltInTessCoord:
		return tessEvaluation
	case spirv.BuiltInPatchVertices:
		return tessControl | tessEvaluation
	case spirv.BuiltInFragCoord, spirv.BuiltInPointCoord, spirv.BuiltInFrontFacing, spirv.BuiltInSampleId,
		spirv.BuiltInSamplePosition, spirv.BuiltInSampleMask, spirv.BuiltInFragDepth, spirv.BuiltInHelperInvocation,
		spirv.BuiltInFragStencilRefEXT, spirv.BuiltInShadingRateKHR, spirv.BuiltInFullyCoveredEXT, spirv.BuiltInBaryCoordKHR,
		spirv.BuiltInBaryCoordNoPerspKHR, spirv.BuiltInFragSizeEXT, spirv.BuiltInFragInvocationCountEXT:
		return fragment
	case spirv.BuiltInNumWorkgroups, spirv.BuiltInWorkgroupId, spirv.BuiltInLocalInvocationId, spirv.BuiltInGlobalInvocationId,
		spirv.BuiltInLocalInvocationIndex, spirv.BuiltInNumSubgroups, spirv.BuiltInSubgroupId:
		return workgroupStages
	case spirv.BuiltInViewIndex:
		return ^compute
	case spirv.BuiltInLaunchIdKHR, spirv.BuiltInLaunchSizeKHR:
		return rayStages
	case spirv.BuiltInWorldRayOriginKHR, spirv.BuiltInWorldRayDirectionKHR, spirv.BuiltInRayTminKHR, spirv.BuiltInRayTmaxKHR,
		spirv.BuiltInIncomingRayFlagsKHR, spirv.BuiltInCullMaskKHR:
		return hitStages | miss
	case spirv.BuiltInObjectRayOriginKHR, spirv.BuiltInObjectRayDirectionKHR, spirv.BuiltInInstanceCustomIndexKHR, spirv.BuiltInInstanceId,
		spirv.BuiltInObjectToWorldKHR, spirv.BuiltInWorldToObjectKHR, spirv.BuiltInRayGeometryIndexKHR:
		return hitStages
	case spirv.BuiltInHitKindKHR, spirv.BuiltInHitTriangleVertexPositionsKHR:
		return anyHit | closestHit
	}
	return ^stageSet(0)
}
