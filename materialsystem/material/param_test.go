//go:build cgo

package material_test

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/color"
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinter/sinter/materialsystem/material"
	"github.com/sinter/sinter/vulkan/state"
)

func everyType(t *testing.T) *material.Material {
	return loadValid(t, files{"m.toml": stack("x") + "params.items = [{ at = [1, 2, 3] }, { radius = 4 }]", "x.glsl": layer(`struct Spot { vec3 at; float radius; };
uniform P {
	float f;  // @range 0 0.1
	int i;    // @default -3
	uint u;
	bool b;   // @default true
	vec3 v;   // @default vec3(1, 2, 3)
	vec4 c;   // @default #ff000080
	mat3 m;   // @default 1
	layout(row_major) mat2x3 r;
	float a[2]; // @default 7
	Spot spots[2];
	double d; // @range 2 3
};
buffer Items { Spot list[]; } items;
void paint(inout Pixel p) { p.color *= f * items.list[0].radius; }`)})
}

// words returns the non-zero floats of a block by their byte offsets.
func words(block []byte) map[int]float32 {
	found := map[int]float32{}
	for at := 0; at < len(block); at += 4 {
		if bits := binary.LittleEndian.Uint32(block[at:]); bits != 0 {
			found[at] = math.Float32frombits(bits)
		}
	}
	return found
}

// bothWays checks that a value gives the same bytes by name and through an encoder.
func bothWays[T any](t *testing.T, m *material.Material, name string, v T, allocates bool, want map[int]float32) {
	t.Helper()
	p := param(t, m, name)
	encoder, err := material.NewEncoder[T](p)
	if err != nil {
		t.Fatal(err)
	}
	named, typed, again := make([]byte, len(m.Uniforms)), make([]byte, len(m.Uniforms)), make([]byte, len(m.Uniforms))
	if err := p.Encode(named, v); err != nil {
		t.Fatal(err)
	}
	if n := testing.AllocsPerRun(10, func() { err = encoder.Encode(typed, v) }); err != nil || n > 0 && !allocates {
		t.Errorf("%s: %v allocations, error %v", name, n, err)
	}
	if err := p.Encode(again, p.Decode(named)); err != nil || !bytes.Equal(again, named) || !bytes.Equal(typed, named) {
		t.Errorf("%s: by name %v, typed %v, decoded %v (%v)", name, words(named), words(typed), words(again), err)
	}
	equal(t, name, words(named), want)
}

func TestValuesByShape(t *testing.T) {
	m := everyType(t)
	type at = map[int]float32
	type vector3 struct{ X, Y, Z float32 }
	type spot struct {
		Radius float64
		_      int32
		At     mgl32.Vec3
	}
	bits := math.Float32frombits
	// The offsets are std140's, worked out by hand.
	bothWays(t, m, "x.f", 0.1, false, at{0: 0.1})
	bothWays(t, m, "x.f", float32(0.1), false, at{0: 0.1})
	bothWays(t, m, "x.i", 5, false, at{4: bits(5)})
	bothWays(t, m, "x.b", true, false, at{12: bits(1)})
	bothWays(t, m, "x.v", vector3{1, 2, 3}, false, at{16: 1, 20: 2, 24: 3})
	bothWays(t, m, "x.v.g", uint8(2), false, at{20: 2})
	bothWays(t, m, "x.c", struct{ R, G, B, A float32 }{1, 2, 3, 4}, false, at{32: 1, 36: 2, 40: 3, 44: 4})
	bothWays(t, m, "x.c", "#bc0000", true, at{32: 0.50288646, 44: 1})
	bothWays(t, m, "x.c", color.NRGBA{188, 0, 0, 51}, true, at{32: 0.50288646, 44: 0.2})
	bothWays(t, m, "x.m", mgl32.Mat3{1, 2, 3, 4, 5, 6, 7, 8, 9}, false, at{48: 1, 52: 2, 56: 3, 64: 4, 68: 5, 72: 6, 80: 7, 84: 8, 88: 9})
	bothWays(t, m, "x.r", [2][3]float32{{1, 2, 3}, {4, 5, 6}}, false, at{96: 1, 100: 4, 112: 2, 116: 5, 128: 3, 132: 6})
	bothWays(t, m, "x.r[1]", vector3{4, 5, 6}, false, at{100: 4, 116: 5, 132: 6})
	bothWays(t, m, "x.a", []float32{1, 2}, false, at{144: 1, 160: 2})
	bothWays(t, m, "x.spots", [2]spot{1: {Radius: 4, At: mgl32.Vec3{1, 2, 3}}}, false, at{192: 1, 196: 2, 200: 3, 204: 4})
	bothWays(t, m, "x.spots[0]", map[string]any{"radius": 2}, true, at{188: 2})

	for name, want := range map[string]any{
		"x.i": int32(-3), "x.b": uint32(1), "x.v": []float32{1, 2, 3}, "x.c": []float32{1, 0, 0, 128. / 255},
		"x.m": []float32{1, 0, 0, 0, 1, 0, 0, 0, 1}, "x.a": []any{float32(7), float32(7)}, "x.d": 2.0,
	} {
		equal(t, "default of "+name, value(t, m, name), want)
	}

	items := param(t, m, "x.items")
	equal(t, "buffer", words(m.Buffers[0].Data), at{0: 1, 4: 2, 8: 3, 28: 4})
	data, err := items.EncodeBuffer(items.DecodeBuffer(m.Buffers[0].Data))
	if err != nil || !bytes.Equal(data, m.Buffers[0].Data) {
		t.Errorf("the buffer came back as %v, %v", words(data), err)
	}
}

