package materialsystem

import (
	"cmp"
	"slices"
	"sync"
)

// Status is what the events so far add up to, for a tool that looks now and then.
type Status struct {
	// Events counts them.
	Events uint64
	// Roster grows whenever a material opens, finishes loading or closes.
	Roster uint64
	// Err is the newest event's.
	Err error
	// LastReload is the newest event in which a save changed some material, or the zero one.
	LastReload Event
}

// Status returns the status as of the last [System.BeginFrame].
func (s *System) Status() Status {
	r := &s.roster
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.status
}

// Materials lists the open materials, oldest first.
func (s *System) Materials() []*Material {
	list := s.roster.list()
	slices.SortFunc(list, func(a, b *Material) int { return cmp.Compare(a.ID(), b.ID()) })
	return list
}

// ID returns a number that no other material of the system has or will have.
func (m *Material) ID() uint64 { return m.stored.Serial() }

// roster holds the open materials and the status.
type roster struct {
	mu sync.Mutex
	// materials is in no order. Each knows its place, so that listing is one copy and closing one move.
	materials []*Material
	status    Status
}

func (r *roster) add(m *Material) *Material {
	r.mu.Lock()
	defer r.mu.Unlock()
	m.rosterIndex = len(r.materials)
	r.materials = append(r.materials, m)
	r.status.Roster++
	return m
}

func (r *roster) remove(m *Material) {
	r.mu.Lock()
	defer r.mu.Unlock()
	last := len(r.materials) - 1
	if m.rosterIndex > last || r.materials[m.rosterIndex] != m {
		return
	}
	r.materials[m.rosterIndex] = r.materials[last]
	r.materials[m.rosterIndex].rosterIndex = m.rosterIndex
	r.materials = slices.Delete(r.materials, last, last+1)
	r.status.Roster++
}

func (r *roster) clear() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.materials = nil
	r.status.Roster++
}

func (r *roster) list() []*Material {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.materials)
}

func (r *roster) note(e Event) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.status.Events++
	r.status.Err = e.Err
	if len(e.Loaded) > 0 {
		r.status.Roster++
	}
	if len(e.Reloaded) > 0 && e.Times.Total > 0 {
		r.status.LastReload = e
	}
}
