package translate

import (
	"slices"

	"github.com/sinter/sinter/gogen/internal/goir"
	"github.com/sinter/sinter/spirv"
)

// glslFunctions lists the GLSL.std.450 instructions that work on each
// component, but not as the function of the same name in package cpu does.
var glslFunctions = map[spirv.GLSLOp]rule{
	spirv.GLSLRoundEven: {asResult, "cpu.Round"}, spirv.GLSLFMix: {asResult, "cpu.Mix"},
	spirv.GLSLFAbs: {asResult, "cpu.Abs"}, spirv.GLSLSAbs: {asSigned, "cpu.IntAbs"},
	spirv.GLSLFSign: {asResult, "cpu.Sign"}, spirv.GLSLSSign: {asSigned, "cpu.Sign"},
	spirv.GLSLFMin: {asResult, "cpu.Min"}, spirv.GLSLFMax: {asResult, "cpu.Max"}, spirv.GLSLFClamp: {asResult, "cpu.Clamp"},
	spirv.GLSLNMin: {asResult, "cpu.MinNumber"}, spirv.GLSLNMax: {asResult, "cpu.MaxNumber"}, spirv.GLSLNClamp: {asResult, "cpu.ClampNumber"},
	spirv.GLSLSMin: {asSigned, "min"}, spirv.GLSLSMax: {asSigned, "max"}, spirv.GLSLSClamp: {asSigned, "cpu.IntClamp"},
	spirv.GLSLUMin: {asUnsigned, "min"}, spirv.GLSLUMax: {asUnsigned, "max"}, spirv.GLSLUClamp: {asUnsigned, "cpu.IntClamp"},
	spirv.GLSLFindILsb: {asUnsigned, "cpu.FindLSB"}, spirv.GLSLFindSMsb: {asSigned, "cpu.FindMSB"}, spirv.GLSLFindUMsb: {asUnsigned, "cpu.FindMSB"},
}

func (b *body) glslInstruction(in spirv.Inst) {
	const first = 5
	op := spirv.GLSLOp(in[4])
	r, isListed := glslFunctions[op]
	switch {
	case isListed:
		b.apply(in, first, r)
	case spirv.GLSLRound <= op && op <= spirv.GLSLInverseSqrt || spirv.GLSLStep <= op && op <= spirv.GLSLFma:
		b.apply(in, first, rule{asResult, "cpu." + op.String()})
	case op == spirv.GLSLPackDouble2x32 || op == spirv.GLSLUnpackDouble2x32:
		b.bitcast(in, b.numeric(in, first))
	case spirv.GLSLPackSnorm4x8 <= op && op <= spirv.GLSLPackHalf2x16:
		b.define(in, u32, goir.Call(goir.Name("cpu."+op.String()), b.operand(in, first, f32)...))
	case spirv.GLSLUnpackSnorm2x16 <= op && op <= spirv.GLSLUnpackUnorm4x8:
		call := goir.Call(goir.Name("cpu."+op.String()), b.single(in, first, u32))
		b.define(in, f32, b.results(call, slices.Repeat([]spirv.ScalarType{f32}, b.numericResult(in).count())...)...)
	case spirv.GLSLInterpolateAtCentroid <= op && op <= spirv.GLSLInterpolateAtOffset: // the caller interpolates
		b.values[in.Result()] = b.load(b.pointer(in.ID(first)))
	case op == spirv.GLSLModf || op == spirv.GLSLModfStruct:
		a := b.algebraOf(in, first)
		b.definePair(in, b.pairs("cpu.Modf", a.s, a.s, b.operand(in, first, a.s)))
	case op == spirv.GLSLFrexp || op == spirv.GLSLFrexpStruct:
		a := b.algebraOf(in, first)
		b.definePair(in, b.pairs("cpu.Frexp", a.s, i32, b.operand(in, first, a.s)))
	default:
		a := b.algebraOf(in, first)
		b.define(in, a.s, a.geometric(in, op)...)
	}
}

// definePair returns two values as a struct, or the second through a pointer.
func (b *body) definePair(in spirv.Inst, pair []value) {
	if len(in) == 6 {
		b.values[in.Result()] = b.construct(b.typeOf(in.Type()), pair)
		return
	}
	b.store(b.pointer(in.ID(6)), pair[1])
	b.define(in, pair[0].typ.scalar, pair[0].parts...)
}

func (a algebra) geometric(in spirv.Inst, op spirv.GLSLOp) []*goir.Expr {
	arg := func(i int) []*goir.Expr { return a.operand(in, 5+i, a.s) }
	x, zero, one := arg(0), small(a.s, 0), small(a.s, 1)
	choose := func(condition *goir.Expr, yes, no []*goir.Expr) []*goir.Expr {
		condition = a.temporary("bool", condition)
		return each(len(x), func(x ...*goir.Expr) *goir.Expr { return goir.Call(goir.Name("cpu.Select"), condition, x[0], x[1]) }, yes, no)
	}
	switch op {
	case spirv.GLSLLdexp:
		return each(len(x), func(x ...*goir.Expr) *goir.Expr { return goir.Generic("cpu.Ldexp", 1, x...) }, x, a.operand(in, 6, i32))
	case spirv.GLSLDeterminant:
		return []*goir.Expr{a.minorsOf(in, 5).without(0, 0)}
	case spirv.GLSLMatrixInverse:
		return a.minorsOf(in, 5).inverse()
	case spirv.GLSLLength:
		return []*goir.Expr{a.length(x)}
	case spirv.GLSLDistance:
		return []*goir.Expr{a.length(a.across("-", x, arg(1)...))}
	case spirv.GLSLNormalize:
		return a.across("*", x, a.once(a.op("cpu.InverseSqrt", a.dot(x, x))))
	case spirv.GLSLCross:
		turn := func(v []*goir.Expr) []*goir.Expr { return append(slices.Clone(v[1:]), v[0]) }
		return turn(a.across("-", a.across("*", x, turn(arg(1))...), a.across("*", turn(x), arg(1)...)...))
	case spirv.GLSLFaceForward:
		negated := each(len(x), func(x ...*goir.Expr) *goir.Expr { return a.op("-", x...) }, x)
		return choose(a.op("<", a.dot(arg(2), arg(1)), zero), x, negated)
	case spirv.GLSLReflect:
		return a.across("-", x, a.across("*", arg(1), a.once(a.op("*", small(a.s, 2), a.dot(arg(1), x))))...)
	case spirv.GLSLRefract:
		eta, cosine := arg(2)[0], a.once(a.dot(arg(1), x))
		k := a.once(a.op("-", one, a.op("*", a.op("*", eta, eta), a.op("-", one, a.op("*", cosine, cosine)))))
		along := a.once(a.op("+", a.op("*", eta, cosine), a.op("cpu.Sqrt", k)))
		return choose(a.op("<", k, zero), []*goir.Expr{zero}, a.across("-", a.across("*", x, eta), a.across("*", arg(1), along)...))
	}
	fail("%v cannot run on a CPU", op)
	return nil
}
