package declare

import (
	"strings"

	"github.com/sinter/sinter/internal/spv/notes"
)

// caption returns the text of @label or @group, which the compiler stores as
// written: in any letter case, and perhaps in quotes or after a colon.
func (r remarks) caption(key notes.Key) string {
	text, isPlain := r.notes[key]
	if !isPlain {
		for written, value := range r.notes {
			if strings.EqualFold(strings.TrimRight(string(written), ":="), string(key)) {
				text = max(text, value) // one answer, whatever the map's order
			}
		}
	}
	if len(text) >= 2 && text[0] == '"' && text[len(text)-1] == '"' {
		return text[1 : len(text)-1]
	}
	return text
}
