package translate

import (
	"math"

	"github.com/sinter/sinter/spirv"
)

// kind is the type of a value's components.
type kind uint8

const (
	floats kind = iota
	uints
	ints
	bools // which stand for all ones and zero
	doubles
	kindCount
)

// value is a scalar or a vector.
type value struct {
	id    spirv.ID
	kind  kind
	width uint8
}

// lane is what a component of a register holds: a component of a value, or if the
// value has no width, the constant whose bits are in place of its id.
type lane struct {
	value
	index uint8
}

func constantLane(bits uint32) lane { return lane{value: value{id: spirv.ID(bits), kind: uints}} }

func (l lane) isConstant() bool { return l.width == 0 }

func (l lane) bits() uint32 { return uint32(l.id) }

// lanes returns a value's components. A scalar fills all four.
func (v value) lanes() (all [4]lane) {
	for i := range all {
		all[i] = lane{v, min(uint8(i), v.width-1)}
	}
	return all
}

func (t *Translator) typeOf(k kind, width uint8) spirv.ID {
	if id := t.types[k][width]; id != 0 {
		return id
	}
	return t.declareType(k, width)
}

func (t *Translator) declareType(k kind, width uint8) spirv.ID {
	var scalar spirv.ID
	switch k {
	case floats:
		scalar = t.b.Float(32)
	case uints:
		scalar = t.b.Uint(32)
	case ints:
		scalar = t.b.Int(32)
	case bools:
		scalar = t.b.Bool()
	default:
		scalar = t.b.Float(64)
	}
	t.types[k][width] = t.b.Vector(scalar, int(width))
	return t.types[k][width]
}

// op appends an instruction whose result has a kind and a width.
func (t *Translator) op(op spirv.Op, k kind, width uint8, operands ...spirv.ID) value {
	return value{t.f.Value(op, t.typeOf(k, width), operands...), k, width}
}

// binary appends an instruction whose result is like its first operand.
func (t *Translator) binary(op spirv.Op, a, b value) value {
	return t.op(op, a.kind, a.width, a.id, b.id)
}

func (t *Translator) compare(op spirv.Op, a, b value) value {
	return t.op(op, bools, a.width, a.id, b.id)
}

func (t *Translator) choose(condition, ifTrue, ifFalse value) value {
	return t.op(spirv.OpSelect, ifTrue.kind, ifTrue.width, condition.id, ifTrue.id, ifFalse.id)
}

// glsl appends an extended instruction whose result is like its first operand.
func (t *Translator) glsl(op spirv.GLSLOp, first value, others ...spirv.ID) value {
	operands := append(make([]spirv.ID, 0, 3), first.id)
	first.id = t.f.GLSL(op, t.typeOf(first.kind, first.width), append(operands, others...)...)
	return first
}

type constantKey struct {
	kind, width uint32
	bits        [4]uint32
}

func (t *Translator) scalarConstant(k kind, bits uint32) spirv.ID {
	switch k {
	case uints:
		return t.b.ConstUint(bits)
	case bools:
		return t.b.ConstBool(bits != 0)
	}
	return t.b.Const(t.typeOf(k, 1), bits)
}

func (t *Translator) constant(k kind, width uint8, bits [4]uint32) value {
	if width == 1 {
		return value{t.scalarConstant(k, bits[0]), k, 1}
	}
	key := constantKey{uint32(k), uint32(width), bits}
	id := t.memory.constants[key]
	if id == 0 {
		var parts [4]spirv.ID
		for i := range width {
			if i > 0 && bits[i] == bits[i-1] {
				parts[i] = parts[i-1]
			} else {
				parts[i] = t.scalarConstant(k, bits[i])
			}
		}
		id = t.b.ConstComposite(t.typeOf(k, width), parts[:width]...)
		t.memory.constants[key] = id
	}
	return value{id, k, width}
}

