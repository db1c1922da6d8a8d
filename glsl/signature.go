package glsl

import (
	"strings"

	"github.com/sinter/sinter/internal/spv/notes"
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
	return e.index.SpellStored(id, strings.ReplaceAll(written, " ", ""), maxTextBytes) // writeNotes refuses a longer one
}
