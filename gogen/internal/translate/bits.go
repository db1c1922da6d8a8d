package translate

import (
	"github.com/sinter/sinter/gogen/internal/goir"
	"github.com/sinter/sinter/spirv"
)

var extendedOperators = map[spirv.Op]rule{
	spirv.OpIAddCarry: {asUnsigned, "cpu.AddCarry"}, spirv.OpISubBorrow: {asUnsigned, "cpu.SubBorrow"},
	spirv.OpUMulExtended: {asUnsigned, "cpu.MulExtended"}, spirv.OpSMulExtended: {asSigned, "cpu.MulExtended"},
}

func (b *body) bitInstruction(in spirv.Inst) bool {
	switch op := in.Op(); op {
	case spirv.OpBitcast:
		b.bitcast(in, b.numeric(in, 3))
	case spirv.OpBitFieldInsert:
		b.bitField(in, rule{asUnsigned, "cpu.BitFieldInsert"})
	case spirv.OpBitFieldSExtract:
		b.bitField(in, rule{asSigned, "cpu.BitFieldExtract"})
	case spirv.OpBitFieldUExtract:
		b.bitField(in, rule{asUnsigned, "cpu.BitFieldExtract"})
	default:
		r, ok := extendedOperators[op]
		if !ok {
			return false
		}
		s := r.of(b.numeric(in, 3).typ.scalar, u32)
		b.values[in.Result()] = b.construct(b.typeOf(in.Type()), b.pairs(r.text, s, s, b.operand(in, 3, s), b.operand(in, 4, s)))
	}
	return true
}

func (b *body) bitField(in spirv.Inst, r rule) {
	t := b.numericResult(in)
	s := r.of(t.scalar, t.scalar)
	var operands [][]*goir.Expr
	for word := 3; word < len(in); word++ {
		if word < len(in)-2 {
			operands = append(operands, b.operand(in, word, s))
		} else {
			operands = append(operands, b.operand(in, word, u32))
		}
	}
	b.define(in, s, each(t.count(), func(x ...*goir.Expr) *goir.Expr { return goir.Generic(r.text, len(x)-2, x...) }, operands...)...)
}

func reinterpret(e *goir.Expr, from, to spirv.ScalarType) *goir.Expr {
	if from == to || from.IsInteger() && to.IsInteger() {
		return convert(e, from, to)
	}
	return goir.Call(goir.Name("cpu.Bitcast["+scalarName(to)+"]"), goir.Typed(e))
}

// bitcast regroups a value's bits. Lower components hold the lower ones.
func (b *body) bitcast(in spirv.Inst, v value) {
	t := b.numericResult(in)
	from, to := v.typ.scalar, t.scalar
	fromBits, toBits := spirv.ScalarType{Kind: spirv.ScalarUint, Width: from.Width}, spirv.ScalarType{Kind: spirv.ScalarUint, Width: to.Width}
	if len(v.parts)*int(from.Width) != t.count()*int(to.Width) {
		fail("a bitcast changes size")
	}
	parts := make([]*goir.Expr, t.count())
	for i := range parts {
		switch {
		case from.Width == to.Width:
			parts[i] = reinterpret(v.parts[i], from, to)
		case from.Width > to.Width:
			n := int(from.Width / to.Width)
			shifted := goir.Binary(">>", reinterpret(v.parts[i/n], from, fromBits), number(i%n*int(to.Width)))
			parts[i] = reinterpret(convert(shifted, fromBits, toBits), toBits, to)
		default:
			pieces := make([]*goir.Expr, to.Width/from.Width)
			for j := range pieces {
				piece := convert(reinterpret(v.parts[i*len(pieces)+j], from, fromBits), fromBits, toBits)
				pieces[j] = goir.Binary("<<", piece, number(j*int(from.Width)))
			}
			parts[i] = reinterpret(fold("|", pieces), toBits, to)
		}
	}
	b.define(in, to, parts...)
}

var atomics = map[spirv.Op]rule{
	spirv.OpAtomicLoad: {text: "Load"}, spirv.OpAtomicStore: {text: "Exchange"}, spirv.OpAtomicExchange: {text: "Exchange"},
	spirv.OpAtomicCompareExchange: {text: "CompareExchange"}, spirv.OpAtomicCompareExchangeWeak: {text: "CompareExchange"},
	spirv.OpAtomicIIncrement: {text: "Add"}, spirv.OpAtomicIDecrement: {text: "Sub"},
	spirv.OpAtomicIAdd: {text: "Add"}, spirv.OpAtomicFAddEXT: {text: "Add"}, spirv.OpAtomicISub: {text: "Sub"},
	spirv.OpAtomicSMin: {asSigned, "Min"}, spirv.OpAtomicUMin: {asUnsigned, "Min"}, spirv.OpAtomicFMinEXT: {asFirst, "Min"},
	spirv.OpAtomicSMax: {asSigned, "Max"}, spirv.OpAtomicUMax: {asUnsigned, "Max"}, spirv.OpAtomicFMaxEXT: {asFirst, "Max"},
	spirv.OpAtomicAnd: {text: "And"}, spirv.OpAtomicOr: {text: "Or"}, spirv.OpAtomicXor: {text: "Xor"},
}

func (b *body) atomicInstruction(in spirv.Inst) bool {
	r, ok := atomics[in.Op()]
	if !ok {
		return false
	}
	// The pointer, a scope and one or two sets of semantics come before the values.
	first, values := 3, 6
	if in.Op() == spirv.OpAtomicStore {
		first, values = 1, 4
	} else if r.text == "CompareExchange" {
		values++
	}
	p := b.pointer(in.ID(first))
	s := p.typ.scalar
	if p.typ.kind != scalarKind || !p.isWhole() || s.Width < 32 || s == boolean {
		refuse(in.Op())
	}
	name, args := "cpu.Atomic"+r.text, []*goir.Expr{goir.Address(p.base)}
	if r.domain != asResult {
		name += "[" + scalarName(r.of(s, s)) + "]"
	}
	for word := values; word < len(in); word++ {
		args = append(args, b.single(in, word, s))
	}
	if len(args) == 1 && r.text != "Load" {
		args = append(args, small(s, 1))
	}
	old := goir.Ref(&goir.Var{Type: p.typ.name, Storage: goir.Local})
	b.visibly(p.shared, goir.Effect(goir.Call(goir.Name(name), args...), old))
	if in.Result() != 0 {
		b.define(in, s, old)
	}
	return true
}
