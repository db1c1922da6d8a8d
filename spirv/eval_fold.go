package spirv

import "math"

// Fold computes an instruction whose result has type t from scalar operands. It
// takes what OpSpecConstantOp does, and floating-point comparisons too. It
// reports false for any other operation, and for an undefined result.
func (t ScalarType) Fold(op Op, operands ...Scalar) (Scalar, bool) {
	switch n := len(operands); {
	case n == 2 && op >= OpFOrdEqual && op <= OpFUnordGreaterThanEqual:
		return t.fromBool(compareFloats(op, operands[0].Float(), operands[1].Float())), true
	case n == 1 && op == OpIsNan:
		return t.fromBool(math.IsNaN(operands[0].Float())), true
	case n == 1 && op == OpIsInf:
		return t.fromBool(math.IsInf(operands[0].Float(), 0)), true
	case n == 1 && op == OpBitcast:
		return t.FromBits(operands[0].Bits), operands[0].Type.Width == t.Width
	case n == 0 || n != operandCount(op) || op >= OpVectorShuffle && op <= OpCompositeInsert:
		return Scalar{}, false
	}
	var values [3]Value
	for i, s := range operands {
		values[i].Scalar = s
	}
	v, ok := apply(op, Value{Scalar: Scalar{Type: t}}, values[:len(operands)])
	return v.Scalar, ok && !v.Undefined
}

func (t ScalarType) fromBool(b bool) Scalar {
	if b {
		return Scalar{1, t}
	}
	return Scalar{0, t}
}

// compareFloats relies on each ordered comparison's opcode being even and
// followed by its unordered twin.
func compareFloats(op Op, x, y float64) bool {
	if math.IsNaN(x) || math.IsNaN(y) {
		return op&1 != 0
	}
	switch op &^ 1 {
	case OpFOrdEqual:
		return x == y
	case OpFOrdNotEqual:
		return x != y
	case OpFOrdLessThan:
		return x < y
	case OpFOrdGreaterThan:
		return x > y
	case OpFOrdLessThanEqual:
		return x <= y
	}
	return x >= y
}
