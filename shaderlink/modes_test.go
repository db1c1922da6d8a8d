package shaderlink_test

import (
	"slices"
	"testing"

	"github.com/sinter/sinter/internal/testkit/gputest"
	"github.com/sinter/sinter/shaderlink"
	"github.com/sinter/sinter/spirv"
	"github.com/sinter/sinter/vulkan"
)

func TestALibraryCountsTheMainModulesLanes(t *testing.T) {
	const folder = "library-workgroup-size"
	m := linked(t, faultUnit(t, folder, "main.comp"), faultUnit(t, folder, "lib.comp"))
	out := gputest.Run(t, nil, gputest.Compute{Module: m, Buffers: gputest.Buffers{{}: make([]byte, 1024)}})
	if got := vulkan.Values[float32](out[gputest.Slot{}]); !slices.Equal(got, slices.Repeat([]float32{64}, 256)) {
		t.Errorf("got %v", got)
	}
}

// laneSum adds up the lanes' numbers, from 1, through an array of the workgroup's size.
const laneSum = `
	const uint LANES = gl_WorkGroupSize.x * gl_WorkGroupSize.y;
	shared uint parts[LANES];
	void f(inout uint sum) {
		parts[gl_LocalInvocationIndex] = gl_LocalInvocationIndex + 1u;
		barrier();
		for (int i = 0; i < parts.length(); i++) sum += parts[i];
		uvec3 size = gl_WorkGroupSize;
		sum += 1000u * size.y;
	}`

func TestALibrarysWorkgroupSizeIsTheMainModules(t *testing.T) {
	const prototype, body = "void f(inout uint sum);", "uint sum = 0u; f(sum); o[0] = sum;"
	for _, own := range []string{"local_size_x = 2", "local_size_y = 3, local_size_x_id = 7"} {
		lib := source(t, "lib.comp", "layout("+own+") in;"+laneSum)
		for _, tc := range []struct {
			layout    string
			constants spirv.Overrides
			want      uint32
		}{
			{"", nil, 1001},
			{"layout(local_size_x = 5, local_size_y = 2) in;", nil, 2055},
			{"layout(local_size_x_id = 3, local_size_y = 2) in;", spirv.Overrides{3: 6}, 2078},
		} {
			main := computeMain(t, tc.layout+prototype, body)
			expectWords(t, gputest.Compute{Module: linked(t, main, lib), Constants: tc.constants}, tc.want)
			layered := linkedWith(t, shaderlink.Options{Hooks: []string{"f"}, Layers: []shaderlink.Layer{{Name: "a", Unit: lib}}}, main)
			expectWords(t, gputest.Compute{Module: layered.Module, Constants: tc.constants}, tc.want)
		}
	}
}

func TestAWorkgroupSizeStaysOpenInALinkedLibrary(t *testing.T) {
	outer := source(t, "outer.comp", "void f(inout uint sum); uint g() { uint sum = 0u; f(sum); return sum; }")
	both, err := shaderlink.LinkWith(shaderlink.Options{KeepExports: true}, outer, source(t, "lib.comp", "layout(local_size_x = 2) in;"+laneSum))
	if err != nil {
		t.Fatal(err)
	}
	main := computeMain(t, "layout(local_size_x = 4) in; uint g();", "o[0] = g();")
	expectWords(t, gputest.Compute{Module: linked(t, main, prepared(t, both.Module))}, 1010)
}

func TestABlockOfTheWorkgroupsSizeIsShared(t *testing.T) {
	const block = "layout(binding = 1) buffer In { uint w[gl_WorkGroupSize.x]; };"
	main := computeMain(t, "layout(local_size_x = 3) in; uint f();"+block, "o[0] = f() + w[0];")
	lib := source(t, "lib.comp", "layout(local_size_x = 1) in;"+block+"uint f() { return w[w.length() - 1]; }")
	expectWords(t, gputest.Compute{Module: linked(t, main, lib), Buffers: gputest.Buffers{{Binding: 1}: wordBytes(1, 20, 300)}}, 301)
}

func TestAWorkgroupSizeThatMustBeFixedMustAgree(t *testing.T) {
	for _, text := range []string{
		"uint t[gl_WorkGroupSize.x] = {1u, 2u}; uint f() { return t[1]; }",
		"layout(binding = 1) buffer In { uint w[gl_WorkGroupSize.x]; uint after; }; uint f() { return after; }",
		"\n#define LAST case HALF\nconst uint HALF = gl_WorkGroupSize.x / 2u; uint f() { switch (1u) { LAST: return 2u; } return 0u; }",
		"const float SHARE = 1.0 / float(gl_WorkGroupSize.x); uint f() { return uint(1.0 / SHARE); }",
		"uint last(uint a[gl_WorkGroupSize.x]) { return a[a.length() - 1]; } uint f() { return last(uint[](1u, 2u)); }",
	} {
		lib := source(t, "lib.comp", "layout(local_size_x = 2) in;"+text)
		same := computeMain(t, "layout(local_size_x = 2) in; uint f();", "o[0] = f();")
		expectWords(t, gputest.Compute{Module: linked(t, same, lib), Buffers: gputest.Buffers{{Binding: 1}: wordBytes(0, 0, 2)}}, 2)
		refused(t, computeMain(t, "layout(local_size_x = 4) in; uint f();", "o[0] = f();"), lib, "lib.comp", "workgroup size that differs", "main.comp")
	}
}

