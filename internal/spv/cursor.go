package spv

import "github.com/sinter/sinter/spirv"

// Code is somewhere to write instructions: a [Cursor], or a new [spirv.Function].
type Code interface {
	Do(op spirv.Op, operands ...spirv.ID)
	Value(op spirv.Op, typ spirv.ID, operands ...spirv.ID) spirv.ID
	Define(result spirv.ID, op spirv.Op, typ spirv.ID, operands ...spirv.ID)
	GLSL(op spirv.GLSLOp, typ spirv.ID, operands ...spirv.ID) spirv.ID
}

// Cursor is a place in a module that is being edited. What is written to one
// place comes out in the order that it was written.
type Cursor struct {
	editor *Editor
	span   spirv.Span
	rank   rank
}

// extend writes an instruction, whose operands the caller fills in.
func (c Cursor) extend(op spirv.Op, operands int) spirv.Inst {
	e := c.editor
	// When the memory grows, earlier patches keep the old array.
	start := len(e.memory)
	e.core.Extend(&e.memory, uint16(op), operands)
	if len(e.memory) == start {
		return make(spirv.Inst, 1+operands) // it is too long, as Finish will say
	}
	in := e.memory[start:len(e.memory):len(e.memory)]
	e.patches = append(e.patches, patch{c.span, c.rank, in})
	return in
}

// Copy writes a copy of an instruction, which may be changed until [Editor.Finish].
func (c Cursor) Copy(in spirv.Inst) spirv.Inst { return c.Emit(in.Op(), in[1:]...) }

// Emit writes any instruction from its raw words, and returns it as Copy does.
func (c Cursor) Emit(op spirv.Op, operands ...uint32) spirv.Inst {
	in := c.extend(op, len(operands))
	copy(in[1:], operands)
	return in
}

// Do writes an instruction that has no result. Pass a literal as spirv.ID(n).
func (c Cursor) Do(op spirv.Op, operands ...spirv.ID) {
	in := c.extend(op, len(operands))
	for i, id := range operands {
		in[1+i] = uint32(id)
	}
}

// Define writes an instruction that gives a chosen id its value, such as the id of what it replaces.
func (c Cursor) Define(result spirv.ID, op spirv.Op, typ spirv.ID, operands ...spirv.ID) {
	c.Do(op, append([]spirv.ID{typ, result}, operands...)...)
}

// Value writes an instruction with a new result of a type, and returns the result.
func (c Cursor) Value(op spirv.Op, typ spirv.ID, operands ...spirv.ID) spirv.ID {
	result := c.editor.NewID()
	c.Define(result, op, typ, operands...)
	return result
}

// GLSL writes a GLSL.std.450 instruction and returns its result.
func (c Cursor) GLSL(op spirv.GLSLOp, typ spirv.ID, operands ...spirv.ID) spirv.ID {
	set := c.editor.Add().Import(spirv.GLSLSet)
	return c.Value(spirv.OpExtInst, typ, append([]spirv.ID{set, spirv.ID(op)}, operands...)...)
}
