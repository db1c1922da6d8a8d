package material

import (
	"path"
	"slices"
	"strings"

	"github.com/sinter/sinter/materialsystem/internal/fault"
	"github.com/sinter/sinter/materialsystem/internal/toml"
	"github.com/sinter/sinter/materialsystem/internal/values"
	"github.com/sinter/sinter/spirv"
)

// assignment is a value for a parameter, and where it was given.
type assignment struct {
	name  string
	value any
	at    fault.Place
}

// written returns the value for a parameter that is no texture. The reader took
// any string for a path, and an error should quote it as the file has it.
func (a *assignment) written() any {
	if text, ok := a.value.(string); ok {
		return strings.TrimPrefix(text, path.Dir(a.at.File)+"/")
	}
	return a.value
}

// assignmentsOf appends values in the order of their names, which puts a whole
// before its parts.
func assignmentsOf(list []assignment, prefix string, params map[string]any, where toml.Origins, otherwise fault.Place) []assignment {
	start := len(list)
	for name, value := range params {
		list = append(list, assignment{prefix + name, value, where.Of("params", name, otherwise)})
	}
	slices.SortFunc(list[start:], func(a, b assignment) int { return strings.Compare(a.name, b.name) })
	return list
}

func (k *linking) gatherValues() {
	d, home := k.def, fault.Place{File: k.def.Name}
	k.values = assignmentsOf(slices.Clone(k.template.values), "", d.Params, d.origins, home)
	for _, layer := range d.Layers {
		if !layer.Disabled && len(layer.Params) > 0 {
			k.values = assignmentsOf(k.values, layer.Name+".", layer.Params, layer.origins, home)
		}
	}
}

// foldConstants replaces each part by its variant for the material's constants
// and render state.
func (k *linking) foldConstants() {
	var latest map[string]*assignment
	for i := range k.parts {
		p := &k.parts[i]
		if len(p.Constants) > 0 && latest == nil {
			latest = make(map[string]*assignment, len(k.values))
			for i := range k.values {
				latest[k.values[i].name] = &k.values[i]
			}
		}
		overrides, at := k.constantsOf(p, latest)
		overrides = k.withEnabled(overrides, p)
		overrides = k.withState(overrides, p)
		if len(overrides) == 0 {
			continue
		}
		if variant, err := k.l.variant(p.shader, overrides); err != nil {
			k.Addf(at, "the constants of %s cannot have these values: %w", p.scope, err)
		} else {
			p.shader = variant
		}
	}
}

// constantsOf returns the values given to a part's constants, and the place of one.
func (k *linking) constantsOf(p *part, given map[string]*assignment) (overrides spirv.Overrides, at fault.Place) {
	for i := range p.Constants {
		c := &p.Constants[i]
		a := given[p.scope+"."+c.Name]
		if a == nil {
			continue
		}
		bytes := make([]byte, 8)
		if err := c.Slot.Encode(bytes, a.written()); err != nil {
			k.Addf(a.at, "%w", values.Named(a.name, err))
			continue
		}
		if overrides == nil {
			overrides = spirv.Overrides{}
		}
		overrides[c.ConstantID], at = c.Slot.Scalar(bytes).Bits, a.at
	}
	return overrides, at
}
