package spirv_test

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"strings"
	"testing"

	"github.com/sinter/sinter/internal/testkit/oracle"
	"github.com/sinter/sinter/spirv"
)

const evalTypes = `%bool = OpTypeBool
%i8 = OpTypeInt 8 1
%i16 = OpTypeInt 16 1
%i32 = OpTypeInt 32 1
%i64 = OpTypeInt 64 1
%u8 = OpTypeInt 8 0
%u16 = OpTypeInt 16 0
%u32 = OpTypeInt 32 0
%u64 = OpTypeInt 64 0
%f16 = OpTypeFloat 16
%f32 = OpTypeFloat 32
%f64 = OpTypeFloat 64
`

// constantsOf assembles declarations, and returns the ids of those after the last type.
func constantsOf(t *testing.T, decorations, text string) (m *spirv.Module, ids []spirv.ID) {
	t.Helper()
	m = oracle.Assemble(t, "constants", spirv.Version1_4, "OpCapability Shader\nOpMemoryModel Logical GLSL450\n"+decorations+"\n"+evalTypes+text)
	for _, in := range m.Insts(m.Section(spirv.SectionGlobals)) {
		if ids = append(ids, in.Result()); in.Type() == 0 {
			ids = nil
		}
	}
	return m, ids
}

// exact works out an integer operation with no limit on width, from the
// specification's words. It returns nil where they leave the result undefined.
func exact(op string, width uint, x, y uint64) *big.Int {
	a, b, z := new(big.Int).SetUint64(x), new(big.Int).SetUint64(y), new(big.Int)
	signed := func(n *big.Int) *big.Int {
		return new(big.Int).Sub(n, new(big.Int).Lsh(big.NewInt(int64(n.Bit(int(width)-1))), width))
	}
	if op[0] == 'S' && !strings.HasPrefix(op, "Shift") {
		a, b = signed(a), signed(b)
	}
	divides := strings.Contains("UDiv SDiv UMod SMod SRem", op)
	if divides && (y == 0 || b.Cmp(big.NewInt(-1)) == 0 && x == 1<<(width-1)) || strings.HasPrefix(op, "Shift") && y >= uint64(width) {
		return nil
	}
	if operation, ok := map[string]func(a, b *big.Int) *big.Int{
		"IAdd": z.Add, "ISub": z.Sub, "IMul": z.Mul, "UDiv": z.Quo, "SDiv": z.Quo, "UMod": z.Rem, "SRem": z.Rem,
		"BitwiseOr": z.Or, "BitwiseXor": z.Xor, "BitwiseAnd": z.And,
		"SMod":                 func(a, b *big.Int) *big.Int { return z.Rem(z.Add(z.Rem(a, b), b), b) },
		"ShiftLeftLogical":     func(a, _ *big.Int) *big.Int { return z.Lsh(a, uint(y)) },
		"ShiftRightLogical":    func(a, _ *big.Int) *big.Int { return z.Rsh(a, uint(y)) },
		"ShiftRightArithmetic": func(a, _ *big.Int) *big.Int { return z.Rsh(signed(a), uint(y)) },
		"SNegate":              func(a, _ *big.Int) *big.Int { return z.Neg(a) },
		"Not":                  func(a, _ *big.Int) *big.Int { return z.Not(a) },
		"SConvert":             func(a, _ *big.Int) *big.Int { return a },
		"UConvert":             func(a, _ *big.Int) *big.Int { return a },
	}[op]; ok {
		return operation(a, b)
	}
	c := a.Cmp(b)
	if map[string]bool{"Equal": c == 0, "NotEqual": c != 0, "LessThan": c < 0, "LessThanEqual": c <= 0, "GreaterThan": c > 0, "GreaterThanEqual": c >= 0}[op[1:]] {
		z.SetInt64(1)
	}
	return z
}

