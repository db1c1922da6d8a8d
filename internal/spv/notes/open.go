package notes

import "strings"

// Open is on a struct type that other modules match member by member. Its value
// is the struct as a signature spells it, so that a stripped module keeps the names.
const Open Key = "@open"

// Lenient is on the void type of a module that does without the members that an
// open struct turns out to lack.
const Lenient Key = "@lenient"

// StartsAtDefaults is on a Private variable whose source gives it no initial
// value. The one that it has holds only the defaults of open structs.
const StartsAtDefaults Key = "starts-at-defaults"

// Field is a member of a struct in a signature.
type Field struct{ Type, Name string }

// SplitStruct returns the parts of a signature's spelling of a struct, or of an
// array of one. The name is empty for any other type.
func SplitStruct(spelt string) (name string, fields []Field) {
	name, body, isStruct := strings.Cut(spelt, "{")
	if !isStruct {
		return "", nil
	}
	depth, start := 0, 0
	for i := 0; i < len(body) && depth >= 0; i++ {
		switch body[i] {
		case '{':
			depth++
		case '}':
			depth--
		}
		if depth < 0 || depth == 0 && body[i] == ';' {
			field := strings.TrimSpace(body[start:i])
			space := strings.LastIndexByte(field, ' ')
			fields = append(fields, Field{field[:max(space, 0)], field[space+1:]})
			start = i + 1
		}
	}
	return name, fields
}

// afterMembers returns what follows the braces that a text starts with.
func afterMembers(text string) string {
	depth := 0
	for i := range len(text) {
		switch text[i] {
		case '{':
			depth++
		case '}':
			depth--
		}
		if depth == 0 {
			return text[i+1:]
		}
	}
	return ""
}

// ReplaceStruct returns a signature or a type with another spelling for each struct of a name.
func ReplaceStruct(text, name, spelt string) string {
	var out strings.Builder
	for {
		brace := strings.IndexByte(text, '{')
		if brace < 0 {
			return out.String() + text
		}
		start := strings.LastIndexByte(text[:brace], ' ') + 1
		if text[start:brace] == name {
			out.WriteString(text[:start] + spelt)
			text = afterMembers(text[brace:])
		} else {
			out.WriteString(text[:brace+1])
			text = text[brace+1:]
		}
	}
}

// SameOutline reports whether two signatures are equal but for the members of their structs.
func (f Function) SameOutline(other Function) bool {
	a, b := string(f), string(other)
	for a != b {
		brace := strings.IndexByte(a, '{')
		if brace < 0 || !strings.HasPrefix(b, a[:brace+1]) {
			return false
		}
		a, b = afterMembers(a[brace:]), afterMembers(b[brace:])
	}
	return true
}
