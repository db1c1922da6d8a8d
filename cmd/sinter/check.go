package main

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/sinter/sinter/cmd/internal/spirvval"
	"github.com/sinter/sinter/materialsystem/material"
)

type checkCommand struct {
	projectFlags `embed:""`
	inputFlags   `embed:""`
	Paths        []string `arg:"" name:"path" help:"Materials, glTF models, templates, shaders, folders of them, or packs."`
}

func (*checkCommand) Help() string {
	return `Links every pass of every material and decodes its textures, with no GPU. If
spirv-val is installed, it judges each linked shader. It warns of a material
that has too many samplers for a Mac.

Example:
    sinter check materials/`
}

func (c *checkCommand) Run(con *console) error {
	var (
		faults   []error
		projects []*project
		total    material.Checked
	)
	names := map[string][]string{} // by root, so that paths under one share their work
	for _, path := range c.Paths {
		p, name, err := c.open(path, &c.inputFlags)
		if err != nil {
			faults = append(faults, err)
			continue
		}
		defer p.close()
		if names[p.root] == nil {
			projects = append(projects, p)
		}
		if !slices.Contains(names[p.root], name) {
			names[p.root] = append(names[p.root], name)
		}
	}
	for _, p := range projects {
		if !c.NoValidate {
			p.options.Validate = spirvval.ForVulkan
		}
		ruledOut := p.watchPortability()
		checked, err := p.loader().Check(context.Background(), names[p.root]...)
		ruledOut.print(con.err)
		faults = append(faults, p.fromHere(err))
		total.Materials += checked.Materials
		total.Templates += checked.Templates
		total.Shaders += checked.Shaders
	}
	if err := errors.Join(faults...); err != nil {
		return err
	}
	note := ""
	if !spirvval.Installed() && !c.NoValidate && total.Materials > 0 {
		note = " (install spirv-val to validate the linked shaders too)"
	}
	_, err := fmt.Fprintf(con.out, "ok: %s, %s, %s%s\n", count(total.Materials, "material"), count(total.Templates, "template"), count(total.Shaders, "shader"), note)
	return err
}
