package translate

import (
	"math"

	"github.com/sinter/sinter/dxbc/internal/tokens"
	"github.com/sinter/sinter/spirv"
)

// direct is an instruction that has one counterpart, given the kind of its sources.
type direct struct {
	op             spirv.Op
	glsl           spirv.GLSLOp
	source, result kind
}

var directs = [tokens.OpcodeCount]direct{
	tokens.Add: {op: spirv.OpFAdd}, tokens.Mul: {op: spirv.OpFMul}, tokens.Div: {op: spirv.OpFDiv},
	// Unlike FMin and FMax, these give the operand that is not NaN.
	tokens.Min: {glsl: spirv.GLSLNMin}, tokens.Max: {glsl: spirv.GLSLNMax},
	tokens.Exp: {glsl: spirv.GLSLExp2}, tokens.Log: {glsl: spirv.GLSLLog2}, tokens.Frc: {glsl: spirv.GLSLFract},
	tokens.Sqrt: {glsl: spirv.GLSLSqrt}, tokens.Rsq: {glsl: spirv.GLSLInverseSqrt},
	tokens.RoundNe: {glsl: spirv.GLSLRoundEven}, tokens.RoundNi: {glsl: spirv.GLSLFloor},
	tokens.RoundPi: {glsl: spirv.GLSLCeil}, tokens.RoundZ: {glsl: spirv.GLSLTrunc},
	tokens.Eq: {op: spirv.OpFOrdEqual, result: bools}, tokens.Ne: {op: spirv.OpFUnordNotEqual, result: bools},
	tokens.Lt: {op: spirv.OpFOrdLessThan, result: bools}, tokens.Ge: {op: spirv.OpFOrdGreaterThanEqual, result: bools},
	tokens.Itof: {op: spirv.OpConvertSToF, source: uints}, tokens.Utof: {op: spirv.OpConvertUToF, source: uints},

	// Signs are in SPIR-V's operations, so integers can all be of one type.
	tokens.Iadd: {op: spirv.OpIAdd, source: uints, result: uints}, tokens.Ineg: {op: spirv.OpSNegate, source: uints, result: uints},
	tokens.And: {op: spirv.OpBitwiseAnd, source: uints, result: uints}, tokens.Or: {op: spirv.OpBitwiseOr, source: uints, result: uints},
	tokens.Xor: {op: spirv.OpBitwiseXor, source: uints, result: uints}, tokens.Not: {op: spirv.OpNot, source: uints, result: uints},
	tokens.Imin: {glsl: spirv.GLSLSMin, source: uints}, tokens.Imax: {glsl: spirv.GLSLSMax, source: uints},
	tokens.Umin: {glsl: spirv.GLSLUMin, source: uints}, tokens.Umax: {glsl: spirv.GLSLUMax, source: uints},
	tokens.Ieq: {op: spirv.OpIEqual, source: uints, result: bools}, tokens.Ine: {op: spirv.OpINotEqual, source: uints, result: bools},
	tokens.Ilt: {op: spirv.OpSLessThan, source: uints, result: bools}, tokens.Ige: {op: spirv.OpSGreaterThanEqual, source: uints, result: bools},
	tokens.Ult: {op: spirv.OpULessThan, source: uints, result: bools}, tokens.Uge: {op: spirv.OpUGreaterThanEqual, source: uints, result: bools},
	tokens.Countbits: {op: spirv.OpBitCount, source: uints, result: uints}, tokens.Bfrev: {op: spirv.OpBitReverse, source: uints, result: uints},
	tokens.FirstbitLo: {glsl: spirv.GLSLFindILsb, source: uints},

	tokens.DerivRtx: {op: spirv.OpDPdx}, tokens.DerivRtxCoarse: {op: spirv.OpDPdxCoarse}, tokens.DerivRtxFine: {op: spirv.OpDPdxFine},
	tokens.DerivRty: {op: spirv.OpDPdy}, tokens.DerivRtyCoarse: {op: spirv.OpDPdyCoarse}, tokens.DerivRtyFine: {op: spirv.OpDPdyFine},
}

