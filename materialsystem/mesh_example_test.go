package materialsystem_test

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/sinter/sinter/materialsystem"
	"github.com/sinter/sinter/shaders/scene"
	"github.com/sinter/sinter/vulkan"
)

func ExamplePassDesc_vertexColors() {
	var layout vulkan.VertexLayout // of the four attributes that every mesh has
	layout.Attributes[scene.ColorLocation] = vulkan.VertexAttribute{Format: vulkan.RGBA8, Offset: 48, Semantic: scene.ColorSemantic}
	_ = materialsystem.PassDesc{Name: scene.ForwardPass, Vertex: layout}
}

func ExampleInstance_Set_pose() {
	var (
		instance *materialsystem.Instance // of a material with sinter/morph and sinter/skin
		joints   []mgl32.Mat4
		weights  []float32
	)
	must(instance.Set(scene.SkinJoints, joints))    // each frame
	must(instance.Set(scene.MorphWeights, weights)) // each frame
}
