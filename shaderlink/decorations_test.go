package shaderlink_test

import (
	"testing"

	"github.com/sinter/sinter/internal/testkit/gputest"
	"github.com/sinter/sinter/spirv"
)

func TestABufferKeepsThePromisesThatAllModulesMake(t *testing.T) {
	buffer := func(qualifiers string) string {
		return "layout(set = 0, binding = 1) " + qualifiers + " buffer B { uint n; };"
	}
	main := computeMain(t, buffer("readonly restrict")+"uint f();", "o[0] = f(); o[1] = n;")
	m := linked(t, main, source(t, "lib.glsl", buffer("")+"uint f() { return n++; }"))
	expectCounts(t, m, map[string]int{"Binding 1": 1, "NonWritable": 0, "Restrict": 0})
	expectWords(t, gputest.Compute{Module: m, Buffers: gputest.Buffers{{Binding: 1}: wordBytes(7)}}, 7, 8)
	m = linked(t, main, source(t, "lib.glsl", buffer("readonly")+"uint f() { return n; }"))
	expectCounts(t, m, map[string]int{"%B 0 NonWritable": 1, "Restrict": 0})
}

func TestAnImportedBufferMatchesAcrossVersionsButNotBindings(t *testing.T) {
	main := func(place string) string {
		return "OpDecorate %b LinkageAttributes \"b\" Import\nOpDecorate %B Block\nOpMemberDecorate %B 0 Offset 0\n" + place
	}
	const types, body = "%B = OpTypeStruct %uint\n%pB = OpTypePointer StorageBuffer %B\n%b = OpVariable %pB StorageBuffer",
		"%p = OpAccessChain %pWord %b %u0\n%answer = OpLoad %uint %p"
	lib := assembly(t, "lib", spirv.Version1_0, "", `OpDecorate %b LinkageAttributes "b" Export
		OpDecorate %B BufferBlock
		OpMemberDecorate %B 0 Offset 0
		OpDecorate %b DescriptorSet 0
		OpDecorate %b Binding 1`, "%B = OpTypeStruct %uint\n%pB = OpTypePointer Uniform %B\n%b = OpVariable %pB Uniform", "", "")
	m := linked(t, assembly(t, "main", spirv.Version1_3, "", main(""), types, "", body), lib)
	expectWords(t, gputest.Compute{Module: m, Buffers: gputest.Buffers{{Binding: 1}: wordBytes(7)}}, 7)
	refused(t, assembly(t, "main", spirv.Version1_3, "", main("OpDecorate %b Binding 2"), types, "", body), lib, "Binding 2 against Binding 1")
}

func TestLaidOutParametersStillMatchAfterARewrite(t *testing.T) {
	const row = "%Row = OpTypeArray %uint %u2\n%takes = OpTypeFunction %uint %Row\n"
	const head = "%f = OpFunction %uint None %takes\n%row = OpFunctionParameter %Row\n"
	main := assembly(t, "main", spirv.Version1_5, "", "OpDecorate %f LinkageAttributes \"f\" Import\nOpDecorate %Row ArrayStride 4",
		row+"%pair = OpConstantComposite %Row %u3 %u4", head+"OpFunctionEnd", "%answer = OpFunctionCall %uint %f %pair")
	lib := assembly(t, "lib", spirv.Version1_3, "", "OpDecorate %f LinkageAttributes \"f\" Export\nOpDecorate %Row ArrayStride 4",
		row+"%pLocal = OpTypePointer Function %Row", head+`%e = OpLabel
		%local = OpVariable %pLocal Function
		OpStore %local %row
		%second = OpCompositeExtract %uint %row 1
		OpReturnValue %second
		OpFunctionEnd`, "")
	expectWords(t, gputest.Compute{Module: linked(t, main, lib)}, 4)
}

func TestStandardLinkageDoesNotConvertParameters(t *testing.T) {
	main := assembly(t, "main", spirv.Version1_3, "", `OpDecorate %f LinkageAttributes "scale" Import`, "%takes = OpTypeFunction %uint %uint",
		"%f = OpFunction %uint None %takes\n%x = OpFunctionParameter %uint\nOpFunctionEnd", "%answer = OpFunctionCall %uint %f %u1")
	refused(t, main, caseUnit(t, "link-glslang-library", "lib"), `"scale"`, "parameter 1")
}

