package blend

import (
	"fmt"

	"github.com/sinter/sinter/spirv"
)

// typeCopier gives the wrapper the types of other modules.
type typeCopier struct {
	b          *spirv.Builder
	copies     map[original]spirv.ID
	structs    map[string]spirv.ID // by all that tells them apart
	directions map[memberName]bool
	// depth counts the copies under way. In a damaged module a type may be made of itself, which sets err.
	depth int
	err   error
}

// maxCopyDepth leaves room for chains of buffer references, which [spirv.MaxNesting] does not count.
const maxCopyDepth = 4 * spirv.MaxNesting

type original struct {
	module *module
	id     spirv.ID
}

func newTypeCopier(b *spirv.Builder, callers []*module) *typeCopier {
	c := &typeCopier{b: b, copies: map[original]spirv.ID{}, structs: map[string]spirv.ID{}, directions: map[memberName]bool{}}
	for _, m := range callers {
		for _, name := range m.directions {
			c.directions[name] = true
		}
	}
	return c
}

// of returns the wrapper's copy of a type, or of a constant in one.
func (c *typeCopier) of(m *module, id spirv.ID) spirv.ID {
	copied, ok := c.copies[original{m, id}]
	if ok {
		return copied
	}
	if c.err == nil && c.depth == maxCopyDepth {
		c.err = fmt.Errorf("%s: the type %%%d is made of itself, or nests over %d deep", m.Name(), id, maxCopyDepth)
	}
	if c.err != nil {
		return c.b.Float(32) // any type will do until the error is seen
	}
	c.depth++
	copied = c.copy(m, id)
	c.depth--
	c.copies[original{m, id}] = copied
	return copied
}

func (c *typeCopier) copy(m *module, id spirv.ID) spirv.ID {
	def := m.Def(id)
	switch {
	case def.Type() != 0:
		return c.b.Const(c.of(m, def.Type()), def[3:]...)
	case isAddress(def):
		return c.copyAddress(m, def)
	case def.Op() == spirv.OpTypeStruct:
		return c.copyStruct(m, def)
	case def.Op() == spirv.OpTypeArray || def.Op() == spirv.OpTypeRuntimeArray:
		stride, _ := m.index.Decoration(id, spirv.DecorationArrayStride)
		return c.b.Array(c.of(m, def.ID(2)), int(m.Def(def.ID(3)).Word(3)), int(stride))
	}
	return c.b.Type(def.Op(), c.operands(m, def)...)
}

// operands returns what follows a type's result, with the types in it copied.
func (c *typeCopier) operands(m *module, def spirv.Inst) []uint32 {
	var words []uint32
	for i, word := range def[2:] {
		if m.IsID(m.Offset(def.Result()) + 2 + i) {
			word = uint32(c.of(m, spirv.ID(word)))
		}
		words = append(words, word)
	}
	return words
}

// copyStruct makes one struct of the equal ones that several modules declare.
func (c *typeCopier) copyStruct(m *module, def spirv.Inst) spirv.ID {
	members := c.operands(m, def)
	if copied, ok := c.copies[original{m, def.Result()}]; ok {
		return copied // a member's address has led back to it
	}
	key := fmt.Append(nil, members)
	for _, in := range m.index.Attachments(def.Result()) {
		key = fmt.Append(key, in[0], in[2:])
	}
	if copied, ok := c.structs[string(key)]; ok {
		return copied
	}
	copied := c.b.NewID()
	c.structs[string(key)] = copied
	c.b.Emit(spirv.SectionGlobals, spirv.OpTypeStruct, append([]uint32{uint32(copied)}, members...)...)
	c.copyAttachments(m, def.Result(), copied)
	return copied
}

func (c *typeCopier) copyAttachments(m *module, from, to spirv.ID) {
	for _, in := range m.index.Attachments(from) {
		section := spirv.SectionAnnotations
		if in.Op() == spirv.OpName || in.Op() == spirv.OpMemberName {
			section = spirv.SectionNames
		}
		c.b.Emit(section, in.Op(), append([]uint32{uint32(to)}, in[2:]...)...)
	}
}

// isAddress reports whether a type is a buffer reference.
func isAddress(def spirv.Inst) bool {
	return def.Op() == spirv.OpTypePointer && spirv.StorageClass(def[2]) == spirv.StorageClassPhysicalStorageBuffer
}

// copyAddress declares the pointer ahead, since what it points to may hold another.
func (c *typeCopier) copyAddress(m *module, def spirv.Inst) spirv.ID {
	copied := c.b.NewID()
	c.copies[original{m, def.Result()}] = copied
	c.b.MemoryModel(spirv.AddressingModelPhysicalStorageBuffer64, spirv.MemoryModelGLSL450)
	c.b.Emit(spirv.SectionGlobals, spirv.OpTypeForwardPointer, uint32(copied), def[2])
	c.b.Emit(spirv.SectionGlobals, spirv.OpTypePointer, uint32(copied), def[2], uint32(c.of(m, def.ID(3))))
	c.copyAttachments(m, def.Result(), copied)
	return copied
}

// holdsAddresses reports whether a type is a buffer reference, or an array of them.
func (m *module) holdsAddresses(typ spirv.ID) bool {
	def := m.Def(typ)
	for def.Op() == spirv.OpTypeArray {
		def = m.Def(def.ID(2))
	}
	return isAddress(def)
}
