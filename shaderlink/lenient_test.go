package shaderlink_test

import (
	"testing"

	"github.com/sinter/sinter/internal/testkit/gputest"
)

func TestALenientModuleDoesWithoutWhatIsLacking(t *testing.T) {
	main := computeMain(t, oldSkin+"void paint(inout Skin s);", "Skin s = Skin(1u, 2u); paint(s); o[0] = s.tone; o[1] = s.oil;")
	for body, want := range map[string][]uint32{
		"s.oil = uint(s.wet); s.tone = s.pores[s.tone];":   {8, 1},
		"s.pores.x = 30u; s.oil = s.pores.x;":              {1, 7},
		"s.oil = same(s).pores.y + uint(same(s).wet);":     {1, 9},
		"g = s; g.pores += 1u; s.oil = g.pores.x + g.oil;": {1, 9},
		"s = Skin(uvec2(s.oil), 5u, false, 6u);":           {6, 5},
	} {
		library := source(t, "new.glsl", newSkin+"Skin g; Skin same(Skin s) { return s; }\n// @lenient\nvoid paint(inout Skin s) { "+body+" }")
		expectWords(t, gputest.Compute{Module: linked(t, main, library)}, want...)
	}
}

func TestALenientModuleNeedNotMarkTheStructItself(t *testing.T) {
	main := computeMain(t, "// @open\n"+oldSkin+"void paint(inout Skin s);", "Skin s = Skin(1u, 2u); paint(s); o[0] = s.tone; o[1] = s.oil;")
	library := source(t, "own.glsl", "struct Skin { uint oil; uint extra; };\n// @lenient\nvoid paint(inout Skin s) { s.oil += 5u + s.extra; }")
	expectWords(t, gputest.Compute{Module: linked(t, main, library)}, 1, 7)
}
