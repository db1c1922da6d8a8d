package material

import (
	"fmt"
	"slices"

	"github.com/sinter/sinter/internal/spv"
	"github.com/sinter/sinter/reflect"
	"github.com/sinter/sinter/shaderlink"
	"github.com/sinter/sinter/spirv"
)

// A merged pipeline draws stacks that lack any one of its layers, so a layer may
// go in only if nothing changes for the stacks that never run it.

// effects is what a module's code does that shows in the whole pipeline.
type effects struct {
	// discards says that it ends or demotes a fragment.
	discards bool
	// usesOutputs says that it names an output of its stage, such as gl_FragDepth.
	usesOutputs bool
	// locations are those of the inputs that it reads, and has no defaults for.
	locations []uint32
}

func effectsOf(m *spirv.Module, optionals []shaderlink.Optional) (e effects) {
	isInputUsed := map[spirv.ID]bool{}
	for at, in := range m.Insts(m.Section(spirv.SectionFunctions)) {
		switch in.Op() {
		case spirv.OpKill, spirv.OpTerminateInvocation, spirv.OpDemoteToHelperInvocation:
			e.discards = true
		}
		for i := range m.IDs(spv.SpanOf(at, in)) {
			def := m.Def(in.ID(i - at))
			if def.Op() != spirv.OpVariable {
				continue
			}
			switch spirv.StorageClass(def.Word(3)) {
			case spirv.StorageClassOutput:
				e.usesOutputs = true
			case spirv.StorageClassInput:
				isInputUsed[def.Result()] = true
			}
		}
	}
	for _, optional := range optionals {
		delete(isInputUsed, optional.ID)
	}
	for id, location := range spv.Decorated(m, spirv.DecorationLocation) {
		if isInputUsed[id] {
			e.locations = append(e.locations, location[0])
		}
	}
	return e
}

// cuts reports whether a part of a layer can discard, or have the built-in templates do so.
func (p part) cuts() bool {
	return p.layer() != "" && p.effects().discards || p.role == layerRole && p.exports["cutout"]
}

// checkResources says which of a part's descriptors a row cannot choose, if any.
func (f tableRows) checkResources(p part, t *Template) error {
	for i := range p.Resources {
		r := &p.Resources[i]
		switch {
		case t.owns(r) || r.Unfit != nil || f.holds(r):
		case (tableRows{holdsTextures: true}).holds(r):
			return fmt.Errorf("%s has textures, and they cannot be in a shared array, which takes descriptor indexing", p.name)
		default:
			return fmt.Errorf("%s declares %s, and a row cannot hold a %v", p.name, r.Label(), r.Descriptor)
		}
	}
	return nil
}

// checkLayerCode says what keeps the code of a layer, given with the parts that serve
// it, from being merged. It looks into those libraries among all that the layer may call.
func checkLayerCode(layer, all []part, t *Template) error {
	name := layer[0].name
	hasGlobals := slices.ContainsFunc(layer, func(p part) bool { return p.HasPrivates })
	for _, p := range withLibraries(layer, all, t.Hooks) {
		callsHook := slices.ContainsFunc(p.imports, func(function string) bool { return slices.Contains(t.Hooks, function) })
		if hasGlobals && callsHook {
			return fmt.Errorf("%s both calls a hook and has global variables, so its occurrences could not be kept apart", name)
		}
		if p.effects().usesOutputs {
			return fmt.Errorf("%s may write an output of its stage, which would be undefined in the stacks without it", name)
		}
		for _, location := range p.effects().locations {
			if t.lacksAttribute(layer[0], location) {
				return fmt.Errorf("%s reads an input at location %d, which the meshes of other stacks may lack; give that a @default", name, location)
			}
		}
	}
	return nil
}

// withLibraries returns some parts, and the libraries that their calls lead to without passing through a hook.
func withLibraries(callers, all []part, hooks []string) []part {
	reached := slices.Clone(callers)
	isReached := make([]bool, len(all))
	for next := 0; next < len(reached); next++ {
		for _, function := range reached[next].imports {
			for i, p := range all {
				if !isReached[i] && p.role == libraryRole && p.exports[function] && !slices.Contains(hooks, function) {
					isReached[i] = true
					reached = append(reached, p)
				}
			}
		}
	}
	return reached
}

// lacksAttribute reports whether a vertex module that runs a layer does not itself require an attribute at a location.
func (t *Template) lacksAttribute(layer part, location uint32) bool {
	isRequired := func(v reflect.Variable) bool { return !v.IsBuiltIn && !v.Optional && v.Location == location }
	return slices.ContainsFunc(t.modules, func(main part) bool {
		if main.role != mainRole {
			return false
		}
		entry := &main.Reflection.EntryPoints[0]
		runsLayer := slices.ContainsFunc(main.imports, func(hook string) bool { return layer.exports[hook] })
		return entry.Stage == reflect.StageVertex && runsLayer && !slices.ContainsFunc(entry.Inputs, isRequired)
	})
}
