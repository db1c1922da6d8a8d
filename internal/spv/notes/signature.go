package notes

import "strings"

// Function is the value of a [Signature] note: a function's type in GLSL
// spelling, with what its SPIR-V type leaves out. Two functions may be bound to
// each other only if their notes are equal.
//
//	float (in vec3, inout Layer{vec3 albedo; float rough; vec2[2] uv})
//
// Every parameter starts with in, out or inout; const, precision qualifiers and
// parameter names are left out. A struct is its name and, in braces, its members.
type Function string

// NewFunction returns the note for a result type and parameters such as "in vec3".
func NewFunction(result string, params []string) Function {
	return Function(result + " (" + strings.Join(params, ", ") + ")")
}

// Parts splits f into its result type and its parameters.
func (f Function) Parts() (result string, params []string) {
	result, list, _ := strings.Cut(strings.TrimSuffix(string(f), ")"), " (")
	if list == "" {
		return result, nil
	}
	return result, strings.Split(list, ", ")
}

// Spell returns f as a prototype named name. Struct members are shown only if
// members is set.
func (f Function) Spell(name string, members bool) string {
	result, params := f.Parts()
	for i, p := range params {
		params[i] = strings.TrimPrefix(p, "in ")
	}
	text := result + " " + name + "(" + strings.Join(params, ", ") + ")"
	if members {
		return text
	}
	depth := 0
	return strings.Map(func(r rune) rune {
		switch {
		case r == '{':
			depth++
		case r == '}':
			depth--
		case depth == 0:
			return r
		}
		return -1
	}, text)
}
