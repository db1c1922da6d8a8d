package translate

import (
	"slices"
	"strings"

	"github.com/sinter/sinter/gogen/internal/goir"
	"github.com/sinter/sinter/spirv"
)

// A domain is the kind of number that an operation reads its operands as.
type domain uint8

const (
	asResult domain = iota // the result's type, whatever the operands' signs
	asFirst                // the first operand's
	asSigned
	asUnsigned
)

func (d domain) of(operand, result spirv.ScalarType) spirv.ScalarType {
	switch {
	case d == asResult:
		operand = result
	case d == asSigned && operand.IsInteger():
		operand.Kind = spirv.ScalarInt
	case d == asUnsigned && operand.IsInteger():
		operand.Kind = spirv.ScalarUint
	}
	if operand == f16 {
		return f32
	}
	return operand
}

// A rule translates an instruction component by component. Its text is a Go
// operator or the name of a generic function.
type rule struct {
	domain
	text string
}

var operators = map[spirv.Op]rule{
	spirv.OpFNegate: {asResult, "-"}, spirv.OpSNegate: {asResult, "-"}, spirv.OpNot: {asResult, "^"},
	spirv.OpFAdd: {asResult, "+"}, spirv.OpFSub: {asResult, "-"}, spirv.OpFMul: {asResult, "*"}, spirv.OpFDiv: {asResult, "/"},
	spirv.OpVectorTimesScalar: {asResult, "*"}, spirv.OpMatrixTimesScalar: {asResult, "*"},
	spirv.OpFMod: {asResult, "cpu.FloatMod"}, spirv.OpFRem: {asResult, "cpu.FloatRem"},
	spirv.OpIAdd: {asResult, "+"}, spirv.OpISub: {asResult, "-"}, spirv.OpIMul: {asResult, "*"},
	spirv.OpSDiv: {asSigned, "cpu.Div"}, spirv.OpSRem: {asSigned, "cpu.Rem"}, spirv.OpSMod: {asSigned, "cpu.Mod"},
	spirv.OpUDiv: {asUnsigned, "cpu.Div"}, spirv.OpUMod: {asUnsigned, "cpu.Rem"},
	spirv.OpBitwiseAnd: {asResult, "&"}, spirv.OpBitwiseOr: {asResult, "|"}, spirv.OpBitwiseXor: {asResult, "^"},
	spirv.OpShiftLeftLogical: {asResult, "<<"}, spirv.OpShiftRightLogical: {asUnsigned, ">>"}, spirv.OpShiftRightArithmetic: {asSigned, ">>"},
	spirv.OpBitReverse: {asUnsigned, "cpu.BitReverse"}, spirv.OpBitCount: {asUnsigned, "cpu.BitCount"},
	spirv.OpQuantizeToF16: {asResult, "cpu.QuantizeToHalf"},

	spirv.OpLogicalNot: {asResult, "!"}, spirv.OpLogicalAnd: {asResult, "&&"}, spirv.OpLogicalOr: {asResult, "||"},
	spirv.OpLogicalEqual: {asResult, "=="}, spirv.OpLogicalNotEqual: {asResult, "!="},
	spirv.OpIsNan: {asFirst, "cpu.IsNaN"}, spirv.OpIsInf: {asFirst, "cpu.IsInf"},
	spirv.OpIEqual: {asFirst, "=="}, spirv.OpINotEqual: {asFirst, "!="},
	spirv.OpSLessThan: {asSigned, "<"}, spirv.OpSLessThanEqual: {asSigned, "<="},
	spirv.OpSGreaterThan: {asSigned, ">"}, spirv.OpSGreaterThanEqual: {asSigned, ">="},
	spirv.OpULessThan: {asUnsigned, "<"}, spirv.OpULessThanEqual: {asUnsigned, "<="},
	spirv.OpUGreaterThan: {asUnsigned, ">"}, spirv.OpUGreaterThanEqual: {asUnsigned, ">="},
	spirv.OpFOrdEqual: {asFirst, "=="}, spirv.OpFUnordNotEqual: {asFirst, "!="},
	spirv.OpFOrdLessThan: {asFirst, "<"}, spirv.OpFOrdLessThanEqual: {asFirst, "<="},
	spirv.OpFOrdGreaterThan: {asFirst, ">"}, spirv.OpFOrdGreaterThanEqual: {asFirst, ">="},
	spirv.OpFOrdNotEqual: {asFirst, "<>"}, spirv.OpFUnordEqual: {asFirst, "not <>"},
	spirv.OpFUnordLessThan: {asFirst, "not >="}, spirv.OpFUnordLessThanEqual: {asFirst, "not >"},
	spirv.OpFUnordGreaterThan: {asFirst, "not <="}, spirv.OpFUnordGreaterThanEqual: {asFirst, "not <"},
}

