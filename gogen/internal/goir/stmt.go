package goir

import (
	"slices"

	"github.com/sinter/sinter/gogen/internal/naming"
)

type stmtKind uint8

const (
	assign stmtKind = iota
	effect
	returnStmt
	ifStmt
	switchStmt
	loop
	block
	jump // becomes one of the next three
	breakStmt
	continueStmt
	gotoStmt
)

// Stmt is a statement. It belongs to one place in one function.
type Stmt struct {
	kind   stmtKind
	lhs    []*Expr // nil entries are blanks
	rhs    []*Expr // also a condition, a selector or results
	bodies [][]*Stmt
	cases  [][]*Expr // of a switch, for each body; nil for the default
	label  *Label
	target *Stmt // of a break or a continue
	post   *Stmt // of a loop
	narrow Narrower

	declare []*Var // declared just before it
	defines bool   // its left side is declared by it
	lastUse *Stmt  // of what it defines: the last statement beside it that uses that
}

// Label names a [Block] or a [Loop].
type Label struct {
	gotos int
	name  string
}

// Assign sets places in parallel, from as many values or from one call.
func Assign(places, values []*Expr) *Stmt {
	return &Stmt{kind: assign, lhs: slices.Clone(places), rhs: values}
}

// A Narrower returns a function like the one called that computes only the
// results which are wanted, or nil.
type Narrower func(wanted []bool) *Expr

// AssignCall is [Assign] from a call that a cheaper one may replace.
func AssignCall(places []*Expr, call *Expr, narrow Narrower) *Stmt {
	s := Assign(places, []*Expr{call})
	s.narrow = narrow
	return s
}

// Set is [Assign] for one place.
func Set(place, value *Expr) *Stmt { return Assign([]*Expr{place}, []*Expr{value}) }

// Effect makes a call that may change memory, and keeps its results.
func Effect(call *Expr, results ...*Expr) *Stmt {
	return &Stmt{kind: effect, lhs: slices.Clone(results), rhs: []*Expr{call}}
}

// Return leaves the function.
func Return(results ...*Expr) *Stmt { return &Stmt{kind: returnStmt, rhs: results} }

// If chooses between two lists.
func If(condition *Expr, then, otherwise []*Stmt) *Stmt {
	return &Stmt{kind: ifStmt, rhs: []*Expr{condition}, bodies: [][]*Stmt{then, otherwise}}
}

// Switch runs the body whose case holds the selector, or the one whose case is nil.
func Switch(selector *Expr, cases [][]*Expr, bodies [][]*Stmt) *Stmt {
	return &Stmt{kind: switchStmt, rhs: []*Expr{Typed(selector)}, cases: cases, bodies: bodies}
}

// Loop repeats its body. A jump to its label starts the body again.
func Loop(label *Label, body []*Stmt) *Stmt {
	return &Stmt{kind: loop, label: label, bodies: [][]*Stmt{body}}
}

// Block runs its body once. A jump to its label goes to the end.
func Block(label *Label, body []*Stmt) *Stmt {
	return &Stmt{kind: block, label: label, bodies: [][]*Stmt{body}}
}

// Jump goes to the label of a statement around it.
func Jump(label *Label) *Stmt { return &Stmt{kind: jump, label: label} }

// walk visits each statement of a list, and those inside it, in order.
func walk(list []*Stmt, visit func(*Stmt)) {
	for _, s := range list {
		visit(s)
		for _, body := range s.bodies {
			walk(body, visit)
		}
	}
}

// eachRead visits the variables that s itself reads. Writing part of a variable
// does not read it.
func (s *Stmt) eachRead(visit func(*Var)) {
	for _, e := range s.rhs {
		e.eachVar(visit)
	}
	for _, place := range s.lhs {
		if place != nil {
			root := place.root()
			if root != nil && root.Storage == Pointer && place.kind != variable {
				root = nil // writing through a pointer reads it
			}
			place.eachVar(func(v *Var) {
				if v == root {
					root = nil // only its first mention
				} else {
					visit(v)
				}
			})
		}
	}
}

// cell returns what stands for v in tracking writes: nil for all of memory.
func cell(v *Var) *Var {
	if v == nil || v.Storage >= Memory {
		return nil
	}
	return v
}

// eachWrite visits the cells that s itself writes.
func (s *Stmt) eachWrite(visit func(*Var)) {
	if s.kind == effect {
		visit(nil)
	}
	for _, place := range s.lhs {
		if place != nil {
			visit(cell(place.root()))
		}
	}
}

// Func is a function or a method.
type Func struct {
	Receiver *Var // or nil
	Name     string
	Params   []*Var
	Results  []string
	Body     []*Stmt
}

// Source returns the function's declaration, not yet formatted. Its variables
// get names that are free in the package's scope. It uses up the body.
func (f *Func) Source(packageScope *naming.Scope) string {
	body := resolveJumps(f.Body, nil, new(jumpScope))
	if n := len(body); n > 0 && body[n-1].kind == returnStmt && len(f.Results) == 0 {
		body = body[:n-1]
	}
	propagateCopies(body)
	body = removeDead(body)
	walk(body, narrowCall)
	body = forwardValues(body)
	body = shape(removeDead(body))
	declareVariables(body, f)
	p := printer{scope: naming.NewScope(packageScope), labels: naming.NewScope(nil), names: map[*Var]string{}}
	p.function(f, body)
	return p.String()
}
