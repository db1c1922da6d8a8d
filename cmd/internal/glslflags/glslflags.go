// Package glslflags holds -I and -D, which mean the same in every command that compiles GLSL.
package glslflags

import (
	"errors"
	"strings"

	"github.com/sinter/sinter/glsl"
	"github.com/sinter/sinter/materialsystem/material"
)

// Preprocessor is embedded in a command's flags, with the tag `embed:""`.
type Preprocessor struct {
	Include []string `short:"I" sep:"none" placeholder:"DIR" help:"Also search DIR for #include files."`
	Define  []string `short:"D" sep:"none" placeholder:"NAME[=VALUE]" help:"Define a GLSL macro; its value is 1 if none is given."`
}

// IsSet reports whether either flag was given.
func (p Preprocessor) IsSet() bool { return len(p.Include)+len(p.Define) > 0 }

// Options returns what the flags ask of a compiler.
func (p Preprocessor) Options() glsl.Options {
	options := glsl.Options{IncludeDirs: p.Include, Defines: map[string]string{}}
	for _, definition := range p.Define {
		name, value, hasValue := strings.Cut(definition, "=")
		if !hasValue {
			value = "1"
		}
		options.Defines[name] = value
	}
	return options
}

// Within returns the flags for a compiler that sees only the files under root.
// The folders to include from must be among those.
func (p Preprocessor) Within(root string) (Preprocessor, error) {
	within := Preprocessor{Define: p.Define}
	var faults []error
	for _, dir := range p.Include {
		_, name, err := material.Locate(dir, root)
		within.Include = append(within.Include, name)
		faults = append(faults, err)
	}
	return within, errors.Join(faults...)
}
