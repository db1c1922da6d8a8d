package values

import (
	"fmt"

	"github.com/sinter/sinter/reflect"
)

// Meaning spells a value's type with its ranges and colour marks, down through
// its structs. It leaves out where the bytes lie.
func (s Slot) Meaning() string {
	text := s.Type.String()
	if s.Ranged {
		text += fmt.Sprintf(" @range %v %v", float(s.Min), float(s.Max))
	}
	if s.IsColor() {
		text += " @color"
	}
	for s.Type.Kind == reflect.KindArray {
		s = s.part(0)
	}
	if s.Type.Kind != reflect.KindStruct {
		return text
	}
	text += " {"
	for i, m := range s.Type.Members {
		text += " " + m.Name + ": " + s.part(i).Meaning() + ";"
	}
	return text + " }"
}

// AppendLayout adds to a key where the value and its parts lie.
func (s Slot) AppendLayout(key []byte) []byte {
	key = fmt.Appendf(key, "%d,%d,%d,%t;", s.Offset, s.Type.Stride, s.matrixStride, s.rowMajor)
	switch s.Type.Kind {
	case reflect.KindArray:
		key = s.part(0).AppendLayout(key)
	case reflect.KindStruct:
		for i := range s.parts() {
			key = s.part(i).AppendLayout(key)
		}
	}
	return key
}
