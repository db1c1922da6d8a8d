package materialsystem

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/sinter/sinter/materialsystem/internal/batch"
)

// patience is how long a compile may keep unrelated work waiting. One may never end.
const patience = 2 * time.Second

// relinking is the first step of a round.
type relinking struct {
	// edits holds the updates by transaction. fresh is that of the newest edit.
	edits map[uint64][]*update
	fresh uint64
	// unfinished holds, by transaction, when each edit began that has not been
	// compiled and linked yet.
	unfinished map[uint64]time.Time
}

// relink reloads the edits side by side. Once one has something new to show, it
// waits only for those that are younger than patience; the others stay unfinished.
func (s *System) relink(ctx context.Context, from snapshot, k *relinking) {
	ctx, giveUp := context.WithCancel(ctx)
	defer giveUp()
	type outcome struct {
		id       uint64
		finished bool
	}
	outcomes := make(chan outcome)
	awaited := maps.Clone(k.unfinished)
	clear(k.unfinished)
	awaited[k.fresh] = time.Now()
	for id, updates := range k.edits {
		go func() {
			batch.Each(ctx, len(updates), func(i int) {
				u := updates[i]
				u.linked, u.err = from.Reload(ctx, u.from.linked)
				if u.err == nil {
					s.rechoose(from.Loader, u)
				}
			})
			outcomes <- outcome{id, ctx.Err() == nil}
		}()
	}

	waiting := map[uint64]time.Time{}
	for id := range k.edits {
		waiting[id] = time.Now()
		if began, ok := awaited[id]; ok {
			waiting[id] = began
		}
	}
	hasNews := false
	var impatient <-chan time.Time
	for len(waiting) > 0 {
		select {
		case <-impatient:
			giveUp()
		case o := <-outcomes:
			_, isAwaited := awaited[o.id]
			if !o.finished {
				k.unfinished[o.id] = waiting[o.id]
			} else if isAwaited && slices.ContainsFunc(k.edits[o.id], (*update).matters) {
				hasNews = true
			}
			delete(waiting, o.id)
			if hasNews && len(waiting) > 0 {
				youngest := slices.MaxFunc(slices.Collect(maps.Values(waiting)), time.Time.Compare)
				impatient = time.After(patience - time.Since(youngest))
			}
		}
	}
}

// stale returns the materials of the unfinished edits that those edits have
// changed, with the transaction of each.
func (k *relinking) stale(from snapshot) map[*Material]uint64 {
	ended, cancel := context.WithCancel(context.Background())
	cancel()
	holds := map[*Material]uint64{}
	for id := range k.unfinished {
		for _, u := range k.edits[id] {
			if _, err := from.Reload(ended, u.from.linked); err != nil { // only linking heeds the context
				holds[u.material] = id
			}
		}
	}
	return holds
}

// untilClosed returns a context that also ends with the system.
func (s *System) untilClosed(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	stop := context.AfterFunc(s.ctx, cancel)
	return ctx, func() {
		stop()
		cancel()
	}
}

// persist calls attempt until a call has run its course. It interrupts one that
// has outlasted patience and a save, which may have mended what it is waiting for.
func (s *System) persist(ctx context.Context, attempt func(context.Context) error) error {
	for {
		s.mu.Lock()
		saved := s.reloads.nextSave()
		s.mu.Unlock()
		attemptCtx, interrupt := s.untilClosed(ctx)
		timer := time.AfterFunc(patience, func() {
			select {
			case <-saved:
				interrupt()
			case <-attemptCtx.Done():
			}
		})
		err := attempt(attemptCtx)
		interrupted := attemptCtx.Err() != nil
		timer.Stop()
		interrupt()
		switch {
		case err == nil || !interrupted || ctx.Err() != nil:
			return err
		case s.ctx.Err() != nil:
			return errSystemClosed
		}
	}
}

// nextSave returns a channel that is closed when a change is reported. It needs the lock.
func (r *reloads) nextSave() <-chan struct{} {
	if r.saved == nil {
		r.saved = make(chan struct{})
	}
	return r.saved
}