// splat returns a constant of v's kind and width, with the same bits in each component.
func (t *Translator) splat(v value, bits uint32) value {
	return t.constant(v.kind, v.width, [4]uint32{bits, bits, bits, bits})
}

func (t *Translator) splatFloat(v value, number float32) value {
	return t.splat(v, math.Float32bits(number))
}

func (t *Translator) uint(n uint32) value { return value{t.b.ConstUint(n), uints, 1} }

// with appends an operation on a value and a constant.
func (t *Translator) with(op spirv.Op, v value, bits uint32) value {
	return t.binary(op, v, t.splat(v, bits))
}

// is appends a comparison of a value with a constant.
func (t *Translator) is(v value, op spirv.Op, bits uint32) value {
	return t.compare(op, v, t.splat(v, bits))
}

// as returns a value's bits as another kind. As a Boolean, all but zero is true.
func (t *Translator) as(k kind, v value) value {
	switch {
	case v.kind == k:
		return v
	case v.kind == bools:
		like := value{kind: uints, width: v.width}
		return t.as(k, t.choose(v, t.splat(like, math.MaxUint32), t.splat(like, 0)))
	case k == bools && v.kind == floats:
		return t.as(bools, t.as(uints, v))
	case k == bools:
		return t.is(v, spirv.OpINotEqual, 0)
	}
	return t.op(spirv.OpBitcast, k, v.width, v.id)
}

// join returns some lanes as one value of a kind, with as few instructions as it can.
func (t *Translator) join(k kind, lanes []lane) value {
	width := uint8(len(lanes))
	var first, second value // the two values that a shuffle can draw on
	var bits [4]uint32
	var picks [4]spirv.ID
	constants, canShuffle, isWhole := 0, width > 1, true
	for i, l := range lanes {
		picks[i] = spirv.ID(l.index)
		switch {
		case l.isConstant():
			bits[i] = l.bits()
			constants++
		case first.id == 0 || l.value == first:
			first = l.value
			isWhole = isWhole && int(l.index) == i
		case second.id == 0 || l.value == second:
			second = l.value
			picks[i] += spirv.ID(first.width)
		default:
			canShuffle = false
		}
	}
	switch {
	case constants == len(lanes):
		return t.constant(k, width, bits)
	case constants > 0 || second.id != 0 && (second.kind != first.kind || second.width == 1):
	case second.id == 0 && isWhole && first.width == width:
		return t.as(k, first)
	case canShuffle && first.width > 1:
		operands := [6]spirv.ID{first.id, first.id, picks[0], picks[1], picks[2], picks[3]}
		if second.id != 0 {
			operands[1] = second.id
		}
		return t.as(k, t.op(spirv.OpVectorShuffle, first.kind, width, operands[:2+width]...))
	}
	var parts [4]spirv.ID
	for i, l := range lanes {
		if i > 0 && l == lanes[i-1] {
			parts[i] = parts[i-1]
		} else {
			parts[i] = t.scalar(k, l).id
		}
	}
	if width == 1 {
		return value{parts[0], k, 1}
	}
	return t.op(spirv.OpCompositeConstruct, k, width, parts[:width]...)
}

func (t *Translator) scalar(k kind, l lane) value {
	switch l.width {
	case 0:
		return value{t.scalarConstant(k, l.bits()), k, 1}
	case 1:
		return t.as(k, l.value)
	}
	return t.as(k, t.op(spirv.OpCompositeExtract, l.kind, 1, l.id, spirv.ID(l.index)))
}

// spread returns a scalar as a vector.
func (t *Translator) spread(v value, width uint8) value {
	all := v.lanes()
	return t.join(v.kind, all[:width])
}

// all reports whether every component of a Boolean is true.
func (t *Translator) all(v value) value {
	if v.width == 1 {
		return v
	}
	return t.op(spirv.OpAll, bools, 1, v.id)
}

// orZero returns v if a scalar condition holds.
func (t *Translator) orZero(condition, v value) value {
	return t.choose(t.spread(condition, v.width), v, t.splat(v, 0))
}
