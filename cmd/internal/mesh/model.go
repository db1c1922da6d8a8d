package mesh

import (
	"io/fs"
	"math"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinter/sinter/internal/gltffile"
	"github.com/sinter/sinter/shaders/scene"
	"github.com/sinter/sinter/vulkan/state"
)

// Model is the default scene of a glTF file, in its rest pose.
type Model struct {
	Name  string
	Parts []Part
	// Camera is the first of the file's that the scene has, or nil.
	Camera *Camera
	// Lights holds the slots of a frame that each light takes.
	Lights [][]scene.Light
	Bounds Bounds
	// Files are those that the meshes were read from.
	Files []string
}

// NoMaterial is the material of a part that names none.
const NoMaterial = gltffile.None

// Part is one primitive of one node. Nodes with the same mesh share a Primitive.
type Part struct {
	*Primitive
	World mgl32.Mat4
	// Joints take the mesh to its pose, before World. A rigid part has none.
	Joints []mgl32.Mat4
	// Weights has one for each of Targets, or none if they are all zero.
	Weights []float32
}

// Primitive is a mesh with what glTF says of it.
type Primitive struct {
	Mesh *Mesh
	// Topology is Triangles, Lines or Points. Strips, loops and fans are unrolled.
	Topology   state.Topology
	HasNormals bool
	// Material is an index into the file's, or NoMaterial.
	Material int
	Targets  []Target
	bounds   Bounds
}

// Target is a morph target: what it adds to each vertex. Any list may be empty.
type Target struct{ Positions, Normals, Tangents [][3]float32 }

// Camera is a glTF camera, which looks down its -z.
type Camera struct {
	gltffile.Camera
	// World has no scale.
	World mgl32.Mat4
}

// Bounds is a box along the axes.
type Bounds struct{ Low, High mgl32.Vec3 }

func emptyBounds() Bounds {
	const most = math.MaxFloat32
	return Bounds{mgl32.Vec3{most, most, most}, mgl32.Vec3{-most, -most, -most}}
}

// add leaves out a point that is not finite, which a GPU does not draw either.
func (b *Bounds) add(point mgl32.Vec3) {
	sum := float64(point[0] + point[1] + point[2])
	if math.IsNaN(sum) || math.IsInf(sum, 0) {
		return
	}
	for axis, x := range point {
		b.Low[axis] = min(b.Low[axis], x)
		b.High[axis] = max(b.High[axis], x)
	}
}

// Centre returns the middle of the box.
func (b Bounds) Centre() mgl32.Vec3 { return b.Low.Add(b.High).Mul(0.5) }

// Size returns the box's extent along each axis.
func (b Bounds) Size() mgl32.Vec3 { return b.High.Sub(b.Low) }

// Moved returns the box around b under a transform.
func (b Bounds) Moved(by mgl32.Mat4) Bounds {
	moved := emptyBounds()
	moved.addMoved(b, by)
	return moved
}

func (b *Bounds) addMoved(other Bounds, by mgl32.Mat4) {
	ends := [2]mgl32.Vec3{other.Low, other.High}
	for i := range 8 {
		b.add(mgl32.TransformCoordinate(mgl32.Vec3{ends[i&1][0], ends[i>>1&1][1], ends[i>>2][2]}, by))
	}
}

// modelReader turns one file into a Model.
type modelReader struct {
	*gltffile.Reader
	model Model
	// worlds holds each node's transform to the world.
	worlds []mgl32.Mat4
	// meshes and skins hold what has been read, by index.
	meshes      map[int][]*Primitive
	skins       map[int][]mgl32.Mat4
	firstCamera int
	// numbers counts what has been read and posed, against maxNumbers.
	numbers int
}

// ReadModel reads the default scene of a .gltf or .glb file.
func ReadModel(fsys fs.FS, name string) (*Model, error) {
	file, err := gltffile.Open(fsys, name)
	if err != nil {
		return nil, err
	}
	r := &modelReader{
		Reader: file, model: Model{Name: name, Bounds: emptyBounds(), Files: []string{name}},
		meshes: map[int][]*Primitive{}, skins: map[int][]mgl32.Mat4{},
	}
	err = r.checkExtensions()
	if err != nil {
		return nil, err
	}
	err = r.readScene()
	if err != nil {
		return nil, err
	}
	if len(r.model.Parts) == 0 || r.model.Bounds.Size().X() < 0 {
		return nil, r.Errorf("", "its scene has nothing to draw; to see one of its materials, name that as FILE#NAME")
	}
	for _, buffer := range r.Buffers {
		if !buffer.URI.IsFile() {
			continue
		}
		path, err := r.Path(buffer.URI, "")
		if err == nil {
			r.model.Files = append(r.model.Files, path)
		}
	}
	return &r.model, nil
}

