package shaderlink

import (
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"github.com/sinter/sinter/internal/spell"
)

// indexExports puts the shared instances' exports in an open-addressed table.
// Equal names lie along one probe sequence, in input order.
func (l *linker) indexExports() {
	count := 0
	for i := range l.shared {
		count += len(l.instances[i].unit.exports)
	}
	l.exportTable = zeroed(l.exportTable, 2<<bits.Len(uint(count)))
	mask := uint64(len(l.exportTable) - 1)
	for i := range l.shared {
		u := l.instances[i].unit
		for _, slot := range u.exports {
			at := u.symbols[slot].hash & mask
			for l.exportTable[at].slot != 0 {
				at = (at + 1) & mask
			}
			l.exportTable[at] = ref{uint32(i), slot}
		}
	}
}

// sharedExports appends the exports of main and the libraries that have s's name.
func (l *linker) sharedExports(found []ref, s *symbol) []ref {
	mask := uint64(len(l.exportTable) - 1)
	for at := s.hash & mask; l.exportTable[at].slot != 0; at = (at + 1) & mask {
		if other := l.symbol(l.exportTable[at]); other.hash == s.hash && other.name == s.name {
			found = append(found, l.exportTable[at])
		}
	}
	return found
}

// layerExports appends one instance's exports that have a name.
func (l *linker) layerExports(found []ref, in int, name string) []ref {
	u := l.instances[in].unit
	for _, slot := range u.exports {
		if u.symbols[slot].name == name {
			found = append(found, ref{uint32(in), slot})
		}
	}
	return found
}

// bind returns the definition that an import or a LinkOnceODR symbol stands
// for. That is r itself for an import that needs an adapter or has no provider.
func (l *linker) bind(r ref) ref {
	n := l.node(r)
	if n.flags&bound == 0 {
		n.flags |= bound
		if l.symbol(r).linkage == linkOnce {
			l.bindLinkOnce(r)
		} else {
			l.bindImport(r)
		}
	}
	if n.same.slot != 0 && l.symbol(n.same).linkage == linkOnce {
		return l.bind(n.same)
	} else if n.same.slot != 0 {
		return n.same
	}
	return r
}

// bindLinkOnce keeps one of several equal definitions. Functions from our own
// compiler are left alone: the same header may have met different macros and
// uniforms in each module.
func (l *linker) bindLinkOnce(r ref) {
	if l.isLayer(r.in) || l.symbol(r).signature != "" {
		return
	}
	candidates := l.sharedExports(nil, l.symbol(r))
	if l.unit(r).isFunction(r.slot) { // one of another type is an overload, and one with other code another function
		candidates = slices.DeleteFunc(candidates, func(c ref) bool {
			f, _ := l.fit(r, c)
			return f != exact || l.symbol(c).signature != "" || !l.sameDefinition(r, c)
		})
	} else if _, fault := l.choose(r, candidates[:1]); fault != nil {
		fault()
		return
	}
	if provider, fault := l.choose(r, candidates); fault != nil {
		fault()
	} else if provider != r {
		l.unify(r, provider)
		l.node(r).same = provider
	}
}

func (l *linker) bindImport(r ref) {
	var room [4]ref
	providers, faults := l.providers(room[:0], r)
	for _, fault := range faults {
		fault()
	}
	if len(faults) > 0 {
		return
	}
	direct := len(providers) == 1 && !l.isChoice(r, providers)
	for _, p := range providers {
		fit := l.unify(r, p)
		if fit == unfit {
			l.failUnbound(r, []ref{p})
			return
		}
		direct = direct && fit == exact
		if l.account {
			l.result.Calls = append(l.result.Calls, Call{l.symbol(r).name, l.instances[r.in].source, l.instances[p.in].source, l.instances[p.in].layer})
		}
	}
	if direct {
		l.node(r).same = providers[0]
		return
	}
	if l.adapters == nil {
		l.adapters = map[ref][]ref{}
	}
	l.adapters[r] = slices.Clone(providers)
	l.node(r).flags |= adapted
}

// providers finds what an import should call, and binds nothing. Each fault,
// when called, records an error.
func (l *linker) providers(found []ref, r ref) (_ []ref, faults []func()) {
	s := l.symbol(r)
	var room [4]ref
	isHook := l.unit(r).isFunction(r.slot) && slices.Contains(l.opts.Hooks, s.name)
	if isHook {
		for in := l.shared; in < len(l.instances); in++ {
			candidates := l.layerExports(room[:0], in, s.name)
			if len(candidates) == 0 || !l.isStacked(uint32(in)) {
				continue
			}
			provider, fault := l.chooseOutermost(r, candidates)
			if fault == nil {
				found = append(found, provider)
			} else if !l.areHelpers(r, candidates) {
				faults = append(faults, fault)
			}
		}
		chained := !l.returnsValue(r)
		if fault := l.checkHook(r, found, chained); fault != nil {
			faults = append(faults, fault)
		}
		if chained || len(faults) > 0 || len(found) > 0 && !l.opts.Alternatives {
			return found, faults
		}
	}
	candidates, isWrapping := l.wrapperCandidates(r)
	if !isWrapping {
		candidates = l.inScope(r, l.sharedExports(room[:0], s), isHook)
	}
	provider, fault := l.choose(r, candidates)
	switch {
	case fault == nil:
		return append(found, provider), nil
	case len(found) > 0: // alternatives need no default
		return found, nil
	}
	return nil, []func(){fault}
}

