package glsl_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/sinter/sinter/glsl"
	"github.com/sinter/sinter/internal/spv/notes"
)

// FuzzCompile checks that whatever glslang accepts can be made linkable, and
// that whatever it refuses is explained in the user's terms.
func FuzzCompile(f *testing.F) {
	f.Add("uniform P { float k; }; // @a\nfloat g(in float x[2]), a; float b = k > 0. ? 1. : 2.; void main() { b++; }")
	f.Add("#include <sinter/surface.glsl>\n#define T vec2\nT g(T); T c = g(T(1)); void f(inout Surface s, sampler2D t) { s.uv = c; }")
	f.Add("struct S { int i; } s = {1}; const int N = 2; int[N] f(const S a, out bool b); void g() { bool b; f(s, b); }")
	c := newCompiler(f, glsl.Options{})
	f.Fuzz(func(t *testing.T, text string) {
		m, err := c.Compile(files{"a.glsl": text}.fs(), "a.glsl")
		if err == nil {
			_, err = notes.Read(m)
		} else if _, listed := errors.AsType[glsl.ErrorList](err); listed && !strings.Contains(err.Error(), "stand_in") &&
			!strings.Contains(err.Error(), "told apart") && !strings.Contains(err.Error(), "does not know") {
			return
		}
		if err != nil {
			t.Error(err)
		}
	})
}
