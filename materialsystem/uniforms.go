package materialsystem

import (
	"fmt"
	"slices"

	"github.com/sinter/sinter/vulkan"
)

// Pages grow with use, since each one that a material's instances are on costs it a set.
const minPageBytes, maxPageBytes = 64 << 10, 4 << 20

// uniformPool deals out room for instances' uniform blocks. Instances on one page
// can share a descriptor set, since a dynamic offset tells them apart.
//
// The pages are device-local and written through the device's uploads, which wait
// for the frames in flight. So a block needs one copy, and a freed slot can be reused at once.
type uniformPool struct {
	device *vulkan.Device
	open   map[uint32][]*page // those with a free slot, by stride
	held   map[uint32]int     // bytes of all pages, by stride
}

// page is a buffer of equal slots.
type page struct {
	buffer        *vulkan.Buffer
	stride, slots uint32
	free          []uint32 // offsets
}

// slot is a block's place. The zero value is none.
type slot struct {
	page   *page
	offset uint32
}

func (u *uniformPool) stride(size int) uint32 {
	alignment := max(uint32(u.device.Limits().UniformAlignment), 16)
	return (uint32(size) + alignment - 1) / alignment * alignment
}

func (u *uniformPool) take(stride uint32) (slot, error) {
	if len(u.open[stride]) == 0 {
		if err := u.grow(stride); err != nil {
			return slot{}, err
		}
	}
	open := u.open[stride]
	p := open[len(open)-1]
	taken := slot{p, p.free[len(p.free)-1]}
	if p.free = p.free[:len(p.free)-1]; len(p.free) == 0 {
		u.open[stride] = slices.Delete(open, len(open)-1, len(open))
	}
	return taken, nil
}

func (u *uniformPool) grow(stride uint32) (err error) {
	p := &page{stride: stride, slots: max(uint32(min(max(3*u.held[stride], minPageBytes), maxPageBytes))/stride, 1)}
	desc := vulkan.BufferDesc{Name: fmt.Sprintf("material uniforms of %d bytes", stride), Size: uint64(p.slots * stride), Usage: vulkan.UniformUsage}
	if p.buffer, err = u.device.NewBuffer(desc); err != nil {
		return err
	}
	p.free = make([]uint32, p.slots)
	for i := range p.slots {
		p.free[i] = (p.slots - 1 - i) * stride
	}
	if u.open == nil {
		u.open, u.held = map[uint32][]*page{}, map[uint32]int{}
	}
	u.held[stride] += int(p.buffer.Size())
	u.open[stride] = append(u.open[stride], p)
	return nil
}

func (u *uniformPool) give(s slot) {
	p := s.page
	if p == nil {
		return
	}
	if p.free = append(p.free, s.offset); len(p.free) == 1 {
		u.open[p.stride] = append(u.open[p.stride], p)
	}
	if len(p.free) == int(p.slots) {
		u.open[p.stride] = slices.DeleteFunc(u.open[p.stride], func(other *page) bool { return other == p })
		u.held[p.stride] -= int(p.buffer.Size())
		p.buffer.Close()
	}
}
