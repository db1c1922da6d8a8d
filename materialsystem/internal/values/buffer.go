package values

import (
	"bytes"
	"fmt"
	goreflect "reflect"
	"slices"

	"github.com/sinter/sinter/reflect"
)

// Buffer is a storage buffer's block, or a part of it. Its methods take the bytes
// of the whole buffer. It never changes.
type Buffer struct {
	// Whole is the name of the buffer that this is a part of, or "" if it is all of one.
	Whole       string
	block, part Slot
	initial     []byte
}

// BufferHolder puts a Buffer in a public struct that embeds it, out of its users' sight.
type BufferHolder struct{ buffer *Buffer }

func (h *BufferHolder) held() *Buffer { return h.buffer }

// Hold returns the holder of b.
func (b *Buffer) Hold() BufferHolder { return BufferHolder{b} }

// BufferOf returns the Buffer of a struct that embeds a [BufferHolder], or nil.
func BufferOf(holder interface{ held() *Buffer }) *Buffer { return holder.held() }

// NewBuffer returns the buffer of a block whose defaults are initial.
func NewBuffer(block Slot, initial []byte) *Buffer {
	block.plans = new(rowPlans)
	return &Buffer{block: block, part: block, initial: initial}
}

// IsPart is false for a whole buffer, and for nil.
func (b *Buffer) IsPart() bool { return b != nil && b.Whole != "" }

// Slot returns the place of the part.
func (b *Buffer) Slot() Slot { return b.part }

// list returns the block's only member, for which the buffer's name may stand, or else the part.
func (b *Buffer) list() Slot {
	if !b.IsPart() && b.block.parts() == 1 {
		return b.block.Member(0)
	}
	return b.part
}

// Follow returns the part that a path names in the whole buffer called name. A row
// may be as far in as a buffer can be long, if isFar is set.
func (b *Buffer) Follow(name, path string, isFar bool) (*Buffer, error) {
	from, reach := b.block, maxIndexed
	if path[0] == '[' {
		from = b.list()
	}
	if isFar {
		reach = MaxBytes
	}
	part, err := from.follow(path, reach)
	return &Buffer{Whole: name, block: b.block, part: part, initial: b.initial}, err
}

// Span returns the bytes of the part in a buffer of some size, as far as it has them.
func (b *Buffer) Span(size int) (from, to int) {
	if b.IsOpen() {
		return min(b.part.Offset, size), size
	}
	return min(b.part.Offset, size), min(b.part.End(), size)
}

// IsOpen reports whether a value for the part also gives the buffer its length.
func (b *Buffer) IsOpen() bool { return !b.IsPart() || b.part.isOpen() }

// Fit returns the least size of the buffer that reaches an offset. A shader counts
// only the whole strides of a runtime array.
func (b *Buffer) Fit(end int) int {
	size := max(end, int(b.block.Type.Size), len(b.initial))
	for i := range b.block.Type.Members {
		m := &b.block.Type.Members[i]
		if stride := int(m.Type.Stride); m.Type.Sizing == reflect.Unbounded && size > int(m.Offset) {
			size += (stride - (size-int(m.Offset))%stride) % stride
		}
	}
	return size
}

// Resize cuts a buffer's bytes to a size, or appends defaults up to it.
func (b *Buffer) Resize(data []byte, size int) []byte {
	data = slices.Grow(data, max(size-len(data), 0))
	if end := min(size, len(b.initial)); len(data) < end {
		data = append(data, b.initial[len(data):end]...)
	}
	return b.block.lengthen(data, size)[:size]
}

// CheckReach refuses a part so far past the end of a buffer that its index must be a mistake.
func (b *Buffer) CheckReach(size int) error {
	if gap := b.part.Offset - b.Fit(size); gap > maxIndexed {
		return fmt.Errorf("it is %d bytes past the end of the buffer, which has %d; set the whole buffer first", gap, size)
	}
	return nil
}

// slotFor returns the slot that values of a kind go to.
func (b *Buffer) slotFor(kind goreflect.Kind) Slot {
	if kind == goreflect.Slice || kind == goreflect.Array {
		return b.list()
	}
	return b.part
}

