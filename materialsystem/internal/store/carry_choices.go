package store

import (
	"bytes"
	"slices"

	"github.com/sinter/sinter/materialsystem/internal/shared"
	"github.com/sinter/sinter/materialsystem/internal/values"
	"github.com/sinter/sinter/materialsystem/material"
)

// carry returns a choice as it is for c's version and for the newest files, which
// the caller releases. If there is no place for it, it is kept for a later version.
func (c chooser) carry(old *choice) (*choice, error) {
	p, err := c.version.Linked.Params.Lookup(old.name)
	if err != nil || p.Kind == material.UniformParam || p.DisabledBy != "" || p.Global != c.isGlobal || old.param != nil && !sameKind(old.param, p) {
		return old.setAside(), nil
	}
	next, err := c.carryTo(p, old)
	switch {
	case err != nil && (old.placed || shared.IsDeviceFailure(err)):
		return nil, err
	case err != nil || next == nil: // a value that has never fitted must not stop the material from loading
		return old.setAside(), nil
	}
	next.id = old.id
	next.inherited = old.inherited
	return next, nil
}

func sameKind(a, b *material.Param) bool {
	return a.Kind == b.Kind && a.Descriptor == b.Descriptor && a.Type.Image == b.Type.Image && a.Type.Scalar == b.Type.Scalar
}

// setAside returns the choice with no place.
func (c *choice) setAside() *choice {
	aside := *c
	aside.placed = false
	aside.unfinished = false
	aside.descriptors.retain()
	return &aside
}

// carryTo returns nil if the value does not fit p.
func (c chooser) carryTo(p *material.Param, old *choice) (*choice, error) {
	switch {
	case old.value == nil && old.param == nil:
		return nil, nil
	case old.value == nil:
		return c.move(p, old)
	case c.images != nil || !needsImages(p, old.value):
		next, err := c.choose(p, old.value)
		if err != nil {
			return nil, err
		}
		return next, c.store.giveBuffer(next)
	}
	// Until its files can be read, it draws as it did, or else not at all.
	if old.param == nil {
		return &choice{name: old.name, value: old.value, samplerOnly: old.samplerOnly, unfinished: true}, nil
	}
	next, err := c.move(p, old)
	if err != nil {
		return nil, err
	}
	next.unfinished = true
	return next, nil
}

// move gives what a choice has on the device to the same parameter of another version.
func (c chooser) move(p *material.Param, old *choice) (*choice, error) {
	old.content.freeze()
	if old.content != nil && !values.BufferOf(p).SameAs(values.BufferOf(old.param)) {
		moved, fits := old.contentFor(p)
		if !fits {
			return nil, nil
		}
		if !bytes.Equal(moved.Data, old.content.Data) || !slices.Equal(moved.IsSet, old.content.IsSet) {
			next := &choice{name: old.name, param: p, placed: true, content: moved}
			return next, c.store.giveBuffer(next)
		}
	}
	next := *old
	next.param = p
	next.placed = true
	next.descriptors = nil
	for _, d := range old.descriptors {
		d.Binding = p.Binding
		if p.Count == 0 || int(d.Element) < p.Count {
			next.descriptors = append(next.descriptors, d)
		}
	}
	next.descriptors.retain()
	done, err := c.fitToVersion(&next)
	if err != nil {
		next.descriptors.release()
		return nil, err
	}
	next.unfinished = !done
	return &next, nil
}

// contentFor returns a buffer's content in another parameter's layout.
func (c *choice) contentFor(p *material.Param) (moved *content, fits bool) {
	old, to := c.content, values.BufferOf(p)
	if old.isRaw {
		_, err := to.Prepare(old.Data)
		return old, err == nil
	}
	moved = &content{ownsLength: old.ownsLength}
	moved.Marked, fits = to.Carry(values.BufferOf(c.param), old.Marked)
	return moved, fits
}
