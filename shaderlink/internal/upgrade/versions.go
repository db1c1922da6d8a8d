package upgrade

import (
	"github.com/sinter/sinter/internal/spv"
	"github.com/sinter/sinter/spirv"
)

// StorageClass moves the storage buffers from the Uniform class, which SPIR-V
// 1.4 forbids them. It gives every Uniform pointer type a StorageBuffer twin,
// and moves all pointers into the buffers over to the twins.
func StorageClass(m *spirv.Module) (*spirv.Module, error) {
	const class = uint32(spirv.StorageClassStorageBuffer)
	e := spv.NewEditor(m)
	isBuffer := make([]bool, m.Bound()) // a storage block, an array of them, or a pointer into one
	twins := map[uint32]uint32{}
	for at, in := range m.Insts(m.All()) {
		switch op := in.Op(); {
		case spv.Decorates(in, spirv.DecorationBufferBlock):
			isBuffer[in[1]] = true
			e.Change(at)[2] = uint32(spirv.DecorationBlock)
		case spv.Decorates(in, spirv.DecorationArrayStride) && isUniformPointer(m.Def(in.ID(1))) && twins[in[1]] == 0:
			twins[in[1]] = uint32(e.NewID())
			e.After(at).Copy(in)[1] = twins[in[1]]
		case op == spirv.OpTypeArray || op == spirv.OpTypeRuntimeArray:
			isBuffer[in[1]] = isBuffer[in[2]]
		case isUniformPointer(in) && isBuffer[in[3]]:
			isBuffer[in[1]] = true
			e.Change(at)[2] = class
		case isUniformPointer(in):
			if twins[in[1]] == 0 {
				twins[in[1]] = uint32(e.NewID())
			}
			e.After(at).Emit(op, twins[in[1]], class, in[3])
		case in.Type() != 0 && isBuffer[in[1]] && m.Def(in.Type()).Op() == spirv.OpTypePointer:
			isBuffer[in[2]] = true
			if op == spirv.OpVariable {
				e.Change(at)[3] = class
			}
		case in.Type() != 0 && twins[in[1]] != 0:
			for i := range m.IDs(spirv.Span{Start: at + 3, End: at + len(in)}) {
				if isBuffer[m.Words()[i]] {
					isBuffer[in[2]] = true
					e.Change(at)[1] = twins[in[1]]
					break
				}
			}
		}
	}
	return e.Finish()
}

func isUniformPointer(typ spirv.Inst) bool {
	return typ.Op() == spirv.OpTypePointer && spirv.StorageClass(typ[2]) == spirv.StorageClassUniform
}

// IsSampledBuffer reports whether a type is a texel buffer with a sampler, which SPIR-V 1.6 forbids.
func IsSampledBuffer(m *spirv.Module, typ spirv.Inst) bool {
	return typ.Op() == spirv.OpTypeSampledImage && spirv.Dim(m.Def(typ.ID(2)).Word(3)) == spirv.DimBuffer
}

// PlainTexelBuffers replaces each sampled-image type over a buffer with its image type.
func PlainTexelBuffers(m *spirv.Module) (*spirv.Module, error) {
	e := spv.NewEditor(m)
	for at, in := range m.Insts(m.All()) {
		switch op := in.Op(); {
		case IsSampledBuffer(m, in), op == spirv.OpName && IsSampledBuffer(m, m.Def(in.ID(1))):
			e.Drop(at)
		case op == spirv.OpImage && IsSampledBuffer(m, spv.TypeOf(m, in.ID(3))):
			e.Replace(at).Define(in.Result(), spirv.OpCopyObject, in.Type(), in.ID(3))
		case op == spirv.OpSampledImage && IsSampledBuffer(m, m.Def(in.Type())):
			e.Replace(at).Define(in.Result(), spirv.OpCopyObject, m.Def(in.Type()).ID(2), in.ID(3))
		default:
			var changed spirv.Inst
			for i := range m.IDs(spv.SpanOf(at, in)) {
				typ := m.Def(in.ID(i - at))
				if !IsSampledBuffer(m, typ) {
					continue
				}
				if changed == nil {
					changed = e.Change(at)
				}
				changed[i-at] = typ[2]
			}
		}
	}
	return e.Finish()
}

// DistinctBranches replaces each conditional branch whose two targets are the
// same, which SPIR-V 1.6 forbids.
func DistinctBranches(m *spirv.Module) (*spirv.Module, error) {
	e := spv.NewEditor(m)
	previous := spirv.OpNop
	for at, in := range m.Insts(m.Section(spirv.SectionFunctions)) {
		switch {
		case in.Op() != spirv.OpBranchConditional || in[2] != in[3]:
		case previous == spirv.OpSelectionMerge: // which a plain branch may not follow
			e.Replace(at).Do(spirv.OpSwitch, e.Add().ConstUint(0), in.ID(2))
		default:
			e.Replace(at).Do(spirv.OpBranch, in.ID(2))
		}
		previous = in.Op()
	}
	return e.Finish()
}
