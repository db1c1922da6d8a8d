package shaderlink_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/sinter/sinter/internal/testkit/gputest"
	"github.com/sinter/sinter/internal/testkit/oracle"
	"github.com/sinter/sinter/shaderlink"
	"github.com/sinter/sinter/spirv"
)

func TestSharedDeclarationsBecomeOne(t *testing.T) {
	const common = `layout(location = 0) in vec2 uv; layout(location = 0) out vec4 colour;
		layout(set = 1, binding = 2) uniform sampler2D image; layout(push_constant) uniform Push { float fade; };
		layout(constant_id = 3) const float GAIN = 2.0;`
	const use = "colour += texture(image, uv + gl_FragCoord.xy) * fade * GAIN;"
	main := source(t, "main.frag", common+"void more(); void main() { "+use+" more(); }")
	lib := source(t, "lib.glsl", common+"layout(location = 1) in float extra; void more() { "+use+" gl_FragDepth = extra; }")
	expectCounts(t, linked(t, main, lib), map[string]int{
		"Location 0": 2, "Location 1": 1, "Binding 2": 1, " PushConstant\n": 1, "SpecId 3": 1, "BuiltIn FragCoord": 1, "DepthReplacing": 1,
	})
}

func TestDisagreementsAreRefused(t *testing.T) {
	for _, c := range []struct{ main, lib, use, want string }{
		{"layout(location = 0) in vec2 v;", "layout(location = 0) in vec3 v;", "v.x", "input location 0 differs"},
		{"layout(location = 0) in mat2 v;", "layout(location = 1) in mat2 v;", "v[0].x", "Location 0 against Location 1"},
		{"layout(location = 0) in vec2 v;", "layout(location = 0) flat in vec2 v;", "v.x", "no Flat against Flat"},
		{"layout(binding = 1) uniform B { float v; };", "layout(binding = 1) buffer B { float v; };", "v", "a uniform block against a storage buffer"},
		{"layout(binding = 1) uniform B { float u, v; };", "layout(binding = 1) uniform B { float u; layout(offset = 8) float v; };", "v", "Offset 4 against Offset 8"},
		{"layout(binding = 1) uniform sampler2D v;", "layout(binding = 1) uniform samplerCube v;", "textureSize(v, 0).x", "sampler2D against samplerCube"},
		{"layout(binding = 1) uniform sampler2D v[2];", "layout(binding = 1) uniform sampler2D v[3];", "textureSize(v[0], 0).x", "array length 2 against 3"},
	} {
		main := source(t, "main.frag", c.main+"layout(location = 0) out float o; float f(); void main() { o = f() + "+c.use+"; }")
		refused(t, main, source(t, "lib.glsl", c.lib+"float f() { return "+c.use+"; }"), c.want, "main.frag", "lib.glsl")
	}
}

func TestComponentsOfOneLocationDoNotClash(t *testing.T) {
	main := source(t, "main.vert", "layout(location = 0) in vec2 a; float f(); void main() { gl_Position = vec4(a, f(), 1); }")
	lib := source(t, "lib.vert", "layout(location = 0, component = 2) in float b; float f() { gl_PointSize = b; return b; }")
	expectCounts(t, linked(t, main, lib), map[string]int{"Location 0": 2, "BuiltIn Position": 1})
}

func TestAssignFree(t *testing.T) {
	main := computeMain(t, "layout(constant_id = 0) const uint N = 1u; uint a(); uint b();", "o[0] = N; o[1] = a(); o[2] = b();")
	const clash = "layout(set = 0, binding = 0) uniform U { uint u; }; layout(constant_id = 0) const uint N = 20u;"
	a := source(t, "a.glsl", clash+"uint a() { return u + N; }")
	b := source(t, "b.glsl", clash+"uniform Auto { uint v; }; uint b() { return u + v + N; }")
	refusedWith(t, shaderlink.Options{}, []*shaderlink.Unit{main, a, b}, "set 0 binding 0", "constant id 0")
	result := linkedWith(t, shaderlink.Options{AssignFree: true}, main, a, b)
	got := map[string]uint32{}
	for _, as := range result.Assignments {
		got[as.Unit.Module().Name()+" "+as.Name] = as.Slot.Binding + as.ConstantID
	}
	if len(got) != 5 || got["a.glsl U"] != got["b.glsl U"] || got["a.glsl N"] != 1 || got["b.glsl N"] != 1 {
		t.Fatalf("assigned %v", got)
	}
	expectWords(t, gputest.Compute{Module: result.Module, Buffers: gputest.Buffers{
		{Binding: got["a.glsl U"]}: wordBytes(300), {Binding: got["b.glsl Auto"]}: wordBytes(4000),
	}}, 1, 320, 4320)
}

