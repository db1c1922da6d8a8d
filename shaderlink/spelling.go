package shaderlink

import (
	"fmt"
	"math"
	"strings"

	"github.com/sinter/sinter/internal/typename"
	"github.com/sinter/sinter/spirv"
)

// declaration spells a function or a variable as GLSL would declare it, with
// its structs' members if members is set.
func (u *Unit) declaration(slot uint32, members bool) string {
	name := u.nameOf(slot)
	if signature := u.symbols[slot].signature; signature != "" {
		return signature.Spell(name, members)
	}
	s := speller{Unit: u, members: members}
	if u.isVariable(slot) {
		return s.spell(u.pointee(slot)) + " " + name
	}
	typ := u.module.Def(u.def(slot).ID(4))
	params := make([]string, len(typ)-3)
	for i := range params {
		params[i] = s.spell(typ.ID(3 + i))
	}
	return s.spell(typ.ID(2)) + " " + name + "(" + strings.Join(params, ", ") + ")"
}

// spell spells a type or a constant.
func (u *Unit) spell(id spirv.ID) string { return (&speller{Unit: u}).spell(id) }

func (u *Unit) spellMember(structure spirv.ID, member uint32) string {
	text := fmt.Sprintf("member %d", member)
	if name := u.debugName(structure, member); name != "" {
		text += fmt.Sprintf(" %q", name)
	}
	if offset, ok := u.decoration(structure, member, spirv.DecorationOffset); ok {
		text += fmt.Sprintf(" (offset %d)", offset)
	}
	return text
}

type speller struct {
	*Unit
	members bool
	spelt   int // parts so far; a cyclic or huge type is cut short
}

func (s *speller) spell(id spirv.ID) string {
	if s.spelt++; s.spelt > 100 {
		return "..."
	}
	def := s.module.Def(id)
	if name := typename.Numeric(s.module, def); name != "" {
		return name
	}
	switch def.Op() {
	case spirv.OpTypeVoid:
		return "void"
	case spirv.OpTypeArray, spirv.OpTypeRuntimeArray:
		return s.array(def)
	case spirv.OpTypeStruct:
		return s.structure(def)
	case spirv.OpTypePointer:
		class := spirv.StorageClass(def[2])
		if class == spirv.StorageClassFunction || class == spirv.StorageClassUniformConstant {
			return s.spell(def.ID(3))
		}
		return fmt.Sprintf("%v pointer to %s", class, s.spell(def.ID(3)))
	case spirv.OpTypeSampler:
		return "sampler"
	case spirv.OpTypeImage:
		return s.image(def, map[bool]string{true: "image", false: "texture"}[def[7] == 2])
	case spirv.OpTypeSampledImage:
		return s.image(s.module.Def(def.ID(2)), "sampler")
	case spirv.OpConstant, spirv.OpConstantTrue, spirv.OpConstantFalse:
		return s.value(def)
	case spirv.OpSpecConstant, spirv.OpSpecConstantTrue, spirv.OpSpecConstantFalse:
		number, _ := s.decoration(id, none, spirv.DecorationSpecId)
		return fmt.Sprintf("constant_id %d (%s, default %s)", number, s.spell(def.Type()), s.value(def))
	case spirv.OpSpecConstantOp:
		return s.expression(def)
	}
	return strings.TrimPrefix(strings.TrimPrefix(def.Op().String(), "Op"), "Type")
}

func (s *speller) array(def spirv.Inst) string {
	var lengths strings.Builder
	for {
		lengths.WriteString("[")
		if def.Op() == spirv.OpTypeArray {
			lengths.WriteString(s.spell(def.ID(3)))
		}
		lengths.WriteString("]")
		element := def.ID(2)
		if def = s.module.Def(element); def.Op() != spirv.OpTypeArray {
			return s.spell(element) + lengths.String()
		}
	}
}

func (s *speller) structure(def spirv.Inst) string {
	name := s.debugName(def.Result(), none)
	if name != "" && !s.members {
		return name
	} else if name == "" {
		name = "struct"
	}
	var members []string
	for i := 2; i < len(def) && s.spelt <= 100; i++ {
		members = append(members, strings.TrimSpace(s.spell(def.ID(i))+" "+s.debugName(def.Result(), uint32(i-2))))
	}
	return name + "{" + strings.Join(members, "; ") + "}"
}

func (s *speller) image(def spirv.Inst, kind string) string {
	texel, _ := s.module.ScalarType(def.ID(2))
	text := typename.Prefix(texel) + kind + spirv.Dim(def.Word(3)).String()
	for _, part := range []struct {
		word   int
		suffix string
	}{{6, "MS"}, {5, "Array"}, {4, "Shadow"}} {
		if def.Word(part.word) == 1 {
			text += part.suffix
		}
	}
	if format := spirv.ImageFormat(def.Word(8)); format != spirv.ImageFormatUnknown {
		text += " (" + strings.ToLower(format.String()) + ")"
	}
	return text
}

func (s *speller) value(def spirv.Inst) string {
	typ := s.module.Def(def.Type())
	bits := uint64(def.Word(3)) | uint64(def.Word(4))<<32
	switch width := typ.Word(2); {
	case typ.Op() == spirv.OpTypeBool:
		return fmt.Sprint(def.Op() == spirv.OpConstantTrue || def.Op() == spirv.OpSpecConstantTrue)
	case typ.Op() == spirv.OpTypeFloat && width == 32:
		return fmt.Sprint(math.Float32frombits(uint32(bits)))
	case typ.Op() == spirv.OpTypeFloat && width == 64:
		return fmt.Sprint(math.Float64frombits(bits))
	case typ.Op() == spirv.OpTypeFloat:
		return fmt.Sprintf("%#x", bits)
	case typ.Word(3) != 0 && width <= 32:
		return fmt.Sprint(int32(bits))
	case typ.Word(3) != 0:
		return fmt.Sprint(int64(bits))
	}
	return fmt.Sprint(bits)
}

func (s *speller) expression(def spirv.Inst) string {
	var operands []string
	at := s.module.Offset(def.Result())
	for i := 4; i < len(def) && s.spelt <= 100; i++ {
		if s.module.IsID(at + i) {
			operands = append(operands, s.spell(def.ID(i)))
		} else {
			operands = append(operands, fmt.Sprint(def[i]))
		}
	}
	return strings.TrimPrefix(spirv.Op(def[3]).String(), "Op") + "(" + strings.Join(operands, ", ") + ")"
}
