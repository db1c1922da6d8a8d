package reflect_test

import (
	"errors"
	"testing"

	"github.com/sinter/sinter/reflect"
)

// declaring returns a stage with some declarations and an empty main.
func declaring(t *testing.T, name, declarations string) *reflect.EntryPoint {
	t.Helper()
	return entryOf(t, name, declarations+"\nvoid main() {}", "--target-env", "vulkan1.2")
}

func TestMergeJoinsStages(t *testing.T) {
	t.Parallel()
	vertex := entryOf(t, "a.vert", `layout(set = 2, binding = 1) uniform U { vec4 a; };
	layout(binding = 4) uniform sampler2D maps[2];
	layout(push_constant) uniform P { vec4 p; };
	void main() { gl_Position = a + p + texture(maps[0], a.xy); }`)
	fragment := entryOf(t, "a.frag", `layout(set = 2, binding = 1) uniform U { vec4 a; vec2 b; };
	layout(binding = 4) uniform texture2D maps[5];
	layout(binding = 4) uniform sampler nearest;
	layout(push_constant) uniform P { vec4 p; };
	void main() { gl_FragDepth = a.x + p.x + texture(sampler2D(maps[0], nearest), b).x; }`)
	same(t, merged(t, fragment, vertex), "0.4 COMBINED_IMAGE_SAMPLER x5 vertex|fragment read", "1 empty",
		"2.1 UNIFORM_BUFFER x1 vertex|fragment read 24B", "push vertex|fragment 0+16")

	other := entryOf(t, "b.frag", `layout(set = 2, binding = 1) buffer S { float a; } store;
	layout(binding = 4, r32f) uniform image2D picture;
	void main() { store.a = imageLoad(picture, ivec2(0)).x; }`)
	_, err := reflect.Merge(vertex, other)
	refused(t, err, `set 2 binding 1 is both U (UNIFORM_BUFFER) in vertex "main" of a.vert and store (STORAGE_BUFFER) in fragment`,
		"set 0 binding 4 is both maps (COMBINED_IMAGE_SAMPLER)")
	_, err = reflect.Merge(fragment, other)
	refused(t, err, "cannot follow")
	_, err = reflect.LayoutOf(fragment, fragment)
	equal(t, "the error for stages of several pipelines", err, nil)
}

func TestInterfaceMatching(t *testing.T) {
	const at = "layout(location = 1) "
	for _, tc := range []struct{ name, out, in, want string }{
		{"interpolation and names may differ", at + "out vec2 a; layout(location = 5) out int spare;", at + "flat in vec2 b;", ""},
		{"a block and loose variables", at + "out B { mat2 a; float b; };", at + "in mat2 a; layout(location = 3) in float b;", ""},
		{"components", at + "out vec2 a; layout(location = 1, component = 2) out float b;", "layout(location = 1, component = 2) in float b;", ""},
		{"missing", at + "out vec2 a;", "layout(location = 2) in vec2 uv;", "input uv (vec2, location 2) has no output"},
		{"another type", at + "out vec2 a;", at + "flat in ivec2 b;", "input b (ivec2, location 1) does not match output a (vec2, location 1)"},
		{"too narrow", at + "out vec2 a;", at + "in vec3 b;", "does not match output a"},
		{"a scalar from a vector", at + "out vec2 a;", at + "in float b;", "does not match output a"},
		{"another length", at + "out float a[2];", at + "in float b[3];", "does not match output a (float[2]"},
		{"inside a matrix", at + "out mat2 a;", "layout(location = 2) in vec2 b;", "does not match output a (mat2"},
		{"another member", "struct S { vec2 x; vec2 y; }; " + at + "out S a[2];", "struct S { vec2 x; vec3 y; }; " + at + "in S b[2];", "their members must match"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			t.Parallel()
			_, err := reflect.Merge(declaring(t, "a.vert", tc.out), declaring(t, "a.frag", tc.in))
			if _, mismatch := errors.AsType[*reflect.InterfaceError](err); mismatch != (tc.want != "") || !mismatch && err != nil {
				t.Fatalf("the error is %v", err)
			} else if mismatch {
				refused(t, err, tc.want, "a.vert", "a.frag")
			}
		})
	}
}

