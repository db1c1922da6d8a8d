package shaderlink_test

import (
	"encoding/binary"
	"os"
	"testing"
	"testing/fstest"

	"github.com/sinter/sinter/internal/testkit/gputest"
	"github.com/sinter/sinter/internal/testkit/oracle"
	"github.com/sinter/sinter/shaderlink"
	"github.com/sinter/sinter/spirv"
)

// project is a folder of GLSL files without their #version lines.
type project map[string]string

const outBuffer = "layout(set = 0, binding = 0) buffer Out { uint o[8]; };\n"

func (p project) units(t testing.TB, names ...string) (units []*shaderlink.Unit) {
	t.Helper()
	fsys := fstest.MapFS{}
	for name, text := range p {
		fsys[name] = &fstest.MapFile{Data: []byte(text + "\n")}
	}
	compiler, err := linkCompiler()
	if err != nil {
		oracle.Missing(t, "libshaderc")
	}
	for _, name := range names {
		m, err := compiler.Compile(fsys, name)
		if err != nil {
			t.Fatal(err)
		}
		units = append(units, prepared(t, m))
	}
	return units
}

func expectLinked(t *testing.T, units []*shaderlink.Unit, want ...uint32) {
	t.Helper()
	expectWords(t, gputest.Compute{Module: linked(t, units[0], units[1:]...)}, want...)
}

func TestAHeadersSharedMemoryIsOneVariable(t *testing.T) {
	p := project{}
	for _, name := range []string{"main.comp", "lib.comp", "tile.glsl"} {
		text, err := os.ReadFile(oracle.Testdata(t, "faults", "header-global-split", name))
		if err != nil {
			t.Fatal(err)
		}
		p[name] = string(text)
	}
	units := p.units(t, "main.comp", "lib.comp")
	buffers := gputest.Run(t, nil, gputest.Compute{Module: linked(t, units[0], units[1]), Buffers: gputest.Buffers{{}: make([]byte, 64*16)}})
	var got [64][4]float32
	if _, err := binary.Decode(buffers[gputest.Slot{}], binary.LittleEndian, &got); err != nil {
		t.Fatal(err)
	}
	for i, v := range got {
		if v[0] != float32(64-i) {
			t.Fatalf("result[%d] is %v, want %d", i, v[0], 64-i)
		}
	}
}

func TestWhichGlobalsAreOne(t *testing.T) {
	const header = "#include <h.glsl>\n"
	for name, c := range map[string]struct {
		header, main, a, b string
		want               []uint32
		refusal            []string
	}{
		"an included function's state": {
			header: "uint n = 5u; uint next() { return ++n; }",
			main:   header + "uint a(); uint b(); void main() { o[0] = next(); o[1] = a(); o[2] = b(); o[3] = n; }",
			a:      header + "uint a() { return next(); }", b: "uint next(); uint b() { return next(); }",
			want: []uint32{6, 7, 8, 8},
		},
		"between libraries, with a struct": {
			header: "struct S { uint x[2]; }; S s;",
			main:   "void a(); uint b(); void main() { a(); o[0] = b(); }",
			a:      header + "void a() { s.x[1] = 3u; s.x[1] += s.x[1]; }", b: header + "uint b() { s.x[0] = 1u; return s.x[0] + s.x[1]; }",
			want: []uint32{7},
		},
		"initialisers run once and in order": {
			header: "uint n = 0u; uint next() { return ++n; } uint first = next(); uint second = next() * 10u;",
			main:   "uint a(); uint early = a();\n" + header + "uint b(); void main() { o[0] = early; o[1] = n; o[2] = b(); }",
			a:      header + "uint own = second + 1u; uint a() { return own; }", b: header + "uint b() { return first; }",
			want: []uint32{21, 2, 1},
		},
		"only a library uses it": {
			header: "uint two = 2u; uint six = two * 3u;",
			main:   header + "uint a(); void main() { o[0] = a(); }", a: header + "uint a() { return six; }",
			want: []uint32{6},
		},
		"unrelated globals of one name": {
			main: "uint n = 1u; uint t; uint a(); uint b(); void main() { t = 4u; o[0] = a(); o[1] = b(); o[2] = n + t; }",
			a:    "uint n = 1u; uint t; shared uint s; uint a() { t = 7u; s = 1u; return ++n + t + s; }",
			b:    "uint n = 1u; shared vec2 s; uint b() { s = vec2(1); return ++n + uint(s.x); }",
			want: []uint32{10, 3, 5},
		},
		"declared by hand, and set in one module only": {
			main: "shared uint s; uint gain = 3u; uint last; uint a(); void main() { s = 2u; o[0] = a(); o[1] = s; o[2] = last; }",
			a:    "shared uint s; uint gain; uint last; uint a() { s += 1u; last = 4u; return s * gain; }",
			want: []uint32{9, 3, 4},
		},
		"a disagreement that is dead": {
			header: "uint table[N];",
			main:   "#define N 2\n" + header + "uint a(); void main() { o[0] = a(); }", a: "#define N 3\n" + header + "uint a() { table[2] = 8u; return table[2]; }",
			want: []uint32{8},
		},
		"types disagree": {
			header: "shared uint table[N];",
			main:   "#define N 2\n" + header + "uint a(); void main() { table[0] = 1u; o[0] = a(); }", a: "#define N 3\n" + header + "uint a() { return table[0]; }",
			refusal: []string{`"table" in main.comp (h.glsl:1)`, "a.comp (h.glsl:1)", "array length"},
		},
		"initial values disagree": {
			header: "uint n = N;",
			main:   "#define N 2u\n" + header + "uint a(); void main() { o[0] = a() + n; }", a: "#define N 3u\n" + header + "uint a() { return n++; }",
			refusal: []string{`"n"`, "initial values differ"},
		},
		"types disagree by hand": {
			main: "float g; uint a(); void main() { g = 1.0; o[0] = a(); }", a: "uint g; uint a() { return g; }",
			refusal: []string{`global "g"`, "float against uint"},
		},
		"two could be meant": {
			main: "uint g; uint a(); uint b(); void main() { o[0] = a() + b() + g; }",
			a:    "uint g = 1u; uint a() { return g++; }", b: "uint g = 2u; uint b() { return g++; }",
			refusal: []string{`"g" is read and never set`, "a.comp:1", "b.comp:1"},
		},
		"shared memory that may be either": {
			main: "shared uint s; uint a(); void main() { s = 1u; o[0] = a() + s; }", a: "shared uint s; uint a() { s = 2u; return s; }",
			refusal: []string{`shared variable "s"`, "main.comp:2", "a.comp:1"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			units := project{"h.glsl": c.header, "main.comp": outBuffer + c.main, "a.comp": c.a, "b.comp": c.b}.units(t, "main.comp", "a.comp", "b.comp")
			if c.refusal != nil {
				refusedWith(t, shaderlink.Options{}, units, c.refusal...)
			} else {
				expectLinked(t, units, c.want...)
			}
		})
	}
}

