package vulkan

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"unsafe"

	"github.com/sinter/sinter/internal/vk"
)

// BufferUsage is a set of VkBufferUsageFlagBits. Every buffer can also be copied to and from.
type BufferUsage uint32

// The uses of a buffer.
const (
	UniformUsage  BufferUsage = vk.BUFFER_USAGE_UNIFORM_BUFFER_BIT
	StorageUsage  BufferUsage = vk.BUFFER_USAGE_STORAGE_BUFFER_BIT
	IndexUsage    BufferUsage = vk.BUFFER_USAGE_INDEX_BUFFER_BIT
	VertexUsage   BufferUsage = vk.BUFFER_USAGE_VERTEX_BUFFER_BIT
	IndirectUsage BufferUsage = vk.BUFFER_USAGE_INDIRECT_BUFFER_BIT
	AddressUsage  BufferUsage = vk.BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT
	// WordsUsage lets shaders read the buffer as a usamplerBuffer; see [Buffer.Words].
	WordsUsage BufferUsage = vk.BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT
)

// BufferDesc describes a buffer.
type BufferDesc struct {
	Name   string
	Size   uint64 // the default is len(Data)
	Usage  BufferUsage
	Memory Memory
	// Data is copied to the start. The rest of a mapped buffer is zero, and the
	// rest of a device-local one is undefined.
	Data []byte
}

// Buffer is a VkBuffer in pooled memory. Its methods may be called concurrently,
// except that goroutines must not write the same bytes of a mapped buffer.
type Buffer struct {
	object
	handle, size, address uint64
	view                  uint64 // with WordsUsage
	usage                 BufferUsage
	memory                allocation
	// isWaiting marks a staging buffer that is counted in staging.waiting.
	isWaiting bool
}

// NewBuffer returns a buffer that the caller closes.
func (d *Device) NewBuffer(desc BufferDesc) (*Buffer, error) {
	b, err := d.newBuffer(desc, 0)
	return b, named("buffer", desc.Name, err)
}

func (d *Device) newBuffer(desc BufferDesc, alignment uint64) (*Buffer, error) {
	size := cmp.Or(desc.Size, uint64(len(desc.Data)))
	switch {
	case size == 0:
		return nil, errors.New("it is empty; set Size or Data")
	case size > d.maxAllocation:
		return nil, &LimitError{"its size", "maxMemoryAllocationSize", size, d.maxAllocation}
	case desc.Memory > Readback:
		return nil, fmt.Errorf("unknown kind of memory %d", desc.Memory)
	}
	if err := d.needIf(desc.Usage&AddressUsage != 0, "AddressUsage", "bufferDeviceAddress"); err != nil {
		return nil, err
	}
	b := &Buffer{size: size, usage: desc.Usage}
	d.track(&b.object, b, desc.Name)
	if err := b.create(desc, alignment); err != nil {
		b.Close()
		return nil, err
	}
	return b, nil
}

func (b *Buffer) create(desc BufferDesc, alignment uint64) error {
	d := b.dev
	if err := b.allocate(memoryRequest{memory: desc.Memory, alignment: alignment}); err != nil {
		return err
	}
	if err := b.check(0, uint64(len(desc.Data))); err != nil {
		return err
	}
	if b.usage&WordsUsage != 0 {
		if err := b.createView(); err != nil {
			return err
		}
	}
	if mapped := b.Bytes(); mapped != nil {
		clear(mapped[copy(mapped, desc.Data):])
		return d.synchronise(b.memory, 0, b.size, true)
	}
	if d.uploads.hasRoomFor(len(desc.Data)) {
		d.uploads.write(b, 0, desc.Data)
		return nil
	}
	return d.sendContent(&b.object, func(limit uint64) []batch { return b.splitData(desc.Data, limit) })
}

// allocate makes the VkBuffer and gives it memory.
func (b *Buffer) allocate(request memoryRequest) (err error) {
	d := b.dev
	var a vk.Arena
	defer a.Free()
	usage := uint32(b.usage) | vk.BUFFER_USAGE_TRANSFER_SRC_BIT | vk.BUFFER_USAGE_TRANSFER_DST_BIT
	b.handle, err = create(d.vk.CreateBuffer, vk.Put(&a, vk.BufferCreateInfo{Size: b.size, Usage: usage}))
	if err != nil {
		return err
	}
	d.label(vk.OBJECT_TYPE_BUFFER, b.handle, b.name)
	request.buffer = b.handle
	b.memory, err = d.allocate(request)
	if err != nil {
		return err
	}
	if b.usage&AddressUsage != 0 {
		b.address = d.vk.GetBufferDeviceAddress(vk.Put(&a, vk.BufferDeviceAddressInfo{Buffer: b.handle}))
	}
	return nil
}

