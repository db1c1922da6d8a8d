package forward

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinter/sinter/materialsystem"
	"github.com/sinter/sinter/materialsystem/material"
	"github.com/sinter/sinter/shaders/scene"
)

// queue is a stretch of the frame. They are drawn in this order.
type queue uint8

const (
	opaqueQueue queue = iota
	backdropQueue
	// The scene's colour and depth hold the queues above.
	readerQueue
	blendedQueue
	overlayQueue
)

// draw is one pass of one object.
type draw struct {
	object    *Object
	passes    *passes
	pass      string
	usesFrame bool
	queue     queue
	distance  float32 // from the camera; only in blendedQueue
	// isFree says that it may change places with its free neighbours, as long as
	// those with a lower step come first. That counts its object's passes.
	isFree bool
	step   int
}

// plan is a frame's draws, in order. It is kept from frame to frame for its memory.
type plan struct {
	shadows, picture []draw
	// behind counts the draws at the start of picture that the scene's textures hold.
	behind                 int
	readsColor, readsDepth bool
	// known holds the needs of the materials in this frame, and before those of the last.
	known, before map[*material.Material]*needs
}

func (p *plan) needsOf(m *material.Material) *needs {
	n := p.known[m]
	if n != nil {
		return n
	}
	n = p.before[m]
	if n == nil {
		n = needsOf(m)
	}
	p.known[m] = n
	return n
}

// sort fills a plan with a scene's objects, as their materials are now.
func (r *Renderer) sort(p *plan, s *Scene) error {
	*p = plan{shadows: p.shadows[:0], picture: p.picture[:0], known: p.before, before: p.known}
	if p.known == nil {
		p.known = map[*material.Material]*needs{}
	}
	clear(p.known)
	for i := range s.Objects {
		object := &s.Objects[i]
		if object.Mesh == nil || object.Instance == nil {
			return fmt.Errorf("object %d of the scene needs both a Mesh and an Instance", i)
		}
		passes, err := r.passesFor(object.Instance.Material())
		if err != nil {
			return err
		}
		p.add(object, passes, &s.Frame)
	}
	slices.SortStableFunc(p.picture, func(a, b draw) int {
		return cmp.Or(cmp.Compare(a.queue, b.queue), cmp.Compare(b.distance, a.distance))
	})
	gatherFree(p.picture)
	gatherFree(p.shadows)
	return nil
}

func (p *plan) add(object *Object, passes *passes, frame *scene.Frame) {
	linked := object.Instance.Drawn()
	if linked == nil {
		return
	}
	n := p.needsOf(linked)
	p.readsColor = p.readsColor || n.readsColor
	p.readsDepth = p.readsDepth || n.readsDepth
	d := draw{object: object, passes: passes, pass: scene.DepthPass, usesFrame: n.usesFrame}
	// Sorting gains little in the bound way, so there even surfaces at one depth keep their order.
	isBatched := passes.system.Way() != materialsystem.Bound
	if n.shadow != nil && frame.ShadowViewProjection != [16]float32{} {
		d.isFree = isBatched && nearestWins(&n.shadow.State)
		p.shadows = append(p.shadows, d)
	}
	for step, pass := range n.passes {
		d.pass = pass.Name
		// No pass comes before an earlier one of its object.
		d.queue = max(d.queue, queueOf(object.Order, pass, n))
		d.step = step
		d.isFree = isBatched && (d.queue == opaqueQueue || d.queue == readerQueue) && nearestWins(&pass.State)
		if d.queue == blendedQueue {
			centre := mgl32.TransformCoordinate(object.Mesh.centre, object.model())
			d.distance = centre.Sub(frame.CameraPosition).Len()
		}
		if d.queue < readerQueue {
			p.behind++
		}
		p.picture = append(p.picture, d)
	}
}

func queueOf(order Order, pass *material.Pass, n *needs) queue {
	reads := n.readsColor || n.readsDepth
	switch {
	case order == Overlay:
		return overlayQueue
	case order == Backdrop && !reads:
		return backdropQueue
	case pass.State.Blend[0].Enable:
		return blendedQueue
	case reads:
		return readerQueue
	}
	return opaqueQueue
}

// passIn returns the pass that binds a draw for a destination.
func (d *draw) passIn(into destination) *materialsystem.Pass {
	pass := d.passes.get(passKey{d.pass, into, d.object.Mesh.inputs})
	if d.object.isMirrored() {
		return pass.Mirrored()
	}
	return pass
}
