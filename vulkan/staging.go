package vulkan

import (
	"math"
	"sync"
	"sync/atomic"
)

const (
	// An own device lets this much of new textures and buffers wait for frames.
	// What would pass it goes at once, a batch at a time.
	stagingBudget = 32 << 20
	maxBatchBytes = 16 << 20
)

// staging is how the first content of a texture or a buffer reaches the device.
type staging struct {
	// waiting counts the bytes of staging buffers that are queued or in a frame.
	waiting atomic.Uint64
	// mu lets one goroutine at a time submit batches, with slot.
	mu   sync.Mutex
	slot commandSlot
}

// batch is content that passes through one staging buffer together.
type batch struct {
	size  uint64
	parts []stagedPart
	// record copies it out of the buffer. It must not keep the parts alive.
	record func(cmd uintptr, from *Buffer)
}

// stagedPart is some of the caller's bytes, and their place in a staging buffer.
type stagedPart struct {
	offset uint64
	data   []byte
}

// splitter divides a resource's content, in order, into batches of at most some size.
type splitter func(limit uint64) []batch

// sendContent gives a resource that nobody has used yet its content, which is
// copied once, into staging memory, before this returns.
func (d *Device) sendContent(owner *object, split splitter) error {
	whole := split(math.MaxInt64)[0]
	waiting := d.staging.waiting.Add(whole.size)
	if d.own != nil && waiting > stagingBudget {
		d.staging.waiting.Add(-whole.size)
		return d.submitBatches(split(maxBatchBytes))
	}
	from, err := d.newStagingBuffer(whole.size)
	if err != nil {
		d.staging.waiting.Add(-whole.size)
		return err
	}
	from.isWaiting = true
	if err := whole.copyInto(from); err != nil {
		from.closeUnused()
		return err
	}
	record := whole.record
	d.uploads.add(uploadJob{owner: owner, record: func(cmd uintptr) { record(cmd, from) }, scratch: from, isContent: true})
	return nil
}

func (d *Device) newStagingBuffer(size uint64) (*Buffer, error) {
	if size > d.maxAllocation {
		return nil, &LimitError{"its size", "maxMemoryAllocationSize", size, d.maxAllocation}
	}
	b := &Buffer{size: size}
	d.track(&b.object, b, "staging")
	if err := b.allocate(memoryRequest{memory: Mapped, isStaging: true}); err != nil {
		b.closeUnused()
		return nil, err
	}
	return b, nil
}

func (b batch) copyInto(buffer *Buffer) error {
	mapped := buffer.Bytes()
	for _, part := range b.parts {
		copy(mapped[part.offset:], part.data)
	}
	return buffer.Flush(0, b.size)
}

// submitBatches runs each batch on an own device's queue and waits for it. It takes
// no part in frames, so it may be called during one, from any goroutine.
func (d *Device) submitBatches(batches []batch) error {
	d.staging.mu.Lock()
	defer d.staging.mu.Unlock()
	var largest uint64
	for _, b := range batches {
		largest = max(largest, b.size)
	}
	from, err := d.newStagingBuffer(largest)
	if err != nil {
		return err
	}
	defer from.closeUnused()
	for _, b := range batches {
		if err := d.submitBatch(b, from); err != nil {
			return err
		}
	}
	return nil
}

// submitBatch leaves nothing running, even after an error.
func (d *Device) submitBatch(b batch, from *Buffer) error {
	q := &d.own.queue
	slot := &d.staging.slot
	if err := b.copyInto(from); err != nil {
		return err
	}
	if err := slot.begin(d); err != nil {
		return err
	}
	b.record(slot.cmd, from)
	if err := d.vk.EndCommandBuffer(slot.cmd); err != nil {
		return err
	}
	if err := q.submit(d, slot.cmd, 0, 0, slot.fence); err != nil {
		return err
	}
	err := slot.waitForFence(d)
	if err != nil {
		_ = q.waitIdle(d) // if this fails too the device is lost, and runs nothing
	}
	return err
}
