package main

import (
	"fmt"
	"os"

	"github.com/sinter/sinter/dxbc"
	"github.com/sinter/sinter/glsl"
	"github.com/sinter/sinter/materialsystem/material"
)

// compilerFor returns the compiler for the files under root. Without libshaderc
// that is nil, unless -I or -D shows that the user counts on it.
func (o *options) compilerFor(root string) (material.Compiler, error) {
	flags, err := o.Within(root)
	if err != nil {
		return nil, err
	}
	compiler, err := glsl.New(flags.Options())
	if err != nil && flags.IsSet() {
		return nil, err
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "only compiled modules can be loaded:", err)
		return nil, nil
	}
	return dxbc.Compiler{Source: compiler}, nil
}
