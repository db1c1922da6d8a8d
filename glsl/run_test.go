package glsl_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sinter/sinter/glsl"
	"github.com/sinter/sinter/internal/testkit/gputest"
	"github.com/sinter/sinter/internal/testkit/oracle"
	"github.com/sinter/sinter/shaderlink"
	"github.com/sinter/sinter/spirv"
	"github.com/sinter/sinter/vulkan"
)

// results starts a compute shader that writes its results to v.
const results = v450 + "layout(set = 0, binding = 0) buffer Out { float v[]; };\n"

// run validates a linked module and returns the first n floats at binding 0.
func run(t *testing.T, d *vulkan.Device, m *spirv.Module, n int) []float32 {
	t.Helper()
	oracle.Validate(t, m)
	out := gputest.Run(t, d, gputest.Compute{Module: m, Buffers: gputest.Buffers{{}: make([]byte, 4*n)}})
	return vulkan.Values[float32](out[gputest.Slot{}])
}

func TestLinkedValues(t *testing.T) {
	cases := []struct {
		name    string
		sources []string // the main module, then libraries
		want    []float32
	}{
		{"a library's initialisers", []string{
			results + "float next(); void main() { v[0] = next(); v[1] = next(); }",
			v450 + "float gain = 2.0; float table[2] = {gain, gain * 5.0}; float next() { gain += table[1]; return gain; }",
		}, []float32{12, 22}},
		{"initialisers that call imports run after theirs", []string{
			results + `float mid(); float a = mid() > 5.0 && mid() < 9.0 ? mid() : -1.0;
				void main() { v[0] = a; v[1] = float(a > 0.0 && mid() > 0.0); }
				float late = a + 1.0;`,
			v450 + "float low(); float m = low() + 1.0; float mid() { return m; }",
			v450 + "float seed = 3.0; float l = seed * 2.0; float low() { return l; }",
		}, []float32{7, 1}},
		{"initialisers keep their order and side effects", []string{
			results + `float n = 1.0; float count() { return n *= 2.0; }
				float first = count(), unused = count(), third = count();
				float spoil(); float early = spoil(); float reset = 4.0; float spoil() { return reset = 9.0; }
				float inner = (n += 1.0) + 100.0;
				void main() { v[0] = first; v[1] = third; v[2] = early; v[3] = reset; v[4] = inner; v[5] = n; }`,
		}, []float32{2, 8, 9, 4, 109, 9}},
		{"overloads and directions", []string{
			results + `struct S { float a[2]; };
				float f(float); float f(vec2); float g(const in float x, in float y); S h(inout S s, out float[2] o);
				void main() {
					float x = 3.0, o[2]; S s = S(float[](1.0, 2.0));
					v[0] = f(x); v[1] = f(vec2(1, 2)); v[2] = g(x, x); v[3] = x; v[4] = h(s, o).a[1]; v[5] = s.a[0]; v[6] = o[1];
				}`,
			v450 + `struct S { float a[2]; };
				float f(vec2 p) { return p.y; } float f(float x) { return x *= 10.0; }
				float g(in float x, const in float y) { x += 1.0; return x * y; }
				S h(inout S s, out float o[2]) { o = s.a; s.a[0] = 5.0; return s; }`,
		}, []float32{30, 2, 12, 3, 2, 5, 2}},
		{"a shared header and a prototype that nothing supplies", []string{
			results + "#include \"shared.glsl\"\nfloat a(); float c(); void main() { v[0] = a() + c() + twice(1.0); }",
			v450 + "#include \"shared.glsl\"\nfloat a() { return twice(10.0); }",
			v450 + "#include \"shared.glsl\"\nfloat c() { return twice(100.0); }",
		}, []float32{222}},
		{"helpers that share a name, and a header under different macros", []string{
			results + "float a(); float c(); void main() { v[0] = a(); v[1] = c(); }",
			v450 + "#define twice(x) scale(x)\n#include \"shared.glsl\"\nfloat own() { return 1.0; } float a() { return scale(own()); }",
			v450 + "#define twice(p) scale(p) { return 7.0 * x; } float rest(p)\n#include \"shared.glsl\"\nfloat own() { return 3.0; } float c() { return scale(own()); }",
		}, []float32{2, 21}},
		{"workgroup memory in a library", []string{
			results + "layout(local_size_x = 4) in; uint total(); void main() { v[gl_LocalInvocationIndex] = float(total()); }",
			v450 + `#pragma shader_stage(compute)
				layout(local_size_x = 1) in; shared uint parts[4];
				uint total() { parts[gl_LocalInvocationIndex] = gl_LocalInvocationIndex; barrier(); return parts[1] + parts[2] + parts[3]; }`,
		}, []float32{6, 6, 6, 6}},
		{"GLSL ES", []string{
			"#version 310 es\nlayout(set = 0, binding = 0) buffer Out { float v[]; }; float k = 2.0; float f(float); float back() { return k; } void main() { v[0] = f(k); }",
			"#version 310 es\nprecision highp float; float m = 4.0; float back(); float f(float x) { return m * x + back(); }",
		}, []float32{10}},
	}
	onBoth(t, glsl.Options{}, func(t *testing.T, c *glsl.Compiler) {
		device := gputest.Device(t)
		for _, tc := range cases {
			var modules []*spirv.Module
			for i, text := range tc.sources {
				name := []string{"main.comp", "a.glsl", "b.glsl"}[i]
				modules = append(modules, compile(t, c, name, files{name: text, "shared.glsl": "float absent(); float twice(float x) { return 2.0 * x; }"}))
			}
			if got := run(t, device, link(t, modules...), len(tc.want)); !slices.Equal(got, tc.want) {
				t.Errorf("%s: got %v, want %v", tc.name, got, tc.want)
			}
		}
	})
}

