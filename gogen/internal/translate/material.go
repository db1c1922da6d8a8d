package translate

import (
	"encoding/binary"
	"fmt"
	"path"
	"strings"

	"github.com/sinter/sinter/gogen/internal/goir"
	"github.com/sinter/sinter/gogen/internal/naming"
	"github.com/sinter/sinter/materialsystem/material"
	"github.com/sinter/sinter/reflect"
)

// material writes a struct with the layout of a material's uniform block, its
// values, and typed setters for its instances.
func (f *file) material(m *material.Material) {
	name, source := naming.Exported(stem(m.Name), "Material"), naming.Comment(path.Base(m.Name))
	types := materialTypes{f, source, map[reflected]*goType{}}
	handle := f.scope.Claim(name + "Material")
	var (
		fields  []field
		setters strings.Builder
	)
	methods := methodScope("Instance")
	for _, p := range m.Params.List {
		if p.Global { // the system sets it, not an instance
			continue
		}
		valueType := "any"
		switch p.Kind {
		case material.UniformParam:
			valueType = types.of(reflected{p.Type, matrixLayout{}, false}).name
			fields = append(fields, field{p.Name, types.stored(p), p.Offset})
		case material.ConstantParam, material.ExternalParam:
			continue
		}
		fmt.Fprintf(&setters, "\n// %s sets %s%s.\nfunc (m %s) %[1]s(value %[5]s) error {\nreturn m.Instance.Set(%[6]q, value)\n}\n",
			methods.Claim("Set"+naming.Exported(p.Name, "Parameter")), naming.Comment(p.Name), describeParam(p), handle, valueType, p.Name)
	}
	f.api = append(f.api, fmt.Sprintf(`// %s sets the parameters of an instance of %s. It finds each
// by name, so it follows a reload, and returns an error if one is gone or retyped.
type %[1]s struct{ Instance cpu.Parameters }
%[3]s`, handle, source, &setters))
	if fields != nil {
		t := f.structType(fields, m.Params.BlockSize, "is the uniform block of "+source+".", name+"Params", name+"MaterialParams")
		f.api = append(f.api, fmt.Sprintf("// %s returns the values that %s gives its parameters.\nfunc %[1]s() %[3]s {\nreturn %[4]s\n}\n",
			f.scope.Claim("Default"+t.name), source, t.name, decode(t, m.Uniforms)))
	}
}

func describeParam(p *material.Param) string {
	switch {
	case p.Kind != material.UniformParam:
		return ", a " + naming.Comment(p.Type.String()) + ", to anything that the instance takes for one"
	case p.HasRange:
		return fmt.Sprintf(", from %g to %g", p.Min, p.Max)
	}
	return ""
}

type materialTypes struct {
	*file
	source string
	known  map[reflected]*goType
}

// reflected asks for a type as a block stores it, or else as a setter takes it.
type reflected struct {
	*reflect.Type
	layout matrixLayout
	stored bool
}

func (m materialTypes) stored(p *material.Param) *goType {
	stride, rowMajor := p.MatrixLayout()
	return m.of(reflected{p.Type, matrixLayout{stride, rowMajor}, true})
}

func (m materialTypes) of(r reflected) *goType {
	if m.known[r] == nil {
		m.known[r] = m.build(r)
	}
	return m.known[r]
}

func (m materialTypes) build(r reflected) *goType {
	switch r.Kind {
	case reflect.KindScalar:
		return m.numericType(r.Scalar, 1, 1)
	case reflect.KindVector:
		return m.numericType(r.Scalar, 1, int(r.Len))
	case reflect.KindMatrix:
		return m.matrixType(r.Scalar, int(r.Len), int(r.Elem.Len), r.layout)
	case reflect.KindArray:
		stride := 0
		if r.stored {
			stride = int(r.Stride)
		}
		return m.arrayType(m.of(reflected{r.Elem, r.layout, r.stored}), int(r.Len), stride)
	case reflect.KindStruct:
		name := naming.Exported(r.Name, "Struct")
		fields := make([]field, len(r.Members))
		for i, member := range r.Members {
			if fields[i] = (field{member.Name, m.of(reflected{Type: member.Type}), -1}); r.stored {
				layout := matrixLayout{int(member.MatrixStride), member.RowMajor}
				fields[i].typ, fields[i].offset = m.of(reflected{member.Type, layout, true}), int(member.Offset)
			}
		}
		if r.stored {
			return m.structType(fields, 0, "is a struct as the block of "+m.source+" stores it.", name+"Stored")
		}
		return m.structType(fields, 0, "is a struct of "+m.source+".", name, name+"Value")
	}
	fail("a parameter of type %v has no Go type", r.Type)
	return nil
}

// decode returns a literal for the value at the start of a block's bytes.
func decode(t *goType, data []byte) *goir.Expr {
	from := func(offset int) []byte {
		if offset < 0 {
			fail("a member of the block %s has no offset", t.name)
		}
		return data[min(offset, len(data)):]
	}
	var parts []*goir.Expr
	if t.numeric() {
		for i := range t.count() {
			var word [8]byte
			copy(word[:t.align], from(t.slot(i)*t.align))
			parts = append(parts, literal(t.scalar.FromBits(binary.LittleEndian.Uint64(word[:]))))
		}
		return value{t, parts}.whole()
	}
	for i := range t.members() {
		if t.kind == structKind {
			parts = append(parts, decode(t.fields[i].typ, from(t.fields[i].offset)))
		} else {
			parts = append(parts, decode(t.elem, from(i*(t.size/t.length))))
		}
	}
	return aggregate(t, parts)
}
