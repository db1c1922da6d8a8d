package shaders_test

import (
	"io/fs"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/sinter/sinter/glsl"
	"github.com/sinter/sinter/internal/testkit/oracle"
	"github.com/sinter/sinter/materialsystem/material"
	"github.com/sinter/sinter/shaders"
)

// firstStructs are the structs of the first release. Never change them.
const firstStructs = `
struct Vertex { vec3 position; vec3 normal; vec4 tangent; vec2 uv; vec3 localPosition; mat4 model; float time; int instance; int index; };
struct Surface {
    vec3 baseColor; float alpha; float metallic; float roughness; vec3 normal; float occlusion; vec3 emissive;
    float clearcoat; float clearcoatRoughness; vec3 clearcoatNormal; vec2 uv;
    vec3 position; vec3 localPosition; vec3 geometricNormal; vec3 tangent; vec3 bitangent; vec3 view;
    vec2 pixel; float time; int instance; bool frontFacing;
};
struct Light { vec3 direction; vec3 color; float shadow; };
`

// firstLayers are the built-in layers of the first release, which its templates must go on taking.
var firstLayers = []string{
	"sinter/clearcoat", "sinter/cutout", "sinter/dissolve", "sinter/pbr", "sinter/rim", "sinter/rust", "sinter/snow",
	"sinter/solid", "sinter/toon", "sinter/triplanar", "sinter/water", "sinter/wetness", "sinter/wind",
}

// engineWith returns a loader of "engine", a template in the manner of the first sinter/lit, over some structs.
func engineWith(t *testing.T, structs string, hooks string) *material.Loader {
	t.Helper()
	return compilingLoader(t, map[string]string{
		"structs.glsl": structs,
		"engine.toml": `hooks = ["displace", "interpolate", "cutout", "surface", "directLight", "ambientLight", "finish"` + hooks + `]
libraries = ["sinter/brdf", "sinter/environment", "sinter/color"]
[[pass]]
name = "forward"
vertex = "engine.vert"
fragment = "engine.frag"`,
		"engine.vert": `#version 450
#include "structs.glsl"
layout(location = 0) in vec3 position;
void displace(inout Vertex v);
void interpolate(Vertex v);
void main() { Vertex v; v.position = position; displace(v); interpolate(v); gl_Position = vec4(v.position, 1); }`,
		"engine.frag": `#version 450
#include "structs.glsl"
layout(location = 0) out vec4 color;
void cutout(Surface s, inout bool cut);
void surface(inout Surface s);
vec3 directLight(Surface s, Light light);
vec3 ambientLight(Surface s);
void finish(Surface s, inout vec3 color);
void main() {
    Surface s;
    s.pixel = gl_FragCoord.xy;
    bool cut = false;
    cutout(s, cut);
    surface(s);
    vec3 lit = ambientLight(s) + directLight(s, Light(s.view, vec3(1), 1.0));
    finish(s, lit);
    color = vec4(lit, cut ? 0.0 : s.alpha);
}`,
	})
}

func compilingLoader(t *testing.T, files map[string]string) *material.Loader {
	t.Helper()
	compiler, err := glsl.New(glsl.Options{})
	if err != nil {
		oracle.Missing(t, "libshaderc")
	}
	fsys := fstest.MapFS{}
	for name, text := range files {
		fsys[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return material.NewLoader(fsys, material.Options{Compiler: compiler})
}

func validateStages(t *testing.T, m *material.Material) {
	t.Helper()
	for _, pass := range m.Passes {
		for _, stage := range pass.Stages {
			oracle.Validate(t, stage.Module)
		}
	}
}

func TestTheFirstReleasesTemplatesTakeTheBuiltIns(t *testing.T) {
	for name, structs := range map[string]string{"its own copy": firstStructs, "the built-in header": "#include <sinter/lighting.glsl>\n"} {
		t.Run(name, func(t *testing.T) {
			loader := engineWith(t, structs, "")
			validateStages(t, link(t, loader, "engine")) // sinter/brdf, which sinter/toon replaces
			validateStages(t, link(t, loader, "engine", firstLayers...))
		})
	}
}

func TestTheFirstReleasesLayersRunInTheBuiltInTemplates(t *testing.T) {
	loader := compilingLoader(t, map[string]string{"first.glsl": "#version 450\n" + firstStructs + `
vec3 pbrDirect(Surface s, Light light);
void displace(inout Vertex v) { v.position += v.normal; }
void surface(inout Surface s) { Surface t = s; t.baseColor = vec3(s.uv, s.time); s = t; }
vec3 directLight(Surface s, Light light) { return pbrDirect(s, Light(light.direction, light.color, 1.0)); }`})
	validateStages(t, link(t, loader, "sinter/lit", "sinter/pbr", "first", "sinter/rust"))

	pack, err := material.OpenPack("../materialsystem/material/testdata/v1/pack.zip")
	if err != nil {
		t.Fatal(err)
	}
	defer pack.Close()
	for _, name := range []string{"hooks", "flat", "rusty_steel"} {
		m, err := material.NewLoader(pack, material.Options{}).Load(t.Context(), name)
		if err != nil {
			t.Fatal(err)
		}
		validateStages(t, m)
	}
}

func TestAnEngineMayAddMembers(t *testing.T) {
	var structs string
	for _, header := range []string{"sinter/surface.glsl", "sinter/lighting.glsl"} {
		text, err := fs.ReadFile(shaders.FS, header)
		if err != nil {
			t.Fatal(err)
		}
		structs += strings.ReplaceAll(string(text), "#include <sinter/surface.glsl>", "")
	}
	structs = regexp.MustCompile(`struct (Vertex|Surface) \{`).ReplaceAllString(structs, "$0\n    vec2 engines;  // @default 3")
	loader := engineWith(t, structs, `, "moveUV", "adjustLight"`)
	validateStages(t, link(t, loader, "engine"))
	validateStages(t, link(t, loader, "engine", builtIn(t, "Layer")...))
}
