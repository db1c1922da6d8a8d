package values

import (
	"encoding/hex"
	"fmt"
	"image/color"
	"maps"
	goreflect "reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/sinter/sinter/internal/srgb"
	"github.com/sinter/sinter/reflect"
	"github.com/sinter/sinter/spirv"
)

// Encode writes a value into a block. After an error the block is unchanged.
func (s Slot) Encode(block []byte, value any) error {
	w, v := writer{}, goreflect.ValueOf(value)
	if err := w.write(s, v); err != nil {
		return err
	}
	if w.end > len(block) {
		return shortBlock(len(block), w.end)
	}
	w.block = block
	return w.write(s, v)
}

func shortBlock(has, needs int) error {
	return fmt.Errorf("the block has %d bytes, and the value needs %d", has, needs)
}

// writer stores values or, without a block, only checks and measures them.
type writer struct {
	block []byte
	end   int
	// filled counts the bytes, with their padding, of the rows that a plan gives in full.
	filled int
}

func (w *writer) put(s Slot, n number) error {
	v, err := s.convert(n)
	if w.end = max(w.end, s.End()); err == nil && w.block != nil {
		put(w.block, s.Offset, v)
	}
	return err
}

// indirect returns what a value's pointers and interfaces lead to.
func indirect(v goreflect.Value) goreflect.Value {
	for depth := 0; (v.Kind() == goreflect.Interface || v.Kind() == goreflect.Pointer) && depth < MaxDepth; depth++ {
		v = v.Elem()
	}
	return v
}

func (w *writer) write(s Slot, v goreflect.Value) error {
	v = indirect(v)
	switch n, isNumber := numberOf(v); {
	case !v.IsValid():
		return s.mismatch("nil")
	case isNumber && s.isScalar():
		return w.put(s, n)
	case s.plans != nil && w.writePlanned(s, v):
		return nil
	case s.takesColor() && v.Kind() == goreflect.String && strings.HasPrefix(v.String(), "#"):
		return w.writeHex(s, v.String())
	case s.takesColor() && isColorType(v.Type()):
		return w.writeColor(s, srgb.Straight(v.Interface().(color.Color)))
	case v.Kind() == goreflect.Map && v.Type().Key().Kind() == goreflect.String && !s.isScalar():
		return w.writeTable(s, v)
	}
	if err := s.checkColor(v); err != nil {
		return err
	}
	length := 0
	if v.Kind() == goreflect.Array || v.Kind() == goreflect.Slice {
		length = v.Len()
	}
	fits, err := s.match(v.Type(), length, func(part Slot, i int) error {
		if v.Kind() == goreflect.Struct {
			return w.write(part, v.Field(i))
		}
		return w.write(part, v.Index(i))
	})
	if !fits {
		return s.mismatch(Describe(v.Interface()))
	}
	return err
}

// match pairs the parts of a slot with the fields, or the length elements, of a
// Go type. It is the one rule of what fits by shape.
func (s Slot) match(t goreflect.Type, length int, pair func(part Slot, i int) error) (fits bool, err error) {
	if t.Kind() == goreflect.Struct {
		return s.matchFields(t, pair)
	}
	rows := 0
	switch kind := s.Type.Kind; {
	case t.Kind() != goreflect.Array && t.Kind() != goreflect.Slice, kind == reflect.KindStruct, s.isScalar():
		return false, nil
	case kind == reflect.KindMatrix && length == s.parts()*s.part(0).parts():
		rows = s.part(0).parts()
	case length != s.parts() && !s.isOpen():
		return false, nil
	}
	for i := range length {
		part := s.part(i)
		if rows > 0 {
			part = s.part(i / rows).part(i % rows)
		}
		if err := pair(part, i); err != nil {
			return true, inside("["+strconv.Itoa(i)+"]", err)
		}
	}
	return true, nil
}

func (s Slot) matchFields(t goreflect.Type, pair func(part Slot, i int) error) (fits bool, err error) {
	if s.Type.Kind != reflect.KindStruct && (s.Type.Kind != reflect.KindVector || isColorType(t)) {
		return false, nil
	}
	matched, components := 0, 0
	for i := range t.NumField() {
		field := t.Field(i)
		if !field.IsExported() {
			continue // padding
		}
		at := s.named(field.Name)
		if at < 0 {
			return s.Type.Kind == reflect.KindStruct, s.noPart(field.Name)
		}
		if err := pair(s.part(at), i); err != nil {
			return true, inside("."+field.Name, err)
		}
		matched, components = matched+1, components|1<<min(at, 16)
	}
	if s.Type.Kind == reflect.KindVector {
		return matched == s.parts() && components == 1<<matched-1, nil
	}
	return matched > 0, nil
}

func (w *writer) writeTable(s Slot, table goreflect.Value) error {
	entries := make(map[string]goreflect.Value, table.Len())
	for key, value := range table.Seq2() {
		entries[key.String()] = value
	}
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		i := s.named(name)
		if i < 0 {
			return s.noPart(name)
		}
		if err := w.write(s.part(i), entries[name]); err != nil {
			return inside("."+name, err)
		}
	}
	return nil
}

