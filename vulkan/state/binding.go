package state

import (
	"fmt"

	"github.com/sinter/sinter/internal/spell"
)

// Binding is one binding of a descriptor set: a VkDescriptorSetLayoutBinding, and
// what shaders do with it.
type Binding struct {
	Binding uint32
	Type    DescriptorType
	Stages  Stage
	// Count is the length of an array. Reflection gives the largest that any variable
	// declares. A device takes 0 as 1 or, for an unbounded array, as its own choice.
	Count uint32
	// Unbounded arrays may be partly filled, and filled further while in use,
	// where the device allows.
	Unbounded bool
	// Growing makes the last binding of a set an array of textures that each set
	// gives its own length, and whose unused elements may be written at any time.
	// Count is then the most that any set can hold. It implies Unbounded.
	Growing bool

	// Reflection fills in the rest, and a device ignores it.
	Access Access
	// Size is the bytes that a buffer needs before any runtime array's elements.
	Size uint64
	// Name is the label of the first variable there.
	Name string
}

// Bare returns b with only what a device heeds, so that equal bindings compare equal.
func (b Binding) Bare() Binding {
	b.Access = 0
	b.Size = 0
	b.Name = ""
	return b
}

// Stage is a set of shader stages: a VkShaderStageFlags.
type Stage uint32

// The stages.
const (
	StageVertex Stage = 1 << iota
	StageTessellationControl
	StageTessellationEvaluation
	StageGeometry
	StageFragment
	StageCompute
	StageTask
	StageMesh
	StageRayGen
	StageAnyHit
	StageClosestHit
	StageMiss
	StageIntersection
	StageCallable
)

// String returns Vulkan's names in lower case, such as "vertex|fragment".
func (s Stage) String() string {
	return spell.Flags(uint32(s), "|", "vertex", "tessellation_control", "tessellation_evaluation", "geometry",
		"fragment", "compute", "task", "mesh", "raygen", "any_hit", "closest_hit", "miss", "intersection", "callable")
}

// DescriptorType is a VkDescriptorType.
type DescriptorType uint32

// The descriptor types. A module cannot ask for the dynamic ones; a host may
// use them in place of the plain buffers.
const (
	Sampler DescriptorType = iota
	CombinedImageSampler
	SampledImage
	StorageImage
	UniformTexelBuffer
	StorageTexelBuffer
	UniformBuffer
	StorageBuffer
	UniformBufferDynamic
	StorageBufferDynamic
	InputAttachment
	AccelerationStructure DescriptorType = 1000150000
	// AccelerationStructureNV is that of a module that traces rays with SPV_NV_ray_tracing alone.
	AccelerationStructureNV DescriptorType = 1000165000
	SampleWeightImage       DescriptorType = 1000440000
	BlockMatchImage         DescriptorType = 1000440001
	Tensor                  DescriptorType = 1000460000
)

// String returns Vulkan's name without its prefix, such as "UNIFORM_BUFFER".
func (d DescriptorType) String() string {
	switch {
	case d <= InputAttachment:
		return [...]string{"SAMPLER", "COMBINED_IMAGE_SAMPLER", "SAMPLED_IMAGE", "STORAGE_IMAGE",
			"UNIFORM_TEXEL_BUFFER", "STORAGE_TEXEL_BUFFER", "UNIFORM_BUFFER", "STORAGE_BUFFER",
			"UNIFORM_BUFFER_DYNAMIC", "STORAGE_BUFFER_DYNAMIC", "INPUT_ATTACHMENT"}[d]
	case d == AccelerationStructure:
		return "ACCELERATION_STRUCTURE_KHR"
	case d == AccelerationStructureNV:
		return "ACCELERATION_STRUCTURE_NV"
	case d == SampleWeightImage:
		return "SAMPLE_WEIGHT_IMAGE_QCOM"
	case d == BlockMatchImage:
		return "BLOCK_MATCH_IMAGE_QCOM"
	case d == Tensor:
		return "TENSOR_ARM"
	}
	return fmt.Sprintf("DescriptorType(%d)", uint32(d))
}

// IsAccelerationStructure is true of both kinds. Vulkan lets either back a shader's variable.
func (d DescriptorType) IsAccelerationStructure() bool {
	return d == AccelerationStructure || d == AccelerationStructureNV
}

// Serves reports whether a binding of type d can back a shader's variable of some type.
func (d DescriptorType) Serves(variable DescriptorType) bool {
	switch d {
	case UniformBufferDynamic:
		return variable == UniformBuffer
	case StorageBufferDynamic:
		return variable == StorageBuffer
	case AccelerationStructure, AccelerationStructureNV:
		return variable.IsAccelerationStructure()
	case CombinedImageSampler:
		return variable <= SampledImage
	}
	return d == variable
}

// Access is what a declaration allows a shader to do with memory.
type Access uint8

// The accesses. An image that is only asked for its size may have neither.
const (
	Read Access = 1 << iota
	Write
	ReadWrite = Read | Write
)

func (a Access) String() string {
	return [...]string{"none", "read", "write", "read-write"}[a&ReadWrite]
}
