package shaderlink

import (
	"slices"
	"strings"
	"sync"

	"github.com/sinter/sinter/internal/grammar"
	"github.com/sinter/sinter/spirv"
)

const nonSemanticExtension = "SPV_KHR_non_semantic_info"

// declareCapabilities writes the memory model, and those of the inputs'
// capabilities and extensions that the emitted code still needs.
func (l *linker) declareCapabilities() {
	declared, extensions := l.declareLayerOutput(l.declarations())
	addressing, memory := spirv.AddressingModelLogical, spirv.MemoryModelGLSL450
	for _, in := range l.contributors {
		if _, m := in.unit.models(); m == spirv.MemoryModelVulkan {
			memory = m
		}
	}
	kept := []spirv.Capability{spirv.CapabilityShader}
	if l.opts.KeepExports {
		kept = append(kept, spirv.CapabilityLinkage)
	}
	if len(declared)+len(extensions) > 0 {
		u := usage{capabilities: map[spirv.Capability]bool{}, extensions: map[string]bool{}}
		u.hasArithmetic = slices.Contains(declared, spirv.CapabilityGroupNonUniformArithmetic)
		for _, stream := range l.streams {
			u.scan(stream)
		}
		u.scanTypes(declared, l.bound, l.streams[globals], l.streams[code])
		u.capabilities[spirv.CapabilityVulkanMemoryModel] = memory == spirv.MemoryModelVulkan
		kept = append(kept, u.keep(declared)...)
		extensions = slices.DeleteFunc(extensions, func(name string) bool { return !u.extensions[name] && detectable().extensions[name] })
	}
	if slices.Contains(kept, spirv.CapabilityPhysicalStorageBufferAddresses) {
		addressing = spirv.AddressingModelPhysicalStorageBuffer64
	}
	for _, in := range instsOf(l.streams[spirv.SectionImports]) {
		if name, _ := in.Text(2); strings.HasPrefix(name, "NonSemantic.") && l.version < spirv.Version1_6 {
			extensions = append(extensions, nonSemanticExtension)
			break
		}
	}
	for _, c := range kept {
		l.put(spirv.SectionCapabilities, spirv.OpCapability, uint32(c))
	}
	for _, name := range extensions {
		l.put(spirv.SectionExtensions, spirv.OpExtension, spirv.AppendText(nil, name)...)
	}
	l.put(spirv.SectionMemoryModel, spirv.OpMemoryModel, uint32(addressing), uint32(memory))
	main := l.instances[0].unit.module
	if rest := main.Section(spirv.SectionMemoryModel); rest.End-rest.Start > 3 { // a vendor's addition
		l.copy(spirv.SectionMemoryModel, 0, spirv.Span{Start: rest.Start + 3, End: rest.End})
	}
}

// declarations lists what the contributing modules declare, sorted, without
// what every link decides for itself.
func (l *linker) declarations() (capabilities []spirv.Capability, extensions []string) {
	for _, in := range l.contributors {
		m := in.unit.module
		for _, inst := range m.Insts(spirv.Span{Start: spirv.HeaderWords, End: m.Section(spirv.SectionExtensions).End}) {
			if c := spirv.Capability(inst[1]); inst.Op() == spirv.OpCapability && !isBaseline(c) {
				capabilities = append(capabilities, c)
			} else if name, _ := inst.Text(1); inst.Op() == spirv.OpExtension && name != nonSemanticExtension && name != "SPV_KHR_linkonce_odr" {
				extensions = append(extensions, name)
			}
		}
	}
	slices.Sort(capabilities)
	slices.Sort(extensions)
	return slices.Compact(capabilities), slices.Compact(extensions)
}

func isBaseline(c spirv.Capability) bool {
	return c == spirv.CapabilityShader || c == spirv.CapabilityMatrix || c == spirv.CapabilityLinkage
}

func asksForMore(e *grammar.Entry) bool {
	return len(e.Extensions()) > 0 || slices.ContainsFunc(e.Capabilities(), func(c uint32) bool { return !isBaseline(spirv.Capability(c)) })
}

// isConditional reports whether usage must look at an instruction.
func isConditional(e *grammar.Entry) bool {
	switch spirv.Op(e.Value) {
	case spirv.OpTypeInt, spirv.OpExtInst, spirv.OpExtInstImport:
		return true
	case spirv.OpVariable, spirv.OpSelectionMerge: // a variable's pointer type has its storage class
		return false
	default:
		return asksForMore(e) || slices.ContainsFunc(e.Operands(), func(o grammar.Operand) bool { return o.Kind.IsEnum() })
	}
}