// conversions gives how each reads its operand, and what it makes of it.
var conversions = map[spirv.Op][2]domain{
	spirv.OpConvertFToS: {asFirst, asSigned}, spirv.OpConvertFToU: {asFirst, asUnsigned}, spirv.OpFConvert: {asFirst, asFirst},
	spirv.OpConvertSToF: {asSigned, asFirst}, spirv.OpConvertUToF: {asUnsigned, asFirst},
	spirv.OpSConvert: {asSigned, asFirst}, spirv.OpUConvert: {asUnsigned, asFirst},
}

func (b *body) numeric(in spirv.Inst, word int) value {
	v := b.value(in.ID(word))
	if !v.typ.numeric() {
		fail("an operand of %v is not a number", in.Op())
	}
	return v
}

func (b *body) numericResult(in spirv.Inst) *goType {
	t := b.typeOf(in.Type())
	if !t.numeric() {
		fail("the result of %v is not a number", in.Op())
	}
	return t
}

func as(v value, s spirv.ScalarType) []*goir.Expr {
	if !v.typ.numeric() {
		fail("an operand is not a number")
	}
	return each(len(v.parts), func(x ...*goir.Expr) *goir.Expr { return convert(x[0], v.typ.scalar, s) }, v.parts)
}

// operand returns the components of the value at a word, as a type.
func (b *body) operand(in spirv.Inst, word int, s spirv.ScalarType) []*goir.Expr {
	return as(b.value(in.ID(word)), s)
}

func (b *body) single(in spirv.Inst, word int, s spirv.ScalarType) *goir.Expr {
	return b.operand(in, word, s)[0]
}

// define gives an instruction its result, from components of a type.
func (b *body) define(in spirv.Inst, s spirv.ScalarType, parts ...*goir.Expr) {
	t := b.numericResult(in)
	b.values[in.Result()] = b.hold(t, each(len(parts), func(x ...*goir.Expr) *goir.Expr { return convert(x[0], s, t.scalar) }, parts))
}

// each applies f to n components of some operands. A scalar stands for all.
func each(n int, f func(x ...*goir.Expr) *goir.Expr, operands ...[]*goir.Expr) []*goir.Expr {
	results := make([]*goir.Expr, n)
	for i := range results {
		x := make([]*goir.Expr, len(operands))
		for j, parts := range operands {
			if len(parts) != n && len(parts) != 1 {
				fail("operands differ in size")
			}
			x[j] = parts[i%len(parts)]
		}
		results[i] = f(x...)
	}
	return results
}

// apply translates an instruction whose operands start at a word.
func (b *body) apply(in spirv.Inst, first int, r rule) {
	t := b.numericResult(in)
	s := r.of(b.numeric(in, first).typ.scalar, t.scalar)
	var operands [][]*goir.Expr
	for word := first; word < len(in); word++ {
		operands = append(operands, b.operand(in, word, s))
	}
	result := s
	if t.scalar == boolean {
		result = boolean
	} else if r.text == "cpu.BitCount" || strings.HasPrefix(r.text, "cpu.Find") {
		result = i32
	}
	b.define(in, result, each(t.count(), func(x ...*goir.Expr) *goir.Expr { return operate(r.text, s, x...) }, operands...)...)
}

