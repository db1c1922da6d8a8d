package shaderlink

import (
	"slices"

	"github.com/sinter/sinter/spirv"
)

// converter writes code that turns a value into one of another type with the
// same shape: a type's form inside a block into its form outside, or back.
type converter struct {
	*additions
	functions map[[2]uint32]uint32 // by the types that each converts from and to
	code      []uint32             // of those functions
	from, to  spirv.ID             // two types that turned out to differ in shape
}

// appendConversion appends an instruction that defines result.
func (c *converter) appendConversion(out []uint32, result, value, from, to uint32) []uint32 {
	source, target := c.Def(spirv.ID(from)), c.Def(spirv.ID(to))
	switch {
	case from == to:
		return spirv.AppendInst(out, spirv.OpCopyObject, to, result, value)
	case source.Op() == spirv.OpTypeArray && target.Op() == spirv.OpTypeArray && sameLength(c.Module, source.ID(3), target.ID(3)),
		source.Op() == spirv.OpTypeStruct && target.Op() == spirv.OpTypeStruct && len(source) == len(target):
		return spirv.AppendInst(out, spirv.OpFunctionCall, to, result, c.function(source, target), value)
	case isBoolean(c.Module, target):
		return spirv.AppendInst(out, spirv.OpINotEqual, to, result, value, c.constantID(spirv.OpConstantNull, from))
	case isBoolean(c.Module, source):
		return spirv.AppendInst(out, spirv.OpSelect, to, result, value, c.ones(target), c.constantID(spirv.OpConstantNull, to))
	}
	c.from = source.Result()
	c.to = target.Result()
	return spirv.AppendInst(out, spirv.OpUndef, to, result)
}

func isBoolean(m *spirv.Module, typ spirv.Inst) bool {
	if typ.Op() == spirv.OpTypeVector {
		typ = m.Def(typ.ID(2))
	}
	return typ.Op() == spirv.OpTypeBool
}

// ones returns a 32-bit integer 1, or a vector of them.
func (c *converter) ones(typ spirv.Inst) uint32 {
	if typ.Op() != spirv.OpTypeVector {
		return c.constantID(spirv.OpConstant, typ.Word(1), 1)
	}
	const longestVector = 16
	one := c.constantID(spirv.OpConstant, typ[2], 1)
	return c.constantID(spirv.OpConstantComposite, typ[1], slices.Repeat([]uint32{one}, int(min(typ[3], longestVector)))...)
}

// sameLength reports whether two constants are the same expression. glslang
// writes one out again wherever the source does.
func sameLength(m *spirv.Module, a, b spirv.ID) bool {
	for seen, todo := map[[2]spirv.ID]bool{}, [][2]spirv.ID{{a, b}}; len(todo) > 0; todo = todo[1:] {
		pair := todo[0]
		if pair[0] == pair[1] || seen[pair] {
			continue
		}
		seen[pair] = true
		x, y := m.Def(pair[0]), m.Def(pair[1])
		if x[0] != y[0] || x.Op() != spirv.OpConstant && x.Op() != spirv.OpSpecConstantOp {
			return false
		}
		for i := 3; i < len(x); i++ {
			if m.IsID(m.Offset(pair[0]) + i) {
				todo = append(todo, [2]spirv.ID{x.ID(i), y.ID(i)})
			} else if x[i] != y[i] {
				return false
			}
		}
	}
	return true
}

// function returns the function that converts one array or struct to another.
func (c *converter) function(source, target spirv.Inst) uint32 {
	pair := [2]uint32{source[1], target[1]}
	if id := c.functions[pair]; id != 0 {
		return id
	}
	id, value, entry := c.newID(), c.newID(), c.newID()
	c.functions[pair] = id
	out := spirv.AppendInst(nil, spirv.OpFunction, target[1], id, 0, c.typeID(spirv.OpTypeFunction, target[1], source[1]))
	out = spirv.AppendInst(out, spirv.OpFunctionParameter, source[1], value)
	out = spirv.AppendInst(out, spirv.OpLabel, entry)
	result := c.newID()
	if source.Op() == spirv.OpTypeStruct {
		out = c.appendMembers(out, result, value, source, target)
	} else {
		out = c.appendLoop(out, result, value, source, target)
	}
	out = spirv.AppendInst(out, spirv.OpReturnValue, result)
	c.code = append(c.code, spirv.AppendInst(out, spirv.OpFunctionEnd)...)
	return id
}

