package spirv_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/sinter/sinter/internal/testkit/oracle"
	"github.com/sinter/sinter/spirv"
)

func workload(t testing.TB) *spirv.Module {
	return oracle.Load(t, oracle.Testdata(t, "workloads", "small", "whole.spv"))
}

func TestEitherByteOrderGivesTheSameModule(t *testing.T) {
	want := workload(t).Bytes()
	swapped := slices.Clone(want)
	for word := range slices.Chunk(swapped, 4) {
		slices.Reverse(word)
	}
	m, err := spirv.Parse("big.spv", swapped)
	if err != nil {
		t.Fatal(err)
	}
	clear(swapped) // the module must have its own copy
	if !bytes.Equal(m.Bytes(), want) {
		t.Error("a big-endian file reads differently")
	}
}

func TestEveryCutOffModuleIsRefused(t *testing.T) {
	data := workload(t).Bytes()
	for n := 4; n < len(data); n++ {
		m, err := spirv.Parse("cut.spv", data[:n])
		if err == nil {
			// A cut straight after OpMemoryModel leaves a well-formed, empty module.
			if m.Section(spirv.SectionMemoryModel).End*4 != n {
				t.Errorf("accepted the first %d of %d bytes", n, len(data))
			}
		} else if !strings.HasPrefix(err.Error(), "cut.spv: ") || !strings.Contains(err.Error(), "cut off") {
			t.Fatalf("cut at %d: %v", n, err)
		}
	}
}

func TestMalformedModules(t *testing.T) {
	inst := func(op spirv.Op, operands ...uint32) []uint32 { return spirv.AppendInst(nil, op, operands...) }
	module := func(bound uint32, insts ...[]uint32) []uint32 {
		head := []uint32{spirv.Magic, uint32(spirv.Version1_3), 0, bound, 0}
		return slices.Concat(head, inst(spirv.OpMemoryModel, 0, 1), slices.Concat(insts...))
	}
	deep := [][]uint32{inst(spirv.OpTypeBool, 1)}
	for id := uint32(2); id < spirv.MaxNesting+9; id++ {
		deep = append(deep, inst(spirv.OpTypeStruct, id, id-1))
	}
	for want, words := range map[string][]uint32{
		"not SPIR-V":                   {1, 2, 3, 4, 5},
		"not one of SPIR-V 1.0 to 1.6": {spirv.Magic, 0x20000, 0, 1, 0},
		"over the limit of 4194303":    module(1 << 30),
		"length of 0":                  module(9, []uint32{0}),
		"unknown opcode 9":             module(9, []uint32{1<<16 | 9}),
		"needs at least 4":             module(9, inst(spirv.OpTypeInt, 1, 32)),
		"more than its operands take":  module(9, inst(spirv.OpTypeBool, 1, 7)),
		"has defined already":          module(9, inst(spirv.OpTypeBool, 1), inst(spirv.OpTypeVoid, 1)),
		"outside the header's bound":   module(2, inst(spirv.OpTypeBool, 2)),
		"never defined":                module(9, inst(spirv.OpTypeStruct, 1, 5)),
		"before it is defined":         module(9, inst(spirv.OpTypeStruct, 1, 1)),
		"a string does not end":        module(9, inst(spirv.OpName, 1, 0x61616161), inst(spirv.OpTypeBool, 1)),
		"an operand is missing":        module(9, inst(spirv.OpDecorate, 1, uint32(spirv.DecorationBinding)), inst(spirv.OpTypeBool, 1)),
		"out of order":                 module(9, inst(spirv.OpCapability, 1)),
		"outside any function":         module(9, inst(spirv.OpReturn)),
		"nest deeper":                  module(9999, deep...),
	} {
		_, err := spirv.FromWords("bad.spv", words)
		if parse, ok := errors.AsType[*spirv.ParseError](err); !ok || !strings.Contains(parse.Reason, want) {
			t.Errorf("want an error with %q, got %v", want, err)
		}
	}
}

func TestTheHeaderAloneDoesNotSizeTables(t *testing.T) {
	words := slices.Clone(workload(t).Words())
	words[3] = spirv.MaxBound
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, err := spirv.FromWords("sparse.spv", words)
	runtime.ReadMemStats(&after)
	if spent := after.TotalAlloc - before.TotalAlloc; err != nil || spent > 1<<16 {
		t.Errorf("allocated %d bytes, error %v", spent, err)
	}
}

