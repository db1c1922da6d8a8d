package shaderlink_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/sinter/sinter/internal/testkit/gputest"
	"github.com/sinter/sinter/internal/testkit/oracle"
	"github.com/sinter/sinter/shaderlink"
	"github.com/sinter/sinter/spirv"
)

// libraryOf exports "uint f()", whose body must define %result.
func libraryOf(t *testing.T, head, decorations, globals, body string) *shaderlink.Unit {
	t.Helper()
	return assembly(t, "lib", spirv.Version1_3, head, "OpDecorate %f LinkageAttributes \"f\" Export\n"+decorations, globals,
		"%f = OpFunction %uint None %word\n%e = OpLabel\n"+body+"\nOpReturnValue %result\nOpFunctionEnd", "")
}

// callerOf is a whole shader that stores what f returns.
func callerOf(t *testing.T, head, env string) *shaderlink.Unit {
	t.Helper()
	return foreign(t, "main.comp", head+"\nlayout(binding = 0) buffer Out { uint o; }; uint f() { return 0u; } void main() { o = f(); }", importing("f"), "--target-env", env)
}

const (
	wordBuffer = "%B = OpTypeStruct %uint\n%pB = OpTypePointer Uniform %B\n%pWord = OpTypePointer Uniform %uint\n"
	atBinding1 = "OpDecorate %B BufferBlock\nOpMemberDecorate %B 0 Offset 0\nOpDecorate %b DescriptorSet 0\nOpDecorate %b Binding 1\n"
	newModel   = "#pragma use_vulkan_memory_model\n#extension GL_KHR_memory_scope_semantics : require\n"
)

func TestACounterComesBeforeItsBuffer(t *testing.T) {
	lib := libraryOf(t, `OpExtension "SPV_GOOGLE_hlsl_functionality1"`,
		atBinding1+"OpDecorate %c DescriptorSet 0\nOpDecorate %c Binding 2\nOpDecorateId %b CounterBuffer %c",
		wordBuffer+"%c = OpVariable %pB Uniform\n%b = OpVariable %pB Uniform", "%p = OpAccessChain %pWord %b %u0\n%result = OpLoad %uint %p")
	expectCounts(t, linked(t, callerOf(t, "", "spirv1.5"), lib), map[string]int{"CounterBuffer": 1})
}

func TestAVariableThatAnotherPointsToIsInTheInterface(t *testing.T) {
	lib := libraryOf(t, "OpCapability VariablePointers", "",
		"%pw = OpTypePointer Workgroup %uint\n%w = OpVariable %pw Workgroup\n%pp = OpTypePointer Private %pw\n%v = OpVariable %pp Private %w",
		"%p = OpLoad %pw %v\n%result = OpLoad %uint %p")
	expectCounts(t, linked(t, callerOf(t, "", "spirv1.5"), lib), map[string]int{"OpVariable": 3})
}

func TestStrippingKeepsOtherNonSemanticInstructionsWhole(t *testing.T) {
	lib := libraryOf(t, "OpExtension \"SPV_KHR_non_semantic_info\"\n%set = OpExtInstImport \"NonSemantic.Other\"", "",
		"%global = OpExtInst %void %set 1 %u1", "%local = OpExtInst %void %set 2 %global\n%result = OpCopyObject %uint %u1")
	expectCounts(t, linkedWith(t, shaderlink.Options{StripDebug: true}, callerOf(t, "", "spirv1.3"), lib).Module, map[string]int{"OpExtInst ": 2})
}

func TestWorkgroupSizeAgreesWithLocalSizeId(t *testing.T) {
	lib := func(id string) *shaderlink.Unit {
		return foreign(t, "lib.comp", "layout(local_size_x_id = "+id+") in; uint f() { uvec3 s = gl_WorkGroupSize; return s.x; } void main() { f(); }", exporting("f"))
	}
	main := callerOf(t, "layout(local_size_x_id = 4) in;", "vulkan1.3")
	expectCounts(t, linked(t, main, lib("4")), map[string]int{"SpecId 4": 1, "LocalSizeId": 1, "BuiltIn WorkgroupSize": 0})
	refused(t, main, lib("5"), "workgroup size")
}

