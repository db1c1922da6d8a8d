package specialize_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/sinter/sinter/glsl"
	"github.com/sinter/sinter/internal/spv/notes"
	"github.com/sinter/sinter/internal/testkit/oracle"
	"github.com/sinter/sinter/shaderlink"
	"github.com/sinter/sinter/spirv"
)

// guarded is a shader in which GONE and KEPT each use a texture of that name.
func guarded(statements string) string {
	return `#version 450
		layout(constant_id = 0) const bool ON = true;
		layout(constant_id = 1) const int MODE = 2;
		layout(constant_id = 2) const float LEVEL = 1.0;
		layout(binding = 0) uniform sampler2D gone;
		layout(binding = 1) uniform sampler2D kept;
		layout(location = 0) in vec2 uv;
		layout(location = 0) out vec4 colour;
		vec4 detail() { return texture(gone, uv); }
		void flip(inout bool b) { b = !b; }
		#define GONE colour += detail();
		#define KEPT colour += texture(kept, uv);
		void main() { colour = vec4(0);
		` + statements + "\n}"
}

func TestDeadCodeTakesItsTextures(t *testing.T) {
	for i, tc := range []struct {
		statements string
		branches   int // conditional ones and switches that must be left
	}{
		{"if (ON) GONE else KEPT", 0},
		{"if (!ON) KEPT else GONE", 0},
		{"if (ON && uv.x > 0.5) GONE KEPT", 0},
		{"if (uv.x > 0.5 && ON) GONE KEPT", 0},
		{"if (!ON || detail().x > 0.5) KEPT", 0},
		{"if (LEVEL > 0.5) GONE if (max(abs(LEVEL), 0.1) * 2.0 == 0.5) KEPT", 0},
		{"bool b = ON; int m = MODE + 1; if (b || m == 2) GONE KEPT", 0},
		{"float weight = ON ? uv.x : 0.0; if (weight != 0.0) GONE KEPT", 0},
		{"colour = ON ? detail() : texture(kept, uv);", 0},
		{"colour = mix(texture(kept, uv), texture(gone, uv), bvec4(ON));", 0},
		{"if (!ON) { KEPT return; } GONE", 0},
		{"if (uv.x > 0.5) { if (!ON) discard; GONE } else { KEPT if (MODE == 0) return; } GONE", 1},
		{"for (int i = 0; i < MODE; i++) GONE KEPT", 0},
		{"while (ON) { if (uv.x > 0.5) break; GONE } KEPT", 0},
		{"for (int i = 0; i < 4; i++) { KEPT if (!ON) break; GONE }", 0},
		{"for (int i = 0; i < 4; i++) { KEPT if (!ON) continue; GONE }", 1},
		{"do { KEPT if (!ON) continue; GONE } while (ON);", 1},
		{"for (;;) { KEPT if (ON) break; if (colour.x > 1.0) return; } GONE", 1},
		{"switch (MODE) { case 1: GONE case 0: colour.x = 1.0; default: KEPT break; case 2: GONE }", 0},
		{"switch (MODE) { case 0: if (uv.x > 0.5) break; KEPT break; default: GONE }", 2},
		{"switch (MODE) { case 0: if (!ON) { KEPT break; } default: GONE }", 0},
		{"switch (MODE) { case 1: GONE } KEPT", 0},
		{"for (int i = 0; i < 4; i++) { switch (MODE) { case 0: if (uv.x > 0.5) continue; KEPT break; default: GONE } }", 2},
		// These only look constant at first.
		{"bool b = ON; for (int i = 0; i < 2; i++) { if (b) KEPT b = true; }", 2},
		{"bool b = ON; flip(b); if (b) KEPT", 1},
		{"for (int i = MODE; i < 2; i++) if (i == 1) KEPT", 2},
	} {
		// Debug information and newer versions' interface lists take turns.
		flags := [][]string{nil, {"-g", "--target-env", "vulkan1.3"}, {"-gVS", "--target-env", "vulkan1.2"}}[i%3]
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			t.Parallel()
			out := set(t, oracle.CompileWhole(t, "a.frag", guarded(tc.statements), flags...), values{"ON": false, "MODE": 0, "LEVEL": 0.25}, false)
			if got, branches := declared(out), count(out, spirv.OpBranchConditional, spirv.OpSwitch); got != "kept" || branches != tc.branches {
				t.Errorf("%s\nleft %q and %d branches, want %d:\n%s", tc.statements, got, branches, tc.branches, oracle.Disassemble(t, out))
			}
		})
	}
}

