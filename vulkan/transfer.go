package vulkan

import (
	"fmt"
	"image"
	"iter"
	"unsafe"

	"github.com/sinter/sinter/internal/vk"
)

// transition moves some levels of t from one layout to another.
func (t *Texture) transition(cmd uintptr, first, levels, from, to uint32) {
	// Only copies use the transfer layouts; anything may use the others.
	accessIn := func(layout uint32) access {
		if layout == vk.IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL || layout == vk.IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL {
			return transferAccess()
		}
		return anyAccess()
	}
	before, after := accessIn(from), accessIn(to)
	part := t.whole()
	part.BaseMipLevel, part.LevelCount = first, levels
	var a vk.Arena
	defer a.Free()
	t.dev.vk.CmdPipelineBarrier(cmd, before.stages, after.stages, 0, 0, nil, 0, nil, 1, vk.Put(&a, vk.ImageMemoryBarrier{
		SrcAccessMask: before.kinds, DstAccessMask: after.kinds, OldLayout: from, NewLayout: to,
		SrcQueueFamilyIndex: vk.QUEUE_FAMILY_IGNORED, DstQueueFamilyIndex: vk.QUEUE_FAMILY_IGNORED,
		Image: t.image, SubresourceRange: part,
	}))
}

// textureBatch is a batch of a texture's levels while it is being gathered.
type textureBatch struct {
	batch
	regions []vk.BufferImageCopy
}

// splitLevels is the [splitter] of a new texture.
func (t *Texture) splitLevels(levels [][]byte, limit uint64) []batch {
	alignment := 4 * uint64(t.format.Block().Bytes) // a multiple of both 4 and the block's size
	gathered := make([]textureBatch, 1)
	for level, data := range levels {
		for region, size := range t.regions(uint32(level), limit) {
			if alignUp(gathered[len(gathered)-1].size, alignment)+size > limit {
				gathered = append(gathered, textureBatch{})
			}
			b := &gathered[len(gathered)-1]
			region.BufferOffset = alignUp(b.size, alignment)
			b.regions = append(b.regions, region)
			b.parts = append(b.parts, stagedPart{region.BufferOffset, data[:size]})
			b.size = region.BufferOffset + size
			data = data[size:]
		}
	}
	given := count(levels)
	batches := make([]batch, len(gathered))
	for i, b := range gathered {
		regions := b.regions
		size := b.size
		isLast := i == len(gathered)-1
		batches[i] = b.batch
		batches[i].record = func(cmd uintptr, from *Buffer) {
			t.copyRegions(cmd, from, regions, i == 0)
			t.dev.uploads.bytes.Add(size)
			if isLast {
				t.finishLevels(cmd, given)
			}
		}
	}
	return batches
}

// regions yields the parts of a level in the order of its bytes, each with its size,
// which is at most limit. They are runs of whole layers or, of a larger layer, of rows.
func (s *imageShape) regions(level uint32, limit uint64) iter.Seq2[vk.BufferImageCopy, uint64] {
	extent := s.extent(level)
	layers := extent.Depth * s.layers
	layerBytes := s.levelSize(level) / uint64(layers)
	rowBytes := uint64(s.format.Size(int(extent.Width), 1))
	layersAtOnce := uint32(min(max(limit/layerBytes, 1), uint64(layers)))
	rowsAtOnce := uint32(min(limit, layerBytes)/rowBytes) * uint32(s.format.Block().Height)
	return func(yield func(vk.BufferImageCopy, uint64) bool) {
		for first := uint32(0); first < layers; first += layersAtOnce {
			n := min(layersAtOnce, layers-first)
			region := vk.BufferImageCopy{ImageSubresource: s.level(level), ImageExtent: extent}
			if s.kind == Texture3D {
				region.ImageOffset.Z = int32(first)
				region.ImageExtent.Depth = n
			} else {
				region.ImageSubresource.BaseArrayLayer = first
				region.ImageSubresource.LayerCount = n
			}
			for y := uint32(0); y < extent.Height; y += rowsAtOnce {
				height := min(rowsAtOnce, extent.Height-y)
				region.ImageOffset.Y = int32(y)
				region.ImageExtent.Height = height
				if !yield(region, uint64(s.format.Size(int(extent.Width), int(height)))*uint64(n)) {
					return
				}
			}
		}
	}
}

// copyRegions copies one batch into a new texture.
func (t *Texture) copyRegions(cmd uintptr, from *Buffer, regions []vk.BufferImageCopy, isFirst bool) {
	const target = vk.IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL
	if isFirst {
		t.transition(cmd, 0, t.levels, vk.IMAGE_LAYOUT_UNDEFINED, target)
	}
	t.dev.vk.CmdCopyBufferToImage(cmd, from.handle, t.image, target, count(regions), &regions[0])
}

