package reflect

import (
	"slices"

	"github.com/sinter/sinter/spirv"
)

// The features that follow from what a module does, where its capabilities say
// nothing or leave a choice.
var (
	scalarLayout  = featureNeed("a block in scalar layout", "scalarBlockLayout")
	uniformStd430 = Requirement{"a uniform block in std430 layout", []Enabler{{Feature: "uniformBufferStandardLayout"}, {Feature: "scalarBlockLayout"}}}
	zeroedShared  = featureNeed("shared memory with an initialiser", "shaderZeroInitializeWorkgroupMemory")
	subgroupTypes = featureNeed("a subgroup operation on 8-bit, 16-bit or 64-bit integers or 16-bit floats", "shaderSubgroupExtendedTypes")
	subgroupClock = featureNeed("reading the subgroup's clock", "shaderSubgroupClock")
	deviceClock   = featureNeed("reading the device's clock", "shaderDeviceClock")
	bufferAtomics = featureNeed("a 64-bit atomic in a buffer", "shaderBufferInt64Atomics")
	sharedAtomics = featureNeed("a 64-bit atomic in shared memory", "shaderSharedInt64Atomics")
)

// implying is a set of the kinds of capability that make the code worth reading.
type implying uint8

const (
	hasSubgroups implying = 1 << iota
	hasExtendedTypes
	hasClockOrAtomics
)

func implyingOf(c spirv.Capability) implying {
	switch {
	case c >= spirv.CapabilityGroupNonUniform && c <= spirv.CapabilityGroupNonUniformQuad:
		return hasSubgroups
	case c == spirv.CapabilityInt8 || c == spirv.CapabilityInt16 || c == spirv.CapabilityInt64 || c == spirv.CapabilityFloat16:
		return hasExtendedTypes
	case c == spirv.CapabilityShaderClockKHR || c == spirv.CapabilityInt64Atomics:
		return hasClockOrAtomics
	}
	return 0
}

func (r *reflector) appendImplied(needs []Requirement, declared implying) []Requirement {
	if r.layouts&breaksStd430 != 0 {
		needs = append(needs, scalarLayout)
	} else if r.layouts != 0 {
		needs = append(needs, uniformStd430)
	}
	if r.zeroesShared {
		needs = append(needs, zeroedShared)
	}
	if declared < hasSubgroups|hasExtendedTypes {
		return needs
	}
	var seen []*Requirement
	for _, in := range r.m.Insts(r.m.Section(spirv.SectionFunctions)) {
		if need := r.needOf(in); need != nil && !slices.Contains(seen, need) {
			needs, seen = append(needs, *need), append(seen, need)
		}
	}
	return needs
}

func (r *reflector) needOf(in spirv.Inst) *Requirement {
	switch op := in.Op(); {
	case op == spirv.OpGroupNonUniformAllEqual:
		return subgroupNeed(r.typeOf(r.m.Def(in.ID(4)).Type()).Scalar)
	case op >= spirv.OpGroupNonUniformElect && op <= spirv.OpGroupNonUniformQuadSwap:
		return subgroupNeed(r.typeOf(in.Type()).Scalar)
	case op == spirv.OpReadClockKHR:
		if scope, err := r.eval.Value(in.ID(3)); err == nil && spirv.Scope(scope.Bits) == spirv.ScopeDevice {
			return &deviceClock
		}
		return &subgroupClock
	case op == spirv.OpAtomicStore:
		return r.atomicNeed(in.ID(1))
	case op >= spirv.OpAtomicLoad && op <= spirv.OpAtomicXor:
		return r.atomicNeed(in.ID(3))
	}
	return nil
}

func subgroupNeed(s spirv.ScalarType) *Requirement {
	if s.IsInteger() && s.Width != 32 || s.IsFloat() && s.Width == 16 {
		return &subgroupTypes
	}
	return nil
}

func (r *reflector) atomicNeed(pointer spirv.ID) *Requirement {
	typ := r.m.Def(r.m.Def(pointer).Type())
	if typ.Op() != spirv.OpTypePointer {
		return nil
	}
	switch s, class := r.typeOf(typ.ID(3)).Scalar, spirv.StorageClass(typ[2]); {
	case !s.IsInteger() || s.Width != 64 || class == spirv.StorageClassImage:
		return nil
	case class == spirv.StorageClassWorkgroup || class == spirv.StorageClassTaskPayloadWorkgroupEXT:
		return &sharedAtomics
	}
	return &bufferAtomics
}