// operate applies an operator or a generic function to operands of one type.
func operate(op string, s spirv.ScalarType, x ...*goir.Expr) *goir.Expr {
	last, isConstant := integerIn(x[len(x)-1])
	switch {
	case op == "cpu.Div" && isConstant && last != 0:
		op = "/"
	case op == "cpu.Rem" && isConstant && last != 0:
		op = "%"
	case strings.HasPrefix(op, "cpu.") || op == "min" || op == "max":
		return goir.Generic(op, len(x), x...)
	case strings.HasPrefix(op, "not "):
		return goir.Not(operate(op[len("not "):], s, x...))
	case len(x) == 1:
		return goir.Unary(op, x[0])
	case op == "<>":
		return goir.Binary("||", goir.Binary("<", x[0], x[1]), goir.Binary(">", x[0], x[1]))
	case op == "*" && s.IsFloat():
		return goir.Product(scalarName(s), x[0], x[1])
	case (op == "<<" || op == ">>") && isConstant: // GPUs use the count's low bits
		return goir.Binary(op, x[0], number(int(last%uint64(s.Width))))
	case op == "<<" || op == ">>":
		return goir.Binary(op, x[0], goir.Binary("&", x[1], number(int(s.Width)-1)))
	}
	return goir.Binary(op, x[0], x[1])
}

func (b *body) instruction(in spirv.Inst) {
	op := in.Op()
	if typ := in.Type(); typ != 0 && !b.isDebugInfo(in) {
		if _, _, isPointer := b.pointee(typ); !isPointer {
			b.typeOf(typ) // so that a type's refusal, which says most, comes first
		}
	}
	if r, ok := operators[op]; ok {
		b.apply(in, 3, r)
	} else if domains, ok := conversions[op]; ok {
		from, to := b.numeric(in, 3).typ.scalar, b.numericResult(in).scalar
		from, to = domains[0].of(from, from), domains[1].of(to, to)
		b.define(in, to, each(b.numericResult(in).count(), func(x ...*goir.Expr) *goir.Expr { return convert(x[0], from, to) }, b.operand(in, 3, from))...)
	} else if !b.isDebugInfo(in) && !b.memoryInstruction(in) && !b.bitInstruction(in) && !b.matrixInstruction(in) &&
		!b.imageInstruction(in) && !b.atomicInstruction(in) && !b.stageInstruction(in) {
		b.otherInstruction(in)
	}
}

func (b *body) otherInstruction(in spirv.Inst) {
	switch op := in.Op(); op {
	case spirv.OpPhi, spirv.OpLoopMerge, spirv.OpSelectionMerge, spirv.OpAssumeTrueKHR:
	case spirv.OpFunctionCall:
		b.callInstruction(in)
	case spirv.OpExtInst:
		if name, _ := b.spv.Def(in.ID(3)).Text(2); name != spirv.GLSLSet {
			fail("the instruction set %q cannot run on a CPU", name)
		}
		b.glslInstruction(in)
	case spirv.OpAny:
		b.define(in, boolean, fold("||", b.operand(in, 3, boolean)))
	case spirv.OpAll:
		b.define(in, boolean, fold("&&", b.operand(in, 3, boolean)))
	default:
		refuse(op)
	}
}

func fold(op string, terms []*goir.Expr) *goir.Expr {
	result := terms[0]
	for _, term := range terms[1:] {
		result = goir.Binary(op, result, term)
	}
	return result
}

// results evaluates a call that returns n values of one type.
func (b *body) results(call *goir.Expr, types ...spirv.ScalarType) []*goir.Expr {
	parts := make([]*goir.Expr, len(types))
	for i, s := range types {
		parts[i] = goir.Ref(&goir.Var{Type: scalarName(s)})
	}
	b.emit(goir.Assign(slices.Clone(parts), []*goir.Expr{call}))
	return parts
}

// pairs applies a function with two results to each component.
func (b *body) pairs(function string, s, second spirv.ScalarType, operands ...[]*goir.Expr) []value {
	n := len(operands[0])
	pair := []value{{typ: b.numericType(s, 1, n)}, {typ: b.numericType(second, 1, n)}}
	pair[0].parts = each(n, func(x ...*goir.Expr) *goir.Expr {
		results := b.results(operate(function, s, x...), s, second)
		pair[1].parts = append(pair[1].parts, results[1])
		return results[0]
	}, operands...)
	return pair
}
