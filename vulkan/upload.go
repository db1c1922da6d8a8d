package vulkan

import (
	"cmp"
	"errors"
	"fmt"
	"math/bits"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/sinter/sinter/internal/vk"
)

const (
	minStagingSize = 64 << 10
	// New buffers stop joining the writes once those hold this much.
	joinedDataBytes = 4 << 20
	// Upload memory beyond keptUploadBytes goes back after one use, and smaller
	// staging buffers after idleStagingFrames without any.
	keptUploadBytes   = 16 << 20
	idleStagingFrames = 240
)

// uploads is the work that waits for a command buffer.
//
// Recorded work stays queued until its submission is certain, so that a failed
// submit on an own device loses nothing.
type uploads struct {
	mu       sync.Mutex
	data     []byte // of all writes
	writes   []bufferWrite
	jobs     []uploadJob
	recorded struct{ writes, jobs int }

	buffers []stagingBuffer // that writes pass through
	runs    []bufferWrite   // scratch
	regions []vk.BufferCopy // scratch
	bytes   atomic.Uint64
}

// bufferWrite says that part of a buffer gets the bytes at source.
type bufferWrite struct {
	buffer *Buffer
	span
	source uint64
}

// uploadJob fills a texture or a buffer, or builds an acceleration structure.
type uploadJob struct {
	owner   *object
	record  func(cmd uintptr)
	scratch *Buffer // closed afterwards; may be nil
	// isContent marks what a resource starts with, which must arrive before any write to it.
	isContent bool
}

type stagingBuffer struct {
	*Buffer
	frame uint64 // that last used it
}

func (u *uploads) write(b *Buffer, offset uint64, data []byte) {
	if len(data) == 0 {
		return
	}
	u.mu.Lock()
	defer u.mu.Unlock()
	u.writes = append(u.writes, bufferWrite{b, span{offset, uint64(len(data))}, uint64(len(u.data))})
	u.data = append(u.data, data...)
}

// hasRoomFor reports whether a new buffer's data may join the writes. Those are
// copied a second time when they are recorded, which suits only what is small.
func (u *uploads) hasRoomFor(size int) bool {
	u.mu.Lock()
	defer u.mu.Unlock()
	return size == 0 || size <= minStagingSize && len(u.data) < joinedDataBytes
}

func (u *uploads) add(job uploadJob) {
	u.mu.Lock()
	defer u.mu.Unlock()
	u.jobs = append(u.jobs, job)
}

// RecordUploads records all queued uploads, with the barriers that they need,
// into a VkCommandBuffer of the current frame. Call it outside a render pass and
// before the draws that need them; the host must then submit that command
// buffer to its graphics queue. On an error the uploads stay queued.
//
// An own device does this at the start of each frame and of each pass.
func (d *Device) RecordUploads(cmd uintptr) error {
	frame, completed := d.Frame()
	if frame <= completed {
		return errors.New("record uploads: no frame is in progress; call BeginFrame first")
	}
	u := &d.uploads
	u.mu.Lock()
	defer u.mu.Unlock()
	u.buffers = slices.DeleteFunc(u.buffers, func(s stagingBuffer) bool {
		unwanted := s.size > keptUploadBytes || s.frame+idleStagingFrames < frame
		if unwanted {
			s.Close()
		}
		return unwanted
	})
	u.recordJobs(cmd, true)
	if err := u.recordWrites(d, cmd, u.writes[u.recorded.writes:]); err != nil {
		return fmt.Errorf("record uploads: %w", err)
	}
	u.recordJobs(cmd, false)
	u.recorded.writes = len(u.writes)
	u.recorded.jobs = len(u.jobs)
	if d.own == nil {
		u.dropRecorded()
	}
	return nil
}

// recordJobs records either the jobs that are content or the others.
func (u *uploads) recordJobs(cmd uintptr, content bool) {
	for _, job := range u.jobs[u.recorded.jobs:] {
		if job.isContent == content && !job.owner.closed.Load() {
			job.record(cmd)
		}
	}
}

// settle forgets the recorded work if it was submitted, and queues it again if not.
func (u *uploads) settle(submitted bool) {
	u.mu.Lock()
	defer u.mu.Unlock()
	if submitted {
		u.dropRecorded()
	}
	u.recorded.writes = 0
	u.recorded.jobs = 0
}

