package main

import (
	"context"
	"errors"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinter/sinter/cmd/internal/mesh"
	"github.com/sinter/sinter/cmd/internal/render"
)

// newExhibit shows a material, which goes on the gallery's model if it has one.
func (g *gallery) newExhibit(file string, m render.Material) *exhibit {
	e := &exhibit{file: file, material: m, shape: shapeOf(file)}
	if g.model != nil {
		e.figure = g.library.Wear(g.model, m)
	}
	return e
}

// addLayer shows a lone layer.
func (g *gallery) addLayer(ctx context.Context) error {
	m, err := g.library.Link(ctx, g.shown)
	if err != nil {
		return err
	}
	g.exhibits = append(g.exhibits, g.newExhibit(g.shown, m))
	return nil
}

// addModel shows a model in its own materials. The keys switch the layers of the first.
func (g *gallery) addModel(ctx context.Context) error {
	if g.model != nil {
		return render.MeshOnModelError(g.shown)
	}
	model, err := mesh.ReadModel(g.fsys, g.shown)
	if err != nil {
		return err
	}
	figure, err := g.library.OpenFigure(ctx, model)
	if err != nil {
		return err
	}
	g.inputs.AddFiles(g.fsys, model.Files)
	g.exhibits = append(g.exhibits, &exhibit{file: g.shown, material: figure.Materials[0], figure: figure})
	return nil
}

func (e *exhibit) materials() []render.Material {
	if e.figure != nil {
		return e.figure.Materials
	}
	return []render.Material{e.material}
}

func (g *gallery) materials() (all []render.Material) {
	for _, e := range g.exhibits {
		all = append(all, e.materials()...)
	}
	return all
}

func (e *exhibit) close() {
	if e.figure != nil {
		e.figure.Close()
	}
	e.material.Material().Close()
}

// follow brings the figures and the warnings up to date with what has loaded or reloaded.
func (g *gallery) follow(ctx context.Context) {
	if !g.hasNews {
		return
	}
	g.hasNews = false
	g.figureErr = nil
	for _, e := range g.exhibits {
		if e.figure != nil {
			g.figureErr = errors.Join(g.figureErr, e.figure.Update(ctx))
		}
	}
	for _, m := range g.materials() {
		for _, warning := range m.Undrawn() {
			g.warnOnce(warning.Error())
		}
	}
	g.followWay()
}

// standing returns the transform that stands a model on the origin, as large as a ball is.
func standing(bounds mesh.Bounds) mgl32.Mat4 {
	size := bounds.Size()
	scale := float32(1)
	if longest := max(size.X(), size.Y(), size.Z()); longest > 0 {
		scale = 2 * ballRadius / longest
	}
	centre := bounds.Centre()
	return placed(0, 0.001, 0, scale).Mul4(mgl32.Translate3D(-centre.X(), -bounds.Low.Y(), -centre.Z()))
}
