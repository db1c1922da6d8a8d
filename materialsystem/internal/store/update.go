package store

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/sinter/sinter/materialsystem/internal/batch"
	"github.com/sinter/sinter/materialsystem/material"
)

// Update takes a material to a new version, or only its instances to newer images.
// [Update.Prepare] does the slow work, off the render thread; [Store.Commit] switches.
// Its owner uses it from one goroutine at a time, and discards it in the end.
type Update struct {
	Material *Material
	// From is the version that it follows, or nil for the first.
	From *Version
	// Linked is what the material is to be. If that and Table are From's own, the version stays.
	Linked *material.Material
	// Table goes with Linked, and is nil in the bound way.
	Table *material.Table
	// FromFile says that Linked was loaded by its name.
	FromFile bool

	created *Version // until it is committed
	// carried holds, by id, each choice that has been looked at: what it becomes, or nil if it stays.
	carried map[uint64]*choice
	// selections holds what the selections that change become.
	selections map[*selection]*selection
}

// relinks reports whether the update brings a new version.
func (u *Update) relinks() bool {
	return u.From == nil || u.Linked != u.From.Linked || u.Table != u.From.Table
}

// To returns the version that the material will have, once the update is prepared.
func (u *Update) To() *Version {
	if u.created != nil {
		return u.created
	}
	return u.From
}

// ChangesNothing reports whether a prepared update can be dropped.
func (u *Update) ChangesNothing() bool { return !u.relinks() && len(u.selections) == 0 }

// Prepare creates the new version, without its pipelines, and what the instances'
// choices become. Calling it again takes in the choices that have been made since.
func (u *Update) Prepare(ctx context.Context, images Images) error {
	if u.relinks() && u.created == nil {
		if err := u.createVersion(); err != nil {
			return err
		}
	}
	if err := u.prepareGlobals(images); err != nil {
		return err
	}
	selections := u.unseenSelections()
	if len(selections) == 0 {
		return nil
	}
	defer func() {
		for _, sel := range selections {
			releaseChoices(sel.choices)
		}
	}()
	if !u.To().hold() { // the material has closed or moved on, so this will never be committed
		return nil
	}
	defer u.To().release()
	c := chooser{store: u.Material.store, version: u.To(), images: images}
	if err := u.carryChoices(ctx, c, selections); err != nil {
		return err
	}
	for _, sel := range selections {
		if err := u.carrySelection(c, sel); err != nil {
			return err
		}
	}
	return nil
}

func (u *Update) prepareGlobals(images Images) error {
	s := u.Material.store
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.placeGlobals(u.Linked.Params, images)
}

func (u *Update) createVersion() (err error) {
	u.created, err = u.Material.newVersion(u.Linked, u.Table)
	if err != nil {
		return err
	}
	u.created.FromFile = u.FromFile
	if u.From == nil || u.From.Engine.Layout.Handle() == u.created.Engine.Layout.Handle() {
		return nil
	}
	return &material.Error{File: u.Material.name, Err: fmt.Errorf(
		"template %s has other engine sets than %s, which the engine is drawing it with; undo that, or load the material anew",
		u.Linked.Template.Name, u.From.Linked.Template.Name)}
}

// unseenSelections returns the material's selections that the update may change
// and has not yet. The caller releases their choices.
func (u *Update) unseenSelections() (unseen []*selection) {
	m := u.Material
	m.store.mu.Lock()
	defer m.store.mu.Unlock()
	for _, l := range m.looks.all {
		if u.selections[l.selection] == nil && (u.relinks() || l.unfinished || slices.ContainsFunc(l.choices, u.mayChange)) {
			retainChoices(l.choices)
			freezeChoices(l.choices)
			unseen = append(unseen, l.selection)
		}
	}
	return unseen
}

func (u *Update) mayChange(c *choice) bool { return u.relinks() || c.followsImages() }

// followsImages reports whether the choice may change although its version stays.
func (c *choice) followsImages() bool { return c.unfinished || c.value != nil }

// FollowsImages reports whether an update that keeps the version could change
// what the material's instances draw.
func (m *Material) FollowsImages() bool {
	m.store.mu.Lock()
	defer m.store.mu.Unlock()
	return slices.ContainsFunc(m.looks.all, func(l *look) bool {
		return l.unfinished || slices.ContainsFunc(l.choices, (*choice).followsImages)
	})
}

// carryChoices works out, in parallel, what the selections' choices become.
func (u *Update) carryChoices(ctx context.Context, c chooser, selections []*selection) error {
	byID := map[uint64]*choice{}
	for _, sel := range selections {
		for _, ch := range sel.choices {
			if _, seen := u.carried[ch.id]; !seen && u.mayChange(ch) {
				byID[ch.id] = ch
			}
		}
	}
	old := slices.Collect(maps.Values(byID))
	next := make([]*choice, len(old))
	err := batch.Run(ctx, len(old), func(i int) (err error) {
		next[i], err = c.carry(old[i])
		if err != nil {
			return fmt.Errorf("%s: %w", u.Material.name, err)
		}
		return nil
	})
	for i := range old {
		if next[i] != nil {
			u.record(old[i], next[i])
		}
	}
	return err
}

// record takes over what a choice becomes.
func (u *Update) record(old, next *choice) {
	if u.carried == nil {
		u.carried = map[uint64]*choice{}
	}
	if !u.relinks() && next.sameAs(old) {
		next.descriptors.release()
		next = nil
	}
	u.carried[old.id] = next
}

// carrySelection works out what a selection becomes, if it changes. Under a new
// version it also carries any choice that was made too late for carryChoices.
func (u *Update) carrySelection(c chooser, old *selection) error {
	choices := slices.Clone(old.choices)
	for i, ch := range choices {
		if u.carried[ch.id] == nil && u.relinks() {
			next, err := c.carry(ch)
			if err != nil {
				return fmt.Errorf("%s: %w", u.Material.name, err)
			}
			u.record(ch, next)
		}
		if next := u.carried[ch.id]; next != nil {
			choices[i] = next
		}
	}
	if !u.relinks() && !old.unfinished && slices.Equal(choices, old.choices) {
		return nil
	}
	next, err := c.selection(choices)
	if err != nil {
		return err
	}
	if u.selections == nil {
		u.selections = map[*selection]*selection{}
	}
	u.selections[old] = next
	return nil
}

// WouldLoad reports whether a value for a name would have to be read or decoded
// for the prepared update, which committing it cannot do.
func (u *Update) WouldLoad(name string, value any) bool {
	p, err := u.Linked.Params.Lookup(name)
	return err == nil && p.Kind != material.UniformParam && !p.Global && needsImages(p, value)
}

// HasMissedImages reports whether an instance has been given one since Prepare.
func (u *Update) HasMissedImages() bool {
	m := u.Material
	m.store.mu.Lock()
	defer m.store.mu.Unlock()
	for _, l := range m.looks.all {
		for _, c := range l.choices {
			if _, seen := u.carried[c.id]; !seen && c.value != nil && u.WouldLoad(c.name, c.value) {
				return true
			}
		}
	}
	return false
}

// Discard releases whatever the update still holds.
func (u *Update) Discard() {
	for _, sel := range u.selections {
		sel.release()
	}
	for _, c := range u.carried {
		if c != nil {
			c.descriptors.release()
		}
	}
	u.created.release()
	u.created = nil
	u.carried = nil
	u.selections = nil
}
