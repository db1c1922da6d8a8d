package vulkan

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/sinter/sinter/internal/vk"
	"github.com/sinter/sinter/reflect"
	"github.com/sinter/sinter/spirv"
)

const defaultUnboundedCapacity = 1024

// descriptorLimit bounds how many descriptors of some types a pipeline layout has.
type descriptorLimit struct {
	name          string
	types         uint32 // of typeBit
	stage, layout uint32
}

func typeBit(t reflect.DescriptorType) uint32 {
	if t == reflect.SampleWeightImage || t == reflect.BlockMatchImage {
		t = reflect.SampledImage // they count against its limits
	}
	return 1 << min(uint32(t), 31)
}

// The types of descriptor that each limit counts, as sets of typeBit.
const (
	samplerTypes        = 1<<reflect.Sampler | 1<<reflect.CombinedImageSampler
	sampledTypes        = 1<<reflect.CombinedImageSampler | 1<<reflect.SampledImage | 1<<reflect.UniformTexelBuffer
	storageImageTypes   = 1<<reflect.StorageImage | 1<<reflect.StorageTexelBuffer
	dynamicUniformTypes = 1 << reflect.UniformBufferDynamic
	dynamicStorageTypes = 1 << reflect.StorageBufferDynamic
	uniformTypes        = 1<<reflect.UniformBuffer | dynamicUniformTypes
	storageTypes        = 1<<reflect.StorageBuffer | dynamicStorageTypes
	inputTypes          = 1 << reflect.InputAttachment
	structureTypes      = 1 << 31
	resourceTypes       = math.MaxUint32 &^ (1<<reflect.Sampler | structureTypes)
)

const (
	noLimit      = math.MaxUint32
	allResources = "Resources"
	afterBind    = "UpdateAfterBind"
)

// descriptorLimits returns the limits on the sets of a layout that do not grow.
func (d *Device) descriptorLimits() []descriptorLimit {
	l := d.limits
	limits := []descriptorLimit{
		{"Samplers", samplerTypes, l.MaxPerStageDescriptorSamplers, l.MaxDescriptorSetSamplers},
		{"SampledImages", sampledTypes, l.MaxPerStageDescriptorSampledImages, l.MaxDescriptorSetSampledImages},
		{"StorageImages", storageImageTypes, l.MaxPerStageDescriptorStorageImages, l.MaxDescriptorSetStorageImages},
		{"UniformBuffers", uniformTypes, l.MaxPerStageDescriptorUniformBuffers, l.MaxDescriptorSetUniformBuffers},
		{"StorageBuffers", storageTypes, l.MaxPerStageDescriptorStorageBuffers, l.MaxDescriptorSetStorageBuffers},
		{"UniformBuffersDynamic", dynamicUniformTypes, noLimit, l.MaxDescriptorSetUniformBuffersDynamic},
		{"StorageBuffersDynamic", dynamicStorageTypes, noLimit, l.MaxDescriptorSetStorageBuffersDynamic},
		{"InputAttachments", inputTypes, l.MaxPerStageDescriptorInputAttachments, l.MaxDescriptorSetInputAttachments},
		{allResources, resourceTypes, l.MaxPerStageResources, noLimit},
	}
	if s := &d.structures; d.Has("accelerationStructure") {
		limits = append(limits, descriptorLimit{"AccelerationStructures", structureTypes, s.MaxPerStageDescriptorAccelerationStructures, s.MaxDescriptorSetAccelerationStructures})
	}
	return limits
}

