package notes

import "strings"

// Words splits an annotation's value, which may be written as GLSL would:
// "1 0 0", "1, 0, 0" and "vec3(1, 0, 0)" are the same.
func Words(text string) []string {
	name, rest, isCall := strings.Cut(text, "(")
	if isCall && !strings.ContainsAny(strings.TrimSpace(name), " ,") {
		text = rest
	}
	return strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" \t,()[]\"", r) })
}
