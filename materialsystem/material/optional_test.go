//go:build cgo

package material_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/sinter/sinter/glsl"
	"github.com/sinter/sinter/internal/testkit/oracle"
	"github.com/sinter/sinter/materialsystem/material"
	"github.com/sinter/sinter/reflect"
)

// painted is the engine with a vertex colour that reaches layers in their structs.
func painted(body string) files {
	return files{
		"engine/types.glsl": "struct Point { vec3 at; vec4 paint; };\nstruct Pixel { vec4 color; vec4 paint; };\n",
		"engine/main.vert": `#version 450
#include "types.glsl"
layout(location = 0) in vec3 position;
layout(location = 4) in vec4 paint; // @default 1 0.5 0 1 @semantic COLOR_0
layout(location = 0) out vec4 painted; // @semantic COLOR_0
void move(inout Point p);
void main() { Point p = Point(position, paint); move(p); painted = p.paint; gl_Position = vec4(p.at, 1); }`,
		"engine/main.frag": `#version 450
#include "types.glsl"
layout(location = 0) in vec4 painted; // @default 1 @semantic color_0
layout(location = 0) out vec4 color;
void paint(inout Pixel p);
void main() { Pixel p; p.color = vec4(1); p.paint = painted; paint(p); color = p.color; }`,
		"own.glsl": layer(body),
		"m.toml":   stack("own"),
	}
}

func located(variables []reflect.Variable) string {
	var list []string
	for _, v := range variables {
		if !v.IsBuiltIn {
			list = append(list, fmt.Sprint(v.Location, ":", v.Name))
		}
	}
	slices.Sort(list)
	return strings.Join(list, " ")
}

func TestOptionalInputsAreLinkedOnlyWhereTheyMatter(t *testing.T) {
	const (
		unused     = "0:position |  | 0:position"
		inFragment = "0:position 4:paint | 0:painted | 0:position"
		inVertex   = "0:position 4:paint |  | 0:position 4:paint"
	)
	for _, c := range []struct{ body, want string }{
		{"void paint(inout Pixel p) { p.color.r = 0; }", unused},
		{"void paint(inout Pixel p) { Pixel q = p; q.paint *= 2; q.color *= 0.5; p = q; }", unused},
		{"void paint(inout Pixel p) { p = Pixel(p.color * 0.5, mix(p.paint, vec4(0), 0.5)); }", unused},
		{"void move(inout Point p) { p.paint.r = p.at.x; }", unused},
		{"void paint(inout Pixel p) { p.color *= p.paint; }", inFragment},
		{"void paint(inout Pixel p) { if (p.paint.a < 0.5) discard; }", inFragment},
		{"void paint(inout Pixel p) { p.color[int(p.paint.a)] = 0; }", inFragment},
		{"void paint(inout Pixel p) { modf(p.paint, p.color); }", inFragment},
		{"void take(Pixel p, out vec4 c) { c = p.paint; }\nvoid paint(inout Pixel p) { take(p, p.color); }", inFragment},
		{"Pixel same(Pixel p) { return p; }\nvoid paint(inout Pixel p) { p.color.g = same(p).paint.r; }", inFragment},
		{"vec4 kept;\nvec4 last() { return kept; }\nvoid paint(inout Pixel p) { for (int i = 0; i < 2; i++) { p.color = last(); kept = p.paint; } }", inFragment},
		{"struct Pair { Pixel a[2]; };\nvoid paint(inout Pixel p) { Pair q = Pair(Pixel[](p, p)); p.color = q.a[1].paint; }", inFragment},
		{"buffer Log { Pixel seen; };\nvoid paint(inout Pixel p) { seen = p; }", inFragment},
		{"void move(inout Point p) { p.at += p.paint.rgb; }", inVertex},
		{"float h; // @varying\nvoid move(inout Point p) { h = p.paint.r; }\nvoid paint(inout Pixel p) { p.color *= h; }", "0:position 4:paint | 0:h | 0:position"},
		{"float h; // @varying\nvoid move(inout Point p) { h = 1; }\nvoid paint(inout Pixel p) { p.color = p.paint * h; }", "0:position 4:paint | 0:painted 1:h | 0:position"},
	} {
		for _, options := range []glsl.Options{{}, {Debug: true}} {
			compiler, err := glsl.New(options)
			if err != nil {
				oracle.Missing(t, "libshaderc")
			}
			m := load(t, material.NewLoader(painted(c.body).over(), material.Options{Compiler: compiler}), "m")
			color := m.Pass("color")
			passed := located(color.Stages[1].Entry.Inputs)
			got := located(color.Inputs) + " | " + passed + " | " + located(m.Pass("shadow").Inputs)
			if got != c.want || located(color.Stages[0].Entry.Outputs) != passed {
				t.Errorf("%s, with %+v:\ngot  %s, from %s\nwant %s", c.body, options, got, located(color.Stages[0].Entry.Outputs), c.want)
			}
		}
	}
}

