package main

import (
	"context"
	"errors"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinter/sinter/cmd/internal/mesh"
	"github.com/sinter/sinter/cmd/internal/render"
	"github.com/sinter/sinter/internal/output"
	"github.com/sinter/sinter/materialsystem"
	"github.com/sinter/sinter/vulkan"
)

type previewCommand struct {
	Output       string      `short:"o" required:"" placeholder:"OUT.png" help:"The picture to write."`
	Size         render.Size `default:"512x512" help:"The picture's size."`
	Time         float32     `placeholder:"SECONDS" help:"The moment to show of an animated material."`
	Device       string      `placeholder:"NAME" help:"Part of a GPU's name, or its index."`
	projectFlags `embed:""`
	inputFlags   `embed:""`
	File         string `arg:"" placeholder:"MATERIAL.toml" help:"A material."`
}

func (*previewCommand) Help() string {
	return `Draws the material on a sphere of radius 1 at the origin, seen from +z under
studio lights, and writes an sRGB picture. It needs a Vulkan driver, but no display.

Example:
    sinter preview -o rust.png rusty_steel.toml`
}

func (c *previewCommand) Run(*console) error {
	if err := render.CheckFileName(c.File); err != nil {
		return err
	}
	p, name, err := c.open(c.File, &c.inputFlags)
	if err != nil {
		return err
	}
	defer p.close()
	device, err := vulkan.Open(vulkan.Config{Device: c.Device})
	if err != nil {
		return err
	}
	return errors.Join(p.fromHere(c.draw(device, p, name)), device.Close())
}

func (c *previewCommand) draw(device *vulkan.Device, p *project, name string) error {
	canvas, err := render.NewCanvas(device, c.Size)
	if err != nil {
		return err
	}
	defer canvas.Close()
	renderer, err := render.NewStudio(device, canvas.Target())
	if err != nil {
		return err
	}
	defer renderer.Close()
	library, err := renderer.Open(p.fsys(), materialsystem.Options{
		Compiler: p.options.Compiler, Validate: p.options.Validate, ValidateCompiled: p.options.ValidateCompiled,
	})
	if err != nil {
		return err
	}
	loaded, err := library.Load(context.Background(), name)
	if err != nil {
		return err
	}

	scene := render.StudioScene(render.Orbit{HalfWidth: 1.25, HalfHeight: 1.25}, c.Size)
	scene.Frame.Time = c.Time
	scene.Items = []render.Item{{Mesh: mesh.Sphere(), Material: loaded, Model: mgl32.Ident4()}}
	renderer.FitShadows(scene, mgl32.Vec3{}, 2)
	if err := renderer.Draw(canvas, scene); err != nil {
		return err
	}
	loaded.AddInputs(&c.inputs, p.fsys())
	if err := c.inputs.Check(c.Output, output.PNG); err != nil {
		return err
	}
	return render.SavePNG(c.Output, canvas)
}
