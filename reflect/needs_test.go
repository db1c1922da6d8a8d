package reflect_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/sinter/sinter/internal/testkit/oracle"
	"github.com/sinter/sinter/reflect"
)

// features lists the first feature that could meet each need.
func features(needs []reflect.Requirement) (names []string) {
	for _, need := range needs {
		if i := slices.IndexFunc(need.AnyOf, func(e reflect.Enabler) bool { return e.Feature != "" }); i >= 0 {
			names = append(names, need.AnyOf[i].Feature)
		}
	}
	return slices.Compact(sorted(names))
}

func requiring(extensions string) (text string) {
	for name := range strings.FieldsSeq(extensions) {
		text += "#extension GL_" + name + " : require\n"
	}
	return text
}

func TestFeatures(t *testing.T) {
	const wide = "EXT_shader_explicit_arithmetic_types "
	for _, tc := range []struct{ name, extensions, source, want string }{
		{"plain.frag", "", "layout(binding = 0) readonly buffer B { float x; }; void main() { gl_FragDepth = x; }", ""},
		{"stores.frag", "", "layout(binding = 0) buffer B { float x; }; void main() { x = 1; }", "fragmentStoresAndAtomics"},
		{"stores.vert", "", "layout(binding = 0) buffer B { double x; }; void main() { x = 1; }", "shaderFloat64 vertexPipelineStoresAndAtomics"},
		{"dual.frag", "", "layout(location = 0, index = 1) out vec4 c; void main() { c = vec4(gl_SampleID); }", "dualSrcBlend sampleRateShading"},
		{"stage.geom", "", "layout(points) in; layout(points, max_vertices = 1) out; void main() {}", "geometryShader"},
		{"stage.task", "EXT_mesh_shader", "void main() { EmitMeshTasksEXT(1, 1, 1); }", "taskShader"},
		{"stage.rgen", "EXT_ray_tracing", "void main() {}", "rayTracingPipeline"},
		{"zero.comp", "EXT_null_initializer", "shared uint n = {}; void main() { n++; }", "shaderZeroInitializeWorkgroupMemory"},
		{"clock.comp", "EXT_shader_realtime_clock", "shared uvec2 n; void main() { n = clockRealtime2x32EXT(); }", "shaderDeviceClock"},
		{"subgroup.comp", wide + "KHR_shader_subgroup_arithmetic EXT_shader_subgroup_extended_types_int64",
			"shared int64_t n; void main() { n = subgroupAdd(n); }", "shaderInt64 shaderSubgroupExtendedTypes"},
		{"subgroup32.comp", wide + "KHR_shader_subgroup_arithmetic", "shared int64_t n; void main() { n = subgroupAdd(int(n)); }", "shaderInt64"},
		{"atomic.comp", wide + "EXT_shader_atomic_int64", "shared int64_t n; void main() { atomicAdd(n, 1l); }",
			"shaderBufferInt64Atomics shaderInt64 shaderSharedInt64Atomics"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			t.Parallel()
			e := entryOf(t, tc.name, requiring(tc.extensions)+tc.source, "--target-env", "vulkan1.2")
			same(t, features(e.Needs), strings.Fields(tc.want)...)
		})
	}
}

func TestNeedsAsText(t *testing.T) {
	r := of(t, stored(t, "buffer-reference-cycle/shader.spv"))
	same(t, lines(r.Needs, (*reflect.Requirement).String), "SPIR-V 1.5 needs Vulkan 1.2",
		"capability PhysicalStorageBufferAddresses needs feature bufferDeviceAddress")
}

// spirv-val says which layout a module keeps to.
func TestLayoutFeaturesAgreeWithTheValidator(t *testing.T) {
	seen := map[string]bool{}
	for _, tc := range [][2]string{
		{"std140) uniform", "float a; vec3 b; mat2 c; S d[2]; float e;"},
		{"std430) uniform", "float a[2];"},
		{"std430) uniform", "mat2 a;"},
		{"std430) uniform", "S a; float b;"},
		{"std430) uniform", "vec4 a[2]; float b;"},
		{"std430) buffer", "float a[3]; S b; layout(row_major) mat2x3 c; vec3 d[];"},
		{"scalar) buffer", "float a; vec3 b; float c; vec2 d;"},
		{"scalar) buffer", "vec2 a; vec3 b;"},
		{"scalar) buffer", "vec3 a[];"},
		{"scalar) buffer", "layout(row_major) mat2x3 a;"},
		{"scalar) buffer", "layout(row_major) mat3x2 a;"},
		{"scalar) buffer", "S a; float b;"},
		{"scalar) buffer", "float a; S b;"},
		{"scalar) buffer", "double a; dvec3 b;"},
		{"scalar) uniform", "mat3 a;"},
		{"scalar, buffer_reference) buffer", "vec3 a[2];"},
		{"scalar, push_constant) uniform", "vec3 a; vec3 b;"},
	} {
		qualifiers, use := "binding = 0, "+tc[0], " b; void main() {}"
		if strings.Contains(tc[0], ",") {
			qualifiers = tc[0]
		}
		if strings.Contains(tc[0], "reference") {
			use = "; layout(push_constant) uniform P { B b; }; void main() { b.a[1].x = 0; }"
		}
		m := oracle.CompileWhole(t, "layout.comp", preamble+requiring("EXT_scalar_block_layout EXT_buffer_reference")+
			"struct S { vec2 x; float y; }; layout("+qualifiers+" B {"+tc[1]+"}"+use)
		want := "scalarBlockLayout"
		for _, rule := range [][2]string{{"--uniform-buffer-standard-layout", "uniformBufferStandardLayout"}, {"--relax-block-layout", ""}} {
			if _, err := oracle.Run(t, m.Bytes(), oracle.Path(t, "spirv-val"), rule[0], "--target-env", "vulkan1.1", "-"); err == nil {
				want = rule[1]
			}
		}
		if strings.Contains(tc[0], "reference") {
			want = "scalarBlockLayout" // a stride of 12 needs it; older validators do not look behind a reference
		}
		got := slices.DeleteFunc(features(of(t, m).Needs), func(name string) bool { return !strings.HasSuffix(name, "Layout") })
		equal(t, tc[0]+" "+tc[1], strings.Join(got, " "), want)
		seen[want] = true
	}
	equal(t, "the number of outcomes", len(seen), 3)
}
