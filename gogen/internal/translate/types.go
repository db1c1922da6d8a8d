package translate

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/sinter/sinter/gogen/internal/goir"
	"github.com/sinter/sinter/gogen/internal/naming"
	"github.com/sinter/sinter/spirv"
)

type kind uint8

const (
	voidKind kind = iota
	scalarKind
	vectorKind
	matrixKind
	arrayKind
	sliceKind
	structKind
	imageKind
	samplerKind
	textureKind
)

// maxTypeBytes limits one value. Go refuses far larger ones anyway.
const maxTypeBytes = 1 << 30

// goType is how a value is held in Go. One SPIR-V matrix type has several, since
// a block decides its stride and order. Equal types are the same pointer.
type goType struct {
	kind kind
	name string
	key  string

	scalar           spirv.ScalarType // also of an image's channels
	cols, rows       int              // 1 and n for a vector
	colStep, rowStep int              // from one to the next in a matrix's array

	elem   *goType
	length int
	padded bool // its elements are cpu.Padded
	fields []field
	image  imageShape

	size, align int
}

type field struct {
	name   string
	typ    *goType
	offset int // -1 if the module states none
}

var (
	boolean = spirv.ScalarType{Kind: spirv.ScalarBool, Width: 32}
	i32     = spirv.ScalarType{Kind: spirv.ScalarInt, Width: 32}
	u32     = spirv.ScalarType{Kind: spirv.ScalarUint, Width: 32}
	u64     = spirv.ScalarType{Kind: spirv.ScalarUint, Width: 64}
	f16     = spirv.ScalarType{Kind: spirv.ScalarFloat, Width: 16}
	f32     = spirv.ScalarType{Kind: spirv.ScalarFloat, Width: 32}
)

func scalarName(s spirv.ScalarType) string {
	bits := strconv.Itoa(int(s.Width))
	switch {
	case s == boolean:
		return "bool"
	case s == f16:
		return "cpu.Half"
	case s.Width < 8 || s.Width&(s.Width-1) != 0:
		fail("numbers of %d bits cannot be used on a CPU", s.Width)
	case s.Kind == spirv.ScalarFloat && s.Width >= 32:
		return "float" + bits
	case s.Kind == spirv.ScalarInt:
		return "int" + bits
	case s.Kind != spirv.ScalarUint:
		fail("the type %v cannot run on a CPU", s)
	}
	return "uint" + bits
}

func (t *goType) numeric() bool { return scalarKind <= t.kind && t.kind <= matrixKind }

// count is how many Go values hold one of this type.
func (t *goType) count() int {
	switch {
	case t.numeric():
		return t.cols * t.rows
	case t.kind == voidKind:
		return 0
	}
	return 1
}

// slot returns where component i of a vector or matrix is in its array.
func (t *goType) slot(i int) int { return i/t.rows*t.colStep + i%t.rows*t.rowStep }

func (f *file) intern(t goType) *goType {
	if t.size > maxTypeBytes {
		fail("a value of %d bytes is over the limit of %d MiB", t.size, maxTypeBytes>>20)
	}
	t.key = t.name + t.key
	if f.types[t.key] == nil {
		t.align = max(t.align, 1)
		f.types[t.key] = &t
	}
	return f.types[t.key]
}

// numericType returns a scalar, a vector or a packed column-major matrix.
func (f *file) numericType(s spirv.ScalarType, cols, rows int) *goType {
	return f.matrixType(s, cols, rows, matrixLayout{})
}

type matrixLayout struct {
	stride   int // in bytes; 0 for packed columns
	rowMajor bool
}

func (f *file) matrixType(s spirv.ScalarType, cols, rows int, layout matrixLayout) *goType {
	t := goType{kind: scalarKind, name: scalarName(s), scalar: s, cols: cols, rows: rows, colStep: rows, rowStep: 1, align: int(s.Width / 8)}
	length, step := cols*rows, layout.stride/t.align
	if cols > 1 && layout.stride > 0 {
		need := rows
		if t.colStep, length = step, step*cols; layout.rowMajor {
			t.colStep, t.rowStep, length, need = 1, step, step*rows, cols
		}
		if step < need || step > 64 || layout.stride%t.align != 0 {
			fail("a matrix cannot have a stride of %d bytes", layout.stride)
		}
	}
	if t.size = length * t.align; length > 1 {
		t.kind, t.name = vectorKind, fmt.Sprintf("[%d]%s", length, t.name)
	}
	if cols > 1 {
		t.kind, t.key = matrixKind, fmt.Sprint(" ", cols, rows, t.colStep, t.rowStep)
	}
	return f.intern(t)
}

