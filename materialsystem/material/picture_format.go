package material

import (
	"fmt"
	"slices"

	"github.com/sinter/sinter/reflect"
	"github.com/sinter/sinter/texture"
	"github.com/sinter/sinter/vulkan/state"
)

// checkKind refuses a file whose own arrangement of layers is not the sampler's.
// Plain images and arrays can be the layers of anything.
func checkKind(t *reflect.Type, kind state.TextureKind, s *imageSource) error {
	switch own := s.header.Kind; {
	case own.IsCube() && !kind.IsCube():
		return fmt.Errorf("%s is a cube map, which a %v cannot take; declare a samplerCube", s.name, t)
	case s.header.Layers == 1:
	case own == state.Texture3D && kind != state.Texture3D:
		return fmt.Errorf("%s is a volume of %d slices, which a %v cannot take; declare a sampler3D", s.name, s.header.Layers, t)
	case own == state.TextureArray && kind == state.Texture2D:
		return fmt.Errorf("%s is an array of %d layers, which a %v cannot take; declare a sampler2DArray", s.name, s.header.Layers, t)
	case own == state.TextureCubeArray && kind == state.TextureCube && s.header.Layers > 6:
		return fmt.Errorf("%s is an array of %d cubes, which a %v cannot take; declare a samplerCubeArray", s.name, s.header.Layers/6, t)
	}
	return nil
}

// checkFormats refuses images that cannot be sampled as the picture asks, on any device.
func (p *Picture) checkFormats() error {
	first := p.images[0]
	for _, s := range p.images {
		format := s.header.Format
		_, isReadable := texture.PlainFormat(format)
		_, areReadable := texture.PlainFormat(format, first.header.Format)
		switch {
		case !isReadable && !format.IsCompressed():
			return fmt.Errorf("%s is %v, which holds no colours; save it as UNORM, SNORM or floats of up to 32 bits", s.name, format)
		case !areReadable && format.WithSRGB(false) != first.header.Format.WithSRGB(false):
			return fmt.Errorf("%s is %v and %s is %v; give them one format", first.name, first.header.Format, s.name, format)
		case !isReadable && p.isSRGBIn(format) && p.handling.source.channel != AutoChannel:
			return fmt.Errorf("%s is compressed and read as sRGB, so no colour channel can be its alpha; remove channel, or set srgb = false", s.name)
		}
	}
	return nil
}

// isSRGBIn reports whether the picture is sRGB if it has some format. Floats and signed numbers never are.
func (p *Picture) isSRGBIn(format state.Format) bool {
	return p.SRGB && format.WithSRGB(false).Numeric() == state.UNORM
}

// interpret returns an image as its declaration means it.
func (p *Picture) interpret(img texture.Image) texture.Image {
	if p.isNormalMap {
		img = img.Unsigned()
	}
	if p.SRGB && img.Format.Channels() == 1 && img.Swizzle.IsIdentity() { // a grey, as in a PNG
		img.Swizzle = state.Swizzle{state.RedComponent, state.RedComponent, state.RedComponent, state.OneComponent}
	}
	return img
}

// formatFor returns the images' own format wherever that serves, and otherwise the nearest that does.
func (p *Picture) formatFor(images []texture.Image, canFilter func(state.Format) bool) state.Format {
	first := images[0]
	own := first.Format.WithSRGB(p.SRGB)
	var formats []state.Format
	for _, img := range images {
		formats = append(formats, img.Format)
	}
	plain, canConvert := texture.PlainFormat(formats...)
	if !canConvert {
		return own
	}
	isUnsigned := plain == state.RGBA8 || plain == state.RGBA16
	isSRGB := p.SRGB && isUnsigned
	differs := func(img texture.Image) bool {
		return img.Format.WithSRGB(p.SRGB) != own || img.Swizzle != first.Swizzle
	}
	switch {
	case slices.ContainsFunc(images, differs):
	case isSRGB && (own.Numeric() != state.SRGB || p.handling.source != alphaSource{}):
	case own.IsCompressed(): // and a device that lacks it says so
		return own
	case isSRGB && own.Channels() > 1 && !first.Swizzle.IsIdentity(): // it may move alpha, which is linear
	case isUnsigned && p.handling.meaning != texture.Data && p.makesMipmaps(first):
	case canFilter(own):
		return own
	}
	// Every device can filter RGBA8 and RGBA16F.
	switch {
	case isSRGB:
		return state.RGBA8SRGB
	case canFilter(plain):
		return plain
	case isUnsigned:
		return state.RGBA8
	}
	return state.RGBA16F
}

// makesMipmaps reports whether an image gets levels that it did not bring.
func (p *Picture) makesMipmaps(img texture.Image) bool {
	return p.Mipmaps && len(img.Levels) == 1 && !img.Format.IsCompressed()
}
