package reflect_test

import (
	"fmt"
	"testing"

	"github.com/sinter/sinter/internal/testkit/oracle"
	"github.com/sinter/sinter/reflect"
	"github.com/sinter/sinter/spirv"
)

func TestEveryDescriptorType(t *testing.T) {
	t.Parallel()
	const source = preamble + `#extension GL_EXT_ray_query : require
	layout(binding = 0) uniform samplerShadow a;
	layout(binding = 1) uniform sampler2DArrayShadow b[2][3];
	layout(binding = 2) uniform itexture2DMS c;
	layout(binding = 3, rg16f) writeonly uniform image3D d;
	layout(binding = 4) uniform usamplerBuffer e;
	layout(binding = 5) uniform textureBuffer f;
	layout(binding = 6, r32ui) uniform uimageBuffer g;
	layout(binding = 7) uniform H { float x; } h[4];
	layout(binding = 8) buffer I { readonly float x; writeonly float y; } i;
	layout(binding = 9, input_attachment_index = 2) uniform subpassInputMS j;
	layout(set = 1, binding = 0) uniform accelerationStructureEXT k;
	layout(set = 1, binding = 1, rgba8) readonly writeonly uniform imageCubeArray l;
	void main() {}`
	eachCompiler(t, "all.frag", source, func(t *testing.T, m *spirv.Module) {
		same(t, sorted(lines(of(t, m).Resources, func(r *reflect.Resource) string {
			return fmt.Sprintln(r.Name, r.Descriptor, r.Count, r.Access, r.Type) + when(r.Type.Image.Format != 0, "%v", r.Type.Image.Format) +
				when(r.AttachmentIndex != 0, "%d", r.AttachmentIndex)
		})), "a SAMPLER 1 read sampler", "b COMBINED_IMAGE_SAMPLER 6 read sampler2DArrayShadow", "c SAMPLED_IMAGE 1 read itexture2DMS",
			"d STORAGE_IMAGE 1 write image3D R16G16_SFLOAT", "e UNIFORM_TEXEL_BUFFER 1 read usamplerBuffer",
			"f UNIFORM_TEXEL_BUFFER 1 read textureBuffer", "g STORAGE_TEXEL_BUFFER 1 read-write uimageBuffer R32_UINT",
			"h UNIFORM_BUFFER 4 read H", "i STORAGE_BUFFER 1 read-write I", "j INPUT_ATTACHMENT 1 read subpassInputMS 2",
			"k ACCELERATION_STRUCTURE_KHR 1 read accelerationStructureEXT", "l STORAGE_IMAGE 1 none imageCubeArray R8G8B8A8_UNORM")
	}, "--target-env", "vulkan1.2")
}

func TestUseIsFollowedThroughEverything(t *testing.T) {
	t.Parallel()
	const source = preamble + `layout(local_size_x = 1) in;
	layout(binding = 0) uniform sampler2D passed;
	layout(binding = 1) buffer A { uint n; } atomic;
	layout(binding = 2) buffer B { uint n[]; } measured;
	layout(binding = 3, r32ui) uniform uimage2D texel;
	layout(binding = 4) uniform sampler2D sized;
	layout(binding = 5) uniform C { uint n; } inDeadFunction;
	layout(binding = 6) uniform D { uint n; } declared;
	layout(push_constant) uniform P { uint n; } push;
	vec4 inner(sampler2D s) { return textureLod(s, vec2(0), 0); }
	vec4 outer() { return inner(passed); }
	uint dead() { return inDeadFunction.n + push.n; }
	void main() { atomicAdd(atomic.n, uint(outer().x) + measured.n.length() + imageAtomicOr(texel, textureSize(sized, 0), 1)); }`
	for _, debug := range []string{"-g", "-gVS"} { // debug information names every variable
		eachCompiler(t, "use.comp", source, func(t *testing.T, m *spirv.Module) {
			r := of(t, m)
			same(t, sorted(lines(r.EntryPoints[0].Resources, func(r **reflect.Resource) string { return (*r).Name })),
				"atomic", "measured", "passed", "sized", "texel")
			equal(t, "the push block", r.EntryPoints[0].PushBlock, nil)
		}, debug, "--keep-uncalled", "--target-env", "vulkan1.2")
	}
}

func TestNarrowAndWideTypes(t *testing.T) {
	t.Parallel()
	const source = preamble + `#extension GL_EXT_shader_explicit_arithmetic_types : require
	#extension GL_EXT_scalar_block_layout : require
	layout(local_size_x = 1) in;
	layout(constant_id = 0) const int8_t TINY = int8_t(-3);
	layout(constant_id = 1) const uint64_t HUGE = 0x100000001ul;
	layout(constant_id = 2) const float16_t HALF = 1.5hf;
	layout(constant_id = 3) const double FINE = 0.1lf;
	layout(binding = 0, scalar) buffer B { u8vec3 a; int16_t b; f16mat2x3 c; i64vec2 d; layout(row_major) dmat2x3 e; uint8_t f[3]; } b;
	void main() { b.d = i64vec2(TINY, HUGE) + i64vec2(HALF, FINE); }`
	eachCompiler(t, "widths.comp", source, func(t *testing.T, m *spirv.Module) {
		r := of(t, m)
		same(t, members(typeAt(t, r, 0, 0)), "a@0 u8vec3 3B", "b@4 int16_t 2B", "c@6 f16mat2x3 12B matrix/6", "d@24 i64vec2 16B",
			"e@40 dmat2x3 48B matrix/16 row-major", "f@88 uint8_t[3] 3B /1")
		equal(t, "the size", typeAt(t, r, 0, 0).Size, 91)
		same(t, constants(r), "0 TINY int8_t -3", "1 HUGE uint64_t 4294967297", "2 HALF float16_t 1.5", "3 FINE double 0.1")
	}, "--target-env", "vulkan1.2")
}

