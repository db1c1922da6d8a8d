package texture

import (
	"bytes"
	"encoding/binary"
	"errors"
	"image"
	"image/color"
	"image/gif"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/image/bmp"
	"golang.org/x/image/tiff"

	"github.com/sinter/sinter/internal/testkit/texfile"
	"github.com/sinter/sinter/vulkan/state"
)

type (
	ktx2 = texfile.KTX2
	dds  = texfile.DDS
)

func levels(each ...string) (all [][]byte) {
	for _, level := range each {
		all = append(all, []byte(level))
	}
	return all
}

func flat(format state.Format, width, height int, each ...string) Image {
	return Image{Format: format, Width: width, Height: height, Layers: 1, Levels: levels(each...)}
}

func (img Image) as(kind state.TextureKind, layers int) Image {
	img.Kind, img.Layers = kind, layers
	return img
}

func (img Image) swizzled(text string) Image {
	img.Swizzle, _ = parseSwizzle(text)
	return img
}

func floats(values ...float32) string {
	data, _ := binary.Append(nil, binary.LittleEndian, values)
	return string(data)
}

func tga(kind, width, height, bits, descriptor byte, pixels string) []byte {
	return append([]byte{2: kind, 12: width, 14: height, 16: bits, 17: descriptor}, pixels...)
}

func radiance(size, pixels string) []byte {
	return []byte("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n" + size + "\n" + pixels)
}

type soundFile struct {
	file []byte
	want Image
}

