package texture

import (
	"encoding/binary"
	"math"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/sinter/sinter/gogen/cpu"
	"github.com/sinter/sinter/vulkan/state"
)

// packing says how an uncompressed texel holds its channels. It knows nothing of
// sRGB, so its numbers are those stored.
type packing struct {
	bytes int
	// numeric is UNORM, SNORM, UFLOAT or SFLOAT.
	numeric state.Numeric
	// fields are red, green, blue and alpha. An absent one has no bits.
	fields [4]field
	// exponent, if it has bits, is shared by the others.
	exponent field
}

// field is a run of bits of a little-endian texel.
type field struct{ shift, bits int }

func (f field) most() uint64 { return 1<<f.bits - 1 }

// namedFormats holds every format that package state knows, by Vulkan's name.
var namedFormats = sync.OnceValue(func() map[string]state.Format {
	formats := map[string]state.Format{}
	for f := state.Format(1); f.Block().Bytes != 0; f++ {
		formats[f.String()] = f
	}
	return formats
})

// packings reads each format's packing from its name, as in A2B10G10R10_UNORM_PACK32.
// It lacks those that are compressed, or that a float sampler cannot read.
var packings = sync.OnceValue(func() map[state.Format]*packing {
	colorFormat := regexp.MustCompile(`^(?:[RGBAE][0-9]+)+_(?:[US]NORM|[US]FLOAT|SRGB)`)
	channel := regexp.MustCompile(`[RGBAE][0-9]+`)
	all := map[state.Format]*packing{}
	for name, format := range namedFormats() {
		if !colorFormat.MatchString(name) || strings.HasPrefix(name, "R64") {
			continue
		}
		p := &packing{bytes: format.Block().Bytes, numeric: format.WithSRGB(false).Numeric()}
		channels, _, _ := strings.Cut(name, "_")
		used := 0
		for _, word := range channel.FindAllString(channels, -1) {
			bits, _ := strconv.Atoi(word[1:])
			f := field{shift: used, bits: bits}
			used += bits
			if strings.Contains(name, "_PACK") { // named from the highest bit down
				f.shift = 8*p.bytes - used
			}
			if word[0] == 'E' {
				p.exponent = f
			} else {
				p.fields[strings.IndexByte("RGBA", word[0])] = f
			}
		}
		if p.numeric == state.SRGB { // of a format whose twin the table does not give
			p.numeric = state.UNORM
		}
		all[format] = p
	}
	return all
})

// widest returns the bits of the largest channel.
func (p *packing) widest() int {
	return max(p.fields[0].bits, p.fields[1].bits, p.fields[2].bits, p.fields[3].bits)
}

// isBytes reports whether each channel is one unsigned byte.
func (p *packing) isBytes() bool {
	for _, f := range p.fields {
		if f.bits != 0 && (f.bits != 8 || f.shift%8 != 0) {
			return false
		}
	}
	return p.numeric == state.UNORM
}

func (p *packing) isFloat32() bool { return p.numeric == state.SFLOAT && p.fields[0].bits == 32 }

// sharedExponentBias is that of E5B9G9R9, with the 9 bits of its mantissas.
const sharedExponentBias = 15 + 9

// unpack returns the texel at the start of data, as a shader reads it.
func (p *packing) unpack(data []byte) [4]float32 {
	texel := [4]float32{3: 1}
	if p.isFloat32() {
		for c := range p.bytes / 4 {
			texel[c] = math.Float32frombits(binary.LittleEndian.Uint32(data[4*c:]))
		}
		return texel
	}
	word := littleEndian(data[:p.bytes])
	for c, f := range p.fields {
		bits := word >> f.shift & f.most()
		switch {
		case f.bits == 0:
		case p.numeric == state.UNORM:
			texel[c] = float32(bits) / float32(f.most())
		case p.numeric == state.SNORM:
			signed := int64(bits) << (64 - f.bits) >> (64 - f.bits)
			texel[c] = max(float32(signed)/float32(f.most()/2), -1)
		case p.numeric == state.SFLOAT:
			texel[c] = cpu.Half(bits).Float32()
		case p.exponent.bits != 0:
			texel[c] = float32(math.Ldexp(float64(bits), int(word>>p.exponent.shift)-sharedExponentBias))
		default: // a half without its sign and its last bits
			texel[c] = cpu.Half(bits << (15 - f.bits)).Float32()
		}
	}
	return texel
}

