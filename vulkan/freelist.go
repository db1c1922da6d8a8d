package vulkan

import (
	"cmp"
	"slices"
)

type span struct{ offset, size uint64 }

func (s span) end() uint64 { return s.offset + s.size }

// freeList is the free parts of a block, in order, none touching another.
type freeList []span

// take removes the first aligned run of size bytes.
func (f *freeList) take(size, alignment uint64) (offset uint64, ok bool) {
	for i, s := range *f {
		if offset = alignUp(s.offset, alignment); offset+size > s.end() {
			continue
		}
		rest := []span{{s.offset, offset - s.offset}, {offset + size, s.end() - offset - size}}
		*f = slices.Replace(*f, i, i+1, slices.DeleteFunc(rest, func(s span) bool { return s.size == 0 })...)
		return offset, true
	}
	return 0, false
}

// give returns s to the list and joins it to its neighbours.
func (f *freeList) give(s span) {
	list := *f
	from, _ := slices.BinarySearchFunc(list, s, func(a, b span) int { return cmp.Compare(a.offset, b.offset) })
	to := from
	if to < len(list) && list[to].offset == s.end() {
		s.size += list[to].size
		to++
	}
	if from > 0 && list[from-1].end() == s.offset {
		from--
		s = span{list[from].offset, list[from].size + s.size}
	}
	*f = slices.Replace(list, from, to, s)
}
