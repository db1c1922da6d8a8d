package specialize

import (
	"slices"

	"github.com/sinter/sinter/internal/spv"
	"github.com/sinter/sinter/spirv"
)

// block is what is known about a basic block of the function that is being rewritten.
type block struct {
	*spv.Block
	index spv.BlockIndex

	// What propagation finds.
	live      bool
	decided   bool   // its terminator has been visited
	lateEdges uint8  // how many edges to it became live after that
	only      *block // the one successor that it can go to, or nil for any

	// What restructuring finds.
	dissolved  bool   // it was a header, and its construct is gone
	edgesIn    int32  // how many live edges lead to it
	mergeOf    *block // the live header that names it as merge block
	continueOf *block // the live loop header that names it as continue target
	inside     *block // the header of the innermost construct that it is in
	firstFork  *block // its first predecessor that is no header, yet may go elsewhere
	lastFrom   *block // its predecessor with the highest rank
}

// goesTo reports whether an edge of the original function can still be taken.
func (b *block) goesTo(target *block) bool {
	return b != nil && b.decided && (b.only == nil || b.only == target)
}

// hasBackEdge reports whether a live edge leads to b from itself or a later block.
func (b *block) hasBackEdge() bool { return b.lastFrom != nil && b.lastFrom.Rank >= b.Rank }

// function is the one that is being rewritten. Its memory serves the next one.
type function struct {
	*pass
	span   spirv.Span
	flow   spv.Flow
	blocks []block // parallel to flow.Blocks
	order  []spv.BlockIndex
	phis   int // at least as many as the live blocks hold

	pending []site
	users   []user
	scratch []uint32
	at      int // where in scratch the words that are written so far start
}

// read starts on a function, and reports whether its blocks are well formed.
func (f *function) read(span spirv.Span) bool {
	if f.flow.Read(f.m, span) != nil {
		return false
	}
	f.span = span
	f.phis = 0
	count := len(f.flow.Blocks)
	f.blocks = slices.Grow(f.blocks[:0], count)[:count]
	clear(f.blocks)
	for i := range f.blocks {
		f.blocks[i].Block = &f.flow.Blocks[i]
		f.blocks[i].index = spv.BlockIndex(i)
	}
	return true
}

// labelled returns the block with a label, or nil if the function has none.
func (f *function) labelled(label uint32) *block {
	index := f.flow.Find(spirv.ID(label))
	if index == spv.NoBlock {
		return nil
	}
	return &f.blocks[index]
}

func (f *function) mergeBlock(header *block) *block { return &f.blocks[header.Construct.Merge] }

func (f *function) continueTarget(loop *block) *block { return &f.blocks[loop.Construct.Continue] }

func (f *function) terminator(b *block) spirv.Inst { return f.m.At(int(b.Terminator)) }
