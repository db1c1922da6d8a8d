package spell

import (
	"fmt"
	"strings"
)

// mostChoices keeps a message readable.
const mostChoices = 40

// Choices ends a message about an unknown name with the nearest candidate, if
// there is one, and the list of them all. It is "" if there are none.
func Choices(name string, candidates []string) string {
	if len(candidates) == 0 {
		return ""
	}
	list := strings.Join(candidates[:min(len(candidates), mostChoices)], ", ")
	if more := len(candidates) - mostChoices; more > 0 {
		list += fmt.Sprintf(" and %d more", more)
	}
	if hint := Hint(name, candidates); hint != "" {
		return hint + " The choices are " + list
	}
	return "; the choices are " + list
}