func isAtomic(op spirv.Op) bool { return op >= spirv.OpAtomicLoad && op <= spirv.OpAtomicXor }

// A feature is something in a module that calls for capabilities which the
// grammar does not tie to an opcode or an enumerant.
type feature uint32

const (
	usesInt8 feature = 1 << iota
	usesInt16
	usesInt64
	usesFloat16
	usesFloat64
	uses8Bit
	uses16Bit
	usesWideAtomics
	usesImage1D
	usesImageBuffer
	usesCubeArray
	usesStorageCubeArray
	usesMultisample
	usesFormatlessRead
	usesFormatlessWrite
	usesInterpolation
	usesNonUniform
	usesRuntimeDescriptors
	usesDotProduct
)

// featuresOf gives, for such a capability, the features that together may need it.
func featuresOf(c spirv.Capability) feature {
	switch c {
	case spirv.CapabilityInt8:
		return usesInt8
	case spirv.CapabilityInt16:
		return usesInt16
	case spirv.CapabilityInt64, spirv.CapabilityInt64ImageEXT:
		return usesInt64
	case spirv.CapabilityInt64Atomics:
		return usesWideAtomics
	case spirv.CapabilityFloat16:
		return usesFloat16
	case spirv.CapabilityFloat64:
		return usesFloat64
	case spirv.CapabilityStorageBuffer8BitAccess, spirv.CapabilityUniformAndStorageBuffer8BitAccess, spirv.CapabilityStoragePushConstant8:
		return uses8Bit
	case spirv.CapabilityStorageBuffer16BitAccess, spirv.CapabilityUniformAndStorageBuffer16BitAccess,
		spirv.CapabilityStoragePushConstant16, spirv.CapabilityStorageInputOutput16:
		return uses16Bit
	case spirv.CapabilityImage1D:
		return usesImage1D
	case spirv.CapabilityImageBuffer:
		return usesImageBuffer
	case spirv.CapabilityImageCubeArray:
		return usesStorageCubeArray
	case spirv.CapabilitySampledCubeArray:
		return usesCubeArray
	case spirv.CapabilityStorageImageMultisample, spirv.CapabilityImageMSArray:
		return usesMultisample
	case spirv.CapabilityStorageImageReadWithoutFormat:
		return usesFormatlessRead
	case spirv.CapabilityStorageImageWriteWithoutFormat:
		return usesFormatlessWrite
	case spirv.CapabilityInterpolationFunction:
		return usesInterpolation
	case spirv.CapabilityRuntimeDescriptorArray:
		return usesRuntimeDescriptors
	case spirv.CapabilityDotProductInputAll, spirv.CapabilityDotProductInput4x8Bit, spirv.CapabilityDotProductInput4x8BitPacked:
		return usesDotProduct
	}
	if c >= spirv.CapabilityUniformBufferArrayNonUniformIndexing && c <= spirv.CapabilityStorageTexelBufferArrayNonUniformIndexing {
		return usesNonUniform
	}
	return 0
}

// usage is what emitted code was seen to use.
type usage struct {
	features      feature
	capabilities  map[spirv.Capability]bool
	extensions    map[string]bool
	hasArithmetic bool // GroupNonUniformArithmetic is declared
}

func (u *usage) scan(stream []uint32) {
	for _, in := range instsOf(stream) {
		op := in.Op()
		if !infoOf(op).conditional || op == spirv.OpLoad && len(in) == 4 || op == spirv.OpStore && len(in) == 3 {
			continue
		}
		u.features |= featuresIn(in)
		if op == spirv.OpExtInstImport { // a vendor's set has its extension's name
			name, _ := in.Text(2)
			u.extensions[name] = true
		} else if u.hasArithmetic && isPlainReduction(in) {
			u.capabilities[spirv.CapabilityGroupNonUniformArithmetic] = true
		} else if op != spirv.OpExtInst {
			grammar.Uses(in, u.note)
		}
	}
}

func (u *usage) note(e *grammar.Entry) {
	for _, c := range e.Capabilities() {
		if !isBaseline(spirv.Capability(c)) {
			u.capabilities[spirv.Capability(c)] = true
		}
	}
	for _, name := range e.Extensions() {
		u.extensions[name] = true
	}
}

