package main

import (
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
)

func TestNormalsSurvivePacking(t *testing.T) {
	normals := []mgl32.Vec3{{1, 0, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}}
	random := rand.New(rand.NewPCG(1, 1))
	for range 10_000 {
		normals = append(normals, mgl32.Vec3{random.Float32() - 0.5, random.Float32() - 0.5, random.Float32() - 0.5}.Normalize())
	}
	for _, n := range normals {
		// mgl32's vectors go in and come out with no conversion.
		if got := UnpackNormal(PackNormal(n)); n.Sub(got).Len() > 1e-4 {
			t.Fatalf("%v came back as %v", n, got)
		}
	}
}
