package shaderlink_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/sinter/sinter/internal/testkit/gputest"
	"github.com/sinter/sinter/internal/testkit/oracle"
	"github.com/sinter/sinter/shaderlink"
	"github.com/sinter/sinter/spirv"
)

// assembly makes a unit from the parts of a module that differ between tests.
// %void, %uint, %u0 to %u9, %word (a function that returns a uint) and %private
// are declared. With a body for main, it is a compute shader that stores %answer.
func assembly(t testing.TB, name string, version spirv.Version, head, decorations, globals, functions, mainBody string) *shaderlink.Unit {
	t.Helper()
	entry, constants := "", ""
	for i := range 10 {
		constants += fmt.Sprintf("%%u%d = OpConstant %%uint %[1]d\n", i)
	}
	if mainBody != "" {
		entry = "OpEntryPoint GLCompute %main \"main\"\nOpExecutionMode %main LocalSize 1 1 1"
		decorations += "\nOpDecorate %Out Block\nOpMemberDecorate %Out 0 Offset 0\nOpDecorate %out DescriptorSet 0\nOpDecorate %out Binding 0"
		globals += `
			%Out = OpTypeStruct %uint
			%pOut = OpTypePointer StorageBuffer %Out
			%pWord = OpTypePointer StorageBuffer %uint
			%out = OpVariable %pOut StorageBuffer
			%fnMain = OpTypeFunction %void`
		functions += "\n%main = OpFunction %void None %fnMain\n%mainEntry = OpLabel\n" + mainBody +
			"\n%slot = OpAccessChain %pWord %out %u0\nOpStore %slot %answer\nOpReturn\nOpFunctionEnd"
	}
	return prepared(t, oracle.Assemble(t, name, version, strings.Join([]string{
		"OpCapability Shader\nOpCapability Linkage", head, "OpMemoryModel Logical GLSL450", entry, decorations,
		"%void = OpTypeVoid\n%uint = OpTypeInt 32 0\n%word = OpTypeFunction %uint\n%private = OpTypePointer Private %uint", constants, globals, functions,
	}, "\n")))
}

func TestImportedVariablesAndLinkOnce(t *testing.T) {
	const once = `OpExtension "SPV_KHR_linkonce_odr"`
	const bump = `
		%bump = OpFunction %uint None %word
		%b = OpLabel
		%old = OpLoad %uint %count
		%new = OpIAdd %uint %old %u1
		OpStore %count %new
		OpReturnValue %new
		OpFunctionEnd`
	const shared = `OpDecorate %count LinkageAttributes "count" LinkOnceODR
		OpDecorate %bump LinkageAttributes "bump" LinkOnceODR
		`
	lib := func(name string) *shaderlink.Unit {
		return assembly(t, name, spirv.Version1_3, once, shared+`OpDecorate %f LinkageAttributes "`+name+`" Export`, "%count = OpVariable %private Private %u5",
			bump+"\n%f = OpFunction %uint None %word\n%e = OpLabel\n%r = OpFunctionCall %uint %bump\nOpReturnValue %r\nOpFunctionEnd", "")
	}
	main := assembly(t, "main", spirv.Version1_3, "",
		"OpDecorate %a LinkageAttributes \"a\" Import\nOpDecorate %b LinkageAttributes \"b\" Import\nOpDecorate %count LinkageAttributes \"count\" Import",
		"%count = OpVariable %private Private",
		"%a = OpFunction %uint None %word\nOpFunctionEnd\n%b = OpFunction %uint None %word\nOpFunctionEnd",
		"%x = OpFunctionCall %uint %b\n%y = OpFunctionCall %uint %a\n%answer = OpLoad %uint %count")
	m := linked(t, main, lib("a"), lib("b"))
	expectCounts(t, m, map[string]int{"OpIAdd": 1, " Private %uint_5": 1, "linkonce": 0})
	expectWords(t, gputest.Compute{Module: m}, 7)
}

func TestDecorationGroups(t *testing.T) {
	main := assembly(t, "main", spirv.Version1_3, "", `
		OpDecorate %set DescriptorSet 0
		OpDecorate %set Binding 1
		%set = OpDecorationGroup
		OpDecorate %at4 Offset 4
		%at4 = OpDecorationGroup
		OpGroupDecorate %set %in %unused
		OpGroupMemberDecorate %at4 %In 0
		OpDecorate %In Block`,
		"%In = OpTypeStruct %uint\n%pIn = OpTypePointer Uniform %In\n%pField = OpTypePointer Uniform %uint\n%in = OpVariable %pIn Uniform\n%unused = OpVariable %pIn Uniform",
		"", "%p = OpAccessChain %pField %in %u0\n%answer = OpLoad %uint %p")
	expectWords(t, gputest.Compute{Module: linked(t, main), Buffers: gputest.Buffers{{Binding: 1}: wordBytes(1, 2)}}, 2)
}

