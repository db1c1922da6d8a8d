// Package mesh makes the shapes that the demo, the preview and the tests draw, and
// reads the scenes of glTF files.
// Triangles are counter-clockwise seen from outside, with y up.
package mesh

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinter/sinter/forward"
	"github.com/sinter/sinter/shaders/scene"
)

// Mesh is an indexed list of triangles, unless a [Part] says otherwise.
type Mesh forward.MeshDesc

// patch maps the unit square onto a surface. Seen from outside, u runs to the
// right and v downwards, as in a texture. It is also asked about places just
// beyond the square.
type patch func(u, v float32) mgl32.Vec3

// add appends a patch as a grid of quads, with a texture repeated over it.
func (m *Mesh) add(columns, rows int, repeat mgl32.Vec2, at patch) *Mesh {
	first := uint32(len(m.Vertices))
	for row := range rows + 1 {
		for column := range columns + 1 {
			u, v := float32(column)/float32(columns), float32(row)/float32(rows)
			// Slopes are taken just inside, since at a pole there is none along u.
			const h = 1.0 / 2048
			inside := mgl32.Clamp(v, h, 1-h)
			right := at(u+h, inside).Sub(at(u-h, inside)).Normalize()
			down := at(u, inside+h).Sub(at(u, inside-h)).Normalize()
			m.Vertices = append(m.Vertices, scene.Vertex{
				Position: at(u, v),
				Normal:   down.Cross(right).Normalize(),
				Tangent:  right.Vec4(1),
				UV:       [2]float32{u * repeat[0], v * repeat[1]},
			})
			if row < rows && column < columns {
				above := first + uint32(row*(columns+1)+column)
				below := above + uint32(columns+1)
				m.Indices = append(m.Indices, above, below, above+1, above+1, below, below+1)
			}
		}
	}
	return m
}

// sincos takes an angle in turns.
func sincos(turns float32) (sin, cos float32) {
	s, c := math.Sincos(2 * math.Pi * float64(turns))
	return float32(s), float32(c)
}

// around places a point of a profile on its circle about the y axis. The seam
// at u = 0 is at the back.
func around(u, radius, y float32) mgl32.Vec3 {
	sin, cos := sincos(u)
	return mgl32.Vec3{-radius * sin, y, -radius * cos}
}
