package materialsystem

import (
	"bytes"
	"fmt"
	"maps"
	"slices"

	"github.com/sinter/sinter/materialsystem/material"
)

// carrier takes the uniforms that instances have set, by name, to a new version
// of their material.
type carrier struct {
	material *Material
	to       *material.Material
	// before holds the old version's parameter for each of the material's uniforms.
	before []*material.Param
	after  map[string]*material.Param // nil for a name that is no uniform now
	same   bool                       // the layout has not changed
}

func newCarrier(m *Material, to *material.Material) *carrier {
	c := &carrier{material: m, to: to, after: map[string]*material.Param{}}
	if m.version != nil {
		c.same = m.version.linked.Params == to.Params
		for _, u := range m.uniforms {
			p, _, _ := m.lookup(u.name) // no instance has the bit of a name that is gone
			c.before = append(c.before, p)
		}
	}
	return c
}

func (c *carrier) lookup(name string) *material.Param {
	p, known := c.after[name]
	if !known {
		if p, _ = c.to.Params.Lookup(name); p != nil && p.Kind != material.UniformParam {
			p = nil
		}
		c.after[name] = p
	}
	return p
}

// carry fills in next, which has its choices already. A value with no place
// becomes a choice, and returns if a later version has a place again.
func (c *carrier) carry(old, next *contents) {
	next.values, next.assigned = bytes.Clone(c.to.Uniforms), bitset{}
	waiting := next.choices
	next.choices = nil
	for _, choice := range waiting {
		if choice.param != nil || !c.put(next, choice.name, choice.value) {
			next.choices = append(next.choices, choice)
		}
	}
	for bit, p := range c.before {
		switch {
		case !old.assigned.has(bit):
		case c.same:
			copy(next.values[p.Offset:][:p.Size], old.values[p.Offset:])
			next.assigned.add(bit)
		default:
			c.putParts(next, c.material.uniforms[bit].name, p.Decode(old.values))
		}
	}
}

func (c *carrier) put(into *contents, name string, value any) bool {
	p := c.lookup(name)
	if p == nil || p.Encode(into.values, value) != nil {
		return false
	}
	into.assigned.add(c.material.uniformNamed(name).bit)
	return true
}

// putParts carries what it can of a struct that has lost a member, or of an array
// whose length has changed.
func (c *carrier) putParts(into *contents, name string, value any) {
	if c.put(into, name, value) {
		return
	}
	members, isStruct := value.(map[string]any)
	elements, isArray := value.([]any)
	if c.lookup(name) == nil || !isStruct && !isArray {
		into.choices = append(into.choices, &choice{name: name, value: value})
		return
	}
	for _, member := range slices.Sorted(maps.Keys(members)) {
		c.putParts(into, name+"."+member, members[member])
	}
	for i, element := range elements {
		c.putParts(into, fmt.Sprintf("%s[%d]", name, i), element)
	}
}
