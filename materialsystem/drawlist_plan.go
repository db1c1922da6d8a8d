package materialsystem

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/bits"
	"slices"

	"github.com/sinter/sinter/materialsystem/internal/pipelines"
	"github.com/sinter/sinter/materialsystem/internal/store"
	"github.com/sinter/sinter/vulkan"
)

// drawPlan is how a list is drawn in one pass. Each pass has its own, since they
// batch differently: most materials share one pipeline for their shadows.
type drawPlan struct {
	pass *Pass
	// buffer is the vertex buffer that takes the elements, or -1.
	buffer int

	// number counts how often the plan has been made. The rest of this group is what it was made for.
	number                      uint64
	edits, depthEdits, revision uint64
	hasOrdered                  bool
	unsettled                   []unsettledInstance
	// fault is why the first object that was left out by mistake was.
	fault error

	kinds  kindTable
	sorter kindSorter
	placed []placedObject // by object
	// order lists the objects that are drawn. ordered is scratch for those that go by depth.
	order, ordered []int32
	elements       int
	draws          []plannedDraw
	hasIndirect    bool

	sheets  []*sheet
	current *sheet
}

type placedObject struct {
	kind         int32 // or -1 if it is not drawn
	row, element uint32
}

// plannedDraw is a run of elements that have one batch and one mesh.
type plannedDraw struct {
	kind         *kind
	first, count int
	object       int32 // the first
	// joined counts the draws that follow it in one indirect command.
	joined int32
}

// unsettledInstance is one that is new or loading, and so may change with no new revision.
type unsettledInstance struct {
	instance, standIn *store.Instance
	wasDrawn          bool
}

func (u unsettledInstance) hasChanged() bool {
	standIn := u.instance.StandIn()
	drawn, _ := standIn.Drawn()
	return standIn != u.standIn || u.wasDrawn != (drawn != nil && (drawn.Version != nil || drawn.Fault != nil))
}

// planFor returns the list's plan for a pass, up to date.
func (l *objectList) planFor(pass *Pass) (*drawPlan, error) {
	i := slices.IndexFunc(l.plans, func(p *drawPlan) bool { return p.pass == pass })
	if i < 0 {
		if err := l.addPlan(pass); err != nil {
			return nil, fmt.Errorf("draw list: pass %q: %w", pass.pipelines.Name(), err)
		}
		i = len(l.plans) - 1
	}
	p := l.plans[i]
	if !p.isCurrent(l) {
		p.make(l)
	}
	return p, nil
}

func (l *objectList) addPlan(pass *Pass) error {
	if pass.system.device != l.device {
		return errors.New("it is of another device")
	}
	buffer, err := l.element.bufferIn(pass.pipelines.Vertex())
	if err != nil {
		return err
	}
	l.plans = slices.DeleteFunc(l.plans, func(p *drawPlan) bool {
		isGone := p.pass.pipelines.IsClosed() || p.pass.system.lifetime.ctx.Err() != nil
		if isGone {
			p.close()
		}
		return isGone
	})
	l.plans = append(l.plans, &drawPlan{pass: pass, buffer: buffer})
	return nil
}

func (p *drawPlan) isCurrent(l *objectList) bool {
	switch {
	case p.number == 0, p.fault != nil: // a failure of the device may pass
		return false
	case p.edits != l.edits, p.hasOrdered && p.depthEdits != l.depthEdits, p.revision != p.pass.system.Revision():
		return false
	}
	return !slices.ContainsFunc(p.unsettled, unsettledInstance.hasChanged)
}

// make is a counting sort by kind, followed by what goes by depth.
func (p *drawPlan) make(l *objectList) {
	p.number++
	p.edits = l.edits
	p.depthEdits = l.depthEdits
	p.revision = p.pass.system.Revision()
	p.fault = nil
	p.classify(l)
	sorted := p.sorter.sort(p.kinds.list)
	p.placeByKind(l, sorted)

	p.draws = p.draws[:0]
	for _, k := range sorted {
		objects := p.order[k.nextObject-k.objects : k.nextObject]
		if !k.isAlone {
			p.addDraw(k, objects[0], k.elements)
			continue
		}
		for _, object := range objects {
			p.addDraw(k, object, l.objects[object].copies)
		}
	}
	p.placeByDepth(l)
	p.hasIndirect = false
	if l.drawsIndirect {
		p.joinDraws()
	}
}

// classify gives each object its kind and its row.
func (p *drawPlan) classify(l *objectList) {
	p.kinds.reset()
	clear(p.unsettled)
	p.unsettled = p.unsettled[:0]
	p.ordered = p.ordered[:0]
	p.placed = slices.Grow(p.placed[:0], len(l.objects))[:len(l.objects)]
	for i := range l.objects {
		o := &l.objects[i]
		placed := &p.placed[i]
		placed.kind = -1
		if o.instance == nil || o.mesh == nil || o.copies > math.MaxInt32 {
			p.refuse(o)
			continue
		}
		shown := &o.instance.stored
		drawn, _ := shown.Drawn()
		if drawn == nil || drawn.Version == nil {
			shown, drawn = p.standInFor(o.instance)
			if shown == nil {
				continue
			}
		}
		key := kindKey{drawn.Version, drawn.Set, o.mesh, o.mirrored}
		index, _ := p.kinds.find(key)
		if index < 0 {
			index = p.kinds.add(key)
			p.describe(l, &p.kinds.list[index], o.instance)
		}
		k := &p.kinds.list[index]
		if k.isSkipped {
			continue
		}
		k.objects++
		k.elements += o.copies
		placed.kind = int32(index)
		placed.row = shown.Row()
		if k.isOrdered {
			p.ordered = append(p.ordered, int32(i))
		}
	}
	p.hasOrdered = len(p.ordered) > 0
}

