package shaderlink

import (
	"cmp"
	"slices"
)

// Before a link, each module whose version of an open struct differs from the
// template's is swapped for one that is rewritten to agree. The link itself then
// compares types exactly. Only structs that meet are matched, since a layer may
// well have a Light of its own.

// structVersion is one instance's version of a struct.
type structVersion struct {
	*outwardStruct
	in uint32
	// group leads towards the first of the versions that it meets.
	group int
}

// reshape records that an instance has been rewritten for a model.
type reshape struct {
	*reshapedUnit
	in    uint32
	model structVersion
}

// marksAgree reports whether it is plain, from the marks alone, that no unit
// needs rewriting: all that have a marked struct's name mark it and spell it alike.
func (l *linker) marksAgree() bool {
	var room [16]openMark
	marks := room[:0]
	find := func(name uint64) int {
		return slices.IndexFunc(marks, func(m openMark) bool { return m.name == name })
	}
	for i := range l.instances {
		for _, mark := range l.instances[i].source.structs.marks {
			switch known := find(mark.name); {
			case known < 0 && len(marks) < len(room):
				marks = append(marks, mark)
			case known < 0, marks[known].spelling != mark.spelling:
				return false
			}
		}
	}
	if len(marks) == 0 {
		return true
	}
	for i := range l.instances {
		for _, name := range l.instances[i].source.unmarkedNames() {
			if name == hashKey || find(name) >= 0 {
				return false
			}
		}
	}
	return true
}

// matchOpenStructs swaps the units that need it, and returns what it did.
func (l *linker) matchOpenStructs() (done []reshape, err error) {
	if l.marksAgree() {
		return nil, nil
	}
	var room [32]structVersion
	all := room[:0]
	for i := range l.instances {
		structs, err := l.instances[i].source.outwardStructs()
		if err != nil {
			return nil, err
		}
		for s := range structs {
			all = append(all, structVersion{outwardStruct: &structs[s], in: uint32(i)})
		}
	}
	slices.SortStableFunc(all, func(a, b structVersion) int { return cmp.Compare(a.nameHash, b.nameHash) })
	for len(all) > 0 {
		count, differ, isOpen := 0, false, false
		for ; count < len(all) && all[count].nameHash == all[0].nameHash; count++ {
			differ = differ || all[count].outline != all[0].outline
			isOpen = isOpen || all[count].isOpen
		}
		if differ && isOpen {
			done, err = l.matchVersions(done, all[:count])
			if err != nil {
				return nil, err
			}
		}
		all = all[count:]
	}
	return done, nil
}

// matchVersions is matchOpenStructs for the structs of one name.
func (l *linker) matchVersions(done []reshape, versions []structVersion) ([]reshape, error) {
	l.groupVersions(versions)
	type group struct {
		model  int
		isOpen bool
	}
	groups := make([]group, len(versions))
	for i, v := range versions {
		g := &groups[firstOfGroup(versions, i)]
		g.isOpen = g.isOpen || v.isOpen
		if v.group == i || l.authority(v) > l.authority(versions[g.model]) {
			g.model = i
		}
	}
	for i, v := range versions {
		g := groups[firstOfGroup(versions, i)]
		model := versions[g.model]
		if !g.isOpen || v.outline == model.outline || v.in == model.in {
			continue
		}
		in := &l.instances[v.in]
		reshaped, err := in.unit.reshapedFor(v.ID, model.outwardStruct)
		if err != nil {
			return nil, err
		}
		in.unit = reshaped.unit
		done = append(done, reshape{reshaped, v.in, model})
	}
	return done, nil
}

// authority ranks the versions that meet, to find the template's: the main
// module's, or else that of a library that calls hooks, or else the largest.
func (l *linker) authority(v structVersion) int {
	const aboveAnySize = 1 << 16
	u := l.instances[v.in].source
	callsHook := func(slot uint32) bool {
		return u.symbols[slot].linkage == imported && slices.Contains(l.opts.Hooks, u.symbols[slot].name)
	}
	switch {
	case v.in == 0:
		return aboveAnySize + 1
	case !l.isLayer(v.in) && slices.ContainsFunc(v.symbols, callsHook):
		return aboveAnySize
	}
	return len(v.Def(v.ID))
}

func firstOfGroup(versions []structVersion, i int) int {
	for versions[i].group != i {
		versions[i].group = versions[versions[i].group].group
		i = versions[i].group
	}
	return i
}

// groupVersions joins the versions that meet: in an import and an export of one
// name, or in globals of one name.
func (l *linker) groupVersions(versions []structVersion) {
	join := func(a, b int) {
		a, b = firstOfGroup(versions, a), firstOfGroup(versions, b)
		versions[max(a, b)].group = min(a, b)
	}
	// By a name's hash: the first version that looks for it, and the first that offers it to all.
	sought, offered := map[uint64]int{}, map[uint64]int{}
	for i, v := range slices.Backward(versions) {
		versions[i].group = i
		u := l.instances[v.in].source
		for _, slot := range v.symbols {
			s := &u.symbols[slot]
			switch {
			case s.linkage == imported:
				sought[s.hash] = i
			case !l.isLayer(v.in):
				offered[s.hash] = i
			}
		}
	}
	for i, v := range versions {
		u := l.instances[v.in].source
		for _, slot := range v.symbols {
			s := &u.symbols[slot]
			provider, isOffered := offered[s.hash]
			if isOffered && (s.linkage == imported || u.isVariable(slot)) {
				join(i, provider)
			}
			importer, isSought := sought[s.hash]
			if isSought && (!l.isLayer(v.in) || slices.Contains(l.opts.Hooks, s.name)) {
				join(i, importer)
			}
			wrapper, isHelping := sought[l.helperHash(v.in, s)]
			if isHelping {
				join(i, wrapper)
			}
		}
	}
}

// checkReshapes refuses what is live and does not fit the template's structs.
func (l *linker) checkReshapes(reshapes []reshape) {
	for _, r := range reshapes {
		in := &l.instances[r.in]
		if in.reachedBy == 0 {
			continue
		}
		template := l.instances[r.model.in].source.module.Name()
		for _, misfit := range r.misfits {
			l.fail(Mismatch, ref{in: r.in}, "%s %s; make the two agree", misfit, template)
		}
		for _, touch := range r.touches {
			by := l.global(ref{in: r.in}, touch.By)
			if l.node(by).reachedBy != 0 {
				l.fail(Mismatch, by, "%q uses %s.%s, but the %[2]s of %[4]s has no such member; add it there, or do without it",
					l.name(by), r.model.name, touch.Member, template)
			}
		}
	}
}
