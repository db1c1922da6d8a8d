//go:build peers

package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/sinter/sinter/internal/testkit/glslgen"
	"github.com/sinter/sinter/reflect"
	"github.com/sinter/sinter/spirv"
)

func reflectBytes(module []byte) error {
	m, err := spirv.Parse("module", module)
	if err == nil {
		_, err = reflect.Of(m)
	}
	return err
}

// forEach returns the work of reflecting every module in turn.
func forEach(modules [][]byte, work func([]byte) error) func() error {
	return func() error {
		for _, m := range modules {
			if err := work(m); err != nil {
				return err
			}
		}
		return nil
	}
}

// Reflect times parsing and reflection against SPIRV-Cross, over each folder in
// SINTER_CORPUS and on single modules from glslang.
func (b *bench) Reflect() error {
	cross, err := newSpirvCross()
	if err != nil {
		return err
	}
	defer cross.close()
	var errs []error
	for _, folder := range filepath.SplitList(os.Getenv("SINTER_CORPUS")) {
		errs = append(errs, b.reflectFolder(cross, folder))
	}
	big := glslgen.Large()
	big.Functions = 700
	for _, input := range []struct {
		name  string
		size  glslgen.Size
		flags []string
	}{
		{"small", glslgen.Small(), nil},
		{"typical -gVS", glslgen.Typical(), []string{"-gVS"}},
		{"big", big, nil},
	} {
		r := func(via string) row { return row{"reflect", via, input.name} }
		if !slices.ContainsFunc([]row{r("Go, from bytes"), r("Go, allocation"), r("command")}, b.wants) {
			continue
		}
		s, err := b.newSpecializing(workloadSeed, input.size, input.flags...)
		if err != nil {
			return err
		}
		size := input.name + ", " + kilobytes(len(s.module))
		errs = append(errs, b.reflectModules(cross, size, [][]byte{s.module}), b.reflectCommand(size, s.module))
	}
	return errors.Join(errs...)
}

// reflectFolder leaves out the modules that SPIRV-Cross cannot read.
func (b *bench) reflectFolder(cross *spirvCross, folder string) error {
	var modules [][]byte
	err := filepath.WalkDir(folder, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".spv" {
			return err
		}
		data, err := os.ReadFile(path)
		if m, err := spirv.Parse(path, data); err == nil && !hasForwardPointer(m) && cross.reflect(data) == nil {
			modules = append(modules, data)
		}
		return err
	})
	if err != nil || len(modules) == 0 {
		return err
	}
	return b.reflectModules(cross, fmt.Sprintf("%s, %d modules", filepath.Base(folder), len(modules)), modules)
}

// hasForwardPointer picks out the modules whose cycles overflow SPIRV-Cross's stack.
func hasForwardPointer(m *spirv.Module) bool {
	for _, in := range m.Insts(m.Section(spirv.SectionGlobals)) {
		if in.Op() == spirv.OpTypeForwardPointer {
			return true
		}
	}
	return false
}

func (b *bench) reflectModules(cross *spirvCross, size string, modules [][]byte) error {
	ours, total := forEach(modules, reflectBytes), 0
	for _, m := range modules {
		total += len(m)
	}
	return errors.Join(
		b.compare(row{"reflect", "Go, from bytes", size}, call(ours), peer{"SPIRV-Cross", call(forEach(modules, cross.reflect)), faster(4)}),
		b.compareAllocation(row{"reflect", "Go, allocation", size}, ours, total, within(4)),
	)
}

func (b *bench) reflectCommand(size string, module []byte) error {
	path, err := b.writeFile("reflected.spv", module)
	if err != nil {
		return err
	}
	return b.compareProcesses(row{"reflect", "command", size}, []string{"reflect", "--json", path}, "spirv-cross", []string{path, "--reflect"})
}
