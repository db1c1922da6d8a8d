package material_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/sinter/sinter/materialsystem/material"
)

// BenchmarkLink is for profiling; cmd/bench/ has the comparisons.
func BenchmarkLink(b *testing.B) {
	l, round := material.NewLoader(nil, material.Options{}), 0
	b.ReportAllocs()
	for b.Loop() {
		round++
		def := material.Definition{Template: "sinter/lit", Libraries: []string{"sinter/noise"}}
		for i, name := range slices.Repeat([]string{"pbr", "rust", "snow", "wind", "dissolve"}, 4) {
			def.Layers = append(def.Layers, material.Layer{Name: fmt.Sprint(name, i, round), Shader: "sinter/" + name})
		}
		if _, err := l.Link(b.Context(), def); err != nil {
			b.Fatal(err)
		}
	}
}
