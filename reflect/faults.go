package reflect

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/sinter/sinter/spirv"
)

// fault is why a type cannot exist at the constants' values. It waits until a
// variable turns out to have the type, so that the error can name that.
type fault struct {
	reason string
	// harmless is set if only a default causes it and no engine sees the type,
	// as with shared memory sized by the workgroup's size divided by 32.
	harmless bool
}

func (r *reflector) addFault(t *Type, harmless bool, format string, args ...any) {
	if r.faults == nil {
		r.faults = map[*Type]fault{}
	}
	t.flags |= faulty
	r.faults[t] = fault{fmt.Sprintf(format, args...), harmless}
}

func (r *reflector) badLength(t *Type, length spirv.Value, err error) {
	switch {
	case err != nil:
		r.addFault(t, true, "the array's length is unknown: %v", err)
	case !length.Type.IsInteger():
		r.addFault(t, false, "the array's length is not an integer")
	case length.Undefined:
		r.addFault(t, length.Open, "the array's length is undefined, as after a division by zero")
	default:
		r.addFault(t, length.Open, "the array has length %v, and a length must be from 1 to 4294967295", length.Scalar)
	}
}

// extent is the size of t, which is m's type or an element of it, without the
// padding after an array's last element: scalar layout lets others use that.
func (m *Member) extent(t *Type) uint64 {
	var before uint64
	for ; t.Kind == KindArray && t.Len > 0; t = t.Elem {
		before = min(before+product(uint64(t.Len-1), uint64(t.Stride)), maxSize)
	}
	if t.Kind == KindStruct && t.Size > 0 {
		last := &t.Members[t.lastMember]
		return min(before+uint64(last.Offset)+last.extent(last.Type), maxSize)
	}
	return before + m.sizeOf(t)
}

func (r *reflector) checkStride(t *Type) {
	if size := new(Member).extent(t.Elem); t.Stride != 0 && t.Len != 1 && size > uint64(t.Stride) && t.flags&faulty == 0 {
		r.addFault(t, false, "each %v takes %d bytes and overlaps the next (stride %d); specialising never changes a stride",
			t.Elem, size, t.Stride)
	}
}

func (r *reflector) checkOverlap(t *Type) {
	order := make([]int, len(t.Members))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(t.Members[a].Offset, t.Members[b].Offset) })
	for i := 1; i < len(order) && t.flags&faulty == 0; i++ {
		m, next := &t.Members[order[i-1]], &t.Members[order[i]]
		if m.Type.flags&resizable == 0 {
			continue
		}
		if start := uint64(m.Offset); start+m.extent(m.Type) > uint64(next.Offset) {
			r.addFault(t, false, "%s (ends at %d) overlaps %s (offset %d); specialising never moves an offset, so put the array last",
				t.memberLabel(order[i-1]), start+m.Size, t.memberLabel(order[i]), next.Offset)
		}
	}
}

func (t *Type) memberLabel(i int) string {
	return cmp.Or(t.Members[i].Name, fmt.Sprintf("member %d", i))
}

// explain finds the fault inside a faulty type, and the path to it.
func (r *reflector) explain(t *Type) string {
	path := ""
	for {
		if f, ok := r.faults[t]; ok {
			return path + f.reason
		}
		if t.Kind != KindStruct {
			t = t.Elem
			continue
		}
		i := slices.IndexFunc(t.Members, func(m Member) bool { return m.Type.flags&faulty != 0 })
		path, t = path+t.memberLabel(i)+": ", t.Members[i].Type
	}
}

// remainingFault reports a fault that no variable has answered for, such as one
// behind a buffer reference or in a function's local array.
func (r *reflector) remainingFault() error {
	if r.faults == nil {
		return nil
	}
	for i := range r.out.types {
		t := &r.out.types[i]
		if t.Kind == KindPointer && t.Elem != nil && t.Elem.flags&faulty != 0 {
			return r.errorf("buffer reference %v: %s", t.Elem, r.explain(t.Elem))
		}
	}
	for i := range r.out.types {
		t := &r.out.types[i]
		if f, ok := r.faults[t]; ok && !f.harmless {
			return r.errorf("%s: %s", r.holder(t), f.reason)
		}
	}
	return nil
}

// holder names a variable of type t, or else the type.
func (r *reflector) holder(t *Type) string {
	for _, in := range r.m.Insts(r.m.All()) {
		if in.Op().IsVariable() && r.m.Pointee(in) == t.ID {
			var d decorations
			if r.describe(in.ID(2), &d); d.name != "" {
				return "variable " + d.name
			}
		}
	}
	if t.Kind == KindArray {
		return fmt.Sprintf("type %%%d, an array of %v", t.ID, t.Elem)
	}
	return "type " + t.String()
}
