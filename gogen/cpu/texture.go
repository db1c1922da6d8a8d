package cpu

// Filter says how texels are blended. Integer images are never blended.
type Filter uint8

// The filters.
const (
	Blend Filter = iota
	Nearest
)

// Wrap says what lies beyond an image's edge.
type Wrap uint8

// The ways to wrap.
const (
	Repeat Wrap = iota
	MirroredRepeat
	ClampToEdge
	ClampToBorder
)

// Compare is the test that a shadow lookup's reference must pass against a texel.
type Compare uint8

// The comparisons.
const (
	LessOrEqual Compare = iota
	Less
	GreaterOrEqual
	Greater
)

// Sampler holds a texture's settings. The zero value blends texels and mipmap
// levels, and repeats.
type Sampler struct {
	Filter    Filter // within a level
	MipFilter Filter // between levels
	Wrap      [3]Wrap
	Compare   Compare
	Border    [4]float32
}

// Texture is an image with a sampler, such as a GLSL sampler2D. It filters as
// Vulkan does, without anisotropy. Its methods may be called concurrently.
type Texture[T Channel] struct {
	Image   Image[T]
	Sampler Sampler
}

// Shape is how a lookup's coordinates are read.
type Shape uint8

// The shapes. One-dimensional images use Flat.
const (
	Flat Shape = iota
	Volume
	Cube
)

// Lookup is one request to sample a texture.
type Lookup struct {
	Shape  Shape
	Coord  [3]float32
	Layer  float32
	Offset [3]int32 // in texels

	// Lod is the level of detail. With Gradients, it is a bias on the level that
	// DX and DY, the changes in Coord from one fragment to the next, select.
	Lod       float32
	Gradients bool
	DX, DY    [4]float32
	MinLod    float32

	// With Shadow, each texel becomes 1 if Reference passes the sampler's
	// comparison with it, and otherwise 0.
	Shadow    bool
	Reference float32
}

// Sample returns the filtered value at a place.
func (t Texture[T]) Sample(l Lookup) [4]T {
	if t.Image == nil {
		return [4]T{}
	}
	s := t.prepare(&l)
	level, _ := s.levelOfDetail()
	lower := Floor(level)
	value := s.filter(int32(lower))
	if level > lower {
		value = blend(value, s.filter(int32(lower)+1), level-lower)
	}
	return value
}

// Gather returns one channel of the four texels that blending at level 0 would
// read: bottom left, bottom right, top right, top left.
func (t Texture[T]) Gather(l Lookup, channel int32) (values [4]T) {
	if t.Image == nil {
		return values
	}
	s := t.prepare(&l)
	at, _ := s.corner(0, 0.5)
	for i, d := range [4][2]int32{{0, 1}, {1, 1}, {1, 0}, {0, 0}} {
		values[i] = s.texel(at[0]+d[0], at[1]+d[1], 0, 0)[channel&3]
	}
	return values
}

// LevelOfDetail returns the mipmap level that a lookup would read, and the
// level before it was limited to those that exist.
func (t Texture[T]) LevelOfDetail(l Lookup) (level, unlimited float32) {
	if t.Image == nil {
		return 0, 0
	}
	s := t.prepare(&l)
	return s.levelOfDetail()
}

// sampling is a lookup in progress, with a cube's direction resolved to a face.
type sampling[T Channel] struct {
	Texture[T]
	Lookup
	extent      Extent
	layer, face int32
}

func (t Texture[T]) prepare(l *Lookup) sampling[T] {
	s := sampling[T]{Texture: t, Lookup: *l, extent: t.Image.Extent().level(0)}
	if isInteger := T(1)/2 == 0; isInteger {
		s.Sampler.Filter, s.Sampler.MipFilter = Nearest, Nearest
	}
	faces := Select[int32](l.Shape == Cube, 6, 1)
	s.layer = faces * int32(Clamp(Round(l.Layer), 0, float32(max(s.extent.Layers/faces, 1)-1)))
	if l.Shape == Cube {
		s.face = faceOf(l.Coord)
		s.Coord = onFace(s.face, l.Coord)
		s.DX, s.DY = gradientOnFace(s.face, l.Coord, l.DX), gradientOnFace(s.face, l.Coord, l.DY)
	}
	return s
}

