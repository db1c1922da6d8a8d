package translate

import (
	"encoding/binary"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/sinter/sinter/dxbc/internal/container"
	"github.com/sinter/sinter/dxbc/internal/tokens"
	"github.com/sinter/sinter/spirv"
)

const (
	registerBytes = 16
	// maxConstants is how many registers Direct3D lets a shader see of a buffer.
	maxConstants = 4096
)

// constantBuffer is a block with the members of the source, where those are known.
// Instructions name only its registers, so each read finds the members in one.
type constantBuffer struct {
	members []member
	// readers are the functions that read any register, for a uniform descriptor and for another.
	readers [2]spirv.ID
}

// member is a part of a constant buffer or of a struct.
type member struct {
	name   string
	offset uint32
	layout *layout
	// initial is its default, if that is known.
	initial []byte
}

// layout is a type that both Direct3D and Vulkan can put in a constant buffer.
type layout struct {
	// size runs to the end of its last number.
	size uint32

	// A scalar or a vector has a width, and a matrix columns too.
	kind           kind
	width, columns uint8
	isRowMajor     bool
	// An array has an element, and a struct has members.
	element *layout
	length  uint32
	members []member
}

func (l *layout) isVector() bool { return l.width > 0 && l.columns == 0 }

// registers counts those that it has a part of, if it starts at one.
func (l *layout) registers() uint32 { return (l.size + registerBytes - 1) / registerBytes }

// end returns where Vulkan lets the next member start. Direct3D packs closer.
func (m *member) end() uint32 {
	if m.layout.isVector() {
		return m.offset + m.layout.size
	}
	return m.offset + m.layout.registers()*registerBytes
}

func (m *member) isAligned() bool {
	if m.layout.isVector() {
		return m.offset%4 == 0 && m.offset%registerBytes+m.layout.size <= registerBytes
	}
	return m.offset%registerBytes == 0
}

func (t *Translator) vectorLayout(k kind, width uint32) *layout {
	l := t.memory.layouts.new()
	l.size, l.kind, l.width = 4*width, k, uint8(width)
	return l
}

// arrayLayout returns nil if the array is too large for a buffer.
func (t *Translator) arrayLayout(element *layout, length uint32) *layout {
	if element == nil || uint64(length)*uint64(element.registers()) > maxConstants {
		return nil
	}
	l := t.memory.layouts.new()
	l.size = (length-1)*element.registers()*registerBytes + element.size
	l.element, l.length = element, length
	return l
}

// layoutOf returns nil for a type that Vulkan cannot lay out as Direct3D does.
func (t *Translator) layoutOf(typ *container.Type) *layout {
	l := t.elementLayout(typ)
	if typ.Elements > 0 {
		return t.arrayLayout(l, typ.Elements)
	}
	return l
}

func (t *Translator) elementLayout(typ *container.Type) *layout {
	if typ.Class == container.StructClass {
		return t.structLayout(typ.Members)
	}
	k, isNumber := kindOfScalar(typ.Scalar)
	if !isNumber || typ.Class > container.ColumnMatrix || typ.Rows-1 > 3 || typ.Columns-1 > 3 {
		return nil
	}
	registers, width := typ.Rows, typ.Columns
	if typ.Class == container.ColumnMatrix {
		registers, width = width, registers
	}
	switch {
	case registers == 1:
		return t.vectorLayout(k, width)
	case k != floats || width == 1:
		return t.arrayLayout(t.vectorLayout(k, width), registers)
	}
	return &layout{size: (registers-1)*registerBytes + 4*width, width: uint8(typ.Rows), columns: uint8(typ.Columns), isRowMajor: typ.Class != container.ColumnMatrix}
}

func kindOfScalar(s container.Scalar) (k kind, ok bool) {
	switch s.Stored() {
	case container.Float:
		return floats, true
	case container.Int:
		return ints, true
	}
	return uints, s.Stored() == container.Uint || s == container.Bool
}

func (t *Translator) structLayout(variables []container.Variable) *layout {
	l := new(layout)
	var free uint32
	for i := range variables {
		m := member{name: variables[i].Name, offset: variables[i].Offset, layout: t.layoutOf(&variables[i].Type)}
		if m.layout == nil || !m.isAligned() || m.offset < free || m.offset > maxConstants*registerBytes {
			return nil
		}
		l.members = append(l.members, m)
		l.size = m.offset + m.layout.size
		free = m.end()
	}
	if l.members == nil {
		return nil
	}
	return l
}

// appendRaw appends members that cover some bytes as plain registers, and a vector for the rest.
func (t *Translator) appendRaw(members []member, name string, k kind, offset, size uint32) []member {
	if whole := size / registerBytes; whole > 0 {
		members = append(members, member{name: name, offset: offset, layout: t.arrayLayout(t.vectorLayout(k, 4), whole)})
		offset += whole * registerBytes
	}
	if rest := size % registerBytes; rest > 0 {
		if size > registerBytes {
			name += "_last"
		}
		members = append(members, member{name: name, offset: offset, layout: t.vectorLayout(k, rest/4)})
	}
	return members
}

