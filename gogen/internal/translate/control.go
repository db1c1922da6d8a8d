package translate

import (
	"cmp"
	"slices"

	"github.com/sinter/sinter/gogen/internal/goir"
	"github.com/sinter/sinter/gogen/internal/naming"
	"github.com/sinter/sinter/spirv"
)

// A block is a basic block. Blocks are written by walking the dominator tree: one
// with a single way in stands where it is reached, and any other after the block
// that it follows, reached by a jump.
type block struct {
	id         spirv.ID
	span       spirv.Span // between its label and its terminator
	terminator spirv.Inst
	merge      spirv.Inst // OpLoopMerge or OpSelectionMerge, if it has one
	phis       []spirv.Inst
	prev       []*block
	order      int // in reverse postorder, from 1
	dominator  *block

	inside, after []*block    // what follows it, within its loop and beyond
	loop          *goir.Label // if it is a loop's header
	label         *goir.Label // if it follows a block; a jump to it arrives here
	open          bool        // its label is in scope
	looping       bool        // its loop is
	firstSite     uint64
}

func (b *body) readBlocks(span spirv.Span) (blocks map[spirv.ID]*block, entry *block) {
	blocks = map[spirv.ID]*block{}
	var current *block
	for at, in := range b.spv.Insts(span) {
		switch op := in.Op(); {
		case op == spirv.OpLabel:
			current = &block{id: in.Result(), span: spirv.Span{Start: at + len(in)}}
			blocks[current.id], entry = current, cmp.Or(entry, current)
		case current == nil:
		case op == spirv.OpPhi:
			current.phis = append(current.phis, in)
		case op == spirv.OpLoopMerge || op == spirv.OpSelectionMerge:
			current.merge = in
		case op != spirv.OpFunctionEnd && !b.isDebugInfo(in):
			current.terminator, current.span.End = in, at
		}
	}
	if entry == nil {
		fail("it has no body")
	}
	return blocks, entry
}

// targets lists the labels that a terminator names, a switch's default first.
func (b *body) targets(from *block) (labels []spirv.ID) {
	for word := range b.spv.IDs(spirv.Span{Start: from.span.End, End: from.span.End + len(from.terminator)}) {
		if id := spirv.ID(b.spv.Words()[word]); b.spv.Def(id).Op() == spirv.OpLabel {
			labels = append(labels, id)
		}
	}
	return labels
}

// sortBlocks returns the blocks that can be reached, in reverse postorder.
func (b *body) sortBlocks(blocks map[spirv.ID]*block, entry *block) (sorted []*block) {
	var visit func(*block)
	visit = func(from *block) {
		if from.order = -1; from.terminator == nil {
			fail("a block is empty")
		}
		for _, id := range slices.Backward(b.targets(from)) {
			to := blocks[id]
			if to == nil {
				fail("a branch leaves its function")
			} else if to.order == 0 {
				visit(to)
			}
			if n := len(to.prev); n == 0 || to.prev[n-1] != from {
				to.prev = append(to.prev, from)
			}
		}
		sorted = append(sorted, from)
	}
	visit(entry)
	slices.Reverse(sorted)
	for i, block := range sorted {
		block.order = i + 1
	}
	return sorted
}

// commonDominator needs one pass only, since structured control flow is reducible.
func commonDominator(a, b *block) *block {
	for a != nil && a != b {
		if a.order > b.order {
			a = a.dominator
		} else {
			b = b.dominator
		}
	}
	return b
}

// placeBlocks decides which block each follows.
func placeBlocks(sorted []*block, blocks map[spirv.ID]*block) {
	owners := map[*block]*block{} // of merge blocks and continue targets
	for _, this := range sorted {
		ways := 0
		for _, from := range this.prev {
			if from.order >= this.order {
				this.loop = new(goir.Label)
			} else {
				this.dominator, ways = commonDominator(this.dominator, from), ways+1
			}
		}
		owner := owners[this]
		if owner == nil || commonDominator(owner, this) != owner {
			if owner = nil; ways > 1 {
				owner = this.dominator
			}
		}
		if owner != nil {
			if this.label = new(goir.Label); owner.merge.ID(1) == this.id {
				owner.after = append(owner.after, this)
			} else {
				owner.inside = append(owner.inside, this)
			}
		}
		if this.merge != nil {
			owners[blocks[this.merge.ID(1)]] = this
			if this.merge.Op() == spirv.OpLoopMerge {
				owners[blocks[this.merge.ID(2)]] = this
			}
		}
	}
}

// A flow writes a function's blocks.
type flow struct {
	*body
	blocks map[spirv.ID]*block
	depth  int
}

func (b *body) structure(span spirv.Span) {
	blocks, entry := b.readBlocks(span)
	sorted := b.sortBlocks(blocks, entry)
	placeBlocks(sorted, blocks)
	for _, block := range sorted {
		for _, phi := range block.phis {
			_, b.values[phi.Result()] = variables(b.typeOf(phi.Type()), naming.Unexported(b.name(phi.Result()), ""), goir.Local)
		}
	}
	(&flow{body: b, blocks: blocks}).tree(entry)
}

