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
	Watch        bool `short:"w" help:"Check again after each save, until interrupted."`
	projectFlags `embed:""`
	inputFlags   `embed:""`
	Paths        []string `arg:"" name:"path" help:"Materials, glTF models, templates, shaders, folders of them, or packs."`
}

func (*checkCommand) Help() string {
	return `Links every pass of every material and decodes its textures, with no GPU. If
spirv-val is installed, it judges each linked shader. It warns of a material
that has too many samplers for a Mac.

Examples:
    sinter check materials/
    sinter check --watch materials/`
}

// checkTarget is the paths to check under one root, which share their work.
type checkTarget struct {
	*project
	names    []string
	ruledOut *portability
	current  *material.Loader
}

func (c *checkCommand) Run(con *console) error {
	targets, err := c.openTargets()
	for _, t := range targets {
		defer t.close()
	}
	if c.Watch && err != nil {
		return err
	}
	if c.Watch {
		return c.watch(con, targets)
	}
	for _, t := range targets {
		t.current = t.loader()
	}
	total, faults := checkAll(context.Background(), con, targets)
	if err := errors.Join(err, faults); err != nil {
		return err
	}
	return c.printTotal(con, total)
}

// openTargets returns those that it could open, even with an error. The caller closes them.
func (c *checkCommand) openTargets() ([]*checkTarget, error) {
	var (
		targets []*checkTarget
		faults  []error
	)
	byRoot := map[string]*checkTarget{}
	for _, path := range c.Paths {
		p, name, err := c.open(path, &c.inputFlags)
		if err != nil {
			faults = append(faults, err)
			continue
		}
		t := byRoot[p.root]
		if t == nil {
			t = c.newTarget(p)
			byRoot[p.root] = t
			targets = append(targets, t)
		} else {
			p.close()
		}
		if !slices.Contains(t.names, name) {
			t.names = append(t.names, name)
		}
	}
	return targets, errors.Join(faults...)
}

func (c *checkCommand) newTarget(p *project) *checkTarget {
	if !c.NoValidate {
		p.options.Validate = spirvval.ForVulkan
	}
	return &checkTarget{project: p, ruledOut: p.watchPortability()}
}

// checkAll prints the warnings, and returns the faults.
func checkAll(ctx context.Context, con *console, targets []*checkTarget) (material.Checked, error) {
	var (
		total  material.Checked
		faults []error
	)
	for _, t := range targets {
		checked, err := t.current.Check(ctx, t.names...)
		t.ruledOut.print(con.err)
		faults = append(faults, t.fromHere(err))
		total.Materials += checked.Materials
		total.Templates += checked.Templates
		total.Shaders += checked.Shaders
	}
	return total, errors.Join(faults...)
}

func (c *checkCommand) printTotal(con *console, total material.Checked) error {
	note := ""
	if !spirvval.Installed() && !c.NoValidate && total.Materials > 0 {
		note = " (install spirv-val to validate the linked shaders too)"
	}
	_, err := fmt.Fprintf(con.out, "ok: %s, %s, %s%s\n", count(total.Materials, "material"), count(total.Templates, "template"), count(total.Shaders, "shader"), note)
	return err
}
