package pipelines

import (
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/sinter/sinter/internal/spell"
	"github.com/sinter/sinter/materialsystem/internal/shared"
	"github.com/sinter/sinter/materialsystem/material"
	"github.com/sinter/sinter/vulkan"
)

// PassDesc is materialsystem.PassDesc, which describes its fields.
type PassDesc struct {
	Name         string
	Label        string
	Target       vulkan.Target
	Vertex       vulkan.VertexLayout
	MaxRecursion int
}

// lanes is how many open passes find their pipelines by the shortest way. Further
// passes share lanes, and look through a program's list when theirs is taken.
const lanes = 32

// Pass is one of the engine's ways of drawing: a template's pass, a target and a vertex layout.
type Pass struct {
	lane     uint
	registry *Registry
	desc     PassDesc
	mirrored bool
	id       string // in a usage list
	boundID  string // in one from the bound way
	warned   atomic.Bool

	warnedOfSemantic atomic.Bool

	// creating is held for reading while the driver may be using the target's render pass.
	creating sync.RWMutex
	// closed is set under both creating and Registry.mu.
	closed bool
	// programs holds those that are prepared for the pass. Registry.mu guards it.
	programs map[*Program]struct{}
	merged   map[familyKey]*claim // guarded likewise
}

// Binds is what recording binds for a program in a pass, but for the sets' handles. It is comparable.
type Binds struct {
	// Pipeline is nil if the material takes no part in the pass, or was refused.
	Pipeline *vulkan.Pipeline
	State    vulkan.DynamicState
	// Table and Set are the indices of the table's set and the material's, or -1 for one that the pass does not use.
	Table, Set int8
	// TakesOffset says that the material's set is bound with one dynamic offset.
	TakesOffset bool
	// HasRows says that the material is in the table, whether or not the pass reads that.
	HasRows bool
	// Blends says that it blends some attachment.
	Blends bool
	// ReadsPush and VertexBuffers, which has a bit for each, say what the shaders take from a draw.
	ReadsPush     bool
	VertexBuffers uint16
}

// Prepared is a program's pipeline for one pass.
type Prepared struct {
	pass *Pass
	Binds
	// isProvisional marks a merged pipeline that is to give way to the program's own.
	isProvisional bool

	wasBound atomic.Bool
	claim    *claim
	refusal  error
}

// NewPass returns a pass. A mirrored one takes the other winding as the front.
func (r *Registry) NewPass(desc PassDesc, mirrored bool) *Pass {
	p := &Pass{registry: r, desc: desc, mirrored: mirrored, id: passID(&desc, mirrored), programs: map[*Program]struct{}{}, merged: map[familyKey]*claim{}}
	p.boundID = boundID(desc, mirrored)
	r.mu.Lock()
	defer r.mu.Unlock()
	var sharers [lanes]int
	for _, other := range r.passes {
		sharers[other.lane]++
	}
	p.lane = uint(slices.Index(sharers[:], slices.Min(sharers[:])))
	r.passes = append(r.passes, p)
	return p
}

// Name returns the pass's name in the templates.
func (p *Pass) Name() string { return p.desc.Name }

// Close releases the pass's pipelines, after waiting for any that are being created.
func (p *Pass) Close() {
	p.creating.Lock()
	defer p.creating.Unlock()
	r := p.registry
	r.mu.Lock()
	defer r.mu.Unlock()
	for program := range p.programs {
		gone := program.find(p)
		rest := slices.DeleteFunc(slices.Clone(*program.prepared.Load()), func(other *Prepared) bool { return other == gone })
		program.prepared.Store(&rest)
		r.retire(program, gone)
	}
	for preload := range r.preloads {
		preload.release(p)
	}
	p.forgetMerged()
	r.revision.Add(1)
	p.closed = true
	r.passes = slices.DeleteFunc(r.passes, func(other *Pass) bool { return other == p })
}

// IsClosed reports whether Close has been called.
func (p *Pass) IsClosed() bool {
	p.registry.mu.Lock()
	defer p.registry.mu.Unlock()
	return p.closed
}

// Bound returns a program's pipeline if [Pass.FirstBind] has put it in the pass's
// lane, and otherwise nil.
func (p *Pass) Bound(program *Program) *Prepared {
	prepared := program.bound[p.lane%lanes].Load()
	if prepared == nil || prepared.pass != p {
		return nil
	}
	return prepared
}

