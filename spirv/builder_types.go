package spirv

import (
	"github.com/sinter/sinter/internal/grammar"
	"github.com/sinter/sinter/internal/writer"
)

// The ids that code asks for again and again are remembered in these slots,
// which spares them the search of the interned ones.
const (
	// Each of the four scalars is followed by its vectors of two to four.
	quickFloat = 4 * iota
	quickUint
	quickInt
	quickBool
	quickVoid
	quickGLSL      = quickVoid + 1
	quickUints     = quickGLSL + 1 // the constants from 0 up
	quickInts      = quickUints + quickConstants
	quickConstants = (writer.QuickSlots - quickUints) / 2
)

// quickType is Type for one that has a slot.
func (b *Builder) quickType(slot int, op Op, operands ...uint32) ID {
	id := b.core().Quick(slot)
	if *id == 0 {
		*id = uint32(b.Type(op, operands...))
	}
	return ID(*id)
}

// Type returns the id of any type, given its operands without the result.
func (b *Builder) Type(op Op, operands ...uint32) ID {
	return b.intern(SectionGlobals, op, operands...)
}

// Void returns the void type.
func (b *Builder) Void() ID { return b.quickType(quickVoid, OpTypeVoid) }

// Bool returns the Boolean type.
func (b *Builder) Bool() ID { return b.quickType(quickBool, OpTypeBool) }

// Int returns the signed integer type of a width in bits.
func (b *Builder) Int(width int) ID {
	if width == 32 {
		return b.quickType(quickInt, OpTypeInt, 32, 1)
	}
	return b.Type(OpTypeInt, uint32(width), 1)
}

// Uint returns the unsigned integer type of a width in bits.
func (b *Builder) Uint(width int) ID {
	if width == 32 {
		return b.quickType(quickUint, OpTypeInt, 32, 0)
	}
	return b.Type(OpTypeInt, uint32(width), 0)
}

// Float returns the floating-point type of a width in bits.
func (b *Builder) Float(width int) ID {
	if width == 32 {
		return b.quickType(quickFloat, OpTypeFloat, 32)
	}
	return b.Type(OpTypeFloat, uint32(width))
}

// Vector returns the type of n scalars. For one, that is the scalar's own.
func (b *Builder) Vector(scalar ID, n int) ID {
	if n == 1 {
		return scalar
	}
	for slot := quickFloat; slot <= quickBool && n >= 2 && n <= 4; slot += 4 {
		if ID(*b.core().Quick(slot)) == scalar {
			return b.quickType(slot+n-1, OpTypeVector, uint32(scalar), uint32(n))
		}
	}
	return b.Type(OpTypeVector, uint32(scalar), uint32(n))
}

// Matrix returns the type of n columns.
func (b *Builder) Matrix(column ID, n int) ID { return b.Type(OpTypeMatrix, uint32(column), uint32(n)) }

// Array returns the type of n elements, or a runtime array if n is 0. The
// stride is in bytes, and 0 outside blocks.
func (b *Builder) Array(element ID, n, stride int) ID {
	key := writer.Key{Opcode: uint16(OpTypeRuntimeArray), Stride: uint32(stride), Operands: []uint32{uint32(element)}}
	if n > 0 {
		key.Opcode = uint16(OpTypeArray)
		key.Operands = []uint32{uint32(element), uint32(b.ConstUint(uint32(n)))}
	}
	id, isNew := b.core().Intern(grammar.Globals, key)
	if isNew && stride != 0 {
		b.Decorate(ID(id), DecorationArrayStride, uint32(stride))
	}
	return ID(id)
}

// Struct returns a new struct type. Structs are not shared, since each takes
// its own names and decorations.
func (b *Builder) Struct(members ...ID) ID { return b.define(OpTypeStruct, idWords(members)) }

// Pointer returns a pointer type.
func (b *Builder) Pointer(class StorageClass, pointee ID) ID {
	return b.Type(OpTypePointer, uint32(class), uint32(pointee))
}

// ImageType describes the type of an image.
type ImageType struct {
	// Texel is the scalar type that reading the image gives.
	Texel ID
	Dim   Dim
	// Depth is set for an image that is sampled with a comparison.
	Depth        bool
	Arrayed      bool
	Multisampled bool
	// Storage is set for an image that is read and written without a sampler.
	// An input attachment always is.
	Storage bool
	// Format is a storage image's, if it is known.
	Format ImageFormat
}

// Image returns an image type.
func (b *Builder) Image(t ImageType) ID {
	sampled := 1 + boolWord(t.Storage || t.Dim == DimSubpassData)
	return b.Type(OpTypeImage, uint32(t.Texel), uint32(t.Dim), boolWord(t.Depth), boolWord(t.Arrayed), boolWord(t.Multisampled), sampled, uint32(t.Format))
}

func boolWord(v bool) uint32 {
	if v {
		return 1
	}
	return 0
}

// Sampler returns the sampler type.
func (b *Builder) Sampler() ID { return b.Type(OpTypeSampler) }

// SampledImage returns the type of an image together with a sampler.
func (b *Builder) SampledImage(image ID) ID { return b.Type(OpTypeSampledImage, uint32(image)) }
