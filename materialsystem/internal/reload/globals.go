package reload

import (
	"context"
	"errors"

	"github.com/sinter/sinter/materialsystem/internal/snapshot"
	"github.com/sinter/sinter/materialsystem/internal/store"
	"github.com/sinter/sinter/materialsystem/material"
)

// excuseOutdated lets a build disagree about a global with the versions whose own
// files have changed since. Those are compared when they reload in their turn, so
// declarations in several files can be changed one save at a time.
func (b *build) excuseOutdated(ctx context.Context, s *store.Store) {
	for _, v := range s.Rivals(b.storeUpdates()) {
		if b.excused == nil {
			b.excused = map[*store.Version]bool{}
		}
		b.excused[v] = b.loader.Outdated(v.Linked) || b.linksOtherwise(ctx, v.Linked)
	}
}

// linksOtherwise notices a save that has not been reported yet, which a load sees already.
func (b *build) linksOtherwise(ctx context.Context, m *material.Material) bool {
	again, err := b.loader.Link(ctx, m.Definition())
	return err == nil && again.Params != m.Params
}

// retryDisagreements starts again the jobs that a material which has closed may have held back. It needs the lock.
func (r *Reloader) retryDisagreements() {
	for j, err := range r.faults.byJob {
		if _, disagreed := errors.AsType[store.DisagreementError](err); !disagreed || j.state != failed {
			continue
		}
		switch j.cause {
		case load:
			r.startLoad(j)
		case edit:
			r.refresh()
		}
	}
}

// noteGlobalImages records how reading the images of global textures again went. It needs the lock.
func (r *Reloader) noteGlobalImages(err error, read snapshot.Loader) {
	j := r.globalImages
	if err == nil {
		j.failedWith = snapshot.Loader{}
		r.faults.clear(j)
		return
	}
	j.failedWith = read
	r.faults.set(j, err)
}