func featuresIn(in spirv.Inst) (found feature) {
	when := func(condition bool, f feature) {
		if condition {
			found |= f
		}
	}
	switch op := in.Op(); op {
	case spirv.OpTypeInt, spirv.OpTypeFloat:
		isInt, width := op == spirv.OpTypeInt, in[2]
		when(width == 8, uses8Bit)
		when(width == 16, uses16Bit)
		when(isInt && width == 8, usesInt8)
		when(isInt && width == 16, usesInt16)
		when(isInt && width == 64, usesInt64)
		when(!isInt && width == 16, usesFloat16)
		when(!isInt && width == 64, usesFloat64)
	case spirv.OpTypeImage:
		dim, storage := spirv.Dim(in[3]), in[7] != 1
		when(dim == spirv.Dim1D && storage, usesImage1D)
		when(dim == spirv.DimBuffer && storage, usesImageBuffer)
		when(dim == spirv.DimCube && in[5] != 0 && storage, usesStorageCubeArray)
		when(dim == spirv.DimCube && in[5] != 0, usesCubeArray)
		when(in[6] != 0, usesMultisample)
	case spirv.OpExtInst:
		when(isInterpolation(spirv.GLSLOp(in[4])), usesInterpolation)
	case spirv.OpDecorate:
		when(spirv.Decoration(in[2]) == spirv.DecorationNonUniform, usesNonUniform)
	default:
		when(op >= spirv.OpSDot && op <= spirv.OpSUDotAccSat, usesDotProduct)
	}
	return found
}

// keep returns the declared capabilities that are needed or whose need cannot
// be seen. One that goes leaves behind those that it implied, if they are needed.
func (u *usage) keep(declared []spirv.Capability) (kept []spirv.Capability) {
	for i := 0; i < len(declared); i++ {
		c := declared[i]
		features := featuresOf(c)
		entry := grammar.KindCapability.Enumerant(uint32(c))
		if u.capabilities[c] || features != 0 && u.features&features == features || features == 0 && !detectable().capabilities[c] {
			kept = append(kept, c)
			u.keepExtensionsOf(entry)
			continue
		}
		for _, implied := range entry.Capabilities() {
			if c := spirv.Capability(implied); !isBaseline(c) && !slices.Contains(declared, c) {
				declared = append(declared, c)
			}
		}
	}
	slices.Sort(kept)
	return kept
}

func (u *usage) keepExtensionsOf(capability *grammar.Entry) {
	if capability == nil {
		return
	}
	for _, name := range capability.Extensions() {
		u.extensions[name] = true
	}
	for _, implied := range capability.Capabilities() {
		u.keepExtensionsOf(grammar.KindCapability.Enumerant(implied))
	}
}

// detectable holds the capabilities and extensions whose every use shows in an
// opcode or an enumerant. The others stay for as long as their module does.
var detectable = sync.OnceValue(func() *usage {
	all := &usage{capabilities: map[spirv.Capability]bool{}, extensions: map[string]bool{}}
	var kinds [256]bool
	var visit func(entries []grammar.Entry)
	visit = func(entries []grammar.Entry) {
		for i := range entries {
			all.note(&entries[i])
			for _, o := range entries[i].Operands() {
				if o.Kind.IsEnum() && o.Kind != grammar.KindCapability && !kinds[o.Kind] {
					kinds[o.Kind] = true
					visit(o.Kind.Enumerants())
				}
			}
		}
	}
	visit(grammar.Instructions())
	for _, c := range grammar.KindCapability.Enumerants() {
		for _, name := range c.Extensions() {
			all.extensions[name] = true
		}
		// Vendors' capabilities often widen what core instructions accept.
		if slices.ContainsFunc([]string{"NV", "AMD", "AMDX", "ARM", "QCOM", "INTEL", "ALTERA", "VALVE"}, func(vendor string) bool { return strings.HasSuffix(c.Name(), vendor) }) {
			delete(all.capabilities, spirv.Capability(c.Value))
		}
	}
	for _, c := range [...]spirv.Capability{
		spirv.CapabilityVariablePointers, spirv.CapabilityVariablePointersStorageBuffer, spirv.CapabilityLongVectorEXT,
		spirv.CapabilityShader64BitIndexingEXT, spirv.CapabilityDescriptorHeapEXT,
	} {
		delete(all.capabilities, c)
	}
	return all
})
