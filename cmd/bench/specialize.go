//go:build peers

package main

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/sinter/sinter/internal/testkit/glslgen"
	"github.com/sinter/sinter/shaderlink"
	"github.com/sinter/sinter/spirv"
)

// specializing is a whole module and a value for each of its constants.
type specializing struct {
	module    []byte
	values    map[string]any
	arguments []string // for sinter specialize
	passes    []string // for spirv-opt
}

func (b *bench) newSpecializing(seed uint64, size glslgen.Size, flags ...string) (specializing, error) {
	program := glslgen.Generate(seed, size)
	source, err := b.writeFile("whole.comp", []byte(program.Whole(nil)))
	if err != nil {
		return specializing{}, err
	}
	s := specializing{values: map[string]any{}, arguments: []string{"specialize"}}
	random, defaults := rand.New(rand.NewPCG(workloadSeed, 1)), "--set-spec-const-default-value="
	for id, c := range program.Constants {
		value := c.Pick(random)
		s.values[c.Name] = value
		s.arguments = append(s.arguments, "--set", fmt.Sprint(c.Name, "=", value))
		defaults += fmt.Sprintf("%d:%v ", id, value)
	}
	// The fewest passes that come near our result. They do not see through local variables.
	s.passes = []string{defaults, "--freeze-spec-const", "--fold-spec-const-op-composite", "--ccp",
		"--eliminate-dead-branches", "--eliminate-dead-functions", "--eliminate-dead-variables"}
	s.module, err = b.glslang(source, flags...)
	return s, err
}

// run goes from bytes to bytes.
func (s specializing) run() error {
	m, err := spirv.Parse("module", s.module)
	if err != nil {
		return err
	}
	if m, err = shaderlink.Specialize(m, shaderlink.Specialization{Values: s.values}); err != nil {
		return err
	}
	if len(m.Bytes()) >= len(s.module) {
		return errors.New("specialising removed nothing")
	}
	return nil
}

// Specialize times the specialiser against spirv-opt's passes, on modules from glslang.
func (b *bench) Specialize() error {
	tools, err := loadSpvtools()
	if err != nil {
		return err
	}
	var errs []error
	for _, input := range []struct {
		name  string
		size  glslgen.Size
		flags []string
	}{
		{"small", glslgen.Small(), nil},
		{"typical", glslgen.Typical(), nil},
		{"typical -g", glslgen.Typical(), []string{"-g"}},
		{"typical -gVS", glslgen.Typical(), []string{"-gVS"}},
		{"large", glslgen.Large(), nil},
	} {
		r := func(via string) row { return row{"specialise", via, input.name} }
		rows := []row{r("Go, from bytes"), r("Go, allocation"), r("command")}
		if !slices.ContainsFunc(rows, b.wants) {
			continue
		}
		s, err := b.newSpecializing(workloadSeed, input.size, input.flags...)
		if err != nil {
			return err
		}
		for i := range rows {
			rows[i].size += ", " + kilobytes(len(s.module))
		}
		errs = append(errs,
			b.compare(rows[0], call(s.run), peer{"spvtools::Optimizer", tools.optimizing(s.module, s.passes), faster(30)}),
			b.compareAllocation(rows[1], s.run, len(s.module), within(6)),
			b.compareCommands(rows[2], [][]byte{s.module}, s.arguments, "spirv-opt", append(s.passes, "--skip-validation")...),
		)
	}
	return errors.Join(errs...)
}

// SpecializeScaling checks that ten times the input costs at most twelve times the time.
func (b *bench) SpecializeScaling() error {
	size := glslgen.Typical()
	size.Functions *= 10
	return b.compareScaling(row{"specialise", "Go, from bytes", "10x the functions"}, size, func(seed uint64, size glslgen.Size) (job, error) {
		s, err := b.newSpecializing(seed, size)
		return job{s.run, len(s.module)}, err
	})
}
