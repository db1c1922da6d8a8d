package materialsystem

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/sinter/sinter/materialsystem/material"
)

// backgroundLoad is a load that has not succeeded yet.
type backgroundLoad struct {
	ctx    context.Context
	cancel context.CancelFunc
	passes []*Pass
	// running lasts until its outcome has been committed.
	running bool
}

// arrival is the outcome of a background load, or a material's new definition.
type arrival struct {
	*update
	files snapshot
}

// LoadAsync returns a material at once, and loads it in the background with its
// textures and its pipelines for some passes. Instances can be made and set
// meanwhile. They draw as fallback, which may be nil for not at all, until the
// [System.BeginFrame] whose [Event] names the material as loaded.
//
// If the load fails, the fallback stays, the event has the error, and every
// reported change tries again.
func (s *System) LoadAsync(name string, fallback *Instance, passes ...*Pass) *Material {
	m := s.newMaterial(name)
	s.mu.Lock()
	defer s.mu.Unlock()
	if m.closed = s.closed; m.closed {
		return m
	}
	m.loading = &backgroundLoad{passes: append([]*Pass{}, passes...)}
	m.loading.ctx, m.loading.cancel = context.WithCancel(s.ctx)
	m.fallback, s.materials[m] = fallback, struct{}{}
	s.startLoad(m)
	return m
}

// startLoad needs the lock.
func (s *System) startLoad(m *Material) {
	load := m.loading
	if load.running || s.closed {
		return
	}
	load.running = true
	s.inBackground(func() {
		select {
		case s.loads <- struct{}{}:
		case <-load.ctx.Done():
			return
		}
		// A load that is stuck in the compiler lets the others by.
		release := sync.OnceFunc(func() { <-s.loads })
		defer release()
		defer time.AfterFunc(patience, release).Stop()
		for {
			a := s.buildArrival(load.ctx, m, m.name, fromFile(m.name), load.passes)
			s.mu.Lock()
			// A save since it began may have mended it.
			again := a.err != nil && load.ctx.Err() == nil && s.files.editedSince(a.files)
			if !again {
				s.reloads.arrivals = append(s.reloads.arrivals, a)
			}
			s.mu.Unlock()
			if !again {
				return
			}
			s.discard([]*update{a.update})
		}
	})
}

func (s *System) buildArrival(ctx context.Context, m *Material, file string, link linkFunc, passes []*Pass) arrival {
	linked, files, err := s.link(ctx, link)
	s.mu.Lock()
	u := m.newUpdate()
	s.mu.Unlock()
	u.file, u.linked, u.err, u.passes = file, linked, err, append(u.passes, passes...)
	if u.err == nil {
		s.rechoose(files.Loader, u)
	}
	if u.err == nil {
		s.createAll(ctx, []*update{u})
	}
	if ctx.Err() != nil {
		u.err = ctx.Err()
	}
	return arrival{u, files}
}

// Redefine changes what a material is made of while it is being drawn: to add a
// layer, say, starting from the Definition of [Material.Linked]. It links and
// creates the pipelines on the caller's goroutine. The next [System.BeginFrame]
// switches over as for a reload, so instances keep their values.
func (m *Material) Redefine(ctx context.Context, def material.Definition) error {
	s := m.system
	if err := s.enter(); err != nil {
		return err
	}
	defer s.busy.Done()
	a := s.buildArrival(ctx, m, "", fromDefinition(def), nil)
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case m.closed:
		a.err = m.errClosed()
	case a.from == nil:
		a.err = fmt.Errorf("%s has not loaded yet", m.name)
	case a.err == nil:
		s.reloads.arrivals = append(s.reloads.arrivals, a)
		return nil
	}
	s.discard([]*update{a.update})
	return a.err
}

// commitArrivals needs the lock.
func (s *System) commitArrivals(event *Event) {
	r := &s.reloads
	for _, a := range r.arrivals {
		m, updates := a.material, []*update{a.update}
		if a.err == nil && !m.closed {
			var unplaced []string
			unplaced, a.err = s.commit(a.files.Loader, updates)
			event.Unplaced = append(event.Unplaced, unplaced...)
		}
		s.discard(updates)
		switch edited := s.files.editedSince(a.files); {
		case m.closed:
		case a.err != nil:
			if r.failedLoads == nil {
				r.failedLoads = map[*Material]error{}
			}
			if r.failedLoads[m] = a.err; m.loading != nil {
				if m.loading.running = false; edited {
					s.startLoad(m)
				}
			}
		default:
			if m.loading == nil {
				event.Reloaded = append(event.Reloaded, m.name)
			} else {
				m.loading.cancel()
				m.loading, event.Loaded = nil, append(event.Loaded, m.name)
			}
			if r.dropFailedLoad(m); edited || m.heldBy != 0 {
				s.restartReload()
			}
		}
	}
	r.arrivals = nil
}

func (r *reloads) dropFailedLoad(m *Material) {
	if r.failedLoads[m] != nil {
		delete(r.failedLoads, m)
		r.news = true
	}
}
