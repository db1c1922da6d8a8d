package pipelines

import (
	"context"
	"runtime"
	"slices"

	"github.com/sinter/sinter/materialsystem/internal/batch"
)

// A program that has both merged code and its own draws merged at first. Once it
// has been bound, its own pipelines are created in the background, and the next
// [Registry.Promote] switches all its passes at once.

// promotions is that work. Registry.mu guards all but running.
type promotions struct {
	queue   []*Program
	workers int
	ready   []promotion
	running batch.Background
}

// promotion is a program's own pipeline, to take the place of a merged one.
type promotion struct {
	program *Program
	merged  *Prepared
	claim   *claim
}

// wantOwn queues a program that is drawing merged.
func (r *Registry) wantOwn(program *Program) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !program.isQueued && !program.closed {
		program.isQueued = true
		r.promotions.queue = append(r.promotions.queue, program)
	}
}

// startWorkers is called between frames, when a program has been bound in all its passes. It needs the lock.
func (r *Registry) startWorkers() {
	p := &r.promotions
	most := max(runtime.GOMAXPROCS(0)/2, 1) // the other half is for the game
	for p.workers < min(len(p.queue), most) {
		p.workers++
		p.running.Go(r.createQueued)
	}
}

func (r *Registry) createQueued() {
	r.mu.Lock()
	defer r.mu.Unlock()
	p := &r.promotions
	for len(p.queue) > 0 {
		program := p.queue[0]
		p.queue[0] = nil
		p.queue = p.queue[1:]
		program.isQueued = false
		r.mu.Unlock()
		created := program.createOwn()
		r.mu.Lock()
		p.ready = append(p.ready, created...)
	}
	p.workers--
}

// createOwn leaves a pass merged if the driver refuses its own pipeline.
func (p *Program) createOwn() (created []promotion) {
	for _, prepared := range *p.prepared.Load() { // which is empty once p has closed
		if !prepared.isProvisional {
			continue
		}
		claimed, err := prepared.pass.claimAhead(p, p.later)
		if err != nil {
			p.registry.device.Logger().Warn("the material goes on drawing merged", "material", p.Linked.Name, "error", err)
		}
		if claimed != nil {
			created = append(created, promotion{p, prepared, claimed})
		}
	}
	return created
}

// Promote switches to the own pipelines that have become ready. It must not overlap recording.
func (r *Registry) Promote() {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, ready := range r.promotions.ready {
		ready.apply()
	}
	r.promotions.ready = nil
	r.startWorkers()
}

func (ready promotion) apply() {
	program, merged := ready.program, ready.merged
	list := slices.Clone(*program.prepared.Load())
	i := slices.Index(list, merged)
	if i < 0 { // the program or the pass has closed, or this was done before
		ready.claim.Release()
		return
	}
	list[i] = merged.pass.newPrepared(program, program.later, ready.claim)
	list[i].wasBound.Store(merged.wasBound.Load())
	program.prepared.Store(&list)
	program.bound[merged.pass.lane].CompareAndSwap(merged, list[i])
	merged.claim.Release()
	program.registry.revision.Add(1)
}

// StopPromoting drops what is queued, and waits for the pipelines that are being created.
func (r *Registry) StopPromoting() {
	r.mu.Lock()
	r.promotions.queue = nil
	r.mu.Unlock()
	_ = r.Wait(context.Background()) // which never ends
}

// Wait returns when no pipeline is being created in the background, or waiting to be.
func (r *Registry) Wait(ctx context.Context) error {
	r.mu.Lock()
	r.startWorkers()
	r.mu.Unlock()
	return r.promotions.running.Wait(ctx)
}

// DrawsMerged reports whether the program has no code of its own, or a pass that has yet to move to that.
func (p *Program) DrawsMerged() bool {
	if p.later == nil {
		return p.first.family != ""
	}
	prepared := *p.prepared.Load()
	return len(prepared) == 0 || slices.ContainsFunc(prepared, func(one *Prepared) bool { return one.isProvisional })
}
