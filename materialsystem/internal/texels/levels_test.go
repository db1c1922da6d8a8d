package texels

import (
	"bytes"
	"image"
	"image/jpeg"
	"image/png"
	"math/rand/v2"
	"slices"
	"testing"
)

// noise returns an image of which a third is invisible.
func noise(width, height int) Image {
	img, random := blank(width, height, false), rand.New(rand.NewPCG(1, 2))
	for i := range img.Data {
		if i%4 < 3 || random.IntN(3) > 0 {
			img.Data[i] = byte(random.Uint32())
		}
	}
	return img
}

func TestTheQuickFilterAgreesWithTheGeneralOne(t *testing.T) {
	img := noise(32, 16)
	for _, f := range []Filter{{}, {SRGB: true}, {Alpha: Opacity}, {SRGB: true, Alpha: Opacity}} {
		near := func(a, b byte) bool { return max(a, b)-min(a, b) <= 1 }
		if !slices.EqualFunc(f.halveEven(img).Data, f.blend([]Image{img}, [3]float32{1}).Data, near) {
			t.Errorf("they differ for %+v", f)
		}
	}
}

func TestEveryLevelHasItsSize(t *testing.T) {
	for i := range 4 * 4 * 4 * 6 {
		sides := [4]int{1, 2, 5, 12}
		width, height, depth := sides[i%4], sides[i/4%4], sides[i/16%4]
		f, deep := Filter{Volume: true, Alpha: Alpha(i / 64 % 3)}, i >= 192
		var images []Image
		for range depth {
			images = append(images, noise(width, height).WithDepth(deep))
		}
		size, count := images[0].stride()/width, 0
		for level, data := range f.Levels(images) {
			count = max(width>>level, 1) * max(height>>level, 1) * max(depth>>level, 1)
			if len(data) != size*count {
				t.Errorf("%+v, %d by %d by %d: level %d has %d bytes", f, width, height, depth, level, len(data))
			}
		}
		if count != 1 && f.Alpha != Coverage {
			t.Errorf("%+v, %d by %d by %d: the last level has %d texels", f, width, height, depth, count)
		}
	}
}

func TestCoverageHoldsForEveryThreshold(t *testing.T) {
	levels := Filter{Alpha: Coverage}.Levels([]Image{noise(128, 96)})
	above := func(data []byte, threshold byte) (share float64) {
		for texel := range slices.Chunk(data, 4) {
			if texel[3] >= threshold {
				share += 4 / float64(len(data))
			}
		}
		return share
	}
	for _, threshold := range []byte{10, 128, 230} {
		for level, data := range levels {
			if off := above(data, threshold) - above(levels[0], threshold); max(off, -off) > 0.03 {
				t.Errorf("threshold %d: level %d is %.3f off", threshold, level, off)
			}
		}
	}
}

func TestPhotographsStandUpright(t *testing.T) {
	// The stored picture is 24 by 16, with its first block of 8 by 8 white.
	stored := image.NewGray(image.Rect(0, 0, 24, 16))
	for i := range 64 {
		stored.Pix[i/8*24+i%8] = 255
	}
	var plain bytes.Buffer
	if err := jpeg.Encode(&plain, stored, nil); err != nil {
		t.Fatal(err)
	}
	// By the Exif standard: the width as shown, and the corner where the first pixel belongs.
	for tag, want := range map[byte][3]int{
		1: {24, 0, 0}, 2: {24, 23, 0}, 3: {24, 23, 15}, 4: {24, 0, 15}, 5: {16, 0, 0}, 6: {16, 15, 0}, 7: {16, 15, 23}, 8: {16, 0, 23}, 9: {24, 0, 0},
	} {
		for _, tiff := range []string{
			"MM\x00*\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00" + string(tag) + "\x00\x00",
			"II*\x00\x08\x00\x00\x00\x01\x00\x12\x01\x03\x00\x01\x00\x00\x00" + string(tag) + "\x00\x00\x00",
		} {
			file := slices.Concat([]byte("\xff\xd8\xff\xe1\x00\x1eExif\x00\x00"+tiff), plain.Bytes()[2:])
			for end := range 40 {
				orientationOf(file[:end]) // a file that is cut off must not panic
			}
			config, _ := Measure(file)
			img, err := Decode(file, false)
			if err != nil || config.Width != want[0] || img.Width != want[0] || img.channel(want[2]*img.Width+want[1], R) < 0xf000 {
				t.Errorf("orientation %d: measured %d wide, decoded %d, error %v, or the wrong corner is white", tag, config.Width, img.Width, err)
			}
		}
	}
}

func BenchmarkLevels(b *testing.B) {
	img := noise(1024, 1024)
	var file bytes.Buffer
	if err := png.Encode(&file, &image.NRGBA{Pix: img.Data, Stride: img.stride(), Rect: image.Rect(0, 0, img.Width, img.Height)}); err != nil {
		b.Fatal(err)
	}
	b.Run("decoding", func(b *testing.B) {
		for b.Loop() {
			_, _ = Decode(file.Bytes(), false)
		}
	})
	for alpha, name := range []string{"data", "opacity", "coverage"} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				Filter{SRGB: true, Alpha: Alpha(alpha)}.Levels([]Image{img})
			}
		})
	}
}
