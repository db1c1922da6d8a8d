package spirv_test

import (
	"bytes"
	"fmt"
	"log"
	"strings"
	"testing"

	"github.com/sinter/sinter/internal/testkit/oracle"
	"github.com/sinter/sinter/spirv"
)

func build(t *testing.T, b *spirv.Builder, wants ...string) *spirv.Module {
	t.Helper()
	m, err := b.Build("built")
	if err != nil {
		t.Fatal(err)
	}
	text := oracle.Disassemble(t, m)
	for _, want := range wants {
		if strings.Count(text, want) != 1 {
			t.Errorf("want %q once in\n%s", want, text)
		}
	}
	return m
}

func TestEveryStageBuildsAValidModule(t *testing.T) {
	type mode []uint32
	for _, c := range []struct {
		stage spirv.ExecutionModel
		modes []mode
		want  string
	}{
		{spirv.ExecutionModelVertex, nil, "OpCapability"},
		{spirv.ExecutionModelTessellationControl, []mode{{uint32(spirv.ExecutionModeOutputVertices), 3}}, "OpCapability Tessellation"},
		{spirv.ExecutionModelTessellationEvaluation, []mode{{uint32(spirv.ExecutionModeTriangles)}, {uint32(spirv.ExecutionModeSpacingEqual)}}, "OpCapability Tessellation"},
		{spirv.ExecutionModelGeometry, []mode{
			{uint32(spirv.ExecutionModeTriangles)}, {uint32(spirv.ExecutionModeOutputPoints)}, {uint32(spirv.ExecutionModeOutputVertices), 1},
		}, "OpCapability Geometry"},
		{spirv.ExecutionModelFragment, []mode{{uint32(spirv.ExecutionModeOriginUpperLeft)}}, "OriginUpperLeft"},
		{spirv.ExecutionModelGLCompute, []mode{{uint32(spirv.ExecutionModeLocalSize), 8, 4, 1}}, "LocalSize 8 4 1"},
	} {
		t.Run(c.stage.String(), func(t *testing.T) {
			b := spirv.NewBuilder(spirv.Version1_3)
			main := b.Function(b.Void())
			main.Do(spirv.OpReturn)
			b.EntryPoint(c.stage, main, "main")
			for _, m := range c.modes {
				b.ExecutionMode(main, spirv.ExecutionMode(m[0]), m[1:]...)
			}
			oracle.Validate(t, build(t, b, c.want))
		})
	}
}

func TestBuilderInternsAndInfers(t *testing.T) {
	b := spirv.NewBuilder(spirv.Version1_0)
	double := b.Float(64)
	block := b.Struct(b.Array(double, 0, 8))
	b.Decorate(block, spirv.DecorationBlock)
	b.MemberDecorate(block, 0, spirv.DecorationOffset, 0)
	buffer := b.Variable(spirv.StorageClassStorageBuffer, block)
	b.Decorate(buffer, spirv.DecorationDescriptorSet, 0)
	b.Decorate(buffer, spirv.DecorationBinding, 0)

	main, next := b.Function(b.Void()), b.NewID()
	element := main.Value(spirv.OpAccessChain, b.Pointer(spirv.StorageClassStorageBuffer, double), buffer, b.ConstInt(0), b.ConstInt(0))
	main.Do(spirv.OpBranch, next)
	main.Block(next)
	local := main.Local(b.Float(64)) // must move to the first block
	main.Do(spirv.OpStore, local, main.GLSL(spirv.GLSLSqrt, double, main.Value(spirv.OpLoad, double, element)))
	main.Do(spirv.OpReturn)
	b.EntryPoint(spirv.ExecutionModelGLCompute, main, "main")
	b.ExecutionMode(main, spirv.ExecutionModeLocalSize, 1, 1, 1)

	oracle.Validate(t, build(t, b, "OpTypeFloat", "OpConstant", "OpCapability Float64", "SPV_KHR_storage_buffer_storage_class"))
	if pair := b.Array(double, 2, 8); pair != b.Array(double, 2, 8) || pair == b.Array(double, 2, 16) {
		t.Error("arrays are not interned by their stride")
	}
}

