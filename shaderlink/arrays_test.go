package shaderlink_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sinter/sinter/internal/testkit/gputest"
	"github.com/sinter/sinter/internal/testkit/oracle"
	"github.com/sinter/sinter/shaderlink"
	"github.com/sinter/sinter/spirv"
	"github.com/sinter/sinter/vulkan"
)

const (
	tapsHead = "layout(constant_id = 0) const int N = 2;\n"
	tapsSum  = "uint sum(uint a[N]) { uint s = 0u; for (int i = 0; i < N; i++) s += a[i]; return s; }\n"
)

// inBlock declares a buffer, which the test fills with 1, 2, 3 and so on.
func inBlock(members string) string {
	return "layout(set = 0, binding = 1, std430) buffer In { " + members + " };\n"
}

func triangle(n uint32) uint32 { return n * (n + 1) / 2 }

func TestArraysOfSpecialisedLengthAreCopiedWhole(t *testing.T) {
	cases := []struct {
		name, declarations, body string
		want                     func(n uint32) uint32
	}{
		{"argument", inBlock("uint w[N];") + tapsSum, "o[0] = sum(w);", triangle},
		{"const argument", inBlock("uint w[N];") + "uint last(const uint a[N]) { return a[N - 1]; }", "o[0] = last(w);", func(n uint32) uint32 { return n }},
		{"result", inBlock("uint w[N];") + tapsSum + "uint[N] get() { return w; }", "o[0] = sum(get());", triangle},
		{"choice", inBlock("uint w[N];") + tapsSum, "uint l[N]; o[0] = sum(w[0] > 5u ? l : w);", triangle},
		{"inout", inBlock("uint w[N];") + "void twice(inout uint a[N]) { for (int i = 0; i < N; i++) a[i] *= 2u; }",
			"twice(w); o[0] = w[N - 1];", func(n uint32) uint32 { return 2 * n }},
		{"struct", "struct S { bool on; uint a[N]; };" + inBlock("S s;") + tapsSum + "void f(inout S x) { x.a[N - 1] = x.on ? sum(x.a) : 0u; x.on = false; }",
			"f(s); o[0] = s.a[N - 1] + uint(s.on);", func(n uint32) uint32 { return triangle(n+1) - 1 }},
		{"constructor", "struct S { uint a[N]; };" + inBlock("uint w[N];") + tapsSum, "o[0] = sum(S(w).a);", triangle},
		{"array of structs", "struct P { uint x; bool on; uint y[1]; };" + inBlock("P w[N];") + "uint f(P a[N]) { return a[N - 1].on ? a[N - 1].y[0] : 0u; }",
			"o[0] = f(w);", func(n uint32) uint32 { return 3 * n }},
		{"array of arrays", inBlock("uint w[N][2];") + "uint f(uint a[N][2]) { return a[N - 1][1]; }", "o[0] = f(w);", func(n uint32) uint32 { return 2 * n }},
		{"inner length", inBlock("uint w[N];") + tapsSum, "uint both[2][N] = {w, w}; o[0] = sum(both[1]);", triangle},
		{"booleans", inBlock("bvec2 w[N];") + "uint f(inout bvec2 a[N]) { uint s = 0u; for (int i = 0; i < N; i++) { s += uint(a[i].y); a[i].x = false; } return s; }",
			"o[0] = f(w); o[0] += uint(w[N - 1].x);", func(n uint32) uint32 { return n }},
		{"named expression", "const int L = N * 2;" + inBlock("uint w[L];") + "void f(inout uint a[L]) { a[L - 1] += 100u; }",
			"f(w); o[0] = w[L - 1];", func(n uint32) uint32 { return 2*n + 100 }},
	}
	device := gputest.Device(t)
	input := make([]uint32, 32)
	for i := range input {
		input[i] = uint32(i + 1)
	}
	for _, tc := range cases {
		t.Run(tc.name, func(t *testing.T) {
			check := func(how string, m *spirv.Module, n uint32, constants spirv.Overrides) {
				t.Helper()
				buffers := gputest.Buffers{{}: make([]byte, 32), {Binding: 1}: wordBytes(input...)}
				out := gputest.Run(t, device, gputest.Compute{Module: m, Buffers: buffers, Constants: constants})
				if got := vulkan.Values[uint32](out[gputest.Slot{}])[0]; got != tc.want(n) {
					t.Errorf("%s with N = %d: got %d, want %d", how, n, got, tc.want(n))
				}
			}
			unit := computeMain(t, tapsHead+tc.declarations, tc.body)
			open := linked(t, unit)
			if open.Version() != spirv.Version1_3 {
				t.Errorf("the module is SPIR-V %v", open.Version())
			}
			for _, n := range []uint32{1, 5} {
				constants := spirv.Overrides{0: uint64(n)}
				check("by the driver", open, n, constants)
				fixed, err := shaderlink.Specialize(unit.Module(), shaderlink.Specialization{Overrides: constants})
				if err != nil {
					t.Fatal(err)
				}
				oracle.ValidateUnlinked(t, fixed)
				check("before linking", linked(t, prepared(t, fixed)), n, nil)
			}
			// Other programs' output has the same copies, or an OpCopyLogical of booleans.
			whole := "#version 450\nlayout(set = 0, binding = 0) buffer Out { uint o[8]; };\n" + tapsHead + tc.declarations + "void main() { " + tc.body + " }"
			for i, glslang := range oracle.Versions(t, "glslangValidator") {
				env := []string{"vulkan1.2", "vulkan1.0"}[i%2]
				check(env, linked(t, prepared(t, oracle.CompileWith(t, glslang, "whole.comp", whole, "--target-env", env))), 4, spirv.Overrides{0: 4})
			}
		})
	}
}

