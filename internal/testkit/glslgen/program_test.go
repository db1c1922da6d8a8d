package glslgen_test

import (
	"math/rand/v2"
	"testing"

	"github.com/sinter/sinter/internal/testkit/glslgen"
	"github.com/sinter/sinter/internal/testkit/oracle"
)

func TestProgramsCompileAndRepeat(t *testing.T) {
	for seed := range uint64(3) {
		p := glslgen.Generate(seed, glslgen.Typical())
		if p.Whole(nil) != glslgen.Generate(seed, glslgen.Typical()).Whole(nil) {
			t.Errorf("seed %d gave two programs", seed)
		}
		values := map[string]any{}
		for _, c := range p.Constants[:seed*4] {
			values[c.Name] = c.Pick(rand.New(rand.NewPCG(seed, 1)))
		}
		oracle.Validate(t, oracle.CompileWhole(t, "whole.comp", p.Whole(values)))
	}
}

func TestCompareIsExactOnlyForIntegers(t *testing.T) {
	for _, tc := range []struct {
		at    int
		equal bool
	}{{0, false}, {glslgen.OutputBytes - 4, true}, {glslgen.OutputBytes - 1, false}} {
		got, want := make([]byte, glslgen.OutputBytes), make([]byte, glslgen.OutputBytes)
		got[tc.at] = 0x3f
		if err := glslgen.Compare(got, want); (err == nil) != tc.equal {
			t.Errorf("a change at byte %d gave %v", tc.at, err)
		}
	}
}
