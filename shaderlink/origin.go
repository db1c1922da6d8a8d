package shaderlink

import (
	"slices"

	"github.com/sinter/sinter/internal/spv/notes"
	"github.com/sinter/sinter/spirv"
)

// unitUse is what a whole unit does with its symbols, live or not. Few links ask,
// so it is worked out on demand.
type unitUse struct {
	access      []access // by slot; a function that is called counts as read
	initializer []uint32 // by slot: a variable's initialiser, and an initialiser's variable
	ownFile     string   // the file that was compiled, if an export tells
	anchored    bool     // see notes.Origin
}

func (u *Unit) usage() *unitUse {
	u.usageOnce.Do(func() {
		u.used.access = make([]access, len(u.symbols))
		for _, x := range u.uses {
			u.used.access[x.slot] |= x.access
			if u.isFunction(x.slot) {
				u.used.access[x.slot] |= reads
			}
		}
		u.used.initializer = make([]uint32, len(u.symbols))
		for _, function := range u.initializers {
			if v := u.lastStored(function); v != 0 {
				u.used.initializer[function] = v
				u.used.initializer[v] = function
			}
		}
		for _, s := range u.symbols {
			file, _ := notes.SplitSource(s.source)
			if s.linkage == exported && file != "" {
				u.used.ownFile = file
			}
			u.used.anchored = u.used.anchored || file == u.module.Name()
		}
	})
	return &u.used
}

// lastStored returns the variable that a function's last store sets, or 0.
func (u *Unit) lastStored(function uint32) uint32 {
	var pointer spirv.ID
	for _, in := range u.module.Insts(u.function(function).span) {
		if in.Op() == spirv.OpStore {
			pointer = in.ID(1)
		}
	}
	if slot := u.slots[pointer]; u.isVariable(slot) {
		return slot
	}
	return 0
}

func (u *Unit) isCalled(function uint32) bool { return u.usage().access[function] != 0 }

func (u *Unit) hasInitialValue(variable uint32) bool {
	return u.initialValue(variable) != 0 || u.usage().initializer[variable] != 0
}

// standsAlone reports whether a variable is of any use without another module:
// it has an initial value, or its module both sets it and reads it.
func (u *Unit) standsAlone(variable uint32) bool {
	return u.hasInitialValue(variable) || u.usage().access[variable]&(sets|reads) == sets|reads
}

func (u *Unit) origin(slot uint32) notes.Origin {
	file, line := notes.SplitSource(u.symbols[slot].source)
	return notes.Origin{File: file, Line: line, Own: file == u.usage().ownFile, Anchored: u.usage().anchored}
}

// SharesDeclaration reports whether two variables are one declaration, in a
// header that their modules both include.
func (g Global) SharesDeclaration(other Global) bool {
	isVariable := func(g Global) bool { return int(g.ID) < len(g.Unit.slots) && g.Unit.isVariable(g.Unit.slots[g.ID]) }
	return isVariable(g) && isVariable(other) && g.Unit.sharesDeclaration(g.Unit.slots[g.ID], other.Unit, other.Unit.slots[other.ID])
}

func (u *Unit) sharesDeclaration(slot uint32, other *Unit, otherSlot uint32) bool {
	return u.nameOf(slot) == other.nameOf(otherSlot) && u.origin(slot).SharesHeader(other.origin(otherSlot))
}

func (l *linker) sharesDeclaration(a, b ref) bool {
	return l.unit(a).sharesDeclaration(a.slot, l.unit(b), b.slot)
}

// belongsToMain reports whether an instance is the main module or one of its own libraries.
func (l *linker) belongsToMain(in uint32) bool {
	return in == 0 || !l.isLayer(in) && slices.Contains(l.opts.MainLibraries, l.instances[in].source)
}
