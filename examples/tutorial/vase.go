package main

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinter/sinter/forward"
	"github.com/sinter/sinter/shaders/scene"
)

// vaseMesh stands in for a game's own mesh loader. It makes the shape that
// materials/vase.glb holds, by turning an outline about the y axis.
func vaseMesh() forward.MeshDesc {
	const spokes, rings = 41, 33
	var mesh forward.MeshDesc
	for ring := range uint32(rings) {
		for spoke := range uint32(spokes) {
			u := float32(spoke) / (spokes - 1)
			v := float32(ring) / (rings - 1)
			mesh.Vertices = append(mesh.Vertices, vaseVertex(u, v))
			if ring > 0 && spoke > 0 {
				here := ring*spokes + spoke
				above := here - spokes
				mesh.Indices = append(mesh.Indices, above-1, here-1, here, above-1, here, above)
			}
		}
	}
	return mesh
}

// vaseVertex returns the point that is u of the way around the vase, and v of the way down.
func vaseVertex(u, v float32) scene.Vertex {
	const height, step = 2, 0.01
	slope := (vaseRadius(v+step) - vaseRadius(v-step)) / (2 * step * height)
	turn := mgl32.Rotate3DY(2 * math.Pi * u)
	return scene.Vertex{
		Position: turn.Mul3x1(mgl32.Vec3{0, height * (0.5 - v), -vaseRadius(v)}),
		Normal:   turn.Mul3x1(mgl32.Vec3{0, slope, -1}).Normalize(),
		UV:       [2]float32{u, v},
	}
}

func vaseRadius(v float32) float32 {
	return 0.47 - 0.24*float32(math.Sin(6*float64(v)+0.7))
}
