package cpu

import "math"

// Lane is a fragment's place in a quad. A nil Lane is a fragment on its own,
// whose derivatives are zero. A Lane belongs to the call of [Quads] that made it.
type Lane struct {
	strand strand
	paused bool
	site   uint64 // where it is paused
	value  [4]float32
	dx, dy [4]float32
}

// Gradient returns the rates at which value changes across the quad and down it.
//
// Sites number the calls of Gradient and [Lane.Rejoin] in program order. Lanes
// at the lowest site go first, so lanes that took different branches meet again.
// A lane that has ended or is elsewhere is left out of the differences.
func (l *Lane) Gradient(site uint64, value [4]float32) (dx, dy [4]float32) {
	if l == nil {
		return dx, dy
	}
	l.site, l.value = site, value
	l.strand.pause()
	return l.dx, l.dy
}

// Rejoin ends an iteration of a loop: it waits for lanes that are still inside it.
func (l *Lane) Rejoin(site uint64) { l.Gradient(site, [4]float32{}) }

// Quads calls invoke for each fragment, running the four of each quad in step.
// A quad's order is top left, top right, bottom left, bottom right.
func Quads[Shader any](quads [][4]Shader, invoke func(*Shader, *Lane)) {
	var (
		lanes   quad
		current *[4]Shader
	)
	for i := range lanes {
		lanes[i].strand.start(func() { invoke(&current[i], &lanes[i]) })
		defer lanes[i].strand.stop()
	}
	for i := range quads {
		current = &quads[i]
		lanes.run()
	}
}

type quad [4]Lane

func (q *quad) run() {
	for due := [4]bool{true, true, true, true}; due != [4]bool{}; {
		site := uint64(math.MaxUint64)
		for i := range q {
			if due[i] {
				q[i].paused = q[i].strand.resume()
			}
			if q[i].paused {
				site = min(site, q[i].site)
			}
		}
		for i := range q {
			due[i] = q[i].paused && q[i].site == site
		}
		for i := range q {
			if due[i] {
				q[i].dx, q[i].dy = q.difference(due, i, 1), q.difference(due, i, 2)
			}
		}
	}
}

// difference subtracts along the axis whose bit in a lane's number is step: in
// the lane's own row or column if both its lanes are present, or else the other.
func (q *quad) difference(present [4]bool, lane, step int) (d [4]float32) {
	own := lane &^ step
	for _, first := range [2]int{own, own ^ (3 - step)} {
		if present[first] && present[first+step] {
			for c := range d {
				d[c] = q[first+step].value[c] - q[first].value[c]
			}
			break
		}
	}
	return d
}
