package translate

import (
	"github.com/sinter/sinter/gogen/internal/goir"
	"github.com/sinter/sinter/gogen/internal/naming"
	"github.com/sinter/sinter/internal/spv"
	"github.com/sinter/sinter/spirv"
)

// A block is a basic block. Blocks are written by walking the dominator tree: one
// with a single way in stands where it is reached, and any other after the block
// that it follows, reached by a jump.
type block struct {
	*spv.Block
	phis []spirv.Inst

	inside, after []*block    // the blocks that follow it, within its loop and beyond
	loop          *goir.Label // set if a back edge leads to it
	label         *goir.Label // set if it follows a block; a jump to it arrives here
	open          bool        // its label is in scope
	looping       bool        // its loop's label is in scope
	firstSite     uint64      // how many sites the function had where its loop starts
}

// A flow writes a function's blocks.
type flow struct {
	*body
	graph  spv.Flow
	blocks []block // parallel to graph.Blocks
	depth  int
}

// structure writes the function in a span as nested statements.
func (b *body) structure(span spirv.Span) {
	f := &flow{body: b}
	if err := f.graph.Read(b.spv, span); err != nil {
		fail("%v", err)
	}
	f.blocks = make([]block, len(f.graph.Blocks))
	for i := range f.blocks {
		f.blocks[i].Block = &f.graph.Blocks[i]
	}
	order := f.graph.FindDominators()
	f.place(order)
	for _, index := range order {
		f.declarePhis(&f.blocks[index])
	}
	f.tree(&f.blocks[0])
}

// place decides which block each follows. A merge block or a continue target
// follows its header, and any other with several ways in follows its dominator.
func (f *flow) place(order []spv.BlockIndex) {
	headers := map[spv.BlockIndex]spv.BlockIndex{} // of merge blocks and continue targets
	for _, index := range order {
		this := &f.blocks[index]
		waysIn := 0
		for _, from := range f.graph.Predecessors(index) {
			if f.graph.IsBackEdge(from, index) {
				this.loop = new(goir.Label)
			} else {
				waysIn++
			}
		}
		header, hasHeader := headers[index]
		switch {
		case hasHeader && f.graph.Dominates(header, index):
			f.follow(header, index)
		case waysIn > 1:
			f.follow(f.graph.Dominator(index), index)
		}
		if this.IsHeader() {
			headers[this.Construct.Merge] = index
		}
		if this.IsLoopHeader() {
			headers[this.Construct.Continue] = index
		}
	}
}

// follow has one block written after another, and gives it a label to jump to.
func (f *flow) follow(first, second spv.BlockIndex) {
	leader, follower := &f.blocks[first], &f.blocks[second]
	follower.label = new(goir.Label)
	if leader.IsHeader() && leader.Construct.Merge == second {
		leader.after = append(leader.after, follower)
	} else {
		leader.inside = append(leader.inside, follower)
	}
}

// declarePhis makes a variable of each of a block's phis, for branches to it to set.
func (f *flow) declarePhis(this *block) {
	for _, at := range f.graph.Body(this.Block) {
		phi := f.spv.At(int(at))
		if phi.Op() != spirv.OpPhi {
			continue
		}
		this.phis = append(this.phis, phi)
		name := naming.Unexported(f.name(phi.Result()), "")
		_, f.values[phi.Result()] = variables(f.typeOf(phi.Type()), name, goir.Local)
	}
}

// tree writes a block and all that it dominates.
func (f *flow) tree(this *block) {
	f.followedBy(this.after, func() {
		if this.loop == nil {
			f.followedBy(this.inside, func() { f.block(this) })
			return
		}
		this.looping = true
		this.firstSite = f.f.sites
		f.emit(goir.Loop(this.loop, f.deeper(func() { f.followedBy(this.inside, func() { f.block(this) }) })))
		this.looping = false
	})
}

func (f *flow) deeper(write func()) []*goir.Stmt {
	const maxDepth = 4 * spirv.MaxNesting // each construct opens a few scopes
	f.depth++
	if f.depth > maxDepth {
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
	for _, at := range f.graph.Body(this.Block) {
		f.instruction(f.spv.At(int(at)))
	}
	arm := func(to spirv.ID) []*goir.Stmt { return f.deeper(func() { f.branch(this, to) }) }
	switch in := f.spv.At(int(this.Terminator)); in.Op() {
	case spirv.OpBranch:
		f.branch(this, in.ID(1))
	case spirv.OpBranchConditional:
		if in[2] == in[3] {
			f.branch(this, in.ID(2))
		} else {
			f.emit(goir.If(f.single(in, 1, boolean), arm(in.ID(2)), arm(in.ID(3))))
		}
	case spirv.OpSwitch:
		f.switchOn(this, in, arm)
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

func (f *flow) switchOn(this *block, in spirv.Inst, arm func(spirv.ID) []*goir.Stmt) {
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
		cases = append(cases, literals[label])
		bodies = append(bodies, arm(label))
	}
	f.emit(goir.Switch(f.single(in, 1, s), cases, bodies))
}

// branch sets the target's phis, all at once, and goes there.
func (f *flow) branch(from *block, label spirv.ID) {
	index := f.graph.Find(label)
	if index == spv.NoBlock {
		fail("a branch has no block to go to")
	}
	to := &f.blocks[index]
	var places, values []*goir.Expr
	for _, phi := range to.phis {
		for i := 3; i+1 < len(phi); i += 2 {
			if phi.ID(i+1) == from.Label {
				variable := f.values[phi.Result()]
				places = append(places, variable.parts...)
				values = append(values, f.coerce(f.value(phi.ID(i)), variable.typ).parts...)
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
	case to.label == nil && to.Rank > from.Rank:
		f.tree(to)
	default:
		fail("its control flow is not structured")
	}
}