func TestBuilderConstantsAndMemoryModel(t *testing.T) {
	b := spirv.NewBuilder(spirv.Version1_5)
	b.MemoryModel(spirv.AddressingModelLogical, spirv.MemoryModelVulkan)
	mat2 := b.Matrix(b.Vector(b.Float(32), 2), 2)
	main := b.Function(b.Void())
	main.Do(spirv.OpStore, main.Local(mat2), b.ConstNull(mat2))
	main.Value(spirv.OpSelect, b.Uint(32), b.ConstBool(true), b.SpecConst(3, b.Uint(32), 7), b.ConstUint(1))
	main.Value(spirv.OpLogicalNot, b.Bool(), b.ConstBool(false))
	main.Do(spirv.OpReturn)
	b.EntryPoint(spirv.ExecutionModelVertex, main, "main")
	oracle.Validate(t, build(t, b, "OpCapability VulkanMemoryModel", "Logical Vulkan", "OpTypeMatrix %v2float 2",
		"OpConstantNull", "OpTypeBool", "OpConstantTrue", "OpConstantFalse", "SpecId 3", "OpSpecConstant %uint 7"))
}

func TestBuilderWritesImports(t *testing.T) {
	b := spirv.NewBuilder(spirv.Version1_3)
	caller, callee := b.Function(b.Float(32)), b.Function(b.Float(32), b.Float(32))
	caller.Do(spirv.OpReturnValue, caller.Value(spirv.OpFunctionCall, b.Float(32), callee.ID, b.ConstFloat(2)))
	b.Linkage(caller.ID, "caller", spirv.LinkageTypeExport)
	b.Linkage(callee.ID, "callee", spirv.LinkageTypeImport)
	oracle.ValidateUnlinked(t, build(t, b, "OpCapability Linkage"))
}

func TestBuilderReportsMistakes(t *testing.T) {
	b := spirv.NewBuilder(spirv.Version1_3)
	b.Name(b.NewID(), "ghost")
	if _, err := b.Build("ghostly"); err == nil || !strings.Contains(err.Error(), "never defined") {
		t.Errorf("an undefined id gave %v", err)
	}
	b = spirv.NewBuilder(spirv.Version1_3)
	b.Text(strings.Repeat("x", 1<<18))
	if _, err := b.Build("long"); err == nil || !strings.Contains(err.Error(), "at most 65534") {
		t.Errorf("an overlong instruction gave %v", err)
	}
}

func ExampleBuilder() {
	b := spirv.NewBuilder(spirv.Version1_3)
	vec4 := b.Vector(b.Float(32), 4)
	colour := b.Variable(spirv.StorageClassOutput, vec4)
	b.Decorate(colour, spirv.DecorationLocation, 0)

	main, one := b.Function(b.Void()), b.ConstFloat(1)
	main.Do(spirv.OpStore, colour, b.ConstComposite(vec4, one, one, one, one))
	main.Do(spirv.OpReturn)
	b.EntryPoint(spirv.ExecutionModelFragment, main, "main", colour)

	m, err := b.Build("white.frag")
	if err != nil {
		log.Fatal(err)
	}
	for _, in := range m.Insts(m.Functions()[0]) {
		fmt.Println(in.Op())
	}
	// Output:
	// OpFunction
	// OpLabel
	// OpStore
	// OpReturn
	// OpFunctionEnd
}

