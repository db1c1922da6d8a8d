package gputest

import (
	"errors"
	"runtime"
	"sync"
	"testing"

	"github.com/sinter/sinter/internal/vk"
	"github.com/sinter/sinter/vulkan"
)

// Faults makes a device's fallible Vulkan calls fail, one at a time:
//
//	var faults gputest.Faults
//	device := gputest.Device(t, faults.Install)
//	faults.Each(t, func() error { ... })
type Faults struct {
	mu     sync.Mutex
	armed  bool
	tried  map[site]bool
	visits map[site]int // in this run
	failed string       // the command that failed in this run
}

// site is one visit to a place that calls Vulkan. Counting calls would skip some,
// because a run keeps pools and caches that shorten the next.
type site struct {
	stack [12]uintptr
	visit int
}

// maxVisits keeps a loop from being failed at every one of its turns.
const maxVisits = 3

// Install is the [Option] that connects f to a device.
func (f *Faults) Install(_ testing.TB, c *vulkan.Config) { vk.SeamsOf(c).Fail = f.fail }

// failure returns the way in which a command fails.
func failure(command string) vk.Result {
	switch command {
	case "vkAllocateDescriptorSets":
		return vk.ERROR_OUT_OF_POOL_MEMORY
	case "vkWaitForFences", "vkQueueWaitIdle", "vkQueuePresentKHR", "vkAcquireNextImageKHR":
		return vk.ERROR_DEVICE_LOST
	}
	return vk.ERROR_OUT_OF_DEVICE_MEMORY
}

func (f *Faults) fail(command string) vk.Result {
	f.mu.Lock()
	defer f.mu.Unlock()
	if !f.armed || command == "vkSetDebugUtilsObjectNameEXT" { // a lost name is only logged
		return 0
	}
	if f.failed != "" {
		// The allocator retries with smaller blocks and other heaps; those fail too.
		if command == f.failed && (command == "vkAllocateMemory" || command == "vkMapMemory") {
			return failure(command)
		}
		return 0
	}
	var here site
	runtime.Callers(3, here.stack[:])
	f.visits[here]++
	if here.visit = min(f.visits[here], maxVisits); f.tried[here] {
		return 0
	}
	f.tried[here], f.failed = true, command
	return failure(command)
}

// Each calls run again and again, failing another Vulkan call each time, until
// one run passes with none left to fail. A run with a failure must return that
// failure's typed error, and every run must close what it made. The device stays
// usable even after it is reported lost. Each returns the commands that it failed.
//
// The checks run after each run, with nothing failing.
func (f *Faults) Each(t testing.TB, run func() error, checks ...func()) (commands []string) {
	t.Helper()
	f.tried = map[site]bool{}
	for {
		f.mu.Lock()
		f.armed, f.failed, f.visits = true, "", map[site]int{}
		f.mu.Unlock()
		err := run()
		f.mu.Lock()
		f.armed = false
		failed := f.failed
		f.mu.Unlock()
		if want := (&vk.Error{Result: failure(failed)}).Unwrap(); failed != "" && !errors.Is(err, want) {
			t.Errorf("with %s failing: got error %v, want %v", failed, err, want)
		} else if failed == "" && err != nil {
			t.Errorf("with nothing failing: %v", err)
		}
		for _, check := range checks {
			check()
		}
		if failed == "" {
			return commands
		}
		commands = append(commands, failed)
	}
}