func TestWhatOnlyDeadCodeNeedsIsDropped(t *testing.T) {
	main := computeMain(t, "uint live();", "o[0] = live();")
	lib := source(t, "lib.comp", `#extension GL_EXT_shader_explicit_arithmetic_types : require
		#extension GL_KHR_shader_subgroup_arithmetic : require
		#extension GL_EXT_buffer_reference : require
		#extension GL_EXT_shader_realtime_clock : require
		layout(buffer_reference) buffer Ref { uint v; };
		uniform samplerCubeArray cubes;
		uint dead(Ref r, double d, int64_t l, float16_t h) { return subgroupAdd(r.v) + clockRealtime2x32EXT().x + textureSize(cubes, 0).x; }
		uint live() { return subgroupElect() ? 5u : 6u; }`)
	m := linked(t, main, lib)
	expectCounts(t, m, map[string]int{"OpCapability": 2, "OpCapability GroupNonUniform\n": 1, "OpExtension": 0, "Logical GLSL450": 1})

	unrelated := caseUnit(t, "link-addressing-models", "lib")
	if !bytes.Equal(linked(t, main, unrelated, lib).Bytes(), m.Bytes()) {
		t.Error("a library that contributes nothing changed the result")
	}
}

func TestEveryVersionLinksWithEveryOther(t *testing.T) {
	const buffers = "struct S { uint a[2]; }; layout(binding = 0) buffer Out { S s; uint n; } b[1]; layout(binding = 1) uniform In { uint k; };\n"
	var mains, libs []*shaderlink.Unit
	for _, env := range []string{"spirv1.0", "spirv1.3", "spirv1.4", "spirv1.6"} {
		mains = append(mains, foreign(t, "main.comp", buffers+"uint f() { return 0u; } void main() { b[0].s.a[0] = f() + k; }", importing("f"), "--target-env", env))
		libs = append(libs, foreign(t, "lib.comp", buffers+`layout(binding = 2) uniform usamplerBuffer texels;
			uint f() { b[0].s.a[1] = k; return atomicAdd(b[0].n, 1u) + texelFetch(texels, 0).x; } void main() { f(); }`, exporting("f"), "--target-env", env))
	}
	for _, main := range mains {
		for _, lib := range libs {
			m := linked(t, main, lib)
			if want := max(main.Module().Version(), lib.Module().Version()); m.Version() != want {
				t.Errorf("version %v, want %v", m.Version(), want)
			}
			expectCounts(t, m, map[string]int{"Binding 0": 1, "Binding 1": 1})
		}
	}
	refusedWith(t, shaderlink.Options{MaxVersion: spirv.Version1_3}, []*shaderlink.Unit{mains[0], libs[2]}, "lib.comp: it is SPIR-V 1.4")
}

func TestMemoryModelsAreReconciled(t *testing.T) {
	main := foreign(t, "main.comp", `#pragma use_vulkan_memory_model
		#extension GL_KHR_memory_scope_semantics : require
		layout(binding = 0) buffer Out { uint o; }; uint f() { return 0u; } void main() { o = f(); }`, importing("f"), "--target-env", "vulkan1.2")
	lib := source(t, "lib.comp", `layout(set = 0, binding = 1) coherent volatile buffer Tally { uint n; }; shared uint s;
		layout(set = 0, binding = 2, r32ui) coherent uniform uimage2D image;
		uint f() { s = n; memoryBarrier(); barrier(); imageStore(image, ivec2(0), imageLoad(image, ivec2(1))); return atomicAdd(n, s); }`)
	expectCounts(t, linked(t, main, lib), map[string]int{
		"Logical Vulkan": 1, "Coherent": 0, "MakePointerVisible": 2, "MakePointerAvailable": 1, "MakeTexelVisible": 1, "MakeTexelAvailable": 1,
	})
}

func TestWorkgroupSizesMustAgree(t *testing.T) {
	main := computeMain(t, "layout(local_size_x = 2) in; uint f(uint i);", "o[0] = f(o[1]);")
	lib := func(size string) *shaderlink.Unit {
		return foreign(t, "lib.comp", "layout(local_size_x = "+size+") in; uint f(uint i) { uvec3 s = gl_WorkGroupSize; return s[i]; } void main() { f(0u); }", exporting("f"))
	}
	expectWords(t, gputest.Compute{Module: linked(t, main, lib("2"))}, 2)
	refused(t, main, lib("4"), "lib.comp", "workgroup size")
}

