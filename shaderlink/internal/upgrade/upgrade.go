// Package upgrade rewrites a module to do without a way of writing that does not
// suit a link: one that a newer SPIR-V forbids, that another module spells
// differently, or that is a compiler's fault. The linker decides which to run.
//
// Each rewrite keeps the module's ids. Unless it says otherwise, its result may
// declare a type twice, which does no harm since a link interns them.
package upgrade

import (
	"fmt"

	"github.com/sinter/sinter/spirv"
)

// Refusal says why a module cannot be rewritten, in words that follow its name.
type Refusal string

func (r Refusal) Error() string { return string(r) }

func refuse(format string, args ...any) error { return Refusal(fmt.Sprintf(format, args...)) }

// decorationOf returns the decoration that an instruction puts on an id or a member.
func decorationOf(in spirv.Inst) (d spirv.Decoration, ok bool) {
	switch in.Op() {
	case spirv.OpDecorate:
		return spirv.Decoration(in[2]), true
	case spirv.OpMemberDecorate:
		return spirv.Decoration(in[3]), true
	}
	return 0, false
}

// hasDecoration reports whether anything in m has a decoration.
func hasDecoration(m *spirv.Module, wanted spirv.Decoration) bool {
	for _, in := range m.Insts(m.Section(spirv.SectionAnnotations)) {
		if d, ok := decorationOf(in); ok && d == wanted {
			return true
		}
	}
	return false
}
