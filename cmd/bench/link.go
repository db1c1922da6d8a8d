//go:build peers

package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/sinter/sinter/internal/testkit/glslgen"
	"github.com/sinter/sinter/shaderlink"
)

// Link times the linker against the standard one, and against compiling the
// whole source again.
func (b *bench) Link() error {
	tools, toolsErr := loadSpvtools()
	compiler, compilerErr := loadShaderc()
	if err := errors.Join(toolsErr, compilerErr); err != nil {
		return err
	}
	var errs []error
	for _, named := range b.workloads() {
		errs = append(errs, b.linkWorkload(named, tools, compiler))
	}
	return errors.Join(errs...)
}

func (b *bench) linkWorkload(named namedWorkload, tools spvtools, compiler *shaderc) error {
	rows := []row{
		{"link", "Go, from bytes", named.name}, {"link", "Go, from units", named.name},
		{"link", "Go, allocation", named.name}, {"link", "command", named.name},
		{"link", "command, new inputs", named.name},
	}
	if !slices.ContainsFunc(rows, b.wants) {
		return nil
	}
	w, err := named.load()
	if err != nil {
		return err
	}
	for i := range rows {
		rows[i].size += ", " + kilobytes(w.size())
	}
	units, err := w.prepare()
	if err != nil {
		return err
	}
	fromUnits := call(func() error {
		_, err := shaderlink.Link(units[0], units[1:]...)
		return err
	})
	bytesTarget, unitsTarget := faster(50), faster(250)
	if named.small {
		bytesTarget, unitsTarget = faster(30), target{}
	}
	flags := []string{"--use-highest-version", "--target-env", "spv1.6"}
	standard, recompile := tools.linking(w.modules), peer{name: "shaderc, whole", work: compiler.compiling(w.whole, computeShader)}
	return errors.Join(
		b.compare(rows[0], call(w.linking), peer{"spvtools::Link", standard, bytesTarget}, recompile),
		b.compare(rows[1], fromUnits, peer{"spvtools::Link", standard, unitsTarget}, recompile),
		b.compareAllocation(rows[2], w.linking, w.size(), within(6)),
		b.compareCommands(rows[3], w.modules, []string{"link"}, "spirv-link", flags...),
		b.compareFirstLinks(rows[4], w.modules, flags...),
	)
}

// compareCommands times a sinter command and its peer as whole processes. Each
// is given its arguments, an output file and the inputs.
func (b *bench) compareCommands(r row, inputs [][]byte, ours []string, theirs string, flags ...string) error {
	files := []string{"-o", filepath.Join(b.scratch, "out.spv")}
	for i, data := range inputs {
		path, err := b.writeFile(fmt.Sprintf("input%d.spv", i), data)
		if err != nil {
			return err
		}
		files = append(files, path)
	}
	return b.compareProcesses(r, slices.Concat(ours, files), theirs, slices.Concat(flags, files))
}

// compareProcesses times sinter with some arguments against a peer's program.
func (b *bench) compareProcesses(r row, ours []string, theirs string, arguments []string) error {
	if !b.wants(r) {
		return nil
	}
	sinter, sinterErr := b.program("./cmd/sinter")
	empty, emptyErr := b.program("./cmd/bench/empty")
	if err := errors.Join(sinterErr, emptyErr); err != nil {
		return err
	}
	// Where the peer is quick, starting a process is most of what is timed.
	other := peer{name: theirs, work: process(tool(theirs), arguments...)}
	times, err := b.medians(other.work)
	if err != nil {
		return err
	}
	if times[0] > (20 * time.Millisecond).Seconds() {
		other.target = faster(2)
	}
	return b.compare(r, process(sinter, ours...), other, peer{name: "an empty cgo program", work: process(empty)})
}

// LinkScaling checks that ten times the input costs at most twelve times the time.
func (b *bench) LinkScaling() error {
	modules, functions := glslgen.Typical(), glslgen.Typical()
	modules.Libraries, modules.Functions = 10*(modules.Libraries+1)-1, 10*modules.Functions
	functions.Functions *= 10
	newJob := func(seed uint64, size glslgen.Size) (job, error) {
		w, err := generated(seed, size, false)
		return job{w.linking, w.size()}, err
	}
	return errors.Join(
		b.compareScaling(row{"link", "Go, from bytes", "10x the modules"}, modules, newJob),
		b.compareScaling(row{"link", "Go, from bytes", "10x the functions"}, functions, newJob),
	)
}

// job is some work and the size of its input.
type job struct {
	run   func() error
	bytes int
}

// compareScaling compares a big generated program with typical ones, whose time
// is scaled to the same number of bytes. One typical program, repeated, stays in
// the processor's caches and branch predictor as no big one can; ten do not.
func (b *bench) compareScaling(r row, size glslgen.Size, newJob func(seed uint64, size glslgen.Size) (job, error)) error {
	if !b.wants(r) {
		return nil
	}
	big, err := newJob(workloadSeed, size)
	usual := make([]job, 10)
	for i := 0; i < len(usual) && err == nil; i++ {
		usual[i], err = newJob(workloadSeed+uint64(i), glslgen.Typical())
	}
	if err != nil {
		return err
	}
	scaled := func(jobs []job) side {
		return selfTimed(func() (time.Duration, error) {
			start, bytes := time.Now(), 0
			for _, j := range jobs {
				if err := j.run(); err != nil {
					return 0, err
				}
				bytes += j.bytes
			}
			return time.Since(start) * time.Duration(big.bytes) / time.Duration(bytes), nil
		})
	}
	return b.compare(r, call(big.run),
		peer{"one typical input, scaled", scaled(usual[:1]), within(1.2)},
		peer{"ten typical inputs, scaled", scaled(usual), within(1.2)})
}
