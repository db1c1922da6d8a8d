package vulkan

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/sinter/sinter/internal/vk"
	"github.com/sinter/sinter/reflect"
	"github.com/sinter/sinter/vulkan/state"
)

// Binding is one binding of a descriptor set. The default Count is 1 or, for an
// unbounded array, [Options.UnboundedCapacity]. For a growing one it is what the
// device allows, less room for other sets, and at most 262,144.
type Binding = state.Binding

// SetLayout is a claim on a VkDescriptorSetLayout, which all equal layouts of a
// device share. Pipeline layouts and sets keep it alive, so it may be closed as
// soon as they are made. Its methods may be called concurrently.
type SetLayout struct {
	object
	shared *setLayout
}

type setLayout struct {
	sharing
	bindings []Binding // by number, with Count set
	borrowed bool
	pool     setPool
}

// sharing counts the claims on a layout. layoutCache.mu guards claims.
type sharing struct {
	handle, serial uint64
	key            string
	claims         int
}

type layoutCache struct {
	mu        sync.Mutex
	serial    uint64
	sets      map[string]*setLayout
	pipelines map[string]*pipelineLayout
}

// NewSetLayout returns a layout, which the caller closes, with the given bindings.
func (d *Device) NewSetLayout(name string, bindings ...Binding) (*SetLayout, error) {
	return d.newSetLayout(name, 0, bindings)
}

// AdoptSetLayout stands for a VkDescriptorSetLayout that the host made with the
// given bindings. Shaders are checked against them. The host keeps the handle
// alive while Sinter may create pipelines or sets with it, and destroys it. If it is
// update-after-bind, the host also allocates its sets.
func (d *Device) AdoptSetLayout(name string, handle uint64, bindings ...Binding) (*SetLayout, error) {
	if handle == 0 {
		return nil, named("set layout", name, errors.New("the handle is null"))
	}
	return d.newSetLayout(name, handle, bindings)
}

func (d *Device) newSetLayout(name string, host uint64, bindings []Binding) (*SetLayout, error) {
	shared, err := d.claimSetLayout(name, host, bindings)
	if err != nil {
		return nil, named("set layout", name, err)
	}
	l := &SetLayout{shared: shared}
	d.track(&l.object, l, name)
	return l, nil
}

func (l *SetLayout) destroy() { l.dev.releaseSetLayout(l.shared) }

// Handle returns the VkDescriptorSetLayout.
func (l *SetLayout) Handle() uint64 { return l.shared.handle }

// Bindings returns the bindings in order, each with its Count.
func (l *SetLayout) Bindings() []Binding { return slices.Clone(l.shared.bindings) }

func (l *setLayout) find(binding uint32) (Binding, bool) {
	i, ok := slices.BinarySearchFunc(l.bindings, binding, func(b Binding, n uint32) int { return cmp.Compare(b.Binding, n) })
	if !ok {
		return Binding{}, false
	}
	return l.bindings[i], true
}

// normalise returns the bindings in order with their counts, and a key for them.
func (d *Device) normalise(host uint64, given []Binding) ([]Binding, string, error) {
	bindings := slices.SortedFunc(slices.Values(given), func(a, b Binding) int { return cmp.Compare(a.Binding, b.Binding) })
	for i := range bindings {
		bindings[i] = bindings[i].Bare()
		b := &bindings[i]
		if b.Type == reflect.AccelerationStructureNV && host == 0 {
			b.Type = reflect.AccelerationStructure // the only kind that a Device builds, and it serves such a shader
		}
		switch {
		case i > 0 && b.Binding == bindings[i-1].Binding:
			return nil, "", fmt.Errorf("binding %d is given twice", b.Binding)
		case b.Stages == 0:
			return nil, "", fmt.Errorf("binding %d has no Stages", b.Binding)
		case b.Growing:
			b.Unbounded = true
			if err := d.checkGrowing(bindings, i); err != nil {
				return nil, "", err
			}
			if b.Count == 0 {
				b.Count = d.growingCapacity(bindings)
			}
		case b.Count == 0 && b.Unbounded:
			b.Count = d.unboundedCapacity(b.Type, given)
		case b.Count == 0:
			b.Count = 1
		}
	}
	key := binary.LittleEndian.AppendUint64(nil, host)
	for _, b := range bindings {
		for _, word := range [...]uint32{b.Binding, uint32(b.Type), uint32(b.Stages), b.Count, vk.Bool(b.Unbounded), vk.Bool(b.Growing)} {
			key = binary.LittleEndian.AppendUint32(key, word)
		}
	}
	return bindings, string(key), nil
}

