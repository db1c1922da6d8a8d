package shaderlink_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/sinter/sinter/internal/testkit/glslgen"
	"github.com/sinter/sinter/internal/testkit/gputest"
	"github.com/sinter/sinter/internal/testkit/oracle"
	"github.com/sinter/sinter/shaderlink"
	"github.com/sinter/sinter/spirv"
)

func TestOpenStructsComputeWhatTheWholeProgramDoes(t *testing.T) {
	run := func(t *testing.T, m *spirv.Module) []byte {
		buffers := gputest.Buffers{{}: make([]byte, glslgen.OutputBytes)}
		return gputest.Run(t, nil, gputest.Compute{Module: m, Buffers: buffers})[gputest.Slot{}]
	}
	size := glslgen.Size{Libraries: 3, Functions: 8, Statements: 3, Live: 0.75, Constants: 4, OpenStructs: true}
	for seed := range uint64(8) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			p := glslgen.Generate(seed, size)
			var units []*shaderlink.Unit
			for _, f := range p.Files {
				units = append(units, source(t, f.Name, strings.TrimPrefix(f.Source, "#version 450")))
			}
			got := run(t, linked(t, units[0], units[1:]...))
			want := run(t, oracle.CompileWhole(t, "whole.comp", p.Whole(nil)))
			if err := glslgen.Compare(got, want); err != nil {
				t.Error(err)
			}
		})
	}
}
