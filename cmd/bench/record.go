//go:build peers

package main

/*
#include <stdlib.h>
#include <vulkan/vulkan.h>

// Once it has freed a large block, glibc keeps that much at hand. Until then it may give
// a frame's commands back to the kernel, and page faults double the time of the loops by hand.
static void keepHeap(void) {
	void *volatile block = malloc(30 << 20);
	free(block);
}

typedef struct { uint64_t pipeline, set; uint32_t offset; } Draw;

static void record(void *getInstanceProcAddr, uintptr_t instance, uintptr_t device, uintptr_t commands, uint64_t layout, const Draw *draws, int n) {
	PFN_vkGetDeviceProcAddr get = (void *)((PFN_vkGetInstanceProcAddr)getInstanceProcAddr)((VkInstance)instance, "vkGetDeviceProcAddr");
	PFN_vkCmdBindPipeline bindPipeline = (void *)get((VkDevice)device, "vkCmdBindPipeline");
	PFN_vkCmdBindDescriptorSets bindSets = (void *)get((VkDevice)device, "vkCmdBindDescriptorSets");
	PFN_vkCmdDraw draw = (void *)get((VkDevice)device, "vkCmdDraw");
	VkCommandBuffer cmd = (VkCommandBuffer)commands;
	uint64_t bound = 0;
	for (const Draw *d = draws; d < draws + n; d++) {
		if (d->pipeline != bound) bindPipeline(cmd, VK_PIPELINE_BIND_POINT_GRAPHICS, (VkPipeline)(bound = d->pipeline));
		bindSets(cmd, VK_PIPELINE_BIND_POINT_GRAPHICS, (VkPipelineLayout)layout, 0, 1, (const VkDescriptorSet *)&d->set, 1, &d->offset);
		draw(cmd, 3, 1, 0, 0);
	}
}
*/
import "C"

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"time"

	"github.com/sinter/sinter/internal/vk"
	"github.com/sinter/sinter/materialsystem"
	"github.com/sinter/sinter/reflect"
	"github.com/sinter/sinter/vulkan"
)

const (
	usualMaterials, usualInstances = 200, 10_000
	crowdSize                      = "10,000 instances of 200 materials"
)

var errNotSubmitted = errors.New("the frame is only recorded")

// recording times what is recorded inside a pass. The frame is then dropped, and
// an empty one takes its place, so that what it used is free again.
func (s *stand) recording(record func(*vulkan.Recorder) error) side {
	return selfTimed(func() (took time.Duration, err error) {
		_ = s.device.Submit(func(r *vulkan.Recorder) error {
			r.BeginPass(s.target, [4]float32{})
			start := time.Now()
			err = record(r)
			took = time.Since(start)
			r.EndPass()
			return errNotSubmitted
		})
		return took, errors.Join(err, s.device.Submit(func(*vulkan.Recorder) error { return nil }))
	})
}

// allocations counts the heap objects that work allocates.
func allocations(work func() error) (uint64, error) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	err := work()
	runtime.ReadMemStats(&after)
	return after.Mallocs - before.Mallocs, err
}

// byHand makes what an engine without a material system would: a pipeline and a set
// for each material, and one buffer for all the uniforms. The caller closes the parts.
func (c *crowd) byHand() (draws []C.Draw, layout *vulkan.PipelineLayout, parts []interface{ Close() }, err error) {
	const stride = 256
	keep := func(part interface{ Close() }, failure error) {
		if err = cmp.Or(err, failure); failure == nil {
			parts = append(parts, part)
		}
	}
	d := c.device
	uniforms, failure := d.NewBuffer(vulkan.BufferDesc{Size: stride * uint64(len(c.instances)), Usage: vulkan.UniformUsage})
	keep(uniforms, failure)
	texture, failure := d.NewTexture(vulkan.TextureDesc{Format: vulkan.RGBA8, Width: 1, Height: 1})
	keep(texture, failure)
	setLayout, failure := d.NewSetLayout("", vulkan.Binding{Type: reflect.UniformBufferDynamic, Stages: reflect.StageFragment},
		vulkan.Binding{Binding: 1, Type: reflect.CombinedImageSampler, Stages: reflect.StageFragment})
	keep(setLayout, failure)
	layout, failure = d.NewPipelineLayout(vulkan.LayoutDesc{Sets: []*vulkan.SetLayout{setLayout}})
	keep(layout, failure)
	sampler, failure := d.Sampler(vulkan.SamplerDesc{})
	if err = cmp.Or(err, failure); err != nil {
		return nil, nil, parts, err
	}
	for _, m := range c.materials {
		stages := m.Linked().Passes[0].Stages
		pipeline, failure := d.NewGraphicsPipeline(vulkan.GraphicsDesc{
			Shaders: []vulkan.Shader{{Module: stages[0].Module}, {Module: stages[1].Module}}, Layout: layout, Target: c.target.Target(),
		})
		keep(pipeline, failure)
		set, failure := setLayout.NewSet("", vulkan.Write{Resource: uniforms.Range(0, stride)}, vulkan.Write{Binding: 1, Resource: texture.With(sampler)})
		if keep(set, failure); err != nil {
			return nil, nil, parts, err
		}
		for range len(c.instances) / len(c.materials) {
			draws = append(draws, C.Draw{pipeline: C.uint64_t(pipeline.Handle()), set: C.uint64_t(set.Handle()), offset: C.uint32_t(stride * len(draws))})
		}
	}
	return draws, layout, parts, nil
}

