package goir

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/sinter/sinter/gogen/internal/naming"
)

type printer struct {
	strings.Builder
	scope, labels *naming.Scope
	temporaries   int
	names         map[*Var]string
	labelled      map[*Stmt]*Label // loops and switches that a jump must name
}

func (p *printer) printf(format string, args ...any) { fmt.Fprintf(p, format, args...) }

func (p *printer) name(v *Var) string {
	for p.names[v] == "" {
		if v.Hint != "" {
			p.names[v] = p.scope.Claim(v.Hint)
			break
		}
		p.temporaries++
		if name := "t" + strconv.Itoa(p.temporaries); !p.scope.Taken(name) {
			p.names[v] = p.scope.Claim(name)
		}
	}
	return p.names[v]
}

// variables lists names with their types, writing a repeated type once.
func (p *printer) variables(vars []*Var, separator string) string {
	var text strings.Builder
	for i, v := range vars {
		text.WriteString(p.name(v))
		switch {
		case i == len(vars)-1:
			text.WriteString(" " + v.Type)
		case vars[i+1].Type == v.Type:
			text.WriteString(", ")
		default:
			text.WriteString(" " + v.Type + separator)
		}
	}
	return text.String()
}

func (p *printer) function(f *Func, body []*Stmt) {
	p.WriteString("func ")
	params := p.variables(f.Params, ", ") // first, so that they keep their names
	if f.Receiver != nil {
		p.names[f.Receiver] = p.scope.Claim(f.Receiver.Hint, "self")
		p.printf("(%s %s) ", p.names[f.Receiver], f.Receiver.Type)
	}
	p.printf("%s(%s) (%s) {\n", f.Name, params, strings.Join(f.Results, ", "))
	p.labelled = map[*Stmt]*Label{}
	p.findLabels(body, nil, nil)
	p.list(body)
	p.WriteString("}\n")
}

// findLabels names the statements that a bare break or continue would miss.
func (p *printer) findLabels(list []*Stmt, breakable, innerLoop *Stmt) {
	for _, s := range list {
		if s.kind == breakStmt && s.target == breakable || s.kind == continueStmt && s.target == innerLoop {
			s.target = nil
		} else if s.target != nil && p.labelled[s.target] == nil {
			p.labelled[s.target] = &Label{name: p.labels.Claim("outer")}
		}
		for _, body := range s.bodies {
			switch s.kind {
			case loop:
				p.findLabels(body, s, s)
			case switchStmt:
				p.findLabels(body, s, innerLoop)
			default:
				p.findLabels(body, breakable, innerLoop)
			}
		}
	}
}

func (p *printer) list(list []*Stmt) {
	var init string
	for i, s := range list {
		if len(s.declare) > 0 {
			p.printf("var %s\n", p.variables(s.declare, "\nvar "))
		}
		if i+1 < len(list) && startsLoop(s, list[i+1]) {
			init = p.assignment(s)
			continue
		}
		if label := p.labelled[s]; label != nil {
			p.printf("%s:\n", label.name)
		}
		p.statement(s, init)
		p.WriteString("\n")
		init = ""
	}
}

// startsLoop reports whether s declares the counter of the next statement alone.
func startsLoop(s, next *Stmt) bool {
	return s.defines && len(s.lhs) == 1 && s.lastUse == next && s.fitsClause() && next.post != nil && next.post.lhs[0].equal(s.lhs[0])
}

func (p *printer) statement(s *Stmt, init string) {
	switch s.kind {
	case assign, effect:
		p.WriteString(p.assignment(s))
	case returnStmt:
		p.WriteString("return " + p.exprs(s.rhs))
	case ifStmt:
		p.ifChain(s)
	case switchStmt:
		p.switchCases(s)
	case loop:
		header := ""
		if s.rhs != nil {
			header = p.clause(s.rhs[0])
		}
		if s.post != nil {
			header = init + "; " + header + "; " + p.assignment(s.post)
		}
		p.printf("for %s ", header)
		p.braces(s.bodies[0])
	case block:
		s.label.name = p.labels.Claim("next")
		p.braces(s.bodies[0])
		p.printf("\n%s:", s.label.name)
	case gotoStmt:
		p.WriteString("goto " + s.label.name)
	default:
		p.WriteString(map[stmtKind]string{breakStmt: "break ", continueStmt: "continue "}[s.kind])
		if s.target != nil {
			p.WriteString(p.labelled[s.target].name)
		}
	}
}

// clause protects a composite literal in the condition of an if, a switch or a
// for, where its brace would open the body.
func (p *printer) clause(e *Expr) string {
	text := p.expr(e)
	if strings.Contains(text, "{") {
		return "(" + text + ")"
	}
	return text
}

func (p *printer) braces(body []*Stmt) {
	p.WriteString("{\n")
	p.list(body)
	p.WriteString("}")
}

func (p *printer) ifChain(s *Stmt) {
	p.printf("if %s ", p.clause(s.rhs[0]))
	p.braces(s.bodies[0])
	switch otherwise := s.bodies[1]; {
	case len(otherwise) == 1 && otherwise[0].kind == ifStmt && otherwise[0].declare == nil:
		p.WriteString(" else ")
		p.ifChain(otherwise[0])
	case len(otherwise) > 0:
		p.WriteString(" else ")
		p.braces(otherwise)
	}
}

func (p *printer) switchCases(s *Stmt) {
	p.printf("switch %s {\n", p.clause(s.rhs[0]))
	for i, body := range s.bodies {
		switch {
		case s.cases[i] != nil:
			p.printf("case %s:\n", p.exprs(s.cases[i]))
		case len(body) > 0:
			p.WriteString("default:\n")
		}
		p.list(body)
		if len(body) > 0 && body[len(body)-1].kind == block {
			p.WriteString(";\n") // its label needs a statement
		}
	}
	p.WriteString("}")
}

func (p *printer) assignment(s *Stmt) string {
	if !slices.ContainsFunc(s.lhs, func(place *Expr) bool { return place != nil }) {
		return p.exprs(s.rhs)
	}
	if s.defines {
		values := make([]*Expr, len(s.rhs))
		for i, e := range s.rhs {
			values[i] = Typed(e)
		}
		right := p.exprs(values)
		return p.exprs(s.lhs) + " := " + right
	}
	// A product keeps its conversion, so it is not written as *=.
	if e := s.rhs[0]; len(s.lhs) == 1 && e.kind == binary && e.typ == "" && precedence(e) > comparing && e.args[0].equal(s.lhs[0]) {
		if step := e.args[1]; step.IsLiteral() && step.text == "1" && (e.text == "+" || e.text == "-") {
			return p.expr(s.lhs[0]) + e.text + e.text
		}
		return p.expr(s.lhs[0]) + " " + e.text + "= " + p.expr(e.args[1])
	}
	return p.exprs(s.lhs) + " = " + p.exprs(s.rhs)
}
