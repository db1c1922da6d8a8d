package material

import (
	"slices"
	"strings"

	"github.com/sinter/sinter/materialsystem/internal/declare"
	"github.com/sinter/sinter/spirv"
)

// withEnabled adds to overrides, which may be nil, the constants that @enabled_by
// makes true because the material sets a parameter that they name. A value that is
// set for the constant itself wins.
func (k *linking) withEnabled(overrides spirv.Overrides, p *part) spirv.Overrides {
	var given map[string]bool
	for i := range p.Constants {
		c := &p.Constants[i]
		_, isSet := overrides[c.ConstantID]
		if isSet || len(c.EnabledBy) == 0 {
			continue
		}
		if given == nil {
			given = k.givenIn(p.scope)
		}
		if !slices.ContainsFunc(c.EnabledBy, func(name string) bool { return given[name] }) {
			continue
		}
		if overrides == nil {
			overrides = spirv.Overrides{}
		}
		overrides[c.ConstantID] = 1
	}
	return overrides
}

// givenIn returns the parameters of a scope that have a value, for the whole or for a part.
func (k *linking) givenIn(scope string) map[string]bool {
	given := map[string]bool{}
	prefix := scope + "."
	for _, a := range k.values {
		name, isInScope := strings.CutPrefix(a.name, prefix)
		for isInScope && name != "" {
			given[name] = true
			name = name[:max(strings.LastIndexAny(name, ".["), 0)]
		}
	}
	return given
}

// markDisabled sets DisabledBy in those of a shader's parameters that one of its false constants names.
func markDisabled(params []Param, constants []declare.Param) {
	for i := range constants {
		c := &constants[i]
		if c.Value != false {
			continue
		}
		for j := range params {
			if !params[j].Global && slices.Contains(c.EnabledBy, params[j].Name) {
				params[j].DisabledBy = c.Name
			}
		}
	}
}
