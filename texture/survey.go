package texture

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/sinter/sinter/vulkan/state"
)

// blockTraits is what the end points of a compressed block show, without decoding it.
type blockTraits struct{ translucent, colored bool }

// Compression moves end points, so these allow for more than an uncompressed image needs.
const (
	nearlyOpaque = 248
	blockTint    = 48
	// coloredShare is one over the share of tinted blocks that a grey image may have.
	coloredShare = 8
)

// compressedOpacityChannel is [Image.OpacityChannel] for the formats that are never decompressed here.
func (img Image) compressedOpacityChannel() (Channel, error) {
	alpha := img.Swizzle.Source(int(A))
	if alpha != state.AlphaComponent && alpha != state.OneComponent {
		return A, nil
	}
	survey := surveyorOf(img.Format)
	size := img.Format.Block().Bytes
	colored := 0
	for block := range slices.Chunk(img.Levels[0], size) {
		traits := survey(block)
		if traits.translucent && alpha == state.AlphaComponent {
			return A, nil
		}
		if traits.colored {
			colored++
		}
	}
	if colored*coloredShare > len(img.Levels[0])/size && img.Swizzle.IsIdentity() {
		return A, ErrNoOpacity
	}
	return G, nil
}

func surveyorOf(format state.Format) func(block []byte) blockTraits {
	switch linear := format.WithSRGB(false); {
	case linear == bc1Opaque:
		return func(block []byte) blockTraits { return blockTraits{colored: surveyBC1(block).colored} }
	case linear == state.BC1:
		return surveyBC1
	case linear == state.BC2:
		return func(block []byte) blockTraits {
			return blockTraits{translucent: ^binary.LittleEndian.Uint64(block) != 0, colored: surveyBC1(block[8:]).colored}
		}
	case linear == state.BC3:
		return func(block []byte) blockTraits {
			return blockTraits{translucent: isTranslucent(decodeBC4(block, false)), colored: surveyBC1(block[8:]).colored}
		}
	case linear == state.BC7:
		return surveyBC7
	case linear == etc2CutOut:
		const opaqueBit = 2
		return func(block []byte) blockTraits { return blockTraits{translucent: block[3]&opaqueBit == 0} }
	case linear == state.ETC2Alpha:
		return func(block []byte) blockTraits {
			return blockTraits{translucent: isTranslucent(decodeEAC(block, false))}
		}
	case linear >= state.ASTC4x4:
		return surveyASTC
	}
	return func([]byte) blockTraits { return blockTraits{} }
}

func isTranslucent(alphas [16]int) bool { return slices.Min(alphas[:]) < 257*nearlyOpaque }

func isTinted(r, g, b int) bool { return max(r, g, b)-min(r, g, b) > blockTint }

func surveyBC1(block []byte) blockTraits {
	first, last := int(binary.LittleEndian.Uint16(block)), int(binary.LittleEndian.Uint16(block[2:]))
	indices := binary.LittleEndian.Uint32(block[4:])
	tinted := func(c int) bool { return isTinted(c>>11<<3, c>>5&63<<2, c&31<<3) }
	// With the ends in this order, index 3 is a hole.
	return blockTraits{translucent: first <= last && indices&(indices>>1)&0x55555555 != 0, colored: tinted(first) || tinted(last)}
}

// bc7Modes gives, for each mode, the bit at which its end points start, their number, and their bits.
var bc7Modes = [8]struct{ start, ends, colorBits, alphaBits int }{
	{5, 6, 4, 0}, {8, 4, 6, 0}, {9, 6, 5, 0}, {10, 4, 7, 0}, {8, 2, 5, 6}, {8, 2, 7, 8}, {7, 2, 7, 7}, {14, 4, 5, 5},
}

func surveyBC7(block []byte) (traits blockTraits) {
	number := bits.TrailingZeros8(block[0])
	if number == len(bc7Modes) { // reserved, and read as transparent
		return blockTraits{translucent: true}
	}
	mode := bc7Modes[number]
	rotation := 0
	if number == 4 || number == 5 {
		rotation = bitsAt(block, number+1, 2)
	}
	widened := func(start, n int) int { return bitsAt(block, start, n) * 255 / (1<<n - 1) }
	for end := range mode.ends {
		color := [4]int{3: 255}
		for c := range 3 {
			color[c] = widened(mode.start+(c*mode.ends+end)*mode.colorBits, mode.colorBits)
		}
		if mode.alphaBits > 0 {
			color[3] = widened(mode.start+3*mode.ends*mode.colorBits+end*mode.alphaBits, mode.alphaBits)
		}
		if rotation > 0 {
			color[3], color[rotation-1] = color[rotation-1], color[3]
		}
		traits.translucent = traits.translucent || color[3] < nearlyOpaque
		traits.colored = traits.colored || isTinted(color[0], color[1], color[2])
	}
	return traits
}

// bitsAt reads up to 16 bits of a little-endian block.
func bitsAt(block []byte, start, n int) int {
	return int(littleEndian(block[start/8:min(start/8+3, len(block))])) >> (start % 8) & (1<<n - 1)
}

// surveyASTC goes by a block's end point mode, since encoders spend bits on alpha
// only where there is some. A block whose parts have modes of their own says nothing.
func surveyASTC(block []byte) blockTraits {
	const flatBlock = 0x1fc
	hasAlpha := func(mode int) bool { return mode == 4 || mode == 5 || mode == 10 || mode >= 12 }
	switch {
	case bitsAt(block, 0, 9) == flatBlock:
		return blockTraits{translucent: block[15] < nearlyOpaque, colored: isTinted(int(block[9]), int(block[11]), int(block[13]))}
	case bitsAt(block, 11, 2) == 0: // one part
		return blockTraits{translucent: hasAlpha(bitsAt(block, 13, 4))}
	}
	return blockTraits{translucent: bitsAt(block, 23, 2) == 0 && hasAlpha(bitsAt(block, 25, 4))}
}
