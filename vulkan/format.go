package vulkan

import (
	"cmp"
	"fmt"

	"github.com/sinter/sinter/internal/vk"
)

// Format is a VkFormat. Any of Vulkan 1.0's values may be used, named here or not.
type Format uint32

// Common formats of textures, attachments and vertex attributes.
const (
	R8          Format = vk.FORMAT_R8_UNORM
	RG8         Format = vk.FORMAT_R8G8_UNORM
	RGBA8       Format = vk.FORMAT_R8G8B8A8_UNORM
	RGBA8SRGB   Format = vk.FORMAT_R8G8B8A8_SRGB
	RGBA8Signed Format = vk.FORMAT_R8G8B8A8_SNORM
	RGBA8Uint   Format = vk.FORMAT_R8G8B8A8_UINT
	BGRA8       Format = vk.FORMAT_B8G8R8A8_UNORM
	BGRA8SRGB   Format = vk.FORMAT_B8G8R8A8_SRGB
	RGBA16      Format = vk.FORMAT_R16G16B16A16_UNORM
	RGBA16Uint  Format = vk.FORMAT_R16G16B16A16_UINT
	R16F        Format = vk.FORMAT_R16_SFLOAT
	RG16F       Format = vk.FORMAT_R16G16_SFLOAT
	RGBA16F     Format = vk.FORMAT_R16G16B16A16_SFLOAT
	R32Uint     Format = vk.FORMAT_R32_UINT
	R32F        Format = vk.FORMAT_R32_SFLOAT
	RG32F       Format = vk.FORMAT_R32G32_SFLOAT
	RGB32F      Format = vk.FORMAT_R32G32B32_SFLOAT
	RGBA32F     Format = vk.FORMAT_R32G32B32A32_SFLOAT
	D16         Format = vk.FORMAT_D16_UNORM
	D32F        Format = vk.FORMAT_D32_SFLOAT
	D24S8       Format = vk.FORMAT_D24_UNORM_S8_UINT
	D32FS8      Format = vk.FORMAT_D32_SFLOAT_S8_UINT
)

func (f Format) info() vk.FormatInfo { return vk.Describe(uint32(f)) }

func (f Format) String() string { return cmp.Or(f.info().Name, fmt.Sprintf("VkFormat %d", uint32(f))) }

func (f Format) hasDepth() bool {
	return f >= D16 && f <= D32FS8 && f != vk.FORMAT_S8_UINT
}

func (f Format) hasStencil() bool { return f >= vk.FORMAT_S8_UINT && f <= D32FS8 }

// class returns the kind of number that a shader sees: "float", "int" or "uint".
func (f Format) class() string {
	switch f.info().Numeric {
	case "SINT":
		return "int"
	case "UINT":
		return "uint"
	}
	return "float"
}

func (f Format) aspects() uint32 {
	aspects := vk.Bool(f.hasDepth())*vk.IMAGE_ASPECT_DEPTH_BIT | vk.Bool(f.hasStencil())*vk.IMAGE_ASPECT_STENCIL_BIT
	return cmp.Or(aspects, vk.IMAGE_ASPECT_COLOR_BIT)
}

// readAspect is the one aspect that is sampled and copied.
func (f Format) readAspect() uint32 { return f.aspects() & -f.aspects() }

// imageSize returns the bytes of one tightly packed image of the read aspect.
func (f Format) imageSize(width, height uint32) uint64 {
	info := f.info()
	if f.hasDepth() && f.hasStencil() {
		info.Size = 4 >> vk.Bool(f == vk.FORMAT_D16_UNORM_S8_UINT)
	}
	return uint64((width+info.Width-1)/info.Width) * uint64((height+info.Height-1)/info.Height) * uint64(info.Size)
}

func (d *Device) formatFeatures(f Format) (features vk.FormatProperties) {
	d.vk.GetPhysicalDeviceFormatProperties(d.physical, uint32(f), &features)
	return features
}

// needFormat checks that images of a format have features, which use describes.
func (d *Device) needFormat(f Format, features uint32, use string) error {
	if d.formatFeatures(f).OptimalTilingFeatures&features == features {
		return nil
	}
	return &UnsupportedError{"it", fmt.Sprintf("format %v for %s", f, use)}
}

// CanFilter reports whether textures of a format can be sampled with linear filtering.
func (d *Device) CanFilter(f Format) bool {
	return d.needFormat(f, vk.FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT, "") == nil
}

// DepthFormat returns the most precise depth format that the device can render to.
func (d *Device) DepthFormat(stencil bool) Format {
	// The specification guarantees each fallback.
	switch precise := func(f Format) bool {
		return d.needFormat(f, vk.FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT, "") == nil
	}; {
	case stencil && precise(D32FS8):
		return D32FS8
	case stencil:
		return D24S8
	case precise(D32F):
		return D32F
	}
	return D16
}
