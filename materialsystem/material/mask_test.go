//go:build cgo

package material_test

import (
	"fmt"
	"image"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/sinter/sinter/materialsystem/material"
	"github.com/sinter/sinter/reflect"
)

const slopeMask = `#version 450
#include <sinter/surface.glsl>
layout(constant_id = 0) const bool isRough = false;
uniform P { float steep; };  // @default 0.5
float fbm(vec3 p);  // @library sinter/noise
float mask(Surface s) { return s.normal.y - steep + (isRough ? fbm(s.position) : 0.0); }
float mask(vec2 uv) { return uv.y; }
`

func maskFiles(layers string) files {
	return files{"slope.glsl": slopeMask, "wear.png": plainPNG(2, 2, 128), "m.toml": "template = 'sinter/lit'\n" + layers}
}

func TestEveryBuiltInLayerTakesEveryMaskWithoutACompiler(t *testing.T) {
	loader := material.NewLoader(nil, material.Options{})
	masks := []*material.Mask{nil, {File: "white", Channel: material.GreenChannel, Invert: true}, {VertexColor: true}, {File: "black", UVSet: 1}}
	for i, name := range strings.Fields("pbr solid rust snow wind water toon cutout dissolve rim wetness clearcoat triplanar") {
		for j, mask := range masks {
			m, err := loader.Link(t.Context(), material.Definition{
				Template: "sinter/lit", Layers: []material.Layer{{Shader: "sinter/" + name, Opacity: new(0.5), Mask: mask}},
			})
			if err != nil {
				t.Fatalf("%s, mask %d: %v", name, j, err)
			}
			equal(t, name+"'s opacity is used", param(t, m, name+".@opacity").Active, true)
			if (i+j)%len(masks) == 0 {
				validate(t, m)
			}
		}
	}
}

func TestVersion1LayersTakeMasks(t *testing.T) {
	old, err := material.OpenPack("testdata/v1/pack.zip")
	if err != nil {
		t.Fatal(err)
	}
	defer old.Close()
	// The function is compiled against the old header too.
	own := fstest.MapFS{"slope.glsl": {Data: []byte("#version 450\nstruct Surface { vec3 normal; };\nfloat mask(Surface s) { return s.normal.y; }\nfloat mask(vec2 uv) { return uv.y; }")}}
	loader := newLoader(t, material.Overlay(old, own))
	for _, mask := range []*material.Mask{{File: "scratches.png"}, {VertexColor: true}, {Shader: "slope.glsl"}} {
		m, err := loader.Link(t.Context(), material.Definition{
			Template: "sinter/lit", Libraries: []string{"sinter/noise"},
			Layers: []material.Layer{{Shader: "rust", Mask: mask}, {Shader: "hooks", Mask: mask}},
		})
		if err != nil {
			t.Fatal(err)
		}
		validate(t, m)
	}
}

func TestALayerKeepsItsOwnMaskAndOpacity(t *testing.T) {
	f := maskFiles(`[[layer]]
shader = "sinter/rust"
opacity = 0.25
mask = { file = "wear.png", wrap = "clamp", scale = 4 }
params = { mask = "black" }
[[layer]]
shader = "own"
opacity = 0.75
mask = { shader = "slope.glsl", params = { steep = 0.125 } }
params = { opacity = 3 }`)
	f["own.glsl"] = "#version 450\n#include <sinter/surface.glsl>\nuniform P { float opacity; };\nvoid surface(inout Surface s) { s.alpha = opacity; }"
	m := loadValid(t, f)
	for name, want := range map[string]any{
		"rust.opacity": float32(0.25), "rust.@opacity": float32(0.25), "rust.maskScale": []float32{4, 4}, "rust.@maskOffset": []float32{0, 0},
		"own.opacity": float32(3), "own.@opacity": float32(0.75), "own.mask.steep": float32(0.125), "own.@mask.steep": float32(0.125),
	} {
		equal(t, name, value(t, m, name), want)
	}
	var pictures []string
	for _, texture := range m.Textures {
		pictures = append(pictures, fmt.Sprint(texture.Param.Name, " ", texture.Picture.Name, " ", texture.Picture.SRGB, " ", texture.Sampler.WrapU != 0))
	}
	equal(t, "textures", pictures, []string{"rust.mask black false false", "rust.@mask wear.png false true"})
	var calls []string
	for _, c := range m.Passes[0].Stages[1].Calls {
		if c.Layer != "" {
			calls = append(calls, c.Function+" "+c.Provider+" "+c.Layer)
		}
	}
	equal(t, "calls", calls, []string{"surface sinter/rust.glsl rust", "surface own.glsl own", "mask slope.glsl own"})
}

