package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinter/sinter/cmd/internal/render"
	"github.com/sinter/sinter/vulkan"
)

// viewer is the demo without its window: what is on show, and how it is being
// looked at. It is for one goroutine.
type viewer struct {
	renderer *render.Renderer
	gallery  *gallery
	stage    *stage
	panels   panels
	booth    *booth // nil without --inspect
	isStudio bool   // or else an environment alone gives light

	selected         int
	closeUp          bool
	yaw, pitch       float32
	distance         float32      // as a multiple of the one that fits the view
	camera           render.Orbit // glides towards goal()
	time             time.Duration
	paused, hideText bool
}

// newViewer returns once every material has loaded or failed to. If none has
// loaded, that is an error.
func newViewer(ctx context.Context, device *vulkan.Device, target vulkan.Target, o *options, textScale float32) (*viewer, error) {
	environment, err := o.ReadEnvironment(&o.inputs)
	if err != nil {
		return nil, err
	}
	var renderer *render.Renderer
	if environment != nil {
		renderer, err = render.New(device, target, environment, 1)
	} else {
		renderer, err = render.NewStudio(device, target)
	}
	if err != nil {
		return nil, err
	}
	v := &viewer{renderer: renderer, isStudio: environment == nil, pitch: 0.6, distance: 1}
	if err := v.load(ctx, o, textScale); err != nil {
		renderer.Close()
		return nil, err
	}
	if len(v.gallery.exhibits) == 1 {
		v.pitch = 0.25 // there is no row in front to look over
	}
	v.camera = v.goal()
	// Which pipelines a frame takes depends on all that is in it. Any that fails, fails again there.
	if scene, err := v.compose(o.Size); err == nil {
		_ = renderer.Warm(ctx, scene)
	}
	return v, nil
}

func (v *viewer) load(ctx context.Context, o *options, textScale float32) (err error) {
	if v.gallery, err = openGallery(ctx, v.renderer, o); err != nil {
		return err
	}
	if v.stage, err = newStage(ctx, v.renderer, o.Draw, textScale); err != nil {
		return err
	}
	if err := v.gallery.library.Settle(ctx); err != nil {
		return err
	}
	if !slices.ContainsFunc(v.gallery.exhibits, (*exhibit).drawable) {
		return v.gallery.problems()
	}
	if err := v.gallery.startRain(ctx, o); err != nil {
		return err
	}
	if err := v.gallery.library.Apply(ctx, o.Set, v.gallery.materials(), v.gallery.root); err != nil {
		return err
	}
	v.gallery.follow(ctx)
	return v.gallery.mergeFirst(ctx)
}

// goLive makes the viewer interactive.
func (v *viewer) goLive(ctx context.Context) error {
	if err := v.gallery.problems(); err != nil {
		fmt.Fprintln(os.Stderr, err)
	}
	return v.gallery.goLive(ctx)
}

func (v *viewer) close() {
	v.booth.close()
	v.gallery.close()
	v.renderer.Close()
}

func (v *viewer) selection() *exhibit { return v.gallery.exhibits[v.selected] }

func (v *viewer) step(by int) {
	count := len(v.gallery.exhibits)
	v.selected = (v.selected + by + count) % count
}

func (v *viewer) look(closeUp bool) { v.closeUp, v.distance = closeUp, 1 }

func (v *viewer) orbit(yaw, pitch float32) {
	v.yaw, v.pitch = v.yaw+yaw, mgl32.Clamp(v.pitch+pitch, 0, math.Pi/2)
}

func (v *viewer) zoom(notches float64) {
	v.distance = mgl32.Clamp(v.distance*float32(math.Pow(0.88, notches)), 0.2, 4)
}

func (v *viewer) goal() render.Orbit {
	g := newGrid(len(v.gallery.exhibits))
	o := render.Orbit{Yaw: v.yaw, Pitch: v.pitch}
	if v.closeUp || g.count == 1 {
		o.Target = g.place(v.selected).Add(mgl32.Vec3{0, 0.85, 0})
		o.HalfWidth, o.HalfHeight = 1.2, 1.3
	} else {
		// The front row is nearer, and so larger, than the middle one.
		corner := g.place(0).Mul(-1)
		o.Target = mgl32.Vec3{0, 0.55, 0.07 * corner.Z()}
		o.HalfWidth, o.HalfHeight = corner.X()+0.2*corner.Z()+1.2, 0.58*corner.Z()+1.4
	}
	o.HalfWidth, o.HalfHeight = o.HalfWidth*v.distance, o.HalfHeight*v.distance
	return o
}

// advance moves on to the next frame.
func (v *viewer) advance(elapsed time.Duration) {
	v.gallery.update()
	v.gallery.advanceRain(elapsed)
	v.serveBooth()
	v.selected = min(v.selected, len(v.gallery.exhibits)-1)
	if !v.paused {
		// Shaders take the time as a float32, which grows too coarse after some hours.
		v.time = (v.time + elapsed) % time.Hour
	}
	v.camera = v.camera.Towards(v.goal(), float32(1-math.Exp(-10*elapsed.Seconds())))
}

// record records a frame.
func (v *viewer) record(commands *vulkan.Recorder, target *vulkan.RenderTarget) error {
	var size render.Size
	size.Width, size.Height = target.Size()
	scene, err := v.compose(size)
	if err != nil {
		return err
	}
	return v.renderer.Record(commands, target, scene)
}

// compose returns what a picture of some size shows now.
func (v *viewer) compose(size render.Size) (*render.Scene, error) {
	scene := render.StudioScene(v.camera, size)
	scene.Frame.Time = float32(v.time.Seconds())
	g := newGrid(len(v.gallery.exhibits))
	near := max(3.2*v.camera.HalfHeight, 10)
	switch {
	case !v.isStudio:
		scene.SetLights()
	case near < g.radius(): // one map cannot be sharp over a large folder's floor, so it follows the camera
		v.renderer.FitShadows(scene, v.camera.Target, near)
	default:
		v.renderer.FitShadows(scene, mgl32.Vec3{}, g.radius())
	}

	err := v.stage.arrange(scene, v.gallery.exhibits, v.camera.Yaw)
	if v.gallery.live {
		if g.count > 1 && !v.hideText {
			v.stage.mark(scene, g.place(v.selected))
		}
		err = errors.Join(err, v.addPanels(scene, size))
	}
	return scene, err
}
