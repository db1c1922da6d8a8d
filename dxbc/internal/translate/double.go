package translate

import (
	"github.com/sinter/sinter/dxbc/internal/tokens"
	"github.com/sinter/sinter/spirv"
)

// double translates an instruction on doubles, each of which takes two components.
func (t *Translator) double(in *tokens.Instruction) bool {
	switch in.Opcode {
	case tokens.Dmov:
		t.doubleResult(t.doubleSource(1))
	case tokens.Dadd:
		t.doubleResult(t.keepExact(t.binary(spirv.OpFAdd, t.doubleSource(1), t.doubleSource(2))))
	case tokens.Dmul:
		t.doubleResult(t.keepExact(t.binary(spirv.OpFMul, t.doubleSource(1), t.doubleSource(2))))
	case tokens.Ddiv:
		t.doubleResult(t.keepExact(t.binary(spirv.OpFDiv, t.doubleSource(1), t.doubleSource(2))))
	case tokens.Dmin:
		t.doubleResult(t.glsl(spirv.GLSLNMin, t.doubleSource(1), t.doubleSource(2).id))
	case tokens.Dmax:
		t.doubleResult(t.glsl(spirv.GLSLNMax, t.doubleSource(1), t.doubleSource(2).id))
	case tokens.Dfma:
		t.doubleResult(t.keepExact(t.glsl(spirv.GLSLFma, t.doubleSource(1), t.doubleSource(2).id, t.doubleSource(3).id)))
	case tokens.Drcp:
		v := t.doubleSource(1)
		t.doubleResult(t.binary(spirv.OpFDiv, t.number(v, 1), v))
	case tokens.Dmovc:
		t.doubleResult(t.choose(t.narrowSource(1, bools), t.doubleSource(2), t.doubleSource(3)))
	case tokens.Ftod:
		t.widen(spirv.OpFConvert, floats)
	case tokens.Itod:
		t.widen(spirv.OpConvertSToF, uints)
	case tokens.Utod:
		t.widen(spirv.OpConvertUToF, uints)
	case tokens.Dtof:
		v := t.wideSource(1)
		t.result(t.op(spirv.OpFConvert, floats, v.width, v.id))
	case tokens.Dtoi, tokens.Dtou:
		t.result(t.toInteger(t.wideSource(1), in.Opcode == tokens.Dtoi))
	case tokens.Deq, tokens.Dge, tokens.Dlt, tokens.Dne:
		comparisons := [...]spirv.Op{spirv.OpFOrdEqual, spirv.OpFOrdGreaterThanEqual, spirv.OpFOrdLessThan, spirv.OpFUnordNotEqual}
		t.result(t.compare(comparisons[in.Opcode-tokens.Deq], t.wideSource(1), t.wideSource(2)))
	default:
		return false
	}
	return true
}

// doubleMask returns the mask of a destination that takes doubles.
func (t *Translator) doubleMask() uint8 {
	mask := t.current.Operands[0].Mask
	if mask != 0b0011 && mask != 0b1100 && mask != 0b1111 {
		t.fail("doubles go to xy, zw or xyzw")
	}
	return mask
}

func (t *Translator) readDoubles(source int, mask uint8) value {
	o := &t.current.Operands[source]
	lanes, count := t.swizzled(o, mask)
	return t.modified(o, t.op(spirv.OpBitcast, doubles, uint8(count/2), t.join(uints, lanes[:count]).id))
}

// doubleSource reads doubles for a destination that takes doubles.
func (t *Translator) doubleSource(source int) value { return t.readDoubles(source, t.doubleMask()) }

// wideSource reads a double for each 32-bit component of the destination.
func (t *Translator) wideSource(source int) value {
	count := widthOf(t.current.Operands[0].Mask)
	if count != 1 && count != 2 {
		t.fail("it gives one or two components")
	}
	return t.readDoubles(source, firstOf(2*count))
}

// narrowSource reads a 32-bit component for each double of the destination.
func (t *Translator) narrowSource(source int, k kind) value {
	return t.read(&t.current.Operands[source], firstOf(widthOf(t.doubleMask())/2), k)
}

func (t *Translator) widen(convert spirv.Op, from kind) {
	v := t.narrowSource(1, from)
	t.doubleResult(t.op(convert, doubles, v.width, v.id))
}

func (t *Translator) doubleResult(v value) {
	if t.saturates() {
		v = t.glsl(spirv.GLSLNClamp, v, t.number(v, 0).id, t.number(v, 1).id)
	}
	t.result(t.op(spirv.OpBitcast, uints, 2*v.width, v.id))
}
