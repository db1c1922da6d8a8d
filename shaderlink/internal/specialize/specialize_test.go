package specialize_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sinter/sinter/internal/testkit/oracle"
	"github.com/sinter/sinter/reflect"
	"github.com/sinter/sinter/shaderlink"
	"github.com/sinter/sinter/spirv"
)

type values = map[string]any

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// set specialises m and has spirv-val judge the result.
func set(t *testing.T, m *spirv.Module, v values, freeze bool) *spirv.Module {
	t.Helper()
	out, err := shaderlink.Specialize(m, shaderlink.Specialization{Values: v, Freeze: freeze})
	if err != nil {
		t.Fatal(err)
	}
	oracle.Validate(t, out)
	return out
}

func count(m *spirv.Module, ops ...spirv.Op) (n int) {
	for _, in := range m.Insts(m.All()) {
		if slices.Contains(ops, in.Op()) {
			n++
		}
	}
	return n
}

// declared lists the names of the resources that a module declares, sorted.
func declared(m *spirv.Module) string {
	var names []string
	for _, r := range must(reflect.Of(m)).Resources {
		names = append(names, r.Name)
	}
	slices.Sort(names)
	return strings.Join(names, " ")
}

func TestArrayLengths(t *testing.T) {
	m := oracle.Load(t, oracle.Testdata(t, "cases", "spec-op-array-size", "shader.spv"))
	for _, tc := range []struct {
		values values
		counts []uint32
		size   uint64
	}{
		{nil, []uint32{11, 1, 7, 6, 2}, 48},
		{values{"LAMPS": 9, "9": "6"}, []uint32{19, 1, 13, 13, 3}, 64},
		{values{"SHADOWS": false}, []uint32{1, 1, 7, 6, 2}, 48},
	} {
		for _, freeze := range []bool{false, true} {
			out := set(t, m, tc.values, freeze)
			resources := must(reflect.Of(out)).Resources
			counts := make([]uint32, len(resources))
			for _, r := range resources {
				if counts[r.Binding] = r.Count; r.Binding == 1 && r.Type.Size != tc.size {
					t.Errorf("%v: the block has %d bytes, want %d", tc.values, r.Type.Size, tc.size)
				}
			}
			if diff := cmp.Diff(tc.counts, counts); diff != "" {
				t.Errorf("%v: %s", tc.values, diff)
			}
			if left := count(out, spirv.OpSpecConstantOp, spirv.OpSpecConstant); (left == 0) != freeze {
				t.Errorf("%v, freeze %v: %d specialisation constants are left", tc.values, freeze, left)
			}
		}
	}
}

func TestOffsetsStay(t *testing.T) {
	m := oracle.Load(t, oracle.Testdata(t, "cases", "spec-array-overlap", "plain.spv"))
	for _, taps := range []uint32{4, 6} {
		block := must(reflect.Of(set(t, m, values{"TAPS": taps}, false))).Resources[0].Type
		if block.Size != 28 || block.Members[0].Type.Len != taps || block.Members[1].Offset != 24 {
			t.Errorf("TAPS=%d gave %+v", taps, block)
		}
	}
}

func TestRefusals(t *testing.T) {
	load := func(elem ...string) *spirv.Module {
		return oracle.Load(t, oracle.Testdata(t, append([]string{"cases"}, elem...)...))
	}
	sizes := load("spec-op-array-size", "shader.spv")
	compute := oracle.CompileWhole(t, "a.comp", `#version 450
		layout(local_size_x_id = 0) in;
		layout(constant_id = 1) const int N = 2;
		void main() { float scratch[8 / N]; scratch[0] = 1.0; }`)
	for _, tc := range []struct {
		module *spirv.Module
		values values
		want   []string
	}{
		{load("spec-array-overlap", "plain.spv"), values{"TAPS": 7}, []string{"weight (ends at 28)", "gain (offset 24)"}},
		{load("spec-array-overlap", "derived.spv"), nil, []string{"weight (ends at 48)", "gain (offset 4)"}},
		{sizes, values{"BIAS": -20}, []string{"halves", "set 0", "binding 2", "length 0"}},
		{sizes, values{"LAMP": 1, "4": 1}, []string{`did you mean "LAMPS"`, `"4"`}},
		{sizes, values{"LAMPS": 1.5}, []string{"LAMPS", "whole number"}},
		{sizes, values{"LAMPS": uint64(1) << 31}, []string{"LAMPS", "2147483647"}},
		{sizes, values{"LAMPS": nil}, []string{"LAMPS"}},
		{sizes, values{"LAMPS": 1, "3": 2}, []string{"both"}},
		{compute, values{"0": 0}, []string{"workgroup size of 0"}},
		{compute, values{"N": 0}, []string{"scratch", "division by zero"}},
		{compute, values{"N": -1}, []string{"scratch", "length -8"}},
	} {
		_, err := shaderlink.Specialize(tc.module, shaderlink.Specialization{Values: tc.values, Freeze: tc.values == nil})
		for _, want := range append(tc.want, tc.module.Name()) {
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%v: got %v, want %q in it", tc.values, err, want)
			}
		}
	}
}