func TestHLSL(t *testing.T) {
	t.Parallel()
	const source = `[[vk::binding(1)]] AppendStructuredBuffer<float4> sink;
	float4 main(float2 uv : TEXCOORD3) : SV_Target { sink.Append(uv.xyxy); return 0; }`
	for _, flags := range [][]string{{"-fhlsl_functionality1"}, nil} {
		r := of(t, oracle.CompileWhole(t, "append.frag", source, append(flags, "-D", "-e", "main", "--auto-map-bindings")...))
		if sink := r.Resources[0]; sink.Counter == nil || sink.Counter.Name != "sink@count" {
			t.Errorf("with %v, the counter of %s is %+v", flags, sink.Name, sink.Counter)
		}
		if flags != nil {
			equal(t, "the semantic", r.EntryPoints[0].Inputs[0].Semantic, "TEXCOORD3")
		}
	}
}

func TestDecorationGroups(t *testing.T) {
	r := of(t, oracle.Assemble(t, "groups", spirv.Version1_0, `OpCapability Shader
	OpMemoryModel Logical GLSL450
	OpDecorate %set DescriptorSet 3
	%set = OpDecorationGroup
	OpDecorate %offset Offset 8
	OpDecorate %offset NonWritable
	%offset = OpDecorationGroup
	OpGroupDecorate %set %a %b
	OpGroupMemberDecorate %offset %block 0
	OpDecorate %block BufferBlock
	OpDecorate %a Binding 1
	OpDecorate %b Binding 2
	%float = OpTypeFloat 32
	%block = OpTypeStruct %float
	%pointer = OpTypePointer Uniform %block
	%a = OpVariable %pointer Uniform
	%b = OpVariable %pointer Uniform`))
	same(t, resources(r), "3.1 STORAGE_BUFFER x1 read 12B unused", "3.2 STORAGE_BUFFER x1 read 12B unused")
}

func TestSpecialisedSizes(t *testing.T) {
	t.Parallel()
	const source = preamble + `#extension GL_EXT_buffer_reference : require
	layout(local_size_x_id = 0, local_size_x = 64, local_size_y = 2) in;
	layout(constant_id = 1) const int INNER = 2;
	layout(constant_id = 2) const int ROW = 3;
	layout(constant_id = 3) const int PUSHED = 1;
	layout(constant_id = 4) const int BEHIND = 2;
	layout(constant_id = 5) const int LOCAL = 2;
	struct Inner { float a[INNER]; };
	struct Row { float cells[ROW]; };
	layout(buffer_reference, std430) buffer Far { float b[BEHIND]; float after; };
	layout(binding = 0, std430) buffer Nested { Inner inner; float next; } nested;
	layout(binding = 1, std430) buffer Grid { Row rows[2]; } grid;
	layout(binding = 2) uniform sampler2D perThread[gl_WorkGroupSize.x / 16][2];
	layout(push_constant) uniform Push { Far far; vec2 pushed[PUSHED]; } push;
	void main() {
		float local[LOCAL];
		local[0] = textureLod(perThread[0][0], push.pushed[0], 0).x;
		nested.next = grid.rows[0].cells[0] + push.far.after + local[0];
	}`
	for _, env := range []string{"vulkan1.2", "vulkan1.3"} { // the second has LocalSizeId
		eachCompiler(t, "sizes.comp", source, func(t *testing.T, m *spirv.Module) {
			e := &of(t, m).EntryPoints[0]
			equal(t, "the workgroup", fmt.Sprint(e.WorkgroupSize, e.WorkgroupSizing), "[64 2 1] specialized")
			e = &of(t, m, "0=128", "INNER=1", "ROW=2", "PUSHED=5").EntryPoints[0]
			equal(t, "the workgroup", e.WorkgroupSize, [3]uint32{128, 2, 1})
			same(t, merged(t, e), "0.0 STORAGE_BUFFER x1 compute read-write 12B", "0.1 STORAGE_BUFFER x1 compute read-write 24B",
				"0.2 COMBINED_IMAGE_SAMPLER x16 compute read", "push compute 0+48")
			for setting, want := range map[string]string{
				"INNER=3":   "set 0 binding 0 (nested): inner (ends at 12) overlaps next (offset 8)",
				"ROW=4":     "set 0 binding 1 (grid): rows: each Row takes 16 bytes and overlaps the next (stride 12)",
				"PUSHED=-1": "push constants push: pushed: the array has length -1",
				"BEHIND=3":  "buffer reference Far: b (ends at 12) overlaps after (offset 8)",
				"LOCAL=0":   "variable local: the array has length 0",
				"0=8":       "set 0 binding 2 (perThread): the array has length 0",
			} {
				_, err := with(t, m, setting)
				refused(t, err, want)
			}
		}, "--target-env", env)
	}
	_, err := with(t, oracle.CompileWhole(t, "empty.comp", preamble+"layout(local_size_y_id = 7) in; void main() {}"), "7=0")
	refused(t, err, "workgroup size of 0 in y")
}

func TestBadSettings(t *testing.T) {
	_, err := reflect.ParseOverrides(stored(t, "spec-op-array-size/shader.spv"), "LAMP=1", "BIAS=0.5", "3=1", "LAMPS=2", "SHADOWS", "77=1")
	refused(t, err, `did you mean "LAMPS"`, "BIAS (id 9)", "set to both 1 and 2", "write NAME=VALUE", `no specialisation constant "77"`)
}
