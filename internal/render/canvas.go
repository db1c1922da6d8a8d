package render

import (
	"bytes"
	"fmt"
	"image/png"
	"strconv"
	"strings"

	"github.com/sinter/sinter/internal/atomicfile"
	"github.com/sinter/sinter/vulkan"
)

// Samples is how much to anti-alias. Every Vulkan device can do 4.
const Samples = 4

// Size is a picture's size in pixels. As a flag it is written 1280x800, or 512 for a square.
type Size struct{ Width, Height int }

const maxSide = 8192

// UnmarshalText reads a size from a command line.
func (s *Size) UnmarshalText(text []byte) error {
	width, height, both := strings.Cut(strings.ToLower(string(text)), "x")
	if !both {
		height = width
	}
	s.Width, _ = strconv.Atoi(width)
	s.Height, _ = strconv.Atoi(height)
	if min(s.Width, s.Height) < 1 || max(s.Width, s.Height) > maxSide {
		return fmt.Errorf("got %q; want WIDTHxHEIGHT, each from 1 to %d", text, maxSide)
	}
	return nil
}

// NewCanvas returns an anti-aliased sRGB target, which the caller closes.
func NewCanvas(device *vulkan.Device, size Size) (*vulkan.RenderTarget, error) {
	return device.NewRenderTarget(vulkan.RenderTargetDesc{
		Name: "picture", Width: size.Width, Height: size.Height,
		Colors: []vulkan.Format{vulkan.RGBA8SRGB}, Depth: device.DepthFormat(false), Samples: Samples,
	})
}

// SavePNG writes what a window would show of a canvas, so the picture is opaque.
func SavePNG(path string, canvas *vulkan.RenderTarget) error {
	picture, err := canvas.Color(0).ReadImage()
	if err != nil {
		return err
	}
	for i := 3; i < len(picture.Pix); i += 4 {
		picture.Pix[i] = 255
	}
	var file bytes.Buffer
	if err := png.Encode(&file, picture); err != nil {
		return err
	}
	return atomicfile.Write(path, file.Bytes())
}
