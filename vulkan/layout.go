package vulkan

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/sinter/sinter/internal/vk"
	"github.com/sinter/sinter/reflect"
)

// PushRange is a range of push constants.
type PushRange = reflect.PushRange

// LayoutDesc describes a pipeline layout. What it leaves out comes from its
// shaders, and what it gives is checked against them.
type LayoutDesc struct {
	Name string
	// Sets holds the layouts of sets by index. Where one is nil or absent, it has
	// the bindings that the shaders use, or none.
	Sets []*SetLayout
	// Push, unless nil, replaces the shaders' push-constant ranges.
	Push    []PushRange
	Shaders []Shader
}

// PipelineLayout is a claim on a VkPipelineLayout, which all equal layouts of a
// device share. Pipelines keep it alive, so it may be closed as soon as they are
// made. Its methods may be called concurrently.
type PipelineLayout struct {
	object
	shared *pipelineLayout
}

type pipelineLayout struct {
	sharing
	sets            []*setLayout
	push, pushParts []PushRange
	// compatibility is equal in two layouts for a set that Vulkan calls compatible.
	compatibility []uint64
}

// NewPipelineLayout returns a layout that the caller closes.
func (d *Device) NewPipelineLayout(desc LayoutDesc) (*PipelineLayout, error) {
	stages, err := d.prepare(desc.Shaders, 0)
	if err != nil {
		return nil, named("pipeline layout", desc.Name, err)
	}
	l, err := d.newPipelineLayout(desc, stages)
	return l, named("pipeline layout", desc.Name, err)
}

func (d *Device) newPipelineLayout(desc LayoutDesc, stages []stage) (*PipelineLayout, error) {
	reflected, push, err := d.reflectLayout(stages)
	if err != nil {
		return nil, err
	}
	if desc.Push != nil {
		push = desc.Push
	}
	n := max(len(desc.Sets), len(reflected))
	if err := checkLimit("its number of sets", "maxBoundDescriptorSets", n, d.limits.MaxBoundDescriptorSets); err != nil {
		return nil, err
	}
	reflected = append(reflected, make([][]Binding, n-len(reflected))...)
	var sets []*setLayout
	defer func() {
		for _, set := range sets {
			d.releaseSetLayout(set)
		}
	}()
	for i := range n {
		var set *setLayout
		if i < len(desc.Sets) && desc.Sets[i] != nil {
			set = desc.Sets[i].shared
			if err = desc.Sets[i].usableOn(d); err == nil {
				err = d.reclaim(&set.sharing)
			}
		} else {
			set, err = d.claimSetLayout(desc.Name, 0, reflected[i])
		}
		if err != nil {
			return nil, fmt.Errorf("set %d: %w", i, err)
		}
		sets = append(sets, set)
	}
	if err := checkStages(stages, sets, push); err != nil {
		return nil, err
	}
	shared, err := d.claimPipelineLayout(desc.Name, sets, push)
	if err != nil {
		return nil, err
	}
	return d.trackLayout(desc.Name, shared), nil
}

func (d *Device) trackLayout(name string, shared *pipelineLayout) *PipelineLayout {
	l := &PipelineLayout{shared: shared}
	d.track(&l.object, l, name)
	return l
}

// layoutFor returns a pipeline's own claim on given, or on the layout of its stages.
func (d *Device) layoutFor(name string, given *PipelineLayout, stages []stage) (*PipelineLayout, error) {
	if given == nil {
		return d.newPipelineLayout(LayoutDesc{Name: name}, stages)
	}
	if err := cmp.Or(given.usableOn(d), checkStages(stages, given.shared.sets, given.shared.push)); err != nil {
		return nil, err
	}
	if err := d.reclaim(&given.shared.sharing); err != nil {
		return nil, err
	}
	return d.trackLayout(given.name, given.shared), nil
}

func (d *Device) claimPipelineLayout(name string, sets []*setLayout, push []PushRange) (*pipelineLayout, error) {
	// The order of the ranges is kept: a host's own layout must match it to be compatible.
	key := binary.LittleEndian.AppendUint32(nil, count(push))
	for _, r := range push {
		for _, word := range [...]uint32{uint32(r.Stages), r.Offset, r.Size} {
			key = binary.LittleEndian.AppendUint32(key, word)
		}
	}
	compatibility := make([]uint64, len(sets))
	for i, set := range sets {
		key = binary.LittleEndian.AppendUint64(key, set.serial)
		compatibility[i] = xxh3.Hash(key)
	}
	c := &d.layouts
	c.mu.Lock()
	defer c.mu.Unlock()
	l := c.pipelines[string(key)]
	if l == nil {
		c.serial++
		l = &pipelineLayout{sharing{serial: c.serial, key: string(key)}, sets, slices.Clone(push), splitPushRanges(push), compatibility}
		if err := d.createPipelineLayout(name, l); err != nil {
			return nil, err
		}
		for _, set := range sets {
			set.claims++
		}
		c.pipelines[l.key] = l
	}
	l.claims++
	return l, nil
}

func (d *Device) createPipelineLayout(name string, l *pipelineLayout) (err error) {
	var ranges []vk.PushConstantRange
	var seen reflect.Stage
	for _, r := range l.push {
		if r.Stages == 0 || r.Stages&seen != 0 || r.Size == 0 || (r.Offset|r.Size)%4 != 0 {
			return fmt.Errorf("push range %+v: each range needs stages of its own, and a size and an offset that are multiples of 4", r)
		}
		if err := checkLimit("its push-constant block", "maxPushConstantsSize", uint64(r.Offset)+uint64(r.Size), d.limits.MaxPushConstantsSize); err != nil {
			return err
		}
		seen |= r.Stages
		ranges = append(ranges, vk.PushConstantRange{StageFlags: uint32(r.Stages), Offset: r.Offset, Size: r.Size})
	}
	if err := d.checkDescriptors(l.sets); err != nil {
		return err
	}
	handles := make([]uint64, len(l.sets))
	for i, set := range l.sets {
		handles[i] = set.handle
	}
	var a vk.Arena
	defer a.Free()
	l.handle, err = create(d.vk.CreatePipelineLayout, vk.Put(&a, vk.PipelineLayoutCreateInfo{
		SetLayoutCount: count(handles), PSetLayouts: vk.Array(&a, handles),
		PushConstantRangeCount: count(ranges), PPushConstantRanges: vk.Array(&a, ranges),
	}))
	if err == nil {
		d.label(vk.OBJECT_TYPE_PIPELINE_LAYOUT, l.handle, name)
	}
	return err
}

func (l *PipelineLayout) destroy() {
	d := l.dev
	if unclaim(d, &l.shared.sharing, d.layouts.pipelines) {
		d.vk.DestroyPipelineLayout(l.shared.handle)
		for _, set := range l.shared.sets {
			d.releaseSetLayout(set)
		}
	}
}

// Handle returns the VkPipelineLayout.
func (l *PipelineLayout) Handle() uint64 { return l.shared.handle }

// Sets returns the number of sets.
func (l *PipelineLayout) Sets() int { return len(l.shared.sets) }

// Set returns the VkDescriptorSetLayout and the bindings of one set.
func (l *PipelineLayout) Set(index int) (handle uint64, bindings []Binding) {
	set := l.shared.sets[index]
	return set.handle, slices.Clone(set.bindings)
}

// Push returns the push-constant ranges.
func (l *PipelineLayout) Push() []PushRange { return slices.Clone(l.shared.push) }
