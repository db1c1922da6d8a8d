package glsl_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/sinter/sinter/glsl"
	"github.com/sinter/sinter/internal/testkit/oracle"
	"github.com/sinter/sinter/spirv"
)

func TestUnassignedResources(t *testing.T) {
	onBoth(t, glsl.Options{}, func(t *testing.T, c *glsl.Compiler) {
		m := compileText(t, c, "lib.glsl", v450+`
			#define FRAME set = 0
			const int set = 1;
			uniform sampler2D a, b[2];
			layout(FRAME, binding = 0) uniform Frame { float time; } frame;
			layout(binding = set) uniform texture2D c;
			layout(std430) readonly layout(SET = 2) buffer Anonymous { float values[]; };
			uniform layout(rgba8, binding = (2 + 1)) image2D d;
			#if 0
			layout(set = 1, binding = 1)
			#endif
			uniform Array { layout(offset = 16) vec4 v; } many[2][3];
			layout(push_constant) uniform Push { float p; };
			layout(location = 0) in vec2 uv;
			layout(constant_id = 1) const bool UNUSED = true;`)
		expect(t, notesOf(t, m, "no-"), "a no-set", "a no-binding", "b no-set", "b no-binding", "c no-set",
			"Anonymous no-binding", "d no-set", "many no-set", "many no-binding")
		var bindings []string
		for _, in := range m.Insts(m.Section(spirv.SectionAnnotations)) {
			if in.Op() == spirv.OpDecorate && spirv.Decoration(in[2]) == spirv.DecorationBinding {
				bindings = append(bindings, fmt.Sprint(nameOf(m, in.ID(1), -1), " ", in[3]))
			}
		}
		slices.Sort(bindings)
		expect(t, bindings, "Anonymous 0", "a 2", "b 4", "c 1", "d 3", "frame 0", "many 5")
		if count(m, spirv.OpSpecConstantTrue) != 1 {
			t.Error("the unused constant is gone")
		}
	})
}

func TestAnnotations(t *testing.T) {
	onBoth(t, glsl.Options{}, func(t *testing.T, c *glsl.Compiler) {
		m := compile(t, c, "layer.glsl", files{
			"inc/maps.glsl":  "/* two\n lines */\nuniform sampler2D mask; // @default white\n",
			"inc/named.glsl": "// @a\nfloat NAME; // @b",
			"layer.glsl": v450 + `#include "inc/maps.glsl"
				// @group Rust
				uniform Params {
					vec3  color;   // @default 0.45 0.16  0.05 @color
					// How much; ask me@example.com. @range 0 1
					/// More prose.
					// @label Größe
					float amount;  //@default 0.5 // half
					// float old; // @default 9
					float plain;
					// @label Gone

					float apart;
					float x, y; /* @range -1 1 */
					float u, // @default 1
						v;   // @default 2
				};
				uniform One { float only; } one; // @default 3
				#if 0
				// @default 7
				#endif
				layout(constant_id = 0)
				const int STEPS = 4; // @range 1 8
				/** @varying */
				vec3 offset;
				// @param x is not a variable
				void f(float x) {}
				float first; float second; // @varying
				#define NAME once
				#include "inc/named.glsl"
				#undef NAME
				#define NAME twice
				#include "inc/named.glsl"
				#line 500
				float moved; // @varying`,
		})
		expect(t, notesOf(t, m, "@"),
			"mask @default white", "Params @group Rust", ".color @default 0.45 0.16 0.05", ".color @color",
			".amount @range 0 1", ".amount @label Größe", ".amount @default 0.5",
			".x @range -1 1", ".y @range -1 1", ".u @default 1", ".v @default 2", ".only @default 3",
			"STEPS @range 1 8", "offset @varying", "second @varying", "once @a", "once @b", "twice @a", "twice @b", "moved @varying")
		expect(t, notesOf(t, m, "source")[:5], "f source layer.glsl:28", "mask source inc/maps.glsl:3",
			"Params source layer.glsl:4", ".color source layer.glsl:5", ".amount source layer.glsl:9")
	})
}

