package translate

import (
	"github.com/sinter/sinter/dxbc/internal/container"
	"github.com/sinter/sinter/dxbc/internal/tokens"
	"github.com/sinter/sinter/spirv"
)

// shape is a kind of image.
type shape struct {
	dim spirv.Dim
	// axes counts its coordinates, without the layer.
	axes                      uint8
	isArrayed, isMultisampled bool
}

// shapes is by the number that declarations give.
var shapes = [...]shape{
	1: {dim: spirv.DimBuffer, axes: 1},
	2: {dim: spirv.Dim1D, axes: 1}, 7: {dim: spirv.Dim1D, axes: 1, isArrayed: true},
	3: {dim: spirv.Dim2D, axes: 2}, 8: {dim: spirv.Dim2D, axes: 2, isArrayed: true},
	4: {dim: spirv.Dim2D, axes: 2, isMultisampled: true}, 9: {dim: spirv.Dim2D, axes: 2, isArrayed: true, isMultisampled: true},
	5: {dim: spirv.Dim3D, axes: 3},
	6: {dim: spirv.DimCube, axes: 3}, 10: {dim: spirv.DimCube, axes: 3, isArrayed: true},
}

func (s *shape) coordinates() uint8 {
	if s.isArrayed {
		return s.axes + 1
	}
	return s.axes
}

// sizes counts the numbers of its size, the layers included.
func (s *shape) sizes() uint8 {
	if s.dim == spirv.DimCube {
		return s.coordinates() - 1
	}
	return s.coordinates()
}

func (r *resource) hasLevels() bool {
	return r.register.Letter == 't' && r.shape.dim != spirv.DimBuffer && !r.shape.isMultisampled
}

func (t *Translator) describeImage(r *resource, in *tokens.Instruction, how use) {
	r.shape = &shapes[t.within(in.Bits(11, 5), 1, uint32(len(shapes)-1))]
	const signed, unsigned, mixed, continued = 3, 4, 6, 8
	format := spirv.ImageFormatR32f
	switch returned := t.word(0) & 0xf; {
	case returned == signed:
		r.kind, format = ints, spirv.ImageFormatR32i
	case returned == unsigned || returned >= mixed && returned <= continued:
		r.kind, format = uints, spirv.ImageFormatR32ui
	}
	image := spirv.ImageType{Texel: t.typeOf(r.kind, 1), Dim: r.shape.dim, Arrayed: r.shape.isArrayed, Multisampled: r.shape.isMultisampled}
	if in.Opcode == tokens.DclUAVTyped {
		if r.shape.dim == spirv.DimCube || r.shape.isMultisampled {
			t.fail("a view cannot be a cube or have samples")
		}
		image.Storage = true
		r.hasAtomics = how&atomics != 0
		// Unless a program says otherwise, what it reads has one of these formats, which every device can read.
		if r.hasAtomics || how&reads != 0 && t.features&container.FeatureTypedLoads == 0 {
			image.Format = format
		}
	}
	r.typ = t.b.Image(image)
}

func (t *Translator) imageOf(o *tokens.Operand, files ...tokens.File) handle {
	h := t.handleOf(o, files...)
	if h.shape == nil {
		t.fail("%v%d has no type", o.File, o.Indices[0].Offset)
	}
	return h
}

// sourcesOf returns what follows an instruction's destinations.
func sourcesOf(in *tokens.Instruction) []tokens.Operand {
	return in.Operands[tokens.Shapes[in.Opcode].Destinations:]
}

// wantsFeedback reports an instruction that asks whether the pages that it reads are mapped.
func wantsFeedback(in *tokens.Instruction) bool {
	return in.Opcode >= tokens.Gather4S && in.Operands[1].File != tokens.Null
}

var sparseOps = [...]spirv.Op{
	spirv.OpImageSampleImplicitLod: spirv.OpImageSparseSampleImplicitLod, spirv.OpImageSampleDrefImplicitLod: spirv.OpImageSparseSampleDrefImplicitLod,
	spirv.OpImageSampleExplicitLod: spirv.OpImageSparseSampleExplicitLod, spirv.OpImageSampleDrefExplicitLod: spirv.OpImageSparseSampleDrefExplicitLod,
	spirv.OpImageGather: spirv.OpImageSparseGather, spirv.OpImageDrefGather: spirv.OpImageSparseDrefGather,
	spirv.OpImageFetch: spirv.OpImageSparseFetch, spirv.OpImageRead: spirv.OpImageSparseRead,
}

