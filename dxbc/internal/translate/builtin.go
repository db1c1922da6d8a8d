package translate

import (
	"github.com/sinter/sinter/dxbc/internal/container"
	"github.com/sinter/sinter/dxbc/internal/tokens"
	"github.com/sinter/sinter/spirv"
)

type builtInVariable struct {
	builtIn  spirv.BuiltIn
	class    spirv.StorageClass
	variable spirv.ID
}

var (
	plainInputs  = &signature{class: spirv.StorageClassInput}
	plainOutputs = &signature{class: spirv.StorageClassOutput}
)

// builtIn returns the one variable of a built-in. It is an array if it has slots.
func (t *Translator) builtIn(s *signature, builtIn spirv.BuiltIn, k kind, width uint8, slots uint32) spirv.ID {
	for _, known := range t.builtIns {
		if known.builtIn == builtIn && known.class == s.class {
			return known.variable
		}
	}
	typ := t.typeOf(k, width)
	if slots > 0 {
		typ = t.b.Array(typ, int(slots), 0)
	}
	variable := t.interfaceVariable(s, typ)
	t.decorate(variable, spirv.DecorationBuiltIn, uint32(builtIn))
	switch {
	case t.stage == tokens.Pixel && s.class == spirv.StorageClassInput && k == uints:
		t.decorate(variable, spirv.DecorationFlat)
	case builtIn == spirv.BuiltInPosition && s.class == spirv.StorageClassOutput:
		// Games draw one mesh with several shaders, and count on equal depths.
		t.decorate(variable, spirv.DecorationInvariant)
	}
	t.builtIns = append(t.builtIns, builtInVariable{builtIn, s.class, variable})
	return variable
}

func (t *Translator) loadBuiltIn(builtIn spirv.BuiltIn, k kind, width uint8) value {
	return t.op(spirv.OpLoad, k, width, t.builtIn(plainInputs, builtIn, k, width, 0))
}

// builtInOf returns the built-in that a port is, if it is one in this stage. Elsewhere
// a system value passes like any other.
func (t *Translator) builtInOf(s *signature, p *port) (builtIn spirv.BuiltIn, ok bool) {
	isInput := s.class == spirv.StorageClassInput
	isPixelInput := isInput && t.stage == tokens.Pixel
	isVertexInput := isInput && t.stage == tokens.Vertex
	isForRasterizer := !isInput && !s.isPatch && t.stage != tokens.Pixel && t.stage != tokens.Hull
	isPerVertex := !s.isPatch && !isVertexInput && (isInput || t.stage != tokens.Pixel)
	if p.Stream != 0 {
		return 0, false
	}
	switch p.SystemValue {
	case container.Position:
		if isPixelInput {
			return spirv.BuiltInFragCoord, true
		}
		return spirv.BuiltInPosition, isPerVertex
	case container.ClipDistance:
		return spirv.BuiltInClipDistance, isPerVertex
	case container.CullDistance:
		return spirv.BuiltInCullDistance, isPerVertex
	case container.ArrayIndex:
		return spirv.BuiltInLayer, isPixelInput || isForRasterizer
	case container.ViewportIndex:
		return spirv.BuiltInViewportIndex, isPixelInput || isForRasterizer
	case container.VertexID:
		return spirv.BuiltInVertexIndex, isVertexInput
	case container.InstanceID:
		return spirv.BuiltInInstanceIndex, isVertexInput
	case container.PrimitiveID:
		return spirv.BuiltInPrimitiveId, isPixelInput || isForRasterizer && t.stage == tokens.Geometry
	case container.IsFrontFace:
		return spirv.BuiltInFrontFacing, isPixelInput
	case container.SampleIndex:
		return spirv.BuiltInSampleId, isPixelInput
	case container.QuadEdge, container.TriangleEdge, container.LineDetail, container.LineDensity:
		return spirv.BuiltInTessLevelOuter, s.isPatch
	case container.QuadInside, container.TriangleInside:
		return spirv.BuiltInTessLevelInner, s.isPatch
	case container.ShadingRate:
		if isPixelInput {
			return spirv.BuiltInShadingRateKHR, true
		}
		return spirv.BuiltInPrimitiveShadingRateKHR, isForRasterizer && t.stage != tokens.Domain
	}
	return 0, false
}