func (t *Translator) direct(in *tokens.Instruction, d *direct) value {
	if d.op >= spirv.OpDPdx && d.op <= spirv.OpFwidthCoarse {
		t.onlyIn(tokens.Pixel)
	}
	first := t.source(1, d.source)
	operands := append(make([]spirv.ID, 0, 2), first.id)
	if len(in.Operands) > 2 {
		operands = append(operands, t.source(2, d.source).id)
	}
	if d.glsl != 0 {
		return t.glsl(d.glsl, first, operands[1:]...)
	}
	v := t.op(d.op, d.result, first.width, operands...)
	if d.source == floats && d.result == floats {
		t.keepExact(v)
	}
	return v
}

// keepExact stops the driver from fusing or reordering a precise instruction.
func (t *Translator) keepExact(v value) value {
	if t.isPrecise {
		t.decorate(v.id, spirv.DecorationNoContraction)
	}
	return v
}

// arithmetic translates an instruction if it moves, or computes with, floats.
func (t *Translator) arithmetic(in *tokens.Instruction) bool {
	if d := &directs[in.Opcode]; d.op != 0 || d.glsl != 0 {
		t.result(t.direct(in, d))
		return true
	}
	switch in.Opcode {
	case tokens.Mov:
		t.move(in)
	case tokens.Movc:
		condition := t.source(1, bools)
		t.result(t.choose(condition, t.source(2, floats), t.source(3, floats)))
	case tokens.Swapc:
		t.pair(func(which int, mask uint8) value {
			condition := t.read(&in.Operands[2], mask, bools)
			return t.choose(condition, t.read(&in.Operands[4-which], mask, floats), t.read(&in.Operands[3+which], mask, floats))
		})
	case tokens.Mad:
		t.result(t.multiplyAdd(t.source(1, floats), t.source(2, floats), t.source(3, floats)))
	case tokens.Dp2, tokens.Dp3, tokens.Dp4:
		mask := firstOf(2 + uint8(in.Opcode-tokens.Dp2))
		a, b := t.read(&in.Operands[1], mask, floats), t.read(&in.Operands[2], mask, floats)
		t.result(t.keepExact(t.op(spirv.OpDot, floats, 1, a.id, b.id)))
	case tokens.Rcp:
		v := t.source(1, floats)
		t.result(t.binary(spirv.OpFDiv, t.splatFloat(v, 1), v))
	case tokens.Sincos:
		t.pair(func(which int, mask uint8) value {
			return t.glsl([...]spirv.GLSLOp{spirv.GLSLSin, spirv.GLSLCos}[which], t.withinATurn(t.read(&in.Operands[2], mask, floats)))
		})
	case tokens.Ftoi, tokens.Ftou:
		t.result(t.toInteger(t.source(1, floats), in.Opcode == tokens.Ftoi))
	case tokens.F32tof16:
		t.result(t.toHalf(t.source(1, floats)))
	case tokens.F16tof32:
		t.result(t.fromHalf(t.source(1, uints)))
	default:
		return false
	}
	return true
}

// move writes no code unless it has to compute.
func (t *Translator) move(in *tokens.Instruction) {
	from := &in.Operands[1]
	if from.Negate || from.Absolute || t.saturates() {
		t.result(t.source(1, floats))
		return
	}
	x, y, z, w := t.swizzledFour(from, in.Operands[0].Mask)
	t.writeFour(&in.Operands[0], x, y, z, w)
}

func (t *Translator) multiplyAdd(a, b, c value) value {
	if !t.isPrecise {
		return t.glsl(spirv.GLSLFma, a, b.id, c.id)
	}
	product := t.keepExact(t.binary(spirv.OpFMul, a, b))
	return t.keepExact(t.binary(spirv.OpFAdd, product, c))
}

// withinATurn brings an angle to between -π and π. Direct3D bounds the error of a
// sine for fifty turns either way, and Vulkan only for half of one.
func (t *Translator) withinATurn(angle value) value {
	const exact = 6.28125 // so few bits that its multiples are not rounded
	turns := t.glsl(spirv.GLSLRoundEven, t.binary(spirv.OpFMul, angle, t.splatFloat(angle, 1/(2*math.Pi))))
	angle = t.glsl(spirv.GLSLFma, turns, t.splatFloat(angle, -exact).id, angle.id)
	t.decorate(angle.id, spirv.DecorationNoContraction)
	return t.glsl(spirv.GLSLFma, turns, t.splatFloat(angle, exact-2*math.Pi).id, angle.id)
}

