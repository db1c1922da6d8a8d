package texture

import (
	"encoding/binary"
	"image"
	"image/color"
	"image/draw"

	"github.com/sinter/sinter/internal/srgb"
)

// plane is one layer of one level: tightly packed RGBA whose colour is not multiplied by its alpha.
type plane struct {
	Width, Height int
	deep          bool // little-endian 16-bit channels, instead of 8-bit ones
	// other, if set, is a packing that stands in place of either. Such a plane can only be halved.
	other *packing
	Data  []byte
}

// isDeep reports whether a colour model has 16-bit channels.
func isDeep(m color.Model) bool {
	return m == color.Gray16Model || m == color.NRGBA64Model || m == color.RGBA64Model || m == color.Alpha16Model
}

func blank(width, height int, deep bool) plane {
	return plane{deep: deep}.blankOfSize(width, height)
}

// blankOfSize returns a new plane that stores its texels as img does.
func (img plane) blankOfSize(width, height int) plane {
	img.Width, img.Height = width, height
	img.Data = make([]byte, height*img.stride())
	return img
}

func (img plane) stride() int {
	if img.other != nil {
		return img.other.bytes * img.Width
	}
	if img.deep {
		return 8 * img.Width
	}
	return 4 * img.Width
}

// packedPixels returns an image's own memory if that is a plane of 8-bit channels already, or else nil.
func packedPixels(src image.Image) []byte {
	size := src.Bounds().Size()
	switch src := src.(type) {
	case *image.NRGBA:
		if src.Stride == 4*size.X {
			return src.Pix[:src.Stride*size.Y]
		}
	case *image.RGBA:
		if src.Stride == 4*size.X && src.Opaque() {
			return src.Pix[:src.Stride*size.Y]
		}
	}
	return nil
}

// planeOf converts an image. The result may share its memory.
func planeOf(src image.Image, deep bool) plane {
	bounds := src.Bounds()
	if pixels := packedPixels(src); pixels != nil && !deep {
		return plane{Width: bounds.Dx(), Height: bounds.Dy(), Data: pixels}
	}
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
func (img plane) copyQuickly(src image.Image) bool {
	origin := src.Bounds().Min
	stride := img.stride()
	switch src := src.(type) {
	case *image.NRGBA:
		for y := range img.Height {
			copy(img.Data[y*stride:][:stride], src.Pix[src.PixOffset(origin.X, origin.Y+y):])
		}
		return true
	case *image.Paletted:
		var palette [256][4]byte
		for i, c := range src.Palette[:min(len(src.Palette), len(palette))] {
			for j, channel := range srgb.Straight(c) {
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
		return srgb.Unmultiply(src.RGBA64At(x, y).RGBA())
	case *image.RGBA64:
		return srgb.Unmultiply(src.RGBA64At(x, y).RGBA())
	case *image.Gray16:
		return srgb.Unmultiply(src.RGBA64At(x, y).RGBA())
	}
	return srgb.Straight(src.At(x, y))
}

func narrow(channel uint16) byte { return byte((uint32(channel) + 128) / 257) }

// withDepth turns 8-bit channels into deep ones, or 16-bit ones into 8.
func withDepth(data []byte, deep bool) []byte {
	if deep {
		out := make([]byte, 2*len(data))
		for i, v := range data {
			binary.LittleEndian.PutUint16(out[2*i:], 257*uint16(v))
		}
		return out
	}
	out := make([]byte, len(data)/2)
	for i := range out {
		out[i] = narrow(binary.LittleEndian.Uint16(data[2*i:]))
	}
	return out
}