func TestAWiderOutputNeedsMaintenance4(t *testing.T) {
	t.Parallel()
	layout, err := reflect.Merge(declaring(t, "a.vert", "layout(location = 0) out vec4 a;"), declaring(t, "a.frag", "layout(location = 0) in vec2 a;"))
	if err != nil {
		t.Fatal(err)
	}
	same(t, features(layout.Needs), "maintenance4")
}

func TestStagesWithArraysOfVertices(t *testing.T) {
	t.Parallel()
	vertex := declaring(t, "a.vert", "layout(location = 0) out vec2 a[2];")
	control := declaring(t, "a.tesc", `layout(vertices = 3) out; layout(location = 0) in vec2 a[][2];
	layout(location = 0) out B { vec3 x; dvec4 y; } b[]; layout(location = 3) patch out float c[2];`)
	evaluation := declaring(t, "a.tese", `layout(triangles) in; layout(location = 0) in B { vec3 x; dvec4 y; } b[];
	layout(location = 3) patch in float c[2]; layout(location = 0) out float d;`)
	geometry := declaring(t, "a.geom", "layout(triangles) in; layout(points, max_vertices = 1) out; layout(location = 0) in float d[];")
	same(t, variables(control.Inputs), "0+2 vec2[2] arrayed unused")
	same(t, variables(control.Outputs), "0+3 B arrayed unused", "3+2 float[2] patch unused")
	same(t, merged(t, geometry, vertex, evaluation, control))
	_, err := reflect.Merge(vertex, evaluation)
	refused(t, err, "cannot follow")
	_, err = reflect.Merge(vertex, control, declaring(t, "b.tese", "layout(triangles) in; layout(location = 3) in float c[][2];"))
	refused(t, err, "does not match output c (float[2], patch")
}

func TestMeshAndRayStages(t *testing.T) {
	t.Parallel()
	const meshes, rays = "#extension GL_EXT_mesh_shader : require\n", "#extension GL_EXT_ray_tracing : require\n"
	mesh := declaring(t, "a.mesh", meshes+`layout(local_size_x = 32) in; layout(triangles, max_vertices = 64, max_primitives = 9) out;
	layout(location = 0) out vec2 uv[]; layout(location = 1) perprimitiveEXT out vec4 tint[];`)
	equal(t, "the workgroup", mesh.WorkgroupSize, [3]uint32{32, 1, 1})
	same(t, merged(t, mesh, declaring(t, "a.frag", meshes+"layout(location = 0) in vec2 uv; layout(location = 1) perprimitiveEXT in vec4 tint;")))
	_, err := reflect.Merge(mesh, declaring(t, "b.frag", "layout(location = 1) in vec4 tint;"))
	refused(t, err, "per-primitive")

	var stages []*reflect.EntryPoint
	for _, name := range []string{"a.rgen", "a.rmiss", "b.rmiss", "a.rchit", "a.rcall"} {
		stages = append(stages, entryOf(t, name, rays+"layout(binding = 0) buffer B { uint n; }; void main() { n++; }", "--target-env", "vulkan1.2"))
	}
	same(t, merged(t, stages...), "0.0 STORAGE_BUFFER x1 raygen|closest_hit|miss|callable read-write 4B")
}

func TestAttributesOfEveryWidth(t *testing.T) {
	t.Parallel()
	same(t, attributes(t, declaring(t, "a.vert", requiring("EXT_shader_explicit_arithmetic_types")+`
	layout(location = 0) in f16vec3 a; layout(location = 1) in u16vec2 b; layout(location = 2, component = 3) in int c;
	layout(location = 3) in double d; layout(location = 3, component = 2) in double e;
	layout(location = 4) in dvec3 f[2]; layout(location = 8) in mat2 g[2]; layout(location = 12) in i64vec2 h;`)),
		"0 a R16G16B16_SFLOAT", "1 b R16G16_UINT", "2 c R32G32B32A32_SINT", "3 d R64G64_SFLOAT", "4 f R64G64B64_SFLOAT", "6 f R64G64B64_SFLOAT",
		"8 g R32G32_SFLOAT", "9 g R32G32_SFLOAT", "10 g R32G32_SFLOAT", "11 g R32G32_SFLOAT", "12 h R64G64_SINT")
}