func soundFiles() map[string]soundFile {
	grey := func(scheme uint32, keys ...string) []byte {
		return ktx2{Format: state.R8, Width: 2, Height: 2, Scheme: scheme, Keys: keys, Levels: levels("abcd", "e")}.Bytes()
	}
	masked := func(flags, bits uint32, data string, masks ...uint32) []byte {
		return dds{Width: 1, Height: 1, Flags: flags, Bits: bits, Masks: [4]uint32(append(masks, 0, 0, 0)), Data: []byte(data)}.Bytes()
	}
	block := string(texfile.BC7(1, 3, 5, 7))
	zeros := string(make([]byte, 2<<20))
	bomb := func(scheme uint32) []byte {
		return ktx2{Format: state.R8, Width: 2048, Height: 1024, Scheme: scheme, Levels: levels(zeros)}.Bytes()
	}
	picture := &image.NRGBA{Pix: []byte("abc\xffdef\xff"), Stride: 8, Rect: image.Rect(0, 0, 2, 1)}
	var asBMP, asTIFF, asGIF bytes.Buffer
	_ = bmp.Encode(&asBMP, picture)
	_ = tiff.Encode(&asTIFF, picture, &tiff.Options{Compression: tiff.Deflate})
	_ = gif.Encode(&asGIF, image.NewPaletted(image.Rect(0, 0, 1, 1), color.Palette{color.White}), nil)
	mapped := tga(1, 2, 1, 8, 0, "cbafed\x06\x05")
	copy(mapped[1:], []byte{1, 1, 5, 0, 2, 0, 24})
	return map[string]soundFile{
		"KTX2":            {grey(0), flat(state.R8, 2, 2, "abcd", "e")},
		"KTX2 zstd":       {grey(texfile.Zstd), flat(state.R8, 2, 2, "abcd", "e")},
		"KTX2 zlib":       {grey(texfile.Zlib), flat(state.R8, 2, 2, "abcd", "e")},
		"KTX2 dense zstd": {bomb(texfile.Zstd), flat(state.R8, 2048, 1024, zeros)},
		"KTX2 dense zlib": {bomb(texfile.Zlib), flat(state.R8, 2048, 1024, zeros)},
		"KTX2 bottom up":  {grey(0, "KTXorientation", "ru"), flat(state.R8, 2, 2, "cdab", "e")},
		"KTX2 leftwards":  {grey(0, "KTXorientation", "ld", "KTXswizzle", "rrr1"), flat(state.R8, 2, 2, "badc", "e").swizzled("rrr1")},
		"KTX2 1D":         {ktx2{Format: state.R8, Width: 2, Levels: levels("ab")}.Bytes(), flat(state.R8, 2, 1, "ab")},
		"KTX2 odd blocks": {ktx2{Format: state.BC7, Width: 5, Height: 3, Levels: levels(block+block, block)}.Bytes(), flat(state.BC7, 5, 3, block+block, block)},
		"KTX2 cubes": {ktx2{Format: state.R8, Width: 1, Height: 1, Layers: 2, Cube: true, Levels: levels("abcdefghijkl")}.Bytes(),
			flat(state.R8, 1, 1, "abcdefghijkl").as(state.TextureCubeArray, 12)},
		"KTX2 volume outwards": {ktx2{Format: state.R8, Width: 1, Height: 1, Depth: 2, Keys: []string{"KTXorientation", "rdo"}, Levels: levels("ab", "c")}.Bytes(),
			flat(state.R8, 1, 1, "ba", "c").as(state.Texture3D, 2)},

		"DDS array":  {dds{Width: 2, Height: 1, Levels: 2, DXGI: 61, ArraySize: 2, Data: []byte("abcdef")}.Bytes(), flat(state.R8, 2, 1, "abde", "cf").as(state.TextureArray, 2)},
		"DDS volume": {dds{Width: 2, Height: 1, Depth: 2, Levels: 2, DXGI: 61, Data: []byte("abcde")}.Bytes(), flat(state.R8, 2, 1, "abcd", "e").as(state.Texture3D, 2)},
		"DDS cube": {dds{Width: 1, Height: 1, Cube: true, FourCC: "\x6f", Data: []byte("aabbccddeeff")}.Bytes(),
			flat(state.R16F, 1, 1, "aabbccddeeff").as(state.TextureCube, 6)},
		"DDS ASTC":      {dds{Width: 12, Height: 10, FourCC: "AS<:", Data: []byte(block)}.Bytes(), flat(181, 12, 10, block)},
		"DDS DXT5nm":    {dds{Width: 4, Height: 4, FourCC: "DXT5", Flags: ddsNormalMap, Data: []byte(block)}.Bytes(), flat(state.BC3, 4, 4, block).swizzled("ag01")},
		"DDS BGRA":      {masked(ddsRGB|ddsHasAlpha, 32, "abcd", 0xff0000, 0xff00, 0xff, 0xff000000), flat(state.BGRA8, 1, 1, "abcd")},
		"DDS BGRX":      {masked(ddsRGB, 32, "abc\x00", 0xff0000, 0xff00, 0xff, 0xff000000), flat(state.RGBA8, 1, 1, "cba\xff")},
		"DDS ARGB4":     {masked(ddsRGB|ddsHasAlpha, 16, "\x34\x12", 0xf00, 0xf0, 0xf, 0xf000), flat(state.RGBA8, 1, 1, "\x22\x33\x44\x11")},
		"DDS luminance": {masked(ddsLuminance|ddsHasAlpha, 16, "ab", 0xff, 0, 0, 0xff00), flat(state.RG8, 1, 1, "ab").swizzled("rrrg")},
		"DDS alpha":     {masked(ddsOnlyAlpha, 8, "a", 0, 0, 0, 0xff), flat(state.R8, 1, 1, "a").swizzled("000r")},
		"DDS signed":    {masked(ddsSigned, 16, "ab", 0xff, 0xff00), flat(state.RG8+1, 1, 1, "ab")},

		"HDR bottom up": {radiance("+Y 2 +X 1", "\x80\x40\x00\x81\x80\x80\x80\x92"), flat(state.RGBA32F, 1, 2, floats(131072, 131072, 131072, 1, 1, 0.5, 0, 1))},
		"HDR columns":   {radiance("-X 2 -Y 1", "\x80\x00\x00\x81\x00\x80\x00\x81"), flat(state.RGBA32F, 2, 1, floats(0, 1, 0, 1, 1, 0, 0, 1))},
		"HDR old runs":  {radiance("-Y 1 +X 3", "\x80\x00\x00\x81\x01\x01\x01\x02"), flat(state.RGBA32F, 3, 1, strings.Repeat(floats(1, 0, 0, 1), 3))},
		"HDR runs and CRLF": {[]byte("#?RGBE\r\n\r\n-Y 1 +X 8\r\n\x02\x02\x00\x08\x87\x80\x01\x40\x88\x00\x88\x00\x88\x81"),
			flat(state.RGBA32F, 8, 1, strings.Repeat(floats(1, 0, 0, 1), 7)+floats(0.5, 0, 0, 1))},

		"TGA":         {tga(2, 1, 2, 24, 0, "abcdef"), flat(state.RGBA8, 1, 2, "fed\xffcba\xff")},
		"TGA runs":    {tga(10, 3, 1, 32, 0x38, "\x81abcd\x00efgh"), flat(state.RGBA8, 3, 1, "gfehcbadcbad")},
		"TGA padded":  {tga(2, 1, 1, 32, 0, "abc\x00"), flat(state.RGBA8, 1, 1, "cba\xff")},
		"TGA 16 bits": {tga(2, 1, 1, 16, 0, "\x00\x7c"), flat(state.RGBA8, 1, 1, "\xff\x00\x00\xff")},
		"TGA grey":    {tga(3, 1, 1, 8, 0, "a"), flat(state.RGBA8, 1, 1, "aaa\xff")},
		"TGA palette": {mapped, flat(state.RGBA8, 2, 1, "def\xffabc\xff")},

		"BMP":        {asBMP.Bytes(), flat(state.RGBA8, 2, 1, string(picture.Pix))},
		"TIFF":       {asTIFF.Bytes(), flat(state.RGBA8, 2, 1, string(picture.Pix))},
		"WebP":       {flatWebP(1, 'a', 'b', 'c', 'd'), flat(state.RGBA8, 1, 1, "abcd")},
		"registered": {asGIF.Bytes(), flat(state.RGBA8, 1, 1, "\xff\xff\xff\xff")},
	}
}

