package shaderlink

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/sinter/sinter/spirv"
)

// namesake is a Private or Workgroup variable, with the hash of its name.
type namesake struct {
	hash uint64
	ref
}

// namesakes yields each set of plain globals that several contributing modules
// declare under one name, in the order of the inputs.
func (l *linker) namesakes(yield func([]namesake) bool) {
	all := l.namesakeMemory[:0]
	for i, in := range l.contributors {
		for _, slot := range in.unit.plainGlobals {
			all = append(all, namesake{in.unit.symbols[slot].hash, ref{i, slot}})
		}
	}
	l.namesakeMemory = all
	if len(all) == 0 || all[0].in == all[len(all)-1].in || l.isLayer(all[0].in) {
		return
	}
	slices.SortFunc(all, func(a, b namesake) int {
		if a.hash != b.hash {
			return cmp.Compare(a.hash, b.hash)
		}
		return cmp.Or(cmp.Compare(a.in, b.in), cmp.Compare(a.slot, b.slot))
	})
	for len(all) > 0 {
		n := 1
		for n < len(all) && all[n].hash == all[0].hash {
			n++
		}
		if all[0].in != all[n-1].in && !yield(all[:n]) {
			return
		}
		all = all[n:]
	}
}

// shareGlobals makes one variable of the plain globals that several modules
// mean to share. It reports no disagreement, since the variables may stay dead.
func (l *linker) shareGlobals(e *entry) {
	for group := range l.namesakes {
		common, layers := l.splitAtLayers(group)
		for i, v := range common {
			l.joinHeader(v.ref, common[:i])
		}
		for _, v := range common {
			if partner := l.partnerOf(v.ref, common); partner.slot != 0 {
				l.share(partner, v.ref)
			}
		}
		l.spreadLiveness(e, common)
		live := slices.DeleteFunc(slices.Clone(common), func(v namesake) bool { return !l.isLive(v.ref) })
		for _, v := range layers {
			l.joinHeader(v.ref, live)
		}
		l.spreadLiveness(e, layers)
	}
}

func (l *linker) splitAtLayers(group []namesake) (common, layers []namesake) {
	first := slices.IndexFunc(group, func(v namesake) bool { return l.isLayer(v.in) })
	if first < 0 {
		return group, nil
	}
	return group[:first], group[first:]
}

func (l *linker) isLive(r ref) bool { return l.node(l.find(r)).reachedBy != 0 }

// joinHeader merges a variable into the first of others that is the same declaration.
func (l *linker) joinHeader(r ref, others []namesake) {
	for _, other := range others {
		if l.find(r) != r {
			return
		}
		if other.in != r.in && l.sharesDeclaration(other.ref, r) && l.sameInitialValue(other.ref, r) {
			l.share(other.ref, r)
		}
	}
}

// partnerOf applies GLSL's rule, that globals of one name are one variable, to a
// variable that is of no use alone.
func (l *linker) partnerOf(r ref, group []namesake) ref {
	standsAlone := func(v namesake) bool { return l.unit(v.ref).standsAlone(v.slot) }
	if l.unit(r).standsAlone(r.slot) || l.unit(r).usage().access[r.slot] == 0 {
		return ref{}
	}
	var partner, fallback ref
	for _, v := range group {
		switch {
		case v.in == r.in || l.unit(v.ref).usage().access[v.slot] == 0 && !standsAlone(v):
		case l.find(v.ref) == l.find(r):
			if standsAlone(v) || l.sharesDeclaration(v.ref, r) {
				return ref{} // it has one
			}
		case l.sharesDeclaration(v.ref, r):
			return ref{} // it has one, and they disagree
		case !standsAlone(v):
			fallback = cmp.Or(fallback, v.ref)
		case partner.slot == 0:
			partner = v.ref
		}
	}
	return cmp.Or(partner, fallback)
}

