package translate

import (
	"math"

	"github.com/sinter/sinter/dxbc/internal/tokens"
	"github.com/sinter/sinter/spirv"
)

// integer translates an instruction on integers that SPIR-V has no exact counterpart of.
func (t *Translator) integer(in *tokens.Instruction) bool {
	switch in.Opcode {
	case tokens.Imad, tokens.Umad:
		product := t.binary(spirv.OpIMul, t.source(1, uints), t.source(2, uints))
		t.result(t.binary(spirv.OpIAdd, product, t.source(3, uints)))
	case tokens.Ishl:
		t.result(t.binary(spirv.OpShiftLeftLogical, t.source(1, uints), t.bitCount(2)))
	case tokens.Ishr:
		t.result(t.binary(spirv.OpShiftRightArithmetic, t.source(1, uints), t.bitCount(2)))
	case tokens.Ushr:
		t.result(t.binary(spirv.OpShiftRightLogical, t.source(1, uints), t.bitCount(2)))
	case tokens.Imul, tokens.Umul, tokens.Udiv, tokens.Uaddc, tokens.Usubb:
		t.pair(func(which int, mask uint8) value {
			return t.half(in.Opcode, which, t.read(&in.Operands[2], mask, uints), t.read(&in.Operands[3], mask, uints))
		})
	case tokens.FirstbitHi:
		t.result(t.fromTheTop(t.glsl(spirv.GLSLFindUMsb, t.source(1, uints))))
	case tokens.FirstbitShi:
		t.result(t.fromTheTop(t.glsl(spirv.GLSLFindSMsb, t.source(1, uints))))
	case tokens.Ubfe:
		shifted := t.binary(spirv.OpShiftRightLogical, t.source(3, uints), t.bitCount(2))
		t.result(t.binary(spirv.OpBitwiseAnd, shifted, t.lowBits(t.bitCount(1))))
	case tokens.Ibfe:
		t.result(t.signedField(t.source(3, uints), t.bitCount(1), t.bitCount(2)))
	case tokens.Bfi:
		offset := t.bitCount(2)
		field := t.binary(spirv.OpShiftLeftLogical, t.lowBits(t.bitCount(1)), offset)
		inserted := t.binary(spirv.OpBitwiseAnd, t.binary(spirv.OpShiftLeftLogical, t.source(3, uints), offset), field)
		kept := t.binary(spirv.OpBitwiseAnd, t.source(4, uints), t.op(spirv.OpNot, uints, field.width, field.id))
		t.result(t.binary(spirv.OpBitwiseOr, inserted, kept))
	case tokens.Msad:
		t.result(t.maskedDifferences(t.source(1, uints), t.source(2, uints), t.source(3, uints)))
	default:
		return false
	}
	return true
}

// bitCount reads a shift, or a field's width or offset, of which only five bits count.
func (t *Translator) bitCount(source int) value {
	o := t.current.Operands[source]
	if o.File != tokens.Immediate32 || o.Negate || o.Absolute {
		return t.with(spirv.OpBitwiseAnd, t.source(source, uints), 31)
	}
	for i := range o.Words {
		o.Words[i] &= 31
	}
	return t.read(&o, max(t.current.Operands[0].Mask, 1), uints)
}

func (t *Translator) lowBits(count value) value {
	return t.with(spirv.OpISub, t.binary(spirv.OpShiftLeftLogical, t.splat(count, 1), count), 1)
}

// half computes one destination of an instruction that has two.
func (t *Translator) half(op tokens.Opcode, which int, a, b value) value {
	switch op {
	case tokens.Udiv:
		isZero := t.is(b, spirv.OpIEqual, 0)
		divisor := t.choose(isZero, t.splat(b, 1), b) // a CPU would trap
		return t.choose(isZero, t.splat(a, math.MaxUint32), t.binary([...]spirv.Op{spirv.OpUDiv, spirv.OpUMod}[which], a, divisor))
	case tokens.Uaddc:
		sum := t.binary(spirv.OpIAdd, a, b)
		if which == 0 {
			return sum
		}
		return t.choose(t.compare(spirv.OpULessThan, sum, a), t.splat(a, 1), t.splat(a, 0))
	case tokens.Usubb:
		if which == 0 {
			return t.binary(spirv.OpISub, a, b)
		}
		return t.choose(t.compare(spirv.OpULessThan, a, b), t.splat(a, 1), t.splat(a, 0))
	}
	if which == 1 {
		return t.binary(spirv.OpIMul, a, b)
	}
	multiply := spirv.OpUMulExtended
	if op == tokens.Imul {
		multiply = spirv.OpSMulExtended
	}
	typ := t.typeOf(uints, a.width)
	both := t.f.Value(multiply, t.b.Type(spirv.OpTypeStruct, uint32(typ), uint32(typ)), a.id, b.id)
	return t.op(spirv.OpCompositeExtract, uints, a.width, both, 1)
}

// fromTheTop numbers a bit from the most significant. All ones, for no bit, stays.
func (t *Translator) fromTheTop(bit value) value {
	return t.choose(t.is(bit, spirv.OpIEqual, math.MaxUint32), bit, t.with(spirv.OpBitwiseXor, bit, 31))
}

// signedField extracts a field that may be empty, or run past the top bit.
func (t *Translator) signedField(v, width, offset value) value {
	end := t.glsl(spirv.GLSLUMin, t.binary(spirv.OpIAdd, width, offset), t.splat(v, 32).id)
	above := t.with(spirv.OpBitwiseAnd, t.binary(spirv.OpISub, t.splat(v, 32), end), 31)
	below := t.with(spirv.OpBitwiseAnd, t.binary(spirv.OpIAdd, above, offset), 31)
	field := t.binary(spirv.OpShiftRightArithmetic, t.binary(spirv.OpShiftLeftLogical, v, above), below)
	return t.choose(t.is(width, spirv.OpIEqual, 0), t.splat(v, 0), field)
}

// maskedDifferences adds to a sum the distance between each pair of bytes, but
// for those where the reference is zero. The sum saturates.
func (t *Translator) maskedDifferences(reference, source, sum value) value {
	total := sum
	for shift := uint32(0); shift < 32; shift += 8 {
		a := t.with(spirv.OpBitwiseAnd, t.with(spirv.OpShiftRightLogical, reference, shift), 0xff)
		b := t.with(spirv.OpBitwiseAnd, t.with(spirv.OpShiftRightLogical, source, shift), 0xff)
		distance := t.glsl(spirv.GLSLSAbs, t.binary(spirv.OpISub, a, b))
		total = t.binary(spirv.OpIAdd, total, t.choose(t.is(a, spirv.OpIEqual, 0), a, distance))
	}
	return t.choose(t.compare(spirv.OpULessThan, total, sum), t.splat(sum, math.MaxUint32), total)
}
