//go:build cgo

package material_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/sinter/sinter/internal/testkit/gputest"
	"github.com/sinter/sinter/internal/testkit/oracle"
	"github.com/sinter/sinter/materialsystem/material"
	"github.com/sinter/sinter/spirv"
	"github.com/sinter/sinter/vulkan"
)

const blendTypes = `
struct Spot {
	vec2 way;  // @direction
	uvec2 cell;
	float heat[2];
};
struct State {
	float level;
	vec3 normal;   // @direction
	vec4 tangent;  // @direction
	mat2x3 m;
	Spot spots[2];
	int count;
	bool isOn;
	float weight;
};
`

// blendMain runs one case in each invocation: an input, and a weight for the mask to read.
const blendMain = `
layout(set = 0, binding = 0) buffer Out { float results[]; };
layout(set = 0, binding = 1) buffer In { vec4 cases[]; };
int n;
void put(vec4 v) { for (int i = 0; i < 4; i++) { results[n++] = v[i]; } }
void main() {
	vec4 c = cases[gl_WorkGroupID.x];
	n = 40 * int(gl_WorkGroupID.x);
	Spot spot = Spot(vec2(1, 0), uvec2(1, 2), float[2](3.0, 4.0));
	State s = State(c.x, vec3(0, 0, c.y), vec4(c.y, 0, 0, 1), mat2x3(2.0), Spot[2](spot, spot), 5, false, c.w);
	vec2 extra = vec2(1, 2);
	change(s, c.z, extra);
	float spare = 1.0;
	vec3 light = shine(s, spare);
	put(vec4(s.normal, s.level)); put(s.tangent); put(vec4(s.m[0], s.count)); put(vec4(s.m[1], s.isOn));
	for (int i = 0; i < 2; i++) { put(vec4(s.spots[i].way, s.spots[i].cell)); put(vec4(s.spots[i].heat[0], s.spots[i].heat[1], extra)); }
	put(vec4(light, spare)); put(vec4(s.weight));
}
`

const blendLayer = `
void turn(inout State s) { s.normal = s.count == 5 ? -s.normal : s.normal; s.tangent = vec4(0, s.tangent.x, 0, -1); }
void CHANGE(inout State s, float gain, inout vec2 extra) {
	turn(s);
	s.level = gain;
	gain = 100.0;
	s.m[1] += 3.0;
	s.spots[1] = Spot(vec2(0, 1), uvec2(7, 8), float[2](-1.0, -2.0));
	s.count = 9;
	s.isOn = true;
	extra *= 4.0;
}
vec3 SHINE(State s, inout float spare) { s.count += 2; spare += 2.0; return vec3(s.count); }
`

const blendDefault = "vec3 SHINE(State s, inout float spare) { s.count = 0; spare += 8.0; return vec3(0.5, 1, 2); }\n"

const blendByHand = `
#define ENDS(a, b, between) (t <= 0.0 ? a : t >= 1.0 ? b : between)
#define MIX(a, b) ENDS(a, b, mix(a, b, t))
#define NEARER(a, b) (t < 0.5 ? a : b)
#define UNIT(a, b) ENDS(a, b, length(mix(a, b, t)) > 0.01 ? normalize(mix(a, b, t)) : NEARER(a, b))
void change(inout State s, float gain, inout vec2 extra) {
	float t = OPACITY * clamp(s.weight, 0.0, 1.0);
	State a = s;
	vec2 before = extra;
	layerChange(s, gain, extra);
	extra = MIX(before, extra);
	s.level = MIX(a.level, s.level);
	s.normal = UNIT(a.normal, s.normal);
	s.tangent = vec4(UNIT(a.tangent.xyz, s.tangent.xyz), NEARER(a.tangent.w, s.tangent.w));
	for (int i = 0; i < 2; i++) {
		s.m[i] = MIX(a.m[i], s.m[i]);
		s.spots[i].way = UNIT(a.spots[i].way, s.spots[i].way);
		s.spots[i].cell = NEARER(a.spots[i].cell, s.spots[i].cell);
		for (int j = 0; j < 2; j++) { s.spots[i].heat[j] = MIX(a.spots[i].heat[j], s.spots[i].heat[j]); }
	}
	s.count = NEARER(a.count, s.count);
	s.isOn = NEARER(a.isOn, s.isOn);
}
vec3 shine(State s, inout float spare) {
	float t = OPACITY * clamp(s.weight, 0.0, 1.0), other = spare;
	vec3 a = defaultShine(s, other), b = layerShine(s, spare);
	spare = MIX(other, spare);
	return MIX(a, b);
}
`

