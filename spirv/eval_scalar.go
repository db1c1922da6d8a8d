package spirv

import "math"

// operandCount returns how many ids op takes, or 0 if it cannot be evaluated.
func operandCount(op Op) int {
	switch op {
	case OpSConvert, OpUConvert, OpFConvert, OpSNegate, OpNot, OpLogicalNot, OpQuantizeToF16, OpCompositeExtract,
		OpConvertFToS, OpConvertSToF, OpConvertFToU, OpConvertUToF, OpBitcast, OpFNegate:
		return 1
	case OpIAdd, OpISub, OpIMul, OpUDiv, OpSDiv, OpUMod, OpSRem, OpSMod,
		OpShiftRightLogical, OpShiftRightArithmetic, OpShiftLeftLogical, OpBitwiseOr, OpBitwiseXor, OpBitwiseAnd,
		OpLogicalOr, OpLogicalAnd, OpLogicalEqual, OpLogicalNotEqual, OpIEqual, OpINotEqual,
		OpULessThan, OpSLessThan, OpUGreaterThan, OpSGreaterThan,
		OpULessThanEqual, OpSLessThanEqual, OpUGreaterThanEqual, OpSGreaterThanEqual,
		OpFAdd, OpFSub, OpFMul, OpFDiv, OpFRem, OpFMod, OpVectorShuffle, OpCompositeInsert:
		return 2
	case OpSelect:
		return 3
	}
	return 0
}

// apply computes op on scalars. result is the zero of the type wanted.
func apply(op Op, result Value, operands []Value) (Value, bool) {
	for _, operand := range operands {
		if !operand.IsScalar() {
			return Value{}, false
		}
	}
	a, b := operands[0], operands[min(1, len(operands)-1)]
	switch {
	case op == OpSelect:
		return choose(a, b, operands[2]), true
	case decides(op, a):
		return a, true
	case decides(op, b):
		return b, true
	}
	result.inherit(a)
	result.inherit(b)
	var bits uint64
	defined := true
	switch {
	case result.Type.IsFloat():
		bits = result.Type.FromFloat(floatResult(op, a.Scalar, b.Scalar, result.Type)).Bits
	case op == OpConvertFToS || op == OpConvertFToU:
		bits, defined = truncate(a.Float(), result.Type.Width, op == OpConvertFToS)
	case result.Type.Kind == ScalarBool:
		if truth(op, a.Scalar, b.Scalar) {
			bits = 1
		}
	default:
		bits, defined = integerResult(op, a.Scalar, b.Scalar)
	}
	if result.Undefined = result.Undefined || !defined; !result.Undefined {
		result.Scalar = result.Type.FromBits(bits)
	}
	return result, true
}

// decides reports whether one operand settles a logical operation for good.
func decides(op Op, v Value) bool {
	return !v.Open && !v.Undefined && (op == OpLogicalOr && v.Bool() || op == OpLogicalAnd && !v.Bool())
}

func truth(op Op, a, b Scalar) bool {
	switch op {
	case OpLogicalNot:
		return !a.Bool()
	case OpLogicalOr:
		return a.Bool() || b.Bool()
	case OpLogicalAnd:
		return a.Bool() && b.Bool()
	case OpLogicalEqual, OpIEqual:
		return a.Bits == b.Bits
	case OpLogicalNotEqual, OpINotEqual:
		return a.Bits != b.Bits
	case OpULessThan:
		return a.Bits < b.Bits
	case OpUGreaterThan:
		return a.Bits > b.Bits
	case OpULessThanEqual:
		return a.Bits <= b.Bits
	case OpUGreaterThanEqual:
		return a.Bits >= b.Bits
	case OpSLessThan:
		return a.Int() < b.Int()
	case OpSGreaterThan:
		return a.Int() > b.Int()
	case OpSLessThanEqual:
		return a.Int() <= b.Int()
	}
	return a.Int() >= b.Int()
}

// integerResult takes signedness from the operation, never from the types.
func integerResult(op Op, a, b Scalar) (bits uint64, defined bool) {
	inWidth := b.Bits < uint64(a.Type.Width)
	switch op {
	case OpUConvert:
		return a.Bits, true
	case OpSConvert:
		return uint64(a.Int()), true
	case OpSNegate:
		return -a.Bits, true
	case OpNot:
		return ^a.Bits, true
	case OpIAdd:
		return a.Bits + b.Bits, true
	case OpISub:
		return a.Bits - b.Bits, true
	case OpIMul:
		return a.Bits * b.Bits, true
	case OpBitwiseOr:
		return a.Bits | b.Bits, true
	case OpBitwiseXor:
		return a.Bits ^ b.Bits, true
	case OpBitwiseAnd:
		return a.Bits & b.Bits, true
	case OpShiftLeftLogical:
		return a.Bits << b.Bits, inWidth
	case OpShiftRightLogical:
		return a.Bits >> b.Bits, inWidth
	case OpShiftRightArithmetic:
		return uint64(a.Int() >> b.Bits), inWidth
	}
	return divide(op, a, b)
}

func divide(op Op, a, b Scalar) (bits uint64, defined bool) {
	x, y := a.Int(), b.Int()
	switch {
	case y == 0:
		return 0, false
	case op == OpUDiv:
		return a.Bits / b.Bits, true
	case op == OpUMod:
		return a.Bits % b.Bits, true
	case y == -1 && a.Bits == 1<<(a.Type.Width-1):
		return 0, false // the quotient overflows
	case op == OpSDiv:
		return uint64(x / y), true
	case op == OpSMod && x%y != 0 && (x < 0) != (y < 0):
		return uint64(x%y + y), true // takes the divisor's sign
	}
	return uint64(x % y), op == OpSRem || op == OpSMod
}

// floatResult works in float64, which has enough spare bits that rounding the
// four basic operations a second time changes nothing.
func floatResult(op Op, a, b Scalar, result ScalarType) float64 {
	x, y := a.Float(), b.Float()
	switch op {
	case OpConvertSToF:
		if result.Width == 32 {
			return float64(float32(a.Int()))
		}
		return float64(a.Int())
	case OpConvertUToF:
		if result.Width == 32 {
			return float64(float32(a.Bits))
		}
		return float64(a.Bits)
	case OpQuantizeToF16:
		if math.Abs(x) < 0x1p-14 { // too small for a normal half
			return math.Copysign(0, x)
		}
		return ScalarType{ScalarFloat, 16}.FromFloat(x).Float()
	case OpFNegate:
		return -x
	case OpFAdd:
		return x + y
	case OpFSub:
		return x - y
	case OpFMul:
		return x * y
	case OpFDiv:
		return x / y
	case OpFRem, OpFMod:
		rest := math.Mod(x, y)
		if op == OpFMod && rest != 0 && (rest < 0) != (y < 0) {
			rest += y
		}
		return rest
	}
	return x
}

func truncate(f float64, width uint8, signed bool) (bits uint64, defined bool) {
	f, limit := math.Trunc(f), math.Ldexp(1, int(width))
	if signed {
		return uint64(int64(f)), f >= -limit/2 && f < limit/2
	}
	return uint64(f), f >= 0 && f < limit
}
