package specialize

import (
	"slices"

	"github.com/sinter/sinter/spirv"
)

// block is a basic block of the function that is being rewritten.
type block struct {
	label spirv.ID
	// insts holds the offsets of its instructions, without the label, the
	// merge instruction and the terminator.
	insts      []uint32
	merge      spirv.Inst // OpSelectionMerge, OpLoopMerge or nil
	terminator int        // an offset

	// What propagation finds.
	live      bool
	decided   bool   // its terminator has been visited
	lateEdges uint8  // that became live after it was visited
	only      *block // the one successor that it can go to, or nil for any

	// What restructuring finds.
	seen      bool
	dissolved bool   // it is a header whose construct is gone
	preds     int32  // live edges to it
	rank      int    // its place in the output
	mergeOf   *block // the live header that names it as merge block
	continues *block // the live loop header that names it as continue target
	inside    *block // the header of the innermost construct that it is in
	firstFork *block // the first predecessor that may go elsewhere too
	lastPred  *block
}

// goesTo reports whether an edge of the original function can still be taken.
func (b *block) goesTo(target *block) bool {
	return b != nil && b.decided && (b.only == nil || b.only == target)
}

func (b *block) isLoop() bool { return b.merge != nil && b.merge.Op() == spirv.OpLoopMerge }

// function is the one that is being rewritten. Its memory serves the next one.
type function struct {
	*pass
	span   spirv.Span
	insts  []uint32 // the offset of each instruction
	starts []int    // where in insts each block starts, and the last ends
	phis   int
	blocks []block
	order  []*block

	pending []site
	users   []user
	scratch []uint32
	at      int // where in scratch the words that are written so far start
}

// block returns the block with a label, or nil if the function has none.
func (f *function) block(label uint32) *block {
	if i := f.ids[label].bits; i < uint64(len(f.blocks)) && f.blocks[i].label == spirv.ID(label) {
		return &f.blocks[i]
	}
	return nil
}

// targets returns the words of a block's terminator that name its successors:
// the first word, and then every step'th.
func (f *function) targets(b *block) (words []uint32, step int) {
	switch in := f.m.At(b.terminator); in.Op() {
	case spirv.OpBranch:
		return in[1:], 1
	case spirv.OpBranchConditional:
		return in[2:4], 1
	case spirv.OpSwitch:
		if len(in) > 4 && !f.m.IsID(b.terminator+4) {
			return in[2:], 3 // the literals have 64 bits
		}
		return in[2:], 2
	}
	return nil, 1
}

// split finds the blocks of a function, and reports whether they are well formed.
func (f *function) split(span spirv.Span) bool {
	f.span, f.phis = span, 0
	f.insts, f.starts = slices.Grow(f.insts[:0], (span.End-span.Start)/3), f.starts[:0]
	for at, in := range f.m.Insts(span) {
		switch in.Op() {
		case spirv.OpLabel, spirv.OpFunctionEnd:
			f.starts = append(f.starts, len(f.insts))
		case spirv.OpPhi:
			f.phis++
		}
		f.insts = append(f.insts, uint32(at))
	}
	f.blocks = slices.Grow(f.blocks[:0], len(f.starts))
	for i, end := range f.starts[1:] {
		label := f.words[f.insts[f.starts[i]]+1]
		f.ids[label].bits = uint64(i)
		f.blocks = append(f.blocks, block{label: spirv.ID(label)})
		if !f.finish(&f.blocks[i], f.insts[f.starts[i]+1:end]) {
			return false
		}
	}
	for i := range f.blocks {
		b := &f.blocks[i]
		if b.merge != nil && f.block(b.merge[1]) == nil || b.isLoop() && f.block(b.merge[2]) == nil {
			return false
		}
		targets, step := f.targets(b)
		for j := 0; j < len(targets); j += step {
			if f.block(targets[j]) == nil {
				return false
			}
		}
	}
	return len(f.blocks) > 0
}

// finish takes the terminator and the merge instruction off a block's
// instructions. Debug instructions that follow either are left out.
func (f *function) finish(b *block, insts []uint32) bool {
	trim := func(insts []uint32) []uint32 {
		for ; len(insts) > 0; insts = insts[:len(insts)-1] {
			if op := spirv.Op(f.words[insts[len(insts)-1]]); op != spirv.OpLine && op != spirv.OpNoLine && op != spirv.OpExtInst {
				break
			}
		}
		return insts
	}
	if insts = trim(insts); len(insts) == 0 {
		return false
	}
	b.insts, b.terminator = insts[:len(insts)-1], int(insts[len(insts)-1])
	if rest := trim(b.insts); len(rest) > 0 {
		if in := f.m.At(int(rest[len(rest)-1])); in.Op() == spirv.OpSelectionMerge || in.Op() == spirv.OpLoopMerge {
			b.insts, b.merge = rest[:len(rest)-1], in
		}
	}
	return true
}
