package render_test

import (
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/sinter/sinter/cmd/internal/mesh"
	"github.com/sinter/sinter/shaders/scene"
)

// withFault returns the files of a folder of testdata/faults, and some more.
func withFault(t *testing.T, name string, more files) files {
	t.Helper()
	dir := filepath.Join("../../../testdata/faults", name)
	entries, err := os.ReadDir(dir)
	if err != nil {
		t.Fatal(err)
	}
	all := files{}
	for _, entry := range entries {
		data, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		if err != nil {
			t.Fatal(err)
		}
		all[entry.Name()] = string(data)
	}
	maps.Copy(all, more)
	return all
}

// edited returns a copy of a mesh with each vertex changed.
func edited(m *mesh.Mesh, change func(*scene.Vertex)) *mesh.Mesh {
	changed := &mesh.Mesh{Vertices: slices.Clone(m.Vertices), Indices: slices.Clone(m.Indices)}
	for i := range changed.Vertices {
		change(&changed.Vertices[i])
	}
	return changed
}

func grey(v float64) mgl64.Vec3 { return mgl64.Vec3{v, v, v} }

func (p picture) named(name string) picture {
	p.name += ", " + name
	return p
}

func (p picture) expectFlat(want mgl64.Vec3, tolerance float64) {
	p.t.Helper()
	p.expectEverywhere(tolerance, func(_, _ float64) mgl64.Vec3 { return want })
}

func (p picture) expectFinite() {
	p.t.Helper()
	if slices.ContainsFunc(p.values, func(v float32) bool { return !(math.Abs(float64(v)) < math.MaxFloat32) }) {
		p.t.Errorf("%s: a pixel is infinite or not a number", p.name)
	}
}

// mean averages the red of the square within reach of the middle.
func (p picture) mean(reach float64) float64 {
	var sum, count float64
	for y := -reach; y <= reach; y += 2.0 / side {
		for x := -reach; x <= reach; x += 2.0 / side {
			sum += p.at(x, y).X()
			count++
		}
	}
	return sum / count
}
