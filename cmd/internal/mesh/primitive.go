package mesh

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sinter/sinter/internal/gltffile"
	"github.com/sinter/sinter/shaders/scene"
	"github.com/sinter/sinter/vulkan/state"
)

// maxNumbers limits what a model holds once it is unpacked, since many primitives
// may read one accessor, and many nodes pose one mesh. It is a gibibyte of floats.
const maxNumbers = 1 << 28

func (r *modelReader) spend(numbers int, at string) error {
	r.numbers += numbers
	if r.numbers > maxNumbers {
		return r.Errorf(at, "with it the scene's meshes are over the limit of %d numbers", maxNumbers)
	}
	return nil
}

// admit checks an accessor before it is read.
func (r *modelReader) admit(accessor int, at string, types ...string) error {
	a := &r.Accessors[accessor]
	if !slices.Contains(types, a.Type) {
		return r.Errorf(at, "accessors[%d] is a %s, and must be a %s", accessor, a.Type, strings.Join(types, " or a "))
	}
	return r.spend(min(a.Count, maxNumbers+1)*a.Components(), at)
}

func (r *modelReader) floats(accessor int, at string, types ...string) ([]float32, error) {
	err := r.admit(accessor, at, types...)
	if err != nil {
		return nil, err
	}
	return r.Floats(accessor)
}

func (r *modelReader) readMesh(index int) ([]*Primitive, error) {
	primitives, isKnown := r.meshes[index]
	if isKnown {
		return primitives, nil
	}
	for i := range r.Meshes[index].Primitives {
		at := gltffile.At(gltffile.At("meshes", index)+".primitives", i)
		primitive, err := r.readPrimitive(&r.Meshes[index].Primitives[i], at)
		if err != nil {
			return nil, err
		}
		if primitive != nil {
			primitives = append(primitives, primitive)
		}
	}
	r.meshes[index] = primitives
	return primitives, nil
}

// readPrimitive returns nil for one with nothing to draw.
func (r *modelReader) readPrimitive(p *gltffile.Primitive, at string) (*Primitive, error) {
	positions, hasPositions := p.Attributes["POSITION"]
	if !hasPositions {
		return nil, nil
	}
	if p.Extensions.Draco != nil && r.Accessors[positions].BufferView == gltffile.None {
		return nil, r.Errorf(at, "it is compressed with KHR_draco_mesh_compression, which the viewer does not decode")
	}
	a := &attributes{reader: r, named: p.Attributes, at: at + ".attributes", count: r.Accessors[positions].Count}
	_, hasNormals := p.Attributes["NORMAL"]
	primitive := &Primitive{Mesh: a.mesh(), Material: p.Material, HasNormals: hasNormals, bounds: emptyBounds()}
	for i, target := range p.Targets {
		a.named = target
		a.at = gltffile.At(at+".targets", i)
		primitive.Targets = append(primitive.Targets, Target{a.vectors("POSITION"), a.vectors("NORMAL"), a.vectors("TANGENT")})
	}
	if a.err != nil {
		return nil, a.err
	}
	indices, err := r.readIndices(p.Indices, a.count, at+".indices")
	if err != nil {
		return nil, err
	}
	if p.Mode < gltffile.Points || p.Mode > gltffile.TriangleFan {
		return nil, r.Errorf(at+".mode", "it is %d; want 0 to 6", p.Mode)
	}
	primitive.Mesh.Name = r.Name + " " + at
	primitive.Topology, primitive.Mesh.Indices = unroll(p.Mode, indices)
	if len(primitive.Mesh.Indices) == 0 {
		return nil, nil
	}
	for _, index := range indices { // primitives often share more vertices than each draws
		primitive.bounds.add(primitive.Mesh.Vertices[index].Position)
	}
	return primitive, nil
}

func (r *modelReader) readIndices(accessor, vertices int, at string) ([]uint32, error) {
	if accessor == gltffile.None {
		indices := make([]uint32, vertices)
		for i := range indices {
			indices[i] = uint32(i)
		}
		return indices, nil
	}
	err := r.admit(accessor, at, "SCALAR")
	if err != nil {
		return nil, err
	}
	indices, err := r.Uints(accessor)
	if err == nil && len(indices) > 0 && int(slices.Max(indices)) >= vertices {
		return nil, r.Errorf(at, "there is no vertex %d; the primitive has %d", slices.Max(indices), vertices)
	}
	return indices, err
}

