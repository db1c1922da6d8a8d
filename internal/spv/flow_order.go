package spv

import "slices"

// Sort returns the blocks that the entry can branch to, in reverse postorder,
// and sets every block's Rank. Only a loop's back edge leads to a block whose
// rank is no higher.
func (f *Flow) Sort() []BlockIndex { return f.sort(false) }

// SortStructured is like [Flow.Sort], but gives an order in which blocks can be
// written: a construct's own, then its continue target, then its merge block.
// Those two are listed even if nothing branches to them.
func (f *Flow) SortStructured() []BlockIndex { return f.sort(true) }

func (f *Flow) sort(structured bool) []BlockIndex {
	for i := range f.Blocks {
		f.Blocks[i].Rank = -1
	}
	f.order = slices.Grow(f.order[:0], len(f.Blocks))
	f.search(0, structured)
	slices.Reverse(f.order)
	for rank, b := range f.order {
		f.Blocks[b].Rank = int32(rank)
	}
	return f.order
}

// search lists blocks in postorder. So what it visits first is sorted last.
func (f *Flow) search(index BlockIndex, structured bool) {
	b := &f.Blocks[index]
	if b.Rank >= 0 {
		return
	}
	b.Rank = 0 // marks it as seen until sort knows its rank
	if structured && b.IsHeader() {
		f.search(b.Construct.Merge, structured)
		if b.IsLoopHeader() {
			f.search(b.Construct.Continue, structured)
		}
	}
	successors := f.Successors(b)
	for i := len(successors) - 1; i >= 0; i-- {
		f.search(successors[i], structured)
	}
	f.order = append(f.order, index)
}

// FindDominators returns what [Flow.Sort] does, and works out the predecessors
// and the dominators of those blocks. It takes one pass, which is exact where
// each loop has one way in, as in all structured control flow.
func (f *Flow) FindDominators() []BlockIndex {
	order := f.Sort()
	f.findPredecessors()
	f.dominators = slices.Grow(f.dominators[:0], len(f.Blocks))[:len(f.Blocks)]
	for i := range f.dominators {
		f.dominators[i] = NoBlock
	}
	for _, b := range order[1:] {
		predecessors := f.predecessors[b]
		dominator := predecessors[0]
		for _, from := range predecessors[1:] {
			if !f.IsBackEdge(from, b) {
				dominator = f.commonDominator(dominator, from)
			}
		}
		f.dominators[b] = dominator
	}
	return order
}

func (f *Flow) findPredecessors() {
	f.predecessors = slices.Grow(f.predecessors[:0], len(f.Blocks))[:len(f.Blocks)]
	for i, list := range f.predecessors {
		f.predecessors[i] = list[:0]
	}
	for _, from := range f.order {
		for _, to := range f.Successors(&f.Blocks[from]) {
			list := f.predecessors[to]
			if len(list) == 0 || list[len(list)-1] != from {
				f.predecessors[to] = append(list, from)
			}
		}
	}
}

// commonDominator returns the last block that every way to a or to b passes.
func (f *Flow) commonDominator(a, b BlockIndex) BlockIndex {
	for a != b {
		if f.Blocks[a].Rank > f.Blocks[b].Rank {
			a = f.dominators[a]
		} else {
			b = f.dominators[b]
		}
	}
	return a
}

// IsBackEdge reports whether an edge between sorted blocks repeats a loop.
func (f *Flow) IsBackEdge(from, to BlockIndex) bool { return f.Blocks[from].Rank >= f.Blocks[to].Rank }

// Predecessors returns the reachable blocks that branch to b, each once, by rank.
// It needs [Flow.FindDominators].
func (f *Flow) Predecessors(b BlockIndex) []BlockIndex { return f.predecessors[b] }

// Dominator returns the last block that every way to b passes before it, or NoBlock
// for the entry and for what cannot be reached. It needs [Flow.FindDominators].
func (f *Flow) Dominator(b BlockIndex) BlockIndex { return f.dominators[b] }

// Dominates reports whether every way to b passes a. Both must be reachable. It
// needs [Flow.FindDominators].
func (f *Flow) Dominates(a, b BlockIndex) bool {
	for f.Blocks[b].Rank > f.Blocks[a].Rank {
		b = f.dominators[b]
	}
	return a == b
}