// toInteger converts floats or doubles. It saturates, and takes NaN to 0.
func (t *Translator) toInteger(v value, isSigned bool) value {
	convert, least, limit, most := spirv.OpConvertFToU, 0.0, float64(1<<32), uint32(math.MaxUint32)
	if isSigned {
		convert, least, limit, most = spirv.OpConvertFToS, -1<<31, 1<<31, math.MaxInt32
	}
	// What cannot be converted gives any value, which the choices after it replace.
	converted := t.op(convert, uints, v.width, t.glsl(spirv.GLSLNMax, v, t.number(v, least).id).id)
	result := t.choose(t.compare(spirv.OpFOrdGreaterThanEqual, v, t.number(v, limit)), t.splat(converted, most), converted)
	if isSigned {
		result = t.choose(t.op(spirv.OpIsNan, bools, v.width, v.id), t.splat(result, 0), result)
	}
	return result
}

// number returns a constant like v, which holds floats or doubles.
func (t *Translator) number(v value, number float64) value {
	if v.kind == floats {
		return t.splatFloat(v, float32(number))
	}
	v.id = t.b.ConstFloat64(number)
	if v.width > 1 {
		v.id = t.b.ConstComposite(t.typeOf(doubles, 2), v.id, v.id)
	}
	return v
}

// The bits of floats and of halves.
const (
	floatInfinity = 0x7f800000
	halfInfinity  = 0x7c00
	halfSign      = 0x8000
	halfShift     = 13               // between the two fractions
	halfBias      = (127 - 15) << 23 // between the two exponents
	halfSubnormal = 1.0 / (1 << 24)  // the least half
)

// toHalf rounds towards zero, so that only infinity becomes infinite. PackHalf2x16
// may round either way, and may flush subnormals.
func (t *Translator) toHalf(v value) value {
	bits := t.as(uints, v)
	size := t.with(spirv.OpBitwiseAnd, bits, math.MaxInt32)
	normal := t.with(spirv.OpShiftRightLogical, t.with(spirv.OpISub, size, halfBias), halfShift)
	normal = t.glsl(spirv.GLSLUMin, normal, t.splat(normal, halfInfinity-1).id)
	steps := t.binary(spirv.OpFMul, t.as(floats, size), t.splatFloat(v, 1/halfSubnormal))
	half := t.choose(t.is(size, spirv.OpULessThan, halfBias+1<<23), t.op(spirv.OpConvertFToU, uints, v.width, steps.id), normal)
	half = t.choose(t.is(size, spirv.OpIEqual, floatInfinity), t.splat(half, halfInfinity), half)
	half = t.choose(t.is(size, spirv.OpUGreaterThan, floatInfinity), t.splat(half, halfSign-1), half)
	return t.binary(spirv.OpBitwiseOr, half, t.with(spirv.OpBitwiseAnd, t.with(spirv.OpShiftRightLogical, bits, 16), halfSign))
}

// fromHalf keeps subnormals, which UnpackHalf2x16 need not.
func (t *Translator) fromHalf(half value) value {
	size := t.with(spirv.OpBitwiseAnd, half, halfSign-1)
	shifted := t.with(spirv.OpShiftLeftLogical, size, halfShift)
	steps := t.op(spirv.OpConvertUToF, floats, half.width, size.id)
	subnormal := t.as(uints, t.binary(spirv.OpFMul, steps, t.splatFloat(steps, halfSubnormal)))
	bits := t.choose(t.is(size, spirv.OpULessThan, 1<<10), subnormal, t.with(spirv.OpIAdd, shifted, halfBias))
	bits = t.choose(t.is(size, spirv.OpULessThan, halfInfinity), bits, t.with(spirv.OpBitwiseOr, shifted, floatInfinity))
	sign := t.with(spirv.OpShiftLeftLogical, t.with(spirv.OpBitwiseAnd, half, halfSign), 16)
	return t.as(floats, t.binary(spirv.OpBitwiseOr, bits, sign))
}
