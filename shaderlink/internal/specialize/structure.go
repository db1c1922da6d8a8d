package specialize

import (
	"slices"

	"github.com/sinter/sinter/internal/spv"
	"github.com/sinter/sinter/spirv"
)

// restructure orders the live blocks, and decides what becomes of each
// construct whose header has only one way left to go. It reports whether the
// result will be structured.
func (f *function) restructure() bool {
	f.removeDeadEdges()
	// The original order will not do: once a case that falls through is the
	// only way into the next, it must come first.
	f.order = f.flow.SortStructured()
	for _, index := range f.order {
		if b := &f.blocks[index]; b.live {
			f.enter(b)
		}
	}
	for _, index := range slices.Backward(f.order) { // inner constructs first
		b := &f.blocks[index]
		if !b.IsHeader() {
			continue
		}
		if b.IsLoopHeader() && f.continueTarget(b).live && !b.hasBackEdge() {
			return false // the continue construct never ends, and a loop must have a back edge
		}
		if b.only != nil {
			f.dissolve(b)
		}
	}
	return true
}

// removeDeadEdges leaves in the graph only what propagation found to be live.
func (f *function) removeDeadEdges() {
	for i := range f.blocks {
		switch b := &f.blocks[i]; {
		case !b.live:
			b.MakeDeadEnd()
		case b.only != nil:
			f.flow.KeepOnly(b.Block, b.only.index)
		}
	}
}

// enter records a block's construct and its outgoing edges. Its dominators have
// been entered already.
func (f *function) enter(b *block) {
	switch {
	case b.mergeOf != nil:
		b.inside = b.mergeOf.inside
	case b.continueOf != nil:
		b.inside = b.continueOf
	case b.lastFrom != nil && b.lastFrom.IsHeader():
		b.inside = b.lastFrom
	case b.lastFrom != nil:
		b.inside = b.lastFrom.inside
	}
	if b.IsHeader() {
		f.mergeBlock(b).mergeOf = b
	}
	if b.IsLoopHeader() {
		f.continueTarget(b).continueOf = b
	}
	isFork := b.only == nil && !b.IsHeader()
	for _, index := range f.flow.Successors(b.Block) {
		next := &f.blocks[index]
		next.edgesIn++
		next.lastFrom = b
		if isFork && next.firstFork == nil {
			next.firstFork = b
		}
	}
}

// dissolve removes a construct whose header has one successor, unless something
// in it needs the construct in order to reach the merge block.
func (f *function) dissolve(header *block) {
	merge := f.mergeBlock(header)
	switch {
	case header.IsLoopHeader() && f.continueTarget(header).live:
		return
	case !header.IsLoopHeader() && f.terminator(header).Op() != spirv.OpSwitch:
		// Nothing nested may leave an "if". But optimisers leave branches with
		// no merge instruction that do, and the first of those becomes the header.
		if merge.firstFork != nil {
			merge.firstFork.Construct = header.Construct
			header.Construct = spv.Construct{}
			return
		}
	case merge.edgesIn > 1, merge.edgesIn == 1 && !merge.lastFrom.endsConstruct(header):
		return // there is a "break"
	}
	header.dissolved = true
	header.Construct = spv.Construct{}
}

// endsConstruct reports whether b goes one way, and is in a header's construct
// but in none inside that.
func (b *block) endsConstruct(header *block) bool {
	if b.only == nil {
		return false
	}
	if b == header {
		return true
	}
	if b.IsHeader() {
		return false
	}
	around := b.inside
	for around != nil && around != header && around.dissolved {
		around = around.inside
	}
	return around == header
}
