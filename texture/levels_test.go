package texture

import (
	"bytes"
	"image"
	"image/jpeg"
	"image/png"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/sinter/sinter/vulkan/state"
)

// noise returns an image of which a third is invisible.
func noise(width, height int) plane {
	img, random := blank(width, height, false), rand.New(rand.NewPCG(1, 2))
	for i := range img.Data {
		if i%4 < 3 || random.IntN(3) > 0 {
			img.Data[i] = byte(random.Uint32())
		}
	}
	return img
}

// levels filters planes through the public way in.
func (f filter) levels(planes []plane) [][]byte {
	img := planes[0].image()
	img.Format = img.Format.WithSRGB(f.isSRGB)
	img.Layers = len(planes)
	img.Levels = [][]byte{join(planes)}
	if f.isVolume {
		img.Kind = state.Texture3D
	}
	img, err := img.WithMipmaps(f.alpha, 0)
	if err != nil {
		panic(err)
	}
	return img.Levels
}

func decodePlane(file []byte) (plane, error) {
	img, err := Decode(file)
	if err != nil {
		return plane{}, err
	}
	planes, err := img.planes()
	if err != nil {
		return plane{}, err
	}
	return atDepth(planes[0], false), nil
}

func atDepth(img plane, deep bool) plane {
	if img.deep != deep {
		img.deep = deep
		img.Data = withDepth(img.Data, deep)
	}
	return img
}

func TestNothingChangesItsInput(t *testing.T) {
	img := noise(8, 8).image()
	before := img.Clone()
	_, mipmapErr := img.WithMipmaps(Coverage, 0)
	_, alphaErr := img.WithAlphaFrom(G)
	if mipmapErr != nil || alphaErr != nil || !bytes.Equal(img.Levels[0], before.Levels[0]) {
		t.Errorf("it changed, or: %v, %v", mipmapErr, alphaErr)
	}
}

func TestPixelsThatFitAreNotCopied(t *testing.T) {
	src := image.NewNRGBA(image.Rect(0, 0, 4, 4))
	img, err := Convert(src)
	if err == nil {
		img, err = Stack(state.Texture2D, state.RGBA8SRGB, img)
	}
	if err == nil {
		img, err = img.WithMipmaps(Data, 2)
	}
	if err != nil || len(img.Levels) != 2 || &img.Levels[0][0] != &src.Pix[0] {
		t.Errorf("got %d levels and error %v, or a copy", len(img.Levels), err)
	}
}

func TestImagesThatCannotBeFilteredAreRefused(t *testing.T) {
	for _, img := range []Image{
		{},
		{Format: state.RGBA8, Width: 1, Height: 1, Layers: 1},
		{Format: state.RGBA8, Width: 2, Height: 2, Layers: 1, Levels: [][]byte{{1}}},
		{Format: state.RGBA16, Kind: state.Texture3D, Width: 1 << 30, Height: 1 << 30, Layers: 2, Levels: [][]byte{{}}},
		{Format: state.BC4, Width: 1, Height: 1, Layers: 1, Levels: [][]byte{{7: 1}}},
	} {
		if _, err := img.WithMipmaps(Data, 0); err == nil {
			t.Errorf("%+v was filtered", img)
		}
	}
}

func TestTheQuickFilterAgreesWithTheGeneralOne(t *testing.T) {
	img := noise(32, 16)
	for _, f := range []filter{{}, {isSRGB: true}, {alpha: Opacity}, {isSRGB: true, alpha: Opacity}} {
		near := func(a, b byte) bool { return max(a, b)-min(a, b) <= 1 }
		if !slices.EqualFunc(f.halveEven(img).Data, f.blend([]plane{img}, [3]float32{1}).Data, near) {
			t.Errorf("they differ for %+v", f)
		}
	}
}

func TestEveryLevelHasItsSize(t *testing.T) {
	for i := range 4 * 4 * 4 * 6 {
		sides := [4]int{1, 2, 5, 12}
		width, height, depth := sides[i%4], sides[i/4%4], sides[i/16%4]
		f, deep := filter{isVolume: true, alpha: Alpha(i / 64 % 3)}, i >= 192
		var images []plane
		for range depth {
			images = append(images, atDepth(noise(width, height), deep))
		}
		size, count := images[0].stride()/width, 0
		for level, data := range f.levels(images) {
			count = max(width>>level, 1) * max(height>>level, 1) * max(depth>>level, 1)
			if len(data) != size*count {
				t.Errorf("%+v, %d by %d by %d: level %d has %d bytes", f, width, height, depth, level, len(data))
			}
		}
		if count != 1 && f.alpha != Coverage {
			t.Errorf("%+v, %d by %d by %d: the last level has %d texels", f, width, height, depth, count)
		}
	}
}

func TestCoverageHoldsForEveryThreshold(t *testing.T) {
	levels := filter{alpha: Coverage}.levels([]plane{noise(128, 96)})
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
			config, _ := ReadHeader(file)
			img, err := decodePlane(file)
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
			_, _ = Decode(file.Bytes())
		}
	})
	for alpha, name := range []string{"data", "opacity", "coverage"} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				filter{isSRGB: true, alpha: Alpha(alpha)}.levels([]plane{img})
			}
		})
	}
}
