package upgrade

import (
	"slices"

	"github.com/sinter/sinter/internal/spv"
	"github.com/sinter/sinter/spirv"
)

// laidOutTypes tells, by id, which arrays and structs state a memory layout or
// hold something that does.
func laidOutTypes(m *spirv.Module) []bool {
	laidOut := make([]bool, m.Bound())
	for _, in := range m.Insts(m.Section(spirv.SectionAnnotations)) {
		if d, _ := decorationOf(in); d == spirv.DecorationOffset || d == spirv.DecorationArrayStride {
			op := m.Def(in.ID(1)).Op()
			laidOut[in[1]] = op == spirv.OpTypeArray || op == spirv.OpTypeStruct
		}
	}
	for _, in := range m.Insts(m.Section(spirv.SectionGlobals)) {
		if op := in.Op(); op == spirv.OpTypeArray || op == spirv.OpTypeStruct {
			laidOut[in[1]] = laidOut[in[1]] || slices.ContainsFunc(in[2:], func(id uint32) bool { return laidOut[id] })
		}
	}
	return laidOut
}

func isLocalPointer(typ spirv.Inst) bool {
	class := spirv.StorageClass(typ.Word(2))
	return typ.Op() == spirv.OpTypePointer && (class == spirv.StorageClassFunction || class == spirv.StorageClassPrivate)
}

// FindLayouts reports whether the types of any local variables, and of any
// parameters or results, have offsets or strides.
func FindLayouts(m *spirv.Module) (onLocals, onSignatures bool) {
	laidOut := laidOutTypes(m)
	for _, in := range m.Insts(m.Section(spirv.SectionGlobals)) {
		switch {
		case isLocalPointer(in) && laidOut[in[3]]:
			onLocals = true
		case in.Op() == spirv.OpTypeFunction && slices.ContainsFunc(in[2:], func(id uint32) bool { return laidOut[id] }):
			onSignatures = true
		}
	}
	return onLocals, onSignatures
}

// PlainLocals gives each laid-out type a plain twin, which all values and local
// variables then have, as SPIR-V 1.5 wants. Loads from and stores to buffers convert.
func PlainLocals(m *spirv.Module) (*spirv.Module, error) {
	e := spv.NewEditor(m)
	t := plainTypes{module: m, twins: make([]spirv.ID, m.Bound())}
	for id, laidOut := range laidOutTypes(m) {
		if laidOut {
			t.twins[id] = e.NewID()
		}
	}
	for at, in := range m.Insts(m.All()) {
		switch op := in.Op(); {
		case (op == spirv.OpTypeArray || op == spirv.OpTypeStruct) && t.twins[in[1]] != 0:
			t.swap(e.After(at).Copy(in)[1:])
		case spv.IsName(in) && t.twins[in[1]] != 0: // Mesa 22 refuses a copy between structs of different names
			t.swap(e.After(at).Copy(in)[1:2])
		case op == spirv.OpTypeFunction:
			t.swap(e.Change(at)[2:])
		case isLocalPointer(in):
			t.swap(e.Change(at)[3:])
		case op == spirv.OpLoad && t.twins[in[1]] != 0:
			t.load(e.Replace(at), in.Result(), t.twins[in[1]], in.ID(3), in[4:])
		case op == spirv.OpStore && t.behind(in.ID(1)) != 0:
			t.store(e.Replace(at), in.ID(1), in.ID(2), in[3:])
		case op == spirv.OpCopyMemory && t.behind(in.ID(1)) != t.behind(in.ID(2)):
			var alignment []uint32
			if spirv.MemoryAccess(in.Word(3)) == spirv.MemoryAccessAligned {
				alignment = in[3:5]
			}
			out, value := e.Replace(at), e.NewID()
			t.load(out, value, t.twins[max(t.behind(in.ID(1)), t.behind(in.ID(2)))], in.ID(2), alignment)
			t.store(out, in.ID(1), value, alignment)
		case t.twins[in.Type()] != 0:
			t.swap(e.Change(at)[1:2])
		}
	}
	return e.Finish()
}

// plainTypes holds the plain twin of each laid-out type.
type plainTypes struct {
	module *spirv.Module
	twins  []spirv.ID // by id
}

// swap replaces the laid-out types among some ids with their twins.
func (t plainTypes) swap(ids []uint32) {
	for i, id := range ids {
		if t.twins[id] != 0 {
			ids[i] = uint32(t.twins[id])
		}
	}
}

// behind returns the laid-out type behind a pointer that keeps it, or 0.
func (t plainTypes) behind(pointer spirv.ID) spirv.ID {
	typ := spv.TypeOf(t.module, pointer)
	if typ.Op() == spirv.OpTypePointer && !isLocalPointer(typ) && t.twins[typ[3]] != 0 {
		return typ.ID(3)
	}
	return 0
}

func (t plainTypes) load(out spv.Cursor, result, plain, pointer spirv.ID, access []uint32) {
	operands := append([]spirv.ID{pointer}, spv.IDs(access)...)
	laidOut := t.behind(pointer)
	if laidOut == 0 {
		out.Define(result, spirv.OpLoad, plain, operands...)
		return
	}
	out.Define(result, spirv.OpCopyLogical, plain, out.Value(spirv.OpLoad, laidOut, operands...))
}

func (t plainTypes) store(out spv.Cursor, pointer, value spirv.ID, access []uint32) {
	if laidOut := t.behind(pointer); laidOut != 0 {
		value = out.Value(spirv.OpCopyLogical, laidOut, value)
	}
	out.Do(spirv.OpStore, append([]spirv.ID{pointer, value}, spv.IDs(access)...)...)
}
