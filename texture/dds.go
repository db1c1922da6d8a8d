package texture

import (
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/sinter/sinter/vulkan/state"
)

// ddsHeader is the start of a DDS file. Writers disagree about its flags and its
// pitch, so neither is read.
type ddsHeader struct {
	Signature            [4]byte
	Size, _              uint32
	Height, Width, _     uint32
	Depth, LevelCount    uint32
	_                    [11]uint32
	Pixels               ddsPixelFormat
	_, Surfaces, _, _, _ uint32
}

// dx10Header follows a ddsHeader whose FourCC is DX10.
type dx10Header struct{ Format, Dimension, Flags, ArraySize, AlphaMode uint32 }

const (
	// Bits of ddsHeader.Surfaces.
	ddsCube     = 0x200
	ddsAllFaces = 0xfc00
	ddsVolume   = 0x200000

	dx10Volume = 4 // a Dimension
	dx10Cube   = 4 // a bit of Flags
	dx10Opaque = 3 // an AlphaMode
)

// ddsFile is a DDS file whose header has been checked against its length.
type ddsFile struct {
	shape  Image
	levels int
	// masked, if set, is how the file stores texels that no Vulkan format matches.
	masked *packing
	texels []byte
}

func isDDS(file []byte) bool { return hasPrefix(file, "DDS ") }

func parseDDS(file []byte) (ddsFile, error) {
	var h ddsHeader
	start, err := binary.Decode(file, binary.LittleEndian, &h)
	if err != nil {
		return ddsFile{}, fmt.Errorf("%w in its DDS header", errCutOff)
	}
	f := ddsFile{
		shape:  Image{Width: int(h.Width), Height: int(h.Height), Layers: 1},
		levels: max(int(h.LevelCount), 1),
		texels: file[start:],
	}
	if h.Pixels.fourCC() == "DX10" {
		err = f.readDX10(h)
	} else {
		err = f.readLegacy(h)
	}
	if err != nil {
		return ddsFile{}, err
	}
	if err := f.shape.checkLimits(); err != nil {
		return ddsFile{}, err
	}
	if err := f.shape.checkLevelCount(f.levels); err != nil {
		return ddsFile{}, err
	}
	total := 0
	for level := range f.levels {
		total += f.storedSize(level)
	}
	if total > len(f.texels) {
		return ddsFile{}, fmt.Errorf("%w: %d levels of %s take %d bytes, and %d are there", errCutOff, f.levels, f.shape.describe(), total, len(f.texels))
	}
	return f, nil
}

func (f *ddsFile) readLegacy(h ddsHeader) error {
	switch {
	case h.Surfaces&ddsCube != 0 && h.Surfaces&ddsAllFaces != ddsAllFaces:
		return errors.New("it is a cube that lacks some faces; save all six")
	case h.Surfaces&ddsCube != 0:
		f.shape.Kind = state.TextureCube
		f.shape.Layers = 6
	case h.Surfaces&ddsVolume != 0:
		f.shape.Kind = state.Texture3D
		f.shape.Layers = max(int(h.Depth), 1)
	}
	if h.Pixels.Flags&ddsFourCC == 0 {
		return f.readMasks(h.Pixels)
	}
	known, isKnown := fourCCFormats[h.Pixels.fourCC()]
	if !isKnown {
		return fmt.Errorf("its DDS format is FourCC %q, which Sinter does not read; save it as BC1 to BC7, or uncompressed", h.Pixels.fourCC())
	}
	if h.Pixels.fourCC() == "DXT5" && h.Pixels.Flags&ddsNormalMap != 0 {
		known.swizzle = "ag01" // x is kept in alpha, which has more bits
	}
	known.give(&f.shape)
	return nil
}

func (f *ddsFile) readDX10(h ddsHeader) error {
	var more dx10Header
	size, err := binary.Decode(f.texels, binary.LittleEndian, &more)
	if err != nil {
		return fmt.Errorf("%w in its DX10 header", errCutOff)
	}
	f.texels = f.texels[size:]
	known, isKnown := dxgiFormats[more.Format]
	if !isKnown {
		return fmt.Errorf("its DDS format is DXGI_FORMAT %d, which Sinter does not read; save it as BC1 to BC7, or as UNORM, SNORM or FLOAT", more.Format)
	}
	known.give(&f.shape)
	if more.AlphaMode&7 == dx10Opaque && f.shape.Format.Channels() == 4 {
		f.shape.Swizzle[A] = state.OneComponent
	}
	f.shape.Height = max(f.shape.Height, 1) // a 1D texture may say 0
	f.shape.Layers = max(int(more.ArraySize), 1)
	switch isArray := more.ArraySize > 1; {
	case more.Dimension == dx10Volume && isArray:
		return errors.New("it is an array of volumes, which Vulkan does not have")
	case more.Dimension == dx10Volume:
		f.shape.Kind = state.Texture3D
		f.shape.Layers = max(int(h.Depth), 1)
	case more.Flags&dx10Cube != 0:
		f.shape.Kind = cubeKind(isArray)
		f.shape.Layers *= 6
	case isArray:
		f.shape.Kind = state.TextureArray
	}
	return nil
}

// storedSize returns the bytes of the file that a level takes, with all its layers.
func (f ddsFile) storedSize(level int) int {
	if f.masked == nil {
		return f.shape.levelSize(level)
	}
	width, height, layers := f.shape.Extent(level)
	return width * height * layers * f.masked.bytes
}

func readDDSHeader(file []byte) (Header, error) {
	f, err := parseDDS(file)
	return f.shape.header(), err
}

func decodeDDS(file []byte) (Image, error) {
	f, err := parseDDS(file)
	if err != nil {
		return Image{}, err
	}
	// The file has all the levels of one layer, and then the next. A volume is one layer.
	chains := f.shape.Layers
	if f.shape.Kind == state.Texture3D {
		chains = 1
	}
	parts := make([][][]byte, f.levels)
	rest := f.texels
	for range chains {
		for level := range parts {
			size := f.storedSize(level) / chains
			parts[level] = append(parts[level], rest[:size:size])
			rest = rest[size:]
		}
	}
	img := f.shape
	for _, layers := range parts {
		data := joinBytes(layers)
		if f.masked != nil {
			data = repack(data, f.masked, packings()[img.Format], state.Swizzle{})
		}
		img.Levels = append(img.Levels, data)
	}
	return img, nil
}
