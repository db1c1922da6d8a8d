package vk

// FormatInfo describes a VkFormat.
type FormatInfo struct {
	Name    string
	Numeric string // of the first component: UNORM, SRGB, SFLOAT, UINT, ...
	// One block has Size bytes and covers Width by Height texels.
	Size, Width, Height uint32
}

// Describe returns what is known of a format: nothing if an extension defines it.
func Describe(format uint32) FormatInfo {
	if format >= uint32(len(formats)) {
		return FormatInfo{}
	}
	return formats[format]
}
