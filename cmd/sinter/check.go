package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"

	"github.com/sinter/sinter/materialsystem/material"
	"github.com/sinter/sinter/spirv"
)

type checkCommand struct {
	projectFlags `embed:""`
	inputFlags   `embed:""`
	NoValidate   bool     `help:"Do not run spirv-val on the linked shaders."`
	Paths        []string `arg:"" name:"path" help:"Materials, templates, shaders, folders of them, or packs."`
}

func (*checkCommand) Help() string {
	return `Links every pass of every material and decodes its textures, with no GPU. If
spirv-val is installed, it judges each linked shader.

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
	validator, err := exec.LookPath("spirv-val")
	for _, p := range projects {
		if err == nil && !c.NoValidate {
			p.options.Validate = func(m *spirv.Module) error { return validate(validator, m) }
		}
		checked, err := p.loader().Check(context.Background(), names[p.root]...)
		faults = append(faults, p.fromHere(err))
		total.Materials += checked.Materials
		total.Templates += checked.Templates
		total.Shaders += checked.Shaders
	}
	if err := errors.Join(faults...); err != nil {
		return err
	}
	note := ""
	if err != nil && !c.NoValidate && total.Materials > 0 {
		note = " (install spirv-val to validate the linked shaders too)"
	}
	_, err = fmt.Fprintf(con.out, "ok: %s, %s, %s%s\n", count(total.Materials, "material"), count(total.Templates, "template"), count(total.Shaders, "shader"), note)
	return err
}

// validate runs spirv-val for the oldest Vulkan that takes m.
func validate(program string, m *spirv.Module) error {
	target := "vulkan1.1"
	if m.Version() > spirv.Version1_5 {
		target = "vulkan1.3"
	} else if m.Version() > spirv.Version1_3 {
		target = "vulkan1.2"
	}
	// Scalar layout is a device feature, which is checked when there is a device.
	cmd := exec.Command(program, "--target-env", target, "--scalar-block-layout", "-")
	cmd.Stdin = bytes.NewReader(m.Bytes())
	output, err := cmd.CombinedOutput()
	if text := strings.Join(strings.Fields(string(output)), " "); err != nil && text != "" {
		return errors.New("spirv-val: " + text)
	} else if err != nil {
		return fmt.Errorf("spirv-val: %w", err)
	}
	return nil
}