func TestStagesAreChecked(t *testing.T) {
	main := source(t, "main.vert", "float f(float x); void main() { gl_Position = vec4(f(1.0)); }")
	for body, want := range map[string]string{
		"if (x > 0.0) discard; return x;":   "discard",
		"return fwidth(x);":                 "a derivative",
		"return gl_FragCoord.x;":            "the built-in FragCoord",
		"return textureQueryLod(t, x).x;":   "textureQueryLod",
		"return gl_FrontFacing ? x : -1.0;": "FrontFacing",
	} {
		lib := source(t, "lib.glsl", "uniform sampler1D t; float deep(float x) { "+body+" } float f(float x) { return deep(x); }")
		refused(t, main, lib, `lib.glsl:2: function "deep"`, want, "vertex shader", "main (main.vert) -> f (lib.glsl) -> deep (lib.glsl)")
	}
	refused(t, main, source(t, "lib.comp", "shared float s; float f(float x) { barrier(); return s; }"), "barrier()", `Workgroup variable "s"`)
}

func TestSamplingWithoutDerivativesUsesLevelZero(t *testing.T) {
	lib := source(t, "lib.glsl", `uniform sampler2D t; uniform sampler2DShadow s;
		vec4 deep() { return textureOffset(t, vec2(0), ivec2(1)) + texture(t, vec2(0), 2.0) + textureProj(s, vec4(1)); } vec4 f() { return deep(); }`)
	both := prepared(t, oracle.Assemble(t, "both", spirv.Version1_3, `
		OpCapability Shader
		OpCapability Linkage
		OpMemoryModel Logical GLSL450
		OpEntryPoint Vertex %vs "vs"
		OpEntryPoint Fragment %fs "fs"
		OpExecutionMode %fs OriginUpperLeft
		OpDecorate %f LinkageAttributes "f" Import
		%void = OpTypeVoid
		%float = OpTypeFloat 32
		%vec4 = OpTypeVector %float 4
		%main = OpTypeFunction %void
		%get = OpTypeFunction %vec4
		%f = OpFunction %vec4 None %get
		OpFunctionEnd
		%vs = OpFunction %void None %main
		%1 = OpLabel
		%2 = OpFunctionCall %vec4 %f
		OpReturn
		OpFunctionEnd
		%fs = OpFunction %void None %main
		%3 = OpLabel
		%4 = OpFunctionCall %vec4 %f
		OpReturn
		OpFunctionEnd`))
	expectCounts(t, linked(t, both, lib), map[string]int{
		"ImplicitLod": 3, "ExplicitLod": 3, "Lod|ConstOffset %float_0": 1, " Lod %float_2": 1, " Lod %float_0": 1, "DescriptorSet": 2,
	})
}

func TestDebugInformationSurvivesOrIsStripped(t *testing.T) {
	for _, flag := range []string{"-g", "-gVS"} {
		link := func(comment string, opts shaderlink.Options) *spirv.Module {
			main := foreign(t, "main.comp", "layout(binding = 0) buffer Out { uint o; };\nuint f(uint x) { return 0u; }\nvoid main() { o = f(2u); }", importing("f"), flag)
			lib := foreign(t, "lib.comp", comment+"uint gain = 3u;\nuint dead() { return 1u; }\nuint f(uint x) {\nuint y = x * gain;\nreturn y; }\nvoid main() { f(dead()); }", exporting("f"), flag)
			return linkedWith(t, opts, main, lib).Module
		}
		kept, stripped := link("", shaderlink.Options{}), link("", shaderlink.Options{StripDebug: true})
		expectCounts(t, kept, map[string]int{"uint y = x * gain;": 1, "o = f(2u);": 1})
		if flag == "-gVS" {
			// Older compilers describe no entry point.
			entries := strings.Count(oracle.Disassemble(t, oracle.CompileWhole(t, "e.comp", "#version 450\nvoid main() {}", flag)), "DebugEntryPoint")
			expectCounts(t, kept, map[string]int{"DebugFunctionDefinition": 2, "DebugCompilationUnit": 2, "DebugEntryPoint": entries})
		}
		expectCounts(t, stripped, map[string]int{"OpName": 0, "OpString": 0, "OpLine": 0, "OpSource": 0, "Debug": 0, "OpExtension": 0})
		// SwiftShader crashes on -gVS, also when glslang has compiled this program whole.
		if flag == "-g" || !gputest.SwiftShader.InUse() {
			expectWords(t, gputest.Compute{Module: kept}, 6)
		}
		if shaderlink.Fingerprint(kept) != shaderlink.Fingerprint(link("// a comment\n\n", shaderlink.Options{})) {
			t.Errorf("%s: a comment changed the fingerprint", flag)
		}
	}
}

