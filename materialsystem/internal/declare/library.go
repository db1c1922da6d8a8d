package declare

import (
	"strconv"
	"strings"

	"github.com/sinter/sinter/internal/spv/notes"
	"github.com/sinter/sinter/materialsystem/internal/fault"
	"github.com/sinter/sinter/materialsystem/internal/paths"
)

// Library is one that a module names with @library.
type Library struct {
	Path string // from the root
	At   fault.Place
}

// librariesOf reads the [notes.Library] notes of the module in a file.
func librariesOf(file string, all []notes.Note) (libraries []Library) {
	for _, n := range all {
		if n.Key != notes.Library {
			continue
		}
		quoted, _ := strconv.QuotedPrefix(n.Value)
		written, err := strconv.Unquote(quoted)
		if err == nil && written != "" {
			at := fault.PlaceOf(strings.TrimSpace(n.Value[len(quoted):]), file)
			libraries = append(libraries, Library{Path: paths.RelativeTo(file, written), At: at})
		}
	}
	return libraries
}
