package materialsystem

import (
	"fmt"
	"hash/maphash"

	"github.com/sinter/sinter/materialsystem/material"
	"github.com/sinter/sinter/reflect"
	"github.com/sinter/sinter/vulkan"
)

// pipelineKey is all that goes into a pipeline. It holds no names, so materials
// that link to the same code share one, and so do versions.
type pipelineKey struct {
	code         digest // of the stages and the layout
	state        vulkan.RenderState
	vertex       vulkan.VertexLayout
	target       vulkan.Target
	maxRecursion int
}

type sharedPipeline = shared[pipelineKey, *vulkan.Pipeline]

// codeOf identifies a pass's stages, layout and state.
func (s *System) codeOf(p *program, pass *material.Pass) digest {
	key := appendWords(append(make([]byte, 0, 128), p.engine.key[:]...), maphash.Comparable(s.seed, pass.State))
	if pass.UsesSet {
		key = append(key, p.layoutKey[:]...)
	}
	for _, stage := range pass.Stages {
		key = append(appendWords(key, uint64(stage.Stage)), stage.Fingerprint[:]...)
	}
	return digestOf(key)
}

const rayStages = reflect.StageRayGen | reflect.StageMiss | reflect.StageClosestHit | reflect.StageAnyHit | reflect.StageIntersection | reflect.StageCallable

func (p *Pass) keyOf(prog *program, pass *material.Pass) pipelineKey {
	key := pipelineKey{code: p.system.codeOf(prog, pass)}
	switch kind := pass.Stages[0].Stage; {
	case kind&rayStages != 0:
		key.maxRecursion = p.desc.MaxRecursion
	case kind != reflect.StageCompute:
		key.state, key.target = p.stateOf(pass), p.desc.Target
		key.target.Samples = max(key.target.Samples, 1)
		// Meshes that differ only in attributes that the pass ignores can share a pipeline.
		for _, in := range pass.Inputs {
			for i := in.Location; i < min(in.Location+in.Locations, vulkan.MaxVertexAttributes); i++ {
				at := p.desc.Vertex.Attributes[i]
				if key.vertex.Attributes[i] = at; at.Buffer < vulkan.MaxVertexBuffers {
					key.vertex.Buffers[at.Buffer] = p.desc.Vertex.Buffers[at.Buffer]
				}
			}
		}
	}
	return key
}

// stateOf returns the state that p draws a material's pass with.
func (p *Pass) stateOf(pass *material.Pass) vulkan.RenderState {
	drawn := pass.State
	drawn.FrontClockwise = drawn.FrontClockwise != p.mirrored
	return drawn
}

// claimPipeline needs p.creating held for reading.
func (p *Pass) claimPipeline(prog *program, pass *material.Pass, late bool) (*sharedPipeline, error) {
	s := p.system
	return s.pipelines.claim(p.keyOf(prog, pass), func() (*vulkan.Pipeline, error) {
		name := prog.linked.Name + ", " + pass.Name
		pipeline, err := p.createPipeline(name, prog, pass)
		if err != nil {
			return nil, err
		}
		if s.created.Add(1); late {
			s.late.Add(1)
			s.device.Logger().Debug("pipeline created while recording", "name", name)
		}
		return pipeline, nil
	})
}

func (p *Pass) createPipeline(name string, prog *program, pass *material.Pass) (*vulkan.Pipeline, error) {
	device, layout := p.system.device, prog.engine.layout
	if pass.UsesSet {
		set, err := device.NewSetLayout(name, prog.bindings...)
		if err != nil {
			return nil, err
		}
		defer set.Close()
		sets := append(append([]*vulkan.SetLayout{}, prog.engine.Sets...), set)
		if layout, err = device.NewPipelineLayout(vulkan.LayoutDesc{Name: name, Sets: sets, Push: prog.engine.Push}); err != nil {
			return nil, err
		}
		defer layout.Close()
	}
	shaders := make([]vulkan.Shader, len(pass.Stages))
	for i, stage := range pass.Stages {
		shaders[i] = vulkan.Shader{Module: stage.Module, Entry: stage.Entry.Name, Stage: stage.Stage, Reflection: stage.Entry.Module}
	}
	switch kind := shaders[0].Stage; {
	case kind == reflect.StageCompute:
		return device.NewComputePipeline(vulkan.ComputeDesc{Name: name, Shader: shaders[0], Layout: layout})
	case kind&rayStages != 0:
		desc := rayTracing(shaders)
		desc.Name, desc.Layout, desc.MaxRecursion = name, layout, p.desc.MaxRecursion
		return device.NewRayTracingPipeline(desc)
	}
	return device.NewGraphicsPipeline(vulkan.GraphicsDesc{
		Name: name, Shaders: shaders, Layout: layout, State: p.stateOf(pass), Vertex: p.desc.Vertex, Target: p.desc.Target,
	})
}

// rayTracing sorts a pass's stages into groups. The material is hit group 0.
func rayTracing(shaders []vulkan.Shader) (desc vulkan.RayTracingDesc) {
	var hit vulkan.HitGroup
	for _, shader := range shaders {
		switch shader.Stage {
		case reflect.StageRayGen:
			desc.RayGen = shader
			continue
		case reflect.StageMiss:
			desc.Miss = append(desc.Miss, shader)
			continue
		case reflect.StageCallable:
			desc.Callable = append(desc.Callable, shader)
			continue
		case reflect.StageClosestHit:
			hit.ClosestHit = shader
		case reflect.StageAnyHit:
			hit.AnyHit = shader
		case reflect.StageIntersection:
			hit.Intersection = shader
		}
		desc.Hit = []vulkan.HitGroup{hit}
	}
	return desc
}

// passID names a pass in a way that does not depend on the driver, as a target's formats do.
func passID(desc *PassDesc) string {
	var key []byte
	for location, at := range desc.Vertex.Attributes {
		if at.Format != 0 && at.Buffer < vulkan.MaxVertexBuffers {
			buffer := desc.Vertex.Buffers[at.Buffer]
			key = fmt.Appendf(key, "%d %d %d %d %d %t;", location, uint32(at.Format), at.Buffer, at.Offset, buffer.Stride, buffer.PerInstance)
		}
	}
	vertex := digestOf(key)
	return fmt.Sprintf("%s/%s/%x", desc.Name, desc.Label, vertex[:4])
}
