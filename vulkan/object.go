package vulkan

import (
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/sinter/sinter/internal/vk"
)

// resource is what embeds an object.
type resource interface {
	// destroy runs once the GPU has finished with the resource, which may be half made.
	destroy()
}

// composite is a resource that made other objects for itself.
type composite interface{ closeParts() }

// object is the name and the lifetime of something that the caller closes.
type object struct {
	dev          *Device
	name         string
	self         resource
	older, newer *object
	closed       atomic.Bool
}

// lifetimes holds the open objects, and the closed ones that a frame may still use.
type lifetimes struct {
	mu               sync.Mutex
	newest           *object
	open             int
	retiring         []retired // by frame
	frame, completed uint64
}

type retired struct {
	frame uint64
	self  resource
}

// track makes o an open object of d.
func (d *Device) track(o *object, self resource, name string) {
	o.dev, o.self, o.name = d, self, name
	l := &d.objects
	l.mu.Lock()
	defer l.mu.Unlock()
	if o.older = l.newest; o.older != nil {
		o.older.newer = o
	}
	l.newest = o
	l.open++
}

// Name returns the object's debug name.
func (o *object) Name() string { return o.name }

// Close gives the object up. It is destroyed when the current frame completes,
// so commands already recorded may still use it. Close never waits, may be
// called from any goroutine, and does nothing the second time.
func (o *object) Close() { o.close(true) }

// closeUnused destroys at once an object that no frame can have used.
func (o *object) closeUnused() { o.close(false) }

func (o *object) close(mayBeInUse bool) {
	if o.closed.Swap(true) {
		return
	}
	l := &o.dev.objects
	l.mu.Lock()
	if o.older != nil {
		o.older.newer = o.newer
	}
	if o.newer != nil {
		o.newer.older = o.older
	} else {
		l.newest = o.older
	}
	o.older, o.newer = nil, nil
	l.open--
	idle := !mayBeInUse || l.frame <= l.completed
	if !idle {
		l.retiring = append(l.retiring, retired{l.frame, o.self})
	}
	l.mu.Unlock()
	if idle {
		o.self.destroy()
	}
	if c, ok := o.self.(composite); ok {
		c.closeParts()
	}
}

// usableOn checks an object that a caller has passed to one of d's methods.
func (o *object) usableOn(d *Device) error {
	switch {
	case o.closed.Load():
		return fmt.Errorf("%T %q is %w", o.self, o.name, ErrClosed)
	case o.dev != d:
		return fmt.Errorf("%T %q belongs to another device", o.self, o.name)
	}
	return nil
}

// closeAll closes the objects that are still open and returns their names.
func (d *Device) closeAll() (names []string) {
	for o := d.objects.newest; o != nil; o = d.objects.newest {
		names = append(names, fmt.Sprintf("%T %q", o.self, o.name))
		o.Close()
	}
	return names
}

// BeginFrame tells an adopted device that the host is about to record frame,
// and that the GPU has finished all frames up to completed. Frames count up
// from 1, and completed is 0 until one has finished. Objects that were closed
// during the finished frames are destroyed here.
//
// An own device calls this itself, in [Device.Submit] and [Swapchain.Frame].
func (d *Device) BeginFrame(frame, completed uint64) error {
	l := &d.objects
	l.mu.Lock()
	before := l.frame
	if frame <= before || completed >= frame {
		l.mu.Unlock()
		return fmt.Errorf("begin frame %d after frame %d, with %d completed: frames count up from 1, and a frame completes after it begins", frame, before, completed)
	}
	l.frame = frame
	l.mu.Unlock()
	d.complete(completed)
	return nil
}

// Frame returns the frame being recorded and the last one that the GPU has finished.
func (d *Device) Frame() (current, completed uint64) {
	d.objects.mu.Lock()
	defer d.objects.mu.Unlock()
	return d.objects.frame, d.objects.completed
}

// complete destroys what only frames up to frame could use.
func (d *Device) complete(frame uint64) {
	l := &d.objects
	l.mu.Lock()
	l.completed = max(l.completed, frame)
	n := 0
	for n < len(l.retiring) && l.retiring[n].frame <= l.completed {
		n++
	}
	due := slices.Clone(l.retiring[:n])
	l.retiring = slices.Delete(l.retiring, 0, n)
	l.mu.Unlock()
	for _, r := range due {
		r.self.destroy()
	}
}

// create calls a vkCreate command. Vulkan leaves the handle undefined on
// failure; here it is zero, which is safe to destroy.
func create[Info any](command func(*Info, *uint64) error, info *Info) (uint64, error) {
	var handle uint64
	if err := command(info, &handle); err != nil {
		return 0, err
	}
	return handle, nil
}

func count[T any](s []T) uint32 { return uint32(len(s)) }

func alignUp(n, alignment uint64) uint64 { return (n + alignment - 1) / alignment * alignment }

// barrier orders all of one kind of access before all of another.
func (d *Device) barrier(cmd uintptr, from, to access) {
	var a vk.Arena
	defer a.Free()
	barrier := vk.Put(&a, vk.MemoryBarrier{SrcAccessMask: from.kinds, DstAccessMask: to.kinds})
	d.vk.CmdPipelineBarrier(cmd, from.stages, to.stages, 0, 1, barrier, 0, nil, 0, nil)
}

// access is one side of a barrier.
type access struct{ stages, kinds uint32 }

func anyAccess() access {
	return access{vk.PIPELINE_STAGE_ALL_COMMANDS_BIT, vk.ACCESS_MEMORY_READ_BIT | vk.ACCESS_MEMORY_WRITE_BIT}
}

func transferAccess() access {
	return access{vk.PIPELINE_STAGE_TRANSFER_BIT, vk.ACCESS_TRANSFER_READ_BIT | vk.ACCESS_TRANSFER_WRITE_BIT}
}

func hostAccess() access { return access{vk.PIPELINE_STAGE_HOST_BIT, vk.ACCESS_HOST_READ_BIT} }
