package main

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/sinter/sinter/gogen"
	"github.com/sinter/sinter/internal/atomicfile"
	"github.com/sinter/sinter/materialsystem/material"
)

type genCommand struct {
	Output       string   `short:"o" required:"" placeholder:"OUT.go" help:"Where to write the Go file."`
	Package      string   `placeholder:"NAME" help:"Its package. Under go generate, that of the calling file by default."`
	Files        []string `arg:"" name:"file" help:"Modules, GLSL or materials. Shaders may import from each other."`
	projectFlags `embed:""`
	inputFlags   `embed:""`
}

func (*genCommand) Help() string {
	return `Writes a library's functions as Go functions, an entry point as a struct that
runs it, and a material's parameters as a struct with typed setters.

Example:
    sinter gen -o water_gen.go --package game water.glsl sinter/noise.glsl lake.toml`
}

func (c *genCommand) Run(*console) error {
	file := gogen.File{Package: c.Package}
	if file.Package == "" {
		if file.Package = os.Getenv("GOPACKAGE"); file.Package == "" {
			return errors.New("name the Go package with --package")
		}
	}
	var faults []error
	seen := map[string]bool{}
	for _, path := range c.Files {
		if seen[filepath.Clean(path)] {
			continue
		}
		seen[filepath.Clean(path)] = true
		if strings.EqualFold(filepath.Ext(path), ".toml") {
			m, err := c.material(path)
			file.Materials, faults = append(file.Materials, m), append(faults, err)
		} else {
			m, err := c.load(path)
			file.Modules, faults = append(file.Modules, m), append(faults, err)
		}
	}
	if err := errors.Join(faults...); err != nil {
		return err
	}
	source, err := gogen.Generate(file)
	if err != nil {
		return err
	}
	return atomicfile.Write(c.Output, source)
}

func (c *genCommand) material(path string) (*material.Material, error) {
	p, name, err := c.open(path, &c.inputFlags)
	if err != nil {
		return nil, err
	}
	defer p.close()
	m, err := p.loader().Load(context.Background(), name)
	return m, p.fromHere(err)
}
