package materialsystem

import (
	"context"
	"fmt"
	"sync"

	"github.com/sinter/sinter/materialsystem/internal/batch"
)

// Warm creates, in parallel, the pipelines of some materials for some passes, so
// that binding them will not stall. Reloads keep them warm. It leaves out
// materials that are still loading, which [System.LoadAsync] warms itself.
//
// progress, unless nil, is called after each pair, by one goroutine at a time.
// If ctx ends, Warm returns once the driver has, and what was created is kept.
func (s *System) Warm(ctx context.Context, materials []*Material, passes []*Pass, progress func(done, total int)) error {
	if err := s.enter(); err != nil {
		return err
	}
	defer s.busy.Done()
	return s.eachWithProgress(ctx, len(materials)*len(passes), progress, func(i int) error {
		m, p := materials[i/len(passes)], passes[i%len(passes)]
		if m.system != s || p.system != s {
			return fmt.Errorf("%s or pass %q belongs to another material system", m.name, p.desc.Name)
		}
		var warmed *version
		for v := m.current(); v != nil && v != warmed; v = m.current() { // again if it reloads meanwhile
			if _, err := p.prepare(v, false); err != nil {
				return err
			}
			warmed = v
		}
		return nil
	})
}

// eachWithProgress does n jobs in parallel, until ctx ends or the system closes.
func (s *System) eachWithProgress(ctx context.Context, n int, progress func(done, total int), do func(i int) error) error {
	ctx, cancel := s.untilClosed(ctx)
	defer cancel()
	var mu sync.Mutex
	done := 0
	return batch.Run(ctx, n, func(i int) error {
		err := do(i)
		mu.Lock()
		defer mu.Unlock()
		if done++; progress != nil {
			progress(done, n)
		}
		return err
	})
}