// readImage appends an instruction that reads an image. If feedback is wanted it
// writes that too, as a Boolean: Direct3D lets a shader do nothing with it but check it.
func (t *Translator) readImage(op spirv.Op, k kind, width uint8, operands []spirv.ID) value {
	if !wantsFeedback(t.current) {
		return t.op(op, k, width, operands...)
	}
	both := t.f.Value(sparseOps[op], t.b.Type(spirv.OpTypeStruct, uint32(t.typeOf(uints, 1)), uint32(t.typeOf(k, width))), operands...)
	code := t.op(spirv.OpCompositeExtract, uints, 1, both, 0)
	t.writeLanes(&t.current.Operands[1], t.op(spirv.OpImageSparseTexelsResident, bools, 1, code.id).lanes())
	return t.op(spirv.OpCompositeExtract, k, width, both, 1)
}

// sampling says what an instruction's sources are, after the address.
type sampling struct {
	op spirv.Op
	// level is the image operand that the sources after the sampler and any reference give.
	level                         spirv.ImageOperands
	hasOffset, compares, isAtZero bool
	clamps                        bool
}

var samplings = [tokens.OpcodeCount]sampling{
	tokens.Sample:      {op: spirv.OpImageSampleImplicitLod},
	tokens.SampleClS:   {op: spirv.OpImageSampleImplicitLod, clamps: true},
	tokens.SampleB:     {op: spirv.OpImageSampleImplicitLod, level: spirv.ImageOperandsBias},
	tokens.SampleBClS:  {op: spirv.OpImageSampleImplicitLod, level: spirv.ImageOperandsBias, clamps: true},
	tokens.SampleL:     {op: spirv.OpImageSampleExplicitLod, level: spirv.ImageOperandsLod},
	tokens.SampleLS:    {op: spirv.OpImageSampleExplicitLod, level: spirv.ImageOperandsLod},
	tokens.SampleD:     {op: spirv.OpImageSampleExplicitLod, level: spirv.ImageOperandsGrad},
	tokens.SampleDClS:  {op: spirv.OpImageSampleExplicitLod, level: spirv.ImageOperandsGrad, clamps: true},
	tokens.SampleC:     {op: spirv.OpImageSampleDrefImplicitLod, compares: true},
	tokens.SampleCClS:  {op: spirv.OpImageSampleDrefImplicitLod, compares: true, clamps: true},
	tokens.SampleCLz:   {op: spirv.OpImageSampleDrefExplicitLod, compares: true, isAtZero: true},
	tokens.SampleCLzS:  {op: spirv.OpImageSampleDrefExplicitLod, compares: true, isAtZero: true},
	tokens.Gather4:     {op: spirv.OpImageGather},
	tokens.Gather4S:    {op: spirv.OpImageGather},
	tokens.Gather4Po:   {op: spirv.OpImageGather, hasOffset: true},
	tokens.Gather4PoS:  {op: spirv.OpImageGather, hasOffset: true},
	tokens.Gather4C:    {op: spirv.OpImageDrefGather, compares: true},
	tokens.Gather4CS:   {op: spirv.OpImageDrefGather, compares: true},
	tokens.Gather4PoC:  {op: spirv.OpImageDrefGather, compares: true, hasOffset: true},
	tokens.Gather4PoCS: {op: spirv.OpImageDrefGather, compares: true, hasOffset: true},
}

// texture translates an instruction on an image.
func (t *Translator) texture(in *tokens.Instruction) bool {
	if s := &samplings[in.Opcode]; s.op != 0 {
		t.sample(in, s, sourcesOf(in))
		return true
	}
	switch in.Opcode {
	case tokens.Ld, tokens.LdMS, tokens.LdUAVTyped, tokens.LdS, tokens.LdMSS, tokens.LdUAVTypedS:
		t.loadTexel(in, sourcesOf(in))
	case tokens.CheckAccessFullyMapped:
		t.result(t.source(1, bools))
	case tokens.StoreUAVTyped:
		t.storeTexel(in)
	case tokens.Lod:
		t.onlyIn(tokens.Pixel)
		h, sampled := t.sampledImage(&in.Operands[2], &in.Operands[3])
		levels := t.op(spirv.OpImageQueryLod, floats, 2, sampled, t.read(&in.Operands[1], firstOf(h.shape.axes), floats).id).lanes()
		t.writeSwizzled(&in.Operands[0], &in.Operands[2], [4]lane{levels[0], levels[1]})
	case tokens.Resinfo:
		t.textureSize(in)
	case tokens.Bufinfo:
		t.bufferSize(in)
	case tokens.Sampleinfo:
		count := t.sampleCount(&in.Operands[1])
		if in.Bits(11, 1) == 0 {
			count = t.op(spirv.OpConvertUToF, floats, 1, count.id)
		}
		t.writeSwizzled(&in.Operands[0], &in.Operands[1], [4]lane{count.lane(0)})
	case tokens.Samplepos:
		t.samplePosition(in)
	default:
		return false
	}
	return true
}

