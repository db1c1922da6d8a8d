package shaderlink

import (
	"math/bits"
	"slices"

	"github.com/sinter/sinter/spirv"
)

// toVulkanMemoryModel moves Coherent and Volatile from declarations to
// accesses. It errs on the safe side: if a module has either, every access to
// its buffers and images gets it.
func toVulkanMemoryModel(w *rewriter) {
	var coherent, volatile bool
	w.each(func(in spirv.Inst, s scalars) {
		if _, words := decorationParts(in); words != nil {
			d := spirv.Decoration(words[0])
			coherent, volatile = coherent || d == spirv.DecorationCoherent || d == spirv.DecorationVolatile, volatile || d == spirv.DecorationVolatile
			if d == spirv.DecorationCoherent || d == spirv.DecorationVolatile {
				return
			}
		}
		switch op := in.Op(); op {
		case spirv.OpMemoryModel:
			w.put(op, in[1], uint32(spirv.MemoryModelVulkan))
		case spirv.OpLoad, spirv.OpStore:
			w.upgradeAccess(in, s, coherent, volatile)
		case spirv.OpCopyMemory:
			w.upgradeCopy(in, s, coherent, volatile)
		case spirv.OpControlBarrier:
			w.upgradeBarrier(w.keep(in), s)
		case spirv.OpImageRead, spirv.OpImageSparseRead, spirv.OpImageWrite:
			w.upgradeTexelAccess(in, s, coherent, volatile)
		default:
			w.narrowScope(w.keep(in), s)
		}
	})
}

func (w *rewriter) upgradeAccess(in spirv.Inst, s scalars, coherent, volatile bool) {
	fixed, pointer, flag := 4, in.ID(3), spirv.MemoryAccessMakePointerVisible
	if in.Op() == spirv.OpStore {
		fixed, pointer, flag = 3, in.ID(1), spirv.MemoryAccessMakePointerAvailable
	}
	mask, scope := spirv.MemoryAccess(in.Word(fixed)), uint32(0)
	switch spirv.StorageClass(w.Def(w.Def(pointer).Type()).Word(2)) {
	case spirv.StorageClassWorkgroup: // implicitly coherent before
		scope = s.workgroup
	case spirv.StorageClassUniform, spirv.StorageClassStorageBuffer, spirv.StorageClassPhysicalStorageBuffer:
		if coherent {
			scope = s.queueFamily
		}
	case spirv.StorageClassInput:
	default:
		volatile = false
	}
	if volatile {
		mask |= spirv.MemoryAccessVolatile
	}
	if mask == spirv.MemoryAccess(in.Word(fixed)) && scope == 0 || mask >= spirv.MemoryAccessMakePointerAvailable {
		w.keep(in)
		return
	}
	operands := slices.Concat(in[1:fixed], []uint32{uint32(mask)}, in[min(fixed+1, len(in)):])
	if scope != 0 {
		operands[fixed-1] |= uint32(flag | spirv.MemoryAccessNonPrivatePointer)
		operands = append(operands, scope)
	}
	w.put(in.Op(), operands...)
}

// upgradeCopy turns a copy into a load and a store, since before 1.4 it cannot
// say different things of its two pointers.
func (w *rewriter) upgradeCopy(in spirv.Inst, s scalars, coherent, volatile bool) {
	pointer := w.Def(w.Def(in.ID(2)).Type())
	if pointer.Op() != spirv.OpTypePointer {
		w.keep(in)
		return
	}
	target, source := []uint32(in[3:]), []uint32(in[3:])
	if n := 1 + bits.OnesCount32(in.Word(3)&uint32(spirv.MemoryAccessAligned)); len(target) > n {
		target, source = target[:n], target[n:]
	}
	value := w.newID()
	w.upgradeAccess(spirv.AppendInst(nil, spirv.OpLoad, slices.Concat([]uint32{pointer[3], value, in[2]}, source)...), s, coherent, volatile)
	w.upgradeAccess(spirv.AppendInst(nil, spirv.OpStore, slices.Concat([]uint32{in[1], value}, target)...), s, coherent, volatile)
}

// upgradeBarrier makes a tessellation control barrier order the stage's
// outputs, which under the old model it did without saying so.
func (w *rewriter) upgradeBarrier(in spirv.Inst, s scalars) {
	is := func(word int, scope spirv.Scope) bool {
		def := w.Def(in.ID(word))
		return def.Op() == spirv.OpConstant && spirv.Scope(def[3]) == scope
	}
	if is(1, spirv.ScopeWorkgroup) && is(2, spirv.ScopeInvocation) {
		in[2], in[3] = s.workgroup, s.outputs
	} else {
		w.narrowScope(in, s)
	}
}

func (w *rewriter) upgradeTexelAccess(in spirv.Inst, s scalars, coherent, volatile bool) {
	fixed, image, flag := 5, in.ID(3), spirv.ImageOperandsMakeTexelVisible
	if in.Op() == spirv.OpImageWrite {
		fixed, image, flag = 4, in.ID(1), spirv.ImageOperandsMakeTexelAvailable
	}
	if !coherent || spirv.Dim(w.Def(w.Def(image).Type()).Word(3)) == spirv.DimSubpassData {
		w.keep(in)
		return
	}
	if flag |= spirv.ImageOperandsNonPrivateTexel; volatile {
		flag |= spirv.ImageOperandsVolatileTexel
	}
	w.put(in.Op(), slices.Concat(in[1:fixed], []uint32{in.Word(fixed) | uint32(flag)}, in[min(fixed+1, len(in)):], []uint32{s.queueFamily})...)
}

// narrowScope changes a memory scope of Device, which under the old model meant
// the queue family and under the new one needs a further device feature.
func (w *rewriter) narrowScope(in spirv.Inst, s scalars) {
	word := atomicScopeWord(in.Op())
	switch op := in.Op(); {
	case op == spirv.OpMemoryBarrier:
		word = 1
	case op == spirv.OpControlBarrier:
		word = 2
	case word == 0:
		return
	}
	if scope := w.Def(in.ID(word)); scope.Op() == spirv.OpConstant && spirv.Scope(scope[3]) == spirv.ScopeDevice {
		in[word] = s.queueFamily
	}
}
