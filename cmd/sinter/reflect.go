package main

import (
	"errors"
	"fmt"

	"github.com/sinter/sinter/cmd/internal/report"
	"github.com/sinter/sinter/reflect"
)

type reflectCommand struct {
	JSON  bool     `name:"json" help:"Print JSON in place of tables."`
	Set   []string `placeholder:"NAME_OR_ID=VALUE" help:"Reflect a module with a specialisation constant at this value. Repeat it for each."`
	Entry string   `placeholder:"NAME" help:"Show only the entry point of this name."`
	Stage string   `placeholder:"STAGE" help:"Show only the entry point of this stage, such as fragment."`
	File  string   `arg:"" help:"A module, linked or not, GLSL, a material's .toml, or MODEL.glb#NAME."`

	Project projectFlags `embed:""`
	Input   inputFlags   `embed:""`
}

func (*reflectCommand) Help() string {
	return `Examples:

    sinter reflect lit.frag.spv
    sinter reflect --json --set LIGHTS=8 lit.frag
    sinter reflect rusty_steel.toml`
}

func (c *reflectCommand) Run(con *console) error {
	if namesMaterial(c.File) {
		if len(c.Set) > 0 || c.Entry != "" || c.Stage != "" {
			return errors.New(c.File + ": --set, --entry and --stage are for modules, and this is a material")
		}
		return reflectMaterial(con.out, c.File, &c.Project, &c.Input, c.JSON)
	}
	r, err := c.report()
	if err != nil {
		return err
	}
	// Only a warning: no driver gets the module from here, and the listing may show what is wrong.
	if err := c.Input.validate(); err != nil {
		fmt.Fprintln(con.err, err)
	}
	write := r.WriteTable
	if c.JSON {
		write = r.WriteJSON
	}
	// A clash of bindings fails the command, but the listing is what shows how to mend it.
	return errors.Join(write(con.out), r.Refusal())
}

func (c *reflectCommand) report() (*report.Module, error) {
	m, err := c.Input.load(c.File)
	if err != nil {
		return nil, err
	}
	overrides, err := reflect.ParseOverrides(m, c.Set...)
	if err != nil {
		return nil, err
	}
	reflection, err := reflect.With(m, overrides)
	if err != nil {
		return nil, err
	}
	if c.Entry == "" && c.Stage == "" {
		return report.Of(reflection, reflection.EntryPoints)
	}
	var stage reflect.Stage
	if c.Stage != "" {
		if stage, err = reflect.ParseStage(c.Stage); err != nil {
			return nil, err
		}
	}
	entry, err := reflection.EntryPoint(c.Entry, stage)
	if err != nil {
		return nil, err
	}
	return report.Of(reflection, []reflect.EntryPoint{*entry})
}
