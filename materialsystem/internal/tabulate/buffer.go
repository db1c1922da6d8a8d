package tabulate

import (
	"github.com/sinter/sinter/internal/spv"
	"github.com/sinter/sinter/reflect"
	"github.com/sinter/sinter/spirv"
)

// BufferType returns the type of the descriptor at [BufferBinding], for a plan's ReadsTexels.
func BufferType(readsTexels bool) reflect.DescriptorType {
	if readsTexels {
		return reflect.UniformTexelBuffer
	}
	return reflect.StorageBuffer
}

func (r *rewriter) declareTable() spirv.ID {
	const name = "sinterTable"
	if r.ReadsTexels {
		r.b.Capability(spirv.CapabilitySampledBuffer)
		return r.variable(spirv.StorageClassUniformConstant, r.texelsType(), 0, name)
	}
	if r.Module.Version() < spirv.Version1_3 {
		r.b.Extension("SPV_KHR_storage_buffer_storage_class")
	}
	const wordBytes = 4
	block := r.b.Struct(r.b.Array(r.uint, 0, wordBytes))
	r.b.Name(block, "SinterTable")
	r.b.Decorate(block, spirv.DecorationBlock)
	r.b.MemberDecorate(block, 0, spirv.DecorationOffset, 0)
	r.b.MemberDecorate(block, 0, spirv.DecorationNonWritable)
	return r.variable(spirv.StorageClassStorageBuffer, block, 0, name)
}

func (r *rewriter) texelsType() spirv.ID {
	return r.b.Image(spirv.ImageType{Texel: r.uint, Dim: spirv.DimBuffer})
}

// word loads one from the table.
func (r *rewriter) word(c spv.Cursor, offset spirv.ID) spirv.ID {
	if r.ReadsTexels {
		texels := c.Value(spirv.OpLoad, r.texelsType(), r.table)
		texel := c.Value(spirv.OpImageFetch, r.b.Vector(r.uint, 4), texels, offset)
		return c.Value(spirv.OpCompositeExtract, r.uint, texel, 0)
	}
	pointer := r.b.Pointer(spirv.StorageClassStorageBuffer, r.uint)
	return r.load(c, c.Value(spirv.OpAccessChain, pointer, r.table, r.b.ConstUint(0), offset))
}
