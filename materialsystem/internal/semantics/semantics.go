// Package semantics joins the stages of shaders that came from Direct3D, which
// match by semantic where Vulkan's match by location.
package semantics

import (
	"fmt"
	"strings"

	"github.com/sinter/sinter/internal/spv"
	"github.com/sinter/sinter/internal/spv/notes"
	"github.com/sinter/sinter/spirv"
)

// AreIn reports whether a module has inputs or outputs with semantics.
func AreIn(m *spirv.Module) bool {
	for note, err := range notes.All(m) {
		if err == nil && note.Key == notes.Semantic {
			return true
		}
	}
	return false
}

type place struct{ location, component uint32 }

// key is a semantic in upper case. Patch constants have semantics of their own.
type key struct {
	semantic string
	isPatch  bool
}

// variables returns the variables of a class that have a semantic.
func variables(m *spirv.Module, index *spv.Index, class spirv.StorageClass) map[spirv.ID]key {
	found := map[spirv.ID]key{}
	for note, err := range notes.All(m) {
		if err == nil && note.Key == notes.Semantic && spirv.StorageClass(m.Def(note.Target).Word(3)) == class {
			found[note.Target] = key{strings.ToUpper(note.Value), index.Has(note.Target, spirv.DecorationPatch)}
		}
	}
	return found
}

// Fit returns a stage with each input where the stage before puts its semantic.
func Fit(m, before *spirv.Module) (*spirv.Module, error) {
	moved, err := placesIn(m, before)
	if err != nil {
		return nil, err
	}
	e := spv.NewEditor(m)
	for at, in := range m.Insts(m.Section(spirv.SectionAnnotations)) {
		to, isMoved := moved[in.ID(1)]
		switch {
		case isMoved && spv.Decorates(in, spirv.DecorationComponent):
			e.Drop(at)
		case isMoved && spv.Decorates(in, spirv.DecorationLocation):
			e.Change(at)[3] = to.location
			e.After(at).Emit(spirv.OpDecorate, in[1], uint32(spirv.DecorationComponent), to.component)
		}
	}
	return e.Finish()
}

func placesIn(m, before *spirv.Module) (map[spirv.ID]place, error) {
	index := spv.NewIndex(before)
	outputs := map[key]place{}
	for id, k := range variables(before, index, spirv.StorageClassOutput) {
		if stream, _ := index.Decoration(id, spirv.DecorationStream); stream == 0 {
			location, _ := index.Decoration(id, spirv.DecorationLocation)
			component, _ := index.Decoration(id, spirv.DecorationComponent)
			outputs[k] = place{location, component}
		}
	}
	moved := map[spirv.ID]place{}
	missing := ""
	for id, k := range variables(m, spv.NewIndex(m), spirv.StorageClassInput) {
		to, isSupplied := outputs[k]
		moved[id] = to
		if !isSupplied {
			missing = max(missing, k.semantic) // one answer, whatever the map's order
		}
	}
	if missing != "" {
		return nil, fmt.Errorf("%s reads %s, which %s does not output", m.Name(), missing, before.Name())
	}
	return moved, nil
}
