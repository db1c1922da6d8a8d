package spirv

import "math"

// Const returns a numeric constant from its words, low word first.
func (b *Builder) Const(typ ID, words ...uint32) ID {
	if len(words) == 1 {
		return b.const32(typ, words[0])
	}
	return b.intern(SectionGlobals, OpConstant, b.core().Operands(words, uint32(typ))...)
}

func (b *Builder) const32(typ ID, bits uint32) ID {
	return b.intern(SectionGlobals, OpConstant, uint32(typ), bits)
}

func (b *Builder) const64(typ ID, bits uint64) ID {
	return b.intern(SectionGlobals, OpConstant, uint32(typ), uint32(bits), uint32(bits>>32))
}

// ConstBool returns a Boolean constant.
func (b *Builder) ConstBool(v bool) ID {
	op := OpConstantFalse
	if v {
		op = OpConstantTrue
	}
	return b.intern(SectionGlobals, op, uint32(b.Bool()))
}

// ConstInt returns a 32-bit signed constant.
func (b *Builder) ConstInt(v int32) ID {
	if uint32(v) >= quickConstants {
		return b.const32(b.Int(32), uint32(v))
	}
	id := b.core().Quick(quickInts + int(v))
	if *id == 0 {
		*id = uint32(b.const32(b.Int(32), uint32(v)))
	}
	return ID(*id)
}

// ConstUint returns a 32-bit unsigned constant.
func (b *Builder) ConstUint(v uint32) ID {
	if v >= quickConstants {
		return b.const32(b.Uint(32), v)
	}
	id := b.core().Quick(quickUints + int(v))
	if *id == 0 {
		*id = uint32(b.const32(b.Uint(32), v))
	}
	return ID(*id)
}

// ConstFloat returns a 32-bit floating-point constant.
func (b *Builder) ConstFloat(v float32) ID { return b.const32(b.Float(32), math.Float32bits(v)) }

// ConstInt64 returns a 64-bit signed constant.
func (b *Builder) ConstInt64(v int64) ID { return b.const64(b.Int(64), uint64(v)) }

// ConstUint64 returns a 64-bit unsigned constant.
func (b *Builder) ConstUint64(v uint64) ID { return b.const64(b.Uint(64), v) }

// ConstFloat64 returns a 64-bit floating-point constant.
func (b *Builder) ConstFloat64(v float64) ID { return b.const64(b.Float(64), math.Float64bits(v)) }

// ConstComposite returns a constant vector, matrix, array or struct.
func (b *Builder) ConstComposite(typ ID, parts ...ID) ID {
	return b.intern(SectionGlobals, OpConstantComposite, b.core().Operands(idWords(parts), uint32(typ))...)
}

// ConstNull returns the zero value of a type.
func (b *Builder) ConstNull(typ ID) ID { return b.intern(SectionGlobals, OpConstantNull, uint32(typ)) }

// Undef returns an undefined value of a type.
func (b *Builder) Undef(typ ID) ID { return b.intern(SectionGlobals, OpUndef, uint32(typ)) }

// SpecConst returns a new numeric specialisation constant with its default words.
func (b *Builder) SpecConst(constantID uint32, typ ID, words ...uint32) ID {
	id := b.define(OpSpecConstant, b.core().Operands(words, uint32(typ)))
	b.Decorate(id, DecorationSpecId, constantID)
	return id
}
