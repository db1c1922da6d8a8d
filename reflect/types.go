package reflect

import (
	"math"
	"math/bits"

	"github.com/sinter/sinter/spirv"
)

// maxSize is where sizes stop growing, so that sums of them cannot wrap.
const maxSize = 1 << 62

func product(a, b uint64) uint64 {
	if high, low := bits.Mul64(a, b); high == 0 && low < maxSize {
		return low
	}
	return maxSize
}

// notAType stands for whatever a module uses as a type without its being one.
var notAType = Type{locations: 1}

// typeOf returns the type that id declares, or an opaque one.
func (r *reflector) typeOf(id spirv.ID) *Type {
	if s := r.slots[id]; s.role() == roleType {
		return &r.out.types[s.index()]
	} else if s.role() == roleCommonType {
		return &commonTypes[s.index()]
	}
	return &notAType
}

func (r *reflector) addType(in spirv.Inst) {
	t := r.typeOf(in.ID(1))
	t.ID, t.locations = in.ID(1), 1
	switch in.Op() {
	case spirv.OpTypeBool, spirv.OpTypeInt, spirv.OpTypeFloat:
		if s, ok := r.m.ScalarType(t.ID); ok {
			t.setScalar(s)
		}
	case spirv.OpTypePointer:
		r.pointerType(t.ID)
		t.Elem, r.hasPointers = r.typeOf(in.ID(3)), true
	case spirv.OpTypeUntypedPointerKHR:
		r.pointerType(t.ID)
	case spirv.OpTypeVector:
		t.repeat(KindVector, r.typeOf(in.ID(2)), in[3])
	case spirv.OpTypeMatrix:
		t.repeat(KindMatrix, r.typeOf(in.ID(2)), in[3])
	case spirv.OpTypeArray, spirv.OpTypeRuntimeArray, spirv.OpTypeVectorIdEXT:
		r.arrayType(t, in)
	case spirv.OpTypeStruct:
		r.structType(t, in)
	case spirv.OpTypeImage:
		t.Kind, t.Scalar = KindImage, r.typeOf(in.ID(2)).Scalar
		t.Image = Image{
			Dim: spirv.Dim(in[3]), Format: imageFormat(spirv.ImageFormat(in[8])),
			Depth: in[4] == 1, Arrayed: in[5] != 0, Multisampled: in[6] != 0, Storage: in[7] == 2,
		}
	case spirv.OpTypeSampledImage:
		image := r.typeOf(in.ID(2))
		t.Kind, t.Scalar, t.Image = KindSampledImage, image.Scalar, image.Image
	case spirv.OpTypeSampler:
		t.Kind = KindSampler
	case spirv.OpTypeAccelerationStructureKHR:
		t.Kind = KindAccelerationStructure
	}
}

func (t *Type) setScalar(s spirv.ScalarType) {
	bytes := (s.Width + 7) / 8
	t.Kind, t.Scalar, t.Size, t.align, t.locations = KindScalar, s, uint64(bytes), bytes, 1
}

// repeat makes t a vector or a matrix, unless elem cannot be part of one.
func (t *Type) repeat(kind Kind, elem *Type, n uint32) {
	if t.Elem = elem; elem.Kind != kind-1 {
		return
	}
	t.Kind, t.Len, t.Scalar, t.Size = kind, n, elem.Scalar, product(uint64(n), elem.Size)
	t.align, t.locations = vectorAlignment(t.Scalar, n), 1
	if kind == KindMatrix {
		t.locations = clampLocations(uint64(max(n, 1)) * uint64(elem.locations))
	} else if t.Size > 16 {
		t.locations = 2
	}
}

// pointerType describes a buffer reference apart from its target, which is all
// that the types between its forward declaration and its definition need.
func (r *reflector) pointerType(id spirv.ID) {
	var d decorations
	r.describe(id, &d)
	t := r.typeOf(id)
	t.ID, t.Kind, t.Size, t.Stride, t.locations, t.align = id, KindPointer, 8, d.stride, 1, 8
}

