package shaderlink_test

import (
	"testing"

	"github.com/sinter/sinter/internal/gputest"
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
