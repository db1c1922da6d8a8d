package scan

import "slices"

const libraryKey = "@library"

// takeLibraries adds a comment's @library annotations to the source, since they
// are about the whole module, and returns the comment without them.
func (s *Source) takeLibraries(c *Comment) *Comment {
	namesLibrary := func(a Annotation) bool { return a.Key == libraryKey && !a.isProse }
	if !slices.ContainsFunc(c.Annotations, namesLibrary) {
		return c
	}
	rest := *c
	rest.Annotations = nil
	for _, a := range c.Annotations {
		if namesLibrary(a) {
			s.Libraries = append(s.Libraries, a)
		} else {
			rest.Annotations = append(rest.Annotations, a)
		}
	}
	return &rest
}

// saysLenient reports the other annotation that is about the whole module.
func (a Annotation) saysLenient() bool { return a.Key == "@lenient" && a.leads && a.Value == "" }
