package vulkan

import (
	"cmp"
	"errors"
	"unsafe"

	"github.com/sinter/sinter/internal/vk"
	"github.com/sinter/sinter/reflect"
)

// RayTracingDesc describes a ray-tracing pipeline. The order of Miss, Hit and
// Callable gives the indices that shaders and [Instance.HitGroup] use.
type RayTracingDesc struct {
	Name     string
	RayGen   Shader
	Miss     []Shader
	Hit      []HitGroup
	Callable []Shader
	// MaxRecursion is how deeply traces nest. The default is 1.
	MaxRecursion int
	// Layout, if nil, is made from the shaders.
	Layout *PipelineLayout
}

// HitGroup is what runs when a ray meets a surface. Any shader may be left
// out; without Intersection, the surface is made of triangles.
type HitGroup struct{ ClosestHit, AnyHit, Intersection Shader }

// NewRayTracingPipeline returns a pipeline, which the caller closes, with its
// shader binding table.
func (d *Device) NewRayTracingPipeline(desc RayTracingDesc) (*Pipeline, error) {
	p, err := d.newRayTracingPipeline(desc)
	return p, named("ray-tracing pipeline", desc.Name, err)
}

func (d *Device) newRayTracingPipeline(desc RayTracingDesc) (*Pipeline, error) {
	depth := cmp.Or(desc.MaxRecursion, 1)
	if err := cmp.Or(
		d.need("it", "rayTracingPipeline"), d.need("it", "bufferDeviceAddress"),
		checkLimit("MaxRecursion", "maxRayRecursionDepth", depth, d.rays.MaxRayRecursionDepth),
	); err != nil {
		return nil, err
	}
	stages, groups, err := d.rayGroups(desc)
	if err != nil {
		return nil, err
	}
	return d.newPipeline(desc.Name, vk.PIPELINE_BIND_POINT_RAY_TRACING_KHR, desc.Layout, stages, func(b *builder) error {
		infos, err := b.stageInfos(stages)
		if err != nil {
			return err
		}
		command := func(cache uint64, n uint32, info *vk.RayTracingPipelineCreateInfoKHR, out *uint64) error {
			return d.vk.CreateRayTracingPipelinesKHR(0, cache, n, info, out)
		}
		if b.handle, err = createPipeline(b, command, vk.RayTracingPipelineCreateInfoKHR{
			StageCount: count(infos), PStages: vk.Array(&b.arena, infos), GroupCount: count(groups), PGroups: vk.Array(&b.arena, groups),
			MaxPipelineRayRecursionDepth: uint32(depth), Layout: b.layout.Handle(),
		}); err != nil {
			return err
		}
		return b.createBindingTable([4]int{1, len(desc.Miss), len(desc.Hit), len(desc.Callable)})
	})
}

// rayGroups lists the shader groups in the order of the binding table.
func (d *Device) rayGroups(desc RayTracingDesc) (stages []stage, groups []vk.RayTracingShaderGroupCreateInfoKHR, err error) {
	const unused = vk.SHADER_UNUSED_KHR
	add := func(shader Shader, kind reflect.Stage) uint32 {
		s, failure := d.prepareStage(shader, kind)
		stages, err = append(stages, s), errors.Join(err, failure)
		return count(stages) - 1
	}
	optional := func(shader Shader, kind reflect.Stage) uint32 {
		if shader.Module == nil {
			return unused
		}
		return add(shader, kind)
	}
	general := func(kind reflect.Stage, shaders ...Shader) {
		for _, shader := range shaders {
			groups = append(groups, vk.RayTracingShaderGroupCreateInfoKHR{
				Type: vk.RAY_TRACING_SHADER_GROUP_TYPE_GENERAL_KHR, GeneralShader: add(shader, kind),
				ClosestHitShader: unused, AnyHitShader: unused, IntersectionShader: unused,
			})
		}
	}
	general(reflect.StageRayGen, desc.RayGen)
	general(reflect.StageMiss, desc.Miss...)
	for _, hit := range desc.Hit {
		group := vk.RayTracingShaderGroupCreateInfoKHR{
			Type: vk.RAY_TRACING_SHADER_GROUP_TYPE_TRIANGLES_HIT_GROUP_KHR, GeneralShader: unused,
			ClosestHitShader:   optional(hit.ClosestHit, reflect.StageClosestHit),
			AnyHitShader:       optional(hit.AnyHit, reflect.StageAnyHit),
			IntersectionShader: optional(hit.Intersection, reflect.StageIntersection),
		}
		if group.IntersectionShader != unused {
			group.Type = vk.RAY_TRACING_SHADER_GROUP_TYPE_PROCEDURAL_HIT_GROUP_KHR
		}
		groups = append(groups, group)
	}
	general(reflect.StageCallable, desc.Callable...)
	return stages, groups, err
}

// createBindingTable lays out the handles of the groups, given how many each region has.
func (p *Pipeline) createBindingTable(counts [4]int) (err error) {
	d := p.dev
	size, base := int(d.rays.ShaderGroupHandleSize), uint64(d.rays.ShaderGroupBaseAlignment)
	stride := alignUp(uint64(size), uint64(d.rays.ShaderGroupHandleAlignment))
	total := counts[0] + counts[1] + counts[2] + counts[3]
	handles := make([]byte, total*size)
	if err := d.vk.GetRayTracingShaderGroupHandlesKHR(p.handle, 0, uint32(total), uintptr(len(handles)), unsafe.Pointer(&handles[0])); err != nil {
		return err
	}
	var table []byte
	p.regions = new([4]vk.StridedDeviceAddressRegionKHR)
	for i, n := range counts {
		start := uint64(len(table))
		p.regions[i] = vk.StridedDeviceAddressRegionKHR{DeviceAddress: start, Stride: stride, Size: uint64(n) * stride}
		table = append(table, make([]byte, alignUp(uint64(n)*stride, base))...)
		for j := range uint64(n) {
			handles = handles[copy(table[start+j*stride:], handles[:size]):]
		}
	}
	desc := BufferDesc{Name: p.name + " binding table", Usage: AddressUsage | vk.BUFFER_USAGE_SHADER_BINDING_TABLE_BIT_KHR, Memory: Mapped, Data: table}
	if p.table, err = d.newBuffer(desc, base); err != nil {
		return err
	}
	for i := range p.regions {
		if p.regions[i].DeviceAddress += p.table.address; counts[i] == 0 {
			p.regions[i] = vk.StridedDeviceAddressRegionKHR{}
		}
	}
	return nil
}
