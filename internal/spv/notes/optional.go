package notes

import "strings"

// Optional is on an input that has a @default, and on an output that has a
// @semantic. Its value is "SEMANTIC=DEFAULT", either of which may be empty.
const Optional Key = "optional"

// EncodeOptional returns the value of an [Optional] note. A semantic holds no "=".
func EncodeOptional(semantic, value string) string { return semantic + "=" + value }

// DecodeOptional undoes [EncodeOptional].
func DecodeOptional(text string) (semantic, value string) {
	semantic, value, _ = strings.Cut(text, "=")
	return semantic, value
}
