//go:build cgo

package material_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/sinter/sinter/materialsystem/material"
	"github.com/sinter/sinter/vulkan/state"
)

func TestATemplateAddsAndReplacesWhatItExtends(t *testing.T) {
	m := loadValid(t, files{
		"game/ink.frag": "#version 450\nlayout(location = 0) out vec4 c;\nvoid ink(inout vec4 c);\nvoid main() { c = vec4(0); ink(c); }",
		"game/fog.glsl": "#version 450\nuniform P { float density; };\nfloat fog(float depth) { return depth * density; }",
		"game/inked.toml": `extends = "../engine/solid"
hooks = ["ink"]
libraries = ["fog"]
[[pass]]
name = "outline"
vertex = "../engine/main.vert"
fragment = "ink.frag"
state = { cull = "front" }
[[pass]]
name = "shadow"
state = { depth_clamp = true }`,
		"game/dense.toml": "extends = \"inked\"\n[params]\nfog.density = 3",
		"red.glsl":        layer("void ink(inout vec4 c) { c.r = 1; }"),
		"m.toml":          "template = \"game/dense\"\nstate = { depth_test = false }\n[[layer]]\nshader = \"red\"\n[[layer]]\nshader = \"tint\"",
	})
	if got := strings.Join(m.Template.Passes, " "); got != "color shadow outline" {
		t.Fatalf("the passes are %s", got)
	}
	shadow := m.Pass("shadow").State
	if !shadow.DepthClamp || shadow.DepthBias.Slope != 1.5 || shadow.NoDepthTest {
		t.Errorf("the shadow pass lost its own state, the base's, or its overrides: %+v", shadow)
	}
	if m.Pass("outline").State.Cull != state.CullFront {
		t.Error("the added pass lost its state")
	}
	for function, want := range map[string]string{"fog": "game/fog.glsl", "ink": "red.glsl", "paint": "tint.glsl"} {
		if got := providersOf(m, function); !slices.Equal(got, []string{want}) {
			t.Errorf("%s is from %v, want %s", function, got, want)
		}
	}
	if got := value(t, m, "fog.density"); got != float32(3) {
		t.Errorf("fog.density is %v", got)
	}
}

func TestAnExtendingTemplateChangesOneStageAndDropsAPass(t *testing.T) {
	f := files{
		"flat.frag": "#version 450\nlayout(location = 0) out vec4 c;\nvoid main() { c = vec4(1); }",
		"flat.toml": "extends = \"engine/solid\"\n[[pass]]\nname = \"color\"\nfragment = \"flat.frag\"\n[[pass]]\nname = \"shadow\"\nenabled = false",
		"m.toml":    `template = "flat"`,
	}
	l := newLoader(t, f.over())
	m := load(t, l, "m")
	stages := m.Pass("color").Stages
	if len(m.Passes) != 1 || stages[0].Module.Name() != "engine/main.vert" || stages[1].Module.Name() != "flat.frag" {
		t.Errorf("passes %v, with %s and %s", m.Template.Passes, stages[0].Module.Name(), stages[1].Module.Name())
	}

	edited := strings.Replace(engine()["engine/solid.toml"], `name = "color"`, "name = \"color\"\nstate = { cull = \"none\" }", 1)
	m, err := l.Update(material.Change{Path: "engine/solid.toml", Data: []byte(edited)}).Reload(t.Context(), m)
	if err != nil || m.Pass("color").State.Cull != state.CullNone {
		t.Errorf("an edit of the base did not arrive: %v", err)
	}
}

func TestTemplatesInGoAndInFilesExtendEachOther(t *testing.T) {
	f := files{"file.toml": "extends = \"in go\"", "m.toml": `template = "file"`}
	l := material.NewLoader(f.over(), material.Options{Compiler: newCompiler(t), Templates: map[string]material.TemplateDefinition{
		"in go": {Extends: "engine/solid", Passes: []material.PassDefinition{{Name: "color", State: state.RenderState{Cull: state.CullNone}}}},
	}})
	if m := load(t, l, "m"); len(m.Passes) != 2 || m.Pass("color").State.Cull != state.CullNone {
		t.Errorf("got passes %v and %+v", m.Template.Passes, m.Pass("color").State)
	}
	checked, err := l.Check(t.Context(), "file.toml")
	if err != nil || checked != (material.Checked{Templates: 1}) {
		t.Errorf("a file that only extends a template was checked as %+v: %v", checked, err)
	}
}

