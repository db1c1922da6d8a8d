package render_test

import (
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinter/sinter/vulkan"
)

func TestPointsAreOnePixelUnlessAShaderSaysOtherwise(t *testing.T) {
	template := func(vertex, state string) string {
		return "hooks = ['displace', 'cutout', 'surface', 'finish']\nlibraries = ['sinter/color']\n" +
			"pass = [{ name = 'forward', vertex = '" + vertex + "', fragment = 'sinter/unlit.frag', state = { " + state + " } }]"
	}
	const vertex = "#version 450\n#include <sinter/mesh.glsl>\n"
	r := newRig(t, vulkan.RGBA32F, files{
		"plain.vert": vertex + "void main() { meshVertex(); }",
		"wide.vert":  vertex + "void main() { gl_PointSize = 3.0; meshVertex(); }",
		"dots.toml":  template("plain.vert", "topology = 'points'"),
		"wide.toml":  template("wide.vert", "topology = 'points'"),
		"own.toml":   "template = 'dots'", "sized.toml": "template = 'wide'",
	})
	for name, want := range map[string]int{"own.toml": 4, "sized.toml": 4 * 9} {
		s := r.wall(name)
		s.Items[0].Model = mgl32.Scale3D(16.0/side, 16.0/side, 1)
		drawn := 0
		for i, v := range r.draw(s).values {
			if i%4 == 0 && v > 0 {
				drawn++
			}
		}
		if drawn != want {
			t.Errorf("%s: a square's corners cover %d pixels, want %d", name, drawn, want)
		}
	}
}
