package reflect

import (
	"fmt"
	"strings"

	"github.com/sinter/sinter/spirv"
)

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

const rayStages = StageRayGen | StageAnyHit | StageClosestHit | StageMiss | StageIntersection | StageCallable

// String returns Vulkan's names in lower case, such as "vertex|fragment".
func (s Stage) String() string {
	return flagNames(uint32(s), "|", "vertex", "tessellation_control", "tessellation_evaluation", "geometry",
		"fragment", "compute", "task", "mesh", "raygen", "any_hit", "closest_hit", "miss", "intersection", "callable")
}

// ParseStage returns the stage that [Stage.String] gives a name, in any letter case.
func ParseStage(name string) (Stage, error) {
	var names []string
	for s := StageVertex; s <= StageCallable; s <<= 1 {
		if names = append(names, s.String()); strings.EqualFold(name, s.String()) {
			return s, nil
		}
	}
	return 0, fmt.Errorf("there is no stage %q; the stages are %s", name, strings.Join(names, ", "))
}

func flagNames(flags uint32, separator string, names ...string) string {
	var set []string
	for bit, name := range names {
		if flags>>bit&1 != 0 {
			set = append(set, name)
		}
	}
	if rest := flags >> len(names) << len(names); rest != 0 {
		set = append(set, fmt.Sprintf("%#x", rest))
	}
	return strings.Join(set, separator)
}

// StageOf returns the stage that runs an execution model, or 0 if Vulkan has none.
func StageOf(model spirv.ExecutionModel) Stage {
	switch model {
	case spirv.ExecutionModelTaskNV, spirv.ExecutionModelTaskEXT:
		return StageTask
	case spirv.ExecutionModelMeshNV, spirv.ExecutionModelMeshEXT:
		return StageMesh
	case spirv.ExecutionModelRayGenerationKHR:
		return StageRayGen
	case spirv.ExecutionModelAnyHitKHR:
		return StageAnyHit
	case spirv.ExecutionModelClosestHitKHR:
		return StageClosestHit
	case spirv.ExecutionModelMissKHR:
		return StageMiss
	case spirv.ExecutionModelIntersectionKHR:
		return StageIntersection
	case spirv.ExecutionModelCallableKHR:
		return StageCallable
	}
	if model <= spirv.ExecutionModelGLCompute {
		return 1 << model
	}
	return 0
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

// Sizing says where an array's length, or a descriptor count, comes from.
type Sizing uint8

// The sizings.
const (
	Fixed       Sizing = iota
	Specialized        // it depends on specialisation constants
	Unbounded          // a runtime array: the host decides
)

func (s Sizing) String() string {
	return [...]string{"fixed", "specialized", "unbounded"}[min(s, Unbounded)]
}

// Qualifiers is a set of decorations on a stage input or output.
type Qualifiers uint16

// The qualifiers.
const (
	Flat Qualifiers = 1 << iota
	NoPerspective
	Centroid
	Sample
	Patch
	PerPrimitive
	PerVertex // a fragment input that is not interpolated
	PerView
	PerTask
	Invariant
)

func (q Qualifiers) String() string {
	return flagNames(uint32(q), " ", "flat", "noperspective", "centroid", "sample", "patch",
		"per-primitive", "per-vertex", "per-view", "per-task", "invariant")
}
