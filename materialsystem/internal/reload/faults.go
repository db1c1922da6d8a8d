package reload

import (
	"cmp"
	"maps"
	"slices"

	"github.com/sinter/sinter/materialsystem/internal/batch"
	"github.com/sinter/sinter/materialsystem/internal/store"
)

// faults holds why each job last failed, until it is done.
type faults struct {
	byJob map[*job]error
	// changed says that the next commit should look at them again.
	changed bool
	// reported is the text of those that were last reported.
	reported string
}

func (f *faults) set(j *job, err error) {
	f.byJob[j] = err
	f.changed = true
	if !j.saves.seen.IsZero() {
		f.reported = "" // the same fault after another save is news
	}
}

func (f *faults) clear(j *job) {
	if f.byJob[j] != nil {
		delete(f.byJob, j)
		f.changed = true
	}
}

// handOver keeps a job's fault showing until the job that takes its place has an outcome.
func (f *faults) handOver(from, to *job) {
	if f.byJob[from] != nil {
		f.byJob[to] = batch.Join(f.byJob[to], f.byJob[from])
	}
}

// clearRedefinitions forgets the definitions that could not be applied to a material.
func (f *faults) clearRedefinitions(m *store.Material) {
	for j := range f.byJob {
		if j.cause == redefinition && j.materials[0] == m {
			f.clear(j)
		}
	}
}

// report returns whether what is broken differs from the last time, and all of it.
func (f *faults) report() (isNews bool, err error) {
	var all batch.Faults
	for _, j := range slices.SortedFunc(maps.Keys(f.byJob), func(a, b *job) int { return cmp.Compare(a.serial, b.serial) }) {
		all.Add(f.byJob[j])
	}
	before := f.reported
	f.reported = ""
	f.changed = false
	if err = all.Err(); err != nil {
		f.reported = err.Error()
	}
	return f.reported != before, err
}
