package values

import "strings"

// RootOf returns a name up to its first member or element: "wind" for "wind.x" and for "wind[0]".
func RootOf(name string) string {
	if end := strings.IndexAny(name, ".["); end >= 0 {
		return name[:end]
	}
	return name
}
