package mesh

import (
	"math"
	"math/rand/v2"

	"github.com/go-gl/mathgl/mgl32"
)

// Sphere has radius 1. A texture goes twice around it and once from pole to pole.
func Sphere() *Mesh {
	return new(Mesh).add(80, 40, mgl32.Vec2{2, 1}, func(u, v float32) mgl32.Vec3 {
		radius, y := sincos(v / 2)
		return around(u, radius, y)
	})
}

// Quad spans -1 to 1 in x and y and faces +z, in cells by cells pieces.
func Quad(cells int) *Mesh {
	return new(Mesh).add(cells, cells, mgl32.Vec2{1, 1}, func(u, v float32) mgl32.Vec3 {
		return mgl32.Vec3{2*u - 1, 1 - 2*v, 0}
	})
}

// Disc has radius 1 and faces up.
func Disc(segments, rings int) *Mesh {
	return new(Mesh).add(segments, rings, mgl32.Vec2{1, 1}, func(u, v float32) mgl32.Vec3 {
		return around(u, v, 0)
	})
}

// Box spans -1 to 1, with rounded edges and a whole texture on each face.
func Box() *Mesh {
	const bevel = 0.16
	// Most of the grid goes to the bevels; the flat middle needs little.
	spread := func(t float32) float32 { sin, _ := sincos((2*t - 1) / 4.4); return sin / 0.98982144 }
	m := new(Mesh)
	for _, face := range []mgl32.Mat3{
		mgl32.Ident3(), mgl32.Rotate3DY(math.Pi / 2), mgl32.Rotate3DY(math.Pi), mgl32.Rotate3DY(-math.Pi / 2),
		mgl32.Rotate3DX(math.Pi / 2), mgl32.Rotate3DX(-math.Pi / 2),
	} {
		first := len(m.Vertices)
		const cells = 20
		m.add(cells, cells, mgl32.Vec2{1, 1}, func(u, v float32) mgl32.Vec3 {
			p := mgl32.Vec3{spread(u), -spread(v), 1}
			core := mgl32.Vec3{mgl32.Clamp(p[0], bevel-1, 1-bevel), mgl32.Clamp(p[1], bevel-1, 1-bevel), 1 - bevel}
			return face.Mul3x1(core.Add(p.Sub(core).Normalize().Mul(bevel)))
		})
		for i := first; i < len(m.Vertices); i++ {
			uv := &m.Vertices[i].UV
			uv[0], uv[1] = 0.5+spread(uv[0])/2, 0.5+spread(uv[1])/2
		}
	}
	return m
}

// Knot is a trefoil that faces +z and fits the unit sphere.
func Knot() *Mesh {
	spine := func(u float32) (point, outward mgl32.Vec3) {
		sin2, cos2 := sincos(2 * u)
		sin3, cos3 := sincos(3 * u)
		ring := mgl32.Vec3{sin2, cos2, 0}
		outward = ring.Mul(cos3).Add(mgl32.Vec3{0, 0, sin3})
		return ring.Mul(0.5).Add(outward.Mul(0.28)), outward
	}
	return new(Mesh).add(168, 20, mgl32.Vec2{6, 1}, func(u, v float32) mgl32.Vec3 {
		point, outward := spine(u)
		ahead, _ := spine(u + 0.005)
		behind, _ := spine(u - 0.005)
		side := ahead.Sub(behind).Cross(outward).Normalize()
		sin, cos := sincos(v)
		return point.Add(outward.Mul(0.22 * cos)).Add(side.Mul(0.22 * sin))
	})
}

// Plinth is a drum of radius 1 that stands on the origin, with a rounded rim.
func Plinth(height, rim float32) *Mesh {
	const segments = 56
	once := mgl32.Vec2{1, 1}
	m := new(Mesh).add(segments, 1, once, func(u, v float32) mgl32.Vec3 { return around(u, v*(1-rim), height) })
	m.add(segments, 3, once, func(u, v float32) mgl32.Vec3 {
		sin, cos := sincos(v / 4)
		return around(u, 1-rim+rim*sin, height-rim+rim*cos)
	})
	return m.add(segments, 1, once, func(u, v float32) mgl32.Vec3 { return around(u, 1, (height-rim)*(1-v)) })
}

// Ring is a torus of radius 1 that lies level.
func Ring(thickness float32) *Mesh {
	return new(Mesh).addRing(1, 0, thickness)
}

func (m *Mesh) addRing(radius, y, thickness float32) *Mesh {
	return m.add(56, 10, mgl32.Vec2{4, 1}, func(u, v float32) mgl32.Vec3 {
		sin, cos := sincos(v)
		return around(u, radius+thickness*sin, y+thickness*cos)
	})
}

// Bowl stands on the origin, with a thick lip of radius 1 at y = 0.5. It has no
// inside, so it must be kept full.
func Bowl() *Mesh {
	return new(Mesh).addRing(0.95, 0.48, 0.06).add(56, 8, mgl32.Vec2{4, 1}, func(u, v float32) mgl32.Vec3 {
		sin, cos := sincos(v / 4)
		return around(u, 0.45+0.52*cos, 0.48*(1-sin))
	})
}

// Shore lines a [Bowl] with ground, which rises to an island above the lip.
func Shore() *Mesh {
	return new(Mesh).add(56, 24, mgl32.Vec2{1, 1}, func(u, v float32) mgl32.Vec3 {
		p := around(u, 0.95*v, 0)
		away := p.Sub(mgl32.Vec3{-0.25, 0, -0.25}).LenSqr()
		island := 0.62 * float32(math.Exp(float64(-4.5*away)))
		p[1] = 0.46 + (island-0.42)*(1-v*v*v*v)
		return p
	})
}

// Tuft is blades of grass, up to 1 tall, that grow from around the origin. They
// have one side, and v runs from tip to root.
func Tuft() *Mesh {
	random := rand.New(rand.NewPCG(1, 2))
	m := new(Mesh)
	const blades = 260
	for i := range blades {
		out := float32(math.Sqrt((float64(i) + 0.5) / blades))
		turn := float32(i) * math.Phi
		root := around(turn, 0.42*out, 0)
		lean := around(turn+0.2*(random.Float32()-0.5), 0.04+0.3*out*random.Float32(), 0)
		across := around(turn+0.25+0.3*(random.Float32()-0.5), 0.034, 0)
		height := (1 - 0.35*out*out) * (0.65 + 0.35*random.Float32())
		m.add(1, 6, mgl32.Vec2{1, 1}, func(u, v float32) mgl32.Vec3 {
			up := 1 - v
			spine := root.Add(lean.Mul(up * up)).Add(mgl32.Vec3{0, height * up * (1.2 - 0.2*up), 0})
			return spine.Add(across.Mul((u - 0.5) * (1.02 - up*up)))
		})
	}
	return m
}

// Band is the front part of a drum's side, from y = 0 to 1 at radius 1, that
// spans a fraction of a turn.
func Band(turns float32) *Mesh {
	return new(Mesh).add(24, 1, mgl32.Vec2{1, 1}, func(u, v float32) mgl32.Vec3 {
		return around(0.5+(u-0.5)*turns, 1, 1-v)
	})
}
