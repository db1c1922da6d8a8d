// Package spell finds the name that a misspelt one was meant to be.
package spell

import (
	"fmt"
	"strings"
)

// longest bounds the work for one comparison; nobody mistypes a longer name.
const longest = 128

// Nearest returns the candidate closest to name, or "" if none is close enough
// to be a likely slip. Letter case is ignored, and the earlier candidate wins a tie.
func Nearest(name string, candidates []string) string {
	if len(name) > longest {
		return ""
	}
	typed := []rune(strings.ToLower(name))
	best, limit := "", (len(typed)+2)/3+1
	for _, c := range candidates {
		if c == name || len(c) > longest {
			continue
		}
		if d := distance(typed, []rune(strings.ToLower(c)), limit); d < limit {
			best, limit = c, d
		}
	}
	return best
}

// Hint returns `; did you mean "x"?` for the nearest candidate, or "".
func Hint(name string, candidates []string) string {
	if near := Nearest(name, candidates); near != "" {
		return fmt.Sprintf("; did you mean %q?", near)
	}
	return ""
}

// distance counts insertions, deletions, changes and swaps of neighbours. It
// may return limit in place of anything higher.
func distance(a, b []rune, limit int) int {
	if max(len(a)-len(b), len(b)-len(a)) >= limit {
		return limit
	}
	var rows [3][longest + 1]int
	for j := range len(b) + 1 {
		rows[0][j] = j
	}
	for i := 1; i <= len(a); i++ {
		row, above, twoAbove := &rows[i%3], &rows[(i+2)%3], &rows[(i+1)%3]
		row[0] = i
		for j := 1; j <= len(b); j++ {
			change := above[j-1]
			if a[i-1] != b[j-1] {
				change++
			}
			row[j] = min(change, above[j]+1, row[j-1]+1)
			if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
				row[j] = min(row[j], twoAbove[j-2]+1)
			}
		}
	}
	return rows[len(a)%3][len(b)]
}
