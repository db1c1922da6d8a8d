package vulkan

import (
	"cmp"
	"errors"
	"fmt"
	"math/bits"

	"github.com/sinter/sinter/internal/vk"
	"github.com/sinter/sinter/texture"
	"github.com/sinter/sinter/vulkan/state"
)

// TextureKind says how a texture's layers are arranged.
type TextureKind = state.TextureKind

// The kinds. A cube's six layers are +X, -X, +Y, -Y, +Z and -Z.
const (
	Texture2D        = state.Texture2D
	TextureArray     = state.TextureArray
	TextureCube      = state.TextureCube
	TextureCubeArray = state.TextureCubeArray
	Texture3D        = state.Texture3D
)

// TextureDesc describes a texture.
type TextureDesc struct {
	Name          string
	Kind          TextureKind
	Format        Format
	Width, Height int
	// Layers counts array layers, cube faces or the slices of a 3D texture. The
	// default is 1, or 6 for a cube.
	Layers int
	// Levels holds the texels of each mip level from the largest down: all its
	// layers in order, tightly packed. They are copied. With none, the texture is zero.
	Levels [][]byte
	// GenerateMips has the GPU filter the levels after those given, down to one texel.
	GenerateMips bool
	// Storage lets shaders write the texture too. It must have one level.
	Storage bool
	// Swizzle says which stored channel shaders read as each of their own. A storage texture has none.
	Swizzle state.Swizzle
}

// Texture is a VkImage in pooled memory with a view of all of it. Its methods
// may be called concurrently.
type Texture struct {
	object
	imageShape
	image, view uint64
	attachment  uint64 // a view of every aspect, if view is not one
	grey        uint64 // a view with the one channel in all four, if there is only one
	memory      allocation
	borrowed    bool // the image is a swapchain's
}

// imageShape is all that is needed to create an image.
type imageShape struct {
	kind                 TextureKind
	format               Format
	swizzle              state.Swizzle
	width, height, depth uint32
	layers, levels       uint32
	samples, usage       uint32
	layout               uint32 // that it rests in between uses
}

// NewTexture returns a texture that the caller closes. Its texels arrive with
// the next uploads, or on an own device that has many waiting, before it returns.
func (d *Device) NewTexture(desc TextureDesc) (*Texture, error) {
	t, err := d.newTexture(desc)
	return t, named("texture", desc.Name, err)
}

// NewTextureOf is [Device.NewTexture] for an image that package texture has read or made.
func (d *Device) NewTextureOf(name string, img texture.Image) (*Texture, error) {
	return d.NewTexture(TextureDesc{
		Name: name, Kind: img.Kind, Format: img.Format,
		Width: img.Width, Height: img.Height, Layers: img.Layers, Levels: img.Levels, Swizzle: img.Swizzle,
	})
}

func (d *Device) newTexture(desc TextureDesc) (*Texture, error) {
	shape, err := d.textureShape(desc)
	if err != nil {
		return nil, err
	}
	t, err := d.newImage(desc.Name, shape)
	if err != nil {
		return nil, err
	}
	if len(desc.Levels) == 0 {
		d.uploads.add(uploadJob{owner: &t.object, record: func(cmd uintptr) { t.clear(cmd, 0) }})
		return t, nil
	}
	err = d.sendContent(&t.object, func(limit uint64) []batch { return t.splitLevels(desc.Levels, limit) })
	if err != nil {
		t.closeUnused()
		return nil, err
	}
	return t, nil
}

// image returns what desc says of the texels, with its defaults filled in.
func (desc *TextureDesc) image() texture.Image {
	img := texture.Image{Kind: desc.Kind, Format: desc.Format, Width: desc.Width, Height: desc.Height, Layers: desc.Layers, Levels: desc.Levels, Swizzle: desc.Swizzle}
	switch {
	case img.Layers != 0:
	case img.Kind.IsCube():
		img.Layers = 6
	default:
		img.Layers = 1
	}
	return img
}

