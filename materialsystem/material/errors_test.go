//go:build cgo

package material_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/sinter/sinter/materialsystem/material"
	"github.com/sinter/sinter/spirv"
)

func TestErrorsSayWhereAndWhatToDo(t *testing.T) {
	x := func(source string) files { return files{"m.toml": stack("x"), "x.glsl": layer(source)} }
	m := func(text string) files { return files{"m.toml": text} }
	template := func(text string) files { return files{"m.toml": "template = 't'", "t.toml": text} }
	deep := files{"m.toml": "extends = 'm0'"}
	for i := range 40 {
		deep[fmt.Sprintf("m%d.toml", i)] = fmt.Sprintf("extends = 'm%d'", i+1)
	}
	manyLayers := ""
	for i := range 20 {
		manyLayers += fmt.Sprintf("[[layer]]\nname = 'l%d'\nshader = 'x'\n", i)
	}
	base := newLoader(t, files{}.over())
	if _, err := base.Template(t.Context(), "engine/solid"); err != nil {
		t.Fatal(err)
	}
	for name, tc := range map[string]struct {
		files files
		want  string
	}{
		"syntax":              {m(solid("\nlibraries = [\n= 3")), "m.toml:4: "},
		"pasted space":        {m("template =\u00a0'x'"), "m.toml:1: …U+00A0"},
		"curly quotes":        {m("template = “x”"), "m.toml:1: …U+201C"},
		"old line ends":       {m("template = 'x'\rversion = 1"), "m.toml:1: …LF or CRLF"},
		"backslash":           {m(`template = "engine\solid"`), "m.toml:1: …write / for"},
		"unlisted hook":       {template("hooks = ['mvoe']\n[[pass]]\nname = 'a'\nvertex = 'engine/main.vert'"), `engine/main.vert:7: …add it to the hooks of template t…"mvoe"`},
		"too many textures":   {files{"m.toml": solid(manyLayers), "x.glsl": layer("uniform sampler2D s[4096];\nvoid paint(inout Pixel p) {}")}, "m.toml:1: …over 65536"},
		"value beside params": {m(stack("tint") + "tint = 1"), `m.toml:5: unknown key "tint" in a layer…params = { tint = ... }`},
		"bare built-in":       {m(solid("libraries = ['noise']")), `m.toml:2: …did you mean "sinter/noise.glsl"?`},
		"newer format":        {m(solid("version = 2\nnovelty = 1")), "m.toml:2: …version 2…upgrade"},
		"misspelt key":        {m("tmeplate = 'engine/solid'"), `m.toml:1: unknown key "tmeplate"…did you mean "template"?`},
		"no template":         {m("[[layer]]\nshader = 'tint'"), "m.toml:1: the material has no template"},
		"not a material":      {m("answer = 42"), "m.toml: it is not a material"},
		"wrong template":      {m("template = 'sinter/lti'"), `m.toml:1: there is no file "sinter/lti.toml"; did you mean "sinter/lit.toml"?`},
		"one bracket":         {m(solid("[layer]\nshader = 'tint'")), "m.toml:2: write [[layer]]"},
		"misplaced key":       {m(stack("tint") + "libraries = []"), "m.toml:5: libraries…move it above"},
		"same name":           {m(stack("tint", "tint")), `m.toml:4: two layers are named "tint"`},
		"no shader":           {m(solid("[[layer]]\nname = 'a'")), "m.toml:3: the layer has no shader"},
		"unknown pass":        {m(solid("skip_passes = ['shadwo']")), `m.toml:2: …did you mean "shadow"?`},
		"all at once": {m(solid("state.cull = 'bak'\n[[layer]]\nshader = 'tnit.glsl'\nparams.x = 1\n[[layer]]\nshader = 'tint'\n[layer.params]\ntnt = 1\ntint = [1, 2]")),
			`m.toml:2: cull cannot be "bak"; did you mean "back"?` + "\n" + `m.toml:4: there is no file "tnit.glsl"; did you mean "tint.glsl"?` + "\n" +
				`m.toml:9: unknown parameter "tint.tnt"; did you mean "tint"?` + "\nm.toml:10: tint.tint: a vec4 cannot take a list of 2; give a list of 4 numbers"},
		"cycle":         {files{"m.toml": "extends = 'a'", "a.toml": "\nextends = 'm'"}, "a.toml:2: …cycle: m.toml -> a.toml -> m.toml"},
		"deep extends":  {deep, "m31.toml:1: …32 deep"},
		"huge file":     {m(solid("#" + strings.Repeat("x", 1<<20))), "m.toml: it is over the limit of 1 MiB"},
		"deep nesting":  {m(solid("params.x = " + strings.Repeat("[", 100) + strings.Repeat("]", 100))), "m.toml:1: …64 deep"},
		"many layers":   {m(stack(strings.Fields(strings.Repeat("tint ", 1025))...)), "m.toml:1: …over 1024"},
		"outside":       {m(stack("../x.glsl")), `m.toml:3: cannot read "../x.glsl": it leads outside the root`},
		"absolute":      {m(stack("/x.glsl")), `m.toml:3: cannot read "/x.glsl": it is an absolute path`},
		"escaped path":  {m(stack(`layers\tint.glsl`)), `m.toml:3: …write / for \` + "\nm.toml:3: there is no file"},
		"compile error": {x("void paint(inout Pixel p) { colour; }"), "x.glsl:3: …colour"},
		"left-out library": {x("float fbm(vec3 p);\nvoid paint(inout Pixel p) { p.color *= fbm(vec3(1)); }"),
			`x.glsl:3: unresolved import "fbm"; add "sinter/noise" to the libraries of m.toml`},
		"unknown function": {x("float zebra();\nvoid paint(inout Pixel p) { p.color *= zebra(); }"), "x.glsl:3: …add a file that defines it to the libraries of m.toml"},
		"wrong prototype": {files{"m.toml": solid("libraries = ['sinter/noise']\n[[layer]]\nshader = 'x'"), "x.glsl": layer("float fbm(int p);\nvoid paint(inout Pixel p) { p.color *= fbm(1); }")},
			"x.glsl:3: …float fbm(int)…float fbm(vec3)"},
		"no hook":         {x("void piant(inout Pixel p) {}"), `x.glsl:3: …supplies no hook…did you mean "paint"?`},
		"hook signature":  {x("void paint(Pixel p) {}"), "x.glsl:3: …void paint(inout Pixel)"},
		"two providers":   {files{"m.toml": stack("a", "b"), "a.glsl": layer("float fog(float d) { return d; }"), "b.glsl": layer("float fog(float d) { return d; }")}, "b.glsl:3: …only one layer"},
		"unmarked global": {x("float h;\nvoid move(inout Point p) { h = p.at.y; }\nvoid paint(inout Pixel p) { p.color *= h; }"), "x.glsl:3: the vertex stage writes the global h…add // @varying"},
		"unset varying":   {x("float h; // @varying\nvoid paint(inout Pixel p) { p.color *= h; }"), "x.glsl:3: …never writes…(move)"},
		"free engine slot": {x("layout(set = 0, binding = 7) uniform sampler2D s;\nvoid paint(inout Pixel p) { p.color = texture(s, p.uv); }"),
			"x.glsl:3: s is at set 0 binding 7…has nothing there"},
		"other engine block":    {x("layout(set = 0, binding = 0) uniform F { float t; };\nvoid paint(inout Pixel p) { p.color *= t; }"), "x.glsl:3: …declares another frame there (engine/frame.glsl:1)"},
		"push constants":        {x("layout(push_constant) uniform P { mat4 big; };\nvoid paint(inout Pixel p) { p.color *= big; }"), "x.glsl:3: …push constants 0 to 64"},
		"other push constants":  {x("layout(push_constant) uniform P { float k; };\nvoid paint(inout Pixel p) { p.color *= k; }"), "x.glsl:3: …has the engine's Object; declare it the same way"},
		"layer as library":      {m(solid("libraries = ['tint']")), "m.toml:2: tint.glsl defines the hook paint…[[layer]]"},
		"string for a number":   {files{"m.toml": "extends = 'a/b'", "a/b.toml": "template = '../engine/solid'\n[[layer]]\nshader = '../tint'\nparams.tint = 'red'"}, `a/b.toml:4: …"red"`},
		"discard in two passes": {files{"m.toml": "template = 'sinter/unlit'\n[[layer]]\nshader = 'x'", "x.glsl": "#include <sinter/surface.glsl>\nvoid displace(inout Vertex v) { discard; }"}, "x.glsl:2: …discard"},
		"no such field":         {x("void paint(inout Pixel p) { p.colour = vec4(1); }"), "x.glsl:3: 'colour' : no such field"},
		"stage input":           {x("layout(location = 9) in float k;\nvoid paint(inout Pixel p) { p.color *= k; }"), "x.glsl:3: …no input like k…@varying"},
		"whole shader as layer": {x("void main() {}"), "x.glsl: …exports no function…sinter compile"},
		"array of blocks":       {x("uniform P { float k; } ps[2];\nvoid paint(inout Pixel p) { p.color *= ps[1].k; }"), "x.glsl:3: …cannot be an array"},
		"annotations": {x("uniform P {\nvec3 a; // @default 1 2\nfloat b; // @range 1\nfloat c; // @dfeault 1\nfloat d; // @default 2 @range 0 1\n};\nvoid paint(inout Pixel p) {}"),
			"x.glsl:6: …did you mean @default?\nx.glsl:4: …2 values…takes 3\nx.glsl:5: …@range 0 1\nx.glsl:7: …outside the range"},
		"not an image": {files{"m.toml": stack("x") + "params.s = 'a.png'", "a.png": "hello", "x.glsl": layer("uniform sampler2D s;\nvoid paint(inout Pixel p) { p.color = texture(s, p.uv); }")},
			`m.toml:5: cannot read "a.png": not a PNG or JPEG`},
		"template's passes": {template("[[pass]]\nname = 'a'\nfragment = 'engine/main.frag'\n[[pass]]\nname = 'a'\nvertex = 'engine/main.frag'"),
			"t.toml:1: pass \"a\" needs a vertex\nt.toml:5: two passes\nt.toml:6: engine/main.frag is a fragment shader"},
		"hook without default": {template("hooks = ['move', 'paint', 'fog']\n[[pass]]\nname = 'a'\nvertex = 'engine/main.vert'\nfragment = 'engine/main.frag'"),
			"engine/main.frag:7: …no default for it, so add a layer"},
	} {
		t.Run(name, func(t *testing.T) {
			var changes []material.Change
			for name, text := range tc.files {
				changes = append(changes, material.Change{Path: name, Data: []byte(text)})
			}
			_, err := base.Update(changes...).Load(t.Context(), "m")
			wantErrors(t, err, strings.Split(tc.want, "\n")...)
		})
	}
}

func TestCheckReportsASharedFaultOnce(t *testing.T) {
	checked, err := newLoader(t, files{
		"a.toml": stack("x"), "b.toml": stack("x", "tint"), "x.glsl": layer("void paint(inout Pixel p) { oops; }"),
		"Cargo.toml": "[package]\nname = 'other'", ".hidden/c.toml": "not toml",
		"cut.toml": stack("map") + "params.s = 'cut.png'", "cut.png": plainPNG(64, 64, 3)[:60],
		"map.glsl": layer("uniform sampler2D s;\nvoid paint(inout Pixel p) { p.color = texture(s, p.uv); }"),
	}.over()).Check(t.Context(), ".")
	wantErrors(t, err, "x.glsl:3: …oops", "cut.png: the image is damaged or cut off")
	equal(t, "checked", checked, material.Checked{Materials: 3, Templates: 1, Shaders: 6})
}

func TestValidateCanRefuse(t *testing.T) {
	refusal := errors.New("no")
	l := material.NewLoader(nil, material.Options{Validate: func(*spirv.Module) error { return refusal }})
	if _, err := l.Link(t.Context(), material.Definition{Template: "sinter/unlit"}); !errors.Is(err, refusal) {
		t.Errorf("got %v", err)
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	source := layer("uniform P { vec3 c; float k; };\nuniform sampler2D s;\nvoid paint(inout Pixel p) { p.color = k * vec4(c, 1) * texture(s, p.uv); }")
	clean := loadValid(t, files{"x.glsl": source, "a.png": plainPNG(2, 2, 9), "m.toml": stack("x.glsl") + `params = { c = [1.0, 0.0, 1.0], k = 2.0, s = "a.png" }`})
	windows := func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") }
	saved := loadValid(t, files{
		"my files/x.GLSL": windows(source), "my files/größe.PNG": plainPNG(2, 2, 9),
		"m.toml": windows(`template = '.\engine\solid.toml'` + "\n[[layer]]\n" + `shader = "my files\\x.GLSL"` + "\n" + `params = { c = "#FF00ff", k = 2, s = 'my files\größe.PNG' }`),
	})
	equal(t, "code", fingerprints(saved), fingerprints(clean))
	equal(t, "values", saved.Uniforms, clean.Uniforms)
	equal(t, "picture", saved.Textures[0].Picture.Key, clean.Textures[0].Picture.Key)
}
