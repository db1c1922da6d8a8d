package main

import (
	"bytes"
	"context"
	"fmt"
	"image/png"
	"os"
	"path/filepath"

	"github.com/sinter/sinter/glsl"
	"github.com/sinter/sinter/materialsystem/material"
)

// checkOutput refuses to save over a file that is not a PNG, or over a texture
// of the material in dir.
func checkOutput(output, dir string) error {
	old, err := os.Stat(output)
	if err != nil || !old.Mode().IsRegular() || old.Size() == 0 {
		return nil
	}
	data, err := os.ReadFile(output)
	if err != nil {
		return err
	}
	if _, err := png.DecodeConfig(bytes.NewReader(data)); err != nil {
		return fmt.Errorf("%s is not a PNG picture, so it will not be replaced", output)
	}
	for _, name := range inputsIn(dir) {
		if input, err := os.Stat(filepath.Join(dir, name)); err == nil && os.SameFile(input, old) {
			return fmt.Errorf("%s is also an input, so it will not be replaced", output)
		}
	}
	return nil
}

// inputsIn lists the files that the material in dir is made from.
func inputsIn(dir string) []string {
	compiler, err := glsl.New(glsl.Options{})
	if err != nil {
		return nil // open reports it, before anything is saved
	}
	loader := material.NewLoader(os.DirFS(dir), material.Options{Compiler: compiler})
	_, _ = loader.Load(context.Background(), "rusty_steel.toml") // likewise
	return loader.Files()
}