func TestOverloadsHelpersAndLibrariesThatCallLibraries(t *testing.T) {
	main := computeMain(t, "uint f(uint x); uint f(uvec2 x); uint g(const in uint x); uint helper() { return 1u; }",
		"o[0] = f(1u); o[1] = f(uvec2(2, 3)); o[2] = g(4u) + helper();")
	a := source(t, "a.glsl", "uint g(uint x); uint helper() { return 10u; } uint f(const uint x) { return g(x) + helper(); }")
	b := source(t, "b.glsl", "uint helper() { return 100u; } uint f(uvec2 x) { return x.x * x.y; } uint g(uint x) { x += helper(); return x; }")
	expectWords(t, gputest.Compute{Module: linked(t, main, a, b, a)}, 111, 6, 105)
}

func TestStructsMatchByStructureWhereModulesMeet(t *testing.T) {
	// Without notes, names do not matter at the boundary, and stay apart elsewhere.
	main := foreign(t, "main.comp", `struct A { uint x; uint y[2]; }; layout(binding = 0) buffer Out { uint o; };
		uint sum(A a) { return 0u; } void main() { o = sum(A(1u, uint[](2u, 3u))); }`, importing("sum"))
	lib := foreign(t, "lib.comp", `struct B { uint p; uint q[2]; }; struct C { uint r; uint s[2]; };
		uint sum(B b) { C c = C(b.p, b.q); return c.r + c.s[1]; } void main() { B b; sum(b); }`, exporting("sum"))
	m := linked(t, main, lib)
	expectCounts(t, m, map[string]int{`"A"`: 1, `"B"`: 0, `"C"`: 1})
	expectWords(t, gputest.Compute{Module: m}, 4)
}

func TestCopyLogicalBetweenTypesThatBecomeOne(t *testing.T) {
	lib := assembly(t, "lib", spirv.Version1_4, "", `OpDecorate %f LinkageAttributes "f" Export`,
		"%A = OpTypeStruct %uint\n%B = OpTypeStruct %uint\n%a = OpConstantComposite %A %u7",
		"%f = OpFunction %uint None %word\n%e = OpLabel\n%b = OpCopyLogical %B %a\n%r = OpCompositeExtract %uint %b 0\nOpReturnValue %r\nOpFunctionEnd", "")
	expectWords(t, gputest.Compute{Module: linked(t, computeMain(t, "uint f();", "o[0] = f();"), lib)}, 7)
}

func TestPointerCyclesAreComparedToTheEnd(t *testing.T) {
	chain := func(last string) string {
		text := "#extension GL_EXT_buffer_reference : require\nlayout(buffer_reference) buffer N0;\nlayout(buffer_reference) buffer N12 { N0 next; " + last + " v; };\n"
		for i := 11; i >= 0; i-- {
			text += fmt.Sprintf("layout(buffer_reference) buffer N%d { N%d next; uint v; };\n", i, i+1)
		}
		return text + "layout(push_constant) uniform Push { N0 head; };\n"
	}
	main := foreign(t, "main.comp", chain("uint")+"uint f(N0 n) { return 0u; } void main() { head.v = f(head); }", importing("f"))
	lib := func(last string) *shaderlink.Unit {
		return foreign(t, "lib.comp", chain(last)+"uint f(N0 n) { return n.next.v; } void main() { f(head); }", exporting("f"))
	}
	expectCounts(t, linked(t, main, lib("uint")), map[string]int{"OpTypeStruct": 14})
	refused(t, main, lib("float"), "uint against float")
}

