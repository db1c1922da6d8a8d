package reload

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"
	"time"

	"github.com/sinter/sinter/materialsystem/internal/batch"
	"github.com/sinter/sinter/materialsystem/internal/snapshot"
	"github.com/sinter/sinter/materialsystem/internal/store"
	"github.com/sinter/sinter/materialsystem/material"
)

// saves is when an edit was noticed, and when it was reported. It is zero for a job that no save started.
type saves struct{ seen, settled time.Time }

// earliest keeps the times of the first of several saves.
func (s saves) earliest(other saves) saves {
	if s.seen.IsZero() || !other.seen.IsZero() && other.seen.Before(s.seen) {
		return other
	}
	return s
}

// triage is the sorting of saves into jobs, which one goroutine does at a time.
type triage struct {
	// paths holds what has been reported and not yet sorted.
	paths           map[string]bool
	saves           saves
	wanted, running bool
}

// Changed reports one edit, which was first noticed at some time.
func (r *Reloader) Changed(changes []material.Change, seen time.Time) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.ctx.Err() != nil {
		return
	}
	r.files.Report(changes)
	r.saved()
	r.nextSave, r.saved = context.WithCancel(context.Background())

	t := &r.triage
	t.saves = t.saves.earliest(saves{seen, time.Now()})
	if t.paths == nil {
		t.paths = map[string]bool{}
	}
	for _, c := range changes {
		t.paths[c.Path] = true
	}
	r.refresh()
	for _, j := range slices.Clone(r.ready) {
		if j.cause == load && j.build.err() != nil { // no commit has seen it fail yet
			r.followUp(j)
		}
	}
	for j := range r.faults.byJob {
		switch {
		case j.cause == redefinition: // its caller has moved on
			r.finish(j)
		case j.cause == load && j.state == failed:
			r.startLoad(j)
		}
	}
}

// Refresh has the materials looked at again, as after a save of no file.
func (r *Reloader) Refresh() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.refresh()
}

// refresh takes every edit back to waiting, and has triage start them again. It needs the lock.
func (r *Reloader) refresh() {
	if r.ctx.Err() != nil {
		return
	}
	for _, j := range r.edits {
		r.withdraw(j)
	}
	r.triage.wanted = true
	if !r.triage.running {
		r.triage.running = true
		r.background.Go(r.runTriage)
	}
}

func (r *Reloader) runTriage() {
	r.mu.Lock()
	defer r.mu.Unlock()
	t := &r.triage
	for t.wanted && r.ctx.Err() == nil {
		t.wanted = false
		versions := r.versions()
		paths := maps.Clone(t.paths)
		r.mu.Unlock()
		loader := r.files.Reported()
		stale := r.findStale(loader.Loader, versions, paths)
		err := r.store.RefreshGlobals(loader.Loader)
		r.mu.Lock()
		r.noteGlobalImages(err, loader)
		if !t.wanted {
			r.sortIntoJobs(stale)
			r.startEdits(loader)
			*t = triage{}
		}
	}
	t.running = false
	r.dropSpares()
}

// versions returns what each material will have once the ready jobs are committed. It needs the lock.
func (r *Reloader) versions() map[*store.Material]*store.Version {
	versions := make(map[*store.Material]*store.Version, len(r.materials))
	for m := range r.materials {
		if v := m.Version(); v != nil {
			versions[m] = v
		}
	}
	for _, j := range r.ready {
		for _, u := range j.build.updates {
			if _, isOpen := r.materials[u.Material]; isOpen && u.err == nil {
				versions[u.Material] = u.To()
			}
		}
	}
	return versions
}

