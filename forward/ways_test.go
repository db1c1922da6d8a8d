package forward_test

import (
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinter/sinter/forward"
	"github.com/sinter/sinter/materialsystem"
	"github.com/sinter/sinter/vulkan"
)

const surfaceLayer = "#version 450\n#include <sinter/surface.glsl>\n"

var waySources = map[string]string{
	// Each copy is a square's width to the right of the last.
	"row.glsl": surfaceLayer + `void displace(inout Vertex v) { v.position.x += 2.0 * float(v.instance); }
		void surface(inout Surface s) { s.baseColor.b = 0.25 * float(s.instance); }`,
	"row.toml":  unlit + paint + "[[layer]]\nshader = 'row.glsl'",
	"sign.toml": unlit + "state = { depth_test = false }\n" + paint,

	// A second pass, at the same depth, which reads the push constants even in a table.
	"coat.frag": `#version 450
		layout(push_constant) uniform Object { mat4 model; };
		layout(location = 0) out vec4 color;
		void main() { if (gl_FragCoord.x > 4.0) discard; color = vec4(model[3].z); }`,
	"coating.toml": "extends = 'sinter/unlit'\npass = [{ name = 'coat', vertex = 'sinter/depth.vert', fragment = 'coat.frag' }]",
	"coated.toml":  "template = 'coating'\n" + paint,
}

func TestATableDrawsWhatBindingDoes(t *testing.T) {
	for _, way := range []materialsystem.Way{materialsystem.Bound, materialsystem.Table, materialsystem.Merged} {
		t.Run(way.String(), func(t *testing.T) {
			r := newRigIn(t, way, vulkan.RenderTargetDesc{}, waySources)
			if way == materialsystem.Merged {
				r.check(r.system.Merge(t.Context(), materialsystem.MergeDesc{Files: []string{"row", "veil", "sign", "coated"}}))
			}

			// Copies count from 0 in each object, mirrored or not.
			r.add("row.toml", -5, 0, 1, 0, 0, 1).Copies = 3
			mirrored := r.add("row.toml", -1, 0, 0, 1, 0, 1)
			mirrored.Copies = 2
			mirrored.Model = mgl32.Translate3D(-1, 0, -0.1).Mul4(mgl32.Scale3D(-1, 1, 1))
			r.expect(mgl32.Vec3{1, 0, 0.5}, mgl32.Vec3{0, 1, 0.25})

			// What ignores depth keeps its place between two objects that could share a draw.
			r.scene.Objects = nil
			r.add("paint.toml", -1, 0.5, 1, 0, 0, 1)
			r.add("sign.toml", 0, 0, 0, 1, 0, 1)
			r.add("paint.toml", 1, 0.5, 0, 0, 1, 1)
			r.expect(mgl32.Vec3{0, 1, 0}, mgl32.Vec3{0, 0, 1})

			r.add("veil.toml", 0, 0.8, 1, 0, 0, 0.5)
			r.add("veil.toml", 0, 0.7, 0, 0, 0, 0.5)
			r.expect(mgl32.Vec3{0.5, 0.25, 0}, mgl32.Vec3{0.5, 0, 0.25})

			r.scene.Objects = nil
			r.add("coated.toml", 0, 0.25, 1, 0, 0, 1)
			r.add("coated.toml", 0, 0.75, 0, 1, 0, 1)
			r.expect(mgl32.Vec3{0.75, 0.75, 0.75}, mgl32.Vec3{0, 1, 0})
			coated := r.scene.Objects[0].Instance.Material()
			r.check(forward.Check(coated.Linked()))
			if got, why := coated.Way(); got != way {
				t.Errorf("it is drawn %v: %s", got, why)
			}
		})
	}
}
