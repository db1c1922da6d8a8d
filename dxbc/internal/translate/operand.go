package translate

import (
	"math/bits"

	"github.com/sinter/sinter/dxbc/internal/tokens"
	"github.com/sinter/sinter/spirv"
)

func widthOf(mask uint8) uint8 { return uint8(bits.OnesCount8(mask)) }

// firstOf returns the mask of the first few components.
func firstOf(count uint8) uint8 { return 1<<count - 1 }

// positions holds, for each mask, its positions as a swizzle whose last is repeated to make four.
var positions = func() (table [16]uint8) {
	for mask := 1; mask < len(table); mask++ {
		left := uint8(mask)
		for i := range 4 {
			table[mask] |= uint8(bits.TrailingZeros8(left)) << (2 * i)
			if others := left & (left - 1); others != 0 {
				left = others
			}
		}
	}
	return table
}()

func positionsOf(mask uint8) uint8 { return positions[mask&0xf] }

// subscript returns an operand's index, which is a constant if it can be known.
func (t *Translator) subscript(o *tokens.Operand, i uint8) lane {
	if i >= o.Dimensions {
		t.fail("%v needs more subscripts", o.File)
	}
	index := o.Indices[i]
	if index.Relative == 0 {
		return constantLane(index.Offset)
	}
	return t.plus(t.readLane(&t.current.Relatives[index.Relative-1], uints), index.Offset)
}

func (t *Translator) plus(l lane, offset uint32) lane {
	switch {
	case offset == 0:
		return l
	case l.isConstant():
		return constantLane(l.bits() + offset)
	}
	return t.with(spirv.OpIAdd, t.scalar(uints, l), offset).lane(0)
}

// fetch returns the register that an operand names, unless that is a temporary. Only the lanes in a mask need be right.
func (t *Translator) fetch(o *tokens.Operand, mask uint8) [4]lane {
	switch o.File {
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

// swizzledFour returns what a source gives for the positions in a mask, without its
// modifiers. They are packed, and the last is repeated to make four.
func (t *Translator) swizzledFour(o *tokens.Operand, mask uint8) (x, y, z, w lane) {
	at := positionsOf(mask)
	i, j, k, l := o.Component(at), o.Component(at>>2), o.Component(at>>4), o.Component(at>>6)
	needed := uint8(1)<<i | 1<<j | 1<<k | 1<<l
	if o.File == tokens.Temp {
		all := t.get(t.temp(o), needed)
		return all[i], all[j], all[k], all[l]
	}
	all := t.fetch(o, needed)
	return all[i], all[j], all[k], all[l]
}

func (t *Translator) swizzled(o *tokens.Operand, mask uint8) (packed [4]lane, count int) {
	x, y, z, w := t.swizzledFour(o, mask)
	return [4]lane{x, y, z, w}, int(widthOf(mask))
}

// read returns what a source gives for the positions in a mask, which is not empty.
func (t *Translator) read(o *tokens.Operand, mask uint8, k kind) value {
	x, y, z, w := t.swizzledFour(o, mask)
	if !o.Negate && !o.Absolute {
		return t.joinFour(k, widthOf(mask), x, y, z, w)
	}
	if k == bools {
		return t.as(bools, t.modified(o, t.joinFour(floats, widthOf(mask), x, y, z, w)))
	}
	return t.modified(o, t.joinFour(k, widthOf(mask), x, y, z, w))
}

// readLane returns a source's first component, and keeps a constant as one.
func (t *Translator) readLane(o *tokens.Operand, k kind) lane {
	if o.Negate || o.Absolute {
		return t.read(o, 1, k).lane(0)
	}
	first, _, _, _ := t.swizzledFour(o, 1)
	return first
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
	last := v.width - 1
	t.writeFour(o, v.lane(0), v.lane(min(1, last)), v.lane(min(2, last)), v.lane(last))
}

// writeLanes gives a destination packed lanes.
func (t *Translator) writeLanes(o *tokens.Operand, packed [4]lane) {
	t.writeFour(o, packed[0], packed[1], packed[2], packed[3])
}

// unpack puts packed lanes at the positions in a mask. Where the last position is
// repeated, the first lane for it is stored last, and stays.
func unpack(lanes *[4]lane, mask uint8, x, y, z, w lane) {
	at := positionsOf(mask)
	lanes[at>>6&3] = w
	lanes[at>>4&3] = z
	lanes[at>>2&3] = y
	lanes[at&3] = x
}

func (t *Translator) writeFour(o *tokens.Operand, x, y, z, w lane) {
	if o.File == tokens.Temp && o.Mask != 0 {
		unpack(t.change(t.temp(o), o.Mask), o.Mask, x, y, z, w)
		return
	}
	var lanes [4]lane
	unpack(&lanes, o.Mask, x, y, z, w)
	switch o.File {
	case tokens.Null:
	case tokens.Temp: // with no component
		t.temp(o)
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
		packed[count&3] = result[resource.Component(uint8(bits.TrailingZeros8(m)))]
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
