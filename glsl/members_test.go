package glsl_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/sinter/sinter/glsl"
	"github.com/sinter/sinter/internal/testkit/oracle"
)

func TestTypesThatNestTooManyMembersAreRefusedAtTheirLine(t *testing.T) {
	compiler, err := glsl.New(glsl.Options{})
	if err != nil {
		oracle.Missing(t, "libshaderc")
	}
	// nest puts struct Sn on line n+2.
	nest := func(depth int, start, members, end string) error {
		text := "#version 450\n" + start + " struct S0 { float a; };\n"
		for n := 1; n <= depth; n++ {
			text += fmt.Sprintf("struct S%d { %s };\n", n, strings.ReplaceAll(members, "T", fmt.Sprint("S", n-1)))
		}
		_, err := compiler.Compile(fstest.MapFS{"a.glsl": {Data: []byte(text + end)}}, "a.glsl")
		return err
	}
	for _, members := range []string{"T a; T b;", "T a, b;", "T[2] a; T b[2];"} {
		for _, err := range []error{nest(40, "", members, "S40 all;"), nest(40, "void f() {", members, "S40 all; }")} {
			if err == nil || !strings.HasPrefix(err.Error(), "a.glsl:18: 'S16'") {
				t.Errorf("%s: got %v", members, err)
			}
		}
	}
	if err := nest(15, "", "T a, b;", "uniform Both { S15 a, b; };"); err == nil || !strings.HasPrefix(err.Error(), "a.glsl:18: 'Both'") {
		t.Errorf("a block: got %v", err)
	}
	for what, err := range map[string]error{
		"a deep chain":   nest(40, "", "T a[1]; float b;", "S40 all;"),
		"a long array":   nest(2, "", "T a[1000];", ""),
		"a name reused":  nest(15, "", "T a, b;", "void f() { struct S15 { float a; }; struct U { S15 a, b; }; }"),
		"many variables": nest(15, "", "T a, b;", "void f() { S15 a, b; }"),
	} {
		if err != nil {
			t.Errorf("%s: %v", what, err)
		}
	}
}
