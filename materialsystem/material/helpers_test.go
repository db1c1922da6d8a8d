//go:build cgo

package material_test

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/sinter/sinter/glsl"
	"github.com/sinter/sinter/internal/testkit/oracle"
	"github.com/sinter/sinter/materialsystem/material"
	"github.com/sinter/sinter/spirv"
)

type files map[string]string

// engine is a small template with hooks and types of its own.
func engine() files {
	return files{
		"engine/types.glsl": "struct Point { vec3 at; };\nstruct Pixel { vec4 color; vec2 uv; };\n",
		"engine/frame.glsl": "layout(set = 0, binding = 0) uniform Frame { mat4 view; float time; } frame;\n",
		"engine/main.vert": `#version 450
#include "types.glsl"
#include "frame.glsl"
layout(push_constant) uniform Object { vec4 offset; };
layout(location = 0) in vec3 position;
layout(location = 0) out vec2 uv;
void move(inout Point p);
void main() { Point p = Point(position); move(p); uv = p.at.xy + float(gl_VertexIndex); gl_Position = frame.view * vec4(p.at, 1) + offset; }`,
		"engine/main.frag": `#version 450
#include "types.glsl"
layout(set = 1, binding = 2) uniform sampler2D unusedByMain;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
void paint(inout Pixel p);
float fog(float depth);
void main() { Pixel p = Pixel(vec4(1), uv); paint(p); color = p.color * fog(gl_FragCoord.z); }`,
		"engine/fog.glsl": "#version 450\nfloat fog(float depth) { return 1.0; }",
		"engine/solid.toml": `hooks = ["move", "paint", "fog"]
libraries = ["fog"]
[[pass]]
name = "color"
vertex = "main.vert"
fragment = "main.frag"
[[pass]]
name = "shadow"
vertex = "main.vert"
overrides = ["cull"]
state = { depth_bias = { constant = 1, slope = 1.5 } }`,
		"tint.glsl": layer("uniform Params { vec4 tint; }; // @default 1\nvoid paint(inout Pixel p) { p.color *= tint; }"),
	}
}

// layer starts a layer's source. Its own text starts on line 3.
func layer(text string) string { return "#version 450\n#include <engine/types.glsl>\n" + text + "\n" }

// solid starts a material. Its own text starts on line 2.
func solid(text string) string { return "template = \"engine/solid\"\n" + text + "\n" }

// stack is a material of layers with default values.
func stack(shaders ...string) string {
	text := ""
	for _, name := range shaders {
		text += "[[layer]]\nshader = \"" + name + "\"\n"
	}
	return solid(text)
}

// over returns the engine's files and these.
func (f files) over() fstest.MapFS {
	all := engine()
	maps.Copy(all, f)
	fsys := fstest.MapFS{}
	for name, text := range all {
		fsys[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return fsys
}

// compiler remembers what it was asked for.
type compiler struct {
	*glsl.Compiler
	mu    sync.Mutex
	names []string
}

func newCompiler(t testing.TB) *compiler {
	c, err := glsl.New(glsl.Options{})
	if err != nil {
		oracle.Missing(t, "libshaderc")
	}
	return &compiler{Compiler: c}
}

func (c *compiler) Compile(fsys fs.FS, name string) (*spirv.Module, error) {
	c.mu.Lock()
	c.names = append(c.names, name)
	c.mu.Unlock()
	return c.Compiler.Compile(fsys, name)
}

// took returns what was compiled since the last call.
func (c *compiler) took() string {
	names := slices.Sorted(slices.Values(c.names))
	c.names = nil
	return strings.Join(names, " ")
}

func newLoader(t testing.TB, fsys fs.FS) *material.Loader {
	return material.NewLoader(fsys, material.Options{Compiler: newCompiler(t)})
}

func load(t testing.TB, l *material.Loader, name string) *material.Material {
	t.Helper()
	m, err := l.Load(t.Context(), name)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// loadValid loads m.toml from files over the engine's, and has spirv-val judge every stage.
func loadValid(t testing.TB, f files) *material.Material {
	t.Helper()
	m := load(t, newLoader(t, f.over()), "m")
	validate(t, m)
	return m
}

func validate(t testing.TB, m *material.Material) {
	t.Helper()
	for _, pass := range m.Passes {
		for _, s := range pass.Stages {
			oracle.Validate(t, s.Module)
		}
	}
}

func param(t testing.TB, m *material.Material, name string) *material.Param {
	t.Helper()
	p, err := m.Params.Lookup(name)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func value(t testing.TB, m *material.Material, name string) any {
	t.Helper()
	return param(t, m, name).Decode(m.Uniforms)
}

func fingerprints(m *material.Material) (all [][16]byte) {
	for _, pass := range m.Passes {
		for _, s := range pass.Stages {
			all = append(all, s.Fingerprint)
		}
	}
	return all
}

// wantErrors checks that err has one line for each want, in order. A want is the
// line's start and then, after each "…", something further on.
func wantErrors(t testing.TB, err error, wants ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("no error; want %q", wants)
	}
	lines := strings.Split(err.Error(), "\n")
	ok := len(lines) == len(wants)
	for i := 0; ok && i < len(wants); i++ {
		parts := strings.Split(wants[i], "…")
		rest, found := strings.CutPrefix(lines[i], parts[0])
		for _, part := range parts[1:] {
			if found {
				_, rest, found = strings.Cut(rest, part)
			}
		}
		ok = found
	}
	if !ok {
		t.Errorf("got:\n%v\nwant:\n%s", err, strings.Join(wants, "\n"))
	}
}

func encodePNG(img image.Image) string {
	var file bytes.Buffer
	if err := png.Encode(&file, img); err != nil {
		panic(err)
	}
	return file.String()
}

func plainPNG(width, height int, grey uint8) string {
	img := image.NewGray(image.Rect(0, 0, width, height))
	for i := range img.Pix {
		img.SetGray(i%width, i/width, color.Gray{grey})
	}
	return encodePNG(img)
}
