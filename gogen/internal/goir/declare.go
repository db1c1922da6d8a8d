package goir

import "slices"

// A position is a statement within the statements around it.
type position struct {
	stmt   *Stmt
	list   *Stmt // the first statement of its list
	outer  *position
	depth  int
	inLoop bool
}

// A reach is the first and the last statement that use a variable, in the
// innermost list that holds all its uses.
type reach struct{ first, last *position }

// declareVariables declares each variable as late and as deep as it can be.
func declareVariables(body []*Stmt, f *Func) {
	var order []*Var
	reaches := map[*Var]*reach{}
	var visit func(list []*Stmt, outer *position)
	visit = func(list []*Stmt, outer *position) {
		for _, s := range list {
			here := &position{stmt: s, list: list[0], outer: outer}
			if outer != nil {
				here.depth, here.inLoop = outer.depth+1, outer.inLoop || outer.stmt.kind == loop
			}
			s.eachMention(func(v *Var) {
				if r := reaches[v]; r != nil {
					r.extend(here)
				} else if v != f.Receiver && !slices.Contains(f.Params, v) {
					reaches[v], order = &reach{here, here}, append(order, v)
				}
			})
			for _, inner := range s.bodies {
				visit(inner, here)
			}
		}
	}
	visit(body, nil)

	for _, v := range order {
		at := reaches[v].first
		if at.stmt.introduces(v) {
			at.stmt.lastUse = reaches[v].last.stmt
		} else {
			for at.inLoop { // it may carry a value from one iteration to the next
				at = at.outer
			}
		}
		at.stmt.declare = append(at.stmt.declare, v)
	}
	walk(body, func(s *Stmt) {
		undeclared := func(place *Expr) bool { return place != nil && !slices.Contains(s.declare, place.v) }
		unset := func(v *Var) bool { return !s.introduces(v) }
		if len(s.declare) > 0 && !slices.ContainsFunc(s.lhs, undeclared) && !slices.ContainsFunc(s.declare, unset) {
			s.declare, s.defines = nil, true
		}
	})
}

func (s *Stmt) eachMention(visit func(*Var)) {
	for _, e := range slices.Concat(s.rhs, s.lhs) {
		if e != nil {
			e.eachVar(visit)
		}
	}
	if s.post != nil {
		s.post.eachMention(visit)
	}
}

// introduces reports whether s sets all of v without reading it.
func (s *Stmt) introduces(v *Var) bool {
	sets := slices.ContainsFunc(s.lhs, func(place *Expr) bool { return place != nil && place.v == v })
	s.eachRead(func(read *Var) { sets = sets && read != v })
	return sets
}

func (r *reach) extend(to *position) {
	first := r.first
	for first.list != to.list {
		if first.depth > to.depth {
			first = first.outer
		} else {
			to = to.outer
		}
	}
	r.first, r.last = first, to
}
