package spv

import (
	"fmt"

	"github.com/sinter/sinter/spirv"
)

// This file gives GLSL's names to the types that have one. Signature notes store
// the numeric names, so those must not change.

// numericName returns the name of a scalar, vector or matrix type, or "" for any
// other and for those of floats that are not IEEE 754's.
func numericName(m *spirv.Module, typ spirv.Inst) string {
	column := typ
	if typ.Op() == spirv.OpTypeMatrix {
		column = m.Def(typ.ID(2))
	}
	component := column.Result()
	if column.Op() == spirv.OpTypeVector {
		component = column.ID(2)
	}
	scalar, ok := m.ScalarType(component)
	switch {
	case !ok || scalar.Kind > spirv.ScalarFloat:
		return ""
	case typ.Op() == spirv.OpTypeMatrix:
		return MatrixName(scalar, typ[3], column.Word(3))
	case typ.Op() == spirv.OpTypeVector:
		return VectorName(scalar, typ[3])
	}
	return scalar.String()
}

// VectorName returns a vector type's name.
func VectorName(s spirv.ScalarType, components uint32) string {
	return fmt.Sprintf("%svec%d", prefix(s), components)
}

// MatrixName returns a matrix type's name.
func MatrixName(s spirv.ScalarType, columns, rows uint32) string {
	if columns == rows {
		return fmt.Sprintf("%smat%d", prefix(s), columns)
	}
	return fmt.Sprintf("%smat%dx%d", prefix(s), columns, rows)
}

// ImageShape is what decides the name of an image type.
type ImageShape struct {
	Texel                        spirv.ScalarType
	Dim                          spirv.Dim
	Arrayed, Multisampled, Depth bool
	// Storage is set if the image is used without a sampler, and Combined if it
	// comes with one.
	Storage, Combined bool
}

// Name returns the image type's name.
func (s ImageShape) Name() string {
	name := "texture" + s.Dim.String()
	switch {
	case s.Dim == spirv.DimSubpassData:
		name = "subpassInput"
	case s.Combined:
		name = "sampler" + s.Dim.String()
	case s.Storage:
		name = "image" + s.Dim.String()
	}
	if s.Multisampled {
		name += "MS"
	}
	if s.Arrayed {
		name += "Array"
	}
	if s.Depth && s.Combined {
		name += "Shadow"
	}
	return prefix(s.Texel) + name
}

// prefix returns what GLSL puts before "vec" or "sampler" for a component type.
func prefix(s spirv.ScalarType) string {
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
