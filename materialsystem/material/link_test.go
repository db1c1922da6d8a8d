//go:build cgo

package material_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sinter/sinter/materialsystem/material"
	"github.com/sinter/sinter/reflect"
	"github.com/sinter/sinter/vulkan/state"
)

func equal[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func bindings(set reflect.SetLayout) (list []string) {
	for _, b := range set.Bindings {
		list = append(list, fmt.Sprint(b.Binding, " ", b.Name, " ", b.Stages))
	}
	return list
}

func TestVersion1SourcesLink(t *testing.T) {
	m := load(t, newLoader(t, os.DirFS("testdata/v1/source")), "rusty_steel.toml")
	validate(t, m)
	equal(t, "values", []any{value(t, m, "rust.amount"), value(t, m, "rust.color"), value(t, m, "steel.metallic")},
		[]any{float32(0.7), []float32{0.45, 0.16, 0.05}, float32(1)})
	amount := param(t, m, "rust.amount")
	equal(t, "amount", []any{amount.Default, amount.HasRange, amount.Max, amount.Source}, []any{float32(0.5), true, 1.0, "rust.glsl:6"})
	equal(t, "files", m.Files(), []string{"rust.glsl", "rusty_steel.toml", "scratches.png"})
	var chain []string
	for _, c := range m.Pass("forward").Stages[1].Calls {
		if c.Function == "surface" || c.Function == "fbm" {
			chain = append(chain, c.Function+" "+c.Provider+" "+c.Layer)
		}
	}
	equal(t, "calls", chain, []string{"surface sinter/pbr.glsl steel", "surface rust.glsl rust", "fbm sinter/noise.glsl "})
	if depth := m.Pass("depth"); depth.UsesSet || len(depth.Layout.Sets) != int(m.Params.Set) {
		t.Errorf("the depth pass has the material's set: %+v", depth.Layout)
	}
}

func TestTheManualsExample(t *testing.T) {
	manual, err := os.ReadFile("../../docs/materials.md")
	if err != nil {
		t.Fatal(err)
	}
	f := files{"scratches.png": plainPNG(1, 1, 255)}
	for name, start := range map[string]string{"rust.glsl": "// rust.glsl\n", "rusty_steel.toml": "# rusty_steel.toml\n"} {
		_, rest, _ := strings.Cut(string(manual), start)
		f[name], _, _ = strings.Cut(rest, "```")
	}
	m := load(t, newLoader(t, f.over()), "rusty_steel.toml")
	validate(t, m)
	equal(t, "amount", value(t, m, "rust.amount"), any(float32(0.7)))
	equal(t, "fbm", providersOf(m, "fbm"), []string{"sinter/noise.glsl"})
}

func TestEngineLayoutIsFixed(t *testing.T) {
	l := newLoader(t, files{
		"bare.toml": solid(""), "timed.toml": stack("timed"),
		"timed.glsl": layer("#include <engine/frame.glsl>\nvoid paint(inout Pixel p) { p.color *= frame.time; }"),
	}.over())
	for _, name := range []string{"bare", "timed"} {
		m := load(t, l, name)
		validate(t, m)
		for _, pass := range m.Passes {
			equal(t, "sets", len(pass.Layout.Sets), 2)
			equal(t, "set 0", bindings(pass.Layout.Sets[0]), []string{"0 frame vertex|fragment"})
			equal(t, "set 1", bindings(pass.Layout.Sets[1]), []string{"2 unusedByMain vertex|fragment"})
			equal(t, "push", pass.Layout.PushRanges, []reflect.PushRange{{Stages: reflect.StageVertex | reflect.StageFragment, Size: 16}})
			equal(t, "inputs", len(pass.Inputs), 1)
		}
		equal(t, "parameters", len(m.Params.List), 0)
	}
}

func TestHostLayout(t *testing.T) {
	host := &reflect.PipelineLayout{
		Sets: []reflect.SetLayout{{Bindings: []reflect.Binding{
			{Type: reflect.UniformBufferDynamic, Count: 1, Stages: reflect.StageVertex},
			{Binding: 5, Type: reflect.CombinedImageSampler, Count: 1, Stages: reflect.StageFragment},
		}}, {}, {}},
		PushRanges: []reflect.PushRange{{Stages: reflect.StageVertex, Size: 128}},
	}
	l := material.NewLoader(files{
		"m.toml": stack("tint", "scene"), "bad.toml": stack("timed"),
		"scene.glsl": layer("layout(set = 0, binding = 5) uniform sampler2D scene;\nvoid paint(inout Pixel p) { p.color = texture(scene, p.uv); }"),
		"timed.glsl": layer("#include <engine/frame.glsl>\nvoid paint(inout Pixel p) { p.color *= frame.time; }"),
	}.over(), material.Options{Compiler: newCompiler(t), HostLayouts: map[string]*reflect.PipelineLayout{"engine/solid": host}})
	equal(t, "set", load(t, l, "m").Params.Set, 3)
	_, err := l.Load(t.Context(), "bad")
	wantErrors(t, err, "engine/frame.glsl:1: frame…host's layout…does not show it to the fragment stage")
}

func TestSharing(t *testing.T) {
	c := newCompiler(t)
	l := material.NewLoader(files{
		"a.toml":     stack("tint"),
		"b.toml":     stack("tint") + "params.tint = [1, 0, 0, 1]\n[state]\ncull = 'none'",
		"c.toml":     stack("other", "tint"),
		"wind.toml":  stack("tint", "wind"),
		"other.glsl": layer("uniform P { float k; };\nvoid paint(inout Pixel p) { p.color += k; }"),
		"wind.glsl":  layer("uniform P { float k; };\nvoid move(inout Point p) { p.at += k; }"),
	}.over(), material.Options{Compiler: c})
	a := load(t, l, "a")
	links := l.Stats().Links
	equal(t, "links for two stages, one of them in both passes", links, 2)
	b := load(t, l, "b")
	if l.Stats().Links != links || a.Params != b.Params || !slices.Equal(fingerprints(a), fingerprints(b)) || slices.Equal(a.Uniforms, b.Uniforms) {
		t.Error("materials that differ only in values do not share their code")
	}
	if load(t, l, "c").Pass("shadow").Stages[0] != a.Pass("shadow").Stages[0] || l.Stats().Links != links+1 {
		t.Error("a fragment layer changed the shadow pass")
	}
	wind := load(t, l, "wind")
	validate(t, wind)
	if shadow := wind.Pass("shadow"); !shadow.UsesSet || shadow.Stages[0].Fingerprint == a.Pass("shadow").Stages[0].Fingerprint {
		t.Error("displacement did not reach the shadow pass")
	}
	equal(t, "the set", bindings(wind.Params.Layout), []string{"0 uniforms vertex|fragment"})
	equal(t, "compiled", c.took(), "engine/fog.glsl engine/main.frag engine/main.vert other.glsl tint.glsl wind.glsl")
}

// The offsets that we report must be those in the linked code.
func TestTwentyLayersPackIntoOneBlock(t *testing.T) {
	l := newLoader(t, files{"odd.glsl": layer(`uniform A { float a; vec3 b; };
uniform B { mat3 c; float d[2]; } named;
uniform sampler2D map;
void paint(inout Pixel p) { p.color += vec4(named.c * b, a + named.d[1]) * texture(map, p.uv); }`)}.over())
	def := material.Definition{Template: "engine/solid"}
	for i := range 20 {
		def.Layers = append(def.Layers, material.Layer{Name: fmt.Sprint("l", i), Shader: "odd", Params: map[string]any{"a": i}})
	}
	m, err := l.Link(t.Context(), def)
	if err != nil {
		t.Fatal(err)
	}
	validate(t, m)
	var linked, reported []int
	var leaves func(t *reflect.Type, at int)
	leaves = func(t *reflect.Type, at int) {
		for _, member := range t.Members {
			leaves(member.Type, at+int(member.Offset))
		}
		if t.Kind != reflect.KindStruct {
			linked = append(linked, at)
		}
	}
	used := m.Passes[0].Stages[1].Entry.Resources
	for _, r := range used {
		if r.Descriptor == reflect.UniformBuffer {
			leaves(r.Type, 0)
		}
	}
	for _, p := range m.Params.List {
		if p.Kind == material.UniformParam {
			reported = append(reported, p.Offset)
		}
	}
	equal(t, "offsets", reported, linked)
	equal(t, "descriptors", []int{len(used), len(m.Params.Layout.Bindings), len(m.Textures)}, []int{21, 21, 20})
	equal(t, "l19.a", value(t, m, "l19.a"), any(float32(19)))
}

func TestVaryings(t *testing.T) {
	m := loadValid(t, files{
		"m.toml": solid("[[layer]]\nname = 'a'\nshader = 'v'\n[[layer]]\nname = 'b'\nshader = 'v'"),
		"v.glsl": layer(`mat2 turn; // @varying
float unread; // @varying
int count; // @varying
void move(inout Point p) { turn = mat2(p.at.x); unread = 1.0; count = 2; }
void paint(inout Pixel p) { p.uv = turn * p.uv * float(count); }`),
	})
	locations := func(variables []reflect.Variable) (list []uint32) {
		for _, v := range variables {
			if v.Locations > 0 {
				list = append(list, v.Location)
			}
		}
		slices.Sort(list)
		return list
	}
	want := []uint32{0, 1, 4, 5, 8}
	equal(t, "outputs", locations(m.Pass("color").Stages[0].Entry.Outputs), want)
	equal(t, "inputs", locations(m.Pass("color").Stages[1].Entry.Inputs), want)
	equal(t, "shadow outputs", locations(m.Pass("shadow").Stages[0].Entry.Outputs), want[:1])
}

func TestConstants(t *testing.T) {
	l := newLoader(t, files{
		"detail.glsl": layer(`layout(constant_id = 0) const bool use = false;
layout(constant_id = 1) const int taps = 2; // @range 1 8
uniform sampler2D map;
float missing();
void paint(inout Pixel p) { for (int i = 0; i < taps; i++) { p.color *= 0.5; } if (use) { p.color *= texture(map, p.uv); } }`),
		"off.toml": stack("detail") + "params.map = 'absent.png'",
		"both.toml": solid(`[[layer]]
name = "a"
shader = "detail"
[[layer]]
name = "b"
shader = "detail"
constants = { use = true, taps = 3.0 }`),
		"bad.toml": stack("detail") + "constants = { taps = 9, use = 1.5 }",
	}.over())
	off, both := load(t, l, "off"), load(t, l, "both")
	validate(t, both)
	if off.Pass("color").UsesSet || len(off.Textures) > 0 || param(t, off, "detail.map").Active || slices.Contains(off.Files(), "absent.png") {
		t.Error("a texture behind a false constant is still needed")
	}
	equal(t, "bindings", bindings(both.Params.Layout), []string{"2 b.map fragment"})
	equal(t, "values", []any{param(t, both, "a.taps").Value, param(t, both, "b.taps").Value}, []any{int32(2), int32(3)})
	equal(t, "constants left", len(both.Passes[0].Stages[1].Entry.Module.Constants), 0)
	_, err := l.Load(t.Context(), "bad")
	wantErrors(t, err, "bad.toml:5: detail.taps: 9 is outside the range 1 to 8", "bad.toml:5: detail.use: a bool cannot take 1.5")
	wantErrors(t, param(t, off, "detail.use").Encode(nil, true), "detail.use is a constant")
}

func TestExtendsAndGoValues(t *testing.T) {
	l := newLoader(t, files{
		"base/b.toml": `template = "../engine/solid"
libraries = ["lib"]
params = { lib.gain = 2, first.tint = [9, 9, 9, 9] }
state = { blend = "additive", cull = "front" }
[[layer]]
name = "first"
shader = "../tint"
[[layer]]
shader = "map"
params.map = { file = "a.png", wrap = "clamp" }
[[layer]]
name = "off"
shader = "absent"
enabled = false`,
		"base/lib.glsl": "#version 450\nuniform L { float gain; };\nfloat louder(float x) { return gain * x; }",
		"base/map.glsl": layer("uniform sampler2D map;\nfloat louder(float);\nvoid paint(inout Pixel p) { p.color *= louder(texture(map, p.uv).r); }"),
		"base/a.png":    plainPNG(1, 1, 1), "b.png": plainPNG(2, 2, 2),
		"m.toml": `extends = 'base\b.toml'
state.cull = "none"
[[layer]]
name = "first"
params.tint.x = 1
[[layer]]
name = "map"
params.map = "b.png"
[[layer]]
name = "off"
[[layer]]
shader = "tint"`,
	}.over())
	m := load(t, l, "m")
	check := func(m *material.Material) {
		t.Helper()
		equal(t, "values", []any{value(t, m, "lib.gain"), value(t, m, "first.tint")}, []any{float32(2), []float32{1, 9, 9, 9}})
		equal(t, "texture", []any{m.Textures[0].Picture.Name, m.Textures[0].Sampler.WrapV}, []any{"b.png", state.Clamp})
		color, shadow := m.Pass("color").State, m.Pass("shadow").State
		equal(t, "state", []any{color.Cull, color.Blend[0], shadow.Cull, shadow.Blend[0], shadow.DepthBias.Slope},
			[]any{state.CullNone, state.AdditiveBlend(), state.CullNone, state.Blend{}, float32(1.5)})
	}
	check(m)

	def := m.Definition()
	def.Layers[3].Params["tint"] = "#000000"
	def.Layers = append(def.Layers, material.Layer{Name: "top", Shader: "tint.glsl"})
	grown, err := l.Link(t.Context(), def)
	if err != nil {
		t.Fatal(err)
	}
	check(grown)
	equal(t, "changed", value(t, grown, "tint.tint"), any([]float32{0, 0, 0, 1}))
	equal(t, "the original", len(m.Definition().Layers[3].Params), 0)
	param(t, grown, "top.tint")
}

func TestRecipeGivesTheSamePipelines(t *testing.T) {
	l := newLoader(t, files{
		"k.glsl": layer("layout(constant_id = 3) const float k = 1;\nvoid paint(inout Pixel p) { p.color *= k; }"),
		"sub/m.toml": `template = "../engine/solid"
skip_passes = ["shadow"]
[state]
blend = { src = "src_alpha", dst = "one", alpha_op = "max" }
color_write = "rb"
front_face = "cw"
depth_compare = "greater"
depth_test = false
depth_bias.slope = 0.1
polygon_mode = "line"
stencil = { compare = "equal", reference = 3, back = { pass = "invert" } }
[[layer]]
name = 'odd "name"'
shader = "../k"
constants.k = 0.1`,
	}.over())
	m := load(t, l, "sub/m")
	front := state.StencilFace{Compare: state.Equal, Reference: 3, ReadMask: 255, WriteMask: 255}
	back := front
	back.Pass = state.StencilInvert
	want := state.RenderState{
		FrontClockwise: true, DepthCompare: state.Greater, NoDepthTest: true, NoDepthWrite: true, DepthBias: state.DepthBias{Slope: 0.1},
		Polygon: state.Wireframe, Stencil: state.Stencil{Enable: true, Front: front, Back: back},
	}
	for i := range want.Blend {
		want.Blend[i] = state.Blend{Enable: true, SrcColor: state.SrcAlpha, DstColor: state.One, SrcAlpha: state.SrcAlpha, DstAlpha: state.One, AlphaOp: state.BlendMax, Keep: state.Green | state.Alpha}
	}
	again := load(t, l.Update(material.Change{Path: "recipe.toml", Data: []byte(m.Recipe())}), "recipe")
	equal(t, "states", []state.RenderState{m.Passes[0].State, again.Passes[0].State}, []state.RenderState{want, want})
	equal(t, "code", fingerprints(again), fingerprints(m))
	equal(t, "passes", len(again.Passes), 1)
}

func TestOtherStagesFromAGoTemplate(t *testing.T) {
	const head, rays = "#version 460\n#extension GL_EXT_mesh_shader : enable\n", "#version 460\n#extension GL_EXT_ray_tracing : enable\n"
	const body = "uniform P { float level; };\nvoid tweak(inout float x);\nfloat get() { float x = level; tweak(x); return x; }\n"
	const plain = "#version 450\n" + body
	sources := files{
		"s.vert": plain + "void main() { gl_Position = vec4(get()); }",
		"s.tesc": plain + "layout(vertices = 3) out;\nvoid main() { gl_TessLevelOuter[0] = get(); }",
		"s.tese": plain + "layout(triangles) in;\nvoid main() { gl_Position = vec4(get()); }",
		"s.geom": plain + "layout(triangles) in;\nlayout(points, max_vertices = 1) out;\nvoid main() { gl_Position = vec4(get()); EmitVertex(); }",
		"s.comp": plain + "buffer Out { float results[]; };\nvoid main() { results[0] = get(); }",
		"s.task": head + body + "void main() { EmitMeshTasksEXT(uint(get()), 1, 1); }",
		"s.mesh": head + body + "layout(triangles, max_vertices = 3, max_primitives = 1) out;\nvoid main() { SetMeshOutputsEXT(uint(get()), 0); }",
		"s.rgen": rays + body + "uniform accelerationStructureEXT world;\nlayout(location = 0) rayPayloadEXT float hit;\n" +
			"void main() { traceRayEXT(world, 0, 255, 0, 0, 0, vec3(0), 0, vec3(1), get(), 0); }",
		"s.rmiss":     rays + body + "layout(location = 0) rayPayloadInEXT float hit;\nvoid main() { hit = get(); }",
		"half.glsl":   "#version 450\nuniform P { float by; };\nvoid tweak(inout float x) { x *= by; }",
		"deep/m.toml": "template = 'mine'\nparams.s.level = 4\n[[layer]]\nshader = '../half'",
	}
	pass := func(name string, mains ...material.Main) material.PassDefinition {
		return material.PassDefinition{Name: name, Mains: mains}
	}
	main := func(stage reflect.Stage, shader string) material.Main {
		return material.Main{Stage: stage, Shader: shader}
	}
	template := material.TemplateDefinition{Hooks: []string{"tweak"}, Passes: []material.PassDefinition{
		pass("patches", main(reflect.StageGeometry, "s.geom"), main(reflect.StageVertex, "s.vert"),
			main(reflect.StageTessellationControl, "s.tesc"), main(reflect.StageTessellationEvaluation, "s.tese")),
		pass("compute", main(reflect.StageCompute, "s.comp")),
		pass("mesh", main(reflect.StageTask, "s.task"), main(reflect.StageMesh, "s.mesh")),
		pass("rays", main(reflect.StageRayGen, "s.rgen"), main(reflect.StageMiss, "s.rmiss"), main(reflect.StageMiss, "s.rmiss")),
	}}
	m := load(t, material.NewLoader(sources.over(), material.Options{Compiler: newCompiler(t), Templates: map[string]material.TemplateDefinition{"mine": template}}), "deep/m")
	validate(t, m)
	var params []string
	for _, p := range m.Params.List {
		params = append(params, p.Name+" "+p.Kind.String())
	}
	equal(t, "parameters", params, []string{"s.level uniform", "s.Out buffer", "s.world external", "half.by uniform"})
	equal(t, "level", value(t, m, "s.level"), any(float32(4)))
	equal(t, "first stage", m.Passes[0].Stages[0].Stage, reflect.StageVertex)
}
