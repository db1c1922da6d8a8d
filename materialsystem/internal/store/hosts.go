package store

import (
	"fmt"
	"hash/maphash"
	"slices"

	"github.com/sinter/sinter/materialsystem/material"
	"github.com/sinter/sinter/reflect"
	"github.com/sinter/sinter/vulkan"
)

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

// epochOf tells a host's resource from an earlier one, since destroyed, that had the same handle.
func (s *Store) epochOf(value any) uint64 {
	switch value.(type) {
	case *vulkan.Texture, *vulkan.Buffer:
		return maphash.Comparable(s.seed, value) // a set keeps the pointer from being reused
	}
	return s.flushes.Load() + 1
}

func describeHosts(p *material.Param, resources []vulkan.Resource, epoch uint64) (descriptors, error) {
	ds := spread(p, vulkan.Resource{})
	switch unbounded := p.Count == 0 && p.Element < 0; {
	case unbounded:
		ds = make(descriptors, len(resources))
		for i := range ds {
			ds[i].Write = vulkan.Write{Binding: p.Binding, Element: uint32(i)}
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
			handle, what = r.Sampler, "a Sampler"
			r = vulkan.Resource{Sampler: r.Sampler}
		case reflect.StorageBuffer, reflect.UniformBuffer:
			handle, what = r.Buffer, "a Buffer"
		case reflect.AccelerationStructure, reflect.AccelerationStructureNV:
			handle, what = r.AccelerationStructure, "an AccelerationStructure"
		}
		if handle == 0 {
			return nil, fmt.Errorf("%s is a %v, so its resource needs %s", p.Name, p.Type, what)
		}
		ds[i].Resource = r
		ds[i].epoch = epoch
	}
	return ds, nil
}