func TestUnsetConstantsStillDecide(t *testing.T) {
	m := oracle.CompileWhole(t, "a.frag", guarded("if (ON && MODE == 2) GONE else KEPT"))
	half := set(t, m, values{"MODE": 2}, false)
	if got := declared(half); got != "gone kept" {
		t.Errorf("with ON still open: %q", got)
	}
	if got := declared(set(t, half, values{"ON": false}, false)); got != "kept" {
		t.Errorf("with ON false: %q", got)
	}
}

func TestDeadCodeTakesItsCapabilities(t *testing.T) {
	m := oracle.CompileWhole(t, "a.frag", guarded("if (ON) colour.x = float(sqrt(double(uv.x)));"))
	for _, on := range []bool{false, true} {
		if text := oracle.Disassemble(t, set(t, m, values{"ON": on}, false)); strings.Contains(text, "Float64") != on {
			t.Errorf("with ON %v:\n%s", on, text)
		}
	}
}

func TestLibraryKeepsItsLinkage(t *testing.T) {
	compiler, err := glsl.New(glsl.Options{})
	if err != nil {
		oracle.Missing(t, "libshaderc")
	}
	m := must(compiler.Compile(files("layer.glsl", `#version 450
		layout(constant_id = 0) const bool ON = true;
		uniform sampler2D gone; // @default white
		uniform sampler2D kept; // @default black
		uniform Params { float amount; };
		float gain = 2.0 * amount;
		float fbm(vec2 p);
		float grain(vec2 p);
		float shade(vec2 uv) { return gain * (ON ? fbm(uv) * texture(gone, uv).x : grain(uv) * texture(kept, uv).x); }`), "layer.glsl"))
	out := must(shaderlink.Specialize(m, shaderlink.Specialization{Values: values{"ON": false}}))
	oracle.ValidateUnlinked(t, out)
	text := oracle.Disassemble(t, out)
	for _, note := range must(notes.Read(out)) {
		text += fmt.Sprintf("note %s %s\n", note.Key, note.Value)
	}
	for want, present := range map[string]bool{
		"Export": true, "%grain": true, "note @default black": true, "note initializer": true,
		"%fbm": false, "%gone": false, "note @default white": false,
	} {
		if strings.Contains(text, want) != present {
			t.Errorf("want %q present: %v, in\n%s", want, present, text)
		}
	}
}

// flow is the body of a function in a form that glslang does not write. It has
// %on (false), %mode (0, in 64 bits) and %x (unknown) to branch on, and must
// store no %gone once they are fixed.
type flow struct{ name, text string }

