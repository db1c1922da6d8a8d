package goir

import "slices"

// jumpScope says what a jump to each label in scope can be written as.
type jumpScope struct {
	breaks    map[*Label]*Stmt
	continues map[*Label]*Stmt
}

// resolveJumps turns jumps into break, continue or goto, and drops those that
// lead where control would go anyway: to the labels in next. Blocks that no goto
// needs are flattened.
func resolveJumps(list []*Stmt, next []*Label, scope *jumpScope) []*Stmt {
	if scope.breaks == nil {
		scope.breaks, scope.continues = map[*Label]*Stmt{}, map[*Label]*Stmt{}
	}
	var reversed []*Stmt
	for _, s := range slices.Backward(list) {
		if s.kind == jump && slices.Contains(next, s.label) {
			continue
		}
		label, isJump := s.label, s.kind == jump
		resolved := scope.resolve(s, next)
		for _, r := range slices.Backward(resolved) {
			reversed = append(reversed, r)
		}
		switch {
		case isJump:
			next = []*Label{label}
		case len(resolved) > 0:
			next = nil
		}
	}
	slices.Reverse(reversed)
	return reversed
}

func (scope *jumpScope) resolve(s *Stmt, next []*Label) []*Stmt {
	switch s.kind {
	case jump:
		if s.target = scope.continues[s.label]; s.target != nil {
			s.kind = continueStmt
		} else if s.target = scope.breaks[s.label]; s.target != nil {
			s.kind = breakStmt
		} else {
			s.kind = gotoStmt
			s.label.gotos++
		}
	case block:
		s.bodies[0] = resolveJumps(s.bodies[0], append(slices.Clip(next), s.label), scope)
		if s.label.gotos == 0 {
			return s.bodies[0]
		}
	case loop, switchStmt:
		for _, label := range next {
			outer := scope.breaks[label]
			scope.breaks[label] = s
			defer func() { scope.breaks[label] = outer }()
		}
		if s.kind == loop {
			scope.continues[s.label], next = s, []*Label{s.label}
		}
		for i, body := range s.bodies {
			s.bodies[i] = resolveJumps(body, next, scope)
		}
	case ifStmt:
		return guard(s, resolveJumps(s.bodies[0], next, scope), resolveJumps(s.bodies[1], next, scope))
	}
	return []*Stmt{s}
}

// guard writes an if with a branch that leaves as that branch alone, followed by the other.
func guard(s *Stmt, then, otherwise []*Stmt) []*Stmt {
	if leaves(otherwise) && (!leaves(then) || len(otherwise) < len(then)) {
		s.rhs[0], then, otherwise = Not(s.rhs[0]), otherwise, then
	}
	if leaves(then) {
		s.bodies[0], s.bodies[1] = then, nil
		return append([]*Stmt{s}, otherwise...)
	}
	s.bodies[0], s.bodies[1] = then, otherwise
	return []*Stmt{s}
}

func leaves(list []*Stmt) bool {
	return len(list) > 0 && (list[len(list)-1].kind == returnStmt || list[len(list)-1].kind >= jump)
}

// shape gives statements the form that a person would: loops with a condition
// and a step, no empty first branch, and no long parallel assignments.
func shape(list []*Stmt) []*Stmt {
	shaped := make([]*Stmt, 0, len(list))
	for _, s := range list {
		for i, body := range s.bodies {
			s.bodies[i] = shape(body)
		}
		switch s.kind {
		case loop:
			shapeLoop(s)
		case ifStmt:
			if len(s.bodies[0]) == 0 {
				s.rhs[0], s.bodies[0], s.bodies[1] = Not(s.rhs[0]), s.bodies[1], nil
			}
		case assign:
			shaped = append(shaped, sequence(s)...)
			continue
		}
		shaped = append(shaped, s)
	}
	return shaped
}

func shapeLoop(s *Stmt) {
	body := s.bodies[0]
	if n := len(body); n >= 2 && body[n-1].fitsClause() && !continues(s) {
		if body[0].kind == block && n == 2 { // a goto to the step is a continue
			s.post = body[1]
			walk(body, func(inner *Stmt) {
				if inner.kind == gotoStmt && inner.label == body[0].label {
					inner.kind, inner.target = continueStmt, s
				}
			})
			body = body[0].bodies[0]
		} else if step := body[n-1]; isExit(body[0], s) && isStep(step) {
			s.post, body = step, body[:n-1]
		}
	}
	if len(body) > 0 && isExit(body[0], s) {
		s.rhs, body = []*Expr{Not(body[0].rhs[0])}, body[1:]
	}
	s.bodies[0] = body
}

// fitsClause reports whether s may start or step a for statement.
func (s *Stmt) fitsClause() bool {
	return s.kind == assign && len(s.lhs) == 1 && !s.lhs[0].has(composite) && !s.rhs[0].has(composite)
}

func continues(s *Stmt) (found bool) {
	walk(s.bodies[0], func(inner *Stmt) { found = found || inner.kind == continueStmt && inner.target == s })
	return found
}

// isExit reports whether s only tests whether to leave a loop.
func isExit(s, loop *Stmt) bool {
	return s.kind == ifStmt && len(s.bodies[0]) == 1 && len(s.bodies[1]) == 0 &&
		s.bodies[0][0].kind == breakStmt && s.bodies[0][0].target == loop
}

// isStep reports whether s moves a variable by a constant.
func isStep(s *Stmt) bool {
	e := s.rhs[0]
	return s.lhs[0].kind == variable && e.kind == binary && e.args[0].equal(s.lhs[0]) && e.args[1].IsLiteral()
}

// sequence splits a long parallel assignment, unless a value reads an earlier place.
func sequence(s *Stmt) []*Stmt {
	const shortValue = 3
	if len(s.rhs) == 1 || len(s.rhs) <= 4 && !slices.ContainsFunc(s.rhs, func(e *Expr) bool { return e.size > shortValue }) {
		return []*Stmt{s}
	}
	var split []*Stmt
	written, clash := map[*Var]bool{}, false
	for i, place := range s.lhs {
		one := Set(place, s.rhs[i])
		one.eachRead(func(v *Var) { clash = clash || written[cell(v)] })
		written[cell(place.root())] = true
		split = append(split, one)
	}
	if clash {
		return []*Stmt{s}
	}
	return split
}
