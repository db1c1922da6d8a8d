package shaderlink_test

import (
	"bytes"
	"os"
	"testing"

	"github.com/sinter/sinter/internal/spv"
	"github.com/sinter/sinter/internal/testkit/gputest"
	"github.com/sinter/sinter/internal/testkit/oracle"
	"github.com/sinter/sinter/shaderlink"
	"github.com/sinter/sinter/spirv"
	"github.com/sinter/sinter/vulkan"
)

// faultUnit compiles a file of a folder under testdata/faults.
func faultUnit(t *testing.T, folder, file string) *shaderlink.Unit {
	t.Helper()
	compiler, err := linkCompiler()
	if err != nil {
		oracle.Missing(t, "libshaderc")
	}
	m, err := compiler.Compile(os.DirFS(oracle.Testdata(t, "faults", folder)), file)
	if err != nil {
		t.Fatal(err)
	}
	return prepared(t, m)
}

type storedImage struct {
	slot   gputest.Slot
	format vulkan.Format
	want   []byte // each texel
}

// expectTexels runs a module on images of 8 by 8 texels.
func expectTexels(t *testing.T, m *spirv.Module, images ...storedImage) {
	t.Helper()
	device := gputest.Device(t, gputest.ManyImages)
	resources := map[gputest.Slot]vulkan.Resource{}
	var textures []*vulkan.Texture
	for _, image := range images {
		texture := gputest.Keep(device.NewTexture(vulkan.TextureDesc{Format: image.format, Width: 8, Height: 8, Storage: true}))(t)
		resources[image.slot] = texture.With(0)
		textures = append(textures, texture)
	}
	gputest.Run(t, device, gputest.Compute{Module: m, Resources: resources})
	for i, image := range images {
		got, err := textures[i].Read(0)
		if err != nil || !bytes.Equal(got, bytes.Repeat(image.want, 64)) {
			t.Errorf("%+v holds %v, want %v in each texel (%v)", image.slot, got, image.want, err)
		}
	}
}

func TestAnImageKeepsItsFormatInALibrary(t *testing.T) {
	const folder = "image-parameter-format"
	m := linked(t, faultUnit(t, folder, "main.comp"), faultUnit(t, folder, "plot.glsl"))
	expectCounts(t, m, map[string]int{"WithoutFormat": 0})
	expectTexels(t, m, storedImage{format: vulkan.RGBA8, want: []byte{255, 255, 255, 255}})
}

func TestAFunctionIsCopiedForEachImageFormat(t *testing.T) {
	const (
		functions = `
			void plot(writeonly image2D to, float v) { imageStore(to, ivec2(gl_GlobalInvocationID.xy), vec4(v * 8.0 / imageSize(to).x)); }
			void both(writeonly image2D a, writeonly image2D b) { plot(a, 1.0); plot(b, 0.5); }
			void each(writeonly image2D list[2]) { plot(list[0], 0.2); }`
		prototypes = "void plot(writeonly image2D to, float v); void both(writeonly image2D a, writeonly image2D b); void each(writeonly image2D list[2]);"
		head       = `layout(local_size_x = 8, local_size_y = 8) in;
			layout(binding = 0, rgba8) writeonly uniform image2D color;
			layout(binding = 1, r32f) writeonly uniform image2D height;
			layout(binding = 2, rgba8) writeonly uniform image2D pair[2];
			layout(binding = 3) writeonly uniform image2D plain;`
		body = "void main() { both(color, height); each(pair); plot(pair[1], 0.4); plot(plain, 0.6); }"
	)
	for name, units := range map[string][]*shaderlink.Unit{
		"one file":    {source(t, "main.comp", head+functions+body)},
		"two modules": {source(t, "main.comp", head+prototypes+body), source(t, "lib.comp", functions)},
		"glslang's":   {prepared(t, oracle.CompileWhole(t, "main.comp", "#version 450\n"+head+functions+body, "-g", "--target-env", "vulkan1.2"))},
	} {
		t.Run(name, func(t *testing.T) {
			expectTexels(t, linked(t, units[0], units[1:]...),
				storedImage{gputest.Slot{}, vulkan.RGBA8, []byte{255, 255, 255, 255}},
				storedImage{gputest.Slot{Binding: 1}, vulkan.R32F, vulkan.Bytes([]float32{0.5})},
				storedImage{gputest.Slot{Binding: 2}, vulkan.RGBA8, []byte{51, 51, 51, 51}},
				storedImage{gputest.Slot{Binding: 2, Element: 1}, vulkan.RGBA8, []byte{102, 102, 102, 102}},
				storedImage{gputest.Slot{Binding: 3}, vulkan.RGBA8, []byte{153, 153, 153, 153}})
		})
	}
}

func TestKeptFunctionsAndChoicesSurviveImageFormats(t *testing.T) {
	main := source(t, "main.comp", `layout(local_size_x = 1) in;
		layout(binding = 0, rgba8) writeonly uniform image2D color;
		void plot(writeonly image2D to, float v) { imageStore(to, ivec2(0), vec4(v)); }
		void spare() { plot(color, 0.0); }
		void tint(inout float v);
		void main() { float v = 1.0; tint(v); plot(color, v); }`)
	layer := shaderlink.Layer{Name: "dim", Unit: source(t, "dim.glsl", "void tint(inout float v) { v *= 0.5; }")}
	options := shaderlink.Options{Keep: []string{"spare"}, Alternatives: true, Hooks: []string{"tint"}, Layers: []shaderlink.Layer{layer}}
	result := linkedWith(t, options, main)
	if name := spv.NewIndex(result.Module).SourceName(result.Kept[0]); name != "spare" {
		t.Errorf("the kept function is %q", name)
	}
	if op := result.Module.Def(result.Choices[0].Calls[0].ID).Op(); op != spirv.OpFunctionCall {
		t.Errorf("the layer's call is %v", op)
	}
}
