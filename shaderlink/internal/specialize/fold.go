package specialize

import "github.com/sinter/sinter/spirv"

// Values that are folded inside a function only decide branches. The
// instructions stay as long as anything else uses them, and the driver folds those.

// fold returns the value of an instruction whose operands settle it.
func (p *pass) fold(in spirv.Inst) (bits uint64, ok bool) {
	op, operands := in.Op(), in[3:]
	if id := p.shortcut(op, operands); id != 0 {
		return p.ids[id].bits, p.ids[id].flags&constant != 0
	}
	switch op {
	case spirv.OpCopyObject:
		return p.commonValue(operands)
	case spirv.OpCompositeConstruct:
		if bits, ok = p.commonValue(operands); !ok || !p.isBoolVector(in.Type()) {
			return 0, false
		}
		return bits, true
	case spirv.OpCompositeExtract:
		return p.extract(operands[0], operands[1:])
	case spirv.OpExtInst:
		if p.ids[in[3]].flags&glslSet == 0 {
			return 0, false
		}
		operands = in[5:]
	}
	var scalars [3]spirv.Scalar
	if len(operands) > len(scalars) {
		return 0, false
	}
	for _, id := range operands {
		// A word that is no id belongs to an instruction that Fold refuses.
		if uint(id) >= uint(len(p.ids)) || p.ids[id].flags&(constant|tracked) != constant {
			return 0, false
		}
	}
	for i, id := range operands {
		if scalars[i].Type, ok = p.m.ScalarType(p.m.Def(spirv.ID(id)).Type()); !ok {
			return 0, false
		}
		scalars[i].Bits = p.ids[id].bits
	}
	typ, ok := p.m.ScalarType(in.Type())
	if !ok {
		return 0, false
	}
	var result spirv.Scalar
	if op == spirv.OpExtInst {
		result, ok = foldGLSL(spirv.GLSLOp(in[4]), typ, scalars)
	} else {
		result, ok = typ.Fold(op, scalars[:len(operands)]...)
	}
	return result.Bits, ok
}

// shortcut returns the operand that an instruction now simply equals, or 0.
func (p *pass) shortcut(op spirv.Op, operands []uint32) uint32 {
	switch op {
	case spirv.OpSelect:
		if condition := p.ids[operands[0]]; condition.flags&constant != 0 {
			return operands[2-min(condition.bits, 1)]
		}
	case spirv.OpLogicalAnd, spirv.OpLogicalOr:
		for i, id := range operands {
			if v := p.ids[id]; v.flags&constant != 0 && (v.bits != 0) == (op == spirv.OpLogicalOr) {
				return operands[i]
			}
		}
	}
	return 0
}

// commonValue returns the value that all of some ids have.
func (p *pass) commonValue(ids []uint32) (bits uint64, ok bool) {
	for i, id := range ids {
		v := p.ids[id]
		if v.flags&constant == 0 || i > 0 && v.bits != bits {
			return 0, false
		}
		bits = v.bits
	}
	return bits, len(ids) > 0
}

func (p *pass) extract(composite uint32, path []uint32) (bits uint64, ok bool) {
	if p.ids[composite].flags&fixed == 0 {
		return 0, false
	}
	v, _ := p.eval.Value(spirv.ID(composite)) // it was evaluated in order to be fixed
	for _, i := range path {
		if uint(i) >= uint(p.eval.Len(v)) {
			return 0, false
		}
		v = p.eval.Part(v, int(i))
	}
	return v.Bits, v.IsScalar()
}

// foldGLSL folds the built-in functions that only pick among their operands.
func foldGLSL(op spirv.GLSLOp, typ spirv.ScalarType, operands [3]spirv.Scalar) (spirv.Scalar, bool) {
	var less spirv.Op
	switch op {
	case spirv.GLSLFAbs, spirv.GLSLFMin, spirv.GLSLFMax, spirv.GLSLFClamp:
		less = spirv.OpFOrdLessThan
	case spirv.GLSLSAbs, spirv.GLSLSMin, spirv.GLSLSMax, spirv.GLSLSClamp:
		less = spirv.OpSLessThan
	case spirv.GLSLUMin, spirv.GLSLUMax, spirv.GLSLUClamp:
		less = spirv.OpULessThan
	default:
		return spirv.Scalar{}, false
	}
	order := func(a, b spirv.Scalar) (low, high spirv.Scalar) {
		if swap, _ := (spirv.ScalarType{Kind: spirv.ScalarBool, Width: 32}).Fold(less, b, a); swap.Bool() {
			return b, a
		}
		return a, b
	}
	x := operands[0]
	switch op {
	case spirv.GLSLFAbs:
		x.Bits &^= 1 << (typ.Width - 1)
	case spirv.GLSLSAbs:
		_, x = order(x, x.Type.FromBits(-x.Bits))
	case spirv.GLSLFMin, spirv.GLSLSMin, spirv.GLSLUMin:
		x, _ = order(x, operands[1])
	default:
		if _, x = order(x, operands[1]); operands[2].Type.Kind != 0 {
			x, _ = order(x, operands[2])
		}
	}
	return x, true
}
