package shaderlink

import (
	"fmt"
	"slices"

	"github.com/sinter/sinter/internal/spv"
	"github.com/sinter/sinter/spirv"
)

// ownsConstant reports whether r is a specialisation constant that no other
// module's can be the same as.
func (l *linker) ownsConstant(r ref) bool {
	if !l.unit(r).hasAttachments(r.slot) || !l.unit(r).index.Has(l.def(r).Result(), spirv.DecorationSpecId) {
		return false
	}
	_, renumbered := l.opts.Layout.ConstantIDs[l.public(r)]
	return renumbered || l.isLayer(r.in)
}

// compareConstants compares two specialisation constants' types and defaults.
func (l *linker) compareConstants(a, b ref) difference {
	x, y := l.def(a), l.def(b)
	l.beginComparison()
	if x.Op() == y.Op() && len(x) >= 3 && slices.Equal(x[3:], y[3:]) && l.compare(l.typeOf(a), l.typeOf(b), 0) == nil {
		return nil
	}
	return func() string {
		spell := func(r ref) string {
			u := l.unit(r)
			return fmt.Sprintf("%s with default %s", u.index.Spell(l.def(r).Type()), spv.SpellValue(u.module, l.def(r)))
		}
		return spell(a) + " against " + spell(b)
	}
}

// numberConstants decides the id of each declared specialisation constant.
// Earlier inputs keep theirs.
func (l *linker) numberConstants() {
	if !l.opts.AssignFree && len(l.opts.Layers)+len(l.opts.Layout.ConstantIDs) == 0 {
		return
	}
	type declared struct {
		ref
		id uint32
	}
	var all []declared
	taken := map[uint32]bool{}
	for i, in := range l.contributors {
		for _, c := range in.unit.constants {
			r := ref{i, c.slot}
			if id, ok := l.opts.Layout.ConstantIDs[l.public(r)]; ok {
				l.renumber(r, id)
				taken[id] = true
			} else {
				all = append(all, declared{r, c.id})
				taken[c.id] = taken[c.id] || !l.isLayer(i)
			}
		}
	}
	holders := map[uint32][]ref{}
	free := uint32(0)
	for _, c := range all {
		earlier := holders[c.id]
		holders[c.id] = append(earlier, c.ref)
		twin := slices.IndexFunc(earlier, func(other ref) bool {
			return other.in == c.in || !l.isLayer(c.in) && l.compareConstants(other, c.ref) == nil
		})
		switch {
		case twin >= 0:
			if id, ok := l.constantIDs[earlier[twin]]; ok {
				l.renumber(c.ref, id)
			}
		case l.isLayer(c.in) && taken[c.id] || l.opts.AssignFree && len(earlier) > 0:
			for taken[free] {
				free++
			}
			l.renumber(c.ref, free)
			taken[free] = true
		default:
			taken[c.id] = true
		}
	}
}

func (l *linker) renumber(r ref, id uint32) {
	if l.constantIDs == nil {
		l.constantIDs = map[ref]uint32{}
	}
	l.constantIDs[r] = id
	l.node(r).flags |= moved
}

// liveConstant notes that a constant with a declared id is live. It returns
// another module's constant that stands for it, if there is one.
func (l *linker) liveConstant(r ref, id uint32) (twin ref) {
	if renumbered, ok := l.constantIDs[r]; ok {
		id = renumbered
		if _, asked := l.opts.Layout.ConstantIDs[l.public(r)]; !asked {
			l.result.Assignments = append(l.result.Assignments, Assignment{Global: l.public(r), Name: l.name(r), IsConstant: true, ConstantID: id})
		}
	}
	other, taken := l.liveIDs[id]
	if !taken && r.in != 0 {
		if own := l.mainConstant(r, id); own.slot != 0 { // the host knows it by that one's name
			l.liveIDs[id] = own
			return own
		}
	}
	if !taken {
		l.liveIDs[id] = r
	}
	if !taken || other.in == r.in {
		return ref{}
	}
	first, second := other, r
	if r.in < other.in {
		first, second = r, other
	}
	if d := l.compareConstants(first, second); d != nil {
		l.failConflict(fmt.Sprintf("constant id %d", id), first, second, d, "declare it alike in both, or give one a free id")
	}
	return other
}

// mainConstant returns the main module's declaration of a library's constant, if it has one.
func (l *linker) mainConstant(r ref, id uint32) ref {
	if constants := l.instances[0].unit.constants; l.mainIDs == nil && len(constants) > 0 {
		l.mainIDs = make(map[uint32]ref, len(constants))
		for _, c := range slices.Backward(constants) {
			l.mainIDs[c.id] = ref{0, c.slot}
		}
	}
	own := l.mainIDs[id]
	if own.slot == 0 || l.node(own).flags&moved != 0 || l.compareConstants(own, r) != nil {
		return ref{}
	}
	return own
}

// checkConstants finds the constants' conflicts in a link that has failed
// already, and so will not meet them while emitting.
func (l *linker) checkConstants() {
	l.numberConstants()
	for i, in := range l.contributors {
		u := in.unit
		if len(u.constants) == 0 {
			continue
		}
		used := make([]bool, len(u.globals))
		markOperands := func(span spirv.Span) {
			for at := range u.module.IDs(span) {
				used[l.global(ref{in: i}, spirv.ID(u.words[at])).slot] = true
			}
		}
		for slot := uint32(1); int(slot) < len(u.symbols); slot++ {
			if in.nodes[slot].reachedBy != 0 && u.isFunction(slot) {
				markOperands(u.function(slot).span)
			}
		}
		for slot := range u.globals { // variables first, then the rest from last to first
			if slot >= len(u.symbols) {
				slot = len(u.globals) - 1 - (slot - len(u.symbols))
			}
			if at := int(u.globals[slot].at); used[slot] && !u.isFunction(uint32(slot)) {
				markOperands(spirv.Span{Start: at, End: at + len(u.def(uint32(slot)))})
			}
		}
		for _, c := range u.constants {
			if used[c.slot] {
				l.liveConstant(ref{i, c.slot}, c.id)
			}
		}
	}
}
