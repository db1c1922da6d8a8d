package shaderlink

import "slices"

// chooseInitializers makes live each initialiser that may write a variable
// that e uses, and orders them.
func (l *linker) chooseInitializers(e *entry) {
	e.initializers = []ref{} // not nil, which tells visitBody that the code from here on is an initialiser's
	chosen := false
	// An initialiser reads earlier globals, so going backwards settles a module
	// in one round; only calls between modules need another.
	for changed := true; changed; {
		changed = false
		l.shareGlobals(e)
		l.stamp++
		for i := len(l.instances) - 1; i >= 0; i-- {
			in := &l.instances[i]
			for _, slot := range slices.Backward(in.unit.initializers) {
				r := ref{uint32(i), slot}
				if in.reachedBy == e.number && in.nodes[slot].reachedBy != e.number && !l.isSuperseded(r) && l.mayWriteLive(e, r, 0) {
					l.visit(e, r)
					changed, chosen = true, true
				}
			}
		}
	}
	if chosen {
		order := initializerOrder{linker: l, entry: e, started: make([]bool, len(l.instances)), listed: map[ref]bool{}}
		for i := range l.instances {
			order.instance(uint32((i + 1) % len(l.instances))) // main's come last
		}
	}
}

// mayWriteLive reports whether a function, which may be dead, can write a
// variable that is live in e. It binds nothing.
func (l *linker) mayWriteLive(e *entry, r ref, depth int) bool {
	u, n := l.unit(r), l.node(r)
	if n.stamp == l.stamp || depth > MaxCallDepth {
		return n.flags&writesLive != 0
	}
	n.stamp = l.stamp
	n.flags &^= writesLive
	found := false
	if u.symbols[r.slot].linkage == imported {
		providers, _ := l.providers(nil, r)
		found = slices.ContainsFunc(providers, func(p ref) bool { return l.mayWriteLive(e, p, depth+1) })
	} else {
		found = slices.ContainsFunc(u.usesOf(u.function(r.slot)), func(x use) bool {
			used := ref{r.in, x.slot}
			if u.isFunction(x.slot) {
				return l.mayWriteLive(e, used, depth+1)
			}
			if x.access&writes != 0 && u.symbols[x.slot].linkage == imported {
				if providers, _ := l.providers(nil, used); len(providers) > 0 {
					used = providers[0]
				}
			}
			return x.access&writes != 0 && l.node(l.find(used)).reachedBy == e.number
		})
	}
	if found {
		n.flags |= writesLive
	}
	return found
}

// initializerOrder lists live initialisers so that a module's run before any
// that reach its variables.
type initializerOrder struct {
	*linker
	entry   *entry
	started []bool // by instance
	listed  map[ref]bool
}

func (o *initializerOrder) instance(i uint32) {
	if o.started[i] {
		return
	}
	o.started[i] = true
	seen := map[ref]bool{}
	for _, slot := range o.instances[i].unit.initializers {
		r := ref{i, slot}
		if o.isSuperseded(r) { // the one that runs in its place is due now
			variable := ref{i, o.unit(r).usage().initializer[slot]}
			r = o.initializerOf(o.find(variable))
		}
		o.list(r, seen)
	}
}

// list adds an initialiser, if it is live, after those that it depends on.
func (o *initializerOrder) list(r ref, seen map[ref]bool) {
	if r.slot == 0 || o.node(r).reachedBy != o.entry.number || o.listed[r] {
		return
	}
	o.listed[r] = true
	o.dependencies(r.in, r, seen, 0)
	o.entry.initializers = append(o.entry.initializers, r)
}

// dependencies lists what must run before an initialiser of the instance home that uses r.
func (o *initializerOrder) dependencies(home uint32, r ref, seen map[ref]bool, depth int) {
	if o.node(r).flags&joined != 0 {
		// Waiting for all of the module that keeps the variable could make a cycle.
		if r.in != home {
			o.instance(r.in)
		}
		o.list(o.initializerOf(o.find(r)), seen)
		return
	}
	r = o.find(r)
	if seen[r] || depth > MaxCallDepth {
		return
	}
	seen[r] = true
	switch u := o.unit(r); {
	case u.isVariable(r.slot):
		o.instance(r.in)
	case u.symbols[r.slot].linkage == imported:
		for _, callee := range o.adapters[r] {
			o.dependencies(home, callee, seen, depth+1)
		}
	default:
		for _, x := range u.usesOf(u.function(r.slot)) {
			o.dependencies(home, ref{r.in, x.slot}, seen, depth+1)
		}
	}
}