func TestRefusedValuesChangeNothing(t *testing.T) {
	m := everyType(t)
	for _, tc := range []struct {
		name  string
		value any
		want  string
	}{
		{"x.f", 0.2, "x.f: 0.2 is outside the range 0 to 0.1"},
		{"x.f", math.NaN(), "x.f: NaN"},
		{"x.f", true, "x.f: a float cannot take true; give a number from 0 to 0.1"},
		{"x.f", nil, "x.f: a float cannot take nil"},
		{"x.i", 1.5, "x.i: an int cannot take 1.5; give a whole number from -2147483648 to 2147483647"},
		{"x.i", uint64(math.MaxUint64), "x.i: an int cannot take"},
		{"x.u", -1, "x.u: a uint cannot take -1"},
		{"x.v", 1e300, "x.v: a vec3 cannot take 1e+300; give a list of 3 numbers"},
		{"x.v", mgl32.Vec4{}, "x.v: a vec3 cannot take a mgl32.Vec4"},
		{"x.v", struct{ X, Y float32 }{}, "x.v: a vec3 cannot take"},
		{"x.v", "#12345", "x.v: …#rrggbb"},
		{"x.v", []any{5, 5, 1e300}, "x.v[2]: 1e+300"},
		{"x.m", mgl32.Mat4{}, "x.m: …all 9"},
		{"x.spots", []any{map[string]any{"radius": 1}, map[string]any{"raduis": 1}}, `x.spots[1]: …did you mean "radius"?`},
		{"x.items", 1, "x.items is a buffer"},
	} {
		block := slices.Clone(m.Uniforms)
		wantErrors(t, param(t, m, tc.name).Encode(block, tc.value), tc.want)
		equal(t, "the block", block, m.Uniforms)
	}
	for name, want := range map[string]string{
		"x.spot": `unknown parameter "x.spot"; did you mean "spots"? The choices are f, i,`, "spots": `unknown…as in "x.spots"`,
		"": "unknown", "x.a[2]": "x.a[2]: …[0] to [1]", "x.a[": "x.a[: ", "x.v.w": "x.v.w: …x, y, z", "x.f.": "x.f.: ", "x.items.lost": "x.items.lost: …did you mean",
	} {
		_, err := m.Params.Lookup(name)
		wantErrors(t, err, want)
	}
	_, err := material.NewEncoder[mgl32.Vec2](param(t, m, "x.v"))
	wantErrors(t, err, "x.v: a vec3 cannot take a mgl32.Vec2; give a list of 3")
	encoder, _ := material.NewEncoder[float32](param(t, m, "x.f"))
	wantErrors(t, encoder.Encode(slices.Clone(m.Uniforms), 2), "x.f: 2 is outside the range")
	wantErrors(t, encoder.Encode(nil, 0), "x.f: the block has 0 bytes")
}

