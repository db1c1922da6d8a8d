package spirv_test

import (
	"math"
	"testing"

	"github.com/sinter/sinter/spirv"
)

func TestFoldComparesFloats(t *testing.T) {
	float, boolean := spirv.ScalarType{Kind: spirv.ScalarFloat, Width: 32}, spirv.ScalarType{Kind: spirv.ScalarBool, Width: 32}
	for op, want := range map[spirv.Op]string{ // for 1 against 0, 1, 2 and NaN
		spirv.OpFOrdEqual: "0100", spirv.OpFUnordEqual: "0101", spirv.OpFOrdNotEqual: "1010", spirv.OpFUnordNotEqual: "1011",
		spirv.OpFOrdLessThan: "0010", spirv.OpFUnordGreaterThan: "1001",
		spirv.OpFOrdLessThanEqual: "0110", spirv.OpFUnordGreaterThanEqual: "1101",
	} {
		for i, y := range []float64{0, 1, 2, math.NaN()} {
			if got, ok := boolean.Fold(op, float.FromFloat(1), float.FromFloat(y)); !ok || got.Bool() != (want[i] == '1') {
				t.Errorf("%v of 1 and %v gave %v, %v", op, y, got, ok)
			}
		}
	}
	integer := spirv.ScalarType{Kind: spirv.ScalarInt, Width: 32}
	if got, ok := integer.Fold(spirv.OpSDiv, integer.FromBits(1), integer.FromBits(0)); ok {
		t.Errorf("1/0 gave %v", got)
	}
}
