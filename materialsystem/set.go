package materialsystem

import (
	"fmt"
	"slices"

	"github.com/sinter/sinter/materialsystem/material"
	"github.com/sinter/sinter/reflect"
	"github.com/sinter/sinter/vulkan"
	"github.com/sinter/sinter/vulkan/state"
)

// setKey identifies a material's descriptor set by what it holds.
type setKey struct {
	descriptors digest
	uniforms    *page
}

// descriptorSet keeps what it points at open.
type descriptorSet struct {
	*vulkan.DescriptorSet
	held   descriptors
	serial uint64
}

type sharedSet = shared[setKey, *descriptorSet]

func (d *descriptorSet) Close() {
	d.DescriptorSet.Close()
	d.held.release()
}

// claimSet returns the set for an instance of v with its uniforms on a page, or
// nil if v has no set.
func (s *System) claimSet(v *version, uniforms *page, choices []*choice) (*sharedSet, error) {
	if v.setLayout == nil {
		return nil, nil
	}
	all, key := v.descriptors, v.setKey
	if len(choices) > 0 {
		all = v.with(choices)
		claimed, err := s.refit(v, all)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", v.linked.Name, err)
		}
		defer claimed.release()
		key = v.keyOf(all)
	}
	return s.sets.claim(setKey{key, uniforms}, func() (*descriptorSet, error) {
		writes, err := s.writesFor(v, all)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", v.linked.Name, err)
		}
		if uniforms != nil {
			writes = append(writes, vulkan.Write{Resource: uniforms.buffer.Range(0, uint64(v.linked.Params.BlockSize))})
		}
		set, err := v.setLayout.NewSet(v.linked.Name, writes...)
		if err != nil {
			return nil, err
		}
		all.retain()
		return &descriptorSet{set, all, s.serial.Add(1)}, nil
	})
}

// with returns v's descriptors, in order, under an instance's choices. A later
// choice wins, but one with no sampler or no image keeps the one that was there.
func (v *version) with(choices []*choice) descriptors {
	all := slices.Clone(v.descriptors)
	for _, c := range choices {
		if c.bound == nil || !c.bound.Active {
			continue
		}
		for _, d := range c.descriptors {
			i, found := slices.BinarySearchFunc(all, d, compareDescriptors)
			switch {
			case !found:
				all = slices.Insert(all, i, d)
			case d.Resource == vulkan.Resource{Sampler: d.Resource.Sampler}:
				all[i].Resource.Sampler, all[i].epoch = d.Resource.Sampler, all[i].epoch+d.epoch
			case d.Resource.Sampler == 0:
				d.Resource.Sampler, d.epoch = all[i].Resource.Sampler, all[i].epoch+d.epoch
				fallthrough
			default:
				all[i] = d
			}
		}
	}
	return all
}

// writesFor checks that the descriptors fill v's set.
func (s *System) writesFor(v *version, all descriptors) ([]vulkan.Write, error) {
	writes := make([]vulkan.Write, 0, len(all)+1)
	for _, b := range v.setLayout.Bindings() {
		if b.Type == reflect.UniformBufferDynamic {
			continue
		}
		first := len(writes)
		for element := range b.Count {
			i, found := slices.BinarySearchFunc(all, descriptor{Write: vulkan.Write{Binding: b.Binding, Element: element}}, compareDescriptors)
			switch {
			case found:
				writes = append(writes, all[i].Write)
			case b.Unbounded && s.device.Has("descriptorBindingPartiallyBound"):
				continue
			case b.Unbounded && element > 0:
				writes = append(writes, vulkan.Write{Binding: b.Binding, Element: element, Resource: writes[first].Resource})
			default:
				return nil, unfilled(v.linked.Params, b, element)
			}
			if r := &writes[len(writes)-1].Resource; r.Sampler == 0 && b.Type == reflect.CombinedImageSampler {
				var err error
				if r.Sampler, err = s.defaultSampler(paramAt(v.linked.Params, b)); err != nil {
					return nil, err
				}
			}
		}
		if last, _ := slices.BinarySearchFunc(all, descriptor{Write: vulkan.Write{Binding: b.Binding, Element: b.Count}}, compareDescriptors); last < len(all) && all[last].Binding == b.Binding {
			return nil, &vulkan.LimitError{User: paramAt(v.linked.Params, b).Name, Limit: "UnboundedCapacity", Need: uint64(all[last].Element) + 1, Have: uint64(b.Count)}
		}
	}
	return writes, nil
}

// defaultSampler is for a host's view that came without one.
func (s *System) defaultSampler(p *material.Param) (uint64, error) {
	switch {
	case p.Type.Image.Depth:
		return 0, fmt.Errorf("%s is a %v, so it needs a comparison sampler; give one in its vulkan.Resource, or set a vulkan.SamplerDesc too", p.Name, p.Type)
	case p.Type.Scalar.IsFloat() && !p.Type.Image.Multisampled:
		return s.sampler(vulkan.SamplerDesc{})
	}
	return s.sampler(vulkan.SamplerDesc{Min: state.Nearest, Mag: state.Nearest, Mip: state.Nearest})
}

func paramAt(params *material.Params, b vulkan.Binding) *material.Param {
	return params.List[slices.IndexFunc(params.List, func(p *material.Param) bool {
		return p.Active && p.Binding == b.Binding && p.Kind != material.UniformParam && p.Kind != material.ConstantParam
	})]
}

func unfilled(params *material.Params, b vulkan.Binding, element uint32) error {
	p := paramAt(params, b)
	name := p.Name
	if b.Count > 1 {
		name = fmt.Sprintf("%s[%d]", name, element)
	}
	return fmt.Errorf("%s (%v, declared at %s) has no value; set one on the instance", name, p.Type, p.Source)
}
