package translate

import (
	"math"

	"github.com/sinter/sinter/dxbc/internal/tokens"
	"github.com/sinter/sinter/spirv"
)

// sizeOf returns the size of an image, or of a level that it has.
func (t *Translator) sizeOf(h handle, image spirv.ID, level value) value {
	if h.hasLevels() {
		return t.op(spirv.OpImageQuerySizeLod, uints, h.shape.sizes(), image, level.id)
	}
	return t.op(spirv.OpImageQuerySize, uints, h.shape.sizes(), image)
}

// texelAt returns the coordinates that an address gives, and whether an image has that texel.
func (t *Translator) texelAt(h handle, image spirv.ID, address *tokens.Operand, level value) (at, isInside value) {
	if h.shape.dim == spirv.DimCube {
		t.fail("a cube has no texel addresses")
	}
	at = t.read(address, firstOf(h.shape.coordinates()), uints)
	if t.current.TexelOffset != [3]int8{} {
		at = t.binary(spirv.OpIAdd, at, t.texelOffset(uints, h.shape.axes, at.width))
	}
	return at, t.all(t.compare(spirv.OpULessThan, at, t.sizeOf(h, image, level)))
}

// loadTexel gives zeros for what is out of range, where Vulkan gives anything.
func (t *Translator) loadTexel(in *tokens.Instruction, sources []tokens.Operand) {
	op, file := spirv.OpImageFetch, tokens.Resource
	if in.Opcode == tokens.LdUAVTyped || in.Opcode == tokens.LdUAVTypedS {
		op, file = spirv.OpImageRead, tokens.View
	}
	h := t.imageOf(&sources[1], file)
	if h.shape.isMultisampled != (len(sources) == 3) {
		t.fail("it takes a sample's number only for a texture with samples")
	}
	image := t.loadDescriptor(h)

	// A level or a sample is one more coordinate, with a limit of its own.
	var extra, isExtraInside value
	var extraKind spirv.ImageOperands
	switch {
	case h.shape.isMultisampled:
		extra, extraKind = t.read(&sources[2], 1, uints), spirv.ImageOperandsSample
		isExtraInside = t.compare(spirv.OpULessThan, extra, t.op(spirv.OpImageQuerySamples, uints, 1, image))
	case h.hasLevels():
		extra, extraKind = t.read(&sources[0], 0b1000, uints), spirv.ImageOperandsLod
		if extra != t.uint(0) {
			isExtraInside = t.compare(spirv.OpULessThan, extra, t.op(spirv.OpImageQueryLevels, uints, 1, image))
		}
	}
	if isExtraInside.id != 0 {
		extra = t.orZero(isExtraInside, extra)
	}
	at, isInside := t.texelAt(h, image, &sources[0], extra)
	if isExtraInside.id != 0 {
		isInside = t.binary(spirv.OpLogicalAnd, isInside, isExtraInside)
	}
	operands := append(make([]spirv.ID, 0, 4), image, t.orZero(isInside, at).id)
	if extraKind != 0 {
		operands = append(operands, spirv.ID(extraKind), extra.id)
	}
	t.writeSwizzled(&in.Operands[0], &sources[1], t.orZero(isInside, t.readImage(op, h.kind, 4, operands)).lanes())
}

func (t *Translator) storeTexel(in *tokens.Instruction) {
	h := t.imageOf(&in.Operands[0], tokens.View)
	image := t.loadDescriptor(h)
	texel := t.read(&in.Operands[2], 0xf, h.kind)
	at, isInside := t.texelAt(h, image, &in.Operands[1], value{})
	guard := t.f.If(isInside.id)
	t.f.Do(spirv.OpImageWrite, image, at.id, texel.id)
	t.f.EndIf(guard)
}

// texelPointer returns whether a view has a texel, and what makes the pointer to it for an atomic instruction.
func (t *Translator) texelPointer(h handle, address *tokens.Operand) (isInside value, pointer func() spirv.ID) {
	if h.kind == floats {
		t.fail("the view holds no integers")
	}
	at, isInside := t.texelAt(h, t.loadDescriptor(h), address, value{})
	return isInside, func() spirv.ID {
		typ := t.b.Pointer(spirv.StorageClassImage, t.typeOf(h.kind, 1))
		return t.scattered(h, t.f.Value(spirv.OpImageTexelPointer, typ, t.inside(h, h.typ), at.id, t.b.ConstUint(0)))
	}
}

