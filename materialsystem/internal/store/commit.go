package store

import (
	"bytes"
	"maps"
	"slices"
)

// Committed is what a commit has to say.
type Committed struct {
	// Unplaced names the values that have lost their place, as "material: parameter".
	Unplaced []string
	// Unfinished says that some choices were made after their update was prepared,
	// and need another to read or decode their images.
	Unfinished bool
}

// Commit switches all the updates' materials or, after an error, none. The next
// flush shows it. Its time follows the materials' looks, and their instances only
// if a uniform moves or has a new value.
//
// Their globals must agree with those of every open version that is not excused.
func (s *Store) Commit(updates []*Update, excused map[*Version]bool) (Committed, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	var result Committed
	if err := s.checkAgreement(updates, excused); err != nil {
		return result, err
	}
	for _, u := range updates {
		if err := u.catchUp(); err != nil {
			return result, err
		}
	}
	for _, u := range updates {
		if !u.Material.closed {
			u.apply(&result)
		}
	}
	return result, nil
}

// catchUp takes in the choices made since the update was prepared, as far as it
// can without reading or decoding. It refuses to stop a look from being drawn.
func (u *Update) catchUp() error {
	c := chooser{store: u.Material.store, version: u.To()}
	if err := c.store.placeGlobals(u.Linked.Params, nil); err != nil {
		return err
	}
	for _, l := range u.Material.looks.all {
		if u.selections[l.selection] == nil {
			if err := u.carrySelection(c, l.selection); err != nil {
				return err
			}
		}
		next := u.selections[l.selection]
		if next == nil || !l.isDrawn() {
			continue
		}
		if next.fault != nil {
			return next.fault
		}
		if _, err := c.store.withGlobals(c.version, next); err != nil {
			return err
		}
	}
	return nil
}

func (u *Update) apply(result *Committed) {
	m := u.Material
	wereUnplaced := m.unplacedNames()
	carrier := newCarrier(m, u.To())
	sameFactors := u.switchSelections()
	if u.created != nil {
		m.switchVersion(u.created, result)
		u.created = nil
	}
	if !carrier.sameValues || !sameFactors {
		if m.base != nil {
			carrier.carry(m.base) // first, since the others follow it
		}
		for _, in := range m.instances {
			carrier.carry(in)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(m.unplacedNames())) {
		if !wereUnplaced[name] {
			result.Unplaced = append(result.Unplaced, m.name+": "+name)
		}
	}
	isLoading := false
	for _, l := range m.looks.all {
		result.Unfinished = result.Unfinished || l.unfinished
		isLoading = isLoading || l.loading
	}
	if m.fallback != nil {
		m.store.revision.Add(1) // some instances may leave it
	}
	if !isLoading {
		m.fallback = nil
	}
}

// switchSelections gives the looks their new selections, and reports whether their factors stay.
func (u *Update) switchSelections() (sameFactors bool) {
	m := u.Material
	sameFactors = true
	for _, l := range m.looks.all {
		old := l.selection
		next := u.selections[old]
		if next == nil {
			continue
		}
		delete(u.selections, old)
		sameFactors = sameFactors && slices.EqualFunc(old.factors, next.factors, bytes.Equal)
		l.selection = next
		old.release()
		m.markLookStale(l)
	}
	m.looks.reindex()
	return sameFactors
}

func (m *Material) switchVersion(v *Version, result *Committed) {
	s := m.store
	old := m.version.Swap(v)
	if s.attachGlobals(m, v) {
		result.Unfinished = true
	}
	if old != nil {
		s.detachGlobals(m, old)
		s.backlog.versions = append(s.backlog.versions, old)
	}
	for _, u := range m.uniforms {
		u.param = nil
	}
	m.leaveBuffersBehind(everyByte)
}

// unplacedNames returns the names of the values that the current version has no place for.
func (m *Material) unplacedNames() (names map[string]bool) {
	if m.Version() == nil {
		return nil
	}
	for _, l := range m.looks.all {
		for _, c := range l.choices {
			if c.placed || c.isLoading() {
				continue
			}
			if names == nil {
				names = map[string]bool{}
			}
			names[c.name] = true
		}
	}
	return names
}
