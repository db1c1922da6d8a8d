package materialsystem

import (
	"cmp"
	"errors"
	"fmt"
	"unsafe"

	"github.com/sinter/sinter/vulkan"
)

// Record draws the list inside a render pass: what is opaque, sorted for the
// fewest commands, and then what blends. It uploads whatever has changed, and like
// [Pass.Bind] comes after [System.BeginFrame] and creates pipelines that are not ready.
//
// bindEngine, unless it is nil, is called before each draw, with the pipeline bound,
// to bind the engine's own sets and to push its own constants.
//
// It leaves out objects that Bind has nothing to draw for, and those whose instance
// has closed. If others cannot be drawn, it draws the rest and returns the first reason.
func (l *DrawList[T]) Record(r *vulkan.Recorder, pass *Pass, bindEngine func(*vulkan.Recorder)) error {
	return l.record(r, pass, bindEngine, listPart{opaque: true, blended: true})
}

// RecordOpaque is [DrawList.Record] for the objects that do not blend.
func (l *DrawList[T]) RecordOpaque(r *vulkan.Recorder, pass *Pass, bindEngine func(*vulkan.Recorder)) error {
	return l.record(r, pass, bindEngine, listPart{opaque: true})
}

// RecordBlended is [DrawList.Record] for the others, so that a sky, say, can come in between.
func (l *DrawList[T]) RecordBlended(r *vulkan.Recorder, pass *Pass, bindEngine func(*vulkan.Recorder)) error {
	return l.record(r, pass, bindEngine, listPart{blended: true})
}

type listPart struct{ opaque, blended bool }

func (part listPart) has(k *kind) bool {
	if k.batch.binds.Blends {
		return part.blended
	}
	return part.opaque
}

func (l *DrawList[T]) record(r *vulkan.Recorder, pass *Pass, bindEngine func(*vulkan.Recorder), part listPart) error {
	switch {
	case l.device == nil:
		return fmt.Errorf("the draw list is %w", vulkan.ErrClosed)
	case r == nil || r.Device() != l.device:
		return errors.New("draw list: the recorder is not of the list's device")
	case pass == nil:
		return errors.New("draw list: the pass is nil")
	}
	p, err := l.planFor(pass)
	if err != nil {
		return err
	}
	if p.buffer >= 0 && len(p.draws) > 0 {
		if err := l.upload(p); err != nil {
			return fmt.Errorf("draw list: %w", err)
		}
	}
	var boundMesh *Mesh
	for i := 0; i < len(p.draws); i += 1 + int(p.draws[i].joined) {
		d := &p.draws[i]
		k := d.kind
		if !part.has(k) {
			continue
		}
		if err := l.bindDraw(r, p, d); err != nil {
			return err
		}
		if bindEngine != nil {
			bindEngine(r)
		}
		if k.mesh != boundMesh {
			k.mesh.bind(r, p.buffer)
			boundMesh = k.mesh
		}
		p.draw(r, i)
	}
	return cmp.Or(r.Err(), p.fault)
}

// bindDraw binds a draw's material and its objects' data.
func (l *DrawList[T]) bindDraw(r *vulkan.Recorder, p *drawPlan, d *plannedDraw) error {
	k := d.kind
	var offset uint32
	if k.batch.binds.TakesOffset {
		_, offset = l.objects[d.object].instance.stored.StandIn().Drawn()
	}
	if _, err := bind(r, &k.batch.binds, k.batch.table, k.batch.set, offset); err != nil {
		return err
	}
	if k.readsElements {
		start := p.current.start
		if k.isAlone { // so that gl_InstanceIndex counts its copies
			start += uint64(d.first) * uint64(l.element.size)
		}
		r.BindVertexBuffer(p.buffer, p.current.buffer.Handle(), start)
	}
	if k.isAlone && k.batch.binds.ReadsPush {
		l.pushed = l.data[d.object]
		l.element.fill(unsafe.Pointer(&l.pushed), p.placed[d.object].row, 0)
		vulkan.Push(r, &l.pushed)
	}
	return nil
}

func (m *Mesh) bind(r *vulkan.Recorder, listBuffer int) {
	for i, buffer := range m.Vertices {
		if buffer.Handle != 0 && i != listBuffer {
			r.BindVertexBuffer(i, buffer.Handle, buffer.Offset)
		}
	}
	if m.Indices.Handle != 0 {
		r.BindIndexBuffer(m.Indices.Handle, m.Indices.Offset, m.IndexType)
	}
}

// draw records the draw at an index, and those that are joined to it.
func (p *drawPlan) draw(r *vulkan.Recorder, index int) {
	d := &p.draws[index]
	m := d.kind.mesh
	isIndexed := m.Indices.Handle != 0
	if d.joined > 0 {
		buffer := p.current.buffer.Handle()
		offset := p.current.commands + uint64(index*commandStride)
		if isIndexed {
			r.DrawIndexedIndirect(buffer, offset, 1+int(d.joined), commandStride)
		} else {
			r.DrawIndirect(buffer, offset, 1+int(d.joined), commandStride)
		}
		return
	}
	first := d.first
	if d.kind.isAlone {
		first = 0
	}
	if isIndexed {
		r.DrawIndexed(m.Count, d.count, m.First, m.VertexOffset, first)
	} else {
		r.Draw(m.Count, d.count, m.First, first)
	}
}