func TestStagesWithTakeDefaults(t *testing.T) {
	f := painted(`layout(location = 5) in mat3 turn; // @default 2
layout(location = 8) in vec2 pair[2]; // @default 3, 4
void move(inout Point p) { p.at = turn[1] * p.paint.g + pair[1].y; }`)
	pass := loadValid(t, f).Pass("color")
	got := map[string]string{}
	for _, v := range pass.Inputs {
		got[v.Name] = fmt.Sprint(v.Optional, v.Default, v.Semantic)
	}
	const want = "map[paint:true [1 0.5 0 1]COLOR_0 pair:true [3 4] position:false [] turn:true [2 0 0 0 2 0 0 0 2]]"
	if fmt.Sprint(got) != want {
		t.Errorf("got  %v\nwant %s", got, want)
	}
	isTurn := func(v *reflect.Variable) bool { return v.Name == "turn" }
	for want, isSupplied := range map[string]func(*reflect.Variable) bool{
		"0:position":        func(*reflect.Variable) bool { return false },
		"0:position 5:turn": isTurn,
	} {
		stages, err := pass.StagesWith(isSupplied)
		if err != nil {
			t.Fatal(err)
		}
		oracle.Validate(t, stages[0].Module)
		if got := located(stages[0].Entry.Inputs); got != want {
			t.Errorf("got inputs %s, want %s", got, want)
		}
		if again, _ := pass.StagesWith(isSupplied); again[0] != stages[0] {
			t.Error("the stage was rewritten twice")
		}
	}
}

func TestFragmentInputsThatNothingWritesTakeDefaults(t *testing.T) {
	for _, output := range []string{"", "layout(location = 0) flat out int other;", "layout(location = 0) out vec4 other; // @semantic WEAR"} {
		f := painted("layout(location = 3) in vec2 wear; // @default 0.25\nvoid paint(inout Pixel p) { p.color = p.paint * interpolateAtCentroid(wear.y); }")
		write := ""
		if output != "" {
			write = "other++;"
		}
		f["engine/main.vert"] = "#version 450\n" + output + "\nvoid main() { gl_Position = vec4(0); " + write + " }"
		if got := located(loadValid(t, f).Pass("color").Stages[1].Entry.Inputs); got != "" {
			t.Errorf("after %q, the fragment stage reads %s", output, got)
		}
	}
}

func TestFaultyInputDefaultsAreRefused(t *testing.T) {
	for declaration, want := range map[string]string{
		"layout(location = 5) in vec3 a; // @default 1 2":     "own.glsl:3…'a'…2 numbers…takes 3",
		"layout(location = 5) flat in uint a; // @default -1": "own.glsl:3…'a'…-1",
		"layout(location = 5) in float a; // @default none":   "own.glsl:3…'a'…none",
		"layout(location = 5) out float a; // @default 1":     "own.glsl:3…'a'…@default is for",
	} {
		_, err := newLoader(t, painted(declaration+"\nvoid move(inout Point p) { p.at += a; }").over()).Load(t.Context(), "m")
		wantErrors(t, err, want)
	}
}