func TestFaultsOfExtendingTemplates(t *testing.T) {
	const pass = "\n[[pass]]\nname = \"color\"\n"
	for want, f := range map[string]files{
		"b.toml:1: templates extend each other in a cycle": {"a.toml": `extends = "b"` + pass, "b.toml": `extends = "a"` + pass},
		"a.toml:1: ":                    {"a.toml": `extends = "absent"` + pass},
		"it is a material, not a templ": {"a.toml": `extends = "m"` + pass},
		"a.toml:4: ":                    {"a.toml": `extends = "engine/solid"` + pass + `fragment = "absent.frag"`},
		`two passes are named "color"`:  {"a.toml": `extends = "engine/solid"` + pass + pass},
	} {
		f["m.toml"] = `template = "a"`
		_, err := newLoader(t, f.over()).Load(t.Context(), "m")
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestALayerNamesItsLibraries(t *testing.T) {
	f := files{
		"fx/wear.glsl":      layer("float grain(vec2 p); // @library lib/grain\nvoid paint(inout Pixel p) { p.color *= grain(p.uv); }"),
		"fx/lib/grain.glsl": "#version 450\n// @library sinter/noise\nfloat fbm(vec3 p);\nfloat grain(vec2 p) { return fbm(p.xyx); }",
		"own.glsl":          "#version 450\nfloat grain(vec2 p) { return p.x; }",
		"lost.glsl":         layer("float grain(vec2 p); // @library absent\nvoid paint(inout Pixel p) { p.color *= grain(p.uv); }"),
		"m.toml":            stack("fx/wear"),
		"replaced.toml":     solid("libraries = [\"own\"]\n[[layer]]\nshader = \"fx/wear\""),
		"lost.toml":         stack("lost"),
		"snow.toml":         "template = \"sinter/lit\"\n[[layer]]\nshader = \"sinter/snow\"\n[[layer]]\nshader = \"sinter/wetness\"",
	}
	l := newLoader(t, f.over())
	for name, want := range map[[2]string]string{
		{"m", "grain"}: "fx/lib/grain.glsl", {"m", "fbm"}: "sinter/noise.glsl",
		{"replaced", "grain"}: "own.glsl", {"snow", "fbmOctaves"}: "sinter/noise.glsl",
	} {
		m := load(t, l, name[0])
		validate(t, m)
		if got := providersOf(m, name[1]); !slices.Equal(got, []string{want}) {
			t.Errorf("in %s, %s is from %v, want %s", name[0], name[1], got, want)
		}
	}
	_, err := l.Load(t.Context(), "lost")
	if err == nil || !strings.HasPrefix(err.Error(), "lost.glsl:3: ") || !strings.Contains(err.Error(), "absent") {
		t.Errorf("a missing library gave %v", err)
	}
}

func TestLabelsGroupsAndTheTransparentImage(t *testing.T) {
	m := loadValid(t, files{
		"decal.glsl": layer(`// @group Wear
uniform P {
    float amount; // @label Amount of rust @default 0.5
    float gloss;  // @Label "Gloss" @group Finish
};
uniform sampler2D map; // @default transparent @label Decal
void paint(inout Pixel p) { p.color = texture(map, p.uv) * amount * gloss; }`),
		"m.toml": stack("decal"),
	})
	for name, want := range map[string][2]string{"amount": {"Amount of rust", "Wear"}, "gloss": {"Gloss", "Finish"}, "map": {"Decal", ""}} {
		if p := param(t, m, "decal."+name); [2]string{p.Label, p.Group} != want {
			t.Errorf("%s has label %q and group %q, want %q", name, p.Label, p.Group, want)
		}
	}
	img, err := m.Textures[0].Picture.Pixels(false)
	if err != nil || !slices.Equal(img.Levels[0], []byte{0, 0, 0, 0}) {
		t.Errorf("the transparent image is %v: %v", img.Levels, err)
	}
}