// declareBuiltInPort gives a port its variable, if it is a built-in.
func (t *Translator) declareBuiltInPort(s *signature, p *port) bool {
	p.builtIn, p.isBuiltIn = t.builtInOf(s, p)
	if !p.isBuiltIn {
		return false
	}
	p.kind = floats
	var slots uint32
	switch p.builtIn {
	case spirv.BuiltInPosition, spirv.BuiltInFragCoord:
		if p.interpolation == perSample || p.interpolation == noPerspectiveSample {
			t.builtIn(plainInputs, spirv.BuiltInSampleId, uints, 1, 0) // which makes the shader run for each sample
		}
	case spirv.BuiltInClipDistance, spirv.BuiltInCullDistance:
		p.slot, slots = distanceSlots(s, p)
	case spirv.BuiltInTessLevelOuter, spirv.BuiltInTessLevelInner:
		slots = 4
		if p.builtIn == spirv.BuiltInTessLevelInner {
			slots = 2
		}
		p.slot = p.SemanticIndex
		if uint64(p.slot)+uint64(widthOf(p.Mask)) > uint64(slots) {
			t.fail("there is no tessellation factor %s%d", p.Semantic, p.SemanticIndex)
		}
	case spirv.BuiltInFrontFacing:
		p.kind = bools
	default:
		p.kind = uints
	}
	p.isSlots = slots > 0
	p.variable = t.builtIn(s, p.builtIn, p.kind, p.width(), slots)
	return true
}

// distanceSlots returns where a port starts among the distances of its kind, and how many those are.
func distanceSlots(s *signature, p *port) (first, count uint32) {
	for i := range s.ports {
		other := &s.ports[i]
		if other.SystemValue != p.SystemValue || other.Stream != 0 {
			continue
		}
		count += uint32(widthOf(other.Mask))
		if other.Register < p.Register || other.Register == p.Register && other.Mask < p.Mask {
			first += uint32(widthOf(other.Mask))
		}
	}
	return first, count
}

// asDirect3D returns the lanes of an input, with the meaning that Direct3D gives it.
func (t *Translator) asDirect3D(p *port, v value) [4]lane {
	lanes := v.lanes()
	switch {
	case !p.isBuiltIn:
	case p.builtIn == spirv.BuiltInFragCoord:
		w := t.scalar(floats, lanes[3])
		lanes[3] = t.binary(spirv.OpFDiv, t.splatFloat(w, 1), w).lane(0)
	case p.builtIn == spirv.BuiltInVertexIndex:
		return t.binary(spirv.OpISub, v, t.loadBuiltIn(spirv.BuiltInBaseVertex, uints, 1)).lanes()
	case p.builtIn == spirv.BuiltInInstanceIndex:
		return t.binary(spirv.OpISub, v, t.loadBuiltIn(spirv.BuiltInBaseInstance, uints, 1)).lanes()
	}
	return lanes
}

// systemRegister is an input that has a file of its own.
type systemRegister struct {
	builtIn spirv.BuiltIn
	kind    kind
	width   uint8
	stages  uint8 // a bit for each
}

var systemRegisters = [tokens.FileCount]systemRegister{
	tokens.PrimitiveID:        {spirv.BuiltInPrimitiveId, uints, 1, 1<<tokens.Geometry | 1<<tokens.Hull | 1<<tokens.Domain},
	tokens.ControlPointID:     {spirv.BuiltInInvocationId, uints, 1, 1 << tokens.Hull},
	tokens.GeometryInstanceID: {spirv.BuiltInInvocationId, uints, 1, 1 << tokens.Geometry},
	tokens.DomainPoint:        {spirv.BuiltInTessCoord, floats, 3, 1 << tokens.Domain},
	tokens.ThreadID:           {spirv.BuiltInGlobalInvocationId, uints, 3, 1 << tokens.Compute},
	tokens.GroupID:            {spirv.BuiltInWorkgroupId, uints, 3, 1 << tokens.Compute},
	tokens.ThreadIDInGroup:    {spirv.BuiltInLocalInvocationId, uints, 3, 1 << tokens.Compute},
	tokens.ThreadIndexInGroup: {spirv.BuiltInLocalInvocationIndex, uints, 1, 1 << tokens.Compute},
}

