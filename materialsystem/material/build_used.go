package material

import (
	"errors"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/sinter/sinter/internal/confine"
	"github.com/sinter/sinter/materialsystem/internal/fault"
	"github.com/sinter/sinter/materialsystem/internal/paths"
)

// replacesNothing reports whether a shader hides no built-in file and none of the
// base. One that does is used by materials which the build does not see.
func (b *builder) replacesNothing(name string) bool {
	if paths.IsBuiltin(name) {
		return false
	}
	base, source := b.options.Base, strings.TrimSuffix(name, ".spv")
	return base == nil || !confine.IsFile(base, source) && !confine.IsFile(base, source+".spv")
}

// loadNamedShaders loads what a game may link although no check has: the layers
// that are switched off, their masks, and the libraries that those and some other
// shaders name. As in a check, such a file may be missing.
func (l *Loader) loadNamedShaders(others []string) error {
	names := slices.Clone(others)
	documents := l.documents.Results()
	for _, file := range slices.Sorted(maps.Keys(documents)) {
		doc := documents[file].Value
		if doc == nil || doc.material == nil {
			continue
		}
		for _, layer := range doc.material.Layers {
			names = append(names, layer.Shader)
			if layer.Mask != nil {
				names = append(names, layer.Mask.Shader)
			}
		}
	}
	var faults fault.List
	seen := map[string]bool{"": true}
	for i := 0; i < len(names); i++ {
		if seen[names[i]] {
			continue
		}
		seen[names[i]] = true
		s, err := l.shader(names[i], nil)
		if err == nil {
			for _, library := range s.Libraries {
				names = append(names, library.Path)
			}
		} else if i >= len(others) && !errors.Is(err, fs.ErrNotExist) { // the check has judged the others
			faults.Add(l.named(fault.Place{}, err))
		}
	}
	return faults.Err()
}
