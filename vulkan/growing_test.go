package vulkan_test

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/sinter/sinter/internal/testkit/gputest"
	"github.com/sinter/sinter/vulkan"
	"github.com/sinter/sinter/vulkan/state"
)

var indexingFeatures = []string{
	"runtimeDescriptorArray", "shaderSampledImageArrayNonUniformIndexing",
	"descriptorBindingPartiallyBound", "descriptorBindingUpdateUnusedWhilePending",
	"descriptorBindingSampledImageUpdateAfterBind", "descriptorBindingVariableDescriptorCount",
}

var (
	rowsBinding    = vulkan.Binding{Binding: 0, Type: state.StorageBuffer, Stages: state.StageCompute}
	growingBinding = vulkan.Binding{Binding: 1, Type: state.CombinedImageSampler, Stages: state.StageCompute, Growing: true}
)

// lookUp replaces three indices with the red of the textures that they name.
func lookUp(t testing.TB) vulkan.Shader {
	return shader(t, "lookup.comp", `
#extension GL_EXT_nonuniform_qualifier : require
layout(binding = 0) buffer Indices { uint indices[]; };
layout(binding = 0) buffer Reds { float reds[]; };
layout(binding = 1) uniform sampler2D flats[];
layout(binding = 1) uniform sampler2DArray stacks[];
layout(binding = 1) uniform texture2D images[];
layout(binding = 1) uniform sampler samplers[];
void main() {
	uvec3 at = uvec3(indices[0], indices[1], indices[2]);
	reds[3] = textureLod(flats[nonuniformEXT(at.x)], vec2(0.5), 0).r;
	reds[4] = textureLod(stacks[nonuniformEXT(at.y)], vec3(0.5, 0.5, 1), 0).r;
	reds[5] = textureLod(nonuniformEXT(sampler2D(images[at.z], samplers[at.x])), vec2(0.5), 0).r;
}`)
}

func TestGrowingArrays(t *testing.T) {
	gputest.WithFeatures(t, indexingFeatures, func(d *vulkan.Device) {
		layout := gputest.Keep(d.NewSetLayout("table", rowsBinding, growingBinding))(t)
		many := uint32(100_000)
		if strings.Contains(d.Name(), "SwiftShader") {
			many = 4096
		}
		if most := layout.Bindings()[1].Count; !d.CanIndexTextures() || most < many || most > 1<<18 {
			t.Fatalf("CanIndexTextures is %v, and the array holds %d", d.CanIndexTextures(), most)
		}
		whole := gputest.Keep(d.NewPipelineLayout(vulkan.LayoutDesc{Sets: []*vulkan.SetLayout{layout}}))(t)
		p := gputest.Keep(d.NewComputePipeline(vulkan.ComputeDesc{Shader: lookUp(t), Layout: whole}))(t)
		sampler, err := d.Sampler(vulkan.SamplerDesc{})
		check(t, err)
		texture := func(kind state.TextureKind, reds ...byte) vulkan.Resource {
			return gputest.Keep(d.NewTexture(vulkan.TextureDesc{
				Kind: kind, Width: 1, Height: 1, Layers: len(reds), Format: vulkan.R8, Levels: [][]byte{reds},
			}))(t).With(sampler)
		}
		dark, light, stack := texture(state.Texture2D, 10), texture(state.Texture2D, 200), texture(state.TextureArray, 1, 90)

		for _, capacity := range []uint32{5, many} {
			last := capacity - 1
			rows := gputest.Keep(d.NewBuffer(vulkan.BufferDesc{
				Usage: vulkan.StorageUsage, Memory: vulkan.Readback, Data: vulkan.Bytes([]uint32{last - 2, 0, last, 0, 0, 0}),
			}))(t)
			writes := []vulkan.Write{{Resource: rows.Range(0, 0)}, {Binding: 1, Resource: stack}}
			for i := uint32(1); i < last-1; i++ {
				writes = append(writes, vulkan.Write{Binding: 1, Element: i, Resource: dark})
			}
			pools := d.Stats().Objects["VkDescriptorPool"]
			set := gputest.Keep(layout.NewGrownSet("table", int(capacity), writes...))(t)
			check(t, d.Submit(func(r *vulkan.Recorder) error {
				r.BindPipeline(p)
				r.BindSet(0, set)
				r.Dispatch(1, 1, 1)
				return set.Update(vulkan.Write{Binding: 1, Element: last, Resource: light}) // after the bind
			}))
			data, err := rows.Read()
			check(t, err)
			var got []float64
			for _, red := range vulkan.Values[float32](data)[3:] {
				got = append(got, math.Round(255*float64(red)))
			}
			if want := []float64{10, 90, 200}; !slices.Equal(got, want) {
				t.Errorf("with %d elements the shader read %v, want %v", capacity, got, want)
			}
			pastTheEnd := []vulkan.Write{{Binding: 1, Element: last, Resource: dark}, {Binding: 1, Element: capacity, Resource: dark}}
			wantError(t, set.Update(pastTheEnd...), "there is no element")
			wantError(t, set.Update(writes[2], vulkan.Write{Binding: 1, Element: 2}), "element 2: it needs an image view")
			set.Close()
			if left := d.Stats().Objects["VkDescriptorPool"]; left != pools {
				t.Errorf("%d pools are left, want %d", left, pools)
			}
		}
	})
}

