package values

import (
	"bytes"
	"slices"

	"github.com/sinter/sinter/reflect"
)

// Marked is a buffer's bytes, with a mark on each that has been set. With no marks, all have.
type Marked struct {
	Data  []byte
	IsSet []bool
}

// Mark says whether a span of the bytes has been set.
func (m *Marked) Mark(from, to int, isSet bool) {
	span := m.IsSet[from:to]
	for i := range span {
		span[i] = isSet
	}
}

// SameAs reports whether two buffers take the same values to the same bytes.
func (b *Buffer) SameAs(other *Buffer) bool {
	if b.block.Type == other.block.Type && b.block.rules == other.block.rules {
		return true
	}
	return b.block.Meaning() == other.block.Meaning() && bytes.Equal(b.block.AppendLayout(nil), other.block.AppendLayout(nil))
}

// Carry takes the values that are set in a buffer to b's layout, by their names, and
// leaves the rest at their defaults. It reports false if that would lose one that is
// not at its default.
func (b *Buffer) Carry(from *Buffer, old Marked) (carried Marked, fits bool) {
	c := carrier{to: b, old: old, defaults: from.Resize(nil, len(old.Data))}
	c.next.IsSet = []bool{}
	fits = c.reach(0) && c.carry(from.block, b.block)
	if old.IsSet == nil {
		c.next.IsSet = nil
	}
	return c.next, fits
}

type carrier struct {
	to        *Buffer
	old, next Marked
	defaults  []byte // in the old layout
}

// reach lengthens the new buffer to an offset.
func (c *carrier) reach(end int) bool {
	if end > MaxBytes {
		return false
	}
	size := c.to.Fit(max(end, len(c.next.Data)))
	c.next.IsSet = append(c.next.IsSet, make([]bool, size-len(c.next.Data))...)
	c.next.Data = c.to.Resize(c.next.Data, size)
	return true
}

// span returns the bytes of a part of the old buffer.
func (c *carrier) span(s Slot) (from, to int) {
	to = len(c.old.Data)
	if !s.isOpen() {
		to = min(s.End(), to)
	}
	return min(s.Offset, to), to
}

func (c *carrier) hasMarks(s Slot) bool {
	from, to := c.span(s)
	return c.old.IsSet == nil || slices.Contains(c.old.IsSet[from:to], true)
}

// canDrop reports whether a part with no place holds nothing that would be missed.
func (c *carrier) canDrop(s Slot) bool {
	from, to := c.span(s)
	for i := from; i < to; i++ {
		if c.old.Data[i] != c.defaults[i] && (c.old.IsSet == nil || c.old.IsSet[i]) {
			return false
		}
	}
	return true
}

func (c *carrier) carry(from, to Slot) bool {
	isStruct := from.Type.Kind == reflect.KindStruct
	switch {
	case from.isScalar() != to.isScalar(), isStruct != (to.Type.Kind == reflect.KindStruct):
		return c.canDrop(from)
	case from.isScalar():
		return c.carryScalar(from, to) || c.canDrop(from)
	}
	count := from.length(len(c.old.Data))
	if to.isOpen() && count > 0 && !c.reach(to.part(count-1).End()) {
		return false
	}
	for i := range count {
		part, at := from.part(i), i
		if isStruct {
			at = to.named(from.Type.Members[i].Name)
		}
		fits := true
		switch {
		case at < 0 || at >= to.parts() && !to.isOpen():
			fits = c.canDrop(part)
		case part.isOpen() || c.hasMarks(part):
			fits = c.carry(part, to.part(at))
		}
		if !fits {
			return false
		}
	}
	return true
}

func (c *carrier) carryScalar(from, to Slot) bool {
	if to.Encode(c.next.Data, from.Decode(c.old.Data)) != nil {
		return false
	}
	c.next.Mark(to.Offset, to.End(), true)
	return true
}
