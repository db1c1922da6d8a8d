package materialsystem

import (
	"errors"
	"fmt"
	goreflect "reflect"

	"github.com/sinter/sinter/vulkan"
)

// Mesh says where the host keeps some vertices. It must not change while a
// [DrawList] has it. Meshes in the same buffers, at the same offsets, can share
// an indirect draw.
type Mesh struct {
	// Vertices has an element for each buffer of the passes' vertex layout. Leave the
	// list's own, and any other that is not read, zero.
	Vertices []MeshBuffer
	// Indices is zero for a mesh that has none.
	Indices   MeshBuffer
	IndexType vulkan.IndexType
	// First and Count are in indices, or in vertices if there are none.
	// VertexOffset is added to each index.
	First, Count, VertexOffset int
}

// MeshBuffer is a VkBuffer from some byte on.
type MeshBuffer struct{ Handle, Offset uint64 }

// Object is a mesh in a material, with what the template's shaders read of it.
type Object[T any] struct {
	Instance *Instance
	Mesh     *Mesh
	Data     T
	// Depth orders objects that blend: the greatest is drawn first, and equal ones
	// in the order that they were added.
	Depth float32
	// Mirrored draws it with [Pass.Mirrored].
	Mirrored bool
	// Copies is the number of GPU instances. The default is 1.
	Copies int
}

// ObjectID names an object of a list until it is removed or the list is cleared.
// After that, like the zero value, it names none.
type ObjectID struct {
	index  int
	serial uint64
}

// DrawListOptions adjust a [DrawList].
type DrawListOptions struct {
	// KeepOrder orders all objects as it does those that blend.
	KeepOrder bool
	// PushIsData says that push constants only ever hold an object's data, so that
	// even a material in the table gets a draw for each object if it reads them.
	PushIsData bool
}

// DrawList sorts objects and draws them with few commands, in any [Way] and any
// number of passes. It may be kept and edited, or cleared and filled in each frame.
// Either way it allocates nothing once warm. It is for one goroutine at a time.
//
// T is an object's data: a struct of numbers with a field "Row uint32" and perhaps
// "Copy int32", which the list fills in. It is an element of the vertex layout's
// PerInstance buffer. An object that is not in the table, or whose shaders read
// nothing from that buffer, has a draw of its own, with T as its push constants.
type DrawList[T any] struct {
	objectList
	data []T // by object
	// pushed is scratch.
	pushed T
}

// objectList is the part of a list that does not depend on the type of its data.
type objectList struct {
	device  *vulkan.Device // nil once it is closed
	options DrawListOptions
	element elementLayout
	// drawsIndirect says that the device can put many meshes in one command.
	drawsIndirect bool

	objects []listedObject
	removed []int // indices to use again
	cleared int   // the length of objects before the last Clear
	serial  uint64
	// edits counts the changes that plans must be made again for, and depthEdits
	// those that matter only where something blends.
	edits, depthEdits uint64
	changes           changeLog
	plans             []*drawPlan
}

// listedObject is an [Object] without its data. It is zero once removed.
type listedObject struct {
	instance *Instance
	mesh     *Mesh
	serial   uint64
	copies   int
	depth    float32
	mirrored bool
}

// NewDrawList returns an empty list, which the caller closes.
func NewDrawList[T any](device *vulkan.Device, options DrawListOptions) (*DrawList[T], error) {
	if device == nil {
		return nil, errors.New("draw list: the device is nil")
	}
	element, err := elementLayoutOf(goreflect.TypeFor[T]())
	if err != nil {
		return nil, fmt.Errorf("draw list of %v: %w", goreflect.TypeFor[T](), err)
	}
	return &DrawList[T]{objectList: objectList{
		device: device, options: options, element: element,
		drawsIndirect: device.Has("multiDrawIndirect") && device.Has("drawIndirectFirstInstance"),
	}}, nil
}

// Close releases the list's buffers. Frames in flight are not disturbed.
func (l *DrawList[T]) Close() {
	for _, plan := range l.plans {
		plan.close()
	}
	*l = DrawList[T]{}
}

// Len returns the number of objects.
func (l *DrawList[T]) Len() int { return len(l.objects) - len(l.removed) }

// Clear removes all objects. What has been recorded is not disturbed, even in the same frame.
func (l *DrawList[T]) Clear() {
	// The objects are left for Add to overwrite. Only those that it did not since the last time are let go.
	if len(l.objects) < l.cleared {
		clear(l.objects[len(l.objects):l.cleared])
	}
	l.cleared = len(l.objects)
	l.objects = l.objects[:0]
	l.data = l.data[:0]
	l.removed = l.removed[:0]
	l.edits++
}

// Add adds an object.
func (l *DrawList[T]) Add(o Object[T]) ObjectID {
	l.serial++
	l.edits++
	index := len(l.objects)
	if last := len(l.removed) - 1; last >= 0 {
		index = l.removed[last]
		l.removed = l.removed[:last]
	} else {
		l.objects = lengthen(l.objects)
		l.data = lengthen(l.data)
	}
	l.data[index] = o.Data
	l.objects[index].take(l.serial, o.Instance, o.Mesh, o.Copies, o.Depth, o.Mirrored)
	return ObjectID{index, l.serial}
}

// lengthen adds an element for the caller to fill.
func lengthen[E any](s []E) []E {
	if len(s) < cap(s) {
		return s[:len(s)+1]
	}
	var zero E
	return append(s, zero)
}

// take writes field by field, which is much quicker than copying a struct with pointers.
func (o *listedObject) take(serial uint64, instance *Instance, mesh *Mesh, copies int, depth float32, mirrored bool) {
	o.serial = serial
	o.instance = instance
	o.mesh = mesh
	o.copies = max(copies, 1)
	o.depth = depth
	o.mirrored = mirrored
}

func (l *objectList) has(id ObjectID) bool {
	return id.serial != 0 && id.index < len(l.objects) && l.objects[id.index].serial == id.serial
}

// Remove removes an object, if the list has it.
func (l *DrawList[T]) Remove(id ObjectID) {
	if !l.has(id) {
		return
	}
	l.objects[id.index] = listedObject{}
	l.removed = append(l.removed, id.index)
	l.edits++
}

// Set replaces an object, if the list has it. It keeps its place in the order given.
func (l *DrawList[T]) Set(id ObjectID, o Object[T]) {
	if !l.has(id) {
		return
	}
	listed := &l.objects[id.index]
	before := *listed
	listed.take(id.serial, o.Instance, o.Mesh, o.Copies, o.Depth, o.Mirrored)
	if before.depth != listed.depth {
		l.depthEdits++
	}
	if before.instance != listed.instance || before.mesh != listed.mesh || before.copies != listed.copies || before.mirrored != listed.mirrored {
		l.edits++
	}
	l.SetData(id, o.Data)
}

// SetData replaces an object's data, if the list has it. Nothing is sorted again,
// and only that object is uploaded.
func (l *DrawList[T]) SetData(id ObjectID, data T) {
	if !l.has(id) {
		return
	}
	l.data[id.index] = data
	l.changes.add(id.index, len(l.objects))
}
