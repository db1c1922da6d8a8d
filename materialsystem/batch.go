package materialsystem

import (
	"github.com/sinter/sinter/materialsystem/internal/pipelines"
	"github.com/sinter/sinter/materialsystem/internal/store"
	"github.com/sinter/sinter/vulkan"
)

// Batch is all that [Pass.Bind] binds for an instance. Instances whose batches are
// equal can share a draw, whichever materials they are of. The zero value draws nothing.
//
// A batch holds until [System.Revision] changes.
type Batch struct {
	binds pipelines.Binds
	table *store.Table
	// set and offset are zero where the binds take none.
	set    uint64
	offset uint32
}

// Batch returns an instance's, or the zero one where Bind would report false. It
// counts as recording, and like Bind creates the pipeline if that is not ready.
func (p *Pass) Batch(in *Instance) (Batch, error) {
	prepared, drawn, offset, err := p.find(in)
	if prepared == nil {
		return Batch{}, err
	}
	b := Batch{binds: prepared.Binds, table: p.system.table}
	if prepared.Set >= 0 {
		b.set = drawn.Set
	}
	if prepared.TakesOffset {
		b.offset = offset
	}
	return b, nil
}

// InTable reports whether the batch's shaders find each instance by its [Instance.Row].
// Otherwise it is bound, and draws one instance's values.
func (b Batch) InTable() bool { return b.binds.HasRows }

// Bind is [Pass.Bind] for any instance of the batch.
func (b Batch) Bind(r *vulkan.Recorder) (draw bool, err error) {
	if b.binds.Pipeline == nil {
		return false, nil
	}
	return bind(r, &b.binds, b.table, b.set, b.offset)
}

// Revision returns a number that changes whenever a [Batch] may have: when a
// material reloads or moves to its own pipeline, an instance closes or needs
// another set, or a pass closes. New instances and new values of uniforms leave
// it alone, and so do new textures where those are in a shared array.
//
// It changes only in [System.BeginFrame] and [Pass.Close]. An instance that had the
// zero batch because it was new may have another at the same revision.
func (s *System) Revision() uint64 { return s.store.Revision() + s.pipelines.Revision() }

func bind(r *vulkan.Recorder, binds *pipelines.Binds, table *store.Table, set uint64, offset uint32) (draw bool, err error) {
	r.SetState(binds.State)
	r.BindPipeline(binds.Pipeline)
	if binds.Table >= 0 {
		r.BindRawSet(int(binds.Table), table.Set())
	}
	switch {
	case binds.Set < 0:
	case binds.TakesOffset:
		r.BindRawSet(int(binds.Set), set, offset)
	default:
		r.BindRawSet(int(binds.Set), set)
	}
	err = r.Err()
	return err == nil, err
}
