package mesh_test

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinter/sinter/cmd/internal/mesh"
	"github.com/sinter/sinter/vulkan/state"
)

// readModel reads a file with some more members, whose accessors are these.
//
//	0  four corners of the unit square, as normalised shorts with a stride
//	1  four colours, as normalised bytes with no alpha
//	2  moves of the corners: the third goes up by 2, sparsely
//	3  joints: 1 and 0     4  weights: 3 and 1, not normalised     5  the indices 0, 1 and 9
func readModel(members string) (*mesh.Model, error) {
	data, _ := binary.Append(nil, binary.LittleEndian, struct {
		Corners         [4][4]int16
		Colors          [4][4]uint8
		Joints, Weights [4][4]uint8
		Move            [3]float32
		Bytes           [4]uint8
	}{
		Corners: [4][4]int16{{}, {32767}, {0, 32767}, {32767, 32767}}, Colors: [4][4]uint8{{255, 0, 51}},
		Joints: [4][4]uint8{{1}, {1}, {1}, {1}}, Weights: [4][4]uint8{{3, 1}, {3, 1}, {3, 1}, {3, 1}},
		Move: [3]float32{0, 2, 0}, Bytes: [4]uint8{2, 0, 1, 9},
	})
	text := `{"asset": {"version": "2.0"}, "buffers": [{"uri": "m.bin", "byteLength": 96}],
		"bufferViews": [{"buffer": 0, "byteLength": 32, "byteStride": 8}, {"buffer": 0, "byteOffset": 32, "byteLength": 48, "byteStride": 4},
			{"buffer": 0, "byteOffset": 80, "byteLength": 16}],
		"accessors": [
			{"bufferView": 0, "componentType": 5122, "normalized": true, "count": 4, "type": "VEC3"},
			{"bufferView": 1, "componentType": 5121, "normalized": true, "count": 4, "type": "VEC3"},
			{"componentType": 5126, "count": 4, "type": "VEC3",
				"sparse": {"count": 1, "indices": {"bufferView": 2, "byteOffset": 12, "componentType": 5121}, "values": {"bufferView": 2}}},
			{"bufferView": 1, "byteOffset": 16, "componentType": 5121, "count": 4, "type": "VEC4"},
			{"bufferView": 1, "byteOffset": 32, "componentType": 5121, "normalized": true, "count": 4, "type": "VEC4"},
			{"bufferView": 2, "byteOffset": 13, "componentType": 5121, "count": 3, "type": "SCALAR"}], ` + members + `}`
	return mesh.ReadModel(fstest.MapFS{"m.gltf": {Data: []byte(text)}, "m.bin": {Data: data}}, "m.gltf")
}

func primitive(members string) string {
	return `"nodes": [{"mesh": 0}], "meshes": [{"primitives": [{` + members + `}]}]`
}

func mustRead(t *testing.T, members string) *mesh.Model {
	t.Helper()
	model, err := readModel(members)
	if err != nil {
		t.Fatal(err)
	}
	return model
}

func expectBounds(t *testing.T, model *mesh.Model, low, high mgl32.Vec3) {
	t.Helper()
	if model.Bounds.Low.Sub(low).Len()+model.Bounds.High.Sub(high).Len() > 1e-4 {
		t.Errorf("the bounds are %v, want %v to %v", model.Bounds, low, high)
	}
}

func TestEveryModeBecomesAList(t *testing.T) {
	for mode, want := range []struct {
		topology state.Topology
		indices  []uint32
	}{
		{state.Points, []uint32{0, 1, 2, 3}},
		{state.Lines, []uint32{0, 1, 2, 3}},
		{state.Lines, []uint32{0, 1, 1, 2, 2, 3, 3, 0}},
		{state.Lines, []uint32{0, 1, 1, 2, 2, 3}},
		{state.Triangles, []uint32{0, 1, 2}},
		{state.Triangles, []uint32{0, 1, 2, 1, 3, 2}},
		{state.Triangles, []uint32{1, 2, 0, 2, 3, 0}},
	} {
		part := mustRead(t, primitive(fmt.Sprintf(`"attributes": {"POSITION": 0, "COLOR_0": 1}, "mode": %d`, mode))).Parts[0]
		if part.Topology != want.topology || !slices.Equal(part.Mesh.Indices, want.indices) {
			t.Errorf("mode %d gives %v %v, want %v", mode, part.Topology, part.Mesh.Indices, want)
		}
		if part.Mesh.Colors[0] != [4]float32{1, 0, 0.2, 1} || part.Mesh.Vertices[3].Position != [3]float32{1, 1, 0} || part.Material != mesh.NoMaterial {
			t.Errorf("mode %d gives %+v", mode, part.Mesh)
		}
	}
}

