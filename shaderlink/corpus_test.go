package shaderlink_test

import (
	"bytes"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sinter/sinter/internal/oracle"
	"github.com/sinter/sinter/reflect"
	"github.com/sinter/sinter/shaderlink"
	"github.com/sinter/sinter/spirv"
)

// uses describes what each entry point uses, without ids.
func uses(r *reflect.Module) (lines []string) {
	var describe func(t *reflect.Type, depth int) string
	describe = func(t *reflect.Type, depth int) string {
		if t == nil || depth > 6 {
			return ""
		}
		text := fmt.Sprint(t.Kind, t.Name, t.Size, t.Len, t.Stride, t.Image, t.Scalar, t.Sizing, describe(t.Elem, depth+1))
		for _, m := range t.Members {
			text += fmt.Sprint("{", m.Name, m.Offset, m.MatrixStride, m.RowMajor, m.Access, describe(m.Type, depth+1), "}")
		}
		return text
	}
	for _, e := range r.EntryPoints {
		add := func(parts ...any) { lines = append(lines, fmt.Sprintln(e.Name, e.Stage, parts)) }
		add(e.WorkgroupSize, len(e.Modes))
		for _, res := range e.Resources {
			add(res.Name, res.Set, res.Binding, res.Descriptor, res.Count, res.Sizing, res.Access, res.UserType, res.Counter != nil, describe(res.Type, 0))
		}
		if p := e.PushBlock; p != nil {
			add(p.Name, p.Offset, p.Size, describe(p.Type, 0))
		}
		for _, v := range slices.Concat(e.Inputs, e.Outputs) {
			add(v.Name, v.Semantic, v.IsBuiltIn, v.BuiltIn, v.Location, v.Component, v.Qualifiers, v.Used, describe(v.Type, 0))
		}
	}
	slices.Sort(lines)
	return slices.Compact(lines)
}

func TestCorpusLinksAloneAndWithAnUnrelatedLibrary(t *testing.T) {
	unrelated, validators := caseUnit(t, "link-interface-growth", "lib"), oracle.Versions(t, "spirv-val")
	for _, path := range oracle.Corpus(t) {
		t.Run(path, func(t *testing.T) {
			t.Parallel()
			m := oracle.Load(t, path)
			judge := func(tool string, m *spirv.Module) error {
				_, err := oracle.Run(t, m.Bytes(), tool, "--scalar-block-layout", "--target-env", oracle.TargetEnv(m.Version()), "-")
				return err
			}
			accepting := slices.DeleteFunc(slices.Clone(validators), func(tool string) bool { return judge(tool, m) != nil })
			unit, err := shaderlink.Prepare(m)
			var alone *spirv.Module
			if err == nil {
				alone, err = shaderlink.Link(unit)
			}
			if len(accepting) == 0 {
				return // any answer will do, but not a panic
			} else if err != nil {
				t.Fatal(err)
			}
			for _, tool := range accepting {
				if err := judge(tool, alone); err != nil {
					t.Error(err)
				}
			}
			if beside, err := shaderlink.Link(unit, unrelated); err != nil || !bytes.Equal(beside.Bytes(), alone.Bytes()) {
				t.Errorf("an unrelated library changed the result (%v)", err)
			}
			if before, err := reflect.Of(m); err == nil {
				if diff := cmp.Diff(uses(before), uses(reflected(t, alone))); diff != "" {
					t.Errorf("it reflects differently:\n%s", diff)
				}
			}
		})
	}
}

func FuzzLink(f *testing.F) {
	libs, err := filepath.Glob(oracle.Testdata(f, "cases", "link-*", "lib*.spv"))
	if err != nil {
		f.Fatal(err)
	}
	for i, lib := range libs {
		f.Add(oracle.Load(f, filepath.Join(filepath.Dir(lib), "main.spv")).Bytes(), oracle.Load(f, lib).Bytes(), uint8(i))
	}
	f.Add(source(f, "m.vert", "layout(location = 0) out vec2 uv; void f(inout vec2 p, float t); void main() { f(uv, 1.0); }").Module().Bytes(),
		source(f, "l.glsl", `layout(location = 1) in mat2 m; uniform P { vec2 a; }; uniform sampler2D s; layout(constant_id = 1) const int N = 2;
			vec2 v = a * 2.0; void f(inout vec2 p, const float t) { float w[N + 1]; p = m * v + texture(s, p).xy * w[0]; }`).Module().Bytes(), uint8(12))
	f.Add(oracle.CompileWhole(f, "d.comp", "#version 450\nshared uint s; uint g = 1u; uint f() { barrier(); return s + g; } void main() { f(); }", "-gVS").Bytes(),
		oracle.CompileWhole(f, "e.comp", "#version 450\nlayout(binding = 0) coherent buffer B { uint n; }; uint g = 2u; uint f() { return n * g; } void main() { f(); }", "-g", "--target-env", "vulkan1.0").Bytes(), uint8(16))
	f.Fuzz(func(t *testing.T, mainData, libData []byte, choices uint8) {
		var units [2]*shaderlink.Unit
		for i, data := range [][]byte{mainData, libData} {
			m, err := spirv.Parse("fuzz", data)
			if err != nil {
				return
			}
			var linkage shaderlink.Linkage
			if choices&16 != 0 {
				linkage = []shaderlink.Linkage{importing("f"), exporting("f")}[i]
			}
			if units[i], err = shaderlink.PrepareWith(m, linkage); err != nil {
				return
			}
			units[i].Exports()
		}
		opts := shaderlink.Options{StripDebug: choices&1 != 0, AssignFree: choices&2 != 0, KeepExports: choices&32 != 0}
		if choices&4 != 0 {
			opts.Layers = stack(nil, units[1], units[1]).Layers
			for _, s := range units[0].Imports() {
				opts.Hooks = append(opts.Hooks, s.Name)
			}
		}
		if lib := units[1].Module(); choices&8 != 0 {
			opts.Layout = shaderlink.Layout{PackedSlot: shaderlink.Slot{Set: 5}, Packed: map[shaderlink.Global]uint32{}, Varyings: map[shaderlink.Global]uint32{}}
			for at, in := range lib.Insts(lib.Section(spirv.SectionGlobals)) {
				if g := (shaderlink.Global{Unit: units[1], Layer: "a", ID: in.Result()}); in.Op() == spirv.OpVariable && in[3] == uint32(spirv.StorageClassUniform) {
					opts.Layout.Packed[g] = 16 * uint32(at)
				} else if in.Op() == spirv.OpVariable && in[3] == uint32(spirv.StorageClassPrivate) {
					opts.Layout.Varyings[g] = uint32(at)
				}
			}
		}
		result, err := shaderlink.LinkWith(opts, units[0], units[1])
		if err != nil {
			if !strings.Contains(err.Error(), "fuzz") {
				t.Fatalf("the error names no module: %v", err)
			}
			return
		}
		shaderlink.Fingerprint(result.Module)
	})
}
