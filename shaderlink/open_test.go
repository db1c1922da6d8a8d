package shaderlink_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/sinter/sinter/internal/spv"
	"github.com/sinter/sinter/internal/testkit/gputest"
	"github.com/sinter/sinter/internal/testkit/oracle"
	"github.com/sinter/sinter/shaderlink"
	"github.com/sinter/sinter/spirv"
)

const (
	oldSkin = "struct Skin { uint tone; uint oil; };\n"
	newSkin = `// @open
struct Skin {
    uvec2 pores;  // @default 7 8
    uint oil;
    bool wet;     // @default true
    uint tone;    // @default 3
};
`
	writeSkin = "o[0] = s.tone; o[1] = s.oil; o[2] = s.pores.x; o[3] = s.pores.y; o[4] = uint(s.wet);"
)

func TestOpenStructsMatchByName(t *testing.T) {
	main := computeMain(t, newSkin+"void paint(inout Skin s);", "Skin s = Skin(uvec2(10, 11), 2u, false, 1u); paint(s);"+writeSkin)
	for name, c := range map[string]struct {
		code string
		want []uint32
	}{
		"members":     {"void paint(inout Skin s) { s.tone += 20u * s.oil; }", []uint32{41, 2, 10, 11, 0}},
		"copy":        {"void paint(inout Skin s) { Skin t = s; t.oil = 5u; s = t; }", []uint32{1, 5, 10, 11, 0}},
		"by value":    {"uint f(const in Skin s) { return s.oil; } void paint(inout Skin s) { s.tone = f(s); }", []uint32{2, 2, 10, 11, 0}},
		"constructor": {"void paint(inout Skin s) { s = Skin(s.oil, s.tone); }", []uint32{2, 1, 7, 8, 1}},
		"constant":    {"const Skin k[2] = Skin[](Skin(1u, 1u), Skin(5u, 6u)); void paint(inout Skin s) { s = k[s.tone]; }", []uint32{5, 6, 7, 8, 1}},
		"local":       {"void paint(inout Skin s) { Skin t; t.oil = 9u; s = t; }", []uint32{3, 9, 7, 8, 1}},
		"out":         {"void f(out Skin t) { t.oil = 9u; t.tone = 4u; } void paint(inout Skin s) { f(s); }", []uint32{4, 9, 7, 8, 1}},
		"global":      {"Skin g[2]; void paint(inout Skin s) { g[1].oil = 9u; s = g[s.tone]; }", []uint32{3, 9, 7, 8, 1}},
		"contained": {"struct Box { float f; Skin in2[2]; }; void paint(inout Skin s) { Box b; b.in2[1] = s; b.in2[s.tone].oil = 6u; s = b.in2[1]; }",
			[]uint32{1, 6, 10, 11, 0}},
		"equality": {"void paint(inout Skin s) { s.oil = s == Skin(1u, 2u) ? 50u : 60u; }", []uint32{1, 50, 10, 11, 0}},
	} {
		t.Run(name, func(t *testing.T) {
			expectWords(t, gputest.Compute{Module: linked(t, main, source(t, "old.glsl", oldSkin+c.code))}, c.want...)
		})
	}
}

func TestOpenStructsStartAtDefaults(t *testing.T) {
	main := computeMain(t, newSkin, "Skin s; s.oil = 4u;"+writeSkin)
	expectWords(t, gputest.Compute{Module: linked(t, main)}, 3, 4, 7, 8, 1)
}

