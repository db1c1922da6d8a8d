package glslscan

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// File is what one source file says before preprocessing.
type File struct {
	// Version is the offsets of the #version directive, or two zeros.
	Version [2]int
	// Once is set by #pragma once.
	Once bool
	// Includes lists the #include directives, whatever #if they are under.
	Includes []Include
	// Macros lists the macros that the file may define.
	Macros []Macro
	// Conditional is set by any #if, #ifdef or #ifndef.
	Conditional bool
	// NeedsPreprocessing is false if [Scan] can read the file as it is.
	NeedsPreprocessing bool
	// Comments holds the comments that have annotations, in order.
	Comments []Comment
}

// Include is an #include directive.
type Include struct {
	Name       string // empty if the directive is malformed
	Angled     bool
	Pos        Pos
	Start, End int
}

// Annotation is "@key value" in a comment.
type Annotation struct{ Key, Value string }

// Comment is the annotations in one line of a comment.
type Comment struct {
	// Pos is the line of code that the comment is about: its own, if it trails
	// code, or else the one that follows it and any further comment-only lines.
	Pos         Pos
	Trails      bool
	Annotations []Annotation
}

// ScanFile reads a file's directives and comments. Positions call it name.
func ScanFile(name, text string) *File {
	f := &File{NeedsPreprocessing: strings.Contains(text, "\\\n")}
	var waiting []Comment // from the comment-only lines that end at last
	var last Pos
	l := lexer{src: text, pos: Pos{name, 1}}
	l.onDirective = func(d directive) {
		waiting = nil
		f.directive(d, text[d.start:d.end], l.pos)
	}
	l.onComment = func(text string, pos Pos, trails bool) {
		if !trails {
			if pos.Line > last.Line+1 {
				waiting = nil
			}
			last = pos
		}
		switch c := (Comment{pos, trails, annotations(text)}); {
		case c.Annotations == nil:
		case trails:
			f.Comments = append(f.Comments, c)
		default:
			waiting = append(waiting, c)
		}
	}
	for t := l.next(); t.text != ""; t = l.next() {
		if t.pos.Line <= last.Line+1 {
			for _, c := range waiting {
				c.Pos = t.pos
				f.Comments = append(f.Comments, c)
			}
		}
		waiting = nil
	}
	return f
}

func (f *File) directive(d directive, text string, pos Pos) {
	switch d.word(0) {
	case "version":
		if f.Version[1] == 0 {
			f.Version = [2]int{d.start, d.end}
		}
	case "pragma":
		f.Once = f.Once || d.word(1) == "once"
	case "extension":
	case "include":
		include := Include{Pos: pos, Start: d.start, End: d.end}
		if open := strings.IndexAny(text, `"<`); open >= 0 && strings.LastIndexAny(text, `">`) == len(text)-1 && open < len(text)-1 {
			include.Name, include.Angled = text[open+1:len(text)-1], text[open] == '<'
		}
		f.Includes, f.NeedsPreprocessing = append(f.Includes, include), true
	case "if", "ifdef", "ifndef":
		f.Conditional, f.NeedsPreprocessing = true, true
	case "define":
		f.Macros = append(f.Macros, newMacro(d))
		fallthrough
	default:
		f.NeedsPreprocessing = true
	}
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
			copy(masked[start+1:], strings.Repeat("_", len(token)-2))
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
	l := lexer{src: text, pos: Pos{Line: 1}, onDirective: func(directive) {}}
	for t := l.next(); t.text != ""; t = l.next() {
		if t.text[0] >= utf8.RuneSelf && found[t.pos.Line] == 0 {
			found[t.pos.Line], _ = utf8.DecodeRuneInString(text[t.start:])
		}
	}
	return found
}

// annotations splits one line of a comment. A value runs to the next key, or to
// a further "//". Nothing counts after that, so that a declaration that has
// been commented out does not pass its annotations to the next one.
func annotations(comment string) []Annotation {
	if !strings.Contains(comment, "@") {
		return nil
	}
	words := strings.Fields(strings.TrimLeft(strings.TrimSuffix(comment, "*/"), "/*!< \t"))
	if n := slices.IndexFunc(words, endsAnnotations); n >= 0 {
		words = words[:n]
	}
	var list []Annotation
	end := len(words)
	for i, word := range slices.Backward(words) {
		if word[0] == '@' && (token{text: word[1:]}).isWord() {
			list = append(list, Annotation{word, strings.Join(words[i+1:end], " ")})
			end = i
		}
	}
	slices.Reverse(list)
	return list
}

func endsAnnotations(word string) bool {
	return strings.HasPrefix(word, "//") || strings.Contains(word, ";//")
}

// Annotate gives each comment's annotations to the variables that it is about.
// It stops at a variable that gets more than MaxAnnotations, and returns it.
func (s *Source) Annotate(comments []Comment) (overfull *Variable) {
	if len(comments) == 0 {
		return nil
	}
	// A comment is about every declarator that one declaration has on the line.
	before, after := map[Pos][]*Variable{}, map[Pos][]*Variable{}
	visit := func(v *Variable) {
		if list := before[v.start]; !lastIsRival(list, v) {
			before[v.start] = append(list, v)
		}
		for _, pos := range slices.Compact([]Pos{v.Pos, v.end}) {
			list := after[pos]
			for lastIsRival(list, v) {
				list = list[:len(list)-1]
			}
			after[pos] = append(list, v)
		}
	}
	for _, v := range s.Variables {
		visit(v)
		for _, member := range v.Members { // so the last member wins a line that it shares with its block
			visit(member)
		}
	}
	for _, c := range comments {
		targets := before[c.Pos]
		if c.Trails {
			targets = after[c.Pos]
		}
		for _, v := range targets {
			v.Annotations = append(v.Annotations, c.Annotations...)
			if len(v.Annotations) > MaxAnnotations {
				return v
			}
		}
	}
	return nil
}

// lastIsRival reports whether a list of the variables on v's line ends with one
// from another declaration.
func lastIsRival(list []*Variable, v *Variable) bool {
	return len(list) > 0 && list[len(list)-1].stretch == v.stretch && list[len(list)-1].declaration != v.declaration
}

// MaxAnnotations is how many annotations a variable may have.
const MaxAnnotations = 64
