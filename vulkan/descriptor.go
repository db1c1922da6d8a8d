package vulkan

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/sinter/sinter/internal/vk"
	"github.com/sinter/sinter/reflect"
)

// Resource is what a descriptor points at. [Buffer.Range], [Texture.With] and
// [AccelerationStructure.Resource] give Sinter's own; a host fills in raw handles.
type Resource struct {
	// Buffer is a VkBuffer. A Size of 0 reaches its end. For a dynamic buffer,
	// Size is that of one block, and the offset given when binding adds to Offset.
	Buffer, Offset, Size uint64
	// View is a VkImageView, or for a texel buffer, a VkBufferView.
	View uint64
	// Layout is the image's VkImageLayout. The default is SHADER_READ_ONLY_OPTIMAL,
	// or GENERAL for a storage image.
	Layout                uint32
	Sampler               uint64
	AccelerationStructure uint64

	buffer  *Buffer
	texture *Texture
}

// Write puts a resource at a binding, or at one element of an array.
type Write struct {
	Binding, Element uint32
	Resource         Resource
}

// DescriptorSet is a pooled VkDescriptorSet. It does not keep its resources
// open. Goroutines may bind it concurrently, but Update needs it alone.
type DescriptorSet struct {
	object
	handle uint64
	layout *setLayout
	copies setCopies
	// A set of a layout that grows has a pool of its own, and capacity elements in its last binding.
	pool     uint64
	capacity uint32
}

// setPool holds the sets of one layout. They are all alike, so each pool is
// sized exactly and a closed set is reused as it is, with no fragmentation.
type setPool struct {
	mu    sync.Mutex
	pools []uint64
	free  []uint64
}

const (
	firstPoolSets      = 4
	maxPoolSets        = 1024
	maxPoolDescriptors = 16384
)

// NewSet returns a set of this layout, which the caller closes, holding writes.
// A growing binding gets its whole Count; see [SetLayout.NewGrownSet].
func (l *SetLayout) NewSet(name string, writes ...Write) (*DescriptorSet, error) {
	s, err := l.newSet(name, l.shared, l.shared.mostElements(), writes)
	return s, named("descriptor set", name, err)
}

// NewSet is [SetLayout.NewSet] for the set at an index.
func (l *PipelineLayout) NewSet(index int, name string, writes ...Write) (*DescriptorSet, error) {
	if index < 0 || index >= l.Sets() {
		return nil, named("descriptor set", name, fmt.Errorf("the layout has no set %d", index))
	}
	layout := l.shared.sets[index]
	s, err := l.newSet(name, layout, layout.mostElements(), writes)
	return s, named("descriptor set", name, err)
}

// newSet makes a set of a layout that o has a claim on. Only one that grows has a capacity.
func (o *object) newSet(name string, layout *setLayout, capacity uint32, writes []Write) (*DescriptorSet, error) {
	d := o.dev
	if err := o.usableOn(d); err != nil {
		return nil, err
	}
	if err := d.reclaim(&layout.sharing); err != nil {
		return nil, err
	}
	s := &DescriptorSet{layout: layout, capacity: capacity}
	d.track(&s.object, s, name)
	var err error
	if layout.grows() {
		err = s.allocateGrown()
	} else {
		s.handle, err = d.takeSet(layout)
	}
	if err == nil {
		err = s.update(writes)
	}
	if err != nil {
		s.Close()
		return nil, err
	}
	d.label(vk.OBJECT_TYPE_DESCRIPTOR_SET, s.handle, name)
	return s, nil
}

func (d *Device) takeSet(l *setLayout) (uint64, error) {
	p := &l.pool
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.free) == 0 {
		if err := d.growPool(l); err != nil {
			return 0, err
		}
	}
	set := p.free[len(p.free)-1]
	p.free = p.free[:len(p.free)-1]
	return set, nil
}

