// Package values writes Go and TOML values into the bytes of a shader's block,
// and reads them back. Go values match by shape, so any maths library's do.
package values

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/sinter/sinter/internal/spell"
	"github.com/sinter/sinter/reflect"
	"github.com/sinter/sinter/spirv"
)

// Limits on a value.
const (
	MaxBytes = 256 << 20
	MaxDepth = 64
	// maxIndexed is how far a name may reach past the end of a runtime array, which then grows to there.
	maxIndexed = 1 << 20
)

// Slot is the place of a value in a block.
type Slot struct {
	Type   *reflect.Type
	Offset int
	// Range limits every number in the value, if Ranged is set.
	Ranged   bool
	Min, Max float64

	rules        *Rules
	tail         *tail
	plans        *rowPlans // nil outside a buffer
	matrixStride int
	rowMajor     bool
}

// Member returns a struct's member i.
func (s Slot) Member(i int) Slot {
	m := &s.Type.Members[i]
	s.Type, s.matrixStride, s.rowMajor = m.Type, int(m.MatrixStride), m.RowMajor
	s.Offset += int(m.Offset)
	if s.rules == nil || s.rules.Members == nil {
		return s.With(nil)
	}
	return s.With(s.rules.Members[i])
}

// scalar returns the type of a scalar, or of a vector's or a matrix's components.
func (s Slot) scalar() spirv.ScalarType {
	if s.Type.Kind == reflect.KindPointer {
		return spirv.ScalarType{Kind: spirv.ScalarUint, Width: 64}
	}
	return s.Type.Scalar
}

func (s Slot) isScalar() bool {
	return s.Type.Kind == reflect.KindScalar || s.Type.Kind == reflect.KindPointer
}

func (s Slot) isOpen() bool {
	return s.Type.Kind == reflect.KindArray && s.Type.Sizing == reflect.Unbounded
}

// parts counts members, elements, columns or components.
func (s Slot) parts() int {
	switch s.Type.Kind {
	case reflect.KindStruct:
		return len(s.Type.Members)
	case reflect.KindArray, reflect.KindMatrix, reflect.KindVector:
		return int(s.Type.Len)
	}
	return 0
}

// length is parts in a block of some size, which says how long a runtime array is.
func (s Slot) length(size int) int {
	if s.isOpen() && size >= s.part(0).End() {
		return 1 + (size-s.part(0).End())/int(s.Type.Stride)
	}
	return s.parts()
}

func (s Slot) part(i int) Slot {
	step := int(s.Type.Scalar.Width / 8)
	switch s.Type.Kind {
	case reflect.KindStruct:
		return s.Member(i)
	case reflect.KindArray:
		step = int(s.Type.Stride)
	case reflect.KindMatrix:
		if !s.rowMajor {
			step, s.matrixStride = s.matrixStride, 0
		}
	default:
		if s.rowMajor && s.matrixStride != 0 { // a column, spread over the rows
			step = s.matrixStride
		}
	}
	s.Type = s.Type.Elem
	s.Offset += i * step
	return s
}

// End returns the offset after the value's last byte.
func (s Slot) End() int {
	switch n := s.parts(); {
	case s.isScalar():
		return s.Offset + int(s.scalar().Width/8)
	case n == 0:
		return s.Offset
	case s.Type.Kind == reflect.KindStruct:
		end := s.Offset
		for i := range n {
			end = max(end, s.part(i).End())
		}
		return end
	default:
		return s.part(n - 1).End()
	}
}

// Weigh counts the value and all its parts, which is the work of visiting it. It
// refuses a type that has no byte layout, or is too large to walk. Nothing else
// in this package may be called on a slot that it refuses.
func (s Slot) Weigh() (int, error) {
	steps := 1 << 16
	return s.weigh(&steps, 0)
}

var errTooLarge = errors.New("its type is too large or too deeply nested")

