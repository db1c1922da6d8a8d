package state

// Common compressed formats. [Format.WithSRGB] gives their sRGB forms.
const (
	BC1       Format = 133 // BC1_RGBA_UNORM_BLOCK
	BC2       Format = 135 // BC2_UNORM_BLOCK
	BC3       Format = 137 // BC3_UNORM_BLOCK
	BC4       Format = 139 // BC4_UNORM_BLOCK
	BC5       Format = 141 // BC5_UNORM_BLOCK
	BC6H      Format = 143 // BC6H_UFLOAT_BLOCK
	BC7       Format = 145 // BC7_UNORM_BLOCK
	ETC2      Format = 147 // ETC2_R8G8B8_UNORM_BLOCK
	ETC2Alpha Format = 151 // ETC2_R8G8B8A8_UNORM_BLOCK
	ASTC4x4   Format = 157 // ASTC_4x4_UNORM_BLOCK
)

// IsCompressed reports whether the format is stored in blocks of several texels.
func (f Format) IsCompressed() bool { return f.info().block.Width > 1 }

// Feature names the device feature that brings a compressed format, and is empty for any other.
func (f Format) Feature() string {
	switch {
	case !f.IsCompressed():
		return ""
	case f < ETC2:
		return "textureCompressionBC"
	case f < ASTC4x4:
		return "textureCompressionETC2"
	}
	return "textureCompressionASTC_LDR"
}
