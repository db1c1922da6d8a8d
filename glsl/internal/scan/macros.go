package scan

import (
	"slices"
	"strings"
)

// Macro is a #define, split into tokens.
type Macro struct {
	Name      string
	takesArgs bool
	params    []string
	body      []string
}

func newMacro(d directive) Macro {
	m := Macro{Name: d.word(1), body: d.words[min(2, len(d.words)):]}
	if end := slices.Index(m.body, ")"); d.callsAtOnce && end > 0 {
		m.takesArgs, m.body, m.params = true, m.body[end+1:], m.body[1:end]
		m.params = slices.DeleteFunc(slices.Clone(m.params), func(word string) bool { return word == "," })
	}
	return m
}

// mayDeclare reports a body that cannot be part of an #if.
func (m Macro) mayDeclare() bool {
	for i, text := range m.body {
		followsWord := i > 0 && m.body[i-1] != "defined" && (token{text: m.body[i-1]}).isWord()
		if text == ";" || followsWord && (token{text: text}).isWord() {
			return true
		}
	}
	return false
}

// A few lines that each double the one before would keep a preprocessor busy
// for ever, so macros are first expanded here, on a budget.
//
// Only the preprocessor knows which definitions count. [ExpandsLittle] settles
// ordinary code without asking. For the rest, [CheckConditions] tells whether it
// is safe to ask, and [CheckExpansion] follows the answer.

// ExpandsLittle reports whether the files' macros are harmless under every #if.
func ExpandsLittle(files []*File, predefined []Macro) bool {
	budget := 1 << 16
	for _, f := range files {
		budget += len(f.text)
	}
	x := expanderOfAll(files, predefined, budget)
	if !slices.ContainsFunc(x.macros, func(m *expandable) bool { return m != nil }) {
		return true
	}
	for _, f := range files {
		l := lexer{src: f.text}
		l.onDirective = x.expandCondition
		// Which name a paste makes depends on which definitions count.
		if _, ok := x.expandCode(&l); !ok || x.hasPasted {
			return false
		}
	}
	return true
}

// CheckConditions returns the first directive whose macros may expand to more
// than limit tokens.
func CheckConditions(files []*File, predefined []Macro, limit int) (at Pos, ok bool) {
	x := expanderOfAll(files, predefined, limit)
	for _, f := range files {
		l := lexer{src: f.text, pos: Pos{File: f.name, Line: 1}}
		l.onDirective = func(d directive) {
			x.expandCondition(d)
			if x.left < 0 && at.Line == 0 {
				at = d.pos
			}
		}
		for l.next().text != "" {
		}
	}
	return at, x.left >= 0
}

// CheckExpansion returns where the macros in segments pass limit tokens in all.
func CheckExpansion(segments []Segment, predefined []Macro, limit int) (at Pos, ok bool) {
	x := newExpander(limit)
	for _, m := range predefined {
		x.define(m)
	}
	// A macro's arguments may hold a conditional, so the segments are read as one text.
	var text strings.Builder
	for _, s := range segments {
		span, line := s.span()
		writeLineDirective(&text, line, s.file.name)
		text.WriteString(s.file.text[span.Start:span.End])
	}
	l := lexer{src: text.String(), lineDirective: segmentLine}
	l.onDirective = func(d directive) {
		if d.word(0) == "define" || d.word(0) == "undef" {
			x.undefine(d.word(1))
		}
		if d.word(0) == "define" {
			x.define(newMacro(d))
		}
	}
	return x.expandCode(&l)
}

// expanderOfAll knows every definition of each macro, and expands a use to all of them in turn.
func expanderOfAll(files []*File, predefined []Macro, limit int) *expander {
	x := newExpander(limit)
	for _, m := range predefined {
		x.define(m)
	}
	for _, f := range files {
		for _, m := range f.Macros {
			x.define(m)
		}
	}
	return x
}

// Predefined returns the macro of an option such as -D NAME=VALUE.
func Predefined(name, value string) Macro {
	var m Macro
	l := lexer{src: "#define " + name + " " + value + "\n"}
	l.onDirective = func(d directive) { m = newMacro(d) }
	l.next()
	return m
}
