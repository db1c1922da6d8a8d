package spv

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/sinter/sinter/spirv"
)

// Spell spells a type or a constant for a message, much as GLSL would. A struct
// that has a name is spelt by that alone.
func (x *Index) Spell(id spirv.ID) string {
	s := speller{Index: x}
	return s.spell(id)
}

// SpellWithMembers is [Index.Spell], with the members of every struct.
func (x *Index) SpellWithMembers(id spirv.ID) string {
	s := speller{Index: x, showsMembers: true}
	return s.spell(id)
}

// SpellStored spells a type for a signature note, which is a stored format: the
// result must never change. written is the source's name for the type, less any
// arrays, and serves for the opaque types, which have only one name. A text that
// passes maxBytes is left unfinished, for the caller to refuse.
func (x *Index) SpellStored(id spirv.ID, written string, maxBytes int) string {
	s := speller{Index: x, showsMembers: true, isStored: true, maxBytes: maxBytes}
	s.write(id, written)
	return s.text.String()
}

// maxParts is where a message cuts short a type that is huge or refers to itself.
const maxParts = 100

type speller struct {
	*Index
	text         strings.Builder
	showsMembers bool
	parts        int // written so far
	// isStored asks for the spelling of signature notes, which maxBytes limits.
	isStored bool
	maxBytes int
}

func (s *speller) spell(id spirv.ID) string {
	s.write(id, "")
	return s.text.String()
}

func (s *speller) isFull() bool {
	if s.isStored {
		return s.text.Len() > s.maxBytes
	}
	return s.parts > maxParts
}

func (s *speller) write(id spirv.ID, written string) {
	s.parts++
	def := s.module.Def(id)
	numeric := numericName(s.module, def)
	switch op := def.Op(); {
	case s.isFull():
		s.text.WriteString("...")
	case numeric != "":
		s.text.WriteString(numeric)
	case s.isArray(def):
		s.writeArray(def, written)
	case op == spirv.OpTypeStruct:
		s.writeStruct(id)
	case op == spirv.OpTypeSampler:
		s.text.WriteString("sampler")
	case s.isStored && op == spirv.OpTypePointer:
		s.text.WriteString(s.Name(def.ID(3))) // a buffer reference
	case s.isStored:
		s.text.WriteString(written)
	default:
		s.describe(def)
	}
}

func (s *speller) isArray(def spirv.Inst) bool {
	return def.Op() == spirv.OpTypeArray || def.Op() == spirv.OpTypeRuntimeArray && !s.isStored
}

// writeArray writes the innermost element, and then the lengths from the outside in.
func (s *speller) writeArray(array spirv.Inst, written string) {
	element := array
	for s.isArray(element) {
		element = s.module.Def(element.ID(2))
	}
	s.write(element.Result(), written)
	for ; s.isArray(array) && !s.isFull(); array = s.module.Def(array.ID(2)) {
		s.text.WriteString("[")
		switch {
		case s.isStored:
			s.writeStoredLength(array.ID(3))
		case array.Op() == spirv.OpTypeArray:
			s.write(array.ID(3), "")
		}
		s.text.WriteString("]")
	}
}

// writeStoredLength writes nothing for an expression of specialisation constants,
// which the linker compares.
func (s *speller) writeStoredLength(id spirv.ID) {
	length := s.module.Def(id)
	specID, hasSpecID := s.Decoration(id, spirv.DecorationSpecId)
	switch {
	case hasSpecID:
		fmt.Fprintf(&s.text, "constant_id=%d", specID)
	case length.Op() == spirv.OpConstant:
		fmt.Fprint(&s.text, length[3])
	}
}

func (s *speller) writeStruct(id spirv.ID) {
	name := s.Name(id)
	if name != "" && !s.showsMembers {
		s.text.WriteString(name)
		return
	}
	if !s.isStored {
		name = cmp.Or(name, "struct")
	}
	s.text.WriteString(name + "{")
	for i, member := range s.Members(id) {
		if s.isFull() {
			break
		}
		if i > 0 {
			s.text.WriteString("; ")
		}
		s.write(member.Type, "opaque")
		if member.Name != "" {
			s.text.WriteString(" " + member.Name)
		}
	}
	s.text.WriteString("}")
}

