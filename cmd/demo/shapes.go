package main

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinter/sinter/cmd/internal/mesh"
)

type shapeKind int

const (
	ball shapeKind = iota
	box
	knot
	pool
	tuft
	banner
	lens
	cove
	shapeKinds
)

func (e *exhibit) nextShape() { e.shape = (e.shape + 1) % shapeKinds }

type arrangement struct {
	material string
	shape    shapeKind
}

// arranged lists the gallery's own materials from the back row to the front.
// Any other goes on a ball, after them.
func arranged() []arrangement {
	return []arrangement{
		{"flag", banner}, {"snowy_bricks", box}, {"mossy_rock", ball}, {"gold", knot}, {"parallax_bricks", box}, {"worn_paint", ball}, {"grass", tuft},
		{"marble", box}, {"toon", knot}, {"car_paint", ball}, {"dissolve", ball}, {"wet_wood", ball}, {"outlined", knot}, {"lava", ball},
		{"rusty_steel", ball}, {"water", pool}, {"glass", lens}, {"shore", cove}, {"filigree", ball}, {"hologram", knot},
	}
}

func placeOf(file string) int {
	for i, a := range arranged() {
		if a.material == stem(file) {
			return i
		}
	}
	return len(arranged())
}

func shapeOf(file string) shapeKind {
	return append(arranged(), arrangement{shape: ball})[placeOf(file)].shape
}

// part is a mesh, placed relative to the middle of a plinth's top.
type part struct {
	mesh  *mesh.Mesh
	model mgl32.Mat4
}

// shape is what wears a material, with the fittings that hold it, and the
// sand and the checks that show through it.
type shape struct {
	part
	fittings, sand, checks []part
}

const ballRadius = 0.76

func placed(x, y, z, size float32) mgl32.Mat4 {
	return mgl32.Translate3D(x, y, z).Mul4(mgl32.Scale3D(size, size, size))
}

func newShapes() [shapeKinds]shape {
	sphere := mesh.Sphere()
	cube := mesh.Box()
	water := part{mesh.Disc(96, 40), placed(0, 0.42, 0, 0.84)}
	bowl := []part{{mesh.Bowl(), placed(0, 0, 0, 0.9)}}
	flat := mesh.Quad(32)
	for i := range flat.Vertices {
		p := &flat.Vertices[i].Position
		p[0], p[1] = 0.5*p[0]+0.5, 0.33*p[1] // wind bends it from x = 0
	}
	return [...]shape{
		ball: {part: part{sphere, placed(0, ballRadius, 0, ballRadius).Mul4(mgl32.HomogRotate3DX(-0.25))}},
		box:  {part: part{cube, placed(0, 0.55, 0, 0.55).Mul4(mgl32.HomogRotate3DY(math.Pi / 5))}},
		knot: {part: part{mesh.Knot(), placed(0, 0.7, 0, 0.88).Mul4(mgl32.HomogRotate3DX(-0.3))}},
		tuft: {part: part{mesh.Tuft(), placed(0, 0, 0, 1.35)}},
		pool: {part: water, fittings: bowl},
		cove: {part: water, fittings: bowl, sand: []part{{mesh.Shore(), placed(0, 0, 0, 0.9)}}},
		lens: {
			part: part{sphere, placed(0, 0.62, 0.1, 0.6)},
			checks: []part{
				{mesh.Disc(56, 1), placed(0, 0.01, 0, 0.74)},
				{cube, mgl32.Translate3D(0, 0.5, -0.56).Mul4(mgl32.Scale3D(0.52, 0.5, 0.02))},
			},
		},
		banner: {
			part: part{flat, placed(-0.55, 1.05, 0.1, 1.4)},
			fittings: []part{
				{mesh.Plinth(55, 0.5), placed(-0.57, 0, 0.1, 0.028)},
				{sphere, placed(-0.57, 1.57, 0.1, 0.055)},
			},
		},
	}
}
