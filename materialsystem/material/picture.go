package material

import (
	"errors"
	"fmt"
	"image"
	"path"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/sinter/sinter/materialsystem/internal/texels"
	"github.com/sinter/sinter/reflect"
	"github.com/sinter/sinter/spirv"
)

// Shape says how a picture's layers are arranged.
type Shape uint8

// The shapes, with the values of vulkan.TextureKind. A cube's six layers are +X,
// -X, +Y, -Y, +Z and -Z.
const (
	Flat Shape = iota
	Array
	Cube
	CubeArray
	Volume
)

// shapeOf returns the shape for a type of texture, if colour images can fill it.
func shapeOf(t *reflect.Type) (Shape, bool) {
	shape := Flat
	if t.Image.Arrayed {
		shape = Array
	}
	ok := t.Scalar.IsFloat() && !t.Image.Multisampled && !t.Image.Depth
	switch t.Image.Dim {
	case spirv.Dim2D:
		return shape, ok
	case spirv.DimCube:
		return shape + Cube, ok
	}
	return Volume, ok && t.Image.Dim == spirv.Dim3D
}

// Picture is the content of a texture, not yet decoded. It never changes, and
// its methods may be called concurrently.
type Picture struct {
	// Key is equal for equal pixels, shape and settings, whatever the files' names.
	Key [16]byte
	// Name is the first file's path, or the built-in name.
	Name                  string
	Shape                 Shape
	Width, Height, Layers int
	SRGB, Mipmaps         bool

	images []*imageSource
	// content identifies the images alone.
	content  hash
	hasAlpha bool
	handling alphaHandling
	// param and at say who named the images.
	param string
	at    place
}

// Pixels is a picture as a GPU takes it: RGBA, with alpha not premultiplied.
type Pixels struct {
	// Format is R8G8B8A8_UNORM, R8G8B8A8_SRGB or R16G16B16A16_UNORM.
	Format reflect.Format
	// Levels holds each mipmap level from the largest down, half the size of the
	// one before and rounded down: all its layers in order, tightly packed. A
	// volume's slices halve in number too. A cut-out's levels may stop short of one texel.
	Levels [][]byte
}

// Vulkan's numbers for the formats of [Pixels].
const (
	formatRGBA8  reflect.Format = 37
	formatSRGBA8 reflect.Format = 43
	formatRGBA16 reflect.Format = 91
)

// Pixels decodes the picture and filters its mipmaps, anew on each call. If deep
// is set, linear 16-bit images keep their precision; not every device can sample those.
func (p *Picture) Pixels(deep bool) (*Pixels, error) {
	deep = deep && !p.SRGB && slices.ContainsFunc(p.images, func(s *imageSource) bool { return s.deep })
	out := &Pixels{Format: formatRGBA8}
	if p.SRGB {
		out.Format = formatSRGBA8
	} else if deep {
		out.Format = formatRGBA16
	}
	images, err := p.decode(deep)
	if err != nil {
		return nil, err
	}
	out.Levels = texels.Filter{SRGB: p.SRGB, Alpha: p.handling.meaning, Volume: p.Shape == Volume, NoMipmaps: !p.Mipmaps}.Levels(images)
	return out, nil
}

// decode returns the images, each with the alpha that shaders are to read.
func (p *Picture) decode(deep bool) ([]texels.Image, error) {
	images := make([]texels.Image, len(p.images))
	var err error
	for i, source := range p.images {
		images[i], err = source.decode(deep)
		if err != nil {
			return nil, err
		}
	}
	channel := texels.A
	switch source := p.handling.source; {
	case source.detect:
		channel, err = texels.OpacityChannel(images)
	case source.channel != AutoChannel:
		channel = texels.Channel(source.channel - RedChannel)
	}
	if err != nil {
		return nil, p.at.errorf(`%s: %s: %w, so it gives no opacity; save it with alpha or in grey, or choose a channel, as in { file = %q, channel = "r" }`,
			p.param, p.Name, err, path.Base(p.Name))
	}
	for _, img := range images {
		img.CopyToAlpha(channel)
	}
	return images, nil
}

// verifyAsWhole makes a check of the picture's images find the faults that only
// their use shows, such as an opacity map that holds no opacity.
func (p *Picture) verifyAsWhole() {
	first := *p.images[0]
	first.version, first.whole = p.Key, p
	p.images[0] = &first
}

// with returns the picture with its alpha handled in some way.
func (p *Picture) with(handling alphaHandling) *Picture {
	next := *p
	next.handling = handling
	settings := []byte{
		byte(p.Shape), flagByte(p.SRGB), flagByte(p.Mipmaps),
		flagByte(handling.source.detect), byte(handling.source.channel), byte(handling.meaning),
	}
	next.Key = xxh3.Hash128(append(settings, p.content[:]...)).Bytes()
	return &next
}

