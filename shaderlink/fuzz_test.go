package shaderlink_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/sinter/sinter/internal/testkit/oracle"
	"github.com/sinter/sinter/shaderlink"
	"github.com/sinter/sinter/spirv"
)

func FuzzLink(f *testing.F) {
	libs, err := filepath.Glob(oracle.Testdata(f, "cases", "link-*", "lib*.spv"))
	if err != nil {
		f.Fatal(err)
	}
	var pairs [][2]*spirv.Module
	add := func(main, lib *spirv.Module, choices uint8) {
		f.Add(uint8(len(pairs)), []byte{}, []byte{9, 0, 1, 3, 0}, choices)
		f.Add(uint8(len(pairs)), []byte{20, 0, 1, 3, 0}, []byte{}, choices)
		pairs = append(pairs, [2]*spirv.Module{main, lib})
	}
	for i, lib := range libs {
		add(oracle.Load(f, filepath.Join(filepath.Dir(lib), "main.spv")), oracle.Load(f, lib), uint8(i))
	}
	add(source(f, "m.vert", "layout(location = 0) out vec2 uv; void f(inout vec2 p, float t); void main() { f(uv, 1.0); }").Module(),
		source(f, "l.glsl", `layout(location = 1) in mat2 m; uniform P { vec2 a; }; uniform sampler2D s; layout(constant_id = 1) const int N = 2;
			vec2 v = a * 2.0; void f(inout vec2 p, const float t) { float w[N + 1]; p = m * v + texture(s, p).xy * w[0]; }`).Module(), 12)
	add(oracle.CompileWhole(f, "d.comp", "#version 450\nshared uint s; uint g = 1u; uint f() { barrier(); return s + g; } void main() { f(); }", "-gVS"),
		oracle.CompileWhole(f, "e.comp", "#version 450\nlayout(binding = 0) coherent buffer B { uint n; }; uint g = 2u; uint f() { return n * g; } void main() { f(); }", "-g", "--target-env", "vulkan1.0"), 16)
	add(source(f, "r.comp", newModel+`layout(local_size_x_id = 1) in; layout(binding = 2, r32f) writeonly uniform image2D i[2];
			void f(writeonly image2D to[2]); void main() { f(i); }`).Module(),
		source(f, "s.comp", `layout(local_size_x = 2) in; layout(constant_id = 0) const int N = 2; struct S { bool b; uint a[N]; };
			layout(binding = 1) volatile buffer B { S s; }; shared uint t[gl_WorkGroupSize.x]; void g(inout S x) { atomicAdd(s.a[0], t[0]); }
			void f(writeonly image2D to[2]) { g(s); imageStore(to[1], ivec2(0), vec4(1)); }`).Module(), 0)
	f.Fuzz(func(t *testing.T, pair uint8, mainEdits, libEdits []byte, choices uint8) {
		var units [2]*shaderlink.Unit
		for i, edits := range [][]byte{mainEdits, libEdits} {
			m := oracle.Mutate(pairs[int(pair)%len(pairs)][i], edits)
			if m == nil {
				return
			}
			var linkage shaderlink.Linkage
			if choices&16 != 0 {
				linkage = []shaderlink.Linkage{importing("f"), exporting("f")}[i]
			}
			u, err := shaderlink.PrepareWith(m, linkage)
			if units[i] = u; err != nil {
				return
			}
			u.Exports()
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
			if !strings.Contains(err.Error(), units[0].Module().Name()) && !strings.Contains(err.Error(), units[1].Module().Name()) {
				t.Fatalf("the error names no module: %v", err)
			}
			return
		}
		shaderlink.Fingerprint(result.Module)
	})
}
