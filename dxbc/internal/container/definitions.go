package container

// Class is the shape of a type.
type Class uint32

// The classes that hold numbers.
const (
	ScalarClass Class = 0
	VectorClass Class = 1
	// RowMatrix has a row in each register, and ColumnMatrix a column.
	RowMatrix    Class = 2
	ColumnMatrix Class = 3
	StructClass  Class = 5
)

// Scalar is the type of a number.
type Scalar uint32

// The scalars of 32 bits. The types of minimum precision are stored as these.
const (
	Void  Scalar = 0
	Bool  Scalar = 1
	Int   Scalar = 2
	Float Scalar = 3
	Uint  Scalar = 19
)

// Stored returns the type of 32 bits that holds s, or s if there is none.
func (s Scalar) Stored() Scalar {
	switch s {
	case 52, 53, 54:
		return Float
	case 55, 56:
		return Int
	case 57:
		return Uint
	}
	return s
}

// Type is the type of a variable, as HLSL has it.
type Type struct {
	Class         Class
	Scalar        Scalar
	Rows, Columns uint32
	// Elements is 0 if it is no array.
	Elements uint32
	Members  []Variable
}

// Variable is a member of a constant buffer or of a struct.
type Variable struct {
	Name   string
	Offset uint32
	Type   Type
	// Size and Default are known only for a buffer's own members.
	Size    uint32
	Default []byte
}

// Binding names a register, or a range of them.
type Binding struct {
	Name            string
	Letter          byte // of the register: b, t, s or u
	Register, Space uint32
}

// Buffer is the layout of a constant buffer.
type Buffer struct {
	Name      string
	Size      uint32
	Variables []Variable
}

// Definitions is what the compiler says of a program's resources.
type Definitions struct {
	Bindings []Binding
	Buffers  []Buffer
}

// Types may share their descriptions, so a small chunk could spell a huge tree.
const (
	maxTypeDepth = 32
	maxVariables = 1 << 16
)

type definitionReader struct {
	reader
	variables int
}

// ReadDefinitions reads an RDEF chunk.
func (c *Chunk) ReadDefinitions() (Definitions, error) {
	var d Definitions
	r := definitionReader{reader: reader{Chunk: c}}
	bindingBytes, variableBytes := uint64(32), uint64(24)
	// Newer compilers follow the header with a tag and the sizes of their entries.
	if tag := string(c.Data[min(28, len(c.Data)):min(32, len(c.Data))]); tag == "RD11" || tag == "\x13\x13D%" {
		bindingBytes = max(bindingBytes, uint64(r.word(40)))
		variableBytes = max(variableBytes, uint64(r.word(44)))
	}

	count, start := r.table(8, 12, bindingBytes)
	d.Bindings = make([]Binding, 0, count)
	for i := uint64(0); i < count && r.isWithinLimit(); i++ {
		at := start + i*bindingBytes
		b := Binding{Name: r.text(at), Letter: letterOf(r.word(at + 4)), Register: r.word(at + 20)}
		if hasSpace := bindingBytes >= 40; hasSpace {
			b.Space = r.word(at + 32)
		}
		d.Bindings = append(d.Bindings, b)
	}

	const bufferBytes, constantBuffer = 24, 0
	count, start = r.table(0, 4, bufferBytes)
	for i := uint64(0); i < count && r.isWithinLimit(); i++ {
		at := start + i*bufferBytes
		if r.word(at+20) == constantBuffer {
			d.Buffers = append(d.Buffers, Buffer{Name: r.text(at), Size: r.word(at + 12), Variables: r.bufferVariables(at, variableBytes)})
		}
	}
	return d, r.err
}

func letterOf(inputType uint32) byte {
	const letters = "bttsututuu" // by D3D_SHADER_INPUT_TYPE; all after these are views too
	return letters[min(inputType, uint32(len(letters)-1))]
}

// isWithinLimit counts one more thing read, and reports whether to go on.
func (r *definitionReader) isWithinLimit() bool {
	r.variables++
	if r.variables > maxVariables {
		r.fail(0, "there are over %d variables and members, which is the limit", maxVariables)
	}
	return r.err == nil
}

func (r *definitionReader) bufferVariables(buffer, entryBytes uint64) []Variable {
	count, start := r.table(buffer+4, buffer+8, entryBytes)
	list := make([]Variable, 0, min(count, 64))
	for i := uint64(0); i < count && r.isWithinLimit(); i++ {
		at := start + i*entryBytes
		v := Variable{Name: r.text(at), Offset: r.word(at + 4), Size: r.word(at + 8), Type: r.typeAt(uint64(r.word(at+16)), 0)}
		initial := uint64(r.word(at + 20))
		if initial != 0 && initial+uint64(v.Size) <= uint64(len(r.Data)) {
			v.Default = r.Data[initial : initial+uint64(v.Size)]
		}
		list = append(list, v)
	}
	return list
}

func (r *definitionReader) typeAt(at uint64, depth int) Type {
	kinds, shape, counts := r.word(at), r.word(at+4), r.word(at+8)
	t := Type{Class: Class(kinds & 0xffff), Scalar: Scalar(kinds >> 16).Stored(), Rows: shape & 0xffff, Columns: shape >> 16, Elements: counts & 0xffff}
	if t.Class != StructClass {
		return t
	}
	if depth == maxTypeDepth {
		r.fail(at, "structs are nested over %d deep, which is the limit", maxTypeDepth)
	}
	const memberBytes = 12
	start := uint64(r.word(at + 12))
	for i := uint64(0); i < uint64(counts>>16) && r.isWithinLimit(); i++ {
		member := start + i*memberBytes
		t.Members = append(t.Members, Variable{Name: r.text(member), Type: r.typeAt(uint64(r.word(member+4)), depth+1), Offset: r.word(member + 8)})
	}
	return t
}
