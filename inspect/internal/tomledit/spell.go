package tomledit

import (
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// Spell returns a value as TOML on one line. It takes what go-toml and
// encoding/json decode; anything else becomes a string.
func Spell(value any) string {
	var parts []string
	switch value := value.(type) {
	case bool:
		return strconv.FormatBool(value)
	case int64:
		return strconv.FormatInt(value, 10)
	case float64:
		return spellFloat(value)
	case []any:
		for _, element := range value {
			parts = append(parts, Spell(element))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			parts = append(parts, spellKey(Path{key})+" = "+Spell(value[key]))
		}
		return "{ " + strings.Join(parts, ", ") + " }"
	}
	return spellString(fmt.Sprint(value))
}

// spellFloat writes a whole number as an integer, which a material takes for any type.
func spellFloat(v float64) string {
	const exactIntegers = 1 << 53
	switch {
	case math.IsNaN(v) || math.IsInf(v, 0):
		return strings.ToLower(fmt.Sprint(v))
	case v == math.Trunc(v) && math.Abs(v) <= exactIntegers:
		return strconv.FormatInt(int64(v), 10)
	}
	return strconv.FormatFloat(v, 'g', -1, 64)
}

// spellString is not strconv.Quote, whose escapes TOML does not all have, nor
// go-toml's, which prefers single quotes.
func spellString(text string) string {
	quoted := []byte{'"'}
	for _, r := range text {
		switch {
		case r == '"' || r == '\\':
			quoted = append(quoted, '\\', byte(r))
		case unicode.IsControl(r):
			quoted = fmt.Appendf(quoted, `\u%04X`, r)
		default:
			quoted = append(quoted, string(r)...)
		}
	}
	return string(quoted) + `"`
}

var bareKey = regexp.MustCompile(`^[A-Za-z0-9_-]+$`)

func spellKey(path Path) string {
	parts := slices.Clone(path)
	for i, part := range parts {
		if !bareKey.MatchString(part) {
			parts[i] = spellString(part)
		}
	}
	return strings.Join(parts, ".")
}