func TestGrowingArraysAreChecked(t *testing.T) {
	var faults gputest.Faults
	gputest.WithFeatures(t, indexingFeatures, func(d *vulkan.Device) {
		with := func(b vulkan.Binding, change func(*vulkan.Binding)) vulkan.Binding {
			change(&b)
			return b
		}
		for want, bindings := range map[string][]vulkan.Binding{
			"only the last":  {growingBinding, with(rowsBinding, func(b *vulkan.Binding) { b.Binding = 2 })},
			"sampled images": {with(rowsBinding, func(b *vulkan.Binding) { b.Growing = true })},
			"dynamic offset": {growingBinding, with(rowsBinding, func(b *vulkan.Binding) { b.Type = state.StorageBufferDynamic })},
			"maxPerStageDescriptorUpdateAfterBindSamplers": {with(growingBinding, func(b *vulkan.Binding) { b.Count = math.MaxUint32 })},
		} {
			wantError(t, errorOf(d.NewSetLayout("table", bindings...)), want)
		}
		plain := gputest.Keep(d.NewSetLayout("plain", rowsBinding))(t)
		wantError(t, errorOf(plain.NewGrownSet("set", 1)), "no Growing binding")
		layout := gputest.Keep(d.NewSetLayout("table", rowsBinding, with(growingBinding, func(b *vulkan.Binding) { b.Count = 100 })))(t)
		wantError(t, errorOf(layout.NewGrownSet("set", 101)), "from 0 to 100")
		gputest.Keep(layout.NewGrownSet("empty", 0))(t)
		faults.Each(t, func() error {
			set, err := layout.NewSet("whole")
			if err == nil {
				set.Close()
			}
			return err
		})

		host := d.Handles()
		host.Features = slices.DeleteFunc(host.Features, func(name string) bool { return name == indexingFeatures[5] })
		lesser, err := vulkan.Adopt(host)
		check(t, err)
		_, err = lesser.NewSetLayout("table", growingBinding)
		unsupported, ok := errors.AsType[*vulkan.UnsupportedError](err)
		if lesser.CanIndexTextures() || !ok || unsupported.Missing != indexingFeatures[5] {
			t.Errorf("without a feature CanIndexTextures is %v, and the error is %v", lesser.CanIndexTextures(), err)
		}
		check(t, lesser.Close())
	}, faults.Install)
}

func TestVaryingLocations(t *testing.T) {
	if n := gputest.Device(t, gputest.Worst).Limits().MaxVaryingLocations; n != 16 {
		t.Errorf("the least device has %d locations, want 16", n)
	}
}
