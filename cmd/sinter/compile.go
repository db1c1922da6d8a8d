package main

import (
	"github.com/sinter/sinter/internal/output"
)

type compileCommand struct {
	Output     string `short:"o" required:"" placeholder:"OUT.spv" help:"The module to write."`
	inputFlags `embed:""`
	File       string `arg:"" help:"A GLSL shader or library."`
}

func (*compileCommand) Help() string {
	return `Functions with a body are exported, and prototypes without one are imported.
The stage comes from the file's extension or from #pragma shader_stage(...).

Example:
    sinter compile -o rust.spv -I include -D OCTAVES=4 rust.glsl`
}

func (c *compileCommand) Run(*console) error {
	module, err := c.load(c.File)
	if err != nil {
		return err
	}
	return c.write(c.Output, output.Module, module.Bytes())
}
