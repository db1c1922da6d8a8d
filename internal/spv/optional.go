package spv

import (
	"errors"
	"fmt"
	"slices"

	"github.com/sinter/sinter/internal/spv/notes"
	"github.com/sinter/sinter/spirv"
)

// Optional is what a module's notes say of one input or output.
type Optional struct {
	ID       spirv.ID
	IsOutput bool
	Semantic string
	// Default is an input's, as [InputDefault] gives it.
	Default []spirv.Scalar
}

// Optionals lists the inputs that have a default and the outputs that have a
// semantic, in the order of the source.
func Optionals(m *spirv.Module) ([]Optional, error) {
	var list []Optional
	for note, err := range notes.All(m) {
		if err != nil {
			return nil, err
		}
		if note.Key != notes.Optional {
			continue
		}
		variable := m.Def(note.Target)
		class := spirv.StorageClass(variable.Word(3))
		if variable.Op() != spirv.OpVariable || !IsStageClass(class) {
			continue // it has been left out already
		}
		semantic, value := notes.DecodeOptional(note.Value)
		optional := Optional{ID: note.Target, IsOutput: class == spirv.StorageClassOutput, Semantic: semantic}
		if !optional.IsOutput {
			optional.Default, err = InputDefault(m, m.Pointee(variable), value)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: the default of input %%%d: %w", m.Name(), note.Target, err)
		}
		list = append(list, optional)
	}
	return list, nil
}

// Shape is a number, a vector or a matrix.
type Shape struct {
	Scalar        spirv.ScalarType
	Columns, Rows int
}

// ShapeOf returns the shape of a type, or of the elements of an array, if it has one.
func ShapeOf(m *spirv.Module, typ spirv.ID) (Shape, bool) {
	const longest = 4
	shape := Shape{Columns: 1, Rows: 1}
	def := m.Def(typ)
	for def.Op() == spirv.OpTypeArray {
		def = m.Def(def.ID(2))
	}
	if def.Op() == spirv.OpTypeMatrix {
		shape.Columns = int(min(def[3], longest+1))
		def = m.Def(def.ID(2))
	}
	if def.Op() == spirv.OpTypeVector {
		shape.Rows = int(min(def[3], longest+1))
		def = m.Def(def.ID(2))
	}
	scalar, isScalar := m.ScalarType(def.Result())
	shape.Scalar = scalar
	isNumber := isScalar && (scalar.IsInteger() || scalar.IsFloat())
	return shape, isNumber && min(shape.Columns, shape.Rows) >= 1 && max(shape.Columns, shape.Rows) <= longest
}

// InputDefault reads the @default of an input of a type. It returns every
// component, column by column, and of an array those of one element. One number
// fills a vector, or a matrix's diagonal.
func InputDefault(m *spirv.Module, typ spirv.ID, text string) ([]spirv.Scalar, error) {
	shape, ok := ShapeOf(m, typ)
	if !ok {
		return nil, errors.New("only a number, a vector, a matrix or an array of those can have one")
	}
	count := shape.Columns * shape.Rows
	words := notes.Words(text)
	if len(words) != 1 && len(words) != count {
		return nil, fmt.Errorf("it has %d numbers, and the input takes %d", len(words), count)
	}
	values := make([]spirv.Scalar, len(words))
	for i, word := range words {
		value, err := shape.Scalar.Parse(word)
		if err != nil {
			return nil, err
		}
		values[i] = value
	}
	if len(values) == count || shape.Columns == 1 {
		return slices.Repeat(values, count/len(values)), nil
	}
	matrix := slices.Repeat([]spirv.Scalar{shape.Scalar.FromBits(0)}, count)
	for i := range min(shape.Columns, shape.Rows) {
		matrix[i*shape.Rows+i] = values[0]
	}
	return matrix, nil
}
