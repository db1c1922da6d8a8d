package mesh

import (
	"testing"

	"github.com/go-gl/mathgl/mgl32"
)

func TestShapesAreWoundAndOrientedAlike(t *testing.T) {
	for name, m := range map[string]*Mesh{
		"sphere": Sphere(), "quad": Quad(3), "disc": Disc(12, 3), "box": Box(), "knot": Knot(),
		"plinth": Plinth(0.2, 0.05), "ring": Ring(0.1), "tuft": Tuft(), "band": Band(0.3), "bowl": Bowl(),
	} {
		var volume float32
		for i := 0; i < len(m.Indices); i += 3 {
			a, b, c := m.Vertices[m.Indices[i]], m.Vertices[m.Indices[i+1]], m.Vertices[m.Indices[i+2]]
			origin, normal := mgl32.Vec3(a.Position), mgl32.Vec3(a.Normal)
			face := mgl32.Vec3(b.Position).Sub(origin).Cross(mgl32.Vec3(c.Position).Sub(origin))
			volume += origin.Dot(face)
			// Written so that NaN fails.
			if !(mgl32.Abs(normal.Len()-1) < 1e-3 && mgl32.Abs(normal.Dot(mgl32.Vec4(a.Tangent).Vec3())) < 1e-2) {
				t.Fatalf("%s: normal %v and tangent %v are not a frame", name, a.Normal, a.Tangent)
			}
			if face.Len() > 1e-6 && face.Normalize().Dot(normal) < 0.5 {
				t.Fatalf("%s: triangle %d faces %v, but its normal is %v", name, i/3, face.Normalize(), normal)
			}
		}
		if name != "tuft" && volume < -1e-3 {
			t.Errorf("%s is inside out", name)
		}
	}
}
