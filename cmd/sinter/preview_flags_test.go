package main

import (
	"image"
	"image/color"
	"image/png"
	"strings"
	"testing"
)

func TestPreviewSetsParametersOfALoneLayer(t *testing.T) {
	var dot strings.Builder
	err := png.Encode(&dot, &image.NRGBA{Pix: []byte{0, 0, 255, 255}, Stride: 4, Rect: image.Rect(0, 0, 1, 1)})
	if err != nil {
		t.Fatal(err)
	}
	inFolder(t, map[string]string{
		"maps/blue.png": dot.String(),
		"flat.toml":     "template = 'sinter/unlit'\n[[layer]]\nshader = 'paint.glsl'",
		"paint.glsl": `#include <sinter/surface.glsl>
			layout(constant_id = 0) const bool SWAP = false;
			uniform P {
				vec3 color;  // @default 1 1 1 @color
			};
			uniform W {
				float rain;  // @global
			};
			uniform sampler2D map;  // @default white
			void surface(inout Surface s) {
				vec3 c = color * texture(map, s.uv).rgb * vec3(1.0 - rain, 1, 1.0 - rain);
				s.baseColor = SWAP ? c.bgr : c;
			}`,
	})
	for want, settings := range map[color.RGBA][]string{
		pureRed:   {"paint.color=#ff0000", "paint.color=[1, 0, 0]", "paint.color=1,0,0", "paint.color = 1 0 .0", `paint.color="#ff0000"`},
		pureGreen: {"rain=1"},
		pureBlue:  {"paint.map=maps/blue.png"},
	} {
		for _, setting := range settings {
			shoot(t, "--set", setting, "flat.toml").expect(t, 32, 32, want)
		}
	}
	shoot(t, "--set", "paint.SWAP=true", "--set", "paint.color=1,0,0", "flat.toml").expect(t, 32, 32, pureBlue)
	for file, setting := range map[string]string{"paint.glsl": "paint.color=0,1,0", "sinter/solid": "solid.baseColor=0,1,0"} {
		if c := shoot(t, "--set", setting, file).rgba(t, 32, 32); c.G < 100 || c.R > c.G/2 {
			t.Errorf("%s, set to green, is %v", file, c)
		}
	}
	for setting, want := range map[string]string{
		"paint.colour=1,0,0": "did you mean",
		"rian=1":             "rian",
		"rain=wet":           "rain",
		"paint.color=1,0":    "paint.color",
		"paint.color=[1,":    "TOML",
		"paint.color":        "NAME=VALUE",
	} {
		shoot(t, "--set", setting, "flat.toml").expectError(t, want)
	}
}

func TestPreviewIsLitByItsEnvironmentAlone(t *testing.T) {
	// Red above and blue below, in flat RGBE texels.
	sky := "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 8 +X 4\n" + strings.Repeat("\x80\x00\x00\x80", 16) + strings.Repeat("\x00\x00\x80\x80", 16)
	inFolder(t, map[string]string{
		"sky.hdr":     sky,
		"mirror.toml": "template = 'sinter/lit'\n[[layer]]\nshader = 'sinter/solid'\nparams = { baseColor = [1, 1, 1], metallic = 1, roughness = 0 }",
	})
	picture := shoot(t, "--environment", "sky.hdr", "mirror.toml")
	above, below := picture.rgba(t, 32, 18), picture.rgba(t, 32, 46)
	// The texels hold a half, which is 188 in sRGB.
	if above.R < 180 || above.R > 195 || above.G+above.B > 20 || below.B < 180 || below.R+below.G > 20 {
		t.Errorf("the mirror shows %v above and %v below", above, below)
	}
	shoot(t, "--environment", "mirror.toml", "mirror.toml").expectError(t, "mirror.toml: ")
}

func TestPreviewDrawsAnAddedPassAndNamesThoseThatItCannot(t *testing.T) {
	const outline = "extends = 'sinter/lit'\n[[pass]]\nname = 'outline'\nvertex = 'hull.vert'\nfragment = 'hull.frag'\nstate = { cull = 'front' }\n"
	inFolder(t, map[string]string{
		"engine/hull.vert": `#include <sinter/mesh.glsl>
			uniform P {
				float width;  // @default 0.1
			};
			void main() { Vertex v = meshVertex(); gl_Position = frame.viewProjection * vec4(v.position + v.normal * width, 1); }`,
		"engine/hull.frag":     "layout(location = 0) out vec4 c;\nvoid main() { c = vec4(1, 0, 0, 1); }",
		"engine/id.frag":       "layout(location = 0) out uint id;\nvoid main() { id = 7u; }",
		"engine/outlined.toml": outline,
		"engine/editor.toml": outline + "[[pass]]\nname = 'picking'\nvertex = 'hull.vert'\nfragment = 'id.frag'\n" +
			"[[pass]]\nname = 'occluder'\nvertex = 'hull.vert'\n",
		"outlined.toml": "template = 'engine/outlined'\n[[layer]]\nshader = 'sinter/solid'",
		"editor.toml":   "template = 'engine/editor'\n[[layer]]\nshader = 'sinter/solid'",
	})
	for file, undrawn := range map[string][]string{"outlined.toml": nil, "editor.toml": {`"picking"`, `"occluder"`}} {
		picture := shoot(t, file)
		picture.expect(t, 5, 32, pureRed) // between radius 1 and 1.1
		if middle := picture.rgba(t, 32, 32); middle.G < 100 {
			t.Errorf("%s: the outline covers the ball: %v", file, middle)
		}
		if strings.Count(picture.warnings, "\n") != len(undrawn) {
			t.Errorf("%s: got the warnings\n%s", file, picture.warnings)
		}
		for _, pass := range undrawn {
			if !strings.Contains(picture.warnings, pass) {
				t.Errorf("%s: %s is not named in\n%s", file, pass, picture.warnings)
			}
		}
	}
}
