package reload

import (
	"context"
	"errors"
	"time"

	"github.com/sinter/sinter/materialsystem/internal/batch"
	"github.com/sinter/sinter/materialsystem/internal/pipelines"
	"github.com/sinter/sinter/materialsystem/internal/snapshot"
	"github.com/sinter/sinter/materialsystem/internal/store"
	"github.com/sinter/sinter/vulkan"
)

// build is one attempt at a job. It has three steps: each update is linked, in a
// way that depends on the job's cause; then prepare; then createPipelines.
type build struct {
	updates []*update
	// loader is what it reads through.
	loader snapshot.Loader
	// edits is how many had been reported when it began.
	edits uint64
	// draftOf names the file, if it is a draft's.
	draftOf string
	// hasPipelines says that it got as far as creating them.
	hasPipelines bool
	work         Work
	// excused holds the open versions whose globals it need not agree with.
	excused map[*store.Version]bool
}

// update is one material's part in a build.
type update struct {
	store.Update
	// passes are those to create pipelines for.
	passes []*pipelines.Pass
	err    error
}

// newUpdate starts from a version, which is nil for a first load, and keeps ready whatever that is ready for.
func newUpdate(m *store.Material, from *store.Version) *update {
	u := &update{Update: store.Update{Material: m, From: from}}
	if from != nil {
		u.Linked = from.Linked
		u.Table = from.Table
		u.FromFile = from.FromFile
		u.passes = from.Passes()
	}
	return u
}

func (b *build) err() error {
	var faults batch.Faults
	for _, u := range b.updates {
		faults.Add(u.err)
	}
	return faults.Err()
}

func (b *build) storeUpdates() []*store.Update {
	updates := make([]*store.Update, len(b.updates))
	for i, u := range b.updates {
		updates[i] = &u.Update
	}
	return updates
}

func (b *build) discard() {
	for _, u := range b.updates {
		u.Discard()
	}
}

// prepare creates the updates' versions and textures, in parallel.
func prepare(ctx context.Context, updates []*update, images store.Images) {
	batch.Each(ctx, len(updates), func(i int) {
		if u := updates[i]; u.err == nil {
			u.err = u.Prepare(ctx, images)
		}
	})
}

// create takes a linked build to the point where it only needs committing.
func (r *Reloader) create(ctx context.Context, b *build, images store.Images) {
	defer b.loader.DropImages()
	if b.err() == nil && ctx.Err() == nil {
		r.linkTables(ctx, b)
	}
	if b.err() != nil {
		return
	}
	prepare(ctx, b.updates, images)
	if ctx.Err() != nil || b.err() != nil {
		return
	}
	b.createPipelines(ctx)
	prepare(ctx, b.updates, images) // for what was set while the driver worked
	b.excuseOutdated(ctx, r.store)
}

func (b *build) createPipelines(ctx context.Context) {
	type task struct {
		update *update
		pass   *pipelines.Pass
		err    error
	}
	var tasks []task
	for _, u := range b.updates {
		for _, pass := range u.passes {
			tasks = append(tasks, task{update: u, pass: pass})
		}
	}
	batch.Each(ctx, len(tasks), func(i int) {
		t := &tasks[i]
		t.err = t.pass.Prepare(&t.update.To().Program)
	})
	for _, t := range tasks {
		passHasGone := errors.Is(t.err, vulkan.ErrClosed) && t.pass.IsClosed()
		if !passHasGone {
			t.update.err = errors.Join(t.update.err, t.err)
		}
	}
	b.hasPipelines = len(tasks) > 0
}

// Work is what an edit's build did, and how long it took.
type Work struct {
	Compiles, Links, Pipelines   int
	Build, Compile, Link, Create time.Duration
}

// totals returns the work of the whole system so far.
func (r *Reloader) totals() Work {
	files := r.files.Stats()
	return Work{
		Compiles: files.Compiles, Links: files.Links, Pipelines: r.pipelines.Stats().Created,
		Compile: files.CompileTime, Link: files.LinkTime,
	}
}

func (w Work) since(before Work) Work {
	return Work{
		Compiles: w.Compiles - before.Compiles, Links: w.Links - before.Links, Pipelines: w.Pipelines - before.Pipelines,
		Compile: w.Compile - before.Compile, Link: w.Link - before.Link,
	}
}

// beside joins the work of builds that ran side by side, and so counted each other's.
func (w Work) beside(other Work) Work {
	return Work{
		Compiles: max(w.Compiles, other.Compiles), Links: max(w.Links, other.Links), Pipelines: max(w.Pipelines, other.Pipelines),
		Build: max(w.Build, other.Build), Compile: max(w.Compile, other.Compile), Link: max(w.Link, other.Link), Create: max(w.Create, other.Create),
	}
}
