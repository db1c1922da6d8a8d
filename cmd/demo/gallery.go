package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/sinter/sinter/cmd/internal/render"
	"github.com/sinter/sinter/cmd/internal/spirvval"
	"github.com/sinter/sinter/glsl"
	"github.com/sinter/sinter/materialsystem"
	"github.com/sinter/sinter/materialsystem/material"
)

// exhibit is one material on show.
type exhibit struct {
	file     string
	material render.Material
	shape    shapeKind
	// switched holds the layers that a key has set otherwise than the file does.
	switched []material.Layer
}

func stem(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }

func (e *exhibit) title() string { return strings.ReplaceAll(stem(e.file), "_", " ") }

func (e *exhibit) drawable() bool {
	return e.material.Material().Linked() != nil && e.material.Check() == nil
}

// layers returns the layers as they are drawn now.
func (e *exhibit) layers() []material.Layer {
	if linked := e.material.Material().Linked(); linked != nil {
		return linked.Definition().Layers
	}
	return nil
}

// gallery is the materials on show, kept in step with their files. It is for the
// goroutine that draws; what it does in the background comes back through results.
type gallery struct {
	fsys     fs.FS
	root     string // the folder that fsys shows, if it is one
	shown    string // a file or a folder of fsys
	library  *render.Library
	exhibits []*exhibit // never empty

	live       bool
	loadErr    error
	switchErr  error
	lastReload string

	jobs       chan func(context.Context) (result func())
	results    chan func()
	stop       context.CancelFunc
	background sync.WaitGroup
}

// openGallery starts loading the materials at a path, or the built-in ones if it is empty.
func openGallery(renderer *render.Renderer, location string) (g *gallery, err error) {
	g = &gallery{shown: ".", stop: func() {}}
	options := materialsystem.Options{OnEvent: g.note}
	if location == "" {
		g.fsys, err = galleryFiles()
	} else if g.root, g.shown, err = material.Locate(location, ""); err == nil {
		g.fsys = os.DirFS(g.root)
		validator := new(spirvval.Validator)
		options.ValidateCompiled = validator.Compiled
		options.Validate = validator.Linked
		if compiler, err := glsl.New(glsl.Options{}); err == nil {
			options.Compiler = compiler
		} else {
			fmt.Fprintln(os.Stderr, "only compiled modules can be loaded:", err)
		}
	}
	if err != nil {
		return nil, err
	}
	files, err := g.list()
	if err != nil {
		return nil, err
	}
	if len(files) == 0 {
		return nil, fmt.Errorf("%s: it holds no material: no .toml file that names a template or extends another", location)
	}
	if g.library, err = renderer.Open(g.fsys, options); err != nil {
		return nil, err
	}
	g.add(files)
	return g, nil
}

func (g *gallery) list() ([]string, error) {
	if info, err := fs.Stat(g.fsys, g.shown); err != nil || !info.IsDir() {
		return []string{g.shown}, cmp.Or(err, render.CheckFileName(filepath.Join(g.root, g.shown)))
	}
	return material.Find(g.fsys, g.shown)
}

// add puts the files that are not on show yet after those that are.
func (g *gallery) add(files []string) {
	slices.SortStableFunc(files, func(a, b string) int { return placeOf(a) - placeOf(b) })
	for _, file := range files {
		if !slices.ContainsFunc(g.exhibits, func(e *exhibit) bool { return e.file == file }) {
			g.exhibits = append(g.exhibits, &exhibit{file: file, material: g.library.LoadAsync(file), shape: shapeOf(file)})
		}
	}
}

// removeDeleted keeps the last exhibit, so that there is always one to select.
func (g *gallery) removeDeleted() {
	for i, e := range slices.Backward(g.exhibits) {
		if _, err := fs.Stat(g.fsys, e.file); errors.Is(err, fs.ErrNotExist) && len(g.exhibits) > 1 {
			e.material.Material().Close()
			g.exhibits = slices.Delete(g.exhibits, i, i+1)
		}
	}
}

func (g *gallery) note(event materialsystem.Event) {
	g.loadErr = event.Err
	if len(event.Reloaded) > 0 {
		g.switchErr, g.lastReload = nil, ""
	}
	if len(event.Reloaded) > 0 && event.Compiles > 0 {
		g.lastReload = fmt.Sprintf("reloaded: %d compiled, %d linked, %d new pipelines", event.Compiles, event.Links, event.Pipelines)
	}
	if g.live && event.Err != nil {
		fmt.Fprintln(os.Stderr, event.Err)
	}
}

// problems returns all that keeps a material from being drawn as its files say.
func (g *gallery) problems() error {
	all := []error{g.loadErr, g.switchErr}
	for _, e := range g.exhibits {
		all = append(all, e.material.Check())
	}
	return errors.Join(all...)
}

// goLive starts following the files and the keys.
func (g *gallery) goLive(ctx context.Context) error {
	if g.root != "" {
		if err := g.library.Watch(g.root); err != nil {
			return err
		}
	}
	g.live, g.jobs, g.results = true, make(chan func(context.Context) func(), 64), make(chan func())
	ctx, g.stop = context.WithCancel(ctx)
	g.background.Go(func() {
		// The system watches the files that its materials use, which a new material's is not.
		ticker := time.NewTicker(time.Second)
		defer ticker.Stop()
		for ctx.Err() == nil {
			var result func()
			select {
			case job := <-g.jobs:
				result = job(ctx)
			case <-ticker.C:
				files, _ := g.list() // a folder that is being replaced is listed next time
				result = func() { g.add(files); g.removeDeleted() }
			case <-ctx.Done():
			}
			select {
			case g.results <- result:
			case <-ctx.Done():
			}
		}
	})
	return nil
}

// update takes in what the background has finished.
func (g *gallery) update() {
	select {
	case result := <-g.results:
		if result != nil {
			result()
		}
	default:
	}
}

// switchLayer turns a layer off or on. The window goes on drawing while the new
// combination is linked.
func (g *gallery) switchLayer(e *exhibit, index int) {
	layers := e.layers()
	if index >= len(layers) || len(g.jobs) == cap(g.jobs) {
		return
	}
	layer := layers[index]
	switch i := slices.IndexFunc(e.switched, func(l material.Layer) bool { return l.Name == layer.Name }); {
	case i >= 0:
		e.switched = slices.Delete(e.switched, i, i+1)
	case layer.Disabled:
		e.switched = append(e.switched, material.Layer{Name: layer.Name})
	default: // with its shader, this stays valid if the file loses the layer
		e.switched = append(e.switched, material.Layer{Name: layer.Name, Shader: layer.Shader, Disabled: true})
	}
	definition := material.Definition{Name: e.file, Extends: e.file, Layers: slices.Clone(e.switched)}
	g.jobs <- func(ctx context.Context) func() {
		err := e.material.Material().Redefine(ctx, definition)
		return func() { g.switchErr = err }
	}
}

func (g *gallery) close() {
	g.stop()
	g.background.Wait()
}
