package materialsystem

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"
	"time"

	"github.com/sinter/sinter/materialsystem/internal/batch"
	"github.com/sinter/sinter/materialsystem/material"
)

// reloads is the state of the work in the background. System.mu guards it.
type reloads struct {
	// edit gathers what has been reported since the last round that was committed.
	edit edit
	// wanted asks for another round, and cancel ends the one that is running.
	wanted, running bool
	cancel          context.CancelFunc
	// staged is a finished round. One that is superseded stays in spare until the
	// next has finished, which can then reuse its pipelines and textures.
	staged *round
	spare  []*update

	// unfinished holds, by transaction, when each edit began that a round has left
	// to its compiler. Its materials are held, as for an edit that failed.
	unfinished map[uint64]time.Time
	saved      chan struct{} // see nextSave

	arrivals    []arrival
	failedLoads map[*Material]error
	// failure is why the last round left materials as they were.
	failure error
	// reported is the error of the last event, and news says that it may have changed.
	reported string
	news     bool

	// working counts goroutines, and idle is closed when the last ends.
	working int
	idle    chan struct{}
}

// edit is one or more saves.
type edit struct {
	// paths leaves out what only held materials wait for, and latest what a round has seen.
	paths, latest map[string]bool
	// seen is when the first was noticed, and settled when it was reported.
	seen, settled time.Time
}

// round is one attempt to bring every material up to date.
type round struct {
	from snapshot
	// transactions each switch as a whole. There are several only if an earlier
	// edit is still broken and has no material in common with this one.
	transactions map[uint64]*transaction
	event        Event
	// unfinished is as in reloads, and holds has the materials of those edits.
	unfinished map[uint64]time.Time
	holds      map[*Material]uint64
}

type transaction struct {
	updates []*update
	// touched says that this round's edit concerns it.
	touched bool
}

func (t *transaction) err() error {
	errs := make([]error, len(t.updates))
	for i, u := range t.updates {
		errs[i] = u.err
	}
	return batch.Join(errs...)
}

func (r *round) updates() (all []*update) {
	if r == nil {
		return nil
	}
	for _, t := range r.transactions {
		all = append(all, t.updates...)
	}
	return all
}

func (s *System) changed(changes []material.Change, seen time.Time) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return
	}
	s.files.report(changes)
	e := &s.reloads.edit
	if e.paths == nil {
		*e = edit{paths: map[string]bool{}, latest: map[string]bool{}, seen: seen, settled: time.Now()}
	}
	for _, c := range changes {
		e.paths[c.Path] = true
		e.latest[c.Path] = true
	}
	if s.reloads.saved != nil {
		close(s.reloads.saved)
		s.reloads.saved = nil
	}
	s.restartReload()
	for m := range s.reloads.failedLoads {
		if m.loading != nil {
			s.startLoad(m)
		} else {
			s.reloads.dropFailedLoad(m) // a definition that could not be applied is not tried again
		}
	}
}

// restartReload supersedes the round in progress. It needs the lock.
func (s *System) restartReload() {
	r := &s.reloads
	if s.closed {
		return
	}
	r.wanted, r.spare, r.staged = true, append(r.spare, r.staged.updates()...), nil
	if r.running {
		r.cancel()
		return
	}
	r.running, r.cancel = true, func() {}
	s.inBackground(func() {
		for s.runRound() {
		}
	})
}

// inBackground starts work that Wait and Close wait for. It needs the lock.
func (s *System) inBackground(work func()) {
	r := &s.reloads
	if r.working++; r.working == 1 {
		r.idle = make(chan struct{})
	}
	s.busy.Go(func() {
		work()
		s.mu.Lock()
		defer s.mu.Unlock()
		if r.working--; r.working == 0 {
			close(r.idle)
		}
	})
}

