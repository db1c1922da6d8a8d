package store

import (
	"github.com/sinter/sinter/materialsystem/internal/shared"
	"github.com/sinter/sinter/materialsystem/internal/tabulate"
	"github.com/sinter/sinter/vulkan"
)

const minTextures = 256

// HostTextures is materialsystem.TextureArray, which describes it.
type HostTextures interface {
	Add(vulkan.Resource) (uint32, error)
	Remove(index uint32)
}

// indexKey identifies what an element of the array points at.
type indexKey struct {
	resource vulkan.Resource
	epoch    uint64
}

// textureIndex is an element of the array. It keeps its texture open.
type textureIndex struct {
	table *Table
	index uint32
	held  descriptors
}

type indexClaim = shared.Entry[indexKey, *textureIndex]

// Close is called in a flush, or when the store closes.
func (x *textureIndex) Close() {
	t := x.table
	frame, _ := t.device.Frame()
	t.indices.retire(x.index, frame)
	if t.hosts == nil {
		t.isLive[x.index] = false
	}
	x.held.release()
}

// claimIndex finds or makes the element for a descriptor. All are combined image
// samplers, which also serve a shader that declares only the one or the other.
func (t *Table) claimIndex(d descriptor) (*indexClaim, error) {
	return t.indexed.Claim(indexKey{d.Resource, d.epoch}, func() (*textureIndex, error) {
		resource, err := t.combined(d.Resource)
		if err != nil {
			return nil, err
		}
		index, err := t.add(resource)
		if err != nil {
			return nil, err
		}
		held := descriptors{d}
		held.retain()
		return &textureIndex{table: t, index: index, held: held}, nil
	})
}

// combined gives a resource the image or the sampler that it lacks.
func (t *Table) combined(r vulkan.Resource) (vulkan.Resource, error) {
	if r.View != 0 && r.Sampler != 0 {
		return r, nil
	}
	if err := t.makeBlank(); err != nil {
		return r, err
	}
	if r.View == 0 {
		return t.blankTexture.With(r.Sampler), nil
	}
	r.Sampler = t.blank.Sampler
	return r, nil
}

func (t *Table) makeBlank() error {
	if t.blankTexture != nil {
		return nil
	}
	sampler, err := t.device.Sampler(unfiltered())
	if err != nil {
		return err
	}
	t.blankTexture, err = t.device.NewTexture(vulkan.TextureDesc{Name: "blank", Format: vulkan.RGBA8, Width: 1, Height: 1})
	if err != nil {
		return err
	}
	t.blank = t.blankTexture.With(sampler)
	return nil
}

func (t *Table) add(r vulkan.Resource) (uint32, error) {
	if t.hosts != nil {
		return t.hosts.Add(r)
	}
	index := t.indices.take()
	if err := t.put(index, r); err != nil {
		t.indices.give(index)
		return 0, err
	}
	return index, nil
}

func (t *Table) put(index uint32, r vulkan.Resource) error {
	capacity := t.capacity
	if int(index) >= capacity {
		most := t.Layout.Bindings()[tabulate.TexturesBinding].Count
		if index >= most {
			return &vulkan.LimitError{User: "the table of materials", Limit: "textures in one array", Need: uint64(index) + 1, Have: uint64(most)}
		}
		capacity = min(2*int(index), int(most))
	}
	if err := t.fit(capacity); err != nil {
		return err
	}
	if err := t.set.Update(vulkan.Write{Binding: tabulate.TexturesBinding, Element: index, Resource: r}); err != nil {
		return err
	}
	t.isLive[index] = true
	return nil
}

// newSetWithArray copies the elements, since the host may have destroyed a texture
// that it no longer draws, and writing that again would read freed memory.
func (t *Table) newSetWithArray(buffer vulkan.Write, capacity int) (*vulkan.DescriptorSet, error) {
	if err := t.makeBlank(); err != nil {
		return nil, err
	}
	set, err := t.Layout.NewGrownSet("material table", capacity, buffer, vulkan.Write{Binding: tabulate.TexturesBinding, Resource: t.blank})
	if err != nil {
		return nil, err
	}
	for first := 0; first < len(t.isLive); first++ {
		end := first
		for end < len(t.isLive) && t.isLive[end] {
			end++
		}
		if err := set.CopyGrown(t.set, first, end-first); err != nil {
			set.Close()
			return nil, err
		}
		first = end
	}
	t.capacity = capacity
	t.isLive = append(t.isLive, make([]bool, capacity-len(t.isLive))...)
	return set, nil
}
