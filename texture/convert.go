package texture

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/sinter/sinter/vulkan/state"
)

// PlainFormat returns the least of RGBA8, RGBA16, RGBA16F and RGBA32F that holds the
// texels of all of some formats. It reports false if this package cannot read one
// of them: integers, depths, and compressed formats but BC4, BC5 and EAC.
func PlainFormat(formats ...state.Format) (plain state.Format, ok bool) {
	widest, hasFloats := 0, false
	for _, format := range formats {
		p := packings()[decompressedFormat(format)]
		if p == nil {
			return 0, false
		}
		widest = max(widest, p.widest())
		hasFloats = hasFloats || p.numeric != state.UNORM
	}
	switch {
	case widest > 16:
		return state.RGBA32F, true
	case hasFloats:
		return state.RGBA16F, true
	}
	return rgbaFormat(widest > 8), true
}

// WithFormat returns an image with all its levels in another format. Only the way
// of storing numbers is converted: the format says whether they are sRGB. So any
// image can take its own format's sRGB or linear twin, and one that has a
// [PlainFormat] can take any uncompressed format that has one too.
//
// The Swizzle is applied to texels that are converted, and to RGBA8 and RGBA16.
func (img Image) WithFormat(format state.Format) (Image, error) {
	if err := img.Check(); err != nil {
		return Image{}, err
	}
	out := img
	out.Format = format
	if img.Format.WithSRGB(false) == format.WithSRGB(false) && (img.Swizzle.IsIdentity() || !isRGBA(format)) {
		return out, nil
	}
	from, to := packings()[decompressedFormat(img.Format)], packings()[format]
	if from == nil || to == nil {
		return Image{}, fmt.Errorf("format %v cannot be converted to %v", img.Format, format)
	}
	out.Swizzle = state.Swizzle{}
	out.Levels = nil
	if err := out.checkLimits(); err != nil {
		return Image{}, err
	}
	for level, data := range img.Levels {
		if img.Format.IsCompressed() {
			data = img.decompress(level)
		}
		if img.isPlain() && isRGBA(format) {
			data = withDepth(data, out.isDeep())
		} else {
			data = repack(data, from, to, img.Swizzle)
		}
		out.Levels = append(out.Levels, data)
	}
	return out, nil
}

// Unsigned returns an image of a signed format, such as BC5_SNORM, in the unsigned
// one, with -1 to 1 moved to 0 to 1 as a normal map stores it. A compressed image
// stays compressed, and loses nothing. Any other image is returned as it is.
func (img Image) Unsigned() Image {
	if img.Format.Numeric() != state.SNORM {
		return img
	}
	img.Format-- // Vulkan lists each signed format after its unsigned one
	signs := signBits(img.Format)
	img = img.Clone()
	for _, data := range img.Levels {
		for block := range slices.Chunk(data, len(signs)) {
			for i := range block {
				block[i] ^= signs[i]
			}
		}
	}
	return img
}

// signBits returns the bits of a texel or block that are signs in a format's signed
// twin. Flipping a sign adds half the range.
func signBits(format state.Format) []byte {
	switch format {
	case state.BC4, state.BC5:
		return []byte{0x80, 0x80, 7: 0} // the two ends of a channel's scale
	case eacR11, eacRG11:
		return []byte{0x80, 7: 0} // a channel's base
	}
	p := packings()[format]
	signs := make([]byte, p.bytes)
	for _, f := range p.fields {
		if top := f.shift + f.bits - 1; f.bits > 0 {
			signs[top/8] |= 1 << (top % 8)
		}
	}
	return signs
}

// Stack makes some images, which are of one size, the layers of a new one in a
// format that each can take by [Image.WithFormat]. It has the levels that all of them
// have, or only the largest if slices become a volume or a volume becomes layers.
func Stack(kind state.TextureKind, format state.Format, images ...Image) (Image, error) {
	if len(images) == 0 {
		return Image{}, errors.New("there are no images to stack")
	}
	out := Image{Kind: kind, Format: format, Width: images[0].Width, Height: images[0].Height}
	levels := len(images[0].Levels)
	for _, img := range images {
		if img.Width != out.Width || img.Height != out.Height {
			return Image{}, fmt.Errorf("one image is %d by %d and another is %d by %d; make them one size", out.Width, out.Height, img.Width, img.Height)
		}
		out.Layers += img.Layers
		levels = min(levels, len(img.Levels))
	}
	if err := out.checkLimits(); err != nil {
		return Image{}, err
	}
	if levels == 0 {
		return Image{}, errNoLevels
	}
	isVolume := func(img Image) bool { return img.Kind == state.Texture3D && img.Layers > 1 }
	keepsVolume := len(images) == 1 && isVolume(images[0]) && isVolume(out)
	if !keepsVolume && (isVolume(out) || slices.ContainsFunc(images, isVolume)) {
		levels = 1
	}
	parts := make([][][]byte, levels)
	for i, img := range images {
		img.Levels = img.Levels[:levels]
		converted, err := img.WithFormat(format)
		if err != nil {
			return Image{}, err
		}
		if i > 0 && converted.Swizzle != out.Swizzle {
			return Image{}, errors.New("the images have different swizzles; save them alike")
		}
		out.Swizzle = converted.Swizzle
		for level, data := range converted.Levels {
			parts[level] = append(parts[level], data)
		}
	}
	for _, layers := range parts {
		out.Levels = append(out.Levels, joinBytes(layers))
	}
	return out, nil
}

// joinBytes copies nothing if there is only one part.
func joinBytes(parts [][]byte) []byte {
	if len(parts) == 1 {
		return parts[0]
	}
	return bytes.Join(parts, nil)
}
