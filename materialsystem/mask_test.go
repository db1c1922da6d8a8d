package materialsystem_test

import "testing"

// maskFiles holds a template with a hook in each stage. The vertex hook's result shows in blue.
func maskFiles(layer string) files {
	const types = version + "struct Point { vec2 uv; vec2 uv1; vec4 vertexColor; vec4 color; };\n"
	const start = "Point p = Point(vec2(0.25, 0.5), vec2(0.75, 0.5), vec4(0.1, 0.2, 0.3, 0.4), vec4(0, 0, 0, 1));"
	return files{
		"points.toml": "hooks = ['move', 'paint']\npass = [{ name = 'color', vertex = 'points.vert', fragment = 'points.frag', state = { topology = 'points' } }]",
		"points.vert": types + `layout(location = 0) out float moved;
			void move(inout Point p);
			void main() { ` + start + ` move(p); moved = p.color.b;
				gl_Position = vec4((vec2(gl_InstanceIndex, 0) + 0.5) / vec2(64, 40) - 1.0, 0, 1); }`,
		"points.frag": types + `layout(location = 0) in float moved;
			layout(location = 0) out vec4 result;
			void paint(inout Point p);
			void main() { ` + start + ` paint(p); result = vec4(p.color.rg, moved, 1); }`,
		// It moves the UVs, which must not move its mask.
		"top.glsl":   types + "void move(inout Point p) { p.color.b = 1.0; p.uv.x += 0.5; }\nvoid paint(inout Point p) { p.color.r = 1.0 + dFdx(p.uv.x); p.uv.x += 0.5; }",
		"where.glsl": version + "uniform P { float gain; };  // @default 1\nfloat mask(vec2 uv) { return gain * uv.x; }",
		"wear.png":   pngOf(rgba{0.2, 0.4, 0}, rgba{0.8, 1, 0}),
		"m.toml":     "template = 'points'\n[[layer]]\nshader = 'top'\n" + layer,
	}
}

func weighted(weight float32) rgba { return rgba{weight, 0, weight, 1} }

func TestMasksWeighBothStages(t *testing.T) {
	r := newRig(t, maskFiles(""))
	in := r.instance("m")
	r.expect(in, weighted(1))
	for keys, want := range map[string]float32{
		"opacity = 0.25":                                 0.25,
		"mask = 'wear.png'":                              0.2,
		"opacity = 0.5\nmask = 'wear.png'":               0.1,
		"mask = { file = 'wear.png', channel = 'g' }":    0.4,
		"mask = { file = 'wear.png', uv_set = 1 }":       0.8,
		"mask = { file = 'wear.png', scale = [3, 1] }":   0.8,
		"mask = { file = 'wear.png', offset = 0.5 }":     0.8,
		"mask = { vertex_color = 'b', invert = true }":   0.7,
		"mask = { shader = 'where', params.gain = 3.0 }": 0.75,

		"mask = { file = 'wear.png', scale = 5, wrap = 'clamp' }": 0.8,
	} {
		t.Log(keys)
		r.edit(files{"m.toml": maskFiles(keys)["m.toml"]})
		r.expect(in, weighted(want))
	}
}

func TestInstancesChangeOpacityAndMask(t *testing.T) {
	r := newRig(t, maskFiles("mask = 'wear.png'"))
	own := r.instance("m", "top.@opacity", 0.5, "top.mask", stripes(rgba{0.6, 0, 0}))
	r.expect(r.instance("m"), weighted(0.2), r.instance("m", "top.opacity", 0), weighted(0), r.instance("m", "top.@mask", "white"), weighted(1), own, weighted(0.3))
	wantError(t, own.Set("top.opacity", 1.5), "top.opacity", "0 to 1")

	r.edit(files{"m.toml": maskFiles("mask = 'where.glsl'")["m.toml"]})
	r.expect(own, weighted(0.125))
	r.edit(files{"where.glsl": version + "float mask(vec2 uv) { return uv.y; }"})
	r.expect(own, weighted(0.25))
}