// createView uses a format that every device has for texel buffers.
func (b *Buffer) createView() (err error) {
	d := b.dev
	if words, most := b.size/4, uint64(d.limits.MaxTexelBufferElements); words > most {
		return &LimitError{"its count of words", "maxTexelBufferElements", words, most}
	}
	var a vk.Arena
	defer a.Free()
	info := vk.BufferViewCreateInfo{Buffer: b.handle, Format: vk.FORMAT_R32_UINT, Range: vk.WHOLE_SIZE}
	b.view, err = create(d.vk.CreateBufferView, vk.Put(&a, info))
	return err
}

func (b *Buffer) destroy() {
	if b.view != 0 {
		b.dev.vk.DestroyBufferView(b.view)
	}
	b.dev.vk.DestroyBuffer(b.handle)
	b.dev.memory.release(b.dev, b.memory)
	if b.isWaiting {
		b.dev.staging.waiting.Add(-b.size)
	}
}

// Handle returns the VkBuffer.
func (b *Buffer) Handle() uint64 { return b.handle }

// Size returns the size in bytes.
func (b *Buffer) Size() uint64 { return b.size }

// Address returns the device address of a buffer with [AddressUsage].
func (b *Buffer) Address() uint64 { return b.address }

// Range returns part of the buffer, for a descriptor. A size of 0 reaches the end.
func (b *Buffer) Range(offset, size uint64) Resource {
	return Resource{Buffer: b.handle, Offset: offset, Size: cmp.Or(size, b.size-offset), buffer: b}
}

// Words returns a buffer with [WordsUsage], for a uniform texel buffer of uints.
func (b *Buffer) Words() Resource { return Resource{View: b.view, buffer: b} }

func (b *Buffer) check(offset, size uint64) error {
	if b.closed.Load() {
		return ErrClosed
	}
	if offset > b.size || size > b.size-offset {
		return fmt.Errorf("%d bytes at offset %d do not fit its %d bytes", size, offset, b.size)
	}
	return nil
}

// Write copies data into the buffer, and in steady use allocates nothing.
//
// For a device-local buffer it queues an upload, which the GPU performs after
// the frames already in flight, so those never see it. A mapped buffer changes
// at once, and the caller must keep clear of bytes that such frames use.
func (b *Buffer) Write(offset uint64, data []byte) error {
	if err := b.check(offset, uint64(len(data))); err != nil {
		return named("write buffer", b.name, err)
	}
	if mapped := b.Bytes(); mapped != nil {
		copy(mapped[offset:], data)
		return b.Flush(offset, uint64(len(data)))
	}
	b.dev.uploads.write(b, offset, data)
	return nil
}

// Bytes returns the memory of a mapped buffer, or nil for a device-local or a
// closed one. Call [Buffer.Flush] after writing to it.
func (b *Buffer) Bytes() []byte {
	if b.memory.block.mapped == nil || b.closed.Load() {
		return nil
	}
	return b.memory.block.mapped[b.memory.offset:][:b.size:b.size]
}

// Flush makes bytes written through [Buffer.Bytes] visible to the GPU.
func (b *Buffer) Flush(offset, size uint64) error {
	err := b.check(offset, size)
	if err == nil && b.Bytes() != nil {
		err = b.dev.synchronise(b.memory, offset, size, true)
	}
	return named("flush buffer", b.name, err)
}

// Read returns a copy of the contents. For a mapped buffer, the frames that
// wrote it must be complete. For a device-local one it submits and waits, so it
// needs an own device and must not be called during a frame.
func (b *Buffer) Read() (data []byte, err error) {
	switch err = b.check(0, 0); {
	case err != nil:
	case b.Bytes() == nil:
		data, err = b.dev.readBack(b.size, func(r *Recorder, to *Buffer) error { return r.CopyBuffer(to, b) })
	default:
		if err = b.dev.synchronise(b.memory, 0, b.size, false); err == nil {
			data = bytes.Clone(b.Bytes())
		}
	}
	return data, named("read buffer", b.name, err)
}

// readBack runs a copy into a temporary buffer and returns what arrived.
func (d *Device) readBack(size uint64, record func(*Recorder, *Buffer) error) ([]byte, error) {
	if d.own == nil {
		return nil, ErrAdopted
	}
	to, err := d.newBuffer(BufferDesc{Name: "read-back", Size: size, Memory: Readback}, 0)
	if err != nil {
		return nil, err
	}
	defer to.Close()
	if err := d.Submit(func(r *Recorder) error { return record(r, to) }); err != nil {
		return nil, err
	}
	return to.Read()
}

// Bytes views a slice of plain values, such as vertices, as bytes without copying it.
func Bytes[T any](values []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*int(unsafe.Sizeof(values[0])))
}
