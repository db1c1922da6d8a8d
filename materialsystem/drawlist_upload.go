package materialsystem

import (
	"errors"
	"math/bits"
	"unsafe"

	"github.com/sinter/sinter/vulkan"
)

// sheet is a mapped buffer that holds a plan's elements, and after them its indirect
// commands. A plan has one for each frame in flight, and writes only where no frame reads.
// That takes no command, so a list can be recorded inside a render pass.
type sheet struct {
	buffer *vulkan.Buffer // nil until it is first written
	// start, commands and end are where the newest copy lies. Earlier ones of the same frame lie before it.
	start, commands, end uint64
	// plan is the number of the plan that it holds, or 0, and changes how many of the list's.
	plan, changes uint64
	// written and read are the last frames that did so.
	written, read uint64
}

// changeLog remembers which objects were last given new data, so that a sheet
// can catch up. One that is too far behind is quicker to write whole.
type changeLog struct {
	ring  []int32 // its length is a power of two
	count uint64
}

func (c *changeLog) add(object, objects int) {
	if len(c.ring) <= objects/4 { // objects have been added since the last change, so no sheet needs the old ring
		c.ring = make([]int32, 1<<bits.Len(uint(objects/4)))
	}
	*c.at(c.count) = int32(object)
	c.count++
}

func (c *changeLog) at(change uint64) *int32 { return &c.ring[change&uint64(len(c.ring)-1)] }

const (
	// commandStride suits commands with and without indices.
	commandStride  = int(unsafe.Sizeof(vulkan.DrawIndexedIndirectCommand{}))
	sheetAlignment = 16
	minSheetSize   = 4 << 10
)

func alignSheet(n uint64) uint64 { return (n + sheetAlignment - 1) &^ (sheetAlignment - 1) }

// upload makes the plan's current sheet hold the list as it is now.
func (l *DrawList[T]) upload(p *drawPlan) error {
	frame, completed := l.device.Frame()
	if frame <= completed {
		return errors.New("no frame is in progress; call the device's BeginFrame first")
	}
	s := p.current
	if s != nil && s.plan == p.number && s.changes == l.changes.count {
		s.read = frame
		return nil
	}
	var err error
	if s != nil && s.written == frame {
		err = l.writeAll(p, s, s.end)
	} else {
		s = p.idleSheet(completed)
		err = l.catchUp(p, s)
	}
	if err != nil {
		s.plan = 0
		return err
	}
	s.plan = p.number
	s.changes = l.changes.count
	s.written = frame
	s.read = frame
	p.current = s
	return nil
}

// idleSheet returns the most recent one that no frame in flight reads.
func (p *drawPlan) idleSheet(completed uint64) *sheet {
	var best *sheet
	for _, s := range p.sheets {
		if s.read <= completed && (best == nil || s.read > best.read) {
			best = s
		}
	}
	if best == nil {
		best = new(sheet)
		p.sheets = append(p.sheets, best)
	}
	return best
}

// catchUp writes what an idle sheet lacks.
func (l *DrawList[T]) catchUp(p *drawPlan, s *sheet) error {
	if s.plan != p.number || s.start != 0 || l.changes.count-s.changes > uint64(len(l.changes.ring)) {
		return l.writeAll(p, s, 0)
	}
	elements := l.elementsIn(p, s)
	for change := s.changes; change < l.changes.count; change++ {
		object := *l.changes.at(change)
		if int(object) < len(p.placed) && p.placed[object].kind >= 0 {
			l.writeObjects(p, elements, []int32{object})
		}
	}
	return s.buffer.Flush(0, s.commands)
}

// writeAll writes a whole copy from start on, or into a larger buffer.
func (l *DrawList[T]) writeAll(p *drawPlan, s *sheet, start uint64) error {
	elementBytes := alignSheet(uint64(p.elements) * uint64(l.element.size))
	size := elementBytes
	if p.hasIndirect {
		size += alignSheet(uint64(len(p.draws) * commandStride))
	}
	if s.buffer == nil || start+size > s.buffer.Size() {
		if err := s.grow(l.device, start+size); err != nil {
			return err
		}
		start = 0
	}
	s.start = start
	s.commands = start + elementBytes
	s.end = start + size
	l.writeObjects(p, l.elementsIn(p, s), p.order)
	if p.hasIndirect {
		p.writeCommands(s.buffer.Bytes()[s.commands:s.end])
	}
	return s.buffer.Flush(start, size)
}

func (s *sheet) grow(device *vulkan.Device, size uint64) error {
	buffer, err := device.NewBuffer(vulkan.BufferDesc{
		Name: "draw list", Size: max(size+size/2, minSheetSize), Usage: vulkan.VertexUsage | vulkan.IndirectUsage, Memory: vulkan.Mapped,
	})
	if err != nil {
		return err
	}
	s.close()
	s.buffer = buffer
	return nil
}

func (s *sheet) close() {
	if s.buffer != nil {
		s.buffer.Close()
	}
}

func (p *drawPlan) close() {
	for _, s := range p.sheets {
		s.close()
	}
}

func (l *DrawList[T]) elementsIn(p *drawPlan, s *sheet) []T {
	return unsafe.Slice((*T)(unsafe.Pointer(&s.buffer.Bytes()[s.start])), p.elements)
}

// writeObjects never reads the elements, which would be very slow on a GPU's mapped memory.
func (l *DrawList[T]) writeObjects(p *drawPlan, elements []T, objects []int32) {
	hasCopies := p.elements != len(p.order)
	for _, object := range objects {
		placed := p.placed[object]
		copies := 1
		if hasCopies { // which otherwise spares a cache miss
			copies = l.objects[object].copies
		}
		for number := range copies {
			to := &elements[int(placed.element)+number]
			*to = l.data[object]
			l.element.fill(unsafe.Pointer(to), placed.row, number)
		}
	}
}

func (p *drawPlan) writeCommands(to []byte) {
	for i, d := range p.draws {
		slot := to[i*commandStride:][:commandStride]
		m := d.kind.mesh
		if m.Indices.Handle == 0 {
			*(*vulkan.DrawIndirectCommand)(unsafe.Pointer(&slot[0])) = vulkan.DrawIndirectCommand{
				VertexCount: uint32(m.Count), InstanceCount: uint32(d.count), FirstVertex: uint32(m.First), FirstInstance: uint32(d.first),
			}
			continue
		}
		*(*vulkan.DrawIndexedIndirectCommand)(unsafe.Pointer(&slot[0])) = vulkan.DrawIndexedIndirectCommand{
			IndexCount: uint32(m.Count), InstanceCount: uint32(d.count), FirstIndex: uint32(m.First),
			VertexOffset: int32(m.VertexOffset), FirstInstance: uint32(d.first),
		}
	}
}
