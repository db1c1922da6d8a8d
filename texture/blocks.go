package texture

import (
	"encoding/binary"
	"slices"

	"github.com/sinter/sinter/vulkan/state"
)

// Formats that package state does not name. Each signed one follows its unsigned one.
const (
	r16        state.Format = 70
	rg16       state.Format = 77
	bc1Opaque  state.Format = 131
	etc2CutOut state.Format = 149
	eacR11     state.Format = 153
	eacRG11    state.Format = 155
)

// blockSide is that of every BC, ETC2 and EAC block.
const blockSide = 4

// decompressedFormat returns what [Image.decompress] makes of a format, or else the
// format. Only those that have no sRGB twin ever need it.
func decompressedFormat(format state.Format) state.Format {
	switch format {
	case state.BC4, eacR11:
		return r16
	case state.BC4 + 1, eacR11 + 1:
		return r16 + 1
	case state.BC5, eacRG11:
		return rg16
	case state.BC5 + 1, eacRG11 + 1:
		return rg16 + 1
	}
	return format
}

// decompress returns a level of BC4, BC5 or EAC with 16 bits a channel.
func (img Image) decompress(level int) []byte {
	decode := decodeBC4
	if img.Format >= eacR11 {
		decode = decodeEAC
	}
	width, height, layers := img.Extent(level)
	channels := img.Format.Channels()
	columns, rows := (width+blockSide-1)/blockSide, (height+blockSide-1)/blockSide
	out := make([]byte, 2*channels*width*height*layers)
	for i := range channels * columns * rows * layers {
		block := i / channels
		left, top, layer := block%columns*blockSide, block/columns%rows*blockSide, block/columns/rows
		for j, v := range decode(img.Levels[level][8*i:], img.Format.Numeric() == state.SNORM) {
			x, y := left+j%blockSide, top+j/blockSide
			if x < width && y < height {
				at := (layer*height+y)*width + x
				binary.LittleEndian.PutUint16(out[2*(at*channels+i%channels):], uint16(v))
			}
		}
	}
	return out
}

// decodeBC4 returns the texels of one channel's block, row by row, scaled to 16 bits.
func decodeBC4(block []byte, signed bool) (texels [16]int) {
	first, last := 257*int(block[0]), 257*int(block[1])
	least, most := 0, 0xffff
	if signed {
		first, last = max(int(int8(block[0])), -127)*0x7fff/127, max(int(int8(block[1])), -127)*0x7fff/127
		least, most = -0x7fff, 0x7fff
	}
	scale := [8]int{first, last, 6: least, 7: most}
	steps := 5
	if first > last {
		steps = 7
	}
	for i := 1; i < steps; i++ {
		scale[1+i] = (first*(steps-i) + last*i) / steps
	}
	indices := binary.LittleEndian.Uint64(block) >> 16
	for i := range texels {
		texels[i] = scale[indices>>(3*i)&7]
	}
	return texels
}

// eacSteps holds the first four steps of each of EAC's tables. Step i+4 is -1 minus step i.
var eacSteps = [16][4]int{
	{-3, -6, -9, -15}, {-3, -7, -10, -13}, {-2, -5, -8, -13}, {-2, -4, -6, -13},
	{-3, -6, -8, -12}, {-3, -7, -9, -11}, {-4, -7, -8, -11}, {-3, -5, -8, -11},
	{-2, -6, -8, -10}, {-2, -5, -8, -10}, {-2, -4, -8, -10}, {-2, -5, -7, -10},
	{-3, -4, -7, -10}, {-1, -2, -3, -10}, {-4, -6, -8, -9}, {-3, -5, -7, -9},
}

// decodeEAC is decodeBC4 for EAC.
func decodeEAC(block []byte, signed bool) (texels [16]int) {
	multiplier := max(8*int(block[1]>>4), 1)
	indices := binary.BigEndian.Uint64(block)
	for i := range texels { // stored column by column
		index := indices >> (45 - 3*i) & 7
		step := eacSteps[block[1]&15][index&3]
		if index >= 4 {
			step = -1 - step
		}
		v := min(max(8*int(block[0])+4+step*multiplier, 0), 2047) * 0xffff / 2047
		if signed {
			v = min(max(8*max(int(int8(block[0])), -127)+step*multiplier, -1023), 1023) * 0x7fff / 1023
		}
		texels[i%blockSide*blockSide+i/blockSide] = v
	}
	return texels
}

// rowField is where a compressed block keeps something for each of its rows: from
// some byte on, with some bits a row.
type rowField struct{ start, bits int }

// rowFields returns those of a format, or nil if its blocks cannot be turned over.
func rowFields(format state.Format) []rowField {
	switch format.WithSRGB(false) {
	case bc1Opaque, state.BC1:
		return []rowField{{4, 8}}
	case state.BC2:
		return []rowField{{0, 16}, {12, 8}}
	case state.BC3:
		return []rowField{{2, 12}, {12, 8}}
	case state.BC4, state.BC4 + 1:
		return []rowField{{2, 12}}
	case state.BC5, state.BC5 + 1:
		return []rowField{{2, 12}, {10, 12}}
	}
	return nil
}

// flipBlocks reverses the first rows within each block of a level, in place.
func flipBlocks(data []byte, format state.Format, rows int) {
	for _, f := range rowFields(format) {
		for block := range slices.Chunk(data, format.Block().Bytes) {
			stored := block[f.start:][:blockSide*f.bits/8]
			before := littleEndian(stored)
			var after [8]byte
			var word uint64
			for y := range rows {
				word |= before >> (y * f.bits) & (1<<f.bits - 1) << ((rows - 1 - y) * f.bits)
			}
			binary.LittleEndian.PutUint64(after[:], word)
			copy(stored, after[:])
		}
	}
}
