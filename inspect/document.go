package inspect

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/sinter/sinter/inspect/internal/sheet"
	"github.com/sinter/sinter/materialsystem"
	"github.com/sinter/sinter/materialsystem/material"
)

// document is a material's text as it is being edited. Every edit changes the text,
// and the game draws what the text says, so what is saved is what was seen.
//
// A material with no file of its own, such as one made in Go, is edited as a text
// that extends it, and starts empty.
type document struct {
	in *Inspector
	// key is the file, or else made from the material's ID.
	key string
	// Either file or material is set.
	file     string
	material *materialsystem.Material
	// draft is the text while it is unsaved, for those that must not wait for mu.
	draft atomic.Pointer[[]byte]

	// mu guards the rest, and is held while the material is linked.
	mu sync.Mutex
	// base is the file that text was made from.
	base, text []byte
	history    history
	// obstacle, if there is one, keeps the file as it is now from becoming base.
	obstacle *obstacle
	// request and definition are what a material with no file was before it was edited.
	request, definition material.Definition
}

// documents holds those that have been looked at, by key.
type documents struct {
	mu    sync.Mutex
	byKey map[string]*document
	// isFollowing says that a goroutine is looking at the files of those that are unsaved.
	isFollowing bool
}

func documentKey(m *materialsystem.Material, linked *material.Material) (key string, isFile bool) {
	if strings.EqualFold(path.Ext(linked.Name), ".toml") && linked.Reads(linked.Name) {
		return linked.Name, true
	}
	return fmt.Sprint("#", m.ID()), false
}

func (in *Inspector) documentOf(m *materialsystem.Material, linked *material.Material) *document {
	key, isFile := documentKey(m, linked)
	ds := &in.documents
	ds.mu.Lock()
	defer ds.mu.Unlock()
	if d := ds.byKey[key]; d != nil {
		return d
	}
	d := &document{in: in, key: key, material: m}
	if isFile {
		d.file, d.material = key, nil
	}
	if ds.byKey == nil {
		ds.byKey = map[string]*document{}
	}
	ds.byKey[key] = d
	return d
}

func (ds *documents) unsaved() []*document {
	ds.mu.Lock()
	defer ds.mu.Unlock()
	return ds.unsavedLocked()
}

func (ds *documents) unsavedLocked() []*document {
	return slices.DeleteFunc(slices.Collect(maps.Values(ds.byKey)), func(d *document) bool { return d.draft.Load() == nil })
}

// dropClosed keeps the documents of files, whose unsaved work comes back if the game loads them again.
func (ds *documents) dropClosed() {
	ds.mu.Lock()
	defer ds.mu.Unlock()
	maps.DeleteFunc(ds.byKey, func(_ string, d *document) bool { return d.material != nil && d.material.Linked() == nil })
}

func (d *document) isUnsaved() bool { return !bytes.Equal(d.text, d.base) }

func (d *document) parse(text []byte) (*sheet.Sheet, error) {
	if d.file == "" {
		return sheet.Parse("the changes", text)
	}
	return sheet.Parse(d.file, text)
}

// inherited returns the layers that the text starts from.
func (d *document) inherited() (layers sheet.Inherited, err error) {
	from := d.definition
	if d.file != "" {
		from, err = d.in.system.Inherited(d.file)
	}
	for _, l := range from.Layers {
		layers = append(layers, sheet.Layer{Name: l.Name, Disabled: l.Disabled})
	}
	return layers, err
}

// show makes a text the document's, and has the game draw it. After an error nothing has changed.
func (d *document) show(ctx context.Context, text []byte) error { return d.showOver(ctx, d.base, text) }

// showOver is show with another base.
func (d *document) showOver(ctx context.Context, base, text []byte) error {
	draft := &text
	if bytes.Equal(text, base) {
		draft = nil
	}
	if err := d.apply(ctx, draft); err != nil {
		return err
	}
	d.base, d.text = base, text
	d.draft.Store(draft)
	d.in.edits.Add(1)
	if draft != nil && d.file != "" {
		d.in.startFollowing()
	}
	return nil
}

func (d *document) apply(ctx context.Context, draft *[]byte) error {
	switch {
	case draft == nil && d.draft.Load() == nil:
		return nil
	case draft == nil && d.file != "":
		return d.in.system.Draft(ctx, d.file, nil)
	case draft == nil:
		return d.material.Redefine(ctx, d.request)
	case d.file != "":
		return d.in.system.Draft(ctx, d.file, *draft)
	}
	extended, err := d.definition.ExtendedBy(*draft)
	if err != nil {
		return err
	}
	return d.material.Redefine(ctx, extended)
}
