package materialsystem_test

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/sinter/sinter/internal/testkit/gputest"
	"github.com/sinter/sinter/internal/testkit/texfile"
	"github.com/sinter/sinter/materialsystem"
	"github.com/sinter/sinter/materialsystem/material"
	"github.com/sinter/sinter/texture"
	"github.com/sinter/sinter/vulkan/state"
)

func ktx2(format state.Format, width, height uint32, levels ...[]byte) string {
	return string(texfile.KTX2{Format: format, Width: width, Height: height, Levels: levels}.Bytes())
}

// samplers returns a material for each way of declaring a texture, whose layer is
// called "s" and reads its map at s.at, with the level in w.
func samplers(more files) files {
	for name, d := range map[string][3]string{
		"linear": {"sampler2D", "xy", ""}, "color": {"sampler2D", "xy", "@color"}, "opacity": {"sampler2D", "xy", "@opacity"},
		"normal": {"sampler2D", "xy", "@default flat-normal"},
		"array":  {"sampler2DArray", "xyz", ""}, "cube": {"samplerCube", "xyz", ""}, "volume": {"sampler3D", "xyz", ""},
	} {
		declarations := fmt.Sprintf("uniform P { vec4 at; };\nuniform %s map; // @filter nearest %s", d[0], d[2])
		more[name+".glsl"] = shade(declarations, "c = textureLod(map, at."+d[1]+", at.w);")
		more[name+".toml"] = layers(name) + "name = 's'\n"
	}
	return more
}

func (r *rig) sampling(declaration string, value any, at rgba) *instance {
	r.t.Helper()
	return r.instance(declaration, "s.map", value, "s.at", at)
}

// expectAbout allows for the precision with which drivers decode blocks and sRGB.
func (r *rig) expectAbout(what string, in *instance, want rgba) {
	r.t.Helper()
	got := r.draw(in)[0]
	for c := range got {
		if !(math.Abs(float64(got[c]-want[c])) <= 0.012) {
			r.t.Errorf("%s is %v, want %v", what, got, want)
			return
		}
	}
}

// midGrey is the light of the sRGB value 129.
const midGrey = 0.2195

func TestTheDeclarationChoosesSRGBWhateverTheFileSays(t *testing.T) {
	grey := texfile.BC7(129, 129, 129, 129)
	stored, light := rgba{0.506, 0.506, 0.506, 0.506}, rgba{midGrey, midGrey, midGrey, 0.506}
	opaqueLight := rgba{midGrey, midGrey, midGrey, 1}
	r := newRig(t, samplers(files{}))
	for name, c := range map[string]struct {
		file          string
		linear, color rgba
	}{
		"bc7.ktx2":    {ktx2(state.BC7, 4, 4, grey), stored, light},
		"bc7s.ktx2":   {ktx2(state.BC7.WithSRGB(true), 3, 1, grey), stored, light},
		"bc7.DDS":     {string(texfile.DDS{Width: 4, Height: 4, DXGI: 99, Data: grey}.Bytes()), stored, light},
		"bc4.ktx2":    {ktx2(state.BC4, 4, 4, texfile.BC4(129)), rgba{0.506, 0, 0, 1}, opaqueLight},
		"r8.ktx2":     {ktx2(state.R8, 1, 1, []byte{129}), rgba{0.506, 0, 0, 1}, opaqueLight},
		"rgb8.ktx2":   {ktx2(23, 1, 1, []byte{129, 129, 129}), rgba{0.506, 0.506, 0.506, 1}, opaqueLight},
		"deep.ktx2":   {ktx2(state.RGBA16, 1, 1, bytes.Repeat([]byte{129}, 8)), stored, light},
		"half.ktx2":   {ktx2(state.RG16F, 1, 1, []byte{0, 0x38, 0, 0x44}), rgba{0.5, 4, 0, 1}, rgba{0.5, 4, 0, 1}},
		"sky.hdr":     {"#?RADIANCE\n\n-Y 1 +X 1\n\x80\x10\x00\x83", rgba{4, 0.5, 0, 1}, rgba{4, 0.5, 0, 1}},
		"grey.dds":    {string(texfile.DDS{Width: 1, Height: 1, Flags: 0x20001, Bits: 16, Masks: [4]uint32{0xff, 3: 0xff00}, Data: []byte{129, 129}}.Bytes()), stored, light},
		"argb4.dds":   {string(texfile.DDS{Width: 1, Height: 1, DXGI: 115, Data: []byte{0xf0, 0x30}}.Bytes()), rgba{0, 1, 0, 0.2}, rgba{0, 1, 0, 0.2}},
		"named.oddly": {ktx2(state.BGRA8, 1, 1, []byte{255, 0, 0, 255}), blue, blue},
	} {
		r.write(files{name: c.file})
		r.expectAbout(name, r.sampling("linear", name, rgba{}), c.linear)
		r.expectAbout(name+" as a colour", r.sampling("color", name, rgba{}), c.color)
	}
}

