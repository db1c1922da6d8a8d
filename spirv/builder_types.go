package spirv

import "math"

// Type returns the id of any type, given its operands without the result.
func (b *Builder) Type(op Op, operands ...uint32) ID {
	return b.intern(SectionGlobals, op, operands...)
}

// Void returns the void type.
func (b *Builder) Void() ID { return b.Type(OpTypeVoid) }

// Bool returns the Boolean type.
func (b *Builder) Bool() ID { return b.Type(OpTypeBool) }

// Int returns the signed integer type of a width in bits.
func (b *Builder) Int(width int) ID { return b.Type(OpTypeInt, uint32(width), 1) }

// Uint returns the unsigned integer type of a width in bits.
func (b *Builder) Uint(width int) ID { return b.Type(OpTypeInt, uint32(width), 0) }

// Float returns the floating-point type of a width in bits.
func (b *Builder) Float(width int) ID { return b.Type(OpTypeFloat, uint32(width)) }

// Vector returns the type of n scalars.
func (b *Builder) Vector(scalar ID, n int) ID { return b.Type(OpTypeVector, uint32(scalar), uint32(n)) }

// Matrix returns the type of n columns.
func (b *Builder) Matrix(column ID, n int) ID { return b.Type(OpTypeMatrix, uint32(column), uint32(n)) }

// Array returns the type of n elements, or a runtime array if n is 0. The
// stride is in bytes, and 0 outside blocks.
func (b *Builder) Array(element ID, n, stride int) ID {
	op, operands := OpTypeRuntimeArray, []uint32{uint32(element)}
	if n > 0 {
		op, operands = OpTypeArray, append(operands, uint32(b.ConstUint(uint32(n))))
	}
	if stride == 0 {
		return b.Type(op, operands...)
	}
	key := string(asBytes(append(AppendInst(nil, op, operands...), uint32(stride))))
	if b.interned[key] == 0 {
		b.interned[key] = b.define(SectionGlobals, op, operands...)
		b.Decorate(b.interned[key], DecorationArrayStride, uint32(stride))
	}
	return b.interned[key]
}

// Struct returns a new struct type. Structs are not shared, since each takes
// its own names and decorations.
func (b *Builder) Struct(members ...ID) ID {
	return b.define(SectionGlobals, OpTypeStruct, idWords(nil, members)...)
}

// Pointer returns a pointer type.
func (b *Builder) Pointer(class StorageClass, pointee ID) ID {
	return b.Type(OpTypePointer, uint32(class), uint32(pointee))
}

// Const returns a numeric constant from its words, low word first.
func (b *Builder) Const(typ ID, words ...uint32) ID {
	return b.intern(SectionGlobals, OpConstant, append([]uint32{uint32(typ)}, words...)...)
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
func (b *Builder) ConstInt(v int32) ID { return b.Const(b.Int(32), uint32(v)) }

// ConstUint returns a 32-bit unsigned constant.
func (b *Builder) ConstUint(v uint32) ID { return b.Const(b.Uint(32), v) }

// ConstFloat returns a 32-bit floating-point constant.
func (b *Builder) ConstFloat(v float32) ID { return b.Const(b.Float(32), math.Float32bits(v)) }

// ConstComposite returns a constant vector, matrix, array or struct.
func (b *Builder) ConstComposite(typ ID, parts ...ID) ID {
	return b.intern(SectionGlobals, OpConstantComposite, idWords([]uint32{uint32(typ)}, parts)...)
}

// ConstNull returns the zero value of a type.
func (b *Builder) ConstNull(typ ID) ID { return b.intern(SectionGlobals, OpConstantNull, uint32(typ)) }

// SpecConst returns a new numeric specialisation constant with its default words.
func (b *Builder) SpecConst(constantID uint32, typ ID, words ...uint32) ID {
	id := b.define(SectionGlobals, OpSpecConstant, append([]uint32{uint32(typ)}, words...)...)
	b.Decorate(id, DecorationSpecId, constantID)
	return id
}