// Wait returns when the changes reported so far and all background loads have
// been worked through, so that the next [System.BeginFrame] shows their outcome.
// It is for tools, tests and loading screens; a game need never wait.
func (s *System) Wait(ctx context.Context) error {
	s.mu.Lock()
	working, idle := s.reloads.working, s.reloads.idle
	s.mu.Unlock()
	if working == 0 {
		return nil
	}
	select {
	case <-idle:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// runRound reports false when no round is wanted.
func (s *System) runRound() bool {
	r := &s.reloads
	ctx, cancel := context.WithCancel(s.ctx)
	defer cancel()
	s.mu.Lock()
	if r.running = r.wanted && !s.closed; !r.running {
		s.mu.Unlock()
		return false
	}
	r.wanted, r.cancel = false, cancel
	paths := maps.Clone(r.edit.paths)
	clear(r.edit.latest)
	k := &relinking{fresh: s.serial.Add(1), unfinished: map[uint64]time.Time{}}
	maps.Copy(k.unfinished, r.unfinished)
	var updates []*update
	holds := map[*Material]uint64{}
	for m := range s.materials {
		if m.version != nil {
			updates, holds[m] = append(updates, m.newUpdate()), m.heldBy
		}
	}
	s.mu.Unlock()
	slices.SortFunc(updates, func(a, b *update) int { return cmp.Compare(a.material.serial, b.material.serial) })

	k.edits = group(updates, holds, paths, k.fresh)
	done := s.build(ctx, k)

	s.mu.Lock()
	var spent []*update
	if r.wanted || ctx.Err() != nil {
		r.holdUnfinished(done)
		if _, held := done.unfinished[k.fresh]; held {
			r.edit.paths = maps.Clone(r.edit.latest)
		}
		// Keep only one superseded round, so that a stream of saves does not pile them up.
		if spent = done.updates(); done.event.Pipelines > 0 {
			spent, r.spare = r.spare, spent
		}
	} else {
		spent, r.spare, r.staged = r.spare, nil, done
	}
	s.mu.Unlock()
	s.discard(spent)
	return true
}

// holdUnfinished sets apart the edits that a round did not get through, so that
// they do not hold back a later one. It needs the lock.
func (r *reloads) holdUnfinished(done *round) {
	for m, id := range done.holds {
		m.heldBy = id
	}
	if r.unfinished == nil {
		r.unfinished = map[uint64]time.Time{}
	}
	maps.Copy(r.unfinished, done.unfinished)
}

// build relinks what is stale and creates what that needs on the device.
func (s *System) build(ctx context.Context, k *relinking) *round {
	start, before, created := time.Now(), s.files.stats(), s.created.Load()
	done := &round{from: s.files.current()}
	s.relink(ctx, done.from, k)
	done.unfinished = k.unfinished
	done.holds = k.stale(done.from)
	done.transactions = map[uint64]*transaction{}
	for id, updates := range k.edits {
		_, unfinished := k.unfinished[id]
		updates = slices.DeleteFunc(updates, func(u *update) bool {
			idle := unfinished || ctx.Err() != nil || !u.matters()
			if idle {
				s.discard([]*update{u})
			}
			return idle
		})
		if len(updates) > 0 {
			done.transactions[id] = &transaction{updates: updates, touched: id == k.fresh}
		}
	}
	linked := time.Now()

	var sound []*update
	for _, t := range done.transactions {
		if t.err() == nil {
			sound = append(sound, t.updates...)
		}
	}
	s.createAll(ctx, sound)
	after := s.files.stats()
	done.event = Event{
		Compiles: after.Compiles - before.Compiles, Links: after.Links - before.Links, Pipelines: int(s.created.Load() - created),
		Times: Times{Build: linked.Sub(start), Create: time.Since(linked), Compile: after.CompileTime - before.CompileTime, Link: after.LinkTime - before.LinkTime},
	}
	return done
}

// group sorts updates into transactions. This edit's materials form one, with
// those of any failed or unfinished edit that shares a material with it.
func group(updates []*update, holds map[*Material]uint64, paths map[string]bool, fresh uint64) map[uint64][]*update {
	joins := map[uint64]bool{0: true}
	for _, u := range updates {
		if held := holds[u.material]; !joins[held] {
			joins[held] = slices.ContainsFunc(u.from.linked.Files(), func(name string) bool { return isEdited(name, paths) })
		}
	}
	transactions := map[uint64][]*update{}
	for _, u := range updates {
		id := holds[u.material]
		if joins[id] {
			id = fresh
		}
		transactions[id] = append(transactions[id], u)
	}
	return transactions
}

func isEdited(name string, paths map[string]bool) bool {
	for ; name != "." && !paths[name]; name = path.Dir(name) {
	}
	return paths[name]
}

// outdated reports whether a material has been redefined, or drawn in a new pass,
// since its update began. It needs the lock.
func (u *update) outdated() bool {
	switch m := u.material; {
	case m.closed:
		return u.err != nil
	case m.version != u.from:
		return true
	case u.to == nil || u.err != nil:
		return false
	}
	return slices.ContainsFunc(*u.from.prepared.Load(), func(p *prepared) bool { return p.err == nil && u.to.find(p.pass) == nil })
}

// commitRound applies the staged round, and fills in an event. It needs the lock.
func (s *System) commitRound(event *Event) {
	r := &s.reloads
	done := r.staged
	if slices.ContainsFunc(done.updates(), (*update).outdated) {
		s.restartReload()
		return
	}
	done.event.Reloaded, done.event.Loaded, done.event.Unplaced = event.Reloaded, event.Loaded, event.Unplaced
	if *event = done.event; !r.edit.seen.IsZero() {
		event.Times.Settle, event.Times.Total = r.edit.settled.Sub(r.edit.seen), time.Since(r.edit.seen)
	}
	if r.failure != nil || len(r.unfinished) > 0 {
		for m := range s.materials {
			m.heldBy = 0
		}
	}
	var failures []error
	for _, id := range slices.Sorted(maps.Keys(done.transactions)) {
		t := done.transactions[id]
		err := t.err()
		if err == nil {
			var unplaced []string
			unplaced, err = s.commit(done.from.Loader, t.updates)
			event.Unplaced = append(event.Unplaced, unplaced...)
		}
		for _, u := range t.updates {
			if err != nil {
				u.material.heldBy = id
			} else if !u.material.closed {
				event.Reloaded = append(event.Reloaded, u.material.name)
			}
		}
		if failures = append(failures, err); err != nil && t.touched {
			r.reported = "" // the same fault after another save is news
		}
	}
	s.discard(done.updates())
	r.staged, r.edit, r.failure, r.news = nil, edit{}, batch.Join(failures...), true
	clear(r.unfinished)
	r.holdUnfinished(done)
	if len(done.unfinished) > 0 {
		s.restartReload()
	}
}

// discardStaged drops the work that no frame will commit.
func (s *System) discardStaged() {
	r := &s.reloads
	s.discard(append(r.spare, r.staged.updates()...))
	for _, a := range r.arrivals {
		s.discard([]*update{a.update})
	}
	r.spare, r.staged, r.arrivals = nil, nil, nil
}
