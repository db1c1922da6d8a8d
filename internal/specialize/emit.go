package specialize

import (
	"slices"

	"github.com/sinter/sinter/spirv"
)

// A function is written backwards, so that each result's uses are known by the
// time it is reached. That drops what only a decided OpSelect used: HLSL
// samples a texture first and chooses afterwards.

// rewrite returns a function without the code that can no longer run, or nil if
// its control flow is not of a kind that can be rewritten. The next call
// overwrites the result.
func (f *function) rewrite(span spirv.Span) []uint32 {
	if !f.split(span) {
		return nil
	}
	if f.propagate(); !f.restructure() {
		return nil
	}
	start := f.m.Offset(f.blocks[0].label)
	for _, at := range f.insts[f.starts[0]:] {
		f.ids[f.m.At(int(at)).Result()].flags |= removed // until it is written
	}
	for _, b := range f.order {
		f.keepLoopCarried(b)
	}

	// A phi may gain a pair, and a stand-in block or a terminator a word or two.
	f.at = span.End - span.Start + 2*f.phis + 2*len(f.blocks)
	f.scratch = slices.Grow(f.scratch[:0], f.at)[:f.at]
	f.write(spirv.OpFunctionEnd)
	for _, b := range slices.Backward(f.order) {
		switch {
		case b.live:
			f.writeBlock(b)
		case b.isStandInContinue():
			f.write(spirv.OpBranch, uint32(b.continues.label))
		case b.mergeOf != nil && !b.mergeOf.dissolved:
			f.write(spirv.OpUnreachable)
		default:
			continue
		}
		f.write(spirv.OpLabel, uint32(b.label))
		f.ids[b.label].flags &^= removed
	}
	f.copy(spirv.Span{Start: span.Start, End: start})
	return f.scratch[f.at:]
}

// isStandInContinue reports whether b is dead, but a loop that stays must name it.
func (b *block) isStandInContinue() bool {
	return !b.live && b.continues != nil && !b.continues.dissolved
}

// keepLoopCarried keeps what a loop header's phis use, which comes after them.
func (f *function) keepLoopCarried(b *block) {
	if !b.live || b.lastPred == nil || b.lastPred.rank < b.rank {
		return
	}
	for _, at := range b.insts {
		if in := f.m.At(int(at)); in.Op() == spirv.OpPhi {
			for i := 3; i+1 < len(in); i += 2 {
				if f.block(in[i+1]).goesTo(b) {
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

func (f *function) copy(span spirv.Span) {
	f.at -= span.End - span.Start
	copy(f.scratch[f.at:], f.words[span.Start:span.End])
	f.useAll(span)
}

func (f *function) writeBlock(b *block) {
	switch in := f.m.At(b.terminator); {
	case b.only == nil:
		f.copy(spirv.Span{Start: b.terminator, End: b.terminator + len(in)})
	case b.merge != nil && !b.isLoop(): // a switch that stays for its breaks
		f.write(spirv.OpSwitch, in[1], uint32(b.only.label))
		f.use(in[1])
	default:
		f.write(spirv.OpBranch, uint32(b.only.label))
	}
	if b.merge != nil {
		f.write(b.merge.Op(), b.merge[1:]...)
	}
	for _, at := range slices.Backward(b.insts) {
		in := f.m.At(int(at))
		if id := in.Result(); id != 0 {
			if f.ids[id].flags&used == 0 && f.onlyComputes(in) {
				continue
			}
			f.ids[id].flags &^= removed
		}
		if in.Op() == spirv.OpPhi {
			f.writePhi(b, in)
		} else if operand := f.shortcut(in.Op(), in[min(3, len(in)):]); operand != 0 {
			f.write(spirv.OpCopyObject, in[1], in[2], operand)
			f.use(operand)
		} else {
			f.copy(spirv.Span{Start: int(at), End: int(at) + len(in)})
		}
	}
}

func (f *function) writePhi(b *block, in spirv.Inst) {
	end := f.at
	pair := func(value, label uint32) {
		f.at -= 2
		f.scratch[f.at], f.scratch[f.at+1] = value, label
	}
	if b.isLoop() && f.block(b.merge[2]).isStandInContinue() {
		pair(in[2], b.merge[2]) // never taken, so the phi's own value will do
	}
	for i := len(in) - 2; i >= 3; i -= 2 {
		if f.block(in[i+1]).goesTo(b) {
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
