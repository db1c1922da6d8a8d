package main

import (
	"math"
	"math/rand/v2"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinter/sinter/shaders/scene"
	"github.com/sinter/sinter/vulkan"
)

// place returns where a column of a honeycomb stands, and its colour, which follows its height.
func place(i, count int, random *rand.Rand) (model mgl32.Mat4, color mgl32.Vec3) {
	side := int(math.Ceil(math.Sqrt(float64(count))))
	x := (float64(i%side-side/2) + float64(i/side%2)/2) * math.Sqrt(3)
	z := float64(side/10-i/side) * 1.5
	hills := math.Sin(x/15+1.5*math.Sin(z/23)-0.6)*math.Cos(z/19+math.Sin(x/29)) + 0.25*math.Sin(x/6+z/9)
	level := mgl32.Clamp(float32(0.42+0.45*hills)+0.04*random.Float32(), 0, 0.999)
	palette := []mgl32.Vec3{{0, 0.03, 0.18}, {0, 0.2, 0.38}, {0.05, 0.5, 0.42}, {0.85, 0.55, 0.12}, {0.8, 0.14, 0.04}, {0.35, 0.02, 0.1}}
	step, part := math.Modf(float64(level) * float64(len(palette)-1))
	color = palette[int(step)].Mul(float32(1 - part)).Add(palette[int(step)+1].Mul(float32(part)))
	height := 24*max(level-0.35, 0) + 0.35*random.Float32()
	return mgl32.Translate3D(float32(x), height, float32(z)), color.Mul(0.8 + 0.2*random.Float32())
}

// column returns the triangles of a six-sided one, 8 high.
func column() (vertices []scene.Vertex) {
	corner := func(i int, y float32) mgl32.Vec3 {
		sin, cos := math.Sincos(float64(i) * math.Pi / 3)
		return mgl32.Vec3{0.96 * float32(sin), y, 0.96 * float32(cos)}
	}
	face := func(normal mgl32.Vec3, corners ...mgl32.Vec3) {
		for _, p := range corners {
			vertices = append(vertices, scene.Vertex{Position: p, Normal: normal})
		}
	}
	for i := range 6 {
		face(mgl32.Vec3{0, 1, 0}, mgl32.Vec3{0, 4, 0}, corner(i, 4), corner(i+1, 4))
		face(corner(i, 0).Add(corner(i+1, 0)), corner(i, 4), corner(i, -4), corner(i+1, 4), corner(i+1, 4), corner(i, -4), corner(i+1, -4))
	}
	return vertices
}

// rosette returns one of many patterns.
func rosette(number int) vulkan.TextureDesc {
	const size = 64
	petals, rings := float64(3*(number%4+1)), float64(6+number/4)
	texels := make([]byte, size*size)
	for i := range texels {
		x, y := 2*(float64(i%size)+0.5)/size-1, 2*(float64(i/size)+0.5)/size-1
		radius := math.Hypot(x, y)
		wave := math.Sin(2*rings*radius + 2*radius*math.Cos(petals*math.Atan2(y, x)))
		texels[i] = byte(255 * min(max(3*wave-0.5, 0), 1, max(20*(0.74-radius), 0)))
	}
	return vulkan.TextureDesc{Format: vulkan.R8, Width: size, Height: size, Levels: [][]byte{texels}, GenerateMips: true}
}