func TestTextures(t *testing.T) {
	halves := image.NewGray(image.Rect(0, 0, 2, 1))
	halves.Pix[1] = 255
	l := newLoader(t, files{
		"halves.png": encodePNG(halves), "a.png": plainPNG(2, 2, 10), "b.png": plainPNG(2, 2, 20), "sub/own.png": plainPNG(1, 1, 30),
		"sub/x.glsl": layer(`uniform sampler2D albedo; // @color
uniform sampler2D data;
uniform sampler2D bumps; // @default flat-normal @color
uniform samplerCube sky;
uniform samplerCube bare; // @default black
uniform texture2D maps[2]; // @default own.png
uniform sampler how;
void paint(inout Pixel p) {
	p.color = texture(albedo, p.uv) + texture(data, p.uv) + texture(bumps, p.uv) + texture(sky, p.color.xyz) + texture(bare, p.color.xyz) + texture(sampler2D(maps[1], how), p.uv);
}`),
		"m.toml": stack("sub/x") + `[layer.params]
albedo = "halves.png"
data = { file = "halves.png", wrap_u = "mirror" }
sky.faces = ["a.png", "b.png", "a.png", "a.png", "a.png", "a.png"]
"maps[1]" = { file = "b.png", mipmaps = false }
how = { filter = "nearest", anisotropy = 4 }`,
		"bad.toml": stack("sub/x") + "[layer.params]\nalbedo.warp = 'clamp'\nhow = 'a.png'\ndata = 3\nsky = 'a.png'",
	}.over())
	m := load(t, l, "m")
	type levels struct {
		Format state.Format
		Levels [][]byte
	}
	pixels := func(bound material.BoundTexture) levels {
		p, err := bound.Picture.Pixels(true)
		if err != nil {
			t.Fatal(err)
		}
		return levels{p.Format, p.Levels}
	}
	grey := func(shades ...byte) (data []byte) {
		for _, v := range shades {
			data = append(data, v, v, v, 255)
		}
		return data
	}
	// Half the light is 188 in sRGB.
	equal(t, "albedo", pixels(m.Textures[0]), levels{Format: state.RGBA8SRGB, Levels: [][]byte{grey(0, 255), grey(188)}})
	equal(t, "data", pixels(m.Textures[1]), levels{Format: state.RGBA8, Levels: [][]byte{grey(0, 255), grey(128)}})
	equal(t, "bumps", pixels(m.Textures[2]), levels{Format: state.RGBA8, Levels: [][]byte{{128, 128, 255, 255}}})
	equal(t, "sky", pixels(m.Textures[3]).Levels[1], grey(10, 20, 10, 10, 10, 10))
	equal(t, "bare", pixels(m.Textures[4]).Levels, [][]byte{grey(0, 0, 0, 0, 0, 0)})
	equal(t, "maps", [][][]byte{pixels(m.Textures[5]).Levels, pixels(m.Textures[6]).Levels}, [][][]byte{{grey(30)}, {grey(20, 20, 20, 20)}})
	equal(t, "sampler", m.Textures[7].Sampler, state.SamplerDesc{Min: state.Nearest, Mag: state.Nearest, Mip: state.Nearest, Anisotropy: 4})

	set, err := l.Textures(m, param(t, m, "x.data"), image.NewGray16(image.Rect(3, 3, 4, 4)))
	if err != nil {
		t.Fatal(err)
	}
	equal(t, "set from Go", []any{set[0].Sampler.WrapU, pixels(set[0])}, []any{state.Mirror, levels{Format: state.RGBA16, Levels: [][]byte{{0, 0, 0, 0, 0, 0, 255, 255}}}})
	_, err = l.Load(t.Context(), "bad")
	wantErrors(t, err, `bad.toml:6: …did you mean "wrap"?`, "bad.toml:7: x.how: a sampler takes no image", "bad.toml:8: x.data: a texture cannot take 3", "bad.toml:9: x.sky: …six images")
}
