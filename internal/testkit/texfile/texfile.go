// Package texfile writes KTX2 and DDS files, and blocks to fill them, for tests and
// benchmarks. It checks nothing, so it can write damaged files too.
package texfile

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"slices"

	"github.com/klauspost/compress/zstd"

	"github.com/sinter/sinter/vulkan/state"
)

// Words returns little-endian 32-bit words.
func Words(words ...uint32) []byte {
	data, _ := binary.Append(nil, binary.LittleEndian, words)
	return data
}

// KTX2's schemes of supercompression.
const (
	BasisLZ = 1
	Zstd    = 2
	Zlib    = 3
)

// KTX2 is a file's fields. Its data format descriptor holds only the colour model.
type KTX2 struct {
	Format                       state.Format
	Width, Height, Depth, Layers uint32
	Cube                         bool
	Scheme, Model                uint32
	// Keys holds keys and values in turn.
	Keys   []string
	Levels [][]byte
}

// Bytes returns the file.
func (k KTX2) Bytes() []byte {
	const headerBytes, entryBytes = 80, 24
	descriptor := Words(28, 0, 24<<16|2, k.Model, 0, 0, 0)
	var keys []byte
	for pair := range slices.Chunk(k.Keys, 2) {
		entry := pair[0] + "\x00" + pair[1] + "\x00"
		keys = slices.Concat(keys, Words(uint32(len(entry))), []byte(entry), make([]byte, -len(entry)&3))
	}
	faces := uint32(1)
	if k.Cube {
		faces = 6
	}
	descriptorAt := uint32(headerBytes + entryBytes*len(k.Levels))
	keysAt := descriptorAt + uint32(len(descriptor))
	file := slices.Concat([]byte("\xabKTX 20\xbb\r\n\x1a\n"),
		Words(uint32(k.Format), 1, k.Width, k.Height, k.Depth, k.Layers, faces, uint32(len(k.Levels)), k.Scheme),
		Words(descriptorAt, uint32(len(descriptor)), keysAt, uint32(len(keys)), 0, 0, 0, 0),
		make([]byte, entryBytes*len(k.Levels)), descriptor, keys)
	for i, level := range slices.Backward(k.Levels) { // the smallest comes first
		stored := Compress(k.Scheme, level)
		copy(file[headerBytes+entryBytes*i:], Words(uint32(len(file)), 0, uint32(len(stored)), 0, uint32(len(level)), 0))
		file = append(file, stored...)
	}
	return file
}

// Compress returns data as a scheme stores it.
func Compress(scheme uint32, data []byte) []byte {
	switch scheme {
	case Zstd:
		encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1)) // only a bad option fails
		return encoder.EncodeAll(data, nil)
	case Zlib:
		var out bytes.Buffer
		w := zlib.NewWriter(&out)
		_, _ = w.Write(data) // a buffer never fails
		_ = w.Close()
		return out.Bytes()
	}
	return data
}

// DDS is a file's fields. It has a DX10 header if DXGI is set.
type DDS struct {
	Width, Height, Depth, Levels uint32
	Cube                         bool
	FourCC                       string
	Flags, Bits                  uint32
	Masks                        [4]uint32
	DXGI, ArraySize              uint32
	Data                         []byte
}

// Bytes returns the file.
func (d DDS) Bytes() []byte {
	surfaces, dimension, cubeFlag := uint32(0), uint32(3), uint32(0)
	switch {
	case d.Cube:
		surfaces, cubeFlag = 0xfe00, 4
	case d.Depth > 0:
		surfaces, dimension = 0x200000, 4
	}
	var dx10 []byte
	if d.DXGI != 0 {
		d.FourCC = "DX10"
		dx10 = Words(d.DXGI, dimension, cubeFlag, max(d.ArraySize, 1), 0)
	}
	fourCC := make([]byte, 4)
	if copy(fourCC, d.FourCC) > 0 {
		d.Flags |= 4
	}
	return slices.Concat([]byte("DDS "), Words(124, 0x1007, d.Height, d.Width, 0, d.Depth, d.Levels), make([]byte, 44),
		Words(32, d.Flags), fourCC, Words(d.Bits), Words(d.Masks[:]...), Words(0x1000, surfaces, 0, 0, 0), dx10, d.Data)
}

// BC1 returns an opaque block of one colour, in 5, 6 and 5 bits.
func BC1(color uint16) []byte { return Words(uint32(color)<<16|uint32(color), 0) }

// BC4 returns a block of one value. Two are a block of BC5.
func BC4(value byte) []byte { return []byte{value, value, 7: 0} }

// BC7 returns a block of one colour, whose channels are rounded up to odd numbers.
func BC7(r, g, b, a byte) []byte {
	low := uint64(1<<6 | 1<<63) // mode 6, and the first end's last bit
	for c, v := range []byte{r, g, b, a} {
		low |= uint64(v>>1) * (1<<7 + 1) << (7 + 14*c)
	}
	return Words(uint32(low), uint32(low>>32), 1, 0)
}

// ASTC returns a block of one colour.
func ASTC(r, g, b, a byte) []byte {
	return append(Words(0xfffffdfc, 0xffffffff), r, r, g, g, b, b, a, a)
}