// imageSource is an image file, or pixels that were given.
type imageSource struct {
	name          string
	version       hash
	width, height int
	deep, builtin bool
	hasAlpha      bool // or may have, until a file is decoded
	file          []byte
	pixels        texels.Image
	// whole, if set, is the picture that it stands for in a check.
	whole *Picture
}

func (s *imageSource) decode(deep bool) (texels.Image, error) {
	if s.file == nil {
		return s.pixels.WithDepth(deep), nil
	}
	img, err := texels.Decode(s.file, deep)
	if err != nil {
		return img, &Error{File: s.name, Err: err}
	}
	return img, nil
}

func (s *imageSource) verify() error {
	if s.whole != nil {
		_, err := s.whole.decode(false)
		return err
	}
	if s.file == nil {
		return nil
	}
	if err := texels.Verify(s.file); err != nil {
		return &Error{File: s.name, Err: err}
	}
	return nil
}

func builtinImages() []string { return []string{"white", "black", "flat-normal"} }

// builtinTexel returns the one texel of a built-in image, or nil.
func builtinTexel(name string) []byte {
	switch name {
	case "white":
		return []byte{255, 255, 255, 255}
	case "black":
		return []byte{0, 0, 0, 255}
	case "flat-normal", "flat_normal", "normal":
		return []byte{128, 128, 255, 255}
	}
	return nil
}

func pixelSource(name string, img texels.Image) *imageSource {
	version := xxh3.Hash128Seed(img.Data, uint64(img.Width)<<32|uint64(img.Height)).Bytes()
	return &imageSource{name: name, version: version, width: img.Width, height: img.Height, deep: img.Deep, hasAlpha: !img.Opaque(), pixels: img}
}

func imageValue(img image.Image) (*imageSource, error) {
	if img == nil {
		return nil, errors.New("the image is nil")
	}
	if err := texels.CheckSize(img.Bounds().Dx(), img.Bounds().Dy()); err != nil {
		return nil, err
	}
	return pixelSource("image", texels.From(img, texels.IsDeep(img.ColorModel()))), nil
}

func (l *Loader) image(name string, d *deps) (*imageSource, error) {
	return l.images.get(name, d, func(d *deps) (*imageSource, error) {
		if texel := builtinTexel(name); texel != nil {
			s := pixelSource(name, texels.Image{Width: 1, Height: 1, Data: texel})
			s.builtin = true
			return s, nil
		}
		f := l.read(cleanPath(name), d)
		if f.err != nil {
			return nil, f.err
		}
		config, err := texels.Measure(f.data)
		if err != nil {
			return nil, &readError{name: f.name, err: err}
		}
		return &imageSource{
			name: f.name, version: f.version, width: config.Width, height: config.Height, file: f.data,
			deep: texels.IsDeep(config.ColorModel), hasAlpha: texels.MayHaveAlpha(f.data, config.ColorModel),
		}, nil
	})
}

// newPicture checks that images can fill a type of texture.
func newPicture(t *reflect.Type, images []*imageSource, srgb, mipmaps bool, source alphaSource) (*Picture, error) {
	first := images[0]
	p := &Picture{Name: first.name, Width: first.width, Height: first.height}
	p.Shape, _ = shapeOf(t)
	isCube := p.Shape == Cube || p.Shape == CubeArray
	if len(images) == 1 && first.builtin {
		if srgb = false; isCube {
			images = slices.Repeat(images, 6)
		}
	}
	p.images, p.Layers = images, len(images)
	p.SRGB, p.Mipmaps = srgb, mipmaps && (p.Width*p.Height > 1 || p.Shape == Volume && p.Layers > 1)
	switch {
	case p.Shape == Flat && p.Layers != 1:
		return nil, fmt.Errorf("a %v takes one image, not %d; write file = \"NAME.png\"", t, p.Layers)
	case p.Shape == Cube && p.Layers != 6, p.Shape == CubeArray && p.Layers%6 != 0:
		return nil, fmt.Errorf("a %v takes six images a cube, not %d; write faces = [+X, -X, +Y, -Y, +Z, -Z]", t, p.Layers)
	case isCube && p.Width != p.Height:
		return nil, fmt.Errorf("a cube's faces are square, and %s is %d by %d", p.Name, p.Width, p.Height)
	case p.Layers*p.Width*p.Height > texels.MaxPixels:
		return nil, fmt.Errorf("%d images of %d by %d are over the limit of %d pixels", p.Layers, p.Width, p.Height, texels.MaxPixels)
	}
	key := make([]byte, 0, 64)
	for _, s := range images {
		if s.width != p.Width || s.height != p.Height {
			return nil, fmt.Errorf("%s is %d by %d and %s is %d by %d; make them one size", p.Name, p.Width, p.Height, s.name, s.width, s.height)
		}
		key = append(key, s.version[:]...)
		p.hasAlpha = p.hasAlpha || s.hasAlpha
	}
	p.content = xxh3.Hash128(key).Bytes()
	return p.with(alphaHandling{source: source}), nil
}

func flagByte(flag bool) byte {
	if flag {
		return 1
	}
	return 0
}
