package store

import (
	"bytes"
	"fmt"
	"maps"
	"slices"

	"github.com/sinter/sinter/materialsystem/material"
)

// sameLayout reports whether two materials have the same uniforms in the same places.
func sameLayout(a, b *material.Params) bool {
	if a == b {
		return true
	}
	// Types are shared for as long as the shader that declares them is unchanged.
	return a.BlockSize == b.BlockSize && slices.EqualFunc(uniformsOf(a), uniformsOf(b), func(x, y *material.Param) bool {
		return x.Name == y.Name && x.Type == y.Type && x.Offset == y.Offset && x.HasRange == y.HasRange && x.Min == y.Min && x.Max == y.Max && x.DisabledBy == y.DisabledBy
	})
}

func uniformsOf(params *material.Params) []*material.Param {
	return slices.DeleteFunc(slices.Clone(params.List), func(p *material.Param) bool { return p.Kind != material.UniformParam })
}

// carrier takes the uniforms that instances have set, by name, to a version of their material.
type carrier struct {
	material *Material
	to       *Version
	// before holds the current version's parameter for each of the material's uniforms.
	before []*material.Param
	after  map[string]*material.Param // nil for a name that is no uniform in the new version
	// sameLayout says that no uniform moves, and sameValues that none has a new value either.
	sameLayout, sameValues bool
}

// newCarrier is called before the material switches to the version.
func newCarrier(m *Material, to *Version) *carrier {
	c := &carrier{material: m, to: to, after: map[string]*material.Param{}}
	from := m.Version()
	if from == nil {
		return c
	}
	c.sameLayout = sameLayout(from.Linked.Params, to.Linked.Params)
	c.sameValues = c.sameLayout && from.stride == to.stride && from.form == to.form && bytes.Equal(from.Linked.Uniforms, to.Linked.Uniforms)
	for _, u := range m.uniforms {
		p, _, _ := m.lookup(u.name) // no instance has the bit of a name that is gone
		c.before = append(c.before, p)
	}
	return c
}

func (c *carrier) lookup(name string) *material.Param {
	p, known := c.after[name]
	if known {
		return p
	}
	p, err := c.to.Linked.Params.Lookup(name)
	if err != nil || p.Kind != material.UniformParam || p.Global || p.DisabledBy != "" {
		p = nil
	}
	c.after[name] = p
	return p
}

// carried is an instance's values in the new version.
type carried struct {
	values   []byte
	assigned bitset
	choices  []*choice
	of       *Instance
}

// carry moves one instance. A value with no place becomes a choice, and returns
// if a later version has a place again.
func (c *carrier) carry(in *Instance) {
	next := carried{values: bytes.Clone(in.followed(c.to)), of: in}
	for _, ch := range in.look.choices {
		if ch.param != nil || !in.owns(ch) || !c.put(&next, ch.name, ch.value) {
			next.choices = append(next.choices, ch)
		}
	}
	for bit, p := range c.before {
		switch {
		case !in.assigned.has(bit):
		case c.sameLayout:
			copy(next.values[p.Offset:][:p.Size], in.values[p.Offset:])
			next.assigned.add(bit)
		default:
			c.putParts(&next, c.material.uniforms[bit].name, p.Decode(in.values))
		}
	}
	if !bytes.Equal(in.values, next.values) {
		in.dirty = allDirty
	}
	in.values = next.values
	in.assigned = next.assigned
	if !slices.Equal(next.choices, in.look.choices) {
		in.setUnplaced(next.choices)
	}
	in.followFactors()
	in.misplaced = in.misplaced || !c.to.fits(in.slot)
	c.material.store.backlog.add(in)
}

func (c *carrier) put(into *carried, name string, value any) bool {
	p := c.lookup(name)
	if p == nil || p.Encode(into.values, value) != nil {
		return false
	}
	into.assigned.add(c.material.uniformNamed(name).bit)
	return true
}

// putParts carries what it can of a struct that has lost a member, or of an array
// whose length has changed.
func (c *carrier) putParts(into *carried, name string, value any) {
	if c.put(into, name, value) {
		return
	}
	members, isStruct := value.(map[string]any)
	elements, isArray := value.([]any)
	if c.lookup(name) == nil || !isStruct && !isArray {
		into.choices = append(into.choices, into.of.unplaced(name, value))
		return
	}
	for _, member := range slices.Sorted(maps.Keys(members)) {
		c.putParts(into, name+"."+member, members[member])
	}
	for i, element := range elements {
		c.putParts(into, fmt.Sprintf("%s[%d]", name, i), element)
	}
}
