package materialsystem

import (
	"bytes"
	"slices"

	"github.com/sinter/sinter/materialsystem/material"
)

// refit changes the descriptors of a set so that each picture is right beside
// the others: whether a colour map's alpha is data depends on which mask it is
// drawn with. The caller releases claimed. Set has nearly always made the right
// pictures already, so this seldom decodes one.
func (s *System) refit(v *version, all descriptors) (claimed descriptors, err error) {
	var textures []material.BoundTexture
	var at []int
	for i, d := range all {
		if d.texture != nil {
			textures = append(textures, *d.texture)
			at = append(at, i)
		}
	}
	for i, t := range v.linked.Fit(textures, textures) {
		if t.Picture.Key == textures[i].Picture.Key {
			continue
		}
		texture, err := s.texture(t.Picture)
		if err != nil {
			claimed.release()
			return nil, err
		}
		d := &all[at[i]]
		d.Resource, d.claim = texture.value.With(d.Resource.Sampler), texture
		claimed = append(claimed, *d)
	}
	return claimed, nil
}

// refitChoice moves a choice's images, which it has retained, to another version of the material.
func (s *System) refitChoice(linked *material.Material, c *choice) error {
	for i := range c.descriptors {
		d := &c.descriptors[i]
		if d.texture == nil {
			continue
		}
		moved := *d.texture
		moved.Param = c.param
		moved = linked.Replacing([]material.BoundTexture{moved})[0]
		texture, err := s.texture(moved.Picture)
		if err != nil {
			return err
		}
		d.claim.release()
		d.Resource, d.claim, d.texture = texture.value.With(d.Resource.Sampler), texture, &moved
	}
	return nil
}

// followMaps gives each factor the value that goes with the instance's textures,
// except in the parts that the instance has set. It needs the lock.
func (in *Instance) followMaps(linked *material.Material) {
	for _, factor := range linked.Factors {
		p := factor.Param
		value := bytes.Clone(in.factorValue(linked, factor))
		for _, u := range in.material.uniforms {
			if !in.assigned.has(u.bit) || !covers(p.Name, u.name) {
				continue
			}
			if part, err := linked.Params.Lookup(u.name); err == nil {
				copy(value[part.Offset-p.Offset:], in.values[part.Offset:][:part.Size])
			}
		}
		if own := in.values[p.Offset:][:p.Size]; !bytes.Equal(own, value) {
			copy(own, value)
			in.markDirty(p.Offset, p.Size)
		}
	}
}

// factorValue returns a factor's bytes, before what the instance sets of it.
func (in *Instance) factorValue(linked *material.Material, factor material.Factor) []byte {
	value := linked.Uniforms[factor.Param.Offset:][:factor.Param.Size]
	for _, c := range in.choices {
		switch {
		case c.bound == nil || c.samplerOnly || !covers(factor.Map.Name, c.name):
		case slices.ContainsFunc(c.descriptors, func(d descriptor) bool { return !d.isDefault }):
			return factor.WithMap
		case c.name == factor.Map.Name:
			value = factor.WithoutMap
		}
	}
	return value
}
