package specialize

import (
	"slices"

	"github.com/sinter/sinter/internal/grammar"
	"github.com/sinter/sinter/spirv"
)

// This file finds a function's constant values and live blocks together, by
// sparse conditional constant propagation. It starts from the hope that nothing
// but the entry block runs, so it sees that "for (i = 0; i < N; i++)" is dead
// when N is 0. A value goes from unseen to constant to varying and never back,
// which bounds the work.
//
// Unoptimised code keeps conditions in local variables. A scalar one counts as
// constant while every live store writes the same value and nothing but loads
// and stores uses it.

// site is an instruction to visit again or, with an offset of 0, a whole block.
type site struct {
	block *block
	at    int
}

// user is a link in the list of instructions that rely on a value being constant.
type user struct {
	site
	of   uint32 // the value
	next int32
}

func (f *function) propagate() {
	f.users = append(f.users[:0], user{}) // link 0 ends a list
	f.blocks[0].live = true
	f.pending = append(slices.Grow(f.pending[:0], len(f.blocks)*3/2), site{block: &f.blocks[0]})
	for i := 0; i < len(f.pending); i++ {
		s := f.pending[i]
		if s.at != 0 {
			f.visit(s)
			continue
		}
		for _, at := range f.flow.Body(s.block.Block) {
			f.visit(site{s.block, int(at)})
		}
		f.visit(site{s.block, int(s.block.Terminator)})
	}
	for _, u := range f.users {
		f.ids[u.of].users = 0 // the next function has its own lists
	}
}

func (f *function) visit(s site) {
	in := f.m.At(s.at)
	switch in.Op() {
	case spirv.OpBranch, spirv.OpBranchConditional, spirv.OpSwitch:
		if s.at == int(s.block.Terminator) { // only an invalid module branches elsewhere
			f.visitBranch(s, in)
		}
	case spirv.OpVariable:
		if _, ok := f.m.ScalarType(f.m.Def(in.Type()).ID(3)); ok {
			f.ids[in[2]].flags |= tracked
			if len(in) > 4 {
				f.copyValue(s, in[2], in[4])
			}
		}
	case spirv.OpLoad:
		if f.ids[in[3]].flags&tracked != 0 && len(in) == 4 {
			f.copyValue(s, in[2], in[3])
		}
	case spirv.OpStore:
		f.escape(in[2])
		if f.ids[in[1]].flags&tracked != 0 {
			f.copyValue(s, in[1], in[2])
		}
	case spirv.OpPhi:
		f.phis++
		for i := 3; i+1 < len(in); i += 2 {
			f.escape(in[i])
			if f.labelled(in[i+1]).goesTo(s.block) {
				f.copyValue(s, in[2], in[i])
			}
		}
	case spirv.OpExtInst:
		if f.ids[in[3]].flags&debugSet == 0 {
			f.visitOperation(s, in)
		}
	default:
		f.visitOperation(s, in)
	}
}

func (f *function) visitOperation(s site, in spirv.Inst) {
	var seen flag
	result := int(grammar.ShapeOf(uint16(in[0])).Result)
	for i := result + 1; i < len(in); i++ {
		if f.m.IsID(s.at + i) {
			f.escape(in[i])
			seen |= f.ids[in[i]].flags
		}
	}
	// A result that was never constant needs no mark.
	if result != 2 || (seen|f.ids[in[2]].flags)&(constant|fixed) == 0 {
		return
	}
	bits, ok := f.fold(in)
	if !ok {
		f.vary(in[2])
		return
	}
	f.meet(in[2], bits)
	for at := range f.m.IDs(spirv.Span{Start: s.at + 3, End: s.at + len(in)}) {
		f.rely(s, f.words[at])
	}
}

func (f *function) visitBranch(s site, in spirv.Inst) {
	b := s.block
	if b.decided && b.only == nil {
		return
	}
	taken := f.taken(b, in)
	if b.decided && taken == b.only {
		return
	}
	if b.decided {
		taken = nil
	}
	b.decided = true
	b.only = taken
	if taken != nil {
		f.rely(s, in[1])
		f.reach(taken)
		return
	}
	for _, index := range f.flow.Successors(b.Block) {
		f.reach(&f.blocks[index])
	}
}

// taken returns the only successor that a branch can go to, or nil.
func (f *function) taken(b *block, in spirv.Inst) *block {
	successors := f.flow.Successors(b.Block)
	first := &f.blocks[successors[0]]
	if in.Op() == spirv.OpBranch {
		return first
	}
	selector := f.ids[in[1]]
	if selector.flags&constant == 0 {
		return nil
	}
	if in.Op() == spirv.OpBranchConditional {
		taken, other := first, &f.blocks[successors[1]]
		if selector.bits == 0 {
			taken, other = other, taken
		}
		if other.IsLoopHeader() && other.index <= b.index {
			return nil // a loop whose continue block runs must keep its back edge
		}
		return taken
	}
	typ, _ := f.m.ScalarType(f.m.Def(in.ID(1)).Type())
	cases := successors[1:]
	for i, index := range cases {
		size := len(in[3:]) / len(cases) // in words, of a literal and its label
		if literal(typ, in[3+i*size:][:size-1]) == selector.bits {
			return &f.blocks[index]
		}
	}
	return first // the default
}

// maxLateEdges is how often a block's phis are visited again for a new edge
// before they count as varying. Without a limit the work would be quadratic.
const maxLateEdges = 16

// reach notes a new live edge to a block.
func (f *function) reach(b *block) {
	if !b.live {
		b.live = true
		f.pending = append(f.pending, site{block: b})
	}
	if !b.decided || b.lateEdges > maxLateEdges {
		return // it has yet to be visited, or its phis all vary
	}
	b.lateEdges++
	for _, at := range f.flow.Body(b.Block) {
		switch in := f.m.At(int(at)); {
		case in.Op() != spirv.OpPhi:
		case b.lateEdges > maxLateEdges:
			f.vary(in[2])
		case f.ids[in[2]].flags&constant != 0:
			f.pending = append(f.pending, site{b, int(at)})
		}
	}
}

// copyValue notes that the instruction at s may give id the value of from.
func (f *function) copyValue(s site, id, from uint32) {
	if source := f.ids[from]; source.flags&constant != 0 {
		f.meet(id, source.bits)
		f.rely(s, from)
	} else {
		f.vary(id)
	}
}

func (f *function) meet(id uint32, bits uint64) {
	switch v := &f.ids[id]; {
	case v.flags&(constant|varying) == 0:
		v.flags |= constant
		v.bits = bits
	case v.bits != bits:
		f.vary(id)
	}
}

func (f *function) vary(id uint32) {
	v := &f.ids[id]
	for link := v.users; link != 0; link = f.users[link].next {
		f.pending = append(f.pending, f.users[link].site)
	}
	v.flags = v.flags&^constant | varying
	v.users = 0
}

// escape notes a use of id other than as the pointer of a load or a store.
func (f *function) escape(id uint32) {
	if f.ids[id].flags&tracked != 0 {
		f.vary(id)
	}
}

// rely has s visited again if id turns out to vary.
func (f *function) rely(s site, id uint32) {
	at := f.m.Offset(spirv.ID(id))
	if v := &f.ids[id]; v.flags&constant != 0 && at > f.span.Start && at < f.span.End {
		f.users = append(f.users, user{s, id, v.users})
		v.users = int32(len(f.users) - 1)
	}
}
