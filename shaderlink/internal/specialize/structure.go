package specialize

import (
	"slices"

	"github.com/sinter/sinter/spirv"
)

// restructure orders the live blocks, and decides what becomes of each
// construct whose header has only one way left to go. It reports whether the
// result will be structured.
func (f *function) restructure() bool {
	f.order = f.order[:0]
	f.search(&f.blocks[0])
	slices.Reverse(f.order)
	for rank, b := range f.order {
		b.rank = rank
	}
	for _, b := range f.order {
		if b.live {
			f.enter(b)
		}
	}
	for _, b := range slices.Backward(f.order) { // inner constructs first
		if !b.live || b.merge == nil {
			continue
		}
		if b.isLoop() && f.block(b.merge[2]).live && (b.lastPred == nil || b.lastPred.rank < b.rank) {
			return false // the continue construct never ends, so the loop has no back edge
		}
		if b.only != nil {
			f.dissolve(b)
		}
	}
	return true
}

// search lists blocks in postorder, so that in reverse each construct comes
// before its merge block. The original order will not do: once a case that
// falls through is the only way into the next, it must come first.
func (f *function) search(b *block) {
	if b.seen {
		return
	}
	b.seen = true
	if b.live && b.merge != nil {
		f.search(f.block(b.merge[1]))
		if b.isLoop() {
			f.search(f.block(b.merge[2]))
		}
	}
	if b.only != nil {
		f.search(b.only)
	} else if b.live {
		targets, step := f.targets(b)
		for i := len(targets) - 1; i >= 0; i -= step {
			f.search(f.block(targets[i]))
		}
	}
	f.order = append(f.order, b)
}

// enter records a block's construct and its outgoing edges. Its dominators have
// been entered already.
func (f *function) enter(b *block) {
	switch {
	case b.mergeOf != nil:
		b.inside = b.mergeOf.inside
	case b.continues != nil:
		b.inside = b.continues
	case b.lastPred != nil && b.lastPred.merge != nil:
		b.inside = b.lastPred
	case b.lastPred != nil:
		b.inside = b.lastPred.inside
	}
	if b.merge != nil {
		f.block(b.merge[1]).mergeOf = b
		if b.isLoop() {
			f.block(b.merge[2]).continues = b
		}
	}
	if b.only != nil {
		b.only.preds++
		b.only.lastPred = b
		return
	}
	targets, step := f.targets(b)
	for i := 0; i < len(targets); i += step {
		next := f.block(targets[i])
		next.preds++
		next.lastPred = b
		if next.firstFork == nil && b.merge == nil {
			next.firstFork = b
		}
	}
}

// dissolve removes a construct whose header has one successor, unless something
// in it needs the construct in order to reach the merge block.
func (f *function) dissolve(header *block) {
	merge := f.block(header.merge[1])
	switch {
	case header.isLoop() && f.block(header.merge[2]).live:
		return
	case !header.isLoop() && f.m.At(header.terminator).Op() != spirv.OpSwitch:
		// Nothing nested may leave an "if". But optimisers leave branches with
		// no merge instruction that do, and the first of those becomes the header.
		if merge.firstFork != nil {
			merge.firstFork.merge, header.merge = header.merge, nil
			return
		}
	case merge.preds > 1, merge.preds == 1 && !merge.lastPred.endsConstruct(header):
		return // there is a "break"
	}
	header.dissolved, header.merge = true, nil
}

// endsConstruct reports whether b goes one way, and is in a header's construct
// but in none inside that.
func (b *block) endsConstruct(header *block) bool {
	if b.only == nil {
		return false
	}
	if b != header && b.merge != nil {
		return false
	}
	for b != header {
		if b = b.inside; b == nil || b != header && !b.dissolved {
			return false
		}
	}
	return true
}
