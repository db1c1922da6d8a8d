package texture

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"github.com/sinter/sinter/vulkan/state"
)

// Channel is one of an image's four.
type Channel uint8

// The channels.
const (
	R Channel = iota
	G
	B
	A
)

// channel returns a texel's channel, scaled to 16 bits.
func (img *plane) channel(at int, c Channel) uint16 {
	if img.deep {
		return binary.LittleEndian.Uint16(img.Data[8*at+2*int(c):])
	}
	return 257 * uint16(img.Data[4*at+int(c)])
}

func (img *plane) setChannel(at int, c Channel, v uint16) {
	if img.deep {
		binary.LittleEndian.PutUint16(img.Data[8*at+2*int(c):], v)
	} else {
		img.Data[4*at+int(c)] = narrow(v)
	}
}

func (img plane) count() int { return img.Width * img.Height }

// isUniform reports whether a channel is the same in every texel.
func (img plane) isUniform(c Channel) bool {
	first := img.channel(0, c)
	for at := range img.count() {
		if img.channel(at, c) != first {
			return false
		}
	}
	return true
}

// opaque reports whether every texel's alpha is 1.
func (img plane) opaque() bool { return img.channel(0, A) == 0xffff && img.isUniform(A) }

func allOpaque(images []plane) bool {
	return !slices.ContainsFunc(images, func(img plane) bool { return !img.opaque() })
}

// isGrey allows for the tint that JPEG compression and dithering leave.
func (img plane) isGrey() bool {
	const tint = 16 * 257
	for at := range img.count() {
		r, g, b := img.channel(at, R), img.channel(at, G), img.channel(at, B)
		if max(r, g, b)-min(r, g, b) > tint {
			return false
		}
	}
	return true
}

// IsOpaque reports whether every texel of the largest level is known to have an alpha of 1.
func (img Image) IsOpaque() bool {
	if !img.isPlain() {
		return !img.header().MayHaveAlpha
	}
	planes, err := img.planes()
	return err == nil && allOpaque(planes)
}

// ErrNoOpacity is for an image that is no opacity map in any usual way.
var ErrNoOpacity = errors.New("the image is in colour and has no alpha, or is opaque all over")

// OpacityChannel returns the channel in which an image holds an opacity: alpha if
// that says anything, and otherwise its shade of grey or its only channel.
// A compressed image is judged by its blocks' end points.
func (img Image) OpacityChannel() (Channel, error) {
	if err := img.checkContent(); err != nil {
		return A, err
	}
	if img.Format.Channels() == 1 && img.Swizzle.IsIdentity() {
		return R, nil
	}
	plain, isReadable := PlainFormat(img.Format)
	if !isReadable && img.Format.IsCompressed() {
		return img.compressedOpacityChannel()
	}
	img.Levels = img.Levels[:1]
	img, err := img.WithFormat(rgbaFormat(plain != state.RGBA8))
	if err != nil {
		return A, err
	}
	images, err := img.planes()
	if err != nil {
		return A, err
	}
	grey, flat := true, true
	for _, img := range images {
		if !img.isUniform(A) || img.channel(0, A) != images[0].channel(0, A) {
			return A, nil
		}
		grey = grey && img.isGrey()
		flat = flat && img.isUniform(G)
	}
	opaque := images[0].channel(0, A) == 0xffff
	switch {
	case grey && (opaque || !flat):
		return G, nil
	case opaque:
		return A, ErrNoOpacity
	}
	return A, nil
}

// WithAlphaFrom returns an image with a channel as its alpha. RGBA8 and RGBA16 get
// that channel's stored numbers, and other formats a Swizzle, through which a
// colour channel of an sRGB format is read as light.
func (img Image) WithAlphaFrom(from Channel) (Image, error) {
	if err := img.checkContent(); err != nil {
		return Image{}, err
	}
	switch {
	case from > A:
		return Image{}, fmt.Errorf("unknown channel %d", from)
	case from == A:
		return img, nil
	}
	img.Swizzle[A] = img.Swizzle.Source(int(from))
	return img.WithFormat(img.Format)
}

// hideInvisible gives each invisible texel the colour of the visible ones near
// it, because a sampler blends neighbouring texels and levels whatever their alpha.
func (f filter) hideInvisible(chain [][]plane) {
	for level, images := range slices.Backward(chain) {
		for i, img := range images {
			var smaller plane
			switch {
			case level+1 == len(chain):
			case f.isVolume:
				smaller = chain[level+1][min(i/2, len(chain[level+1])-1)]
			default:
				smaller = chain[level+1][i]
			}
			img.bleed(smaller)
		}
	}
}

