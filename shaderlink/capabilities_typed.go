package shaderlink

import (
	"slices"

	"github.com/sinter/sinter/spirv"
)

// typedFeatures are those that only the types of an instruction's operands show.
const typedFeatures = usesWideAtomics | usesFormatlessRead | usesFormatlessWrite | usesRuntimeDescriptors

// scanTypes finds the typed features, if a declared capability depends on one.
func (u *usage) scanTypes(declared []spirv.Capability, bound uint32, streams ...[]uint32) {
	if !slices.ContainsFunc(declared, func(c spirv.Capability) bool { return featuresOf(c)&typedFeatures != 0 }) {
		return
	}
	defs := make([]spirv.Inst, bound)
	def := func(id spirv.ID) spirv.Inst {
		if int(id) < len(defs) && defs[id] != nil {
			return defs[id]
		}
		return spirv.Inst{0}
	}
	formatless := func(image spirv.ID) bool {
		typ := def(def(image).Type())
		return spirv.ImageFormat(typ.Word(8)) == spirv.ImageFormatUnknown && spirv.Dim(typ.Word(3)) != spirv.DimSubpassData
	}
	for _, stream := range streams {
		for _, in := range instsOf(stream) {
			defs[in.Result()] = in
			switch op := in.Op(); {
			case op == spirv.OpVariable && def(def(in.Type()).ID(3)).Op() == spirv.OpTypeRuntimeArray, op == spirv.OpUntypedVariableKHR:
				u.features |= usesRuntimeDescriptors
			case (op == spirv.OpImageRead || op == spirv.OpImageSparseRead) && formatless(in.ID(3)):
				u.features |= usesFormatlessRead
			case op == spirv.OpImageWrite && formatless(in.ID(1)):
				u.features |= usesFormatlessWrite
			case op == spirv.OpAtomicStore && def(def(in.ID(4)).Type()).Word(2) == 64, isAtomic(op) && def(in.Type()).Word(2) == 64:
				u.features |= usesWideAtomics
			}
		}
	}
}

// isPlainReduction reports whether an instruction is subgroup arithmetic without
// clusters. The grammar lets the ballot and cluster capabilities stand in for its own.
func isPlainReduction(in spirv.Inst) bool {
	return in.Op() >= spirv.OpGroupNonUniformIAdd && in.Op() <= spirv.OpGroupNonUniformLogicalXor &&
		spirv.GroupOperation(in[4]) <= spirv.GroupOperationExclusiveScan
}

// declareLayerOutput adds what a stage before the geometry stage needs in order
// to write gl_Layer or gl_ViewportIndex, for a library that was compiled for a later one.
func (l *linker) declareLayerOutput(capabilities []spirv.Capability, extensions []string) ([]spirv.Capability, []string) {
	const extension = "SPV_EXT_shader_viewport_index_layer"
	if l.writesLayerEarly && !slices.Contains(capabilities, spirv.CapabilityShaderViewportIndexLayerEXT) {
		if capabilities = append(capabilities, spirv.CapabilityShaderViewportIndexLayerEXT); !slices.Contains(extensions, extension) {
			extensions = append(extensions, extension)
		}
	}
	return capabilities, extensions
}

func (u *Unit) declares(c spirv.Capability) bool {
	for _, in := range u.module.Insts(u.module.Section(spirv.SectionCapabilities)) {
		if spirv.Capability(in[1]) == c {
			return true
		}
	}
	return false
}
