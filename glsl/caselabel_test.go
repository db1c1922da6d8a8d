package glsl_test

import (
	"strings"
	"testing"

	"github.com/sinter/sinter/glsl"
)

// glslang crashes its process on such a label.
func TestCaseLabelsThatRestOnSpecialisationConstants(t *testing.T) {
	c := newCompiler(t, glsl.Options{})
	const head = "#version 450\nlayout(constant_id = 0) const int N = 2;\nconst int PLAIN = 3, TWICE = N * 2;\n"
	body := func(locals, label string) string {
		return head + "int f(const int k) { " + locals + "\nswitch (k) { case " + label + ": return 1; } return N; }\n"
	}
	for _, text := range []string{
		body("", "N"),
		body("", "N + 1"),
		strings.Replace(body("", "N + 1"), "constant_id", "Constant_ID", 1),
		body("", "TWICE"),
		body("", "PLAIN > 1 ? 4 : N"),
		body("const int own = TWICE - 1;", "own"),
		body("const ivec2 pair = ivec2(1, N);", "pair.y"),
		body("{ const int N = 1; }", "N"),
	} {
		_, err := c.Compile(files{"a.glsl": text}.fs(), "a.glsl")
		if err == nil || !strings.Contains(err.Error(), "a.glsl:5: a case label") {
			t.Errorf("got %v for\n%s", err, text)
		}
	}
	for _, text := range []string{
		body("int sum = N;", "PLAIN"),
		body("const int N = 7;", "N"),
		body("{ const int PLAIN = N; }", "PLAIN"),
		body("struct S { int N; }; const S s = S(5);", "s.N"),
	} {
		compileText(t, c, "a.glsl", text)
	}
}
