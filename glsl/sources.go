package glsl

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/sinter/sinter/spirv"
)

// maxTextBytes is the longest string that fits any instruction beside its other operands.
const maxTextBytes = 4 * (0xffff - 8)

// writeSources writes the strings and, for debugging, each file's own name and
// text in place of what the compiler was given.
func (e *editor) writeSources() {
	const section = spirv.SectionSources
	e.edit.ReplaceSpan(e.m.Section(section), nil)
	var language []uint32
	var files []spirv.Inst
	for _, in := range e.m.Insts(e.m.Section(section)) {
		switch in.Op() {
		case spirv.OpSource:
			language = in[1:3]
		case spirv.OpSourceExtension:
			if name, _ := in.Text(1); !slices.Contains(e.extensions, name) {
				e.edit.AddCopy(section, in)
			}
		case spirv.OpString:
			text, _ := in.Text(2)
			if f := e.files.byLabel[text]; f != nil && e.debug {
				e.edit.Add().Emit(section, spirv.OpString, spirv.AppendText([]uint32{in[1]}, f.recorded)...)
				files = append(files, in)
			} else if e.live[in.Result()] {
				e.edit.AddCopy(section, in)
			}
		}
	}
	if len(files) == 0 {
		e.edit.Add().Emit(section, spirv.OpSource, language...)
	}
	for _, name := range files {
		label, _ := name.Text(2)
		op, operands := spirv.OpSource, append(slices.Clip(language), name[1])
		for text := e.files.byLabel[label].text; text != "" || op == spirv.OpSource; op, operands = spirv.OpSourceContinued, nil {
			n := min(len(text), maxTextBytes)
			for n < len(text) && !utf8.RuneStart(text[n]) {
				n--
			}
			e.edit.Add().Emit(section, op, spirv.AppendText(operands, text[:n])...)
			text = text[n:]
		}
	}
}

// fileName returns what the module calls the file that the compiler calls label.
func (e *editor) fileName(label string) string {
	if f := e.files.byLabel[label]; f != nil {
		return f.recorded
	}
	return strings.ToValidUTF8(label, "?") // from the source's own #line directive
}
