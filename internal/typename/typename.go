// Package typename gives SPIR-V's numeric types their names in GLSL. Signature
// notes store these names, so they must not change.
package typename

import (
	"fmt"

	"github.com/sinter/sinter/spirv"
)

// Numeric returns the name of a scalar, vector or matrix type, or "" for any other.
func Numeric(m *spirv.Module, typ spirv.Inst) string {
	switch typ.Op() {
	case spirv.OpTypeVector:
		if name, prefix := Scalar(m.Def(typ.ID(2))); name != "" {
			return fmt.Sprintf("%svec%d", prefix, typ[3])
		}
	case spirv.OpTypeMatrix:
		column := m.Def(typ.ID(2))
		if name, prefix := Scalar(m.Def(column.ID(2))); name != "" && column.Word(3) == typ[3] {
			return fmt.Sprintf("%smat%d", prefix, typ[3])
		} else if name != "" {
			return fmt.Sprintf("%smat%dx%d", prefix, typ[3], column.Word(3))
		}
	}
	name, _ := Scalar(typ)
	return name
}

// Scalar returns a scalar type's name and the prefix of its vectors. The name
// is "" for any other type, and for a float that is not IEEE 754's.
func Scalar(typ spirv.Inst) (name, prefix string) {
	switch op := typ.Op(); {
	case op == spirv.OpTypeBool:
		return "bool", "b"
	case op == spirv.OpTypeInt && typ[3] != 0:
		name, prefix = "int", "i"
	case op == spirv.OpTypeInt:
		name, prefix = "uint", "u"
	case op != spirv.OpTypeFloat || len(typ) > 3:
		return "", ""
	case typ[2] == 32:
		return "float", ""
	case typ[2] == 64:
		return "double", "d"
	default:
		name, prefix = "float", "f"
	}
	if width := typ[2]; width != 32 {
		return fmt.Sprintf("%s%d_t", name, width), fmt.Sprint(prefix, width)
	}
	return name, prefix
}