// tree writes a block and all that it dominates.
func (f *flow) tree(this *block) {
	f.followedBy(this.after, func() {
		if this.loop == nil {
			f.followedBy(this.inside, func() { f.block(this) })
			return
		}
		this.looping, this.firstSite = true, f.f.sites
		f.emit(goir.Loop(this.loop, f.deeper(func() { f.followedBy(this.inside, func() { f.block(this) }) })))
		this.looping = false
	})
}

func (f *flow) deeper(write func()) []*goir.Stmt {
	const maxDepth = 4 * spirv.MaxNesting // each construct opens a few scopes
	if f.depth++; f.depth > maxDepth {
		fail("control flow nests deeper than the limit of %d", spirv.MaxNesting)
	}
	defer func() { f.depth-- }()
	return f.nested(write)
}

func (f *flow) followedBy(follows []*block, write func()) {
	if len(follows) == 0 {
		write()
		return
	}
	last := follows[len(follows)-1]
	last.open = true
	f.emit(goir.Block(last.label, f.deeper(func() { f.followedBy(follows[:len(follows)-1], write) })))
	last.open = false
	f.tree(last)
}

func (f *flow) block(this *block) {
	clear(f.latest)
	for _, in := range f.spv.Insts(this.span) {
		f.instruction(in)
	}
	arm := func(to spirv.ID) []*goir.Stmt { return f.deeper(func() { f.branch(this, to) }) }
	switch in := this.terminator; in.Op() {
	case spirv.OpBranch:
		f.branch(this, in.ID(1))
	case spirv.OpBranchConditional:
		if in[2] == in[3] {
			f.branch(this, in.ID(2))
		} else {
			f.emit(goir.If(f.single(in, 1, boolean), arm(in.ID(2)), arm(in.ID(3))))
		}
	case spirv.OpSwitch:
		f.switchOn(this, arm)
	case spirv.OpReturnValue:
		f.leave(f.value(in.ID(1)))
	case spirv.OpKill, spirv.OpTerminateInvocation:
		f.emit(goir.Assign([]*goir.Expr{f.state("Discarded"), f.state("killed")}, []*goir.Expr{truth, truth}))
		fallthrough
	case spirv.OpReturn, spirv.OpUnreachable:
		f.leave(zero(f.f.result))
	default:
		refuse(in.Op())
	}
}

var truth = goir.Literal("true", "bool")

func (f *flow) switchOn(this *block, arm func(spirv.ID) []*goir.Stmt) {
	in := this.terminator
	s := f.numeric(in, 1).typ.scalar
	if !s.IsInteger() {
		refuse(in.Op())
	}
	var labels []spirv.ID
	literals, seen := map[spirv.ID][]*goir.Expr{}, map[spirv.Scalar]bool{}
	for words, rest := 1+int(s.Width/64), in[3:]; len(rest) > words; rest = rest[words+1:] {
		label, n := rest.ID(words), s.FromBits(uint64(rest[0])|uint64(rest[words-1])<<32)
		if label != in.ID(2) && !seen[n] {
			if literals[label] == nil {
				labels = append(labels, label)
			}
			literals[label] = append(literals[label], literal(n))
		}
		seen[n] = true
	}
	if labels == nil {
		f.branch(this, in.ID(2))
		return
	}
	var (
		cases  [][]*goir.Expr
		bodies [][]*goir.Stmt
	)
	for _, label := range append(labels, in.ID(2)) {
		cases, bodies = append(cases, literals[label]), append(bodies, arm(label))
	}
	f.emit(goir.Switch(f.single(in, 1, s), cases, bodies))
}

// branch sets the target's phis, all at once, and goes there.
func (f *flow) branch(from *block, label spirv.ID) {
	to := f.blocks[label]
	if to == nil {
		fail("a branch has no block to go to")
	}
	var places, values []*goir.Expr
	for _, phi := range to.phis {
		for i := 3; i+1 < len(phi); i += 2 {
			if v := f.values[phi.Result()]; phi.ID(i+1) == from.id {
				places, values = append(places, v.parts...), append(values, f.coerce(f.value(phi.ID(i)), v.typ).parts...)
				break
			}
		}
	}
	f.emit(goir.Assign(places, values))
	switch {
	case to.looping:
		if f.f.sites > to.firstSite {
			f.emit(goir.Effect(goir.Call(goir.Field(f.state("lane"), "Rejoin"), f.nextSites(1))))
		}
		f.emit(goir.Jump(to.loop))
	case to.open:
		f.emit(goir.Jump(to.label))
	case to.label == nil && to.order > from.order:
		f.tree(to)
	default:
		fail("its control flow is not structured")
	}
}
