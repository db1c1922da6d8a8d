package alphaflow

import (
	"slices"

	"github.com/sinter/sinter/spirv"
)

// walker runs through a shader in the order of its blocks, taking every branch.
type walker struct {
	module *spirv.Module
	// values holds, by id, a result or the content of a variable.
	values   []*value
	pointers []pointer
	steps    int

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
	// blocks holds the condition of each block that a branch has led to, and
	// merges that of the header of each block where branches meet.
	blocks, merges map[spirv.ID]condition
	label          spirv.ID
	// here is the block's own condition. past is the caller's, with that of not having returned.
	here, past condition
	result     *value
}

func (f *frame) now() condition { return f.here.and(f.past) }

func (f *frame) branch(to spirv.ID, c condition) { f.blocks[to] = f.blocks[to].and(c) }

// call walks a function and returns its result.
func (w *walker) call(function spirv.ID, arguments []uint32, when condition, depth int) *value {
	if depth > maxDepth {
		return nil
	}
	f := frame{blocks: map[spirv.ID]condition{}, merges: map[spirv.ID]condition{}, past: when}
	for _, in := range w.module.Insts(spirv.Span{Start: w.module.Offset(function), End: w.module.All().End}) {
		w.steps++
		if in.Op() == spirv.OpFunctionEnd || w.steps > maxSteps {
			break
		}
		switch in.Op() {
		case spirv.OpFunctionParameter:
			if len(arguments) > 0 {
				w.alias(in.Result(), spirv.ID(arguments[0]))
				arguments = arguments[1:]
			}
		case spirv.OpFunctionCall:
			w.values[in.Result()] = w.call(in.ID(3), in[4:], f.now(), depth+1)
		default:
			if !w.control(&f, in) && !w.memory(&f, in) && in.Result() != 0 {
				w.values[in.Result()] = w.compute(in)
			}
		}
	}
	return f.result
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

// control handles an instruction if it is about the flow of control.
func (w *walker) control(f *frame, in spirv.Inst) bool {
	switch in.Op() {
	case spirv.OpLabel:
		f.label = in.Result()
		if header, isMerge := f.merges[f.label]; isMerge {
			f.blocks[f.label] = header
		}
		f.here = f.blocks[f.label]
	case spirv.OpSelectionMerge, spirv.OpLoopMerge:
		f.merges[in.ID(1)] = f.here
	case spirv.OpBranch:
		f.branch(in.ID(1), f.here)
	case spirv.OpBranchConditional:
		test := w.values[in.ID(1)].all()
		f.branch(in.ID(2), f.here.and(condition{test.high, test.low, true}))
		f.branch(in.ID(3), f.here.and(condition{test.low, test.high, true}))
	case spirv.OpSwitch:
		f.branch(in.ID(2), f.here.and(condition{branched: true}))
		for i := 4; i < len(in); i += 2 {
			f.branch(in.ID(i), f.here.and(condition{branched: true}))
		}
	case spirv.OpPhi:
		var v *value
		for i := 3; i+1 < len(in); i += 2 {
			v = either(v, w.chosen(in.ID(i), f.blocks[in.ID(i+1)]))
		}
		w.values[in.Result()] = v
	case spirv.OpKill, spirv.OpTerminateInvocation, spirv.OpDemoteToHelperInvocation:
		w.cuts |= f.now().runs
	case spirv.OpReturnValue:
		f.result = either(f.result, w.chosen(in.ID(1), f.now()))
		fallthrough
	case spirv.OpReturn:
		f.past = f.past.and(condition{f.here.skipped, f.here.runs, true})
	default:
		return false
	}
	return true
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
