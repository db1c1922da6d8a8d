package store

// numbers gives out rows or indices of textures. One that comes back is held until
// the frames that could read it are complete.
type numbers struct {
	// end is above all that have been given out.
	end     uint32
	free    []uint32
	retired []retiredNumber // by frame
}

type retiredNumber struct {
	number uint32
	frame  uint64
}

func (n *numbers) take() uint32 {
	if last := len(n.free) - 1; last >= 0 {
		number := n.free[last]
		n.free = n.free[:last]
		return number
	}
	n.end++
	return n.end - 1
}

// give takes back a number that no frame has seen.
func (n *numbers) give(number uint32) { n.free = append(n.free, number) }

// retire takes back a number that frames up to one may read.
func (n *numbers) retire(number uint32, frame uint64) {
	n.retired = append(n.retired, retiredNumber{number, frame})
}

// reclaim calls free for each retired number whose frames are complete.
func (n *numbers) reclaim(completed uint64, free func(number uint32)) {
	due := 0
	for due < len(n.retired) && n.retired[due].frame <= completed {
		free(n.retired[due].number)
		due++
	}
	n.retired = n.retired[:copy(n.retired, n.retired[due:])]
}
