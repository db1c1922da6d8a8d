package shaderlink

import (
	"slices"

	"github.com/sinter/sinter/spirv"
)

// laidOutTypes tells, by id, which arrays and structs state a memory layout or
// hold something that does.
func laidOutTypes(m *spirv.Module) []bool {
	laidOut := make([]bool, m.Bound())
	for _, in := range m.Insts(m.Section(annotations)) {
		if _, words := decorationParts(in); words != nil && (words[0] == uint32(spirv.DecorationOffset) || words[0] == uint32(spirv.DecorationArrayStride)) {
			op := m.Def(in.ID(1)).Op()
			laidOut[in[1]] = op == spirv.OpTypeArray || op == spirv.OpTypeStruct
		}
	}
	for _, in := range m.Insts(m.Section(globals)) {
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

// lateIdioms returns the idioms that few links care about, and so are looked
// for only when one does.
func (u *Unit) lateIdioms() idioms {
	u.lookOnce.Do(func() {
		laidOut := laidOutTypes(u.module)
		for _, in := range u.module.Insts(u.module.Section(globals)) {
			if isLocalPointer(in) && laidOut[in[3]] {
				u.late |= laidOutLocals
			} else if in.Op() == spirv.OpTypeFunction && slices.ContainsFunc(in[2:], func(id uint32) bool { return laidOut[id] }) {
				u.late |= laidOutSignatures
			}
		}
	})
	return u.late
}

// toPlainLocals gives each laid-out type a plain twin, which all values and
// local variables then have. Loads from and stores to buffers convert.
func toPlainLocals(w *rewriter) {
	twins := make([]uint32, w.Bound())
	for id, laidOut := range laidOutTypes(w.Module) {
		if laidOut {
			twins[id] = w.newID()
		}
	}
	toTwins := func(ids []uint32) {
		for i, id := range ids {
			if twins[id] != 0 {
				ids[i] = twins[id]
			}
		}
	}
	// converts returns the laid-out type behind a pointer that keeps it, or 0.
	converts := func(pointer uint32) uint32 {
		if typ := w.Def(w.Def(spirv.ID(pointer)).Type()); typ.Op() == spirv.OpTypePointer && !isLocalPointer(typ) && twins[typ[3]] != 0 {
			return typ[3]
		}
		return 0
	}
	load := func(plain, result, pointer uint32, rest []uint32) {
		if typ := converts(pointer); typ != 0 {
			raw := w.newID()
			w.put(spirv.OpLoad, slices.Concat([]uint32{typ, raw, pointer}, rest)...)
			w.put(spirv.OpCopyLogical, plain, result, raw)
			return
		}
		w.put(spirv.OpLoad, slices.Concat([]uint32{plain, result, pointer}, rest)...)
	}
	store := func(pointer, value uint32, rest []uint32) {
		if typ := converts(pointer); typ != 0 {
			raw := w.newID()
			w.put(spirv.OpCopyLogical, typ, raw, value)
			value = raw
		}
		w.put(spirv.OpStore, slices.Concat([]uint32{pointer, value}, rest)...)
	}
	for _, in := range w.Insts(w.All()) {
		switch op := in.Op(); {
		case (op == spirv.OpTypeArray || op == spirv.OpTypeStruct) && twins[in[1]] != 0:
			w.keep(in)
			toTwins(w.keep(in)[1:])
		case isName(in) && twins[in[1]] != 0: // Mesa 22 refuses a copy between structs of different names
			w.keep(in)
			toTwins(w.keep(in)[1:2])
		case op == spirv.OpTypeFunction:
			toTwins(w.keep(in)[2:])
		case isLocalPointer(in):
			toTwins(w.keep(in)[3:])
		case op == spirv.OpLoad && twins[in[1]] != 0:
			load(twins[in[1]], in[2], in[3], in[4:])
		case op == spirv.OpStore:
			store(in[1], in[2], in[3:])
		case op == spirv.OpCopyMemory && converts(in[1]) != converts(in[2]):
			value, alignment := w.newID(), in[3:3]
			if spirv.MemoryAccess(in.Word(3)) == spirv.MemoryAccessAligned {
				alignment = in[3:5]
			}
			load(twins[max(converts(in[1]), converts(in[2]))], value, in[2], alignment)
			store(in[1], value, alignment)
		case in.Type() != 0:
			toTwins(w.keep(in)[1:2])
		default:
			w.keep(in)
		}
	}
}
