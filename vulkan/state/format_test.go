package state

import "testing"

func TestNamedFormatsHaveVulkansNumbers(t *testing.T) {
	for format, want := range map[Format]string{
		R8:          "R8_UNORM",
		RG8:         "R8G8_UNORM",
		RGBA8:       "R8G8B8A8_UNORM",
		RGBA8SRGB:   "R8G8B8A8_SRGB",
		RGBA8Signed: "R8G8B8A8_SNORM",
		RGBA8Uint:   "R8G8B8A8_UINT",
		BGRA8:       "B8G8R8A8_UNORM",
		BGRA8SRGB:   "B8G8R8A8_SRGB",
		RGBA16:      "R16G16B16A16_UNORM",
		RGBA16Uint:  "R16G16B16A16_UINT",
		R16F:        "R16_SFLOAT",
		RG16F:       "R16G16_SFLOAT",
		RGBA16F:     "R16G16B16A16_SFLOAT",
		R32Uint:     "R32_UINT",
		R32F:        "R32_SFLOAT",
		RG32F:       "R32G32_SFLOAT",
		RGB32F:      "R32G32B32_SFLOAT",
		RGBA32F:     "R32G32B32A32_SFLOAT",
		D16:         "D16_UNORM",
		D32F:        "D32_SFLOAT",
		D24S8:       "D24_UNORM_S8_UINT",
		D32FS8:      "D32_SFLOAT_S8_UINT",
		s8:          "S8_UINT",
		d16S8:       "D16_UNORM_S8_UINT",
	} {
		if format.String() != want {
			t.Errorf("%d is %v, want %s", format, format, want)
		}
	}
}

func TestSizesAndTwins(t *testing.T) {
	const bc7, bc7SRGB, astc10x5, unknown Format = 145, 146, 173, 1000156000
	for format, want := range map[Format]int{RGBA8: 264, bc7: 96, astc10x5: 64, D32FS8: 264, unknown: 0} {
		if got := format.Size(11, 6); got != want {
			t.Errorf("11 by 6 of %v take %d bytes, want %d", format, got, want)
		}
	}
	for linear, srgb := range map[Format]Format{RGBA8: RGBA8SRGB, bc7: bc7SRGB, RGBA16: RGBA16, RGBA16F: RGBA16F, unknown: unknown} {
		if linear.WithSRGB(true) != srgb || srgb.WithSRGB(true) != srgb || srgb.WithSRGB(false) != linear {
			t.Errorf("%v and %v are not twins", linear, srgb)
		}
	}
}