func TestInitializersAreSplit(t *testing.T) {
	onBoth(t, glsl.Options{}, func(t *testing.T, c *glsl.Compiler) {
		m := compileText(t, c, "a.frag", v450+`
			struct S { float a; bool b[2]; };
			uniform U { S stored; float k; };
			float imported(float);
			float gain = 2.0;
			S constant = S(1.0, bool[](true, false));
			float chosen = k > 0.0 ? imported(k) : gain, both = float(k > 1.0 && imported(1.0) > 0.0);
			S copied = stored;
			void main() { if (k > 0.0 || imported(2.0) > 0.0) gain = 3.0; }
			float afterMain = chosen;`)
		expect(t, notesOf(t, m, "initializer"), "init_chosen initializer", "init_both initializer", "init_copied initializer", "init_afterMain initializer")
		var initialised []string
		for _, in := range m.Insts(m.Section(spirv.SectionGlobals)) {
			if in.Op() == spirv.OpVariable && len(in) == 5 {
				initialised = append(initialised, nameOf(m, in.Result(), -1))
			}
		}
		expect(t, initialised, "gain", "constant")
	})
}

// code returns what is left of a module without debug instructions and notes.
func code(m *spirv.Module) (words []uint32) {
	functions := m.Functions()
	for _, in := range m.Insts(spirv.Span{Start: spirv.HeaderWords, End: functions[len(functions)-1].End}) {
		if !slices.Contains([]spirv.Op{spirv.OpString, spirv.OpSource, spirv.OpLine}, in.Op()) {
			words = append(words, in...)
		}
	}
	return words
}

func TestCommentsChangeNoCode(t *testing.T) {
	const text = v450 + "¶uniform P { float a;¶ };¶ float g();¶ float b = g();¶ void main() {¶ b +=¶ a; }¶"
	for _, debug := range []bool{false, true} {
		c := newCompiler(t, glsl.Options{Debug: debug})
		bare := compileText(t, c, "a.frag", strings.ReplaceAll(text, "¶", ""))
		commented := compileText(t, c, "a.frag", strings.ReplaceAll(text, "¶", " // @range 0 1 {\n/* void h() {\n */"))
		if !slices.Equal(code(bare), code(commented)) {
			t.Errorf("comments changed the code:\n%s\n%s", oracle.Disassemble(t, bare), oracle.Disassemble(t, commented))
		}
	}
}

func TestDebugKeepsTheUsersText(t *testing.T) {
	onBoth(t, glsl.Options{Debug: true}, func(t *testing.T, c *glsl.Compiler) {
		sources := files{
			"fx/a.frag": v450 + "#include \"b.glsl\"\nfloat g();\nfloat k = g();\nvoid main() {\n\tk = f();\n}\n",
			"fx/b.glsl": strings.Repeat("// é, long enough to need a second instruction\n", 6000) + "float f() { return 1.0; }\n",
		}
		m := compile(t, c, "fx/a.frag", sources)
		got, lines, name := files{}, map[string]bool{}, ""
		for _, in := range m.Insts(m.All()) {
			switch in.Op() {
			case spirv.OpSource:
				name, _ = m.Def(in.ID(3)).Text(2)
				got[name], _ = in.Text(4)
			case spirv.OpSourceContinued:
				more, _ := in.Text(1)
				got[name] += more
			case spirv.OpLine:
				file, _ := m.Def(in.ID(1)).Text(2)
				lines[fmt.Sprint(file, ":", in[2])] = true
			}
		}
		if len(got) != 2 || got["fx/a.frag"] != sources["fx/a.frag"] || got["fx/b.glsl"] != sources["fx/b.glsl"] {
			t.Errorf("the sources differ: %.200q", got)
		}
		if !lines["fx/a.frag:4"] || !lines["fx/a.frag:6"] || !lines["fx/b.glsl:6001"] {
			t.Errorf("lines: %v", lines)
		}
	})
}
