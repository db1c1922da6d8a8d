package upgrade

import (
	"github.com/sinter/sinter/internal/spv"
	"github.com/sinter/sinter/spirv"
)

// upgradeControlBarrier makes a tessellation control barrier order the stage's
// outputs, which under the old model it did without saying so.
func (u *memoryUpgrade) upgradeControlBarrier(in spirv.Inst) {
	if !u.isScope(in.ID(1), spirv.ScopeWorkgroup) || !u.isScope(in.ID(2), spirv.ScopeInvocation) {
		u.upgradeOrdering(in, 2, 0)
		return
	}
	in[2] = u.scope(spirv.ScopeWorkgroup)
	in[3] = uint32(u.Add().ConstUint(uint32(spirv.MemorySemanticsOutputMemory | spirv.MemorySemanticsAcquireRelease)))
}

func (u *memoryUpgrade) upgradeAtomic(in spirv.Inst) {
	scopeAt := spv.AtomicScopeWord(in.Op())
	var extra spirv.MemorySemantics
	if u.isVolatile && u.mayBeVolatile(in.ID(scopeAt-1)) {
		extra = spirv.MemorySemanticsVolatile
	}
	u.upgradeOrdering(in, scopeAt, extra)
}

func (u *memoryUpgrade) isScope(id spirv.ID, scope spirv.Scope) bool {
	def := u.Module.Def(id)
	return def.Op() == spirv.OpConstant && spirv.Scope(def[3]) == scope
}

// upgradeOrdering changes a memory scope, and the semantics that follow it.
// Device meant the queue family under the old model, and under the new one it
// needs a further device feature.
func (u *memoryUpgrade) upgradeOrdering(in spirv.Inst, scopeAt int, extra spirv.MemorySemantics) {
	if u.isScope(in.ID(scopeAt), spirv.ScopeDevice) {
		in[scopeAt] = u.scope(spirv.ScopeQueueFamily)
	}
	in[scopeAt+1] = u.upgradedSemantics(in[scopeAt+1], extra)
	if in.Op() == spirv.OpAtomicCompareExchange || in.Op() == spirv.OpAtomicCompareExchangeWeak {
		in[scopeAt+2] = u.upgradedSemantics(in[scopeAt+2], extra)
	}
}

// upgradedSemantics returns a constant with further bits, and without
// SequentiallyConsistent, which Vulkan has always read as AcquireRelease.
func (u *memoryUpgrade) upgradedSemantics(id uint32, extra spirv.MemorySemantics) uint32 {
	def := u.Def(spirv.ID(id))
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
	return uint32(u.Add().Const(def.Type(), uint32(semantics)))
}

// mayBeVolatile reports whether a pointer may lead into a Volatile variable or
// member. It says so of any pointer that it cannot trace to a declaration.
func (u *memoryUpgrade) mayBeVolatile(pointer spirv.ID) bool {
	m := u.Module
	for range spirv.MaxNesting {
		switch def := m.Def(pointer); {
		case def.Op() == spirv.OpVariable:
			return u.index.Has(pointer, spirv.DecorationVolatile)
		case spv.IsAccessChain(def.Op()) && u.entersVolatileMember(def):
			return true
		case spv.IsAccessChain(def.Op()), def.Op() == spirv.OpCopyObject, def.Op() == spirv.OpImageTexelPointer:
			pointer = def.ID(3)
		default:
			return true
		}
	}
	return true
}

func (u *memoryUpgrade) entersVolatileMember(chain spirv.Inst) bool {
	m := u.Module
	typ := m.Def(m.Def(m.Def(chain.ID(3)).Type()).ID(3))
	for _, index := range chain[4:] {
		if typ.Op() != spirv.OpTypeStruct {
			typ = m.Def(typ.ID(2))
			continue
		}
		member := m.Def(spirv.ID(index)).Word(3)
		if _, volatile := u.index.MemberDecoration(typ.Result(), member, spirv.DecorationVolatile); volatile {
			return true
		}
		typ = m.Def(typ.ID(2 + int(member)))
	}
	return false
}
