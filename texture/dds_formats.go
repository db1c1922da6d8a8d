package texture

import (
	"fmt"
	"math/bits"
	"strings"

	"github.com/sinter/sinter/vulkan/state"
)

// ddsPixelFormat says how a DDS file's texels are stored: by a FourCC, or by a mask for each channel.
type ddsPixelFormat struct {
	_, Flags uint32
	FourCC   [4]byte
	Bits     uint32
	Masks    [4]uint32
}

// Bits of ddsPixelFormat.Flags.
const (
	ddsHasAlpha  = 0x1
	ddsOnlyAlpha = 0x2
	ddsFourCC    = 0x4
	ddsRGB       = 0x40
	ddsLuminance = 0x20000
	ddsSigned    = 0x80000
	ddsNormalMap = 0x80000000 // from NVIDIA's tools
)

// fourCC returns the four letters, or the Direct3D 9 format's number that stands in their place.
func (p ddsPixelFormat) fourCC() string {
	if p.Flags&ddsFourCC == 0 {
		return ""
	}
	if [3]byte(p.FourCC[1:]) == [3]byte{} {
		return fmt.Sprint(p.FourCC[0])
	}
	return strings.ToUpper(string(p.FourCC[:]))
}

// ddsFormat is a format by Vulkan's name, with a swizzle as KTX2 writes it, or none.
type ddsFormat struct{ name, swizzle string }

func (f ddsFormat) give(img *Image) {
	img.Format = namedFormats()[f.name]
	img.Swizzle, _ = parseSwizzle(f.swizzle)
}

var fourCCFormats = map[string]ddsFormat{
	"DXT1": {name: "BC1_RGBA_UNORM_BLOCK"},
	"DXT2": {name: "BC2_UNORM_BLOCK"},
	"DXT3": {name: "BC2_UNORM_BLOCK"},
	"DXT4": {name: "BC3_UNORM_BLOCK"},
	"DXT5": {name: "BC3_UNORM_BLOCK"},
	"RXGB": {name: "BC3_UNORM_BLOCK", swizzle: "agb1"},
	"ATI1": {name: "BC4_UNORM_BLOCK"},
	"BC4U": {name: "BC4_UNORM_BLOCK"},
	"BC4S": {name: "BC4_SNORM_BLOCK"},
	"ATI2": {name: "BC5_UNORM_BLOCK"},
	"BC5U": {name: "BC5_UNORM_BLOCK"},
	"BC5S": {name: "BC5_SNORM_BLOCK"},
	"ETC1": {name: "ETC2_R8G8B8_UNORM_BLOCK"},
	"ETC2": {name: "ETC2_R8G8B8_UNORM_BLOCK"},
	"36":   {name: "R16G16B16A16_UNORM"},
	"110":  {name: "R16G16B16A16_SNORM"},
	"111":  {name: "R16_SFLOAT"},
	"112":  {name: "R16G16_SFLOAT"},
	"113":  {name: "R16G16B16A16_SFLOAT"},
	"114":  {name: "R32_SFLOAT"},
	"115":  {name: "R32G32_SFLOAT"},
	"116":  {name: "R32G32B32A32_SFLOAT"},
}

// dxgiFormats reads a typeless format as UNORM, where it has only that and sRGB for colour.
var dxgiFormats = map[uint32]ddsFormat{
	2:   {name: "R32G32B32A32_SFLOAT"},
	6:   {name: "R32G32B32_SFLOAT"},
	10:  {name: "R16G16B16A16_SFLOAT"},
	11:  {name: "R16G16B16A16_UNORM"},
	13:  {name: "R16G16B16A16_SNORM"},
	16:  {name: "R32G32_SFLOAT"},
	23:  {name: "A2B10G10R10_UNORM_PACK32"},
	24:  {name: "A2B10G10R10_UNORM_PACK32"},
	26:  {name: "B10G11R11_UFLOAT_PACK32"},
	27:  {name: "R8G8B8A8_UNORM"},
	28:  {name: "R8G8B8A8_UNORM"},
	29:  {name: "R8G8B8A8_SRGB"},
	31:  {name: "R8G8B8A8_SNORM"},
	34:  {name: "R16G16_SFLOAT"},
	35:  {name: "R16G16_UNORM"},
	37:  {name: "R16G16_SNORM"},
	41:  {name: "R32_SFLOAT"},
	48:  {name: "R8G8_UNORM"},
	49:  {name: "R8G8_UNORM"},
	51:  {name: "R8G8_SNORM"},
	54:  {name: "R16_SFLOAT"},
	56:  {name: "R16_UNORM"},
	58:  {name: "R16_SNORM"},
	60:  {name: "R8_UNORM"},
	61:  {name: "R8_UNORM"},
	63:  {name: "R8_SNORM"},
	65:  {name: "R8_UNORM", swizzle: "000r"},
	67:  {name: "E5B9G9R9_UFLOAT_PACK32"},
	70:  {name: "BC1_RGBA_UNORM_BLOCK"},
	71:  {name: "BC1_RGBA_UNORM_BLOCK"},
	72:  {name: "BC1_RGBA_SRGB_BLOCK"},
	73:  {name: "BC2_UNORM_BLOCK"},
	74:  {name: "BC2_UNORM_BLOCK"},
	75:  {name: "BC2_SRGB_BLOCK"},
	76:  {name: "BC3_UNORM_BLOCK"},
	77:  {name: "BC3_UNORM_BLOCK"},
	78:  {name: "BC3_SRGB_BLOCK"},
	79:  {name: "BC4_UNORM_BLOCK"},
	80:  {name: "BC4_UNORM_BLOCK"},
	81:  {name: "BC4_SNORM_BLOCK"},
	82:  {name: "BC5_UNORM_BLOCK"},
	83:  {name: "BC5_UNORM_BLOCK"},
	84:  {name: "BC5_SNORM_BLOCK"},
	85:  {name: "R5G6B5_UNORM_PACK16"},
	86:  {name: "A1R5G5B5_UNORM_PACK16"},
	87:  {name: "B8G8R8A8_UNORM"},
	88:  {name: "B8G8R8A8_UNORM", swizzle: "rgb1"},
	90:  {name: "B8G8R8A8_UNORM"},
	91:  {name: "B8G8R8A8_SRGB"},
	92:  {name: "B8G8R8A8_UNORM", swizzle: "rgb1"},
	93:  {name: "B8G8R8A8_SRGB", swizzle: "rgb1"},
	94:  {name: "BC6H_UFLOAT_BLOCK"},
	95:  {name: "BC6H_UFLOAT_BLOCK"},
	96:  {name: "BC6H_SFLOAT_BLOCK"},
	97:  {name: "BC7_UNORM_BLOCK"},
	98:  {name: "BC7_UNORM_BLOCK"},
	99:  {name: "BC7_SRGB_BLOCK"},
	115: {name: "B4G4R4A4_UNORM_PACK16", swizzle: "grab"}, // from the top, its bits are alpha, red, green and blue
	191: {name: "R4G4B4A4_UNORM_PACK16"},
}

