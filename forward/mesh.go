package forward

import (
	"cmp"
	"fmt"
	"slices"
	"unsafe"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinter/sinter/materialsystem"
	"github.com/sinter/sinter/shaders/scene"
	"github.com/sinter/sinter/vulkan"
)

// MeshDesc holds a mesh's vertices. All but Vertices may be left out; what is
// given has one element for each vertex.
type MeshDesc struct {
	Name     string
	Vertices []scene.Vertex
	// Indices default to the vertices in order.
	Indices []uint32
	// Colors are linear.
	Colors  [][4]float32
	UV1     [][2]float32
	Joints  [][4]uint16
	Weights [][4]float32
}

// The optional inputs follow the four of [scene.Vertex], each in a vertex buffer of its own.
const (
	firstOptionalLocation = scene.ColorLocation
	optionalInputs        = 4
	// instanceBuffer follows those.
	instanceBuffer = 1 + optionalInputs
)

func optionalAttributes() [optionalInputs]vulkan.VertexAttribute {
	return [...]vulkan.VertexAttribute{
		{Buffer: 1, Format: vulkan.RGBA32F, Semantic: scene.ColorSemantic},
		{Buffer: 2, Format: vulkan.RG32F, Semantic: scene.UV1Semantic},
		{Buffer: 3, Format: vulkan.RGBA16Uint, Semantic: scene.JointsSemantic},
		{Buffer: 4, Format: vulkan.RGBA32F, Semantic: scene.WeightsSemantic},
	}
}

// inputSet says which optional inputs a mesh has.
type inputSet [optionalInputs]bool

// VertexLayout describes a buffer of [scene.Vertex].
func VertexLayout() vulkan.VertexLayout { return inputSet{}.layout() }

func (has inputSet) layout() (layout vulkan.VertexLayout) {
	var v scene.Vertex
	layout.Buffers[0].Stride = uint32(unsafe.Sizeof(v))
	copy(layout.Attributes[:], []vulkan.VertexAttribute{
		{Format: vulkan.RGB32F, Offset: uint32(unsafe.Offsetof(v.Position))},
		{Format: vulkan.RGB32F, Offset: uint32(unsafe.Offsetof(v.Normal))},
		{Format: vulkan.RGBA32F, Offset: uint32(unsafe.Offsetof(v.Tangent))},
		{Format: vulkan.RG32F, Offset: uint32(unsafe.Offsetof(v.UV))},
	})
	for i, attribute := range optionalAttributes() {
		if has[i] {
			layout.Buffers[attribute.Buffer].Stride = uint32(attribute.Format.Block().Bytes)
			layout.Attributes[firstOptionalLocation+i] = attribute
		}
	}
	return layout
}

// WithInstances adds to a layout a buffer of [scene.Instance], from which the
// built-in templates draw in every way but the bound one.
func WithInstances(layout vulkan.VertexLayout, buffer uint32) vulkan.VertexLayout {
	var in scene.Instance
	const columnBytes = 16
	layout.Buffers[buffer] = vulkan.VertexBuffer{Stride: uint32(unsafe.Sizeof(in)), PerInstance: true}
	for column := range uint32(4) {
		layout.Attributes[scene.ModelLocation+column] = vulkan.VertexAttribute{Buffer: buffer, Format: vulkan.RGBA32F, Offset: column * columnBytes, Semantic: scene.ModelSemantic}
	}
	layout.Attributes[scene.RowLocation] = vulkan.VertexAttribute{Buffer: buffer, Format: vulkan.R32Uint, Offset: uint32(unsafe.Offsetof(in.Row)), Semantic: scene.RowSemantic}
	layout.Attributes[scene.CopyLocation] = vulkan.VertexAttribute{Buffer: buffer, Format: vulkan.R32Sint, Offset: uint32(unsafe.Offsetof(in.Copy)), Semantic: scene.CopySemantic}
	return layout
}

// Mesh is vertices on a device. It never changes, so goroutines may share it.
type Mesh struct {
	buffer *vulkan.Buffer // the vertices, each optional input, and the indices
	listed materialsystem.Mesh
	inputs inputSet
	centre mgl32.Vec3
}

// NewMesh copies a mesh to a device. The caller closes it.
func NewMesh(device *vulkan.Device, desc MeshDesc) (*Mesh, error) {
	name := cmp.Or(desc.Name, "mesh")
	m := new(Mesh)
	vertices, indices := len(desc.Vertices), len(desc.Indices)
	if vertices == 0 {
		return nil, fmt.Errorf("%s: it has no vertices", name)
	}
	if indices > 0 && int(slices.Max(desc.Indices)) >= vertices {
		return nil, fmt.Errorf("%s: it has the index %d, and only %d vertices", name, slices.Max(desc.Indices), vertices)
	}
	parts := [][]byte{vulkan.Bytes(desc.Vertices)}
	end := uint64(len(parts[0]))
	offsets := []uint64{0} // by vertex buffer
	optional := [optionalInputs][]byte{vulkan.Bytes(desc.Colors), vulkan.Bytes(desc.UV1), vulkan.Bytes(desc.Joints), vulkan.Bytes(desc.Weights)}
	for i, data := range optional {
		count := len(data) / optionalAttributes()[i].Format.Block().Bytes
		if count != 0 && count != vertices {
			field := [...]string{"Colors", "UV1", "Joints", "Weights"}[i]
			return nil, fmt.Errorf("%s: it has %d Vertices, but %d %s", name, vertices, count, field)
		}
		m.inputs[i] = count != 0
		offsets = append(offsets, end)
		parts = append(parts, data)
		end += uint64(len(data))
	}
	m.centre = centreOf(desc.Vertices)
	buffer, err := device.NewBuffer(vulkan.BufferDesc{
		Name: name, Usage: vulkan.VertexUsage | vulkan.IndexUsage,
		Data: slices.Concat(append(parts, vulkan.Bytes(desc.Indices))...),
	})
	if err != nil {
		return nil, err
	}
	m.buffer = buffer
	m.listed = materialsystem.Mesh{Vertices: make([]materialsystem.MeshBuffer, len(offsets)), Count: cmp.Or(indices, vertices), IndexType: vulkan.Index32}
	for i, offset := range offsets {
		if i == 0 || m.inputs[i-1] {
			m.listed.Vertices[i] = materialsystem.MeshBuffer{Handle: buffer.Handle(), Offset: offset}
		}
	}
	if indices > 0 {
		m.listed.Indices = materialsystem.MeshBuffer{Handle: buffer.Handle(), Offset: end}
	}
	return m, nil
}

// centreOf returns the middle of the box around some vertices.
func centreOf(vertices []scene.Vertex) mgl32.Vec3 {
	low := mgl32.Vec3(vertices[0].Position)
	high := low
	for i := range vertices {
		for axis, x := range vertices[i].Position {
			low[axis] = min(low[axis], x)
			high[axis] = max(high[axis], x)
		}
	}
	return low.Add(high).Mul(0.5)
}

// Close gives the mesh up. Frames in flight may still draw it.
func (m *Mesh) Close() { m.buffer.Close() }
