package translate

import (
	"github.com/sinter/sinter/dxbc/internal/container"
	"github.com/sinter/sinter/dxbc/internal/tokens"
	"github.com/sinter/sinter/internal/spv"
	"github.com/sinter/sinter/internal/spv/notes"
	"github.com/sinter/sinter/spirv"
)

// library makes each function of a library an export.
func (t *Translator) library(c *container.Container) {
	for _, chunk := range c.Functions {
		t.unit = unit{}
		var function container.Container
		t.check(function.Read(chunk.Data, chunk.Offset))
		t.load(&function)
		if t.stage != tokens.Library {
			t.fail("a library holds a whole shader")
		}
		parameters, err := function.Parameters.ReadParameters()
		t.check(err)
		t.export(parameters)
	}
}

// sharedInLibrary returns the resource of a name that an earlier function has declared, or nil.
func (t *Translator) sharedInLibrary(r *resource) *resource {
	if t.stage != tokens.Library {
		return nil
	}
	if len(t.described) >= maxResources {
		t.fail("the library has over %d resources, which is the limit", maxResources)
	}
	for _, other := range t.described {
		// How a view is declared depends on what one function does with it.
		if other.name == r.name && other.register.Letter == r.register.Letter && other.count == r.count && r.register.Letter != 'u' {
			return other
		}
	}
	return nil
}

// parameter is a function's parameter or result, as GLSL would have it.
type parameter struct {
	*container.Parameter
	typ      spirv.ID
	spelling string
	kind     kind
	// It takes some registers, with width components of each.
	registers, width uint8
	isRowMajor       bool
}

// scalarTypes is by the kinds that a parameter can have.
var scalarTypes = [...]spirv.ScalarType{
	floats: {Kind: spirv.ScalarFloat, Width: 32},
	uints:  {Kind: spirv.ScalarUint, Width: 32},
	ints:   {Kind: spirv.ScalarInt, Width: 32},
	bools:  {Kind: spirv.ScalarBool, Width: 32},
}

func (t *Translator) parameterOf(p *container.Parameter) parameter {
	result := parameter{Parameter: p}
	typ := &p.Type
	k, isNumber := kindOfScalar(typ.Scalar)
	if typ.Scalar == container.Bool {
		k = bools
	}
	isMatrix := typ.Rows > 1 && typ.Columns > 1
	if !isNumber || typ.Class > container.ColumnMatrix || typ.Rows-1 > 3 || typ.Columns-1 > 3 || typ.Rows > 1 && (!isMatrix || k != floats) {
		t.fail("%s has a type that GLSL cannot pass: only scalars, vectors and float matrices can be", p.Name)
	}
	rows, columns := uint8(typ.Rows), uint8(typ.Columns)
	result.kind = k
	result.isRowMajor = isMatrix && typ.Class != container.ColumnMatrix
	result.registers, result.width = rows, columns
	switch {
	case isMatrix:
		if !result.isRowMajor {
			result.registers, result.width = columns, rows
		}
		result.typ = t.b.Matrix(t.typeOf(floats, rows), int(columns))
		result.spelling = spv.MatrixName(scalarTypes[k], uint32(columns), uint32(rows))
	case columns > 1:
		result.typ = t.typeOf(k, columns)
		result.spelling = spv.VectorName(scalarTypes[k], uint32(columns))
	default:
		result.typ = t.typeOf(k, 1)
		result.spelling = scalarTypes[k].String()
	}
	return result
}

// export translates a function. As in glslang's output, every parameter is a pointer.
func (t *Translator) export(list []container.Parameter) {
	result := parameter{typ: t.b.Void(), spelling: "void"}
	if list[0].Type.Scalar != container.Void {
		result = t.parameterOf(&list[0])
	}
	var parameters []parameter
	var types []spirv.ID
	var spellings []string
	for i := range list[1:] {
		p := t.parameterOf(&list[1+i])
		direction := "in "
		switch {
		case p.In && p.Out:
			direction = "inout "
		case p.Out:
			direction = "out "
		}
		parameters = append(parameters, p)
		types = append(types, t.b.Pointer(spirv.StorageClassFunction, p.typ))
		spellings = append(spellings, direction+p.spelling)
	}
	f := t.b.Function(result.typ, types...)
	t.b.Name(f.ID, list[0].Name)
	t.b.Linkage(f.ID, list[0].Name, spirv.LinkageTypeExport)
	t.note(f.ID, -1, notes.Signature, string(notes.NewFunction(result.spelling, spellings)))

	t.startBody(f, libraryBody)
	for i, p := range parameters {
		if p.In {
			t.takeParameter(p, t.f.Value(spirv.OpLoad, p.typ, f.Params[i]))
		}
	}
	t.finish = func() {
		for i, p := range parameters {
			if p.Out {
				t.f.Do(spirv.OpStore, f.Params[i], t.giveParameter(p))
			}
		}
		if result.Parameter == nil {
			t.f.Do(spirv.OpReturn)
		} else {
			t.f.Do(spirv.OpReturnValue, t.giveParameter(result))
		}
	}
	t.instructions()
}

// transposed is the type of a row-major matrix with its registers as columns.
func (t *Translator) transposed(p parameter) spirv.ID {
	return t.b.Matrix(t.typeOf(floats, p.width), int(p.registers))
}

func (t *Translator) checkPlace(p parameter, register, component uint32) {
	if register > container.Registers-uint32(p.registers) || component > 4-uint32(p.width) {
		t.fail("%s is outside the registers", p.Name)
	}
}

func (t *Translator) takeParameter(p parameter, id spirv.ID) {
	if p.InRegister == ^uint32(0) {
		return // the function does not read it
	}
	t.checkPlace(p, p.InRegister, p.InComponent)
	if p.isRowMajor {
		id = t.f.Value(spirv.OpTranspose, t.transposed(p), id)
	}
	for i := range uint32(p.registers) {
		v := value{id, p.kind, p.width}
		if p.registers > 1 {
			v = t.op(spirv.OpCompositeExtract, floats, p.width, id, spirv.ID(i))
		}
		var lanes [4]lane
		all := v.lanes()
		copy(lanes[p.InComponent:], all[:])
		t.set(&t.registers[inputRegisters+p.InRegister+i], firstOf(p.width)<<p.InComponent, &lanes)
	}
}

func (t *Translator) giveParameter(p parameter) spirv.ID {
	t.checkPlace(p, p.OutRegister, p.OutComponent)
	var vectors []spirv.ID
	for i := range uint32(p.registers) {
		lanes := t.get(t.outputRegister(p.OutRegister+i), 0xf)
		vectors = append(vectors, t.join(p.kind, lanes[p.OutComponent:][:p.width]).id)
	}
	switch {
	case p.registers == 1:
		return vectors[0]
	case p.isRowMajor:
		return t.f.Value(spirv.OpTranspose, p.typ, t.f.Value(spirv.OpCompositeConstruct, t.transposed(p), vectors...))
	}
	return t.f.Value(spirv.OpCompositeConstruct, p.typ, vectors...)
}
