// Package texels turns images into the RGBA data that a GPU samples.
package texels

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	_ "image/png" // for image.Decode
)

// Limits on a texture.
const (
	MaxSide   = 16384
	MaxLayers = 2048
	MaxPixels = 1 << 28
	// densest is above the pixels per byte of any whole PNG (8,256) or JPEG.
	densest = 10000
)

// Image is tightly packed RGBA whose colour is not multiplied by its alpha.
type Image struct {
	Width, Height int
	Deep          bool // little-endian 16-bit channels, instead of 8-bit ones
	Data          []byte
}

// CheckSize refuses an image that is empty or past the limits.
func CheckSize(width, height int) error {
	switch {
	case width < 1 || height < 1:
		return errors.New("the image has no pixels")
	case width > MaxSide || height > MaxSide:
		return fmt.Errorf("the image is %d by %d pixels, over the limit of %d a side", width, height, MaxSide)
	}
	return nil
}

// Measure reads a file's header and checks the size that it claims.
func Measure(file []byte) (image.Config, error) {
	config, _, err := image.DecodeConfig(bytes.NewReader(file))
	switch {
	case errors.Is(err, image.ErrFormat):
		return config, errors.New("not a PNG or JPEG image")
	case err != nil:
		return config, damaged(err)
	}
	if err := CheckSize(config.Width, config.Height); err != nil {
		return config, err
	}
	if config.Width*config.Height/densest > len(file) {
		return config, fmt.Errorf("the image is cut off: %d bytes cannot hold %d by %d pixels", len(file), config.Width, config.Height)
	}
	if orientationOf(file).transposed {
		config.Width, config.Height = config.Height, config.Width
	}
	return config, nil
}

func damaged(err error) error {
	if _, ok := errors.AsType[jpeg.UnsupportedError](err); ok {
		return fmt.Errorf("%w; save it again as an ordinary JPEG or a PNG", err)
	}
	return fmt.Errorf("the image is damaged or cut off: %w", err)
}

// Decode decodes a file that Measure has accepted, and turns a photograph upright.
func Decode(file []byte, deep bool) (Image, error) {
	img, _, err := image.Decode(bytes.NewReader(file))
	if err != nil {
		return Image{}, damaged(err)
	}
	return orientationOf(file).apply(From(img, deep)), nil
}

// Verify finds the faults that Decode would, without converting the pixels.
func Verify(file []byte) error {
	if _, _, err := image.Decode(bytes.NewReader(file)); err != nil {
		return damaged(err)
	}
	return nil
}

// IsDeep reports whether a colour model has 16-bit channels.
func IsDeep(m color.Model) bool {
	return m == color.Gray16Model || m == color.NRGBA64Model || m == color.RGBA64Model || m == color.Alpha16Model
}

func blank(width, height int, deep bool) Image {
	img := Image{Width: width, Height: height, Deep: deep}
	img.Data = make([]byte, height*img.stride())
	return img
}

func (img Image) stride() int {
	if img.Deep {
		return 8 * img.Width
	}
	return 4 * img.Width
}

// From copies an image.
func From(src image.Image, deep bool) Image {
	bounds := src.Bounds()
	out := blank(bounds.Dx(), bounds.Dy(), deep)
	if !deep && out.copyQuickly(src) {
		return out
	}
	data := out.Data[:0]
	for y := bounds.Min.Y; y < bounds.Max.Y; y++ {
		for x := bounds.Min.X; x < bounds.Max.X; x++ {
			for _, channel := range straightAt(src, x, y) {
				if deep {
					data = binary.LittleEndian.AppendUint16(data, channel)
				} else {
					data = append(data, narrow(channel))
				}
			}
		}
	}
	return out
}

// copyQuickly handles what the 8-bit decoders produce.
func (img Image) copyQuickly(src image.Image) bool {
	origin, stride := src.Bounds().Min, img.stride()
	switch src := src.(type) {
	case *image.NRGBA:
		for y := range img.Height {
			copy(img.Data[y*stride:][:stride], src.Pix[src.PixOffset(origin.X, origin.Y+y):])
		}
		return true
	case *image.Paletted:
		var palette [256][4]byte
		for i, c := range src.Palette[:min(len(src.Palette), len(palette))] {
			for j, channel := range Straight(c) {
				palette[i][j] = narrow(channel)
			}
		}
		for y := range img.Height {
			for x, index := range src.Pix[src.PixOffset(origin.X, origin.Y+y):][:img.Width] {
				*(*[4]byte)(img.Data[y*stride+4*x:]) = palette[index]
			}
		}
		return true
	case *image.RGBA:
		if !src.Opaque() {
			return false
		}
	case *image.YCbCr, *image.Gray, *image.CMYK:
	default:
		return false
	}
	// The image is opaque, so premultiplying changes nothing.
	dst := &image.RGBA{Pix: img.Data, Stride: stride, Rect: image.Rect(0, 0, img.Width, img.Height)}
	draw.Draw(dst, dst.Rect, src, origin, draw.Src)
	return true
}

func straightAt(src image.Image, x, y int) [4]uint16 {
	switch src := src.(type) {
	case *image.NRGBA64:
		c := src.NRGBA64At(x, y)
		return [4]uint16{c.R, c.G, c.B, c.A}
	case *image.RGBA:
		return unmultiply(src.RGBA64At(x, y).RGBA())
	case *image.RGBA64:
		return unmultiply(src.RGBA64At(x, y).RGBA())
	case *image.Gray16:
		return unmultiply(src.RGBA64At(x, y).RGBA())
	}
	return Straight(src.At(x, y))
}

// Straight returns a colour's channels, not multiplied by its alpha. Unlike
// color.NRGBA64Model it keeps the colour of a transparent color.NRGBA.
func Straight(c color.Color) [4]uint16 {
	switch c := c.(type) {
	case color.NRGBA:
		return [4]uint16{257 * uint16(c.R), 257 * uint16(c.G), 257 * uint16(c.B), 257 * uint16(c.A)}
	case color.NRGBA64:
		return [4]uint16{c.R, c.G, c.B, c.A}
	}
	return unmultiply(c.RGBA())
}

func unmultiply(r, g, b, a uint32) [4]uint16 {
	if a == 0 {
		return [4]uint16{}
	}
	scale := func(c uint32) uint16 { return uint16((min(c, a)*0xffff + a/2) / a) }
	return [4]uint16{scale(r), scale(g), scale(b), uint16(a)}
}

func narrow(channel uint16) byte { return byte((uint32(channel) + 128) / 257) }

// WithDepth returns a copy of img with 16-bit or 8-bit channels.
func (img Image) WithDepth(deep bool) Image {
	if img.Deep == deep {
		img.Data = bytes.Clone(img.Data)
		return img
	}
	out := blank(img.Width, img.Height, deep)
	for i := range min(len(img.Data), len(out.Data)) {
		if deep {
			out.Data[2*i], out.Data[2*i+1] = img.Data[i], img.Data[i]
		} else {
			out.Data[i] = narrow(binary.LittleEndian.Uint16(img.Data[2*i:]))
		}
	}
	return out
}