func TestOpenStructsMayLackWhatIsNotTouched(t *testing.T) {
	main := computeMain(t, oldSkin+"void paint(inout Skin s);", "Skin s = Skin(1u, 2u); paint(s); o[0] = s.tone; o[1] = s.oil;")
	library := func(body string) *shaderlink.Unit {
		return source(t, "new.glsl", newSkin+"void dry(inout Skin s) { s.wet = false; }\nvoid paint(inout Skin s) { "+body+" }")
	}
	for body, want := range map[string][]uint32{
		"s.oil += s.tone;":                           {1, 3},
		"Skin t; t.oil = 5u; s = t;":                 {3, 5},
		"s = Skin(uvec2(7, 8), s.tone, true, 6u);":   {6, 1},
		"Skin t = s; s.oil = t == s ? 8u : 9u;":      {1, 8},
		"Skin t = s; t.oil++; s.oil = uint(t != s);": {1, 1},
	} {
		expectWords(t, gputest.Compute{Module: linked(t, main, library(body))}, want...)
	}
	for _, body := range []string{"dry(s);", "s.oil = uint(s.wet);", "s = Skin(uvec2(7, 8), s.oil, false, 1u);", "s = Skin(uvec2(7, 8), 1u, false, 1u);"} {
		refused(t, main, library(body), "new.glsl:", "Skin.wet", "main.comp")
	}
}

func TestOpenStructsRefuseAnotherType(t *testing.T) {
	main := computeMain(t, newSkin+"void paint(inout Skin s);", "Skin s; paint(s);")
	library := source(t, "old.glsl", "struct Skin { uint tone; float oil; }; void paint(inout Skin s) { s.tone = 1u; }")
	refused(t, main, library, "old.glsl", "Skin.oil is declared as float here, but as uint in main.comp")
}

func TestUnmarkedStructsMatchExactly(t *testing.T) {
	main := computeMain(t, oldSkin+"void paint(inout Skin s);", "Skin s; paint(s);")
	refused(t, main, source(t, "other.glsl", "struct Skin { uint oil; uint tone; }; void paint(inout Skin s) {}"), "make the two agree")
}

func TestOpenStructsLeaveANamesakeAlone(t *testing.T) {
	main := computeMain(t, newSkin+"void paint(inout Skin s); uint count();", "Skin s; paint(s); o[0] = s.oil; o[1] = count();")
	painter := source(t, "old.glsl", oldSkin+"void paint(inout Skin s) { s.oil = 2u; }")
	counter := source(t, "counter.glsl", "struct Skin { float tone; uint n; }; uint get(Skin s); uint count() { return get(Skin(0.5, 6u)); }")
	getter := source(t, "getter.glsl", "struct Skin { float tone; uint n; }; uint get(Skin s) { return s.n; }")
	expectWords(t, gputest.Compute{Module: linked(t, main, painter, counter, getter)}, 2, 6)
}

// hooked links layers into a main module that starts a Skin, has it painted and writes it out.
func hooked(t testing.TB, layers ...*shaderlink.Unit) (shaderlink.Options, *shaderlink.Unit) {
	t.Helper()
	opts := shaderlink.Options{Hooks: []string{"paint", "polish"}}
	for i, u := range layers {
		opts.Layers = append(opts.Layers, shaderlink.Layer{Name: fmt.Sprint("layer", i), Unit: u})
	}
	return opts, computeMain(t, newSkin+"void paint(inout Skin s); void polish(inout Skin s);",
		"Skin s = Skin(uvec2(10, 11), 2u, false, 1u); paint(s); polish(s);"+writeSkin)
}

func TestOpenStructsPassThroughLayersAndLibraries(t *testing.T) {
	old := source(t, "old.glsl", oldSkin+"void soak(inout Skin s); void paint(inout Skin s) { Skin t = s; soak(t); t.oil *= 3u; s = t; }")
	library := source(t, "soak.glsl", "struct Skin { bool wet; uvec2 pores; }; void soak(inout Skin s) { s.wet = true; s.pores.y++; }")
	opts, main := hooked(t, old, old)
	first := linkedWith(t, opts, main, library)
	expectWords(t, gputest.Compute{Module: first.Module}, 1, 18, 10, 13, 1)
	if call := first.Calls[0]; call.Provider != old {
		t.Errorf("%s is reported from a unit that the caller does not know", call.Symbol)
	}
	if again := linkedWith(t, opts, main, library); !slices.Equal(again.Module.Words(), first.Module.Words()) {
		t.Error("the second link, from the cache, differs")
	}
}

