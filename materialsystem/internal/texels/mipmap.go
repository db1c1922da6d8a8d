package texels

import (
	"encoding/binary"

	"github.com/sinter/sinter/internal/srgb"
)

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

// Halve returns the next mipmap level, each texel the mean of the area that it
// covers. An sRGB image, which is never deep, is averaged as light and weighted
// by alpha, so that invisible texels do not tint their neighbours.
func (img Image) Halve(isSRGB bool) Image {
	out := blank(max(img.Width/2, 1), max(img.Height/2, 1), img.Deep)
	var t *srgb.Tables
	if isSRGB {
		t = srgb.Lookup()
	}
	row := make([]texel, img.Width)
	for y := range out.Height {
		clear(row)
		for i, weight := range taps(y, img.Height) {
			if weight > 0 {
				img.addRow(row, 2*y+i, weight, t)
			}
		}
		for x := range out.Width {
			var sum texel
			for i, weight := range taps(x, img.Width) {
				if weight > 0 {
					for c, v := range &row[2*x+i] {
						sum[c] += weight * v
					}
				}
			}
			out.store(y*out.Width+x, &sum, t)
		}
	}
	return out
}

func (img Image) addRow(row []texel, y int, weight float32, t *srgb.Tables) {
	data := img.Data[y*img.stride():]
	for x := range row {
		sum := &row[x]
		switch {
		case img.Deep:
			for c := range 4 {
				sum[c] += weight * float32(binary.LittleEndian.Uint16(data[8*x+2*c:]))
			}
		case t == nil:
			for c, v := range (*[4]byte)(data[4*x:]) {
				sum[c] += weight * float32(v)
			}
		default:
			alpha := weight * float32(data[4*x+3])
			for c, v := range (*[3]byte)(data[4*x:]) {
				sum[c] += weight * t.Linear[v]
				sum[4+c] += alpha * t.Linear[v]
			}
			sum[3] += alpha
		}
	}
}

func (img Image) store(at int, sum *texel, t *srgb.Tables) {
	for c, v := range sum[:4] {
		switch {
		case img.Deep:
			binary.LittleEndian.PutUint16(img.Data[8*at+2*c:], uint16(min(v+0.5, 0xffff)))
		case t == nil || c == 3:
			img.Data[4*at+c] = byte(min(v+0.5, 0xff))
		default:
			if sum[3] > 0 {
				v = sum[4+c] / sum[3]
			}
			img.Data[4*at+c] = t.Encoded[uint16(min(v, 1)*0xffff+0.5)]
		}
	}
}
