package needs

import (
	"slices"
	"strings"

	"github.com/sinter/sinter/internal/grammar"
)

// Missing returns the capabilities and extensions that the scanned module needs
// and does not declare. Call it once; the next Reset takes the slices back.
func (f *Finder) Missing() (capabilities []uint32, extensions []string) {
	f.applyStageRules()
	ownCapabilities, ownExtensions := len(f.declared), len(f.declaredExtensions)
	f.declareCapabilities()
	f.dropImplied(ownCapabilities)
	f.declareExtensions()
	return f.declared[ownCapabilities:], f.declaredExtensions[ownExtensions:]
}

// declareCapabilities meets the needs that leave no choice first, since that settles many of the others.
func (f *Finder) declareCapabilities() {
	if !f.has(capabilityShader) {
		f.declared = append(f.declared, capabilityShader)
	}
	for i := range f.needed {
		f.declareAny(f.needed[i : i+1])
	}
	for _, e := range f.entries {
		if len(e.Capabilities()) == 1 {
			f.declareAny(e.Capabilities())
		}
	}
	for _, choice := range f.choices {
		f.declareAny(choice)
	}
	for _, e := range f.entries {
		f.declareAny(e.Capabilities())
	}
}

func (f *Finder) has(capability uint32) bool {
	return slices.Contains(f.declared, capability) || slices.ContainsFunc(f.declared, func(c uint32) bool { return grammar.Implies(c, capability) })
}

// declareAny declares the best of some capabilities, unless the module has one of them.
func (f *Finder) declareAny(capabilities []uint32) {
	if len(capabilities) == 0 || slices.ContainsFunc(capabilities, f.has) {
		return
	}
	best := capabilities[0]
	for _, c := range capabilities[1:] {
		if f.cost(c) < f.cost(best) {
			best = c
		}
	}
	f.declared = append(f.declared, best)
}

// cost ranks a capability by how few Vulkan devices take it in a module of this version.
func (f *Finder) cost(capability uint32) int {
	const core, extension, vendors, unusable = 0, 1, 2, 3
	e := grammar.KindCapability.Enumerant(capability)
	switch {
	case capability == capabilityKernel, capability == capabilityAddresses:
		return unusable
	case e.Version <= f.version:
		return core
	case len(e.Extensions()) == 0:
		return unusable
	case isVendors(e):
		return vendors
	}
	return extension
}

func isVendors(capability *grammar.Entry) bool {
	vendors := [...]string{"NV", "AMD", "AMDX", "ARM", "QCOM", "INTEL", "ALTERA", "VALVE"}
	return slices.ContainsFunc(vendors[:], func(vendor string) bool { return strings.HasSuffix(capability.Name(), vendor) })
}

// dropImplied removes each capability, from an index on, that a later one implies.
func (f *Finder) dropImplied(from int) {
	for i := len(f.declared) - 2; i >= from; i-- {
		c := f.declared[i]
		isImplied := slices.ContainsFunc(f.declared[i+1:], func(later uint32) bool { return grammar.Implies(later, c) })
		if isImplied && c != capabilityShader { // which tools look for by name
			f.declared = slices.Delete(f.declared, i, i+1)
		}
	}
}

func (f *Finder) declareExtensions() {
	for _, name := range f.extensions {
		f.declaredExtensions = appendNew(f.declaredExtensions, name)
	}
	for _, c := range f.declared {
		if !IsBaseline(c) {
			eachImplied(c, f.provide)
		}
	}
	for _, e := range f.entries {
		if len(e.Extensions()) == 1 {
			f.provide(e)
		}
	}
	for _, e := range f.entries {
		f.provide(e)
	}
}

// eachImplied visits a capability and all that it implies.
func eachImplied(capability uint32, visit func(*grammar.Entry)) {
	e := grammar.KindCapability.Enumerant(capability)
	if e == nil {
		return
	}
	visit(e)
	for _, implied := range e.Capabilities() {
		eachImplied(implied, visit)
	}
}

// provide declares an extension that has e, if the module is too old to have it
// otherwise. It takes one that is no vendor's own where it can.
func (f *Finder) provide(e *grammar.Entry) {
	names := e.Extensions()
	isDeclared := func(name string) bool { return slices.Contains(f.declaredExtensions, name) }
	if f.version >= e.Version || len(names) == 0 || slices.ContainsFunc(names, isDeclared) {
		return
	}
	best := slices.IndexFunc(names, func(name string) bool { return strings.HasPrefix(name, "SPV_KHR_") })
	if best < 0 {
		best = slices.IndexFunc(names, func(name string) bool { return strings.HasPrefix(name, "SPV_EXT_") })
	}
	f.declaredExtensions = append(f.declaredExtensions, names[max(best, 0)])
}