func TestABlendEqualsOneWrittenByHand(t *testing.T) {
	nan, inf := float32(math.NaN()), float32(math.Inf(1))
	var cases [][4]float32 // the level, the directions' length, the layer's level, and the mask
	for _, mask := range []float32{-1, 0, 0.2, 0.5, 0.75, 1, 3} {
		cases = append(cases, [4]float32{2, 1, 6, mask}, [4]float32{-3, 0, 0.1, mask})
	}
	cases = append(cases, [4]float32{2, 1, nan, 0}, [4]float32{nan, 1, 6, 1}, [4]float32{2, 1, inf, 0}, [4]float32{inf, 1, 6, 1})
	device := gputest.Device(t)
	run := func(m *material.Material) []float32 {
		out := gputest.Run(t, device, gputest.Compute{
			Module: m.Passes[0].Stages[0].Module, Groups: [3]int{len(cases)},
			Buffers: gputest.Buffers{{}: make([]byte, 160*len(cases)), {Binding: 1}: vulkan.Bytes(cases), {Set: 1}: append(m.Uniforms, 0, 0, 0, 0)},
		})
		return vulkan.Values[float32](out[gputest.Slot{}])
	}
	const head = "#version 450\n" + blendTypes
	named := func(text, change, shine string) string {
		return strings.NewReplacer("CHANGE", change, "SHINE", shine).Replace(text)
	}
	for _, opacity := range []float64{1, 0.5} {
		got := run(loadValid(t, files{
			"t.toml":       "hooks = ['change', 'shine']\nlibraries = ['default']\n[[pass]]\nname = 'run'\ncompute = 'run.comp'",
			"run.comp":     head + "void change(inout State s, float gain, inout vec2 extra);\nvec3 shine(State s, inout float spare);" + blendMain,
			"default.glsl": head + named(blendDefault, "", "shine"),
			"layer.glsl":   strings.ReplaceAll(head, "// @direction", "") + named(blendLayer, "change", "shine"),
			"where.glsl":   head + "float mask(State s) { s.level = 99.0; return s.weight; }",
			"m.toml":       fmt.Sprintf("template = 't'\n[[layer]]\nshader = 'layer'\nmask = 'where.glsl'\nopacity = %v", opacity),
		}))
		want := run(loadValid(t, files{
			"t.toml": "[[pass]]\nname = 'run'\ncompute = 'run.comp'",
			"run.comp": head + fmt.Sprintf("#define OPACITY %.2f\n", opacity) + named(blendDefault, "", "defaultShine") +
				named(blendLayer, "layerChange", "layerShine") + blendByHand + blendMain,
			"m.toml": "template = 't'",
		}))
		for i := range want {
			c := cases[i/40]
			weight := float32(opacity) * c[3]
			if !(weight <= 0 || opacity == 1 && weight >= 1) && (math.IsNaN(float64(c[0])) || math.IsInf(float64(c[0]), 0)) {
				continue // the level is rightly lost
			}
			tolerance := 1e-5
			if weight <= 0 || opacity == 1 && weight >= 1 {
				tolerance = 0
			}
			if !(math.Abs(float64(got[i]-want[i])) <= tolerance) {
				t.Errorf("opacity %v, case %v, number %d: got %v, want %v", opacity, c, i%40, got[i], want[i])
			}
		}
	}
}

func countOp(m *spirv.Module, op spirv.Op) (count int) {
	for _, in := range m.Insts(m.All()) {
		if in.Op() == op {
			count++
		}
	}
	return count
}

func TestOnlyMembersThatALayerMayWriteAreBlended(t *testing.T) {
	const library = "void far(inout Surface s);\nfloat look(Surface s);\n"
	mixes := func(text, keys string) int {
		m := loadValid(t, files{
			"x.glsl":   "#version 450\n#include <sinter/surface.glsl>\n" + library + text,
			"far.glsl": "#version 450\n#include <sinter/surface.glsl>\nvoid far(inout Surface s) { s.alpha = 0.0; }\nfloat look(Surface s) { return s.time; }",
			"m.toml":   "template = 'sinter/unlit'\nlibraries = ['far']\n[[layer]]\nshader = 'x'\n" + keys,
		})
		return strings.Count(oracle.Disassemble(t, m.Passes[0].Stages[1].Module), " FMix ")
	}
	const all = -1
	for text, want := range map[string]int{
		"void surface(inout Surface s) { s.alpha = s.time; s.baseColor.r += 1.0; }":                                      2,
		"void surface(inout Surface s) { s.alpha = look(s); }":                                                           1,
		"void near(inout Surface s) { s.metallic = 1.0; }\nvoid surface(inout Surface s) { near(s); }":                   1,
		"void surface(inout Surface s) { Surface t = s; t.alpha = modf(s.time, t.metallic); s = t; }":                    2,
		"void surface(inout Surface s) { far(s); }":                                                                      all,
		"void surface(inout Surface s) { Surface t; t.alpha = 1.0; s = t; }":                                             all,
		"Surface kept;\nvoid surface(inout Surface s) { Surface t = s; s = kept; kept = t; }":                            all,
		"void surface(inout Surface s) { Surface list[2]; list[0] = s; list[1].alpha = 0.0; s = list[s.instance & 1]; }": all,
	} {
		got := mixes(text, "opacity = 0.5") - mixes(text, "")
		if want == all && got < 19 || want != all && got != want {
			t.Errorf("%s: %d members are mixed, want %d", text, got, want)
		}
	}
}

func TestUnusualTypesBlend(t *testing.T) {
	const head = `#version 450
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(constant_id = 0) const int count = 3;
layout(buffer_reference) buffer Node;
layout(buffer_reference, std430) buffer Node { Node next; float values[]; };
struct Thing { Node node; dvec2 wide; f16vec3 narrow; int64_t big; bvec2 flags; vec2 uv; };
`
	const hook = "void change(inout Thing t, const in float by, sampler2D map, inout Node n, inout float list[2][3])"
	m := loadValid(t, files{
		"t.toml": "hooks = ['change']\n[[pass]]\nname = 'run'\ncompute = 'run.comp'",
		"run.comp": head + hook + `;
uniform sampler2D image;
layout(push_constant) uniform P { Node first; };
void main() { Thing t; t.node = first; t.uv = vec2(0); Node n = first; float list[2][3]; change(t, 1.0, image, n, list); t.node.values[0] = float(t.wide.x) + n.values[1]; }`,
		"x.glsl": head + hook + " { t.node = t.node.next; t.wide += by; t.narrow.x = 1.0hf; t.big++; t.flags.x = true; n = t.node; list[1][2] = texture(map, t.uv).r; }",
		"m.toml": "template = 't'\n[[layer]]\nshader = 'x'\nmask = 'white'",
	})
	equal(t, "samples with a level", countOp(m.Passes[0].Stages[0].Module, spirv.OpImageSampleExplicitLod), 2)
}
