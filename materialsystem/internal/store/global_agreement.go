package store

import (
	"github.com/sinter/sinter/materialsystem/internal/batch"
	"github.com/sinter/sinter/materialsystem/material"
)

// DisagreementError says that new versions declare a global otherwise than an open material does.
type DisagreementError struct{ error }

func (e DisagreementError) Unwrap() error { return e.error }

// comparison holds some updates against the materials that they leave as they are.
type comparison struct {
	updated map[*Material]bool
	// declared holds the updates' first declaration of each global, in their order.
	declared []*material.Param
	faults   batch.Faults
}

func compare(updates []*Update) *comparison {
	c := &comparison{updated: map[*Material]bool{}}
	first := map[string]*material.Param{}
	for _, u := range updates {
		if u.Material.closed || !u.relinks() {
			continue
		}
		c.updated[u.Material] = true
		for _, p := range u.Linked.Params.Globals {
			if first[p.Name] == nil {
				first[p.Name] = p
				c.declared = append(c.declared, p)
			}
			c.faults.Add(p.Agrees(first[p.Name]))
		}
	}
	return c
}

// rivalsOf returns the open declarations that differ from one of a global.
func (gs *globals) rivalsOf(p *material.Param) (rivals []*declaration) {
	if g := gs.byName[p.Name]; g != nil {
		for _, d := range g.declarations {
			if d.param.Agrees(p) != nil {
				rivals = append(rivals, d)
			}
		}
	}
	return rivals
}

// Rivals returns the versions of other materials that would make committing some linked updates fail.
func (s *Store) Rivals(updates []*Update) (versions []*Version) {
	s.mu.Lock()
	defer s.mu.Unlock()
	c := compare(updates)
	for _, p := range c.declared {
		for _, rival := range s.globals.rivalsOf(p) {
			for m := range rival.users {
				if !c.updated[m] {
					versions = append(versions, m.Version())
				}
			}
		}
	}
	return versions
}

// checkAgreement compares the updates with each other, and with all open versions but the excused.
func (s *Store) checkAgreement(updates []*Update, excused map[*Version]bool) error {
	c := compare(updates)
	for _, p := range c.declared {
		for _, rival := range s.globals.rivalsOf(p) {
			_, other := rival.oldestUser(func(m *Material) bool { return c.updated[m] || excused[m.Version()] })
			if other != nil {
				c.faults.Add(p.Agrees(other))
			}
		}
	}
	if err := c.faults.Err(); err != nil {
		return DisagreementError{err}
	}
	return nil
}
