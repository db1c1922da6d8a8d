package sheet

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/sinter/sinter/inspect/internal/tomledit"
)

// change is a leaf that differs between two versions of a file.
type change struct {
	layer string // "" for the root
	path  tomledit.Path
	// value is the newer version's, as [tomledit.Spell] has it, or "" if that has none.
	value string
	// param is the full name of the parameter that it sets, if it sets one.
	param string
}

func (c change) title() string {
	name := cmp.Or(c.param, Param{Layer: c.layer, Name: strings.Join(c.path, ".")}.FullName())
	return strings.ReplaceAll(name, ".@", ".")
}

// concerns reports whether two changes are to one thing, however each is written.
func (c change) concerns(other change) bool {
	if c.layer == other.layer && (c.path.Covers(other.path) || other.path.Covers(c.path)) {
		return true
	}
	return c.param != "" && other.param != "" && (Covers(c.param, other.param) || Covers(other.param, c.param))
}

// tableOf is [Sheet.table], with the root for "".
func (s *Sheet) tableOf(layer string) (tomledit.Table, bool) {
	if layer == "" {
		return tomledit.Root, true
	}
	return s.table(layer)
}

// leavesOf returns a layer's leaves, or the root's, by a key that sorts as their paths do.
// Names are left out, since they are what tells the layers apart.
func (s *Sheet) leavesOf(layer string) map[string]change {
	leaves := map[string]change{}
	t, ok := s.tableOf(layer)
	if !ok {
		return leaves
	}
	for _, leaf := range s.file.Leaves(t) {
		if layer == "" || leaf.Path[0] != "name" {
			leaves[strings.Join(leaf.Path, "\x00")] = change{layer, leaf.Path, tomledit.Spell(leaf.Value), nameOf(layer, leaf)}
		}
	}
	return leaves
}

// changesSince lists what differs from an older version, deletions first.
func (s *Sheet) changesSince(old *Sheet) []change {
	var deleted, set []change
	for _, layer := range union([]string{""}, union(old.names(), s.names())) {
		before, after := old.leavesOf(layer), s.leavesOf(layer)
		for _, key := range slices.Sorted(maps.Keys(before)) {
			if c := before[key]; after[key].value == "" {
				c.value = ""
				deleted = append(deleted, c)
			}
		}
		for _, key := range slices.Sorted(maps.Keys(after)) {
			if after[key].value != before[key].value {
				set = append(set, after[key])
			}
		}
	}
	return append(deleted, set...)
}

func union(a, b []string) []string { return slices.Concat(a, without(b, a)) }

func without(a, b []string) []string {
	return slices.DeleteFunc(slices.Clone(a), func(name string) bool { return slices.Contains(b, name) })
}

// within returns those of a that b has too.
func within(a, b []string) []string { return without(a, without(a, b)) }

// Differences is what a file says otherwise than an older version.
type Differences struct {
	// Params holds full names. Layers holds those that are new, switched, or moved in the stack.
	Params, Layers []string
}

// Since compares the file with an older version.
func (s *Sheet) Since(old *Sheet, in Inherited, names Names) (d Differences) {
	for _, c := range s.changesSince(old) {
		if c.param != "" {
			d.Params = append(d.Params, names(c.param))
		} else if c.layer != "" {
			d.Layers = append(d.Layers, c.layer)
		}
	}
	before, after := old.Stack(in), s.Stack(in)
	before, after = within(before, after), within(after, before)
	for i, layer := range after {
		if before[i] != layer {
			d.Layers = append(d.Layers, layer)
		}
	}
	return d
}

// Restore gives each value that equals an older version's the spelling that it had
// there. A file that says just what that version does becomes it, byte for byte.
func (s *Sheet) Restore(old *Sheet) error {
	if len(s.changesSince(old)) == 0 && s.hasTablesInOrderOf(old) {
		restored, err := Parse(s.name, old.Bytes())
		if err == nil {
			s.file = restored.file
		}
		return err
	}
	for _, layer := range union([]string{""}, within(s.names(), old.names())) {
		t, _ := s.tableOf(layer)
		oldTable, _ := old.tableOf(layer)
		before := old.leavesOf(layer)
		for key, c := range s.leavesOf(layer) {
			if c.value != before[key].value {
				continue
			}
			spelling := old.file.Spelling(oldTable, c.path)
			if spelling == s.file.Spelling(t, c.path) {
				continue
			}
			if err := s.file.Set(t, c.path, spelling); err != nil {
				return err
			}
		}
	}
	return nil
}

// hasTablesInOrderOf compares only tables with a shader. The place of the others means nothing.
func (s *Sheet) hasTablesInOrderOf(other *Sheet) bool {
	a, b := s.stacked(), other.stacked()
	return slices.Equal(within(a, b), within(b, a))
}

func (s *Sheet) stacked() (names []string) {
	for i, name := range s.names() {
		if s.file.Get(tomledit.Table(i), "shader") != nil {
			names = append(names, name)
		}
	}
	return names
}

// Conflict is something that both sides have changed, each in its own way.
type Conflict struct {
	What   string `json:"what"`
	Mine   string `json:"mine"`
	Theirs string `json:"theirs"`
}

// Side is one of the two versions in a merge.
type Side uint8

// The sides.
const (
	Mine Side = iota
	Theirs
)

// merging is the making of one merge.
type merging struct {
	base, mine, theirs, result *Sheet
	winner                     Side
	conflicts                  []Conflict
}