func TestOpenStructsFollowAChangedDefault(t *testing.T) {
	old := source(t, "old.glsl", oldSkin+"void paint(inout Skin s) { s = Skin(1u, 2u); }")
	for _, pores := range []uint32{7, 70} {
		main := computeMain(t, strings.Replace(newSkin, "7 8", fmt.Sprint(pores), 1)+"void paint(inout Skin s);", "Skin s; paint(s);"+writeSkin)
		expectWords(t, gputest.Compute{Module: linked(t, main, old)}, 1, 2, pores, pores)
	}
}

func TestAMisspeltHookIsFoundAcrossVersions(t *testing.T) {
	opts, main := hooked(t, source(t, "old.glsl", oldSkin+"void paint(inout Skin s) {} void polsh(inout Skin s) {}"))
	if err := opts.CheckHookNames(main); err == nil || !strings.Contains(err.Error(), `did you mean the hook "polish"`) {
		t.Errorf("got %v", err)
	}
}

func TestOpenStructsInSharedGlobals(t *testing.T) {
	// Neither global is of use alone, so they are one, although each starts at the defaults.
	main := computeMain(t, newSkin+"Skin s; void paint();", "paint();"+writeSkin)
	library := source(t, "old.glsl", oldSkin+"Skin s; void paint() { s.oil = 5u; }")
	expectWords(t, gputest.Compute{Module: linked(t, main, library)}, 3, 5, 7, 8, 1)
}

func TestOpenStructsInOtherCompilersModules(t *testing.T) {
	const paint = `
layout(set = 0, binding = 1) buffer In { Skin stored[2]; };
void paint(inout Skin s) { Skin both[2] = stored; stored[0] = s; s = Skin(both[1].tone, s.oil); }
void main() { Skin s = Skin(0u, 0u); paint(s); }`
	main := computeMain(t, newSkin+"void paint(inout Skin s);", "Skin s = Skin(uvec2(10, 11), 2u, false, 1u); paint(s);"+writeSkin)
	// From Vulkan 1.2 on, a copy into or out of a block is one instruction.
	for _, flags := range [][]string{{"--target-env", "vulkan1.0"}, {"--target-env", "vulkan1.2"}, {"-gV"}} {
		library := foreign(t, "old.comp", oldSkin+paint, exporting("paint"), flags...)
		m := linked(t, main, library)
		if flags[0] == "-gV" {
			expectCounts(t, m, map[string]int{"DebugFunctionDefinition": 1})
			continue
		}
		block := gputest.Slot{Binding: 1}
		buffers := expectWords(t, gputest.Compute{Module: m, Buffers: gputest.Buffers{block: wordBytes(20, 21, 22, 23)}}, 22, 2, 7, 8, 1)
		if !slices.Equal(buffers[block], wordBytes(1, 2, 22, 23)) {
			t.Errorf("%v: the block holds %v", flags, buffers[block])
		}
	}
}

// withoutNames does what stripping a module does, which keeps its notes.
func withoutNames(t testing.TB, u *shaderlink.Unit) *shaderlink.Unit {
	t.Helper()
	e := spv.NewEditor(u.Module())
	e.ReplaceSpan(u.Module().Section(spirv.SectionNames), nil)
	m, err := e.Finish()
	if err != nil {
		t.Fatal(err)
	}
	return prepared(t, m)
}

func TestNestedOpenStructsWithAndWithoutNames(t *testing.T) {
	main := computeMain(t, newSkin+`
struct Nail { uint size; };
struct Hand { Skin skins[2]; };
// @open
struct Body {
    Nail nails[2];  // @default 6
    mat2 turn;      // @default 2
    Hand hand;
    uint age;
};
Body make(Hand h);`, `Hand h; h.skins[1].oil = 4u; h.skins[1].pores.x = 9u; Body b = make(h); Skin s = b.hand.skins[1];`+writeSkin+
		"o[5] = b.age; o[6] = b.nails[1].size; o[7] = uint(b.turn[1][1] + 10.0 * b.turn[1][0]);")
	old := source(t, "old.glsl", oldSkin+`struct Hand { Skin skins[2]; }; struct Body { uint age; Hand hand; };
Body make(Hand h) { h.skins[1].tone += h.skins[1].oil; return Body(30u, h); }`)
	for _, units := range [][2]*shaderlink.Unit{{main, old}, {withoutNames(t, main), withoutNames(t, old)}} {
		expectWords(t, gputest.Compute{Module: linked(t, units[0], units[1])}, 7, 4, 9, 8, 1, 30, 6, 2)
	}
}

