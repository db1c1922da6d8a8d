package texture

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/sinter/sinter/vulkan/state"
)

// Header is what a file says of itself before it is decoded.
type Header struct {
	// Image is what [Decode] will give, without its Levels.
	Image
	// MayHaveAlpha is false if every texel is sure to be opaque.
	MayHaveAlpha bool
}

// Decoder reads one kind of file. Its functions may be called concurrently, and
// must not change the file's bytes.
type Decoder struct {
	// Matches reports whether a file is of this kind.
	Matches func(file []byte) bool
	// ReadHeader may be nil. Each file is then decoded once more, to learn its header.
	ReadHeader func(file []byte) (Header, error)
	// Decode returns an image of at least one level, which may share the file's memory.
	Decode func(file []byte) (Image, error)
}

// registered holds the host's decoders, the latest first. The slice is replaced, never changed.
var registered struct {
	sync.Mutex
	decoders []Decoder
}

// Register adds a decoder for the whole process, as image.RegisterFormat does for
// formats of one level. It is asked before the built-in ones and those registered earlier.
func Register(d Decoder) {
	if d.Matches == nil || d.Decode == nil {
		panic("texture: Register needs a Decoder with Matches and Decode")
	}
	registered.Lock()
	defer registered.Unlock()
	registered.decoders = slices.Concat([]Decoder{d}, registered.decoders)
}

var builtinDecoders = []Decoder{
	{isKTX2, readKTX2Header, decodeKTX2},
	{isDDS, readDDSHeader, decodeDDS},
	{isRadiance, readRadianceHeader, decodeRadiance},
	{isGoImage, readGoHeader, decodeGoImage},
	{isTGA, readTGAHeader, decodeTGA}, // last, since a TGA file has no signature
}

func decoderOf(file []byte) (Decoder, error) {
	registered.Lock()
	hosts := registered.decoders
	registered.Unlock()
	for _, d := range slices.Concat(hosts, builtinDecoders) {
		if d.Matches(file) {
			return d, nil
		}
	}
	return Decoder{}, unknownFile(file)
}

// ReadHeader reads the start of a file, and checks the size that it claims. A file
// is known by its content, whatever its name.
func ReadHeader(file []byte) (Header, error) {
	d, err := decoderOf(file)
	if err != nil {
		return Header{}, err
	}
	if d.ReadHeader != nil {
		return d.header(file)
	}
	img, err := d.image(file)
	if err != nil {
		return Header{}, err
	}
	return img.header(), nil
}

// Decode reads a whole file. The result may share its memory.
//
//   - KTX2 and DDS give their own kind, format and levels.
//   - Radiance HDR gives one level of RGBA32F.
//   - PNG, JPEG, WebP, TIFF, BMP, TGA and whatever else package image knows give
//     one level of RGBA8, or of RGBA16 if the file has 16 bits a channel.
//
// The first row is the top one, however the file stores it.
func Decode(file []byte) (Image, error) {
	d, err := decoderOf(file)
	if err != nil {
		return Image{}, err
	}
	if d.ReadHeader == nil {
		return d.image(file)
	}
	header, err := d.header(file)
	if err != nil {
		return Image{}, err
	}
	img, err := d.image(file)
	if err != nil {
		return Image{}, err
	}
	if img.describe() != header.describe() {
		return Image{}, fmt.Errorf("the header says %s, but the image is %s", header.describe(), img.describe())
	}
	return img, nil
}

func (d Decoder) header(file []byte) (Header, error) {
	header, err := d.ReadHeader(file)
	if err != nil {
		return Header{}, err
	}
	header.Levels = nil
	if err := header.checkLimits(); err != nil {
		return Header{}, err
	}
	return header, nil
}

func (d Decoder) image(file []byte) (Image, error) {
	img, err := d.Decode(file)
	if err != nil {
		return Image{}, err
	}
	if len(img.Levels) == 0 {
		return Image{}, errNoLevels
	}
	if err := img.checkLimits(); err != nil {
		return Image{}, err
	}
	return img, nil
}

// header returns what an image's format says of it.
func (img Image) header() Header {
	img.Levels = nil
	alpha := img.Swizzle.Source(int(A))
	opaque := alpha == state.OneComponent || alpha == state.AlphaComponent && img.Format.Channels() < 4
	return Header{Image: img, MayHaveAlpha: !opaque}
}

func (img Image) describe() string {
	return fmt.Sprintf("%d by %d by %d texels of %v", img.Width, img.Height, img.Layers, img.Format)
}

// foreignFiles are those that people mistake for an image that can be read here.
var foreignFiles = []struct{ signature, advice string }{
	{"\xabKTX 11\xbb", "it is a KTX 1 file; convert it with `ktx2ktx2 FILE.ktx`"},
	{"\x76\x2f\x31\x01", "it is an OpenEXR file; convert it with `ktx create --format R16G16B16A16_SFLOAT FILE.exr OUT.ktx2`, or register a decoder"},
	{"sB\x13\x00", "it is a .basis file; encode its source as KTX2, or register a transcoder with texture.Register"},
	{"version https://git-lfs", "it is a Git LFS pointer, not the image itself; run `git lfs pull`"},
}

func unknownFile(file []byte) error {
	for _, foreign := range foreignFiles {
		if hasPrefix(file, foreign.signature) {
			return errors.New(foreign.advice)
		}
	}
	return errors.New("not a PNG or JPEG image, nor KTX2, DDS, Radiance HDR, TGA, WebP, TIFF, BMP or a registered format")
}

func hasPrefix(file []byte, prefix string) bool {
	return len(file) >= len(prefix) && string(file[:len(prefix)]) == prefix
}
