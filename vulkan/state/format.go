package state

import "fmt"

//go:generate go run ./internal/gen $SINTER_TOOLS/share/vulkan/registry/vk.xml formats_gen.go

// Format is a VkFormat. Any of Vulkan 1.0's values may be used, named here or not.
// Zero is VK_FORMAT_UNDEFINED. Nothing is known of a format that an extension defines.
type Format uint32

// Common formats of textures, attachments and vertex attributes.
const (
	R8          Format = 9   // R8_UNORM
	RG8         Format = 16  // R8G8_UNORM
	RGBA8       Format = 37  // R8G8B8A8_UNORM
	RGBA8SRGB   Format = 43  // R8G8B8A8_SRGB
	RGBA8Signed Format = 38  // R8G8B8A8_SNORM
	RGBA8Uint   Format = 41  // R8G8B8A8_UINT
	BGRA8       Format = 44  // B8G8R8A8_UNORM
	BGRA8SRGB   Format = 50  // B8G8R8A8_SRGB
	RGBA16      Format = 91  // R16G16B16A16_UNORM
	RGBA16Uint  Format = 95  // R16G16B16A16_UINT
	R16F        Format = 76  // R16_SFLOAT
	RG16F       Format = 83  // R16G16_SFLOAT
	RGBA16F     Format = 97  // R16G16B16A16_SFLOAT
	R32Uint     Format = 98  // R32_UINT
	R32Sint     Format = 99  // R32_SINT
	R32F        Format = 100 // R32_SFLOAT
	RG32F       Format = 103 // R32G32_SFLOAT
	RGB32F      Format = 106 // R32G32B32_SFLOAT
	RGBA32F     Format = 109 // R32G32B32A32_SFLOAT
	D16         Format = 124 // D16_UNORM
	D32F        Format = 126 // D32_SFLOAT
	D24S8       Format = 129 // D24_UNORM_S8_UINT
	D32FS8      Format = 130 // D32_SFLOAT_S8_UINT
)

// The other formats with a stencil.
const (
	s8    Format = 127
	d16S8 Format = 128
)

// Numeric says how a format's stored bits become numbers.
type Numeric uint8

// The numeric formats, by Vulkan's names.
const (
	UNORM Numeric = iota + 1
	SNORM
	USCALED
	SSCALED
	UINT
	SINT
	UFLOAT
	SFLOAT
	SRGB
)

// Block is the unit in which a format is stored: one texel, unless it is compressed.
type Block struct{ Bytes, Width, Height int }

// formatInfo is a row of the generated table.
type formatInfo struct {
	name     string
	numeric  Numeric
	channels int
	block    Block
	// twin stores the same bits, as sRGB if this is linear and as linear if this is sRGB.
	twin Format
}

func (f Format) info() formatInfo {
	if f >= Format(len(formats)) {
		return formatInfo{}
	}
	return formats[f]
}

// String returns Vulkan's name without its prefix, such as "R32G32_SFLOAT".
func (f Format) String() string {
	name := f.info().name
	if name == "" {
		return fmt.Sprintf("Format(%d)", uint32(f))
	}
	return name
}

// Numeric returns that of the first channel.
func (f Format) Numeric() Numeric { return f.info().numeric }

// Channels counts the channels.
func (f Format) Channels() int { return f.info().channels }

// Block returns the zero Block for an unknown format. For one with both depth and
// stencil it gives the depth alone, since a copy moves only one of them.
func (f Format) Block() Block {
	block := f.info().block
	switch f {
	case d16S8:
		block.Bytes = 2
	case D24S8, D32FS8:
		block.Bytes = 4
	}
	return block
}

// Size returns the bytes of one tightly packed image, or 0 for an unknown format.
func (f Format) Size(width, height int) int {
	block := f.Block()
	if block.Bytes == 0 {
		return 0
	}
	columns := (width + block.Width - 1) / block.Width
	rows := (height + block.Height - 1) / block.Height
	return columns * rows * block.Bytes
}

// WithSRGB returns the format that reads the same bits as sRGB, or as linear.
// If there is none, as for floats, it returns f.
func (f Format) WithSRGB(srgb bool) Format {
	info := f.info()
	if info.twin == 0 || srgb == (info.numeric == SRGB) {
		return f
	}
	return info.twin
}

// HasDepth reports whether the format holds a depth.
func (f Format) HasDepth() bool { return f >= D16 && f <= D32FS8 && f != s8 }

// HasStencil reports whether the format holds a stencil value.
func (f Format) HasStencil() bool { return f >= s8 && f <= D32FS8 }

// TextureKind says how a texture's layers are arranged.
type TextureKind uint8

// The kinds. A cube's six layers are +X, -X, +Y, -Y, +Z and -Z.
const (
	Texture2D TextureKind = iota
	TextureArray
	TextureCube
	TextureCubeArray
	Texture3D
)

// IsCube is true of a cube and of an array of them.
func (k TextureKind) IsCube() bool { return k == TextureCube || k == TextureCubeArray }