func TestAGroupOfStringsDecoratesMembers(t *testing.T) {
	main := assembly(t, "main", spirv.Version1_4, "", "OpDecorateString %g UserSemantic \"A\"\n%g = OpDecorationGroup\nOpGroupMemberDecorate %g %Out 0",
		"", "", "%answer = OpCopyObject %uint %u1")
	expectCounts(t, linked(t, main), map[string]int{"OpMemberDecorateString": 1})
}

func TestADeclarationHasTheDemandsOfEveryModule(t *testing.T) {
	const buffer = "buffer B { uint n; };"
	main := computeMain(t, "layout(set = 0, binding = 1) "+buffer+"uint f();", "o[0] = f() + n;")
	expectCounts(t, linked(t, main, source(t, "lib.glsl", "layout(set = 0, binding = 1) coherent "+buffer+"uint f() { return n; }")),
		map[string]int{"Binding 1": 1, "%B 0 Coherent": 1})

	// From 1.6 on, compilers make this built-in Volatile.
	helper := foreign(t, "main.frag", "void f() {} void main() { f(); if (gl_HelperInvocation) discard; }", importing("f"), "--target-env", "vulkan1.3")
	expectCounts(t, linked(t, helper, source(t, "lib.glsl", "void f() { if (gl_HelperInvocation) discard; }")),
		map[string]int{"BuiltIn HelperInvocation": 1, "Volatile": 1})
}

func TestCapabilitiesFollowTheTypesThatLiveCodeUses(t *testing.T) {
	lib := source(t, "lib.comp", `#extension GL_KHR_shader_subgroup_arithmetic : require
		#extension GL_KHR_shader_subgroup_ballot : require
		#extension GL_KHR_shader_subgroup_clustered : require
		#extension GL_EXT_shader_explicit_arithmetic_types : require
		#extension GL_EXT_shader_atomic_int64 : require
		#extension GL_EXT_nonuniform_qualifier : require
		#extension GL_EXT_shader_image_load_formatted : require
		buffer B { uint64_t wide; uint n; uint rest[]; };
		uniform sampler2D many[]; uniform imageCubeArray formatless; layout(rgba8) uniform image2D plain; uniform samplerCubeArray cubes;
		uint fancy() {
			atomicAdd(wide, 1ul); imageStore(formatless, ivec3(0), imageLoad(formatless, ivec3(1)));
			return subgroupBallot(true).x + subgroupClusteredAdd(1u, 2) + uint(textureLod(many[n], vec2(0), 0).x);
		}
		uint modest() {
			imageStore(plain, ivec2(0), imageLoad(plain, ivec2(1)) + textureLod(cubes, vec4(1), 0));
			return subgroupAdd(atomicAdd(n, 1u)) + uint(wide) + rest[0];
		}`)
	for function, count := range map[string]int{"modest": 0, "fancy": 1} {
		expectCounts(t, linked(t, computeMain(t, "uint "+function+"();", "o[0] = "+function+"();"), lib), map[string]int{
			"Int64Atomics": count, "ReadWithoutFormat": count, "WriteWithoutFormat": count, "RuntimeDescriptorArray": count, "ImageCubeArray": count,
			"Capability GroupNonUniformBallot": count, "Capability GroupNonUniformClustered": count,
		})
	}
}

func TestASharedConstantHasTheMainModulesName(t *testing.T) {
	main := computeMain(t, "layout(constant_id = 3) const uint MINE = 2u; uint f(); uint late() { return MINE; }", "o[0] = f() + late();")
	m := linked(t, main, source(t, "lib.glsl", "layout(constant_id = 3) const uint THEIRS = 2u; uint f() { return THEIRS; }"))
	expectCounts(t, m, map[string]int{"SpecId 3": 1, `"MINE"`: 1, "THEIRS": 0})
}
