//go:build peers

package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/sinter/sinter/assets"
	"github.com/sinter/sinter/cmd/internal/render"
	"github.com/sinter/sinter/materialsystem"
	"github.com/sinter/sinter/materialsystem/material"
	"github.com/sinter/sinter/shaders"
	"github.com/sinter/sinter/vulkan"
)

// A stack is one of the bases, rust, which calls the library that is edited, and some of the others.
var (
	baseLayers  = []string{"pbr", "solid", "triplanar"}
	otherLayers = []string{"snow", "wetness", "clearcoat", "rim", "sheen", "toon", "wind", "flipbook"}
)

// stackFiles returns the texts of some materials that all differ, out of a dozen layers.
func stackFiles(count int) (texts []string) {
	random := rand.New(rand.NewPCG(1, 2))
	for len(texts) < count {
		layers := []string{"rust"}
		for _, i := range random.Perm(len(otherLayers))[:1+random.IntN(3)] {
			layers = slices.Insert(layers, random.IntN(len(layers)+1), otherLayers[i])
		}
		text := "template = 'sinter/lit'\nlibraries = ['noise.glsl']\n"
		for _, layer := range slices.Insert(layers, 0, baseLayers[random.IntN(len(baseLayers))]) {
			text += fmt.Sprintf("[[layer]]\nshader = 'sinter/%s'\n", layer)
		}
		if !slices.Contains(texts, text) {
			texts = append(texts, text)
		}
	}
	return texts
}

// onIndexingStand is onStand on the newer lavapipe, unless the usual device has descriptor indexing.
func onIndexingStand(suite func(*stand) error) error {
	errNoIndexing := errors.New("the device has no descriptor indexing")
	ifIndexing := func(s *stand) error {
		if !s.device.CanIndexTextures() {
			return errNoIndexing
		}
		return suite(s)
	}
	if err := onStand(vulkan.Config{}, ifIndexing); !errors.Is(err, errNoIndexing) {
		return err
	}
	manifests, err := filepath.Glob(filepath.Join(os.Getenv("SINTER_TOOLS"), "share/vulkan/icd.d/lvp_icd*.json"))
	if len(manifests) == 0 {
		return errors.Join(err, errNoIndexing)
	}
	const variable = "VK_ICD_FILENAMES"
	if before, isSet := os.LookupEnv(variable); isSet {
		defer os.Setenv(variable, before)
	} else {
		defer os.Unsetenv(variable)
	}
	os.Setenv(variable, manifests[0])
	return onStand(vulkan.Config{}, ifIndexing)
}

// stackTimes is how long each step took in one way, the driver's time included.
type stackTimes struct {
	firstFrame, edit, newStack, frame time.Duration
	// created counts the pipelines for the new stack.
	created int
}

// Stacks times many stacks of layers, merged and with a pipeline each. lavapipe
// makes machine code at a pipeline's first draw, so each step ends with a frame.
func (b *bench) Stacks() error {
	for _, count := range []int{10, 100} {
		size := fmt.Sprint(count, " stacks of a dozen layers")
		if !b.wants(row{"merged", "Go", size}) {
			continue
		}
		times := map[materialsystem.Way]stackTimes{}
		err := onIndexingStand(func(s *stand) (err error) {
			for _, way := range []materialsystem.Way{materialsystem.Merged, materialsystem.Bound} {
				fmt.Fprintln(os.Stderr, "timing", size, way)
				err = errors.Join(err, s.inWorkshop(render.Size{Width: 160, Height: 100}, func(w *workshop) (err error) {
					times[way], err = w.timeStacks(filepath.Join(b.scratch, "stacks", size, way.String()), way, count)
					return err
				}))
			}
			return err
		})
		if err != nil {
			return err
		}
		b.addStackRows(size, count == 100, times[materialsystem.Merged], times[materialsystem.Bound])
	}
	return nil
}

func (b *bench) addStackRows(size string, hasTargets bool, merged, bound stackTimes) {
	var goal target
	if hasTargets {
		goal = faster(15)
	}
	add := func(step string, ours, theirs time.Duration, t target) {
		b.results = append(b.results, timeRatio(row{"merged: " + step, "Go", size}, ours.Seconds(), "bound", theirs.Seconds(), t))
	}
	add("from loading to the first frame", merged.firstFrame, bound.firstFrame, goal)
	add("a library's edit, save to pixel", merged.edit, bound.edit, goal)
	// lavapipe also draws on the processor, which a GPU would not leave it to do.
	add("to the first frame, less any frame's time", merged.firstFrame-merged.frame, bound.firstFrame-bound.frame, goal)
	add("save to pixel, less any frame's time", merged.edit-merged.frame, bound.edit-bound.frame, goal)
	add("a new stack, from loading to its frame", merged.newStack, bound.newStack, target{})
	b.results = append(b.results, result{
		row: row{"merged: a new stack", "Go", size}, target: "no pipeline", missed: merged.created != 0,
		ours: fmt.Sprintf("%d pipelines; any frame takes %s", merged.created, seconds(merged.frame.Seconds())),
	})
}

