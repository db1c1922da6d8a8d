package vulkan_test

import (
	"errors"
	"path/filepath"
	"slices"
	"testing"

	"github.com/sinter/sinter/internal/testkit/gputest"
	"github.com/sinter/sinter/vulkan"
)

func wantFailed(t *testing.T, failed []string, commands ...string) {
	t.Helper()
	for _, command := range commands {
		if !slices.Contains(failed, command) {
			t.Errorf("%s was never made to fail", command)
		}
	}
}

// drawTextured uses most of the package, and returns a pixel that should be green.
func drawTextured(t *testing.T, d *vulkan.Device) (pixel, error) {
	target, err := d.NewRenderTarget(vulkan.RenderTargetDesc{Width: 4, Height: 4, Colors: []vulkan.Format{vulkan.RGBA8}, Depth: d.DepthFormat(true), Samples: 4})
	if err != nil {
		return pixel{}, err
	}
	defer target.Close()
	p, err := d.NewGraphicsPipeline(vulkan.GraphicsDesc{Target: target.Target(), Shaders: []vulkan.Shader{cover(t), shader(t, "textured.frag", `
layout(set = 1, binding = 0) uniform sampler2D image;
layout(set = 1, binding = 1) uniform Tint { vec4 tint; };
layout(location = 0) out vec4 result;
void main() { result = tint * textureLod(image, vec2(0.5), 2); }`)}})
	if err != nil {
		return pixel{}, err
	}
	defer p.Close()
	white := slices.Repeat([]byte{255}, 64)
	texture, err := d.NewTexture(vulkan.TextureDesc{Format: vulkan.RGBA8, Width: 4, Height: 4, Levels: [][]byte{white, white[:16]}, GenerateMips: true})
	if err != nil {
		return pixel{}, err
	}
	defer texture.Close()
	sampler, err := d.Sampler(vulkan.SamplerDesc{})
	if err != nil {
		return pixel{}, err
	}
	tint, err := d.NewBuffer(vulkan.BufferDesc{Usage: vulkan.UniformUsage, Data: vulkan.Bytes(green[:])})
	if err != nil {
		return pixel{}, err
	}
	defer tint.Close()
	set, err := p.Layout().NewSet(1, "", vulkan.Write{Resource: texture.With(sampler)}, vulkan.Write{Binding: 1, Resource: tint.Range(0, 0)})
	if err != nil {
		return pixel{}, err
	}
	defer set.Close()
	if err := d.Submit(func(r *vulkan.Recorder) error {
		r.BeginPass(target, black)
		r.BindPipeline(p)
		r.BindSet(1, set)
		fill(r, p, red, 0)
		r.EndPass()
		return nil
	}); err != nil {
		return pixel{}, err
	}
	image, err := target.Color(0).ReadImage()
	if err != nil {
		return pixel{}, err
	}
	return pixel(image.Pix), nil
}

func TestEachCallFailsCleanly(t *testing.T) {
	var faults gputest.Faults
	d := gputest.Device(t, gputest.Worst, faults.Install)
	failed := faults.Each(t, func() error {
		got, err := drawTextured(t, d)
		if err == nil && got != greenPixel {
			t.Errorf("got %v, want green", got)
		}
		return err
	})
	wantFailed(t, failed, "vkAllocateMemory", "vkMapMemory", "vkFlushMappedMemoryRanges", "vkInvalidateMappedMemoryRanges",
		"vkBindImageMemory", "vkCreateRenderPass", "vkCreateFramebuffer", "vkCreateShaderModule", "vkCreateGraphicsPipelines",
		"vkCreateDescriptorSetLayout", "vkAllocateDescriptorSets", "vkCreateSampler", "vkEndCommandBuffer", "vkQueueSubmit", "vkWaitForFences")
}

func TestFailedFrameLosesNoUpload(t *testing.T) {
	var faults gputest.Faults
	d := gputest.Device(t, gputest.Worst, faults.Install)
	buffer := gputest.Keep(d.NewBuffer(vulkan.BufferDesc{Size: 4}))(t)
	var texture *vulkan.Texture
	var value byte
	next := func() {
		value++
		check(t, buffer.Write(0, []byte{value, 0, 0, 0}))
		texture = gputest.Keep(d.NewTexture(vulkan.TextureDesc{Format: vulkan.R8, Width: 1, Height: 1, Levels: [][]byte{{value}}}))(t)
	}
	next()
	failed := faults.Each(t, func() error { return d.Submit(nothing) }, func() {
		data, err := buffer.Read()
		check(t, err)
		if texel := texels[byte](t, texture, 0)[0]; data[0] != value || texel != value {
			t.Errorf("the buffer holds %d and the texture %d, want %d", data[0], texel, value)
		}
		next()
	})
	wantFailed(t, failed, "vkQueueSubmit", "vkEndCommandBuffer", "vkFlushMappedMemoryRanges")

	refusal := errors.New("no")
	if err := d.Submit(func(*vulkan.Recorder) error { return refusal }); !errors.Is(err, refusal) {
		t.Errorf("got %v, want the callback's error", err)
	}
	if got := texels[byte](t, texture, 0)[0]; got != value {
		t.Errorf("after an abandoned frame the texture holds %d, want %d", got, value)
	}
}

func TestEachCallOfOpenFailsCleanly(t *testing.T) {
	gputest.Device(t) // skips without a driver
	var faults gputest.Faults
	config := vulkan.Config{Validation: true, OnMessage: func(m vulkan.Message) { t.Error(m.Text) }}
	config.PipelineCacheFile = filepath.Join(t.TempDir(), "cache")
	faults.Install(t, &config)
	var d *vulkan.Device
	failed := faults.Each(t, func() (err error) {
		d, err = vulkan.Open(config)
		return err
	})
	check(t, d.Close())
	wantFailed(t, failed, "vkCreateInstance", "vkEnumeratePhysicalDevices", "vkCreateDevice", "vkCreateFence", "vkCreatePipelineCache")
}
