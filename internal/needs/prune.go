package needs

import (
	"slices"
	"sync"

	"github.com/sinter/sinter/internal/grammar"
)

// Prune returns those of some capabilities and extensions that the scanned
// module may need, the capabilities sorted. One that goes leaves behind those
// that it implied, if they are needed. Prune writes over its arguments.
func Prune[C ~uint32](f *Finder, capabilities []C, extensions []string) ([]C, []string) {
	f.applyStageRules()
	f.mayNeed(f.needed...)
	for _, choice := range f.choices {
		f.mayNeed(choice...)
	}
	if f.hasReduction && !slices.Contains(capabilities, capabilityGroupNonUniformArithmetic) {
		f.mayNeed(capabilityGroupNonUniformBallot)
		f.use(grammar.Instruction(opGroupNonUniformIAdd))
	}
	for _, e := range f.entries {
		f.mayNeed(e.Capabilities()...)
		f.keepExtensionsOf(e)
	}

	var kept []C
	for i := 0; i < len(capabilities); i++ {
		c := uint32(capabilities[i])
		if slices.Contains(f.possible, c) || !visible().capabilities[c] {
			kept = append(kept, C(c))
			eachImplied(c, f.keepExtensionsOf)
			continue
		}
		for _, implied := range grammar.KindCapability.Enumerant(c).Capabilities() {
			if !IsBaseline(implied) {
				capabilities = appendNew(capabilities, C(implied))
			}
		}
	}
	slices.Sort(kept)
	return kept, slices.DeleteFunc(extensions, func(name string) bool {
		return !slices.Contains(f.extensions, name) && visible().extensions[name]
	})
}

func (f *Finder) keepExtensionsOf(e *grammar.Entry) {
	f.extensions = append(f.extensions, e.Extensions()...)
}

// ruled lists the capabilities whose every use the rules find, although the grammar does not.
var ruled = slices.Concat(allowInt8, allowInt16, allowFloat16, []uint32{
	capabilityInt64, capabilityInt64ImageEXT, capabilityInt64Atomics, capabilityFloat64,
	capabilityImage1D, capabilityImageBuffer, capabilityImageCubeArray, capabilitySampledCubeArray,
	capabilityStorageImageMultisample, capabilityImageMSArray,
	capabilityStorageImageReadWithoutFormat, capabilityStorageImageWriteWithoutFormat,
	capabilityInterpolationFunction, capabilityRuntimeDescriptorArray,
	capabilityDotProductInputAll, capabilityDotProductInput4x8Bit, capabilityDotProductInput4x8BitPacked,
})

// hidden lists the capabilities that the grammar names, but that have other uses too.
var hidden = []uint32{
	capabilityKernel, capabilityVariablePointers, capabilityVariablePointersStorageBuffer, capabilityLongVectorEXT,
	capabilityShader64BitIndexingEXT, capabilityDescriptorHeapEXT,
}

type features struct {
	capabilities map[uint32]bool
	extensions   map[string]bool
}

// visible holds the capabilities and extensions whose every use can be seen. Only those are pruned.
var visible = sync.OnceValue(func() features {
	all := features{map[uint32]bool{}, map[string]bool{}}
	all.addNamedBy(grammar.Instructions(), map[grammar.Kind]bool{grammar.KindCapability: true})
	for _, c := range grammar.KindCapability.Enumerants() {
		for _, name := range c.Extensions() {
			all.extensions[name] = true
		}
		if isVendors(&c) || slices.Contains(hidden, c.Value) {
			delete(all.capabilities, c.Value)
		}
	}
	for _, c := range ruled {
		all.capabilities[c] = true
	}
	for _, kind := range indexing {
		all.capabilities[kind.nonUniform] = true
	}
	return all
})

// addNamedBy adds what some entries ask for, and what the enumerants of their operands do.
func (s features) addNamedBy(entries []grammar.Entry, visited map[grammar.Kind]bool) {
	for i := range entries {
		for _, c := range entries[i].Capabilities() {
			s.capabilities[c] = true
		}
		for _, name := range entries[i].Extensions() {
			s.extensions[name] = true
		}
		for _, o := range entries[i].Operands() {
			if o.Kind.IsEnum() && !visited[o.Kind] {
				visited[o.Kind] = true
				s.addNamedBy(o.Kind.Enumerants(), visited)
			}
		}
	}
}
