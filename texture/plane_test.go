package texture

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"image/png"
	"slices"
	"strings"
	"testing"
)

func TestEveryKindOfImageGivesTheSameTexels(t *testing.T) {
	area := image.Rect(5, 5, 7, 6)
	grey, glass := color.NRGBA{100, 100, 100, 255}, color.NRGBA{255, 51, 0, 85}
	for c, images := range map[color.NRGBA][]draw.Image{
		grey:            {image.NewGray(area), image.NewGray16(area), image.NewRGBA(area), image.NewCMYK(area)},
		glass:           {image.NewNRGBA(area), image.NewRGBA(area), image.NewRGBA64(area), image.NewNRGBA64(area), image.NewPaletted(area, color.Palette{grey, glass})},
		{10, 20, 30, 0}: {image.NewNRGBA(area), image.NewPaletted(area, color.Palette{color.NRGBA{10, 20, 30, 0}})},
	} {
		want := slices.Repeat([]byte{c.R, c.G, c.B, c.A}, 2)
		for _, img := range images {
			img.Set(5, 5, c)
			img.Set(6, 5, c)
			var file bytes.Buffer
			if err := png.Encode(&file, img); err != nil {
				t.Fatal(err)
			}
			decoded, err := decodePlane(file.Bytes())
			for _, got := range []plane{planeOf(img, false), atDepth(planeOf(img, true), false), decoded} {
				if err != nil || !bytes.Equal(got.Data, want) {
					t.Errorf("%T of %v: got %v, %v", img, c, got.Data, err)
				}
			}
		}
	}
	var file bytes.Buffer
	if err := jpeg.Encode(&file, &image.RGBA{Pix: []byte{100, 100, 100, 255}, Stride: 4, Rect: image.Rect(0, 0, 1, 1)}, &jpeg.Options{Quality: 100}); err != nil {
		t.Fatal(err)
	}
	if got, err := decodePlane(file.Bytes()); err != nil || !bytes.Equal(got.Data, []byte{100, 100, 100, 255}) {
		t.Errorf("JPEG: got %v, %v", got.Data, err)
	}
}

func TestHalve(t *testing.T) {
	halve := func(img plane, isColor bool) []byte {
		if isColor {
			return filter{isSRGB: true, alpha: Opacity}.levels([]plane{img})[1]
		}
		return filter{}.levels([]plane{img})[1]
	}
	for _, tc := range []struct {
		name  string
		srgb  bool
		texel [][]byte
		want  []byte
	}{
		{"odd widths share the middle texel", false, [][]byte{{0, 0, 0, 0}, {0, 0, 0, 0}, {250, 0, 0, 0}, {0, 0, 0, 0}, {0, 250, 0, 0}}, []byte{50, 0, 0, 0, 50, 100, 0, 0}},
		{"invisible colour does not bleed", true, [][]byte{{200, 0, 0, 255}, {0, 255, 0, 0}}, []byte{200, 0, 0, 128}},
		{"all invisible", true, [][]byte{{200, 0, 0, 0}, {200, 0, 0, 0}}, []byte{200, 0, 0, 0}},
	} {
		for _, img := range []plane{{Width: len(tc.texel), Height: 1}, {Width: 1, Height: len(tc.texel)}} {
			if img.Data = slices.Concat(tc.texel...); !bytes.Equal(halve(img, tc.srgb), tc.want) {
				t.Errorf("%s: got %v", tc.name, halve(img, tc.srgb))
			}
		}
	}
	for v := range 256 {
		flat := plane{Width: 3, Height: 3, Data: bytes.Repeat([]byte{byte(v)}, 36)}
		if got := halve(flat, true); !bytes.Equal(got, flat.Data[:4]) {
			t.Errorf("a flat %d became %v", v, got)
		}
	}
}

func TestSizeIsCheckedBeforeDecoding(t *testing.T) {
	var file bytes.Buffer
	if err := png.Encode(&file, image.NewGray(image.Rect(0, 0, 1, 1))); err != nil {
		t.Fatal(err)
	}
	for side, want := range map[uint32]string{MaxSide + 1: "over the limit", MaxSide: "cut off"} {
		data := file.Bytes()
		binary.BigEndian.PutUint32(data[16:], side)
		binary.BigEndian.PutUint32(data[20:], side)
		binary.BigEndian.PutUint32(data[29:], crc32.ChecksumIEEE(data[12:29]))
		if _, err := ReadHeader(data); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%d a side: %v", side, err)
		}
	}
}