func TestAllErrorsComeAtOnce(t *testing.T) {
	main := computeMain(t, `struct S { uint a; };
		uint nosie(); uint turn(inout uint x); uint field(S s); uint twice(); uint ping(); uint wide(uint x);
		layout(constant_id = 1) const uint N = 1u;`,
		"o[0] = nosie() + turn(o[1]) + field(S(N)) + twice() + ping() + wide(1u);")
	a := source(t, "a.glsl", `struct S { uint b; };
		layout(constant_id = 1) const uint N = 2u;
		uint noise() { return 1u; } uint turn(uint x) { return x; } uint field(S s) { return s.b; } uint twice() { return 1u; }
		uint pong(); uint ping() { return pong() + N; } uint wide(vec3 x) { return 1u; }`)
	b := source(t, "b.glsl", "uint twice() { return 2u; } uint ping(); uint pong() { return ping(); }")
	refusedWith(t, shaderlink.Options{}, []*shaderlink.Unit{main, a, b},
		`main.comp:4: unresolved import "nosie"; did you mean "noise"?`,
		"uint turn(inout uint)", "a.glsl:4 exports uint turn(uint)",
		"S{uint a}", "S{uint b}",
		`"twice" is exported by both a.glsl:4 and b.glsl:2`,
		"ping (a.glsl) -> pong (b.glsl) -> ping (a.glsl)",
		"uint wide(uint)", "uint wide(vec3)",
		"uint with default 1 against uint with default 2")
	_, err := shaderlink.Link(main, a, b)
	if first, ok := errors.AsType[*shaderlink.Error](err); !ok || first.Kind != shaderlink.Unresolved || first.Symbol != "nosie" || first.Nearest != "noise" {
		t.Errorf("first error: %+v", first)
	}
	refusedWith(t, shaderlink.Options{}, []*shaderlink.Unit{a, main}, "a.glsl: it has no entry point")
}

func TestInitializersRunInDependencyOrder(t *testing.T) {
	main := computeMain(t, "uint a(); uint tick(); uint mine = a() + 1u; uint unread = tick();", "o[0] = mine; o[1] = tick();")
	a := source(t, "a.glsl", "uint b(); uint dead(); uint x = b() * 2u; uint never = dead(); uint a() { return x; }")
	b := source(t, "b.glsl", "uint seed = 3u; uint y = seed + 4u; uint ticks = 0u; uint b() { return y; } uint tick() { return ++ticks; }")
	expectWords(t, gputest.Compute{Module: linked(t, main, a, b)}, 15, 2)
}

func TestModulesWithoutLinkage(t *testing.T) {
	main := foreign(t, "main.comp", `layout(binding = 0) buffer Out { uint o[2]; };
		uint scale(uint x) { return 0u; } void extra() {} void main() { o[0] = scale(5u); extra(); }`,
		shaderlink.Linkage{Imports: []shaderlink.Rename{{Function: "scale"}, {Function: "extra"}}})
	lib := foreign(t, "lib.comp", `uint gain = 2u; uint more = gain + 1u;
		uint scale(uint x) { return x * more; } void main() { gain = 9u; scale(1u); }`, exporting("scale"))
	entry := foreign(t, "entry.comp", "layout(binding = 0) buffer Out { uint o[2]; }; void main() { o[1] = 8u; }",
		shaderlink.Linkage{Exports: []shaderlink.Rename{{Function: "main", Symbol: "extra"}}})
	expectWords(t, gputest.Compute{Module: linked(t, main, lib, entry)}, 15, 8)

	lost := foreign(t, "lost.comp", `uint pick() { return 2u; } uint gain = pick();
		uint scale(uint x) { return x * gain; } void main() { scale(1u); }`, exporting("scale"))
	refusedWith(t, shaderlink.Options{}, []*shaderlink.Unit{main, lost, entry}, `lost.comp: "gain" is read, but only this library's own entry point sets it`)
}

func TestKeptExportsMakeALibraryThatLinksAgain(t *testing.T) {
	outer := source(t, "outer.glsl", "uint inner(); uint bias = inner() + 1u; uint outer() { return bias; }")
	inner := source(t, "inner.glsl", "uint two = 2u; uint six = two * 3u; uint inner() { return six; } uint unused() { return 0u; }")
	result, err := shaderlink.LinkWith(shaderlink.Options{KeepExports: true}, outer, inner)
	if err != nil {
		t.Fatal(err)
	}
	oracle.ValidateUnlinked(t, result.Module)
	library := prepared(t, result.Module)
	if exports := library.Exports(); len(library.Imports()) != 0 || len(exports) != 1 || exports[0].Signature != "uint outer()" {
		t.Errorf("exports %v, imports %v", exports, library.Imports())
	}
	expectWords(t, gputest.Compute{Module: linked(t, computeMain(t, "uint outer();", "o[0] = outer();"), library)}, 7)
}
