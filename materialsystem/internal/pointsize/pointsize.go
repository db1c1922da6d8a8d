// Package pointsize gives a shader's points a size where it sets none.
package pointsize

import (
	"errors"
	"math"
	"slices"

	"github.com/sinter/sinter/reflect"
	"github.com/sinter/sinter/spirv"
)

// output is where a module keeps gl_PointSize.
type output struct {
	variable spirv.ID // 0 if it has none
	member   int      // -1 unless the variable is a block
}

func find(entry *reflect.EntryPoint) output {
	isSize := func(v reflect.Variable) bool { return v.IsBuiltIn && v.BuiltIn == spirv.BuiltInPointSize }
	for _, v := range entry.Outputs {
		if member := slices.IndexFunc(v.Members, isSize); member >= 0 || isSize(v) {
			return output{v.ID, member}
		}
	}
	return output{member: -1}
}

// Default returns m with a store of 1 to gl_PointSize before all of the entry
// point's own code, which may then store another size. Ids keep their numbers.
// The result may repeat a type or a capability, so it must go through the linker.
//
// A mesh shader writes each vertex itself, so one is returned as it is, or
// refused if it sets no size.
func Default(m *spirv.Module, entry *reflect.EntryPoint) (*spirv.Module, error) {
	size := find(entry)
	if entry.Stage == reflect.StageMesh {
		if !size.isSetPerVertex(m) {
			return nil, errors.New("a mesh shader must set gl_PointSize for each vertex")
		}
		return m, nil
	}
	e := editor{next: uint32(m.Bound()), before: map[int][]uint32{}}
	switch entry.Stage {
	case reflect.StageGeometry:
		e.insert(m.All().Start, spirv.OpCapability, uint32(spirv.CapabilityGeometryPointSize))
	case reflect.StageTessellationEvaluation:
		e.insert(m.All().Start, spirv.OpCapability, uint32(spirv.CapabilityTessellationPointSize))
	}
	store := e.declare(m, size)
	store(firstStatement(m, entry.Function))
	for at, in := range m.Insts(m.All()) {
		if in.Op() == spirv.OpEmitVertex || in.Op() == spirv.OpEmitStreamVertex {
			store(at + len(in)) // emitting leaves every output undefined
		}
	}
	return e.apply(m)
}

func (o output) isSetPerVertex(m *spirv.Module) bool {
	if o.member < 0 {
		return o.variable != 0
	}
	for _, in := range m.Insts(m.All()) {
		// The operands are the variable, the vertex and the member.
		isChain := in.Op() == spirv.OpAccessChain || in.Op() == spirv.OpInBoundsAccessChain
		if isChain && in.ID(3) == o.variable && (len(in) < 6 || m.Def(in.ID(5)).Word(3) == uint32(o.member)) {
			return true
		}
	}
	return false
}

// firstStatement returns the offset that follows a function's local variables.
func firstStatement(m *spirv.Module, function spirv.ID) int {
	first := 0
	for at, in := range m.Insts(spirv.Span{Start: m.Offset(function), End: m.All().End}) {
		op := in.Op()
		if op == spirv.OpFunctionEnd || op == spirv.OpLabel && first != 0 {
			break
		}
		if op == spirv.OpLabel || op.IsVariable() {
			first = at + len(in)
		}
	}
	return first
}

// editor gathers instructions to insert into a module.
type editor struct {
	next   uint32           // the first unused id
	before map[int][]uint32 // by the offset of the instruction that they precede
}

func (e *editor) id() uint32 {
	e.next++
	return e.next - 1
}

func (e *editor) insert(at int, op spirv.Op, operands ...uint32) {
	e.before[at] = spirv.AppendInst(e.before[at], op, operands...)
}

// declare adds what a store to the size needs, and returns a function that inserts one.
func (e *editor) declare(m *spirv.Module, size output) (store func(at int)) {
	const class = uint32(spirv.StorageClassOutput)
	globals := m.Section(spirv.SectionGlobals)
	float, pointer, one := e.id(), e.id(), e.id()
	e.insert(globals.End, spirv.OpTypeFloat, float, 32)
	e.insert(globals.End, spirv.OpTypePointer, pointer, class, float)
	e.insert(globals.End, spirv.OpConstant, float, one, math.Float32bits(1))
	variable := uint32(size.variable)
	if variable == 0 {
		variable = e.id()
		e.insert(globals.Start, spirv.OpDecorate, variable, uint32(spirv.DecorationBuiltIn), uint32(spirv.BuiltInPointSize))
		e.insert(globals.End, spirv.OpVariable, pointer, variable, class)
	}
	if size.member < 0 {
		return func(at int) { e.insert(at, spirv.OpStore, variable, one) }
	}
	integer, index := e.id(), e.id()
	e.insert(globals.End, spirv.OpTypeInt, integer, 32, 1)
	e.insert(globals.End, spirv.OpConstant, integer, index, uint32(size.member))
	return func(at int) {
		member := e.id()
		e.insert(at, spirv.OpAccessChain, pointer, member, variable, index)
		e.insert(at, spirv.OpStore, member, one)
	}
}

func (e *editor) apply(m *spirv.Module) (*spirv.Module, error) {
	const boundWord = 3
	words := slices.Clone(m.Words()[:m.All().Start])
	words[boundWord] = e.next
	for at, in := range m.Insts(m.All()) {
		words = append(words, e.before[at]...)
		words = append(words, in...)
	}
	return spirv.FromWords(m.Name(), words)
}
