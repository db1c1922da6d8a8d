package materialsystem

import (
	"context"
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
	return s.lifetime.run(ctx, func(ctx context.Context) error {
		return eachWithProgress(ctx, len(materials)*len(passes), progress, func(i int) error {
			return passes[i%len(passes)].warm(materials[i/len(passes)])
		})
	})
}

func (p *Pass) warm(m *Material) error {
	for v := m.stored.Version(); v != nil; v = m.stored.Version() {
		if err := p.pipelines.Prepare(&v.Program); err != nil {
			return err
		}
		if m.stored.Version() == v { // or else it has reloaded meanwhile
			break
		}
	}
	return nil
}

// eachWithProgress does n jobs in parallel, until ctx ends.
func eachWithProgress(ctx context.Context, n int, progress func(done, total int), do func(i int) error) error {
	var mu sync.Mutex
	done := 0
	return batch.Run(ctx, n, func(i int) error {
		err := do(i)
		mu.Lock()
		defer mu.Unlock()
		done++
		if progress != nil {
			progress(done, n)
		}
		return err
	})
}
