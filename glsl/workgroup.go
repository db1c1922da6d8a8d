package glsl

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sinter/sinter/glsl/internal/scan"
	"github.com/sinter/sinter/internal/shaderc"
	"github.com/sinter/sinter/internal/spv"
	"github.com/sinter/sinter/internal/spv/notes"
	"github.com/sinter/sinter/spirv"
)

// A library's gl_WorkGroupSize is the main module's, but glslang folds in the
// library's own. So a library is compiled with a specialisation constant for each
// axis, and the linker gives those their values. Where the source needs a plain
// constant the size stays fixed, and the linker refuses a main module with another.

// firstAxisID is the constant id of the x axis; y and z follow. None is stored.
const firstAxisID = 0x7fff0000

// compileWithOpenSize is compile, with a library's workgroup size left open if it can be.
func (u *unit) compileWithOpenSize() (*spirv.Module, *standIns, error) {
	macro, ok := u.openSizeMacro()
	if !ok || !u.mentionsSize() || u.mayLabelCaseWithSize() {
		return u.compile()
	}
	compiler := *u.Compiler
	compiler.macros = append(slices.Clip(compiler.macros), macro)
	open := *u
	open.Compiler = &compiler
	m, s, err := open.compile()
	if err == nil && sizeCanChange(m) {
		return m, s, nil
	}
	return u.compile()
}

// openSizeMacro returns a macro that adds constant ids to a library's declaration
// of its size. They must be in force wherever the size is, and glslang does not
// expand a macro within itself.
func (u *unit) openSizeMacro() (macro shaderc.Macro, ok bool) {
	for _, f := range u.source.Functions {
		if f.HasBody && f.Name == "main" {
			return macro, false
		}
	}
	for i, axis := range []string{"local_size_x", "local_size_y", "local_size_z"} {
		hasID := u.source.Layouts["in "+axis+"_id"]
		if !hasID {
			macro.Value += fmt.Sprintf("%s_id=%d,", axis, firstAxisID+i)
		}
		switch {
		case macro.Name != "":
		case hasID:
			macro.Name = axis + "_id"
		case u.source.Layouts["in "+axis]:
			macro.Name = axis
		}
	}
	macro.Value += macro.Name
	return macro, macro.Name != ""
}

const sizeName = "gl_WorkGroupSize"

func (u *unit) mentionsSize() bool {
	return u.files.mentions(sizeName, sizeName) || slices.ContainsFunc(u.macros, func(m shaderc.Macro) bool { return strings.Contains(m.Value, sizeName) })
}

// mayLabelCaseWithSize reports whether a case label may rest on the workgroup
// size. glslang crashes on a label that is computed from a specialisation constant.
func (u *unit) mayLabelCaseWithSize() bool {
	text, err := u.preprocess(func(*file) []scan.Edit { return nil })
	if err != nil {
		return true // compiling will say why
	}
	_, found := scan.SpecializedCase("", text, sizeName)
	return found
}

// sizeCanChange reports whether nothing but values and the module's own arrays
// rests on the workgroup size: no offset, stride, location or signature.
func sizeCanChange(m *spirv.Module) bool {
	size := spv.WorkgroupSize(m)
	if size == 0 {
		return false
	}
	index := spv.NewIndex(m)
	rests := make([]bool, m.Bound())
	rests[size] = true
	anyRests := func(ids []uint32) bool { return slices.ContainsFunc(ids, func(id uint32) bool { return rests[id] }) }
	for at, in := range m.Insts(m.Section(spirv.SectionGlobals)) {
		for i := range m.IDs(spirv.Span{Start: at, End: at + len(in)}) {
			if rests[m.Words()[i]] && in.Result() != 0 {
				rests[in.Result()] = true
			}
		}
		if !rests[in.Result()] {
			continue
		}
		switch in.Op() {
		case spirv.OpTypeFunction:
			return false
		case spirv.OpTypeStruct:
			// The last member may grow, since no offset follows it.
			_, isLaidOut := index.MemberDecoration(in.Result(), 0, spirv.DecorationOffset)
			if isLaidOut && anyRests(in[2:len(in)-1]) {
				return false
			}
		case spirv.OpTypeArray, spirv.OpTypeRuntimeArray:
			if index.Has(in.Result(), spirv.DecorationArrayStride) && rests[in[2]] {
				return false
			}
		case spirv.OpTypePointer:
			if spv.IsStageClass(spirv.StorageClass(in[2])) {
				return false
			}
		}
	}
	return true
}

// isAxisID reports whether an instruction gives a constant one of the ids above.
func (e *editor) isAxisID(in spirv.Inst) bool {
	return e.isLibrary && spv.Decorates(in, spirv.DecorationSpecId) && in[3]-firstAxisID < 3
}

// keepWorkgroupSize keeps and notes a size whose numbers may be folded into the
// code. A library's open size is kept only if something refers to it.
func (e *editor) keepWorkgroupSize() {
	size := spv.WorkgroupSize(e.m)
	if size == 0 {
		return
	}
	open := true
	for _, axis := range e.m.Def(size)[3:] {
		open = open && e.m.Def(spirv.ID(axis)).Op() == spirv.OpSpecConstant
		specID, _ := e.index.Decoration(spirv.ID(axis), spirv.DecorationSpecId)
		if e.isLibrary && specID-firstAxisID < 3 {
			e.libraryAxes = append(e.libraryAxes, spirv.ID(axis))
		}
	}
	if !open && e.mentionsSize() {
		e.live[size] = true
		e.note(size, notes.FixedSize, "")
	}
}
