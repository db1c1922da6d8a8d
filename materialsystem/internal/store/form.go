package store

import (
	"github.com/sinter/sinter/materialsystem/material"
	"github.com/sinter/sinter/vulkan"
)

// form is a way of storing instances' uniforms on the device. The rest of the
// store knows only that each instance has a slot on a page, and that instances on
// one page can share a descriptor set.
//
// stride may be called concurrently. Store.mu guards the other methods.
type form interface {
	// stride returns the size of a material's slots, or 0 if no pass reads a uniform.
	stride(params *material.Params) (uint32, error)
	take(stride uint32) (slot, error)
	give(s slot)
	write(s slot, offset int, data []byte) error
}

// page is device-local memory for slots. It is written through the device's uploads,
// which wait for the frames in flight. So an instance needs only one copy of its
// uniforms, and a slot that is given back can be taken again at once.
type page struct {
	form form
	// mirror is the host's copy of the page, if it has one. The device sees only what a flush uploads from it.
	mirror *heap
	// The rest is for a uniform buffer of equal slots.
	buffer *vulkan.Buffer
	slots  uint32
	free   []uint32 // offsets
}

// slot is the place of one instance's uniforms, in bytes. The zero value is none.
type slot struct {
	page           *page
	offset, stride uint32
}

func (s slot) give() {
	if s.page != nil {
		s.page.form.give(s)
	}
}

func (s slot) write(offset int, data []byte) error { return s.page.form.write(s, offset, data) }

// fits reports whether a version can keep an instance's uniforms in a slot.
func (v *Version) fits(s slot) bool {
	return s.stride == v.stride && (s.page == nil || s.page.form == v.form)
}
