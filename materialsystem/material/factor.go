package material

import (
	"bytes"
	"slices"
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
		texture := m.Params.mapOf(p)
		if texture == nil {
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

// mapOf returns the first of a factor's textures that the material uses, or nil.
func (params *Params) mapOf(p *Param) *Param {
	for _, name := range p.factorOf {
		texture := params.byName[name]
		if texture != nil && texture.Active {
			return texture
		}
	}
	return nil
}

// needMapped makes a block of defaults in which every factor is 1.
func (v *valueSet) needMapped(params *Params) {
	if v.mapped != nil {
		return
	}
	v.mapped = bytes.Clone(v.defaults)
	for _, p := range params.List {
		if p.factorOf != nil {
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
