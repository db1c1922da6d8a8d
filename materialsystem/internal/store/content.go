package store

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/sinter/sinter/materialsystem/internal/values"
)

// content is what the host has put in a storage buffer of ours. Unlike the choice that
// holds it, it changes in place, under Store.mu, so that a row costs only its own bytes.
type content struct {
	// Its IsSet is nil if all of it has been set. Otherwise the rest follows the material.
	values.Marked
	// ownsLength says that the length has been set too. Otherwise it is the material's,
	// or as much more as the marked bytes need.
	ownsLength bool
	// isRaw says that it was given as bytes, which a reload leaves as they are.
	isRaw bool
	// isFrozen says that an update may be reading it with no lock held. It never changes
	// again: the next write goes to a copy under a new choice, which the update then misses
	// and takes in when it is committed.
	isFrozen bool

	// buffer may be longer than Data. The choice's descriptor holds the claim.
	buffer *bufferClaim
	// dirty is what the device has yet to see. While there is any, the content is in bufferBacklog.
	dirty []byteRange
}

type byteRange struct{ from, to int }

// everyByte covers any buffer.
var everyByte = byteRange{0, 1 << 62}

func (r byteRange) join(other byteRange) byteRange {
	return byteRange{min(r.from, other.from), max(r.to, other.to)}
}

func (r byteRange) touches(other byteRange) bool { return r.from <= other.to && other.from <= r.to }

// follows reports whether some of the content, which may be nil, comes from the material.
func (c *content) follows() bool { return c != nil && c.IsSet != nil }

// freeze does nothing on nil, and writes nothing the second time.
func (c *content) freeze() {
	if c != nil && !c.isFrozen {
		c.isFrozen = true
	}
}

// freezeChoices is called under Store.mu, before choices are read without it.
func freezeChoices(choices []*choice) {
	for _, c := range choices {
		c.content.freeze()
	}
}

func (c *content) clone() *content {
	marked := values.Marked{Data: bytes.Clone(c.Data), IsSet: slices.Clone(c.IsSet)}
	return &content{Marked: marked, ownsLength: c.ownsLength, isRaw: c.isRaw, buffer: c.buffer}
}

// hasRoomFor reports whether the device's buffer can serve for some size, without much waste.
func (c *content) hasRoomFor(size int) bool {
	if c.buffer == nil {
		return false
	}
	room := int(c.buffer.Value.Size())
	return size == len(c.Data) || room/4 < size && size <= room
}

// setEnd returns the offset after the last byte that has been set.
func (c *content) setEnd() int {
	end := len(c.IsSet)
	for end > 0 && !c.IsSet[end-1] {
		end--
	}
	return end
}

// joinDirty makes one of the dirty ranges that touch.
func (c *content) joinDirty() {
	slices.SortFunc(c.dirty, func(a, b byteRange) int { return cmp.Compare(a.from, b.from) })
	joined := c.dirty[:0]
	for _, r := range c.dirty {
		if n := len(joined) - 1; n >= 0 && joined[n].touches(r) {
			joined[n] = joined[n].join(r)
		} else {
			joined = append(joined, r)
		}
	}
	c.dirty = joined
}
