package report

import (
	"strconv"

	"github.com/sinter/sinter/reflect"
)

// Struct is a block, or a struct that one holds or points to.
type Struct struct {
	Name    string   `json:"name"`
	Size    uint64   `json:"size"`
	Members []Member `json:"members"`

	label string
}

// Member is a member of a struct.
type Member struct {
	Name   string `json:"name"`
	Offset uint32 `json:"offset"`
	Size   uint64 `json:"size"`
	Type   string `json:"type"`
	// Arrays are the arrays around the type, outermost first.
	Arrays       []Array `json:"arrays,omitempty"`
	MatrixStride uint32  `json:"matrixStride,omitempty"`
	RowMajor     bool    `json:"rowMajor,omitempty"`
	Pointer      bool    `json:"pointer,omitempty"`
	// Struct is the key in Module.Structs of what the member holds or points to.
	Struct string `json:"struct,omitempty"`
	// Access is empty unless the member has a restriction of its own.
	Access string `json:"access,omitempty"`
}

// Array is one dimension of an array.
type Array struct {
	Length Count  `json:"length"`
	Stride uint32 `json:"stride"`
	Sizing string `json:"sizing"`
}

func (b *builder) structure(t *reflect.Type) Struct {
	b.spend(t.Name)
	return Struct{t.Name, t.Size, each(b, t.Members, b.member), t.String()}
}

func (b *builder) member(m *reflect.Member) Member {
	out := Member{Name: m.Name, Offset: m.Offset, Size: m.Size, Type: m.Type.String()}
	t := m.Type
	for b.spend(out.Name, out.Type); t.Kind == reflect.KindArray; t = t.Elem {
		b.spend()
		out.Arrays = append(out.Arrays, Array{countOf(t.Len, t.Sizing == reflect.Unbounded), t.Stride, t.Sizing.String()})
	}
	if t.Kind == reflect.KindMatrix {
		out.MatrixStride, out.RowMajor = m.MatrixStride, m.RowMajor
	}
	if out.Pointer = t.Kind == reflect.KindPointer; out.Pointer && t.Elem != nil {
		t = t.Elem.Innermost()
	}
	if t.Kind == reflect.KindStruct {
		out.Struct = b.refer(t)
	}
	if m.Access != reflect.ReadWrite {
		out.Access = m.Access.String()
	}
	return out
}

// refer returns a struct's key, and sees to it that it is described.
func (b *builder) refer(t *reflect.Type) string {
	key := strconv.Itoa(int(t.ID))
	if _, ok := b.Structs[key]; !ok {
		b.Structs[key] = Struct{}
		b.pending, b.structOrder = append(b.pending, t), append(b.structOrder, key)
	}
	return key
}
