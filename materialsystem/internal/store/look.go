package store

import (
	goreflect "reflect"
	"slices"

	"github.com/sinter/sinter/materialsystem/internal/shared"
)

// look is the instances of a material that have made the same choices. A reload
// gives it another selection, however many they are.
type look struct {
	*selection
	instances int
	groups    []*group

	index int           // in looks.all
	key   shared.Digest // in looks.byChoices, if it is there
}

// looks holds a material's looks that have an instance.
type looks struct {
	all []*look
	// byChoices holds those that another instance may join.
	byChoices map[shared.Digest]*look
}

// keyOf identifies some choices, up to the settings in their values. It reports
// false if they can only be one instance's.
func keyOf(choices []*choice) (key shared.Digest, canShare bool) {
	if len(choices) == 0 || choices[len(choices)-1].inherited {
		return key, true
	}
	content := make([]byte, 0, 256)
	for _, c := range choices {
		if c.inherited { // all the looks have the same
			continue
		}
		path, isPath := c.value.(string)
		// A buffer is the instance's own, and so may be any other value that has had no place yet.
		if c.param == nil && !isPath || c.content != nil {
			return key, false
		}
		content = shared.AppendWords(content, uint64(len(c.name)), uint64(len(path)), uint64(len(c.descriptors)))
		content = append(content, c.name...)
		content = append(content, path...)
		content = c.descriptors.appendTo(content)
	}
	return shared.DigestOf(content), true
}

// find returns the look that has made some choices, or nil.
func (ls *looks) find(choices []*choice) *look {
	key, canShare := keyOf(choices)
	l := ls.byChoices[key]
	if !canShare || l == nil {
		return nil
	}
	same := slices.EqualFunc(l.choices, choices, func(a, b *choice) bool {
		return a == b || a.sameAs(b) && a.samplerOnly == b.samplerOnly && goreflect.DeepEqual(a.value, b.value)
	})
	if !same {
		return nil
	}
	return l
}

// of returns the look for a selection, which it takes over.
func (ls *looks) of(sel *selection) *look {
	if l := ls.find(sel.choices); l != nil {
		sel.release()
		return l
	}
	l := &look{selection: sel, index: len(ls.all)}
	ls.all = append(ls.all, l)
	ls.offer(l)
	return l
}

// offer lets other instances join a look, if they can and no other has its key.
func (ls *looks) offer(l *look) {
	key, canShare := keyOf(l.choices)
	if !canShare || ls.byChoices[key] != nil {
		return
	}
	if ls.byChoices == nil {
		ls.byChoices = map[shared.Digest]*look{}
	}
	l.key = key
	ls.byChoices[key] = l
}

// reindex is called after the looks have been given new selections.
func (ls *looks) reindex() {
	clear(ls.byChoices)
	for _, l := range ls.all {
		ls.offer(l)
	}
}

// leave takes an instance from a look, and closes the look if that was the last.
// Its groups keep their sets until the next flush.
func (ls *looks) leave(l *look) {
	l.instances--
	if l.instances > 0 {
		return
	}
	last := len(ls.all) - 1
	ls.all[l.index] = ls.all[last]
	ls.all[l.index].index = l.index
	ls.all = slices.Delete(ls.all, last, last+1)
	if ls.byChoices[l.key] == l {
		delete(ls.byChoices, l.key)
	}
	l.release()
	l.selection = nil
}

// isDrawn reports whether some instance of the look can be bound at present.
func (l *look) isDrawn() bool {
	return slices.ContainsFunc(l.groups, func(g *group) bool { return g.Version != nil })
}