func TestFingerprintsFollowLiveCodeOnly(t *testing.T) {
	main := computeMain(t, "uint f();", "o[0] = f();")
	key := func(lib string) [16]byte { return shaderlink.Fingerprint(linked(t, main, source(t, "lib.glsl", lib))) }
	base := key("uint f() { uint a = 1u; return a; }")
	if base != key("// note\nuniform sampler2D t; float g = sin(1.0); vec4 dead() { return texture(t, vec2(g)); } uint f() { uint renamed = 1u; return renamed; }") {
		t.Error("dead code or a name changed the fingerprint")
	}
	if base == key("uint f() { uint a = 2u; return a; }") {
		t.Error("a changed constant kept the fingerprint")
	}
}

func TestLaidOutLocalsAreRewrittenForNewerVersions(t *testing.T) {
	main := foreign(t, "main.comp", "layout(binding = 0) buffer Out { uint o; }; uint f() { return 0u; } void main() { o = f(); }", importing("f"), "--target-env", "spirv1.5")
	lib := assembly(t, "lib", spirv.Version1_3, "", `
		OpDecorate %f LinkageAttributes "f" Export
		OpDecorate %Row ArrayStride 8
		OpDecorate %Buffer Block
		OpMemberDecorate %Buffer 0 Offset 0
		OpDecorate %buffer DescriptorSet 0
		OpDecorate %buffer Binding 1`, `
		%Row = OpTypeArray %uint %u2
		%Buffer = OpTypeStruct %Row
		%pBuffer = OpTypePointer StorageBuffer %Buffer
		%pRow = OpTypePointer StorageBuffer %Row
		%pLocal = OpTypePointer Function %Row
		%fresh = OpConstantComposite %Row %u3 %u4
		%buffer = OpVariable %pBuffer StorageBuffer`, `
		%f = OpFunction %uint None %word
		%entry = OpLabel
		%local = OpVariable %pLocal Function
		%row = OpAccessChain %pRow %buffer %u0
		OpCopyMemory %local %row
		OpStore %row %fresh
		%old = OpLoad %Row %local
		%second = OpCompositeExtract %uint %old 1
		OpReturnValue %second
		OpFunctionEnd`, "")
	rows := gputest.Slot{Binding: 1}
	after := expectWords(t, gputest.Compute{Module: linked(t, main, lib), Buffers: gputest.Buffers{rows: wordBytes(1, 0, 2, 0)}}, 2)
	if !bytes.Equal(after[rows], wordBytes(3, 0, 4, 0)) {
		t.Errorf("the buffer holds %v", after[rows])
	}
}

func TestAnImageOfUnknownDepthMatchesAColourImage(t *testing.T) {
	main := computeMain(t, "#extension GL_EXT_samplerless_texture_functions : require\nlayout(set = 0, binding = 1) uniform utexture2D image; uint f();",
		"o[0] = f() + textureQueryLevels(image);")
	lib := assembly(t, "hlsl", spirv.Version1_0, "OpCapability ImageQuery",
		"OpDecorate %f LinkageAttributes \"f\" Export\nOpDecorate %image DescriptorSet 0\nOpDecorate %image Binding 1",
		"%Image = OpTypeImage %uint 2D 2 0 0 1 Unknown\n%pImage = OpTypePointer UniformConstant %Image\n%image = OpVariable %pImage UniformConstant",
		"%f = OpFunction %uint None %word\n%e = OpLabel\n%i = OpLoad %Image %image\n%n = OpImageQueryLevels %uint %i\nOpReturnValue %n\nOpFunctionEnd", "")
	expectCounts(t, linked(t, main, lib), map[string]int{"OpTypeImage": 1, "Binding 1": 1})
}

func TestEqualSignaturesWithDifferentTypesAreRefused(t *testing.T) {
	const declaration = "struct S { uint a[N]; }; uint f(S s)"
	main := computeMain(t, "layout(constant_id = 0) const int N = 2;"+declaration+";", "S s; o[0] = f(s);")
	refused(t, main, source(t, "lib.glsl", "layout(constant_id = 1) const int N = 2;"+declaration+" { return s.a[0]; }"), `"f"`, "lib.glsl")
}
