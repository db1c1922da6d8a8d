package texture

import (
	"bytes"
	"encoding/binary"
	"math"
	"slices"

	"github.com/sinter/sinter/internal/srgb"
	"github.com/sinter/sinter/vulkan/state"
)

// Alpha says what an image's alpha means.
type Alpha uint8

// The meanings of alpha.
const (
	// Data is a fourth channel that has no bearing on the others.
	Data Alpha = iota
	// Opacity says how much of a texel is seen, so an invisible one adds no colour to any level.
	Opacity
	// Coverage is Opacity that is compared with a threshold. Each level has the
	// same share of its texels above every threshold, and none is too small for that.
	Coverage
)

// WithMipmaps returns an uncompressed image with at most some number
// of levels, or with all if that is 0, made from its largest. Each texel is the mean
// of the area or volume that it covers, and sRGB is averaged as light.
//
// Unless alpha is Data, invisible texels take their neighbours' colour in every level.
// That, and Coverage, are only for RGBA8 and RGBA16; other formats are just weighted by
// alpha, and an image with a Swizzle not even that.
func (img Image) WithMipmaps(alpha Alpha, levels int) (Image, error) {
	planes, err := img.planes()
	if err != nil {
		return Image{}, err
	}
	f := filter{isSRGB: img.Format.Numeric() == state.SRGB, isVolume: img.Kind == state.Texture3D, alpha: alpha, mostLevels: levels}
	switch {
	case alpha == Data:
	case !img.Swizzle.IsIdentity(), img.isPlain() && allOpaque(planes):
		f.alpha = Data
	case !img.isPlain():
		f.alpha = Opacity
	}
	largest := img.Levels[0]
	if f.alpha != Data && img.isPlain() {
		largest, planes = cloneLevel(largest, planes)
	}
	img.Levels = [][]byte{largest}
	for _, level := range f.chain(planes)[1:] {
		img.Levels = append(img.Levels, join(level))
	}
	return img, nil
}

// cloneLevel returns a copy of a level that may be changed, and its planes.
func cloneLevel(level []byte, planes []plane) ([]byte, []plane) {
	level = bytes.Clone(level)
	planes = slices.Clone(planes)
	size := len(planes[0].Data)
	for i := range planes {
		planes[i].Data = level[i*size:][:size]
	}
	return level, planes
}

// filter says how to make a texture's levels.
type filter struct {
	alpha Alpha
	// isSRGB planes, which are never deep, are averaged as light.
	isSRGB bool
	// isVolume makes the planes the slices of one 3D texture, whose levels halve their number too.
	isVolume   bool
	mostLevels int // or 0 for no limit
}

// chain returns the planes of each level, from those given down. It changes those
// unless alpha is Data.
func (f filter) chain(largest []plane) [][]plane {
	chain := [][]plane{largest}
	for last := largest; len(chain) != f.mostLevels && f.halves(last); {
		last = f.halve(last)
		chain = append(chain, last)
	}
	if f.alpha != Data && largest[0].other == nil {
		f.hideInvisible(chain)
	}
	if f.alpha == Coverage {
		f.keepCoverage(chain)
	}
	return chain
}

func join(images []plane) []byte {
	parts := make([][]byte, len(images))
	for i, img := range images {
		parts[i] = img.Data
	}
	return joinBytes(parts)
}

// halves reports whether a level has another after it.
func (f filter) halves(level []plane) bool {
	width, height, depth := level[0].Width, level[0].Height, 1
	if f.isVolume {
		depth = len(level)
	}
	if f.alpha == Coverage {
		return max(width/2, 1)*max(height/2, 1)*max(depth/2, 1) >= fewestCovering
	}
	return width*height*depth > 1
}

func (f filter) halve(level []plane) []plane {
	var next []plane
	if f.isVolume {
		for z := range max(len(level)/2, 1) {
			next = append(next, f.blend(level[2*z:], taps(z, len(level))))
		}
		return next
	}
	for i, img := range level {
		isEven := img.Width%2 == 0 && img.Height%2 == 0
		switch {
		case isEven && !img.deep && img.other == nil:
			next = append(next, f.halveEven(img))
		case isEven && img.other == packings()[state.RGBA32F] && f.alpha == Data:
			next = append(next, halveEvenFloats(img))
		default:
			next = append(next, f.blend(level[i:], [3]float32{1}))
		}
	}
	return next
}

