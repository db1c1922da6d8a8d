package material

import (
	"bytes"
	"maps"
	"slices"

	"github.com/sinter/sinter/internal/spell"
	"github.com/sinter/sinter/reflect"
)

// Factor is a uniform that multiplies a texture, as its @factor annotation says.
// Its default is 1 while that texture is given an image.
type Factor struct {
	Param, Map *Param
	// WithMap and WithoutMap are the uniform's bytes in either case, with whatever
	// the material sets of it.
	WithMap, WithoutMap []byte
}

// applyFactors gives a material its factors, once it has its other values.
func (m *Material) applyFactors(v *valueSet) {
	for _, p := range m.Params.List {
		if p.factorOf == "" {
			continue
		}
		texture := m.Params.byName[p.factorOf]
		if texture == nil || !texture.Active {
			continue
		}
		v.needMapped(m.Params)
		own := m.Uniforms[p.Offset:][:p.Size]
		factor := Factor{Param: p, Map: texture, WithMap: v.mapped[p.Offset:][:p.Size], WithoutMap: bytes.Clone(own)}
		m.Factors = append(m.Factors, factor)
		if slices.ContainsFunc(v.textures[texture.Binding], func(s textureSetting) bool { return s.isGiven(texture) }) {
			copy(own, factor.WithMap)
		}
	}
}

// needMapped makes a block of defaults in which every factor is 1.
func (v *valueSet) needMapped(params *Params) {
	if v.mapped != nil {
		return
	}
	v.mapped = bytes.Clone(v.defaults)
	for _, p := range params.List {
		if p.factorOf != "" {
			_ = p.slot.EncodeText(v.mapped, "1") // its declaration was checked
		}
	}
}

// isGiven reports whether there is an image other than the declaration's default.
func (s *textureSetting) isGiven(p *Param) bool {
	return len(s.Images) > 0 || len(s.Files) > 1 || len(s.Files) == 1 && s.Files[0] != p.Default
}

// IsGiven reports whether the texture has an image other than its declaration's default.
func (t BoundTexture) IsGiven() bool { return t.given }

// checkFactors refuses a @factor that could not take effect.
func (d *declarer) checkFactors() {
	textures := map[string]bool{}
	for _, r := range d.resources {
		if len(r.params) == 1 && r.params[0].Kind == ImageParam {
			textures[r.params[0].Name] = true
		}
	}
	for _, r := range d.resources {
		for _, p := range r.params {
			if p.factorOf != "" && !textures[p.factorOf] {
				d.addf(placeOf(p.Source, d.file), "%s: @factor names no texture of this shader: %q%s", p.Name, p.factorOf, spell.Choices(p.factorOf, slices.Sorted(maps.Keys(textures))))
			}
		}
	}
}

// readFactor gives a block's member its @factor, if it has one.
func (d *declarer) readFactor(p *Param, block *resource, r remarks) {
	name, isFactor := r.notes["@factor"]
	switch {
	case !isFactor:
	case name == "" || block.Descriptor != reflect.UniformBuffer:
		d.addf(d.placeOf(r), "%s: @factor is for a member of a uniform block, and names the texture that it multiplies", p.Name)
	default:
		p.factorOf = name
		atStart := p.slot
		atStart.Offset = 0
		if err := atStart.EncodeText(make([]byte, atStart.End()), "1"); err != nil {
			d.addf(d.placeOf(r), "%s: @factor makes it 1 when %s is given: %w", p.Name, name, err)
		}
	}
}
