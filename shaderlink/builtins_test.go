package shaderlink_test

import (
	"strings"
	"testing"

	"github.com/sinter/sinter/internal/testkit/gputest"
	"github.com/sinter/sinter/internal/testkit/oracle"
	"github.com/sinter/sinter/shaderlink"
	"github.com/sinter/sinter/spirv"
)

// looseBuiltIn is a library whose f uses a loose built-in, as HLSL compilers write it.
func looseBuiltIn(t *testing.T, head, name, class, types, body string) *shaderlink.Unit {
	t.Helper()
	return assembly(t, "loose", spirv.Version1_3, head, "OpDecorate %f LinkageAttributes \"f\" Export\nOpDecorate %v BuiltIn "+name,
		"%float = OpTypeFloat 32\n"+types+"\n%pT = OpTypePointer "+class+" %T\n%v = OpVariable %pT "+class,
		"%f = OpFunction %uint None %word\n%e = OpLabel\n"+body+"\nOpReturnValue %u1\nOpFunctionEnd", "")
}

func TestSpellingsOfABuiltInBecomeOne(t *testing.T) {
	vertex := func(declarations, body string) *shaderlink.Unit {
		return source(t, "main.vert", declarations+"uint f(); void main() { gl_Position = vec4(f()); "+body+" }")
	}
	lib := func(name, declarations, body string) *shaderlink.Unit {
		return source(t, name, declarations+"uint f() { "+body+" return 1u; }")
	}
	const load = "%x = OpLoad %T %v"
	const patch = "layout(vertices = 3) out; "
	for name, c := range map[string]struct {
		main, lib *shaderlink.Unit
		counts    map[string]int
	}{
		"block and loose": {vertex("invariant gl_Position;", ""), looseBuiltIn(t, "", "Position", "Output", "%T = OpTypeVector %float 4", load),
			map[string]int{"BuiltIn Position": 1, "Invariant": 1, "ClipDistance": 0}},
		"invariant in the library": {vertex("", ""), lib("lib.vert", "invariant gl_Position;", "gl_Position.x = 1.0;"), map[string]int{"BuiltIn Position": 1, "Invariant": 1}},
		"disjoint blocks": {vertex("out gl_PerVertex { vec4 gl_Position; };", ""), lib("lib.vert", "out gl_PerVertex { float gl_PointSize; };", "gl_PointSize = 1.0;"),
			map[string]int{"BuiltIn Position": 1, "BuiltIn PointSize": 1, "Block": 0}},
		"clip distances": {vertex("", "gl_ClipDistance[0] = 1.0;"), lib("lib.vert", "", "gl_ClipDistance[2] = gl_ClipDistance[1] = 2.0;"),
			map[string]int{"BuiltIn ClipDistance": 1, "OpTypeArray %float %uint_3": 1, "OpTypeArray": 1}},
		"another size": {vertex("", "gl_Position.x = gl_VertexIndex - 1;"), looseBuiltIn(t, "", "VertexIndex", "Input", "%T = OpTypeVector %uint 2\n", load), nil},
		"arrays of blocks": {source(t, "main.tesc", patch+"uint f(); void main() { gl_out[gl_InvocationID].gl_Position = gl_in[f()].gl_Position; }"),
			lib("lib.tesc", patch, "gl_out[gl_InvocationID].gl_ClipDistance[1] = gl_in[0].gl_Position.x;"), map[string]int{"BuiltIn Position": 2, "BuiltIn InvocationId": 1}},
		"sample masks": {source(t, "main.frag", "uint f(); void main() { gl_SampleMask[0] = int(f()); }"),
			looseBuiltIn(t, "", "SampleMask", "Output", "%T = OpTypeArray %uint %u1\n%p = OpTypePointer Output %uint", "%a = OpAccessChain %p %v %u0\nOpStore %a %u3"),
			map[string]int{"BuiltIn SampleMask": 1, "OpBitcast": 2}},
	} {
		t.Run(name, func(t *testing.T) {
			if c.counts == nil {
				refused(t, c.main, c.lib, "built-in VertexIndex", "uvec2")
				return
			}
			expectCounts(t, linked(t, c.main, c.lib), c.counts)
		})
	}
}

func TestSignedAndUnsignedBuiltInsHoldOneValue(t *testing.T) {
	main := computeMain(t, "layout(local_size_x = 3) in; uint f();", "o[gl_LocalInvocationID.x] = f();")
	lib := assembly(t, "lib", spirv.Version1_3, "", "OpDecorate %f LinkageAttributes \"f\" Export\nOpDecorate %v BuiltIn LocalInvocationId", `
		%int = OpTypeInt 32 1
		%ivec3 = OpTypeVector %int 3
		%pVector = OpTypePointer Input %ivec3
		%pInt = OpTypePointer Input %int
		%v = OpVariable %pVector Input`, `
		%f = OpFunction %uint None %word
		%e = OpLabel
		%all = OpLoad %ivec3 %v
		%x = OpCompositeExtract %int %all 0
		%p = OpAccessChain %pInt %v %u0
		%again = OpLoad %int %p
		%sum = OpIAdd %uint %x %again
		OpReturnValue %sum
		OpFunctionEnd`, "")
	m := linked(t, main, lib)
	expectCounts(t, m, map[string]int{"BuiltIn LocalInvocationId": 1})
	expectWords(t, gputest.Compute{Module: m}, 0, 2, 4)
}

