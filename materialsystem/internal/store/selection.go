package store

import (
	"fmt"
	"slices"

	"github.com/sinter/sinter/materialsystem/internal/shared"
	"github.com/sinter/sinter/materialsystem/material"
	"github.com/sinter/sinter/reflect"
	"github.com/sinter/sinter/vulkan"
	"github.com/sinter/sinter/vulkan/state"
)

// selection is a list of choices as one version draws it. It never changes. It
// has claims on all that it points at, and one owner, who releases it.
type selection struct {
	choices []*choice
	// descriptors is the material's own under the choices, and writes is what they put in a set.
	descriptors descriptors
	writes      []vulkan.Write
	key         shared.Digest // of the set
	// factors holds the value of each of the material's factors, which follow their textures.
	factors [][]byte
	// fault says why the set cannot be filled.
	fault error
	// unfinished is as for a choice, and loading says that it cannot be drawn until it is finished.
	unfinished, loading bool
}

func (sel *selection) retain() {
	retainChoices(sel.choices)
	sel.descriptors.retain()
}

// release does nothing on nil.
func (sel *selection) release() {
	if sel != nil {
		releaseChoices(sel.choices)
		sel.descriptors.release()
	}
}

// withChoices returns a selection for other choices that give the same set, such
// as those that differ only in what has no place.
func (sel *selection) withChoices(choices []*choice) *selection {
	next := *sel
	next.choices = choices
	next.retain()
	return &next
}

// selection works out the set for some choices of c's version. While the material
// is loading there is no version, and it only keeps them.
func (c chooser) selection(choices []*choice) (*selection, error) {
	sel := &selection{choices: choices}
	v := c.version
	if v == nil {
		sel.retain()
		return sel, nil
	}
	sel.descriptors = v.under(choices)
	sel.retain()
	if err := c.fillIn(sel); err != nil {
		sel.release()
		return nil, fmt.Errorf("%s: %w", v.Linked.Name, err)
	}
	return sel, nil
}

func (c chooser) fillIn(sel *selection) error {
	v := c.version
	for _, ch := range sel.choices {
		sel.unfinished = sel.unfinished || ch.unfinished
		sel.loading = sel.loading || ch.isLoading()
	}
	sel.factors = factorsOf(v.Linked, sel.choices)
	if len(v.Linked.Params.Layout.Bindings) == 0 {
		return nil
	}
	if len(sel.choices) > 0 { // the material's own fit already
		done, err := c.fitTogether(sel.descriptors)
		if err != nil {
			return err
		}
		sel.unfinished = sel.unfinished || !done
	}
	content := append(make([]byte, 0, 512), v.BindingsKey[:]...)
	content = shared.AppendWords(content, uint64(v.Linked.Params.BlockSize))
	sel.key = shared.DigestOf(sel.descriptors.appendTo(content))

	var err error
	sel.writes, err = c.writesFor(sel.descriptors)
	if err != nil && !shared.IsDeviceFailure(err) {
		sel.fault = fmt.Errorf("%s: %w", v.Linked.Name, err)
		return nil
	}
	return err
}

// under returns v's descriptors, in order, under an instance's choices. A later choice wins.
func (v *Version) under(choices []*choice) descriptors {
	all := slices.Clone(v.own)
	for _, c := range choices {
		if !c.placed || !c.param.Active {
			continue
		}
		for _, d := range c.descriptors {
			all = all.with(d)
		}
	}
	return all
}

// with lays d over sorted descriptors, in place. If it has no sampler or no image, the one that was there stays.
func (ds descriptors) with(d descriptor) descriptors {
	i, found := ds.search(d.Binding, d.Element)
	isSamplerOnly := d.Resource == vulkan.Resource{Sampler: d.Resource.Sampler}
	switch {
	case !found:
		return slices.Insert(ds, i, d)
	case isSamplerOnly:
		ds[i].Resource.Sampler = d.Resource.Sampler
		ds[i].epoch += d.epoch
	case d.Resource.Sampler == 0:
		d.Resource.Sampler = ds[i].Resource.Sampler
		d.epoch += ds[i].epoch
		ds[i] = d
	default:
		ds[i] = d
	}
	return ds
}

// writesFor checks that the descriptors fill the set of c's version. It leaves out
// the global textures, which are for [Store.withGlobals].
func (c chooser) writesFor(all descriptors) ([]vulkan.Write, error) {
	writes := make([]vulkan.Write, 0, len(all))
	for _, b := range c.version.described {
		if c.version.isGlobalTexture(b.Binding) {
			continue
		}
		var err error
		writes, err = c.appendWrites(writes, b, all)
		if err != nil {
			return nil, err
		}
	}
	return writes, nil
}

func (c chooser) appendWrites(writes []vulkan.Write, b vulkan.Binding, all descriptors) ([]vulkan.Write, error) {
	params := c.version.Linked.Params
	first := len(writes)
	for element := range b.Count {
		write := vulkan.Write{Binding: b.Binding, Element: element}
		switch i, found := all.search(b.Binding, element); {
		case found:
			write = all[i].Write
		case b.Unbounded && c.store.device.Has("descriptorBindingPartiallyBound"):
			continue
		case b.Unbounded && element > 0:
			write.Resource = writes[first].Resource
		default:
			return nil, unfilled(paramAt(params, b), b, element)
		}
		if write.Resource.Sampler == 0 && b.Type == reflect.CombinedImageSampler {
			sampler, err := c.store.defaultSampler(paramAt(params, b))
			if err != nil {
				return nil, err
			}
			write.Resource.Sampler = sampler
		}
		writes = append(writes, write)
	}
	if beyond, _ := all.search(b.Binding, b.Count); beyond < len(all) && all[beyond].Binding == b.Binding {
		return nil, &vulkan.LimitError{User: paramAt(params, b).Name, Limit: "UnboundedCapacity", Need: uint64(all[beyond].Element) + 1, Have: uint64(b.Count)}
	}
	return writes, nil
}

// defaultSampler is for a host's view that came without one.
func (s *Store) defaultSampler(p *material.Param) (uint64, error) {
	switch {
	case p.Type.Image.Depth:
		return 0, fmt.Errorf("%s is a %v, so it needs a comparison sampler; give one in its vulkan.Resource, or set a vulkan.SamplerDesc too", p.Name, p.Type)
	case p.Type.Scalar.IsFloat() && !p.Type.Image.Multisampled:
		return s.sampler(vulkan.SamplerDesc{})
	}
	return s.sampler(unfiltered())
}

// unfiltered describes a sampler that suits every format.
func unfiltered() vulkan.SamplerDesc {
	return vulkan.SamplerDesc{Min: state.Nearest, Mag: state.Nearest, Mip: state.Nearest}
}

func paramAt(params *material.Params, b vulkan.Binding) *material.Param {
	return params.List[slices.IndexFunc(params.List, func(p *material.Param) bool {
		return p.Active && p.Binding == b.Binding && p.Kind != material.UniformParam && p.Kind != material.ConstantParam
	})]
}

func unfilled(p *material.Param, b vulkan.Binding, element uint32) error {
	name := p.Name
	if b.Count > 1 {
		name = fmt.Sprintf("%s[%d]", name, element)
	}
	fix := "set one on the instance"
	if p.Global {
		fix = "give it one with System.SetGlobal"
	}
	return fmt.Errorf("%s (%v, declared at %s) has no value; %s", name, p.Type, p.Source, fix)
}
