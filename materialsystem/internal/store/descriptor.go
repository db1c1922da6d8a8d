package store

import (
	"cmp"
	"slices"

	"github.com/sinter/sinter/materialsystem/internal/shared"
	"github.com/sinter/sinter/materialsystem/material"
	"github.com/sinter/sinter/vulkan"
)

// descriptor is what one element of a binding points at.
type descriptor struct {
	vulkan.Write
	// claim is nil for the host's resources, which have an epoch instead.
	claim shared.Claim
	epoch uint64
	// texture is kept if its picture may have to be made again, for another use of its alpha.
	texture *material.BoundTexture
	// isDefault marks the image that the texture's declaration names.
	isDefault bool
}

type descriptors []descriptor

func compareDescriptors(a, b descriptor) int {
	return cmp.Or(cmp.Compare(a.Binding, b.Binding), cmp.Compare(a.Element, b.Element))
}

// search finds an element of a binding in sorted descriptors, or else where it would go.
func (ds descriptors) search(binding, element uint32) (int, bool) {
	return slices.BinarySearchFunc(ds, descriptor{Write: vulkan.Write{Binding: binding, Element: element}}, compareDescriptors)
}

func (ds descriptors) retain() {
	for _, d := range ds {
		if d.claim != nil {
			d.claim.Retain()
		}
	}
}

func (ds descriptors) release() {
	for _, d := range ds {
		if d.claim != nil {
			d.claim.Release()
		}
	}
}

func (ds descriptors) equal(others descriptors) bool {
	return slices.EqualFunc(ds, others, func(a, b descriptor) bool {
		return a.Write == b.Write && a.claim == b.claim && a.epoch == b.epoch && a.isDefault == b.isDefault
	})
}

// appendTo adds what the descriptors point at to the content of a digest.
func (ds descriptors) appendTo(content []byte) []byte {
	for _, d := range ds {
		r := d.Resource
		content = shared.AppendWords(content, uint64(d.Binding)<<32|uint64(d.Element), d.epoch,
			r.Buffer, r.Offset, r.Size, r.View, uint64(r.Layout), r.Sampler, r.AccelerationStructure)
	}
	return content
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

// bufferKey identifies a storage buffer. Shaders may write one, so it is never
// shared beyond its owner, which is a material or a value of an instance.
type bufferKey struct {
	owner   uint64
	name    string
	content shared.Digest
}

type bufferClaim = shared.Entry[bufferKey, *vulkan.Buffer]

func (s *Store) describeBuffer(key bufferKey, p *material.Param, data []byte) (descriptor, error) {
	buffer, err := s.buffers.Claim(key, func() (*vulkan.Buffer, error) {
		if len(data) == 0 {
			data = []byte{0} // a descriptor cannot be empty, but this holds no element
		}
		if most := s.device.Limits().MaxStorageRange; uint64(len(data)) > most {
			return nil, &vulkan.LimitError{User: p.Name, Limit: "maxStorageBufferRange", Need: uint64(len(data)), Have: most}
		}
		return s.device.NewBuffer(vulkan.BufferDesc{Name: p.Name, Usage: vulkan.StorageUsage, Data: data})
	})
	if err != nil {
		return descriptor{}, err
	}
	write := vulkan.Write{Binding: p.Binding, Element: uint32(max(p.Element, 0)), Resource: buffer.Value.Range(0, 0)}
	return descriptor{Write: write, claim: buffer}, nil
}
