package cpu

import "iter"

// A strand runs one invocation after another as a coroutine, so that each can
// pause where it must wait for its neighbours. Coroutines may not move between
// goroutines that are locked to a thread and others, so strands are never kept
// beyond the call that starts them.
type strand struct {
	next  func() (finished, ok bool)
	stop  func()
	yield func(finished bool) bool
}

func (s *strand) start(invocation func()) {
	s.next, s.stop = iter.Pull(func(yield func(bool) bool) {
		s.yield = yield
		for invocation(); yield(true); {
			invocation()
		}
	})
}

// resume runs the invocation to its next pause, and reports whether it has one.
// After the end of an invocation it begins the next.
func (s *strand) resume() (paused bool) {
	finished, ok := s.next()
	return ok && !finished
}

func (s *strand) pause() { s.yield(false) }
