package translate

import (
	"math"
	"math/bits"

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
// value has no width, the constant whose bits are in place of its id. It is one
// number, since lanes are moved and compared more than anything else.
type lane uint64

// Where the parts of a lane start. The id is lowest.
const (
	kindShift  = 32
	widthShift = 40
	indexShift = 48

	widthBits lane = 0xff << widthShift
	valueBits lane = 1<<indexShift - 1
)

func constantLane(bits uint32) lane { return lane(bits) }

func (l lane) isConstant() bool { return l&widthBits == 0 }

func (l lane) bits() uint32 { return uint32(l) }

func (l lane) index() uint8 { return uint8(l >> indexShift) }

func (l lane) value() value { return value{spirv.ID(l), kind(l >> kindShift), uint8(l >> widthShift)} }

// lane returns one of a value's components.
func (v value) lane(index uint8) lane {
	return lane(v.id) | lane(v.kind)<<kindShift | lane(v.width)<<widthShift | lane(index)<<indexShift
}

// lanes returns a value's components. The last fills the rest of the four.
func (v value) lanes() [4]lane {
	last := v.width - 1
	return [4]lane{v.lane(0), v.lane(min(1, last)), v.lane(min(2, last)), v.lane(last)}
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
	var parts [4]spirv.ID
	for i := range width {
		if i > 0 && bits[i] == bits[i-1] {
			parts[i] = parts[i-1]
		} else {
			parts[i] = t.scalarConstant(k, bits[i])
		}
	}
	return value{t.b.ConstComposite(t.typeOf(k, width), parts[:width]...), k, width}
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
	last := len(lanes) - 1
	return t.joinFour(k, uint8(len(lanes)), lanes[0], lanes[min(1, last)], lanes[min(2, last)], lanes[last])
}

// joinFour is join for lanes whose last is repeated to make four. That spares the
// usual cases a loop over the width, whose end a processor cannot predict.
func (t *Translator) joinFour(k kind, width uint8, x, y, z, w lane) value {
	v := x.value()
	switch {
	case (x | y | z | w).isConstant():
		return t.constant(k, width, [4]uint32{x.bits(), y.bits(), z.bits(), w.bits()})
	case ((x^y)|(x^z)|(x^w))&valueBits != 0:
		return t.joinSeveral(k, []lane{x, y, z, w}[:width])
	case width == v.width && isInOrder(width, x, y, z, w):
		return t.as(k, v)
	case width == 1:
		return t.as(k, t.op(spirv.OpCompositeExtract, v.kind, 1, v.id, spirv.ID(x.index())))
	case v.width == 1:
		id := t.as(k, v).id
		return t.op(spirv.OpCompositeConstruct, k, width, []spirv.ID{id, id, id, id}[:width]...)
	}
	operands := []spirv.ID{v.id, v.id, spirv.ID(x.index()), spirv.ID(y.index()), spirv.ID(z.index()), spirv.ID(w.index())}
	return t.as(k, t.op(spirv.OpVectorShuffle, v.kind, width, operands[:2+width]...))
}

func isInOrder(width uint8, x, y, z, w lane) bool {
	swizzle := x.index() | y.index()<<2 | z.index()<<4 | w.index()<<6
	return swizzle == positionsOf(firstOf(width))
}

// joinSeveral is join for lanes that are not all of one value, nor all constant.
func (t *Translator) joinSeveral(k kind, lanes []lane) value {
	width := uint8(len(lanes))
	if shuffled, ok := t.shuffleTwo(lanes); ok {
		return t.as(k, shuffled)
	}
	if base, odd, ok := allButOne(lanes); ok {
		return t.op(spirv.OpCompositeInsert, k, width, t.scalar(k, lanes[odd]).id, t.as(k, base).id, spirv.ID(odd))
	}
	parts := make([]spirv.ID, 0, 4)
	for i := 0; i < len(lanes); i++ {
		switch v := lanes[i].value(); {
		case v.width > 1 && startsWithWhole(lanes[i:]):
			parts = append(parts, t.as(k, v).id)
			i += int(v.width) - 1
		case i > 0 && lanes[i] == lanes[i-1] && len(parts) == i:
			parts = append(parts, parts[i-1])
		default:
			parts = append(parts, t.scalar(k, lanes[i]).id)
		}
	}
	return t.op(spirv.OpCompositeConstruct, k, width, parts...)
}

// allButOne finds a vector that has all the lanes in their places but for an odd one,
// as a register has after one component is written.
func allButOne(lanes []lane) (base value, odd uint8, ok bool) {
	width := uint8(len(lanes))
	for _, candidate := range lanes[:2] {
		base = candidate.value()
		if base.width != width {
			continue
		}
		var differing uint8
		for i := range width {
			if lanes[i] != base.lane(i) {
				differing |= 1 << i
			}
		}
		if widthOf(differing) == 1 {
			return base, uint8(bits.TrailingZeros8(differing)), true
		}
	}
	return value{}, 0, false
}

// startsWithWhole reports whether some lanes start with all the components of a value, in order.
func startsWithWhole(lanes []lane) bool {
	v := lanes[0].value()
	for i := range v.width {
		if int(i) == len(lanes) || lanes[i] != v.lane(i) {
			return false
		}
	}
	return true
}

// shuffleTwo joins lanes in one instruction if they are of two vectors of one kind.
func (t *Translator) shuffleTwo(lanes []lane) (shuffled value, ok bool) {
	first, second := lanes[0].value(), value{}
	var operands [6]spirv.ID
	for i, l := range lanes {
		v := l.value()
		operands[2+i] = spirv.ID(l.index())
		switch {
		case v.width <= 1 || v.kind != first.kind:
			return value{}, false
		case v == first:
		case second.id == 0 || v == second:
			second = v
			operands[2+i] += spirv.ID(first.width)
		default:
			return value{}, false
		}
	}
	operands[0], operands[1] = first.id, second.id
	return t.op(spirv.OpVectorShuffle, first.kind, uint8(len(lanes)), operands[:2+len(lanes)]...), true
}

func (t *Translator) scalar(k kind, l lane) value {
	v := l.value()
	switch v.width {
	case 0:
		return value{t.scalarConstant(k, l.bits()), k, 1}
	case 1:
		return t.as(k, v)
	}
	return t.as(k, t.op(spirv.OpCompositeExtract, v.kind, 1, v.id, spirv.ID(l.index())))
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