// flatWebP returns a lossless square of one colour, whose pixels take no bits.
func flatWebP(side int, r, g, b, a byte) []byte {
	stream := make([]byte, 16)
	at := 0
	put := func(value, bits int) {
		for i := range bits {
			stream[at/8] |= byte(value>>i&1) << (at % 8)
			at++
		}
	}
	put(0x2f, 8)
	put(side-1, 14)
	put(side-1, 14)
	put(1, 7) // it has alpha, and no transform, cache or further codes
	for _, symbol := range []byte{g, r, b, a, 0} {
		put(0b101|int(symbol)<<3, 11) // a code of one 8-bit symbol
	}
	return slices.Concat([]byte("RIFF"), texfile.Words(28), []byte("WEBPVP8L"), texfile.Words(16), stream)
}

func TestFilesDecode(t *testing.T) {
	for name, c := range soundFiles() {
		before := bytes.Clone(c.file)
		got, err := Decode(c.file)
		if diff := cmp.Diff(c.want, got, cmp.Comparer(bytes.Equal)); err != nil || diff != "" {
			t.Errorf("%s: %v\n%.1000s", name, err, diff)
		}
		header, err := ReadHeader(c.file)
		got.Levels = nil
		if err != nil || !cmp.Equal(header.Image, got) || !bytes.Equal(before, c.file) {
			t.Errorf("%s: the header is %+v, %v; or the file changed", name, header, err)
		}
	}
}

func TestEveryCutOffFileIsRefused(t *testing.T) {
	for name, c := range soundFiles() {
		if name == "TIFF" || name == "WebP" || name == "registered" || len(c.want.Levels[0]) > 1000 { // the first three end in bytes that are not needed
			continue
		}
		for n := range len(c.file) {
			if _, err := Decode(c.file[:n:n]); err == nil {
				t.Errorf("%s: %d of its %d bytes were taken", name, n, len(c.file))
			}
		}
	}
}

func TestLossyWebPHasTheWholeRange(t *testing.T) {
	for _, c := range []struct {
		y, cb, cr byte
		want      string
	}{{16, 128, 128, "\x00\x00\x00\xff"}, {235, 128, 128, "\xff\xff\xff\xff"}, {41, 240, 110, "\x00\x00\xff\xff"}} {
		src := image.NewYCbCr(image.Rect(0, 0, 1, 1), image.YCbCrSubsampleRatio420)
		src.Y[0], src.Cb[0], src.Cr[0] = c.y, c.cb, c.cr
		if got := fromStudioRange(src).Pix; string(got) != c.want {
			t.Errorf("%v gave %v", c, got)
		}
	}
}

// patched returns a file with some words written at an offset.
func patched(file []byte, offset int, words ...uint32) []byte {
	file = bytes.Clone(file)
	copy(file[offset:], texfile.Words(words...))
	return file
}