// bleed copies into each invisible texel the colour of its most visible neighbour,
// across the edges too, or else that of the next level, if there is one.
func (img plane) bleed(smaller plane) {
	above := make([]rankedTexel, img.Width)
	row := make([]rankedTexel, img.Width)
	below := make([]rankedTexel, img.Width)
	img.rank(row, img.Height-1)
	img.rank(below, 0)
	// columns holds the most visible of the three rows, with the far edge's column on each side.
	columns := make([]rankedTexel, img.Width+2)
	invisible := make([]int, img.Width+1)
	for y := range img.Height {
		above, row, below = row, below, above
		img.rank(below, (y+1)%img.Height)
		n := 0
		for x, t := range row {
			columns[x+1] = max(above[x], t, below[x])
			invisible[n] = x
			if t.alpha() == 0 {
				n++
			}
		}
		columns[0] = columns[img.Width]
		columns[img.Width+1] = columns[1]
		for _, x := range invisible[:n] {
			best := max(columns[x], columns[x+1], columns[x+2])
			switch {
			case best.alpha() != 0:
				img.copyColor(row[x].at(), &img, best.at())
			case smaller.Data != nil:
				img.copyColor(row[x].at(), &smaller, min(y/2, smaller.Height-1)*smaller.Width+min(x/2, smaller.Width-1))
			}
		}
	}
}

// rankedTexel holds a texel's alpha above its position, so the greater is the more visible.
type rankedTexel uint64

func (t rankedTexel) alpha() uint16 { return uint16(t >> 32) }
func (t rankedTexel) at() int       { return int(uint32(t)) }

func (img *plane) rank(row []rankedTexel, y int) {
	for x := range row {
		at := y*img.Width + x
		row[x] = rankedTexel(img.channel(at, A))<<32 | rankedTexel(at)
	}
}

func (img *plane) copyColor(at int, from *plane, fromAt int) {
	if img.deep {
		*(*[6]byte)(img.Data[8*at:]) = [6]byte(from.Data[8*fromAt:])
	} else {
		*(*[3]byte)(img.Data[4*at:]) = [3]byte(from.Data[4*fromAt:])
	}
}

// fewestCovering is the fewest texels in which a level can still hold a share of holes.
const fewestCovering = 16

// keepCoverage gives the smaller levels the alphas of the largest.
func (f filter) keepCoverage(chain [][]plane) {
	together := 1
	if f.isVolume {
		together = len(chain[0])
	}
	for first := 0; first < len(chain[0]); first += together {
		var shares [256]int
		for _, img := range chain[0][first:][:together] {
			for at := range img.count() {
				shares[img.channel(at, A)>>8]++
			}
		}
		for _, level := range chain[1:] {
			matchAlphas(level[first:min(first+together, len(level))], &shares, together*chain[0][0].count())
		}
	}
}

// matchAlphas ranks texels by alpha and deals out new alphas in that order, each
// as often as shares has it out of total. A dither settles ties.
func matchAlphas(images []plane, shares *[256]int, total int) {
	const ties = 64
	each := func(visit func(img plane, at, rank int)) {
		for z, img := range images {
			for y := range img.Height {
				for x := range img.Width {
					// The steps are those of the R2 sequence, which spreads evenly in a plane.
					dither := uint32(x)*0xc13fa9a9 + uint32(y)*0x91e10da5 + uint32(z)*0x9e3779b9
					at := y*img.Width + x
					visit(img, at, int(img.channel(at, A)>>8)*ties+int(dither/(1<<32/ties)))
				}
			}
		}
	}
	counts := make([]int, 256*ties)
	each(func(_ plane, _, rank int) { counts[rank]++ })
	size := len(images) * images[0].count()
	alphas := make([]byte, len(counts))
	alpha := 0
	dealt := shares[0] // of total, the texels with this alpha or less
	below := 0         // of size, the texels of a lower rank
	for rank, n := range counts {
		for alpha < 255 && 2*dealt*size <= (2*below+n)*total {
			alpha++
			dealt += shares[alpha]
		}
		alphas[rank] = byte(alpha)
		below += n
	}
	each(func(img plane, at, rank int) { img.setChannel(at, A, 257*uint16(alphas[rank])) })
}