func (s Slot) weigh(steps *int, depth int) (int, error) {
	if *steps--; *steps < 0 || depth > MaxDepth || s.Offset > MaxBytes || s.parts() > MaxBytes {
		return 0, errTooLarge
	}
	switch s.Type.Kind {
	case reflect.KindScalar, reflect.KindPointer:
		if w := s.scalar().Width; w == 8 || w == 16 || w == 32 || w == 64 {
			return 1, nil
		}
	case reflect.KindStruct:
		total := 1
		for i := range s.parts() {
			weight, err := s.part(i).weigh(steps, depth+1)
			if err != nil {
				return 0, err
			}
			total += weight
		}
		return total, nil
	case reflect.KindArray, reflect.KindMatrix, reflect.KindVector:
		weight, err := s.part(max(s.parts()-1, 0)).weigh(steps, depth+1)
		if err != nil {
			return 0, err
		}
		step := s.part(1).Offset - s.Offset
		if step == 0 || s.Type.Kind == reflect.KindArray && (weight > MaxDepth*step || s.part(0).End()-s.Offset > step) {
			return 0, fmt.Errorf("its %v has no room for its parts", s.Type)
		}
		if weight *= max(s.parts(), 1); weight > MaxBytes || step > MaxBytes {
			return 0, errTooLarge
		}
		return weight + 1, nil
	}
	return 0, fmt.Errorf("a block cannot hold a %v", s.Type)
}

// scalars yields every scalar in order, a matrix's column by column.
func (s Slot) scalars(yield func(Slot) bool) {
	s.visit(yield)
}

func (s Slot) visit(yield func(Slot) bool) bool {
	if s.isScalar() {
		return yield(s)
	}
	for i := range s.parts() {
		if !s.part(i).visit(yield) {
			return false
		}
	}
	return true
}

// HasWideScalars reports whether any number in the value has 64 bits.
func (s Slot) HasWideScalars() bool {
	return !s.visit(func(part Slot) bool { return part.scalar().Width < 64 })
}

func (s Slot) memberNames() []string {
	names := make([]string, len(s.Type.Members))
	for i, m := range s.Type.Members {
		names[i] = m.Name
	}
	return names
}

// named returns the position of a member or a component, or -1. An exact
// spelling wins over one in another letter case or, as in Go, without underscores.
func (s Slot) named(name string) int {
	found := -1
	if s.Type.Kind == reflect.KindVector && len(name) == 1 {
		if i := strings.Index("xyzwrgba", strings.ToLower(name)); i >= 0 && i%4 < s.parts() {
			found = i % 4
		}
	}
	for i, m := range s.Type.Members {
		if m.Name == name {
			return i
		}
		if found < 0 && (strings.EqualFold(m.Name, name) || strings.EqualFold(strings.ReplaceAll(m.Name, "_", ""), name)) {
			found = i
		}
	}
	return found
}

func (s Slot) noPart(name string) error {
	names := s.memberNames()
	if s.Type.Kind == reflect.KindVector {
		names = strings.Split("xyzw"[:min(s.parts(), 4)], "")
	}
	return fmt.Errorf("%s has no part %q%s", a(s.Type), name, spell.Choices(name, names))
}

// Follow returns the part of s that a path such as "[2].radius" names.
func (s Slot) Follow(path string) (Slot, error) { return s.follow(path, maxIndexed) }

// follow is Follow for a path that may go some bytes into a runtime array.
func (s Slot) follow(path string, reach int) (Slot, error) {
	for path != "" {
		if path[0] == '[' {
			limit := s.parts()
			if s.isOpen() {
				limit = max(reach/int(s.Type.Stride), 1)
			} else if s.Type.Kind == reflect.KindStruct {
				limit = 0
			}
			i, rest, err := Index(path, limit)
			if err != nil {
				return s, fmt.Errorf("%s %w", a(s.Type), err)
			}
			s, path = s.part(i), rest
			continue
		}
		end := strings.IndexAny(path[1:], ".[") + 1
		if end == 0 {
			end = len(path)
		}
		i := s.named(path[1:end])
		if i < 0 || path[0] != '.' {
			return s, s.noPart(strings.TrimPrefix(path[:end], "."))
		}
		s, path = s.part(i), path[end:]
	}
	return s, nil
}

// Index reads the "[i]" that starts a path, for i below n.
func Index(path string, n int) (i int, rest string, err error) {
	text, rest, closed := strings.Cut(path[1:], "]")
	i, err = strconv.Atoi(text)
	switch {
	case n == 0:
		return 0, "", errors.New("has no elements to index")
	case !closed || err != nil || i < 0 || i >= n:
		return 0, "", fmt.Errorf("has no element [%s]; the choices are [0] to [%d]", text, n-1)
	}
	return i, rest, nil
}

// a spells a type with its article.
func a(t *reflect.Type) string {
	name := t.String()
	if strings.IndexAny(name, "aeioAEIO") == 0 {
		return "an " + name
	}
	return "a " + name
}

// MatrixLayout returns the stride and the order of the value's matrices.
func (s Slot) MatrixLayout() (stride int, rowMajor bool) { return s.matrixStride, s.rowMajor }
