package shaderlink

import (
	"github.com/sinter/sinter/spirv"
)

// toVulkanSemantics writes the memory semantics of atomics and barriers as the
// Vulkan memory model wants them. It reads the decorations that
// toVulkanMemoryModel then removes.
func toVulkanSemantics(w *rewriter) {
	u, err := Prepare(w.Module)
	if err != nil {
		w.err = err
		return
	}
	hasVolatile := false
	for _, in := range w.Insts(w.Section(annotations)) {
		_, words := decorationParts(in)
		hasVolatile = hasVolatile || words != nil && spirv.Decoration(words[0]) == spirv.DecorationVolatile
	}
	a := newAdditions(w)
	var out []uint32
	for _, in := range w.Insts(w.codeSpan()) {
		out = append(out, in...)
		semantics := semanticsOf(out[len(out)-len(in):])
		var extra spirv.MemorySemantics
		if scope := atomicScopeWord(in.Op()); scope != 0 && hasVolatile && u.mayBeVolatile(in.ID(scope-1)) {
			extra = spirv.MemorySemanticsVolatile
		}
		for i, id := range semantics {
			semantics[i] = a.upgradedSemantics(id, extra)
		}
	}
	a.assemble(out, nil)
}

// semanticsOf returns the operands of an instruction that are memory semantics.
func semanticsOf(in spirv.Inst) []uint32 {
	switch scope := atomicScopeWord(in.Op()); {
	case in.Op() == spirv.OpMemoryBarrier, in.Op() == spirv.OpControlBarrier:
		return in[len(in)-1:]
	case in.Op() == spirv.OpAtomicCompareExchange, in.Op() == spirv.OpAtomicCompareExchangeWeak:
		return in[scope+1 : scope+3]
	case scope != 0:
		return in[scope+1 : scope+2]
	}
	return nil
}

// upgradedSemantics returns a constant with further bits, and without
// SequentiallyConsistent, which Vulkan has always read as AcquireRelease.
func (a *additions) upgradedSemantics(id uint32, extra spirv.MemorySemantics) uint32 {
	def := a.Def(spirv.ID(id))
	if def.Op() != spirv.OpConstant && def.Op() != spirv.OpConstantNull {
		return id // Vulkan allows nothing else
	}
	old := spirv.MemorySemantics(def.Word(3))
	semantics := old | extra
	if semantics&spirv.MemorySemanticsSequentiallyConsistent != 0 {
		semantics = semantics&^spirv.MemorySemanticsSequentiallyConsistent | spirv.MemorySemanticsAcquireRelease
	}
	if semantics == old {
		return id
	}
	return a.constantID(spirv.OpConstant, def[1], uint32(semantics))
}

// mayBeVolatile reports whether a pointer may lead into a Volatile variable or
// member. It says so of any pointer that it cannot trace to a declaration.
func (u *Unit) mayBeVolatile(pointer spirv.ID) bool {
	m := u.module
	for range spirv.MaxNesting {
		switch def := m.Def(pointer); {
		case def.Op() == spirv.OpVariable:
			return u.decorated(pointer, spirv.DecorationVolatile)
		case isAccessChain(def.Op()) && u.entersVolatileMember(def):
			return true
		case isAccessChain(def.Op()), def.Op() == spirv.OpCopyObject, def.Op() == spirv.OpImageTexelPointer:
			pointer = def.ID(3)
		default:
			return true
		}
	}
	return true
}

func (u *Unit) entersVolatileMember(chain spirv.Inst) bool {
	m := u.module
	typ := m.Def(m.Def(m.Def(chain.ID(3)).Type()).ID(3))
	for _, index := range chain[4:] {
		if typ.Op() != spirv.OpTypeStruct {
			typ = m.Def(typ.ID(2))
			continue
		}
		member := m.Def(spirv.ID(index)).Word(3)
		if _, volatile := u.decoration(typ.Result(), member, spirv.DecorationVolatile); volatile {
			return true
		}
		typ = m.Def(typ.ID(2 + int(member)))
	}
	return false
}
