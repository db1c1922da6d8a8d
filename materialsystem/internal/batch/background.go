package batch

import (
	"context"
	"sync"
)

// Background runs goroutines that can be waited for. Unlike a sync.WaitGroup, it
// may gain work at any time, and a wait can be given up. The zero value is ready.
type Background struct {
	mu sync.Mutex
	// working counts goroutines, and idle is closed when the last ends.
	working int
	idle    chan struct{}
}

// Go starts work.
func (b *Background) Go(work func()) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.working++
	if b.working == 1 {
		b.idle = make(chan struct{})
	}
	go func() {
		work()
		b.mu.Lock()
		defer b.mu.Unlock()
		b.working--
		if b.working == 0 {
			close(b.idle)
		}
	}()
}

// Wait returns when no work is running.
func (b *Background) Wait(ctx context.Context) error {
	b.mu.Lock()
	working, idle := b.working, b.idle
	b.mu.Unlock()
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