func TestCopiesAndPatchBarriersMoveToTheVulkanMemoryModel(t *testing.T) {
	lib := libraryOf(t, "", atBinding1+"OpMemberDecorate %B 0 Coherent",
		wordBuffer+"%b = OpVariable %pB Uniform\n%pw = OpTypePointer Workgroup %uint\n%w = OpVariable %pw Workgroup",
		"%p = OpAccessChain %pWord %b %u0\nOpCopyMemory %w %p Aligned 4\n%result = OpLoad %uint %w")
	m := linked(t, callerOf(t, newModel, "vulkan1.2"), lib)
	expectCounts(t, m, map[string]int{"MakePointerVisible": 2, "MakePointerAvailable": 1})
	expectWords(t, gputest.Compute{Module: m, Buffers: gputest.Buffers{{Binding: 1}: wordBytes(9)}}, 9)

	const patch = "layout(vertices = 3) out; "
	control := foreign(t, "main.tesc", patch+"void f() {} void main() { f(); barrier(); }", importing("f"))
	m = linked(t, control, foreign(t, "lib.tesc", newModel+patch+"void f() {} void main() { f(); }", exporting("f"), "--target-env", "vulkan1.2"))
	expectCounts(t, m, map[string]int{"OpControlBarrier %uint_2 %uint_2 %uint_4104": 1})
}

func TestAnIncomingPayloadNeedsNoEqualLocation(t *testing.T) {
	main, err := shaderlink.PrepareWith(oracle.CompileWhole(t, "main.rmiss", `#version 460
		#extension GL_EXT_ray_tracing : require
		layout(location = 0) rayPayloadInEXT float p; void f() {} void main() { p = 1.0; f(); }`, "--target-env", "vulkan1.2"), importing("f"))
	if err != nil {
		t.Fatal(err)
	}
	lib := assembly(t, "lib", spirv.Version1_4, "OpCapability RayTracingKHR\nOpExtension \"SPV_KHR_ray_tracing\"",
		"OpDecorate %f LinkageAttributes \"f\" Export\nOpDecorate %p Location 1",
		"%float = OpTypeFloat 32\n%pp = OpTypePointer IncomingRayPayloadKHR %float\n%p = OpVariable %pp IncomingRayPayloadKHR\n%action = OpTypeFunction %void",
		"%f = OpFunction %void None %action\n%e = OpLabel\n%x = OpLoad %float %p\nOpReturn\nOpFunctionEnd", "")
	expectCounts(t, linked(t, main, lib), map[string]int{"OpVariable": 1})
}

func TestTooManyAliasesAreRefused(t *testing.T) {
	var decorations, variables, loads strings.Builder
	for i := range 1025 {
		fmt.Fprintf(&decorations, "OpDecorate %%b%d DescriptorSet 0\nOpDecorate %%b%[1]d Binding 1\n", i)
		fmt.Fprintf(&variables, "%%b%d = OpVariable %%pB Uniform\n", i)
		fmt.Fprintf(&loads, "%%x%d = OpLoad %%B %%b%[1]d\n", i)
	}
	many := libraryOf(t, "", "OpDecorate %B Block\nOpMemberDecorate %B 0 Offset 0\n"+decorations.String(), wordBuffer+variables.String(),
		loads.String()+"%result = OpCopyObject %uint %u1")
	other := source(t, "other.glsl", "layout(set = 0, binding = 1) uniform B { uint n; }; uint g() { return n; }")
	refusedWith(t, shaderlink.Options{}, []*shaderlink.Unit{computeMain(t, "uint f(); uint g();", "o[0] = f() + g();"), many, other}, "limit of 1024")
}
