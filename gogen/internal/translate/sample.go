package translate

import (
	"cmp"
	"slices"

	"github.com/sinter/sinter/gogen/internal/goir"
	"github.com/sinter/sinter/spirv"
)

// lookup returns the fields of a cpu.Lookup, but for its offset.
func (b *body) lookup(in spirv.Inst, shape imageShape, op imageOp, operands map[spirv.ImageOperands]int) (fields []*goir.Expr) {
	add := func(key string, e *goir.Expr) { fields = append(fields, goir.Keyed(key, e)) }
	if name, ok := map[spirv.Dim]string{spirv.Dim3D: "cpu.Volume", spirv.DimCube: "cpu.Cube"}[shape.dim]; ok {
		add("Shape", goir.Name(name))
	}
	n := shape.axes()
	place := b.coordinates(in, 4, n, f32)[:n]
	var reference []*goir.Expr
	if op&shadow != 0 {
		reference = b.operand(in, 5, f32)
	}
	if a := (algebra{b, f32}); op&projective != 0 {
		q := b.coordinates(in, 4, n+1, f32)[n]
		place, reference = a.across("/", place, q), a.across("/", reference, q)
	} else if shape.arrayed && op&samples != 0 {
		add("Layer", b.coordinates(in, 4, n+1, f32)[n])
	}
	add("Coord", goir.Composite("[3]float32", place...))
	var dx, dy *goir.Expr
	if word := operands[spirv.ImageOperandsGrad]; word != 0 {
		dx = goir.Composite("[4]float32", b.coordinates(in, word, n, f32)[:n]...)
		dy = goir.Composite("[4]float32", b.coordinates(in, word+1, n, f32)[:n]...)
	} else if op&implicitLod != 0 && b.f.sited {
		dx, dy = b.gradient(place)
	}
	if dx != nil {
		fields = append(fields, goir.Keyed("Gradients", truth), goir.Keyed("DX", dx), goir.Keyed("DY", dy))
		fields = b.optional(fields, in, "Lod", operands[spirv.ImageOperandsBias], f32)
	} else {
		fields = b.optional(fields, in, "Lod", operands[spirv.ImageOperandsLod], f32)
	}
	if op&shadow != 0 {
		add("Shadow", truth)
		add("Reference", reference[0])
	}
	return b.optional(fields, in, "MinLod", operands[spirv.ImageOperandsMinLod], f32)
}

func (b *body) sample(in spirv.Inst, op imageOp) {
	texture, mask := b.opaque(in, 3, textureKind), 5
	if op&(shadow|gathers) != 0 {
		mask++
	}
	s, operands := texture.typ.scalar, imageOperands(in, mask)
	fields := b.lookup(in, texture.typ.image, op, operands)
	read := func(offset []*goir.Expr) []*goir.Expr {
		fields := slices.Clone(fields)
		if offset != nil {
			fields = append(fields, goir.Keyed("Offset", goir.Composite("[3]int32", offset...)))
		}
		method, args := "Sample", []*goir.Expr{goir.Composite("cpu.Lookup", fields...)}
		if op&gathers != 0 && op&shadow != 0 {
			method, args = "Gather", append(args, number(0))
		} else if op&gathers != 0 {
			method, args = "Gather", append(args, b.single(in, 5, i32))
		}
		return b.readImage(goir.Call(goir.Field(texture.whole(), method), args...), s)
	}
	var channels []*goir.Expr
	if word := cmp.Or(operands[spirv.ImageOperandsConstOffsets], operands[spirv.ImageOperandsOffsets]); word != 0 {
		for i := range uint32(4) { // each is the top left texel of its own footprint
			channels = append(channels, read(as(b.load(b.follow(holding(b.value(in.ID(word))), []uint32{i})), i32))[3])
		}
	} else if word := cmp.Or(operands[spirv.ImageOperandsOffset], operands[spirv.ImageOperandsConstOffset]); word != 0 {
		channels = read(b.operand(in, word, i32))
	} else {
		channels = read(nil)
	}
	b.defineTexel(in, s, channels)
}
