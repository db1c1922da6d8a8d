package main

import (
	"context"
	"errors"
	"fmt"
	"image"
	"slices"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinter/sinter/cmd/internal/render"
	"github.com/sinter/sinter/inspect"
	"github.com/sinter/sinter/materialsystem"
	"github.com/sinter/sinter/vulkan"
)

// booth draws the inspector's pictures. Its requests come from other goroutines,
// and wait for the one that draws. A nil booth has none.
type booth struct {
	device    *vulkan.Device
	like      vulkan.Target
	inspector *inspect.Inspector
	requests  chan sitting
	// canvases holds one for each size that was asked for lately.
	canvases map[image.Point]*vulkan.RenderTarget
}

// sitting is a request for a picture.
type sitting struct {
	material *materialsystem.Material
	size     image.Point
	done     chan portrait
}

type portrait struct {
	image image.Image
	err   error
}

// startInspector does nothing without an address. target is what the viewer draws into.
func (v *viewer) startInspector(address string, device *vulkan.Device, target vulkan.Target) error {
	if address == "" {
		return nil
	}
	b := &booth{device: device, like: target, requests: make(chan sitting), canvases: map[image.Point]*vulkan.RenderTarget{}}
	inspector, err := inspect.Listen(address, v.gallery.library.System, inspect.Options{Dir: v.gallery.root, Picture: b.picture})
	if err != nil {
		return err
	}
	b.inspector = inspector
	v.booth = b
	fmt.Println("inspector:", inspector.URL())
	return nil
}

func (b *booth) picture(ctx context.Context, m *materialsystem.Material, size image.Point) (image.Image, error) {
	done := make(chan portrait, 1)
	select {
	case b.requests <- sitting{m, size, done}:
		p := <-done // the goroutine that took it is drawing it
		return p.image, p.err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (b *booth) close() {
	if b != nil {
		b.inspector.Close()
		b.closeCanvases()
	}
}

func (b *booth) closeCanvases() {
	for _, canvas := range b.canvases {
		canvas.Close()
	}
	clear(b.canvases)
}

func (b *booth) canvas(size image.Point) (*vulkan.RenderTarget, error) {
	const maxCanvases = 4
	if canvas := b.canvases[size]; canvas != nil {
		return canvas, nil
	}
	if len(b.canvases) == maxCanvases {
		b.closeCanvases()
	}
	canvas, err := b.device.NewRenderTarget(vulkan.RenderTargetDesc{
		Name: "inspector", Width: size.X, Height: size.Y, Colors: b.like.Colors[:1], Depth: b.like.Depth, Samples: b.like.Samples,
	})
	if err == nil {
		b.canvases[size] = canvas
	}
	return canvas, err
}

// serveBooth draws a picture if one is wanted. It must not be called during a frame.
func (v *viewer) serveBooth() {
	if v.booth == nil {
		return
	}
	select {
	case s := <-v.booth.requests:
		v.serve(s)
	default:
	}
}

func (v *viewer) serve(s sitting) {
	var p portrait
	p.image, p.err = v.portray(s.material, s.size)
	s.done <- p
}

// portray draws a material's exhibit alone. A small picture leaves out the plinth.
func (v *viewer) portray(m *materialsystem.Material, size image.Point) (image.Image, error) {
	const largestThumbnail = 128
	i := slices.IndexFunc(v.gallery.exhibits, func(e *exhibit) bool {
		return slices.ContainsFunc(e.materials(), func(worn render.Material) bool { return worn.Material() == m })
	})
	if i < 0 || !v.gallery.exhibits[i].drawable() {
		return nil, nil
	}
	camera := render.Orbit{Target: mgl32.Vec3{0, 0.85, 0}, Yaw: v.yaw, Pitch: 0.25, HalfWidth: 1.2, HalfHeight: 1.2}
	if size.Y <= largestThumbnail {
		camera.Target[1], camera.HalfWidth, camera.HalfHeight = plinthHeight+ballRadius, 0.9, 0.9
	}
	scene := render.StudioScene(camera, render.Size{Width: size.X, Height: size.Y})
	scene.Frame.Time = float32(v.time.Seconds())
	if v.isStudio {
		v.renderer.FitShadows(scene, mgl32.Vec3{}, newGrid(1).radius())
	} else {
		scene.SetLights()
	}
	canvas, err := v.booth.canvas(size)
	if err == nil {
		err = v.stage.arrange(scene, v.gallery.exhibits[i:i+1], camera.Yaw)
	}
	if err == nil {
		err = v.renderer.Draw(canvas, scene)
	}
	if err != nil {
		return nil, err
	}
	return render.ReadPicture(canvas)
}

// inspectHeadless runs until it is stopped, or for o.Frames. With no window to
// fill, a frame only lets changes take effect.
func inspectHeadless(ctx context.Context, device *vulkan.Device, o *options) error {
	const frameTime = time.Second / 60
	target, err := render.NewCanvas(device, o.Size)
	if err != nil {
		return err
	}
	defer target.Close()
	v, err := newViewer(ctx, device, target.Target(), o, 1)
	if err != nil {
		return err
	}
	defer v.close()
	if err := errors.Join(v.goLive(ctx), v.startInspector(o.Inspect, device, target.Target())); err != nil {
		return err
	}
	ticker := time.NewTicker(frameTime)
	defer ticker.Stop()
	last := time.Now()
	for frames := 0; ctx.Err() == nil && (o.Frames == 0 || frames < o.Frames); {
		select {
		case <-ctx.Done():
		case s := <-v.booth.requests:
			v.serve(s)
		case now := <-ticker.C:
			if err := device.Submit(v.gallery.library.BeginFrame); err != nil {
				return err
			}
			v.advance(now.Sub(last))
			last = now
			frames++
		}
	}
	if o.Output == "" {
		return nil
	}
	v.gallery.live = false // a saved picture has no text on it
	if err := device.Submit(func(commands *vulkan.Recorder) error { return v.record(commands, target) }); err != nil {
		return err
	}
	return v.save(o, target)
}
