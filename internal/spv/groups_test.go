package spv_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/sinter/sinter/gogen"
	"github.com/sinter/sinter/internal/testkit/oracle"
	"github.com/sinter/sinter/reflect"
	"github.com/sinter/sinter/shaderlink"
	"github.com/sinter/sinter/spirv"
)

// storesConstant is a shader that lacks only its decorations. Its names come
// first, so that ids are the same whatever those are.
const storesConstant = `
	OpCapability Shader
	OpMemoryModel Logical GLSL450
	OpEntryPoint GLCompute %main "main"
	OpExecutionMode %main LocalSize 1 1 1
	OpName %count "count"
	OpName %Out "Out"
	OpMemberName %Out 0 "value"
	OpName %out "out"
	OpName %void "void"
	OpName %function "function"
	OpName %uint "uint"
	OpName %zero "zero"
	OpName %pOut "pOut"
	OpName %pUint "pUint"
	OpName %entry "entry"
	OpName %p "p"
	DECORATIONS
	%void = OpTypeVoid
	%function = OpTypeFunction %void
	%uint = OpTypeInt 32 0
	%zero = OpConstant %uint 0
	%count = OpSpecConstant %uint 5
	%Out = OpTypeStruct %uint
	%pOut = OpTypePointer StorageBuffer %Out
	%pUint = OpTypePointer StorageBuffer %uint
	%out = OpVariable %pOut StorageBuffer
	%main = OpFunction %void None %function
	%entry = OpLabel
	%p = OpAccessChain %pUint %out %zero
	OpStore %p %count
	OpReturn
	OpFunctionEnd`

func orFail[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func TestEveryPassGivesTheSameAnswerWithAndWithoutGroups(t *testing.T) {
	decorated := func(decorations string) *spirv.Module {
		return oracle.Assemble(t, "a.spv", spirv.Version1_3, strings.Replace(storesConstant, "DECORATIONS", decorations, 1))
	}
	plain := decorated(`
		OpDecorate %Out Block
		OpDecorate %count SpecId 3
		OpDecorate %out DescriptorSet 1
		OpDecorate %out Binding 2
		OpMemberDecorate %Out 0 Offset 8`)
	grouped := decorated(`
		OpName %slot "slot"
		OpDecorate %Out Block
		OpDecorate %id SpecId 3
		OpDecorate %slot DescriptorSet 1
		OpDecorate %slot Binding 2
		OpDecorate %offset Offset 8
		%id = OpDecorationGroup
		%slot = OpDecorationGroup
		%offset = OpDecorationGroup
		OpGroupDecorate %id %count
		OpGroupDecorate %slot %out
		OpGroupMemberDecorate %offset %Out 0`)
	oracle.Validate(t, grouped)

	link := func(t *testing.T, m *spirv.Module) string {
		linked := orFail(shaderlink.Link(orFail(shaderlink.Prepare(m))(t)))(t)
		oracle.Validate(t, linked)
		return oracle.Disassemble(t, linked)
	}
	for _, pass := range []struct {
		name, holds string
		answer      func(*testing.T, *spirv.Module) string
	}{
		{"link", "SpecId 3", link},
		{"specialise", "OpConstant %uint 9", func(t *testing.T, m *spirv.Module) string {
			return link(t, orFail(shaderlink.Specialize(m, shaderlink.Specialization{Values: map[string]any{"count": 9}}))(t))
		}},
		{"reflect", "1 2 8 count", func(t *testing.T, m *spirv.Module) string {
			r := orFail(reflect.Of(m))(t)
			out := r.Resources[0]
			return fmt.Sprint(out.Set, out.Binding, out.Type.Members[0].Offset, " ", r.Constants[0].Name)
		}},
		{"evaluate", "9", func(t *testing.T, m *spirv.Module) string {
			count := orFail(reflect.Constants(m))(t)[0].ID
			return fmt.Sprint(orFail(spirv.NewEvaluator(m, spirv.Overrides{3: 9}).Value(count))(t).Bits)
		}},
		{"generate", "set 1, binding 2", func(t *testing.T, m *spirv.Module) string {
			return string(orFail(gogen.Generate(gogen.File{Package: "p", Modules: []*spirv.Module{m}}))(t))
		}},
	} {
		t.Run(pass.name, func(t *testing.T) {
			got, want := pass.answer(t, grouped), pass.answer(t, plain)
			if got != want || !strings.Contains(got, pass.holds) {
				t.Errorf("with groups:\n%s\nwithout:\n%s\nwant both the same, with %q", got, want, pass.holds)
			}
		})
	}
}

func TestBadGroupsAreRefused(t *testing.T) {
	const group, number = 1, 2
	module := func(decorations int, applied uint32, targets ...uint32) []uint32 {
		words := []uint32{spirv.Magic, uint32(spirv.Version1_0), 0, 3, 0}
		words = spirv.AppendInst(words, spirv.OpMemoryModel, 0, 1)
		for range decorations {
			words = spirv.AppendInst(words, spirv.OpDecorate, group, uint32(spirv.DecorationFlat))
		}
		words = spirv.AppendInst(words, spirv.OpDecorationGroup, group)
		words = spirv.AppendInst(words, spirv.OpGroupDecorate, append([]uint32{applied}, targets...)...)
		return spirv.AppendInst(words, spirv.OpTypeInt, number, 32, 0)
	}
	for want, words := range map[string][]uint32{
		"past the limit of 64 times":      module(5000, group, slices.Repeat([]uint32{number}, 5000)...),
		"which is not a decoration group": module(1, number, number),
		"which is a decoration group":     module(1, group, group),
	} {
		_, err := spirv.FromWords("a.spv", words)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}
