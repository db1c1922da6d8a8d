package glsl

import (
	"strconv"
	"strings"

	"github.com/sinter/sinter/internal/spv/notes"
	"github.com/sinter/sinter/internal/typename"
	"github.com/sinter/sinter/spirv"
)

// signature takes directions from the source and types from the module, where
// mat2 and mat2x2, or float[N] and float[2], have become one.
func (e *editor) signature(s symbol) notes.Function {
	typ := e.m.Def(e.m.Def(s.id).ID(4))
	params := make([]string, len(s.Params))
	for i, p := range s.Params {
		id := typ.ID(3 + i)
		if pointer := e.m.Def(id); pointer.Op() == spirv.OpTypePointer && spirv.StorageClass(pointer[2]) != spirv.StorageClassPhysicalStorageBuffer {
			id = pointer.ID(3)
		}
		params[i] = p.Direction() + " " + e.spellType(id, p.Type.Name)
	}
	return notes.NewFunction(e.spellType(typ.ID(2), s.Result.Type.Name), params)
}

// spellType returns a type in GLSL. written is the source's name for it, less
// any arrays, and serves for the types that have only one name.
func (e *editor) spellType(id spirv.ID, written string) string {
	var b strings.Builder
	e.writeType(&b, id, strings.ReplaceAll(written, " ", ""))
	return b.String()
}

func (e *editor) writeType(b *strings.Builder, id spirv.ID, written string) {
	typ, arrays := e.m.Def(id), ""
	for ; typ.Op() == spirv.OpTypeArray; typ = e.m.Def(typ.ID(2)) {
		arrays += "[" + e.spellLength(typ.ID(3)) + "]"
	}
	switch name := typename.Numeric(e.m, typ); {
	case name != "":
		b.WriteString(name)
	case typ.Op() == spirv.OpTypeStruct:
		b.WriteString(e.names[typ.Result()] + "{")
		for i, member := range e.memberNames[typ.Result()] {
			if b.Len() > maxTextBytes {
				return // writeNotes refuses it
			}
			if i > 0 {
				b.WriteString("; ")
			}
			e.writeType(b, typ.ID(2+i), "opaque")
			b.WriteString(" " + member)
		}
		b.WriteString("}")
	case typ.Op() == spirv.OpTypePointer:
		b.WriteString(e.names[typ.ID(3)]) // a buffer reference
	case typ.Op() == spirv.OpTypeSampler:
		b.WriteString("sampler")
	default:
		b.WriteString(written)
	}
	b.WriteString(arrays)
}

func (e *editor) spellLength(id spirv.ID) string {
	if specID, ok := e.specIDs[id]; ok {
		return "constant_id=" + strconv.Itoa(int(specID))
	}
	if length := e.m.Def(id); length.Op() == spirv.OpConstant {
		return strconv.Itoa(int(length[3]))
	}
	return "" // an expression of specialisation constants, which the linker compares
}
