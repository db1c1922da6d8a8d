package pipelines

import (
	"encoding/binary"
	"hash/maphash"
	"slices"
	"sync/atomic"

	"github.com/sinter/sinter/materialsystem/internal/shared"
	"github.com/sinter/sinter/materialsystem/material"
	"github.com/sinter/sinter/reflect"
	"github.com/sinter/sinter/vulkan"
	"github.com/sinter/sinter/vulkan/state"
)

// Program is as much of a linked material as pipelines are made from, with the
// pipelines that it has so far. Only those change.
type Program struct {
	// bound holds, by lane, those of prepared that have been bound. Each pointer on
	// the way to a pipeline costs a draw loop a cache miss, so this is the shortest way.
	bound [lanes]atomic.Pointer[Prepared]
	// prepared is replaced, never edited, so that it is read without a lock.
	// Writers hold Registry.mu, which guards closed too.
	prepared atomic.Pointer[[]*Prepared]
	closed   bool
	isQueued bool // for its own pipelines

	Linked *material.Material
	// Table is nil in the bound way.
	Table *material.Table
	// FromFile says that loading Linked.Name gives it again.
	FromFile bool
	Engine   *Engine
	// Bindings are those of the material's set, and BindingsKey identifies them.
	Bindings    []vulkan.Binding
	BindingsKey shared.Digest

	registry *Registry
	// first is the code that it starts drawing with. If that is merged and is to give
	// way to the material's own, later is the material's own. Otherwise later is nil.
	first, later *code
}

// code is a material's passes in one form.
type code struct {
	passes []material.Pass
	// digests identify each pass's stages and layout, and orders sort it among others.
	digests []shared.Digest
	orders  []uint64
	family  string // "" unless it is merged
}

// Init makes p a program with no pipelines yet. It is not a constructor so that
// the program can lie inside its owner, which saves recording a pointer to follow.
func (r *Registry) Init(p *Program, linked *material.Material, table *material.Table, bindings []vulkan.Binding) error {
	engine, err := r.Engine(linked.Template)
	if err != nil {
		return err
	}
	var content []byte
	for _, b := range bindings {
		content = shared.AppendWords(content, uint64(b.Binding), uint64(b.Type), uint64(b.Stages), uint64(b.Count))
	}
	*p = Program{Linked: linked, Table: table, Engine: engine, Bindings: bindings, BindingsKey: shared.DigestOf(content), registry: r}
	p.prepared.Store(new([]*Prepared))
	switch {
	case !table.HasRows():
		p.first = p.newCode(&material.Code{Passes: linked.Passes})
	case table.Merged == nil:
		p.first = p.newCode(table.Own)
	default:
		p.first = p.newCode(table.Merged)
		p.later = p.newCode(table.Own)
	}
	return nil
}

// newCode returns nil for nil.
func (p *Program) newCode(linked *material.Code) *code {
	if linked == nil {
		return nil
	}
	c := &code{passes: linked.Passes, family: linked.Family}
	for i := range c.passes {
		digest := p.digestOf(&c.passes[i])
		c.digests = append(c.digests, digest)
		c.orders = append(c.orders, p.orderOf(&c.passes[i], digest))
	}
	return c
}

func (p *Program) digestOf(pass *material.Pass) shared.Digest {
	content := make([]byte, 0, 128)
	content = shared.AppendWords(content, p.Engine.Layout.Handle())
	if pass.UsesTable || pass.UsesSet && p.Table.HasRows() {
		content = append(content, "table"...)
	}
	if pass.UsesSet {
		content = append(content, p.BindingsKey[:]...)
	}
	for _, stage := range pass.Stages {
		content = shared.AppendWords(content, uint64(stage.Stage))
		content = append(content, stage.Fingerprint[:]...)
	}
	return shared.DigestOf(content)
}

// Close releases the program's pipelines.
func (p *Program) Close() {
	r := p.registry
	r.mu.Lock()
	defer r.mu.Unlock()
	p.closed = true
	for _, prepared := range *p.prepared.Swap(new([]*Prepared)) {
		r.retire(p, prepared)
	}
}

// retire releases a pipeline that has left a program's list. It needs the lock.
func (r *Registry) retire(p *Program, prepared *Prepared) {
	r.noteUse(p, prepared)
	p.bound[prepared.pass.lane].CompareAndSwap(prepared, nil)
	delete(prepared.pass.programs, p)
	prepared.claim.Release()
}

// find returns what the program has been prepared with for a pass, or nil.
func (p *Program) find(pass *Pass) *Prepared {
	for _, prepared := range *p.prepared.Load() {
		if prepared.pass == pass {
			return prepared
		}
	}
	return nil
}

// Passes returns those that the program has been prepared for, without any that refused it.
func (p *Program) Passes() []*Pass {
	var passes []*Pass
	for _, prepared := range *p.prepared.Load() {
		if prepared.refusal == nil {
			passes = append(passes, prepared.pass)
		}
	}
	return passes
}

// CanReplace reports whether p is prepared for every pass that an older program draws in.
func (p *Program) CanReplace(older *Program) bool {
	return !slices.ContainsFunc(older.Passes(), func(pass *Pass) bool { return p.find(pass) == nil })
}

// indexOf returns the position of a pass among the material's, or -1 if it takes no part.
func (p *Program) indexOf(pass *Pass) int {
	for i := range p.Linked.Passes {
		if p.Linked.Passes[i].Name == pass.desc.Name {
			return i
		}
	}
	return -1
}

func (p *Program) takesOffset() bool {
	return slices.ContainsFunc(p.Bindings, func(b vulkan.Binding) bool { return b.Type == reflect.UniformBufferDynamic })
}

// BlendsBit is set in the sort key of a draw that blends.
const BlendsBit = 1 << 63

// A sort key has, from its top: BlendsBit, the pipeline, the dynamic state and the set.
const stateBits, setBits = 8, 24

func (p *Program) orderOf(pass *material.Pass, digest shared.Digest) uint64 {
	r := p.registry
	fixed, _ := r.device.SplitState(pass.State, &vulkan.Target{})
	pipeline := binary.LittleEndian.Uint64(digest[:]) ^ maphash.Comparable(r.seed, fixed)
	dynamic := maphash.Comparable(r.seed, pass.State) & (1<<stateBits - 1)
	order := (pipeline<<stateBits | dynamic) << setBits &^ BlendsBit
	if slices.ContainsFunc(pass.State.Blend[:], func(b state.Blend) bool { return b.Enable }) {
		order |= BlendsBit
	}
	return order
}

// SortKey returns a number that is equal in its high bits for draws with equal
// pipelines, and in its low bits for those with the same setOrder too.
func (p *Program) SortKey(pass *Pass, setOrder uint32) uint64 {
	i := p.indexOf(pass)
	if i < 0 {
		return 0
	}
	c := p.first
	if p.later != nil {
		if prepared := p.find(pass); prepared != nil && !prepared.isProvisional {
			c = p.later
		}
	}
	if c.passes[i].UsesSet {
		return c.orders[i] | uint64(setOrder)&(1<<setBits-1)
	}
	return c.orders[i]
}
