package pipelines

import (
	"errors"
	"fmt"
	"slices"

	"github.com/sinter/sinter/materialsystem/internal/shared"
	"github.com/sinter/sinter/materialsystem/internal/usage"
	"github.com/sinter/sinter/vulkan"
)

// passID names a pass in a usage list. It leaves out the target, whose formats depend on the driver.
func passID(desc *PassDesc, mirrored bool) string {
	var layout []byte
	for location, at := range desc.Vertex.Attributes {
		if at.Format != 0 && at.Buffer < vulkan.MaxVertexBuffers {
			buffer := desc.Vertex.Buffers[at.Buffer]
			layout = fmt.Appendf(layout, "%d %d %d %d %d %t;", location, uint32(at.Format), at.Buffer, at.Offset, buffer.Stride, buffer.PerInstance)
			layout = append(layout, at.Semantic...)
		}
	}
	vertex := shared.DigestOf(layout)
	id := fmt.Sprintf("%s/%s/%x", desc.Name, desc.Label, vertex[:4])
	if mirrored {
		return id + "/mirrored"
	}
	return id
}

// boundID returns the id that a pass had before its layout gained the buffer that a table
// reads for each instance. A list from the bound way names it so.
func boundID(desc PassDesc, mirrored bool) string {
	isForTable := map[uint32]bool{}
	for _, at := range desc.Vertex.Attributes {
		if isInstanceSemantic(at.Semantic) {
			isForTable[at.Buffer] = true
		}
	}
	for location, at := range desc.Vertex.Attributes {
		if isForTable[at.Buffer] {
			desc.Vertex.Attributes[location] = vulkan.VertexAttribute{}
		}
	}
	return passID(&desc, mirrored)
}

// noteUse adds a pipeline to the usage list if it was ever bound. It needs the lock.
func (r *Registry) noteUse(p *Program, prepared *Prepared) {
	switch {
	case !prepared.wasBound.Load():
	case p.FromFile:
		r.used.Add(usage.Source{File: p.Linked.Name}, prepared.pass.id)
	default:
		r.used.Add(usage.Source{TOML: p.Linked.Recipe()}, prepared.pass.id)
	}
}

// Usage returns the stored form of all that has been bound or replayed.
func (r *Registry) Usage() []byte {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, pass := range r.passes {
		for program := range pass.programs {
			r.noteUse(program, program.find(pass))
		}
	}
	return r.used.Encode()
}

// Preload keeps pipelines that no program need have taken up.
type Preload struct {
	registry *Registry
	claims   map[*Pass][]*claim // guarded by Registry.mu
}

// NewPreload returns an empty preload, which lasts until it or the registry is closed.
func (r *Registry) NewPreload() *Preload {
	p := &Preload{registry: r, claims: map[*Pass][]*claim{}}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.preloads[p] = struct{}{}
	return p
}

// Add creates and keeps a program's pipelines for the open passes that an entry names.
func (p *Preload) Add(entry usage.Entry, program *Program) error {
	r := p.registry
	r.mu.Lock()
	for _, id := range entry.Passes {
		r.used.Add(entry.Source, id)
	}
	open := slices.Clone(r.passes)
	r.mu.Unlock()

	var errs []error
	for _, pass := range open {
		wasBoundThere := program.Table != nil && slices.Contains(entry.Passes, pass.boundID)
		if wasBoundThere || slices.Contains(entry.Passes, pass.id) {
			errs = append(errs, p.add(pass, program))
		}
	}
	return errors.Join(errs...)
}

// add creates the pipelines of each code that the program has.
func (p *Preload) add(pass *Pass, program *Program) error {
	for _, c := range []*code{program.first, program.later} {
		if c == nil {
			continue
		}
		claimed, err := pass.claimAhead(program, c)
		if claimed == nil {
			return err
		}
		p.keep(pass, claimed)
	}
	return nil
}

func (p *Preload) keep(pass *Pass, claimed *claim) {
	p.registry.mu.Lock()
	defer p.registry.mu.Unlock()
	if pass.closed {
		claimed.Release()
		return
	}
	p.claims[pass] = append(p.claims[pass], claimed)
}

// Close releases the pipelines.
func (p *Preload) Close() {
	p.registry.mu.Lock()
	defer p.registry.mu.Unlock()
	p.close()
}

func (p *Preload) close() {
	for pass := range p.claims {
		p.release(pass)
	}
	delete(p.registry.preloads, p)
}

func (p *Preload) release(pass *Pass) {
	for _, claimed := range p.claims[pass] {
		claimed.Release()
	}
	delete(p.claims, pass)
}
