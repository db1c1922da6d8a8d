package vulkan

import (
	"errors"
	"fmt"
	"math/bits"
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/sinter/sinter/internal/vk"
)

// Memory says where a buffer lives.
type Memory uint8

const (
	// DeviceLocal is the GPU's own memory. Writes are queued as uploads.
	DeviceLocal Memory = iota
	// Mapped is memory that the CPU writes in place and the GPU reads.
	Mapped
	// Readback is mapped memory that is quick for the CPU to read.
	Readback
)

const (
	firstBlockSize = 4 << 20
	maxBlockSize   = 64 << 20
	// Staging memory is soon given back, so it is not worth rounding up by much.
	maxStagingBlockSize = 16 << 20
	// granule rounds every allocation, so that common alignments leave no slivers.
	granule = 256
)

// allocator divides a few large VkDeviceMemory blocks among many resources.
type allocator struct {
	mu      sync.Mutex
	pools   map[poolKey][]*block
	bytes   atomic.Uint64
	emptied emptiedBlocks
}

// poolKey keeps images and buffers in separate blocks, which satisfies any
// bufferImageGranularity. Staging has its own too, so that nothing lasting pins them.
type poolKey struct {
	memoryType              uint32
	images, mapped, staging bool
}

type block struct {
	key       poolKey
	memory    uint64
	size      uint64
	free      freeList
	dedicated bool
	mapped    []byte
	coherent  bool
	seam      func(offset, size uint64, toDevice bool)
}

func (b *block) empty() bool { return len(b.free) == 1 && b.free[0].size == b.size }

type allocation struct {
	block *block
	span
}

// memoryRequest is a resource that needs memory. One of image and buffer is set.
type memoryRequest struct {
	image, buffer uint64
	memory        Memory
	alignment     uint64 // beyond the driver's own
	isStaging     bool
}

// allocate finds memory for a resource and binds it.
func (d *Device) allocate(r memoryRequest) (allocation, error) {
	need, dedicated := d.requirements(r)
	if need.Size > d.maxAllocation {
		return allocation{}, &LimitError{"its memory", "maxMemoryAllocationSize", need.Size, d.maxAllocation}
	}
	err := fmt.Errorf("%w: no memory type suits it", ErrOutOfMemory)
	var got allocation
	for _, memoryType := range rankMemoryTypes(&d.memoryTypes, need.MemoryTypeBits, r.memory) {
		got, err = d.memory.take(d, poolKey{memoryType, r.image != 0, r.memory != DeviceLocal, r.isStaging}, need, r, dedicated)
		if !errors.Is(err, ErrOutOfMemory) {
			break
		}
	}
	if err != nil {
		return allocation{}, err
	}
	if r.image != 0 {
		err = d.vk.BindImageMemory(r.image, got.block.memory, got.offset)
	} else {
		err = d.vk.BindBufferMemory(r.buffer, got.block.memory, got.offset)
	}
	if err != nil {
		d.memory.release(d, got)
		return allocation{}, err
	}
	return got, nil
}

func (d *Device) requirements(r memoryRequest) (need vk.MemoryRequirements, dedicated bool) {
	var a vk.Arena
	defer a.Free()
	alone := vk.Put(&a, vk.MemoryDedicatedRequirements{})
	out := vk.Put(&a, vk.MemoryRequirements2{PNext: unsafe.Pointer(alone)})
	if r.image != 0 {
		d.vk.GetImageMemoryRequirements2(vk.Put(&a, vk.ImageMemoryRequirementsInfo2{Image: r.image}), out)
	} else {
		d.vk.GetBufferMemoryRequirements2(vk.Put(&a, vk.BufferMemoryRequirementsInfo2{Buffer: r.buffer}), out)
	}
	if edit := d.vk.Seams.Requirements; edit != nil {
		edit(&out.MemoryRequirements)
	}
	need = out.MemoryRequirements
	need.Alignment = max(need.Alignment, r.alignment, granule)
	if r.memory != DeviceLocal {
		need.Alignment = max(need.Alignment, d.limits.NonCoherentAtomSize) // flushing one leaves its neighbours alone
	}
	// A mere preference is worth one of the few allocations only for something large.
	return need, alone.RequiresDedicatedAllocation != 0 || alone.PrefersDedicatedAllocation != 0 && need.Size >= firstBlockSize
}

