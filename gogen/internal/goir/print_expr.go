package goir

import (
	"slices"
	"strings"
)

// Go's levels of precedence.
const (
	either = iota + 1
	both
	comparing
	adding
	multiplying
	prefix
	primary
)

func precedence(e *Expr) int {
	switch {
	case e.kind == unary || e.kind == literal && e.text[0] == '-':
		return prefix
	case e.kind != binary:
		return primary
	}
	switch e.text {
	case "||":
		return either
	case "&&":
		return both
	case "+", "-", "|", "^":
		return adding
	case "*", "/", "%", "<<", ">>", "&":
		return multiplying
	}
	return comparing
}

// String returns an expression that has no variables.
func (e *Expr) String() string { return new(printer).expr(e) }

func (p *printer) exprs(list []*Expr) string {
	texts := make([]string, len(list))
	for i, e := range list {
		texts[i] = "_"
		if e != nil {
			texts[i] = p.expr(e)
		}
	}
	return strings.Join(texts, ", ")
}

func (p *printer) expr(e *Expr) string { return p.operand(e, 0, true) }

// operand prints e where it must bind at least as tightly as level. A product
// is rounded explicitly if it might be added to.
func (p *printer) operand(e *Expr, level int, mayBeAdded bool) string {
	for e.isNot() && e.args[0].isNot() {
		e = e.args[0].args[0]
	}
	text := p.bare(e)
	switch {
	case e.kind == binary && e.typ != "" && mayBeAdded:
		return e.typ + "(" + text + ")"
	case precedence(e) < level:
		return "(" + text + ")"
	}
	return text
}

func (e *Expr) isNot() bool { return e.kind == unary && e.text == "!" }

func (p *printer) bare(e *Expr) string {
	switch e.kind {
	case variable:
		return p.name(e.v)
	case unary:
		return e.text + p.operand(e.args[0], primary, true)
	case binary:
		return p.binary(e)
	case call:
		return p.expr(e.args[0]) + "(" + p.exprs(e.args[1:]) + ")"
	case conversion:
		return e.typ + "(" + p.operand(e.args[0], 0, false) + ")"
	case field:
		return p.operand(e.args[0], primary, true) + "." + e.text
	case index:
		return p.operand(e.args[0], primary, true) + "[" + p.expr(e.args[1]) + "]"
	case composite:
		return e.typ + p.elements(e)
	case keyed:
		return e.text + ": " + p.expr(e.args[0])
	}
	return e.text
}

// elements prints a composite literal's braces, over several lines if it is long.
func (p *printer) elements(e *Expr) string {
	const lineWidth = 80
	texts, width := make([]string, len(e.args)), 0
	for i, arg := range e.args {
		if arg.kind == composite && e.typ[0] == '[' {
			texts[i] = p.elements(arg)
		} else {
			texts[i] = p.expr(arg)
		}
		width += len(texts[i]) + 2
	}
	if width <= lineWidth {
		return "{" + strings.Join(texts, ", ") + "}"
	}
	var rows strings.Builder
	for row := range slices.Chunk(texts, max(1, lineWidth*len(texts)/width/4*4)) {
		rows.WriteString(strings.Join(row, ", ") + ",\n")
	}
	return "{\n" + rows.String() + "}"
}

func (p *printer) binary(e *Expr) string {
	level := precedence(e)
	if level <= both && looksMistaken(e) {
		if e.text == "&&" {
			return "cpu.Select(" + p.exprs(e.args) + ", false)"
		}
		return "cpu.Select(" + p.expr(e.args[0]) + ", true, " + p.expr(e.args[1]) + ")"
	}
	added := level == adding
	left := level
	if level == comparing {
		left++
	}
	return p.operand(e.args[0], left, added) + " " + e.text + " " + p.operand(e.args[1], level+1, added)
}

// looksMistaken reports whether go vet would question a chain of && or ||: it
// repeats a term, or tests one value for equality twice.
func looksMistaken(chain *Expr) bool {
	var seen []*Expr
	var repeats func(e *Expr) bool
	repeats = func(e *Expr) bool {
		for e.isNot() && e.args[0].isNot() {
			e = e.args[0].args[0]
		}
		if e.kind == binary && e.text == chain.text {
			return repeats(e.args[0]) || repeats(e.args[1])
		}
		terms := []*Expr{e}
		if e.kind == binary && (e.text == "==" && chain.text == "&&" || e.text == "!=" && chain.text == "||") {
			terms = slices.DeleteFunc(slices.Clone(e.args), (*Expr).IsLiteral)
		}
		found := slices.ContainsFunc(terms, func(term *Expr) bool { return slices.ContainsFunc(seen, term.equal) })
		seen = append(seen, terms...)
		return found
	}
	return repeats(chain)
}
