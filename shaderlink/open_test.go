package shaderlink_test

import (
	"testing"

	"github.com/sinter/sinter/internal/testkit/gputest"
	"github.com/sinter/sinter/shaderlink"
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
