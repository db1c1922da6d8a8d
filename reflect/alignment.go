package reflect

import "github.com/sinter/sinter/spirv"

// No capability says that a module uses scalar layout, or std430 in a uniform
// block, though a device needs a feature for each. This file tells from the
// offsets, by "Offset and Stride Assignment" in the Vulkan specification, with
// the relaxed placing of vectors that Vulkan 1.1 allows.

func vectorAlignment(s spirv.ScalarType, components uint32) uint8 {
	if components == 2 {
		return (s.Width + 7) / 8 * 2
	}
	return (s.Width + 7) / 8 * 4
}

// alignment returns the base alignment of m, and the bits set in any of its strides.
func (m *Member) alignment() (align uint8, strides uint32) {
	t := m.Type
	for ; t.Kind == KindArray; t = t.Elem {
		strides |= t.Stride
	}
	switch {
	case t.Kind != KindMatrix:
		return max(t.align, 1), strides
	case m.RowMajor:
		return t.align, strides | m.MatrixStride
	}
	return t.Elem.align, strides | m.MatrixStride
}

// checkAlignments gives a struct its alignment, and flags the layouts that it breaks.
func (t *Type) checkAlignments() {
	for i := range t.Members {
		m := &t.Members[i]
		align, strides := m.alignment()
		t.align = max(t.align, align)
		if kind := m.Type.Kind; kind < KindMatrix || kind > KindStruct {
			if kind == KindVector && m.straddles() {
				t.flags |= breaksStd140 | breaksStd430
			}
			continue
		}
		if t.fits(i, max(uint32(align), 16), strides) {
			continue
		}
		if t.flags |= breaksStd140; !t.fits(i, uint32(align), strides) {
			t.flags |= breaksStd430
		}
	}
}

// straddles reports whether a vector crosses a multiple of 16 bytes without need.
func (m *Member) straddles() bool {
	start := uint64(m.Offset % 16)
	return start != 0 && start+m.Size > 16
}

// fits reports whether a matrix, an array or a struct keeps to an alignment, and
// the member after it out of its padding.
func (t *Type) fits(member int, align, strides uint32) bool {
	m, mask := &t.Members[member], uint64(align-1)
	if uint64(m.Offset|strides)&mask != 0 {
		return false
	}
	if member+1 == len(t.Members) {
		return true
	}
	start, next := uint64(m.Offset), uint64(t.Members[member+1].Offset)
	if next <= start || next&mask == 0 {
		return true
	}
	return next >= (start+m.extent(m.Type)+mask)&^mask
}

// checkPointees notes the layouts of what buffer references point to.
func (r *reflector) checkPointees() {
	for i := 0; r.hasPointers && i < len(r.out.types); i++ {
		if t := &r.out.types[i]; t.Kind == KindPointer && t.Elem != nil {
			r.layouts |= t.Elem.flags & breaksStd430
		}
	}
}
