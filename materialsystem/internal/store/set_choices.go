package store

import (
	"errors"
	"fmt"
	"slices"

	"github.com/sinter/sinter/materialsystem/internal/values"
	"github.com/sinter/sinter/materialsystem/material"
)

// ErrChanged says that the material or the instance changed during a call, which
// has had no effect and should be made again.
var ErrChanged = errors.New("it changed meanwhile")

// Choose gives a value to a parameter that is not a uniform. It reads and decodes
// on the caller's goroutine, with no lock held.
func (in *Instance) Choose(name string, value any, images Images) error {
	m := in.material
	v := m.Version()
	if v == nil {
		return ErrChanged
	}
	p, err := v.Linked.Params.Lookup(name)
	if err != nil || p.Kind == material.UniformParam || p.Global {
		return ErrChanged
	}
	if values.BufferOf(p).IsPart() {
		return in.setBufferPart(v, p, value)
	}
	c := chooser{store: m.store, version: v, images: images}
	chosen, err := c.choose(p, value)
	if err != nil {
		return fmt.Errorf("%s: %w", m.name, err)
	}
	chosen.inherited = in == m.baseInstance()
	if in.rewrite(v, chosen) {
		return nil
	}
	if err := m.store.giveBuffer(chosen); err != nil {
		return fmt.Errorf("%s: %w", m.name, err)
	}
	defer chosen.descriptors.release()
	return in.editChoices(c, chosen.over)
}

// Reset makes a name and its parts follow the material again.
func (in *Instance) Reset(name string, images Images) error {
	hadChoices, err := in.unchoose(name, images)
	for errors.Is(err, ErrChanged) {
		hadChoices, err = in.unchoose(name, images)
	}
	if err != nil {
		return err
	}
	err = in.resetValue(name)
	if hadChoices {
		return nil // even if the material has no such name at present
	}
	return err
}

// unchoose drops the instance's choices for a name and its parts, and reports whether it had any.
func (in *Instance) unchoose(name string, images Images) (had bool, err error) {
	m := in.material
	c := chooser{store: m.store, version: m.Version(), images: images}
	err = in.editChoices(c, func(choices []*choice) []*choice {
		rest := without(choices, func(ch *choice) bool { return in.owns(ch) && covers(name, ch.name) })
		had = len(rest) < len(choices)
		return rest
	})
	return had, err
}

// editChoices moves the instance to the look for other choices. If no instance has
// made those, working out their set may decode an image, so the lock is let go meanwhile.
func (in *Instance) editChoices(c chooser, edit func([]*choice) []*choice) error {
	mu := &in.material.store.mu
	mu.Lock()
	defer mu.Unlock()
	return in.editLocked(c, edit)
}

// editLocked is editChoices under the lock. It keeps that throughout if c has no images.
func (in *Instance) editLocked(c chooser, edit func([]*choice) []*choice) error {
	m := in.material
	switch {
	case in.closed:
		return in.errClosed()
	case m.Version() != c.version:
		return ErrChanged
	}
	before := in.look.selection
	choices := edit(before.choices)
	if slices.Equal(choices, before.choices) {
		return nil
	}
	if in.isBase {
		defer m.leaveBuffersBehind(everyByte)
		return m.inherit(c, choices)
	}
	target := m.looks.find(choices)
	if target == nil {
		sel, err := c.selectionUnlocked(choices)
		if err != nil {
			return err
		}
		if in.closed || in.look.selection != before {
			sel.release()
			return ErrChanged
		}
		target = m.looks.of(sel)
	}
	in.setLook(target)
	in.followFactors()
	return nil
}

// selectionUnlocked lets go of the store's lock, which the caller holds, while it
// makes a selection of the current version.
func (c chooser) selectionUnlocked(choices []*choice) (*selection, error) {
	if c.version == nil || c.images == nil { // there is nothing to decode
		return c.selection(choices)
	}
	c.version.hold()
	retainChoices(choices)
	c.store.mu.Unlock()
	defer c.store.mu.Lock()
	defer c.version.release()
	defer releaseChoices(choices)
	return c.selection(choices)
}
