package spv

import (
	"errors"
	"slices"

	"github.com/sinter/sinter/spirv"
)

// BlockIndex is a block's place in [Flow.Blocks]. The entry block's is 0.
type BlockIndex int32

// NoBlock stands for a block that does not exist.
const NoBlock BlockIndex = -1

// Block is a basic block.
type Block struct {
	Label spirv.ID
	// Terminator is the offset of the branch, return or kill that ends it.
	Terminator int32
	// Construct is the selection or loop whose header it is, if any.
	Construct Construct
	// Rank is its place in the order that was last sorted, or -1 if it has none.
	Rank int32

	body       part // of Flow.insts
	successors part // of Flow.edges
}

// part is a range of a slice that all the blocks of a function share.
type part struct{ start, end int32 }

// Construct is what an OpSelectionMerge or an OpLoopMerge declares. The zero
// value says that there is neither.
type Construct struct {
	// At is the offset of the merge instruction.
	At int32
	// Merge is the block where its branches meet. Continue is a loop's continue
	// target, and NoBlock in a selection.
	Merge, Continue BlockIndex
}

// IsHeader reports whether a selection or a loop starts at the block.
func (b *Block) IsHeader() bool { return b.Construct.At != 0 }

// IsLoopHeader reports whether a loop starts at the block.
func (b *Block) IsLoopHeader() bool { return b.IsHeader() && b.Construct.Continue != NoBlock }

// Flow is the control-flow graph of one function. The zero value is ready for
// [Flow.Read]. Reading another function reuses its memory, and so overwrites
// every slice that its methods have returned.
type Flow struct {
	// Blocks is in the order of the module.
	Blocks []Block

	module *spirv.Module
	head   spirv.Span
	insts  []int32 // the offset of each instruction from the first label on
	labels []int32 // the offset of each block's label, then that of OpFunctionEnd
	edges  []BlockIndex

	order        []BlockIndex
	predecessors [][]BlockIndex
	dominators   []BlockIndex
}

var (
	errNoBody      = errors.New("it has no body")
	errEmptyBlock  = errors.New("a block is empty")
	errStrayBranch = errors.New("a branch leaves its function")
)

// Read finds the blocks and edges of the function in a span. It fails if there
// is no block, if one is empty, or if one names a block that the function lacks.
func (f *Flow) Read(m *spirv.Module, function spirv.Span) error {
	f.module = m
	f.split(function)
	if len(f.Blocks) == 0 {
		return errNoBody
	}
	f.head = spirv.Span{Start: function.Start, End: int(f.labels[0])}
	f.edges = slices.Grow(f.edges[:0], len(f.Blocks)*3/2)
	for i := range f.Blocks {
		b := &f.Blocks[i]
		if err := f.readTerminator(b); err != nil {
			return err
		}
		if err := f.readConstruct(b); err != nil {
			return err
		}
	}
	return nil
}

// split makes a block at each label, whose body is all that comes before the next.
func (f *Flow) split(function spirv.Span) {
	// Few functions have fewer than three words to an instruction.
	insts := slices.Grow(f.insts[:0], (function.End-function.Start)/3)
	bounds := f.labels[:0] // places in insts, until the loop below makes them offsets
	words := f.module.Words()[:function.End]
	for at := function.Start; at < len(words); at += int(words[at] >> 16) {
		if op := spirv.Op(words[at]); op == spirv.OpLabel || op == spirv.OpFunctionEnd {
			bounds = append(bounds, int32(len(insts)))
		}
		insts = append(insts, int32(at))
	}
	f.Blocks = slices.Grow(f.Blocks[:0], len(bounds))
	for i, start := range bounds {
		bounds[i] = insts[start]
		if i+1 < len(bounds) {
			label := spirv.ID(words[insts[start]+1])
			f.Blocks = append(f.Blocks, Block{Label: label, Rank: -1, body: part{start + 1, bounds[i+1]}})
		}
	}
	f.insts = insts
	f.labels = bounds
}