func TestBuilderListsVariablesForTheVersion(t *testing.T) {
	for version, want := range map[spirv.Version]string{spirv.Version1_3: `"main" %unused %out` + "\n", spirv.Version1_5: `"main" %unused %out %private` + "\n"} {
		b := spirv.NewBuilder(version)
		vec2 := b.Vector(b.Float(32), 2)
		variable := func(name string, class spirv.StorageClass, location uint32) spirv.ID {
			id := b.Variable(class, vec2)
			b.Name(id, name)
			b.Decorate(id, spirv.DecorationLocation, location)
			b.DecorateString(id, spirv.DecorationUserSemantic, name)
			return id
		}
		unused, out := variable("unused", spirv.StorageClassInput, 0), variable("out", spirv.StorageClassOutput, 0)
		unlisted := variable("unlisted", spirv.StorageClassInput, 1)
		private := b.VariableWith(spirv.StorageClassPrivate, vec2, b.ConstNull(vec2))
		b.Name(private, "private")
		main, helper := b.Function(b.Void()), b.Function(vec2)
		helper.Line(b.Text("a.hlsl"), int(unlisted), 1) // a literal that is equal to an id
		helper.Do(spirv.OpReturnValue, helper.Value(spirv.OpLoad, vec2, private))
		main.Do(spirv.OpStore, out, main.Value(spirv.OpFunctionCall, vec2, helper.ID))
		main.Do(spirv.OpReturn)
		b.EntryPoint(spirv.ExecutionModelVertex, main, "main", unused)
		oracle.Validate(t, build(t, b, want))
	}
}

func TestBuilderWritesControlFlowAndImages(t *testing.T) {
	b := spirv.NewBuilder(spirv.Version1_3)
	typ := b.Image(spirv.ImageType{Texel: b.Uint(32), Dim: spirv.Dim1D, Storage: true})
	image := b.Variable(spirv.StorageClassUniformConstant, typ)
	b.Decorate(image, spirv.DecorationDescriptorSet, 0)
	b.Decorate(image, spirv.DecorationBinding, 0)
	f := b.Function(b.Void())
	f.LocalWith(b.Float(64), b.ConstFloat64(0.5))
	f.LocalWith(b.Int(64), b.ConstInt64(-2))
	loop := f.Loop()
	leave := f.If(b.ConstBool(true))
	f.Branch(loop.Break)
	f.EndIf(leave)
	choice := f.If(b.ConstBool(false))
	then := f.Current()
	f.Else(choice)
	otherwise := f.Current()
	f.EndIf(choice)
	n := f.Phi(b.Uint(32), spirv.Incoming{Value: b.ConstUint(1), From: then}, spirv.Incoming{Value: b.ConstUint(1000), From: otherwise})
	one, merge := b.NewID(), b.NewID()
	f.Switch(n, merge, merge, spirv.Case{Value: 1, Label: one})
	f.Block(one)
	f.Do(spirv.OpImageWrite, f.Value(spirv.OpLoad, typ, image), n, b.Undef(b.Vector(b.Uint(32), 4)))
	f.Branch(merge)
	f.Block(merge)
	f.EndLoop(loop)
	f.Do(spirv.OpReturn)
	b.EntryPoint(spirv.ExecutionModelGLCompute, f, "main")
	b.ExecutionMode(f, spirv.ExecutionModeLocalSize, 1, 1, 1)
	b.ExecutionMode(f, spirv.ExecutionModeDenormPreserve, 32)
	oracle.Validate(t, build(t, b, "StorageImageWriteWithoutFormat", "Capability Image1D", "SPV_KHR_float_controls", "%double 0.5", "%long -2"))
}

func TestAResetBuilderRepeatsItselfWithoutAllocating(t *testing.T) {
	b := spirv.NewBuilder(spirv.Version1_5)
	writeShader(b, 100)
	first := build(t, b)
	oracle.Validate(t, first)
	want := first.Bytes()
	var last *spirv.Module
	allocations := testing.AllocsPerRun(5, func() {
		b.Reset(spirv.Version1_5)
		writeShader(b, 100)
		last, _ = b.Build("again")
	})
	if allocations > 3 { // the function, the module and its words
		t.Errorf("a module took %v allocations", allocations)
	}
	if !bytes.Equal(last.Bytes(), want) || !bytes.Equal(first.Bytes(), want) {
		t.Error("the modules differ")
	}
}
