package materialsystem

import (
	"bytes"
	"fmt"
	"hash/maphash"
	"maps"
	"slices"

	"github.com/sinter/sinter/materialsystem/material"
	"github.com/sinter/sinter/reflect"
	"github.com/sinter/sinter/vulkan"
)

// choice is a value of an instance that is not in its uniform block: a texture, a
// sampler, a buffer, or anything that the material has no place for at present.
// It never changes.
type choice struct {
	name string
	// value is kept if it may have to be read again: it names files, or has had no place yet.
	value any
	// param is what the descriptors were made for. bound is the same if the
	// instance's version has it, and otherwise nil.
	param, bound *material.Param
	descriptors  descriptors
	// data is the content of a storage buffer of ours, which raw says was given as bytes.
	data []byte
	raw  bool
	// samplerOnly choices lie over the image of another with the same name.
	samplerOnly bool
}

func (c *choice) retained() *choice {
	copied := *c
	c.descriptors.retain()
	return &copied
}

func releaseChoices(choices []*choice) {
	for _, c := range choices {
		c.descriptors.release()
	}
}

// choose makes the descriptors for a value of a parameter that is not a uniform.
func (s *System) choose(l *material.Loader, linked *material.Material, p *material.Param, value any) (c *choice, err error) {
	c = &choice{name: p.Name, param: p, bound: p}
	desc, isSampler := value.(vulkan.SamplerDesc)
	switch resources, isHosts := hostResources(p, value); {
	case p.Kind == material.ConstantParam:
		err = p.Encode(nil, value) // which says why not
	case isHosts:
		c.descriptors, err = describeHosts(p, resources, s.epochOf(value))
	case isSampler && (p.Descriptor == reflect.CombinedImageSampler || p.Descriptor == reflect.Sampler):
		var sampler uint64
		if sampler, err = s.sampler(desc); err == nil {
			c.descriptors, c.samplerOnly = spread(p, vulkan.Resource{Sampler: sampler}), true
		}
	case p.Kind == material.BufferParam:
		_, c.raw = value.([]byte)
		c.data, err = p.EncodeBuffer(value)
	default:
		err = s.choosePictures(c, l, linked, value)
	}
	if err != nil {
		return nil, err
	}
	return c, nil
}

// giveBuffer gives a choice of data a buffer, if it needs one.
func (s *System) giveBuffer(c *choice) error {
	if c.param.Kind != material.BufferParam || c.descriptors != nil {
		return nil
	}
	d, err := s.describeBuffer(bufferKey{owner: s.serial.Add(1)}, c.param, c.data)
	if err == nil {
		c.descriptors = descriptors{d}
	}
	return err
}

func (s *System) choosePictures(c *choice, l *material.Loader, linked *material.Material, value any) error {
	textures, err := l.Textures(linked, c.param, value)
	if err != nil {
		return err
	}
	if c.descriptors, err = s.describeTextures(textures); err != nil {
		return err
	}
	// Images are the caller's to change, so only the descriptors keep copies, of those with alpha.
	switch value := value.(type) {
	case material.Texture:
		if value.Files = slices.Clone(value.Files); len(value.Images) == 0 {
			c.value = value
		}
		return nil // it states its own sampler
	case []material.Texture:
		c.value = slices.Clone(value)
		return nil
	case []any:
		c.value = slices.Clone(value)
		return nil
	case map[string]any:
		c.value = maps.Clone(value)
		return nil
	case []string:
		c.value = slices.Clone(value)
	case string:
		c.value = value
	}
	for i := range c.descriptors {
		c.descriptors[i].Resource.Sampler = 0 // follow the material's
	}
	return nil
}

// hostResources recognises the values that the host has put on the device itself.
func hostResources(p *material.Param, value any) ([]vulkan.Resource, bool) {
	var r vulkan.Resource
	switch value := value.(type) {
	case []vulkan.Resource:
		return value, true
	case vulkan.Resource:
		r = value
	case *vulkan.Texture:
		if value != nil && p.Opacity {
			r = value.AsGrey(0)
		} else if value != nil {
			r = value.With(0)
		}
	case *vulkan.Buffer:
		if value != nil {
			r = value.Range(0, 0)
		}
	default:
		return nil, false
	}
	return []vulkan.Resource{r}, true
}

// spread gives one resource to each of the elements that p names.
func spread(p *material.Param, r vulkan.Resource) descriptors {
	first, n := 0, max(p.Count, 1)
	if p.Element >= 0 {
		first, n = p.Element, 1
	}
	ds := make(descriptors, n)
	for i := range ds {
		ds[i].Write = vulkan.Write{Binding: p.Binding, Element: uint32(first + i), Resource: r}
	}
	return ds
}