func (u *uploads) dropRecorded() {
	for _, job := range u.jobs[:u.recorded.jobs] {
		if job.scratch != nil {
			job.scratch.Close()
		}
	}
	u.jobs = slices.Delete(u.jobs, 0, u.recorded.jobs)
	u.writes = slices.Delete(u.writes, 0, u.recorded.writes)
	u.recorded.writes = 0
	u.recorded.jobs = 0
	used := uint64(len(u.data))
	if len(u.writes) > 0 {
		used = u.writes[0].source
	}
	for i := range u.writes {
		u.writes[i].source -= used
	}
	u.data = u.data[:copy(u.data, u.data[used:])]
	if cap(u.data) > keptUploadBytes {
		u.data = append([]byte(nil), u.data...)
	}
}

func compareWrites(a, b bufferWrite) int {
	if a.buffer != b.buffer {
		return cmp.Compare(a.buffer.handle, b.buffer.handle)
	}
	return cmp.Compare(a.offset, b.offset)
}

// plan joins the writes that touch or overlap into runs, since the regions of a
// copy must be disjoint, and gives each run its place in a staging buffer.
func (u *uploads) plan(writes []bufferWrite) (runs []bufferWrite, size uint64) {
	u.runs = slices.DeleteFunc(append(u.runs[:0], writes...), func(w bufferWrite) bool { return w.buffer.closed.Load() })
	slices.SortFunc(u.runs, compareWrites)
	runs = u.runs[:0]
	for _, w := range u.runs {
		if n := len(runs) - 1; n >= 0 && runs[n].buffer == w.buffer && w.offset <= runs[n].end() {
			runs[n].size = max(runs[n].end(), w.end()) - runs[n].offset
		} else {
			runs = append(runs, w)
		}
	}
	for i := range runs {
		runs[i].source = size
		size += alignUp(runs[i].size, 4)
	}
	return runs, size
}

// maxRegions bounds one copy command. The validation layer compares each pair of
// its regions, which for 10,000 changed instances takes seconds a frame.
const maxRegions = 128

func (u *uploads) recordWrites(d *Device, cmd uintptr, writes []bufferWrite) error {
	runs, size := u.plan(writes)
	defer clear(u.runs)
	if size == 0 {
		return nil
	}
	staging, err := u.stage(d, size)
	if err != nil {
		return err
	}
	mapped := staging.Bytes()
	i := -1
	for _, w := range writes { // in the order given, so that the last write wins
		// Writes mostly come in rising order, so try the next run before searching.
		if i++; i == len(runs) || runs[i].buffer != w.buffer || runs[i].offset != w.offset {
			var exact bool
			if i, exact = slices.BinarySearchFunc(runs, w, compareWrites); !exact {
				i--
			}
		}
		if i >= 0 && runs[i].buffer == w.buffer {
			copy(mapped[runs[i].source+w.offset-runs[i].offset:], u.data[w.source:][:w.size])
		}
	}
	if err := staging.Flush(0, size); err != nil {
		return err
	}
	d.barrier(cmd, anyAccess(), transferAccess())
	for i, run := range runs {
		u.regions = append(u.regions, vk.BufferCopy{SrcOffset: run.source, DstOffset: run.offset, Size: run.size})
		if i == len(runs)-1 || runs[i+1].buffer != run.buffer || len(u.regions) == maxRegions {
			d.vk.CmdCopyBuffer(cmd, staging.handle, run.buffer.handle, count(u.regions), &u.regions[0])
			u.regions = u.regions[:0]
		}
	}
	d.barrier(cmd, transferAccess(), anyAccess())
	u.bytes.Add(size)
	return nil
}

// stage returns a mapped buffer of at least size bytes that no frame in flight uses.
func (u *uploads) stage(d *Device, size uint64) (*Buffer, error) {
	frame, completed := d.Frame()
	for i := range u.buffers {
		if s := &u.buffers[i]; s.frame <= completed && s.size >= size {
			s.frame = frame
			return s.Buffer, nil
		}
	}
	if size < keptUploadBytes {
		size = max(minStagingSize, uint64(1)<<bits.Len64(size-1))
	}
	b, err := d.newStagingBuffer(size)
	if err == nil {
		u.buffers = append(u.buffers, stagingBuffer{b, frame})
	}
	return b, err
}

func (u *uploads) close() {
	u.recorded.writes = len(u.writes)
	u.recorded.jobs = len(u.jobs)
	u.dropRecorded()
	for _, s := range u.buffers {
		s.Close()
	}
	u.buffers = nil
}