func TestTheDefaultSceneIsPlacedByItsTree(t *testing.T) {
	model := mustRead(t, `"scene": 1, "scenes": [{"nodes": [4]}, {"nodes": [0, 3, 0]}],
		"nodes": [{"children": [1, 2], "translation": [10, 0, 0], "scale": [2, 2, 2]},
			{"mesh": 0, "rotation": [0, 0, 0.7071068, 0.7071068]}, {"camera": 0, "translation": [0, 0, 3]}, {"camera": 1}, {"mesh": 0}],
		"cameras": [{"name": "first", "perspective": {"yfov": 1, "znear": 1}}, {"perspective": {"yfov": 1, "znear": 1}}],
		"meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "mode": 5}]}]`)
	expectBounds(t, model, mgl32.Vec3{8, 0, 0}, mgl32.Vec3{10, 2, 0})
	if len(model.Parts) != 1 || model.Camera.Name != "first" || model.Camera.World != mgl32.Translate3D(10, 0, 6) {
		t.Errorf("got %d parts and the camera %+v", len(model.Parts), model.Camera)
	}
	if !slices.Equal(model.Files, []string{"m.gltf", "m.bin"}) {
		t.Errorf("it was read from %v", model.Files)
	}
}

const skinned = `"meshes": [{"weights": [1], "primitives": [
	{"attributes": {"POSITION": 0, "JOINTS_0": 3, "WEIGHTS_0": 4}, "targets": [{"POSITION": 2}], "mode": 5}]}],
	"nodes": [{"mesh": 0, "skin": 0, "weights": [0.5], "translation": [99, 0, 0], "scale": [1, 1, -1]}, {}, {"translation": [4, 0, 0]}]`

func TestBoundsFollowTheMorphAndThenTheSkin(t *testing.T) {
	model := mustRead(t, skinned+`, "skins": [{"joints": [1, 2]}]`)
	expectBounds(t, model, mgl32.Vec3{3, 0, 0}, mgl32.Vec3{4, 2, 0})
	if model.Parts[0].World.Det() >= 0 {
		t.Error("the node mirrors, and the part does not")
	}
}

func TestFaultsNameTheirPlace(t *testing.T) {
	const plain = `"attributes": {"POSITION": 0}`
	for want, members := range map[string]string{
		"primitives[0].indices: there is no vertex 9": primitive(plain + `, "indices": 5`),
		"primitives[0].mode: it is 7":                 primitive(plain + `, "mode": 7`),
		"attributes.NORMAL: it has 3 elements":        primitive(`"attributes": {"POSITION": 0, "NORMAL": 5}`),
		"attributes.POSITION: accessors[3] is a VEC4": primitive(`"attributes": {"POSITION": 3}`),
		"KHR_draco_mesh_compression":                  primitive(`"attributes": {"POSITION": 2}, "extensions": {"KHR_draco_mesh_compression": {}}`),
		"EXT_meshopt_compression":                     primitive(plain) + `, "extensionsRequired": ["EXT_meshopt_compression"]`,
		"it needs ACME_hair":                          primitive(plain) + `, "extensionsRequired": ["ACME_hair"]`,
		"nodes[0]: its mesh uses joint 1":             skinned + `, "skins": [{"joints": [1]}]`,
		"nothing to draw":                             `"nodes": [{}]`,
	} {
		_, err := readModel(members)
		if err == nil || !strings.HasPrefix(err.Error(), "m.gltf: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error that says %q", err, want)
		}
	}
}