// checkIDs compares the ids that we find in each instruction with the ones
// that spirv-dis prints.
func checkIDs(t *testing.T, m *spirv.Module) {
	text, err := oracle.Run(t, m.Bytes(), oracle.Path(t, "spirv-dis"), "--raw-id", "--no-header", "-")
	if err != nil {
		t.Skip(err) // the module is newer than this spirv-dis
	}
	text = regexp.MustCompile(`(?s)"(\\.|[^"\\])*"`).ReplaceAll(text, nil)
	lines := strings.Split(string(text), "\n")
	printedID := regexp.MustCompile(`%\d+`)
	for at, in := range m.Insts(m.All()) {
		want := printedID.FindAllString(lines[0], -1)
		var fromBits, fromWalk []string
		for i := range m.IDs(spirv.Span{Start: at, End: at + len(in)}) {
			fromBits = append(fromBits, fmt.Sprint("%", m.Words()[i]))
		}
		for _, o := range m.Operands(at) {
			if o.Kind == "Id" || strings.HasPrefix(o.Kind, "Result") {
				fromWalk = append(fromWalk, fmt.Sprint("%", m.Words()[o.Words.Start]))
			}
		}
		if in.Type() != 0 {
			want[0], want[1] = want[1], want[0]
		}
		if !slices.Equal(fromBits, want) || !slices.Equal(fromWalk, want) {
			t.Fatalf("%s: ids are %v, and %v by walking", lines[0], fromBits, fromWalk)
		}
		lines = lines[1:]
	}
}

func TestIDsInAwkwardInstructions(t *testing.T) {
	checkIDs(t, oracle.Assemble(t, "awkward", spirv.Version1_5, `
		OpCapability Shader
		%glsl = OpExtInstImport "GLSL.std.450"
		%debug = OpExtInstImport "OpenCL.DebugInfo.100"
		OpMemoryModel Logical Vulkan
		OpEntryPoint GLCompute %main "four" %var
		OpExecutionModeId %main LocalSizeId %one %one %one
		%file = OpString "a%1"
		OpSource GLSL 450 %file "text"
		OpDecorateId %var CounterBuffer %var
		OpDecorate %var LinkageAttributes "name" Export
		OpMemberDecorate %wide 1 Offset 4
		%void = OpTypeVoid
		%uint = OpTypeInt 32 0
		%long = OpTypeInt 64 0
		%vec = OpTypeVector %uint 2
		%wide = OpTypeStruct `+strings.Repeat("%uint ", 70)+`
		%one = OpConstant %uint 1
		%big = OpConstant %long 0x100000002
		%pair = OpSpecConstantComposite %vec %one %one
		%mixed = OpSpecConstantOp %vec VectorShuffle %pair %pair 1 2
		%part = OpSpecConstantOp %uint CompositeExtract %pair 1
		%ptr = OpTypePointer Private %uint
		%var = OpVariable %ptr Private
		%fn = OpTypeFunction %void
		%source = OpExtInst %void %debug DebugSource %file
		%unit = OpExtInst %void %debug DebugCompilationUnit 1 4 %source GLSL
		%main = OpFunction %void None %fn
		%entry = OpLabel
		%x = OpLoad %uint %var Aligned|MakePointerVisible 4 %one
		OpCopyMemory %var %var Aligned 4 Aligned|MakePointerVisible 8 %one
		%y = OpExtInst %uint %glsl UMin %x %one
		%texel = OpImageSampleExplicitLod %vec %x %x Grad|ConstOffset %x %y %pair
		OpLoopMerge %end %end DependencyLength|MaxIterations 2 3
		OpSwitch %big %end 1 %next 0x200000003 %end
		%next = OpLabel
		OpSwitch %x %end 1 %end 2 %end
		%end = OpLabel
		OpReturn
		OpFunctionEnd`))
}

func TestIDsAgreeWithTheDisassemblerOnTheCorpus(t *testing.T) {
	for _, path := range oracle.Corpus(t) {
		t.Run(path, func(t *testing.T) { checkIDs(t, oracle.Load(t, path)) })
	}
}

func FuzzParse(f *testing.F) {
	f.Add(workload(f).Bytes())
	f.Add(oracle.Load(f, oracle.Testdata(f, "cases", "link-forward-pointer", "main.spv")).Bytes())
	f.Add(oracle.Load(f, oracle.Testdata(f, "cases", "spec-op-array-size", "shader.spv")).Bytes())
	f.Fuzz(func(t *testing.T, data []byte) {
		m, err := spirv.Parse("fuzz", data)
		if err != nil {
			return
		}
		for at := range m.Insts(m.All()) {
			for _, o := range m.Operands(at) {
				isID := o.Kind == "Id" || strings.HasPrefix(o.Kind, "Result")
				if isID != m.IsID(o.Words.Start) || isID && m.Offset(spirv.ID(m.Words()[o.Words.Start])) == 0 {
					t.Fatalf("word %d: the walker and the index disagree", o.Words.Start)
				}
			}
		}
	})
}

func BenchmarkParse(b *testing.B) {
	for _, size := range []string{"small", "typical"} {
		data, err := os.ReadFile(oracle.Testdata(b, "workloads", size, "whole.spv"))
		if err != nil {
			b.Fatal(err)
		}
		b.Run(size, func(b *testing.B) {
			b.SetBytes(int64(len(data)))
			for b.Loop() {
				if _, err := spirv.Parse("whole.spv", data); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
