package vulkan

import (
	"cmp"
	"errors"
	"math"
	"sync"

	"github.com/sinter/sinter/internal/vk"
)

const framesInFlight = 2

// queue drives the frames of an own device as a host drives those of an adopted one.
type queue struct {
	mu       sync.Mutex // held for the whole of a frame
	slots    [framesInFlight]frameSlot
	next     int
	recorder *Recorder

	// handleMu is held for each call on the VkQueue, which uploads also use during frames.
	handleMu sync.Mutex
	handle   uintptr
}

// commandSlot is a command buffer, and the fence that says when it has run.
type commandSlot struct {
	pool, fence uint64
	cmd         uintptr
}

type frameSlot struct {
	commandSlot
	frame uint64 // in flight, or 0
}

func (q *queue) create(d *Device, family uint32) error {
	d.vk.GetDeviceQueue(family, 0, &q.handle)
	q.recorder = d.NewRecorder(0)
	for i := range q.slots {
		if err := q.slots[i].create(d, family); err != nil {
			return err
		}
	}
	return d.staging.slot.create(d, family)
}

func (q *queue) destroy(d *Device) {
	for i := range q.slots {
		q.slots[i].destroy(d)
	}
	d.staging.slot.destroy(d)
}

func (s *commandSlot) create(d *Device, family uint32) (err error) {
	var a vk.Arena
	defer a.Free()
	pool := vk.CommandPoolCreateInfo{Flags: vk.COMMAND_POOL_CREATE_TRANSIENT_BIT, QueueFamilyIndex: family}
	s.pool, err = create(d.vk.CreateCommandPool, vk.Put(&a, pool))
	if err != nil {
		return err
	}
	s.fence, err = create(d.vk.CreateFence, vk.Put(&a, vk.FenceCreateInfo{}))
	if err != nil {
		return err
	}
	return d.vk.AllocateCommandBuffers(vk.Put(&a, vk.CommandBufferAllocateInfo{CommandPool: s.pool, CommandBufferCount: 1}), &s.cmd)
}

func (s *commandSlot) destroy(d *Device) {
	d.vk.DestroyFence(s.fence)
	d.vk.DestroyCommandPool(s.pool)
}

// begin starts the command buffer anew. It must not be running.
func (s *commandSlot) begin(d *Device) error {
	if err := d.vk.ResetFences(1, &s.fence); err != nil {
		return err
	}
	if err := d.vk.ResetCommandPool(s.pool, 0); err != nil {
		return err
	}
	var a vk.Arena
	defer a.Free()
	return d.vk.BeginCommandBuffer(s.cmd, vk.Put(&a, vk.CommandBufferBeginInfo{Flags: vk.COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT}))
}

func (s *commandSlot) waitForFence(d *Device) error {
	return d.vk.WaitForFences(1, &s.fence, vk.TRUE, math.MaxUint64)
}

func (q *queue) waitIdle(d *Device) error {
	q.handleMu.Lock()
	defer q.handleMu.Unlock()
	return d.vk.QueueWaitIdle(q.handle)
}

func (q *queue) present(d *Device, info *vk.PresentInfoKHR) error {
	q.handleMu.Lock()
	defer q.handleMu.Unlock()
	return d.vk.QueuePresentKHR(q.handle, info)
}

// idle waits for all frames and presentations.
func (q *queue) idle(d *Device) error {
	if err := q.waitIdle(d); err != nil {
		return err
	}
	frame, _ := d.Frame()
	d.complete(frame)
	return nil
}

// drain is idle for callers that go on to destroy things whatever happens.
func (q *queue) drain(d *Device) {
	if err := q.idle(d); err != nil {
		d.log.Warn("vulkan queue did not finish", "error", err)
	}
}

func (s *frameSlot) wait(d *Device) error {
	if s.frame == 0 {
		return nil
	}
	if err := s.waitForFence(d); err != nil {
		return err
	}
	d.complete(s.frame)
	s.frame = 0
	return nil
}

// prepare waits for the oldest frame's slot and begins its command buffer.
func (q *queue) prepare(d *Device) (*frameSlot, error) {
	s := &q.slots[q.next]
	if err := s.wait(d); err != nil {
		return nil, err
	}
	return s, s.begin(d)
}

// run records a frame into the prepared slot and submits it. If anything fails,
// nothing is submitted and the uploads wait for the next frame.
func (q *queue) run(d *Device, s *frameSlot, wait, signal uint64, record func(*Recorder) error) error {
	frame, completed := d.Frame()
	frame++
	if err := d.BeginFrame(frame, completed); err != nil {
		return err
	}
	defer func() { d.uploads.settle(s.frame != 0) }()
	if err := d.RecordUploads(s.cmd); err != nil {
		return err
	}
	r := q.recorder
	r.bound = bound{cmd: s.cmd, uploadBeforePasses: true}
	if err := cmp.Or(record(r), r.err); err != nil {
		return err
	}
	if r.pass != nil {
		return errors.New("the frame ended inside a pass; call EndPass")
	}
	d.barrier(s.cmd, anyAccess(), hostAccess())
	if err := d.vk.EndCommandBuffer(s.cmd); err != nil {
		return err
	}
	if err := q.submit(d, s.cmd, wait, signal, s.fence); err != nil {
		return err
	}
	s.frame, q.next = frame, (q.next+1)%framesInFlight
	return nil
}

// submit queues a command buffer between two semaphores. Any handle may be zero.
func (q *queue) submit(d *Device, cmd uintptr, wait, signal, fence uint64) error {
	var a vk.Arena
	defer a.Free()
	q.handleMu.Lock()
	defer q.handleMu.Unlock()
	return d.vk.QueueSubmit(q.handle, 1, vk.Put(&a, vk.SubmitInfo{
		WaitSemaphoreCount: vk.Bool(wait != 0), PWaitSemaphores: vk.Put(&a, wait),
		PWaitDstStageMask:  vk.Put[uint32](&a, vk.PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT),
		CommandBufferCount: vk.Bool(cmd != 0), PCommandBuffers: vk.Put(&a, cmd),
		SignalSemaphoreCount: vk.Bool(signal != 0), PSignalSemaphores: vk.Put(&a, signal),
	}), fence)
}

// Submit runs one frame on an own device and waits for it: first the queued
// uploads, then what record records. If record fails, nothing runs.
//
// Goroutines take turns, so record must not call Submit or read anything back.
func (d *Device) Submit(record func(*Recorder) error) error {
	if d.own == nil {
		return ErrAdopted
	}
	q := &d.own.queue
	q.mu.Lock()
	defer q.mu.Unlock()
	s, err := q.prepare(d)
	if err != nil {
		return err
	}
	if err := q.run(d, s, 0, 0, record); err != nil {
		return err
	}
	return s.wait(d)
}
