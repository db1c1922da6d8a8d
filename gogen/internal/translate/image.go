package translate

import (
	"cmp"
	"fmt"

	"github.com/sinter/sinter/gogen/internal/goir"
	"github.com/sinter/sinter/internal/lazy"
	"github.com/sinter/sinter/spirv"
)

type imageShape struct {
	dim              spirv.Dim
	arrayed, storage bool
	format           spirv.ImageFormat
}

// axes counts the coordinates that come before any layer.
func (s imageShape) axes() int {
	switch s.dim {
	case spirv.Dim1D, spirv.DimBuffer:
		return 1
	case spirv.Dim3D, spirv.DimCube:
		return 3
	}
	return 2
}

func (m *module) opaqueType(in spirv.Inst) *goType {
	switch in.Op() {
	case spirv.OpTypeSampler:
		return m.intern(goType{kind: samplerKind, name: "cpu.Sampler"})
	case spirv.OpTypeSampledImage:
		image := m.typeOf(in.ID(2))
		if image.kind != imageKind {
			refuse(in.Op())
		}
		return m.intern(goType{
			kind: textureKind, name: "cpu.Texture[" + scalarName(image.scalar) + "]", key: image.key,
			scalar: image.scalar, image: image.image, elem: image,
		})
	}
	t := goType{kind: imageKind, scalar: asFirst.of(m.typeOf(in.ID(2)).scalar, f32), name: "cpu.Image"}
	t.image = imageShape{dim: spirv.Dim(in[3]), arrayed: in[5] == 1, format: spirv.ImageFormat(in[8])}
	if t.scalar != f32 && t.scalar != i32 && t.scalar != u32 {
		fail("images of %v cannot be used on a CPU", t.scalar)
	}
	if t.image.storage = in[7] == 2 && t.image.dim != spirv.DimSubpassData; t.image.storage {
		t.name = "*cpu.Pixels"
	}
	t.name, t.key = t.name+"["+scalarName(t.scalar)+"]", fmt.Sprint(t.image)
	return m.intern(t)
}

// An imageOp says how an instruction samples.
type imageOp uint8

const (
	samples imageOp = 1 << iota
	implicitLod
	shadow
	projective
	gathers
	sparse
)

func imageOpOf(op spirv.Op) imageOp {
	var kind imageOp
	if spirv.OpImageSparseSampleImplicitLod <= op && op <= spirv.OpImageSparseDrefGather && op != spirv.OpImageSparseFetch {
		op, kind = op-spirv.OpImageSparseSampleImplicitLod+spirv.OpImageSampleImplicitLod, sparse
	}
	switch n := op - spirv.OpImageSampleImplicitLod; {
	case op == spirv.OpImageGather:
		return kind | samples | gathers
	case op == spirv.OpImageDrefGather:
		return kind | samples | gathers | shadow
	case n < 8: // the opcodes count through explicit, shadow and projective
		return kind | samples | imageOp(n^1)*implicitLod
	}
	return 0
}

// imageOperands returns the word at which each optional operand starts.
func imageOperands(in spirv.Inst, maskWord int) map[spirv.ImageOperands]int {
	words, next := map[spirv.ImageOperands]int{}, maskWord+1
	for mask := spirv.ImageOperands(in.Word(maskWord)); mask != 0; mask &= mask - 1 {
		bit := mask & -mask
		if words[bit] = next; bit == spirv.ImageOperandsGrad {
			next += 2
		} else if bit <= spirv.ImageOperandsMakeTexelVisible {
			next++
		}
	}
	return words
}

func (b *body) opaque(in spirv.Inst, word int, want kind) value {
	v := b.value(in.ID(word))
	if v.typ.kind == textureKind && want == imageKind {
		return value{v.typ.elem, []*goir.Expr{goir.Field(v.parts[0], "Image")}}
	} else if v.typ.kind != want {
		refuse(in.Op())
	}
	return v
}