// textureSize gives a level's size, or zeros for one that is not there, and the number of levels.
func (t *Translator) textureSize(in *tokens.Instruction) {
	h := t.imageOf(&in.Operands[2], tokens.Resource, tokens.View)
	image := t.loadDescriptor(h)
	level, levels := t.uint(0), t.uint(1)
	if h.hasLevels() {
		levels = t.op(spirv.OpImageQueryLevels, uints, 1, image)
	}
	wanted := t.read(&in.Operands[1], 1, uints)
	isInside := t.compare(spirv.OpULessThan, wanted, levels)
	if h.hasLevels() {
		level = t.orZero(isInside, wanted)
	}
	size := t.orZero(isInside, t.sizeOf(h, image, level))
	lanes := size.lanes()
	clear(lanes[size.width:])
	lanes[3] = levels.lane(0)

	const asReciprocals, asIntegers = 1, 2
	if form := in.Bits(11, 2); form != asIntegers {
		numbers := t.op(spirv.OpConvertUToF, floats, 4, t.join(uints, lanes[:]).id)
		lanes = numbers.lanes()
		if form == asReciprocals {
			reciprocals := t.binary(spirv.OpFDiv, t.splatFloat(numbers, 1), numbers).lanes()
			copy(lanes[:], reciprocals[:h.shape.sizes()-(h.shape.coordinates()-h.shape.axes)])
		}
	}
	t.writeSwizzled(&in.Operands[0], &in.Operands[2], lanes)
}

// bufferSize gives the elements of a buffer, or the bytes of a raw one.
func (t *Translator) bufferSize(in *tokens.Instruction) {
	h := t.handleOf(&in.Operands[1], tokens.Resource, tokens.View)
	switch {
	case h.stride != 0:
		t.result(t.with(spirv.OpUDiv, t.lengthOf(h), h.stride))
	case h.isBuffer:
		t.result(t.with(spirv.OpIMul, t.lengthOf(h), 4))
	case h.shape.dim == spirv.DimBuffer:
		t.result(t.sizeOf(h, t.loadDescriptor(h), value{}))
	default:
		t.fail("it is for buffers")
	}
}

func (t *Translator) sampleCount(o *tokens.Operand) value {
	if o.File == tokens.Rasterizer {
		// Vulkan does not tell a shader, so the host does.
		if t.rasterSamples == 0 {
			t.rasterSamples = t.b.SpecConst(0, t.typeOf(uints, 1), 1)
			t.b.Name(t.rasterSamples, "rasterizerSamples")
		}
		return value{t.rasterSamples, uints, 1}
	}
	h := t.imageOf(o, tokens.Resource)
	if !h.shape.isMultisampled {
		return t.uint(1)
	}
	return t.op(spirv.OpImageQuerySamples, uints, 1, t.loadDescriptor(h))
}

// standardPositions holds the samples of the standard patterns, in sixteenths of a pixel from its centre.
// Those of the pattern of n samples start at n.
var standardPositions = [32][2]int8{
	2: {4, 4}, {-4, -4},
	{-2, -6}, {6, -2}, {-6, 2}, {2, 6},
	{1, -3}, {-1, 3}, {5, 1}, {-3, -5}, {-5, 5}, {-7, -1}, {3, 7}, {7, -7},
	{1, 1}, {-1, -3}, {-3, 2}, {4, -1}, {-5, -2}, {2, 5}, {5, 3}, {3, -5}, {-2, 6}, {0, -7}, {-4, -6}, {-6, 4}, {-8, 0}, {7, -4}, {6, 7}, {-7, -8},
}

func (t *Translator) samplePosition(in *tokens.Instruction) {
	if t.samplePositions.variable == 0 {
		var words []uint32
		for _, p := range standardPositions {
			words = append(words, math.Float32bits(float32(p[0])/16), math.Float32bits(float32(p[1])/16), 0, 0)
		}
		t.samplePositions = t.constantArray(words)
	}
	count, sample := t.sampleCount(&in.Operands[1]), t.read(&in.Operands[2], 1, uints)
	index := t.orZero(t.compare(spirv.OpULessThan, sample, count), t.binary(spirv.OpIAdd, count, sample))
	t.writeSwizzled(&in.Operands[0], &in.Operands[1], t.loadElement(t.samplePositions, index.lane(0)))
}
