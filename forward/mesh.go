package forward

import (
	"cmp"
	"fmt"
	"slices"
	"unsafe"

	"github.com/go-gl/mathgl/mgl32"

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

// Mesh is vertices on a device. It never changes, so goroutines may share it.
type Mesh struct {
	buffer            *vulkan.Buffer // the vertices, each optional input, and the indices
	inputs            inputSet
	inputOffsets      [optionalInputs]uint64
	indexOffset       uint64
	vertices, indices int
	centre            mgl32.Vec3
}

// NewMesh copies a mesh to a device. The caller closes it.
func NewMesh(device *vulkan.Device, desc MeshDesc) (*Mesh, error) {
	name := cmp.Or(desc.Name, "mesh")
	m := &Mesh{vertices: len(desc.Vertices), indices: len(desc.Indices)}
	if m.vertices == 0 {
		return nil, fmt.Errorf("%s: it has no vertices", name)
	}
	if m.indices > 0 && int(slices.Max(desc.Indices)) >= m.vertices {
		return nil, fmt.Errorf("%s: it has the index %d, and only %d vertices", name, slices.Max(desc.Indices), m.vertices)
	}
	parts := [][]byte{vulkan.Bytes(desc.Vertices)}
	end := uint64(len(parts[0]))
	optional := [optionalInputs][]byte{vulkan.Bytes(desc.Colors), vulkan.Bytes(desc.UV1), vulkan.Bytes(desc.Joints), vulkan.Bytes(desc.Weights)}
	for i, data := range optional {
		count := len(data) / optionalAttributes()[i].Format.Block().Bytes
		if count != 0 && count != m.vertices {
			field := [...]string{"Colors", "UV1", "Joints", "Weights"}[i]
			return nil, fmt.Errorf("%s: it has %d Vertices, but %d %s", name, m.vertices, count, field)
		}
		m.inputs[i] = count != 0
		m.inputOffsets[i] = end
		parts = append(parts, data)
		end += uint64(len(data))
	}
	m.indexOffset = end
	m.centre = centreOf(desc.Vertices)
	buffer, err := device.NewBuffer(vulkan.BufferDesc{
		Name: name, Usage: vulkan.VertexUsage | vulkan.IndexUsage,
		Data: slices.Concat(append(parts, vulkan.Bytes(desc.Indices))...),
	})
	if err != nil {
		return nil, err
	}
	m.buffer = buffer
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

func (m *Mesh) draw(commands *vulkan.Recorder, copies int) {
	buffer := m.buffer.Handle()
	commands.BindVertexBuffer(0, buffer, 0)
	for i, has := range m.inputs {
		if has {
			commands.BindVertexBuffer(1+i, buffer, m.inputOffsets[i])
		}
	}
	if m.indices == 0 {
		commands.Draw(m.vertices, copies, 0, 0)
		return
	}
	commands.BindIndexBuffer(buffer, m.indexOffset, vulkan.Index32)
	commands.DrawIndexed(m.indices, copies, 0, 0, 0)
}