func (b *body) imageInstruction(in spirv.Inst) bool {
	switch op := in.Op(); op {
	case spirv.OpSampledImage:
		t, image, sampler := b.typeOf(in.Type()), b.opaque(in, 3, imageKind), b.opaque(in, 4, samplerKind)
		if t.kind != textureKind {
			refuse(op)
		}
		b.values[in.Result()] = b.hold(t, []*goir.Expr{goir.Composite(t.name, goir.Keyed("Image", image.whole()), goir.Keyed("Sampler", sampler.whole()))})
	case spirv.OpImage:
		image := b.opaque(in, 3, imageKind)
		b.values[in.Result()] = b.hold(image.typ, image.parts)
	case spirv.OpImageFetch, spirv.OpImageRead, spirv.OpImageSparseFetch, spirv.OpImageSparseRead:
		image := b.opaque(in, 3, imageKind)
		at := b.texel(in, 4, image.typ.image, imageOperands(in, 5))
		b.defineTexel(in, image.typ.scalar, b.readImage(goir.Call(goir.Name("cpu.Fetch"), image.whole(), at), image.typ.scalar))
	case spirv.OpImageWrite:
		b.writeImage(in)
	case spirv.OpImageTexelPointer:
		image := b.load(b.pointer(in.ID(3)))
		if !image.typ.image.storage {
			refuse(op)
		}
		at := b.texel(in, 4, image.typ.image, map[spirv.ImageOperands]int{spirv.ImageOperandsSample: 5})
		place := goir.Unary("*", goir.Call(goir.Field(image.whole(), "Red"), at))
		b.pointers[in.Result()] = pointer{typ: b.numericType(image.typ.scalar, 1, 1), base: place, shared: true}
	case spirv.OpImageQuerySize, spirv.OpImageQuerySizeLod, spirv.OpImageQueryLevels, spirv.OpImageQuerySamples:
		b.queryImage(in)
	case spirv.OpImageQueryLod:
		texture := b.opaque(in, 3, textureKind)
		lookup := goir.Composite("cpu.Lookup", b.lookup(in, texture.typ.image, implicitLod, nil)...)
		b.define(in, f32, b.results(goir.Call(goir.Field(texture.whole(), "LevelOfDetail"), lookup), f32, f32)...)
	case spirv.OpImageSparseTexelsResident: // every texel is in memory
		b.define(in, boolean, truth)
	default:
		if imageOpOf(op) == 0 {
			return false
		}
		b.sample(in, imageOpOf(op))
	}
	return true
}

// readImage makes a call that returns a texel where it stands, and returns the channels.
func (b *body) readImage(call *goir.Expr, s spirv.ScalarType) []*goir.Expr {
	t := b.numericType(s, 1, 4)
	texel := goir.Ref(&goir.Var{Hint: "texel", Type: t.name})
	b.emit(goir.Set(texel, call))
	return inMemory(t, texel).places()
}

// defineTexel returns some channels, in a struct with a residency code if in is sparse.
func (b *body) defineTexel(in spirv.Inst, s spirv.ScalarType, channels []*goir.Expr) {
	if t := b.typeOf(in.Type()); len(t.fields) == 2 {
		n := min(max(t.fields[1].typ.count(), 1), 4)
		b.values[in.Result()] = b.construct(t, []value{zero(t.fields[0].typ), {b.numericType(s, 1, n), channels[:n]}})
	} else {
		b.define(in, s, channels[:min(t.count(), 4)]...)
	}
}

// coordinates returns at least n components of an operand.
func (b *body) coordinates(in spirv.Inst, word, n int, s spirv.ScalarType) []*goir.Expr {
	parts := b.operand(in, word, s)
	if len(parts) < n {
		fail("%v has too few coordinates", in.Op())
	}
	return parts
}