func TestMasksExtend(t *testing.T) {
	f := maskFiles("")
	f["base.toml"] = `template = "sinter/lit"
params = { "top.opacity" = 0.125, "top.mask.steep" = 0.75 }
[[layer]]
name = "top"
shader = "sinter/solid"
opacity = 0.5
mask = "slope.glsl"`
	child := func(text string) *material.Material {
		f["m.toml"] = "extends = 'base'\n[[layer]]\nname = 'top'\n" + text
		return load(t, newLoader(t, f.over()), "m")
	}
	kept := child("params = { roughness = 1 }")
	equal(t, "inherited", []any{value(t, kept, "top.opacity"), value(t, kept, "top.mask.steep")}, []any{float32(0.125), float32(0.75)})
	equal(t, "a later opacity", value(t, child("opacity = 1"), "top.opacity"), any(float32(1)))
	equal(t, "an image in a function's place", child("mask = 'wear.png'").Textures[0].Picture.Name, "wear.png")
	equal(t, "another shader", value(t, child("shader = 'sinter/pbr'"), "top.mask.steep"), any(float32(0.5)))
	equal(t, "a constant by its marked name", param(t, child("params = { '@mask.isRough' = true }"), "top.mask.isRough").Value, any(true))
	if child("mask = false").Definition().Layers[0].Mask != nil {
		t.Error("mask = false has left the mask")
	}
}

func TestMasksSurviveRecipesPacksAndReloads(t *testing.T) {
	f := maskFiles(`[[layer]]
shader = "sinter/solid"
opacity = 0.5
[[layer]]
shader = "sinter/wind"
mask = { shader = "slope.glsl", invert = true }
[[layer]]
shader = "sinter/rust"
mask = { shader = "slope.glsl", constants = { isRough = true } }
[[layer]]
shader = "sinter/toon"
mask = { file = "wear.png", channel = "B", uv_set = 1, invert = true, offset = [0.5, 0] }
[[layer]]
shader = "sinter/snow"
mask = { vertex_color = "a" }`)
	loader := newLoader(t, f.over())
	m := load(t, loader, "m")
	validate(t, m)

	f["recipe.toml"] = m.Recipe()
	equal(t, "the recipe's code", fingerprints(load(t, newLoader(t, f.over()), "recipe")), fingerprints(m))
	again, err := loader.Link(t.Context(), m.Definition())
	if err != nil {
		t.Fatal(err)
	}
	equal(t, "the definition's code", fingerprints(again), fingerprints(m))
	equal(t, "the definition's values", again.Uniforms, m.Uniforms)

	out := filepath.Join(t.TempDir(), "pack")
	if _, err := material.Build(t.Context(), f.over(), out, material.BuildOptions{Options: material.Options{Compiler: newCompiler(t)}}); err != nil {
		t.Fatal(err)
	}
	equal(t, "the pack's code", fingerprints(load(t, material.NewLoader(os.DirFS(out), material.Options{}), "m")), fingerprints(m))

	edited, err := loader.Update(material.Change{Path: "slope.glsl", Data: []byte(strings.Replace(slopeMask, "uv.y", "uv.x", 1))}).Reload(t.Context(), m)
	if err != nil {
		t.Fatal(err)
	}
	if slices.Equal(fingerprints(edited), fingerprints(m)) {
		t.Error("an edit of the mask's function has changed nothing")
	}
}