// rankMemoryTypes returns the allowed memory types that can serve, best first.
func rankMemoryTypes(types *vk.PhysicalDeviceMemoryProperties, allowed uint32, memory Memory) (ranked []uint32) {
	const (
		local, visible   = vk.MEMORY_PROPERTY_DEVICE_LOCAL_BIT, vk.MEMORY_PROPERTY_HOST_VISIBLE_BIT
		coherent, cached = vk.MEMORY_PROPERTY_HOST_COHERENT_BIT, vk.MEMORY_PROPERTY_HOST_CACHED_BIT
	)
	// Memory that is both local and visible is often a small window; leave it to the host.
	rule := [...]struct{ require, prefer, avoid uint32 }{
		DeviceLocal: {0, local, visible},
		Mapped:      {visible, coherent, local | cached},
		Readback:    {visible, cached, local},
	}[memory]
	for i := range types.MemoryTypeCount {
		flags := types.MemoryTypes[i].PropertyFlags
		if allowed&(1<<i) != 0 && flags&rule.require == rule.require && flags&^(local|visible|coherent|cached) == 0 {
			ranked = append(ranked, i)
		}
	}
	cost := func(i uint32) int {
		flags := types.MemoryTypes[i].PropertyFlags
		return 4*bits.OnesCount32(rule.prefer&^flags) + bits.OnesCount32(rule.avoid&flags)
	}
	slices.SortStableFunc(ranked, func(a, b uint32) int { return cost(a) - cost(b) })
	return ranked
}

func (m *allocator) take(d *Device, key poolKey, need vk.MemoryRequirements, r memoryRequest, dedicated bool) (allocation, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	heap := d.memoryTypes.MemoryHeaps[d.memoryTypes.MemoryTypes[key.memoryType].HeapIndex]
	largest := min(maxBlockSize, heap.Size/8)
	if key.staging {
		largest = min(largest, maxStagingBlockSize)
	}
	// Anything larger could leave over a quarter of a block unused.
	if dedicated || need.Size > largest/4 {
		b, err := m.newBlock(d, key, need.Size, &r)
		return allocation{b, span{0, need.Size}}, err
	}
	size := alignUp(need.Size, need.Alignment)
	pool := m.pools[key]
	for _, b := range slices.Backward(pool) {
		if offset, ok := b.free.take(size, need.Alignment); ok {
			return allocation{b, span{offset, size}}, nil
		}
	}
	// Blocks double, so a small program holds little and a large one holds few.
	b, err := m.newBlock(d, key, max(size, min(firstBlockSize<<min(len(pool), 8), largest)), nil)
	if errors.Is(err, ErrOutOfMemory) {
		b, err = m.newBlock(d, key, size, nil)
	}
	if err != nil {
		return allocation{}, err
	}
	if m.pools == nil {
		m.pools = map[poolKey][]*block{}
	}
	m.pools[key] = append(pool, b)
	b.free.take(size, need.Alignment)
	return allocation{b, span{0, size}}, nil
}

