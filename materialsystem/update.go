package materialsystem

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/sinter/sinter/materialsystem/internal/batch"
	"github.com/sinter/sinter/materialsystem/material"
	"github.com/sinter/sinter/vulkan"
)

// update takes a material to a new version, or only its instances to newer
// textures. It is built off the render thread and committed in BeginFrame.
type update struct {
	material *Material
	file     string
	from     *version // nil for a first load
	// passes are those to prepare for, and choices those of the instances.
	passes  []*Pass
	choices []*choice

	linked   *material.Material
	to       *version // nil if the version stays
	rechosen map[*choice]*choice
	err      error
}

// newUpdate needs the lock.
func (m *Material) newUpdate() *update {
	u := &update{material: m, from: m.version}
	if u.from != nil {
		u.file = u.from.file
		for _, p := range *u.from.prepared.Load() {
			if p.err == nil { // a pass that has never worked must not hold the others back
				u.passes = append(u.passes, p.pass)
			}
		}
	}
	for _, in := range m.instances {
		u.choices = append(u.choices, in.choices...)
	}
	for _, c := range u.choices {
		c.descriptors.retain()
	}
	return u
}

// rechoose finds what the instances' choices become.
func (s *System) rechoose(l *material.Loader, u *update) {
	for _, c := range u.choices {
		if u.from != nil && u.linked == u.from.linked && c.value == nil {
			continue
		}
		next, err := s.carryChoice(l, u.linked, c)
		if err != nil {
			u.err = fmt.Errorf("%s: %w", u.material.name, err)
			return
		}
		if u.rechosen == nil {
			u.rechosen = map[*choice]*choice{}
		}
		u.rechosen[c] = next
	}
}

func (u *update) relinked() bool { return u.from == nil || u.linked != u.from.linked }

// matters reports whether the update fails or changes anything.
func (u *update) matters() bool {
	for old, next := range u.rechosen {
		if !sameDescriptors(old, next) {
			return true
		}
	}
	return u.err != nil || u.relinked()
}

// createVersion makes the new version without its pipelines.
func (s *System) createVersion(u *update) {
	if !u.relinked() {
		return
	}
	u.to, u.err = s.newVersion(u.material, u.linked, u.file)
	if u.err == nil && u.from != nil && u.to.engine.key != u.from.engine.key {
		u.err = &material.Error{File: u.material.name, Err: fmt.Errorf(
			"template %s has other engine sets than %s, which the engine is drawing it with; undo that, or load the material anew",
			u.linked.Template.Name, u.from.linked.Template.Name)}
	}
}

// createAll makes the updates' versions and then their pipelines, in parallel.
func (s *System) createAll(ctx context.Context, updates []*update) {
	batch.Each(ctx, len(updates), func(i int) { s.createVersion(updates[i]) })
	type job struct {
		update *update
		pass   *Pass
		err    error
	}
	var jobs []job
	for _, u := range updates {
		if u.err == nil && u.to != nil {
			for _, p := range u.passes {
				jobs = append(jobs, job{update: u, pass: p})
			}
		}
	}
	batch.Each(ctx, len(jobs), func(i int) { _, jobs[i].err = jobs[i].pass.prepare(jobs[i].update.to, false) })
	for _, j := range jobs {
		if !errors.Is(j.err, vulkan.ErrClosed) || !j.pass.isClosed() {
			j.update.err = errors.Join(j.update.err, j.err)
		}
	}
}

func (p *Pass) isClosed() bool {
	p.system.readiness.mu.Lock()
	defer p.system.readiness.mu.Unlock()
	return p.closed
}

// discard releases whatever the updates still hold.
func (s *System) discard(updates []*update) {
	for _, u := range updates {
		s.closeVersion(u.to)
		releaseChoices(u.choices)
		releaseChoices(slices.Collect(maps.Values(u.rechosen)))
		u.to, u.choices, u.rechosen = nil, nil, nil
	}
}

// move is an instance as it will be after a commit.
type move struct {
	instance *Instance
	version  *version
	contents
	placement
	err error
}

// commit switches all the updates' materials, or after an error none. It returns
// the names of values that have lost their place. It needs the lock.
func (s *System) commit(l *material.Loader, updates []*update) (unplaced []string, err error) {
	var moves []move
	for _, u := range updates {
		if moves, err = s.planMoves(moves, l, u); err != nil {
			for _, mv := range moves {
				s.vacate(mv.placement, mv.instance.placement)
				releaseChoices(mv.choices)
			}
			return nil, err
		}
	}
	for _, mv := range moves {
		unplaced = mv.appendUnplaced(unplaced)
		mv.apply()
	}
	for _, u := range updates {
		if m := u.material; u.to != nil && !m.closed {
			// The old version goes with the update.
			m.version, u.to, m.fallback = u.to, m.version, nil
			for _, uniform := range m.uniforms {
				uniform.param = nil // until it is next looked up
			}
		}
	}
	slices.Sort(unplaced)
	return slices.Compact(unplaced), nil
}

func (s *System) planMoves(moves []move, l *material.Loader, u *update) ([]move, error) {
	m, v := u.material, u.to
	if v == nil {
		v = m.version
	}
	var carrier *carrier
	if u.to != nil && !m.closed {
		carrier = newCarrier(m, v.linked)
	}
	moves = slices.Grow(moves, len(m.instances))
	for _, in := range m.instances {
		if u.to == nil && len(in.choices) == 0 {
			continue
		}
		moves = append(moves, move{instance: in, version: v, contents: contents{values: in.values, assigned: in.assigned}})
		mv := &moves[len(moves)-1]
		for _, c := range in.choices {
			next := u.rechosen[c]
			if next != nil {
				next = next.retained()
			} else if next, mv.err = s.carryChoice(l, v.linked, c); mv.err != nil { // it was set meanwhile
				return moves, fmt.Errorf("%s: %w", m.name, mv.err)
			}
			mv.choices = append(mv.choices, next)
		}
		if carrier != nil {
			carrier.carry(&in.contents, &mv.contents)
		}
		// An instance that could not be drawn before is no reason to refuse.
		mv.placement, mv.err = s.place(v, in.slot, mv.choices)
		if isDeviceFailure(mv.err) || mv.err != nil && in.drawn.version != nil && !in.misplaced {
			return moves, mv.err
		}
	}
	return moves, nil
}

func (mv *move) appendUnplaced(names []string) []string {
	in := mv.instance
	for _, c := range mv.choices {
		known := in.material.version != nil && slices.ContainsFunc(in.choices, func(old *choice) bool { return old.name == c.name && old.bound == nil })
		if c.bound == nil && !known {
			names = append(names, in.material.name+": "+c.name)
		}
	}
	return names
}

func (mv *move) apply() {
	in := mv.instance
	if !bytes.Equal(in.values, mv.values) {
		in.dirty = ^uint64(0)
	}
	// Data that was on its way to a buffer goes there under the buffer's new choice.
	for i, pending := range in.rewritten {
		if j := slices.IndexFunc(mv.choices, func(c *choice) bool { return c.name == pending.name && c.data != nil }); j >= 0 {
			in.rewritten[i] = mv.choices[j]
		}
	}
	releaseChoices(in.choices)
	in.contents = mv.contents
	if len(in.choices) > 0 {
		in.followMaps(mv.version.linked)
	}
	in.settle(mv.version, mv.placement, mv.err)
	in.material.system.touched.add(in)
}
