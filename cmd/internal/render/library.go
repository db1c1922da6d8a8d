package render

import (
	"context"
	"fmt"
	"io/fs"
	"path"
	"strings"
	"sync/atomic"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinter/sinter/forward"
	"github.com/sinter/sinter/internal/gltffile"
	"github.com/sinter/sinter/materialsystem"
	"github.com/sinter/sinter/materialsystem/material"
)

// Library is the materials of one file system. It closes with its renderer.
type Library struct {
	*materialsystem.System
	renderer *Renderer
	passes   []*materialsystem.Pass
	// awaitsMerge says that the way has merged pipelines, and no layers for them yet.
	awaitsMerge atomic.Bool
}

// Open returns a library whose materials r can draw.
func (r *Renderer) Open(fsys fs.FS, options materialsystem.Options) (*Library, error) {
	options.Templates = withLinesAndPoints(options.Templates)
	system, err := materialsystem.New(r.device, fsys, options)
	if err != nil {
		return nil, err
	}
	l := &Library{System: system, renderer: r, passes: r.forward.Attach(system)}
	l.awaitsMerge.Store(options.Way >= materialsystem.Merged)
	r.libraries = append(r.libraries, l)
	return l, nil
}

// Material is an instance of one of a library's materials.
type Material struct {
	*materialsystem.Instance
	// Definition links the material again from its files, with what [Library.Apply] has set.
	Definition *material.Definition
}

// Another returns a new instance of the same material.
func (m Material) Another() Material { return Material{m.Material().NewInstance(), m.Definition} }

// Kind is a kind of file that the viewer shows.
type Kind int

// The kinds.
const (
	MaterialFile Kind = iota // a .toml file, or MODEL.glb#NAME
	LayerFile
	ModelFile
)

// KindOf refuses the name of a main module, a folder or anything else that cannot be shown.
func KindOf(name string) (Kind, error) {
	_, _, isInModel := gltffile.Cut(name)
	extension := strings.ToLower(path.Ext(name))
	switch {
	case isInModel || extension == ".toml":
		return MaterialFile, nil
	case gltffile.IsModel(name):
		return ModelFile, nil
	case extension == ".glsl" || extension == ".spv" || IsBuiltIn(name):
		return LayerFile, nil
	}
	return 0, fmt.Errorf("%s: it is not a material (.toml), a layer (.glsl or .spv) or a model (.glb or .gltf); see docs/materials.md", name)
}

// IsBuiltIn reports whether a name is like that of a built-in layer, such as sinter/rust.
func IsBuiltIn(name string) bool { return path.Dir(name) == "sinter" && path.Ext(name) == "" }

// Link loads a material, or a lone layer on sinter/lit, and creates no pipelines.
func (l *Library) Link(ctx context.Context, name string) (Material, error) {
	kind, _ := KindOf(name)
	if kind == LayerFile {
		return l.define(ctx, material.Definition{Name: name, Template: litTemplate, Layers: []material.Layer{{Shader: name}}})
	}
	loaded, err := l.System.Load(ctx, name)
	if err != nil {
		return Material{}, err
	}
	return checked(loaded, material.Definition{Name: name, Extends: name})
}

func (l *Library) define(ctx context.Context, definition material.Definition) (Material, error) {
	loaded, err := l.System.Link(ctx, definition)
	if err != nil {
		return Material{}, err
	}
	return checked(loaded, definition)
}

func checked(loaded *materialsystem.Material, definition material.Definition) (Material, error) {
	m := Material{loaded.NewInstance(), &definition}
	err := m.Check()
	if err != nil {
		loaded.Close()
		return Material{}, err
	}
	return m, nil
}

// Load is [Library.Link], and creates the material's pipelines for a plain mesh.
// Goroutines may call it at once.
func (l *Library) Load(ctx context.Context, name string) (Material, error) {
	m, err := l.Link(ctx, name)
	if err != nil {
		return Material{}, err
	}
	// Only the renderer knows which passes a template adds. It asks a mesh for nothing but its inputs.
	alone := &forward.Scene{Objects: []forward.Object{{Mesh: new(forward.Mesh), Instance: m.Instance}}}
	alone.Frame.ShadowViewProjection = mgl32.Ident4()
	err = l.renderer.forward.Warm(ctx, alone)
	if err != nil {
		m.Material().Close()
		return Material{}, err
	}
	return m, nil
}

// LoadAsync returns a material that is not drawn until it has loaded in the
// background. Failures arrive as events.
func (l *Library) LoadAsync(name string) Material {
	return Material{l.System.LoadAsync(name, nil, l.passesToWarm()...).NewInstance(), &material.Definition{Name: name, Extends: name}}
}

// Settle waits for the library's background work, and makes it take effect.
// It must not be called during a frame.
func (l *Library) Settle(ctx context.Context) error {
	err := l.Wait(ctx)
	if err != nil {
		return err
	}
	return l.renderer.device.Submit(l.BeginFrame)
}

// Check says why the viewer cannot draw a loaded material, if it cannot.
func (m Material) Check() error {
	linked := m.Material().Linked()
	if linked == nil {
		return nil
	}
	return forward.Check(linked)
}

// Undrawn names the passes of a loaded material that the viewer leaves out.
func (m Material) Undrawn() []error {
	linked := m.Material().Linked()
	if linked == nil {
		return nil
	}
	return forward.Undrawn(linked)
}
