package upgrade

import (
	"github.com/sinter/sinter/internal/spv"
	"github.com/sinter/sinter/spirv"
)

// MemberwiseCopies spells out each OpCopyLogical to or from a chosen type, so
// that one of the two types may then change its members.
func MemberwiseCopies(m *spirv.Module, isChosen func(typ spirv.ID) bool) (*spirv.Module, error) {
	e := spv.NewEditor(m)
	c := converter{editor: e, functions: map[[2]spirv.ID]spirv.ID{}}
	for at, in := range m.Insts(m.Section(spirv.SectionFunctions)) {
		if in.Op() != spirv.OpCopyLogical {
			continue
		}
		from := m.Def(in.ID(3)).Type()
		if isChosen(from) || isChosen(in.Type()) {
			c.convert(e.Replace(at), in.Result(), in.ID(3), from, in.Type())
		}
	}
	if c.misfit[0] != 0 {
		return nil, refuse("it copies between types %%%d and %%%d, which differ in shape; check the module with spirv-val", c.misfit[0], c.misfit[1])
	}
	return e.Finish()
}
