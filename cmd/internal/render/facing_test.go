package render_test

import (
	"fmt"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/sinter/sinter/cmd/internal/mesh"
	"github.com/sinter/sinter/cmd/internal/render"
	"github.com/sinter/sinter/shaders/scene"
	"github.com/sinter/sinter/vulkan"
)

// expectSameInside compares all but the outermost pixels of a shape. Triangles there
// are seen edge on, and a driver that snaps vertices to a sixteenth of a pixel, as
// Vulkan allows, may show another one of them or turn one over.
func (p picture) expectSameInside(tolerance float64, want picture) {
	p.t.Helper()
	const pixel = 2.0 / side
	const last = 1 - pixel/2
	background := want.at(last, last)
	isBackground := func(x, y float64) bool {
		return want.at(mgl64.Clamp(x, -last, last), mgl64.Clamp(y, -last, last)) == background
	}
	p.expectEverywhere(tolerance, func(x, y float64) mgl64.Vec3 {
		besideBackground := isBackground(x-pixel, y) || isBackground(x+pixel, y) || isBackground(x, y-pixel) || isBackground(x, y+pixel)
		if besideBackground && !isBackground(x, y) {
			return p.at(x, y)
		}
		return want.at(x, y)
	})
}

func TestMirroredTwoSidedSphereIsItsOwnImage(t *testing.T) {
	r := newRig(t, vulkan.RGBA32F, withFault(t, "mirrored-two-sided", nil), even(0.3))
	r.draw(r.ball("mirrored.toml")).expectSameInside(2e-3, r.draw(r.ball("plain.toml")))
}

// facingFiles holds materials named CULL_WINDING.toml that show the normal, halved where the
// inside is seen. They mirror by a parameter, so the renderer leaves their winding alone.
func facingFiles(t *testing.T) files {
	sources := withFault(t, "mirrored-two-sided", files{
		"facing.glsl": layer + "void finish(Surface s, inout vec3 color) { color = (s.normal + 2.0) * (s.frontFacing ? 1.0 : 0.5); }",
	})
	for _, cull := range []string{"none", "back", "front"} {
		for _, winding := range []string{"ccw", "cw"} {
			sources[cull+"_"+winding+".toml"] = fmt.Sprintf("extends = 'plain'\nstate = { cull = %q, front_face = %q }\n[[layer]]\nshader = 'facing.glsl'", cull, winding)
		}
	}
	return sources
}

func TestMirroredObjectsKeepTheirOutsideWithEitherWinding(t *testing.T) {
	r := newRig(t, vulkan.RGBA32F, facingFiles(t))
	perspective, eye := render.Orbit{HalfWidth: 1.1, HalfHeight: 1.1, Pitch: 0.4}.View(1)
	cameras := map[string]scene.Frame{
		"parallel":    r.wall("plain.toml").Frame,
		"perspective": {ViewProjection: perspective, CameraPosition: eye, ToneMap: scene.ToneMapNone},
	}
	// Each is its own mirror image.
	shapes := map[string]*mesh.Mesh{
		"sphere": mesh.Sphere(), "quad": mesh.Quad(1),
		"quad without normals": edited(mesh.Quad(1), func(v *scene.Vertex) { v.Normal = [3]float32{} }),
	}
	for mirrored, plain := range map[string]string{"none_ccw": "none_ccw", "none_cw": "none_ccw", "back_cw": "back_ccw", "front_cw": "front_ccw"} {
		got, want := r.wall(mirrored+".toml"), r.wall(plain+".toml")
		for shapeName, shape := range shapes {
			if mirrored == "none_ccw" && shapeName == "quad without normals" {
				continue // only the winding says which side is which
			}
			for cameraName, frame := range cameras {
				for _, turn := range []float32{0, 3.14159265} {
					model := mgl32.HomogRotate3DY(turn).Mul4(mgl32.Scale3D(0.95, 0.95, 0.95))
					got.Frame, want.Frame = frame, frame
					got.Items[0].Mesh, want.Items[0].Mesh = shape, shape
					r.set(want, values{"placed.model": model})
					r.set(got, values{"placed.model": model.Mul4(mgl32.Scale3D(-1, 1, 1))})
					r.draw(got).named(fmt.Sprint(shapeName, ", ", cameraName, ", ", turn)).expectSameInside(5e-3, r.draw(want))
				}
			}
		}
	}
}

// Artists bend the normals of leaves and grass far from their triangles'.
func TestBentNormalsDoNotDecideTheSideOfAnUnmirroredObject(t *testing.T) {
	r := newRig(t, vulkan.RGBA32F, facingFiles(t))
	s := r.wall("none_ccw.toml")
	s.Items[0].Mesh = edited(mesh.Quad(1), func(v *scene.Vertex) { v.Normal = [3]float32{0, 0.8, -0.6} })
	r.draw(s).expectFlat(mgl64.Vec3{2, 2.8, 1.4}, 1e-4)
}

// Normals that lie in a card say nothing of its sides, so the winding must.
func TestAMirroredCardOfGrassKeepsItsOutside(t *testing.T) {
	r := newRig(t, vulkan.RGBA32F, facingFiles(t))
	for _, file := range []string{"back_cw.toml", "none_cw.toml"} {
		s := r.wall(file)
		s.Items[0].Mesh = edited(mesh.Quad(1), func(v *scene.Vertex) { v.Normal = [3]float32{0, 1, 0} })
		r.set(s, values{"placed.model": mgl32.Scale3D(-1, 1, 1)})
		r.draw(s).named(file).expectFlat(mgl64.Vec3{2, 3, 2}, 1e-4)
	}
}

func TestMirroredItemsAreDrawnThroughTheMirroredPass(t *testing.T) {
	r := newRig(t, vulkan.RGBA32F, files{"one.toml": lit + solidLayer, "two.toml": solidWith(lit, "cull = 'none'")}, even(0.3))
	for _, file := range []string{"one.toml", "two.toml"} {
		s := r.ball(file)
		r.renderer.FitShadows(s, mgl32.Vec3{}, 2)
		want := r.draw(s)
		s.Items[0].Model = mgl32.Scale3D(-1, 1, 1)
		r.draw(s).expectEverywhere(5e-3, want.at)
	}
}
