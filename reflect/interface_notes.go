package reflect

import (
	"iter"

	"github.com/sinter/sinter/internal/spv"
	"github.com/sinter/sinter/internal/spv/notes"
	"github.com/sinter/sinter/spirv"
)

// stageVariables yields the inputs and outputs of some entry points.
func stageVariables(entries []EntryPoint) iter.Seq[*Variable] {
	return func(yield func(*Variable) bool) {
		for i := range entries {
			for _, variables := range [...][]Variable{entries[i].Inputs, entries[i].Outputs} {
				for j := range variables {
					if !yield(&variables[j]) {
						return
					}
				}
			}
		}
	}
}

// markOptionals fills in the inputs that have a @default and the outputs that have a @semantic.
func (r *reflector) markOptionals(entries []EntryPoint) error {
	optionals, err := spv.Optionals(r.m)
	if err != nil || len(optionals) == 0 {
		return err
	}
	byID := make(map[spirv.ID]*spv.Optional, len(optionals))
	for i := range optionals {
		byID[optionals[i].ID] = &optionals[i]
	}
	for v := range stageVariables(entries) {
		if optional := byID[v.ID]; optional != nil {
			v.Optional = true
			v.Semantic = optional.Semantic
			v.Default = optional.Default
		}
	}
	return nil
}

// markSemantics gives inputs and outputs the semantics that notes hold. Shaders from
// Direct3D have them there, since Vulkan takes the decoration only with an extension.
func (r *reflector) markSemantics(entries []EntryPoint) error {
	semantics := map[spirv.ID]string{}
	for note, err := range notes.All(r.m) {
		if err != nil {
			return err
		}
		if note.Key == notes.Semantic {
			semantics[note.Target] = note.Value
		}
	}
	if len(semantics) == 0 {
		return nil
	}
	for v := range stageVariables(entries) {
		if semantic, ok := semantics[v.ID]; ok {
			v.Semantic = semantic
		}
	}
	return nil
}