// findStale returns the materials that may need an update, each with whether the
// newest saves are of its own files. It compiles nothing.
func (r *Reloader) findStale(l *material.Loader, versions map[*store.Material]*store.Version, paths map[string]bool) map[*store.Material]bool {
	isSaved := func(name string) bool {
		for name != "." && !paths[name] {
			name = path.Dir(name)
		}
		return paths[name]
	}
	stale := map[*store.Material]bool{}
	for m, v := range versions {
		if l.Outdated(v.Linked) || r.isTableOutdated(l, v.Table) || m.FollowsImages() {
			stale[m] = slices.ContainsFunc(v.Linked.Files(), isSaved) || slices.ContainsFunc(v.Table.Files(), isSaved)
		}
	}
	return stale
}

// sortIntoJobs makes one job of the newest saves' materials, and of every earlier
// edit that has one of them. The other edits stay apart, so that one which is
// broken or slow holds back only its own materials. It needs the lock.
func (r *Reloader) sortIntoJobs(stale map[*store.Material]bool) {
	fresh := r.newJob(edit)
	fresh.saves = r.triage.saves
	for _, j := range slices.Clone(r.edits) {
		joins := false
		for _, m := range j.materials {
			joins = joins || stale[m]
			delete(stale, m)
		}
		if joins {
			fresh.materials = append(fresh.materials, j.materials...)
			fresh.saves = fresh.saves.earliest(j.saves)
			r.faults.handOver(j, fresh)
			r.finish(j)
		}
	}
	fresh.materials = slices.AppendSeq(fresh.materials, maps.Keys(stale))
	slices.SortFunc(fresh.materials, func(a, b *store.Material) int { return cmp.Compare(a.Serial(), b.Serial()) })
	if len(fresh.materials) > 0 {
		r.edits = append(r.edits, fresh)
	}
}

// startEdits needs the lock.
func (r *Reloader) startEdits(l snapshot.Loader) {
	versions := r.versions()
	for _, j := range r.edits {
		b := &build{loader: l}
		for _, m := range j.materials {
			if versions[m] != nil {
				b.updates = append(b.updates, newUpdate(m, versions[m]))
			}
		}
		r.start(j, func(ctx context.Context) *build {
			r.buildEdit(ctx, j, b, l.Loader)
			return b
		})
	}
}

func (r *Reloader) buildEdit(ctx context.Context, j *job, b *build, l *material.Loader) {
	start := time.Now()
	before := r.totals()

	r.dropUnconcerned(ctx, b, l)
	r.narrow(ctx, j, b)

	batch.Each(ctx, len(b.updates), func(i int) {
		if u := b.updates[i]; u.err == nil {
			u.Linked, u.err = l.Reload(ctx, u.Linked)
		}
	})
	linked := time.Now()
	r.create(ctx, b, l)

	b.work = r.totals().since(before)
	b.work.Build = linked.Sub(start)
	b.work.Create = time.Since(linked)
}

// dropUnconcerned takes out the materials whose own files and whose instances'
// images are all as they were, before any compile can hold them up.
func (r *Reloader) dropUnconcerned(ctx context.Context, b *build, l *material.Loader) {
	unedited := slices.DeleteFunc(slices.Clone(b.updates), func(u *update) bool {
		return l.Outdated(u.Linked) || r.isTableOutdated(l, u.Table)
	})
	prepare(ctx, unedited, l)
	unconcerned := map[*update]bool{}
	for _, u := range unedited {
		if u.err == nil && u.ChangesNothing() {
			u.Discard()
			unconcerned[u] = true
		}
	}
	b.updates = slices.DeleteFunc(b.updates, func(u *update) bool { return unconcerned[u] })
}

// narrow leaves a job that is still building only the materials of its build.
func (r *Reloader) narrow(ctx context.Context, j *job, b *build) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if ctx.Err() != nil {
		return
	}
	j.materials = nil
	for _, u := range b.updates {
		j.materials = append(j.materials, u.Material)
	}
}

// isInEdit needs the lock.
func (r *Reloader) isInEdit(m *store.Material) bool {
	return slices.ContainsFunc(r.edits, func(j *job) bool { return slices.Contains(j.materials, m) })
}