// finishLevels filters the levels after those that were given, and readies the texture for use.
func (t *Texture) finishLevels(cmd uintptr, given uint32) {
	const source, target = vk.IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, vk.IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL
	d := t.dev
	if given == t.levels {
		t.transition(cmd, 0, given, target, t.layout)
		return
	}
	filter := vk.Bool(d.CanFilter(t.format)) * vk.FILTER_LINEAR
	corner := func(level uint32) [2]vk.Offset3D {
		e := t.extent(level)
		return [2]vk.Offset3D{1: {X: int32(e.Width), Y: int32(e.Height), Z: int32(e.Depth)}}
	}
	t.transition(cmd, 0, given, target, source)
	for level := given; level < t.levels; level++ {
		d.vk.CmdBlitImage(cmd, t.image, source, t.image, target, 1, &vk.ImageBlit{
			SrcSubresource: t.level(level - 1), SrcOffsets: corner(level - 1),
			DstSubresource: t.level(level), DstOffsets: corner(level),
		}, filter)
		t.transition(cmd, level, 1, target, source)
	}
	t.transition(cmd, 0, t.levels, source, t.layout)
}

// splitData is the [splitter] of a new buffer.
func (b *Buffer) splitData(data []byte, limit uint64) []batch {
	var batches []batch
	for offset := uint64(0); offset < uint64(len(data)); offset += limit {
		size := min(limit, uint64(len(data))-offset)
		region := vk.BufferCopy{DstOffset: offset, Size: size}
		record := func(cmd uintptr, from *Buffer) {
			b.dev.vk.CmdCopyBuffer(cmd, from.handle, b.handle, 1, &region)
			b.dev.barrier(cmd, transferAccess(), anyAccess())
			b.dev.uploads.bytes.Add(size)
		}
		batches = append(batches, batch{size: size, parts: []stagedPart{{0, data[offset:][:size]}}, record: record})
	}
	return batches
}

// clear sets a new texture's colour to zero, or its depth to depth.
func (t *Texture) clear(cmd uintptr, depth float32) {
	const target = vk.IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL
	whole := t.whole()
	t.transition(cmd, 0, t.levels, vk.IMAGE_LAYOUT_UNDEFINED, target)
	if whole.AspectMask == vk.IMAGE_ASPECT_COLOR_BIT {
		t.dev.vk.CmdClearColorImage(cmd, t.image, target, &vk.ClearColorValue{}, 1, &whole)
	} else {
		t.dev.vk.CmdClearDepthStencilImage(cmd, t.image, target, &vk.ClearDepthStencilValue{Depth: depth}, 1, &whole)
	}
	t.transition(cmd, 0, t.levels, target, t.layout)
}

// CopyBuffer copies all of from to the start of to, outside a pass. It follows
// all earlier commands, and the result is visible to later ones and to the host.
func (r *Recorder) CopyBuffer(to, from *Buffer) error {
	if err := from.check(0, 0); err != nil {
		return named("copy from buffer", from.name, err)
	}
	return r.copyTo(to, from.size, func() {
		r.vk.CmdCopyBuffer(r.cmd, from.handle, to.handle, 1, &vk.BufferCopy{Size: from.size})
	})
}

// CopyTexture is [Recorder.CopyBuffer] for a level of a texture, packed as in [TextureDesc].
func (r *Recorder) CopyTexture(to *Buffer, from *Texture, level int) error {
	if err := from.checkCopy(level); err != nil {
		return named("copy from texture", from.name, err)
	}
	const source = vk.IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL
	l := uint32(level)
	return r.copyTo(to, from.levelSize(l), func() {
		from.transition(r.cmd, l, 1, from.layout, source)
		r.vk.CmdCopyImageToBuffer(r.cmd, from.image, source, to.handle, 1, &vk.BufferImageCopy{ImageSubresource: from.level(l), ImageExtent: from.extent(l)})
		from.transition(r.cmd, l, 1, source, from.layout)
	})
}

func (r *Recorder) copyTo(to *Buffer, size uint64, record func()) error {
	if err := to.check(0, size); err != nil {
		return named("copy to buffer", to.name, err)
	}
	r.dev.barrier(r.cmd, anyAccess(), transferAccess())
	record()
	all, host := anyAccess(), hostAccess()
	r.dev.barrier(r.cmd, transferAccess(), access{all.stages | host.stages, all.kinds | host.kinds})
	return nil
}

// ReadImage is [Texture.Read] for the first layer of an 8-bit RGBA or BGRA
// texture. The bytes are as stored, so an sRGB texture gives an sRGB image.
func (t *Texture) ReadImage() (*image.NRGBA, error) {
	swapped := t.format == BGRA8 || t.format == BGRA8SRGB
	if !swapped && t.format != RGBA8 && t.format != RGBA8SRGB {
		return nil, named("read texture", t.name, fmt.Errorf("format %v is not 8-bit colour; use Read", t.format))
	}
	pix, err := t.Read(0)
	if err != nil {
		return nil, err
	}
	width, height := t.Size()
	pix = pix[:4*width*height]
	for i := 0; swapped && i < len(pix); i += 4 {
		pix[i], pix[i+2] = pix[i+2], pix[i]
	}
	return &image.NRGBA{Pix: pix, Stride: 4 * width, Rect: image.Rect(0, 0, width, height)}, nil
}

// Values is the reverse of [Bytes]: it copies bytes into a slice of plain values.
func Values[T any](data []byte) []T {
	values := make([]T, len(data)/int(unsafe.Sizeof(*new(T))))
	copy(Bytes(values), data)
	return values
}