// afterBindLimits returns the limits on all the sets of a layout in which one grows.
func (d *Device) afterBindLimits() []descriptorLimit {
	l := &d.indexing
	limits := []descriptorLimit{
		{"Samplers", samplerTypes, l.MaxPerStageDescriptorUpdateAfterBindSamplers, l.MaxDescriptorSetUpdateAfterBindSamplers},
		{"SampledImages", sampledTypes, l.MaxPerStageDescriptorUpdateAfterBindSampledImages, l.MaxDescriptorSetUpdateAfterBindSampledImages},
		{"StorageImages", storageImageTypes, l.MaxPerStageDescriptorUpdateAfterBindStorageImages, l.MaxDescriptorSetUpdateAfterBindStorageImages},
		{"UniformBuffers", uniformTypes, l.MaxPerStageDescriptorUpdateAfterBindUniformBuffers, l.MaxDescriptorSetUpdateAfterBindUniformBuffers},
		{"StorageBuffers", storageTypes, l.MaxPerStageDescriptorUpdateAfterBindStorageBuffers, l.MaxDescriptorSetUpdateAfterBindStorageBuffers},
		{"UniformBuffersDynamic", dynamicUniformTypes, noLimit, l.MaxDescriptorSetUpdateAfterBindUniformBuffersDynamic},
		{"StorageBuffersDynamic", dynamicStorageTypes, noLimit, l.MaxDescriptorSetUpdateAfterBindStorageBuffersDynamic},
		{"InputAttachments", inputTypes, l.MaxPerStageDescriptorUpdateAfterBindInputAttachments, l.MaxDescriptorSetUpdateAfterBindInputAttachments},
		{allResources, resourceTypes, l.MaxPerStageUpdateAfterBindResources, noLimit},
	}
	if s := &d.structures; d.Has("accelerationStructure") {
		limits = append(limits, descriptorLimit{"AccelerationStructures", structureTypes,
			s.MaxPerStageDescriptorUpdateAfterBindAccelerationStructures, s.MaxDescriptorSetUpdateAfterBindAccelerationStructures})
	}
	return limits
}

// checkDescriptors checks the sets of one pipeline layout against the device. The
// plain limits leave out every binding of a set that grows, and the update-after-bind
// limits count all the sets.
func (d *Device) checkDescriptors(sets []*setLayout) error {
	plain := slices.DeleteFunc(slices.Clone(sets), (*setLayout).grows)
	err := checkDescriptorLimits(plain, d.descriptorLimits(), "")
	if err != nil || len(plain) == len(sets) {
		return err
	}
	return checkDescriptorLimits(sets, d.afterBindLimits(), afterBind)
}

// checkDescriptorLimits checks one family of limits, whose names have infix in common.
func checkDescriptorLimits(sets []*setLayout, limits []descriptorLimit, infix string) error {
	for _, limit := range limits {
		var total uint64
		var perStage [16]uint64
		for _, set := range sets {
			for _, b := range set.bindings {
				// A host's unbounded array may be update-after-bind without saying so.
				if limit.types&typeBit(b.Type) == 0 || set.borrowed && b.Unbounded && infix != afterBind {
					continue
				}
				total += uint64(b.Count)
				for i := range perStage {
					perStage[i] += uint64(b.Count) * uint64(b.Stages>>i&1)
				}
			}
		}
		for i, n := range perStage {
			if n > uint64(limit.stage) {
				name := "maxPerStageDescriptor" + infix + limit.name
				if limit.name == allResources {
					name = "maxPerStage" + infix + allResources
				}
				return checkLimit(fmt.Sprintf("the %v stage", reflect.Stage(1<<i)), name, n, limit.stage)
			}
		}
		if err := checkLimit("the layout", "maxDescriptorSet"+infix+limit.name, total, limit.layout); err != nil {
			return err
		}
	}
	return nil
}

// unboundedCapacity divides half of each limit among the unbounded arrays of a
// set, and leaves the other half for everything else.
func (d *Device) unboundedCapacity(t reflect.DescriptorType, set []Binding) uint32 {
	if n := d.options.UnboundedCapacity; n != 0 {
		return n
	}
	capacity := uint32(defaultUnboundedCapacity)
	for _, limit := range d.descriptorLimits() {
		if limit.types&typeBit(t) == 0 {
			continue
		}
		var arrays uint32
		for _, b := range set {
			arrays += vk.Bool(b.Unbounded && limit.types&typeBit(b.Type) != 0)
		}
		capacity = min(capacity, min(limit.stage, limit.layout)/2/arrays)
	}
	return max(capacity, 1)
}

