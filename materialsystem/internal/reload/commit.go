package reload

import (
	"slices"
	"time"

	"github.com/sinter/sinter/materialsystem/internal/store"
)

// Report is what a commit has to say. materialsystem.Event describes its fields.
type Report struct {
	Reloaded, Loaded, Unplaced []string
	Err                        error
	Work
	Settle, Total time.Duration
}

// Commit ends every job that is ready, as done or failed. It must not overlap
// recording. It reports false if there is nothing to say.
func (r *Reloader) Commit() (report Report, isNews bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	report.Unplaced = r.store.UnplacedGlobals()
	if len(r.ready) == 0 && !r.faults.changed && len(report.Unplaced) == 0 {
		return report, false
	}
	needsRefresh := false
	jobs := r.ready
	r.ready = nil
	for _, j := range jobs {
		needsRefresh = r.commit(j, &report) || needsRefresh
	}
	report.Unplaced = append(report.Unplaced, r.store.UnplacedGlobals()...)
	if needsRefresh {
		r.refresh()
	}
	isNews, report.Err = r.faults.report()
	return report, isNews || len(report.Reloaded)+len(report.Loaded)+len(report.Unplaced) > 0
}

// commit takes one job out of the ready state. It reports whether it leaves work for an edit's job.
func (r *Reloader) commit(j *job, report *Report) (needsRefresh bool) {
	b := j.build
	j.build = nil
	j.state = waiting
	if j.cause == edit && b.isOvertaken() {
		r.setAside(j, b)
		return true
	}
	defer b.discard()
	report.addWork(j, b)
	committed, err := r.switchTo(b)
	if err != nil {
		j.state = failed
		j.failedWith = b.loader
		r.faults.set(j, err)
		j.saves = saves{}
		return false
	}
	report.Unplaced = append(report.Unplaced, committed.Unplaced...)
	for _, u := range b.updates {
		m := u.Material
		if _, isOpen := r.materials[m]; !isOpen {
			continue
		}
		if j.cause == load {
			r.materials[m] = nil
			report.Loaded = append(report.Loaded, m.Name())
		} else {
			report.Reloaded = append(report.Reloaded, m.Name())
		}
		r.faults.clearRedefinitions(m)
	}
	r.finish(j)
	return committed.Unfinished
}

// switchTo is the one way in which a material gets a version.
func (r *Reloader) switchTo(b *build) (store.Committed, error) {
	if err := b.err(); err != nil {
		return store.Committed{}, err
	}
	r.forgetReaders(b)
	return r.store.Commit(b.storeUpdates(), b.excused)
}

// isOvertaken reports whether a material has been redefined, or drawn in a new
// pass, since the build began.
func (b *build) isOvertaken() bool {
	isSound := b.err() == nil
	return slices.ContainsFunc(b.updates, func(u *update) bool {
		return u.Material.Version() != u.From || isSound && !u.To().CanReplace(&u.From.Program)
	})
}

func (report *Report) addWork(j *job, b *build) {
	report.Work = report.beside(b.work)
	if !j.saves.seen.IsZero() {
		report.Settle = j.saves.settled.Sub(j.saves.seen)
		report.Total = time.Since(j.saves.seen)
	}
}
