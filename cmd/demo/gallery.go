package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/sinter/sinter/cmd/internal/mesh"
	"github.com/sinter/sinter/cmd/internal/render"
	"github.com/sinter/sinter/cmd/internal/spirvval"
	"github.com/sinter/sinter/internal/gltffile"
	"github.com/sinter/sinter/internal/output"
	"github.com/sinter/sinter/materialsystem"
	"github.com/sinter/sinter/materialsystem/material"
)

// exhibit is one material on show.
type exhibit struct {
	file     string
	material render.Material
	shape    shapeKind
	// figure, if there is one, is shown instead of the shape.
	figure *render.Figure
	// switched holds the layers that a key has set otherwise than the file does.
	switched []material.Layer
}

func stem(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }

func (e *exhibit) title() string {
	file, _, _ := gltffile.Cut(e.file)
	return strings.ReplaceAll(stem(file)+strings.TrimPrefix(e.file, file), "_", " ")
}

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
	exhibits []*exhibit  // never empty
	model    *mesh.Model // that of --mesh, or nil
	inputs   *output.Inputs
	rain     rain
	merging  merging

	// hasNews says that something has loaded or reloaded since follow.
	hasNews   bool
	figureErr error
	warned    map[string]bool

	live       bool
	loadErr    error
	switchErr  error
	lastReload string

	jobs       chan func(context.Context) (result func())
	results    chan func()
	stop       context.CancelFunc
	background sync.WaitGroup
}

// openGallery starts loading what is at the options' path, or the built-in materials if that is empty.
func openGallery(ctx context.Context, renderer *render.Renderer, o *options) (g *gallery, err error) {
	g = &gallery{shown: ".", stop: func() {}, inputs: &o.inputs, hasNews: true, warned: map[string]bool{}}
	g.model, err = o.ReadMesh(g.inputs)
	if err != nil {
		return nil, err
	}
	location := o.Path
	isBuiltIn := render.IsBuiltIn(location) && !isFolder(location)
	if isBuiltIn {
		location = "."
	}
	options := materialsystem.Options{OnEvent: g.note, Way: o.Draw}
	if location == "" {
		g.fsys, err = galleryFiles()
	} else if g.root, g.shown, err = material.Locate(location, ""); err == nil {
		g.fsys = os.DirFS(g.root)
		validator := new(spirvval.Validator)
		options.ValidateCompiled = validator.Compiled
		options.Validate = validator.Linked
		options.Compiler, err = o.compilerFor(g.root)
	}
	if err != nil {
		return nil, err
	}
	if isBuiltIn {
		g.shown = o.Path
	}
	if g.library, err = renderer.Open(g.fsys, options); err != nil {
		return nil, err
	}
	if o.Path == "" || isFolder(o.Path) {
		return g, g.addFolder(o.Path)
	}
	kind, err := render.KindOf(o.Path)
	switch {
	case err != nil:
	case kind == render.LayerFile:
		err = g.addLayer(ctx)
	case kind == render.ModelFile:
		err = g.addModel(ctx)
	default:
		g.add([]string{g.shown})
	}
	return g, err
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func (g *gallery) addFolder(location string) error {
	files, err := g.list()
	if err != nil {
		return err
	}
	if len(files) == 0 {
		return fmt.Errorf("%s: it holds no material: no .toml file that names a template or extends another", location)
	}
	g.add(files)
	return nil
}

// list returns the materials of the folder that is shown, or none if a file is.
func (g *gallery) list() ([]string, error) {
	if info, err := fs.Stat(g.fsys, g.shown); err != nil || !info.IsDir() {
		return nil, err
	}
	return material.Find(g.fsys, g.shown)
}

// add puts the files that are not on show yet after those that are.
func (g *gallery) add(files []string) {
	slices.SortStableFunc(files, func(a, b string) int { return placeOf(a) - placeOf(b) })
	for _, file := range files {
		if !slices.ContainsFunc(g.exhibits, func(e *exhibit) bool { return e.file == file }) {
			g.exhibits = append(g.exhibits, g.newExhibit(file, g.library.LoadAsync(file)))
		}
	}
}

// removeDeleted keeps the last exhibit, so that there is always one to select.
func (g *gallery) removeDeleted() {
	for i, e := range slices.Backward(g.exhibits) {
		if _, err := fs.Stat(g.fsys, e.file); errors.Is(err, fs.ErrNotExist) && len(g.exhibits) > 1 {
			e.close()
			g.exhibits = slices.Delete(g.exhibits, i, i+1)
		}
	}
}

func (g *gallery) note(event materialsystem.Event) {
	g.loadErr = event.Err
	g.hasNews = true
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
	all := []error{g.loadErr, g.switchErr, g.figureErr}
	for _, m := range g.materials() {
		all = append(all, m.Check())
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
	g.follow(context.Background())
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
	if g.rain.stacks && layer.Name == rainLayer { // it has a key of its own
		g.switchRain()
		return
	}
	switch i := slices.IndexFunc(e.switched, func(l material.Layer) bool { return l.Name == layer.Name }); {
	case i >= 0:
		e.switched = slices.Delete(e.switched, i, i+1)
	case layer.Disabled:
		e.switched = append(e.switched, material.Layer{Name: layer.Name})
	default: // with its shader, this stays valid if the file loses the layer
		e.switched = append(e.switched, material.Layer{Name: layer.Name, Shader: layer.Shader, Disabled: true})
	}
	g.redefine(e.material, e.definitionOf(e.material))
}

// definitionOf returns one of the exhibit's materials with the layers that keys have switched.
func (e *exhibit) definitionOf(m render.Material) material.Definition {
	definition := *m.Definition
	switch {
	case m.Instance != e.material.Instance:
	case definition.Extends != "":
		definition.Layers = slices.Concat(e.switched, definition.Layers)
	default: // a lone layer, which no file stacks
		definition.Layers = slices.Clone(definition.Layers)
		definition.Layers[0].Disabled = len(e.switched) > 0
	}
	return definition
}

// redefine links in the background. There must be room for the job.
func (g *gallery) redefine(m render.Material, definition material.Definition) {
	g.jobs <- func(ctx context.Context) func() {
		err := m.Material().Redefine(ctx, definition)
		return func() { g.switchErr = err }
	}
}

func (g *gallery) close() {
	g.stop()
	g.background.Wait()
}