func TestAHeaderIsKnownByItsPath(t *testing.T) {
	p := project{
		"main.comp":  outBuffer + "#include \"inc/h.glsl\"\nuint a(); void main() { n++; o[0] = a(); }",
		"inc/h.glsl": "uint n = 0u;", "h.glsl": "uint n = 0u;",
		"a.glsl": "#include \"h.glsl\"\nuint a() { return ++n; }",
	}
	units := p.units(t, "main.comp", "a.glsl")
	expectLinked(t, units, 1)

	// The same library, as if it had been compiled inside inc.
	moved, err := spirv.Parse("inc/a.spv", units[1].Module().Bytes())
	if err != nil {
		t.Fatal(err)
	}
	expectLinked(t, []*shaderlink.Unit{units[0], prepared(t, moved)}, 2)
}

func TestAHeadersUnboundResourceGetsOneBinding(t *testing.T) {
	units := project{
		"h.glsl":    "uniform Params { uint gain; };",
		"main.comp": outBuffer + "uint a(); uint b(); void main() { o[0] = a() + b(); }",
		"a.glsl":    "#include <h.glsl>\nuint a() { return gain; }", "b.glsl": "#include <h.glsl>\nuint b() { return gain * 10u; }",
	}.units(t, "main.comp", "a.glsl", "b.glsl")
	m := linked(t, units[0], units[1:]...)
	if n := len(reflected(t, m).Resources); n != 2 {
		t.Fatalf("%d resources, want 2", n)
	}
	expectWords(t, gputest.Compute{Module: m, Buffers: gputest.Buffers{{Binding: 1}: wordBytes(3, 0, 0, 0)}}, 33)
}

func TestWhatALayerSeesOfAHeader(t *testing.T) {
	units := project{
		"h.glsl":     "uint total = 1u;\nuint calls = 0u;",
		"main.comp":  outBuffer + "#include <h.glsl>\nvoid step(inout uint x); void main() { step(o[0]); o[1] = total; }",
		"layer.glsl": "#include <h.glsl>\nvoid step(inout uint x) { total *= 3u; x = x * 10u + ++calls; }",
	}.units(t, "main.comp", "layer.glsl")
	m := linkedWith(t, stack([]string{"step"}, units[1], units[1]), units[0]).Module
	expectWords(t, gputest.Compute{Module: m}, 11, 9)
}

