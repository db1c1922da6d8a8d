package upgrade

import (
	"slices"

	"github.com/sinter/sinter/internal/spv"
	"github.com/sinter/sinter/spirv"
)

// Mode is an execution mode of an entry point's function.
type Mode struct {
	Function spirv.ID
	Mode     spirv.ExecutionMode
	Operands []uint32 // literals
}

// AddModes gives entry points more execution modes.
func AddModes(m *spirv.Module, modes []Mode) (*spirv.Module, error) {
	e := spv.NewEditor(m)
	for _, mode := range modes {
		operands := append([]uint32{uint32(mode.Function), uint32(mode.Mode)}, mode.Operands...)
		e.Add().Emit(spirv.SectionExecutionModes, spirv.OpExecutionMode, operands...)
	}
	return e.Finish()
}

// Axis is one component of a workgroup size.
type Axis struct {
	Value      uint32 // or the default, if it is open
	IsOpen     bool   // it is a specialisation constant
	ConstantID uint32
}

// WorkgroupSize makes each of a library's three specialisation constants into an axis.
func WorkgroupSize(m *spirv.Module, constants []uint32, size []Axis) (*spirv.Module, error) {
	e := spv.NewEditor(m)
	for at, in := range m.Insts(m.Section(spirv.SectionAnnotations)) {
		if in.Op() == spirv.OpDecorate && slices.Contains(constants, in[1]) {
			e.Drop(at)
		}
	}
	for i, axis := range size {
		id := spirv.ID(constants[i])
		if slices.Index(constants, constants[i]) < i {
			continue // one constant serves two axes
		}
		op := spirv.OpConstant
		if axis.IsOpen {
			op = spirv.OpSpecConstant
			e.Add().Decorate(id, spirv.DecorationSpecId, axis.ConstantID)
		}
		e.Replace(m.Offset(id)).Define(id, op, m.Def(id).Type(), spirv.ID(axis.Value))
	}
	return e.Finish()
}