func TestIntegerOperationsAtEveryWidth(t *testing.T) {
	for _, typ := range strings.Fields("i8 i16 i32 i64 u8 u16 u32 u64") {
		var ops []string
		text := fmt.Sprintf("%%a = OpSpecConstant %%%s 0\n%%b = OpSpecConstant %%%[1]s 0\n", typ)
		add := func(result, operands, names string) {
			for op := range strings.FieldsSeq(names) {
				text += fmt.Sprintf("%%r%d = OpSpecConstantOp %%%s %s %s\n", len(ops), result, op, operands)
				ops = append(ops, op)
			}
		}
		add(typ, "%a %b", "IAdd ISub IMul UDiv SDiv UMod SRem SMod BitwiseOr BitwiseXor BitwiseAnd ShiftLeftLogical ShiftRightLogical ShiftRightArithmetic")
		add(typ, "%a", "SNegate Not")
		add("bool", "%a %b", "IEqual INotEqual ULessThan SLessThan UGreaterThan SGreaterThan ULessThanEqual SLessThanEqual UGreaterThanEqual SGreaterThanEqual")
		for _, result := range strings.Fields("u8 i16 u32 i64") {
			add(result, "%a", "SConvert UConvert")
		}
		m, ids := constantsOf(t, "OpDecorate %a SpecId 0\nOpDecorate %b SpecId 1", text)
		scalar, _ := m.ScalarType(m.Def(ids[0]).Type())
		width := uint(scalar.Width)
		top, all := uint64(1)<<(width-1), uint64(1)<<width-1
		values := []uint64{0, 1, 2, 7, uint64(width - 1), uint64(width), top - 1, top, top + 1, all - 6, all - 1, all, 0x9e3779b97f4a7c15 & all}
		for i := range len(values) * len(values) {
			x, y := values[i/len(values)], values[i%len(values)]
			eval := spirv.NewEvaluator(m, spirv.Overrides{0: x, 1: y})
			for j, op := range ops {
				got, err := eval.Value(ids[2+j])
				want := exact(op, width, x, y)
				if want != nil {
					want.Mod(want, new(big.Int).Lsh(big.NewInt(1), uint(got.Type.Width)))
				}
				if err != nil || got.Open || got.Undefined != (want == nil) || want != nil && got.Bits != want.Uint64() {
					t.Fatalf("%s %s %#x %#x is %+v (%v), want %#x", typ, op, x, y, got, err, want)
				}
			}
		}
	}
}

func show(eval *spirv.Evaluator, v spirv.Value) string {
	if v.IsScalar() {
		return map[bool]string{true: "undefined", false: v.String()}[v.Undefined] + map[bool]string{true: "?"}[v.Open]
	}
	var parts []string
	for i := range eval.Len(v) {
		parts = append(parts, show(eval, eval.Part(v, i)))
	}
	return fmt.Sprint(parts)
}

// Each line's value follows its semicolon, with a question mark if it is open.
func TestOtherOperations(t *testing.T) {
	const declarations = `%yes = OpConstantTrue %bool ; true
	%no = OpConstantFalse %bool ; false
	%flag = OpSpecConstantTrue %bool ; true?
	%zero = OpConstantNull %i32 ; 0
	%two = OpConstant %i32 2 ; 2
	%less = OpConstant %i32 -7 ; -7
	%bad = OpSpecConstantOp %i32 SDiv %two %zero ; undefined
	%1 = OpSpecConstantOp %bool LogicalOr %flag %yes ; true
	%2 = OpSpecConstantOp %bool LogicalOr %no %flag ; true?
	%3 = OpSpecConstantOp %bool LogicalAnd %flag %no ; false
	%4 = OpSpecConstantOp %bool LogicalAnd %yes %flag ; true?
	%5 = OpSpecConstantOp %bool LogicalNot %flag ; false?
	%6 = OpSpecConstantOp %bool LogicalEqual %no %no ; true
	%7 = OpSpecConstantOp %bool LogicalNotEqual %no %no ; false
	%8 = OpSpecConstantOp %i32 Select %yes %two %bad ; 2
	%9 = OpSpecConstantOp %i32 Select %5 %bad %less ; -7?
	%10 = OpSpecConstantOp %i32 IAdd %bad %two ; undefined
	%v = OpConstantComposite %ivec2 %two %less ; [2 -7]
	%w = OpSpecConstantOp %ivec2 IMul %v %v ; [4 49]
	%pick = OpSpecConstantOp %bvec2 SLessThan %v %w ; [true true]
	%mixed = OpSpecConstantOp %bvec2 CompositeInsert %no %pick 0 ; [false true]
	%11 = OpSpecConstantOp %ivec2 Select %mixed %v %w ; [4 -7]
	%12 = OpSpecConstantOp %ivec2 Select %flag %v %w ; [2? -7?]
	%13 = OpSpecConstantOp %ivec2 VectorShuffle %v %w 3 0 ; [49 2]
	%14 = OpSpecConstantOp %ivec2 VectorShuffle %v %w 1 4294967295 ; [-7 undefined]
	%empty = OpConstantNull %pair ; [0 [0 0]]
	%filled = OpSpecConstantOp %pair CompositeInsert %less %empty 1 1 ; [0 [0 -7]]
	%15 = OpSpecConstantOp %i32 CompositeExtract %filled 1 1 ; -7
	%16 = OpSpecConstantOp %u64 Bitcast %w ; 210453397508
	%17 = OpSpecConstantOp %ivec2 Bitcast %16 ; [4 49]
	%tenth = OpConstant %f64 0.1 ; 0.1
	%x = OpSpecConstantOp %f32 FConvert %tenth ; 0.1
	%18 = OpSpecConstantOp %f64 FConvert %x ; 0.10000000149011612
	%19 = OpSpecConstantOp %f16 FConvert %x ; 0.099975586
	%20 = OpSpecConstantOp %f32 QuantizeToF16 %x ; 0.099975586
	%big = OpConstant %f32 70000 ; 70000
	%tiny = OpConstant %f32 -0.00001 ; -1e-05
	%21 = OpSpecConstantOp %f32 QuantizeToF16 %big ; +Inf
	%22 = OpSpecConstantOp %f32 QuantizeToF16 %tiny ; -0
	%y = OpSpecConstantOp %f32 ConvertSToF %less ; -7
	%z = OpSpecConstantOp %f32 ConvertUToF %two ; 2
	%q = OpSpecConstantOp %f32 FDiv %y %z ; -3.5
	%23 = OpSpecConstantOp %f32 FAdd %y %z ; -5
	%24 = OpSpecConstantOp %f32 FSub %y %z ; -9
	%25 = OpSpecConstantOp %f32 FMul %y %z ; -14
	%26 = OpSpecConstantOp %f32 FRem %y %z ; -1
	%27 = OpSpecConstantOp %f32 FMod %y %z ; 1
	%28 = OpSpecConstantOp %f32 FNegate %y ; 7
	%29 = OpSpecConstantOp %i32 ConvertFToS %q ; -3
	%30 = OpSpecConstantOp %u32 ConvertFToU %q ; undefined
	%31 = OpSpecConstantOp %i16 ConvertFToS %big ; undefined
	%32 = OpSpecConstantOp %u32 Bitcast %z ; 1073741824`
	m, ids := constantsOf(t, "", "%ivec2 = OpTypeVector %i32 2\n%bvec2 = OpTypeVector %bool 2\n%pair = OpTypeStruct %i32 %ivec2\n"+declarations)
	eval := spirv.NewEvaluator(m, nil)
	for i, line := range strings.Split(declarations, "\n") {
		v, err := eval.Value(ids[i])
		if _, want, _ := strings.Cut(line, " ; "); err != nil || show(eval, v) != want {
			t.Errorf("%s: got %s (%v)", line, show(eval, v), err)
		}
	}
	if _, err := eval.Value(m.Def(ids[0]).Type()); !errors.Is(err, spirv.ErrNotConstant) {
		t.Errorf("evaluating a type gives %v", err)
	}
}

