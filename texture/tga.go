package texture

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"github.com/sinter/sinter/vulkan/state"
)

// tgaHeader is the start of a TGA file.
type tgaHeader struct {
	IDLength, HasPalette, Type  uint8
	PaletteFirst, PaletteLength uint16
	PaletteBits                 uint8
	_, _, Width, Height         uint16
	Bits, Descriptor            uint8
}

const (
	tgaHeaderBytes = 18

	// The types, to which tgaRuns may be added.
	tgaMapped = 1
	tgaColor  = 2
	tgaGrey   = 3
	tgaRuns   = 8

	// The fields of the descriptor.
	tgaAlphaBits   = 0x0f
	tgaRightToLeft = 0x10
	tgaTopToBottom = 0x20
	tgaInterleaved = 0xc0

	tgaLongestRun = 128
)

// parseTGA reports whether a file starts as a TGA file may.
func parseTGA(file []byte) (h tgaHeader, ok bool) {
	_, err := binary.Decode(file, binary.LittleEndian, &h)
	if err != nil || h.HasPalette > 1 || h.Descriptor&tgaInterleaved != 0 {
		return h, false
	}
	colorBits := []uint8{15, 16, 24, 32}
	switch h.Type &^ tgaRuns {
	case tgaMapped:
		return h, h.HasPalette == 1 && (h.Bits == 8 || h.Bits == 16) && slices.Contains(colorBits, h.PaletteBits)
	case tgaColor:
		return h, slices.Contains(colorBits, h.Bits)
	case tgaGrey:
		return h, h.Bits == 8 || h.Bits == 16
	}
	return h, false
}

func isTGA(file []byte) bool {
	_, ok := parseTGA(file)
	return ok
}

func readTGAHeader(file []byte) (Header, error) {
	h, _ := parseTGA(file)
	img := Image{Format: state.RGBA8, Width: int(h.Width), Height: int(h.Height), Layers: 1}
	if err := checkSize(img.Width, img.Height); err != nil {
		return Header{}, err
	}
	opaque := h.Type&^tgaRuns != tgaMapped && (h.Bits == 8 || h.Bits == 24)
	return Header{Image: img, MayHaveAlpha: !opaque}, checkDensity(file, img.Width, img.Height, tgaLongestRun)
}

func decodeTGA(file []byte) (Image, error) {
	h, _ := parseTGA(file)
	paletteStart := tgaHeaderBytes + int(h.IDLength)
	pixelsStart := paletteStart + int(h.HasPalette)*int(h.PaletteLength)*wholeBytes(h.PaletteBits)
	if pixelsStart > len(file) {
		return Image{}, errCutOff
	}
	stored, err := h.expandRuns(file[pixelsStart:])
	if err != nil {
		return Image{}, err
	}
	out := blank(int(h.Width), int(h.Height), false)
	if err := h.paint(out, stored, file[paletteStart:pixelsStart]); err != nil {
		return Image{}, err
	}
	// Some programs declare no alpha and store one, and others pad each pixel with zero.
	if h.Descriptor&tgaAlphaBits == 0 && out.channel(0, A) == 0 && out.isUniform(A) {
		for at := range out.count() {
			out.setChannel(at, A, 0xffff)
		}
	}
	turn := orientation{flipX: h.Descriptor&tgaRightToLeft != 0, flipY: h.Descriptor&tgaTopToBottom == 0}
	return turn.apply(out).image(), nil
}

func wholeBytes(bits uint8) int { return (int(bits) + 7) / 8 }

// expandRuns returns the stored pixels, one after another.
func (h tgaHeader) expandRuns(data []byte) ([]byte, error) {
	size := wholeBytes(h.Bits)
	total := int(h.Width) * int(h.Height) * size
	if h.Type&tgaRuns == 0 {
		if len(data) < total {
			return nil, fmt.Errorf("%w: its pixels take %d bytes, and %d are there", errCutOff, total, len(data))
		}
		return data[:total], nil
	}
	var pixels []byte
	for len(pixels) < total {
		if len(data) == 0 {
			return nil, errCutOff
		}
		n := int(data[0]%tgaLongestRun) + 1
		stored, repeats := n*size, 1
		if data[0] >= tgaLongestRun {
			stored, repeats = size, n
		}
		if len(data) <= stored {
			return nil, errCutOff
		}
		for range repeats {
			pixels = appendDoubling(pixels, data[1:1+stored], total+tgaLongestRun*size)
		}
		data = data[1+stored:]
	}
	return pixels[:total], nil
}

func (h tgaHeader) paint(out plane, stored, palette []byte) error {
	size := wholeBytes(h.Bits)
	entrySize := wholeBytes(h.PaletteBits)
	for at := range out.count() {
		pixel := stored[at*size:][:size]
		texel := (*[4]byte)(out.Data[4*at:])
		switch h.Type &^ tgaRuns {
		case tgaColor:
			*texel = h.color(pixel)
		case tgaGrey:
			*texel = [4]byte{pixel[0], pixel[0], pixel[0], 255}
			copy(texel[3:], pixel[1:])
		case tgaMapped:
			var index [2]byte
			copy(index[:], pixel)
			entry := int(binary.LittleEndian.Uint16(index[:])) - int(h.PaletteFirst)
			if entry < 0 || entry >= int(h.PaletteLength) {
				return errors.New("the image is damaged: a pixel is outside its palette")
			}
			*texel = h.color(palette[entry*entrySize:][:entrySize])
		}
	}
	return nil
}

func (h tgaHeader) color(p []byte) [4]byte {
	switch len(p) {
	case 4:
		return [4]byte{p[2], p[1], p[0], p[3]}
	case 3:
		return [4]byte{p[2], p[1], p[0], 255}
	}
	bits := binary.LittleEndian.Uint16(p)
	widen := func(v uint16) byte { return byte((v&31*255 + 15) / 31) }
	texel := [4]byte{widen(bits >> 10), widen(bits >> 5), widen(bits), 255}
	if h.Descriptor&tgaAlphaBits != 0 && bits>>15 == 0 {
		texel[3] = 0
	}
	return texel
}
