package glsl

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/sinter/sinter/glsl/internal/scan"
)

// view is how one pass of the compiler sees the files. The zero view leaves
// them as they are, but for what every pass needs.
type view struct {
	edits func(*file) []scan.Edit
	// filter takes the text after the edits.
	filter func(string) string
	// ending follows the text of each included file.
	ending string
}

// onceMacro is defined once a file's #pragma once has taken effect.
func (f *file) onceMacro() string { return standInPrefix + "once" + strconv.Itoa(f.number) }

// of returns a file's text after the view's edits and those given.
func (v view) of(f *file, edits []scan.Edit) string {
	if v.edits != nil {
		edits = append(edits, v.edits(f)...)
	}
	// Only the preprocessor knows whether these are active.
	for _, pragma := range f.OnceIf {
		edits = append(edits, f.Replace(pragma, "#define "+f.onceMacro()))
	}
	text := scan.Apply(f.text, edits)
	if v.filter != nil {
		text = v.filter(text)
	}
	return text
}

// included is [view.of] for a file that an #include names.
func (s *fileSet) included(f *file, v view, edits []scan.Edit) string {
	// Only the root may state a version, but a library that is included has one too.
	for _, version := range f.Versions {
		edits = append(edits, f.Replace(version, ""))
	}
	text := v.of(f, edits)
	if len(f.OnceIf) > 0 && !f.Once {
		text = fmt.Sprintf("#ifndef %s\n#line %d\n%s\n#endif\n", f.onceMacro(), 1-s.lineBias(), text)
	}
	return text + v.ending
}

// lineBias is 1 before GLSL 3.30, where #line numbers itself and not the next line.
func (s *fileSet) lineBias() int {
	root := s.root()
	return scan.Scan("", root.text[root.Version[0]:root.Version[1]]).LineBias
}

// preprocessorView is for text that is only preprocessed, and not compiled.
func (u *unit) preprocessorView(edits func(*file) []scan.Edit) view {
	filter := func(text string) string {
		// shaderc preprocesses everything as a vertex shader, so the two stages'
		// macros trade names.
		const vertex = "GL_VERTEX_SHADER"
		if strings.Contains(text, "_SHADER") {
			text = strings.NewReplacer(vertex, u.stage.macro, u.stage.macro, vertex).Replace(text)
		}
		return scan.MaskEscapes(text)
	}
	return view{edits: edits, filter: filter, ending: scan.EndOfInclude}
}
