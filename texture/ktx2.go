package texture

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"strings"

	"github.com/sinter/sinter/vulkan/state"
)

const ktx2Signature = "\xabKTX 20\xbb\r\n\x1a\n"

// ktx2Header is the start of a KTX2 file. A ktx2Level for each level follows it.
type ktx2Header struct {
	Signature                                       [12]byte
	Format                                          state.Format
	TypeSize                                        uint32
	Width, Height, Depth, Layers, Faces, LevelCount uint32
	Scheme                                          uint32
	DescriptorOffset, DescriptorLength              uint32
	KeysOffset, KeysLength                          uint32
	GlobalOffset, GlobalLength                      uint64
}

type ktx2Level struct{ Offset, Length, ExpandedLength uint64 }

// The schemes of supercompression.
const (
	ktx2Plain = iota
	ktx2BasisLZ
	ktx2Zstd
	ktx2Zlib
)

// ktx2File is a KTX2 file whose header and index have been checked.
type ktx2File struct {
	shape  Image
	scheme uint32
	stored [][]byte // each level, as it is in the file
	flips  flips
}

func isKTX2(file []byte) bool { return hasPrefix(file, ktx2Signature) }

// ErrBasis is the error for a Basis Universal file that no registered [Decoder] matches.
var ErrBasis = errors.New("it holds Basis Universal data, which no GPU reads as it is; " +
	"run `ktx transcode --target bc7 IN.ktx2 OUT.ktx2` (for phones, `--target astc`), or register a transcoder with texture.Register")

// IsBasis reports whether a file is a KTX2 of Basis Universal data: ETC1S or UASTC.
// It suits the Matches of a [Decoder] that transcodes those.
func IsBasis(file []byte) bool {
	var h ktx2Header
	_, err := binary.Decode(file, binary.LittleEndian, &h)
	if err != nil || !isKTX2(file) {
		return false
	}
	const (
		modelOffset                        = 12
		etc1s, uastc, uastcHDR, uastcHDR6x = 163, 166, 167, 168
	)
	model, found := section(file, uint64(h.DescriptorOffset)+modelOffset, 1)
	return h.Scheme == ktx2BasisLZ || found && bytes.Contains([]byte{etc1s, uastc, uastcHDR, uastcHDR6x}, model)
}

// section returns a part of a file, if all of it is there.
func section(file []byte, offset, length uint64) (part []byte, found bool) {
	size := uint64(len(file))
	if offset > size || length > size-offset {
		return nil, false
	}
	return file[offset : offset+length : offset+length], true
}

func parseKTX2(file []byte) (ktx2File, error) {
	var h ktx2Header
	indexStart, err := binary.Decode(file, binary.LittleEndian, &h)
	switch {
	case err != nil:
		return ktx2File{}, fmt.Errorf("%w in its KTX2 header", errCutOff)
	case IsBasis(file):
		return ktx2File{}, ErrBasis
	case h.Scheme > ktx2Zlib:
		return ktx2File{}, fmt.Errorf("its supercompression is scheme %d; save it plain, or with zstd or zlib", h.Scheme)
	}
	f := ktx2File{scheme: h.Scheme}
	f.shape, err = h.shape()
	if err != nil {
		return ktx2File{}, err
	}
	levels := max(int(h.LevelCount), 1) // 0 asks for mipmaps to be made
	if err := f.shape.checkLevelCount(levels); err != nil {
		return ktx2File{}, err
	}
	index := make([]ktx2Level, levels)
	if _, err := binary.Decode(file[indexStart:], binary.LittleEndian, index); err != nil {
		return ktx2File{}, fmt.Errorf("%w in its list of levels", errCutOff)
	}
	if err := f.findLevels(file, index); err != nil {
		return ktx2File{}, err
	}
	keys, found := section(file, uint64(h.KeysOffset), uint64(h.KeysLength))
	if !found {
		return ktx2File{}, fmt.Errorf("%w in its metadata", errCutOff)
	}
	if err := f.readKeys(keys); err != nil {
		return ktx2File{}, err
	}
	return f, f.flips.check(f.shape, levels)
}

func (h ktx2Header) shape() (Image, error) {
	img := Image{Format: h.Format, Width: int(h.Width), Height: max(int(h.Height), 1), Layers: max(int(h.Layers), 1)}
	// A8B8G8R8, as a little-endian word, is R8G8B8A8.
	const firstPacked, lastPacked state.Format = 51, 57
	if img.Format >= firstPacked && img.Format <= lastPacked {
		img.Format -= firstPacked - state.RGBA8
	}
	switch {
	case img.Format.Block().Bytes == 0:
		return Image{}, fmt.Errorf("its format is %s, which Sinter does not read; use BC, ETC2, ASTC LDR or an uncompressed one", nameForeignFormat(h.Format))
	case h.Faces != 1 && h.Faces != 6:
		return Image{}, fmt.Errorf("the image is damaged: it has %d faces, not 1 or 6", h.Faces)
	case h.Depth > 1 && (h.Faces == 6 || h.Layers > 1):
		return Image{}, errors.New("it is an array of volumes, which Vulkan does not have")
	case h.Faces == 6:
		img.Kind = cubeKind(h.Layers > 0)
		img.Layers *= 6
	case h.Depth > 0 && img.Layers == 1:
		img.Kind = state.Texture3D
		img.Layers = int(h.Depth)
	case h.Layers > 0:
		img.Kind = state.TextureArray
	}
	return img, img.checkLimits()
}

