// Package reload brings materials to new versions. A load, a redefinition and a
// saved edit are each a job, and every job goes the same way:
//
//	            start             build ends            Commit
//	waiting ---------> building -----------> ready ------------> done
//	 ^ ^ ^                |                   | |
//	 | | +---- a save ----+                   | | something is wrong
//	 | +------ a save ------------------------+ v
//	 +-------- a save ---------------------- failed
//
// Building (build.go) does all the reading, compiling, decoding and creating, off
// the render thread. Committing (commit.go) only switches. A job's materials
// switch together or not at all, and jobs never wait for each other.
//
// Saves are sorted into jobs in edit.go; load.go starts the other two kinds. A
// save restarts only the linking of those, since it seldom concerns them.
package reload

import (
	"context"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/sinter/sinter/materialsystem/internal/batch"
	"github.com/sinter/sinter/materialsystem/internal/pipelines"
	"github.com/sinter/sinter/materialsystem/internal/snapshot"
	"github.com/sinter/sinter/materialsystem/internal/store"
	"github.com/sinter/sinter/materialsystem/material"
)

// Reloader runs the jobs of one system. Its methods may be called concurrently.
type Reloader struct {
	ctx       context.Context // ends with the system
	files     *snapshot.Files
	store     *store.Store
	pipelines *pipelines.Registry
	// loadSlots is a semaphore for background loads.
	loadSlots chan struct{}
	// tables is nil in the bound way.
	tables atomic.Pointer[material.TableOptions]

	// mu guards what follows, and every job. It is taken before the store's lock.
	mu sync.Mutex
	// materials holds the open ones, each with its background load until that is done.
	materials map[*store.Material]*job
	// edits holds the jobs of saves, which have no material in common.
	edits  []*job
	triage triage
	// ready is in the order that the jobs became so.
	ready []*job
	// spares holds superseded builds while edits are building, which reuse their pipelines and textures.
	spares []*build
	faults faults
	// globalImages never runs. It holds the faults of the files that global textures were set to.
	globalImages *job
	// lastReaders is those of the newest draft's file, or nil.
	lastReaders *readers
	// nextSave ends when an edit is reported.
	nextSave context.Context
	saved    context.CancelFunc
	serial   uint64

	background batch.Background
}

// cause is what a job is for.
type cause uint8

const (
	load cause = iota
	redefinition
	edit
)

// state is a box in the package's diagram.
type state uint8

const (
	waiting state = iota
	building
	ready
	failed
	done
)

// job is some materials on their way to new versions.
type job struct {
	cause     cause
	serial    uint64
	materials []*store.Material
	// passes are those that a load creates pipelines for.
	passes []*pipelines.Pass
	// saves is what an edit's job knows of its saves.
	saves saves

	state  state
	cancel context.CancelFunc // while building
	build  *build             // while ready
	// failedWith keeps watched the files that the last failed build asked for, since a save of one may mend it.
	failedWith snapshot.Loader
}

// New returns a reloader, whose work stops when ctx ends.
func New(ctx context.Context, files *snapshot.Files, s *store.Store, registry *pipelines.Registry) *Reloader {
	r := &Reloader{
		ctx:       ctx,
		files:     files,
		store:     s,
		pipelines: registry,
		loadSlots: make(chan struct{}, runtime.GOMAXPROCS(0)),
		materials: map[*store.Material]*job{},
		faults:    faults{byJob: map[*job]error{}},
	}
	r.globalImages = r.newJob(edit)
	r.nextSave, r.saved = context.WithCancel(context.Background())
	return r
}

// The methods from here to Forget need the lock.

func (r *Reloader) newJob(c cause, materials ...*store.Material) *job {
	r.serial++
	return &job{cause: c, serial: r.serial, materials: materials}
}

// start takes a waiting job to building, and in the background to ready.
func (r *Reloader) start(j *job, run func(context.Context) *build) {
	ctx, cancel := context.WithCancel(r.ctx)
	j.state = building
	j.cancel = cancel
	r.background.Go(func() {
		defer cancel()
		b := run(ctx)
		r.mu.Lock()
		defer r.mu.Unlock()
		if ctx.Err() == nil {
			r.stage(j, b)
		} else {
			r.setAside(j, b)
		}
		r.dropSpares()
	})
}

// stage makes a job ready, for the next commit.
func (r *Reloader) stage(j *job, b *build) {
	j.state = ready
	j.build = b
	r.ready = append(r.ready, j)
	if j.cause != edit {
		r.followUp(j)
	}
}

// withdraw takes a job back to waiting, from any state.
func (r *Reloader) withdraw(j *job) {
	switch j.state {
	case building:
		j.cancel()
	case ready:
		r.ready = slices.DeleteFunc(r.ready, func(other *job) bool { return other == j })
		r.setAside(j, j.build)
		j.build = nil
	}
	j.state = waiting
}

// finish ends a job, from any state.
func (r *Reloader) finish(j *job) {
	r.withdraw(j)
	j.state = done
	r.faults.clear(j)
	if j.cause == edit {
		r.edits = slices.DeleteFunc(r.edits, func(other *job) bool { return other == j })
	}
}

// maxSpares keeps a stream of saves from piling up pipelines.
const maxSpares = 2

// setAside disposes of a build that will not be committed.
func (r *Reloader) setAside(j *job, b *build) {
	if j.cause != edit || !b.hasPipelines {
		b.discard()
		return
	}
	if len(r.spares) == maxSpares {
		r.spares[0].discard()
		r.spares = slices.Delete(r.spares, 0, 1)
	}
	r.spares = append(r.spares, b)
}

// dropSpares discards them once no edit can reuse them.
func (r *Reloader) dropSpares() {
	if r.ctx.Err() == nil && slices.ContainsFunc(r.edits, func(j *job) bool { return j.state == waiting || j.state == building }) {
		return
	}
	for _, b := range r.spares {
		b.discard()
	}
	r.spares = nil
}

// Forget closes a material, and ends its part in any job.
func (r *Reloader) Forget(m *store.Material) {
	r.mu.Lock()
	defer r.mu.Unlock()
	m.Close()
	if loading := r.materials[m]; loading != nil {
		r.finish(loading)
	}
	delete(r.materials, m)
	r.faults.clearRedefinitions(m)
	if r.isInEdit(m) {
		r.refresh() // it may be all that holds the others back
	}
	r.retryDisagreements()
}

// Wait returns when no job is building or about to.
func (r *Reloader) Wait(ctx context.Context) error { return r.background.Wait(ctx) }

// Close waits for the background work, once the reloader's context has ended, and
// drops what no frame will commit.
func (r *Reloader) Close() {
	_ = r.Wait(context.Background()) // which never ends
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, j := range r.ready {
		j.build.discard()
		j.state = done
	}
	r.ready = nil
	r.dropSpares()
	r.saved()
}
