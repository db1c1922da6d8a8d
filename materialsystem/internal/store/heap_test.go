package store

import "testing"

// A new buffer holds anything at all, so the host's zeros say nothing of the device's words.
func TestZerosInAFreshSpanAreUploaded(t *testing.T) {
	h := newHeap()
	taken := h.take(2)
	h.write(taken.offset, 0, 0)
	chunk := taken.offset / chunkWords
	if !h.isDirty || h.dirty[chunk/64]>>(chunk%64)&1 == 0 {
		t.Error("the device will never see them")
	}
}
