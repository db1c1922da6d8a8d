package reflect

import (
	"fmt"
	"strings"

	"github.com/sinter/sinter/internal/spell"
	"github.com/sinter/sinter/spirv"
	"github.com/sinter/sinter/vulkan/state"
)

// Stage is a set of shader stages: a VkShaderStageFlags.
type Stage = state.Stage

// The stages.
const (
	StageVertex                 = state.StageVertex
	StageTessellationControl    = state.StageTessellationControl
	StageTessellationEvaluation = state.StageTessellationEvaluation
	StageGeometry               = state.StageGeometry
	StageFragment               = state.StageFragment
	StageCompute                = state.StageCompute
	StageTask                   = state.StageTask
	StageMesh                   = state.StageMesh
	StageRayGen                 = state.StageRayGen
	StageAnyHit                 = state.StageAnyHit
	StageClosestHit             = state.StageClosestHit
	StageMiss                   = state.StageMiss
	StageIntersection           = state.StageIntersection
	StageCallable               = state.StageCallable
)

const rayStages = StageRayGen | StageAnyHit | StageClosestHit | StageMiss | StageIntersection | StageCallable

// ParseStage returns the stage that [state.Stage.String] gives a name, in any letter case.
func ParseStage(name string) (Stage, error) {
	var names []string
	for s := StageVertex; s <= StageCallable; s <<= 1 {
		if names = append(names, s.String()); strings.EqualFold(name, s.String()) {
			return s, nil
		}
	}
	return 0, fmt.Errorf("there is no stage %q; the stages are %s", name, strings.Join(names, ", "))
}

// StageOf returns the stage that runs an execution model, or 0 if Vulkan has none.
func StageOf(model spirv.ExecutionModel) Stage {
	switch model {
	case spirv.ExecutionModelTaskNV, spirv.ExecutionModelTaskEXT:
		return StageTask
	case spirv.ExecutionModelMeshNV, spirv.ExecutionModelMeshEXT:
		return StageMesh
	case spirv.ExecutionModelRayGenerationKHR:
		return StageRayGen
	case spirv.ExecutionModelAnyHitKHR:
		return StageAnyHit
	case spirv.ExecutionModelClosestHitKHR:
		return StageClosestHit
	case spirv.ExecutionModelMissKHR:
		return StageMiss
	case spirv.ExecutionModelIntersectionKHR:
		return StageIntersection
	case spirv.ExecutionModelCallableKHR:
		return StageCallable
	}
	if model <= spirv.ExecutionModelGLCompute {
		return 1 << model
	}
	return 0
}

// DescriptorType is a VkDescriptorType.
type DescriptorType = state.DescriptorType

// The descriptor types.
const (
	Sampler                 = state.Sampler
	CombinedImageSampler    = state.CombinedImageSampler
	SampledImage            = state.SampledImage
	StorageImage            = state.StorageImage
	UniformTexelBuffer      = state.UniformTexelBuffer
	StorageTexelBuffer      = state.StorageTexelBuffer
	UniformBuffer           = state.UniformBuffer
	StorageBuffer           = state.StorageBuffer
	UniformBufferDynamic    = state.UniformBufferDynamic
	StorageBufferDynamic    = state.StorageBufferDynamic
	InputAttachment         = state.InputAttachment
	AccelerationStructure   = state.AccelerationStructure
	AccelerationStructureNV = state.AccelerationStructureNV
	SampleWeightImage       = state.SampleWeightImage
	BlockMatchImage         = state.BlockMatchImage
	Tensor                  = state.Tensor
)

// Access is what a declaration allows a shader to do with memory.
type Access = state.Access

// The accesses.
const (
	Read      = state.Read
	Write     = state.Write
	ReadWrite = state.ReadWrite
)

// Sizing says where an array's length, or a descriptor count, comes from.
type Sizing uint8

// The sizings.
const (
	Fixed       Sizing = iota
	Specialized        // it depends on specialisation constants
	Unbounded          // a runtime array: the host decides
)

func (s Sizing) String() string {
	return [...]string{"fixed", "specialized", "unbounded"}[min(s, Unbounded)]
}

// Qualifiers is a set of decorations on a stage input or output.
type Qualifiers uint16

// The qualifiers.
const (
	Flat Qualifiers = 1 << iota
	NoPerspective
	Centroid
	Sample
	Patch
	PerPrimitive
	PerVertex // a fragment input that is not interpolated
	PerView
	PerTask
	Invariant
)

func (q Qualifiers) String() string {
	return spell.Flags(uint32(q), " ", "flat", "noperspective", "centroid", "sample", "patch",
		"per-primitive", "per-vertex", "per-view", "per-task", "invariant")
}
