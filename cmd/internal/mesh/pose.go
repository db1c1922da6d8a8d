package mesh

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinter/sinter/internal/gltffile"
)

// addParts adds the primitives of a node's mesh, as the node poses them.
func (r *modelReader) addParts(index int) error {
	node := &r.Nodes[index]
	at := gltffile.At("nodes", index)
	primitives, err := r.readMesh(node.Mesh)
	if err != nil {
		return err
	}
	weights := node.Weights
	if weights == nil {
		weights = r.Meshes[node.Mesh].Weights
	}
	for _, primitive := range primitives {
		part := Part{Primitive: primitive, World: r.worlds[index]}
		if len(primitive.Targets) > 0 && slices.ContainsFunc(weights, func(w float32) bool { return w != 0 }) {
			part.Weights = make([]float32, len(primitive.Targets))
			copy(part.Weights, weights)
		}
		if node.Skin != gltffile.None && len(primitive.Mesh.Joints) > 0 {
			err = r.skin(&part, node.Skin, at)
			if err != nil {
				return err
			}
		}
		err = r.addPart(part, at)
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *modelReader) skin(part *Part, skin int, at string) error {
	joints, err := r.readSkin(skin)
	if err != nil {
		return err
	}
	for _, used := range part.Mesh.Joints {
		last := int(slices.Max(used[:]))
		if last >= len(joints) {
			return r.Errorf(at, "its mesh uses joint %d, and its skin has %d", last, len(joints))
		}
	}
	// Joints lead to the world by themselves. The node only says which way triangles wind.
	isMirrored := part.World.Mat3().Det() < 0
	part.World = mgl32.Ident4()
	part.Joints = joints
	if isMirrored {
		part.World = mgl32.Scale3D(-1, 1, 1)
		part.Joints = make([]mgl32.Mat4, len(joints))
		for i, joint := range joints {
			part.Joints[i] = part.World.Mul4(joint)
		}
	}
	return r.spend(16*len(joints), at)
}

func (r *modelReader) readSkin(index int) ([]mgl32.Mat4, error) {
	joints, isKnown := r.skins[index]
	if isKnown {
		return joints, nil
	}
	skin := &r.Skins[index]
	joints = make([]mgl32.Mat4, len(skin.Joints))
	for i, node := range skin.Joints {
		joints[i] = r.worlds[node]
	}
	if skin.InverseBindMatrices != gltffile.None {
		at := gltffile.At("skins", index) + ".inverseBindMatrices"
		inverses, err := r.floats(skin.InverseBindMatrices, at, "MAT4")
		if err != nil {
			return nil, err
		}
		if len(inverses) < 16*len(joints) {
			return nil, r.Errorf(at, "there are %d, for %d joints", len(inverses)/16, len(joints))
		}
		for i := range joints {
			joints[i] = joints[i].Mul4(mgl32.Mat4(inverses[16*i:]))
		}
	}
	r.skins[index] = joints
	return joints, nil
}

// addPart adds a part, and grows the model's bounds around it.
func (r *modelReader) addPart(part Part, at string) error {
	bounds := part.bounds
	const numbersInAPart = 256 // with what a renderer keeps for it
	numbers := numbersInAPart
	isPosed := part.Joints != nil || part.Weights != nil
	if isPosed {
		numbers += len(part.Mesh.Vertices) * (4 + 9*len(part.Weights))
	}
	err := r.spend(numbers, at)
	if err != nil {
		return err
	}
	if isPosed {
		bounds = emptyBounds()
		for i := range part.Mesh.Vertices {
			bounds.add(part.posed(i))
		}
	}
	if bounds != emptyBounds() {
		r.model.Bounds.addMoved(bounds, part.World)
	}
	r.model.Parts = append(r.model.Parts, part)
	return nil
}

// posed returns where morphing and skinning put a vertex.
func (p *Part) posed(vertex int) mgl32.Vec3 {
	position := mgl32.Vec3(p.Mesh.Vertices[vertex].Position)
	for i, weight := range p.Weights {
		moves := p.Targets[i].Positions
		if moves != nil {
			position = position.Add(mgl32.Vec3(moves[vertex]).Mul(weight))
		}
	}
	if p.Joints == nil {
		return position
	}
	var sum mgl32.Vec4
	for i, joint := range p.Mesh.Joints[vertex] {
		sum = sum.Add(p.Joints[joint].Mul4x1(position.Vec4(1)).Mul(p.Mesh.Weights[vertex][i]))
	}
	return sum.Vec3().Mul(1 / sum.W())
}