func TestAnArrayOfSpecialisedLengthCrossesModules(t *testing.T) {
	main := computeMain(t, tapsHead+inBlock("uint w[N];")+"uint sum(uint a[N]);", "o[0] = sum(w);")
	m := linked(t, main, source(t, "lib.glsl", tapsHead+tapsSum))
	expectWords(t, gputest.Compute{Module: m, Buffers: gputest.Buffers{{Binding: 1}: wordBytes(1, 2, 3, 4)}, Constants: spirv.Overrides{0: 4}}, 10)
}

func TestArrayUsesThatCannotBeMendedAreRefused(t *testing.T) {
	for _, tc := range []struct{ declarations, body, want string }{
		{inBlock("uint w[N * 2];") + "void f(inout uint a[N * 2]) { a[0]++; }", "f(w);", "name the length once"},
		{inBlock("uint w[N * 2];") + "uint f(uint a[N * 3]) { return a[0]; }", "o[0] = f(w);", "the same constant"},
		{"uint a[2][N], b[2][N];", "o[0] = uint(a == b);", "compares whole arrays"},
		{tapsSum, "o[0] = sum(uint[N](1u, 2u));", "lists 2 values"},
	} {
		m := withLengthsWrittenApart(t, tc.declarations, tc.body)
		_, err := shaderlink.Specialize(m, shaderlink.Specialization{Overrides: spirv.Overrides{0: 3}})
		t.Log(err)
		if slices.ContainsFunc([]string{"main.comp", tc.want}, func(part string) bool { return !strings.Contains(fmt.Sprint(err), part) }) {
			t.Errorf("%s: got %v, want %q", tc.body, err, tc.want)
		}
	}
}

// withLengthsWrittenApart compiles a shader that may spell a length out twice.
// glslang takes the two for one type only if they lie close in its own memory,
// which now and then they do not.
func withLengthsWrittenApart(t *testing.T, declarations, body string) *spirv.Module {
	t.Helper()
	text := "#version 450\nlayout(binding = 0) buffer Out { uint o[8]; };\n" + tapsHead + declarations + "void main() { " + body + " }"
	path := filepath.Join(t.TempDir(), "main.comp.spv")
	var err error
	for range 10 {
		_, err = oracle.Run(t, []byte(text), oracle.Path(t, "glslangValidator"), "--stdin", "-S", "comp", "--target-env", "vulkan1.1", "-o", path)
		if err == nil {
			return oracle.Load(t, path)
		}
	}
	t.Fatal(err)
	return nil
}

func TestAnAuthorsCopyOfOneElementIsNotTheCompilers(t *testing.T) {
	m := withLengthsWrittenApart(t, inBlock("uint w[N * 2];")+`
		uint last(uint a[N * 2]) { return a[N * 2 - 1]; }
		uint f(const uint a[N * 2]) { uint l[N * 2]; l[1] = 50u; l[0] = a[0]; o[1] = last(a); return l[0] + l[1]; }`, "o[0] = f(w);")
	buffers := gputest.Buffers{{Binding: 1}: wordBytes(1, 2, 3, 4, 5, 6)}
	expectWords(t, gputest.Compute{Module: linked(t, prepared(t, m)), Buffers: buffers, Constants: spirv.Overrides{0: 3}}, 51, 6)
}
