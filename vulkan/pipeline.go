package vulkan

import (
	"fmt"
	"time"

	"github.com/sinter/sinter/internal/vk"
	"github.com/sinter/sinter/reflect"
)

// Pipeline is a graphics, compute or ray-tracing VkPipeline. Any number of
// goroutines may create pipelines and bind them at once.
type Pipeline struct {
	// What binding reads comes first, on one cache line.
	handle uint64
	shared *pipelineLayout // that of layout
	point  uint32
	// firstState is zero unless the pipeline is dynamic. It is that of its description,
	// and serves until a recorder is given another.
	firstState DynamicState
	object
	layout *PipelineLayout

	// table is the shader binding table of a ray-tracing pipeline, and regions its
	// ray-generation, miss, hit and callable parts.
	table   *Buffer
	regions *[4]vk.StridedDeviceAddressRegionKHR
}

// Handle returns the VkPipeline.
func (p *Pipeline) Handle() uint64 { return p.handle }

// Layout returns the pipeline's layout, which closes with it.
func (p *Pipeline) Layout() *PipelineLayout { return p.layout }

func (p *Pipeline) destroy() { p.dev.vk.DestroyPipeline(p.handle) }

func (p *Pipeline) closeParts() {
	p.layout.Close()
	if p.table != nil {
		p.table.Close()
	}
}

// builder is the making of one pipeline.
type builder struct {
	*Pipeline
	arena   vk.Arena
	modules []uint64
}

// newPipeline does what all kinds of pipeline share, around build.
func (d *Device) newPipeline(name string, point uint32, given *PipelineLayout, stages []stage, build func(*builder) error) (*Pipeline, error) {
	if validate := d.options.ValidateSPIRV; validate != nil {
		for _, s := range stages {
			if err := validate(s.Module.Name(), s.Module.Bytes()); err != nil {
				return nil, fmt.Errorf("%s: %w", s.Module.Name(), err)
			}
		}
	}
	layout, err := d.layoutFor(name, given, stages)
	if err != nil {
		return nil, err
	}
	b := &builder{Pipeline: &Pipeline{point: point, layout: layout, shared: layout.shared}}
	d.track(&b.object, b.Pipeline, name)
	start := time.Now()
	err = build(b)
	for _, module := range b.modules {
		d.vk.DestroyShaderModule(module)
	}
	b.arena.Free()
	if err != nil {
		b.Close()
		return nil, err
	}
	d.label(vk.OBJECT_TYPE_PIPELINE, b.handle, name)
	d.cache.created.Add(1)
	d.log.Debug("pipeline created", "name", name, "took", time.Since(start))
	return b.Pipeline, nil
}

// stageInfos hands the stages' code to the driver.
func (b *builder) stageInfos(stages []stage) ([]vk.PipelineShaderStageCreateInfo, error) {
	a := &b.arena
	infos := make([]vk.PipelineShaderStageCreateInfo, len(stages))
	for i, s := range stages {
		words := s.Module.Words()
		module, err := create(b.dev.vk.CreateShaderModule, vk.Put(a, vk.ShaderModuleCreateInfo{CodeSize: uintptr(4 * len(words)), PCode: vk.Array(a, words)}))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", s.Module.Name(), err)
		}
		b.modules = append(b.modules, module)
		b.dev.label(vk.OBJECT_TYPE_SHADER_MODULE, module, s.Module.Name())
		infos[i] = *vk.Put(a, vk.PipelineShaderStageCreateInfo{
			Stage: uint32(s.entry.Stage), Module: module, PName: a.String(s.entry.Name), PSpecializationInfo: s.specialisation(a),
		})
	}
	return infos, nil
}

// createPipeline calls one of the commands that create pipelines.
func createPipeline[Info any](b *builder, command func(cache uint64, n uint32, info *Info, out *uint64) error, info Info) (uint64, error) {
	return create(func(info *Info, out *uint64) error { return command(b.dev.cache.handle, 1, info, out) }, vk.Put(&b.arena, info))
}

// ComputeDesc describes a compute pipeline.
type ComputeDesc struct {
	Name   string
	Shader Shader
	// Layout, if nil, is made from the shader.
	Layout *PipelineLayout
}

// NewComputePipeline returns a pipeline that the caller closes.
func (d *Device) NewComputePipeline(desc ComputeDesc) (*Pipeline, error) {
	p, err := d.newComputePipeline(desc)
	return p, named("compute pipeline", desc.Name, err)
}

func (d *Device) newComputePipeline(desc ComputeDesc) (*Pipeline, error) {
	s, err := d.prepareStage(desc.Shader, reflect.StageCompute)
	if err != nil {
		return nil, err
	}
	stages := []stage{s}
	return d.newPipeline(desc.Name, vk.PIPELINE_BIND_POINT_COMPUTE, desc.Layout, stages, func(b *builder) error {
		infos, err := b.stageInfos(stages)
		if err != nil {
			return err
		}
		b.handle, err = createPipeline(b, d.vk.CreateComputePipelines, vk.ComputePipelineCreateInfo{Stage: infos[0], Layout: b.layout.Handle()})
		return err
	})
}
