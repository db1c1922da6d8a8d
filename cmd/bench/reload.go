//go:build peers

package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinter/sinter/assets"
	"github.com/sinter/sinter/cmd/internal/mesh"
	"github.com/sinter/sinter/cmd/internal/render"
	"github.com/sinter/sinter/internal/vk"
	"github.com/sinter/sinter/materialsystem"
	"github.com/sinter/sinter/materialsystem/material"
	"github.com/sinter/sinter/shaders"
	"github.com/sinter/sinter/vulkan"
)

// workshop is lit materials, each with its own code, that all call one library in a folder.
type workshop struct {
	*stand
	renderer *render.Renderer
	canvas   *vulkan.RenderTarget
	library  *render.Library
	scene    *render.Scene
	dir      string
	noise    []byte
	edits    int
	event    *materialsystem.Event // the last
}

// inWorkshop runs a suite on a renderer with a canvas of some size.
func (s *stand) inWorkshop(size render.Size, suite func(*workshop) error) (err error) {
	w := &workshop{stand: s, scene: render.StudioScene(render.Orbit{HalfWidth: 5.2, HalfHeight: 3.2}, size)}
	if w.canvas, err = render.NewCanvas(s.device, size); err != nil {
		return err
	}
	defer w.canvas.Close()
	if w.renderer, err = render.NewStudio(s.device, w.canvas.Target()); err != nil {
		return err
	}
	defer w.renderer.Close()
	return suite(w)
}

// show loads materials onto balls in a grid.
func (w *workshop) show(names []string) error {
	ball, columns := mesh.Sphere(), int(math.Ceil(math.Sqrt(1.6*float64(len(names)))))
	for i, name := range names {
		m, err := w.library.Load(context.Background(), name)
		if err != nil {
			return err
		}
		scale := 5 / float32(columns)
		place := mgl32.Translate3D(scale*float32(2*(i%columns)+1)-5, 3.1-scale*float32(2*(i/columns)+1), 0)
		w.scene.Items = append(w.scene.Items, render.Item{Mesh: ball, Material: m, Model: place.Mul4(mgl32.Scale3D(0.8*scale, 0.8*scale, 0.8*scale))})
	}
	return w.library.Settle(context.Background())
}

func (w *workshop) draw() error { return w.renderer.Draw(w.canvas, w.scene) }

func (w *workshop) stock(dir string, materials int) (err error) {
	if w.noise, err = shaders.FS.ReadFile("sinter/noise.glsl"); err != nil {
		return err
	}
	w.dir = dir
	err = errors.Join(os.MkdirAll(dir, 0o755), w.save())
	extras, names := []string{"snow", "wetness", "clearcoat", "rim", "solid"}, make([]string, materials)
	for i := range names {
		text := "template = 'sinter/lit'\nlibraries = ['noise.glsl']\n"
		for _, l := range layered("", "", "pbr", "rust", extras[i%5], extras[i/5%5], extras[i/25%5]).Layers {
			text += fmt.Sprintf("[[layer]]\nname = '%s'\nshader = '%s'\n", l.Name, l.Shader)
		}
		names[i] = fmt.Sprintf("m%d.toml", i)
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, names[i]), []byte(text), 0o644))
	}
	if err != nil {
		return err
	}
	options := materialsystem.Options{Compiler: w.compiler, OnEvent: func(e materialsystem.Event) { w.event = &e }}
	if w.library, err = w.renderer.Open(os.DirFS(dir), options); err != nil {
		return err
	}
	return w.show(names)
}

// edited returns the library with a new constant in a function that every material reaches.
func (w *workshop) edited() []byte {
	w.edits++
	return bytes.Replace(w.noise, []byte("0x8da6b343u"), fmt.Appendf(nil, "%du", 2*w.edits+1), 1)
}

func (w *workshop) save() error {
	return os.WriteFile(filepath.Join(w.dir, "noise.glsl"), w.edited(), 0o644)
}

func (w *workshop) linked() (all []*material.Material) {
	for _, item := range w.scene.Items {
		all = append(all, item.Material.Material().Linked())
	}
	return all
}

const toPixel, toDriver = "reload, save to pixel", "reload, up to the driver"

