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
	// IsClosed says that the fault is only that the instance has closed.
	IsClosed bool
}

// group is the instances of a look whose uniforms are on one page, and so share a set.
type group struct {
	Drawn
	look      *look
	page      *page
	instances int
	held      holdings
	// words are its own in the table, and start is where its instances' rows point. They are zero outside one.
	words span
	start uint32
	// stale says that Drawn is not for the look's selection, and that the group is in the backlog.
	stale bool
	// isNew says that it has drawn nothing yet. All its instances are then among the backlog's placed.
	isNew bool
}

// holdings is the claims that keep what a group draws with open.
type holdings struct {
	set      *setClaim
	textures []*indexClaim
}

func (h holdings) release() {
	h.set.Release()
	for _, claim := range h.textures {
		claim.Release()
	}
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
		l.groups = append(l.groups, &group{look: l, page: p, isNew: true})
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
		s.backlog.held = append(s.backlog.held, g.held)
		if s.table != nil {
			s.table.putLook(g, nil, nil)
		}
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

// refresh makes a group draw its look's selection with its material's version.
func (m *Material) refresh(g *group) error {
	v := m.Version()
	switch {
	case g.look.loading:
		m.show(g, Drawn{}, holdings{}, nil)
		return nil
	case g.look.fault != nil:
		m.show(g, Drawn{Fault: g.look.fault}, holdings{}, nil)
		return nil
	}
	var held holdings
	words, err := m.store.claimAll(v, g, &held)
	if err == nil {
		m.show(g, held.drawnWith(v), held, words)
		return nil
	}
	held.release()
	if shared.IsDeviceFailure(err) {
		return err
	}
	m.show(g, Drawn{Fault: err}, holdings{}, nil)
	return nil
}

// show switches a group to what it is to draw, and takes over the claims on that.
func (m *Material) show(g *group, drawn Drawn, held holdings, words []uint32) {
	s := m.store
	if !g.isNew && !g.bindsAs(drawn) {
		s.revision.Add(1)
	}
	s.backlog.held = append(s.backlog.held, g.held)
	g.Drawn = drawn
	g.held = held
	if s.table != nil && s.table.putLook(g, drawn.Version, words) && !g.isNew {
		s.backlog.moveRows(m)
	}
	g.isNew = false
}

func (d *Drawn) bindsAs(other Drawn) bool {
	return d.Version == other.Version && d.Set == other.Set && (d.Fault == nil) == (other.Fault == nil)
}

func (h holdings) drawnWith(v *Version) Drawn {
	if h.set == nil {
		return Drawn{Version: v}
	}
	return Drawn{Version: v, Set: h.set.Value.Handle(), SetOrder: uint32(h.set.Value.serial)}
}

// claimAll puts in held what a group draws with, even if it fails. It returns the group's words in the table, if it is in one.
func (s *Store) claimAll(v *Version, g *group, held *holdings) (words []uint32, err error) {
	sel, err := s.withGlobals(v, g.look.selection)
	if err != nil {
		return nil, err
	}
	uniforms := g.page
	if v.Table.HasRows() {
		words, err = s.lookWords(v, sel, held)
		sel = sel.outsideTable(v)
		uniforms = nil
	}
	if err == nil && v.setLayout != nil {
		held.set, err = s.claimSet(v, sel, uniforms)
	}
	return words, err
}

func (s *Store) claimSet(v *Version, sel *selection, uniforms *page) (*setClaim, error) {
	return s.sets.Claim(setKey{sel.key, uniforms}, func() (*descriptorSet, error) {
		writes := sel.writes
		if uniforms != nil {
			writes = append(slices.Clip(writes), uniforms.describe(v.Linked.Params))
		}
		set, err := v.setLayout.NewSet(v.Linked.Name, writes...)
		if err != nil {
			return nil, err
		}
		sel.descriptors.retain()
		return &descriptorSet{DescriptorSet: set, held: sel.descriptors, serial: s.serial.Add(1)}, nil
	})
}