func (w *workshop) timeStacks(dir string, way materialsystem.Way, count int) (t stackTimes, err error) {
	ctx := context.Background()
	names, err := w.writeStacks(dir, count+1)
	if err != nil {
		return t, err
	}
	unseen := names[count]
	names = names[:count]
	options := materialsystem.Options{Way: way, Compiler: w.compiler, OnEvent: func(e materialsystem.Event) { w.event = &e }}
	w.library, err = w.renderer.Open(os.DirFS(dir), options)
	if err != nil {
		return t, err
	}
	timed := func(took *time.Duration, step func() error) {
		if err != nil {
			return
		}
		start := time.Now()
		err = step()
		if err == nil {
			err = w.draw()
		}
		*took = time.Since(start)
	}
	timed(&t.firstFrame, func() error { return errors.Join(w.merge(names), w.show(names)) })
	timed(&t.frame, func() error { return w.library.Watch(dir) })
	timed(&t.frame, func() error { return nil })
	timed(&t.edit, w.saveAndWait)
	before := w.library.Stats().PipelinesCreated
	timed(&t.newStack, func() error {
		m, err := w.library.Load(ctx, unseen)
		w.scene.Items[0].Material = m
		return err
	})
	t.created = w.library.Stats().PipelinesCreated - before
	return t, err
}

func (w *workshop) writeStacks(dir string, count int) (names []string, err error) {
	w.dir = dir
	w.noise, err = shaders.FS.ReadFile("sinter/noise.glsl")
	if err != nil {
		return nil, err
	}
	err = errors.Join(os.MkdirAll(dir, 0o755), w.save())
	for i, text := range stackFiles(count) {
		names = append(names, fmt.Sprintf("m%d.toml", i))
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, names[i]), []byte(text), 0o644))
	}
	return names, err
}

// merge does nothing unless the library's way merges.
func (w *workshop) merge(names []string) error {
	if w.library.Way() < materialsystem.Merged {
		return nil
	}
	return w.library.Merge(context.Background(), materialsystem.MergeDesc{Files: names})
}

// saveAndWait edits the library, and returns once the watcher's reload has taken effect.
func (w *workshop) saveAndWait() error {
	w.event = nil
	if err := w.save(); err != nil {
		return err
	}
	for w.event == nil {
		time.Sleep(time.Millisecond)
		if err := w.device.Submit(w.library.BeginFrame); err != nil {
			return err
		}
	}
	return w.event.Err
}

// Ways times a frame in each way, once its pipelines are there.
func (b *bench) Ways() error {
	gallery, err := material.Find(assets.FS, "gallery")
	if err != nil {
		return err
	}
	return onIndexingStand(func(s *stand) error {
		return errors.Join(
			b.compareWays(s, "the gallery", func(w *workshop, options materialsystem.Options) (names []string, err error) {
				w.library, err = w.renderer.Open(assets.FS, options)
				return gallery, err
			}),
			b.compareWays(s, "12 stacks of a dozen layers", func(w *workshop, options materialsystem.Options) ([]string, error) {
				names, err := w.writeStacks(filepath.Join(b.scratch, "ways"), 12)
				if err != nil {
					return nil, err
				}
				options.Compiler = w.compiler
				w.library, err = w.renderer.Open(os.DirFS(w.dir), options)
				return names, err
			}))
	})
}

// compareWays takes a function that opens a workshop's library, and returns the materials to show.
func (b *bench) compareWays(s *stand, size string, open func(*workshop, materialsystem.Options) ([]string, error)) error {
	if !b.wants(row{"a frame", "Go", size}) {
		return nil
	}
	ways := []materialsystem.Way{materialsystem.Bound, materialsystem.Table, materialsystem.Merged}
	var frames []side
	var prepare func(*workshop) error
	prepare = func(w *workshop) error {
		names, err := open(w, materialsystem.Options{Way: ways[len(frames)]})
		if err != nil {
			return err
		}
		if err := errors.Join(w.merge(names), w.show(names)); err != nil {
			return err
		}
		frames = append(frames, call(w.draw))
		if len(frames) < len(ways) { // they must all be open at once, to take turns
			return s.inWorkshop(wayFrameSize, prepare)
		}
		times, err := b.medians(frames...)
		if err != nil {
			return err
		}
		b.results = append(b.results,
			timeRatio(row{"a frame: table", "Go", size}, times[1], "bound", times[0], within(1.15)),
			timeRatio(row{"a frame: merged", "Go", size}, times[2], "bound", times[0], within(2)))
		return nil
	}
	return s.inWorkshop(wayFrameSize, prepare)
}

var wayFrameSize = render.Size{Width: 1280, Height: 800}
