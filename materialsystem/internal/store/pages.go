package store

import (
	"fmt"
	"slices"

	"github.com/sinter/sinter/materialsystem/internal/pipelines"
	"github.com/sinter/sinter/materialsystem/material"
	"github.com/sinter/sinter/reflect"
	"github.com/sinter/sinter/vulkan"
)

// Pages grow with use, since each one that a material's instances are on costs it a set.
const minPageBytes, maxPageBytes = 64 << 10, 4 << 20

// uniformPages is the form in which a page is a uniform buffer, and a draw picks
// its slot with a dynamic offset.
type uniformPages struct {
	device *vulkan.Device
	open   map[uint32][]*page // those with a free slot, by stride
	held   map[uint32]int     // bytes of all pages, by stride
}

func newUniformPages(device *vulkan.Device) *uniformPages {
	return &uniformPages{device: device, open: map[uint32][]*page{}, held: map[uint32]int{}}
}

// boundBindings returns the layout of a material's set in this form.
func boundBindings(params *material.Params) []vulkan.Binding {
	bindings := pipelines.BindingsOf(params.Layout)
	for i := range bindings {
		if params.HasBlock && bindings[i].Binding == params.BlockBinding {
			bindings[i].Type = reflect.UniformBufferDynamic
		}
	}
	return bindings
}

func (u *uniformPages) stride(params *material.Params) (uint32, error) {
	if !params.HasBlock {
		return 0, nil
	}
	limits := u.device.Limits()
	size := uint64(params.BlockSize)
	if size > limits.MaxUniformRange {
		return 0, &vulkan.LimitError{User: "its block of uniforms", Limit: "maxUniformBufferRange", Need: size, Have: limits.MaxUniformRange}
	}
	alignment := max(uint32(limits.UniformAlignment), 16)
	return (uint32(size) + alignment - 1) / alignment * alignment, nil
}

// describe returns the write that points a set at the page.
func (p *page) describe(params *material.Params) vulkan.Write {
	return vulkan.Write{Binding: params.BlockBinding, Resource: p.buffer.Range(0, uint64(params.BlockSize))}
}

func (u *uniformPages) take(stride uint32) (slot, error) {
	if len(u.open[stride]) == 0 {
		if err := u.grow(stride); err != nil {
			return slot{}, err
		}
	}
	open := u.open[stride]
	p := open[len(open)-1]
	taken := slot{page: p, offset: p.free[len(p.free)-1], stride: stride}
	p.free = p.free[:len(p.free)-1]
	if len(p.free) == 0 {
		u.open[stride] = slices.Delete(open, len(open)-1, len(open))
	}
	return taken, nil
}

func (u *uniformPages) grow(stride uint32) error {
	bytes := min(max(3*u.held[stride], minPageBytes), maxPageBytes)
	slots := max(uint32(bytes)/stride, 1)
	buffer, err := u.device.NewBuffer(vulkan.BufferDesc{
		Name: fmt.Sprintf("material uniforms of %d bytes", stride), Size: uint64(slots * stride), Usage: vulkan.UniformUsage,
	})
	if err != nil {
		return err
	}
	p := &page{form: u, buffer: buffer, slots: slots, free: make([]uint32, slots)}
	for i := range slots {
		p.free[i] = (slots - 1 - i) * stride // so that they are taken in rising order
	}
	u.held[stride] += int(buffer.Size())
	u.open[stride] = append(u.open[stride], p)
	return nil
}

func (u *uniformPages) give(s slot) {
	p := s.page
	p.free = append(p.free, s.offset)
	if len(p.free) == 1 {
		u.open[s.stride] = append(u.open[s.stride], p)
	}
	if len(p.free) == int(p.slots) {
		u.open[s.stride] = slices.DeleteFunc(u.open[s.stride], func(other *page) bool { return other == p })
		u.held[s.stride] -= int(p.buffer.Size())
		p.buffer.Close()
	}
}

func (u *uniformPages) write(s slot, offset int, data []byte) error {
	return s.page.buffer.Write(uint64(s.offset)+uint64(offset), data)
}
