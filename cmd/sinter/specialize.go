package main

import (
	"github.com/sinter/sinter/internal/output"
	"github.com/sinter/sinter/reflect"
	"github.com/sinter/sinter/shaderlink"
)

type specializeCommand struct {
	Output string   `short:"o" required:"" placeholder:"OUT.spv" help:"Where to write the module."`
	Set    []string `placeholder:"NAME_OR_ID=VALUE" help:"Fix a constant. Repeat it for each."`
	Freeze bool     `help:"Fix every other constant at its default. No --set implies it."`
	File   string   `arg:"" help:"A module, linked or not, or GLSL to compile into an unlinked one."`

	Input inputFlags `embed:""`
}

func (*specializeCommand) Help() string {
	return `Example:

    sinter specialize -o plain.spv --set SHADOWS=false --set 3=8 lit.spv`
}

func (c *specializeCommand) Run(*console) error {
	m, err := c.Input.load(c.File)
	if err != nil {
		return err
	}
	overrides, err := reflect.ParseOverrides(m, c.Set...)
	if err != nil {
		return err
	}
	m, err = shaderlink.Specialize(m, shaderlink.Specialization{Overrides: overrides, Freeze: c.Freeze || len(c.Set) == 0})
	if err != nil {
		return err
	}
	return c.Input.write(c.Output, output.Module, m.Bytes())
}