// describe writes what only a message spells out.
func (s *speller) describe(def spirv.Inst) {
	switch def.Op() {
	case spirv.OpTypeVoid:
		s.text.WriteString("void")
	case spirv.OpTypePointer:
		class := spirv.StorageClass(def[2])
		if class != spirv.StorageClassFunction && class != spirv.StorageClassUniformConstant {
			fmt.Fprintf(&s.text, "%v pointer to ", class)
		}
		s.write(def.ID(3), "")
	case spirv.OpTypeImage:
		s.writeImage(def, false)
	case spirv.OpTypeSampledImage:
		s.writeImage(s.module.Def(def.ID(2)), true)
	case spirv.OpConstant, spirv.OpConstantTrue, spirv.OpConstantFalse:
		s.text.WriteString(SpellValue(s.module, def))
	case spirv.OpSpecConstant, spirv.OpSpecConstantTrue, spirv.OpSpecConstantFalse:
		specID, _ := s.Decoration(def.Result(), spirv.DecorationSpecId)
		fmt.Fprintf(&s.text, "constant_id %d (", specID)
		s.write(def.Type(), "")
		fmt.Fprintf(&s.text, ", default %s)", SpellValue(s.module, def))
	case spirv.OpSpecConstantOp:
		s.writeExpression(def)
	default:
		s.text.WriteString(strings.TrimPrefix(strings.TrimPrefix(def.Op().String(), "Op"), "Type"))
	}
}

// writeImage adds to the image's name what tells two of that name apart.
func (s *speller) writeImage(def spirv.Inst, combined bool) {
	texel, _ := s.module.ScalarType(def.ID(2))
	shape := ImageShape{
		Texel: texel, Dim: spirv.Dim(def.Word(3)), Combined: combined,
		Depth: def.Word(4) == 1, Arrayed: def.Word(5) != 0, Multisampled: def.Word(6) != 0, Storage: def.Word(7) == 2,
	}
	s.text.WriteString(shape.Name())
	if shape.Depth && !combined {
		s.text.WriteString(" (depth)")
	}
	format := spirv.ImageFormat(def.Word(8))
	if format != spirv.ImageFormatUnknown {
		s.text.WriteString(" (" + strings.ToLower(format.String()) + ")")
	}
}

func (s *speller) writeExpression(def spirv.Inst) {
	const firstOperand = 4
	at := s.module.Offset(def.Result())
	s.text.WriteString(strings.TrimPrefix(spirv.Op(def[3]).String(), "Op") + "(")
	for i := firstOperand; i < len(def) && !s.isFull(); i++ {
		if i > firstOperand {
			s.text.WriteString(", ")
		}
		if s.module.IsID(at + i) {
			s.write(def.ID(i), "")
		} else {
			fmt.Fprint(&s.text, def[i])
		}
	}
	s.text.WriteString(")")
}

// SpellValue spells the value of a scalar constant, or the default of a
// specialisation constant.
func SpellValue(m *spirv.Module, constant spirv.Inst) string {
	typ := m.Def(constant.Type())
	width, isSigned := typ.Word(2), typ.Word(3) != 0
	bits := uint64(constant.Word(3)) | uint64(constant.Word(4))<<32
	switch {
	case typ.Op() == spirv.OpTypeBool:
		return fmt.Sprint(constant.Op() == spirv.OpConstantTrue || constant.Op() == spirv.OpSpecConstantTrue)
	case typ.Op() == spirv.OpTypeFloat && width == 32:
		return fmt.Sprint(math.Float32frombits(uint32(bits)))
	case typ.Op() == spirv.OpTypeFloat && width == 64:
		return fmt.Sprint(math.Float64frombits(bits))
	case typ.Op() == spirv.OpTypeFloat:
		return fmt.Sprintf("%#x", bits)
	case isSigned && width <= 32:
		return fmt.Sprint(int32(bits))
	case isSigned:
		return fmt.Sprint(int64(bits))
	}
	return fmt.Sprint(bits)
}
