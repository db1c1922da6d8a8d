package reflect_test

import (
	"testing"

	"github.com/sinter/sinter/internal/testkit/oracle"
	"github.com/sinter/sinter/reflect"
	"github.com/sinter/sinter/spirv"
)

func TestBuiltInsBetweenStages(t *testing.T) {
	heads := map[string]string{
		"vert": "#extension GL_ARB_shader_viewport_layer_array : require\n",
		"tesc": "layout(vertices = 3) out;",
		"tese": "layout(triangles) in;",
		"geom": "layout(triangles) in; layout(points, max_vertices = 1) out;",
		"mesh": "#extension GL_EXT_mesh_shader : require\nlayout(triangles, max_vertices = 3, max_primitives = 1) out;",
		"frag": "layout(location = 0) out float c;",
	}
	const position = "gl_Position = vec4(1);"
	for _, c := range []struct{ from, writes, to, reads, refusal string }{
		{"vert", position, "frag", "c = gl_PrimitiveID + gl_Layer + gl_ViewportIndex;", ""},
		{"geom", position, "frag", "c = gl_Layer + gl_ViewportIndex;", ""},
		{"geom", position, "frag", "c = gl_PrimitiveID;", "PrimitiveId"},
		{"geom", "gl_PrimitiveID = 1; gl_Layer = 1;", "frag", "c = gl_PrimitiveID + gl_Layer;", ""},
		{"geom", "gl_Position = vec4(gl_Layer);", "frag", "c = gl_Layer;", "Layer"},
		{"mesh", "gl_MeshPrimitivesEXT[0].gl_Layer = 1;", "frag", "c = gl_PrimitiveID;", "PrimitiveId"},
		{"mesh", "gl_MeshPrimitivesEXT[0].gl_PrimitiveID = 1;", "frag", "c = gl_PrimitiveID + gl_Layer;", ""},
		{"vert", position, "frag", "c = gl_ClipDistance[0];", "ClipDistance"},
		{"vert", "gl_ClipDistance[0] = 1;", "frag", "c = gl_CullDistance[0];", "CullDistance"},
		{"vert", "gl_ClipDistance[0] = 1;", "frag", "c = gl_ClipDistance[1];", "element 1 of the built-in ClipDistance"},
		{"vert", "gl_ClipDistance[0] = 1; gl_ClipDistance[1] = 1;", "frag", "c = gl_ClipDistance[0];", ""},
		{"vert", position, "geom", "gl_Position = gl_in[0].gl_Position + gl_PrimitiveIDIn;", ""},
		{"vert", position, "geom", "gl_PointSize = gl_in[1].gl_PointSize;", "PointSize"},
		{"vert", "gl_PointSize = 1;", "tesc", "gl_TessLevelOuter[0] = gl_in[0].gl_Position.x;", "Position"},
		{"vert", "", "tesc", "gl_TessLevelOuter[0] = gl_PrimitiveID;", ""},
		{"tesc", "gl_out[gl_InvocationID].gl_Position = vec4(1);", "tese", "gl_Position = gl_in[2].gl_Position;", ""},
		{"tesc", "gl_TessLevelOuter[0] = 1;", "tese", "gl_Position = vec4(gl_TessLevelOuter[0] + gl_TessLevelInner[0]);", "TessLevelInner"},
	} {
		t.Run(c.from+" "+c.to+" "+c.reads, func(t *testing.T) {
			stage := func(kind, body string) *reflect.EntryPoint {
				return entryOf(t, "s."+kind, heads[kind]+"void work() {"+body+"} void main() { work(); }", "--target-env", "vulkan1.2")
			}
			_, err := reflect.Merge(stage(c.from, c.writes), stage(c.to, c.reads))
			if c.refusal != "" {
				refused(t, err, c.refusal, "never writes")
			} else if err != nil {
				t.Error(err)
			}
		})
	}
}

func TestVendorsDescriptorTypes(t *testing.T) {
	images := of(t, oracle.Assemble(t, "images", spirv.Version1_4, `
		OpCapability Shader
		OpCapability Linkage
		OpCapability TextureSampleWeightedQCOM
		OpCapability TextureBlockMatchQCOM
		OpExtension "SPV_QCOM_image_processing"
		OpMemoryModel Logical GLSL450
		OpDecorate %weights WeightTextureQCOM
		OpDecorate %blocks BlockMatchTextureQCOM
		%float = OpTypeFloat 32
		%image = OpTypeImage %float 2D 0 0 0 1 Unknown
		%pointer = OpTypePointer UniformConstant %image
		%weights = OpVariable %pointer UniformConstant
		%blocks = OpVariable %pointer UniformConstant
		%plain = OpVariable %pointer UniformConstant`))
	same(t, lines(images.Resources, func(r *reflect.Resource) string { return r.Descriptor.String() }),
		"SAMPLE_WEIGHT_IMAGE_QCOM", "BLOCK_MATCH_IMAGE_QCOM", "SAMPLED_IMAGE")

	nv := entryOf(t, "nv.rgen", `#extension GL_NV_ray_tracing : require
		layout(binding = 0) uniform accelerationStructureNV scene; layout(location = 0) rayPayloadNV float hit;
		void main() { traceNV(scene, 0u, 1u, 0u, 0u, 0u, vec3(0), 0.0, vec3(1), 1.0, 0); }`)
	same(t, merged(t, nv), "0.0 ACCELERATION_STRUCTURE_NV x1 raygen read")
}
