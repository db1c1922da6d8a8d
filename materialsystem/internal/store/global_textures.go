package store

import (
	"fmt"
	"maps"
	"slices"

	"github.com/sinter/sinter/materialsystem/internal/batch"
	"github.com/sinter/sinter/materialsystem/internal/shared"
	"github.com/sinter/sinter/materialsystem/material"
	"github.com/sinter/sinter/vulkan"
)

// A global texture is a binding of each set that reads it, and Vulkan 1.1 cannot
// change a set that a frame in flight has bound. So its choices are laid over a
// selection only when a group claims its set, and a change has those groups claim anew.

// globalChooser makes the choices of the globals among some parameters. Its
// material has no passes, so that a picture does not depend on who draws it.
func (s *Store) globalChooser(params *material.Params, images Images) chooser {
	v := new(Version)
	v.Linked = &material.Material{Params: params}
	return chooser{store: s, version: v, images: images, isGlobal: true}
}

// setGlobalTexture lets go of the store's lock, which the caller holds, while it reads and decodes.
func (s *Store) setGlobalTexture(declared *declaration, name string, value any, images Images) error {
	p, err := declared.lookup(name)
	if err != nil {
		return err
	}
	s.mu.Unlock()
	chosen, err := s.globalChooser(declared.params, images).choose(p, value)
	s.mu.Lock()
	if err != nil {
		return err
	}
	defer chosen.descriptors.release()
	g := s.globals.named(declared.param.Name)
	s.globals.setChoices(g, chosen.over(g.choices))
	if name == g.name {
		g.texture, _ = value.(*vulkan.Texture)
	}
	return nil
}

// needsPlacing reports whether a global's choice has yet to be made for a declaration.
func (c *choice) needsPlacing(p *material.Param) bool {
	return p.Kind != material.UniformParam && (!c.placed || c.unfinished || !sameKind(c.param, p))
}

// carryGlobal remakes those of a global's choices that isDue reports. The caller
// holds the store's lock, which is let go meanwhile if c may read images.
func (c chooser) carryGlobal(g *global, isDue func(*choice) bool) error {
	gs := &c.store.globals
	var faults batch.Faults
	for _, old := range g.choices {
		if !isDue(old) || !slices.Contains(g.choices, old) {
			continue
		}
		next, err := c.carryUnlocked(old)
		if err != nil {
			faults.Add(fmt.Errorf("the global %s: %w", g.name, err))
			continue
		}
		if i := slices.Index(g.choices, old); i >= 0 && gs.byName[g.name] == g {
			if old.unfinished && !next.placed && !next.unfinished {
				gs.unplaced = append(gs.unplaced, "global: "+old.name)
			}
			gs.setChoices(g, slices.Replace(slices.Clone(g.choices), i, i+1, next))
		}
		next.descriptors.release()
	}
	return faults.Err()
}

func (c chooser) carryUnlocked(old *choice) (*choice, error) {
	if c.images == nil {
		return c.carry(old)
	}
	old.descriptors.retain()
	c.store.mu.Unlock()
	defer c.store.mu.Lock()
	defer old.descriptors.release()
	return c.carry(old)
}

// placeGlobals makes what was set before any material declared it ready for
// some parameters. The caller holds the store's lock, as for carryGlobal.
func (s *Store) placeGlobals(params *material.Params, images Images) error {
	for _, p := range params.Globals {
		g := s.globals.byName[p.Name]
		if g == nil {
			continue
		}
		// Another kind of texture under the name is either refused, or on its way in by an edit.
		isDue := func(c *choice) bool { return c.needsPlacing(p) && (g.newest() == nil || c.unfinished) }
		if err := s.globalChooser(params, images).carryGlobal(g, isDue); err != nil {
			return err
		}
	}
	return nil
}

// RefreshGlobals reads again the files that global textures were set to, and
// finishes those that a commit could not. The next flush shows it.
func (s *Store) RefreshGlobals(images Images) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	var faults batch.Faults
	for _, name := range slices.Sorted(maps.Keys(s.globals.byName)) {
		g := s.globals.byName[name]
		declared := g.newest()
		if declared == nil || declared.param.Kind == material.UniformParam {
			continue
		}
		isDue := func(c *choice) bool { return c.named != nil || c.needsPlacing(declared.param) }
		faults.Add(s.globalChooser(declared.params, images).carryGlobal(g, isDue))
	}
	return faults.Err()
}

func (g *global) markUsersStale() {
	for _, d := range g.declarations {
		for m, p := range d.users {
			if !p.Active {
				continue
			}
			for _, l := range m.looks.all {
				m.markLookStale(l)
			}
		}
	}
}

// globalTexturesOf returns the global descriptors that some pass reads, apart from blocks.
func globalTexturesOf(params *material.Params) []*material.Param {
	return slices.DeleteFunc(slices.Clone(params.Globals), func(p *material.Param) bool { return !p.Active || p.Kind == material.UniformParam })
}

func (v *Version) isGlobalTexture(binding uint32) bool {
	return slices.ContainsFunc(v.globalTextures, func(p *material.Param) bool { return p.Binding == binding })
}

// withGlobals returns a selection of v with the global textures as they are now.
// It has no claims of its own, so it lasts only while the store's lock is held.
func (s *Store) withGlobals(v *Version, sel *selection) (*selection, error) {
	if len(v.globalTextures) == 0 {
		return sel, nil
	}
	all := slices.Clone(sel.descriptors)
	for _, p := range v.globalTextures {
		if g := s.globals.byName[p.Name]; g != nil {
			all = g.layOver(all, p)
		}
	}
	next := &selection{descriptors: all, writes: slices.Clip(sel.writes)}
	next.key = shared.DigestOf(all.appendTo(slices.Clone(sel.key[:])))
	c := chooser{store: s, version: v}
	for _, b := range v.described {
		if !v.isGlobalTexture(b.Binding) {
			continue
		}
		var err error
		next.writes, err = c.appendWrites(next.writes, b, all)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", v.Linked.Name, err)
		}
	}
	return next, nil
}

// layOver puts a global's choices at the binding that a material has for it.
func (g *global) layOver(all descriptors, p *material.Param) descriptors {
	for _, c := range g.choices {
		if !c.placed || !sameKind(c.param, p) {
			continue
		}
		for _, d := range c.descriptors {
			d.Binding = p.Binding
			if p.Count == 0 || int(d.Element) < p.Count {
				all = all.with(d)
			}
		}
	}
	return all
}
