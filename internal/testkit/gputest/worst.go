package gputest

import (
	"sync"
	"testing"
	"unsafe"

	"github.com/sinter/sinter/internal/vk"
	"github.com/sinter/sinter/vulkan"
)

const worstAlignment = 256

// Worst makes the device report the lowest limits and the largest alignments
// that Vulkan 1.1 allows, and makes its mapped memory really non-coherent: the
// host gets a copy, which only a flush or an invalidation brings into step.
func Worst(t testing.TB, c *vulkan.Config) {
	var mu sync.Mutex
	var copies vk.Arena // off the Go heap, like real mappings
	t.Cleanup(copies.Free)
	vk.SeamsOf(c).Properties = worstProperties
	vk.SeamsOf(c).Requirements = func(r *vk.MemoryRequirements) { r.Alignment = max(r.Alignment, 4096) }
	vk.SeamsOf(c).Mapping = func(device []byte) ([]byte, func(offset, size uint64, toDevice bool)) {
		mu.Lock()
		defer mu.Unlock()
		host := unsafe.Slice(vk.Array(&copies, device), len(device))
		return host, func(offset, size uint64, toDevice bool) {
			end := offset + size
			if offset%worstAlignment != 0 || end%worstAlignment != 0 && end != uint64(len(device)) {
				t.Errorf("mapped range %d to %d is not aligned to nonCoherentAtomSize", offset, end)
			}
			mu.Lock()
			defer mu.Unlock()
			if toDevice {
				copy(device[offset:end], host[offset:end])
			} else {
				copy(host[offset:end], device[offset:end])
			}
		}
	}
}

// ManyImages is for a test whose shader binds more images than Vulkan promises. A
// [Worst] device keeps the driver's own limits on those, and stays the worst in all else.
func ManyImages(_ testing.TB, c *vulkan.Config) {
	lower := vk.SeamsOf(c).Properties
	if lower == nil {
		return
	}
	vk.SeamsOf(c).Properties = func(p *vk.PhysicalDeviceProperties, memory *vk.PhysicalDeviceMemoryProperties) {
		own := p.Limits
		lower(p, memory)
		p.Limits.MaxPerStageDescriptorSamplers = own.MaxPerStageDescriptorSamplers
		p.Limits.MaxPerStageDescriptorSampledImages = own.MaxPerStageDescriptorSampledImages
		p.Limits.MaxPerStageDescriptorStorageImages = own.MaxPerStageDescriptorStorageImages
	}
}

// worstProperties follows the specification's table of required limits.
func worstProperties(p *vk.PhysicalDeviceProperties, memory *vk.PhysicalDeviceMemoryProperties) {
	for i := range memory.MemoryTypes {
		memory.MemoryTypes[i].PropertyFlags &^= vk.MEMORY_PROPERTY_HOST_COHERENT_BIT
	}
	l := &p.Limits
	l.MinUniformBufferOffsetAlignment, l.MinStorageBufferOffsetAlignment = worstAlignment, worstAlignment
	l.MinTexelBufferOffsetAlignment, l.NonCoherentAtomSize = worstAlignment, worstAlignment
	l.BufferImageGranularity = 131072
	l.FramebufferColorSampleCounts, l.FramebufferDepthSampleCounts = 1|4, 1|4
	l.MaxComputeWorkGroupSize = [3]uint32{128, 128, 64}
	for limit, least := range map[*uint32]uint32{
		&l.MaxImageDimension2D: 4096, &l.MaxImageDimension3D: 256, &l.MaxImageDimensionCube: 4096, &l.MaxImageArrayLayers: 256,
		&l.MaxFramebufferWidth: 4096, &l.MaxFramebufferHeight: 4096, &l.MaxColorAttachments: 4,
		&l.MaxUniformBufferRange: 16384, &l.MaxStorageBufferRange: 1 << 27, &l.MaxPushConstantsSize: 128,
		&l.MaxMemoryAllocationCount: 4096, &l.MaxSamplerAllocationCount: 4000, &l.MaxBoundDescriptorSets: 4,
		&l.MaxPerStageDescriptorSamplers: 16, &l.MaxPerStageDescriptorUniformBuffers: 12, &l.MaxPerStageDescriptorStorageBuffers: 4,
		&l.MaxPerStageDescriptorSampledImages: 16, &l.MaxPerStageDescriptorStorageImages: 4, &l.MaxPerStageDescriptorInputAttachments: 4,
		&l.MaxPerStageResources: 128, &l.MaxDescriptorSetSamplers: 96, &l.MaxDescriptorSetUniformBuffers: 72,
		&l.MaxDescriptorSetUniformBuffersDynamic: 8, &l.MaxDescriptorSetStorageBuffers: 24, &l.MaxDescriptorSetStorageBuffersDynamic: 4,
		&l.MaxDescriptorSetSampledImages: 96, &l.MaxDescriptorSetStorageImages: 24, &l.MaxDescriptorSetInputAttachments: 4,
		&l.MaxVertexInputAttributes: 16, &l.MaxVertexInputBindings: 16, &l.MaxVertexInputAttributeOffset: 2047,
		&l.MaxVertexInputBindingStride: 2048, &l.MaxVertexOutputComponents: 64, &l.MaxFragmentInputComponents: 64,
		&l.MaxFragmentOutputAttachments: 4, &l.MaxComputeWorkGroupInvocations: 128, &l.MaxTessellationPatchSize: 32,
	} {
		*limit = min(*limit, least)
	}
}