// Reload times an edit to a library that 1 and 100 materials use.
func (b *bench) Reload() error {
	// While it is set, each pipeline's first call to the driver is refused, which
	// leaves all of our own work and none of the driver's.
	var stopAtDriver atomic.Bool
	var config vulkan.Config
	vk.SeamsOf(&config).Fail = func(command string) vk.Result {
		if stopAtDriver.Load() && command == "vkCreateShaderModule" {
			return vk.ERROR_OUT_OF_DEVICE_MEMORY
		}
		return 0
	}
	return onStand(config, func(s *stand) error {
		frame := sync.OnceValues(func() (time.Duration, error) { return b.galleryFrame(s) })
		var err error
		for _, n := range []int{1, 100} {
			size := fmt.Sprint(n, " materials")
			if n == 1 {
				size = "1 material"
			}
			if err != nil || !b.wants(row{toPixel, "Go", size}) && !b.wants(row{toDriver, "Go", size}) {
				continue
			}
			err = s.inWorkshop(render.Size{Width: 160, Height: 100}, func(w *workshop) error {
				if err := w.stock(filepath.Join(b.scratch, "reload", size), n); err != nil {
					return err
				}
				before := w.linked()
				if err := b.saveToPixel(w, size, frame); err != nil {
					return err
				}
				stopAtDriver.Store(true)
				defer stopAtDriver.Store(false)
				return b.upToTheDriver(w, size, before)
			})
		}
		return err
	})
}

// galleryFrame returns the time of a frame of the gallery's materials at the demo's size.
func (b *bench) galleryFrame(s *stand) (frame time.Duration, err error) {
	err = s.inWorkshop(render.Size{Width: 1280, Height: 800}, func(w *workshop) error {
		names, err := material.Find(assets.FS, "gallery")
		if err != nil {
			return err
		}
		if w.library, err = w.renderer.Open(assets.FS, materialsystem.Options{}); err != nil {
			return err
		}
		if err := errors.Join(w.show(names), w.draw()); err != nil { // the first frame compiles
			return err
		}
		times, err := b.medians(call(w.draw))
		if err == nil {
			frame = time.Duration(times[0] * float64(time.Second))
		}
		return err
	})
	return frame, err
}

// saveToPixel follows one save through the watcher to the frame that shows it.
func (b *bench) saveToPixel(w *workshop, size string, galleryFrame func() (time.Duration, error)) error {
	if err := errors.Join(w.library.Watch(w.dir), w.library.Settle(context.Background())); err != nil {
		return err
	}
	w.event = nil
	start := time.Now()
	if err := w.save(); err != nil {
		return err
	}
	// The whole of an empty frame, so that the uploads and destroying the old pipelines count.
	var onRenderThread time.Duration
	for w.event == nil {
		time.Sleep(time.Millisecond)
		began := time.Now()
		if err := w.device.Submit(w.library.BeginFrame); err != nil {
			return err
		}
		onRenderThread = time.Since(began)
	}
	if !b.wants(row{toPixel, "Go", size}) {
		return w.event.Err
	}
	drawing := time.Now() // lavapipe compiles most of a pipeline at its first draw
	if err := errors.Join(w.event.Err, w.draw()); err != nil {
		return err
	}
	t := w.event.Times
	for _, step := range []struct {
		name string
		took time.Duration
	}{
		{"", time.Since(start)}, {": the save settling", t.Settle}, {": compiling and linking", t.Build},
		{": the driver creating pipelines", t.Create}, {": the driver's first frame with them", time.Since(drawing)},
	} {
		b.figure(row{toPixel + step.name, "Go", size}, seconds(step.took.Seconds()), "", true)
	}
	frame, err := galleryFrame()
	if err != nil {
		return err
	}
	share := 100 * onRenderThread.Seconds() / frame.Seconds()
	b.figure(row{toPixel + ": on the render thread", "Go", size},
		fmt.Sprintf("%s, %.2f%% of a gallery frame", seconds(onRenderThread.Seconds()), share), "under 5%", share < 5)
	return nil
}

// upToTheDriver times everything from the news of a save to the pipelines' driver calls.
func (b *bench) upToTheDriver(w *workshop, size string, before []*material.Material) error {
	peerCompiler, err := loadShaderc()
	if err != nil {
		return err
	}
	var whole []wholeShader
	for i, m := range w.linked() {
		stages, err := changedStages(material.Overlay(shaders.FS, os.DirFS(w.dir)), before[i], m)
		if err != nil {
			return err
		}
		whole = append(whole, stages...)
	}
	ours := selfTimed(func() (time.Duration, error) {
		text, start := w.edited(), time.Now()
		w.library.Changed(material.Change{Path: "noise.glsl", Data: text})
		err := w.library.Wait(context.Background())
		took := time.Since(start)
		if err = errors.Join(err, w.device.Submit(w.library.BeginFrame)); err == nil && (w.event.Links != len(whole) || !errors.Is(w.event.Err, vulkan.ErrOutOfMemory)) {
			err = fmt.Errorf("the reload did not reach the driver with %d stages: %+v", len(whole), w.event)
		}
		return took, err
	})
	goal := target{} // for one material, compiling the library is most of our time
	if len(before) > 1 {
		goal = faster(20)
	}
	return b.compare(row{toDriver, "Go", size}, ours,
		peer{"shaderc, whole", peerCompiler.compilingAll(whole, 1), goal},
		peer{"shaderc, whole, on all cores", peerCompiler.compilingAll(whole, runtime.GOMAXPROCS(0)), target{}})
}
