package alphaflow

import (
	"slices"

	"github.com/sinter/sinter/internal/spv"
	"github.com/sinter/sinter/spirv"
)

// walker runs through a shader in the order of its blocks, taking every branch.
type walker struct {
	module *spirv.Module
	// values holds, by id, a result or the content of a variable.
	values   []*value
	pointers []pointer
	steps    int
	// flows holds the graph of each function that has been called, or nil if it has none.
	flows map[spirv.ID]*spv.Flow

	cuts, fullSize textures
}

// pointer is a part of a variable.
type pointer struct {
	variable spirv.ID
	path     []int
}

// condition says whether code runs where each texture's alpha is 0.
type condition struct {
	runs, skipped textures
	// branched is set if something, a texture or not, may keep it from running.
	branched bool
}

func (c condition) and(d condition) condition {
	return condition{c.runs | d.runs, c.skipped | d.skipped, c.branched || d.branched}
}

// frame is the state of one call.
type frame struct {
	flow   *spv.Flow
	blocks []arrival // parallel to flow.Blocks
	// here is the block's own condition. past is the caller's, with that of not having returned.
	here, past condition
	result     *value
}

// arrival says when a block runs.
type arrival struct {
	condition
	// isMerge says that branches meet there, so it runs whenever their header does.
	isMerge bool
}

func (f *frame) now() condition { return f.here.and(f.past) }

// branch notes that the current block goes to another when a condition holds.
func (f *frame) branch(to spv.BlockIndex, when condition) {
	if b := &f.blocks[to]; !b.isMerge {
		b.condition = b.and(f.here.and(when))
	}
}

// flowOf returns a function's graph, or nil if it has no well-formed body.
func (w *walker) flowOf(function spirv.ID) *spv.Flow {
	flow, known := w.flows[function]
	if known {
		return flow
	}
	flow = new(spv.Flow)
	if flow.Read(w.module, spv.FunctionSpan(w.module, function)) != nil {
		flow = nil
	}
	w.flows[function] = flow
	return flow
}

// call walks a function and returns its result.
func (w *walker) call(function spirv.ID, arguments []uint32, when condition, depth int) *value {
	if depth > maxDepth || w.steps > maxSteps {
		return nil
	}
	flow := w.flowOf(function)
	if flow == nil {
		return nil
	}
	for _, in := range w.module.Insts(flow.Head()) {
		w.steps++
		if in.Op() == spirv.OpFunctionParameter && len(arguments) > 0 {
			w.alias(in.Result(), spirv.ID(arguments[0]))
			arguments = arguments[1:]
		}
	}
	f := frame{flow: flow, blocks: make([]arrival, len(flow.Blocks)), past: when}
	for i := range flow.Blocks {
		block := &flow.Blocks[i]
		f.here = f.blocks[i].condition
		for _, at := range flow.Body(block) {
			w.steps++
			if w.steps > maxSteps {
				return f.result
			}
			w.run(&f, w.module.At(int(at)), depth)
		}
		w.leave(&f, block)
	}
	return f.result
}

// run follows an instruction of a block's body.
func (w *walker) run(f *frame, in spirv.Inst, depth int) {
	switch in.Op() {
	case spirv.OpFunctionCall:
		w.values[in.Result()] = w.call(in.ID(3), in[4:], f.now(), depth+1)
	case spirv.OpPhi:
		w.values[in.Result()] = w.phi(f, in)
	case spirv.OpDemoteToHelperInvocation:
		w.cuts |= f.now().runs
	default:
		if !w.memory(f, in) && in.Result() != 0 {
			w.values[in.Result()] = w.compute(in)
		}
	}
}

func (w *walker) alias(id, of spirv.ID) {
	w.values[id] = w.values[of]
	w.pointers[id] = w.pointer(of)
}

func (w *walker) pointer(id spirv.ID) pointer {
	if p := w.pointers[id]; p.variable != 0 {
		return p
	}
	return pointer{variable: id}
}

