package render

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"image/png"
	"strconv"
	"strings"

	"github.com/sinter/sinter/internal/atomicfile"
	"github.com/sinter/sinter/internal/srgb"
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

// NewCanvas returns an anti-aliased target for [SavePNG], which the caller closes.
func NewCanvas(device *vulkan.Device, size Size) (*vulkan.RenderTarget, error) {
	// GPUs only approximate the sRGB curve, so a colour would often be saved one
	// level off. Where the device allows, keep linear values and encode them here.
	desc := vulkan.RenderTargetDesc{
		Name: "picture", Width: size.Width, Height: size.Height,
		Colors: []vulkan.Format{vulkan.RGBA16}, Depth: device.DepthFormat(false), Samples: Samples,
	}
	canvas, err := device.NewRenderTarget(desc)
	if _, unsupported := errors.AsType[*vulkan.UnsupportedError](err); unsupported {
		desc.Colors = []vulkan.Format{vulkan.RGBA8SRGB}
		return device.NewRenderTarget(desc)
	}
	return canvas, err
}

// ReadPicture returns what a window would show of a canvas: an opaque sRGB picture.
func ReadPicture(canvas *vulkan.RenderTarget) (*image.RGBA, error) {
	pixels, err := readSRGB(canvas.Color(0))
	if err != nil {
		return nil, err
	}
	// Custom blending, alpha_to_coverage and users' own templates may leave any
	// alpha, which a window ignores.
	for i := 3; i < len(pixels); i += 4 {
		pixels[i] = 255
	}
	width, height := canvas.Size()
	return &image.RGBA{Pix: pixels, Stride: 4 * width, Rect: image.Rect(0, 0, width, height)}, nil
}

func readSRGB(color *vulkan.Texture) ([]byte, error) {
	if color.Format() == vulkan.RGBA16 {
		pixels, err := color.Read(0)
		return encodeSRGB(pixels), err
	}
	stored, err := color.ReadImage()
	if err != nil {
		return nil, err
	}
	return stored.Pix, nil
}

// SavePNG writes a canvas as [ReadPicture] gives it.
func SavePNG(path string, canvas *vulkan.RenderTarget) error {
	picture, err := ReadPicture(canvas)
	if err != nil {
		return err
	}
	var file bytes.Buffer
	if err := png.Encode(&file, picture); err != nil {
		return err
	}
	return atomicfile.Write(path, file.Bytes())
}

// encodeSRGB turns 16-bit linear values into 8-bit sRGB ones, in place.
func encodeSRGB(data []byte) []byte {
	table := &srgb.Lookup().Encoded
	for i := range len(data) / 2 {
		data[i] = table[binary.NativeEndian.Uint16(data[2*i:])]
	}
	return data[:len(data)/2]
}
