package reload

import (
	"cmp"
	"context"
	"sync"
	"time"

	"github.com/sinter/sinter/materialsystem/internal/pipelines"
	"github.com/sinter/sinter/materialsystem/internal/store"
	"github.com/sinter/sinter/materialsystem/material"
)

// Request names a material's file or, if Definition is not nil, gives it as Go values.
type Request struct {
	File       string
	Definition *material.Definition
}

func (q Request) link(ctx context.Context, l *material.Loader) (*material.Material, error) {
	if q.Definition != nil {
		return l.Link(ctx, *q.Definition)
	}
	return l.Load(ctx, q.File)
}

// link starts a build of one update from the newest files. A save starts the
// linking again, since that may be waiting for a compile which the save has mended.
func (r *Reloader) link(ctx context.Context, q Request, u *update) *build {
	b := &build{updates: []*update{u}}
	u.FromFile = q.Definition == nil
	for {
		r.mu.Lock()
		nextSave := r.nextSave
		b.edits = r.files.Edits()
		r.mu.Unlock()

		untilSave, cancel := context.WithCancel(ctx)
		stop := context.AfterFunc(nextSave, cancel)
		b.loader = r.files.Now()
		u.Linked, u.err = q.link(untilSave, b.loader.Loader)
		stop()
		cancel()
		if u.err == nil || ctx.Err() != nil || nextSave.Err() == nil {
			return b
		}
	}
}

// Load builds a material on the caller's goroutine, and commits it at once: it has
// no instance yet that a frame could be drawing.
func (r *Reloader) Load(ctx context.Context, q Request) (*store.Material, error) {
	u := newUpdate(nil, nil)
	b := r.link(ctx, q, u)
	if u.err != nil {
		return nil, u.err
	}
	m := r.store.NewMaterial(u.Linked.Name, nil)
	u.Material = m
	r.create(ctx, b, r.files)

	r.mu.Lock()
	defer r.mu.Unlock()
	defer b.discard()
	err := cmp.Or(ctx.Err(), b.err())
	var committed store.Committed
	if err == nil {
		committed, err = r.switchTo(b)
	}
	if err != nil {
		m.Close()
		return nil, err
	}
	r.materials[m] = nil
	if committed.Unfinished || b.edits != r.files.Edits() || r.hasMissedLayers(b) {
		r.refresh()
	}
	return m, nil
}

// LoadAsync returns a material at once, and loads it in the background.
func (r *Reloader) LoadAsync(file string, fallback *store.Instance, passes []*pipelines.Pass) *store.Material {
	m := r.store.NewMaterial(file, fallback)
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.ctx.Err() != nil {
		m.Close()
		return m
	}
	j := r.newJob(load, m)
	j.passes = passes
	r.materials[m] = j
	r.startLoad(j)
	return m
}

// patience is how long a background load may keep others from starting. A compile may never end.
const patience = 2 * time.Second

// startLoad needs the lock.
func (r *Reloader) startLoad(j *job) {
	m := j.materials[0]
	u := newUpdate(m, nil)
	u.passes = j.passes
	r.start(j, func(ctx context.Context) *build {
		select {
		case r.loadSlots <- struct{}{}:
		case <-ctx.Done():
			return new(build)
		}
		freeSlot := sync.OnceFunc(func() { <-r.loadSlots })
		defer freeSlot()
		impatience := time.AfterFunc(patience, freeSlot)
		defer impatience.Stop()

		b := r.link(ctx, Request{File: m.Name()}, u)
		r.create(ctx, b, r.files)
		return b
	})
}

// Redefine builds a material anew on the caller's goroutine, for the next commit.
func (r *Reloader) Redefine(ctx context.Context, m *store.Material, def *material.Definition) error {
	from, err := r.newestVersion(m)
	if err != nil {
		return err
	}
	b := r.link(ctx, Request{Definition: def}, newUpdate(m, from))
	r.create(ctx, b, r.files)

	r.mu.Lock()
	defer r.mu.Unlock()
	err = cmp.Or(ctx.Err(), b.err())
	if _, isOpen := r.materials[m]; !isOpen {
		err = m.ErrClosed()
	}
	if err != nil {
		b.discard()
		return err
	}
	r.stage(r.newJob(redefinition, m), b)
	return nil
}

func (r *Reloader) newestVersion(m *store.Material) (*store.Version, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	loading, isOpen := r.materials[m]
	switch {
	case !isOpen:
		return nil, m.ErrClosed()
	case loading != nil:
		return nil, m.ErrLoading()
	}
	return m.Version(), nil
}

// followUp starts what a ready load or redefinition has missed, so that one Wait
// covers that too. It needs the lock.
func (r *Reloader) followUp(j *job) {
	u := j.build.updates[0]
	editedSince := j.build.edits != r.files.Edits()
	switch {
	case u.err != nil && editedSince: // the save may have mended it
		r.withdraw(j)
		r.startLoad(j)
	case u.err != nil:
	case editedSince || u.HasMissedImages() || r.isInEdit(u.Material) || r.hasMissedLayers(j.build):
		r.refresh()
	}
}

// Kept tells the reloader of a value that was set while a material is loading. If
// it is an image and came too late for the load, an edit's job reads it.
func (r *Reloader) Kept(m *store.Material, name string, value any) {
	r.mu.Lock()
	defer r.mu.Unlock()
	j := r.materials[m]
	if j == nil || j.state != ready {
		return
	}
	if u := j.build.updates[0]; u.err == nil && u.WouldLoad(name, value) {
		r.refresh()
	}
}