// growPool adds a pool twice the size of the last, and allocates all its sets.
func (d *Device) growPool(l *setLayout) error {
	var sizes []vk.DescriptorPoolSize
	var each uint32
	for _, b := range l.bindings {
		each += b.Count
	}
	n := max(min(firstPoolSets<<min(len(l.pool.pools), 16), maxPoolSets, maxPoolDescriptors/max(each, 1)), 1)
	for _, b := range l.bindings {
		sizes = append(sizes, vk.DescriptorPoolSize{Type: uint32(b.Type), DescriptorCount: n * b.Count})
	}
	if len(sizes) == 0 { // older drivers refuse a pool of nothing
		sizes = append(sizes, vk.DescriptorPoolSize{DescriptorCount: 1})
	}
	var a vk.Arena
	defer a.Free()
	pool, err := create(d.vk.CreateDescriptorPool, vk.Put(&a, vk.DescriptorPoolCreateInfo{MaxSets: n, PoolSizeCount: count(sizes), PPoolSizes: vk.Array(&a, sizes)}))
	if err != nil {
		return err
	}
	sets := slices.Repeat([]uint64{l.handle}, int(n))
	info := vk.Put(&a, vk.DescriptorSetAllocateInfo{DescriptorPool: pool, DescriptorSetCount: n, PSetLayouts: vk.Array(&a, sets)})
	if err := d.vk.AllocateDescriptorSets(info, &sets[0]); err != nil {
		d.vk.DestroyDescriptorPool(pool)
		return err
	}
	l.pool.pools, l.pool.free = append(l.pool.pools, pool), sets
	return nil
}

func (s *DescriptorSet) destroy() {
	if s.pool != 0 {
		s.dev.vk.DestroyDescriptorPool(s.pool)
	} else if p := &s.layout.pool; s.handle != 0 {
		p.mu.Lock()
		p.free = append(p.free, s.handle)
		p.mu.Unlock()
	}
	s.dev.releaseSetLayout(s.layout)
}

// Handle returns the VkDescriptorSet.
func (s *DescriptorSet) Handle() uint64 { return s.handle }

// Update applies all of writes or none. No frame in flight or being recorded may
// have bound the set, unless the writes only fill unused elements of an unbounded
// or growing array. Otherwise make a new set and close this one, which is cheap.
func (s *DescriptorSet) Update(writes ...Write) error {
	if s.closed.Load() {
		return named("descriptor set", s.name, ErrClosed)
	}
	if err := s.update(writes); err != nil {
		return named("descriptor set", s.name, err)
	}
	return named("descriptor set", s.name, s.updateCopies(writes))
}

func (s *DescriptorSet) update(writes []Write) error {
	if len(writes) == 0 {
		return nil
	}
	var a vk.Arena
	defer a.Free()
	all := make([]vk.WriteDescriptorSet, 0, 16)
	for len(writes) > 0 {
		write, err := s.describeFirst(&a, writes)
		if err != nil {
			return err
		}
		all = append(all, write)
		writes = writes[write.DescriptorCount:]
	}
	s.dev.vk.UpdateDescriptorSets(count(all), vk.Array(&a, all), 0, nil)
	return nil
}

// describeFirst returns Vulkan's form of the first of writes. That of an image also
// takes in the writes to the elements that follow it.
func (s *DescriptorSet) describeFirst(a *vk.Arena, writes []Write) (write vk.WriteDescriptorSet, err error) {
	first := &writes[0]
	b, ok := s.layout.find(first.Binding)
	if !ok {
		return write, fmt.Errorf("its layout has no binding %d", first.Binding)
	}
	if b.Growing {
		b.Count = s.capacity
	}
	if first.Element >= b.Count {
		return write, fmt.Errorf("binding %d has %d elements, so there is no element %d", b.Binding, b.Count, first.Element)
	}
	n := uint32(1)
	if b.Type == reflect.CombinedImageSampler || b.Type == reflect.SampledImage {
		most := min(count(writes), b.Count-first.Element)
		for n < most && writes[n].Binding == b.Binding && writes[n].Element == first.Element+n {
			n++
		}
		write.PImageInfo, err = s.dev.describeImages(a, b.Type, writes[:n])
	} else {
		write, err = s.dev.describe(a, b.Type, first.Resource)
	}
	if err != nil {
		return write, fmt.Errorf("binding %d (%v): %w", b.Binding, b.Type, err)
	}
	write.DstSet, write.DstBinding, write.DstArrayElement = s.handle, b.Binding, first.Element
	write.DescriptorType, write.DescriptorCount = uint32(b.Type), n
	return write, nil
}

