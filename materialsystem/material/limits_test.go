//go:build cgo

package material_test

import (
	"fmt"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/sinter/sinter/materialsystem/material"
)

// numbered repeats a text, with each # as the number of the copy.
func numbered(text string, count int) string {
	var all strings.Builder
	for i := range count {
		all.WriteString(strings.ReplaceAll(text, "#", strconv.Itoa(i)))
	}
	return all.String()
}

// painting is a material of one layer.
func painting(declarations, body string) files {
	return files{"a.glsl": layer(declarations + "\nvoid paint(inout Pixel p) { " + body + " }"), "m.toml": stack("a")}
}

func distinctLayers(count int) files {
	f := painting("layout(constant_id = 0) const int k = 0;\nuniform P { vec4 c; };", "p.color += c * k;")
	f["m.toml"] = solid(numbered("[[layer]]\nname = 'l#'\nshader = 'a'\nparams.k = #\n", count))
	return f
}

func textureArray(count int) files {
	return painting(fmt.Sprintf("uniform sampler2D maps[%d];", count), "p.color = texture(maps[int(p.uv.x)], p.uv);")
}

func uniformVectors(count int, body string) files {
	return painting(fmt.Sprintf("uniform P { vec4 v[%d]; };", count), body)
}

// blendedMembers has an opacity on a layer that may change some groups of 127 floats.
func blendedMembers(groups int) files {
	f := painting("void change(inout Pixel p);", "change(p);")
	f["m.toml"] = solid("libraries = ['change']\nlayer = [{ shader = 'a', opacity = 0.5 }]")
	f["change.glsl"] = layer("void change(inout Pixel p) { p.g0.f0 = 1; }")
	f["engine/types.glsl"] = "struct Point { vec3 at; vec2 uv; vec4 vertexColor; };\n" +
		"struct Group { " + numbered("float f#; ", 127) + "};\nstruct Pixel { " + numbered("Group g#; ", groups) + "};\n"
	f["engine/main.frag"] = layer("layout(location = 0) out float color;\nvoid paint(inout Pixel p);\nvoid main() { Pixel p; paint(p); color = p.g0.f0; }")
	return f
}

func TestRewritesAtTheirLimits(t *testing.T) {
	const (
		readOne = "p.color = v[int(p.uv.x)];"
		copyAll = "{ vec4 w[] = v; p.color += w[#]; }"
	)
	for _, c := range []struct {
		name  string
		files files
		// refusal is the load's error, as for wantErrors, and why is part of what the table says.
		refusal, why string
		staysBound   bool
	}{
		{name: "1,024 merged layers", files: distinctLayers(1024)},
		{name: "1,025 layers", files: distinctLayers(1025), refusal: "m.toml…over 1024 layers"},
		{name: "4,096 textures", files: textureArray(4096)},
		{name: "4,097 textures", files: textureArray(4097), why: "a.glsl declares maps, and a row cannot hold"},
		{name: "a billion textures", files: textureArray(1 << 30), why: "a.glsl declares maps, and a row cannot hold"},
		{name: "a block of 1 MiB", files: uniformVectors(1<<16, readOne)},
		{name: "a larger block", files: uniformVectors(1<<16+1, readOne), refusal: "a.glsl:3…over the limit of 1 MiB"},
		{name: "a block of 1 GiB", files: uniformVectors(1<<26, readOne), refusal: "a.glsl:3…too large"},
		{name: "a copy of 4,096 words", files: uniformVectors(1024, numbered(copyAll, 1))},
		{name: "a larger copy", files: uniformVectors(1025, numbered(copyAll, 1)), why: "over 4096 words", staysBound: true},
		{name: "many copies", files: uniformVectors(1024, numbered(copyAll, 40)), why: "over 32768 words", staysBound: true},
		{name: "16,256 members to blend", files: blendedMembers(127)},
		{name: "16,512 members to blend", files: blendedMembers(129), refusal: "m.toml:3…over 16384 members"},
		{
			name:    "an optional input of millions",
			files:   painting("layout(location = 3) in float many[1 << 24]; // @default 1", "p.color.r = many[int(p.uv.x)];"),
			refusal: "…many…the limit of 4096 locations",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			l := newLoader(t, rowEngine(c.files).over())
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			m, err := l.Load(t.Context(), "m")
			switch {
			case c.refusal != "":
				wantErrors(t, err, c.refusal)
			case err != nil:
				t.Fatal(err)
			default:
				wantTable(t, tableOf(t, l, m), c.why, c.staysBound)
			}
			runtime.ReadMemStats(&after)
			if used := after.TotalAlloc - before.TotalAlloc; used > 400<<20 {
				t.Errorf("it allocated %d MiB", used>>20)
			}
		})
	}
}

func wantTable(t *testing.T, table *material.Table, why string, staysBound bool) {
	t.Helper()
	if (table.Own == nil) != staysBound || (table.Merged == nil) != (why != "") || !strings.Contains(table.Why, why) {
		t.Errorf("own code: %t, merged code: %t, because %q; want %q", table.Own != nil, table.Merged != nil, table.Why, why)
	}
}
