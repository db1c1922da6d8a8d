package translate

import (
	"math/bits"

	"github.com/sinter/sinter/dxbc/internal/tokens"
	"github.com/sinter/sinter/spirv"
)

func widthOf(mask uint8) uint8 { return uint8(bits.OnesCount8(mask)) }

// firstOf returns the mask of the first few components.
func firstOf(count uint8) uint8 { return 1<<count - 1 }

// subscript returns an operand's index, which is a constant if it can be known.
func (t *Translator) subscript(o *tokens.Operand, i uint8) lane {
	if i >= o.Dimensions {
		t.fail("%v needs more subscripts", o.File)
	}
	index := o.Indices[i]
	if index.Relative == 0 {
		return constantLane(index.Offset)
	}
	return t.plus(t.readLane(&t.program.Relatives[index.Relative], uints), index.Offset)
}

func (t *Translator) plus(l lane, offset uint32) lane {
	switch {
	case offset == 0:
		return l
	case l.isConstant():
		return constantLane(l.bits() + offset)
	}
	return lane{value: t.with(spirv.OpIAdd, t.scalar(uints, l), offset)}
}

// fetch returns the register that an operand names. Only the lanes in a mask need be right.
func (t *Translator) fetch(o *tokens.Operand, mask uint8) [4]lane {
	switch o.File {
	case tokens.Temp:
		return *t.get(t.temp(o), mask)
	case tokens.Immediate32, tokens.Immediate64:
		return [4]lane{constantLane(o.Words[0]), constantLane(o.Words[1]), constantLane(o.Words[2]), constantLane(o.Words[3])}
	case tokens.ConstantBuffer:
		return t.getConstants(o, mask)
	case tokens.IndexableTemp, tokens.ImmediateBuffer:
		return t.loadElement(t.arrayOf(o))
	case tokens.Input, tokens.Output, tokens.InputControlPoint, tokens.OutputControlPoint, tokens.PatchConstant:
		return t.getInterface(o, mask)
	}
	return t.systemInput(o.File)
}

// swizzled returns what a source gives for the positions in a mask, packed, without its modifiers.
func (t *Translator) swizzled(o *tokens.Operand, mask uint8) (packed [4]lane, count int) {
	var needed uint8
	for m := mask; m != 0; m &= m - 1 {
		needed |= 1 << o.Component(bits.TrailingZeros8(m))
	}
	all := t.fetch(o, needed)
	for m := mask; m != 0; m &= m - 1 {
		packed[count&3] = all[o.Component(bits.TrailingZeros8(m))]
		count++
	}
	return packed, count
}

// read returns what a source gives for the positions in a mask, which is not empty.
func (t *Translator) read(o *tokens.Operand, mask uint8, k kind) value {
	lanes, count := t.swizzled(o, mask)
	if !o.Negate && !o.Absolute {
		return t.join(k, lanes[:count])
	}
	if k == bools {
		return t.as(bools, t.modified(o, t.join(floats, lanes[:count])))
	}
	return t.modified(o, t.join(k, lanes[:count]))
}

// readLane returns a source's first component, and keeps a constant as one.
func (t *Translator) readLane(o *tokens.Operand, k kind) lane {
	if o.Negate || o.Absolute {
		return lane{value: t.read(o, 1, k)}
	}
	lanes, _ := t.swizzled(o, 1)
	return lanes[0]
}

func (t *Translator) modified(o *tokens.Operand, v value) value {
	absolute, negate := spirv.GLSLFAbs, spirv.OpFNegate
	if v.kind == uints || v.kind == ints {
		absolute, negate = spirv.GLSLSAbs, spirv.OpSNegate
	}
	if o.Absolute {
		v = t.glsl(absolute, v)
	}
	if o.Negate {
		v = t.op(negate, v.kind, v.width, v.id)
	}
	return v
}

func (t *Translator) saturates() bool { return t.current.Bits(13, 1) != 0 }

// write gives a destination a value, which has a component for each in its mask, or one for all.
func (t *Translator) write(o *tokens.Operand, v value) {
	if v.kind == floats && t.saturates() {
		v = t.glsl(spirv.GLSLNClamp, v, t.splat(v, 0).id, t.splatFloat(v, 1).id) // which takes NaN to 0
	}
	t.writeLanes(o, v.lanes())
}

// writeLanes gives a destination packed lanes.
func (t *Translator) writeLanes(o *tokens.Operand, packed [4]lane) {
	var lanes [4]lane
	next := 0
	for m := o.Mask; m != 0; m &= m - 1 {
		lanes[bits.TrailingZeros8(m)&3] = packed[next&3]
		next++
	}
	switch o.File {
	case tokens.Null:
	case tokens.Temp:
		t.set(t.temp(o), o.Mask, &lanes)
	case tokens.IndexableTemp:
		t.setElement(o, lanes)
	case tokens.Output:
		t.setOutput(o, lanes)
	default:
		t.set(t.systemOutput(o.File), o.Mask, &lanes)
	}
}

// writeSwizzled gives a destination the components of a result that a resource's swizzle picks.
func (t *Translator) writeSwizzled(o, resource *tokens.Operand, result [4]lane) {
	var packed [4]lane
	count := 0
	for m := o.Mask; m != 0; m &= m - 1 {
		packed[count&3] = result[resource.Component(bits.TrailingZeros8(m))]
		count++
	}
	if t.saturates() && t.current.Opcode != tokens.Resinfo && count > 0 {
		t.write(o, t.join(floats, packed[:count]))
	} else {
		t.writeLanes(o, packed)
	}
}

// maskOf returns the components that a destination takes, which are none for null.
func maskOf(o *tokens.Operand) uint8 {
	if o.File == tokens.Null {
		return 0
	}
	return o.Mask
}

// source reads one of the current instruction's operands for its first destination.
func (t *Translator) source(i int, k kind) value {
	operands := t.current.Operands
	return t.read(&operands[i], max(operands[0].Mask, 1), k)
}

// result writes the current instruction's first destination.
func (t *Translator) result(v value) { t.write(&t.current.Operands[0], v) }

// pair translates an instruction with two destinations. Neither is written until
// both have been computed, since a source may be one of them.
func (t *Translator) pair(compute func(which int, mask uint8) value) {
	var results [2]value
	destinations := t.current.Operands[:2]
	for i := range destinations {
		if mask := maskOf(&destinations[i]); mask != 0 {
			results[i] = compute(i, mask)
		}
	}
	for i, v := range results {
		if v.id != 0 {
			t.write(&destinations[i], v)
		}
	}
}
