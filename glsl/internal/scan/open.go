package scan

import (
	"cmp"
	"slices"

	"github.com/sinter/sinter/internal/spv/notes"
)

// Struct is a struct type that is declared outside any function.
type Struct struct {
	Name   string
	Fields []*Variable
	// IsOpen is set by @open, after [Source.Annotate].
	IsOpen bool

	keyword, brace spot // of its "struct" and its "{"
	endRow         int  // of what follows its "}"
}

// takeOpen gives a comment's @open to the struct beside it, and returns the
// comment without it. Where there is no struct, it leaves the fault to be found.
func (s *Source) takeOpen(c *Comment, m mark) *Comment {
	i := slices.IndexFunc(c.Annotations, func(a Annotation) bool { return a.Key == string(notes.Open) && !a.isProse })
	if i < 0 {
		return c
	}
	own := s.structBeside(c, m)
	if own == nil {
		return c
	}
	own.IsOpen = c.Annotations[i].Value != "false"
	rest := *c
	rest.Annotations = slices.Delete(slices.Clone(c.Annotations), i, i+1)
	return &rest
}

func (s *Source) structBeside(c *Comment, m mark) *Struct {
	after, _ := slices.BinarySearchFunc(s.Structs, m.at.offset, func(own *Struct, offset int) int { return cmp.Compare(own.keyword.offset, offset) })
	if !c.trails && after < len(s.Structs) && s.Structs[after].keyword == m.next {
		return s.Structs[after]
	}
	if !c.trails || after == 0 {
		return nil
	}
	own := s.Structs[after-1]
	if m.at.row != own.keyword.row && m.at.row != own.brace.row && m.at.row != own.endRow {
		return nil
	}
	return own
}
