package reflect

import "github.com/sinter/sinter/spirv"

// CheckOverrides returns the error that [With] gives for values that make a
// length, a layout or a workgroup size impossible. It does not look at what the
// functions use, so it is quicker, and refuses nothing on their account.
func CheckOverrides(m *spirv.Module, overrides spirv.Overrides) error {
	r := newReflector(m, overrides)
	defer r.release()
	if err := r.globals(); err != nil {
		return err
	}
	for _, in := range m.Insts(m.Section(spirv.SectionEntryPoints)) {
		if in.Op() != spirv.OpEntryPoint {
			continue
		}
		if err := r.declare(new(EntryPoint), in); err != nil {
			return err
		}
	}
	return nil
}
