package scan

import (
	"strings"
	"testing"
)

func FuzzScan(f *testing.F) {
	for _, seed := range []string{
		"#version 450\n#include <a.glsl>\n#pragma once\n#define A(x) x \\\n + 1\n#line 7 \"b\"\n",
		"// @group a\nlayout(set = 1, binding = N) uniform P { vec3 c; /* @color */ float a[2], b; } p[2];",
		"struct S { sampler2D s; struct { int i; } t; } s = {1, (2, 3)}, u; layout(points) in; precision highp int;",
		"float[2] f(const in S[N + 1] s, out coopmat<float, 1> m, int d = g(1)) [[attribute]] { float h(int); return h(\"}\\\"\"); }",
		"#define A(x, y) B x(y) A\n#define B A(B, 1)\n#if B\nA(B, (1, 2))", "layout(", "f(", "/*", "\"\\", "#", "struct{struct{", "a<[(",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		file := ScanFile("f", text)
		files := []*File{file}
		source := Scan("f", Apply(text, file.Markers()))
		source.Annotate(files)
		source.Recursion()
		NonASCII(text)
		if masked := MaskEscapes(text); strings.Count(masked, "\n") != strings.Count(text, "\n") {
			t.Errorf("masking changed the lines: %q", masked)
		}
		segments := ActiveSegments(files, Apply(text, file.Probes(0)))
		Stranded(segments)
		ExpandsLittle(files, nil)
		CheckConditions(files, nil, 10_000)
		CheckExpansion(segments, nil, 10_000)
		if directive := text[file.Version[0]:file.Version[1]]; directive != "" && directive[0] != '#' {
			t.Errorf("the version is %q", directive)
		}
		end := 0
		for _, include := range file.Includes {
			if include.Start < end || !strings.Contains(withoutContinuations(text[include.Start:include.End]), include.Name) {
				t.Errorf("%+v is out of place", include)
			}
			end = include.End
		}
		for _, function := range source.Functions {
			// Stand-ins are written one to a line.
			if !strings.Contains(withoutContinuations(text), function.Name) || strings.Contains(function.Overload(), "\n") {
				t.Errorf("a function is %q", function.Overload())
			}
		}
	})
}

// Each of these would take minutes if some loop went over its input again.
func TestLongRunsStayLinear(t *testing.T) {
	const n = 200_000
	for _, text := range []string{
		strings.Repeat("struct {", n),
		strings.Repeat("a ", n) + "(",
		"float a" + strings.Repeat("[1]", n) + ";",
		"float " + strings.Repeat("a,", n) + "b; // @x",
		strings.Repeat("// @x\n", n) + "float a;",
		"//" + strings.Repeat(" @x", n) + "\nfloat " + strings.Repeat("a,", 1000) + "b;",
		strings.Repeat("/* @x */", n/10) + "\nfloat " + strings.Repeat("a,", n/10) + "b;",
	} {
		file := ScanFile("f", text)
		overfull := Scan("f", Apply(text, file.Markers())).Annotate([]*File{file})
		if (overfull != nil) != (strings.Count(text, "@") > MaxAnnotations) {
			t.Errorf("%.20q: overfull is %v", text, overfull != nil)
		}
	}
}