// ASTC has two spellings. One is the numbers that DXGI once set aside for it: four for
// each size of block, of which the first is typeless and the last unused. The other,
// from bgfx's tools, is "AS" and a character for each side, counted from '0'.
func init() {
	const firstASTC, sizes = 133, 14
	for i := range uint32(sizes) {
		linear := state.ASTC4x4 + state.Format(2*i)
		dxgiFormats[firstASTC+4*i] = ddsFormat{name: linear.String()}
		dxgiFormats[firstASTC+4*i+1] = ddsFormat{name: linear.String()}
		dxgiFormats[firstASTC+4*i+2] = ddsFormat{name: linear.WithSRGB(true).String()}
		block := linear.Block()
		fourCCFormats[fmt.Sprintf("AS%c%c", '0'+block.Width, '0'+block.Height)] = ddsFormat{name: linear.String()}
	}
}

// readMasks finds the format that has a file's masks, or else one to convert it to.
func (f *ddsFile) readMasks(p ddsPixelFormat) error {
	stored := packing{bytes: int(p.Bits / 8), numeric: state.UNORM}
	masks := p.Masks
	if p.Flags&(ddsHasAlpha|ddsOnlyAlpha|ddsSigned) == 0 {
		masks[A] = 0
	}
	// Some writers mark luminance only by giving each colour the same mask.
	isGrey := p.Flags&ddsLuminance != 0 || p.Flags&ddsRGB != 0 && masks[R] == masks[G] && masks[R] == masks[B]
	swizzle := ""
	switch {
	case isGrey && masks[A] != 0:
		masks, swizzle = [4]uint32{masks[R], masks[A]}, "rrrg"
		if p.Bits == 8 && masks[G] > 0xff { // some count only the luminance's bits
			stored.bytes = 2
		}
	case isGrey:
		masks, swizzle = [4]uint32{masks[R]}, "rrr1"
	case p.Flags&ddsSigned != 0:
		stored.numeric = state.SNORM
	case p.Flags&ddsRGB != 0:
	case p.Flags&ddsOnlyAlpha != 0:
		masks, swizzle = [4]uint32{masks[A]}, "000r"
	default:
		return fmt.Errorf("its DDS format has a palette, is YUV or is unknown (flags %#x); save it as BC1 to BC7, or as RGBA", p.Flags)
	}
	sound := p.Bits%8 == 0 && stored.bytes >= 1 && stored.bytes <= 4 && masks != [4]uint32{}
	for c, mask := range masks {
		if mask == 0 {
			continue
		}
		run := field{shift: bits.TrailingZeros32(mask), bits: bits.OnesCount32(mask)}
		sound = sound && uint64(mask) == run.most()<<run.shift && run.shift+run.bits <= 8*stored.bytes
		stored.fields[c] = run
	}
	if !sound {
		return fmt.Errorf("the image is damaged: the masks %#x do not fit texels of %d bits", p.Masks, p.Bits)
	}
	f.shape.Swizzle, _ = parseSwizzle(swizzle)
	f.shape.Format = formatOf(stored)
	if f.shape.Format == 0 {
		f.masked = &stored
		f.shape.Format = rgbaFormat(stored.widest() > 8)
		if stored.numeric == state.SNORM {
			f.shape.Format = state.RGBA16F
		}
	}
	return nil
}

// formatOf returns the first format that has a packing, which is linear, or 0.
func formatOf(stored packing) state.Format {
	for format := state.Format(1); format < state.D16; format++ {
		if p := packings()[format]; p != nil && *p == stored {
			return format
		}
	}
	return 0
}