// Accepts says why no value of a Go type can fit, if none can.
func (b *Buffer) Accepts(t goreflect.Type) error {
	if t == goreflect.TypeFor[[]byte]() {
		return nil
	}
	s := b.slotFor(t.Kind())
	isList := t.Kind() == goreflect.Slice || t.Kind() == goreflect.Array && (s.isOpen() || t.Len() == s.parts())
	if isList && s.Type.Kind == reflect.KindArray {
		s, t = s.part(0), t.Elem()
	}
	if t.Size() > maxRowBytes {
		return nil // its first value will tell
	}
	return (&shape{slot: s}).add(s, t, 0)
}

// BufferWrite is a value that has been checked, and where it goes.
type BufferWrite struct {
	// From and To span the bytes that it sets. If the part is open, the buffer ends at To.
	From, To int
	// IsRaw says that the value is the bytes themselves.
	IsRaw bool

	buffer *Buffer
	slot   Slot
	value  goreflect.Value
	// isDense says that it leaves none of its numbers to the defaults.
	isDense bool
}

// Prepare checks a value, or the one that it points at. The value must not change
// until it has been applied. One made of numbers, arrays, slices and structs costs no
// allocation if it is a slice or is behind a pointer.
func (b *Buffer) Prepare(value any) (BufferWrite, error) {
	v := indirect(goreflect.ValueOf(value))
	w := BufferWrite{From: b.part.Offset, buffer: b, slot: b.slotFor(v.Kind()), value: v}
	isBytes := v.IsValid() && v.Type() == goreflect.TypeFor[[]byte]()
	switch size := b.block.Type.Size; {
	case isBytes && !b.IsPart() && uint64(v.Len()) < size:
		return w, fmt.Errorf("the buffer needs at least %d bytes, not %d", size, v.Len())
	case isBytes && (!b.IsPart() || !b.IsOpen() && w.From+v.Len() == b.part.End()):
		w.To, w.IsRaw, w.isDense = w.From+v.Len(), true, true
		return w, nil
	case size > MaxBytes:
		return w, fmt.Errorf("the buffer is over the limit of %d MiB", MaxBytes>>20)
	}
	var measure writer
	if err := measure.write(w.slot, v); err != nil {
		return w, err
	}
	if measure.end > MaxBytes {
		return w, fmt.Errorf("%d bytes is over the limit of %d MiB", measure.end, MaxBytes>>20)
	}
	if b.IsOpen() {
		w.To = b.Fit(max(measure.end, w.From))
	} else {
		w.To = b.part.End()
	}
	w.isDense = measure.filled == w.To-w.From
	return w, nil
}

// Apply puts the value in a buffer's bytes, which reach To. What a value for an open
// part leaves out takes its default, and the rest of another part stays.
func (w *BufferWrite) Apply(data []byte) {
	if w.buffer.IsOpen() && !w.isDense {
		w.buffer.Resize(data[:w.From:w.To], w.To)
	}
	w.overlay(data)
}

func (w *BufferWrite) overlay(data []byte) {
	switch {
	case w.IsRaw:
		copy(data[w.From:], w.value.Bytes())
	case len(data) > 0:
		_ = (&writer{block: data}).write(w.slot, w.value) // Prepare has checked it
	}
}

// Encode returns the bytes of a whole buffer for a value.
func (b *Buffer) Encode(value any) ([]byte, error) {
	w, err := b.Prepare(value)
	switch {
	case err != nil:
		return nil, err
	case w.IsRaw:
		return bytes.Clone(w.value.Bytes()), nil
	}
	data := make([]byte, w.To)
	w.Apply(data)
	return data, nil
}

// Grow lays a value over a buffer's bytes so far, which are nil at first, and
// lengthens them to hold it.
func (b *Buffer) Grow(data []byte, value any) ([]byte, error) {
	w, err := b.Prepare(value)
	switch {
	case err != nil:
		return nil, err
	case w.IsRaw && !b.IsPart():
		return bytes.Clone(w.value.Bytes()), nil
	}
	data = b.Resize(data, b.Fit(max(len(data), w.To)))
	w.overlay(data)
	return data, nil
}

// Decode is [Slot.Decode] for the part. A block that is one array gives that array.
func (b *Buffer) Decode(data []byte) (any, error) {
	s := b.list()
	if s.Type.Kind != reflect.KindArray {
		s = b.part
	}
	if len(data) < s.End() && !s.isOpen() {
		return nil, fmt.Errorf("it is past the end of the buffer, which has %d bytes", len(data))
	}
	return s.Decode(data), nil
}
