// Package pointsize gives a shader's points a size where it sets none.
package pointsize

import (
	"errors"
	"slices"

	"github.com/sinter/sinter/internal/spv"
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
// The result must go through the linker, which lists the entry point's variables.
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
	e := spv.NewEditor(m)
	switch entry.Stage {
	case reflect.StageGeometry:
		e.Add().Capability(spirv.CapabilityGeometryPointSize)
	case reflect.StageTessellationEvaluation:
		e.Add().Capability(spirv.CapabilityTessellationPointSize)
	}
	if size.variable == 0 {
		size.variable = e.Add().Variable(spirv.StorageClassOutput, e.Add().Float(32))
		e.Add().Decorate(size.variable, spirv.DecorationBuiltIn, uint32(spirv.BuiltInPointSize))
	}
	size.storeOne(e.Add(), e.Before(spv.AfterVariables(m, spv.FunctionSpan(m, entry.Function))))
	for at, in := range m.Insts(m.All()) {
		if in.Op() == spirv.OpEmitVertex || in.Op() == spirv.OpEmitStreamVertex {
			size.storeOne(e.Add(), e.After(at)) // emitting leaves every output undefined
		}
	}
	return e.Finish()
}

func (o output) isSetPerVertex(m *spirv.Module) bool {
	if o.member < 0 {
		return o.variable != 0
	}
	for _, in := range m.Insts(m.All()) {
		// The operands are the variable, the vertex and the member.
		if spv.IsAccessChain(in.Op()) && in.ID(3) == o.variable && (len(in) < 6 || m.Def(in.ID(5)).Word(3) == uint32(o.member)) {
			return true
		}
	}
	return false
}

func (o output) storeOne(b *spirv.Builder, code spv.Cursor) {
	pointer := o.variable
	if o.member >= 0 {
		pointer = code.Value(spirv.OpAccessChain, b.Pointer(spirv.StorageClassOutput, b.Float(32)), o.variable, b.ConstInt(int32(o.member)))
	}
	code.Do(spirv.OpStore, pointer, b.ConstFloat(1))
}