// Merge returns theirs, with its comments and layout, and with what mine has changed
// since base. Where they conflict, it has the winner's.
func Merge(base, mine, theirs *Sheet, winner Side) (*Sheet, []Conflict, error) {
	result, err := Parse(theirs.name, theirs.Bytes())
	if err != nil {
		return nil, nil, err
	}
	m := &merging{base: base, mine: mine, theirs: theirs, result: result, winner: winner}
	settled, err := m.mergeLayers()
	if err == nil {
		err = m.mergeValues(settled)
	}
	if err == nil {
		err = m.mergeOrder()
	}
	return m.result, m.conflicts, err
}

// contest records a conflict, and reports whether mine wins it.
func (m *merging) contest(what, mine, theirs string) bool {
	conflict := Conflict{what, mine, theirs}
	if !slices.Contains(m.conflicts, conflict) {
		m.conflicts = append(m.conflicts, conflict)
	}
	return m.winner == Mine
}

// mergeLayers adds and removes whole layers. It returns those whose values need no more merging.
func (m *merging) mergeLayers() (settled []string, err error) {
	base, mine, theirs := m.base.stacked(), m.mine.stacked(), m.theirs.stacked()
	for _, layer := range without(base, m.mine.names()) {
		settled = append(settled, layer)
		t, remains := m.result.table(layer)
		isEdited := remains && m.theirs.sourceOf(layer) != m.base.sourceOf(layer)
		if remains && (!isEdited || m.contest("layer "+layer, "removed", "changed")) {
			err = cmp.Or(err, m.result.file.Remove(t))
		}
	}
	for _, layer := range mine {
		isNew, isTheirs := !slices.Contains(m.base.names(), layer), slices.Contains(m.theirs.names(), layer)
		isEdited := !maps.EqualFunc(m.mine.leavesOf(layer), m.base.leavesOf(layer), sameValue)
		switch {
		case !isTheirs && !isNew && (!isEdited || !m.contest("layer "+layer, "changed", "removed")):
		case !isTheirs:
			err = cmp.Or(err, m.takeMine(layer))
		case !isNew || !slices.Contains(theirs, layer):
			continue
		case maps.EqualFunc(m.mine.leavesOf(layer), m.theirs.leavesOf(layer), sameValue):
		case m.contest("layer "+layer, "added", "added with other values"):
			t, _ := m.result.table(layer)
			err = cmp.Or(err, m.result.file.Remove(t), m.takeMine(layer))
		}
		settled = append(settled, layer)
	}
	return settled, err
}

func sameValue(a, b change) bool { return a.value == b.value }

// sourceOf ignores line ends, which a version control system may have changed.
func (s *Sheet) sourceOf(layer string) string {
	t, _ := s.table(layer)
	return strings.ReplaceAll(s.file.Source(t), "\r\n", "\n")
}

func (m *merging) takeMine(layer string) error {
	t, _ := m.mine.table(layer)
	return m.result.file.AppendFrom(m.mine.file, t)
}

func (m *merging) mergeValues(settled []string) error {
	theirs := m.theirs.changesSince(m.base)
	mine := m.mine.changesSince(m.base)
	isAgreed := func(c change, others []change) bool {
		return slices.ContainsFunc(others, func(o change) bool { return o.layer == c.layer && slices.Equal(o.path, c.path) && o.value == c.value })
	}
	var steps, undoings []change
	for _, c := range mine {
		if slices.Contains(settled, c.layer) || isAgreed(c, theirs) {
			continue
		}
		isKept := true
		for _, rival := range theirs {
			if !c.concerns(rival) || isAgreed(rival, mine) {
				continue
			}
			isKept = m.contest(c.title(), cmp.Or(c.value, "reset"), cmp.Or(rival.value, "reset"))
			if isKept && (rival.layer != c.layer || !slices.Equal(rival.path, c.path)) {
				rival.value = ""
				undoings = append(undoings, rival)
			}
		}
		if isKept {
			steps = append(steps, c)
		}
	}
	for _, c := range slices.Concat(undoings, steps) {
		if err := m.make(c); err != nil {
			return err
		}
	}
	for _, layer := range without(m.base.names(), m.mine.names()) {
		if err := m.result.dropIfEmpty(layer); err != nil {
			return err
		}
	}
	return nil
}

func (m *merging) make(c change) (err error) {
	t, exists := m.result.tableOf(c.layer)
	switch {
	case c.value == "" && !exists:
		return nil
	case c.value == "":
		return m.result.file.Delete(t, c.path)
	case !exists:
		t, err = m.result.ownTable(c.layer)
	}
	if err != nil {
		return err
	}
	from, _ := m.mine.tableOf(c.layer)
	return m.result.file.Set(t, c.path, m.mine.file.Spelling(from, c.path))
}

// mergeOrder follows the side that has moved layers, and puts the other's new ones after the layers that they followed.
func (m *merging) mergeOrder() error {
	leader, follower := m.theirs, m.mine
	if !m.mine.hasTablesInOrderOf(m.base) {
		isContested := !m.theirs.hasTablesInOrderOf(m.base) && !m.theirs.hasTablesInOrderOf(m.mine)
		if !isContested || m.contest("the order of the layers", strings.Join(m.mine.stacked(), ", "), strings.Join(m.theirs.stacked(), ", ")) {
			leader, follower = m.mine, m.theirs
		}
	}
	present := m.result.stacked()
	order := within(leader.stacked(), present)
	at := 0
	for _, layer := range within(follower.stacked(), present) {
		if !slices.Contains(order, layer) {
			order = slices.Insert(order, at, layer)
		}
		at = slices.Index(order, layer) + 1
	}
	return m.result.reorderTables(arranged(m.result.names(), order))
}