func TestEachLayerGetsItsOwnGlobalsAndArguments(t *testing.T) {
	c := newCompiler(t, glsl.Options{Debug: true})
	units := prepare(t,
		compileText(t, c, "main.comp", results+"void hook(float x, inout float sum); void main() { float s = 0.0; hook(1.0, s); v[0] = s; hook(1.0, s); v[1] = s; }"),
		compileText(t, c, "layer.glsl", v450+"float one = 1.0; float calls = one * 10.0; void hook(float x, inout float sum) { x += calls++; sum += x; }"))
	result, err := shaderlink.LinkWith(shaderlink.Options{
		Hooks: []string{"hook"}, Layers: []shaderlink.Layer{{Name: "a", Unit: units[1]}, {Name: "b", Unit: units[1]}},
	}, units[0])
	if err != nil {
		t.Fatal(err)
	}
	if got, want := run(t, nil, result.Module, 2), []float32{22, 46}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestSignaturesThatOnlyNotesTellApart(t *testing.T) {
	c := newCompiler(t, glsl.Options{})
	main := compileText(t, c, "main.comp", v450+"struct S { float a, b; };\nvoid f(inout S s);\nvoid main() { S s; f(s); }")
	for _, library := range []string{"struct S { float a, b; }; void f(S s) {}", "struct S { float b, a; }; void f(inout S s) {}"} {
		units := prepare(t, main, compileText(t, c, "lib.glsl", library))
		if _, err := shaderlink.Link(units[0], units[1]); err == nil || !strings.Contains(err.Error(), "main.comp:3") {
			t.Errorf("%s: %v", library, err)
		}
	}
}

func TestWorkloadsMatchTheWholeProgram(t *testing.T) {
	c, device := newCompiler(t, glsl.Options{}), gputest.Device(t)
	for _, workload := range []string{"small", "typical"} {
		dir := oracle.Testdata(t, "workloads", workload)
		libraries, _ := filepath.Glob(filepath.Join(dir, "lib*.glsl"))
		var modules []*spirv.Module
		for _, path := range append([]string{"main.comp"}, libraries...) {
			m, err := c.Compile(os.DirFS(dir), filepath.Base(path))
			if err != nil {
				t.Fatal(err)
			}
			modules = append(modules, m)
		}
		const floats = 64 * 4
		got, want := run(t, device, link(t, modules...), floats), run(t, device, oracle.Load(t, filepath.Join(dir, "whole.spv")), floats)
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", workload, got[:8], want[:8])
		}
	}
}