func (t *Translator) systemInput(file tokens.File) [4]lane {
	switch {
	case file < tokens.FileCount && systemRegisters[file].stages>>t.stage&1 != 0:
		r := systemRegisters[file]
		return t.loadBuiltIn(r.builtIn, r.kind, r.width).lanes()
	case (file == tokens.ForkInstanceID || file == tokens.JoinInstanceID) && t.phase.isPatch:
		return t.op(spirv.OpLoad, uints, 1, t.phaseInstance).lanes()
	case file == tokens.InputCoverage && t.stage == tokens.Pixel:
		return t.op(spirv.OpLoad, uints, 1, t.sampleMask(plainInputs)).lanes()
	case file == tokens.InnerCoverage && t.stage == tokens.Pixel:
		return t.choose(t.loadBuiltIn(spirv.BuiltInFullyCoveredEXT, bools, 1), t.uint(1), t.uint(0)).lanes()
	}
	t.fail("%v cannot be read here", file)
	return [4]lane{}
}

func (t *Translator) sampleMask(s *signature) spirv.ID {
	variable := t.builtIn(s, spirv.BuiltInSampleMask, uints, 1, 1)
	return t.f.Value(spirv.OpAccessChain, t.b.Pointer(s.class, t.typeOf(uints, 1)), variable, t.b.ConstUint(0))
}

const depthOutputs uint64 = 1<<tokens.Depth | 1<<tokens.DepthGreaterEqual | 1<<tokens.DepthLessEqual

func (t *Translator) declareOutput(o *tokens.Operand) {
	if o.File == tokens.Output {
		return // the signature says all
	}
	if t.stage != tokens.Pixel || depthOutputs>>o.File&1 != 0 && t.systemOutputs&depthOutputs != 0 {
		t.fail("%v cannot be declared here", o.File)
	}
	t.systemOutputs |= 1 << o.File
	switch o.File {
	case tokens.DepthGreaterEqual:
		t.mode(spirv.ExecutionModeDepthGreater)
	case tokens.DepthLessEqual:
		t.mode(spirv.ExecutionModeDepthLess)
	}
}

func (t *Translator) systemOutput(file tokens.File) *register {
	switch {
	case t.systemOutputs>>file&1 == 0:
	case depthOutputs>>file&1 != 0:
		return &t.registers[depthRegister]
	case file == tokens.OutputCoverage:
		return &t.registers[maskRegister]
	case file == tokens.StencilReference:
		return &t.registers[stencilRegister]
	}
	t.fail("%v cannot be written, or is not declared", file)
	return nil
}

func (t *Translator) storeSystemOutputs() {
	store := func(pointer spirv.ID, k kind, position int) {
		t.f.Do(spirv.OpStore, pointer, t.scalar(k, t.get(&t.registers[position], 1)[0]).id)
	}
	if t.systemOutputs&depthOutputs != 0 {
		t.mode(spirv.ExecutionModeDepthReplacing)
		store(t.builtIn(plainOutputs, spirv.BuiltInFragDepth, floats, 1, 0), floats, depthRegister)
	}
	if t.systemOutputs>>tokens.OutputCoverage&1 != 0 {
		store(t.sampleMask(plainOutputs), uints, maskRegister)
	}
	if t.systemOutputs>>tokens.StencilReference&1 != 0 {
		t.mode(spirv.ExecutionModeStencilRefReplacingEXT)
		store(t.builtIn(plainOutputs, spirv.BuiltInFragStencilRefEXT, uints, 1, 0), uints, stencilRegister)
	}
}
