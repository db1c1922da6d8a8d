package vulkan

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/sinter/sinter/internal/vk"
	"github.com/sinter/sinter/vulkan/state"
)

// Format is a VkFormat. Any of Vulkan 1.0's values may be used, named here or not.
type Format = state.Format

// Common formats of textures, attachments and vertex attributes.
const (
	R8          = state.R8
	RG8         = state.RG8
	RGBA8       = state.RGBA8
	RGBA8SRGB   = state.RGBA8SRGB
	RGBA8Signed = state.RGBA8Signed
	RGBA8Uint   = state.RGBA8Uint
	BGRA8       = state.BGRA8
	BGRA8SRGB   = state.BGRA8SRGB
	RGBA16      = state.RGBA16
	RGBA16Uint  = state.RGBA16Uint
	R16F        = state.R16F
	RG16F       = state.RG16F
	RGBA16F     = state.RGBA16F
	R32Uint     = state.R32Uint
	R32Sint     = state.R32Sint
	R32F        = state.R32F
	RG32F       = state.RG32F
	RGB32F      = state.RGB32F
	RGBA32F     = state.RGBA32F
	D16         = state.D16
	D32F        = state.D32F
	D24S8       = state.D24S8
	D32FS8      = state.D32FS8
)

// classOf returns the kind of number that a shader sees: "float", "int" or "uint".
func classOf(f Format) string {
	switch f.Numeric() {
	case state.SINT:
		return "int"
	case state.UINT:
		return "uint"
	}
	return "float"
}

func aspectsOf(f Format) uint32 {
	aspects := vk.Bool(f.HasDepth())*vk.IMAGE_ASPECT_DEPTH_BIT | vk.Bool(f.HasStencil())*vk.IMAGE_ASPECT_STENCIL_BIT
	return cmp.Or(aspects, vk.IMAGE_ASPECT_COLOR_BIT)
}

// readAspectOf returns the one aspect that is sampled and copied: the lowest bit.
func readAspectOf(f Format) uint32 { return aspectsOf(f) & -aspectsOf(f) }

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

// needCompression names the feature behind a compressed format that cannot be used.
// Vulkan lets a device offer single formats without their feature, so it need not be enabled.
func (d *Device) needCompression(f Format) error {
	if !f.IsCompressed() {
		return nil
	}
	isDisabled := d.own != nil && slices.Contains(d.own.disabled, f.Feature())
	if isDisabled || d.needFormat(f, vk.FORMAT_FEATURE_SAMPLED_IMAGE_BIT, "") != nil {
		return &UnsupportedError{fmt.Sprint("format ", f), f.Feature()}
	}
	return nil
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
