package cpu

import (
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
)

// Grid describes a dispatch.
type Grid struct {
	Groups   [3]int
	Size     [3]uint32 // of a workgroup
	Barriers bool      // whether the shader calls [Invocation.Barrier]
}

// Invocation holds a compute invocation's built-in inputs. It belongs to the
// goroutine that runs the invocation.
type Invocation struct {
	NumWorkgroups        [3]uint32
	WorkgroupID          [3]uint32
	LocalInvocationID    [3]uint32
	GlobalInvocationID   [3]uint32
	LocalInvocationIndex uint32

	strand strand
}

// Barrier waits until every other invocation of the workgroup has reached a
// barrier or ended.
func (in *Invocation) Barrier() { in.strand.pause() }

func (in *Invocation) place(grid *Grid, group, local [3]uint32) {
	in.WorkgroupID, in.LocalInvocationID = group, local
	for axis := range 3 {
		in.NumWorkgroups[axis] = uint32(grid.Groups[axis])
		in.GlobalInvocationID[axis] = group[axis]*grid.Size[axis] + local[axis]
	}
	in.LocalInvocationIndex = (local[2]*grid.Size[1]+local[1])*grid.Size[0] + local[0]
}

// Dispatch calls invoke for every invocation of a grid, on copies of shader,
// and returns when all have ended. Workgroups run in parallel, each with zeroed
// workgroup memory.
func Dispatch[Shader, Shared any](shader *Shader, grid Grid, invoke func(*Shader, *Invocation, *Shared)) {
	if slices.Min(grid.Groups[:]) <= 0 {
		return
	}
	total := int64(grid.Groups[0]) * int64(grid.Groups[1]) * int64(grid.Groups[2])
	workers := min(total, int64(runtime.GOMAXPROCS(0)))
	batch := max(1, total/(workers*32)) // enough batches to even out the load
	var taken atomic.Int64
	work := func() {
		w := worker[Shader, Shared]{grid: &grid, invoke: invoke}
		w.start(shader)
		defer w.stop()
		for end := taken.Add(batch); end-batch < total; end = taken.Add(batch) {
			for n := end - batch; n < min(end, total); n++ {
				x, y := int64(grid.Groups[0]), int64(grid.Groups[1])
				w.run([3]uint32{uint32(n % x), uint32(n / x % y), uint32(n / x / y)})
			}
		}
	}
	var others sync.WaitGroup
	defer others.Wait()
	for range workers - 1 {
		others.Go(work)
	}
	work()
}

// A worker runs one workgroup at a time. With barriers it has a seat for each
// invocation; without, they take turns in one.
type worker[Shader, Shared any] struct {
	grid   *Grid
	invoke func(*Shader, *Invocation, *Shared)
	shared Shared
	seats  []seat[Shader]
	paused []*strand
}

type seat[Shader any] struct {
	Invocation
	shader Shader
}

func (w *worker[Shader, Shared]) start(shader *Shader) {
	size := w.grid.Size
	w.seats = make([]seat[Shader], Select(w.grid.Barriers, size[0]*size[1]*size[2], 1))
	for i := range w.seats {
		s := &w.seats[i]
		s.shader = *shader
		if w.grid.Barriers {
			s.strand.start(func() { w.invoke(&s.shader, &s.Invocation, &w.shared) })
		}
	}
}

func (w *worker[Shader, Shared]) stop() {
	for i := range w.seats {
		if stop := w.seats[i].strand.stop; stop != nil {
			stop()
		}
	}
}

func (w *worker[Shader, Shared]) run(group [3]uint32) {
	var zero Shared
	w.shared = zero
	next := 0
	for z := range w.grid.Size[2] {
		for y := range w.grid.Size[1] {
			for x := range w.grid.Size[0] {
				s := &w.seats[next]
				s.place(w.grid, group, [3]uint32{x, y, z})
				if w.grid.Barriers {
					w.paused = append(w.paused, &s.strand)
					next++
				} else {
					w.invoke(&s.shader, &s.Invocation, &w.shared)
				}
			}
		}
	}
	for len(w.paused) > 0 {
		w.paused = slices.DeleteFunc(w.paused, func(s *strand) bool { return !s.resume() })
	}
}
