package alphaflow_test

import (
	"fmt"
	"testing"
	"testing/fstest"

	"github.com/sinter/sinter/glsl"
	"github.com/sinter/sinter/internal/testkit/oracle"
	"github.com/sinter/sinter/materialsystem/internal/alphaflow"
	"github.com/sinter/sinter/reflect"
)

const prelude = `#version 450
layout(set = 1, binding = 3) uniform sampler2D map;
layout(set = 1, binding = 4) uniform sampler2D other;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 result;
struct S { vec3 color; float alpha, gloss; };
float same(float x) { return x; }
float alphaOf(sampler2D s) { return texture(s, uv).a; }
bool isSolid(float a) { if (a > 0.5) return true; return false; }
void test(float a, inout bool cut) { if (a >= 0.5) return; cut = true; }
void fill(inout S s, vec4 t) { s.color = t.rgb; s.gloss = t.a; }
float deep0(float x) { return x; }
`

func TestTrace(t *testing.T) {
	compiler, err := glsl.New(glsl.Options{})
	if err != nil {
		oracle.Missing(t, "libshaderc")
	}
	header := prelude
	for i := range 40 {
		header += fmt.Sprintf("float deep%d(float x) { return deep%d(x) * deep%[2]d(x); }\n", i+1, i)
	}
	data, cuts, fades := alphaflow.Use{}, alphaflow.Use{Cuts: true}, alphaflow.Use{Fades: true}
	for body, want := range map[string]alphaflow.Use{
		"if (t.a < 0.5) discard;":                                          cuts,
		"if (t.a == 0.0) discard;":                                         cuts,
		"if (t.a * uv.x - 0.5 < 0.0) discard;":                             cuts,
		"if (uv.x > 2.0 || 0.5 > alphaOf(map)) discard;":                   cuts,
		"if (!isSolid(t.a)) discard;":                                      cuts,
		"if (step(0.5, t.a) < 1.0) discard;":                               cuts,
		"bool cut = false; test(t.a, cut); if (cut) discard;":              cuts,
		"if (t.a < 0.5) discard; result.a = deep40(uv.x);":                 cuts,
		"if (textureLod(map, uv, 0.0).a < 0.5) discard;":                   {Cuts: true, ReadsFullSize: true},
		"result = t * texture(other, uv);":                                 fades,
		"result = t.bgra;":                                                 fades,
		"result.a = (t.a - 0.5) / fwidth(t.a) + 0.5;":                      fades,
		"result = vec4(t.rgb * t.a, t.a);":                                 {Fades: true, Darkens: true},
		"result = vec4(mix(vec3(1), t.rgb, t.a), t.a);":                    {Fades: true, Darkens: true},
		"vec4 a[2] = vec4[](t, t); if (a[int(uv.x)].a < 0.5) discard;":     cuts,
		"vec4 a[2] = vec4[](t, t); if (a[int(uv.x)].r < 0.5) discard;":     data,
		"if (t.r < 0.5) discard;":                                          data,
		"if (t.a > 0.5) discard;":                                          data,
		"if (alphaOf(other) < 0.5) discard;":                               data,
		"float gloss = same(t.a); if (same(uv.x) < 0.5) discard;":          data,
		"if (t.a < 0.5) result.r = 1.0; if (uv.x < 0.5) discard;":          data,
		"result = t; result.a = 1.0;":                                      data,
		"result.a = 1.0 - t.a;":                                            data,
		"result.a = 0.5 + 0.5 * t.a;":                                      data,
		"result = texture(other, uv * t.a);":                               data,
		"S s; s.alpha = 0.5; fill(s, t); result = vec4(s.color, s.alpha);": data,
	} {
		source := header + "void main() { vec4 t = texture(map, uv); " + body + " }"
		m, err := compiler.Compile(fstest.MapFS{"a.frag": {Data: []byte(source)}}, "a.frag")
		if err != nil {
			t.Fatal(err)
		}
		reflection, err := reflect.Of(m)
		if err != nil {
			t.Fatal(err)
		}
		entry, err := reflection.EntryPoint("", 0)
		if err != nil {
			t.Fatal(err)
		}
		if got := alphaflow.Trace(m, entry, 1)[3]; got != want {
			t.Errorf("%s: got %+v, want %+v", body, got, want)
		}
	}
}
