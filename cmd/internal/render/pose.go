package render

import (
	"errors"

	"github.com/sinter/sinter/cmd/internal/mesh"
	"github.com/sinter/sinter/shaders/scene"
)

// pose gives an instance a part's joints and morph targets.
func pose(m Material, part *mesh.Part) error {
	var err error
	if part.Joints != nil {
		err = m.Set(scene.SkinJoints, part.Joints)
	}
	if part.Weights == nil {
		return err
	}
	// The pose is still, so the targets that it does not use need not be uploaded.
	var weights []float32
	var deltas []scene.MorphDelta
	count := len(part.Mesh.Vertices)
	for i, weight := range part.Weights {
		if weight != 0 {
			weights = append(weights, weight)
			deltas = append(deltas, deltasOf(part.Targets[i], count)...)
		}
	}
	if weights == nil {
		return err
	}
	return errors.Join(err, m.Set(scene.MorphDeltas, deltas), m.Set(scene.MorphWeights, weights), m.Set(scene.MorphVertexCount, count))
}

func deltasOf(target mesh.Target, vertices int) []scene.MorphDelta {
	deltas := make([]scene.MorphDelta, vertices)
	for i, move := range target.Positions {
		deltas[i].Position = move
	}
	for i, turn := range target.Normals {
		deltas[i].Normal = turn
	}
	for i, turn := range target.Tangents {
		deltas[i].Tangent = turn
	}
	return deltas
}
