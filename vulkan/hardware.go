package vulkan

import (
	"unsafe"

	"github.com/sinter/sinter/internal/vk"
	"github.com/sinter/sinter/spirv"
)

// hardware is what the physical device reports. It does not change.
type hardware struct {
	properties    vk.PhysicalDeviceProperties
	limits        *vk.PhysicalDeviceLimits
	memoryTypes   vk.PhysicalDeviceMemoryProperties
	maxAllocation uint64
	subgroup      vk.PhysicalDeviceSubgroupProperties
	floatControls vk.PhysicalDeviceFloatControlsProperties
	mesh          vk.PhysicalDeviceMeshShaderPropertiesEXT
	rays          vk.PhysicalDeviceRayTracingPipelinePropertiesKHR
	structures    vk.PhysicalDeviceAccelerationStructurePropertiesKHR
	portability   vk.PhysicalDevicePortabilitySubsetPropertiesKHR
	indexing      vk.PhysicalDeviceDescriptorIndexingProperties
}

// extendedProperties returns one struct of the VkPhysicalDeviceProperties2
// chain, or zeros if the device does not know it.
func extendedProperties[T any](d *Device, known bool) (properties T) {
	if !known {
		return properties
	}
	var a vk.Arena
	defer a.Free()
	p := vk.Put(&a, properties)
	d.vk.GetPhysicalDeviceProperties2(d.physical, vk.Put(&a, vk.PhysicalDeviceProperties2{PNext: unsafe.Pointer(p)}))
	return *p
}

func (d *Device) queryHardware() {
	d.vk.GetPhysicalDeviceProperties(d.physical, &d.properties)
	d.vk.GetPhysicalDeviceMemoryProperties(d.physical, &d.memoryTypes)
	if edit := d.vk.Seams.Properties; edit != nil {
		edit(&d.properties, &d.memoryTypes)
	}
	d.limits = &d.properties.Limits
	d.maxAllocation = extendedProperties[vk.PhysicalDeviceMaintenance3Properties](d, true).MaxMemoryAllocationSize
	d.subgroup = extendedProperties[vk.PhysicalDeviceSubgroupProperties](d, true)
	d.floatControls = extendedProperties[vk.PhysicalDeviceFloatControlsProperties](d, d.version >= Vulkan12 || d.Has("VK_KHR_shader_float_controls"))
	d.mesh = extendedProperties[vk.PhysicalDeviceMeshShaderPropertiesEXT](d, d.Has("VK_EXT_mesh_shader"))
	d.rays = extendedProperties[vk.PhysicalDeviceRayTracingPipelinePropertiesKHR](d, d.Has("rayTracingPipeline"))
	d.structures = extendedProperties[vk.PhysicalDeviceAccelerationStructurePropertiesKHR](d, d.Has("accelerationStructure"))
	d.portability = extendedProperties[vk.PhysicalDevicePortabilitySubsetPropertiesKHR](d, d.partial())
	d.indexing = extendedProperties[vk.PhysicalDeviceDescriptorIndexingProperties](d, d.CanIndexTextures())
}

// partial reports whether the device implements only the portability subset, as on macOS.
func (d *Device) partial() bool { return d.Has(vk.KHR_PORTABILITY_SUBSET_EXTENSION_NAME) }

// Limits are the device's limits that callers plan around. Constructors check
// these and the others themselves.
type Limits struct {
	// UniformAlignment and StorageAlignment divide every buffer offset in a descriptor or a bind.
	UniformAlignment, StorageAlignment uint64
	MaxUniformRange, MaxStorageRange   uint64
	MaxPushConstantBytes, MaxSets      int
	MaxTextureSize                     int
	// MaxSamples is the most that a render target with depth may have.
	MaxSamples int
	// MaxVaryingLocations is how many locations can pass from a vertex to a fragment stage.
	MaxVaryingLocations int
}

// Limits returns the device's limits.
func (d *Device) Limits() Limits {
	l := d.limits
	samples := 1
	for n := 2; n <= 64; n *= 2 {
		if l.FramebufferColorSampleCounts&l.FramebufferDepthSampleCounts&uint32(n) != 0 {
			samples = n
		}
	}
	return Limits{
		UniformAlignment: l.MinUniformBufferOffsetAlignment, StorageAlignment: l.MinStorageBufferOffsetAlignment,
		MaxUniformRange: uint64(l.MaxUniformBufferRange), MaxStorageRange: uint64(l.MaxStorageBufferRange),
		MaxPushConstantBytes: int(l.MaxPushConstantsSize), MaxSets: int(l.MaxBoundDescriptorSets),
		MaxTextureSize: int(l.MaxImageDimension2D), MaxSamples: samples,
		MaxVaryingLocations: int(min(l.MaxVertexOutputComponents, l.MaxFragmentInputComponents) / 4),
	}
}

// MaxSPIRV returns the newest SPIR-V version that the device accepts.
func (d *Device) MaxSPIRV() spirv.Version {
	switch {
	case d.version >= Vulkan13:
		return spirv.Version1_6
	case d.version >= Vulkan12:
		return spirv.Version1_5
	case d.Has("VK_KHR_spirv_1_4"):
		return spirv.Version1_4
	}
	return spirv.Version1_3
}
