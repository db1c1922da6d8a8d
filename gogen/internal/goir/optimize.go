package goir

import "slices"

// maxExprSize bounds the nodes in an expression that is built by forwarding.
const maxExprSize = 28

// history follows a walk through a function in source order, to tell whether an
// expression still has the value that it had at an earlier statement.
type history struct {
	now     int
	written map[*Var]int // by cell
	values  map[*Var]definition
}

type definition struct {
	stmt *Stmt
	at   int
	list *Stmt // the first statement of the list that it is in
}

func newHistory() *history { return &history{written: map[*Var]int{}, values: map[*Var]definition{}} }

// current returns the expression that v was set to, if evaluating it now gives the same.
func (h *history) current(v *Var) *Expr {
	def, same := h.values[v]
	if !same {
		return nil
	}
	value := def.stmt.rhs[0]
	value.eachVar(func(read *Var) { same = same && h.written[cell(read)] < def.at })
	if !same {
		return nil
	}
	return value
}

// record notes what s writes. A loop's writes may come before any of its reads.
func (h *history) record(s *Stmt) {
	mark := func(inner *Stmt) { inner.eachWrite(func(v *Var) { h.written[v] = h.now }) }
	if mark(s); s.kind == loop {
		walk(s.bodies[0], mark)
	}
	h.now++
}

// defined returns the temporary that s gives a value of its own, if any.
func (s *Stmt) defined() *Var {
	if s.kind == assign && len(s.lhs) == 1 && s.lhs[0].v != nil && s.lhs[0].v.Storage == Temporary {
		return s.lhs[0].v
	}
	return nil
}

func (s *Stmt) substitute(with func(*Var) *Expr) {
	s.lhs, s.rhs = slices.Clone(s.lhs), slices.Clone(s.rhs)
	for i, e := range s.rhs {
		s.rhs[i] = e.substitute(with)
	}
	for i, place := range s.lhs {
		if place != nil && place.kind != variable {
			s.lhs[i] = place.substitute(with)
		}
	}
}

// propagateCopies reads variables, and large values in memory, where they are
// instead of through a temporary.
func propagateCopies(body []*Stmt) {
	h := newHistory()
	h.now = 1
	walk(body, func(s *Stmt) {
		s.substitute(h.current)
		if v := s.defined(); v != nil {
			if value := s.rhs[0]; value.kind == variable || v.Large && value.root() != nil {
				h.values[v] = definition{stmt: s, at: h.now}
			}
		}
		h.record(s)
	})
}

// narrowCall calls a cheaper function if some results go unused.
func narrowCall(s *Stmt) {
	if s.narrow == nil || !slices.Contains(s.lhs, nil) {
		return
	}
	wanted := make([]bool, len(s.lhs))
	for i, place := range s.lhs {
		wanted[i] = place != nil
	}
	if function := s.narrow(wanted); function != nil {
		s.rhs[0] = Call(function, s.rhs[0].args[1:]...)
		s.lhs = slices.DeleteFunc(s.lhs, func(place *Expr) bool { return place == nil })
	}
}

// forwardValues moves each value that is used once into the statement that uses it.
func forwardValues(body []*Stmt) []*Stmt {
	f := forwarder{history: newHistory(), reads: map[*Var]int{}}
	f.now = 1
	walk(body, func(s *Stmt) { s.eachRead(func(v *Var) { f.reads[v]++ }) })
	return f.list(body)
}

type forwarder struct {
	*history
	reads map[*Var]int
}

// list leaves the definitions that it has moved for removeDead.
func (f *forwarder) list(list []*Stmt) []*Stmt {
	var kept []*Stmt
	for _, s := range list {
		room := maxExprSize
		s.substitute(func(v *Var) *Expr {
			value := f.current(v)
			if value == nil || f.values[v].list != list[0] || s.defined() != nil && value.size > room {
				return nil
			}
			room -= value.size
			return value
		})
		if v := s.defined(); v != nil && f.reads[v] == 1 {
			f.values[v] = definition{stmt: s, at: f.now, list: list[0]}
		}
		f.record(s)
		for i, body := range s.bodies {
			s.bodies[i] = f.list(body)
		}
		if s.kind == assign && len(s.lhs) == len(s.rhs) {
			s.keepPairs(func(place, value *Expr) bool { return !place.equal(value) })
			if len(s.lhs) == 0 || len(kept) > 0 && f.takeResults(kept[len(kept)-1], s) {
				continue
			}
		}
		kept = append(kept, s)
	}
	return kept
}