func (d *Device) textureShape(desc TextureDesc) (imageShape, error) {
	img := desc.image()
	err := img.Check()
	if err != nil {
		return imageShape{}, err
	}
	if img.Format.IsCompressed() && len(img.Levels) == 0 {
		return imageShape{}, errors.New("a compressed texture needs its Levels")
	}
	if desc.Storage && !desc.Swizzle.IsIdentity() {
		return imageShape{}, errors.New("a storage texture cannot have a Swizzle")
	}
	err = cmp.Or(
		d.needIf(desc.Kind == TextureCubeArray, "a cube array", "imageCubeArray"),
		d.needIf(d.partial() && !desc.Swizzle.IsIdentity(), "a swizzle", "imageViewFormatSwizzle"),
		d.needCompression(desc.Format))
	if err != nil {
		return imageShape{}, err
	}
	s := imageShape{
		kind: desc.Kind, format: desc.Format, swizzle: desc.Swizzle, width: uint32(desc.Width), height: uint32(desc.Height), depth: 1,
		layers: uint32(img.Layers), levels: max(count(desc.Levels), 1), samples: 1, usage: readableUsage,
		layout: vk.IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL,
	}
	if desc.Kind == Texture3D {
		s.depth, s.layers = s.layers, 1
	}
	all := uint32(bits.Len32(max(s.width, s.height, s.depth)))
	if desc.GenerateMips && s.levels < all {
		s.levels = all
		if aspectsOf(s.format) != vk.IMAGE_ASPECT_COLOR_BIT {
			return s, errors.New("mip levels cannot be generated for a depth format")
		}
		err = d.needFormat(s.format, vk.FORMAT_FEATURE_BLIT_SRC_BIT|vk.FORMAT_FEATURE_BLIT_DST_BIT, "generating mip levels")
	}
	if desc.Storage {
		s.usage, s.layout = s.usage|vk.IMAGE_USAGE_STORAGE_BIT, vk.IMAGE_LAYOUT_GENERAL
		if s.levels > 1 {
			return s, errors.New("a storage texture has one level")
		}
		err = d.needFormat(s.format, vk.FORMAT_FEATURE_STORAGE_IMAGE_BIT, "storage")
	}
	return s, cmp.Or(err, d.needFormat(s.format, vk.FORMAT_FEATURE_SAMPLED_IMAGE_BIT, "sampling"), d.checkSize(&s))
}

const readableUsage = vk.IMAGE_USAGE_SAMPLED_BIT | vk.IMAGE_USAGE_TRANSFER_SRC_BIT | vk.IMAGE_USAGE_TRANSFER_DST_BIT

func (d *Device) checkSize(s *imageShape) error {
	limit, most := "maxImageDimension2D", d.limits.MaxImageDimension2D
	switch s.kind {
	case TextureCube, TextureCubeArray:
		limit, most = "maxImageDimensionCube", d.limits.MaxImageDimensionCube
	case Texture3D:
		limit, most = "maxImageDimension3D", d.limits.MaxImageDimension3D
	}
	return cmp.Or(
		checkLimit("its size", limit, max(s.width, s.height, s.depth), most),
		checkLimit("its layer count", "maxImageArrayLayers", s.layers, d.limits.MaxImageArrayLayers))
}

func (s *imageShape) extent(level uint32) vk.Extent3D {
	return vk.Extent3D{Width: max(s.width>>level, 1), Height: max(s.height>>level, 1), Depth: max(s.depth>>level, 1)}
}

func (s *imageShape) levelSize(level uint32) uint64 {
	e := s.extent(level)
	return uint64(s.format.Size(int(e.Width), int(e.Height))) * uint64(e.Depth) * uint64(s.layers)
}

func (s *imageShape) level(level uint32) vk.ImageSubresourceLayers {
	return vk.ImageSubresourceLayers{AspectMask: readAspectOf(s.format), MipLevel: level, LayerCount: s.layers}
}

func (s *imageShape) whole() vk.ImageSubresourceRange {
	return vk.ImageSubresourceRange{AspectMask: aspectsOf(s.format), LevelCount: s.levels, LayerCount: s.layers}
}

func (d *Device) newImage(name string, shape imageShape) (*Texture, error) {
	t := &Texture{imageShape: shape}
	d.track(&t.object, t, name)
	if err := t.create(); err != nil {
		t.Close()
		return nil, err
	}
	return t, nil
}

func (t *Texture) create() (err error) {
	d := t.dev
	var a vk.Arena
	defer a.Free()
	info := vk.Put(&a, vk.ImageCreateInfo{
		ImageType: vk.IMAGE_TYPE_2D, Format: uint32(t.format), Extent: t.extent(0),
		MipLevels: t.levels, ArrayLayers: t.layers, Samples: t.samples, Usage: t.usage,
	})
	switch t.kind {
	case TextureCube, TextureCubeArray:
		info.Flags = vk.IMAGE_CREATE_CUBE_COMPATIBLE_BIT
	case Texture3D:
		info.ImageType = vk.IMAGE_TYPE_3D
	}
	var can vk.ImageFormatProperties
	err = d.vk.GetPhysicalDeviceImageFormatProperties(d.physical, info.Format, info.ImageType, info.Tiling, info.Usage, info.Flags, &can)
	if vk.Is(err, vk.ERROR_FORMAT_NOT_SUPPORTED) || err == nil && (can.SampleCounts&t.samples == 0 || can.MaxMipLevels < t.levels || can.MaxArrayLayers < t.layers) {
		return &UnsupportedError{"it", fmt.Sprintf("format %v in this shape with %d samples", t.format, t.samples)}
	} else if err != nil {
		return err
	}
	if t.image, err = create(d.vk.CreateImage, info); err != nil {
		return err
	}
	d.label(vk.OBJECT_TYPE_IMAGE, t.image, t.name)
	if t.memory, err = d.allocate(memoryRequest{image: t.image}); err != nil {
		return err
	}
	return t.createViews()
}