func TestAMaskLeavesOtherStagesAlone(t *testing.T) {
	loader := material.NewLoader(nil, material.Options{})
	link := func(mask *material.Mask) *material.Material {
		m, err := loader.Link(t.Context(), material.Definition{Template: "sinter/lit", Layers: []material.Layer{{Shader: "sinter/solid", Mask: mask}}})
		if err != nil {
			t.Fatal(err)
		}
		return m
	}
	plain, masked := link(nil), link(&material.Mask{Image: image.NewGray(image.Rect(0, 0, 1, 1))})
	equal(t, "the depth pass", fingerprints(masked)[2:], fingerprints(plain)[2:])
	if _, err := plain.Params.Lookup("solid.opacity"); err == nil {
		t.Error("a layer with neither key has an opacity")
	}
}

func TestBadMasksAreExplained(t *testing.T) {
	f := files{
		"move.glsl":  layer("void move(inout Point p) { p.at *= 2.0; }"),
		"haze.glsl":  layer("float fog(float depth) { return depth; }"),
		"where.glsl": layer("float mask(Pixel p) { return p.uv.x; }"),
		"bare.toml":  strings.NewReplacer(`libraries = ["fog"]`, "", `"main.`, `"engine/main.`).Replace(engine()["engine/solid.toml"]),
	}
	for _, c := range []struct{ shader, keys, want string }{
		{"tint", "opacity = 2", "m.toml:4: tint.opacity…0 to 1"},
		{"tint", "opacity = 'half'", "m.toml:4: opacity must be a finite number"},
		{"tint", "mask = 3", "m.toml:4: mask must be the path of an image or a shader, a table, or false"},
		{"tint", "mask = { invert = true }", "m.toml:4: a mask needs one of file"},
		{"tint", "mask = { file = 'white', chanel = 'g' }", `m.toml:4: unknown key "chanel"…"channel"`},
		{"tint", "mask = { file = 'white', wrap = 'no' }", "m.toml:4: tint.mask…wrap cannot be"},
		{"tint", "mask = { file = 'white', scale = [1, 2, 3] }", "m.toml:4: scale takes one number or two"},
		{"tint", "mask = 'gone.png'", "m.toml:4: …gone.png"},
		{"tint", "mask = 'gone.glsl'", "m.toml:4: …gone.glsl"},
		{"tint", "mask = { vertex_color = 'r' }", "m.toml:4: …`vec4 vertexColor`…paint(Pixel)"},
		{"tint", "mask = { shader = 'where', function = 'other' }", "m.toml:4: …where.glsl has no function other"},
		{"move", "mask = 'white'", "m.toml:4: …`vec2 uv`…move(Point)"},
		{"move", "mask = 'where.glsl'", "m.toml:4: …where.glsl needs a function `float mask(Point)`"},
	} {
		f["m.toml"] = stack(c.shader)[:len(stack(c.shader))-1] + c.keys
		_, err := newLoader(t, f.over()).Load(t.Context(), "m")
		wantErrors(t, err, c.want)
	}
	f["m.toml"] = "template = 'bare'\n[[layer]]\nshader = 'haze'\nopacity = 0.5"
	_, err := newLoader(t, f.over()).Load(t.Context(), "m")
	wantErrors(t, err, "m.toml:4: …the hook fog returns a value, and the template has no default")

	_, err = newLoader(t, f.over()).Link(t.Context(), material.Definition{
		Template: "engine/solid", Layers: []material.Layer{{Shader: "tint", Mask: &material.Mask{File: "white", VertexColor: true}}},
	})
	wantErrors(t, err, "material: …exactly one of")
}

func TestAVertexColourMaskAsksForTheAttribute(t *testing.T) {
	takesColor := func(mask string) bool {
		f := maskFiles("")
		f["m.toml"] = "template = 'sinter/lit'\n[[layer]]\nshader = 'sinter/solid'\nmask = " + mask
		m := loadValid(t, f)
		return slices.ContainsFunc(m.Passes[0].Inputs, func(v reflect.Variable) bool { return v.Location == 4 })
	}
	equal(t, "by the vertex colour", takesColor("{ vertex_color = 'r' }"), true)
	equal(t, "by an image", takesColor("'wear.png'"), false)
	equal(t, "by a function that does not read it", takesColor("'slope.glsl'"), false)
}
