package values

import (
	"encoding/binary"
	"fmt"
	"math"
	goreflect "reflect"
	"unsafe"

	"github.com/sinter/sinter/reflect"
	"github.com/sinter/sinter/spirv"
)

// Plan writes values of one Go type into one slot, by a list of moves that is
// worked out once.
type Plan[T any] struct {
	shape
	end int
	// length is that of the slice that T is, or -1 if T is no slice.
	length int
	// low and high bound the float32 values that need no closer look.
	low, high float32
	// floats is the number of moves if together they are one copy, as for most vectors, and otherwise 0.
	floats int
}

// shape is how the numbers of a Go type go into a slot.
type shape struct {
	slot  Slot
	moves []move
	// dynamic is set if the type has no fixed shape, as a string or a map has not.
	dynamic bool
}

type move struct {
	from uintptr
	to   int
	kind goreflect.Kind
	// slot is nil from a float32 to a float, which is a copy.
	slot *Slot
}

// NewPlan returns the plan for T, or says why no value of T can fit.
func NewPlan[T any](s Slot) (*Plan[T], error) {
	p := &Plan[T]{shape: shape{slot: s}, end: s.End(), length: -1, low: float32(math.Inf(-1)), high: float32(math.Inf(1))}
	if s.Ranged {
		p.low, p.high = float32(s.Min), float32(s.Max)
	}
	t := goreflect.TypeFor[T]()
	if t.Kind() == goreflect.Slice && s.Type.Kind != reflect.KindMatrix {
		p.length = s.parts()
		return p, p.addParts(s, t, p.length, 0)
	}
	if err := p.add(s, t, 0); err != nil {
		return p, err
	}
	if p.isOneCopy() {
		p.floats = len(p.moves)
	}
	return p, nil
}

// isOneCopy reports whether the value is float32s that lie side by side, in Go and in the slot.
func (p *shape) isOneCopy() bool {
	for i, m := range p.moves {
		if m.slot != nil || m.from != uintptr(4*i) || m.to != p.slot.Offset+4*i {
			return false
		}
	}
	return !p.dynamic
}

func (p *shape) add(s Slot, t goreflect.Type, from uintptr) error {
	switch kind := t.Kind(); {
	case kind == goreflect.Float32 && s.isScalar() && s.scalar() == spirv.ScalarType{Kind: spirv.ScalarFloat, Width: 32} &&
		s.Ranged == p.slot.Ranged && s.Min == p.slot.Min && s.Max == p.slot.Max: // a struct's member may have its own range
		p.moves = append(p.moves, move{from, s.Offset, kind, nil})
	case kind == goreflect.Bool && s.isScalar() && takesBool(s.scalar()),
		goreflect.Int <= kind && kind <= goreflect.Uintptr && s.isScalar(),
		(kind == goreflect.Float32 || kind == goreflect.Float64) && s.isScalar() && s.scalar().IsFloat():
		p.moves = append(p.moves, move{from, s.Offset, kind, &s})
	case kind == goreflect.Interface, kind == goreflect.Pointer,
		(kind == goreflect.Slice || kind == goreflect.Map) && !s.isScalar(),
		(kind == goreflect.String || isColorType(t)) && s.takesColor():
		p.dynamic = true
	case kind == goreflect.Array:
		return p.addParts(s, t, t.Len(), from)
	default:
		return p.addParts(s, t, 0, from)
	}
	return nil
}

func (p *shape) addParts(s Slot, t goreflect.Type, length int, from uintptr) error {
	p.dynamic = p.dynamic || s.mayTakeBytes(t)
	fits, err := s.match(t, length, func(part Slot, i int) error {
		if t.Kind() == goreflect.Struct {
			return p.add(part, t.Field(i).Type, from+t.Field(i).Offset)
		}
		return p.add(part, t.Elem(), from+uintptr(i)*t.Elem().Size())
	})
	if !fits {
		return s.mismatch(fmt.Sprintf("a %v", t))
	}
	return err
}

// Encode is [Slot.Encode]. It allocates nothing if T has a fixed shape or is a
// slice of such a type, and the value fits.
func (p *Plan[T]) Encode(block []byte, value T) error {
	base := unsafe.Pointer(&value)
	usual := !p.dynamic && len(block) >= p.end
	if usual && p.floats > 0 && p.areInRange(unsafe.Slice((*float32)(base), p.floats)) {
		copy(block[p.slot.Offset:], unsafe.Slice((*byte)(base), 4*p.floats))
		return nil
	}
	if p.length >= 0 {
		header := *(*[]byte)(base) // every slice has this layout
		base = unsafe.Pointer(unsafe.SliceData(header))
		usual = usual && len(header) == p.length
	}
	if !usual || !p.fits(base) {
		return p.slot.Encode(block, value) // slower, and it words the error
	}
	for _, m := range p.moves {
		if from := unsafe.Add(base, m.from); m.slot == nil {
			binary.LittleEndian.PutUint32(block[m.to:], *(*uint32)(from))
		} else {
			v, _ := m.slot.convert(load(from, m.kind))
			put(block, m.to, v)
		}
	}
	return nil
}

func (p *Plan[T]) areInRange(floats []float32) bool {
	for _, f := range floats {
		if !p.isInRange(f) {
			return false
		}
	}
	return true
}

// isInRange is false for NaN too.
func (p *Plan[T]) isInRange(f float32) bool { return p.low <= f && f <= p.high }

func (p *Plan[T]) fits(base unsafe.Pointer) bool {
	for _, m := range p.moves {
		if from := unsafe.Add(base, m.from); m.slot == nil {
			if !p.isInRange(*(*float32)(from)) {
				return false
			}
		} else if _, err := m.slot.convert(load(from, m.kind)); err != nil {
			return false
		}
	}
	return true
}

func load(from unsafe.Pointer, kind goreflect.Kind) number {
	switch kind {
	case goreflect.Bool:
		return boolean(*(*bool)(from))
	case goreflect.Float32:
		return float(float64(*(*float32)(from)))
	case goreflect.Float64:
		return float(*(*float64)(from))
	case goreflect.Int:
		return signed(int64(*(*int)(from)))
	case goreflect.Int8:
		return signed(int64(*(*int8)(from)))
	case goreflect.Int16:
		return signed(int64(*(*int16)(from)))
	case goreflect.Int32:
		return signed(int64(*(*int32)(from)))
	case goreflect.Int64:
		return signed(*(*int64)(from))
	case goreflect.Uint8:
		return natural(uint64(*(*uint8)(from)))
	case goreflect.Uint16:
		return natural(uint64(*(*uint16)(from)))
	case goreflect.Uint32:
		return natural(uint64(*(*uint32)(from)))
	case goreflect.Uint64:
		return natural(*(*uint64)(from))
	}
	return natural(uint64(*(*uint)(from)))
}