func (s *sampling[T]) levelOfDetail() (level, unlimited float32) {
	unlimited = s.Lod
	if s.Gradients {
		var x, y float32
		for axis, n := range [3]int32{s.extent.Width, s.extent.Height, s.extent.Depth} {
			dx, dy := s.DX[axis]*float32(n), s.DY[axis]*float32(n)
			x, y = Fma(dx, dx, x), Fma(dy, dy, y)
		}
		unlimited += Log2(Sqrt(Max(x, y)))
	}
	level = Clamp(MaxNumber(unlimited, s.MinLod), 0, float32(s.extent.Levels-1))
	if s.Sampler.MipFilter == Nearest {
		level = Ceil(level+0.5) - 1
	}
	return level, unlimited
}

// corner returns the texel at the coordinate less shift, and how far into it that is.
func (s *sampling[T]) corner(level int32, shift float32) (texel [3]int32, fraction [3]float32) {
	const farthest = 1 << 30 // keeps the conversion to int32 defined
	e := s.extent.level(level)
	for axis, n := range [3]int32{e.Width, e.Height, e.Depth} {
		if axis == 2 && s.Shape != Volume {
			break
		}
		x := Clamp(Fma(s.Coord[axis], float32(n), -shift), -farthest, farthest)
		texel[axis], fraction[axis] = int32(Floor(x))+s.Offset[axis], Fract(x)
	}
	return texel, fraction
}

func (s *sampling[T]) filter(level int32) [4]T {
	if s.Sampler.Filter == Nearest {
		at, _ := s.corner(level, 0)
		return s.texel(at[0], at[1], at[2], level)
	}
	at, weight := s.corner(level, 0.5)
	slice := func(z int32) [4]T {
		top := blend(s.texel(at[0], at[1], z, level), s.texel(at[0]+1, at[1], z, level), weight[0])
		bottom := blend(s.texel(at[0], at[1]+1, z, level), s.texel(at[0]+1, at[1]+1, z, level), weight[0])
		return blend(top, bottom, weight[1])
	}
	if s.Shape == Volume {
		return blend(slice(at[2]), slice(at[2]+1), weight[2])
	}
	return slice(0)
}

func blend[T Channel](a, b [4]T, t float32) [4]T {
	for i := range a {
		a[i] = T(Mix(float32(a[i]), float32(b[i]), t))
	}
	return a
}

// texel wraps a position and reads it.
func (s *sampling[T]) texel(x, y, z, level int32) (value [4]T) {
	e, face := s.extent.level(level), s.face
	if s.Shape == Cube {
		if nearX, nearY := IntClamp(x, 0, e.Width-1), IntClamp(y, 0, e.Width-1); nearX != x && nearY != y {
			// Only three texels meet at a corner, so the fourth is their mean.
			beyond := blend(s.texel(x, nearY, 0, level), s.texel(nearX, y, 0, level), 0.5)
			return blend(beyond, s.texel(nearX, nearY, 0, level), 1.0/3)
		}
		face, x, y = acrossEdge(face, x, y, e.Width)
	} else {
		wrap := &s.Sampler.Wrap
		x, y, z = wrap[0].apply(x, e.Width), wrap[1].apply(y, e.Height), wrap[2].apply(z, e.Depth)
	}
	if at := (Texel{X: x, Y: y, Z: z, Layer: s.layer + face, Level: level}); s.extent.holds(at) {
		value = s.Image.Load(at)
	} else {
		for i, channel := range s.Sampler.Border {
			value[i] = T(channel)
		}
	}
	if s.Shadow {
		return [4]T{Select[T](s.Sampler.Compare.passes(s.Reference, float32(value[0])), 1, 0)}
	}
	return value
}

func (w Wrap) apply(i, size int32) int32 {
	switch {
	case uint32(i) < uint32(size) || w == ClampToBorder:
		return i
	case w == ClampToEdge:
		return IntClamp(i, 0, size-1)
	case w == MirroredRepeat:
		i = Mod(i, 2*size)
		return min(i, 2*size-1-i)
	}
	return Mod(i, size)
}

func (c Compare) passes(reference, texel float32) bool {
	switch c {
	case Less:
		return reference < texel
	case GreaterOrEqual:
		return reference >= texel
	case Greater:
		return reference > texel
	}
	return reference <= texel
}
