package report_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/sinter/sinter/cmd/internal/report"
	"github.com/sinter/sinter/internal/testkit/oracle"
	"github.com/sinter/sinter/reflect"
	"github.com/sinter/sinter/spirv"
)

// exercise does all that can be done with a module's reflection, and returns the
// size of what is printed.
func exercise(t *testing.T, m *spirv.Module, overrides spirv.Overrides) (printed int, err error) {
	r, err := reflect.With(m, overrides)
	if checked := reflect.CheckOverrides(m, overrides); checked != nil && err == nil {
		t.Errorf("only CheckOverrides refuses the module: %v", checked)
	}
	if err != nil {
		return 0, err
	}
	var stages []*reflect.EntryPoint
	for i := range r.EntryPoints {
		stages = append(stages, &r.EntryPoints[i])
	}
	if _, err := reflect.Merge(stages...); err != nil && !strings.HasPrefix(err.Error(), m.Name()) {
		t.Errorf("the error does not name the module: %v", err)
	}
	whole, err := report.Of(r, r.EntryPoints)
	if err != nil {
		return 0, err
	}
	var out bytes.Buffer
	if err := whole.WriteJSON(&out); err != nil || !json.Valid(out.Bytes()) {
		t.Errorf("the JSON is malformed: %v", err)
	}
	if err := whole.WriteTable(&out); err != nil {
		t.Error(err)
	}
	return out.Len(), whole.Refusal()
}

func repeat(n int, format string) string {
	var text strings.Builder
	for i := range n {
		text.WriteString(strings.NewReplacer("THIS", fmt.Sprint(i), "NEXT", fmt.Sprint(i+1)).Replace(format) + "\n")
	}
	return text.String()
}

func TestAwkwardTypesStayInProportion(t *testing.T) {
	const (
		huge     = "%n = OpConstant %uint 4294967295\n"
		doubling = "%tNEXT = OpTypeStruct %tTHIS %tTHIS"
	)
	for _, tc := range []struct{ name, class, decorations, globals, refusal string }{
		{"2^200 paths", "Uniform", repeat(200, "OpMemberDecorate %tNEXT 1 Offset 2147483648"),
			repeat(200, doubling) + "%top = OpTypeStruct %t200", ""},
		{"2^200 inputs", "Input", "", repeat(200, doubling) + "%top = OpTypeStruct %t200", "limit of 4096 locations"},
		{"deep structs", "Uniform", "", repeat(1000, "%tNEXT = OpTypeStruct %tTHIS") + "%top = OpTypeStruct %t1000", ""},
		{"deep arrays", "Uniform", repeat(1000, "OpDecorate %tNEXT ArrayStride 4294967280") + "OpMemberDecorate %top 0 Offset 0",
			huge + repeat(1000, "%tNEXT = OpTypeArray %tTHIS %n") + "%top = OpTypeStruct %t1000", ""},
		{"a long ring of pointers", "PushConstant", "", repeat(3000, "OpTypeForwardPointer %pTHIS PhysicalStorageBuffer") +
			"%s2999 = OpTypeStruct %p0\n%top = OpTypeStruct %p0\n" + repeat(2999, "%sTHIS = OpTypeStruct %pNEXT %pTHIS") +
			repeat(3000, "%pTHIS = OpTypePointer PhysicalStorageBuffer %sTHIS"), ""},
		{"2^64 descriptors", "UniformConstant", "", huge + "%s = OpTypeSampler\n%a = OpTypeArray %s %n\n%top = OpTypeArray %a %n", "more descriptors than"},
		{"2^32 attributes", "Input", "", huge + "%top = OpTypeArray %t0 %n", "limit of 4096 locations"},
		{"2^32 views", "Input", "OpDecorate %v PerViewNV", huge + "%top = OpTypeArray %t0 %n", "limit of 4096 locations"},
		{"2^32 of nothing", "Input", "", huge + "%a = OpTypeArray %void %n\n%s = OpTypeStruct %a\n%top = OpTypeArray %s %one", "limit of 4096 locations"},
		{"a huge push block", "PushConstant", "OpDecorate %a ArrayStride 16\nOpMemberDecorate %top 0 Offset 0",
			huge + "%a = OpTypeArray %t0 %n\n%top = OpTypeStruct %a", "more than Vulkan can count"},
		{"set 2^32", "Uniform", "OpDecorate %v DescriptorSet 4294967295", "%top = OpTypeStruct %t0", "limit of 1024 sets"},
		{"a wide block at many bindings", "Uniform", "", "%top = OpTypeStruct" + strings.Repeat(" %t0", 16000) +
			"\n%many = OpTypePointer Uniform %top\n" + repeat(16000, "%vTHIS = OpVariable %many Uniform"), "over the limit of 64 MiB"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			m := oracle.Assemble(t, "awkward", spirv.Version1_5, `OpCapability Shader
			OpMemoryModel Logical GLSL450
			OpEntryPoint Vertex %main "main" %v
			`+tc.decorations+`
			%void = OpTypeVoid
			%fn = OpTypeFunction %void
			%uint = OpTypeInt 32 0
			%one = OpConstant %uint 1
			%t0 = OpTypeFloat 32
			`+tc.globals+`
			%pointer = OpTypePointer `+tc.class+` %top
			%v = OpVariable %pointer `+tc.class+`
			%main = OpFunction %void None %fn
			%entry = OpLabel
			%copy = OpCopyObject %pointer %v
			OpReturn
			OpFunctionEnd`)
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			printed, err := exercise(t, m, nil)
			runtime.ReadMemStats(&after)
			if tc.refusal != "" {
				if err == nil || !strings.Contains(err.Error(), tc.refusal) {
					t.Errorf("got error %v, want one that says %q", err, tc.refusal)
				}
			} else if err != nil {
				t.Error(err)
			}
			size := len(m.Bytes()) + 1000
			if allocated := int(after.TotalAlloc - before.TotalAlloc); printed > 30*size || allocated > 500*size {
				t.Errorf("%d bytes of module gave %d of output and allocated %d", size, printed, allocated)
			}
		})
	}
}

