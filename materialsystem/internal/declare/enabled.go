package declare

import (
	"path"
	"strings"

	"github.com/sinter/sinter/internal/spv/notes"
	"github.com/sinter/sinter/materialsystem/internal/fault"
	"github.com/sinter/sinter/reflect"
	"github.com/sinter/sinter/spirv"
)

// enablers returns the parameters that a constant's @enabled_by names, in which * is any text.
func (d *declarer) enablers(c reflect.Constant, r remarks) (names []string) {
	text, isEnabled := r.notes[notes.EnabledBy]
	if !isEnabled {
		return nil
	}
	at := fault.PlaceOf(r.notes[notes.Source], d.file)
	patterns := strings.Fields(text)
	if c.Default.Type.Kind != spirv.ScalarBool || len(patterns) == 0 || len(patterns) > maxEnablers {
		d.Addf(at, "%s: @enabled_by is for a bool, and names 1 to %d parameters that make it true", c.Name, maxEnablers)
		return nil
	}
	for _, pattern := range patterns {
		before := len(names)
		for i := range d.Resources {
			for j := range d.Resources[i].Params {
				name := d.Resources[i].Params[j].Name
				matches, _ := path.Match(pattern, name) // a malformed pattern matches nothing
				if matches {
					names = append(names, name)
				}
			}
		}
		if len(names) == before {
			d.Addf(at, "%s: @enabled_by names no uniform or texture of this shader: %q", c.Name, pattern)
		}
	}
	return names
}

const maxEnablers = 16