// inScope narrows the candidates for an import to those on the side that it
// prefers, if one of them fits. See Options.MainLibraries.
func (l *linker) inScope(r ref, candidates []ref, isHook bool) []ref {
	if len(candidates) < 2 || len(l.opts.MainLibraries) == 0 || !isHook && !l.belongsToMain(r.in) {
		return candidates
	}
	isPreferred := func(c ref) bool { return l.belongsToMain(c.in) != isHook }
	if !slices.ContainsFunc(candidates, func(c ref) bool { return isPreferred(c) && l.suits(r, c) != unfit }) {
		return candidates
	}
	return slices.DeleteFunc(candidates, func(c ref) bool { return !isPreferred(c) })
}

// suits is fit, with a short cut: equal notes settle a choice, and unify still compares the types.
func (l *linker) suits(r, candidate ref) fitness {
	if note := l.symbol(r).signature; note != "" && note == l.symbol(candidate).signature {
		return exact
	}
	f, _ := l.fit(r, candidate)
	return f
}

func (l *linker) checkHook(r ref, providers []ref, chained bool) (fault func()) {
	s := l.symbol(r)
	if chained && (strings.Contains(string(s.signature), "(out ") || strings.Contains(string(s.signature), ", out ")) {
		return func() {
			l.fail(BadLayer, r, "hook %s is chained, so it may not have out parameters; use inout", l.unit(r).declaration(r.slot, false))
		}
	}
	if !chained && len(providers) > 1 && !l.opts.Alternatives {
		first, second := providers[0], providers[1]
		return func() {
			l.fail(BadLayer, second, "hook %q returns a value, so only one layer may supply it, but %s and %s both do; remove one",
				s.name, l.place(first), l.place(second))
		}
	}
	return nil
}

// choose picks the candidate that fits r best: an exact type before one that
// needs an adapter, and an Export before LinkOnceODR. Any other module's that
// fits must be the same code.
func (l *linker) choose(r ref, candidates []ref) (best ref, fault func()) {
	var rival ref
	bestRank := 0
	for _, c := range candidates {
		f := l.suits(r, c)
		rank := int(f) * 2
		if f != unfit && l.symbol(c).linkage == exported {
			rank++
		}
		if rank > bestRank {
			best, rival, bestRank = c, ref{}, rank
		} else if rank == bestRank && rank%2 == 1 && rival.slot == 0 {
			rival = c
		}
	}
	if bestRank == 0 {
		rejected := slices.Clone(candidates)
		return ref{}, func() { l.failUnbound(r, rejected) }
	}
	if rival.slot != 0 {
		first, second := best, rival
		return ref{}, func() {
			l.fail(Ambiguous, r, "import %q is exported by both %s and %s; remove or rename one", l.name(r), l.place(first), l.place(second))
		}
	}
	for _, c := range candidates {
		if c.in == best.in || l.suits(r, c) == unfit {
			continue
		}
		if !l.sameDefinition(best, c) {
			first, second := best, c
			return ref{}, func() {
				l.fail(Ambiguous, r, "import %q is defined differently by %s and %s; remove or rename one", l.name(r), l.place(first), l.place(second))
			}
		}
		if duplicate := l.instances[c.in].source; l.account && !slices.Contains(l.result.Duplicates, duplicate) {
			l.result.Duplicates = append(l.result.Duplicates, duplicate)
		}
	}
	return best, nil
}

func (l *linker) failUnbound(r ref, candidates []ref) {
	if len(l.errs) >= maxErrors {
		return
	}
	if len(candidates) == 0 {
		l.failUnresolved(r)
		return
	}
	for _, c := range candidates {
		// It counts as contributing, since rewriting it for the link's version may make it fit.
		l.instances[c.in].reachedBy = max(l.instances[c.in].reachedBy, l.instances[r.in].reachedBy)
	}
	// Show struct members only where the difference lies in them.
	u := l.unit(r)
	members := slices.ContainsFunc(candidates, func(c ref) bool { return l.unit(c).declaration(c.slot, false) == u.declaration(r.slot, false) })
	offers := make([]string, 0, len(candidates))
	for _, c := range candidates[:min(len(candidates), 8)] {
		_, why := l.fit(r, c)
		offer := l.unit(c).declaration(c.slot, members)
		if !l.isLayer(c.in) {
			offer = l.place(c) + " exports " + offer
		}
		if why != nil {
			offer += " (" + why() + ")"
		}
		offers = append(offers, offer)
	}
	if c := candidates[0]; l.isLayer(c.in) {
		l.fail(BadLayer, c, "layer %q defines %s, but the hook is %s; change it to match",
			l.instances[c.in].layer, strings.Join(offers, " and "), u.declaration(r.slot, members))
		return
	}
	l.fail(Mismatch, r, "%q is declared as %s, but %s; make the two agree", l.name(r), u.declaration(r.slot, members), strings.Join(offers, ", and "))
}

// maxSpellingWork ends the search for misspellings once errors times exports is this large.
const maxSpellingWork = 1 << 21

func (l *linker) failUnresolved(r ref) {
	name := l.name(r)
	nearest := ""
	if len(l.errs)*len(l.exportTable) < maxSpellingWork {
		nearest = spell.Nearest(name, l.exportNames(0, l.shared))
	}
	fix := "add a module that exports it"
	if nearest != "" {
		fix = fmt.Sprintf("did you mean %q?", nearest)
	}
	for in := l.shared; in < len(l.instances); in++ {
		if uint32(in) != r.in && len(l.layerExports(nil, in, name)) > 0 {
			fix = fmt.Sprintf("layer %q defines it, but a layer's functions are its own; move it to a library", l.instances[in].layer)
		}
	}
	l.failNear(nearest, Unresolved, r, "unresolved import %q; %s", name, fix)
}

func (l *linker) exportNames(from, to int) []string {
	var names []string
	for _, in := range l.instances[from:to] {
		for _, slot := range in.unit.exports {
			names = append(names, in.unit.symbols[slot].name)
		}
	}
	return names
}
