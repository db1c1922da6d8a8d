//go:build peers

package main

import (
	"errors"
	"path/filepath"
	"testing/fstest"

	"github.com/sinter/sinter/glsl"
)

// Compile times our compiler beside the shaderc that it is built on, so the ratio
// is what making a module linkable costs. It also times generating Go.
func (b *bench) Compile() error {
	plain, plainErr := loadShaderc()
	compiler, compilerErr := glsl.New(glsl.Options{})
	sinter, sinterErr := b.program("./cmd/sinter")
	if err := errors.Join(plainErr, compilerErr, sinterErr); err != nil {
		return err
	}
	var errs []error
	for _, size := range []string{"small", "typical"} {
		w, err := stored(size)
		if err != nil {
			return err
		}
		files := fstest.MapFS{"whole.comp": {Data: []byte(w.whole)}}
		ours := call(func() error {
			_, err := compiler.Compile(files, "whole.comp")
			return err
		})
		whole, out := filepath.Join("testdata", "workloads", size, "whole"), filepath.Join(b.scratch, "out")
		errs = append(errs,
			b.compare(row{"compile", "Go", size}, ours, peer{name: "shaderc", work: plain.compiling(w.whole, computeShader)}),
			b.compare(row{"compile", "command", size}, process(sinter, "compile", "-o", out, whole+".comp"),
				peer{name: "glslc", work: process(tool("glslc"), "-o", out, whole+".comp")}),
			b.compare(row{"generate Go", "command", size}, process(sinter, "gen", "--package", "p", "-o", out+".go", whole+".spv"),
				peer{name: "spirv-cross --cpp", work: process(tool("spirv-cross"), whole+".spv", "--cpp", "--output", out+".cpp")}),
		)
	}
	return errors.Join(errs...)
}

// Materials times the commands that read materials. Nothing else reads these
// files, so the baseline is what compiling one small shader costs a process.
func (b *bench) Materials() error {
	sinter, err := b.program("./cmd/sinter")
	if err != nil {
		return err
	}
	out := filepath.Join(b.scratch, "out")
	baseline := peer{name: "glslc on one shader", work: process(tool("glslc"), "-o", out, "testdata/workloads/small/whole.comp")}
	const one, gallery = "examples/hello/materials/rusty_steel.toml", "assets/gallery"
	return errors.Join(
		b.compare(row{"check", "command", "1 material"}, process(sinter, "check", one), baseline),
		b.compare(row{"check", "command", "the gallery"}, process(sinter, "check", gallery), baseline),
		b.compare(row{"preview", "command", "1 material"}, process(sinter, "preview", "-o", out+".png", one), baseline),
	)
}
