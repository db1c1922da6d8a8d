package reload

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/sinter/sinter/materialsystem/internal/batch"
	"github.com/sinter/sinter/materialsystem/internal/store"
)

// A draft comes with every step of a slider. As an edit, each would withdraw the
// one before it from the next frame, and have all the open materials looked at.
// So it is a redefinition of just the materials that read its file.

// Draft has text stand for a file, or ends that if text is nil, and builds the
// materials that read the file, for the next commit.
func (r *Reloader) Draft(ctx context.Context, file string, text []byte) error {
	if text != nil { // first in private, so that no load sees a draft that does not link
		if _, err := r.files.NowWith(file, text).Load(ctx, file); err != nil {
			return err
		}
	}
	before := r.files.Draft(file, text)
	materials := r.readersOf(file)
	b := r.buildDraft(ctx, materials)
	b.draftOf = file

	r.mu.Lock()
	defer r.mu.Unlock()
	err := cmp.Or(ctx.Err(), b.err())
	versions := r.next(materials)
	isOvertaken := slices.ContainsFunc(b.updates, func(u *update) bool { return versions[u.Material] != u.From })
	if err == nil && !isOvertaken {
		r.stageDraft(b)
		return nil
	}
	b.discard()
	defer r.refresh() // an edit's job catches up with whatever stands now
	if err == nil || text == nil {
		return nil
	}
	r.files.Draft(file, before)
	return err
}

// readers is the materials that read a file. Its own drafts cannot add to them, so
// the steps of a drag need not look at every open material again.
type readers struct {
	file      string
	materials []*store.Material
}

func (r *Reloader) readersOf(file string) []*store.Material {
	r.mu.Lock()
	if known := r.lastReaders; known != nil && known.file == file {
		r.mu.Unlock()
		return known.materials
	}
	found := &readers{file: file}
	r.lastReaders = found // now, so that a commit during the search drops it
	open := slices.AppendSeq(make([]*store.Material, 0, len(r.materials)), maps.Keys(r.materials))
	r.mu.Unlock()

	for _, m := range open {
		if v := m.Version(); v != nil && v.Linked.Reads(file) {
			found.materials = append(found.materials, m)
		}
	}
	slices.SortFunc(found.materials, func(a, b *store.Material) int { return cmp.Compare(a.Serial(), b.Serial()) })
	return found.materials
}

// forgetReaders is for a build that is being committed. It needs the lock.
func (r *Reloader) forgetReaders(b *build) {
	if r.lastReaders != nil && r.lastReaders.file != b.draftOf {
		r.lastReaders = nil
	}
}

func (r *Reloader) buildDraft(ctx context.Context, materials []*store.Material) *build {
	b := &build{edits: r.files.Edits(), loader: r.files.Now()}
	versions := r.Next(materials...)
	for _, m := range materials {
		if from := versions[m]; from != nil {
			b.updates = append(b.updates, newUpdate(m, from))
		}
	}
	batch.Each(ctx, len(b.updates), func(i int) {
		u := b.updates[i]
		u.Linked, u.err = b.loader.Reload(ctx, u.Linked)
	})
	b.updates = slices.DeleteFunc(b.updates, func(u *update) bool { return u.err == nil && u.Linked == u.From.Linked })
	r.create(ctx, b, r.files)
	return b
}

// stageDraft needs the lock.
func (r *Reloader) stageDraft(b *build) {
	j := r.newJob(redefinition)
	isRebuilt := map[*store.Material]bool{}
	for _, u := range b.updates {
		j.materials = append(j.materials, u.Material)
		isRebuilt[u.Material] = true
	}
	// A host that draws no frames must not pile up versions.
	for _, older := range slices.Clone(r.ready) {
		if older.cause == redefinition && !slices.ContainsFunc(older.materials, func(m *store.Material) bool { return !isRebuilt[m] }) {
			r.finish(older)
		}
	}
	if len(j.materials) > 0 {
		r.stage(j, b)
	}
	// What is on its way to a version may have read the file before the draft stood.
	mayBeBehind := func(other *job) bool {
		return other != j && (other.cause != edit || slices.ContainsFunc(other.materials, func(m *store.Material) bool { return isRebuilt[m] }))
	}
	if slices.ContainsFunc(r.ready, mayBeBehind) || slices.ContainsFunc(r.edits, mayBeBehind) || r.hasMissedLayers(b) {
		r.refresh()
	}
}

// Next returns the version that each of some materials will have once the ready
// jobs are committed. It leaves out those that are loading or closed.
func (r *Reloader) Next(materials ...*store.Material) map[*store.Material]*store.Version {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.next(materials)
}

func (r *Reloader) next(materials []*store.Material) map[*store.Material]*store.Version {
	versions := make(map[*store.Material]*store.Version, len(materials))
	for _, m := range materials {
		if v := m.Version(); v != nil {
			versions[m] = v
		}
	}
	for _, j := range r.ready {
		if j.build.err() != nil {
			continue
		}
		for _, u := range j.build.updates {
			if versions[u.Material] != nil {
				versions[u.Material] = u.To()
			}
		}
	}
	return versions
}
