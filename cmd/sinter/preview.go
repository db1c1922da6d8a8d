package main

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinter/sinter/cmd/internal/mesh"
	"github.com/sinter/sinter/cmd/internal/render"
	"github.com/sinter/sinter/internal/output"
	"github.com/sinter/sinter/materialsystem"
	"github.com/sinter/sinter/shaders/scene"
	"github.com/sinter/sinter/vulkan"
)

type previewCommand struct {
	Output       string      `short:"o" required:"" placeholder:"OUT.png" help:"The picture to write."`
	Size         render.Size `default:"512x512" help:"The picture's size."`
	Time         float32     `placeholder:"SECONDS" help:"The moment to show of an animated material."`
	Device       string      `placeholder:"NAME" help:"Part of a GPU's name, or its index."`
	render.Flags `embed:""`
	projectFlags `embed:""`
	inputFlags   `embed:""`
	File         string `arg:"" placeholder:"FILE" help:"A material, a lone layer, MODEL.glb or .gltf, or MODEL.glb#NAME."`

	// warnings say what the picture lacks.
	warnings []error
}

func (*previewCommand) Help() string {
	return `Draws a material or a layer on a sphere of radius 1 at the origin, seen from +z
under studio lights, and writes an sRGB picture. A glTF model is seen from its first
camera and under its own lights, if it has them. It needs a Vulkan driver, but no display.

Examples:
    sinter preview -o rust.png --set rust.amount=0.8 rusty_steel.toml
    sinter preview -o helmet.png --environment sky.hdr helmet.glb`
}

func (c *previewCommand) Run(out *console) error {
	_, err := render.KindOf(c.File)
	if err != nil {
		return err
	}
	p, name, err := c.openSubject()
	if err != nil {
		return err
	}
	defer p.close()
	device, err := vulkan.Open(vulkan.Config{Device: c.Device})
	if err != nil {
		return err
	}
	err = p.fromHere(c.draw(device, p, name))
	c.warn(out.err, p)
	return errors.Join(err, device.Close())
}

func (c *previewCommand) openSubject() (*project, string, error) {
	if render.IsBuiltIn(c.File) {
		p, _, err := c.open(".", &c.inputFlags)
		return p, c.File, err
	}
	return c.open(c.File, &c.inputFlags)
}

func (c *previewCommand) warn(to io.Writer, p *project) {
	for _, warning := range c.warnings {
		fmt.Fprintln(to, "warning:", p.fromHere(warning))
	}
}

// subject is what a preview shows.
type subject struct {
	name    string
	isModel bool
	// model is the file itself, or that of --mesh, or nil for the sphere.
	model *mesh.Model
	// environment is that of --environment, or nil.
	environment *scene.Environment
}

func (s *subject) hasLights() bool { return s.model != nil && len(s.model.Lights) > 0 }

func (c *previewCommand) read(p *project, name string) (s *subject, err error) {
	kind, _ := render.KindOf(name)
	s = &subject{name: name, isModel: kind == render.ModelFile}
	switch {
	case s.isModel && c.Mesh != "":
		return nil, render.MeshOnModelError(name)
	case s.isModel:
		s.model, err = mesh.ReadModel(p.fsys(), name)
	default:
		s.model, err = c.ReadMesh(&c.inputs)
	}
	if err != nil {
		return nil, err
	}
	if s.isModel {
		c.inputs.AddFiles(p.fsys(), s.model.Files)
	}
	s.environment, err = c.ReadEnvironment(&c.inputs)
	return s, err
}

func (c *previewCommand) draw(device *vulkan.Device, p *project, name string) error {
	ctx := context.Background()
	s, err := c.read(p, name)
	if err != nil {
		return err
	}
	canvas, err := render.NewCanvas(device, c.Size)
	if err != nil {
		return err
	}
	defer canvas.Close()
	var renderer *render.Renderer
	if s.hasLights() || s.environment != nil {
		renderer, err = render.New(device, canvas.Target(), s.environment, 1)
	} else {
		renderer, err = render.NewStudio(device, canvas.Target())
	}
	if err != nil {
		return err
	}
	defer renderer.Close()
	figure, err := c.load(ctx, renderer, p, s)
	if err != nil {
		return err
	}
	view := c.light(renderer, s)
	view.Frame.Time = c.Time
	view.Items = figure.Items(mgl32.Ident4())
	err = renderer.Warm(ctx, view)
	if err != nil {
		return err
	}
	err = renderer.Draw(canvas, view)
	if err != nil {
		return err
	}
	for _, m := range figure.Materials {
		m.AddInputs(&c.inputs, p.fsys())
		c.warnings = append(c.warnings, m.Undrawn()...)
	}
	if err := c.inputs.Check(c.Output, output.PNG); err != nil {
		return err
	}
	return render.SavePNG(c.Output, canvas)
}

func (c *previewCommand) load(ctx context.Context, renderer *render.Renderer, p *project, s *subject) (*render.Figure, error) {
	library, err := renderer.Open(p.fsys(), materialsystem.Options{
		Compiler: p.options.Compiler, Validate: p.options.Validate, ValidateCompiled: p.options.ValidateCompiled,
	})
	if err != nil {
		return nil, err
	}
	figure, err := s.open(ctx, library)
	if err != nil {
		return nil, err
	}
	err = library.Apply(ctx, c.Set, figure.Materials, p.root)
	if err != nil {
		return nil, err
	}
	return figure, figure.Update(ctx)
}

func (s *subject) open(ctx context.Context, library *render.Library) (*render.Figure, error) {
	if s.isModel {
		return library.OpenFigure(ctx, s.model)
	}
	loaded, err := library.Link(ctx, s.name)
	if err != nil {
		return nil, err
	}
	if s.model != nil {
		return library.Wear(s.model, loaded), nil
	}
	ball := mesh.Part{Primitive: &mesh.Primitive{Mesh: mesh.Sphere()}, World: mgl32.Ident4()}
	return library.Wear(&mesh.Model{Parts: []mesh.Part{ball}}, loaded), nil
}

// light returns an empty scene with the subject's camera and lights.
func (c *previewCommand) light(renderer *render.Renderer, s *subject) *render.Scene {
	view := render.StudioScene(render.Orbit{HalfWidth: 1.25, HalfHeight: 1.25}, c.Size)
	if s.model != nil {
		view = render.ModelScene(s.model, c.Size)
	}
	switch {
	case s.hasLights():
		warning := view.LightWith(s.model)
		if warning != nil {
			c.warnings = append(c.warnings, warning)
		}
	case s.environment != nil:
		view.SetLights()
	case s.model != nil:
		renderer.FitShadows(view, s.model.Bounds.Centre(), 0.6*s.model.Bounds.Size().Len())
	default:
		renderer.FitShadows(view, mgl32.Vec3{}, 2)
	}
	return view
}
