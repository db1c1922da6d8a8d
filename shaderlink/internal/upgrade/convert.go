package upgrade

import (
	"slices"

	"github.com/sinter/sinter/internal/spv"
	"github.com/sinter/sinter/spirv"
)

// converter writes code that turns a value into one of another type with the
// same shape: a type's form inside a block into its form outside, or back.
type converter struct {
	editor    *spv.Editor
	functions map[[2]spirv.ID]spirv.ID // by the types that each converts from and to
	misfit    [2]spirv.ID              // two types that turned out to differ in shape
}

// convert writes an instruction that defines result.
func (c *converter) convert(code spv.Code, result, value, from, to spirv.ID) {
	m, b := c.editor.Module, c.editor.Add()
	source, target := m.Def(from), m.Def(to)
	switch {
	case from == to:
		code.Define(result, spirv.OpCopyObject, to, value)
	case source.Op() == spirv.OpTypeArray && target.Op() == spirv.OpTypeArray && sameLength(m, source.ID(3), target.ID(3)),
		source.Op() == spirv.OpTypeStruct && target.Op() == spirv.OpTypeStruct && len(source) == len(target):
		code.Define(result, spirv.OpFunctionCall, to, c.function(source, target), value)
	case isBoolean(m, target):
		code.Define(result, spirv.OpINotEqual, to, value, b.ConstNull(from))
	case isBoolean(m, source):
		code.Define(result, spirv.OpSelect, to, value, c.ones(target), b.ConstNull(to))
	default:
		c.misfit = [2]spirv.ID{source.Result(), target.Result()}
		code.Define(result, spirv.OpUndef, to)
	}
}

func isBoolean(m *spirv.Module, typ spirv.Inst) bool {
	if typ.Op() == spirv.OpTypeVector {
		typ = m.Def(typ.ID(2))
	}
	return typ.Op() == spirv.OpTypeBool
}

// ones returns a 32-bit integer 1, or a vector of them.
func (c *converter) ones(typ spirv.Inst) spirv.ID {
	b := c.editor.Add()
	if typ.Op() != spirv.OpTypeVector {
		return b.Const(typ.ID(1), 1)
	}
	const longestVector = 16
	one := b.Const(typ.ID(2), 1)
	return b.ConstComposite(typ.Result(), slices.Repeat([]spirv.ID{one}, int(min(typ[3], longestVector)))...)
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
func (c *converter) function(source, target spirv.Inst) spirv.ID {
	pair := [2]spirv.ID{source.Result(), target.Result()}
	if id := c.functions[pair]; id != 0 {
		return id
	}
	f := c.editor.Add().Function(target.Result(), source.Result())
	c.functions[pair] = f.ID
	if source.Op() == spirv.OpTypeStruct {
		f.Do(spirv.OpReturnValue, c.convertMembers(f, source, target))
	} else {
		f.Do(spirv.OpReturnValue, c.convertElements(f, source, target))
	}
	return f.ID
}

func (c *converter) convertMembers(f *spirv.Function, source, target spirv.Inst) spirv.ID {
	members := make([]spirv.ID, len(source)-2)
	for i := range members {
		member := f.Value(spirv.OpCompositeExtract, source.ID(2+i), f.Params[0], spirv.ID(i))
		members[i] = c.editor.NewID()
		c.convert(f, members[i], member, source.ID(2+i), target.ID(2+i))
	}
	return f.Value(spirv.OpCompositeConstruct, target.Result(), members...)
}

// convertElements converts an array through two variables, since only a
// variable can be indexed by a counter.
func (c *converter) convertElements(f *spirv.Function, source, target spirv.Inst) spirv.ID {
	b := c.editor.Add()
	element := func(array, typ, index spirv.ID) spirv.ID {
		return f.Value(spirv.OpAccessChain, b.Pointer(spirv.StorageClassFunction, typ), array, index)
	}
	length := target.ID(3)
	integer := c.editor.Def(length).Type()
	one := []uint32{1}
	if c.editor.Def(integer).Word(2) == 64 {
		one = append(one, 0)
	}
	from, to, counter := c.local(f, source), c.local(f, target), f.Local(integer)
	f.Do(spirv.OpStore, from, f.Params[0])
	f.Do(spirv.OpStore, counter, b.ConstNull(integer))

	loop, body := f.Loop(), b.NewID()
	i := f.Value(spirv.OpLoad, integer, counter)
	f.Do(spirv.OpBranchConditional, f.Value(spirv.OpULessThan, b.Bool(), i, length), body, loop.Break)
	f.Block(body)
	item := f.Value(spirv.OpLoad, source.ID(2), element(from, source.ID(2), i))
	converted := b.NewID()
	c.convert(f, converted, item, source.ID(2), target.ID(2))
	f.Do(spirv.OpStore, element(to, target.ID(2), i), converted)
	f.Do(spirv.OpStore, counter, f.Value(spirv.OpIAdd, integer, i, b.Const(integer, one...)))
	f.EndLoop(loop)
	return f.Value(spirv.OpLoad, target.Result(), to)
}

// local declares a variable, decorated as SPIR-V requires if it holds buffer addresses.
func (c *converter) local(f *spirv.Function, typ spirv.Inst) spirv.ID {
	variable := f.Local(typ.Result())
	for typ.Op() == spirv.OpTypeArray {
		typ = c.editor.Def(typ.ID(2))
	}
	if typ.Op() == spirv.OpTypePointer {
		c.editor.Add().Decorate(variable, spirv.DecorationAliasedPointer)
	}
	return variable
}
