package reflect

import (
	"github.com/sinter/sinter/spirv"
	"github.com/sinter/sinter/vulkan/state"
)

// Format is a VkFormat. Zero is VK_FORMAT_UNDEFINED.
type Format = state.Format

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