// arrayType returns a slice if length is 0. A stride of 0 is the element's size.
func (f *file) arrayType(elem *goType, length, stride int) *goType {
	t := goType{kind: arrayKind, elem: elem, length: length, align: elem.align, name: elem.name, key: " array" + elem.key[len(elem.name):]}
	switch {
	case elem.kind == voidKind:
		fail("an array of void")
	case stride == 0:
		stride = elem.size
	case stride < elem.size || stride%elem.align != 0:
		fail("Go cannot lay out %s with a stride of %d bytes", elem.name, stride)
	case stride > elem.size:
		t.padded, t.name = true, fmt.Sprintf("cpu.Padded[%s, [%d]byte]", elem.name, stride-elem.size)
	}
	if length == 0 {
		t.kind, t.name = sliceKind, "[]"+t.name
	} else {
		t.name, t.size = fmt.Sprintf("[%d]%s", length, t.name), length*stride
	}
	return f.intern(t)
}

// structType declares a struct, unless an equal one exists. If its fields have
// offsets it is padded to at least size. Names are the type's choices of name.
func (f *file) structType(fields []field, size int, doc string, names ...string) *goType {
	key := fmt.Sprint("struct ", names[0], size)
	scope := methodScope()
	for i := range fields {
		m := &fields[i]
		if m.typ.kind == voidKind {
			fail("a member of type void")
		}
		m.name = scope.Claim(naming.Exported(m.name, "F"+strconv.Itoa(i)))
		key += fmt.Sprint(";", m.name, " ", m.typ.key, " ", m.offset)
	}
	if f.types[key] == nil {
		t := goType{kind: structKind, name: f.scope.Claim(names...), fields: fields, align: 1}
		decl := t.declaration(size) + f.matrixSetters(&t, scope)
		f.types[key] = f.intern(t)
		f.typeDecls = append(f.typeDecls, "// "+t.name+" "+doc+"\n"+decl)
	}
	return f.types[key]
}

// declaration lays out a struct, and checks each stated offset at compile time.
func (t *goType) declaration(size int) string {
	var body, checks strings.Builder
	padTo := func(offset int) {
		if offset > t.size {
			fmt.Fprintf(&body, "_ [%d]byte\n", offset-t.size)
			t.size = offset
		}
	}
	check := func(measure string, want int) {
		fmt.Fprintf(&checks, "_ [%d]struct{} = [unsafe.%s]struct{}{}\n", want, measure)
	}
	open := false // it ends in a runtime array, which Go holds elsewhere
	for _, m := range slices.SortedStableFunc(slices.Values(t.fields), func(a, b field) int { return a.offset - b.offset }) {
		switch {
		case m.typ.kind == sliceKind:
			open = true
		case m.offset < 0:
		case open || m.offset < t.size || m.offset%m.typ.align != 0:
			fail("Go cannot place %s.%s at offset %d", t.name, m.name, m.offset)
		default:
			padTo(m.offset)
			check(fmt.Sprintf("Offsetof(%s{}.%s)", t.name, m.name), m.offset)
		}
		fmt.Fprintf(&body, "%s %s%s\n", m.name, m.typ.name, m.remark())
		t.size, t.align = t.size+m.typ.size, max(t.align, m.typ.align)
	}
	if checks.Len() > 0 && !open {
		padTo((max(size, t.size) + t.align - 1) / t.align * t.align)
		check(fmt.Sprintf("Sizeof(%s{})", t.name), t.size)
	}
	text := fmt.Sprintf("type %s struct {\n%s}\n", t.name, &body)
	if checks.Len() > 0 {
		text += fmt.Sprintf("\n// These compile only if %s has the shader's layout.\nvar (\n%s)\n", t.name, &checks)
	}
	return text
}

func (m field) remark() string {
	switch t := m.typ; {
	case t.kind == sliceKind && m.offset >= 0:
		return fmt.Sprintf(" // on a GPU its elements start at byte %d", m.offset)
	case t.kind == matrixKind && t.rowStep > 1:
		return fmt.Sprintf(" // %d rows, %d apart", t.rows, t.rowStep)
	case t.kind == matrixKind && t.colStep > t.rows:
		return fmt.Sprintf(" // %d columns, %d apart", t.cols, t.colStep)
	}
	return ""
}

// matrixSetters writes a method for each matrix that is not held as packed columns.
func (f *file) matrixSetters(t *goType, scope *naming.Scope) (text string) {
	for _, m := range t.fields {
		if m.typ.kind != matrixKind || m.typ == f.numericType(m.typ.scalar, m.typ.cols, m.typ.rows) {
			continue
		}
		var parts []*goir.Expr
		for i := range m.typ.count() {
			parts = append(parts, goir.Name(fmt.Sprintf("m[%d]", i)))
		}
		text += fmt.Sprintf("\n// %s sets %s from packed columns.\nfunc (b *%s) %[1]s(m [%[4]d]%[5]s) {\nb.%[2]s = %[6]s\n}\n",
			scope.Claim("Set"+m.name), m.name, t.name, len(parts), scalarName(m.typ.scalar), value{m.typ, parts}.whole())
	}
	return text
}
