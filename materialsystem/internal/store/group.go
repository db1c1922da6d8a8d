package store

import (
	"slices"

	"github.com/sinter/sinter/materialsystem/internal/shared"
	"github.com/sinter/sinter/vulkan"
)

// Drawn is what recording binds for an instance, beside its offset. Only a flush changes it.
type Drawn struct {
	// Version is nil if there is nothing to draw.
	Version *Version
	// Set is the material's VkDescriptorSet, and SetOrder a number to sort by it.
	Set      uint64
	SetOrder uint32
	// Fault says why there is nothing to draw, unless it is only that something is loading.
	Fault error
}

// group is the instances of a look whose uniforms are on one page, and so share a set.
type group struct {
	Drawn
	look      *look
	page      *page
	instances int
	claim     *setClaim
	// stale says that Drawn is not for the look's selection, and that the group is in the backlog.
	stale bool
}

// setKey identifies a descriptor set by what it holds.
type setKey struct {
	descriptors shared.Digest
	uniforms    *page
}

// descriptorSet keeps what it points at open.
type descriptorSet struct {
	*vulkan.DescriptorSet
	held   descriptors
	serial uint64
}

type setClaim = shared.Entry[setKey, *descriptorSet]

func (d *descriptorSet) Close() {
	d.DescriptorSet.Close()
	d.held.release()
}

// join adds an instance to the group of a look and a page.
func (m *Material) join(l *look, p *page) *group {
	i := slices.IndexFunc(l.groups, func(g *group) bool { return g.page == p })
	if i < 0 {
		i = len(l.groups)
		l.groups = append(l.groups, &group{look: l, page: p})
		m.markStale(l.groups[i])
	}
	l.groups[i].instances++
	return l.groups[i]
}

// leave takes an instance from a group, which may be nil.
func (s *Store) leave(g *group) {
	if g == nil {
		return
	}
	g.instances--
	if g.instances == 0 {
		g.look.groups = slices.DeleteFunc(g.look.groups, func(other *group) bool { return other == g })
		s.backlog.sets = append(s.backlog.sets, g.claim)
	}
}

func (m *Material) markStale(g *group) {
	if !g.stale {
		g.stale = true
		m.store.backlog.groups = append(m.store.backlog.groups, staleGroup{g, m})
	}
}

func (m *Material) markLookStale(l *look) {
	for _, g := range l.groups {
		m.markStale(g)
	}
}

// refresh makes a group draw its look's selection with a version.
func (s *Store) refresh(g *group, v *Version) error {
	drawn := Drawn{Version: v}
	var claim *setClaim
	switch {
	case g.look.loading:
		drawn = Drawn{}
	case g.look.fault != nil:
		drawn = Drawn{Fault: g.look.fault}
	case v.setLayout != nil:
		var err error
		claim, err = s.claimSet(v, g.look.selection, g.page)
		if shared.IsDeviceFailure(err) {
			return err
		}
		drawn = drawnWith(v, claim, err)
	}
	s.backlog.sets = append(s.backlog.sets, g.claim)
	g.Drawn = drawn
	g.claim = claim
	return nil
}

func drawnWith(v *Version, claim *setClaim, fault error) Drawn {
	if fault != nil {
		return Drawn{Fault: fault}
	}
	return Drawn{Version: v, Set: claim.Value.Handle(), SetOrder: uint32(claim.Value.serial)}
}

func (s *Store) claimSet(v *Version, sel *selection, uniforms *page) (*setClaim, error) {
	sel, err := s.withGlobals(v, sel)
	if err != nil {
		return nil, err
	}
	return s.sets.Claim(setKey{sel.key, uniforms}, func() (*descriptorSet, error) {
		writes := sel.writes
		if uniforms != nil {
			writes = append(slices.Clip(writes), s.form.describe(uniforms, v.Linked.Params))
		}
		set, err := v.setLayout.NewSet(v.Linked.Name, writes...)
		if err != nil {
			return nil, err
		}
		sel.descriptors.retain()
		return &descriptorSet{DescriptorSet: set, held: sel.descriptors, serial: s.serial.Add(1)}, nil
	})
}
