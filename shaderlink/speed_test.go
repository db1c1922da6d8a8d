package shaderlink_test

import (
	"strings"
	"testing"

	"github.com/sinter/sinter/internal/testkit/glslgen"
	"github.com/sinter/sinter/shaderlink"
	"github.com/sinter/sinter/spirv"
)

// BenchmarkLink is for profiling. The comparisons with peers are in cmd/bench/.
func BenchmarkLink(b *testing.B) {
	for name, size := range map[string]glslgen.Size{"small": glslgen.Small(), "typical": glslgen.Typical()} {
		var units []*shaderlink.Unit
		var files [][]byte
		for _, f := range glslgen.Generate(1, size).Files {
			u := source(b, f.Name, strings.TrimPrefix(f.Source, "#version 450"))
			units, files = append(units, u), append(files, u.Module().Bytes())
		}
		link := func(b *testing.B) *spirv.Module {
			m, err := shaderlink.Link(units[0], units[1:]...)
			if err != nil {
				b.Fatal(err)
			}
			return m
		}
		b.Run(name+"/units", func(b *testing.B) {
			for b.Loop() {
				link(b)
			}
		})
		b.Run(name+"/bytes", func(b *testing.B) {
			for b.Loop() {
				for i, data := range files {
					m, err := spirv.Parse("module", data)
					if err == nil {
						units[i], err = shaderlink.Prepare(m)
					}
					if err != nil {
						b.Fatal(err)
					}
				}
				link(b).Bytes()
			}
		})
	}
}
