// Package gogen writes Go source from shaders and materials.
//
// A library's exports become Go functions, an entry point becomes a struct with
// an Invoke or Dispatch method, and each block a struct with the same layout. A
// material gives a struct of its uniforms, and typed setters for its instances.
//
// Equal input gives identical, formatted output, which imports only package
// [github.com/sinter/sinter/gogen/cpu] and unsafe. What cannot run on a
// CPU is an error that names it. Generating is not validation: an invalid module
// may give Go that does not compile.
//
// The package needs neither a GPU nor cgo.
package gogen

import (
	"errors"
	"fmt"
	"go/token"

	"github.com/sinter/sinter/gogen/internal/translate"
	"github.com/sinter/sinter/materialsystem/material"
	"github.com/sinter/sinter/shaderlink"
	"github.com/sinter/sinter/spirv"
)

// File describes one Go file.
type File struct {
	// Package is the name in its package clause.
	Package string
	// Modules may import from each other. Their names, without folder and
	// extension, name the structs. Specialisation constants have their defaults;
	// use [shaderlink.Specialize] first for other values.
	Modules []*spirv.Module
	// Materials each give a parameter struct and setters.
	Materials []*material.Material
}

// Generate returns the file's source. It may be called concurrently.
func Generate(file File) ([]byte, error) {
	if !token.IsIdentifier(file.Package) || file.Package == "_" {
		return nil, fmt.Errorf("%q is not a Go package name", file.Package)
	}
	modules, err := link(file.Modules)
	if err != nil {
		return nil, err
	}
	return translate.Generate(translate.Input{Package: file.Package, Modules: modules, Materials: file.Materials})
}

// link binds each module's imports to the others' exports.
func link(modules []*spirv.Module) ([]translate.Module, error) {
	units := make([]*shaderlink.Unit, len(modules))
	faults := make([]error, len(modules))
	for i, m := range modules {
		units[i], faults[i] = shaderlink.Prepare(m)
	}
	if err := errors.Join(faults...); err != nil {
		return nil, err
	}
	linked := make([]translate.Module, len(modules))
	for i, unit := range units {
		linked[i] = translate.Module{Source: modules[i], Linked: modules[i]}
		if len(unit.Imports()) == 0 {
			continue
		}
		var libraries []*shaderlink.Unit
		for _, other := range units {
			if entries := other.Module().Section(spirv.SectionEntryPoints); other != unit && entries.Start == entries.End {
				libraries = append(libraries, other)
			}
		}
		result, err := shaderlink.LinkWith(shaderlink.Options{KeepExports: true, AssignFree: true}, unit, libraries...)
		if faults[i] = err; err == nil {
			linked[i].Linked = result.Module
		}
	}
	return linked, errors.Join(faults...)
}