func (b *body) texel(in spirv.Inst, word int, shape imageShape, operands map[spirv.ImageOperands]int) *goir.Expr {
	keys := []string{"X", "Y", "Z"}[:shape.axes()]
	if shape.dim == spirv.DimCube {
		keys[2] = "Layer"
	} else if shape.arrayed {
		keys = append(keys, "Layer")
	}
	at := b.coordinates(in, word, len(keys), i32)
	if offset := cmp.Or(operands[spirv.ImageOperandsOffset], operands[spirv.ImageOperandsConstOffset]); offset != 0 {
		for i, part := range b.coordinates(in, offset, shape.axes(), i32)[:shape.axes()] {
			at[i] = plus(at[i], part)
		}
	}
	var fields []*goir.Expr
	for i, key := range keys {
		if shape.dim == spirv.DimSubpassData && i < 2 && b.fragCoord != nil { // it reads under the fragment
			at[i] = plus(goir.Convert("int32", goir.Index(b.fragCoord, number(i))), at[i])
		}
		fields = append(fields, goir.Keyed(key, at[i]))
	}
	fields = b.optional(fields, in, "Level", operands[spirv.ImageOperandsLod], i32)
	return goir.Composite("cpu.Texel", b.optional(fields, in, "Sample", operands[spirv.ImageOperandsSample], i32)...)
}

// optional adds a field for the scalar operand at a word, unless that is 0.
func (b *body) optional(fields []*goir.Expr, in spirv.Inst, key string, word int, s spirv.ScalarType) []*goir.Expr {
	if word == 0 {
		return fields
	}
	return append(fields, goir.Keyed(key, b.single(in, word, s)))
}

// formatPattern splits the names of formats that round floats: channels, bits and encoding.
var formatPattern = lazy.Regexp(`^R(g?b?a?)(8|16|32)(f|Snorm|i|ui|)$`)

func (b *body) writeImage(in spirv.Inst) {
	image := b.opaque(in, 1, imageKind)
	s := image.typ.scalar
	if !image.typ.image.storage {
		refuse(in.Op())
	}
	channels := b.operand(in, 3, s)
	if format := formatPattern().FindStringSubmatch(image.typ.image.format.String()); format != nil {
		channels = channels[:min(len(channels), 1+len(format[1]))]
		for i, channel := range channels {
			switch bits, encoding := format[2], format[3]; {
			case s != f32 || bits == "32":
			case encoding == "f":
				channels[i] = convert(convert(channel, f32, f16), f16, f32)
			default:
				channels[i] = goir.Call(goir.Name("cpu."+cmp.Or(encoding, "Unorm")), channel, goir.Name(bits))
			}
		}
	}
	texel := value{b.numericType(s, 1, 4), []*goir.Expr{small(s, 0), small(s, 0), small(s, 0), small(s, 1)}}
	copy(texel.parts, channels)
	at := b.texel(in, 2, image.typ.image, imageOperands(in, 4))
	b.visibly(true, goir.Effect(goir.Call(goir.Field(image.whole(), "Store"), at, texel.whole())))
}

func (b *body) queryImage(in spirv.Inst) {
	image, level := b.opaque(in, 3, imageKind), number(0)
	if in.Op() == spirv.OpImageQuerySizeLod {
		level = b.single(in, 4, i32)
	}
	extent := b.temporary("cpu.Extent", goir.Call(goir.Name("cpu.Size"), image.whole(), level))
	shape, layers := image.typ.image, goir.Field(extent, "Layers")
	parts := []*goir.Expr{goir.Field(extent, "Width"), goir.Field(extent, "Height"), goir.Field(extent, "Depth")}[:shape.axes()]
	if shape.dim == spirv.DimCube {
		parts, layers = parts[:2], goir.Binary("/", layers, number(6))
	}
	switch {
	case in.Op() == spirv.OpImageQueryLevels:
		parts = []*goir.Expr{goir.Field(extent, "Levels")}
	case in.Op() == spirv.OpImageQuerySamples:
		parts = []*goir.Expr{goir.Field(extent, "Samples")}
	case shape.arrayed:
		parts = append(parts, layers)
	}
	b.define(in, i32, parts...)
}
