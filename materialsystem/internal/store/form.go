package store

import (
	"github.com/sinter/sinter/materialsystem/material"
	"github.com/sinter/sinter/vulkan"
)

// form is a way of storing instances' uniforms on the device. The rest of the
// store knows only that each instance has a slot on a page, and that instances on
// one page can share a descriptor set.
//
// Store.mu guards take and give. The other methods may be called concurrently.
type form interface {
	// bindings returns the layout of a material's set.
	bindings(params *material.Params) []vulkan.Binding
	// stride returns the size of a material's slots, or 0 if no pass reads a uniform.
	stride(params *material.Params) (uint32, error)
	// holds reports whether a binding of the set is the one that points at a page.
	holds(b vulkan.Binding) bool
	// describe returns the write that points a set at a page.
	describe(p *page, params *material.Params) vulkan.Write

	take(stride uint32) (slot, error)
	give(s slot)
}

// page is a device-local buffer of equal slots. It is written through the device's
// uploads, which wait for the frames in flight. So an instance needs only one copy
// of its uniforms, and a slot that is given back can be taken again at once.
type page struct {
	buffer *vulkan.Buffer
	stride uint32
	slots  uint32
	free   []uint32 // offsets
}

// slot is the place of one instance's uniforms. The zero value is none.
type slot struct {
	page   *page
	offset uint32
}

func (s slot) stride() uint32 {
	if s.page == nil {
		return 0
	}
	return s.page.stride
}

func (s slot) write(offset int, data []byte) error {
	return s.page.buffer.Write(uint64(s.offset)+uint64(offset), data)
}
