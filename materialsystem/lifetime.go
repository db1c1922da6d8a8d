package materialsystem

import (
	"context"
	"fmt"
	"sync"

	"github.com/sinter/sinter/vulkan"
)

var errSystemClosed = fmt.Errorf("the material system is %w", vulkan.ErrClosed)

// lifetime lets Close stop the calls that are making things, and wait for them.
type lifetime struct {
	ctx   context.Context // ends when Close begins
	stop  context.CancelFunc
	mu    sync.Mutex
	calls sync.WaitGroup
}

func newLifetime() *lifetime {
	l := new(lifetime)
	l.ctx, l.stop = context.WithCancel(context.Background())
	return l
}

// enter begins a call. Unless it fails, the caller ends it with leave.
func (l *lifetime) enter() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.ctx.Err() != nil {
		return errSystemClosed
	}
	l.calls.Add(1)
	return nil
}

func (l *lifetime) leave() { l.calls.Done() }

// run makes a call whose context also ends when the system closes.
func (l *lifetime) run(ctx context.Context, call func(context.Context) error) error {
	if err := l.enter(); err != nil {
		return err
	}
	defer l.leave()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	stop := context.AfterFunc(l.ctx, cancel)
	defer stop()
	err := call(ctx)
	if err != nil && l.ctx.Err() != nil {
		return errSystemClosed
	}
	return err
}

// end returns when no call is left, and reports whether it was the first to be called.
func (l *lifetime) end() (wasOpen bool) {
	l.mu.Lock()
	wasOpen = l.ctx.Err() == nil
	l.stop()
	l.mu.Unlock()
	if wasOpen {
		l.calls.Wait()
	}
	return wasOpen
}