// lastOf returns the place in f.insts of the last instruction of a body that is
// not debug information, or -1. Compilers leave that after merges and terminators.
func (f *Flow) lastOf(body part) int32 {
	words := f.module.Words()
	for i := body.end - 1; i >= body.start; i-- {
		switch spirv.Op(words[f.insts[i]]) {
		case spirv.OpLine, spirv.OpNoLine, spirv.OpNop, spirv.OpExtInst, spirv.OpExtInstWithForwardRefsKHR:
		default:
			return i
		}
	}
	return -1
}

// readTerminator takes the terminator off a block's body, and adds its edges.
func (f *Flow) readTerminator(b *Block) error {
	last := f.lastOf(b.body)
	if last < 0 {
		return errEmptyBlock
	}
	b.Terminator = f.insts[last]
	b.body.end = last

	in := f.module.At(int(b.Terminator))
	var labels []uint32
	step := 1
	switch in.Op() {
	case spirv.OpBranch:
		labels = in[1:2]
	case spirv.OpBranchConditional:
		labels = in[2:4]
	case spirv.OpSwitch: // the default, then a literal before each label
		labels = in[2:]
		step = 2
		if len(in) > 4 && !f.module.IsID(int(b.Terminator)+4) {
			step = 3 // the literals have 64 bits
		}
	}
	b.successors.start = int32(len(f.edges))
	for i := 0; i < len(labels); i += step {
		to := f.Find(spirv.ID(labels[i]))
		if to == NoBlock {
			return errStrayBranch
		}
		f.edges = append(f.edges, to)
	}
	b.successors.end = int32(len(f.edges))
	return nil
}

// readConstruct takes the merge instruction, if there is one, off a block's body.
func (f *Flow) readConstruct(b *Block) error {
	last := f.lastOf(b.body)
	if last < 0 {
		return nil
	}
	at := f.insts[last]
	in := f.module.Words()[at:]
	op := spirv.Op(in[0])
	if op != spirv.OpSelectionMerge && op != spirv.OpLoopMerge {
		return nil
	}
	b.body.end = last
	b.Construct = Construct{At: at, Merge: f.Find(spirv.ID(in[1])), Continue: NoBlock}
	if b.Construct.Merge == NoBlock {
		return errStrayBranch
	}
	if op == spirv.OpLoopMerge {
		b.Construct.Continue = f.Find(spirv.ID(in[2]))
		if b.Construct.Continue == NoBlock {
			return errStrayBranch
		}
	}
	return nil
}

// Find returns the block that has a label, or NoBlock.
func (f *Flow) Find(label spirv.ID) BlockIndex {
	i, found := slices.BinarySearch(f.labels[:len(f.Blocks)], int32(f.module.Offset(label)))
	if !found {
		return NoBlock
	}
	return BlockIndex(i)
}

// Head returns what comes before the first block: OpFunction and the parameters.
func (f *Flow) Head() spirv.Span { return f.head }

// Span returns the whole of a block, from its label on.
func (f *Flow) Span(b BlockIndex) spirv.Span {
	return spirv.Span{Start: int(f.labels[b]), End: int(f.labels[b+1])}
}

// Body returns the offsets of a block's instructions, without its label, its
// merge instruction, its terminator, and debug information that follows those two.
func (f *Flow) Body(b *Block) []int32 { return f.insts[b.body.start:b.body.end] }

// Successors returns a block for each label that b's terminator names, in that
// order. So the true branch or a switch's default is first, and a block may repeat.
func (f *Flow) Successors(b *Block) []BlockIndex {
	return f.edges[b.successors.start:b.successors.end]
}

// KeepOnly removes from the graph all of a block's edges but the one to a successor.
func (f *Flow) KeepOnly(b *Block, successor BlockIndex) {
	f.edges[b.successors.start] = successor
	b.successors.end = b.successors.start + 1
}

// MakeDeadEnd removes from the graph a block's edges and its construct.
func (b *Block) MakeDeadEnd() {
	b.successors = part{}
	b.Construct = Construct{}
}