// texel is linear RGBA, then RGB times alpha.
type texel [7]float32

// taps returns how much each of three source texels, from 2i on, covers of
// texel i in a row of half the size. An odd row's texels straddle its neighbours.
func taps(i, size int) [3]float32 {
	switch {
	case size == 1:
		return [3]float32{1}
	case size%2 == 0:
		return [3]float32{0.5, 0.5}
	}
	half, whole := float32(size/2), float32(size)
	return [3]float32{(half - float32(i)) / whole, half / whole, float32(i+1) / whole}
}

// blend returns the weighted sum of the first three slices, at half their width and height.
func (f filter) blend(sources []plane, weights [3]float32) plane {
	first := sources[0]
	out := first.blankOfSize(max(first.Width/2, 1), max(first.Height/2, 1))
	t := f.tables()
	row := make([]texel, first.Width)
	for y := range out.Height {
		clear(row)
		for z, sliceWeight := range weights {
			for i, weight := range taps(y, first.Height) {
				if sliceWeight*weight > 0 {
					sources[z].addRow(row, 2*y+i, sliceWeight*weight, t)
				}
			}
		}
		for x := range out.Width {
			var sum texel
			for i, weight := range taps(x, first.Width) {
				if weight > 0 {
					for c, v := range &row[2*x+i] {
						sum[c] += weight * v
					}
				}
			}
			if f.alpha != Data && sum[3] > 0 {
				for c := range 3 {
					sum[c] = sum[4+c] / sum[3]
				}
			}
			out.store(y*out.Width+x, &sum, t)
		}
	}
	return out
}

// tables returns nil for a linear image.
func (f filter) tables() *srgb.Tables {
	if f.isSRGB {
		return srgb.Lookup()
	}
	return nil
}

func (img plane) addRow(row []texel, y int, weight float32, t *srgb.Tables) {
	data := img.Data[y*img.stride():]
	for x := range row {
		var r, g, b, a float32
		switch {
		case img.other != nil:
			p := img.other.unpack(data[x*img.other.bytes:])
			r, g, b, a = p[0], p[1], p[2], p[3]
			if t != nil {
				r, g, b = t.Linear[byte(255*r+0.5)], t.Linear[byte(255*g+0.5)], t.Linear[byte(255*b+0.5)]
			}
		case img.deep:
			p := binary.LittleEndian.Uint64(data[8*x:])
			r, g, b, a = float32(uint16(p)), float32(uint16(p>>16)), float32(uint16(p>>32)), float32(uint16(p>>48))
		case t == nil:
			p := (*[4]byte)(data[4*x:])
			r, g, b, a = float32(p[0]), float32(p[1]), float32(p[2]), float32(p[3])
		default:
			p := (*[4]byte)(data[4*x:])
			r, g, b, a = t.Linear[p[0]], t.Linear[p[1]], t.Linear[p[2]], float32(p[3])
		}
		sum := &row[x]
		a *= weight
		sum[0] += weight * r
		sum[1] += weight * g
		sum[2] += weight * b
		sum[3] += a
		sum[4] += a * r
		sum[5] += a * g
		sum[6] += a * b
	}
}

func (img plane) store(at int, sum *texel, t *srgb.Tables) {
	if img.other != nil {
		stored := [4]float32(sum[:4])
		for c := 0; c < 3 && t != nil; c++ {
			stored[c] = float32(encode(stored[c], t)) / 255
		}
		img.other.pack(img.Data[at*img.other.bytes:], stored)
		return
	}
	for c, v := range sum[:4] {
		switch {
		case img.deep:
			binary.LittleEndian.PutUint16(img.Data[8*at+2*c:], uint16(min(v+0.5, 0xffff)))
		case t == nil || c == 3:
			img.Data[4*at+c] = byte(min(v+0.5, 0xff))
		default:
			img.Data[4*at+c] = encode(v, t)
		}
	}
}