func TestAFileKeepsItsLevelsAndLayers(t *testing.T) {
	r1, g1, b1 := texfile.BC1(0xf800), texfile.BC1(0x07e0), texfile.BC1(0x001f)
	r := newRig(t, samplers(files{
		"partial.ktx2": ktx2(state.BC1, 7, 3, slices.Concat(r1, g1), b1),
		"single.ktx2":  ktx2(state.BC1, 8, 4, slices.Concat(r1, g1)),
		"floats.ktx2":  ktx2(state.R16F, 2, 1, []byte{0, 0x44, 0, 0}),
		"red.ktx2":     ktx2(state.BC1, 4, 4, r1, b1),
		"green.ktx2":   ktx2(state.BC1, 4, 4, g1, r1, g1),
		"blue.png":     pngOf(blue),
		"half.ktx2":    ktx2(state.R16F, 1, 1, []byte{0, 0x44}),
		"array.dds":    string(texfile.DDS{Width: 4, Height: 4, Levels: 2, DXGI: 71, ArraySize: 2, Data: slices.Concat(r1, g1, b1, r1)}.Bytes()),
		"cube.dds":     string(texfile.DDS{Width: 4, Height: 4, Cube: true, FourCC: "DXT1", Data: slices.Concat(r1, r1, g1, r1, r1, b1)}.Bytes()),
		"volume.ktx2":  string(texfile.KTX2{Format: state.R8, Width: 1, Height: 1, Depth: 2, Scheme: texfile.Zstd, Levels: [][]byte{{0, 255}, {51}}}.Bytes()),
	}))
	r.expect(
		r.sampling("linear", "partial.ktx2", rgba{0.9}), green,
		r.sampling("linear", "partial.ktx2", rgba{3: 9}), blue,
		r.sampling("linear", map[string]any{"file": "partial.ktx2", "mipmaps": false}, rgba{3: 9}), red,
		r.sampling("linear", "single.ktx2", rgba{0.9, 3: 9}), green,
		r.sampling("linear", "floats.ktx2", rgba{3: 9}), rgba{2, 0, 0, 1},
		r.sampling("array", "array.dds", rgba{0, 0, 1, 0}), blue,
		r.sampling("array", "array.dds", rgba{0, 0, 0, 1}), green,
		r.sampling("array", []string{"red.ktx2", "green.ktx2"}, rgba{0, 0, 1, 9}), red,
		r.sampling("array", []string{"blue.png", "half.ktx2"}, rgba{0, 0, 1, 0}), rgba{4, 0, 0, 1},
		r.sampling("cube", "cube.dds", rgba{0, 1, 0, 0}), green,
		r.sampling("cube", "cube.dds", rgba{0, 0, -1, 0}), blue,
		r.sampling("volume", "volume.ktx2", rgba{0, 0, 0.9, 0}), red,
		r.sampling("volume", "volume.ktx2", rgba{3: 1}), rgba{0.2, 0, 0, 1},
	)
	r.write(files{"counts.ktx2": ktx2(state.R32Uint, 1, 1, []byte("abcd"))})
	wantError(t, r.instance("linear").Set("s.map", "cube.dds"), "cube.dds is a cube map", "samplerCube")
	wantError(t, r.instance("linear").Set("s.map", "array.dds"), "array.dds is an array of 2 layers")
	wantError(t, r.instance("array").Set("s.map", "volume.ktx2"), "volume.ktx2 is a volume")
	wantError(t, r.instance("cube").Set("s.map", "red.ktx2"), "six images")
	wantError(t, r.instance("array").Set("s.map", []string{"red.ktx2", "blue.png"}), "red.ktx2", "blue.png")
	wantError(t, r.instance("linear").Set("s.map", "counts.ktx2"), "counts.ktx2 is R32_UINT")
}

