package main

import (
	"context"
	"errors"
	"io/fs"
	"math"

	"github.com/go-gl/mathgl/mgl32"
	"golang.org/x/sync/errgroup"

	"github.com/sinter/sinter/assets"
	"github.com/sinter/sinter/cmd/internal/mesh"
	"github.com/sinter/sinter/cmd/internal/render"
	"github.com/sinter/sinter/forward"
	"github.com/sinter/sinter/materialsystem"
)

// Sizes in world units.
const (
	plinthRadius, plinthHeight = 0.8, 0.3
	columnPitch, rowPitch      = 2.3, 4.1
)

// grid lays plinths out in rows around the origin, from the back left.
type grid struct{ count, columns, rows int }

func newGrid(count int) grid {
	rows := int(math.Round(math.Sqrt(float64(count) / 1.8)))
	columns := (count + rows - 1) / rows
	return grid{count, columns, (count + columns - 1) / columns}
}

// place returns the point of the floor under a plinth's middle.
func (g grid) place(i int) mgl32.Vec3 {
	return mgl32.Vec3{
		(float32(i%g.columns) - float32(g.columns-1)/2) * columnPitch, 0,
		(float32(i/g.columns) - float32(g.rows-1)/2) * rowPitch,
	}
}

// radius is that of a ball around the origin that holds every exhibit.
func (g grid) radius() float32 { return g.place(0).Len() + 2 }

// stage is everything around the exhibits. Its materials have a library of their
// own, so no edit to an exhibit can break what shows the error.
type stage struct {
	floor, plinth, fitting, sand, checks, sign render.Material

	shapes                         [shapeKinds]shape
	disc, drum, marker, band, quad *mesh.Mesh
	letters                        *typeface
	plates                         map[string]render.Material // by title
	arrangedFor                    grid
}

func newStage(ctx context.Context, renderer *render.Renderer, way materialsystem.Way, textScale float32) (*stage, error) {
	files, err := fs.Sub(assets.FS, "stage")
	if err != nil {
		return nil, err
	}
	library, err := renderer.Open(files, materialsystem.Options{Anisotropy: 1, Way: way})
	if err != nil {
		return nil, err
	}
	s := &stage{
		shapes: newShapes(), plates: map[string]render.Material{},
		disc: mesh.Disc(24, 1), drum: mesh.Plinth(plinthHeight/plinthRadius, 0.04), marker: mesh.Ring(0.025),
		band: mesh.Band(0.3), quad: mesh.Quad(1),
	}
	var loads errgroup.Group
	for file, m := range map[string]*render.Material{
		"floor.toml": &s.floor, "plinth.toml": &s.plinth, "fitting.toml": &s.fitting,
		"sand.toml": &s.sand, "checks.toml": &s.checks, "sign.toml": &s.sign,
	} {
		loads.Go(func() (err error) {
			*m, err = library.Link(ctx, file)
			return err
		})
	}
	s.letters, err = newTypeface(textScale)
	if err := errors.Join(err, loads.Wait()); err != nil {
		return nil, err
	}
	if err := library.MergeOpen(ctx); err != nil {
		return nil, err
	}
	return s, library.Settle(ctx)
}

// arrange adds the exhibits, their plinths and the floor to a scene. The names
// turn to a camera's yaw.
func (s *stage) arrange(scene *render.Scene, exhibits []*exhibit, yaw float32) error {
	g := newGrid(len(exhibits))
	reach := 1.7*g.radius() + 2
	if err := s.shadeFloor(g, reach); err != nil {
		return err
	}
	add := func(m *mesh.Mesh, material render.Material, model mgl32.Mat4) {
		scene.Items = append(scene.Items, render.Item{Mesh: m, Material: material, Model: model})
	}
	addBackdrop := func(m *mesh.Mesh, material render.Material, model mgl32.Mat4) {
		scene.Items = append(scene.Items, render.Item{Mesh: m, Material: material, Model: model, Order: forward.Backdrop})
	}
	addBackdrop(s.disc, s.floor, placed(0, 0, 0, reach))
	for i, e := range exhibits {
		plate, err := s.plate(e.title())
		if err != nil {
			return err
		}
		foot := mgl32.Translate3D(g.place(i).Elem())
		top := foot.Mul4(mgl32.Translate3D(0, plinthHeight, 0))
		add(s.drum, s.plinth, foot.Mul4(placed(0, 0, 0, plinthRadius)))
		band := foot.Mul4(mgl32.Translate3D(0, 0.02, 0)).Mul4(mgl32.HomogRotate3DY(yaw)).
			Mul4(mgl32.Scale3D(plinthRadius*1.01, plinthHeight*0.8, plinthRadius*1.01))
		addBackdrop(s.band, plate, mgl32.Mat4(scene.Frame.ViewProjection).Mul4(band))
		if e.figure != nil {
			scene.Items = append(scene.Items, e.figure.Items(top.Mul4(standing(e.figure.Model.Bounds)))...)
			continue
		}
		shape := s.shapes[e.shape]
		add(shape.mesh, e.material, top.Mul4(shape.model))
		addAll := func(parts []part, material render.Material) {
			for _, p := range parts {
				add(p.mesh, material, top.Mul4(p.model))
			}
		}
		addAll(shape.fittings, s.fitting)
		addAll(shape.sand, s.sand)
		addAll(shape.checks, s.checks)
	}
	return nil
}

// mark puts a ring around a plinth.
func (s *stage) mark(scene *render.Scene, at mgl32.Vec3) {
	scene.Items = append(scene.Items, render.Item{Mesh: s.marker, Material: s.fitting, Model: placed(at.X(), 0.02, at.Z(), plinthRadius*1.15)})
}

func (s *stage) shadeFloor(g grid, reach float32) error {
	if g == s.arrangedFor {
		return nil
	}
	s.arrangedFor = g
	return errors.Join(
		s.floor.Set("floor.reach", reach), s.floor.Set("floor.radius", plinthRadius),
		s.floor.Set("floor.first", mgl32.Vec2{g.place(0).X(), g.place(0).Z()}), s.floor.Set("floor.pitch", mgl32.Vec2{columnPitch, rowPitch}),
		s.floor.Set("floor.columns", g.columns), s.floor.Set("floor.count", g.count),
	)
}

func (s *stage) plate(title string) (render.Material, error) {
	plate, ok := s.plates[title]
	if ok {
		return plate, nil
	}
	plate = s.sign.Another()
	s.plates[title] = plate
	return plate, plate.Set("sign.picture", s.letters.namePlate(title))
}
