//go:build peers

package main

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing/fstest"

	"github.com/sinter/sinter/glsl"
	"github.com/sinter/sinter/internal/testkit/glslgen"
	"github.com/sinter/sinter/shaderlink"
	"github.com/sinter/sinter/spirv"
)

// workload is one compute program, split and whole.
type workload struct {
	modules [][]byte // the main module first
	whole   string   // GLSL
}

// namedWorkload makes its workload on first use, since -run may not want it.
type namedWorkload struct {
	name  string
	small bool
	load  func() (workload, error)
}

func (b *bench) workloads() []namedWorkload {
	named := func(name string, small bool, load func() (workload, error)) namedWorkload {
		return namedWorkload{name, small, sync.OnceValues(load)}
	}
	return []namedWorkload{
		named("small", true, func() (workload, error) { return stored("small") }),
		named("typical", false, func() (workload, error) { return stored("typical") }),
		named("typical -gVS", false, b.storedWithDebugInfo),
		named("generated small", true, func() (workload, error) { return generated(workloadSeed, glslgen.Small(), false) }),
		named("generated typical", false, func() (workload, error) { return generated(workloadSeed, glslgen.Typical(), false) }),
		named("generated typical -g", false, func() (workload, error) { return generated(workloadSeed, glslgen.Typical(), true) }),
		named("generated large", false, func() (workload, error) { return generated(workloadSeed, glslgen.Large(), false) }),
	}
}

func stored(name string) (workload, error) {
	dir := filepath.Join("testdata", "workloads", name)
	whole, err := os.ReadFile(filepath.Join(dir, "whole.comp"))
	if err != nil {
		return workload{}, err
	}
	w := workload{whole: string(whole)}
	libraries, _ := filepath.Glob(filepath.Join(dir, "lib*.spv")) // the pattern is well formed
	for _, path := range append([]string{filepath.Join(dir, "main.spv")}, libraries...) {
		data, err := os.ReadFile(path)
		if err != nil {
			return workload{}, err
		}
		w.modules = append(w.modules, data)
	}
	return w, nil
}

// storedWithDebugInfo is the typical workload with NonSemantic.Shader.DebugInfo.
// glslang cannot write an import, so the libraries are compiled as one.
func (b *bench) storedWithDebugInfo() (workload, error) {
	w, err := stored("typical")
	if err != nil {
		return w, err
	}
	functions, _, _ := strings.Cut(w.whole, "layout(local_size_x")
	path, err := b.writeFile("library.glsl", []byte(functions))
	if err != nil {
		return w, err
	}
	library, err := b.glslang(path, "--no-link", "-gVS")
	w.modules = [][]byte{w.modules[0], library}
	return w, err
}

func (b *bench) glslang(path string, flags ...string) ([]byte, error) {
	out := filepath.Join(b.scratch, "glslang.spv")
	if err := execute(tool("glslang"), append(flags, "-V", "-S", "comp", path, "-o", out)...); err != nil {
		return nil, err
	}
	return os.ReadFile(out)
}

const workloadSeed = 2027

func generated(seed uint64, size glslgen.Size, debug bool) (workload, error) {
	compiler, err := glsl.New(glsl.Options{Debug: debug})
	if err != nil {
		return workload{}, err
	}
	size.NoOverloads = true
	program := glslgen.Generate(seed, size)
	w := workload{whole: program.Whole(nil)}
	for _, file := range program.Files {
		m, err := compiler.Compile(fstest.MapFS{file.Name: {Data: []byte(file.Source)}}, file.Name)
		if err != nil {
			return workload{}, err
		}
		w.modules = append(w.modules, m.Bytes())
	}
	return w, nil
}

func (w workload) size() (bytes int) {
	for _, m := range w.modules {
		bytes += len(m)
	}
	return bytes
}

func (w workload) prepare() ([]*shaderlink.Unit, error) {
	units := make([]*shaderlink.Unit, len(w.modules))
	for i, data := range w.modules {
		m, err := spirv.Parse("module", data)
		if err != nil {
			return nil, err
		}
		if units[i], err = shaderlink.Prepare(m); err != nil {
			return nil, err
		}
	}
	return units, nil
}

// link goes from bytes to bytes.
func (w workload) link() ([]byte, error) {
	units, err := w.prepare()
	if err != nil {
		return nil, err
	}
	linked, err := shaderlink.Link(units[0], units[1:]...)
	if err != nil {
		return nil, err
	}
	return linked.Bytes(), nil
}

func (w workload) linking() error {
	_, err := w.link()
	return err
}
