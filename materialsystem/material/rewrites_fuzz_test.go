//go:build cgo

package material_test

import (
	"maps"
	"strings"
	"testing"

	"github.com/sinter/sinter/internal/testkit/oracle"
	"github.com/sinter/sinter/materialsystem/material"
	"github.com/sinter/sinter/reflect"
	"github.com/sinter/sinter/spirv"
)

// rowEngine is the engine with open structs, optional inputs and a row, and some more files.
func rowEngine(more files) files {
	all := files{
		"engine/types.glsl": `// @open
struct Point { vec3 at; vec2 uv; vec4 vertexColor; };
// @open
struct Pixel {
	vec4 color;
	vec2 uv;
	vec4 vertexColor; // @default 1
	vec3 normal; // @direction
};
`,
		"engine/main.vert": `#version 450
#include "types.glsl"
layout(location = 0) in vec3 position;
layout(location = 1) in uint row;
layout(location = 2) in vec4 tint; // @default 1 @semantic COLOR_0
layout(location = 0) out vec4 tinted; // @semantic COLOR_0
uint sinterRow() { return row; }
void move(inout Point p);
void main() { Point p = Point(position, position.xy, tint); move(p); tinted = p.vertexColor; gl_Position = vec4(p.at, 1); }`,
		"engine/main.frag": `#version 450
#include "types.glsl"
layout(location = 0) in vec4 tinted; // @default 1 @semantic COLOR_0
layout(location = 0) out vec4 color;
void paint(inout Pixel p);
float fog(float depth);
void main() { Pixel p = Pixel(vec4(1), gl_FragCoord.xy, tinted, vec3(0, 0, 1)); paint(p); color = p.color * fog(p.normal.z); }`,
	}
	maps.Copy(all, more)
	return all
}

// tableOf links a material for a table, both alone and merged with its own layers.
func tableOf(t testing.TB, l *material.Loader, m *material.Material) *material.Table {
	t.Helper()
	options := material.TableOptions{IndexesTextures: true, Locations: 16, Layers: material.NewLayerSet(m), AlsoOwn: true}
	table, err := l.Table(t.Context(), m, options)
	if err != nil {
		t.Fatal(err)
	}
	return table
}

// rewritten holds a material that goes through every rewrite. Its layer "old" has another version of Pixel.
var rewritten = rowEngine(files{
	"rich.glsl": layer(`struct Band { vec2 range; float gains[2]; };
uniform Params {
	float rain; // @global @default 0.5
	layout(row_major) mat2x3 turn;
	Band bands[2];
	mat2 wind[2]; // @global
	int which;
};
uniform sampler2D maps[2];
uniform sampler2D sky; // @global
layout(location = 3) in mat2 bend; // @default 1
layout(constant_id = 0) const int steps = 2;
vec2 carried; // @varying
float seen = rain * 2.0;
vec4 look(sampler2D s, vec2 uv) { return texture(s, uv); }
void move(inout Point p) { p.at += turn * bend[which]; carried = wind[which][1]; }
void paint(inout Pixel p) {
	Band band = bands[which];
	seen += band.gains[1] * float(steps);
	p.color *= look(maps[which], carried) + look(sky, band.range) * seen;
	p.normal = turn[which];
}`),
	"old.glsl": `#version 450
struct Pixel { vec2 uv; vec4 color; };
uniform Params { float rain; }; // @global @default 0.5
void paint(inout Pixel p) { p = Pixel(p.uv, p.color * rain); }
float fog(float depth) { return depth * rain; }`,
	"slope.glsl": layer("uniform Params { float steepest; };\nfloat mask(Pixel p) { return p.normal.y * steepest; }\nfloat mask(Point p) { return p.at.y; }"),
	"m.toml": solid(`layer = [
	{ name = "a", shader = "rich.glsl", mask = "slope.glsl" },
	{ name = "b", shader = "rich.glsl", mask = { file = "white", invert = true } },
	{ name = "c", shader = "rich.glsl", mask = { vertex_color = "g" } },
	{ name = "d", shader = "old.glsl", opacity = 0.5 },
]`),
})

// FuzzRewrites damages one module of a material, and takes it through open structs,
// masks' wrappers, the gathering of globals, optional inputs and both kinds of table.
func FuzzRewrites(f *testing.F) {
	names := []string{"rich.glsl", "old.glsl", "slope.glsl", "engine/main.vert", "engine/main.frag", "engine/fog.glsl"}
	fsys := rewritten.over()
	compiler := newCompiler(f)
	var modules []*spirv.Module
	var compiled []material.Change
	for i, name := range names {
		module, err := compiler.Compile(fsys, name)
		if err != nil {
			f.Fatal(err)
		}
		modules = append(modules, module)
		compiled = append(compiled, material.Change{Path: name + ".spv", Data: module.Bytes()})
		f.Add(uint8(i), []byte{})
		f.Add(uint8(i), []byte{90, 0, 2, 3, 0})
	}
	base := material.NewLoader(fsys, material.Options{}).Update(compiled...)
	sound := tableOf(f, base, load(f, base, "m"))
	if sound.Own == nil || sound.Merged == nil || sound.Why != "" {
		f.Fatalf("the sound material does not reach every rewrite: %s", sound.Why)
	}

	f.Fuzz(func(t *testing.T, which uint8, edits []byte) {
		i := int(which) % len(modules)
		mutant := oracle.Mutate(modules[i], edits)
		if mutant == nil {
			return
		}
		l := base.Update(material.Change{Path: compiled[i].Path, Data: mutant.Bytes()})
		m, err := l.Load(t.Context(), "m")
		if err != nil {
			namesAFile := strings.Contains(err.Error(), ".glsl") || strings.Contains(err.Error(), ".toml") || strings.Contains(err.Error(), "engine/")
			if !namesAFile {
				t.Errorf("the error names no file: %v", err)
			}
			return
		}
		omitInputs(m.Passes)
		table := tableOf(t, l, m)
		if (table.Own == nil || table.Merged == nil) && table.Why == "" {
			t.Error("the table falls short, and does not say why")
		}
		if table.Merged != nil {
			omitInputs(table.Merged.Passes)
		}
	})
}

// omitInputs gives each optional input its default. That may fail, but only with an error.
func omitInputs(passes []material.Pass) {
	for i := range passes {
		_, _ = passes[i].StagesWith(func(*reflect.Variable) bool { return false })
	}
}
