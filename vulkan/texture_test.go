package vulkan_test

import (
	"bytes"
	"slices"
	"testing"

	"github.com/sinter/sinter/internal/testkit/gputest"
	"github.com/sinter/sinter/vulkan"
	"github.com/sinter/sinter/vulkan/state"
)

func TestGeneratedMipsAverageLight(t *testing.T) {
	d := gputest.Device(t, gputest.Worst)
	stripes := bytes.Repeat([]byte{0, 0, 0, 255, 255, 255, 255, 255}, 4)
	for format, want := range map[vulkan.Format]int{vulkan.RGBA8: 128, vulkan.RGBA8SRGB: 188} {
		texture := gputest.Keep(d.NewTexture(vulkan.TextureDesc{Format: format, Width: 4, Height: 2, Levels: [][]byte{stripes}, GenerateMips: true}))(t)
		if got := int(texels[pixel](t, texture, 2)[0][0]); texture.Levels() != 3 || got < want-1 || got > want+1 {
			t.Errorf("%v: the last of %d levels is %d, want %d", format, texture.Levels(), got, want)
		}
	}
}

func TestShapesAreSampled(t *testing.T) {
	d := gputest.Device(t, gputest.Worst)
	s := shader(t, "shapes.comp", `
layout(binding = 0) buffer Out { float result[]; };
layout(binding = 1) uniform samplerCube cube;
layout(binding = 2) uniform texture2DArray array;
layout(binding = 3) uniform sampler apart;
layout(binding = 4) uniform sampler3D volume;
layout(binding = 5, r32f) uniform image2D written;
void main() {
	result[0] = textureLod(cube, vec3(0, -1, 0), 1).r;
	result[1] = textureLod(sampler2DArray(array, apart), vec3(0.5, 0.5, 2), 0).r;
	result[2] = textureLod(sampler2DArray(array, apart), vec3(1.5, 0.5, 2), 0).r;
	result[3] = texelFetch(volume, ivec3(0, 0, 1), 0).r;
	imageStore(written, ivec2(0), imageLoad(written, ivec2(0)) + 9);
}`)
	texture := func(kind vulkan.TextureKind, size, layers int, levels ...[]float32) *vulkan.Texture {
		desc := vulkan.TextureDesc{Kind: kind, Format: vulkan.R32F, Width: size, Height: size, Layers: layers, Storage: len(levels) == 0}
		for _, level := range levels {
			desc.Levels = append(desc.Levels, vulkan.Bytes(level))
		}
		return gputest.Keep(d.NewTexture(desc))(t)
	}
	desc := vulkan.SamplerDesc{Min: state.Nearest, Mag: state.Nearest, WrapU: state.ClampToBorder, Border: state.WhiteBorder}
	sampler, err := d.Sampler(desc)
	check(t, err)
	if again, _ := d.Sampler(desc); again != sampler {
		t.Error("equal samplers are not shared")
	}
	written := texture(vulkan.Texture2D, 1, 1)
	got := gputest.Run(t, d, gputest.Compute{Module: s.Module, Buffers: gputest.Buffers{{}: make([]byte, 16)}, Resources: map[gputest.Slot]vulkan.Resource{
		{Binding: 1}: texture(vulkan.TextureCube, 2, 0, make([]float32, 24), []float32{10, 11, 12, 13, 14, 15}).With(sampler),
		{Binding: 2}: texture(vulkan.TextureArray, 1, 3, []float32{20, 21, 22}).With(0),
		{Binding: 3}: {Sampler: sampler},
		{Binding: 4}: texture(vulkan.Texture3D, 1, 2, []float32{30, 31}).With(sampler),
		{Binding: 5}: written.With(0),
	}})
	values := append(vulkan.Values[float32](got[gputest.Slot{}]), texels[float32](t, written, 0)...)
	if want := []float32{13, 22, 1, 31, 9}; !slices.Equal(values, want) {
		t.Errorf("got %v, want %v", values, want)
	}
}

func TestLevelsOfOddSizesSurvive(t *testing.T) {
	d := gputest.Device(t)
	levels := [][]byte{[]byte("fifteen  texels"), []byte("ab"), []byte("c")}
	texture := gputest.Keep(d.NewTexture(vulkan.TextureDesc{Format: vulkan.R8, Width: 5, Height: 3, Levels: levels}))(t)
	for i, want := range levels {
		if got := texels[byte](t, texture, i); !bytes.Equal(got, want) {
			t.Errorf("level %d is %q, want %q", i, got, want)
		}
	}
	wantError(t, errorOf(texture.Read(3)), "no level 3")
}

func TestBadTexturesAndTargets(t *testing.T) {
	d := gputest.Device(t, gputest.Worst)
	for want, desc := range map[string]vulkan.TextureDesc{
		"not a texture format": {Width: 1, Height: 1},
		"0 by 1":               {Format: vulkan.R8, Height: 1},
		"maxImageDimension2D":  {Format: vulkan.R8, Width: 4097, Height: 1},
		"six square faces":     {Format: vulkan.R8, Kind: vulkan.TextureCube, Width: 2, Height: 1},
		"an array kind":        {Format: vulkan.R8, Width: 1, Height: 1, Layers: 2},
		"level 0 has 3 bytes":  {Format: vulkan.RGBA8, Width: 1, Height: 1, Levels: [][]byte{{1, 2, 3}}},
		"its size allows 1":    {Format: vulkan.R8, Width: 1, Height: 1, Levels: [][]byte{{1}, {1}}},
		"SRGB for storage":     {Format: vulkan.RGBA8SRGB, Width: 1, Height: 1, Storage: true},
	} {
		wantError(t, errorOf(d.NewTexture(desc)), want)
	}
	colors := []vulkan.Format{vulkan.RGBA8}
	for want, desc := range map[string]vulkan.RenderTargetDesc{
		"needs a depth format":    {Width: 1, Height: 1},
		"sample count of 8":       {Width: 1, Height: 1, Colors: colors, Samples: 8},
		"maxColorAttachments":     {Width: 1, Height: 1, Colors: slices.Repeat(colors, 5)},
		"UNORM for depth":         {Width: 1, Height: 1, Depth: vulkan.RGBA8},
		"for a colour attachment": {Width: 1, Height: 1, Colors: []vulkan.Format{vulkan.D16}},
	} {
		wantError(t, errorOf(d.NewRenderTarget(desc)), want)
	}
}
