package shaderlink

import (
	"slices"
	"strings"

	"github.com/sinter/sinter/internal/needs"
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
	declared, extensions = l.prune(declared, extensions, memory)
	kept = append(kept, declared...)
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
			if c := spirv.Capability(inst[1]); inst.Op() == spirv.OpCapability && !needs.IsBaseline(c) {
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

// prune returns those of the inputs' capabilities and extensions that the emitted code may need.
func (l *linker) prune(capabilities []spirv.Capability, extensions []string, memory spirv.MemoryModel) ([]spirv.Capability, []string) {
	if len(capabilities)+len(extensions) == 0 {
		return nil, nil
	}
	l.needs.Reset(uint32(l.version), l.bound)
	for section, stream := range l.streams {
		if spirv.Section(section) == spirv.SectionMemoryModel { // which waits for the answer
			stream = spirv.AppendInst(stream, spirv.OpMemoryModel, uint32(spirv.AddressingModelLogical), uint32(memory))
		}
		l.needs.Scan(stream)
	}
	return needs.Prune(&l.needs, capabilities, extensions)
}

// declareLayerOutput adds what a stage before the geometry stage needs in order
// to write gl_Layer or gl_ViewportIndex, for a library that was compiled for a later one.
func (l *linker) declareLayerOutput(capabilities []spirv.Capability, extensions []string) ([]spirv.Capability, []string) {
	const extension = "SPV_EXT_shader_viewport_index_layer"
	if !l.writesLayerEarly || slices.Contains(capabilities, spirv.CapabilityShaderViewportIndexLayerEXT) {
		return capabilities, extensions
	}
	if !slices.Contains(extensions, extension) {
		extensions = append(extensions, extension)
	}
	return append(capabilities, spirv.CapabilityShaderViewportIndexLayerEXT), extensions
}

func (u *Unit) declares(c spirv.Capability) bool {
	for _, in := range u.module.Insts(u.module.Section(spirv.SectionCapabilities)) {
		if spirv.Capability(in[1]) == c {
			return true
		}
	}
	return false
}