// epochOf tells a host's resource from an earlier one, since destroyed, that had the same handle.
func (s *System) epochOf(value any) uint64 {
	switch value.(type) {
	case *vulkan.Texture, *vulkan.Buffer:
		return maphash.Comparable(s.seed, value) // a set keeps the pointer from being reused
	}
	return s.begun.Load() + 1
}

func describeHosts(p *material.Param, resources []vulkan.Resource, epoch uint64) (descriptors, error) {
	ds := spread(p, vulkan.Resource{})
	switch unbounded := p.Count == 0 && p.Element < 0; {
	case unbounded:
		ds = make(descriptors, len(resources))
		for i := range ds {
			ds[i].Binding, ds[i].Element = p.Binding, uint32(i)
		}
	case len(resources) == 1:
		resources = slices.Repeat(resources, len(ds))
	case len(resources) != len(ds):
		return nil, fmt.Errorf("%s: it takes a list of %d, not of %d", p.Name, len(ds), len(resources))
	}
	for i, r := range resources {
		handle, what := r.View, "a View"
		switch p.Descriptor {
		case reflect.Sampler:
			handle, what, r = r.Sampler, "a Sampler", vulkan.Resource{Sampler: r.Sampler}
		case reflect.StorageBuffer, reflect.UniformBuffer:
			handle, what = r.Buffer, "a Buffer"
		case reflect.AccelerationStructure, reflect.AccelerationStructureNV:
			handle, what = r.AccelerationStructure, "an AccelerationStructure"
		}
		if handle == 0 {
			return nil, fmt.Errorf("%s is a %v, so its resource needs %s", p.Name, p.Type, what)
		}
		ds[i].Resource, ds[i].epoch = r, epoch
	}
	return ds, nil
}

// carryChoice returns a choice as it is for another version of the material, or for
// newer files, which the caller releases. If there is no place for it, it is kept unbound.
func (s *System) carryChoice(l *material.Loader, linked *material.Material, c *choice) (*choice, error) {
	p, err := linked.Params.Lookup(c.name)
	if err == nil && p.Kind != material.UniformParam && (c.param == nil || sameKind(c.param, p)) {
		next, err := s.rebind(l, linked, c, p)
		if err == nil && next != nil {
			return next, nil
		}
		// A value that has never fitted must not stop the material from loading.
		if err != nil && (c.bound != nil || isDeviceFailure(err)) {
			return nil, err
		}
	}
	next := c.retained()
	next.bound = nil
	return next, nil
}

func sameKind(a, b *material.Param) bool {
	return a.Kind == b.Kind && a.Descriptor == b.Descriptor && a.Type.Image == b.Type.Image && a.Type.Scalar == b.Type.Scalar
}

// rebind is carryChoice for a parameter of the same kind. It returns nil if the value does not fit.
func (s *System) rebind(l *material.Loader, linked *material.Material, c *choice, p *material.Param) (*choice, error) {
	if c.value != nil {
		next, err := s.choose(l, linked, p, c.value)
		if err != nil {
			return nil, err
		}
		return next, s.giveBuffer(next)
	}
	if c.data != nil && c.param != p {
		var value any = c.data
		if !c.raw {
			value = c.param.DecodeBuffer(c.data)
		}
		data, err := p.EncodeBuffer(value)
		if err != nil {
			return nil, nil // it is kept for a later version
		}
		if !bytes.Equal(data, c.data) {
			next := &choice{name: c.name, param: p, bound: p, data: data}
			return next, s.giveBuffer(next)
		}
	}
	next := *c
	next.param, next.bound, next.descriptors = p, p, nil
	for _, d := range c.descriptors {
		if d.Binding = p.Binding; p.Count == 0 || int(d.Element) < p.Count {
			next.descriptors = append(next.descriptors, d)
		}
	}
	next.descriptors.retain()
	if err := s.refitChoice(linked, &next); err != nil {
		next.descriptors.release()
		return nil, err
	}
	return &next, nil
}

// sameDescriptors reports whether two choices put the same things in a set.
func sameDescriptors(a, b *choice) bool {
	return (a.bound == nil) == (b.bound == nil) && slices.EqualFunc(a.descriptors, b.descriptors, func(a, b descriptor) bool {
		return a.Write == b.Write && a.claim == b.claim && a.epoch == b.epoch
	})
}

// replaces reports whether setting c leaves nothing of an older choice.
func (c *choice) replaces(older *choice) bool {
	if !covers(c.name, older.name) {
		return false
	}
	statesSampler := len(c.descriptors) > 0 && c.descriptors[0].Resource.Sampler != 0
	return c.samplerOnly == older.samplerOnly || older.samplerOnly && statesSampler
}

// covers reports whether a name is another, or that of a part of it.
func covers(whole, name string) bool {
	return len(name) >= len(whole) && name[:len(whole)] == whole && (len(name) == len(whole) || name[len(whole)] == '.' || name[len(whole)] == '[')
}
