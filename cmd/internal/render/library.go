package render

import (
	"context"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/sinter/sinter/materialsystem"
	"github.com/sinter/sinter/shaders/scene"
)

// Library is the materials of one file system. It closes with its renderer.
type Library struct {
	*materialsystem.System
	renderer       *Renderer
	forward, depth *materialsystem.Pass
}

// Open returns a library whose materials r can draw.
func (r *Renderer) Open(fsys fs.FS, options materialsystem.Options) (*Library, error) {
	system, err := materialsystem.New(r.device, fsys, options)
	if err != nil {
		return nil, err
	}
	l := &Library{
		System: system, renderer: r,
		forward: system.NewPass(materialsystem.PassDesc{Name: scene.ForwardPass, Target: r.target, Vertex: VertexLayout()}),
		depth:   system.NewPass(materialsystem.PassDesc{Name: scene.DepthPass, Target: r.shadowMap.Target(), Vertex: VertexLayout()}),
	}
	r.libraries, r.closers = append(r.libraries, l), append(r.closers, func() { system.Close() })
	return l, nil
}

// Material is an instance of one of a library's materials.
type Material struct {
	*materialsystem.Instance
	library *Library
}

// Another returns a new instance of the same material.
func (m Material) Another() Material { return Material{m.Material().NewInstance(), m.library} }

// CheckFileName refuses the path of a shader, a folder or anything else that a
// user may give in place of a material.
func CheckFileName(path string) error {
	if !strings.EqualFold(filepath.Ext(path), ".toml") {
		return fmt.Errorf("%s: it is not a material, which is a .toml file that names a template and stacks layers (see docs/materials.md)", path)
	}
	return nil
}

// Load loads a material and creates its pipelines. Goroutines may call it at once.
func (l *Library) Load(ctx context.Context, name string) (Material, error) {
	loaded, err := l.System.Load(ctx, name)
	if err != nil {
		return Material{}, err
	}
	m := Material{loaded.NewInstance(), l}
	if err = m.Check(); err == nil {
		err = l.Warm(ctx, []*materialsystem.Material{loaded}, []*materialsystem.Pass{l.forward, l.depth}, nil)
	}
	if err != nil {
		loaded.Close()
		return Material{}, err
	}
	return m, nil
}

// LoadAsync returns a material that is not drawn until it has loaded in the
// background. Failures arrive as events.
func (l *Library) LoadAsync(name string) Material {
	return Material{l.System.LoadAsync(name, nil, l.forward, l.depth).NewInstance(), l}
}

// Settle waits for the library's background work, and makes it take effect.
// It must not be called during a frame.
func (l *Library) Settle(ctx context.Context) error {
	if err := l.Wait(ctx); err != nil {
		return err
	}
	return l.renderer.device.Submit(l.BeginFrame)
}

// Check says why this renderer cannot draw a loaded material, if it cannot.
func (m Material) Check() error {
	linked := m.Material().Linked()
	if linked == nil {
		return nil
	}
	if linked.Pass(scene.ForwardPass) == nil {
		return fmt.Errorf("%s: it has no pass named %q, which is the one that this viewer draws", linked.Name, scene.ForwardPass)
	}
	if _, err := frameReaders(linked.Template); err != nil {
		return fmt.Errorf("%s: %w; this viewer supplies only what sinter/lit takes (see docs/builtins.md)", linked.Name, err)
	}
	return nil
}
