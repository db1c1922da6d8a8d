package materialsystem

import (
	"errors"
	"fmt"

	"github.com/sinter/sinter/materialsystem/internal/pipelines"
	"github.com/sinter/sinter/materialsystem/internal/store"
	"github.com/sinter/sinter/vulkan"
)

// PassDesc says how the engine draws one of its templates' passes.
type PassDesc struct {
	// Name is the pass's in the templates, such as "forward".
	Name string
	// Label tells apart, in a [System.Usage] list, passes with one name and vertex
	// layout but different targets. It must be the same in every run.
	Label string
	// Target and Vertex are for graphics passes. Attributes are matched to the
	// vertex shader's inputs by location.
	Target vulkan.Target
	Vertex vulkan.VertexLayout
	// MaxRecursion is for ray tracing. The default is 1.
	MaxRecursion int
}

// Pass binds materials for one target and one layout of vertices. An engine has
// one for each such pair; pipelines that come out equal are shared. Its methods
// may be called concurrently, except that Close must not overlap recording with it.
type Pass struct {
	system    *System
	pipelines *pipelines.Pass
	mirror    *Pass
}

// NewPass returns a pass, which lasts until it or the system is closed. Whether
// it suits a material shows when a pipeline is created.
func (s *System) NewPass(desc PassDesc) *Pass {
	p := &Pass{system: s, pipelines: s.pipelines.NewPass(pipelines.PassDesc(desc), false)}
	p.mirror = &Pass{system: s, pipelines: s.pipelines.NewPass(pipelines.PassDesc(desc), true), mirror: p}
	return p
}

// Mirrored returns the pass for objects whose transform has a negative
// determinant. It takes the other winding as the front, so their outsides are
// drawn with the same materials:
//
//	draw, err := forward.Mirrored().Bind(recorder, instance)
//
// On a device without dynamic state it has pipelines of its own, so warm it like any
// pass. It is the same Pass on each call, its own Mirrored is p, and the two close together.
func (p *Pass) Mirrored() *Pass { return p.mirror }

// Close releases the pass's pipelines. It waits for any that are being created,
// so the host may then destroy the target's render pass.
func (p *Pass) Close() {
	p.pipelines.Close()
	p.mirror.pipelines.Close()
}

// Bind binds an instance's pipeline and its material's set, unless r has them
// bound already. The engine then binds its own sets, if it has not, and draws.
//
// It reports false if there is nothing to draw: the material takes no part in the
// pass, or it is loading and has no fallback, or the instance is newer than the
// last [System.BeginFrame]. It fails if r has refused one of the engine's sets.
//
// If the pipeline is not [Pass.Ready], Bind creates it. Otherwise it takes no
// lock and allocates nothing.
func (p *Pass) Bind(r *vulkan.Recorder, in *Instance) (draw bool, err error) {
	// The usual case, a bound instance with uniforms, is written out to spare two calls.
	drawn, offset := in.stored.Drawn()
	if drawn != nil && drawn.Version != nil {
		prepared := p.pipelines.Bound(&drawn.Version.Program)
		if prepared != nil && prepared.TakesOffset {
			r.SetState(prepared.State)
			r.BindPipeline(prepared.Pipeline)
			r.BindRawSet(int(prepared.Set), drawn.Set, offset)
			err = r.Err()
			return err == nil, err
		}
	}
	prepared, drawn, offset, err := p.find(in)
	if prepared == nil {
		return false, err
	}
	return bind(r, &prepared.Binds, p.system.table, drawn.Set, offset)
}

// find returns what to bind for an instance. prepared is nil if there is nothing to draw.
func (p *Pass) find(in *Instance) (prepared *pipelines.Prepared, drawn *store.Drawn, offset uint32, err error) {
	drawn, offset = in.stored.Drawn()
	if drawn != nil && drawn.Version != nil {
		prepared = p.pipelines.Bound(&drawn.Version.Program)
	}
	if prepared == nil {
		standIn := in.stored.StandIn()
		drawn, offset = standIn.Drawn()
		prepared, err = p.firstBind(standIn.Material(), drawn)
	}
	return prepared, drawn, offset, err
}

// firstBind handles all but the usual case. It returns nil if there is nothing to draw.
func (p *Pass) firstBind(m *store.Material, drawn *store.Drawn) (*pipelines.Prepared, error) {
	switch {
	case !m.IsIn(p.system.store):
		return nil, fmt.Errorf("%s and pass %q belong to different material systems", m.Name(), p.pipelines.Name())
	case !p.system.store.HasFlushed():
		return nil, errors.New("bind: call the material system's BeginFrame first")
	case drawn == nil:
		return nil, nil
	case drawn.Version == nil:
		return nil, drawn.Fault
	}
	return p.pipelines.FirstBind(&drawn.Version.Program)
}

// Ready reports whether the material has loaded and binding it will not stall to
// create a pipeline.
func (p *Pass) Ready(m *Material) bool {
	v := m.stored.Version()
	return v != nil && p.pipelines.Ready(&v.Program)
}

// Blends reports whether an instance blends with what is behind it in this pass.
func (p *Pass) Blends(in *Instance) bool { return p.SortKey(in)&pipelines.BlendsBit != 0 }

// SortKey returns a number by which to sort draws for the fewest binds: equal
// pipelines come together, and within them equal sets. Those that blend come last.
// Keys may change when a value is set or a material reloads.
func (p *Pass) SortKey(in *Instance) uint64 {
	drawn, _ := in.stored.StandIn().Drawn()
	if drawn == nil || drawn.Version == nil {
		return 0
	}
	return drawn.Version.SortKey(p.pipelines, drawn.SetOrder)
}