func TestProvidersMustBeTheSameCode(t *testing.T) {
	const include = "#include <h.glsl>\n"
	p := project{
		"h.glsl":    "uint inner(uint x) { return x > 1u ? K : 0u; }\nuint f() { return inner(2u); }",
		"main.comp": outBuffer + "uint f(); void main() { o[0] = f(); }",
		"own.comp":  outBuffer + "#define K 3u\n" + include + "uint one(); uint two(); void main() { o[0] = f(); o[1] = one(); o[2] = two(); }",
		"one.glsl":  "#define K 1u\n" + include + "uint one() { return f(); }",
		"same.glsl": "vec2 other = vec2(4);\n#define K 1u\n" + include,
		"two.glsl":  "#define K 2u\n" + include + "uint two() { return f(); }",
		"copy.glsl": "uint renamed(uint y) { return y > 1u ? 1u : 0u; } uint f() { return renamed(2u); }",
		"else.glsl": "uint f() { return 9u; }",
	}
	expectLinked(t, p.units(t, "main.comp", "one.glsl", "same.glsl", "copy.glsl"), 1)
	expectLinked(t, p.units(t, "own.comp", "one.glsl", "two.glsl"), 3, 1, 2)
	refusedWith(t, shaderlink.Options{}, p.units(t, "main.comp", "one.glsl", "two.glsl"), `"f" is defined differently`, "one.glsl (h.glsl:2)", "two.glsl (h.glsl:2)")
	refusedWith(t, shaderlink.Options{}, p.units(t, "main.comp", "one.glsl", "else.glsl"), "else.glsl:1", "one.glsl (h.glsl:2)")

	units := p.units(t, "main.comp", "else.glsl", "two.glsl")
	m := linkedWith(t, shaderlink.Options{MainLibraries: units[2:]}, units[0], units[1:]...).Module
	expectWords(t, gputest.Compute{Module: m}, 2)
	m = linkedWith(t, shaderlink.Options{MainLibraries: units[1:2], Hooks: []string{"f"}}, units[0], units[1:]...).Module
	expectWords(t, gputest.Compute{Module: m}, 2)
}

func TestStandardLinkOnceFunctionsKeepTheirOwnCode(t *testing.T) {
	lib := func(name, value string) *shaderlink.Unit {
		return assembly(t, name, spirv.Version1_3, `OpExtension "SPV_KHR_linkonce_odr"`,
			"OpDecorate %k LinkageAttributes \"k\" LinkOnceODR\nOpDecorate %f LinkageAttributes \""+name+"\" Export", "",
			"%k = OpFunction %uint None %word\n%l = OpLabel\nOpReturnValue "+value+"\nOpFunctionEnd\n"+
				"%f = OpFunction %uint None %word\n%e = OpLabel\n%r = OpFunctionCall %uint %k\nOpReturnValue %r\nOpFunctionEnd", "")
	}
	main := computeMain(t, "uint a(); uint b();", "o[0] = a(); o[1] = b();")
	expectLinked(t, []*shaderlink.Unit{main, lib("a", "%u1"), lib("b", "%u2")}, 1, 2)
}

func TestFunctionsNamedLikeHooks(t *testing.T) {
	const types = "struct S { uint x; };\n"
	main := computeMain(t, types+"void prepare(inout S s, bool on); void paint(inout S s);", "S s = S(1u); prepare(s, true); paint(s); o[0] = s.x;")
	layer := func(text string) shaderlink.Options {
		p := project{"l.glsl": types + text, "h.glsl": "uint prepare(uint a, uint b, uint c) { return a; }"}
		return stack([]string{"prepare", "paint"}, p.units(t, "l.glsl")...)
	}
	for _, text := range []string{
		"uint prepare(uint a, bool b) { return b ? a : 0u; } void paint(inout S s) { s.x += prepare(4u, true); }",
		"#include <h.glsl>\nvoid paint(inout S s) { s.x += 4u; }",
		"void Prepare(inout S s, bool on) { s.x += 4u; } void paint(inout S s) { Prepare(s, true); }",
		"void paint2(inout S s) {} void paint(inout S s) { s.x += 4u; }",
	} {
		expectWords(t, gputest.Compute{Module: linkedWith(t, layer(text), main).Module}, 5)
	}
	for text, want := range map[string]string{
		"void prepare(S s) {} void paint(inout S s) { prepare(s); }":     "but the hook is",
		"void prepare(inout uint x, bool b) {} void paint(inout S s) {}": "but the hook is",
		"void prepore(inout S s, bool on) {} void paint(inout S s) {}":   `did you mean the hook "prepare"?`,
	} {
		refusedWith(t, layer(text), []*shaderlink.Unit{main}, "l.glsl:2", want)
	}
}
