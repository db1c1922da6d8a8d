package reflect

import "github.com/sinter/sinter/internal/spv"

// markOptionals fills in what the module's notes say of its inputs and outputs.
func (r *reflector) markOptionals(entries []EntryPoint) error {
	optionals, err := spv.Optionals(r.m)
	if err != nil || len(optionals) == 0 {
		return err
	}
	byID := make(map[uint32]*spv.Optional, len(optionals))
	for i := range optionals {
		byID[uint32(optionals[i].ID)] = &optionals[i]
	}
	for i := range entries {
		for _, variables := range [...][]Variable{entries[i].Inputs, entries[i].Outputs} {
			for j := range variables {
				v := &variables[j]
				if optional := byID[uint32(v.ID)]; optional != nil {
					v.Optional = true
					v.Semantic = optional.Semantic
					v.Default = optional.Default
				}
			}
		}
	}
	return nil
}