// checkExtensions leaves those of materials and textures to their loader.
func (r *modelReader) checkExtensions() error {
	for _, name := range r.ExtensionsRequired {
		switch {
		case name == "KHR_mesh_quantization" || name == "KHR_lights_punctual":
		case strings.Contains(name, "_materials_") || strings.Contains(name, "_texture_"):
		case strings.HasSuffix(name, "_compression"):
			return r.Errorf("extensionsRequired", "its meshes are compressed with %s, which the viewer does not decode; export it without that, or name one of its materials as FILE#NAME", name)
		default:
			return r.Errorf("extensionsRequired", "it needs %.64s, which the viewer lacks", name)
		}
	}
	return nil
}

func (r *modelReader) readScene() error {
	roots := r.placeNodes()
	if len(r.Scenes) > 0 {
		roots = r.Scenes[max(r.Scene, 0)].Nodes
	}
	for _, index := range r.descend(roots) {
		node := &r.Nodes[index]
		r.addCamera(node.Camera, r.worlds[index])
		if node.Light() != gltffile.None {
			r.model.Lights = append(r.model.Lights, slotsOf(r.Lights()[node.Light()], r.worlds[index]))
		}
		if node.Mesh == gltffile.None {
			continue
		}
		err := r.addParts(index)
		if err != nil {
			return err
		}
	}
	return nil
}

// descend lists some nodes and all below them, each once and after its parent.
func (r *modelReader) descend(roots []int) (nodes []int) {
	seen := make([]bool, len(r.Nodes))
	waiting := slices.Clone(roots)
	for i := 0; i < len(waiting); i++ {
		index := waiting[i]
		if !seen[index] {
			seen[index] = true
			nodes = append(nodes, index)
			waiting = append(waiting, r.Nodes[index].Children...)
		}
	}
	return nodes
}

// placeNodes fills in worlds, also outside the scene, where a skin's joints may
// be. It returns the nodes that have no parent.
func (r *modelReader) placeNodes() (roots []int) {
	isChild := make([]bool, len(r.Nodes))
	r.worlds = make([]mgl32.Mat4, len(r.Nodes))
	for i := range r.Nodes {
		r.worlds[i] = transformOf(&r.Nodes[i])
		for _, child := range r.Nodes[i].Children {
			isChild[child] = true
		}
	}
	for i := range r.Nodes {
		if !isChild[i] {
			roots = append(roots, i)
		}
	}
	for _, parent := range r.descend(roots) {
		for _, child := range r.Nodes[parent].Children {
			r.worlds[child] = r.worlds[parent].Mul4(r.worlds[child])
		}
	}
	return roots
}

func transformOf(node *gltffile.Node) mgl32.Mat4 {
	if node.Matrix != nil {
		return *node.Matrix
	}
	rotation := mgl32.Vec4(node.Rotation).Quat().Normalize().Mat4()
	return mgl32.Translate3D(mgl32.Vec3(node.Translation).Elem()).Mul4(rotation).Mul4(mgl32.Scale3D(mgl32.Vec3(node.Scale).Elem()))
}

func (r *modelReader) addCamera(index int, world mgl32.Mat4) {
	if index == gltffile.None || r.model.Camera != nil && index >= r.firstCamera {
		return
	}
	camera := r.Cameras[index]
	if camera.Perspective == nil && camera.Orthographic == nil {
		return
	}
	back := world.Col(2).Vec3().Normalize()
	right := world.Col(1).Vec3().Cross(back).Normalize()
	r.firstCamera = index
	r.model.Camera = &Camera{camera, mgl32.Mat4FromCols(right.Vec4(0), back.Cross(right).Vec4(0), back.Vec4(0), world.Col(3))}
}

func slotsOf(light gltffile.Light, world mgl32.Mat4) []scene.Light {
	color := mgl32.Vec3(light.Color).Mul(light.Intensity)
	position := world.Col(3).Vec3()
	back := world.Col(2).Vec3().Normalize()
	switch light.Type {
	case "directional":
		return []scene.Light{{Vector: back, Color: color}}
	case "point":
		return []scene.Light{{Kind: scene.Point, Vector: position, Color: color, Range: light.Range}}
	}
	return scene.Spot{
		Position: position, Direction: back.Mul(-1), Color: color, Range: light.Range,
		InnerAngle: light.Spot.InnerConeAngle, OuterAngle: light.Spot.OuterConeAngle,
	}.Lights()
}
