package material

import (
	"slices"

	"github.com/sinter/sinter/internal/spv"
	"github.com/sinter/sinter/materialsystem/internal/declare"
	"github.com/sinter/sinter/spirv"
)

// addNamedLibraries adds the libraries that the parts name with @library. One is
// left out if the others already define all that its user takes from it, so a
// material can still list a replacement.
func (k *linking) addNamedLibraries() {
	var added []part
	for i := 0; i < len(k.parts)+len(added); i++ {
		user := partAt(i, k.parts, added)
		for _, named := range user.Libraries {
			library := k.namedLibrary(user.shader, named, added)
			if library == nil {
				continue
			}
			if len(added) == maxModules {
				k.Addf(named.At, "the material's shaders name over %d libraries, which is the limit", maxModules)
				return
			}
			added = append(added, part{shader: library, role: libraryRole, scope: scopeOf(library.name)})
		}
	}
	firstLayer := slices.IndexFunc(k.parts, func(p part) bool { return p.role == layerRole })
	if firstLayer < 0 {
		firstLayer = len(k.parts)
	}
	k.parts = slices.Insert(k.parts, firstLayer, added...)
}

// prototypes returns what a shader may import, whatever its constants are. With
// their defaults, a call may have been folded away.
func (s *shader) prototypes() []string {
	m := s.source
	if s.unit.Module() == m {
		return s.imports
	}
	var names []string
	for _, in := range m.Insts(m.Section(spirv.SectionAnnotations)) {
		if !spv.Decorates(in, spirv.DecorationLinkageAttributes) {
			continue
		}
		name, next := in.Text(3)
		if spirv.LinkageType(in.Word(next)) == spirv.LinkageTypeImport {
			names = append(names, name)
		}
	}
	return names
}

func partAt(i int, first, second []part) part {
	if i < len(first) {
		return first[i]
	}
	return second[i-len(first)]
}

// namedLibrary returns a library that a shader names, or nil if it is not needed.
func (k *linking) namedLibrary(user *shader, named declare.Library, added []part) *shader {
	isMissing := func(function string) bool {
		defines := func(p part) bool { return p.role == libraryRole && p.exports[function] }
		return !slices.ContainsFunc(k.parts, defines) && !slices.ContainsFunc(added, defines)
	}
	prototypes := user.prototypes()
	if !slices.ContainsFunc(prototypes, isMissing) {
		return nil
	}
	library := k.shader(named.Path, scopeOf(named.Path), named.At)
	if library == nil {
		k.lostLibrary = true
		return nil
	}
	if !slices.ContainsFunc(prototypes, func(function string) bool { return library.exports[function] && isMissing(function) }) {
		return nil
	}
	return library
}
