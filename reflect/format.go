package reflect

import (
	"fmt"

	"github.com/sinter/sinter/spirv"
)

// Format is a VkFormat. Zero is VK_FORMAT_UNDEFINED.
type Format uint32

// String returns Vulkan's name without its prefix, such as "R32G32_SFLOAT".
func (f Format) String() string {
	if int64(f) < int64(len(formatNames)) {
		return formatNames[f]
	}
	return fmt.Sprintf("Format(%d)", uint32(f))
}

// FormatOf returns the format that holds one to four scalars of a type without
// conversion, or 0 if there is none.
func FormatOf(scalar spirv.ScalarType, components int) Format {
	if components < 1 || components > 4 || scalar.Kind < spirv.ScalarInt || scalar.Kind > spirv.ScalarFloat {
		return 0
	}
	for i := range plainFormats {
		if scalar.Width == 8<<i {
			return plainFormats[i][scalar.Kind-spirv.ScalarInt][components-1]
		}
	}
	return 0
}

func imageFormat(f spirv.ImageFormat) Format {
	if int64(f) < int64(len(imageFormats)) {
		return imageFormats[f]
	}
	return 0
}