func cubeKind(isArray bool) state.TextureKind {
	if isArray {
		return state.TextureCubeArray
	}
	return state.TextureCube
}

// nameForeignFormat names a VkFormat that an extension defines, by that extension's thousand.
func nameForeignFormat(format state.Format) string {
	families := map[state.Format]string{1000054: "PVRTC", 1000066: "ASTC HDR", 1000156: "YCbCr", 1000288: "ASTC 3D"}
	if family, isKnown := families[format/1000]; isKnown {
		return fmt.Sprintf("%s (VkFormat %d)", family, uint32(format))
	}
	return fmt.Sprintf("VkFormat %d", uint32(format))
}

func (f *ktx2File) findLevels(file []byte, index []ktx2Level) error {
	total := 0
	for level, entry := range index {
		stored, found := section(file, entry.Offset, entry.Length)
		if !found {
			return fmt.Errorf("%w: level %d is %d bytes from byte %d, and the file has %d", errCutOff, level, entry.Length, entry.Offset, len(file))
		}
		claimed := entry.ExpandedLength
		if f.scheme == ktx2Plain {
			claimed = entry.Length
		}
		size := f.shape.levelSize(level)
		if claimed != uint64(size) {
			return fmt.Errorf("the image is damaged: level %d has %d bytes, but for %s it takes %d", level, claimed, f.shape.describe(), size)
		}
		f.stored = append(f.stored, stored)
		total += size
	}
	return checkExpansion(file, total)
}

// readKeys takes the metadata that changes how the texels are read.
func (f *ktx2File) readKeys(keys []byte) error {
	for len(keys) >= 4 {
		entry, found := section(keys, 4, uint64(binary.LittleEndian.Uint32(keys)))
		if !found {
			return errors.New("the image is damaged: an entry of its metadata runs past the end")
		}
		keys = keys[min(4+(len(entry)+3)&^3, len(keys)):]
		key, value, _ := bytes.Cut(entry, []byte{0})
		value, _, _ = bytes.Cut(value, []byte{0})
		var err error
		switch string(key) {
		case "KTXorientation":
			f.flips, err = parseOrientation(string(value))
		case "KTXswizzle":
			f.shape.Swizzle, err = parseSwizzle(string(value))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// parseOrientation reads the directions in which x, y and z grow. Vulkan's are "rdi".
func parseOrientation(text string) (flips, error) {
	if len(text) > 3 || strings.Trim(text, "rlduio") != "" {
		return flips{}, fmt.Errorf(`the image is damaged: its KTXorientation is %.20q, not like "rd"`, text)
	}
	return flips{x: strings.Contains(text, "l"), y: strings.Contains(text, "u"), z: strings.Contains(text, "o")}, nil
}

// parseSwizzle reads four of r, g, b, a, 0 and 1.
func parseSwizzle(text string) (swizzle state.Swizzle, err error) {
	const components = "01rgba"
	if len(text) != len(swizzle) || strings.Trim(text, components) != "" {
		return swizzle, fmt.Errorf(`the image is damaged: its KTXswizzle is %.20q, not like "rgb1"`, text)
	}
	for c := range swizzle {
		if text[c] != "rgba"[c] {
			swizzle[c] = state.ZeroComponent + state.Component(strings.IndexByte(components, text[c]))
		}
	}
	return swizzle, nil
}

func readKTX2Header(file []byte) (Header, error) {
	f, err := parseKTX2(file)
	return f.shape.header(), err
}

func decodeKTX2(file []byte) (Image, error) {
	f, err := parseKTX2(file)
	if err != nil {
		return Image{}, err
	}
	img := f.shape
	for level, data := range f.stored {
		switch f.scheme {
		case ktx2Zstd:
			data, err = expandZstd(data, img.levelSize(level))
		case ktx2Zlib:
			data, err = expandZlib(data, img.levelSize(level))
		}
		if err != nil {
			return Image{}, fmt.Errorf("the image is damaged: level %d does not expand to its %d bytes: %w", level, img.levelSize(level), err)
		}
		img.Levels = append(img.Levels, data)
	}
	return f.flips.apply(img), nil
}
