package glsl_test

import (
	"strings"
	"testing"

	"github.com/sinter/sinter/glsl"
	"github.com/sinter/sinter/internal/testkit/oracle"
)

func TestOpenStructs(t *testing.T) {
	c := newCompiler(t, glsl.Options{})
	const use = "\nSkin kept; void f(inout Skin s) { Skin t; t.oil = 1.0; s = t; }"
	for _, declaration := range []string{
		"// @open\nstruct Skin { vec3 tone; /* @default #ff8000 */ float oil; };",
		"struct Skin { // @open\n vec3 tone; // @default #ff8000\n float oil;\n};",
		"struct Skin {\r\n vec3 tone; // @default #ff8000\r\n float oil;\r\n}; // @Open",
	} {
		m := compileText(t, c, "a.glsl", v450+declaration+use)
		expect(t, notesOf(t, m, "@open"), "Skin @open Skin{vec3 tone; float oil}")
		expect(t, notesOf(t, m, "@default"), ".tone @default #ff8000")
		if text := oracle.Disassemble(t, m); !strings.Contains(text, "0.2158") {
			t.Errorf("the colour is not linear in\n%s", text)
		}
	}
	for source, want := range map[string]string{
		"// @open\nstruct Skin {\n vec3 oil; // @default 1 2\n};\nvoid f(Skin s) {}": "a.glsl:4: the @default of Skin.oil: it has 2 values, and vec3 takes 3",
		"// @open\nstruct Skin {\n int oil; // @default much\n};\nvoid f(Skin s) {}": "a.glsl:4: the @default of Skin.oil",
		"// @open\nuniform Skin { float oil; };":                                     "@open is for a struct",
		"struct Skin {\n float oil; // @open\n};":                                    "@open is for a struct",
	} {
		_, err := c.Compile(files{"a.glsl": v450 + source}.fs(), "a.glsl")
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestLenientIsReadLikeAnyFlag(t *testing.T) {
	c := newCompiler(t, glsl.Options{})
	for comment, want := range map[string]int{
		"@lenient": 1, "@Lenient": 1, "@lenient true": 1, "@lenient false": 0, "This is not @lenient about it.": 0,
	} {
		m := compileText(t, c, "a.glsl", v450+"// @open\nstruct Skin { float oil; };\n// "+comment+"\nSkin kept;\nvoid f() { kept.oil = 1.0; }")
		if got := strings.Count(oracle.Disassemble(t, m), `"@lenient"`); got != want {
			t.Errorf("%q gives %d notes, want %d", comment, got, want)
		}
	}
}