// unroll turns a primitive's indices into a plain list, less any that are left over.
func unroll(mode int, in []uint32) (topology state.Topology, out []uint32) {
	switch mode {
	case gltffile.Points:
		return state.Points, in
	case gltffile.Lines:
		return state.Lines, in[:len(in)/2*2]
	case gltffile.Triangles:
		return state.Triangles, in[:len(in)/3*3]
	case gltffile.LineStrip, gltffile.LineLoop:
		for i := 1; i < len(in); i++ {
			out = append(out, in[i-1], in[i])
		}
		if mode == gltffile.LineLoop && len(in) > 2 {
			out = append(out, in[len(in)-1], in[0])
		}
		return state.Lines, out
	}
	for i := range len(in) - 2 {
		if mode == gltffile.TriangleFan {
			out = append(out, in[i+1], in[i+2], in[0])
		} else {
			out = append(out, in[i], in[i+1+i%2], in[i+2-i%2])
		}
	}
	return state.Triangles, out
}

// attributes reads those of a primitive or of a morph target. After a fault it
// reads no more, and err holds the fault.
type attributes struct {
	reader *modelReader
	named  map[string]int
	at     string
	count  int
	err    error
}

// read returns nil for an attribute that is absent.
func (a *attributes) read(name string, types ...string) (values []float32) {
	accessor, isPresent := a.named[name]
	if !isPresent || a.err != nil {
		return nil
	}
	r := a.reader
	at := a.at + "." + name
	count := r.Accessors[accessor].Count
	if count != a.count {
		a.err = r.Errorf(at, "it has %d elements, for %d positions", count, a.count)
		return nil
	}
	values, a.err = r.floats(accessor, at, types...)
	return values
}

// grouped cuts numbers into vectors.
func grouped[V [2]float32 | [3]float32 | [4]float32](values []float32) (vectors []V) {
	var v V
	for part := range slices.Chunk(values, len(v)) {
		vectors = append(vectors, V(part))
	}
	return vectors
}

func (a *attributes) vectors(name string) [][3]float32 {
	return grouped[[3]float32](a.read(name, "VEC3"))
}

func (a *attributes) mesh() *Mesh {
	positions := a.read("POSITION", "VEC3")
	normals := a.read("NORMAL", "VEC3")
	uvs := a.read("TEXCOORD_0", "VEC2")
	var tangents []float32
	if normals != nil { // glTF ignores tangents that come without
		tangents = a.read("TANGENT", "VEC4")
	}
	const numbersInAVertex = 12
	a.err = cmp.Or(a.err, a.reader.spend(len(positions)/3*numbersInAVertex, a.at))
	if a.err != nil {
		return nil
	}
	m := &Mesh{Vertices: make([]scene.Vertex, a.count), Colors: a.colors(), UV1: grouped[[2]float32](a.read("TEXCOORD_1", "VEC2"))}
	for i := range m.Vertices {
		v := &m.Vertices[i]
		fill(v.Position[:], positions, i)
		fill(v.Normal[:], normals, i)
		fill(v.Tangent[:], tangents, i)
		fill(v.UV[:], uvs, i)
	}
	m.Joints, m.Weights = a.influences()
	return m
}

// fill copies one element of an attribute, if that is present.
func fill(to, attribute []float32, element int) {
	if attribute != nil {
		copy(to, attribute[element*len(to):])
	}
}

func (a *attributes) colors() (colors [][4]float32) {
	values := a.read("COLOR_0", "VEC3", "VEC4")
	if len(values) == 4*a.count {
		return grouped[[4]float32](values)
	}
	for rgb := range slices.Chunk(values, 3) {
		colors = append(colors, [4]float32{rgb[0], rgb[1], rgb[2], 1})
	}
	return colors
}

// influences returns the four joints that weigh most on each vertex.
func (a *attributes) influences() (joints [][4]uint16, weights [][4]float32) {
	for set := 0; ; set++ {
		setJoints := a.read(fmt.Sprint("JOINTS_", set), "VEC4")
		setWeights := a.read(fmt.Sprint("WEIGHTS_", set), "VEC4")
		if setJoints == nil || setWeights == nil {
			break
		}
		if set == 0 {
			joints = make([][4]uint16, a.count)
			weights = make([][4]float32, a.count)
		}
		for i, weight := range setWeights {
			kept := weights[i/4][:]
			lightest := slices.Index(kept, slices.Min(kept))
			if weight > kept[lightest] {
				kept[lightest] = weight
				joints[i/4][lightest] = uint16(setJoints[i])
			}
		}
	}
	for i, w := range weights {
		sum := w[0] + w[1] + w[2] + w[3]
		if sum > 0 {
			weights[i] = [4]float32{w[0] / sum, w[1] / sum, w[2] / sum, w[3] / sum}
		}
	}
	return joints, weights
}
