package material

import (
	"cmp"
	"slices"
	"strings"
)

// family is the linking of a set of layers under one material's template, render
// state and libraries. Materials for which those come to the same share the result.
type family struct {
	linking
	form     tableRows
	material *Material
}

func (f *family) link(named *namedLayers) (*program, error) {
	own := f.material.resolved
	f.def = &Definition{
		Name: "the merged layers", Template: own.Template, State: own.State, Params: own.Params,
		Layers: slices.Clone(named.layers), Libraries: slices.Concat(f.ownLibraries(), named.libraries),
	}
	f.loadParts(f.l.ctx)
	if err := cmp.Or(f.l.ctx.Err(), f.Err()); err != nil {
		return nil, err
	}
	f.addNamedLibraries()
	f.def.SkipPasses = own.SkipPasses
	f.fold()
	if f.isTooLarge() || f.Err() != nil {
		return nil, f.Err()
	}
	shared := slices.Concat(f.parts[:len(f.template.modules)], f.chooseLibraries())
	layers := f.chooseLayers(shared)
	parts, err := f.l.inTable(slices.Concat(shared, layers))
	if err != nil {
		return nil, err
	}
	return f.l.program(f.form, f.template, parts, f.material.program.skipped, nil)
}

func (f *family) ownLibraries() (names []string) {
	for _, p := range f.material.program.parts {
		if p.role == libraryRole && !p.ofTemplate {
			names = append(names, p.name)
		}
	}
	return names
}

// chooseLibraries returns the material's own, and those of the others that cannot
// change what it calls. They are in the order of their names.
func (f *family) chooseLibraries() []part {
	isCalled := map[string]bool{}
	isTaken := map[string]bool{} // what another library must not define, if it is called
	for _, p := range f.parts {
		for _, name := range p.imports {
			isCalled[name] = true
			isTaken[name] = isTaken[name] || p.ofTemplate
		}
	}
	for _, hook := range f.template.Hooks {
		isTaken[hook] = true
	}
	own := f.ownLibraries()
	var chosen []part
	for _, p := range f.parts { // the template's come first, and then the material's
		if p.role != libraryRole {
			continue
		}
		isNeeded := p.ofTemplate || slices.Contains(own, p.name)
		clashes := f.form.checkResources(p, f.template) != nil
		for name := range p.exports {
			clashes = clashes || isCalled[name] && isTaken[name]
		}
		if clashes && !isNeeded {
			continue
		}
		for name := range p.exports {
			isTaken[name] = true
		}
		if !p.ofTemplate {
			chosen = append(chosen, p)
		}
	}
	slices.SortFunc(chosen, func(a, b part) int { return strings.Compare(a.name, b.name) })
	return f.withoutUnsatisfied(chosen, own)
}

// withoutUnsatisfied takes out the libraries that call one which has been left out.
func (f *family) withoutUnsatisfied(libraries []part, own []string) []part {
	for {
		all := slices.Concat(f.parts[:len(f.template.modules)], libraries)
		i := slices.IndexFunc(libraries, func(p part) bool { return !slices.Contains(own, p.name) && !f.isSatisfied(p, all) })
		if i < 0 {
			return libraries
		}
		libraries = slices.Delete(libraries, i, i+1)
	}
}

// isSatisfied reports whether some parts have all the functions that another calls.
func (f *family) isSatisfied(p part, shared []part) bool {
	return !slices.ContainsFunc(p.imports, func(name string) bool {
		isDefined := slices.ContainsFunc(shared, func(other part) bool { return other.exports[name] })
		isFromFiles := slices.ContainsFunc(f.parts, func(other part) bool { return other.role == libraryRole && other.exports[name] })
		return isFromFiles && !isDefined // a prototype that nothing defines can only be in dead code
	})
}

// chooseLayers returns, once each, the layers that can be merged over some shared parts.
func (f *family) chooseLayers(shared []part) (chosen []part) {
	spare := f.form.locations - int(f.template.endLocation) - 1
	for _, p := range shared {
		spare -= p.varyingLocations()
	}
	seen := map[[3]hash]bool{}
	for layer := range stacked(f.parts) {
		locations := 0
		fits := !seen[versionsOf(layer)] && checkLayerCode(layer, shared, f.template) == nil
		for _, p := range layer {
			locations += p.varyingLocations()
			fits = fits && f.form.checkResources(p, f.template) == nil && f.isSatisfied(p, shared)
		}
		if fits && locations <= max(spare, 0) {
			seen[versionsOf(layer)] = true
			spare -= locations
			chosen = append(chosen, layer...)
		}
	}
	return chosen
}