// pack stores a texel at the start of data. What is out of range is clamped.
func (p *packing) pack(data []byte, texel [4]float32) {
	if p.isFloat32() {
		for c := range p.bytes / 4 {
			binary.LittleEndian.PutUint32(data[4*c:], math.Float32bits(texel[c]))
		}
		return
	}
	const largestHalf = 65504
	var word uint64
	var scale float32
	if p.exponent.bits != 0 {
		_, power := math.Frexp(float64(max(texel[0], texel[1], texel[2])))
		exponent := min(max(power+15, 0), 31)
		word = uint64(exponent) << p.exponent.shift
		scale = float32(math.Ldexp(1, sharedExponentBias-exponent))
	}
	for c, f := range p.fields {
		var bits uint64
		switch v := texel[c]; {
		case f.bits == 0:
		case p.numeric == state.UNORM:
			bits = uint64(min(max(v, 0), 1)*float32(f.most()) + 0.5)
		case p.numeric == state.SNORM:
			bits = uint64(int64(math.Round(float64(min(max(v, -1), 1)) * float64(f.most()/2))))
		case p.numeric == state.SFLOAT:
			bits = uint64(cpu.ToHalf(min(max(v, -largestHalf), largestHalf)))
		case p.exponent.bits != 0:
			bits = uint64(min(max(v, 0)*scale+0.5, float32(f.most())))
		default:
			dropped := 15 - f.bits
			half := uint64(cpu.ToHalf(min(max(v, 0), largestHalf)))
			bits = min(half+1<<(dropped-1), uint64(cpu.ToHalf(float32(largestHalf)))) >> dropped
		}
		word |= bits & f.most() << f.shift
	}
	for i := range data[:p.bytes] {
		data[i] = byte(word >> (8 * i))
	}
}

// littleEndian reads a number of up to eight bytes.
func littleEndian(data []byte) (word uint64) {
	if len(data) == 8 {
		return binary.LittleEndian.Uint64(data)
	}
	for i, b := range data {
		word |= uint64(b) << (8 * i)
	}
	return word
}

// repack returns texels in another packing, with a swizzle applied.
func repack(data []byte, from, to *packing, swizzle state.Swizzle) []byte {
	out := make([]byte, len(data)/from.bytes*to.bytes)
	if from.isBytes() && to.isBytes() {
		shuffleBytes(out, data, from, to, swizzle)
		return out
	}
	for i := range len(data) / from.bytes {
		stored := from.unpack(data[i*from.bytes:])
		sources := [...]float32{state.OneComponent: 1, stored[0], stored[1], stored[2], stored[3]}
		var texel [4]float32
		for c := range texel {
			texel[c] = sources[swizzle.Source(c)]
		}
		to.pack(out[i*to.bytes:], texel)
	}
	return out
}

// shuffleBytes is repack for the usual formats, whose channels are bytes. out is zero.
func shuffleBytes(out, data []byte, from, to *packing, swizzle state.Swizzle) {
	for c, target := range to.fields {
		source := swizzle.Source(c)
		var stored field
		if source >= state.RedComponent {
			stored = from.fields[source-state.RedComponent]
		}
		switch {
		case target.bits == 0:
		case stored.bits != 0:
			for i, at := stored.shift/8, target.shift/8; at < len(out); i, at = i+from.bytes, at+to.bytes {
				out[at] = data[i]
			}
		case source == state.OneComponent || source == state.AlphaComponent:
			for at := target.shift / 8; at < len(out); at += to.bytes {
				out[at] = 255
			}
		}
	}
}
