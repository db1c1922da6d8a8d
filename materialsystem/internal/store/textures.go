package store

import (
	"context"
	"fmt"
	"slices"

	"github.com/sinter/sinter/materialsystem/internal/batch"
	"github.com/sinter/sinter/materialsystem/internal/shared"
	"github.com/sinter/sinter/materialsystem/material"
	"github.com/sinter/sinter/reflect"
	"github.com/sinter/sinter/vulkan"
	"github.com/sinter/sinter/vulkan/state"
)

type textureClaim = shared.Entry[shared.Digest, *vulkan.Texture]

// claimTexture finds a picture on the device, or decodes it and puts it there.
func (s *Store) claimTexture(p *material.Picture) (*textureClaim, error) {
	return s.textures.Claim(p.Key, func() (*vulkan.Texture, error) {
		s.decoders <- struct{}{}
		defer func() { <-s.decoders }()
		pixels, err := p.PixelsFor(s.device.CanFilter)
		if err != nil {
			return nil, err
		}
		return s.device.NewTextureOf(p.Name, pixels)
	})
}

// describeTextures returns a descriptor for each texture, which the caller
// releases. Those that are not on the device yet are decoded in parallel.
func (s *Store) describeTextures(textures []material.BoundTexture) (descriptors, error) {
	ds := make(descriptors, len(textures))
	describe := func(i int) (err error) {
		ds[i], err = s.describeTexture(&textures[i])
		if err != nil {
			return fmt.Errorf("%s: %w", textures[i].Param.Name, err)
		}
		return nil
	}
	var errs []error
	var absent []int
	for i, t := range textures {
		if t.Picture != nil && !s.textures.Has(t.Picture.Key) {
			absent = append(absent, i)
		} else if err := describe(i); err != nil {
			errs = append(errs, err)
		}
	}
	errs = append(errs, batch.Run(context.Background(), len(absent), func(i int) error { return describe(absent[i]) }))
	if err := batch.Join(errs...); err != nil {
		ds.release()
		return nil, err
	}
	return ds, nil
}

func (s *Store) describeTexture(t *material.BoundTexture) (d descriptor, err error) {
	d.Write = vulkan.Write{Binding: t.Param.Binding, Element: uint32(t.Element)}
	if t.Param.Descriptor != reflect.SampledImage {
		d.Resource.Sampler, err = s.sampler(t.Sampler)
	}
	if err != nil || t.Picture == nil {
		return d, err
	}
	claimed, err := s.claimTexture(t.Picture)
	if err != nil {
		return d, err
	}
	d.show(claimed)
	d.isDefault = !t.IsGiven()
	if t.DependsOnUse() {
		d.texture = t
	}
	return d, nil
}

// show points d at a texture, in place of any that it had a claim on.
func (d *descriptor) show(claimed *textureClaim) {
	if d.claim != nil {
		d.claim.Release()
	}
	d.Resource = claimed.Value.With(d.Resource.Sampler)
	d.claim = claimed
}

func (s *Store) sampler(desc vulkan.SamplerDesc) (uint64, error) {
	if desc.Anisotropy == 0 && desc.Min == state.Linear && desc.Mag == state.Linear && desc.Compare == 0 {
		desc.Anisotropy = s.anisotropy
	}
	return s.device.Sampler(desc)
}

// repaint points d at another picture of the same images. It reports false, and
// leaves d as it is, if that has to be decoded and c must not.
func (c chooser) repaint(d *descriptor, picture *material.Picture) (done bool, err error) {
	claimed := c.store.textures.ClaimReady(picture.Key)
	if claimed == nil && c.images == nil {
		return false, nil
	}
	if claimed == nil {
		claimed, err = c.store.claimTexture(picture)
	}
	if err != nil {
		return false, err
	}
	d.show(claimed)
	return true, nil
}

// fitTogether makes each picture of a set right beside the others: whether a colour
// map's alpha is data depends on which mask it is drawn with. Choosing an image
// nearly always makes the right picture already, so this seldom decodes one.
func (c chooser) fitTogether(all descriptors) (done bool, err error) {
	var textures []material.BoundTexture
	var positions []int
	for i, d := range all {
		if d.texture != nil {
			textures = append(textures, *d.texture)
			positions = append(positions, i)
		}
	}
	done = true
	for i, fitted := range c.version.Linked.Fit(textures, textures) {
		repainted, err := c.repaint(&all[positions[i]], fitted.Picture)
		if err != nil {
			return false, err
		}
		done = done && repainted
	}
	return done, nil
}

// fitToVersion makes a choice's pictures right for what c's version does with their alpha.
func (c chooser) fitToVersion(ch *choice) (done bool, err error) {
	done = true
	for i := range ch.descriptors {
		d := &ch.descriptors[i]
		if d.texture == nil {
			continue
		}
		moved := *d.texture
		moved.Param = ch.param
		d.texture = &c.version.Linked.Replacing([]material.BoundTexture{moved})[0]
		repainted, err := c.repaint(d, d.texture.Picture)
		if err != nil {
			return false, err
		}
		done = done && repainted
	}
	return done, nil
}

// factorsOf returns the bytes of each of a material's factors under some choices,
// before what an instance sets of them.
func factorsOf(linked *material.Material, choices []*choice) [][]byte {
	values := make([][]byte, len(linked.Factors))
	for i, factor := range linked.Factors {
		values[i] = factorValue(linked, factor, choices)
	}
	return values
}

func factorValue(linked *material.Material, factor material.Factor, choices []*choice) []byte {
	value := linked.Uniforms[factor.Param.Offset:][:factor.Param.Size]
	for _, c := range choices {
		switch {
		case !c.placed || c.samplerOnly || !covers(factor.Map.Name, c.name):
		case slices.ContainsFunc(c.descriptors, func(d descriptor) bool { return !d.isDefault }):
			value = factor.WithMap
		case c.name == factor.Map.Name:
			value = factor.WithoutMap
		}
	}
	return value
}

// TextureBytes returns the device memory that the store's textures take.
func (s *Store) TextureBytes() (total uint64) {
	for _, t := range s.textures.Values() {
		total += t.MemoryBytes()
	}
	return total
}
