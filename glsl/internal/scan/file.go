package scan

import (
	"strings"
	"unicode/utf8"
)

// File is what one source file says before preprocessing. Its lists hold every
// directive, whatever #if it is under, and its positions ignore #line.
type File struct {
	// Version is the offsets of the first #version that is under no #if, or two zeros.
	Version [2]int
	// Versions lists the #version directives.
	Versions []Span
	// Once is set by a #pragma once that is under no #if, and OnceIf lists the others.
	Once   bool
	OnceIf []Span
	// Includes lists the #include directives.
	Includes []Include
	// Macros lists the macros that the file may define.
	Macros []Macro
	// Conditional is set by any #if, #ifdef or #ifndef.
	Conditional bool
	// NeedsPreprocessing is false if [Scan] can read the file as it is.
	NeedsPreprocessing bool

	name, text string
	comments   []*Comment
	directives []Span
	forks      []fork
	openIfs    int
}

// Span is the text from one offset to another.
type Span struct{ Start, End int }

// fork is a directive that ends a [Segment].
type fork struct {
	Span
	line int
}

// Include is an #include directive.
type Include struct {
	Span
	Name   string // empty if the directive is malformed
	Angled bool
	Pos    Pos
}

// ScanFile reads a file's directives and comments. Positions call it name.
func ScanFile(name, text string) *File {
	f := &File{name: name, text: text, NeedsPreprocessing: strings.Contains(text, "\\\n")}
	l := lexer{src: text, pos: Pos{File: name, Line: 1}, onDirective: f.directive}
	for l.next().text != "" {
	}
	if strings.Contains(text, "@") {
		f.comments = scanComments(name, text)
	}
	return f
}

func (f *File) directive(d directive) {
	span, name := Span{d.start, d.end}, d.word(0)
	f.directives = append(f.directives, span)
	f.NeedsPreprocessing = f.NeedsPreprocessing || name != "version" && name != "pragma" && name != "extension"
	switch name {
	case "version":
		f.Versions = append(f.Versions, span)
		if f.Version[1] == 0 && f.openIfs == 0 {
			f.Version = [2]int{d.start, d.end}
		}
	case "pragma":
		if d.word(1) == "once" && f.openIfs == 0 {
			f.Once = true
		} else if d.word(1) == "once" {
			f.OnceIf = append(f.OnceIf, span)
		}
	case "define":
		f.Macros = append(f.Macros, newMacro(d))
	case "include":
		f.Includes = append(f.Includes, newInclude(d, f.text))
	case "if", "ifdef", "ifndef":
		f.Conditional = true
		f.openIfs++
	case "endif":
		f.openIfs = max(f.openIfs-1, 0)
	}
	switch name {
	case "include", "if", "ifdef", "ifndef", "elif", "else", "endif":
		f.forks = append(f.forks, fork{span, d.pos.Line})
	}
}

func newInclude(d directive, text string) Include {
	include := Include{Span: Span{d.start, d.end}, Pos: d.pos}
	if len(d.words) < 2 {
		return include
	}
	path := withoutContinuations(text[d.operand:d.end])
	if ends := path[:1] + path[len(path)-1:]; len(path) > 1 && (ends == `""` || ends == "<>") {
		include.Name, include.Angled = path[1:len(path)-1], ends == "<>"
	}
	return include
}

// MaskEscapes overwrites each string literal that holds a backslash. An older
// preprocessor prints "\n" and "\"" as the characters themselves, and its
// output then has other lines and tokens than its input.
func MaskEscapes(text string) string {
	if !strings.Contains(text, `\`) || !strings.Contains(text, `"`) {
		return text
	}
	masked, previous := []byte(text), ""
	l := lexer{src: text, onDirective: func(directive) {}}
	l.onToken = func(token string, start int) {
		if len(token) > 2 && token[0] == '"' && previous != "include" && strings.Contains(token, `\`) && strings.HasSuffix(token, `"`) {
			for i := start + 1; i < l.at-1; i++ {
				if text[i] != '\n' && text[i+1] != '\n' { // a line's continuation stays
					masked[i] = '_'
				}
			}
		}
		previous = token
	}
	for l.next().text != "" {
	}
	return string(masked)
}

// NonASCII returns the lines that have such a character outside comments and
// strings, each with the first.
func NonASCII(text string) map[int]rune {
	found := map[int]rune{}
	l := lexer{src: text, pos: Pos{Line: 1}, lineDirective: "line", onDirective: func(directive) {}}
	for t := l.next(); t.text != ""; t = l.next() {
		if t.text[0] >= utf8.RuneSelf && found[t.pos.Line] == 0 {
			found[t.pos.Line], _ = utf8.DecodeRuneInString(text[t.start:])
		}
	}
	return found
}
