package glsl_test

import (
	"strings"
	"testing"

	"github.com/sinter/sinter/glsl"
	"github.com/sinter/sinter/internal/testkit/oracle"
	"github.com/sinter/sinter/spirv"
)

func TestLinkageAndSignatures(t *testing.T) {
	onBoth(t, glsl.Options{}, func(t *testing.T, c *glsl.Compiler) {
		m := compile(t, c, "lib.glsl", files{
			"shared.glsl": "struct Ray { vec3 from; vec2 uv[2]; };\nfloat twice(float x) { return 2.0 * x; }\n",
			"lib.glsl": v450 + `#include "shared.glsl"
				const int N = 2;
				layout(constant_id = 7) const int COUNT = 3;
				float noise(vec2);
				float noise(vec3 p);
				float noise(vec3 again);
				float noise(dvec4 neverCalled);
				void unused(Ray r);
				float[N] pair(void);
				Ray cast_(const in Ray r, out float t[N][3], inout mat2x3 m);
				float later(float x[N], mat2x2 m);
				void sized(float x[COUNT]) {}
				float all_() {
					float local(int);
					float t[2][3]; mat2x3 m; Ray r;
					return noise(vec2(0)) + noise(vec3(0)) + pair()[0] + cast_(r, t, m).from.x + later(pair(), mat2(1)) + local(1);
				}
				float later(float[2] x, mat2 m) { return x[0]; }
				#define Ray 1
				#define N }
				#define main broken
				// the last line ends in a backslash \`,
		})
		expect(t, linkageOf(m), "twice LinkOnceODR", "sized Export", "all_ Export", "later Export",
			"noise Import", "noise Import", "pair Import", "cast_ Import", "local Import")
		const ray = "Ray{vec3 from; vec2[2] uv}"
		expect(t, notesOf(t, m, "signature"),
			"twice signature float (in float)",
			"sized signature void (in float[constant_id=7])",
			"all_ signature float ()",
			"later signature float (in float[2], in mat2)",
			"noise signature float (in vec2)",
			"noise signature float (in vec3)",
			"pair signature float[2] ()",
			"cast_ signature "+ray+" (in "+ray+", out float[2][3], inout mat2x3)",
			"local signature float (in int)")
		expect(t, notesOf(t, m, "source")[:5], "twice source shared.glsl:2", "sized source lib.glsl:13",
			"all_ source lib.glsl:14", "later source lib.glsl:19", "noise source lib.glsl:5")
		if count(m, spirv.OpEntryPoint)+count(m, spirv.OpExecutionMode) != 0 {
			t.Error("a library has an entry point")
		}
	})
}

func TestUnusualParameters(t *testing.T) {
	onBoth(t, glsl.Options{}, func(t *testing.T, c *glsl.Compiler) {
		m := compileText(t, c, "lib.glsl", `#version 460
			#extension GL_EXT_buffer_reference : require
			#extension GL_EXT_shader_explicit_arithmetic_types : require
			#extension GL_EXT_ray_query : require
			#extension GL_EXT_nonuniform_qualifier : require
			layout(buffer_reference) buffer Node;
			layout(buffer_reference) buffer Node { Node next; float value; };
			struct imageData { float gain; };
			struct Maps { sampler2D albedo; };
			vec4 imported(sampler2D s, texture2D t[2], samplerShadow c);
			vec4 a(sampler2D s, texture2D t[2], samplerShadow c) { return imported(s, t, c); }
			void b(writeonly image2D o, readonly coherent iimage3D i, usamplerBuffer u) { imageStore(o, ivec2(0), vec4(0)); }
			vec4 c(subpassInput s, subpassInputMS ms) { return subpassLoad(s); }
			Node d(Node n, inout Node m) { return n.next; }
			f16vec2 e(int8_t a, u64vec2 b, f32mat3 c, float64_t d, bvec2 e, precise highp float f) { return f16vec2(0); }
			bool f(rayQueryEXT q, accelerationStructureEXT s) { return rayQueryProceedEXT(q); }
			float g(imageData d, nonuniformEXT int i) { return d.gain; }
			void h(Maps m) {}`)
		expect(t, notesOf(t, m, "signature"),
			"a signature vec4 (in sampler2D, in texture2D[2], in sampler)",
			"b signature void (in image2D, in iimage3D, in usamplerBuffer)",
			"c signature vec4 (in subpassInput, in subpassInputMS)",
			"d signature Node (in Node, inout Node)",
			"e signature f16vec2 (in int8_t, in u64vec2, in mat3, in double, in bvec2, in float)",
			"f signature bool (in rayQueryEXT, in accelerationStructureEXT)",
			"g signature float (in imageData{float gain}, in int)",
			"h signature void (in Maps{opaque albedo})",
			"imported signature vec4 (in sampler2D, in texture2D[2], in sampler)")
		for _, in := range m.Insts(m.Section(spirv.SectionGlobals)) {
			if in.Op() == spirv.OpVariable {
				t.Errorf("the variable %s is not the source's", nameOf(m, in.Result(), -1))
			}
		}
	})
}

func TestStandInsLeaveNoTrace(t *testing.T) {
	onBoth(t, glsl.Options{}, func(t *testing.T, c *glsl.Compiler) {
		m := compileText(t, c, "lib.glsl", v450+"void f(writeonly image1D i, image2D j) {}")
		var ops []string
		for _, in := range m.Insts(m.Section(spirv.SectionGlobals)) {
			ops = append(ops, in.Op().String())
		}
		expect(t, ops, "OpTypeVoid", "OpTypeFloat", "OpTypeImage", "OpTypePointer", "OpTypeImage", "OpTypePointer", "OpTypeFunction")
		if text := oracle.Disassemble(t, m); strings.Contains(text, "formatted") || strings.Contains(text, "WithoutFormat") || strings.Contains(text, "main") {
			t.Error(text)
		}
	})
}

func TestStagesAndVersions(t *testing.T) {
	const library = spirv.ExecutionModel(1 << 30)
	table := strings.Repeat("-1.5, ", 2*glsl.MaxOperators) + "0.0"
	onBoth(t, glsl.Options{}, func(t *testing.T, c *glsl.Compiler) {
		for _, tc := range []struct {
			name, text string
			model      spirv.ExecutionModel
			version    spirv.Version
		}{
			{"A.VERT", v450 + "void main() { gl_Position = vec4(0); }", spirv.ExecutionModelVertex, spirv.Version1_3},
			{"a.tesc.glsl", v450 + "layout(vertices = 3) out; int n = gl_InvocationID; void main() { barrier(); }", spirv.ExecutionModelTessellationControl, spirv.Version1_3},
			{"pragma.frag", v450 + "#if 0\n#pragma shader_stage(vertex)\n#else\n#pragma shader_stage(compute)\n#endif\nvoid main() {}", spirv.ExecutionModelGLCompute, spirv.Version1_3},
			{"a.rgen", "#version 460\n#extension GL_EXT_ray_tracing : require\nuniform sampler2D s; void f(sampler2D x) {} void main() {}", spirv.ExecutionModelRayGenerationKHR, spirv.Version1_4},
			{"es.frag", "#version 310 es\nmediump float f(highp vec2 p); layout(location = 0) out mediump float o; void main() { o = f(vec2(1)); }", spirv.ExecutionModelFragment, spirv.Version1_3},
			{"es.glsl", "#version 310 es\nmediump float k = 1.0; mediump float f() { return k; }", library, spirv.Version1_3},
			{"tables.glsl", v450 + "const float a[] = {" + table + "}, b[] = float[](" + table + ");", library, spirv.Version1_3},
			{"no version.glsl", "float f(float x) { if (x < 0.0) discard; return dFdx(x); }", library, spirv.Version1_3},
			{"empty.glsl", "", library, spirv.Version1_3},
			{"old.glsl", "#version 150\nfloat g(); float f() { return g(); }", library, spirv.Version1_3},
			{"shared.glsl", v450 + "#pragma shader_stage(compute)\nlayout(local_size_x = 8) in; shared uint sum; void f() { atomicAdd(sum, gl_WorkGroupSize.x); barrier(); }", library, spirv.Version1_3},
			{"lib.geom", v450 + "layout(points) in; void f() { gl_Position = gl_in[0].gl_Position; EmitVertex(); }", library, spirv.Version1_3},
			{"lib.tese", v450 + "vec3 f() { return gl_TessCoord; }", library, spirv.Version1_3},
			{"lib.tesc", v450 + "void f() { gl_TessLevelInner[0] = 1.0; }", library, spirv.Version1_3},
			{"lib.mesh", v450 + "#extension GL_EXT_mesh_shader : require\nvoid f() { SetMeshOutputsEXT(3, 1); }", library, spirv.Version1_4},
		} {
			m := compileText(t, c, tc.name, tc.text)
			model := library
			if entries := m.Section(spirv.SectionEntryPoints); entries.End > entries.Start {
				model = spirv.ExecutionModel(m.At(entries.Start)[1])
			} else if strings.Contains(oracle.Disassemble(t, m), "SpecId") {
				t.Errorf("%s has a constant id that its source lacks", tc.name)
			}
			if model != tc.model || m.Version() != tc.version {
				t.Errorf("%s is %v in SPIR-V %v, want %v in %v", tc.name, model, m.Version(), tc.model, tc.version)
			}
		}
	})
}

func TestStageMacrosAndDefines(t *testing.T) {
	options := glsl.Options{Defines: map[string]string{"NAME": "chosen", "TYPE(n)": "vec##n"}}
	onBoth(t, options, func(t *testing.T, c *glsl.Compiler) {
		m := compileText(t, c, "lib.glsl", v450+`#pragma shader_stage(compute)
			#if defined(GL_VERTEX_SHADER) || defined(GL_FRAGMENT_SHADER)
			void wrong() {}
			#endif
			#ifdef GL_COMPUTE_SHADER
			void NAME(TYPE(3) v) {}
			#endif`)
		expect(t, notesOf(t, m, "signature"), "chosen signature void (in vec3)")
	})
}

func TestStringsAndLineDirectives(t *testing.T) {
	onBoth(t, glsl.Options{Debug: true}, func(t *testing.T, c *glsl.Compiler) {
		m := compileText(t, c, "a.glsl", v450+`#extension GL_EXT_debug_printf : enable
			#define SAY "} \" \n { // %d"
			void f(int i) { debugPrintfEXT(SAY, i); }
			#line 20 "generated.glsl"
			layout(constant_id = 0) const int N = 2;
			const int M = N + 1;
			void g(float a[M]) {}`)
		expect(t, notesOf(t, m, "source"), "f source a.glsl:4", "g source generated.glsl:22", "N source generated.glsl:20")
		if text := string(m.Bytes()); !strings.Contains(text, "} \" \n { // %d\x00") || !strings.Contains(text, "g(f1[s];") {
			t.Error(oracle.Disassemble(t, m))
		}
	})
}

func TestFunctionsNamedAfterBuiltInOnes(t *testing.T) {
	m := compileText(t, newCompiler(t, glsl.Options{}), "a.glsl", v450+`struct S { float a; };
		S mix(S a, S b);
		S sin(S s) { return s; }
		float f(float x) { return sin(mix(x, x, x)); }`)
	expect(t, linkageOf(m), "sin Export", "f Export")
}