func TestChannelsOfCompressedImages(t *testing.T) {
	r := newRig(t, samplers(files{
		"grey.ktx2":   ktx2(state.BC7, 4, 4, texfile.BC7(51, 51, 51, 255)),
		"leaf.ktx2":   ktx2(state.BC7, 4, 4, texfile.BC7(1, 255, 1, 51)),
		"packed.ktx2": ktx2(state.BC7, 4, 4, texfile.BC7(255, 1, 51, 255)),
		"mask.ktx2":   ktx2(state.BC4, 4, 4, texfile.BC4(51)),
		"signed.dds":  string(texfile.DDS{Width: 4, Height: 4, FourCC: "BC5S", Data: append(texfile.BC4(256-76), texfile.BC4(0)...)}.Bytes()),
	}))
	r.expectAbout("a grey mask", r.sampling("opacity", "grey.ktx2", rgba{}), rgba{0.2, 0.2, 0.2, 0.2})
	r.expectAbout("a mask with alpha", r.sampling("opacity", "leaf.ktx2", rgba{}), rgba{0, 1, 0, 0.2})
	r.expectAbout("a mask of one channel", r.sampling("opacity", "mask.ktx2", rgba{}), rgba{0.2, 0, 0, 0.2})
	blueAsAlpha := map[string]any{"file": "packed.ktx2", "channel": "b"}
	r.expectAbout("a chosen channel", r.sampling("opacity", blueAsAlpha, rgba{}), rgba{1, 0, 0.2, 0.2})
	wantError(t, r.instance("opacity").Set("s.map", "packed.ktx2"), "packed.ktx2", "gives no opacity")
	wantError(t, r.instance("color").Set("s.map", blueAsAlpha), "packed.ktx2", "srgb = false")
	r.expectAbout("signed data", r.sampling("linear", "signed.dds", rgba{}), rgba{-76.0 / 127, 0, 0, 1})
	r.expectAbout("a signed normal map", r.sampling("normal", "signed.dds", rgba{}), rgba{52.0 / 255, 128.0 / 255, 0, 1})
}

// The device judges what package texture makes of random bits, in each format that both read.
func TestConversionsAndFlipsAgreeWithTheDevice(t *testing.T) {
	r := newRig(t, files{
		"texel.glsl": shade("uniform sampler2D map;", "c = texelFetch(map, ivec2(gl_FragCoord.x) / ivec2(1, 8) % 8, 0);"),
		"texel.toml": layers("texel"),
	})
	texels := func(img texture.Image) []rgba {
		onDevice := gputest.Keep(r.device.NewTextureOf("", img))(t)
		return r.draw(slices.Repeat([]*instance{r.instance("texel", "texel.map", onDevice)}, 64)...)
	}
	random := rand.NewChaCha8([32]byte{})
	compared := 0
	for format := state.Format(1); format.Block().Bytes != 0; format++ {
		_, isReadable := texture.PlainFormat(format)
		canFlip := format >= state.BC1 && format < state.BC6H
		if !isReadable && !canFlip || format.Numeric() == state.SRGB || format == 57 || !r.device.CanFilter(format) {
			continue
		}
		data := make([]byte, format.Size(8, 8))
		_, _ = random.Read(data)
		for i := range data {
			if format.Numeric() == state.SFLOAT || format.Numeric() == state.UFLOAT {
				data[i] &= 0x39 // which leaves no exponent of all ones
			}
		}
		img := texture.Image{Format: format, Width: 8, Height: 8, Layers: 1, Levels: [][]byte{data}}
		want := texels(img)
		other, err := texture.Decode(texfile.KTX2{Format: format, Width: 8, Height: 8, Keys: []string{"KTXorientation", "ru"}, Levels: img.Levels}.Bytes())
		if err != nil && isReadable { // EAC cannot be turned
			other, err = img, nil
		} else {
			want = slices.Concat(want[56:], want[48:56], want[40:48], want[32:40], want[24:32], want[16:24], want[8:16], want[:8])
		}
		if err == nil && isReadable {
			other, err = other.WithFormat(state.RGBA32F)
		}
		check(t, err)
		for i, got := range texels(other) {
			for c := range got {
				if !(math.Abs(float64(got[c]-want[i][c])) <= 0.02) {
					t.Fatalf("%v: texel %d is %v, and on the device %v", format, i, got, want[i])
				}
			}
		}
		compared++
	}
	if compared < 30 {
		t.Errorf("only %d formats were compared", compared)
	}
}