func handWritten() []flow {
	return []flow{
		{"an early exit with no merge instruction", `
			OpSelectionMerge %end None
			OpBranchConditional %on %dead %live
			%dead = OpLabel
			OpBranch %end
			%live = OpLabel
			OpBranchConditional %x %end %second
			%second = OpLabel
			OpBranchConditional %x %third %end
			%third = OpLabel
			OpBranch %end
			%end = OpLabel
			%v = OpPhi %uint %gone %dead %one %live %zero %second %one %third
			OpStore %sink %v`},
		{"a wide switch into phis", `
			OpSelectionMerge %end None
			OpSwitch %mode %dead 4294967296 %dead 0 %live 1 %end
			%dead = OpLabel
			OpBranch %end
			%live = OpLabel
			OpBranch %end
			%end = OpLabel
			%v = OpPhi %uint %gone %dead %one %live %gone %entry
			OpStore %sink %v`},
		{"a loop with phis that never repeats", `
			OpBranch %head
			%head = OpLabel
			%i = OpPhi %uint %zero %entry %next %more
			OpLoopMerge %end %more None
			OpBranchConditional %x %body %end
			%body = OpLabel
			OpStore %sink %i
			OpBranchConditional %on %more %end
			%more = OpLabel
			%next = OpIAdd %uint %i %gone
			OpBranch %head
			%end = OpLabel`},
		{"a loop that counts to zero", `
			%n = OpSelect %uint %on %gone %zero
			OpBranch %head
			%head = OpLabel
			%i = OpPhi %uint %zero %entry %next %more
			%less = OpULessThan %bool %i %n
			OpLoopMerge %end %more None
			OpBranchConditional %less %more %end
			%more = OpLabel
			OpStore %sink %gone
			%next = OpIAdd %uint %i %one
			OpBranch %head
			%end = OpLabel
			OpStore %sink %i`},
		{"a loop of one block, whose counter only a phi uses", `
			OpBranch %head
			%head = OpLabel
			%i = OpPhi %uint %zero %entry %next %head
			%step = OpSelect %uint %on %gone %one
			%next = OpIAdd %uint %i %step
			OpStore %sink %i
			OpLoopMerge %end %head None
			OpBranchConditional %on %head %end
			%end = OpLabel`},
		{"a branch in a continue construct", `
			OpBranch %head
			%head = OpLabel
			OpLoopMerge %end %more None
			OpBranch %more
			%more = OpLabel
			OpSelectionMerge %back None
			OpBranchConditional %on %dead %back
			%dead = OpLabel
			OpStore %sink %gone
			OpBranch %back
			%back = OpLabel
			OpBranchConditional %x %head %end
			%end = OpLabel`},
	}
}

func assemble(t testing.TB, body string) *spirv.Module {
	return oracle.Assemble(t, "flow", spirv.Version1_3, `
		OpCapability Shader
		OpCapability Int64
		OpMemoryModel Logical GLSL450
		OpEntryPoint GLCompute %main "main" %index
		OpExecutionMode %main LocalSize 1 1 1
		OpName %gone "gone"
		OpDecorate %on SpecId 0
		OpDecorate %mode SpecId 1
		OpDecorate %index BuiltIn LocalInvocationIndex
		%void = OpTypeVoid
		%bool = OpTypeBool
		%uint = OpTypeInt 32 0
		%ulong = OpTypeInt 64 0
		%signature = OpTypeFunction %void
		%input = OpTypePointer Input %uint
		%shared = OpTypePointer Workgroup %uint
		%index = OpVariable %input Input
		%sink = OpVariable %shared Workgroup
		%zero = OpConstant %uint 0
		%one = OpConstant %uint 1
		%gone = OpConstant %uint 666
		%on = OpSpecConstantFalse %bool
		%mode = OpSpecConstant %ulong 0
		%main = OpFunction %void None %signature
		%entry = OpLabel
		%loaded = OpLoad %uint %index
		%x = OpIEqual %bool %loaded %zero
		`+body+`
		OpReturn
		OpFunctionEnd`)
}

func TestOtherCompilersControlFlow(t *testing.T) {
	for _, tc := range handWritten() {
		t.Run(tc.name, func(t *testing.T) {
			t.Parallel()
			m := assemble(t, tc.text)
			oracle.Validate(t, m)
			_, code, _ := strings.Cut(oracle.Disassemble(t, set(t, m, nil, true)), "OpLabel")
			if strings.Contains(code, "%gone") || !strings.Contains(code, "OpReturn") {
				t.Error(code)
			}
		})
	}
}