func TestABuiltInIsFlatOnlyInTheFragmentStage(t *testing.T) {
	main := prepared(t, oracle.Assemble(t, "both", spirv.Version1_3, `
		OpCapability Shader
		OpCapability Linkage
		OpCapability MultiView
		OpMemoryModel Logical GLSL450
		OpEntryPoint Vertex %vs "vs" %view
		OpEntryPoint Fragment %fs "fs"
		OpExecutionMode %fs OriginUpperLeft
		OpDecorate %f LinkageAttributes "f" Import
		OpDecorate %view BuiltIn ViewIndex
		%void = OpTypeVoid
		%uint = OpTypeInt 32 0
		%main = OpTypeFunction %void
		%get = OpTypeFunction %uint
		%input = OpTypePointer Input %uint
		%view = OpVariable %input Input
		%f = OpFunction %uint None %get
		OpFunctionEnd
		%vs = OpFunction %void None %main
		%1 = OpLabel
		%2 = OpFunctionCall %uint %f
		%5 = OpLoad %uint %view
		OpReturn
		OpFunctionEnd
		%fs = OpFunction %void None %main
		%3 = OpLabel
		%4 = OpFunctionCall %uint %f
		OpReturn
		OpFunctionEnd`))
	lib := source(t, "lib.glsl", "#extension GL_EXT_multiview : require\nuint f() { return gl_ViewIndex; }")
	expectCounts(t, linked(t, main, lib), map[string]int{"BuiltIn ViewIndex": 2, "Flat": 1})
}

func TestVariablesShapedForAnotherStageAreRefused(t *testing.T) {
	control := source(t, "main.tesc", "layout(vertices = 3) out; float f(); void main() { gl_TessLevelInner[0] = f(); }")
	refused(t, control, source(t, "lib.vert", "float f() { gl_PointSize = 1.0; return 1.0; }"), "a single value", "tessellation control")
	refused(t, control, source(t, "lib.glsl", "layout(location = 0) in float x; float f() { return x; }"), `"x" as a single value`)
	vertex := source(t, "main.vert", "float f(); void main() { f(); }")
	refused(t, vertex, source(t, "lib.tesc", "layout(vertices = 3) out; float f() { return gl_out[0].gl_PointSize; }"), "an array of vertices")
	refused(t, vertex, source(t, "lib.tese", "layout(triangles) in; layout(location = 0) patch in float x; float f() { return x; }"), "each patch")
	refused(t, vertex, source(t, "lib.glsl", "layout(location = 0) in B { float x; }; float f() { return x; }"), "a block")
	refused(t, vertex, source(t, "lib.comp", `#extension GL_KHR_memory_scope_semantics : require
		buffer B { uint n; }; float f() { return atomicAdd(n, 1u, gl_ScopeWorkgroup, 0, 0); }`), "OpAtomicIAdd", "vertex")
}

func TestACriticalSectionBringsItsMode(t *testing.T) {
	main := source(t, "main.frag", "void f(); void main() { f(); }")
	lib, err := shaderlink.PrepareWith(oracle.CompileWhole(t, "lib.frag", `#version 450
		#extension GL_ARB_fragment_shader_interlock : require
		layout(sample_interlock_ordered) in; void main() { beginInvocationInterlockARB(); endInvocationInterlockARB(); }`),
		shaderlink.Linkage{Exports: []shaderlink.Rename{{Function: "main", Symbol: "f"}}})
	if err != nil {
		t.Fatal(err)
	}
	expectCounts(t, linked(t, main, lib), map[string]int{"SampleInterlockOrderedEXT": 1})
}

func TestSharedBlocksDoNotMixWithOtherModulesVariables(t *testing.T) {
	lib := foreign(t, "lib.comp", "#extension GL_EXT_shared_memory_block : require\nshared Block { uint b; }; uint f() { return b; } void main() { f(); }",
		exporting("f"), "--target-env", "vulkan1.2")
	refused(t, computeMain(t, "shared uint s; uint f();", "s = f();"), lib, `"s"`, "shared block", "lib.comp")
}

func TestALibraryWritesTheLayerFromAVertexShader(t *testing.T) {
	main := source(t, "main.vert", "void f(); void main() { f(); }")
	lib := source(t, "lib.geom", "layout(points) in; layout(points, max_vertices = 1) out; void f() { gl_Layer = 1; }")
	expectCounts(t, linked(t, main, lib), map[string]int{"ShaderViewportIndexLayerEXT": 1})
}

func TestSpecializingRefusesOverlappingLocations(t *testing.T) {
	m := oracle.CompileWhole(t, "main.vert", `#version 450
		layout(constant_id = 1) const int N = 2;
		layout(location = 0) out vec4 many[N]; layout(location = 3) out vec4 next; void main() { many[0] = next = vec4(1); }`)
	fits, err := shaderlink.Specialize(m, shaderlink.Specialization{Values: map[string]any{"N": 3}})
	if err != nil {
		t.Fatal(err)
	}
	oracle.Validate(t, fits)
	_, err = shaderlink.Specialize(m, shaderlink.Specialization{Values: map[string]any{"N": 4}})
	if err == nil || !strings.Contains(err.Error(), "many and next overlap at output location 3") {
		t.Errorf("got %v", err)
	}
}