func TestALinkedLibraryStaysOpen(t *testing.T) {
	outer := source(t, "outer.glsl", newSkin+"void oil(inout Skin s); void paint(inout Skin s) { oil(s); }")
	inner := source(t, "inner.glsl", oldSkin+"void oil(inout Skin s) { s.oil = 8u; }")
	joined, err := shaderlink.LinkWith(shaderlink.Options{KeepExports: true, StripDebug: true}, outer, inner)
	if err != nil {
		t.Fatal(err)
	}
	main := computeMain(t, oldSkin+"void paint(inout Skin s);", "Skin s = Skin(1u, 2u); paint(s); o[0] = s.tone; o[1] = s.oil;")
	expectWords(t, gputest.Compute{Module: linked(t, main, prepared(t, joined.Module))}, 1, 8)
}

func TestOpenStructsCannotMoveAStagesInputs(t *testing.T) {
	main := source(t, "main.frag", "// @open\nstruct Skin { float oil; float tone; }; Skin read(); layout(location = 0) out float o; void main() { o = read().oil; }")
	library := source(t, "old.glsl", "struct Skin { float tone; }; layout(location = 0) in Skin skin; Skin read() { return skin; }")
	refused(t, main, library, "old.glsl", "Skin is the type of a stage's input or output", "main.frag")
}

// BenchmarkOpenStructs links one layer whose struct is the template's, and one whose struct is older.
func BenchmarkOpenStructs(b *testing.B) {
	for name, skin := range map[string]string{"same": newSkin, "older": oldSkin} {
		opts, main := hooked(b, source(b, "layer.glsl", skin+"void paint(inout Skin s) { s.oil += s.tone; }"))
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if _, err := shaderlink.LinkWith(opts, main); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

// FuzzOpenStructs damages one of two modules whose structs differ. A link may fail, but only with an error.
func FuzzOpenStructs(f *testing.F) {
	modules := [2]*spirv.Module{
		computeMain(f, strings.Replace(newSkin, "uint oil;", "uint oil;\n mat2 turn[2]; // @default 1\n", 1)+"void paint(inout Skin s);", "Skin s; paint(s);"+writeSkin).Module(),
		source(f, "old.glsl", `struct Skin { uint tone; float own; uint oil; }; Skin kept[2];
void dead(inout Skin s) { s.own = 1.0; }
void paint(inout Skin s) { Skin t; t.oil = uint(s == kept[1]); kept[0] = Skin(1u, 0.0, 2u); s = Skin(t.oil, 0.0, s.tone); }`).Module(),
	}
	f.Add(true, []byte{9, 1, 2, 3, 4, 5, 6, 7})
	f.Add(false, []byte{70, 0, 1, 3, 200, 1, 0, 2})
	f.Fuzz(func(t *testing.T, inMain bool, edits []byte) {
		pair := modules
		damaged := &pair[1]
		if inMain {
			damaged = &pair[0]
		}
		*damaged = oracle.Mutate(*damaged, edits)
		if *damaged == nil {
			return
		}
		main, mainErr := shaderlink.Prepare(pair[0])
		library, libraryErr := shaderlink.Prepare(pair[1])
		if mainErr != nil || libraryErr != nil {
			return
		}
		if m, err := shaderlink.Link(main, library); (m == nil) == (err == nil) {
			t.Errorf("got %v and %v", m, err)
		}
	})
}
