package values

import (
	"fmt"
	"slices"

	"github.com/sinter/sinter/internal/spv/notes"
	"github.com/sinter/sinter/reflect"
	"github.com/sinter/sinter/spirv"
)

// Decode returns a value in a form that Encode takes: a Go number or bool of
// the scalar's own type, a []float32 for a vector or a matrix of floats, a
// map[string]any for a struct, and otherwise a []any.
func (s Slot) Decode(block []byte) any {
	switch t := s.scalar(); {
	case s.isScalar():
		return GoValue(s.Scalar(block))
	case s.Type.Kind == reflect.KindStruct:
		members := make(map[string]any, s.parts())
		for i, m := range s.Type.Members {
			members[m.Name] = s.part(i).Decode(block)
		}
		return members
	case s.Type.Kind != reflect.KindArray && t.IsFloat() && t.Width <= 32:
		var numbers []float32
		for part := range s.scalars {
			numbers = append(numbers, float32(part.Scalar(block).Float()))
		}
		return numbers
	}
	list := make([]any, s.length(len(block)))
	for i := range list {
		list[i] = s.part(i).Decode(block)
	}
	return list
}

// GoValue returns a scalar as the nearest Go type.
func GoValue(v spirv.Scalar) any {
	wide := v.Type.Width > 32
	switch {
	case v.Type.Kind == spirv.ScalarBool:
		return v.Bool()
	case v.Type.IsFloat() && wide:
		return v.Float()
	case v.Type.IsFloat():
		return float32(v.Float())
	case v.Type.Kind == spirv.ScalarInt && wide:
		return v.Int()
	case v.Type.Kind == spirv.ScalarInt:
		return int32(v.Int())
	case wide:
		return v.Bits
	}
	return uint32(v.Bits)
}

// EncodeText writes the value of a @default annotation: a colour, every number
// in order, or one that fills the value, or a matrix's diagonal. An array may
// instead have the value of one element, for all.
func (s Slot) EncodeText(block []byte, text string) error {
	w := writer{block: block}
	return w.writeWords(s, notes.Words(text))
}

func (w *writer) writeWords(s Slot, words []string) error {
	if len(words) == 1 && words[0][0] == '#' && s.takesColor() {
		return w.writeHex(s, words[0])
	}
	count := 0
	for range s.scalars {
		count++
	}
	switch {
	case len(words) == count:
	case s.Type.Kind == reflect.KindArray:
		for i := range s.parts() {
			if err := w.writeWords(s.part(i), words); err != nil {
				return err
			}
		}
		return nil
	case len(words) == 1 && s.Type.Kind == reflect.KindMatrix:
		diagonal, rows := words[0], s.part(0).parts()
		words = slices.Repeat([]string{"0"}, count)
		for i := range min(rows, s.parts()) {
			words[i*rows+i] = diagonal
		}
	case len(words) == 1:
		words = slices.Repeat(words, count)
	default:
		return fmt.Errorf("it has %d values, and %s takes %d", len(words), a(s.Type), count)
	}
	for part := range s.scalars {
		if err := w.writeWord(part, words[0]); err != nil {
			return err
		}
		words = words[1:]
	}
	return nil
}

func (w *writer) writeWord(s Slot, word string) error {
	if word == "true" || word == "false" {
		return w.put(s, boolean(word == "true"))
	}
	v, err := s.scalar().Parse(word)
	switch {
	case err != nil:
		return err
	case v.Type.IsFloat():
		return w.put(s, float(v.Float()))
	case v.Type.Kind == spirv.ScalarInt:
		return w.put(s, signed(v.Int()))
	}
	return w.put(s, natural(v.Bits))
}
