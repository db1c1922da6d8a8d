package glsl_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/sinter/sinter/glsl"
	"github.com/sinter/sinter/internal/shaderc"
	"github.com/sinter/sinter/internal/testkit/oracle"
	"github.com/sinter/sinter/spirv"
)

// manyFunctions returns a shader whose n functions are all in use.
func manyFunctions(n int) string {
	var functions, calls strings.Builder
	for i := range n {
		fmt.Fprintf(&functions, "vec4 f%d(vec4 a) { a = mix(a, sin(a.wxyz * %[1]d.0), 0.2); return a.x > 0.5 ? a : -a * a; }\n", i)
		fmt.Fprintf(&calls, "a = f%d(a);\n", i)
	}
	return v450 + functions.String() + "shared vec4 a;\nvoid main() {\n" + calls.String() + "}\n"
}

// BenchmarkCompile times a whole shader beside one plain call of libshaderc.
func BenchmarkCompile(b *testing.B) {
	c := newCompiler(b, glsl.Options{})
	library, err := shaderc.Open("")
	if err != nil {
		b.Fatal(err)
	}
	read := func(workload string) string {
		text, err := os.ReadFile(oracle.Testdata(b, "workloads", workload, "whole.comp"))
		if err != nil {
			b.Fatal(err)
		}
		return string(text)
	}
	for _, tc := range [][2]string{
		{"small", read("small")}, {"small with macros", read("small") + "#define A\n"},
		{"typical", read("typical")}, {"typical with macros", read("typical") + "#define A\n"},
		{"300 functions", manyFunctions(300)}, {"3000 functions", manyFunctions(3000)},
	} {
		fsys := files{"a.comp": tc[1]}.fs()
		job := shaderc.Job{Name: "a.comp", Text: tc[1], Stage: shaderc.Compute, Target: spirv.Version1_3}
		run := func(name string, compile func() (*spirv.Module, error)) {
			b.Run(tc[0]+"/"+name, func(b *testing.B) {
				for b.Loop() {
					if _, err := compile(); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
		run("shaderc", func() (*spirv.Module, error) { return library.Compile(job, job.Name) })
		run("sinter", func() (*spirv.Module, error) { return c.Compile(fsys, job.Name) })
	}
}