// describe checks that a resource suits a type of descriptor, and returns the
// part of a write that points at it.
func (d *Device) describe(a *vk.Arena, t reflect.DescriptorType, r Resource) (w vk.WriteDescriptorSet, err error) {
	require := func(handle uint64, what string) {
		if handle == 0 && err == nil {
			err = errors.New("it needs " + what)
		}
	}
	switch l := d.limits; t {
	case reflect.UniformBuffer, reflect.UniformBufferDynamic:
		w.PBufferInfo, err = d.describeBuffer(a, r, UniformUsage, "Uniform", l.MinUniformBufferOffsetAlignment, l.MaxUniformBufferRange)
	case reflect.StorageBuffer, reflect.StorageBufferDynamic:
		w.PBufferInfo, err = d.describeBuffer(a, r, StorageUsage, "Storage", l.MinStorageBufferOffsetAlignment, l.MaxStorageBufferRange)
	case reflect.UniformTexelBuffer, reflect.StorageTexelBuffer:
		require(r.View*uint64(vk.Bool(r.texture == nil)), "a buffer view")
		if b := r.buffer; b != nil && err == nil {
			err = named("buffer", b.name, cmp.Or(b.usableOn(d), b.check(0, 0)))
		}
		w.PTexelBufferView = vk.Put(a, r.View)
	case reflect.AccelerationStructure:
		require(r.AccelerationStructure, "an acceleration structure")
		w.PNext = vk.Next(a, vk.WriteDescriptorSetAccelerationStructureKHR{AccelerationStructureCount: 1, PAccelerationStructures: vk.Put(a, r.AccelerationStructure)})
	case reflect.AccelerationStructureNV:
		err = errors.New("the host must write it, with VK_NV_ray_tracing")
	case reflect.Sampler:
		require(r.Sampler, "a sampler")
		w.PImageInfo = vk.Put(a, vk.DescriptorImageInfo{Sampler: r.Sampler})
	default:
		w.PImageInfo, err = d.describeImages(a, t, []Write{{Resource: r}})
	}
	return w, err
}

func (d *Device) describeImages(a *vk.Arena, t reflect.DescriptorType, writes []Write) (*vk.DescriptorImageInfo, error) {
	infos := vk.Make[vk.DescriptorImageInfo](a, len(writes))
	for i := range writes {
		r := &writes[i].Resource
		if err := d.checkImage(t, r); err != nil {
			if len(writes) > 1 {
				err = fmt.Errorf("element %d: %w", writes[i].Element, err)
			}
			return nil, err
		}
		infos[i] = vk.DescriptorImageInfo{ImageView: r.View, ImageLayout: cmp.Or(r.Layout, vk.IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL)}
		switch t {
		case reflect.CombinedImageSampler:
			infos[i].Sampler = r.Sampler
		case reflect.StorageImage:
			infos[i].ImageLayout = cmp.Or(r.Layout, vk.IMAGE_LAYOUT_GENERAL)
		}
	}
	return &infos[0], nil
}

func (d *Device) checkImage(t reflect.DescriptorType, r *Resource) error {
	if r.texture != nil {
		if err := r.texture.usableOn(d); err != nil {
			return err
		}
	}
	switch {
	case r.View == 0:
		return errors.New("it needs an image view")
	case t == reflect.CombinedImageSampler && r.Sampler == 0:
		return errors.New("it needs a sampler")
	case t == reflect.StorageImage && r.texture != nil && r.texture.usage&vk.IMAGE_USAGE_STORAGE_BIT == 0:
		return errors.New("it needs a texture made with Storage")
	}
	return nil
}

func (d *Device) describeBuffer(a *vk.Arena, r Resource, usage BufferUsage, kind string, alignment uint64, most uint32) (*vk.DescriptorBufferInfo, error) {
	switch b := r.buffer; {
	case r.Buffer == 0:
		return nil, errors.New("it needs a buffer")
	case r.Offset%alignment != 0:
		return nil, fmt.Errorf("offset %d is not a multiple of the device's min%sBufferOffsetAlignment, %d", r.Offset, kind, alignment)
	case b == nil:
	case b.usage&usage == 0:
		return nil, fmt.Errorf("buffer %q was made without %sUsage", b.name, kind)
	default:
		if err := cmp.Or(b.usableOn(d), b.check(r.Offset, max(r.Size, 1))); err != nil {
			return nil, named("buffer", b.name, err)
		}
	}
	if r.Size > uint64(most) {
		return nil, checkLimit("its range", "max"+kind+"BufferRange", r.Size, most)
	}
	return vk.Put(a, vk.DescriptorBufferInfo{Buffer: r.Buffer, Offset: r.Offset, Range: cmp.Or(r.Size, vk.WHOLE_SIZE)}), nil
}
