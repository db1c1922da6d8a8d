package scan

import (
	"slices"

	"github.com/sinter/sinter/internal/spv/notes"
)

const libraryKey = "@library"

// takeModuleWide gives the source those of a comment's annotations that are about
// the whole module, and returns the comment without them.
func (s *Source) takeModuleWide(c *Comment) *Comment {
	if !slices.ContainsFunc(c.Annotations, Annotation.isModuleWide) {
		return c
	}
	rest := *c
	rest.Annotations = nil
	for _, a := range c.Annotations {
		switch {
		case !a.isModuleWide():
			rest.Annotations = append(rest.Annotations, a)
		case a.Key == libraryKey:
			s.Libraries = append(s.Libraries, a)
		case a.Value != "false":
			s.IsLenient = true
		}
	}
	return &rest
}

func (a Annotation) isModuleWide() bool {
	return !a.isProse && (a.Key == libraryKey || a.Key == string(notes.Lenient) && a.hasForm(notes.Flag))
}
