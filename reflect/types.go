package reflect

import (
	"math"
	"math/bits"

	"github.com/sinter/sinter/internal/spv"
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
	t.align = vectorAlignment(t.Scalar, n)
	if kind == KindMatrix {
		t.locations = elem.locations.Times(n)
	} else {
		t.locations = spv.VectorLocations(uint32(t.Scalar.Width), n)
	}
}

// pointerType describes a buffer reference apart from its target, which is all
// that the types between its forward declaration and its definition need.
func (r *reflector) pointerType(id spirv.ID) {
	t := r.typeOf(id)
	t.ID, t.Kind = id, KindPointer
	t.Size, t.align, t.locations = 8, 8, 1
	t.Stride, _ = r.index.Decoration(id, spirv.DecorationArrayStride)
}

func (r *reflector) arrayType(t *Type, in spirv.Inst) {
	t.Elem = r.typeOf(in.ID(2))
	t.Stride, _ = r.index.Decoration(t.ID, spirv.DecorationArrayStride)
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
	t.locations = t.Elem.locations.Times(t.Len)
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
	var locations spv.Locations
	for i := range members {
		member := r.typeOf(spirv.ID(in[2+i]))
		members[i].Type, members[i].Access = member, ReadWrite
		t.flags |= member.flags & inherited
		locations = locations.Plus(member.locations)
	}
	t.locations = max(locations, 1)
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
	for _, in := range r.index.Attachments(t.ID) {
		switch {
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
		case in.Op() == spirv.OpName && t.Name == "":
			t.Name, _ = in.Text(2)
		case spv.Decorates(in, spirv.DecorationBlock):
			t.Block = true
		case spv.Decorates(in, spirv.DecorationBufferBlock):
			t.Block = true
			t.flags |= bufferBlock
		}
	}
	return laidOut
}