// badFiles holds each under a part of its error.
func badFiles() map[string][]byte {
	const width, levelCount, firstLevel = 20, 40, 80 // offsets in a KTX2 file
	small := ktx2{Format: state.RGBA8, Width: 1, Height: 1, Levels: levels("abcd")}
	claiming := func(scheme, side uint32, content []byte) []byte {
		return patched(ktx2{Format: state.RGBA8, Width: side, Height: side, Scheme: scheme, Levels: [][]byte{content}}.Bytes(), firstLevel+16, 4*side*side)
	}
	with := func(keys ...string) []byte {
		return ktx2{Format: state.BC7, Width: 4, Height: 4, Keys: keys, Levels: [][]byte{make([]byte, 16)}}.Bytes()
	}
	return map[string][]byte{
		"not a PNG or JPEG image, nor KTX2":  []byte("hello"),
		"ktx2ktx2":                           []byte("\xabKTX 11\xbb\r\n\x1a\n"),
		"ktx transcode":                      ktx2{Width: 4, Height: 4, Scheme: texfile.BasisLZ}.Bytes(),
		"Basis Universal":                    ktx2{Width: 4, Height: 4, Model: 166}.Bytes(),
		"PVRTC":                              ktx2{Format: 1000054000, Width: 4, Height: 4}.Bytes(),
		"over the limit of 16384 a side":     patched(small.Bytes(), width, math.MaxUint32, math.MaxUint32),
		"over the limit of 2048 layers":      patched(small.Bytes(), width, 16384, 16384, 0, math.MaxUint32),
		"4096 MiB, over the limit":           ktx2{Format: state.RGBA32F, Width: 16384, Height: 16384}.Bytes(),
		"4294967295 levels":                  patched(small.Bytes(), levelCount, math.MaxUint32),
		"level 0 is 18446744073709551615":    patched(small.Bytes(), firstLevel+8, math.MaxUint32, math.MaxUint32),
		"level 0 has 4 bytes":                patched(small.Bytes(), width, 8192, 8192),
		"claims to hold 1024 MiB":            claiming(texfile.Zstd, 16384, []byte("abcd")),
		"268435456 bytes: it holds 4":        claiming(texfile.Zstd, 8192, []byte("abcd")),
		"67108864 bytes: it holds 4":         claiming(texfile.Zlib, 4096, []byte("abcd")),
		"its 4 bytes: it holds more":         claiming(texfile.Zstd, 1, make([]byte, 16<<20)),
		"its 16 bytes: it holds more":        claiming(texfile.Zlib, 2, make([]byte, 16<<20)),
		"cannot be turned":                   with("KTXorientation", "ru"),
		`KTXswizzle is "rxba"`:               with("KTXswizzle", "rxba"),
		"take 268435456 bytes, and 0":        dds{Width: 16384, Height: 16384, DXGI: 98}.Bytes(),
		`FourCC "UYVY"`:                      dds{Width: 1, Height: 1, FourCC: "UYVY"}.Bytes(),
		"DXGI_FORMAT 42":                     dds{Width: 1, Height: 1, DXGI: 42}.Bytes(),
		"do not fit texels of 16 bits":       dds{Width: 1, Height: 1, Flags: ddsRGB, Bits: 16, Masks: [4]uint32{0xff0000}}.Bytes(),
		"a cube has six square faces":        dds{Width: 2, Height: 1, DXGI: 61, Cube: true}.Bytes(),
		"cut off in row 1 of 4096":           radiance("-Y 4096 +X 4096", "abcd"),
		"claims to hold 4096 MiB":            radiance("-Y 16384 +X 16384", "abcd"),
		"a run of pixels does not fit":       radiance("-Y 1 +X 8", "\x02\x02\x00\x08\x89\x00"),
		"22 bytes cannot hold 16384 by 1638": patched(tga(10, 0, 0, 24, 0, "\xffabc"), 12, 16384<<16|16384),
		"36 bytes claims to hold":            flatWebP(16384, 0, 0, 0, 0),
	}
}

func TestBadFilesAreRefusedInLittleMemory(t *testing.T) {
	for want, file := range badFiles() {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := Decode(file)
		runtime.ReadMemStats(&after)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got error %v, want one that says %q", err, want)
		}
		if used := after.TotalAlloc - before.TotalAlloc; used > 8<<20 {
			t.Errorf("%q took %d MiB", want, used>>20)
		}
	}
}

func TestEveryDDSFormatIsKnown(t *testing.T) {
	var all []ddsFormat
	for _, f := range dxgiFormats {
		all = append(all, f)
	}
	for _, f := range fourCCFormats {
		all = append(all, f)
	}
	for _, f := range all {
		if _, err := parseSwizzle(f.swizzle); namedFormats()[f.name] == 0 || err != nil && f.swizzle != "" {
			t.Errorf("%v is no format", f)
		}
	}
}

func TestAHostsDecoderTakesBasisFiles(t *testing.T) {
	t.Cleanup(func() { registered.decoders = nil })
	file := ktx2{Width: 4, Height: 4, Scheme: texfile.BasisLZ}.Bytes()
	if _, err := ReadHeader(file); !errors.Is(err, ErrBasis) {
		t.Errorf("without a decoder: %v", err)
	}
	result := flat(state.BC1, 4, 4, "12345678", "abcdefgh")
	Register(Decoder{Matches: IsBasis, Decode: func([]byte) (Image, error) { return result, nil }})
	header, headerErr := ReadHeader(file)
	got, err := Decode(file)
	if err != nil || headerErr != nil || header.Format != state.BC1 || !cmp.Equal(got, result) {
		t.Errorf("got %v, %v and %v, %v", header, headerErr, got, err)
	}
	result.Levels[1] = nil
	if _, err := Decode(file); err == nil {
		t.Error("a decoder's short level was taken")
	}
}

