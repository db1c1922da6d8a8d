package vulkan

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/sinter/sinter/internal/vk"
	"github.com/sinter/sinter/reflect"
)

const (
	maxGrowingCapacity = 1 << 18
	// roomForOtherSets is how much of each limit a growing array leaves by default.
	roomForOtherSets = 4096
	// walkedCapacity keeps each draw quick, and each set at 10 MB, where walksWholeArrays.
	walkedCapacity = 4096
)

// missingIndexingFeature returns the first feature that growing arrays need and d lacks.
func (d *Device) missingIndexingFeature() string {
	for _, feature := range [...]string{
		"runtimeDescriptorArray", "shaderSampledImageArrayNonUniformIndexing",
		"descriptorBindingPartiallyBound", "descriptorBindingUpdateUnusedWhilePending",
		"descriptorBindingSampledImageUpdateAfterBind", "descriptorBindingVariableDescriptorCount",
	} {
		if !d.enabled[feature] {
			return feature
		}
	}
	return ""
}

// CanIndexTextures reports whether a [Binding] may be Growing, and shaders may index
// it with any value. That takes the features runtimeDescriptorArray,
// shaderSampledImageArrayNonUniformIndexing, descriptorBindingPartiallyBound,
// descriptorBindingUpdateUnusedWhilePending, descriptorBindingSampledImageUpdateAfterBind
// and descriptorBindingVariableDescriptorCount.
func (d *Device) CanIndexTextures() bool { return d.missingIndexingFeature() == "" }

// grows reports whether the last binding is a growing array.
func (l *setLayout) grows() bool { return len(l.bindings) > 0 && l.bindings[len(l.bindings)-1].Growing }

// mostElements returns the Count of the growing array, or 0 if there is none.
func (l *setLayout) mostElements() uint32 {
	if !l.grows() {
		return 0
	}
	return l.bindings[len(l.bindings)-1].Count
}

// checkGrowing checks that one of a set's bindings, which are in order, may grow.
func (d *Device) checkGrowing(bindings []Binding, index int) error {
	b := bindings[index]
	switch {
	case index != len(bindings)-1:
		return fmt.Errorf("binding %d is Growing, which only the last binding of a set may be", b.Binding)
	case b.Type != reflect.SampledImage && b.Type != reflect.CombinedImageSampler:
		return fmt.Errorf("binding %d is Growing, so it must hold sampled images or combined image samplers, not %v", b.Binding, b.Type)
	case !d.CanIndexTextures():
		return d.unsupported(fmt.Sprintf("binding %d, a growing array,", b.Binding), d.missingIndexingFeature())
	}
	for _, other := range bindings {
		if typeBit(other.Type)&(dynamicUniformTypes|dynamicStorageTypes) != 0 {
			return fmt.Errorf("binding %d has a dynamic offset, which a set with a growing array may not; move it to another set", other.Binding)
		}
	}
	return nil
}

// growingCapacity returns the default Count of the last of some bindings.
func (d *Device) growingCapacity(bindings []Binding) uint32 {
	bindings = slices.Clone(bindings)
	last := &bindings[len(bindings)-1]
	// A set and the larger one that replaces it share the pools' limit for a few frames.
	last.Count = min(maxGrowingCapacity, d.indexing.MaxUpdateAfterBindDescriptorsInAllPools/2)
	if d.walksWholeArrays() {
		last.Count = min(last.Count, walkedCapacity)
	}
	for _, limit := range d.afterBindLimits() {
		if limit.types&typeBit(last.Type) != 0 {
			most := min(limit.stage, limit.layout)
			last.Count = min(last.Count, most-min(roomForOtherSets, most/2))
		}
	}
	// No limit states how large one set may be; the driver can only be asked.
	for last.Count > 1 && !d.supportsSet(bindings) {
		last.Count /= 2
	}
	return max(last.Count, 1)
}

// NewGrownSet returns a set, which the caller closes, whose growing binding has
// capacity elements. Its memory follows that number, and is freed with it. To grow
// further, make a larger set and close this one: pipelines take either.
func (l *SetLayout) NewGrownSet(name string, capacity int, writes ...Write) (*DescriptorSet, error) {
	switch most := l.shared.mostElements(); {
	case !l.shared.grows():
		return nil, named("descriptor set", name, errors.New("its layout has no Growing binding"))
	case capacity < 0 || capacity > int(most):
		return nil, named("descriptor set", name, fmt.Errorf("its layout's growing binding holds from 0 to %d elements, not %d", most, capacity))
	}
	s, err := l.newSet(name, l.shared, uint32(capacity), writes)
	return s, named("descriptor set", name, err)
}

// CopyGrown copies a run of elements from the growing array of another set of the
// same layout. Unlike writing them, that is safe if their images have been destroyed.
func (s *DescriptorSet) CopyGrown(from *DescriptorSet, first, elements int) error {
	if elements == 0 {
		return nil
	}
	err := cmp.Or(s.usableOn(s.dev), from.usableOn(s.dev))
	if err == nil && (from.layout != s.layout || first < 0 || elements < 0 || first+elements > int(min(s.capacity, from.capacity))) {
		err = fmt.Errorf("it and set %q do not have the same growing array with %d elements from %d on", from.name, elements, first)
	}
	if err != nil {
		return named("descriptor set", s.name, err)
	}
	var a vk.Arena
	defer a.Free()
	binding := s.layout.bindings[len(s.layout.bindings)-1].Binding
	s.dev.vk.UpdateDescriptorSets(0, nil, 1, vk.Put(&a, vk.CopyDescriptorSet{
		SrcSet: from.handle, SrcBinding: binding, SrcArrayElement: uint32(first),
		DstSet: s.handle, DstBinding: binding, DstArrayElement: uint32(first), DescriptorCount: uint32(elements),
	}))
	return nil
}

// allocateGrown makes the set's pool, and the set in it.
func (s *DescriptorSet) allocateGrown() (err error) {
	var sizes []vk.DescriptorPoolSize
	for _, b := range s.layout.bindings {
		sizes = append(sizes, vk.DescriptorPoolSize{Type: uint32(b.Type), DescriptorCount: b.Count})
	}
	// A pool may not be made for no descriptors.
	elements := cmp.Or(s.capacity, 1)
	if s.dev.walksWholeArrays() {
		elements = s.layout.mostElements()
	}
	sizes[len(sizes)-1].DescriptorCount = elements
	var a vk.Arena
	defer a.Free()
	s.pool, err = create(s.dev.vk.CreateDescriptorPool, vk.Put(&a, vk.DescriptorPoolCreateInfo{
		Flags: vk.DESCRIPTOR_POOL_CREATE_UPDATE_AFTER_BIND_BIT, MaxSets: 1, PoolSizeCount: count(sizes), PPoolSizes: vk.Array(&a, sizes),
	}))
	if err != nil {
		return err
	}
	s.handle, err = create(s.dev.vk.AllocateDescriptorSets, vk.Put(&a, vk.DescriptorSetAllocateInfo{
		PNext:          vk.Next(&a, vk.DescriptorSetVariableDescriptorCountAllocateInfo{DescriptorSetCount: 1, PDescriptorCounts: vk.Put(&a, elements)}),
		DescriptorPool: s.pool, DescriptorSetCount: 1, PSetLayouts: vk.Put(&a, s.layout.handle),
	}))
	return err
}
