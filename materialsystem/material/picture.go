package material

import (
	"fmt"
	"path"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/sinter/sinter/materialsystem/internal/fault"
	"github.com/sinter/sinter/materialsystem/internal/paths"
	"github.com/sinter/sinter/reflect"
	"github.com/sinter/sinter/spirv"
	"github.com/sinter/sinter/texture"
	"github.com/sinter/sinter/vulkan/state"
)

// textureKindOf returns the kind of a type of texture, and whether colour images can fill it.
func textureKindOf(t *reflect.Type) (kind state.TextureKind, takesImages bool) {
	takesImages = t.Scalar.IsFloat() && !t.Image.Multisampled && !t.Image.Depth
	switch dim := t.Image.Dim; {
	case dim == spirv.Dim2D && t.Image.Arrayed:
		return state.TextureArray, takesImages
	case dim == spirv.Dim2D:
		return state.Texture2D, takesImages
	case dim == spirv.DimCube && t.Image.Arrayed:
		return state.TextureCubeArray, takesImages
	case dim == spirv.DimCube:
		return state.TextureCube, takesImages
	}
	return state.Texture3D, takesImages && t.Image.Dim == spirv.Dim3D
}

// Picture is the content of a texture, not yet decoded. It never changes, and
// its methods may be called concurrently.
type Picture struct {
	// Key is equal for equal pixels, kind and settings, whatever the files' names.
	Key [16]byte
	// Name is the first file's path, or the built-in name.
	Name                  string
	Kind                  state.TextureKind
	Width, Height, Layers int
	SRGB, Mipmaps         bool

	images []*imageSource
	// content identifies the images alone.
	content  hash
	hasAlpha bool
	// isNormalMap is set if the shader expects 128 for zero, and some image is signed.
	isNormalMap bool
	handling    alphaHandling
	// param and at say who named the images.
	param string
	at    fault.Place
}

// Pixels is [Picture.PixelsFor] a device that can filter everything, or if deep is
// not set, everything but RGBA16.
func (p *Picture) Pixels(deep bool) (texture.Image, error) {
	return p.PixelsFor(func(format state.Format) bool { return deep || format != state.RGBA16 })
}

// PixelsFor decodes the picture, anew on each call, and filters the mipmaps of one
// that has none and is not compressed. An uncompressed format that a device cannot
// filter gives way to the nearest that it can.
// The result may share memory with the picture, so it must not be changed.
func (p *Picture) PixelsFor(canFilter func(state.Format) bool) (texture.Image, error) {
	img, err := p.decode(canFilter)
	switch {
	case err != nil:
		return texture.Image{}, err
	case p.makesMipmaps(img):
		return img.WithMipmaps(p.handling.meaning, 0)
	case len(img.Levels) == 1 && !img.Format.IsCompressed():
		return img.WithMipmaps(p.handling.meaning, 1) // invisible texels still take their neighbours' colour
	}
	return img, nil
}

// decode returns the levels that the images bring, with the alpha that shaders are to read.
func (p *Picture) decode(canFilter func(state.Format) bool) (texture.Image, error) {
	layers := make([]texture.Image, len(p.images))
	for i, source := range p.images {
		layer, err := source.decode()
		if err != nil {
			return texture.Image{}, err
		}
		if !p.Mipmaps {
			layer.Levels = layer.Levels[:1]
		}
		layers[i] = p.interpret(layer)
	}
	img, err := texture.Stack(p.Kind, p.formatFor(layers, canFilter), layers...)
	if err != nil {
		return texture.Image{}, p.at.Errorf("%s: %s: %w", p.param, p.Name, err)
	}
	channel := texture.A
	switch source := p.handling.source; {
	case source.detect:
		channel, err = img.OpacityChannel()
	case source.channel != AutoChannel:
		channel = texture.Channel(source.channel - RedChannel)
	}
	if err != nil {
		return texture.Image{}, p.at.Errorf(`%s: %s: %w, so it gives no opacity; save it with alpha or in grey, or choose a channel, as in { file = %q, channel = "r" }`,
			p.param, p.Name, err, path.Base(p.Name))
	}
	return img.WithAlphaFrom(channel)
}