func TestEveryPackingKeepsItsValues(t *testing.T) {
	for format, p := range packings() {
		for _, texel := range [][4]float32{{0.5, 0.25, 1, 1}, {3, -0.75, 0.001, 0}, {1e9, 100, 0, 1}} {
			once, twice := make([]byte, p.bytes), make([]byte, p.bytes)
			p.pack(once, texel)
			p.pack(twice, p.unpack(once))
			if red := p.unpack(once)[0]; !bytes.Equal(once, twice) || texel[0] == 0.5 && math.Abs(float64(red-0.5)) > 0.04 {
				t.Errorf("%v: %v became %v, then %v", format, texel, p.unpack(once), p.unpack(twice))
			}
		}
	}
}

func TestMipmapsOfOtherFormats(t *testing.T) {
	for _, c := range []struct {
		img   Image
		alpha Alpha
		want  string
	}{
		{flat(state.RGBA32F, 2, 2, floats(8, 0, 0, 1, 0, 4, 0, 1, 0, 0, 1e6, 1, 0, 0, 0, 0)), Data, floats(2, 1, 250000, 0.75)},
		{flat(state.RGBA32F, 2, 1, floats(8, 0, 0, 1, 0, 4, 0, 0)), Opacity, floats(8, 0, 0, 0.5)},
		{flat(state.R8.WithSRGB(true), 2, 1, "\x00\xff"), Data, "\xbc"},
	} {
		got, err := c.img.WithMipmaps(c.alpha, 0)
		if err != nil || string(got.Levels[1]) != c.want {
			t.Errorf("%v: got %v, %v", c.img.Format, got.Levels, err)
		}
	}
}

func TestOpacityOfCompressedImages(t *testing.T) {
	hole := texfile.Words(0, 3)
	for i, c := range []struct {
		format state.Format
		block  []byte
		want   Channel
		err    error
	}{
		{state.BC4, texfile.BC4(9), R, nil},
		{state.BC1, texfile.BC1(0x8410), G, nil},
		{state.BC1, hole, A, nil},
		{state.BC1, texfile.BC1(0xf800), A, ErrNoOpacity},
		{state.BC3, append(texfile.BC4(100), texfile.BC1(0xf800)...), A, nil},
		{state.BC3, append(texfile.BC4(255), texfile.BC1(0x8410)...), G, nil},
		{state.BC5, append(texfile.BC4(255), texfile.BC4(0)...), A, ErrNoOpacity},
		{state.BC7, texfile.BC7(99, 99, 99, 255), G, nil},
		{state.BC7, texfile.BC7(99, 0, 0, 99), A, nil},
		{state.BC7, texfile.BC7(0, 0, 99, 255), A, ErrNoOpacity},
		{state.ETC2Alpha, []byte{100, 0x10, 15: 0}, A, nil},
		{state.ETC2, make([]byte, 8), G, nil},
		{state.ASTC4x4, texfile.ASTC(99, 99, 99, 255), G, nil},
		{state.ASTC4x4, texfile.ASTC(99, 99, 99, 9), A, nil},
	} {
		got, err := flat(c.format, 4, 4, string(c.block)).OpacityChannel()
		if got != c.want || !errors.Is(err, c.err) {
			t.Errorf("case %d, %v: got channel %d and %v", i, c.format, got, err)
		}
	}
}

func FuzzDecode(f *testing.F) {
	for _, c := range soundFiles() {
		if len(c.want.Levels[0]) < 1000 {
			f.Add(c.file)
		}
	}
	for _, file := range badFiles() {
		f.Add(file)
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		header, err := ReadHeader(file)
		if err != nil || header.Width*header.Height*header.Layers > 1<<16 { // which would only be slow
			return
		}
		img, err := Decode(file)
		if err != nil {
			return
		}
		_, _ = img.OpacityChannel()
		img = img.Unsigned()
		if plain, ok := PlainFormat(img.Format); ok {
			img, err = img.WithFormat(plain)
			if err == nil {
				img, err = img.WithMipmaps(Coverage, 0)
			}
		}
		if err := errors.Join(err, img.Check()); err != nil {
			t.Fatal(err)
		}
	})
}