func TestAShaderThatServesAsALibraryNeedsTheSameSizeOnlyIfItReadsIt(t *testing.T) {
	const shader = "layout(local_size_x = 2) in; void main() {} "
	main := computeMain(t, "layout(local_size_x = 4) in; uint f();", "o[0] = f();")
	expectWords(t, gputest.Compute{Module: linked(t, main, source(t, "lib.comp", shader+"uint f() { return 7u; }"))}, 7)
	refused(t, main, source(t, "lib.comp", shader+"uint f() { return gl_WorkGroupSize.x; }"), "workgroup size that differs")
}

func TestALibrarysExecutionModesAreCarried(t *testing.T) {
	const (
		call    = "void f(); void main() { f(); }"
		early   = "layout(early_fragment_tests) in; void f() {}"
		greater = "layout(depth_greater) out float gl_FragDepth; void f() { gl_FragDepth = 1.0; }"
		quads   = "#extension GL_NV_compute_shader_derivatives : require\nlayout(local_size_x = 2, local_size_y = 2, derivative_group_quadsNV) in; shared float s; void f() { s = dFdx(s); }"
		points  = "layout(points) in; layout(points, max_vertices = 2) out;"
	)
	for _, tc := range []struct {
		name, mainFile, main, libFile, lib string
		want                               map[string]int
	}{
		{"early tests", "m.frag", call, "l.glsl", early, map[string]int{"EarlyFragmentTests": 1, "OriginUpperLeft": 1}},
		{"declared in both", "m.frag", "layout(early_fragment_tests) in;" + call, "l.glsl", early, map[string]int{"EarlyFragmentTests": 1}},
		{"another stage", "m.vert", call, "l.glsl", early, map[string]int{"OpExecutionMode": 0}},
		{"an unused library", "m.frag", "void main() {}", "l.glsl", early, map[string]int{"EarlyFragmentTests": 0}},
		{"a promise", "m.frag", call, "l.glsl", greater, map[string]int{"DepthGreater": 1, "DepthReplacing": 1}},
		{"a promise that main does not make", "m.frag", "void f(); void main() { f(); gl_FragDepth = 0.0; }", "l.glsl", greater, map[string]int{"DepthGreater": 0}},
		{"derivatives", "m.comp", "layout(local_size_x = 4, local_size_y = 4) in;" + call, "l.comp", quads, map[string]int{" DerivativeGroupQuads": 1}},
		{"point mode", "m.tese", "layout(quads) in;" + call, "l.tese", "layout(point_mode) in; void f() {}", map[string]int{"PointMode": 1, "Triangles": 0}},
		{"no layout of its own", "m.geom", points + call, "l.geom", "void f() { EmitVertex(); }", map[string]int{"OutputVertices 2": 1}},
	} {
		t.Run(tc.name, func(t *testing.T) {
			expectCounts(t, linked(t, source(t, tc.mainFile, tc.main), source(t, tc.libFile, tc.lib)), tc.want)
		})
	}
	main := source(t, "m.frag", call)
	expectCounts(t, linked(t, main, foreign(t, "l.frag", early+"void main() { f(); }", exporting("f"))), map[string]int{"EarlyFragmentTests": 1})

	layer, err := shaderlink.Specialize(source(t, "l.glsl", "layout(constant_id = 0) const int N = 1;"+early).Module(), shaderlink.Specialization{Freeze: true})
	if err != nil {
		t.Fatal(err)
	}
	layered := linkedWith(t, shaderlink.Options{Hooks: []string{"f"}, Layers: []shaderlink.Layer{{Name: "a", Unit: prepared(t, layer)}}}, main)
	expectCounts(t, layered.Module, map[string]int{"EarlyFragmentTests": 1})

	refused(t, source(t, "m.frag", "layout(depth_less) out float gl_FragDepth;"+call), source(t, "l.glsl", greater), "l.glsl", "DepthGreater", "m.frag has DepthLess")
	refused(t, source(t, "m.geom", points+call), source(t, "l.geom", "layout(triangles) in; layout(max_vertices = 3) out; void f() {}"), "InputPoints", "OutputVertices 3")
	refused(t, source(t, "m.comp", "layout(local_size_x = 4) in;"+call), source(t, "l.comp", quads), "l.comp", "workgroup size")
}
