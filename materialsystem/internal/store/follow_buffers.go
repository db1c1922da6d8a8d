package store

import (
	"bytes"
	"slices"

	"github.com/sinter/sinter/materialsystem/internal/shared"
	"github.com/sinter/sinter/materialsystem/internal/values"
	"github.com/sinter/sinter/materialsystem/material"
)

// An instance that has set only parts of a buffer has a copy of the material's, whose
// other bytes follow the material as uniforms do. Copies are brought up to date before
// anything reads them, and not at each change.

// leaveBuffersBehind notes that some bytes may have changed in the material's buffers.
func (m *Material) leaveBuffersBehind(r byteRange) {
	b := &m.store.bufferBacklog
	if b.behind == nil {
		b.behind = map[*Material]byteRange{}
	}
	if before, found := b.behind[m]; found {
		r = r.join(before)
	}
	b.behind[m] = r
}

// isWaitingPart reports a value for a part of a buffer that was set while the
// material was loading, and which has been found to fit.
func (c *choice) isWaitingPart() bool { return c.placed && values.BufferOf(c.param).IsPart() }

func (l *look) hasBuffersToSettle() bool {
	return slices.ContainsFunc(l.choices, func(c *choice) bool { return c.content.follows() || c.isWaitingPart() })
}

// settleBuffers brings the buffers of the material and its instances up to date, if they are behind.
func (m *Material) settleBuffers() error {
	behind := m.store.bufferBacklog.behind
	if _, found := behind[m]; !found {
		return nil
	}
	if slices.ContainsFunc(m.looks.all, (*look).hasBuffersToSettle) {
		if m.base != nil { // first, since the others follow it
			if err := m.base.settleBuffers(behind[m]); err != nil {
				return err
			}
		}
		changed := behind[m]
		for _, in := range m.instances {
			if err := in.settleBuffers(changed); err != nil {
				return err
			}
		}
	}
	delete(behind, m)
	return nil
}

func (in *Instance) settleBuffers(changed byteRange) error {
	if err := in.placeWaiting(); err != nil {
		return err
	}
	for _, c := range in.look.choices {
		if !c.placed || !in.owns(c) || !c.content.follows() {
			continue
		}
		if err := in.follow(c.param, c.content, changed); err != nil {
			return err
		}
	}
	return nil
}

// placeWaiting puts the instance's waiting parts in their buffers, oldest first.
func (in *Instance) placeWaiting() error {
	for _, c := range in.look.choices {
		if !c.isWaitingPart() || !in.owns(c) {
			continue
		}
		err := in.setBuffer(c.param, c.value)
		if shared.IsDeviceFailure(err) {
			return err
		}
		if i := slices.Index(in.look.choices, c); err != nil && i >= 0 { // its buffer is the host's, or far too short
			in.setUnplaced(slices.Replace(slices.Clone(in.look.choices), i, i+1, c.setAside()))
		}
	}
	return nil
}

// follow gives the instance's content the material's length, and within a range the
// material's bytes, wherever it has not set its own.
func (in *Instance) follow(whole *material.Param, c *content, r byteRange) error {
	followed, err := in.followedBuffer(whole)
	if err != nil {
		return nil //nolint:nilerr // a host's buffer cannot be read, so the copy stays as it is
	}
	b := values.BufferOf(whole)
	size := len(c.Data)
	if !c.ownsLength && size != len(followed) {
		size = max(len(followed), b.Fit(c.setEnd()))
	}
	if size != len(c.Data) {
		r = everyByte
	}
	c, err = in.writable(whole, c, size)
	if err != nil {
		return err
	}
	end := min(r.to, size)
	if len(followed) < end {
		followed = b.Resize(bytes.Clone(followed), end)
	}
	// Only the words that differ are uploaded, so that what shaders have written to the rest stays.
	for i := r.from; i < end; i++ {
		if !c.IsSet[i] && c.Data[i] != followed[i] {
			c.Data[i] = followed[i]
			in.material.store.bufferBacklog.markDirty(c, byteRange{i &^ 3, i&^3 + 4})
		}
	}
	if in.isBase {
		in.material.leaveBuffersBehind(r)
	}
	return nil
}
