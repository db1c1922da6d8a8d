package vulkan_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/sinter/sinter/internal/testkit/gputest"
	"github.com/sinter/sinter/reflect"
	"github.com/sinter/sinter/spirv"
	"github.com/sinter/sinter/vulkan"
)

// lights has as many textures and invocations as its constants say.
func lights(t *testing.T, constants spirv.Overrides) vulkan.Shader {
	s := shader(t, "lights.comp", `
layout(local_size_x_id = 1) in;
layout(constant_id = 0) const int n = 2;
layout(set = 1, binding = 4) uniform sampler2D maps[n];
layout(set = 1, binding = 0) buffer Out { vec4 result; };
layout(set = 3, binding = 0) uniform Unused { vec4 unused; };
layout(push_constant) uniform Push { layout(offset = 8) int i; };
void main() { result = textureLod(maps[i], vec2(0), 0); }`)
	s.Constants = constants
	return s
}

func TestLayoutsComeFromReflectionAndAreShared(t *testing.T) {
	d := gputest.Device(t)
	pipeline := func(n uint64) *vulkan.Pipeline {
		return gputest.Keep(d.NewComputePipeline(vulkan.ComputeDesc{Shader: lights(t, spirv.Overrides{0: n})}))(t)
	}
	a, b, c := pipeline(3), pipeline(3), pipeline(4)
	handle, bindings := a.Layout().Set(1)
	want := []vulkan.Binding{
		{Binding: 0, Type: reflect.StorageBuffer, Stages: reflect.StageCompute, Count: 1},
		{Binding: 4, Type: reflect.CombinedImageSampler, Stages: reflect.StageCompute, Count: 3},
	}
	if l := a.Layout(); l.Sets() != 2 || !slices.Equal(bindings, want) || !slices.Equal(l.Push(), []vulkan.PushRange{{Stages: reflect.StageCompute, Offset: 8, Size: 4}}) {
		t.Errorf("%d sets, the last with %+v, and push ranges %+v", l.Sets(), bindings, l.Push())
	}
	if a.Layout().Handle() != b.Layout().Handle() || a.Layout().Handle() == c.Layout().Handle() {
		t.Error("layouts are not shared exactly when equal")
	}
	byHand := gputest.Keep(d.NewSetLayout("", want[1], want[0]))(t)
	if byHand.Handle() != handle {
		t.Error("the same bindings in another order made another layout")
	}
	for _, o := range []interface{ Close() }{a, a, c, byHand} {
		o.Close()
	}
	gputest.Keep(b.Layout().NewSet(1, "b still has its claim"))(t).Close()
	b.Close()
	if s := d.Stats(); s.Objects["VkDescriptorSetLayout"]+s.Objects["VkPipelineLayout"]+s.Objects["VkDescriptorPool"] != 0 {
		t.Errorf("layouts outlive their users: %v", s.Objects)
	}
}

func TestGivenLayoutsAreCheckedAgainstShaders(t *testing.T) {
	d := gputest.Device(t)
	out := vulkan.Binding{Type: reflect.StorageBufferDynamic, Stages: reflect.StageCompute}
	for want, maps := range map[string]vulkan.Binding{
		"no such binding":        {Binding: 5, Type: reflect.CombinedImageSampler, Stages: reflect.StageCompute},
		"has type SAMPLED_IMAGE": {Binding: 4, Type: reflect.SampledImage, Stages: reflect.StageCompute},
		"is for fragment":        {Binding: 4, Type: reflect.CombinedImageSampler, Stages: reflect.StageFragment},
		"1 elements, not 2":      {Binding: 4, Type: reflect.CombinedImageSampler, Stages: reflect.StageCompute},
	} {
		sets := []*vulkan.SetLayout{1: gputest.Keep(d.NewSetLayout("", out, maps))(t)}
		wantError(t, errorOf(d.NewPipelineLayout(vulkan.LayoutDesc{Sets: sets, Shaders: []vulkan.Shader{lights(t, nil)}})), "lights.comp: maps", want)
	}
	empty := gputest.Keep(d.NewPipelineLayout(vulkan.LayoutDesc{}))(t)
	desc := vulkan.ComputeDesc{Shader: lights(t, nil), Layout: empty}
	wantError(t, errorOf(d.NewComputePipeline(desc)), "it has 0 sets", "bytes 8 to 12")
	wantError(t, errorOf(gputest.Device(t).NewComputePipeline(desc)), "another device")
	wantError(t, errorOf(d.NewSetLayout("", out, out)), "given twice")
}

