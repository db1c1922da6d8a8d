package reflect

import (
	"github.com/sinter/sinter/internal/spv/notes"
	"github.com/sinter/sinter/spirv"
)

// markSemantics gives inputs and outputs the semantics that notes hold. Shaders from
// Direct3D have them there, since Vulkan takes the decoration only with an extension.
func (r *reflector) markSemantics(entries []EntryPoint) error {
	var semantics map[spirv.ID]string
	for note, err := range notes.All(r.m) {
		if err != nil {
			return err
		}
		if note.Key != notes.Semantic {
			continue
		}
		if semantics == nil {
			semantics = map[spirv.ID]string{}
		}
		semantics[note.Target] = note.Value
	}
	for i := 0; semantics != nil && i < len(entries); i++ {
		for _, variables := range [][]Variable{entries[i].Inputs, entries[i].Outputs} {
			for j := range variables {
				if semantic, ok := semantics[variables[j].ID]; ok {
					variables[j].Semantic = semantic
				}
			}
		}
	}
	return nil
}
