package pipelines

import "github.com/sinter/sinter/vulkan"

// A pass keeps the newest merged pipeline of each family and state, whether or
// not a material is drawing with it, so that the next new stack finds it.

type familyKey struct {
	family string
	state  vulkan.RenderState
}

// keepMerged takes a claim of its own.
func (p *Pass) keepMerged(k familyKey, claimed *claim) {
	p.registry.mu.Lock()
	defer p.registry.mu.Unlock()
	claimed.Retain()
	p.merged[k].Release()
	p.merged[k] = claimed
}

// forgetMerged needs the lock.
func (p *Pass) forgetMerged() {
	for _, claimed := range p.merged {
		claimed.Release()
	}
	clear(p.merged)
}

// ForgetMerged lets go of the merged pipelines that no program has.
func (r *Registry) ForgetMerged() {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, pass := range r.passes {
		pass.forgetMerged()
	}
}

// PrepareMerged creates a program's pipeline if that is merged, for the pass alone to keep.
func (p *Pass) PrepareMerged(program *Program) error {
	if program.first.family == "" {
		return nil
	}
	claimed, err := p.claimAhead(program, program.first)
	claimed.Release()
	return err
}