// takeResults lets a call assign to the variables that the next statement only
// copies its results to.
func (f *forwarder) takeResults(call, copies *Stmt) bool {
	if len(call.rhs) != 1 || call.kind != effect && len(call.lhs) < 2 {
		return false
	}
	results := slices.Clone(call.lhs)
	for i, value := range copies.rhs {
		at := slices.IndexFunc(call.lhs, func(e *Expr) bool { return e != nil && e.equal(value) })
		place := copies.lhs[i]
		if at < 0 || !value.IsAtom() || f.reads[value.v] != 1 || place.v == nil || place.v.Storage != Local ||
			slices.ContainsFunc(results, func(e *Expr) bool { return e != nil && e.equal(place) }) {
			return false
		}
		results[at] = place
	}
	call.lhs = results
	return true
}

func (s *Stmt) keepPairs(keep func(place, value *Expr) bool) {
	var lhs, rhs []*Expr
	for i, place := range s.lhs {
		if keep(place, s.rhs[i]) {
			lhs, rhs = append(lhs, place), append(rhs, s.rhs[i])
		}
	}
	s.lhs, s.rhs = lhs, rhs
}

// liveness finds what a function's results and effects depend on.
type liveness struct {
	vars    map[*Var]bool
	stmts   map[*Stmt]bool
	parents map[*Stmt]*Stmt
	writers map[*Var][]*Stmt // each a part of the statement that is its parent
	pending []*Stmt
}

// removeDead drops assignments that nothing reads, and branches left empty. Go
// refuses unused variables, so this is needed for more than looks.
func removeDead(body []*Stmt) []*Stmt {
	l := liveness{vars: map[*Var]bool{}, stmts: map[*Stmt]bool{}, parents: map[*Stmt]*Stmt{}, writers: map[*Var][]*Stmt{}}
	l.index(body, nil)
	for len(l.pending) > 0 {
		s := l.pending[len(l.pending)-1]
		l.pending = l.pending[:len(l.pending)-1]
		l.keep(l.parents[s])
		if s.kind == assign && len(s.rhs) > 1 {
			continue // its pairs stand for it
		}
		s.eachRead(func(v *Var) {
			if !l.vars[v] {
				l.vars[v] = true
				for _, writer := range l.writers[v] {
					l.keep(writer)
				}
			}
		})
	}
	return l.sweep(body)
}

func (l *liveness) keep(s *Stmt) {
	if s != nil && !l.stmts[s] {
		l.stmts[s] = true
		l.pending = append(l.pending, s)
	}
}

func escapes(place *Expr) bool { return place.root() == nil || place.root().Storage == Pointer }

func (l *liveness) index(list []*Stmt, parent *Stmt) {
	for _, s := range list {
		l.parents[s] = parent
		for i, place := range s.lhs {
			writer := s
			if len(s.rhs) > 1 {
				writer = Set(place, s.rhs[i])
				l.parents[writer] = s
			}
			if place != nil && escapes(place) {
				l.keep(writer)
			} else if place != nil {
				l.writers[place.root()] = append(l.writers[place.root()], writer)
			}
		}
		if s.kind != assign && s.kind != ifStmt && s.kind != switchStmt {
			l.keep(s)
		}
		for _, body := range s.bodies {
			l.index(body, s)
		}
	}
}

func (l *liveness) sweep(list []*Stmt) []*Stmt {
	list = slices.DeleteFunc(list, func(s *Stmt) bool { return !l.stmts[s] })
	isLive := func(place, _ *Expr) bool { return place != nil && (escapes(place) || l.vars[place.root()]) }
	for _, s := range list {
		if s.kind == assign && len(s.rhs) > 1 {
			s.keepPairs(isLive)
			continue
		}
		for i, place := range s.lhs {
			if !isLive(place, nil) {
				s.lhs[i] = nil
			}
		}
		for i, body := range s.bodies {
			s.bodies[i] = l.sweep(body)
		}
	}
	return list
}