// newBlock allocates device memory: for owner alone, if it is set.
func (m *allocator) newBlock(d *Device, key poolKey, size uint64, owner *memoryRequest) (*block, error) {
	var a vk.Arena
	defer a.Free()
	info := vk.Put(&a, vk.MemoryAllocateInfo{AllocationSize: size, MemoryTypeIndex: key.memoryType})
	if owner != nil {
		info.PNext = vk.Next(&a, vk.MemoryDedicatedAllocateInfo{Image: owner.image, Buffer: owner.buffer})
	}
	if !key.images && d.Has("bufferDeviceAddress") {
		info.PNext = vk.Next(&a, vk.MemoryAllocateFlagsInfo{PNext: info.PNext, Flags: vk.MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT})
	}
	memory, err := create(d.vk.AllocateMemory, info)
	if errors.Is(err, ErrOutOfMemory) {
		m.emptied.free(d)
		memory, err = create(d.vk.AllocateMemory, info)
	}
	if err != nil {
		return nil, err
	}
	b := &block{key: key, memory: memory, size: size, free: freeList{{0, size}}, dedicated: owner != nil}
	if key.mapped {
		var address unsafe.Pointer
		if err := d.vk.MapMemory(memory, 0, vk.WHOLE_SIZE, 0, &address); err != nil {
			d.vk.FreeMemory(memory)
			return nil, err
		}
		b.mapped = unsafe.Slice((*byte)(address), size)
		b.coherent = d.memoryTypes.MemoryTypes[key.memoryType].PropertyFlags&vk.MEMORY_PROPERTY_HOST_COHERENT_BIT != 0
		if wrap := d.vk.Seams.Mapping; wrap != nil {
			b.mapped, b.seam = wrap(b.mapped)
		}
	}
	m.bytes.Add(size)
	return b, nil
}

func (m *allocator) release(d *Device, a allocation) {
	b := a.block
	if b == nil {
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if b.dedicated {
		m.emptied.add(d, b)
		return
	}
	b.free.give(a.span)
	if !b.empty() {
		return
	}
	// One small block stays, so that churn at a boundary allocates nothing.
	pool := m.pools[b.key]
	hasSpare := slices.ContainsFunc(pool, func(other *block) bool { return other != b && other.empty() })
	if b.size <= firstBlockSize && !hasSpare {
		return
	}
	m.pools[b.key] = slices.DeleteFunc(pool, func(other *block) bool { return other == b })
	m.emptied.add(d, b)
}

// emptiedBlocks gives blocks back to the driver on another goroutine. They mostly fall
// empty as a frame begins, and a driver may take milliseconds over each.
type emptiedBlocks struct {
	freeing sync.Mutex // held while the driver is called
	mu      sync.Mutex
	blocks  []*block
}

func (e *emptiedBlocks) add(d *Device, b *block) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.blocks = append(e.blocks, b)
	if len(e.blocks) == 1 {
		go e.free(d)
	}
}

// free returns once every block that was added before it has gone back.
func (e *emptiedBlocks) free(d *Device) {
	e.freeing.Lock()
	defer e.freeing.Unlock()
	e.mu.Lock()
	blocks := e.blocks
	e.blocks = nil
	e.mu.Unlock()
	for _, b := range blocks {
		d.memory.freeBlock(d, b)
	}
}

func (m *allocator) freeBlock(d *Device, b *block) {
	d.vk.FreeMemory(b.memory)
	m.bytes.Add(-b.size)
}

func (m *allocator) close(d *Device) {
	m.emptied.free(d)
	for _, pool := range m.pools {
		for _, b := range pool {
			m.freeBlock(d, b)
		}
	}
	m.pools = nil
}

// synchronise makes part of a mapped allocation visible to the device, or to the host.
func (d *Device) synchronise(of allocation, offset, size uint64, toDevice bool) error {
	b := of.block
	if b.coherent || size == 0 {
		return nil
	}
	atom := d.limits.NonCoherentAtomSize
	start := (of.offset + offset) / atom * atom
	size = min(alignUp(of.offset+offset+size, atom), b.size) - start
	var a vk.Arena
	defer a.Free()
	command := d.vk.InvalidateMappedMemoryRanges
	if toDevice {
		command = d.vk.FlushMappedMemoryRanges
	}
	err := command(1, vk.Put(&a, vk.MappedMemoryRange{Memory: b.memory, Offset: start, Size: size}))
	if err == nil && b.seam != nil {
		b.seam(start, size, toDevice)
	}
	return err
}