func (w *walker) phi(f *frame, in spirv.Inst) *value {
	var v *value
	for i := 3; i+1 < len(in); i += 2 {
		if from := f.flow.Find(in.ID(i + 1)); from != spv.NoBlock {
			v = either(v, w.chosen(in.ID(i), f.blocks[from].condition))
		}
	}
	return v
}

// leave follows a block's terminator.
func (w *walker) leave(f *frame, block *spv.Block) {
	successors := f.flow.Successors(block)
	w.steps += 1 + len(successors)
	if block.IsHeader() {
		f.blocks[block.Construct.Merge] = arrival{condition: f.here, isMerge: true}
	}
	switch in := w.module.At(int(block.Terminator)); in.Op() {
	case spirv.OpBranch:
		f.branch(successors[0], condition{})
	case spirv.OpBranchConditional:
		test := w.values[in.ID(1)].all()
		f.branch(successors[0], condition{runs: test.high, skipped: test.low, branched: true})
		f.branch(successors[1], condition{runs: test.low, skipped: test.high, branched: true})
	case spirv.OpSwitch:
		for _, to := range successors {
			f.branch(to, condition{branched: true})
		}
	case spirv.OpKill, spirv.OpTerminateInvocation:
		w.cuts |= f.now().runs
	case spirv.OpReturnValue:
		f.result = either(f.result, w.chosen(in.ID(1), f.now()))
		fallthrough
	case spirv.OpReturn:
		// What follows runs only where this block does not.
		f.past = f.past.and(condition{runs: f.here.skipped, skipped: f.here.runs, branched: true})
	}
}

// chosen returns a value that is used only under a condition, which gives
// `if (alpha < 0.5) cut = true` the meaning of `cut = alpha < 0.5`.
func (w *walker) chosen(id spirv.ID, when condition) *value {
	switch constant := w.module.Def(id); {
	case constant.Op() == spirv.OpConstantTrue:
		return scalar(facts{high: when.runs, low: when.skipped})
	case constant.Op() == spirv.OpConstantFalse:
		return scalar(facts{low: when.runs, high: when.skipped})
	case w.isZero(id):
		return scalar(facts{low: when.runs})
	}
	return w.values[id]
}

// memory handles an instruction if it is about variables.
func (w *walker) memory(f *frame, in spirv.Inst) bool {
	switch in.Op() {
	case spirv.OpVariable:
		w.values[in.Result()] = nil
	case spirv.OpAccessChain, spirv.OpInBoundsAccessChain:
		p := w.pointer(in.ID(3))
		p.path = slices.Clip(p.path)
		for i := 4; i < len(in) && len(p.path) < maxDepth; i++ {
			p.path = append(p.path, w.index(in.ID(i)))
		}
		w.pointers[in.Result()] = p
	case spirv.OpCopyObject, spirv.OpCopyLogical:
		w.alias(in.Result(), in.ID(3))
	case spirv.OpLoad:
		p := w.pointer(in.ID(3))
		w.values[in.Result()] = w.values[p.variable].at(p.path)
	case spirv.OpStore:
		p, v := w.pointer(in.ID(1)), w.chosen(in.ID(2), f.now())
		if f.now().branched {
			v = either(w.values[p.variable].at(p.path), v)
		}
		w.values[p.variable] = w.values[p.variable].with(p.path, v)
	default:
		return false
	}
	return true
}

func (w *walker) index(id spirv.ID) int {
	if constant := w.module.Def(id); constant.Op() == spirv.OpConstant {
		return partNumber(constant.Word(3))
	}
	return anyPart
}

func partNumber(literal uint32) int {
	if literal >= maxParts {
		return anyPart
	}
	return int(literal)
}

func (w *walker) isZero(id spirv.ID) bool {
	constant := w.module.Def(id)
	return constant.Op() == spirv.OpConstant && len(constant) == 4 && constant.Word(3) == 0
}