// FirstBind returns a program's pipeline for a draw, creating it if need be. It
// returns nil if the material takes no part in the pass.
func (p *Pass) FirstBind(program *Program) (*Prepared, error) {
	prepared, err := p.prepare(program, whileRecording)
	if err != nil || prepared.Pipeline == nil {
		return nil, err
	}
	if !prepared.wasBound.Load() {
		prepared.wasBound.Store(true)
		program.bound[p.lane].CompareAndSwap(nil, prepared)
		if prepared.isProvisional {
			p.registry.wantOwn(program)
		}
	}
	return prepared, nil
}

// Prepare creates a program's pipeline ahead of its first draw.
func (p *Pass) Prepare(program *Program) error {
	_, err := p.prepare(program, ahead)
	return err
}

// Ready reports whether binding a program will not stall to create a pipeline.
func (p *Pass) Ready(program *Program) bool {
	if prepared := program.find(p); prepared != nil {
		return prepared.refusal == nil
	}
	i := program.indexOf(p)
	return i < 0 || p.registry.cache.Has(p.keyOf(p.codeFor(program, i), i))
}

// prepare remembers a refusal, but not a failure of the device, which may pass.
func (p *Pass) prepare(program *Program, when timing) (*Prepared, error) {
	if prepared := program.find(p); prepared != nil {
		return prepared, prepared.refusal
	}
	if program.registry != p.registry {
		return nil, fmt.Errorf("%s and pass %q belong to different material systems", program.Linked.Name, p.desc.Name)
	}
	p.creating.RLock()
	defer p.creating.RUnlock()
	if p.closed {
		return nil, fmt.Errorf("pass %q is %w", p.desc.Name, vulkan.ErrClosed)
	}
	i := program.indexOf(p)
	if i < 0 {
		p.warnOfSpelling(program.Linked.Template)
		return p.keep(program, &Prepared{pass: p}), nil
	}
	c := p.codeFor(program, i)
	p.warnOfSemantics(&c.passes[i])
	claimed, err := p.claim(program, c, i, when)
	switch {
	case shared.IsDeviceFailure(err):
		return nil, err
	case err != nil:
		return p.keep(program, &Prepared{pass: p, refusal: err}), err
	}
	return p.keep(program, p.newPrepared(program, c, claimed)), nil
}

// codeFor returns what to prepare a program with. It skips merged code if its own
// pipeline is there already, as after an edit of values alone.
func (p *Pass) codeFor(program *Program, index int) *code {
	if program.later != nil && p.registry.cache.Has(p.keyOf(program.later, index)) {
		return program.later
	}
	return program.first
}

// newPrepared takes over a claim on the pipeline of some code of a program's.
func (p *Pass) newPrepared(program *Program, c *code, claimed *claim) *Prepared {
	linked := &c.passes[program.indexOf(p)]
	binds := Binds{Pipeline: claimed.Value, Table: -1, Set: -1, HasRows: program.Table.HasRows()}
	_, binds.State = p.stateOf(linked)
	binds.ReadsPush = slices.ContainsFunc(linked.Stages, func(s *material.Stage) bool { return s.Entry.PushBlock != nil })
	binds.Blends = c.orders[program.indexOf(p)]&BlendsBit != 0
	binds.VertexBuffers = p.buffersFor(linked)
	next := int8(len(program.Engine.sets))
	if linked.UsesTable {
		binds.Table = next
	}
	if binds.HasRows {
		next++
	}
	if linked.UsesSet {
		binds.Set = next
		binds.TakesOffset = program.takesOffset()
	}
	return &Prepared{pass: p, Binds: binds, claim: claimed, isProvisional: program.later != nil && c != program.later}
}

// keep adds to a program's list, unless another goroutine was first or the program has closed.
func (p *Pass) keep(program *Program, prepared *Prepared) *Prepared {
	p.registry.mu.Lock()
	defer p.registry.mu.Unlock()
	if first := program.find(p); first != nil {
		prepared.claim.Release()
		return first
	}
	if program.closed {
		prepared.claim.Release()
		return prepared
	}
	list := append(slices.Clone(*program.prepared.Load()), prepared)
	program.prepared.Store(&list)
	p.programs[program] = struct{}{}
	return prepared
}

// warnOfSpelling cannot refuse, since not every template need have every pass.
func (p *Pass) warnOfSpelling(t *material.Template) {
	near := spell.Nearest(p.desc.Name, t.Passes)
	if near == "" || slices.Contains(t.Passes, p.desc.Name) || p.warned.Swap(true) {
		return
	}
	p.registry.device.Logger().Warn("the template has no such pass, so nothing is drawn", "template", t.Name, "pass", p.desc.Name, "nearest", near)
}