func TestAFormatThatTheDeviceLacksNamesItsFeature(t *testing.T) {
	r := newRig(t, samplers(files{
		"wall.ktx2": ktx2(state.BC7, 4, 4, texfile.BC7(1, 1, 1, 1)),
		"wall.toml": layers("image") + "params.map = 'wall.ktx2'",
	}), gputest.Without("textureCompressionBC"))
	wantError(t, errorOf(r.Load(t.Context(), "wall")), "wall.ktx2", "BC7", "textureCompressionBC")
	r.write(files{"phone.ktx2": ktx2(state.ASTC4x4, 4, 4, texfile.ASTC(0, 255, 0, 255))})
	if r.device.CanFilter(state.ASTC4x4) {
		r.expect(r.sampling("color", "phone.ktx2", rgba{}), green)
	} else {
		wantError(t, r.instance("color").Set("s.map", "phone.ktx2"), "phone.ktx2", "textureCompressionASTC_LDR")
	}
}

func TestAFormatThatCannotBeFilteredGivesWayToOneThatCan(t *testing.T) {
	r := newRig(t, files{"sky.hdr": "#?RADIANCE\n\n-Y 1 +X 1\n\x80\x00\x00\xa0", "sky.toml": layers("image") + "params.map = 'sky.hdr'"})
	img, err := r.load("sky").Linked().Textures[0].Picture.PixelsFor(func(f state.Format) bool { return f != state.RGBA32F })
	check(t, err)
	equal(t, "format", img.Format, state.RGBA16F)
	equal(t, "the largest half, and then 0, 0 and 1", string(img.Levels[0]), "\xff\x7b\x00\x00\x00\x00\x00\x3c")
}

func TestACompressedImageReloadsIntoAnotherFormat(t *testing.T) {
	r := newRig(t, files{"a.ktx2": ktx2(state.BC1, 4, 4, texfile.BC1(0xf800))})
	layer := material.Layer{Shader: "image", Params: map[string]any{"map": "a.ktx2"}}
	m, err := r.Link(t.Context(), material.Definition{Template: "dots", Layers: []material.Layer{layer}})
	check(t, err)
	defined, set := m.NewInstance(), r.instance("image", "image.map", "a.ktx2")
	r.expect(defined, red, set, red)
	check(t, r.edit(files{"a.ktx2": ktx2(state.RGBA8, 1, 1, []byte{0, 0, 255, 255})}).Err)
	r.expect(defined, blue, set, blue)
	wantError(t, r.edit(files{"a.ktx2": ktx2(state.BC1, 8, 8, texfile.BC1(0))}).Err, "a.ktx2", "level 0 has 8 bytes")
	r.expect(defined, blue, set, blue)
}

func TestAPackHoldsImagesOfAnyFormatAndName(t *testing.T) {
	r := newRig(t, files{
		"a.ktx2": ktx2(state.BC1, 4, 4, texfile.BC1(0xf800)), "a.toml": layers("image") + "params.map = 'a.ktx2'",
		"b.tex": string(texfile.DDS{Width: 4, Height: 4, FourCC: "DXT1", Data: texfile.BC1(0x001f)}.Bytes()), "b.toml": layers("image") + "params.map = 'b.tex'",
	})
	compiler, err := sharedCompiler()
	check(t, err)
	var options material.BuildOptions
	options.Compiler = compiler
	out := filepath.Join(t.TempDir(), "game.zip")
	check(t, errorOf(material.Build(t.Context(), os.DirFS(r.dir), out, options)))
	data, err := os.ReadFile(out)
	check(t, err)
	pack, err := material.ReadPack(data)
	check(t, err)
	r.open(pack, materialsystem.Options{})
	r.expect(r.instance("a"), red, r.instance("b"), blue)
}
