package glsl

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sinter/sinter/glsl/internal/scan"
)

// No glslang emits an import, and it drops the functions that main does not
// reach. So the source is followed by stand-ins, which makeLinkable takes out
// again: a body for each import, a main for a library, and a function that
// calls those that nothing else does.
//
// They end with global variables, whose stores mark where, in main, the source's
// initialisers end and its own code begins. One has the call as its initial value.
const (
	standInPrefix = "sinter_stand_in_"
	standInCaller = standInPrefix + "caller"
	standInMain   = standInPrefix + "main"
	standInLabel  = "<stand-ins>"
)

type standIns struct {
	text strings.Builder
	// functions lists the imports and exports in the order of their bodies.
	functions []*scan.Function
	isLibrary bool
	// wrapsMain is set if the source's main must be compiled as standInMain.
	wrapsMain bool
	// extensions lists those that only the stand-ins turn on.
	extensions []string
	// byLine is the function that each line of text is written for.
	byLine map[int]*scan.Function
	lines  []string
}

// importsOf returns the first prototype of each function that has no body and
// may be called.
func importsOf(source *scan.Source) (imports []*scan.Function) {
	known := map[string]bool{"main": true}
	for _, f := range source.Functions {
		if f.HasBody {
			known[f.Overload()] = true
		}
	}
	for _, f := range source.Functions {
		if key := f.Overload(); !known[key] && source.Called[f.Name] {
			known[key] = true
			imports = append(imports, f)
		}
	}
	return imports
}

func (u *unit) newStandIns(imports []*scan.Function) *standIns {
	s := &standIns{isLibrary: true, byLine: map[int]*scan.Function{}}
	for _, f := range u.source.Functions {
		if f.HasBody && f.Name == "main" {
			s.isLibrary = false
		} else if f.HasBody {
			s.functions = append(s.functions, f)
		}
	}
	s.functions = append(s.functions, imports...)
	for _, f := range imports {
		s.addBody(f)
	}
	uncalled := u.uncalled(s.functions)
	s.addCaller(u.source, uncalled)
	s.add(nil, "bool %send = true;", standInPrefix)
	switch {
	case s.isLibrary:
		s.add(nil, "%s void main() { %s(); }", u.stage.missingLayouts(u.source), standInCaller)
	case len(uncalled) == 0:
	case u.source.ES: // which allows no call outside a function
		s.wrapsMain = true
		s.add(nil, "void main() { %send = %s(); %s(); }", standInPrefix, standInCaller, standInMain)
	default:
		s.add(nil, "bool %scalled = %s();", standInPrefix, standInCaller)
	}
	u.writeStandIns(s)
	return s
}

func (s *standIns) add(f *scan.Function, format string, args ...any) {
	s.lines = append(s.lines, fmt.Sprintf(format, args...))
	s.byLine[len(s.lines)] = f
}

func (s *standIns) enable(source *scan.Source, extension string) {
	if !source.Extensions[extension] && !slices.Contains(s.extensions, extension) {
		s.extensions = append(s.extensions, extension)
	}
}

func spellParam(p scan.Param, keep func(qualifier string) bool) string {
	var b strings.Builder
	for _, q := range p.Qualifiers {
		if keep(q) {
			b.WriteString(q + " ")
		}
	}
	return b.String() + p.Type.String()
}

func anyQualifier(string) bool  { return true }
func isPrecision(q string) bool { return q == "highp" || q == "mediump" || q == "lowp" }
func suitsUniform(q string) bool {
	return !slices.Contains([]string{"const", "in", "out", "inout", "precise", "nonuniformEXT"}, q)
}

func (s *standIns) addBody(f *scan.Function) {
	params := make([]string, len(f.Params))
	for i, p := range f.Params {
		params[i] = fmt.Sprintf("%s %s%d", spellParam(p, anyQualifier), standInPrefix, i)
	}
	body := ""
	if f.Result.Type.Name != "void" {
		body = fmt.Sprintf("%s %[2]sresult; return %[2]sresult;", spellParam(f.Result, isPrecision), standInPrefix)
	}
	s.add(f, "%s %s(%s) { %s }", spellParam(f.Result, anyQualifier), f.Name, strings.Join(params, ", "), body)
}

