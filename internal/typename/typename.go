// Package typename gives SPIR-V's numeric types their names in GLSL. Signature
// notes store these names, so they must not change.
package typename

import (
	"fmt"

	"github.com/sinter/sinter/spirv"
)

// Numeric returns the name of a scalar, vector or matrix type, or "" for any
// other and for those of floats that are not IEEE 754's.
func Numeric(m *spirv.Module, typ spirv.Inst) string {
	column := typ
	if typ.Op() == spirv.OpTypeMatrix {
		column = m.Def(typ.ID(2))
	}
	component := column.Result()
	if column.Op() == spirv.OpTypeVector {
		component = column.ID(2)
	}
	switch scalar, ok := m.ScalarType(component); {
	case !ok || scalar.Kind > spirv.ScalarFloat:
		return ""
	case typ.Op() == spirv.OpTypeMatrix:
		return Matrix(scalar, typ[3], column.Word(3))
	case typ.Op() == spirv.OpTypeVector:
		return Vector(scalar, typ[3])
	default:
		return scalar.String()
	}
}

// Vector returns a vector type's name.
func Vector(s spirv.ScalarType, components uint32) string {
	return fmt.Sprintf("%svec%d", Prefix(s), components)
}

// Matrix returns a matrix type's name.
func Matrix(s spirv.ScalarType, columns, rows uint32) string {
	if columns == rows {
		return fmt.Sprintf("%smat%d", Prefix(s), columns)
	}
	return fmt.Sprintf("%smat%dx%d", Prefix(s), columns, rows)
}

// Prefix returns what GLSL puts before "vec" or "sampler" for a component type.
func Prefix(s spirv.ScalarType) string {
	letters := [...]string{"", "b", "i", "u", "f", "bf", "fe4m3", "fe5m2"}[s.Kind]
	switch {
	case s.Kind == spirv.ScalarFloat && s.Width == 32:
		return ""
	case s.Kind == spirv.ScalarFloat && s.Width == 64:
		return "d"
	case s.Width == 32 || s.Kind == 0 || s.Kind > spirv.ScalarBFloat:
		return letters
	}
	return fmt.Sprint(letters, s.Width)
}