// refuse notes what is wrong with an object, unless it has only been removed.
func (p *drawPlan) refuse(o *listedObject) {
	switch {
	case o.serial == 0 || p.fault != nil:
	case o.instance == nil || o.mesh == nil:
		p.fault = errors.New("draw list: an object needs both an Instance and a Mesh")
	default:
		p.fault = fmt.Errorf("draw list: an object of %s has %d Copies, more than one draw can", o.instance.material.Name(), o.copies)
	}
}

// standInFor handles an instance that has nothing of its own to draw. It returns
// the fallback that is drawn for it, or nil.
func (p *drawPlan) standInFor(in *Instance) (*store.Instance, *store.Drawn) {
	standIn := in.stored.StandIn()
	drawn, _ := standIn.Drawn()
	isDrawn := drawn != nil && (drawn.Version != nil || drawn.Fault != nil)
	if standIn != &in.stored || !isDrawn {
		p.unsettled = append(p.unsettled, unsettledInstance{&in.stored, standIn, isDrawn})
	}
	switch {
	case isDrawn && drawn.Version != nil:
		return standIn, drawn
	case isDrawn && drawn.IsClosed:
		return nil, nil
	}
	_, err := p.pass.firstBind(standIn.Material(), drawn)
	p.fault = cmp.Or(p.fault, err)
	return nil, nil
}

// describe asks the pass about the first instance of a kind.
func (p *drawPlan) describe(l *objectList, k *kind, in *Instance) {
	pass := p.pass
	if k.mirrored {
		pass = pass.mirror
	}
	var err error
	k.batch, err = pass.Batch(in)
	k.batch.offset = 0
	binds := &k.batch.binds
	if binds.Pipeline != nil {
		err = p.checkMesh(k.mesh, binds, in)
	}
	p.fault = cmp.Or(p.fault, err)
	k.isSkipped = binds.Pipeline == nil || err != nil || k.mesh.Count == 0
	k.readsElements = p.buffer >= 0 && binds.VertexBuffers&(1<<p.buffer) != 0
	k.isAlone = !binds.HasRows || !k.readsElements || l.options.PushIsData && binds.ReadsPush
	k.isOrdered = binds.Blends || l.options.KeepOrder
}

func (p *drawPlan) checkMesh(m *Mesh, binds *pipelines.Binds, in *Instance) error {
	if m.First < 0 || m.Count < 0 || len(m.Vertices) > vulkan.MaxVertexBuffers {
		return fmt.Errorf("draw list: a mesh in %s has First %d, Count %d and %d vertex buffers", in.material.Name(), m.First, m.Count, len(m.Vertices))
	}
	for rest := binds.VertexBuffers; rest != 0; rest &= rest - 1 {
		i := bits.TrailingZeros16(rest)
		if i != p.buffer && (i >= len(m.Vertices) || m.Vertices[i].Handle == 0) {
			return fmt.Errorf("draw list: %s reads vertex buffer %d in pass %q, and its mesh has none", in.material.Name(), i, p.pass.pipelines.Name())
		}
	}
	return nil
}

// placeByKind lays out the objects of some kinds, in that order.
func (p *drawPlan) placeByKind(l *objectList, sorted []*kind) {
	objects := 0
	p.elements = 0
	for _, k := range sorted {
		k.nextObject = objects
		k.nextElement = p.elements
		objects += k.objects
		p.elements += k.elements
	}
	p.order = slices.Grow(p.order[:0], objects)[:objects]
	for i := range p.placed {
		placed := &p.placed[i]
		if placed.kind < 0 {
			continue
		}
		k := &p.kinds.list[placed.kind]
		if k.isOrdered {
			continue
		}
		p.order[k.nextObject] = int32(i)
		placed.element = uint32(k.nextElement)
		k.nextObject++
		if k.elements == k.objects { // which spares reading the object again
			k.nextElement++
		} else {
			k.nextElement += l.objects[i].copies
		}
	}
}

// placeByDepth lays out the rest, and adds their draws.
func (p *drawPlan) placeByDepth(l *objectList) {
	slices.SortFunc(p.ordered, func(i, j int32) int {
		a, b := &l.objects[i], &l.objects[j]
		return cmp.Or(cmp.Compare(b.depth, a.depth), cmp.Compare(a.serial, b.serial))
	})
	p.order = append(p.order, p.ordered...)
	for _, object := range p.ordered {
		placed := &p.placed[object]
		copies := l.objects[object].copies
		placed.element = uint32(p.elements)
		p.elements += copies
		p.addDraw(&p.kinds.list[placed.kind], object, copies)
	}
}

// addDraw draws some elements, from an object's on, which follow those of the last draw.
func (p *drawPlan) addDraw(k *kind, object int32, elements int) {
	if len(p.draws) > 0 && !k.isAlone {
		last := &p.draws[len(p.draws)-1]
		if last.kind == k || last.kind.mesh == k.mesh && last.kind.batch == k.batch {
			last.count += elements
			return
		}
	}
	p.draws = append(p.draws, plannedDraw{kind: k, first: int(p.placed[object].element), count: elements, object: object})
}

// joinDraws finds the neighbours that differ only in which vertices they draw.
func (p *drawPlan) joinDraws() {
	var head *plannedDraw
	for i := range p.draws {
		d := &p.draws[i]
		if head == nil || d.kind.isAlone || d.kind.batch != head.kind.batch || !d.kind.mesh.hasBuffersOf(head.kind.mesh) {
			head = d
			continue
		}
		head.joined++
		p.hasIndirect = true
	}
}

func (m *Mesh) hasBuffersOf(other *Mesh) bool {
	return m.Indices == other.Indices && m.IndexType == other.IndexType && slices.Equal(m.Vertices, other.Vertices)
}
