package specialize

import (
	"slices"

	"github.com/sinter/sinter/internal/grammar"
	"github.com/sinter/sinter/spirv"
)

// A function is written backwards, so that each result's uses are known by the
// time it is reached. That drops what only a decided OpSelect used: HLSL
// samples a texture first and chooses afterwards.

// rewrite returns a function without the code that can no longer run, or nil if
// its control flow is not of a kind that can be rewritten. The next call
// overwrites the result.
func (f *function) rewrite(span spirv.Span) []uint32 {
	if !f.read(span) {
		return nil
	}
	f.propagate()
	if !f.restructure() {
		return nil
	}
	for i := range f.blocks {
		if b := &f.blocks[i]; b.live {
			f.keepLoopCarried(b)
		} else {
			f.removeResults(b)
		}
	}

	// A phi may gain a pair, and a stand-in block or a terminator a word or two.
	f.at = span.End - span.Start + 2*f.phis + 2*len(f.blocks)
	f.scratch = slices.Grow(f.scratch[:0], f.at)[:f.at]
	f.write(spirv.OpFunctionEnd)
	for _, index := range slices.Backward(f.order) {
		b := &f.blocks[index]
		switch {
		case b.live:
			f.writeBlock(b)
		case b.isStandInContinue():
			f.write(spirv.OpBranch, uint32(b.continueOf.Label))
		case b.mergeOf != nil && !b.mergeOf.dissolved:
			f.write(spirv.OpUnreachable)
		default:
			continue
		}
		f.write(spirv.OpLabel, uint32(b.Label))
		f.ids[b.Label].flags &^= removed
	}
	head := f.flow.Head()
	f.at -= head.End - head.Start
	copy(f.scratch[f.at:], f.words[head.Start:head.End])
	f.useAll(head)
	return f.scratch[f.at:]
}

// removeResults marks all that a dead block defines as gone.
func (f *function) removeResults(b *block) {
	for _, in := range f.m.Insts(f.flow.Span(b.index)) {
		f.ids[in.Result()].flags |= removed
	}
}

// isStandInContinue reports whether b is dead, but a loop that stays must name it.
func (b *block) isStandInContinue() bool {
	return !b.live && b.continueOf != nil && !b.continueOf.dissolved
}

// keepLoopCarried keeps what a loop header's phis use, which comes after them.
func (f *function) keepLoopCarried(b *block) {
	if !b.hasBackEdge() {
		return
	}
	for _, at := range f.flow.Body(b.Block) {
		if in := f.m.At(int(at)); in.Op() == spirv.OpPhi {
			for i := 3; i+1 < len(in); i += 2 {
				if f.labelled(in[i+1]).goesTo(b) {
					f.use(in[i])
				}
			}
		}
	}
}

func (f *function) write(op spirv.Op, operands ...uint32) {
	f.at -= 1 + len(operands)
	spirv.AppendInst(f.scratch[f.at:f.at], op, operands...)
}

func (f *function) writeBlock(b *block) {
	switch in := f.terminator(b); {
	case b.only == nil:
		f.writeInst(b, int(b.Terminator))
	case b.IsHeader() && !b.IsLoopHeader(): // a switch that stays for its breaks
		f.write(spirv.OpSwitch, in[1], uint32(b.only.Label))
		f.use(in[1])
	default:
		f.write(spirv.OpBranch, uint32(b.only.Label))
	}
	if b.IsHeader() {
		merge := f.m.At(int(b.Construct.At))
		f.write(merge.Op(), merge[1:]...)
	}
	body := f.flow.Body(b.Block)
	for i := len(body) - 1; i >= 0; i-- {
		f.writeInst(b, int(body[i]))
	}
}

func (f *function) writeInst(b *block, at int) {
	in := f.m.At(at)
	shape := grammar.ShapeOf(uint16(in[0]))
	if shape.Result != 0 && f.ids[in[shape.Result]].flags&used == 0 && f.onlyComputes(in) {
		f.ids[in[shape.Result]].flags |= removed
		return
	}
	switch in.Op() {
	case spirv.OpPhi:
		f.writePhi(b, in)
		return
	case spirv.OpSelect, spirv.OpLogicalAnd, spirv.OpLogicalOr:
		if operand := f.shortcut(in.Op(), in[3:]); operand != 0 {
			f.write(spirv.OpCopyObject, in[1], in[2], operand)
			f.use(operand)
			return
		}
	}
	f.at -= len(in)
	copy(f.scratch[f.at:], in)
	for i := int(shape.Result) + 1; i < len(in); i++ {
		if f.m.IsID(at + i) {
			f.use(in[i])
		}
	}
}

func (f *function) writePhi(b *block, in spirv.Inst) {
	end := f.at
	pair := func(value, label uint32) {
		f.at -= 2
		f.scratch[f.at], f.scratch[f.at+1] = value, label
	}
	if b.IsLoopHeader() && f.continueTarget(b).isStandInContinue() {
		pair(in[2], uint32(f.continueTarget(b).Label)) // never taken, so the phi's own value will do
	}
	for i := len(in) - 2; i >= 3; i -= 2 {
		if f.labelled(in[i+1]).goesTo(b) {
			pair(in[i], in[i+1])
			f.use(in[i])
		}
	}
	f.write(spirv.OpPhi, in[1], in[2])
	f.scratch[f.at] = uint32(end-f.at)<<16 | uint32(spirv.OpPhi)
}

// onlyComputes reports whether an instruction does nothing but give its result.
func (f *function) onlyComputes(in spirv.Inst) bool {
	switch op := in.Op(); op {
	case spirv.OpVariable, spirv.OpPhi, spirv.OpAccessChain, spirv.OpInBoundsAccessChain, spirv.OpArrayLength, spirv.OpCopyLogical:
		return true
	case spirv.OpLoad:
		return len(in) == 4 // with no memory operand, such as Volatile
	case spirv.OpExtInst:
		which := spirv.GLSLOp(in[4])
		return f.ids[in[3]].flags&glslSet != 0 && which != spirv.GLSLModf && which != spirv.GLSLFrexp
	default: // composites, images, conversions, arithmetic, comparisons, bits and derivatives
		return op >= spirv.OpVectorExtractDynamic && op <= spirv.OpFwidthCoarse
	}
}
