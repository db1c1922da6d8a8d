package upgrade

import (
	"math/bits"
	"slices"

	"github.com/sinter/sinter/internal/spv"
	"github.com/sinter/sinter/spirv"
)

// VulkanMemoryModel moves Coherent and Volatile from declarations to accesses.
// It errs on the safe side: if a module has either, every access to its buffers
// and images gets it.
func VulkanMemoryModel(m *spirv.Module) (*spirv.Module, error) {
	u := memoryUpgrade{Editor: spv.NewEditor(m), index: spv.NewIndex(m), isVolatile: hasDecoration(m, spirv.DecorationVolatile)}
	u.isCoherent = u.isVolatile || hasDecoration(m, spirv.DecorationCoherent)
	for at, in := range m.Insts(m.All()) {
		switch op := in.Op(); op {
		case spirv.OpDecorate, spirv.OpMemberDecorate:
			if d, _ := decorationOf(in); d == spirv.DecorationCoherent || d == spirv.DecorationVolatile {
				u.Drop(at)
			}
		case spirv.OpMemoryModel:
			u.Change(at)[2] = uint32(spirv.MemoryModelVulkan)
		case spirv.OpLoad, spirv.OpStore:
			u.writeAccess(u.Replace(at), op, in[1:])
		case spirv.OpCopyMemory:
			u.upgradeCopy(at, in)
		case spirv.OpImageRead, spirv.OpImageSparseRead, spirv.OpImageWrite:
			u.upgradeTexelAccess(at, in)
		case spirv.OpControlBarrier:
			u.upgradeControlBarrier(u.Change(at))
		case spirv.OpMemoryBarrier:
			u.upgradeOrdering(u.Change(at), 1, 0)
		default:
			if spv.AtomicScopeWord(op) != 0 {
				u.upgradeAtomic(u.Change(at))
			}
		}
	}
	return u.Finish()
}

type memoryUpgrade struct {
	*spv.Editor
	index                  *spv.Index
	isCoherent, isVolatile bool // anything in the module is
}

func (u *memoryUpgrade) scope(s spirv.Scope) uint32 { return uint32(u.Add().ConstUint(uint32(s))) }

// writeAccess writes a load or a store, with the memory operands that its pointer calls for.
func (u *memoryUpgrade) writeAccess(out spv.Cursor, op spirv.Op, operands spirv.Inst) {
	maskAt, pointer, flag := 3, operands.ID(2), spirv.MemoryAccessMakePointerVisible
	if op == spirv.OpStore {
		maskAt, pointer, flag = 2, operands.ID(0), spirv.MemoryAccessMakePointerAvailable
	}
	isVolatile := u.isVolatile
	var scope uint32
	switch spirv.StorageClass(spv.TypeOf(u.Module, pointer).Word(2)) {
	case spirv.StorageClassWorkgroup: // which the old model makes coherent unasked
		scope = u.scope(spirv.ScopeWorkgroup)
	case spirv.StorageClassUniform, spirv.StorageClassStorageBuffer, spirv.StorageClassPhysicalStorageBuffer:
		if u.isCoherent {
			scope = u.scope(spirv.ScopeQueueFamily)
		}
	case spirv.StorageClassInput:
	default:
		isVolatile = false
	}
	old := spirv.MemoryAccess(operands.Word(maskAt))
	mask := old
	if isVolatile {
		mask |= spirv.MemoryAccessVolatile
	}
	if mask == old && scope == 0 || mask >= spirv.MemoryAccessMakePointerAvailable {
		out.Emit(op, operands...)
		return
	}
	upgraded := slices.Concat(operands[:maskAt], []uint32{uint32(mask)}, operands[min(maskAt+1, len(operands)):])
	if scope != 0 {
		upgraded[maskAt] |= uint32(flag | spirv.MemoryAccessNonPrivatePointer)
		upgraded = append(upgraded, scope)
	}
	out.Emit(op, upgraded...)
}

// upgradeCopy turns a copy into a load and a store, since before 1.4 it cannot
// say different things of its two pointers.
func (u *memoryUpgrade) upgradeCopy(at int, in spirv.Inst) {
	pointer := spv.TypeOf(u.Module, in.ID(2))
	if pointer.Op() != spirv.OpTypePointer {
		return
	}
	target, source := []uint32(in[3:]), []uint32(in[3:])
	if n := 1 + bits.OnesCount32(in.Word(3)&uint32(spirv.MemoryAccessAligned)); len(target) > n {
		target, source = target[:n], target[n:]
	}
	out, value := u.Replace(at), uint32(u.NewID())
	u.writeAccess(out, spirv.OpLoad, slices.Concat([]uint32{pointer[3], value, in[2]}, source))
	u.writeAccess(out, spirv.OpStore, slices.Concat([]uint32{in[1], value}, target))
}

func (u *memoryUpgrade) upgradeTexelAccess(at int, in spirv.Inst) {
	maskAt, image, flags := 5, in.ID(3), spirv.ImageOperandsMakeTexelVisible
	if in.Op() == spirv.OpImageWrite {
		maskAt, image, flags = 4, in.ID(1), spirv.ImageOperandsMakeTexelAvailable
	}
	if !u.isCoherent || spirv.Dim(spv.TypeOf(u.Module, image).Word(3)) == spirv.DimSubpassData {
		return
	}
	flags |= spirv.ImageOperandsNonPrivateTexel
	if u.isVolatile {
		flags |= spirv.ImageOperandsVolatileTexel
	}
	mask, scope := in.Word(maskAt)|uint32(flags), u.scope(spirv.ScopeQueueFamily)
	u.Replace(at).Emit(in.Op(), slices.Concat(in[1:maskAt], []uint32{mask}, in[min(maskAt+1, len(in)):], []uint32{scope})...)
}
