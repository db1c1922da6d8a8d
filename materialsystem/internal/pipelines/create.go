package pipelines

import (
	"fmt"
	"slices"

	"github.com/sinter/sinter/materialsystem/internal/shared"
	"github.com/sinter/sinter/materialsystem/material"
	"github.com/sinter/sinter/reflect"
	"github.com/sinter/sinter/vulkan"
)

// key is all that goes into a pipeline. It holds no names, so materials that
// link to the same code share one, and so do versions.
type key struct {
	code         shared.Digest
	state        vulkan.RenderState
	vertex       vulkan.VertexLayout
	defaults     shared.Digest // of the optional inputs that vertex lacks
	target       vulkan.Target
	maxRecursion int
}

type claim = shared.Entry[key, *vulkan.Pipeline]

// timing says whether creating a pipeline stalls a frame.
type timing bool

const (
	ahead          timing = false
	whileRecording timing = true
)

const rayStages = reflect.StageRayGen | reflect.StageMiss | reflect.StageClosestHit | reflect.StageAnyHit | reflect.StageIntersection | reflect.StageCallable

// keyOf identifies the pipeline of the pass at an index.
func (p *Pass) keyOf(c *code, index int) key {
	linked := &c.passes[index]
	k := key{code: c.digests[index]}
	switch first := linked.Stages[0].Stage; {
	case first&rayStages != 0:
		k.maxRecursion = p.desc.MaxRecursion
	case first != reflect.StageCompute:
		k.state, _ = p.stateOf(linked)
		k.vertex, k.defaults = p.vertexFor(linked)
		k.target = p.desc.Target
		k.target.Samples = max(k.target.Samples, 1)
	}
	return k
}

// stateOf returns the state that p draws a material's pass with: what goes into
// the pipeline, and what is set beside it where the device can do that.
func (p *Pass) stateOf(linked *material.Pass) (vulkan.RenderState, vulkan.DynamicState) {
	if linked.Stages[0].Stage&(rayStages|reflect.StageCompute) != 0 {
		return vulkan.RenderState{}, vulkan.DynamicState{}
	}
	drawn := linked.State
	drawn.FrontClockwise = drawn.FrontClockwise != p.mirrored
	return p.registry.device.SplitState(drawn, &p.desc.Target)
}

// claimAhead is claim for a caller that holds no lock. It returns nil if the
// material takes no part in the pass, or that has closed.
func (p *Pass) claimAhead(program *Program, c *code) (*claim, error) {
	p.creating.RLock()
	defer p.creating.RUnlock()
	i := program.indexOf(p)
	if i < 0 || p.closed {
		return nil, nil
	}
	return p.claim(program, c, i, ahead)
}

// claim finds or creates the pipeline of the program's pass at an index. It needs
// p.creating held for reading.
func (p *Pass) claim(program *Program, c *code, index int, when timing) (*claim, error) {
	r := p.registry
	k := p.keyOf(c, index)
	claimed, err := r.cache.Claim(k, func() (*vulkan.Pipeline, error) {
		linked := &c.passes[index]
		name := program.Linked.Name + ", " + linked.Name
		if c.family != "" {
			name = "merged " + program.Linked.Template.Name + ", " + linked.Name
		}
		pipeline, err := p.create(name, program, linked)
		if err != nil {
			return nil, err
		}
		r.created.Add(1)
		if when == whileRecording {
			r.late.Add(1)
			r.device.Logger().Debug("pipeline created while recording", "name", name)
		}
		return pipeline, nil
	})
	if err == nil && c.family != "" {
		p.keepMerged(familyKey{c.family, k.state}, claimed)
	}
	return claimed, err
}

func (p *Pass) create(name string, program *Program, linked *material.Pass) (*vulkan.Pipeline, error) {
	device := p.registry.device
	layout := program.Engine.Layout
	if linked.UsesSet || linked.UsesTable {
		withSet, err := program.newLayout(name, linked)
		if err != nil {
			return nil, err
		}
		defer withSet.Close()
		layout = withSet
	}
	if err := p.checkInstanceInputs(program, linked); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	stages, err := linked.StagesWith(p.supplies)
	if err != nil {
		return nil, err
	}
	shaders := make([]vulkan.Shader, len(stages))
	for i, stage := range stages {
		shaders[i] = vulkan.Shader{Module: stage.Module, Entry: stage.Entry.Name, Stage: stage.Stage, Reflection: stage.Entry.Module}
	}
	switch first := shaders[0].Stage; {
	case first == reflect.StageCompute:
		return device.NewComputePipeline(vulkan.ComputeDesc{Name: name, Shader: shaders[0], Layout: layout})
	case first&rayStages != 0:
		desc := vulkan.RayTracingDesc{Name: name, Layout: layout, MaxRecursion: p.desc.MaxRecursion}
		addRayStages(&desc, shaders)
		return device.NewRayTracingPipeline(desc)
	}
	fixed, dynamic := p.stateOf(linked)
	return device.NewGraphicsPipeline(vulkan.GraphicsDesc{
		Name: name, Shaders: shaders, Layout: layout, State: fixed, Dynamic: dynamic != vulkan.DynamicState{}, Vertex: p.desc.Vertex, Target: p.desc.Target,
	})
}

// newLayout returns the engine's sets, followed by the table's and the material's as a pass needs them.
func (p *Program) newLayout(name string, linked *material.Pass) (*vulkan.PipelineLayout, error) {
	device := p.registry.device
	sets := slices.Clone(p.Engine.sets)
	if p.Table.HasRows() {
		sets = append(sets, p.registry.tableSet)
	}
	if linked.UsesSet {
		set, err := device.NewSetLayout(name, p.Bindings...)
		if err != nil {
			return nil, err
		}
		defer set.Close()
		sets = append(sets, set)
	}
	return device.NewPipelineLayout(vulkan.LayoutDesc{Name: name, Sets: sets, Push: p.Engine.push})
}

// addRayStages sorts a pass's stages into groups. The material, or all that are merged, is hit group 0.
func addRayStages(desc *vulkan.RayTracingDesc, shaders []vulkan.Shader) {
	hit := func() *vulkan.HitGroup {
		if desc.Hit == nil {
			desc.Hit = make([]vulkan.HitGroup, 1)
		}
		return &desc.Hit[0]
	}
	for _, shader := range shaders {
		switch shader.Stage {
		case reflect.StageRayGen:
			desc.RayGen = shader
		case reflect.StageMiss:
			desc.Miss = append(desc.Miss, shader)
		case reflect.StageCallable:
			desc.Callable = append(desc.Callable, shader)
		case reflect.StageClosestHit:
			hit().ClosestHit = shader
		case reflect.StageAnyHit:
			hit().AnyHit = shader
		case reflect.StageIntersection:
			hit().Intersection = shader
		}
	}
}
