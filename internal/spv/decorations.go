package spv

import (
	"iter"

	"github.com/sinter/sinter/spirv"
)

// IsName reports whether in names an id or a member.
func IsName(in spirv.Inst) bool { return in.Op() == spirv.OpName || in.Op() == spirv.OpMemberName }

// Decorates reports whether in puts a decoration on an id.
func Decorates(in spirv.Inst, d spirv.Decoration) bool {
	return in.Op() == spirv.OpDecorate && spirv.Decoration(in[2]) == d
}

// DecoratesMember reports whether in puts a decoration on a member of a struct type.
func DecoratesMember(in spirv.Inst, d spirv.Decoration) bool {
	return in.Op() == spirv.OpMemberDecorate && spirv.Decoration(in[3]) == d
}

// Decorated yields each id that has a decoration, with the decoration's operands.
// It reads all of m's decorations and needs no [Index].
func Decorated(m *spirv.Module, d spirv.Decoration) iter.Seq2[spirv.ID, spirv.Inst] {
	return func(yield func(spirv.ID, spirv.Inst) bool) {
		words, section := m.Words(), m.Section(spirv.SectionAnnotations)
		for at := section.Start; at < section.End; at += int(words[at] >> 16) {
			if Decorates(words[at:], d) && !yield(spirv.ID(words[at+1]), m.At(at)[3:]) {
				return
			}
		}
	}
}

// WorkgroupSize returns the id that is decorated as that built-in, or 0.
func WorkgroupSize(m *spirv.Module) spirv.ID {
	for id, operands := range Decorated(m, spirv.DecorationBuiltIn) {
		if spirv.BuiltIn(operands[0]) == spirv.BuiltInWorkgroupSize {
			return id
		}
	}
	return 0
}