func (c *converter) appendMembers(out []uint32, result, value uint32, source, target spirv.Inst) []uint32 {
	operands := []uint32{target[1], result}
	for i, typ := range source[2:] {
		member, converted := c.newID(), c.newID()
		out = spirv.AppendInst(out, spirv.OpCompositeExtract, typ, member, value, uint32(i))
		out = c.appendConversion(out, converted, member, typ, target[2+i])
		operands = append(operands, converted)
	}
	return spirv.AppendInst(out, spirv.OpCompositeConstruct, operands...)
}

// appendLoop converts an array through two variables, since only a variable can
// be indexed by a counter.
func (c *converter) appendLoop(out []uint32, result, value uint32, source, target spirv.Inst) []uint32 {
	const local = uint32(spirv.StorageClassFunction)
	put := func(op spirv.Op, operands ...uint32) { out = spirv.AppendInst(out, op, operands...) }
	define := func(op spirv.Op, typ uint32, operands ...uint32) uint32 {
		id := c.newID()
		put(op, slices.Concat([]uint32{typ, id}, operands)...)
		return id
	}
	pointerTo := func(typ uint32) uint32 { return c.typeID(spirv.OpTypePointer, local, typ) }
	length := target[3]
	integer := c.typeOf(length)
	one := []uint32{1}
	if integer.Word(2) == 64 {
		one = append(one, 0)
	}

	from := define(spirv.OpVariable, pointerTo(source[1]), local)
	to := define(spirv.OpVariable, pointerTo(target[1]), local)
	counter := define(spirv.OpVariable, pointerTo(integer.Word(1)), local)
	c.markAliased(from, source)
	c.markAliased(to, target)
	header, test, body, next, end := c.newID(), c.newID(), c.newID(), c.newID(), c.newID()
	put(spirv.OpStore, from, value)
	put(spirv.OpStore, counter, c.constantID(spirv.OpConstantNull, integer.Word(1)))
	put(spirv.OpBranch, header)

	put(spirv.OpLabel, header)
	put(spirv.OpLoopMerge, end, next, 0)
	put(spirv.OpBranch, test)

	put(spirv.OpLabel, test)
	i := define(spirv.OpLoad, integer.Word(1), counter)
	put(spirv.OpBranchConditional, define(spirv.OpULessThan, c.typeID(spirv.OpTypeBool), i, length), body, end)

	put(spirv.OpLabel, body)
	item := define(spirv.OpLoad, source[2], define(spirv.OpAccessChain, pointerTo(source[2]), from, i))
	converted := c.newID()
	out = c.appendConversion(out, converted, item, source[2], target[2])
	put(spirv.OpStore, define(spirv.OpAccessChain, pointerTo(target[2]), to, i), converted)
	put(spirv.OpBranch, next)

	put(spirv.OpLabel, next)
	put(spirv.OpStore, counter, define(spirv.OpIAdd, integer.Word(1), i, c.constantID(spirv.OpConstant, integer.Word(1), one...)))
	put(spirv.OpBranch, header)

	put(spirv.OpLabel, end)
	put(spirv.OpLoad, target[1], result, to)
	return out
}

// markAliased decorates a variable that holds buffer addresses, as SPIR-V requires.
func (c *converter) markAliased(variable uint32, typ spirv.Inst) {
	for typ.Op() == spirv.OpTypeArray {
		typ = c.Def(typ.ID(2))
	}
	if typ.Op() == spirv.OpTypePointer {
		c.decorations = spirv.AppendInst(c.decorations, spirv.OpDecorate, variable, uint32(spirv.DecorationAliasedPointer))
	}
}
