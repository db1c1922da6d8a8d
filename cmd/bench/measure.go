package main

import (
	"fmt"
	"os"
	"runtime"
	"slices"
	"time"
)

// row names what was measured: for example "link", "Go, from bytes", "typical".
type row struct{ feature, via, size string }

func (r row) String() string { return r.feature + ", " + r.via + ", " + r.size }

// wants reports whether -run selects a row. A suite need only ask to save
// costly set-up.
func (b *bench) wants(r row) bool { return b.rowFilter.MatchString(r.String()) }

// side does one side's work n times and returns how long that took in all.
type side func(n int) (time.Duration, error)

// call times the whole of work.
func call(work func() error) side {
	return func(n int) (time.Duration, error) {
		start := time.Now()
		for range n {
			if err := work(); err != nil {
				return 0, err
			}
		}
		return time.Since(start), nil
	}
}

// selfTimed is for work that knows which part of itself counts.
func selfTimed(work func() (time.Duration, error)) side {
	return func(n int) (total time.Duration, err error) {
		for ; n > 0 && err == nil; n-- {
			var d time.Duration
			d, err = work()
			total += d
		}
		return total, err
	}
}

// target is a bound on a ratio. The zero value asks for nothing.
type target struct {
	bound  float64
	atMost bool
}

// faster asks that the peer take at least this many times our time.
func faster(times float64) target { return target{bound: times} }

// within asks that we take at most this many times the peer's time or the
// baseline's amount.
func within(times float64) target { return target{bound: times, atMost: true} }

// peer is what we are compared with: another tool, or a stated baseline.
type peer struct {
	name   string
	work   side
	target target
}

// compare times ours and the peers in alternating rounds, and adds a line with
// the medians for each peer.
func (b *bench) compare(r row, ours side, peers ...peer) error {
	if !b.wants(r) {
		return nil
	}
	fmt.Fprintln(os.Stderr, "timing", r)
	sides := []side{ours}
	for _, p := range peers {
		sides = append(sides, p.work)
	}
	times, err := b.medians(sides...)
	if err != nil {
		return fmt.Errorf("%v: %w", r, err)
	}
	for i, p := range peers {
		b.results = append(b.results, timeRatio(r, times[0], p.name, times[i+1], p.target))
	}
	return nil
}

const (
	// A round is long enough for the clock, and for the garbage collector to take its share.
	roundTime            = 10 * time.Millisecond
	minRounds, maxRounds = 5, 200
)

// medians returns each side's median time for one piece of work, in seconds.
func (b *bench) medians(sides ...side) ([]float64, error) {
	runtime.GC() // leave nothing of the set-up to collect
	counts := make([]int, len(sides))
	for i, s := range sides {
		var err error
		if counts[i], err = calibrate(s); err != nil {
			return nil, err
		}
	}
	samples := make([][]float64, len(sides))
	start := time.Now()
	for round := 0; round < minRounds || round < maxRounds && time.Since(start) < b.budget; round++ {
		for turn := range sides {
			i := (turn + round) % len(sides) // nobody always goes first
			d, err := sides[i](counts[i])
			if err != nil {
				return nil, err
			}
			samples[i] = append(samples[i], d.Seconds()/float64(counts[i]))
		}
	}
	medians := make([]float64, len(sides))
	for i, s := range samples {
		slices.Sort(s)
		medians[i] = s[len(s)/2]
	}
	return medians, nil
}

// calibrate warms a side up and finds how many repeats fill a round.
func calibrate(s side) (int, error) {
	for n := 1; ; n *= 2 {
		start := time.Now()
		if _, err := s(n); err != nil || time.Since(start) >= roundTime {
			return n, err
		}
	}
}

// allocated returns the heap bytes that work allocates from a cold start: with
// every sync.Pool empty.
func allocated(work func() error) (uint64, error) {
	runtime.GC()
	runtime.GC() // a pool's content survives one collection
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	err := work()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc, err
}