func TestNamesCannotControlTheTerminal(t *testing.T) {
	r, err := reflect.Of(oracle.Assemble(t, "names", spirv.Version1_0, "OpCapability Shader\nOpMemoryModel Logical GLSL450\nOpName %v \"a\x1b[2J\nb\"\n"+
		"%s = OpTypeSampler\n%p = OpTypePointer UniformConstant %s\n%v = OpVariable %p UniformConstant"))
	if err != nil {
		t.Fatal(err)
	}
	whole, err := report.Of(r, nil)
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	if err := whole.WriteTable(&out); err != nil || !strings.Contains(out.String(), `"a\x1b[2J\nb"`) {
		t.Errorf("%v: %q", err, out.String())
	}
}

func TestCorpusReflects(t *testing.T) {
	t.Parallel()
	for _, path := range oracle.Corpus(t) {
		if _, err := exercise(t, oracle.Load(t, path), nil); err != nil {
			t.Error(err)
		}
	}
}

func FuzzReflect(f *testing.F) {
	paths, _ := filepath.Glob(oracle.Testdata(f, "cases", "*", "*.spv"))
	var modules []*spirv.Module
	for i, path := range paths {
		modules = append(modules, oracle.Load(f, path))
		f.Add(uint8(i), []byte{byte(40 + i), 0, byte(i), byte(7 * i), 0}, uint64(i))
	}
	f.Fuzz(func(t *testing.T, which uint8, edits []byte, value uint64) {
		m := oracle.Mutate(modules[int(which)%len(modules)], edits)
		if m == nil {
			return
		}
		if _, err := exercise(t, m, spirv.Overrides{uint32(value % 16): value >> 4}); err != nil && !strings.HasPrefix(err.Error(), m.Name()) {
			t.Errorf("the error does not name the module: %v", err)
		}
		eval := spirv.NewEvaluator(m, nil)
		for id := range spirv.ID(m.Bound()) {
			if v, err := eval.Value(id); err == nil && eval.Len(v) > 0 {
				eval.Part(v, eval.Len(v)-1)
			}
		}
	})
}
