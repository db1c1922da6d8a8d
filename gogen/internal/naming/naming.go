// Package naming turns the names in a shader into Go identifiers. Whatever
// bytes a name holds, the result is one identifier.
package naming

import (
	"go/doc"
	"go/token"
	"strconv"
	"strings"
	"unicode"
)

// maxRunes cuts names that would only bloat the output.
const maxRunes = 100

// camel joins the runs of letters and digits in name, capitalising each.
func camel(name string) []rune {
	var out []rune
	for _, word := range strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		runes := []rune(word)
		runes[0] = unicode.ToUpper(runes[0])
		out = append(out, runes...)
	}
	return out[:min(len(out), maxRunes)]
}

// Exported returns name as an exported identifier, or fallback if name has no
// letter or digit.
func Exported(name, fallback string) string {
	runes := camel(name)
	switch {
	case len(runes) == 0:
		return fallback
	case !unicode.IsUpper(runes[0]):
		return "X" + string(runes)
	}
	return string(runes)
}

// Unexported is [Exported] for an identifier that stays in its package.
func Unexported(name, fallback string) string {
	runes := camel(name)
	if len(runes) == 0 {
		return fallback
	}
	// Lower a leading initialism whole: UV gives uv, and PBRLight pbrLight.
	for i := 0; i < len(runes) && unicode.IsUpper(runes[i]); i++ {
		if i > 0 && i+1 < len(runes) && unicode.IsLower(runes[i+1]) {
			break
		}
		runes[i] = unicode.ToLower(runes[i])
	}
	if unicode.IsUpper(runes[0]) || !unicode.IsLetter(runes[0]) {
		return "x" + string(runes)
	}
	return string(runes)
}

// Comment returns text as it may stand in a line comment: itself if it is
// plain, and otherwise quoted.
func Comment(text string) string {
	if quoted := strconv.Quote(text); quoted[1:len(quoted)-1] != text {
		return quoted
	}
	return text
}

// Scope hands out identifiers that differ from each other, from those of the
// scopes around it, and from Go's keywords and predeclared names.
type Scope struct {
	outer *Scope
	tries map[string]int // by name in use: the last suffix tried for it
}

// NewScope returns a scope in which some names are taken already. The outer
// scope may be nil.
func NewScope(outer *Scope, taken ...string) *Scope {
	s := &Scope{outer: outer, tries: map[string]int{}}
	for _, name := range taken {
		s.tries[name] = 1
	}
	return s
}

// Taken reports whether a name is in use.
func (s *Scope) Taken(name string) bool {
	for ; s != nil; s = s.outer {
		if s.tries[name] != 0 {
			return true
		}
	}
	return token.IsKeyword(name) || doc.IsPredeclared(name)
}

// Claim returns the first of some identifiers that is free, or else the last
// with a number after it.
func (s *Scope) Claim(choices ...string) string {
	for _, name := range choices {
		if !s.Taken(name) {
			s.tries[name] = 1
			return name
		}
	}
	base := choices[len(choices)-1]
	stem := base
	if last := base[len(base)-1]; '0' <= last && last <= '9' {
		stem += "_"
	}
	for {
		s.tries[base] = max(s.tries[base], 1) + 1
		if name := stem + strconv.Itoa(s.tries[base]); !s.Taken(name) {
			s.tries[name] = 1
			return name
		}
	}
}
