package shaderlink

import (
	"iter"

	"github.com/sinter/sinter/spirv"
)

// These forward to the unit's index, for upgrade*.go. Ask the index itself.

const localList = 1 << 31

func (u *Unit) numberLists() {
	for slot := range u.globals {
		u.globals[slot].attached = uint32(slot)
	}
	for i := range u.functions {
		u.functions[i].attached = localList + uint32(i) + 1
	}
}

func (u *Unit) attached(list uint32) iter.Seq2[int, spirv.Inst] {
	if list >= localList {
		return u.localAttachments(list - localList)
	}
	return u.attachments(list)
}

func (u *Unit) decoration(id spirv.ID, member uint32, d spirv.Decoration) (uint32, bool) {
	if member == none {
		return u.index.Decoration(id, d)
	}
	return u.index.MemberDecoration(id, member, d)
}

func (u *Unit) decorated(id spirv.ID, d spirv.Decoration) bool { return u.index.Has(id, d) }

func (u *Unit) spell(id spirv.ID) string { return u.index.Spell(id) }

const maxComponents = 4096