// uncalled returns the functions that the source may not call itself. Calling
// only those is quicker, for glslang's work grows as the square of the calls.
func (u *unit) uncalled(functions []*scan.Function) []*scan.Function {
	overloads := map[string]int{}
	for _, f := range functions {
		overloads[f.Name]++
	}
	return slices.DeleteFunc(slices.Clone(functions), func(f *scan.Function) bool {
		return !u.callAll && overloads[f.Name] == 1 && u.source.Called[f.Name]
	})
}

// addCaller writes the function that calls others. One variable of each
// type serves as every argument of that type.
func (s *standIns) addCaller(source *scan.Source, functions []*scan.Function) {
	arguments := map[string]string{} // by declaration
	calls := make([]string, len(functions))
	for i, f := range functions {
		var locals string
		names := make([]string, len(f.Params))
		for j, p := range f.Params {
			declaration := spellParam(p, isPrecision)
			if p.Type.Opaque {
				declaration = s.uniformFor(source, p)
			}
			if arguments[declaration] == "" {
				arguments[declaration] = fmt.Sprint(standInPrefix, len(arguments))
				if statement := declaration + " " + arguments[declaration] + ";"; p.Type.Opaque {
					s.add(f, "%s", statement)
				} else {
					locals += statement
				}
			}
			names[j] = arguments[declaration]
		}
		calls[i] = locals + f.Name + "(" + strings.Join(names, ", ") + ");"
	}
	s.add(nil, "bool %s() {", standInCaller)
	for i, f := range functions {
		s.add(f, "%s", calls[i])
	}
	s.add(nil, "return true; }")
}

// uniformFor returns the declaration, up to its name, of a uniform that can be
// passed as p.
func (s *standIns) uniformFor(source *scan.Source, p scan.Param) string {
	declaration := "uniform " + spellParam(p, suitsUniform)
	switch name := p.Type.Name; {
	case strings.Contains(name, "subpassInput"):
		return "layout(input_attachment_index = 0) " + declaration
	case strings.Contains(name, "image") && !slices.Contains(p.Qualifiers, "writeonly"):
		s.enable(source, "GL_EXT_shader_image_load_formatted")
	}
	return declaration
}

// writeStandIns puts the lines into s.text, out of reach of the source's macros.
func (u *unit) writeStandIns(s *standIns) {
	body := strings.Join(s.lines, "\n")
	macros := map[string]bool{"main": s.wrapsMain}
	for _, m := range u.macros {
		name, _, _ := strings.Cut(m.Name, "(")
		macros[name] = true
	}
	for _, f := range u.files.list {
		for _, m := range f.Macros {
			macros[m.Name] = true
		}
	}
	s.text.WriteString("\n\n") // the source may end in a comment and a backslash
	for word := range strings.FieldsFuncSeq(body, func(r rune) bool { return strings.ContainsRune(" \n()[]{}<>,;=+-*/%&|^~!?:.", r) }) {
		if macros[word] {
			macros[word] = false
			s.text.WriteString("#undef " + word + "\n")
		}
	}
	for _, extension := range s.extensions {
		s.text.WriteString("#extension " + extension + " : enable\n")
	}
	if u.source.Unfinished {
		body = "!" // a syntax error, where a stand-in might complete the source's last words
	}
	fmt.Fprintf(&s.text, "#line %d %q\n%s\n", 1-u.source.LineBias, standInLabel, body)
}

// alreadyDefined returns the supposed imports that the source does define,
// under another spelling of their types.
func (s *standIns) alreadyDefined(messages []message) map[*scan.Function]bool {
	defined := map[*scan.Function]bool{}
	for _, m := range messages {
		if f := s.byLine[m.pos.Line]; m.pos.File == standInLabel && f != nil && !f.HasBody && strings.Contains(m.text, "already has a body") {
			defined[f] = true
		}
	}
	return defined
}