func TestWorkgroupSize(t *testing.T) {
	for _, env := range []string{"vulkan1.1", "vulkan1.3"} { // the built-in, and LocalSizeId
		m := oracle.CompileWhole(t, "a.comp", `#version 450
			layout(local_size_x_id = 0, local_size_y = 2, local_size_z_id = 1) in;
			const uvec3 twice = gl_WorkGroupSize * 2u;
			shared uint cells[gl_WorkGroupSize.x + 1];
			void main() { cells[0] = twice[gl_LocalInvocationIndex]; }`, "--target-env", env)
		half := set(t, m, values{"0": 8}, false)
		text := oracle.Disassemble(t, set(t, half, values{"1": 3}, true))
		if !strings.Contains(text, "LocalSize 8 2 3") || strings.Contains(text, "OpSpec") {
			t.Errorf("%s:\n%s", env, text)
		}
	}
}

func TestNothingToDoReturnsTheModule(t *testing.T) {
	none := oracle.Load(t, oracle.Testdata(t, "workloads", "small", "whole.spv"))
	some := oracle.Load(t, oracle.Testdata(t, "cases", "spec-op-array-size", "shader.spv"))
	if must(shaderlink.Specialize(none, shaderlink.Specialization{Freeze: true})) != none ||
		must(shaderlink.Specialize(some, shaderlink.Specialization{})) != some ||
		must(shaderlink.Specialize(some, shaderlink.Specialization{Overrides: spirv.Overrides{77: 1}})) != some {
		t.Error("got a new module")
	}
}

// flipped sets every boolean constant to the opposite of its default.
func flipped(constants []reflect.Constant) spirv.Overrides {
	overrides := spirv.Overrides{}
	for _, c := range constants {
		if c.Default.Type.Kind == spirv.ScalarBool {
			overrides[c.ConstantID] = 1 - c.Default.Bits
		}
	}
	return overrides
}

func TestCorpusStaysValid(t *testing.T) {
	changed := 0
	for _, path := range oracle.Corpus(t) {
		m, err := spirv.Parse(path, must(os.ReadFile(path)))
		if err != nil {
			continue // package spirv's tests decide which of them may be refused
		}
		settings := []shaderlink.Specialization{{Freeze: true}}
		if constants, err := reflect.Constants(m); err == nil && len(constants) > 0 {
			settings = append(settings, shaderlink.Specialization{Overrides: flipped(constants)})
			for _, c := range constants { // each alone: most of the corpus's switches are integers
				if c.Default.Type.IsInteger() {
					settings = append(settings, shaderlink.Specialization{Overrides: spirv.Overrides{c.ConstantID: c.Default.Bits + 1}})
				}
			}
		}
		for i, s := range settings {
			out, err := shaderlink.Specialize(m, s)
			if out == m || err != nil && i > 1 {
				continue // an array in a block may have no room to grow
			}
			changed++
			for _, tool := range oracle.Versions(t, "spirv-val") {
				validate := func(m *spirv.Module) error {
					_, err := oracle.Run(t, m.Bytes(), tool, "--target-env", oracle.TargetEnv(m.Version()), "-")
					return err
				}
				if err == nil {
					err = validate(out)
				}
				if err != nil && validate(m) == nil {
					t.Errorf("%s with %+v: %v", path, s, err)
				}
			}
		}
	}
	t.Logf("%d specialised modules", changed)
}

func FuzzSpecialize(f *testing.F) {
	const nested = "for (int i = 0; i < MODE && !ON; i++) { switch (MODE) { case 1: if (LEVEL > uv.x) break; default: GONE } }"
	modules := []*spirv.Module{
		oracle.Load(f, oracle.Testdata(f, "cases", "spec-op-array-size", "shader.spv")),
		oracle.CompileWhole(f, "a.frag", guarded(nested), "-gVS"),
	}
	for _, body := range handWritten() {
		modules = append(modules, assemble(f, body.text))
	}
	for _, m := range modules {
		f.Add(m.Bytes(), uint64(2), []byte{})
	}
	f.Fuzz(func(t *testing.T, data []byte, bits uint64, edits []byte) {
		m, err := spirv.Parse("fuzz", data)
		if err != nil {
			return
		}
		if m = oracle.Mutate(m, edits); m == nil {
			return
		}
		s := shaderlink.Specialization{Overrides: spirv.Overrides{0: bits & 1, 1: bits >> 1 & 7, 3: bits >> 5}, Freeze: bits&16 == 0}
		if out, err := shaderlink.Specialize(m, s); err == nil && len(out.Words()) > 20*len(m.Words()) {
			t.Errorf("%d words became %d", len(m.Words()), len(out.Words()))
		}
	})
}
