package specialize_test

import (
	"flag"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"testing"
	"testing/fstest"

	"github.com/sinter/sinter/glsl"
	"github.com/sinter/sinter/internal/testkit/glslgen"
	"github.com/sinter/sinter/internal/testkit/gputest"
	"github.com/sinter/sinter/internal/testkit/oracle"
	"github.com/sinter/sinter/reflect"
	"github.com/sinter/sinter/shaderlink"
	"github.com/sinter/sinter/spirv"
	"github.com/sinter/sinter/vulkan"
)

var (
	seeds     = flag.Uint64("seeds", 10, "how many generated programs to try")
	firstSeed = flag.Uint64("first-seed", 0, "the first of them")
)

func files(name, source string) fs.FS { return fstest.MapFS{name: {Data: []byte(source)}} }

// TestGeneratedProgramsAgree splits programs into libraries, then compiles,
// links, specialises and runs them. The judge is the program compiled whole by
// glslangValidator, with its constants written into the source.
func TestGeneratedProgramsAgree(t *testing.T) {
	device := gputest.Device(t)
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) { checkProgram(t, device, seed) })
	}
}

func checkProgram(t *testing.T, device *vulkan.Device, seed uint64) {
	r := rand.New(rand.NewPCG(seed, 1))
	p := glslgen.Generate(seed, glslgen.Size{
		Libraries: 1 + r.IntN(4), Functions: 6 + r.IntN(10), Statements: 3 + r.IntN(10), Live: 0.75, Constants: 8,
	})
	all, early, late := values{}, values{}, values{}
	for _, c := range p.Constants {
		all[c.Name] = c.Pick(r)
		[]values{early, late}[r.IntN(2)][c.Name] = all[c.Name]
	}
	compiler, err := glsl.New(glsl.Options{Debug: seed%3 == 0})
	if err != nil {
		oracle.Missing(t, "libshaderc")
	}
	var modules []*spirv.Module
	for _, file := range p.Files {
		modules = append(modules, must(compiler.Compile(files(file.Name, file.Source), file.Name)))
	}
	r.Shuffle(len(modules)-1, func(i, j int) { modules[i+1], modules[j+1] = modules[j+1], modules[i+1] })

	run := func(m *spirv.Module, constants spirv.Overrides) []byte {
		buffers := gputest.Buffers{{}: make([]byte, glslgen.OutputBytes)}
		return gputest.Run(t, device, gputest.Compute{Module: m, Buffers: buffers, Constants: constants})[gputest.Slot{}]
	}
	want := run(oracle.CompileWhole(t, "whole.comp", p.Whole(all)), nil)
	check := func(how string, m *spirv.Module, constants spirv.Overrides) {
		oracle.Validate(t, m)
		if err := glslgen.Compare(run(m, constants), want); err != nil {
			t.Errorf("%s: %v", how, err)
		}
	}

	// The link drops the constants that it does not need, so they go by id.
	linked := link(t, modules, spirv.Overrides{})
	earlyBits, lateBits := byID(modules[0], early), byID(modules[0], late)
	half := must(shaderlink.Specialize(linked, shaderlink.Specialization{Overrides: earlyBits}))
	check("linked, then specialised in two steps", must(shaderlink.Specialize(half, shaderlink.Specialization{Overrides: lateBits})), nil)
	check("partly specialised, linked, and the rest set by the pipeline", link(t, modules, earlyBits), lateBits)

	// An optimiser leaves phis, merged blocks and inlined returns, as DXC and Slang do.
	optimized := must(spirv.Parse("optimized", must(oracle.Run(t, linked.Bytes(), oracle.Path(t, "spirv-opt"), "-O", "-o", "-", "-"))))
	if _, err := oracle.Run(t, optimized.Bytes(), oracle.Path(t, "spirv-val"), "-"); err != nil {
		t.Logf("spirv-opt's own output is invalid, as it is for a rare seed: %v", err)
		return
	}
	check("optimised, then specialised", must(shaderlink.Specialize(optimized, shaderlink.Specialization{Overrides: byID(modules[0], all)})), nil)
}

func byID(m *spirv.Module, v values) spirv.Overrides {
	var settings []string
	for name, value := range v {
		settings = append(settings, fmt.Sprint(name, "=", value))
	}
	return must(reflect.ParseOverrides(m, settings...))
}

// link specialises each module and links them.
func link(t *testing.T, modules []*spirv.Module, overrides spirv.Overrides) *spirv.Module {
	var units []*shaderlink.Unit
	for _, m := range modules {
		units = append(units, must(shaderlink.Prepare(must(shaderlink.Specialize(m, shaderlink.Specialization{Overrides: overrides})))))
	}
	linked, err := shaderlink.Link(units[0], units[1:]...)
	if err != nil {
		t.Fatal(err)
	}
	return linked
}