// share merges two variables if their types agree. The first keeps its initial value.
func (l *linker) share(kept, other ref) {
	kept, other = l.find(kept), l.find(other)
	if kept == other || l.mergeVariables(kept, other) != nil {
		return
	}
	l.sharesGlobals = true
	l.node(kept).same = ref{}
	l.node(other).same = kept
	l.node(kept).flags |= joined
	l.node(other).flags |= joined
}

// spreadLiveness makes live the variables that stand for live ones.
func (l *linker) spreadLiveness(e *entry, group []namesake) {
	for _, v := range group {
		root := l.find(v.ref)
		if l.node(v.ref).reachedBy != e.number || root == v.ref {
			continue
		}
		if l.node(root).reachedBy == 0 {
			l.standIns = append(l.standIns, root)
		}
		l.node(l.visit(e, root)).access |= l.node(v.ref).access
	}
}

// isSuperseded reports whether an initialiser sets a shared variable that
// another module's sets in its place.
func (l *linker) isSuperseded(initializer ref) bool {
	if !l.sharesGlobals {
		return false
	}
	v := ref{initializer.in, l.unit(initializer).usage().initializer[initializer.slot]}
	return v.slot != 0 && l.node(v).flags&joined != 0 && l.find(v) != v
}

// initializerOf returns the function that gives a variable its initial value, or slot 0.
func (l *linker) initializerOf(v ref) ref {
	return ref{v.in, l.unit(v).usage().initializer[v.slot]}
}

// checkSharedGlobals reports the live variables that should be one and cannot be.
func (l *linker) checkSharedGlobals() {
	for group := range l.namesakes {
		common, _ := l.splitAtLayers(group)
		for i, v := range group {
			if l.node(v.ref).reachedBy == 0 {
				continue
			}
			for _, other := range common[:min(i, len(common))] {
				if other.in != v.in && l.node(other.ref).reachedBy != 0 && l.find(other.ref) != l.find(v.ref) {
					l.checkApart(other.ref, v.ref)
				}
			}
			if i < len(common) {
				l.checkPartner(v.ref, common)
			}
		}
	}
}

// checkApart checks two live variables of one name that have stayed two.
func (l *linker) checkApart(first, second ref) {
	isWorkgroup := l.unit(first).variable(first.slot).class == spirv.StorageClassWorkgroup
	d := l.compareVariables(first, second)
	switch {
	case l.sharesDeclaration(first, second):
		if d == nil {
			d = func() string { return "their initial values differ" }
		}
		l.failConflict("a header's global", first, second, d, "include the header under the same macros in both")
	case isWorkgroup && d == nil && first.in == 0 && !l.isLayer(second.in):
		// GLSL would make them one, and a library may equally mean its own scratch memory.
		l.fail(Conflict, second, "shared variable %q is declared, set and read in both %s and %s; declare it in a header that both include, or rename one",
			l.name(second), l.place(first), l.place(second))
	}
}

// checkPartner checks that a variable that is of no use alone has found one partner.
func (l *linker) checkPartner(r ref, group []namesake) {
	if l.unit(r).standsAlone(r.slot) || l.unit(r).usage().access[r.slot]&reads == 0 {
		return
	}
	var setters []ref
	for _, v := range group {
		if !l.unit(v.ref).hasInitialValue(v.slot) && l.unit(v.ref).usage().access[v.slot]&sets == 0 {
			continue
		}
		if l.sharesDeclaration(v.ref, r) || v.in == 0 && l.find(v.ref) == l.find(r) {
			return
		}
		if !slices.ContainsFunc(setters, func(s ref) bool { return l.find(s) == l.find(v.ref) }) {
			setters = append(setters, v.ref)
		}
	}
	switch {
	case len(setters) > 1:
		l.fail(Ambiguous, r, "global %q is read and never set here, and both %s and %s set one of their own; declare it in a header, or rename one",
			l.name(r), l.place(setters[0]), l.place(setters[1]))
	case len(setters) == 1 && l.find(setters[0]) != l.find(r):
		if d := l.compareVariables(setters[0], r); d != nil {
			l.failConflict(fmt.Sprintf("global %q", l.name(r)), setters[0], r, d, "declare it alike in both")
		}
	}
}
