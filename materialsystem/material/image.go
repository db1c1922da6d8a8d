package material

import (
	"image"
	"maps"
	"sync"
	"weak"

	"github.com/zeebo/xxh3"

	"github.com/sinter/sinter/materialsystem/internal/paths"
	"github.com/sinter/sinter/materialsystem/internal/source"
	"github.com/sinter/sinter/texture"
	"github.com/sinter/sinter/vulkan/state"
)

// imageSource is one image of a picture, not yet decoded. One of file, lent and
// pixels holds its content.
type imageSource struct {
	name    string
	version hash
	header  texture.Header
	builtin bool

	// file may have to read its bytes again.
	file *source.File
	// lent is a Definition's image, which the caller has promised not to change.
	lent image.Image
	// pixels is a built-in image, or the copy of one that the caller may change.
	pixels *texture.Image

	// whole, if set, is the picture that it stands for in a check.
	whole *Picture
}

func (s *imageSource) decode() (texture.Image, error) {
	switch {
	case s.pixels != nil:
		return *s.pixels, nil
	case s.lent != nil:
		return texture.Convert(s.lent)
	}
	data, err := s.file.Bytes()
	if err != nil {
		return texture.Image{}, err
	}
	img, err := texture.Decode(data)
	if err != nil {
		return img, &Error{File: s.name, Err: err}
	}
	return img, nil
}

func (s *imageSource) verify() (err error) {
	switch {
	case s.whole != nil:
		_, err = s.whole.decode(func(state.Format) bool { return true })
	case s.pixels == nil && s.lent == nil:
		_, err = s.decode()
	}
	return err
}

func (l *Loader) image(name string, d *source.Deps) (*imageSource, error) {
	return l.images.Get(l.ctx, name, d, func(d *source.Deps) (*imageSource, error) {
		if texel := paths.BuiltinTexel(name); texel != nil {
			img := texture.Image{Format: state.RGBA8, Width: 1, Height: 1, Layers: 1, Levels: [][]byte{texel}}
			s := describePixels(name, img)
			s.pixels = &img
			s.builtin = true
			return s, nil
		}
		f, err := l.imageFile(paths.Clean(name), d)
		if err != nil {
			return nil, err
		}
		data, err := f.Bytes()
		if err != nil {
			return nil, err
		}
		header, err := texture.ReadHeader(data)
		if err != nil {
			return nil, &source.ReadError{Name: f.Name, Err: err}
		}
		return &imageSource{name: f.Name, version: f.Version, header: header, file: f}, nil
	})
}

// describePixels returns a source for an image, without its content.
func describePixels(name string, img texture.Image) *imageSource {
	version := xxh3.Hash128Seed(img.Levels[0], uint64(img.Width)<<32|uint64(img.Height)).Bytes()
	header := texture.Header{Image: img, MayHaveAlpha: !img.IsOpaque()}
	header.Levels = nil
	return &imageSource{name: name, version: version, header: header}
}

// imageValue returns the source for a Go image. It copies one that the caller may change.
func imageValue(value image.Image, mayChange bool) (*imageSource, error) {
	img, err := texture.Convert(value)
	if err != nil {
		return nil, err
	}
	s := describePixels("image", img)
	if mayChange {
		s.pixels = imageCopies.share(s.version, img)
	} else {
		s.lent = value
	}
	return s, nil
}

// imageCopies serves every loader, since it is by content and keeps nothing alive.
var imageCopies copies

// copies finds the copy of an image for as long as some picture holds it.
type copies struct {
	mu        sync.Mutex
	byContent map[hash]weak.Pointer[texture.Image]
	// sweepAt is the size at which the entries of collected copies are next removed.
	sweepAt int
}

// share returns the one copy of an image, and makes it if there is none.
func (c *copies) share(content hash, img texture.Image) *texture.Image {
	c.mu.Lock()
	defer c.mu.Unlock()
	if held := c.byContent[content].Value(); held != nil {
		return held
	}
	if c.byContent == nil {
		c.byContent = map[hash]weak.Pointer[texture.Image]{}
	}
	if len(c.byContent) >= c.sweepAt {
		maps.DeleteFunc(c.byContent, func(_ hash, p weak.Pointer[texture.Image]) bool { return p.Value() == nil })
		c.sweepAt = 2*len(c.byContent) + 64
	}
	clone := img.Clone()
	c.byContent[content] = weak.Make(&clone)
	return &clone
}