func (t *Texture) createViews() (err error) {
	var a vk.Arena
	defer a.Free()
	kinds := [...]uint32{vk.IMAGE_VIEW_TYPE_2D, vk.IMAGE_VIEW_TYPE_2D_ARRAY, vk.IMAGE_VIEW_TYPE_CUBE, vk.IMAGE_VIEW_TYPE_CUBE_ARRAY, vk.IMAGE_VIEW_TYPE_3D}
	info := vk.Put(&a, vk.ImageViewCreateInfo{Image: t.image, ViewType: kinds[t.kind], Format: uint32(t.format), SubresourceRange: t.whole()})
	if aspectsOf(t.format) != readAspectOf(t.format) {
		if t.attachment, err = create(t.dev.vk.CreateImageView, info); err != nil {
			return err
		}
	}
	info.SubresourceRange.AspectMask = readAspectOf(t.format)
	if t.hasGreyView() {
		const red = uint32(state.RedComponent)
		swizzled := vk.Put(&a, *info)
		swizzled.Components = vk.ComponentMapping{R: red, G: red, B: red, A: red}
		t.grey, err = create(t.dev.vk.CreateImageView, swizzled)
		if err != nil {
			return err
		}
	}
	info.Components = vk.ComponentMapping{R: uint32(t.swizzle[0]), G: uint32(t.swizzle[1]), B: uint32(t.swizzle[2]), A: uint32(t.swizzle[3])}
	if t.view, err = create(t.dev.vk.CreateImageView, info); err == nil {
		t.dev.label(vk.OBJECT_TYPE_IMAGE_VIEW, t.view, t.name)
	}
	return err
}

func (t *Texture) hasGreyView() bool {
	oneChannel := t.format.Channels() == 1 && aspectsOf(t.format) == vk.IMAGE_ASPECT_COLOR_BIT
	canSwizzle := !t.dev.partial() || t.dev.Has("imageViewFormatSwizzle")
	return oneChannel && t.swizzle.IsIdentity() && canSwizzle && t.usage&vk.IMAGE_USAGE_SAMPLED_BIT != 0
}

func (t *Texture) destroy() {
	d := t.dev
	d.vk.DestroyImageView(t.view)
	d.vk.DestroyImageView(t.attachment)
	d.vk.DestroyImageView(t.grey)
	if !t.borrowed {
		d.vk.DestroyImage(t.image)
	}
	d.memory.release(d, t.memory)
}

// Image returns the VkImage.
func (t *Texture) Image() uint64 { return t.image }

// View returns the VkImageView that shaders read.
func (t *Texture) View() uint64 { return t.view }

// Format returns the format of the texels.
func (t *Texture) Format() Format { return t.format }

// Kind returns the texture's shape.
func (t *Texture) Kind() TextureKind { return t.kind }

// Size returns the size of the largest level.
func (t *Texture) Size() (width, height int) { return int(t.width), int(t.height) }

// Levels returns the number of mip levels.
func (t *Texture) Levels() int { return int(t.levels) }

// MemoryBytes returns the device memory that the texture was given, with all its
// levels and the driver's padding.
func (t *Texture) MemoryBytes() uint64 { return t.memory.size }

// With returns the texture and a VkSampler, for a descriptor. The sampler may be
// 0 where the shader declares it apart, or declares a storage image.
func (t *Texture) With(sampler uint64) Resource {
	return Resource{View: t.view, Layout: t.layout, Sampler: sampler, texture: t}
}

// AsGrey is [Texture.With] for sampling, except that a format with one channel,
// such as R8 or BC4, gives that channel in all four, alpha included.
func (t *Texture) AsGrey(sampler uint64) Resource {
	r := t.With(sampler)
	r.View = cmp.Or(t.grey, t.view)
	return r
}

// Read returns the texels of a level, packed as in [TextureDesc]. It submits and
// waits, so it needs an own device and must not be called during a frame.
func (t *Texture) Read(level int) ([]byte, error) {
	if err := t.checkCopy(level); err != nil {
		return nil, named("read texture", t.name, err)
	}
	data, err := t.dev.readBack(t.levelSize(uint32(level)), func(r *Recorder, to *Buffer) error { return r.CopyTexture(to, t, level) })
	return data, named("read texture", t.name, err)
}

func (t *Texture) checkCopy(level int) error {
	switch {
	case t.closed.Load():
		return ErrClosed
	case t.samples > 1:
		return fmt.Errorf("it has %d samples, so only a shader can read it", t.samples)
	case level < 0 || level >= int(t.levels):
		return fmt.Errorf("it has no level %d", level)
	}
	return nil
}