func (t *Translator) sampledImage(texture, sampler *tokens.Operand) (handle, spirv.ID) {
	h, s := t.imageOf(texture, tokens.Resource), t.handleOf(sampler, tokens.Sampler)
	if !h.hasLevels() {
		t.fail("a buffer or a texture with samples cannot be sampled")
	}
	sampled := t.f.Value(spirv.OpSampledImage, t.b.SampledImage(h.typ), t.loadDescriptor(h), t.loadDescriptor(s))
	h.scatters = h.scatters || s.scatters
	return h, t.scattered(h, sampled)
}

func (t *Translator) sample(in *tokens.Instruction, s *sampling, sources []tokens.Operand) {
	address, rest := &sources[0], sources[1:]
	if s.hasOffset {
		rest = rest[1:]
	}
	texture, sampler := &rest[0], &rest[1]
	rest = rest[2:]
	h, sampled := t.sampledImage(texture, sampler)
	gathers := s.op == spirv.OpImageGather || s.op == spirv.OpImageDrefGather
	switch {
	case s.op == spirv.OpImageSampleImplicitLod || s.op == spirv.OpImageSampleDrefImplicitLod:
		t.onlyIn(tokens.Pixel)
	case gathers && h.shape.dim != spirv.Dim2D && (h.shape.dim != spirv.DimCube || s.hasOffset):
		t.fail("it cannot gather from that kind of texture")
	}
	if s.compares && (h.kind != floats || h.shape.dim == spirv.Dim3D) {
		t.fail("it cannot compare with that kind of texture")
	}

	operands := append(make([]spirv.ID, 0, 10), sampled, t.read(address, firstOf(h.shape.coordinates()), floats).id)
	switch {
	case s.compares:
		operands = append(operands, t.read(&rest[0], 1, floats).id)
		rest = rest[1:]
	case gathers:
		operands = append(operands, t.b.ConstUint(uint32(sampler.Component(0))))
	}
	operands = t.appendImageOperands(operands, s, h.shape, &sources[1], rest)
	width := uint8(4)
	if s.compares && !gathers {
		width = 1
	}
	t.writeSwizzled(&in.Operands[0], texture, t.readImage(s.op, h.kind, width, operands).lanes())
}

// appendImageOperands appends a sampling's optional operands, in the order of their bits.
func (t *Translator) appendImageOperands(operands []spirv.ID, s *sampling, shape *shape, offset *tokens.Operand, rest []tokens.Operand) []spirv.ID {
	maskAt := len(operands)
	operands = append(operands, 0)
	add := func(bit spirv.ImageOperands, v value) {
		operands[maskAt] |= spirv.ID(bit)
		operands = append(operands, v.id)
	}
	switch {
	case s.isAtZero:
		add(spirv.ImageOperandsLod, t.constant(floats, 1, [4]uint32{}))
	case s.level == spirv.ImageOperandsGrad:
		add(s.level, t.read(&rest[0], firstOf(shape.axes), floats))
		add(s.level, t.read(&rest[1], firstOf(shape.axes), floats))
	case s.level != 0:
		add(s.level, t.read(&rest[0], 1, floats))
	}
	switch {
	case s.hasOffset: // of which six signed bits count
		shifted := t.with(spirv.OpShiftLeftLogical, t.read(offset, 0b11, ints), 26)
		add(spirv.ImageOperandsOffset, t.with(spirv.OpShiftRightArithmetic, shifted, 26))
	case t.current.TexelOffset != [3]int8{} && shape.dim != spirv.DimCube:
		add(spirv.ImageOperandsConstOffset, t.texelOffset(ints, shape.axes, shape.axes))
	}
	if s.clamps {
		// A constant zero clamps nothing, and would ask a feature of the device.
		if least := t.readLane(&rest[len(rest)-1], floats); least != constantLane(0) {
			add(spirv.ImageOperandsMinLod, t.scalar(floats, least))
		}
	}
	if operands[maskAt] == 0 {
		return operands[:maskAt]
	}
	return operands
}

// texelOffset returns the instruction's offset along some axes, and zero for any further component.
func (t *Translator) texelOffset(k kind, axes, width uint8) value {
	var words [4]uint32
	for i := range axes {
		words[i] = uint32(t.current.TexelOffset[i])
	}
	return t.constant(k, width, words)
}
