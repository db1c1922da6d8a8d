package store

import (
	"slices"

	"github.com/sinter/sinter/internal/spell"
)

// misspelt names, each once, the globals that are set, have never been declared, and
// are nearly one that is. Setting them was no error, since a later material may declare them.
func (gs *globals) misspelt() (hints []string) {
	if !gs.hasNewNames {
		return nil
	}
	gs.hasNewNames = false
	var declared []string
	for name, g := range gs.byName {
		if g.newest() != nil {
			declared = append(declared, name)
		}
	}
	slices.Sort(declared)
	for name, g := range gs.byName {
		if g.isExplained {
			continue
		}
		if hint := spell.Hint(name, declared); hint != "" {
			hints = append(hints, "global: "+name+hint)
			g.isExplained = true
		}
	}
	slices.Sort(hints)
	return hints
}