func encode(light float32, t *srgb.Tables) byte {
	return t.Encoded[min(uint32(light*0xffff+0.5), 0xffff)]
}

// halveEvenFloats is blend for the usual HDR image: RGBA32F, with an even width and height.
func halveEvenFloats(img plane) plane {
	out := img.blankOfSize(img.Width/2, img.Height/2)
	quarter := func(pair *[32]byte, at int) float32 {
		return 0.25 * math.Float32frombits(binary.LittleEndian.Uint32(pair[at:]))
	}
	for y := range out.Height {
		upper := img.Data[2*y*img.stride():]
		lower := upper[img.stride():]
		row := out.Data[y*out.stride():]
		for x := range out.Width {
			p, q, mean := (*[32]byte)(upper[32*x:]), (*[32]byte)(lower[32*x:]), (*[16]byte)(row[16*x:])
			for at := 0; at <= 12; at += 4 {
				binary.LittleEndian.PutUint32(mean[at:], math.Float32bits(quarter(p, at)+quarter(p, at+16)+quarter(q, at)+quarter(q, at+16)))
			}
		}
	}
	return out
}

// meanOfFour averages two pairs of texels, with two channels at a time in each half of a word.
func meanOfFour(p, q *[8]byte) (mean [4]byte) {
	const everyOther, half = 0x00ff00ff00ff00ff, 0x00020002
	upper, lower := binary.LittleEndian.Uint64(p[:]), binary.LittleEndian.Uint64(q[:])
	redBlue := upper&everyOther + lower&everyOther
	greenAlpha := upper>>8&everyOther + lower>>8&everyOther
	redBlue = (redBlue + redBlue>>32 + half) >> 2 & everyOther
	greenAlpha = (greenAlpha + greenAlpha>>32 + half) >> 2 & everyOther
	binary.LittleEndian.PutUint32(mean[:], uint32(redBlue|greenAlpha<<8))
	return mean
}

// halveEven is blend for the usual image: 8-bit, with an even width and height.
func (f filter) halveEven(img plane) plane {
	out := blank(img.Width/2, img.Height/2, false)
	t := f.tables()
	stride := img.stride()
	for y := range out.Height {
		upper := img.Data[2*y*stride:]
		lower := img.Data[(2*y+1)*stride:]
		row := out.Data[y*out.stride():]
		for x := range out.Width {
			// p and q each hold two texels, side by side.
			p := (*[8]byte)(upper[8*x:])
			q := (*[8]byte)(lower[8*x:])
			mean := (*[4]byte)(row[4*x:])
			*mean = meanOfFour(p, q)
			alpha := uint32(p[3]) + uint32(p[7]) + uint32(q[3]) + uint32(q[7])
			if f.alpha == Data || p[3] == p[7] && p[3] == q[3] && p[3] == q[7] { // all weigh the same
				if t != nil {
					mean[0] = encode(0.25*(t.Linear[p[0]]+t.Linear[p[4]]+t.Linear[q[0]]+t.Linear[q[4]]), t)
					mean[1] = encode(0.25*(t.Linear[p[1]]+t.Linear[p[5]]+t.Linear[q[1]]+t.Linear[q[5]]), t)
					mean[2] = encode(0.25*(t.Linear[p[2]]+t.Linear[p[6]]+t.Linear[q[2]]+t.Linear[q[6]]), t)
				}
				continue
			}
			share := 1 / float32(alpha)
			w := [4]float32{share * float32(p[3]), share * float32(p[7]), share * float32(q[3]), share * float32(q[7])}
			for c := range 3 {
				if t != nil {
					mean[c] = encode(w[0]*t.Linear[p[c]]+w[1]*t.Linear[p[4+c]]+w[2]*t.Linear[q[c]]+w[3]*t.Linear[q[4+c]], t)
				} else {
					mean[c] = byte(w[0]*float32(p[c]) + w[1]*float32(p[4+c]) + w[2]*float32(q[c]) + w[3]*float32(q[4+c]) + 0.5)
				}
			}
		}
	}
	return out
}
