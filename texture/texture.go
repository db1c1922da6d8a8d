// Package texture turns image files and Go images into what a GPU samples: a
// format and its levels.
//
// [Decode] and [Convert] give an [Image], [Stack] joins several into an array, a
// cube or a volume, and [Image.WithMipmaps] filters one. vulkan.Device.NewTextureOf
// takes the result. [Register] adds a kind of file.
//
// Nothing here changes its input, and a result shares its input's memory wherever
// the bytes are the same. So goroutines may share images, and must not write to them.
//
// The package needs neither a GPU nor cgo.
package texture

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"math"
	"math/bits"
	"slices"

	"github.com/sinter/sinter/vulkan/state"
)

// Image is the content of a texture. Colour is not multiplied by alpha.
type Image struct {
	Kind          state.TextureKind
	Format        state.Format
	Width, Height int
	// Layers counts an array's layers, a cube's faces or a volume's slices.
	Layers int
	// Levels holds each mipmap level from the largest down, half the size of the one
	// before and rounded down: all its layers in order, tightly packed. A volume's
	// slices halve in number too. The levels may stop short of one texel.
	Levels [][]byte
	// Swizzle says which stored channel a shader reads as each of its own.
	Swizzle state.Swizzle
}

// Extent returns the size of a level.
func (img Image) Extent(level int) (width, height, layers int) {
	layers = img.Layers
	if img.Kind == state.Texture3D {
		layers = max(layers>>level, 1)
	}
	return max(img.Width>>level, 1), max(img.Height>>level, 1), layers
}

func (img Image) levelSize(level int) int {
	width, height, layers := img.Extent(level)
	return img.Format.Size(width, height) * layers
}

// Check reports whether the kind, the format, the size and the levels, of which
// there may be none, fit one another.
func (img Image) Check() error {
	switch {
	case img.Kind > state.Texture3D:
		return fmt.Errorf("unknown kind %d", img.Kind)
	case slices.Max(img.Swizzle[:]) > state.AlphaComponent:
		return fmt.Errorf("unknown swizzle %d", img.Swizzle)
	case img.Format.Block().Bytes == 0:
		return fmt.Errorf("format %v is not a texture format that Sinter knows", img.Format)
	case min(img.Width, img.Height, img.Layers) < 1 || max(img.Width, img.Height, img.Layers) > math.MaxInt32:
		return fmt.Errorf("its size is %d by %d by %d", img.Width, img.Height, img.Layers)
	case img.Kind.IsCube() && (img.Width != img.Height || img.Layers%6 != 0):
		return fmt.Errorf("a cube has six square faces, not %d of %d by %d", img.Layers, img.Width, img.Height)
	case img.Kind == state.Texture2D && img.Layers != 1, img.Kind == state.TextureCube && img.Layers != 6:
		return fmt.Errorf("%d layers need an array kind", img.Layers)
	}
	return img.checkLevels()
}

func (img Image) checkLevelCount(levels int) error {
	longest := max(img.Width, img.Height)
	if img.Kind == state.Texture3D {
		longest = max(longest, img.Layers)
	}
	if most := bits.Len(uint(longest)); levels > most {
		return fmt.Errorf("it has %d levels, but its size allows %d", levels, most)
	}
	return nil
}

func (img Image) checkLevels() error {
	if err := img.checkLevelCount(len(img.Levels)); err != nil {
		return err
	}
	for level, data := range img.Levels {
		width, height, layers := img.Extent(level)
		// Nothing this large fits in memory, and counting its bytes could overflow.
		if float64(width)*float64(height)*float64(layers) > 1<<56 {
			return fmt.Errorf("its size is %d by %d by %d", width, height, layers)
		}
		want := img.levelSize(level)
		if len(data) != want {
			return fmt.Errorf("level %d has %d bytes, but %d by %d by %d texels of %v take %d", level, len(data), width, height, layers, img.Format, want)
		}
	}
	return nil
}

// Clone returns an image that shares no memory with img.
func (img Image) Clone() Image {
	img.Levels = slices.Clone(img.Levels)
	for i, data := range img.Levels {
		img.Levels[i] = bytes.Clone(data)
	}
	return img
}

// Convert returns a Go image as one level of RGBA8, or of RGBA16 if it has 16 bits
// a channel. Clone the result if src may change.
func Convert(src image.Image) (Image, error) {
	if src == nil {
		return Image{}, errors.New("the image is nil")
	}
	if err := checkSize(src.Bounds().Dx(), src.Bounds().Dy()); err != nil {
		return Image{}, err
	}
	return planeOf(src, isDeep(src.ColorModel())).image(), nil
}

func rgbaFormat(deep bool) state.Format {
	if deep {
		return state.RGBA16
	}
	return state.RGBA8
}

func (img Image) isDeep() bool { return img.Format == state.RGBA16 }

func isRGBA(format state.Format) bool {
	return format == state.RGBA16 || format.WithSRGB(false) == state.RGBA8
}

// isPlain reports whether the image is RGBA of 8 or 16 bits, stored as shaders read it.
func (img Image) isPlain() bool { return isRGBA(img.Format) && img.Swizzle.IsIdentity() }

// checkContent is Check for an image whose texels are to be read.
func (img Image) checkContent() error {
	if len(img.Levels) == 0 {
		return errNoLevels
	}
	return img.Check()
}

// planes returns a view of each layer of the largest level.
func (img Image) planes() ([]plane, error) {
	if err := img.checkContent(); err != nil {
		return nil, err
	}
	var other *packing
	if !isRGBA(img.Format) {
		other = packings()[img.Format]
		if other == nil {
			return nil, fmt.Errorf("format %v is compressed or holds no colour, so it cannot be filtered here", img.Format)
		}
	}
	planes := make([]plane, 0, img.Layers)
	for data := range slices.Chunk(img.Levels[0], img.Format.Size(img.Width, img.Height)) {
		planes = append(planes, plane{Width: img.Width, Height: img.Height, deep: img.isDeep(), other: other, Data: data})
	}
	return planes, nil
}

func (img plane) image() Image {
	return Image{Format: rgbaFormat(img.deep), Width: img.Width, Height: img.Height, Layers: 1, Levels: [][]byte{img.Data}}
}