// checkStageLimits checks what one shader asks of the device by itself.
func (d *Device) checkStageLimits(e *reflect.EntryPoint) error {
	l, m := d.limits, &d.mesh
	var errs []error
	check := func(what, limit string, need uint64, have uint32) {
		if have != 0 && need > uint64(have) { // a stage that the device lacks has no limits, and another error
			errs = append(errs, checkLimit(e.Module.Name+": "+what, limit, need, have))
		}
	}
	workgroup := func(kind string, size [3]uint32, invocations uint32) {
		total := uint64(1)
		for i, n := range e.WorkgroupSize {
			check("its workgroup", fmt.Sprintf("max%sWorkGroupSize[%d]", kind, i), uint64(n), size[i])
			total = min(total*uint64(n), math.MaxUint32)
		}
		check("its workgroup", "max"+kind+"WorkGroupInvocations", total, invocations)
	}
	mode := func(mode spirv.ExecutionMode, limit string, have uint32) {
		if operands, _ := e.Mode(mode); len(operands) > 0 {
			check(mode.String(), limit, uint64(operands[0]), have)
		}
	}
	components := func(variables []reflect.Variable, limit string, have uint32) {
		last, end := "", uint64(0)
		for _, v := range variables {
			if after := uint64(v.Location) + uint64(v.Locations); v.Qualifiers&reflect.Patch == 0 && after > end {
				last, end = v.Label(), after
			}
		}
		check(last, limit, 4*end, have)
	}
	switch e.Stage {
	case reflect.StageCompute:
		workgroup("Compute", l.MaxComputeWorkGroupSize, l.MaxComputeWorkGroupInvocations)
	case reflect.StageTask:
		workgroup("Task", m.MaxTaskWorkGroupSize, m.MaxTaskWorkGroupInvocations)
	case reflect.StageMesh:
		workgroup("Mesh", m.MaxMeshWorkGroupSize, m.MaxMeshWorkGroupInvocations)
		mode(spirv.ExecutionModeOutputVertices, "maxMeshOutputVertices", m.MaxMeshOutputVertices)
		mode(spirv.ExecutionModeOutputPrimitivesEXT, "maxMeshOutputPrimitives", m.MaxMeshOutputPrimitives)
		components(e.Outputs, "maxMeshOutputComponents", m.MaxMeshOutputComponents)
	case reflect.StageVertex:
		components(e.Outputs, "maxVertexOutputComponents", l.MaxVertexOutputComponents)
	case reflect.StageTessellationControl:
		mode(spirv.ExecutionModeOutputVertices, "maxTessellationPatchSize", l.MaxTessellationPatchSize)
		components(e.Outputs, "maxTessellationControlPerVertexOutputComponents", l.MaxTessellationControlPerVertexOutputComponents)
	case reflect.StageTessellationEvaluation:
		components(e.Outputs, "maxTessellationEvaluationOutputComponents", l.MaxTessellationEvaluationOutputComponents)
	case reflect.StageGeometry:
		mode(spirv.ExecutionModeOutputVertices, "maxGeometryOutputVertices", l.MaxGeometryOutputVertices)
		mode(spirv.ExecutionModeInvocations, "maxGeometryShaderInvocations", l.MaxGeometryShaderInvocations)
		components(e.Inputs, "maxGeometryInputComponents", l.MaxGeometryInputComponents)
		components(e.Outputs, "maxGeometryOutputComponents", l.MaxGeometryOutputComponents)
	case reflect.StageFragment:
		components(e.Inputs, "maxFragmentInputComponents", l.MaxFragmentInputComponents)
		for _, v := range e.Outputs {
			check(v.Label(), "maxFragmentOutputAttachments", uint64(v.Location)+uint64(v.Locations), l.MaxFragmentOutputAttachments)
		}
	}
	for _, r := range e.Resources {
		if r.Descriptor == reflect.UniformBuffer {
			check(r.Label(), "maxUniformBufferRange", r.Type.Size, l.MaxUniformBufferRange)
		}
	}
	return errors.Join(errs...)
}