// verifyAsWhole makes a check of the picture's images find the faults that only
// their use shows, such as an opacity map that holds no opacity.
func (p *Picture) verifyAsWhole() {
	first := *p.images[0]
	first.version = p.Key
	first.whole = p
	p.images[0] = &first
}

// with returns the picture with its alpha handled in some way.
func (p *Picture) with(handling alphaHandling) *Picture {
	next := *p
	next.handling = handling
	settings := []byte{
		byte(p.Kind), flagByte(p.SRGB), flagByte(p.Mipmaps), flagByte(p.isNormalMap),
		flagByte(handling.source.detect), byte(handling.source.channel), byte(handling.meaning),
	}
	next.Key = xxh3.Hash128(append(settings, p.content[:]...)).Bytes()
	return &next
}

// newPicture checks that images can fill a texture.
func newPicture(param *Param, images []*imageSource, srgb, mipmaps bool, source alphaSource) (*Picture, error) {
	t := param.Type
	first := images[0]
	p := &Picture{Name: first.name, Width: first.header.Width, Height: first.header.Height, SRGB: srgb}
	p.Kind, _ = textureKindOf(t)
	if len(images) == 1 && first.builtin {
		p.SRGB = false
		if p.Kind.IsCube() {
			images = slices.Repeat(images, 6)
		}
	}
	p.images = images
	for _, s := range images {
		if err := checkKind(t, p.Kind, s); err != nil {
			return nil, err
		}
		p.Layers += s.header.Layers
	}
	p.Mipmaps = mipmaps && (p.Width*p.Height > 1 || p.Kind == state.Texture3D && p.Layers > 1)
	switch {
	case p.Kind == state.Texture2D && p.Layers != 1:
		return nil, fmt.Errorf("a %v takes one image, not %d; write file = \"NAME.png\"", t, p.Layers)
	case p.Kind == state.TextureCube && p.Layers != 6, p.Kind == state.TextureCubeArray && p.Layers%6 != 0:
		return nil, fmt.Errorf("a %v takes six images a cube, not %d; give a KTX2 or DDS cube map, or write faces = [+X, -X, +Y, -Y, +Z, -Z]", t, p.Layers)
	case p.Kind.IsCube() && p.Width != p.Height:
		return nil, fmt.Errorf("a cube's faces are square, and %s is %d by %d", p.Name, p.Width, p.Height)
	case p.Layers*p.Width*p.Height > texture.MaxPixels:
		return nil, fmt.Errorf("%d images of %d by %d are over the limit of %d pixels", p.Layers, p.Width, p.Height, texture.MaxPixels)
	}
	key := make([]byte, 0, 64)
	for _, s := range images {
		if s.header.Width != p.Width || s.header.Height != p.Height {
			return nil, fmt.Errorf("%s is %d by %d and %s is %d by %d; make them one size", p.Name, p.Width, p.Height, s.name, s.header.Width, s.header.Height)
		}
		key = append(key, s.version[:]...)
		p.hasAlpha = p.hasAlpha || s.header.MayHaveAlpha
		p.isNormalMap = p.isNormalMap || s.header.Format.Numeric() == state.SNORM && param.isNormalMap()
	}
	p.content = xxh3.Hash128(key).Bytes()
	p = p.with(alphaHandling{source: source})
	return p, p.checkFormats()
}

// isNormalMap reports whether a texture's default is the flat normal, by any of its names.
func (p *Param) isNormalMap() bool {
	name, _ := p.Default.(string)
	return slices.Equal(paths.BuiltinTexel(name), paths.BuiltinTexel("flat-normal"))
}

func flagByte(flag bool) byte {
	if flag {
		return 1
	}
	return 0
}
