package forward

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/sinter/sinter/materialsystem"
	"github.com/sinter/sinter/shaders/scene"
	"github.com/sinter/sinter/vulkan"
)

// destination is one of the things that a frame draws into.
type destination uint8

const (
	toPicture destination = iota
	toShadowMap
	toScene // the linear picture that the scene's textures are copied from
	destinations
)

type passKey struct {
	name   string
	into   destination
	inputs inputSet
}

// passes holds the passes of one material system, each made when first needed.
type passes struct {
	system  *materialsystem.System
	serial  int // in the order of attaching
	targets *[destinations]vulkan.Target
	// sceneVersion is that of the scene's textures that the system was last given.
	sceneVersion int
	lists        lists

	mu   sync.Mutex
	open map[passKey]*materialsystem.Pass
}

func (p *passes) get(key passKey) *materialsystem.Pass {
	p.mu.Lock()
	defer p.mu.Unlock()
	pass := p.open[key]
	if pass != nil {
		return pass
	}
	desc := materialsystem.PassDesc{Name: key.name, Target: p.targets[key.into], Vertex: key.inputs.layout()}
	if p.system.Way() != materialsystem.Bound {
		desc.Vertex = WithInstances(desc.Vertex, instanceBuffer)
	}
	if key.into == toScene {
		desc.Label = "scene"
	}
	pass = p.system.NewPass(desc)
	p.open[key] = pass
	return pass
}

// Attach lets r draw a system's materials, and has it call the system's BeginFrame
// in each frame. Close r, or Detach the system, before closing that.
//
// It returns the forward and the depth pass of meshes with no optional inputs, to
// give to [materialsystem.System.LoadAsync]. They belong to r.
func (r *Renderer) Attach(system *materialsystem.System) []*materialsystem.Pass {
	r.mu.Lock()
	defer r.mu.Unlock()
	i := r.indexOf(system)
	if i < 0 {
		i = len(r.systems)
		r.attachments++
		r.systems = append(r.systems, &passes{system: system, serial: r.attachments, targets: &r.targets, open: map[passKey]*materialsystem.Pass{}})
	}
	p := r.systems[i]
	return []*materialsystem.Pass{p.get(passKey{name: scene.ForwardPass}), p.get(passKey{name: scene.DepthPass, into: toShadowMap})}
}

// Detach undoes [Renderer.Attach], and releases the pipelines that r drew the system's materials with.
func (r *Renderer) Detach(system *materialsystem.System) {
	r.mu.Lock()
	defer r.mu.Unlock()
	i := r.indexOf(system)
	if i < 0 {
		return
	}
	r.systems[i].withdrawScene()
	r.systems[i].lists.close()
	for _, pass := range r.systems[i].open {
		pass.Close()
	}
	r.systems = slices.Delete(slices.Clone(r.systems), i, i+1) // a frame may be going through the old list
}

func (r *Renderer) indexOf(system *materialsystem.System) int {
	return slices.IndexFunc(r.systems, func(p *passes) bool { return p.system == system })
}

func (r *Renderer) attached() []*passes {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.systems
}

func (r *Renderer) passesFor(m *materialsystem.Material) (*passes, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	i := r.indexOf(m.System())
	if i < 0 {
		return nil, fmt.Errorf("%s: its material system is not attached to the renderer; call Attach", m.Name())
	}
	return r.systems[i], nil
}

// Warm creates, in parallel, the pipelines that drawing a scene takes, so that
// [Renderer.Record] will not stall. It leaves out materials that are still loading.
func (r *Renderer) Warm(ctx context.Context, s *Scene) error {
	var p plan
	err := r.sort(&p, s)
	if err != nil {
		return err
	}
	type batch struct {
		system *materialsystem.System
		pass   *materialsystem.Pass
	}
	batches := map[batch][]*materialsystem.Material{}
	add := func(draws []draw, into destination) {
		for _, d := range draws {
			b := batch{d.passes.system, d.passIn(into)}
			batches[b] = append(batches[b], d.object.Instance.Material())
		}
	}
	add(p.picture, toPicture)
	add(p.shadows, toShadowMap)
	if (p.readsColor || p.readsDepth) && !r.canCopyScene(&p, &s.Frame) {
		add(p.picture[:p.behind], toScene)
	}
	var group errgroup.Group
	for b, materials := range batches {
		group.Go(func() error { return b.system.Warm(ctx, materials, []*materialsystem.Pass{b.pass}, nil) })
	}
	return group.Wait()
}