func (r *reflector) arrayType(t *Type, in spirv.Inst) {
	var d decorations
	r.describe(t.ID, &d)
	t.Elem, t.Stride = r.typeOf(in.ID(2)), d.stride
	t.flags, t.align = t.Elem.flags&inherited, t.Elem.align
	if in.Op() == spirv.OpTypeRuntimeArray {
		t.Sizing = Unbounded
	} else {
		r.arrayLength(t, in.ID(3))
	}
	if in.Op() == spirv.OpTypeVectorIdEXT {
		t.repeat(KindVector, t.Elem, t.Len)
		return
	}
	t.Kind, t.Size = KindArray, product(uint64(t.Len), uint64(t.Stride))
	t.locations = clampLocations(uint64(max(t.Len, 1)) * uint64(t.Elem.locations))
	if t.Elem.flags&resizable != 0 {
		r.checkStride(t)
	}
}

func (r *reflector) arrayLength(t *Type, id spirv.ID) {
	if op := r.m.Def(id).Op(); op != spirv.OpConstant && op != spirv.OpConstantNull {
		t.Sizing = Specialized
		t.flags |= resizable
	}
	length, err := r.eval.Value(id)
	if n, ok := positive(length); ok {
		t.Len = n
	} else {
		r.badLength(t, length, err)
	}
}

// positive returns v if it can be a length.
func positive(v spirv.Value) (uint32, bool) {
	negative := v.Type.Kind == spirv.ScalarInt && v.Int() < 0
	return uint32(v.Bits), v.Type.IsInteger() && !v.Undefined && !negative && v.Bits-1 < math.MaxUint32
}

func (r *reflector) structType(t *Type, in spirv.Inst) {
	n := len(in) - 2
	members := r.members[:n:n]
	r.members = r.members[n:]
	t.Kind, t.Members = KindStruct, members
	locations := uint64(0)
	for i := range members {
		member := r.typeOf(spirv.ID(in[2+i]))
		members[i].Type, members[i].Access = member, ReadWrite
		t.flags |= member.flags & inherited
		locations += uint64(member.locations)
	}
	t.locations = clampLocations(max(locations, 1))
	laidOut := r.decorateStruct(t)
	for i := range members {
		m := &members[i]
		m.Size = m.sizeOf(m.Type)
		if end := min(uint64(m.Offset)+m.Size, maxSize); laidOut && end > t.Size {
			t.Size, t.lastMember = end, uint16(i)
		}
	}
	if laidOut {
		t.checkAlignments()
	}
	if laidOut && t.flags&resizable != 0 {
		r.checkOverlap(t)
	}
}

// sizeOf returns the size of t, which is m's type or an element of it.
func (m *Member) sizeOf(t *Type) uint64 {
	switch {
	case t.Kind != KindMatrix || m.MatrixStride == 0:
		return t.Size
	case m.RowMajor:
		return product(uint64(t.Elem.Len), uint64(m.MatrixStride))
	}
	return product(uint64(t.Len), uint64(m.MatrixStride))
}

// decorateStruct names t and its members, and reports whether they have offsets.
func (r *reflector) decorateStruct(t *Type) (laidOut bool) {
	members := t.Members
	for at := r.last[t.ID]; at != 0; at = r.next(at) {
		switch in := r.inst(at); {
		case in.Op() == spirv.OpMemberDecorate && uint(in[2]) < uint(len(members)):
			switch m := &members[in[2]]; spirv.Decoration(in[3]) {
			case spirv.DecorationOffset:
				m.Offset, laidOut = in.Word(4), true
			case spirv.DecorationMatrixStride:
				m.MatrixStride = in.Word(4)
			case spirv.DecorationRowMajor:
				m.RowMajor = true
			case spirv.DecorationNonWritable:
				m.Access &^= Write
			case spirv.DecorationNonReadable:
				m.Access &^= Read
			}
		case in.Op() == spirv.OpMemberName && uint(in[2]) < uint(len(members)):
			members[in[2]].Name, _ = in.Text(3)
		case in.Op() == spirv.OpName:
			t.Name, _ = in.Text(2)
		case in.Op() == spirv.OpDecorate && spirv.Decoration(in[2]) == spirv.DecorationBlock:
			t.Block = true
		case in.Op() == spirv.OpDecorate && spirv.Decoration(in[2]) == spirv.DecorationBufferBlock:
			t.Block = true
			t.flags |= bufferBlock
		}
	}
	return laidOut
}
