package store

import (
	"math/bits"
	"slices"

	"github.com/sinter/sinter/materialsystem/internal/tabulate"
	"github.com/sinter/sinter/vulkan"
)

// heap is the table's words as the host has them, and which of them the device has yet to see.
type heap struct {
	words []uint32
	// end is where no span has been yet, and free holds the offsets of those that were given back, by size.
	end  uint32
	free map[uint32][]uint32
	// dirty has a bit for each chunk of words.
	dirty   []uint64
	isDirty bool
}

// span is a run of a heap's words. The zero value is none.
type span struct{ offset, size uint32 }

const (
	minHeapWords = 16 << 10
	// spanWords divides every span, which keeps a vec4 in one cache line.
	spanWords  = 4
	chunkWords = 16
	// maxGapChunks is the most that is uploaded needlessly to save a copy, which costs about as much.
	maxGapChunks = 8
)

func newHeap() heap {
	h := heap{end: tabulate.DirectoryWord + spanWords, free: map[uint32][]uint32{}}
	h.resize(minHeapWords)
	return h
}

func (h *heap) resize(words int) {
	h.words = append(h.words, make([]uint32, words-len(h.words))...)
	h.dirty = append(h.dirty, make([]uint64, words/chunkWords/64-len(h.dirty))...)
}

func spanSize(words int) uint32 { return uint32(max(words, 1)+spanWords-1) / spanWords * spanWords }

// take returns a span of at least some words, with whatever they held before.
func (h *heap) take(words int) span {
	size := spanSize(words)
	if free := h.free[size]; len(free) > 0 {
		h.free[size] = free[:len(free)-1]
		return span{free[len(free)-1], size}
	}
	taken := span{h.end, size}
	h.end += size
	for int(h.end) > len(h.words) {
		h.resize(2 * len(h.words))
	}
	// The device's words are undefined there, and write would not upload zeros over zeros.
	h.markDirty(4*int(taken.offset), 4*int(size))
	return taken
}

// give takes back a span, which may be none. Uploads wait for the frames in flight, so it can be used again at once.
func (h *heap) give(s span) {
	if s.size > 0 {
		h.free[s.size] = append(h.free[s.size], s.offset)
	}
}

func (h *heap) write(offset uint32, words ...uint32) {
	if target := h.words[offset:][:len(words)]; !slices.Equal(target, words) {
		copy(target, words)
		h.markDirty(4*int(offset), 4*len(words))
	}
}

func (h *heap) writeBytes(offset int, data []byte) {
	copy(vulkan.Bytes(h.words)[offset:], data)
	h.markDirty(offset, len(data))
}

// markDirty takes bytes.
func (h *heap) markDirty(offset, size int) {
	const chunkBytes = 4 * chunkWords
	for chunk := uint(offset) / chunkBytes; chunk*chunkBytes < uint(offset+size); chunk++ {
		h.dirty[chunk/64] |= 1 << (chunk % 64)
	}
	h.isDirty = true
}

// upload queues the dirty words for a buffer that is large enough.
func (h *heap) upload(to *vulkan.Buffer) error {
	if !h.isDirty {
		return nil
	}
	first, end := 0, 0 // of the chunks that are yet to be written
	write := func() error {
		return to.Write(4*uint64(first*chunkWords), vulkan.Bytes(h.words[first*chunkWords:end*chunkWords]))
	}
	for i, chunks := range h.dirty {
		for ; chunks != 0; chunks &= chunks - 1 {
			chunk := 64*i + bits.TrailingZeros64(chunks)
			if end == first || chunk > end+maxGapChunks {
				if err := write(); err != nil {
					return err
				}
				first = chunk
			}
			end = chunk + 1
		}
	}
	if err := write(); err != nil {
		return err
	}
	clear(h.dirty)
	h.isDirty = false
	return nil
}