func TestEachConstantIsComputedOnce(t *testing.T) {
	text := "%c0 = OpSpecConstant %u64 1\n"
	for i := range 63 {
		text += fmt.Sprintf("%%c%d = OpSpecConstantOp %%u64 IAdd %%c%d %%c%[2]d\n", i+1, i)
	}
	m, ids := constantsOf(t, "", text)
	if v, err := spirv.NewEvaluator(m, nil).Value(ids[63]); err != nil || v.Bits != 1<<63 {
		t.Errorf("got %v, %v", v, err)
	}
}

func TestHalvesRoundToNearestEven(t *testing.T) {
	half := spirv.ScalarType{Kind: spirv.ScalarFloat, Width: 16}
	value := func(bits uint64) float64 { // IEEE 754's definition
		if bits < 0x400 {
			return math.Ldexp(float64(bits), -24)
		}
		return math.Ldexp(float64(0x400|bits&0x3ff), int(bits>>10)-25)
	}
	for bits := range uint64(0x7c00) {
		middle := (value(bits) + value(bits+1)) / 2
		got := [...]uint64{half.FromFloat(-value(bits)).Bits, half.FromFloat(math.Nextafter(middle, 0)).Bits,
			half.FromFloat(middle).Bits, half.FromFloat(math.Nextafter(middle, 1e9)).Bits}
		if want := [...]uint64{bits | 0x8000, bits, (bits + 1) &^ 1, bits + 1}; got != want || half.FromBits(bits).Float() != value(bits) {
			t.Fatalf("around %#x: got %#x, want %#x", bits, got, want)
		}
	}
}

func TestParseScalars(t *testing.T) {
	for typ, cases := range map[spirv.ScalarType]string{
		{Kind: spirv.ScalarBool, Width: 32}:     "TRUE=true 0=false 2= yes=",
		{Kind: spirv.ScalarInt, Width: 8}:       "-128=-128 127=127 128= -0x80=-128 1.0=1 1e2=100 1.5= 007=7 010= =",
		{Kind: spirv.ScalarUint, Width: 64}:     "18446744073709551615ul=18446744073709551615 0xFFu=255 0x1e=30 -1= 1e19=",
		{Kind: spirv.ScalarFloat, Width: 32}:    "1=1 .5f=0.5 2E-3=0.002 0x10=16 -inf=-Inf 1e39= one=",
		{Kind: spirv.ScalarFloat, Width: 16}:    "1.5hf=1.5 65504=65504 70000=",
		{Kind: spirv.ScalarBFloat, Width: 16}:   "1.01=1.0078125",
		{Kind: spirv.ScalarFloatE4M3, Width: 8}: "448=448 500=",
		{Kind: spirv.ScalarFloatE5M2, Width: 8}: "57344=57344 0.3=0.3125",
	} {
		for pair := range strings.FieldsSeq(cases) {
			text, want, _ := strings.Cut(pair, "=")
			if got, err := typ.Parse(text); (err != nil) != (want == "") || err == nil && got.String() != want {
				t.Errorf("%v %q is %v (%v), want %q", typ, text, got, err, want)
			}
		}
	}
}
