//go:build cgo

package material_test

import (
	"bytes"
	"fmt"
	"testing"

	"github.com/sinter/sinter/glsl"
	"github.com/sinter/sinter/materialsystem/material"
)

// weather has a layer in both stages and a library in another folder, which share a header.
func weather() files {
	return files{
		"weather.h": `struct Gust { float a; vec3 b; };
			uniform Weather {
				float plain;
				float rain; // @global @default 0.5
				dvec3 origin; // @global
				mat3 turn; // @global
				Gust gusts[3]; // @global
			} weather;
			uniform sampler2D clouds; // @global @default black`,
		// A ray query takes the link to SPIR-V 1.4, where entry points list their resources.
		"lib/damp.glsl": `#version 460
			#ifdef RAYS
			#extension GL_EXT_ray_query : require
			rayQueryEXT query;
			#define CAST rayQueryTerminateEXT(query)
			#else
			#define CAST
			#endif
			#include <weather.h>
			float damp(vec2 uv) { CAST; return weather.rain * texture(clouds, uv).r; }`,
		"wet.glsl": layer(`#include <weather.h>
			float damp(vec2 uv); // @library lib/damp
			void move(inout Point p) { Gust g = weather.gusts[1]; p.at = weather.turn * g.b + vec3(weather.origin); }
			void paint(inout Pixel p) { p.color *= damp(p.uv) * weather.rain * weather.plain * texture(clouds, p.uv); }`),
		"m.toml": stack("wet") + "[[layer]]\nshader = 'wet'\nname = 'again'",
	}
}

func TestGlobalsLinkToValidModules(t *testing.T) {
	for _, options := range []glsl.Options{{}, {Debug: true}, {Defines: map[string]string{"RAYS": "1"}}} {
		compiler, err := glsl.New(options)
		if err != nil {
			t.Fatal(err)
		}
		m := load(t, material.NewLoader(weather().over(), material.Options{Compiler: compiler}), "m")
		validate(t, m)
		var bindings []string
		for _, b := range m.Params.Layout.Bindings {
			bindings = append(bindings, fmt.Sprint(b.Name, " ", b.Stages))
		}
		const want = "[uniforms fragment clouds fragment globals vertex|fragment]"
		if got := fmt.Sprint(bindings); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
		if rain := param(t, m, "rain"); !rain.Global || !rain.Active || value(t, m, "rain") != float32(0.5) || len(m.Params.Globals) != 5 {
			t.Errorf("got %+v, among %d globals", rain, len(m.Params.Globals))
		}
	}
}

func TestGlobalsHaveTheirDefaultsWithoutASystem(t *testing.T) {
	module, err := newCompiler(t).Compile(files{"a.glsl": layer("uniform P { float rain; }; // @global @default 1\nvoid paint(inout Pixel p) { p.color *= rain; }")}.over(), "a.glsl")
	if err != nil {
		t.Fatal(err)
	}
	defaults, err := material.Defaults(module)
	if err != nil || len(defaults) != 1 {
		t.Fatalf("got %v, %v", defaults, err)
	}
	for _, block := range defaults {
		if !bytes.HasPrefix(block, []byte{0, 0, 0x80, 0x3f}) {
			t.Errorf("got %v, want 1", block)
		}
	}
}

func TestTheEnginesResourcesCannotBeGlobal(t *testing.T) {
	all := files{
		"a.glsl": layer("layout(set = 1, binding = 2) uniform sampler2D sky; // @global\nvoid paint(inout Pixel p) { p.color = texture(sky, p.uv); }"),
		"m.toml": stack("a"),
	}
	_, err := newLoader(t, all.over()).Load(t.Context(), "m")
	wantErrors(t, err, "a.glsl:3: sky is in the engine's set 1…remove @global")
}
