package scan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// MaxAnnotations is how many annotations a variable may have.
const MaxAnnotations = 64

// Fault is an annotation that cannot take effect.
type Fault struct {
	Pos     Pos
	Message string
}

// spot is a place in the scanned text. Its row, unlike a line, never repeats.
type spot struct{ offset, row int }

// mark is a comment's marker in the scanned text, and the token after it.
type mark struct {
	marker   string
	at, next spot
}

// Annotate gives the annotations of the files' comments to the variables that
// they are about. The source must be of text with their [File.Markers].
func (s *Source) Annotate(files []*File) []Fault {
	if len(s.marks) == 0 {
		return nil
	}
	comments := map[string]*Comment{}
	for _, f := range files {
		for _, c := range f.comments {
			comments[c.marker] = c
		}
	}
	slices.SortFunc(s.declared, func(a, b *Variable) int { return cmp.Compare(a.name.offset, b.name.offset) })
	a := annotator{declared: s.declared}
	for _, m := range s.marks {
		c := comments[m.marker]
		if c == nil {
			continue
		}
		c = s.takeModuleWide(c)
		c = s.takeOpen(c, m)
		targets := a.targets(c, m)
		if len(targets) == 0 {
			a.faults = append(a.faults, c.strandedFaults()...)
		}
		for _, v := range targets {
			v.Annotations = append(v.Annotations, c.Annotations...)
			if len(v.Annotations) > MaxAnnotations {
				return []Fault{{v.Pos, fmt.Sprintf("'%s' : more than the limit of %d annotations", v.label(), MaxAnnotations)}}
			}
		}
	}
	for _, v := range s.declared { // a block comes before its members
		a.faults = append(a.faults, v.checkAnnotations()...)
	}
	return a.faults
}

func (c *Comment) strandedFaults() (faults []Fault) {
	for _, a := range c.Annotations {
		if !a.isProse {
			faults = append(faults, Fault{a.Pos, fmt.Sprintf(
				"%s has no effect here; write it after a declaration, or directly above one. It is for %s", a.Key, spellPlaces(a.known().On))})
		}
	}
	return faults
}

type annotator struct {
	declared []*Variable // by the offset of their names
	faults   []Fault
	// The last trailing comment was about declared[from:to].
	from, to int
}

func (a *annotator) targets(c *Comment, m mark) []*Variable {
	after, _ := slices.BinarySearchFunc(a.declared, m.at.offset, func(v *Variable, offset int) int { return cmp.Compare(v.name.offset, offset) })
	switch {
	case c.near != "":
		return named(a.declared[:after], m.at.row, c.near)
	case !c.trails && m.next.row > m.at.row+c.span: // its line expanded to nothing
		return nil
	case !c.trails:
		return a.following(after, m.next.offset)
	}
	// A comment among qualifiers is about the name that is still to come.
	if after < len(a.declared) && a.declared[after].isFirst && a.declared[after].start < m.at.offset && (after == 0 || a.declared[after-1].name.offset < a.declared[after].start) {
		return a.following(after, m.at.offset)
	}
	return a.preceding(after, m.at.row)
}

// following returns declared[i] if its declaration has begun at an offset, with
// the other names in that if it is the first.
func (a *annotator) following(i, offset int) []*Variable {
	if i == len(a.declared) || a.declared[i].start > offset || a.declared[i].isFunction {
		return nil
	}
	end := i + 1
	for a.declared[i].isFirst && end < len(a.declared) && a.declared[end].start == a.declared[i].start {
		end++
	}
	return a.declared[i:end]
}

// preceding returns the names that the last declaration in declared[:end] has on
// a row, back to those that an earlier comment was about.
func (a *annotator) preceding(end, row int) []*Variable {
	if end == 0 {
		return nil
	}
	last := a.declared[end-1]
	if !last.isOn(row) {
		if last.block != nil && last.block.isOn(row) {
			return []*Variable{last.block}
		}
		return nil
	}
	from := end - 1
	if a.to == end && a.declared[a.from].isOn(row) {
		from = a.from
	}
	for a.to < end && from > a.to && a.declared[from-1].start == last.start && a.declared[from-1].isOn(row) {
		from--
	}
	a.from, a.to = from, end
	return a.declared[from:end]
}

// named returns the variable on a row that a word in a macro's arguments gave its name to.
func named(before []*Variable, row int, word string) []*Variable {
	const mostInACall = 256
	from := len(before)
	for from > max(len(before)-mostInACall, 0) && before[from-1].isOn(row) {
		from--
	}
	candidates := before[from:]
	if i := slices.IndexFunc(candidates, func(v *Variable) bool { return v.Name == word }); i >= 0 {
		return candidates[i : i+1]
	}
	if len(candidates) > 1 {
		candidates = slices.DeleteFunc(slices.Clone(candidates), func(v *Variable) bool { return !strings.Contains(v.Name, word) })
	}
	if len(candidates) != 1 {
		return nil
	}
	return candidates
}

func (v *Variable) isOn(row int) bool { return !v.isFunction && (v.name.row == row || v.endRow == row) }
