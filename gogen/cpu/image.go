package cpu

import (
	"errors"
	"fmt"
	"image"
	"image/color"
)

// Channel is the type of an image's channels, as a shader sees them.
type Channel interface{ float32 | int32 | uint32 }

// Extent is the size of an image. A field that is zero counts as one.
type Extent struct {
	Width, Height, Depth int32
	Layers               int32 // six for each cube: +X, -X, +Y, -Y, +Z, -Z
	Levels               int32
	Samples              int32
}

// level returns the size of a mipmap level, with no field below one.
func (e Extent) level(n int32) Extent {
	n = max(n, 0)
	return Extent{max(e.Width>>n, 1), max(e.Height>>n, 1), max(e.Depth>>n, 1), max(e.Layers, 1), max(e.Levels, 1), max(e.Samples, 1)}
}

func (e Extent) holds(t Texel) bool {
	e = e.level(t.Level)
	below := func(i, n int32) bool { return uint32(i) < uint32(n) }
	return below(t.X, e.Width) && below(t.Y, e.Height) && below(t.Z, e.Depth) &&
		below(t.Layer, e.Layers) && below(t.Level, e.Levels) && below(t.Sample, e.Samples)
}

// Texel is a place in an image. Y runs downward.
type Texel struct{ X, Y, Z, Layer, Level, Sample int32 }

// Image is what shaders read textures through. A compute shader calls its
// methods concurrently. A nil Image reads as zeros.
type Image[T Channel] interface {
	// Extent returns the size of level 0.
	Extent() Extent
	// Load returns linear RGBA. The texel is always inside the image.
	Load(Texel) [4]T
}

// Fetch returns one texel of an image, or zeros outside it.
func Fetch[T Channel](img Image[T], at Texel) [4]T {
	if img == nil || !img.Extent().holds(at) {
		return [4]T{}
	}
	return img.Load(at)
}

// Size returns the extent of one level of an image.
func Size[T Channel](img Image[T], level int32) Extent {
	if img == nil {
		return Extent{}
	}
	return img.Extent().level(level)
}

// Pixels is an [Image] in memory, which shaders can also write to. Goroutines
// may share one unless they write the same texel. A nil *Pixels reads as zeros.
type Pixels[T Channel] struct {
	extent Extent
	levels [][][4]T
}

// NewPixels returns an image of zeros.
func NewPixels[T Channel](extent Extent) *Pixels[T] {
	p := &Pixels[T]{extent: extent.level(0)}
	for n := range p.extent.Levels {
		e := extent.level(n)
		p.levels = append(p.levels, make([][4]T, int(e.Width)*int(e.Height)*int(e.Depth)*int(e.Layers)*int(e.Samples)))
	}
	return p
}

// Extent returns the size of level 0.
func (p *Pixels[T]) Extent() Extent {
	if p == nil {
		return Extent{}
	}
	return p.extent
}

// Load returns a texel, or zeros outside the image.
func (p *Pixels[T]) Load(at Texel) [4]T {
	if texel := p.find(at); texel != nil {
		return *texel
	}
	return [4]T{}
}

// Store sets a texel. It does nothing outside the image.
func (p *Pixels[T]) Store(at Texel, value [4]T) {
	if texel := p.find(at); texel != nil {
		*texel = value
	}
}

// Red returns the address of a texel's first channel, for atomic functions.
// Outside the image it returns a new zero.
func (p *Pixels[T]) Red(at Texel) *T {
	if texel := p.find(at); texel != nil {
		return &texel[0]
	}
	return new(T)
}

func (p *Pixels[T]) find(at Texel) *[4]T {
	if p == nil || p.levels == nil || !p.extent.holds(at) {
		return nil
	}
	e := p.extent.level(at.Level)
	row := (int(at.Layer)*int(e.Depth)+int(at.Z))*int(e.Height) + int(at.Y)
	return &p.levels[at.Level][(row*int(e.Width)+int(at.X))*int(e.Samples)+int(at.Sample)]
}

// Solid is an [Image] of one texel.
type Solid [4]float32

// Extent returns the size of one texel, with a layer for each face of a cube.
func (Solid) Extent() Extent { return Extent{Layers: 6}.level(0) }

// Load returns the colour.
func (s Solid) Load(Texel) [4]float32 { return s }

// Encoding says how an image's red, green and blue are stored.
type Encoding uint8

// The encodings.
const (
	Linear Encoding = iota // data, such as heights and normals
	SRGB                   // colours
)

// FromImages copies images of one size into the layers of a texture, and gives
// it mipmaps. One image makes a 2D texture, and six a cube.
func FromImages(encoding Encoding, layers ...image.Image) (*Pixels[float32], error) {
	if len(layers) == 0 || layers[0].Bounds().Empty() {
		return nil, errors.New("a texture needs an image that is not empty")
	}
	size := layers[0].Bounds().Size()
	extent := Extent{Width: int32(size.X), Height: int32(size.Y), Layers: int32(len(layers))}
	extent.Levels = FindMSB(max(extent.Width, extent.Height)) + 1
	p := NewPixels[float32](extent)
	texels := p.levels[0][:0]
	for i, layer := range layers {
		bounds := layer.Bounds()
		if bounds.Size() != size {
			return nil, fmt.Errorf("layer %d has size %v, but layer 0 has %v", i, bounds.Size(), size)
		}
		for y := bounds.Min.Y; y < bounds.Max.Y; y++ {
			for x := bounds.Min.X; x < bounds.Max.X; x++ {
				texels = append(texels, decode(layer.At(x, y), encoding))
			}
		}
	}
	fillMipmaps(p)
	return p, nil
}

func decode(c color.Color, encoding Encoding) (rgba [4]float32) {
	wide := color.NRGBA64Model.Convert(c).(color.NRGBA64)
	if c, ok := c.(color.NRGBA); ok { // the model would premultiply, losing the colour of clear texels
		wide = color.NRGBA64{R: uint16(c.R) * 0x101, G: uint16(c.G) * 0x101, B: uint16(c.B) * 0x101, A: uint16(c.A) * 0x101}
	}
	for i, channel := range [4]uint16{wide.R, wide.G, wide.B, wide.A} {
		v := float32(channel) / 0xffff
		if encoding == SRGB && i < 3 {
			v = Select(v <= 0.04045, v/12.92, Pow((v+0.055)/1.055, 2.4))
		}
		rgba[i] = v
	}
	return rgba
}

// fillMipmaps makes each level from the one before, as a linear blit does.
func fillMipmaps(p *Pixels[float32]) {
	source := Texture[float32]{Image: p, Sampler: Sampler{Wrap: [3]Wrap{ClampToEdge, ClampToEdge}}}
	for level := int32(1); level < p.extent.Levels; level++ {
		e := p.extent.level(level)
		for layer := range e.Layers {
			for y := range e.Height {
				for x := range e.Width {
					centre := [3]float32{(float32(x) + 0.5) / float32(e.Width), (float32(y) + 0.5) / float32(e.Height)}
					value := source.Sample(Lookup{Coord: centre, Layer: float32(layer), Lod: float32(level - 1)})
					p.Store(Texel{X: x, Y: y, Layer: layer, Level: level}, value)
				}
			}
		}
	}
}