func (s Slot) takesColor() bool {
	return s.Type.Kind == reflect.KindVector && s.Type.Scalar.IsFloat() && (s.Type.Len == 3 || s.Type.Len == 4)
}

// isColorType reports a color.Color of integers. One of floats goes by its shape, as linear.
func isColorType(t goreflect.Type) bool {
	if t.Kind() != goreflect.Struct || t.NumMethod() == 0 || !t.Implements(goreflect.TypeFor[color.Color]()) {
		return false
	}
	return t.NumField() == 0 || t.Field(0).Type.Kind() != goreflect.Float32 && t.Field(0).Type.Kind() != goreflect.Float64
}

func (w *writer) writeHex(s Slot, text string) error {
	digits := text[1:]
	if len(digits) == 3 {
		digits = string([]byte{digits[0], digits[0], digits[1], digits[1], digits[2], digits[2]})
	}
	channels, err := hex.DecodeString(digits)
	if err != nil || len(channels) < 3 || len(channels) > s.parts() {
		return s.mismatch(strconv.Quote(text))
	}
	c := [4]uint16{3: 0xffff}
	for i, channel := range channels {
		c[i] = 257 * uint16(channel)
	}
	return w.writeColor(s, c)
}

func (w *writer) writeColor(s Slot, c [4]uint16) error {
	for i := range s.parts() {
		channel := float64(c[i]) / 0xffff
		if i < 3 {
			channel = srgb.Linear(channel)
		}
		if err := w.put(s.part(i), float(channel)); err != nil {
			return inside("."+"rgba"[i:i+1], err)
		}
	}
	return nil
}

// PartError is a fault in part of a value.
type PartError struct {
	Path string // such as "[2].radius"
	Err  error
}

func (e *PartError) Error() string { return e.Path + ": " + e.Err.Error() }
func (e *PartError) Unwrap() error { return e.Err }

func inside(step string, err error) error {
	if part, ok := err.(*PartError); ok { //nolint:errorlint // only this package's own, unwrapped
		return &PartError{step + part.Path, part.Err}
	}
	return &PartError{step, err}
}

// Named returns err, if there is one, as a fault in the value that has a name.
func Named(name string, err error) error {
	if err == nil {
		return nil
	}
	return inside(name, err)
}

func (s Slot) mismatch(got string) error {
	return fmt.Errorf("%s cannot take %s; give %s", a(s.Type), got, s.wants())
}

// wants says what would fit.
func (s Slot) wants() string {
	t, n := s.scalar(), s.parts()
	switch {
	case s.takesColor() && n == 3:
		return `a list of 3 numbers or "#rrggbb" (in Go, also a struct of X, Y, Z or of R, G, B)`
	case s.takesColor():
		return `a list of 4 numbers, "#rrggbb" or "#rrggbbaa" (in Go, also a struct of X, Y, Z, W or of R, G, B, A)`
	case s.Type.Kind == reflect.KindVector:
		return fmt.Sprintf("a list of %d numbers (in Go, also a struct of %s)", n, "X, Y, Z, W"[:min(max(3*n-2, 0), 10)])
	case s.Type.Kind == reflect.KindMatrix:
		return fmt.Sprintf("%d columns of %d numbers, or all %d column by column", n, s.part(0).parts(), n*s.part(0).parts())
	case s.isOpen():
		return fmt.Sprintf("a list of %v", s.Type.Elem)
	case s.Type.Kind == reflect.KindArray:
		return fmt.Sprintf("a list of %d of %v", n, s.Type.Elem)
	case s.Type.Kind == reflect.KindStruct:
		return "a table or a struct of " + strings.Join(s.memberNames(), ", ")
	case t.Kind == spirv.ScalarBool:
		return "true or false"
	}
	kind, low, high := "a whole number", natural(0), natural(1<<t.Width-1)
	if t.IsFloat() {
		kind = "a number"
	} else if t.Kind == spirv.ScalarInt {
		low, high = signed(-1<<(t.Width-1)), natural(high.bits>>1)
	}
	if s.Ranged {
		low, high = float(s.Min), float(s.Max)
	} else if t.IsFloat() {
		return kind
	}
	return fmt.Sprintf("%s from %v to %v", kind, low, high)
}

// Describe names a value for a message.
func Describe(value any) string {
	if n, ok := numberOf(goreflect.ValueOf(value)); ok {
		return n.String()
	}
	switch value := value.(type) {
	case nil:
		return "nil"
	case string:
		return fmt.Sprintf("the string %.60q", value)
	case []any:
		return fmt.Sprintf("a list of %d", len(value))
	case map[string]any:
		return "a table"
	}
	if v := goreflect.ValueOf(value); v.Kind() == goreflect.Slice {
		return fmt.Sprintf("a %T of length %d", value, v.Len())
	}
	return fmt.Sprintf("a %T", value)
}
