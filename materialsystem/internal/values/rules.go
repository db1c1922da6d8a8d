package values

import (
	"fmt"
	"math"
	goreflect "reflect"

	"github.com/sinter/sinter/internal/srgb"
	"github.com/sinter/sinter/reflect"
)

// Unlimited is the end of a range that has only its other end. Unlike infinity, JSON can hold it.
const Unlimited = math.MaxFloat32

// Rules is what annotations say of a value or, for an array, of each element.
type Rules struct {
	// Name and Source tell an error which declaration it is about.
	Name, Source string

	Ranged   bool
	Min, Max float64
	// IsLight marks a Color that may well be far above 1.
	Color, IsLight bool
	// Bool marks a uint that the source declares as a bool.
	Bool bool
	// Default is as [Slot.EncodeText] takes it, if HasDefault is set.
	Default    string
	HasDefault bool
	// Members is nil, or has the rules of each member of a struct, which may be nil.
	Members []*Rules
}

// With returns s under further rules. A value must be in every range around it.
func (s Slot) With(r *Rules) Slot {
	s.rules = r
	switch {
	case r == nil || !r.Ranged:
	case s.Ranged:
		s.Min = max(s.Min, r.Min)
		s.Max = min(s.Max, r.Max)
	default:
		s.Ranged, s.Min, s.Max = true, r.Min, r.Max
	}
	return s
}

// IsColor reports whether the value, or the array or vector that it is part of, is a colour.
func (s Slot) IsColor() bool { return s.rules != nil && s.rules.Color }

// IsBool reports whether the value is declared as a bool, or as an array or a vector of them.
func (s Slot) IsBool() bool { return s.rules != nil && s.rules.Bool }

// DefaultError is a default that its value cannot take.
type DefaultError struct {
	Rules *Rules
	Err   error
}

func (e *DefaultError) Error() string {
	return fmt.Sprintf("the @default of %s: %v", e.Rules.Name, e.Err)
}
func (e *DefaultError) Unwrap() error { return e.Err }

// WriteDefaults gives each part of the value the outermost default that covers
// it, or else the number nearest to zero in its range.
func (s Slot) WriteDefaults(block []byte) *DefaultError {
	switch r := s.rules; {
	case s.isOpen(): // see WithTail
	case r != nil && r.HasDefault:
		if err := s.EncodeText(block, r.Default); err != nil {
			return &DefaultError{r, err}
		}
	case r != nil && r.Members != nil:
		for i := range s.parts() {
			if err := s.part(i).WriteDefaults(block); err != nil {
				return err
			}
		}
	case s.Ranged:
		w := writer{block: block}
		for part := range s.scalars {
			_ = w.put(part, part.nearestZero()) // a range may hold no whole number
		}
	}
	return nil
}

func (s Slot) nearestZero() number {
	if s.scalar().IsFloat() {
		return float(min(max(0, s.Min), s.Max))
	}
	return float(min(max(0, math.Ceil(s.Min)), math.Floor(s.Max)))
}

// tail is the runtime array that ends a block.
type tail struct {
	offset  int
	element []byte // the defaults of one, with its padding
}

// WithTail returns a block whose runtime array, if it has one, grows by
// elements that hold their defaults.
func (s Slot) WithTail() (Slot, *DefaultError) {
	if s.parts() == 0 {
		return s, nil
	}
	array := s.part(s.parts() - 1)
	if !array.isOpen() || array.rules == nil || array.Type.Stride > maxIndexed {
		return s, nil
	}
	element := array.part(0)
	element.Offset = 0
	s.tail = &tail{array.Offset, make([]byte, array.Type.Stride)}
	return s, element.WriteDefaults(s.tail.element)
}

// lengthen returns a block of at least size bytes.
func (s Slot) lengthen(block []byte, size int) []byte {
	if s.tail != nil && size > s.tail.offset {
		block = append(block, make([]byte, max(s.tail.offset-len(block), 0))...)
		element := s.tail.element
		if written := (len(block) - s.tail.offset) % len(element); len(block) < size {
			block = append(block, element[written:min(len(element), written+size-len(block))]...)
		}
		// Whole elements follow, twice as many at each turn.
		start := len(block)
		block = append(block, element[:min(len(element), max(size-start, 0))]...)
		for len(block) < size {
			block = append(block, block[start:][:min(len(block)-start, size-len(block))]...)
		}
	}
	return append(block, make([]byte, max(size-len(block), 0))...)
}

func (s Slot) outOfRange(n number) error {
	switch {
	case s.Max == Unlimited:
		return fmt.Errorf("%v is below the minimum of %v", n, float(s.Min))
	case s.Min == -Unlimited:
		return fmt.Errorf("%v is above the maximum of %v", n, float(s.Max))
	}
	return fmt.Errorf("%v is outside the range %v to %v", n, float(s.Min), float(s.Max))
}

// mayTakeBytes reports a colour with no upper limit, and a Go type that a
// file's list or whole numbers come in. Go's floats are computed, and may be
// whole by chance.
func (s Slot) mayTakeBytes(t goreflect.Type) bool {
	if !s.IsColor() || s.Type.Kind != reflect.KindVector || s.Ranged && s.Max != Unlimited {
		return false
	}
	if t.Kind() != goreflect.Array && t.Kind() != goreflect.Slice {
		return false
	}
	kind := t.Elem().Kind()
	return kind == goreflect.Interface || goreflect.Int <= kind && kind <= goreflect.Uint64
}

// checkColor refuses a colour that is written from 0 to 255.
func (s Slot) checkColor(list goreflect.Value) error {
	if !s.mayTakeBytes(list.Type()) || list.Len() != s.parts() {
		return nil
	}
	channels := make([]float64, list.Len())
	for i := range channels {
		channels[i], _ = Number(list.Index(i).Interface())
	}
	if srgb.LooksLikeBytes(channels, s.rules.IsLight) {
		return srgb.ErrBytes
	}
	return nil
}
