package tabulate

import (
	"github.com/sinter/sinter/internal/spv"
	"github.com/sinter/sinter/spirv"
)

// Choice is a shaderlink.Choice with its place in a row.
type Choice struct {
	// List is the word, counted from look, that says where its list starts.
	List  int
	Cases []Case
}

// Case is a call, by its result, and the seat of the layer that it calls.
type Case struct {
	Call spirv.ID
	Seat int
}

// chooseLayers turns each run of calls into a loop over a list, with a switch.
func (r *rewriter) chooseLayers() {
	if len(r.Choices) == 0 {
		return
	}
	kept := r.keepMemories()
	starts := r.preparationStarts()
	for _, choice := range r.Choices {
		r.loopOver(choice, starts[choice.Cases[0].Call], kept)
	}
}

// preparationStarts returns, for each call, where the code for its arguments may start.
func (r *rewriter) preparationStarts() map[spirv.ID]int {
	m := r.Module
	starts := map[spirv.ID]int{}
	start := 0
	for at, in := range m.Insts(m.Section(spirv.SectionFunctions)) {
		switch in.Op() {
		case spirv.OpFunctionCall:
			starts[in.Result()] = start
			start = at + len(in)
		case spirv.OpLabel, spirv.OpVariable:
			start = at + len(in)
		}
	}
	return starts
}

// loop holds the ids that the parts of one choice's code share.
type loop struct {
	header, next, end, chosen spirv.ID
	cases                     []spirv.ID
	position, nextPosition    spirv.ID
	// caller is the entry of the layer that was running, since a layer may call a hook.
	caller spirv.ID
}

func (r *rewriter) loopOver(choice Choice, start int, kept keptMemories) {
	m := r.Module
	c := r.Before(start)
	l := r.openLoop(c, choice)
	for i, one := range choice.Cases {
		c.Do(spirv.OpLabel, l.cases[i])
		r.recall(c, kept[one.Seat])
		c = r.After(m.Offset(one.Call))
		r.remember(c, kept[one.Seat])
		if spv.TypeOf(m, one.Call).Op() == spirv.OpTypeVoid {
			c.Do(spirv.OpBranch, l.chosen)
			continue
		}
		c.Do(spirv.OpStore, r.entry, l.caller)
		c.Do(spirv.OpReturnValue, one.Call)
	}
	r.closeLoop(c, l)

	// A hook with no default ends by returning the last call's value. That is now
	// made inside a case, which has returned it already, so zero stands in.
	last := choice.Cases[len(choice.Cases)-1].Call
	following := m.Offset(last) + len(m.Def(last))
	if m.At(following).Op() == spirv.OpReturnValue {
		r.Change(following)[1] = uint32(r.b.ConstNull(m.Def(last).Type()))
	}
}

// openLoop writes all that comes before the first case.
func (r *rewriter) openLoop(c spv.Cursor, choice Choice) loop {
	l := loop{header: r.NewID(), next: r.NewID(), end: r.NewID(), chosen: r.NewID(), nextPosition: r.NewID()}
	before, body := r.NewID(), r.NewID()
	c.Do(spirv.OpBranch, before)

	c.Do(spirv.OpLabel, before)
	l.caller = r.load(c, r.entry)
	look := r.load(c, r.look)
	first := r.sum(c, look, r.word(c, r.plus(c, look, choice.List)))
	c.Do(spirv.OpBranch, l.header)

	c.Do(spirv.OpLabel, l.header)
	l.position = c.Value(spirv.OpPhi, r.uint, first, before, l.nextPosition, l.next)
	step := r.word(c, l.position)
	hasStep := c.Value(spirv.OpINotEqual, r.b.Bool(), step, r.b.ConstUint(0))
	c.Do(spirv.OpLoopMerge, l.end, l.next, spirv.ID(spirv.LoopControlDontUnroll))
	c.Do(spirv.OpBranchConditional, hasStep, body, l.end)

	c.Do(spirv.OpLabel, body)
	entry := c.Value(spirv.OpShiftRightLogical, r.uint, step, r.b.ConstUint(seatBits))
	c.Do(spirv.OpStore, r.entry, r.sum(c, look, entry))
	operands := []spirv.ID{c.Value(spirv.OpBitwiseAnd, r.uint, step, r.b.ConstUint(MaxSeats)), l.chosen}
	for i, one := range choice.Cases {
		l.cases = append(l.cases, r.NewID())
		operands = append(operands, spirv.ID(one.Seat), l.cases[i])
	}
	c.Do(spirv.OpSelectionMerge, l.chosen, 0)
	c.Do(spirv.OpSwitch, operands...)
	return l
}

// closeLoop writes all that comes after the last case.
func (r *rewriter) closeLoop(c spv.Cursor, l loop) {
	c.Do(spirv.OpLabel, l.chosen)
	c.Do(spirv.OpBranch, l.next)

	c.Do(spirv.OpLabel, l.next)
	c.Define(l.nextPosition, spirv.OpIAdd, r.uint, l.position, r.b.ConstUint(1))
	c.Do(spirv.OpBranch, l.header)

	c.Do(spirv.OpLabel, l.end)
	c.Do(spirv.OpStore, r.entry, l.caller)
}