// appendMembers appends the members of a buffer, or none if its description makes no sense.
func (t *Translator) appendMembers(members []member, buffer *container.Buffer) []member {
	before, variables := len(members), buffer.Variables
	slices.SortStableFunc(variables, func(a, b container.Variable) int { return int(a.Offset) - int(b.Offset) })
	for i := range variables {
		v := &variables[i]
		next := uint32(maxConstants * registerBytes)
		if i+1 < len(variables) {
			next = min(next, variables[i+1].Offset)
		}
		if uint64(v.Offset)+uint64(v.Size) > uint64(next) || (v.Offset|v.Size)%4 != 0 {
			return slices.Delete(members, before, len(members))
		}
		m := member{name: v.Name, offset: v.Offset, layout: t.layoutOf(&v.Type), initial: v.Default}
		switch {
		case m.layout != nil && m.isAligned() && m.end() <= next:
			members = append(members, m)
		case v.Offset%registerBytes != 0 && v.Offset%registerBytes+v.Size > registerBytes:
			return slices.Delete(members, before, len(members))
		default:
			k, _ := kindOfScalar(v.Type.Scalar)
			members = t.appendRaw(members, v.Name, k, v.Offset, v.Size)
		}
	}
	return members
}

func (t *Translator) describeConstants(r *resource, in *tokens.Instruction) {
	var registers uint32
	if t.hasRanges() {
		registers = t.word(0)
	} else {
		registers = t.fixed(&in.Operands[0], 1)
	}
	if registers == 0 || registers > maxConstants {
		registers = maxConstants // it did not say
	}
	if isIndexed := in.Bits(11, 1) != 0; isIndexed {
		registers = max(registers, min(t.options.ConstantRegisters, maxConstants))
	}

	all, first := t.memory.members, len(t.memory.members)
	name, covered := r.name, uint32(0)
	if buffer := t.bufferNamed(r.name); buffer != nil {
		all = t.appendMembers(all, buffer)
	}
	if len(all) > first {
		name += "_rest"
		covered = (all[len(all)-1].end() + registerBytes - 1) / registerBytes
	}
	if covered < registers {
		all = t.appendRaw(all, name, floats, covered*registerBytes, (registers-covered)*registerBytes)
	}
	t.memory.members = all
	members := all[first:]
	r.constants.members = members
	r.class = spirv.StorageClassUniform
	r.typ = t.declareStruct(members)
	t.decorate(r.typ, spirv.DecorationBlock)
	t.b.Name(r.typ, r.name)
	for i := range members {
		if text := defaultOf(&members[i]); text != "" {
			t.note(r.typ, i, "@default", text)
		}
	}
}

// defaultOf spells the initial value of a scalar, a vector or a matrix, as @default would.
func defaultOf(m *member) string {
	l := m.layout
	if l.width == 0 || uint32(len(m.initial)) < l.size {
		return ""
	}
	var words []string
	for column := range uint32(max(l.columns, 1)) {
		for row := range uint32(l.width) {
			at := column*registerBytes + 4*row
			if l.isRowMajor {
				at = row*registerBytes + 4*column
			}
			bits := binary.LittleEndian.Uint32(m.initial[at:])
			switch {
			case l.kind == ints:
				words = append(words, strconv.Itoa(int(int32(bits))))
			case l.kind == uints:
				words = append(words, strconv.FormatUint(uint64(bits), 10))
			case bits&floatInfinity == floatInfinity:
				return ""
			default:
				words = append(words, strconv.FormatFloat(float64(math.Float32frombits(bits)), 'g', -1, 32))
			}
		}
	}
	return strings.Join(words, " ")
}

func (t *Translator) declareStruct(members []member) spirv.ID {
	const most = 16383 // SPIR-V's limit
	if len(members) > most {
		t.fail("a struct or a buffer has over %d members", most)
	}
	types := make([]spirv.ID, 0, 8)
	for i := range members {
		types = append(types, t.declareLayout(members[i].layout))
	}
	id := t.b.Struct(types...)
	for i, m := range members {
		t.b.MemberName(id, i, m.name)
		t.decorateMember(id, i, spirv.DecorationOffset, m.offset)
		inner := m.layout
		for inner.element != nil {
			inner = inner.element
		}
		if inner.columns == 0 {
			continue
		}
		order := spirv.DecorationColMajor
		if inner.isRowMajor {
			order = spirv.DecorationRowMajor
		}
		t.decorateMember(id, i, order)
		t.decorateMember(id, i, spirv.DecorationMatrixStride, registerBytes)
	}
	return id
}

func (t *Translator) declareLayout(l *layout) spirv.ID {
	switch {
	case l.element != nil:
		return t.b.Array(t.declareLayout(l.element), int(l.length), int(l.element.registers()*registerBytes))
	case l.members != nil:
		return t.declareStruct(l.members)
	case l.columns > 0:
		return t.b.Matrix(t.typeOf(floats, l.width), int(l.columns))
	}
	return t.typeOf(l.kind, l.width)
}