// Record times sorted draws beside loops that make only the calls that they need:
// a pipeline for each material, and a set and a draw for each instance.
func (b *bench) Record() error {
	C.keepHeap()
	return onStand(vulkan.Config{}, func(s *stand) error {
		return s.withCrowd(usualMaterials, usualInstances, func(c *crowd) error {
			if err := c.system.Warm(context.Background(), c.materials, []*materialsystem.Pass{c.pass}, nil); err != nil {
				return err
			}
			draws, layout, parts, err := c.byHand()
			if err == nil {
				err = b.compareRecording(c, draws, layout.Handle())
			}
			for _, part := range parts {
				part.Close()
			}
			return err
		})
	})
}

func (b *bench) compareRecording(c *crowd, draws []C.Draw, layout uint64) error {
	sorted := slices.SortedStableFunc(slices.Values(c.instances), func(x, y *materialsystem.Instance) int {
		return cmp.Compare(c.pass.SortKey(x), c.pass.SortKey(y))
	})
	ours := func(r *vulkan.Recorder) error {
		for _, in := range sorted {
			if draw, err := c.pass.Bind(r, in); !draw {
				return fmt.Errorf("an instance was not drawn: %w", err)
			}
			r.Draw(3, 1, 0, 0)
		}
		return nil
	}
	host := c.device.Handles()
	raw := vk.New(host.GetInstanceProcAddr, vk.Seams{})
	raw.LoadInstance(host.Instance)
	raw.LoadDevice(host.Device)
	inGo := func(r *vulkan.Recorder) error {
		cmd, bound := r.Handle(), C.uint64_t(0)
		for i := range draws {
			d := &draws[i]
			if d.pipeline != bound {
				bound = d.pipeline
				raw.CmdBindPipeline(cmd, vk.PIPELINE_BIND_POINT_GRAPHICS, uint64(bound))
			}
			raw.CmdBindDescriptorSets(cmd, vk.PIPELINE_BIND_POINT_GRAPHICS, layout, 0, 1, (*uint64)(&d.set), 1, (*uint32)(&d.offset))
			raw.CmdDraw(cmd, 3, 1, 0, 0)
		}
		return nil
	}
	inC := func(r *vulkan.Recorder) error {
		C.record(host.GetInstanceProcAddr, C.uintptr_t(host.Instance), C.uintptr_t(host.Device), C.uintptr_t(r.Handle()), C.uint64_t(layout), &draws[0], C.int(len(draws)))
		return nil
	}
	if err := b.compare(row{"record draws", "Go", crowdSize}, c.recording(ours),
		peer{"by hand in Go", c.recording(inGo), within(1.1)}, peer{"by hand in C", c.recording(inC), target{}}); err != nil {
		return err
	}
	_, err := c.recording(func(r *vulkan.Recorder) error {
		n, err := allocations(func() error { return ours(r) })
		b.figure(row{"record draws: allocations", "Go", crowdSize}, fmt.Sprint(n), "0", n == 0)
		return err
	})(1)
	if err != nil {
		return err
	}
	return b.compareLists(c.stand, peer{name: "by hand in C", work: c.recording(inC)})
}
