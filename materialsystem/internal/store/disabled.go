package store

import (
	"fmt"

	"github.com/sinter/sinter/materialsystem/material"
)

// lookupToSet is [Material.lookup] that refuses a parameter whose code is not linked,
// since its value would be ignored.
func (m *Material) lookupToSet(name string) (*material.Param, *uniform, error) {
	p, u, err := m.lookup(name)
	if err == nil && p.DisabledBy != "" {
		err = fmt.Errorf("%s: %s needs the constant %s, which is false in this material; make that true in the material's definition, or give the parameter a value there",
			m.name, name, p.DisabledBy)
	}
	return p, u, err
}