func (d *Device) claimSetLayout(name string, host uint64, given []Binding) (*setLayout, error) {
	bindings, key, err := d.normalise(host, given)
	if err != nil {
		return nil, err
	}
	c := &d.layouts
	c.mu.Lock()
	defer c.mu.Unlock()
	l := c.sets[key]
	if l == nil {
		c.serial++
		l = &setLayout{sharing: sharing{handle: host, serial: c.serial, key: key}, bindings: bindings, borrowed: host != 0}
		if host == 0 {
			if err := d.createSetLayout(name, l); err != nil {
				return nil, err
			}
		}
		c.sets[key] = l
	}
	l.claims++
	return l, nil
}

func (d *Device) createSetLayout(name string, l *setLayout) (err error) {
	if err := d.checkDescriptors([]*setLayout{l}); err != nil {
		return err
	}
	for _, b := range l.bindings {
		user := fmt.Sprintf("binding %d", b.Binding)
		if err := cmp.Or(
			d.needIf(b.Unbounded, user+", an unbounded array,", "runtimeDescriptorArray"),
			d.needIf(b.Type == reflect.AccelerationStructure, user, "accelerationStructure"),
		); err != nil {
			return err
		}
	}
	if !d.supportsSet(l.bindings) {
		return &UnsupportedError{"it", "more descriptors in a set than maxPerSetDescriptors"}
	}
	var a vk.Arena
	defer a.Free()
	if l.handle, err = create(d.vk.CreateDescriptorSetLayout, d.setLayoutInfo(&a, l.bindings)); err == nil {
		d.label(vk.OBJECT_TYPE_DESCRIPTOR_SET_LAYOUT, l.handle, name)
	}
	return err
}

// supportsSet asks the driver whether it can make a set layout.
func (d *Device) supportsSet(bindings []Binding) bool {
	var a vk.Arena
	defer a.Free()
	support := vk.Put(&a, vk.DescriptorSetLayoutSupport{})
	d.vk.GetDescriptorSetLayoutSupport(d.setLayoutInfo(&a, bindings), support)
	return support.Supported != 0
}

func (d *Device) setLayoutInfo(a *vk.Arena, given []Binding) *vk.DescriptorSetLayoutCreateInfo {
	unbounded := vk.Bool(d.Has("descriptorBindingPartiallyBound"))*vk.DESCRIPTOR_BINDING_PARTIALLY_BOUND_BIT |
		vk.Bool(d.Has("descriptorBindingUpdateUnusedWhilePending"))*vk.DESCRIPTOR_BINDING_UPDATE_UNUSED_WHILE_PENDING_BIT
	info := vk.Put(a, vk.DescriptorSetLayoutCreateInfo{BindingCount: count(given)})
	bindings := make([]vk.DescriptorSetLayoutBinding, len(given))
	flags := make([]uint32, len(given))
	for i, b := range given {
		bindings[i] = vk.DescriptorSetLayoutBinding{Binding: b.Binding, DescriptorType: uint32(b.Type), DescriptorCount: b.Count, StageFlags: uint32(b.Stages)}
		if b.Unbounded {
			flags[i] = unbounded
		}
		if b.Growing {
			flags[i] |= vk.DESCRIPTOR_BINDING_UPDATE_AFTER_BIND_BIT | vk.DESCRIPTOR_BINDING_VARIABLE_DESCRIPTOR_COUNT_BIT
			info.Flags = vk.DESCRIPTOR_SET_LAYOUT_CREATE_UPDATE_AFTER_BIND_POOL_BIT
		}
	}
	info.PBindings = vk.Array(a, bindings)
	if cmp.Or(flags...) != 0 {
		info.PNext = vk.Next(a, vk.DescriptorSetLayoutBindingFlagsCreateInfo{BindingCount: count(flags), PBindingFlags: vk.Array(a, flags)})
	}
	return info
}

// reclaim adds a claim on a layout, unless the last one has gone.
func (d *Device) reclaim(s *sharing) error {
	d.layouts.mu.Lock()
	defer d.layouts.mu.Unlock()
	if s.claims == 0 {
		return fmt.Errorf("its layout is %w", ErrClosed)
	}
	s.claims++
	return nil
}

// unclaim drops a claim, and reports whether it was the last.
func unclaim[L any](d *Device, s *sharing, cache map[string]L) bool {
	d.layouts.mu.Lock()
	defer d.layouts.mu.Unlock()
	if s.claims--; s.claims == 0 {
		delete(cache, s.key)
	}
	return s.claims == 0
}

func (d *Device) releaseSetLayout(l *setLayout) {
	if !unclaim(d, &l.sharing, d.layouts.sets) {
		return
	}
	for _, pool := range l.pool.pools {
		d.vk.DestroyDescriptorPool(pool)
	}
	if !l.borrowed {
		d.vk.DestroyDescriptorSetLayout(l.handle)
	}
}
