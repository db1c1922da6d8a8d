package store

import (
	"bytes"
	"slices"

	"github.com/sinter/sinter/materialsystem/material"
)

// Base returns the instance that holds what has been set on the material itself.
// It is never drawn. The other instances follow its uniforms where they have set
// none, and every look's choices start with its choices, which are marked as inherited.
func (m *Material) Base() (*Instance, error) {
	m.store.mu.Lock()
	defer m.store.mu.Unlock()
	if m.closed {
		return nil, m.ErrClosed()
	}
	if m.base == nil {
		base := &Instance{material: m, upkeep: &upkeep{isBase: true}}
		base.start()
		m.base = base
	}
	return m.base, nil
}

func (m *Material) baseInstance() *Instance {
	m.store.mu.Lock()
	defer m.store.mu.Unlock()
	return m.base
}

// followed returns the uniforms that the instance has where it sets none.
func (in *Instance) followed(v *Version) []byte {
	if base := in.material.base; base != nil && !in.isBase {
		return base.values
	}
	return v.Linked.Uniforms
}

// holdsSet reports whether a uniform has been set, on the instance or on its material.
func (in *Instance) holdsSet(u *uniform) bool {
	base := in.material.base
	return in.assigned.has(u.bit) || base != nil && base.assigned.has(u.bit)
}

// owns reports whether a choice of its look is the instance's to change.
func (in *Instance) owns(c *choice) bool { return c.inherited == in.isBase }

// handDown gives every instance the base's value of a uniform, except in the parts that it has set.
func (m *Material) handDown(p *material.Param) {
	var overlapping []*uniform
	for _, u := range m.uniforms {
		part, _, err := m.lookup(u.name)
		if err == nil && part.Kind == material.UniformParam && part.Offset < p.Offset+p.Size && p.Offset < part.Offset+part.Size {
			overlapping = append(overlapping, u)
		}
	}
	before := make([]byte, p.Size)
	for _, in := range m.instances {
		own := in.values[p.Offset:][:p.Size]
		copy(before, own)
		copy(own, m.base.values[p.Offset:])
		for _, u := range overlapping {
			if in.assigned.has(u.bit) {
				from := max(u.param.Offset, p.Offset)
				to := min(u.param.Offset+u.param.Size, p.Offset+p.Size)
				copy(in.values[from:to], before[from-p.Offset:])
			}
		}
		if !bytes.Equal(before, own) {
			in.markDirty(p.Offset, p.Size)
		}
		in.followFactors()
	}
}

// overInherited returns a look's choices with others in place of those that it has inherited.
func overInherited(inherited, choices []*choice) []*choice {
	return slices.Concat(inherited, without(choices, func(c *choice) bool { return c.inherited }))
}

// inheritUnplaced gives every look inherited choices that differ only in those with no place.
func (m *Material) inheritUnplaced(inherited []*choice) {
	for _, l := range m.looks.all {
		before := l.selection
		l.selection = before.withChoices(overInherited(inherited, before.choices))
		before.release()
	}
	m.looks.reindex()
}

// inherit gives every look other inherited choices, or after an error none. Like
// editChoices, it lets go of the lock while it works out each set.
func (m *Material) inherit(c chooser, inherited []*choice) error {
	retainChoices(inherited)
	defer releaseChoices(inherited)
	before := m.base.look.selection
	next := map[*selection]*selection{}
	defer func() {
		for _, unused := range next {
			unused.release()
		}
	}()
	isMissing := func(l *look) bool { return l.selection != nil && next[l.selection] == nil }
	for slices.ContainsFunc(m.looks.all, isMissing) {
		for _, l := range slices.Clone(m.looks.all) {
			if !isMissing(l) {
				continue
			}
			old := l.selection
			sel, err := c.selectionUnlocked(overInherited(inherited, old.choices))
			if err != nil {
				return err
			}
			next[old] = sel
			if m.closed || m.Version() != c.version || m.base.look.selection != before {
				return ErrChanged
			}
		}
	}
	for _, l := range m.looks.all {
		old := l.selection
		l.selection = next[old]
		delete(next, old)
		old.release()
		m.markLookStale(l)
	}
	m.looks.reindex()
	m.base.followFactors()
	for _, in := range m.instances {
		in.followFactors()
	}
	return nil
}