func TestLimitsAndFeaturesAreNamed(t *testing.T) {
	d := gputest.Device(t, gputest.Worst, gputest.Baseline, gputest.Without("shaderFloat64", "runtimeDescriptorArray", "VK_KHR_spirv_1_4"))
	for limit, s := range map[string]vulkan.Shader{
		"maxPerStageDescriptorSamplers": lights(t, spirv.Overrides{0: 17}),
		"maxComputeWorkGroupSize[0]":    lights(t, spirv.Overrides{1: 129}),
		"maxBoundDescriptorSets":        shader(t, "a.comp", "layout(set = 4, binding = 0) buffer B { int i; }; void main() { i = 1; }"),
		"maxPushConstantsSize":          shader(t, "b.comp", "layout(push_constant) uniform P { int a[33]; }; shared int s; void main() { s = a[32]; }"),
	} {
		_, err := d.NewComputePipeline(vulkan.ComputeDesc{Shader: s})
		if e, ok := errors.AsType[*vulkan.LimitError](err); !ok || e.Limit != limit {
			t.Errorf("got %v, want a LimitError for %s", err, limit)
		}
	}
	for missing, s := range map[string]vulkan.Shader{
		"shaderFloat64": shader(t, "c.comp", "shared double s; void main() { s = 1; }"),
		"Vulkan 1.2":    shader(t, "d.comp", "void main() { }", vulkan12...),
	} {
		_, err := d.NewComputePipeline(vulkan.ComputeDesc{Shader: s})
		if e, ok := errors.AsType[*vulkan.UnsupportedError](err); !ok || e.Missing != missing {
			t.Errorf("got %v, want an UnsupportedError for %s", err, missing)
		}
	}
	wantError(t, errorOf(d.NewSetLayout("", vulkan.Binding{Type: reflect.SampledImage, Stages: reflect.StageFragment, Unbounded: true})), "runtimeDescriptorArray")
}

func TestBadDescriptorWrites(t *testing.T) {
	d := gputest.Device(t, gputest.Worst)
	layout := gputest.Keep(d.NewSetLayout("",
		vulkan.Binding{Type: reflect.UniformBuffer, Stages: reflect.StageVertex},
		vulkan.Binding{Binding: 1, Type: reflect.CombinedImageSampler, Stages: reflect.StageVertex}))(t)
	big := gputest.Keep(d.NewBuffer(vulkan.BufferDesc{Size: 1 << 15, Usage: vulkan.UniformUsage}))(t)
	plain := gputest.Keep(d.NewBuffer(vulkan.BufferDesc{Size: 16}))(t)
	texture := gputest.Keep(d.NewTexture(vulkan.TextureDesc{Format: vulkan.R8, Width: 1, Height: 1}))(t)
	for want, write := range map[string]vulkan.Write{
		"no binding 2":                    {Binding: 2},
		"no element 1":                    {Element: 1},
		"needs a buffer":                  {Resource: texture.With(0)},
		"needs a sampler":                 {Binding: 1, Resource: texture.With(0)},
		"without UniformUsage":            {Resource: plain.Range(0, 0)},
		"minUniformBufferOffsetAlignment": {Resource: big.Range(16, 16)},
		"maxUniformBufferRange":           {Resource: big.Range(0, 0)},
		"do not fit":                      {Resource: big.Range(1<<15, 16)},
	} {
		wantError(t, errorOf(layout.NewSet("s", write)), `descriptor set "s"`, want)
	}
}
