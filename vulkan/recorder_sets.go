package vulkan

import (
	"errors"
	"fmt"
	"math/bits"
	"unsafe"
)

const (
	trackedSets    = 8
	trackedOffsets = 2
)

// boundSet is what the command buffer has at one index.
type boundSet struct {
	handle, compatibility uint64
	offsets               uint64 // the last trackedOffsets, packed
}

// givenSet is a call of BindSet, kept so that it can be repeated for another layout.
type givenSet struct {
	set         *DescriptorSet
	handle      uint64 // that was bound for it: its own, or a copy's
	offsets     [trackedOffsets]uint32
	offsetCount int
}

// BindSet binds a set for the bound pipeline, with an offset for each of its
// dynamic buffers. The set may have more bindings than the pipeline's layout, and
// it stays bound for later pipelines that take it or a part of it.
//
// A set that lacks something is not bound, and [Recorder.Err] says why.
func (r *Recorder) BindSet(index int, set *DescriptorSet, offsets ...uint32) {
	fitted, err := r.fit(index, set)
	if err != nil {
		r.refuse(fmt.Errorf("bind descriptor set %q as set %d: %w", set.name, index, err))
		return
	}
	r.BindRawSet(index, fitted.handle, offsets...)
	if index < trackedSets && len(offsets) <= trackedOffsets {
		given := &r.given[index]
		given.set = set
		given.handle = fitted.handle
		given.offsetCount = copy(given.offsets[:], offsets)
		r.givenIndices |= 1 << index
	}
}

func (r *Recorder) fit(index int, set *DescriptorSet) (*DescriptorSet, error) {
	switch {
	case r.layout == nil:
		return nil, errors.New("no pipeline is bound; bind that first")
	case index < 0 || index >= len(r.layout.sets):
		return nil, fmt.Errorf("pipeline %q has %d sets", r.pipeline.name, len(r.layout.sets))
	}
	return set.fitTo(r.layout.sets[index])
}

// carrySets binds again those sets from BindSet that the new pipeline's layout
// would disturb, if it can take them.
func (r *Recorder) carrySets() {
	var carried uint
	for rest := r.givenIndices; rest != 0; rest &= rest - 1 {
		index := bits.TrailingZeros(rest)
		if index >= len(r.layout.sets) || r.sets[index].compatibility == r.layout.compatibility[index] {
			continue
		}
		given := &r.given[index]
		_, lacks := given.set.layout.lacks(r.layout.sets[index])
		if !lacks && r.sets[index].handle == given.handle {
			carried |= 1 << index
		}
	}
	// Binding one set disturbs the later ones, so they were all judged first.
	for ; carried != 0; carried &= carried - 1 {
		index := bits.TrailingZeros(carried)
		given := &r.given[index]
		fitted, err := given.set.fitTo(r.layout.sets[index])
		if err != nil {
			continue // the caller may be about to bind another
		}
		given.handle = fitted.handle
		r.BindRawSet(index, fitted.handle, given.offsets[:given.offsetCount]...)
	}
}

// BindRawSet binds a VkDescriptorSet of the host's, which must have the bound
// pipeline's own layout for that index.
func (r *Recorder) BindRawSet(index int, set uint64, offsets ...uint32) {
	s := &r.scratch
	if len(offsets) == 1 && uint(index) < trackedSets && len(s.offsets) > 0 && r.sets[index].compatibility == r.layout.compatibility[index] {
		// The next instance of a material, as most binds are.
		if last := &r.sets[index]; last.offsets != uint64(offsets[0]) || last.handle != set {
			last.handle, last.offsets, s.handle, s.offsets[0] = set, uint64(offsets[0]), set, offsets[0]
			r.vk.CmdBindDescriptorSets(r.cmd, r.point, r.layout.handle, uint32(index), 1, &s.handle, 1, &s.offsets[0])
		}
		return
	}
	if len(offsets) > len(s.offsets) {
		s.offsets = make([]uint32, len(offsets))
	}
	var packed uint64
	for i, offset := range offsets {
		s.offsets[i], packed = offset, packed<<32|uint64(offset)
	}
	if index >= trackedSets || r.sets[index].compatibility != r.layout.compatibility[index] {
		r.disturbSets(index)
	}
	if index < trackedSets {
		last := &r.sets[index]
		if last.handle == set && last.offsets == packed && len(offsets) <= trackedOffsets {
			return
		}
		last.handle, last.offsets = set, packed
	}
	s.handle = set
	r.vk.CmdBindDescriptorSets(r.cmd, r.point, r.layout.handle, uint32(index), 1, &s.handle, count(offsets), unsafe.SliceData(s.offsets))
}

// disturbSets forgets what Vulkan does when a set is bound for a new layout: the
// later sets, and the earlier ones that are not compatible.
func (r *Recorder) disturbSets(index int) {
	for i := range r.sets {
		if i > index {
			r.sets[i] = boundSet{}
		} else if now := r.layout.compatibility[i]; r.sets[i].compatibility != now {
			r.sets[i] = boundSet{}
			if i == index {
				r.sets[i].compatibility = now
			}
		}
	}
}
