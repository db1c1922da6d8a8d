package shaderlink_test

import (
	"encoding/binary"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/sinter/sinter/glsl"
	"github.com/sinter/sinter/internal/testkit/gputest"
	"github.com/sinter/sinter/internal/testkit/oracle"
	"github.com/sinter/sinter/reflect"
	"github.com/sinter/sinter/shaderlink"
	"github.com/sinter/sinter/spirv"
)

func prepared(t testing.TB, m *spirv.Module) *shaderlink.Unit {
	t.Helper()
	u, err := shaderlink.Prepare(m)
	if err != nil {
		t.Fatal(err)
	}
	return u
}

func caseUnit(t testing.TB, folder, file string) *shaderlink.Unit {
	t.Helper()
	return prepared(t, oracle.Load(t, oracle.Testdata(t, "cases", folder, file+".spv")))
}

var linkCompiler = sync.OnceValues(func() (*glsl.Compiler, error) { return glsl.New(glsl.Options{}) })

// source compiles GLSL, to which it adds the #version line.
func source(t testing.TB, name, text string) *shaderlink.Unit {
	t.Helper()
	compiler, err := linkCompiler()
	if err != nil {
		oracle.Missing(t, "libshaderc")
	}
	m, err := compiler.Compile(fstest.MapFS{name: {Data: []byte("#version 450\n" + text)}}, name)
	if err != nil {
		t.Fatal(err)
	}
	return prepared(t, m)
}

// computeMain is a main module whose body may write out[0] to out[7].
func computeMain(t testing.TB, declarations, body string) *shaderlink.Unit {
	t.Helper()
	return source(t, "main.comp", "layout(set = 0, binding = 0) buffer Out { uint o[8]; };\n"+declarations+"\nvoid main() { "+body+" }")
}

// foreign compiles a whole shader without linkage, and gives it some.
func foreign(t testing.TB, name, text string, linkage shaderlink.Linkage, flags ...string) *shaderlink.Unit {
	t.Helper()
	u, err := shaderlink.PrepareWith(oracle.CompileWhole(t, name, "#version 450\n"+text, flags...), linkage)
	if err != nil {
		t.Fatal(err)
	}
	return u
}

func exporting(function string) shaderlink.Linkage {
	return shaderlink.Linkage{Exports: []shaderlink.Rename{{Function: function}}}
}

func importing(function string) shaderlink.Linkage {
	return shaderlink.Linkage{Imports: []shaderlink.Rename{{Function: function}}}
}

// linkedWith links, and has the validators judge the result.
func linkedWith(t testing.TB, opts shaderlink.Options, main *shaderlink.Unit, libs ...*shaderlink.Unit) *shaderlink.Result {
	t.Helper()
	result, err := shaderlink.LinkWith(opts, main, libs...)
	if err != nil {
		t.Fatal(err)
	}
	oracle.Validate(t, result.Module)
	return result
}

func linked(t testing.TB, main *shaderlink.Unit, libs ...*shaderlink.Unit) *spirv.Module {
	t.Helper()
	return linkedWith(t, shaderlink.Options{}, main, libs...).Module
}

// refusedWith checks that a link fails with an error that holds each of parts.
func refusedWith(t testing.TB, opts shaderlink.Options, units []*shaderlink.Unit, parts ...string) {
	t.Helper()
	_, err := shaderlink.LinkWith(opts, units[0], units[1:]...)
	if err == nil {
		t.Fatalf("linked; want an error with %q", parts)
	}
	t.Log(err)
	for _, part := range parts {
		if !strings.Contains(err.Error(), part) {
			t.Errorf("the error lacks %q", part)
		}
	}
}

func refused(t testing.TB, main, lib *shaderlink.Unit, parts ...string) {
	t.Helper()
	refusedWith(t, shaderlink.Options{}, []*shaderlink.Unit{main, lib}, parts...)
}

func wordBytes(words ...uint32) []byte {
	data, _ := binary.Append(nil, binary.LittleEndian, words)
	return data
}

// expectWords runs a compute module, and checks the words that it leaves at
// the start of set 0 binding 0.
func expectWords(t testing.TB, run gputest.Compute, want ...uint32) gputest.Buffers {
	t.Helper()
	if run.Buffers == nil {
		run.Buffers = gputest.Buffers{}
	}
	run.Buffers[gputest.Slot{}] = make([]byte, 32)
	buffers := gputest.Run(t, nil, run)
	got := make([]uint32, len(want))
	if _, err := binary.Decode(buffers[gputest.Slot{}], binary.LittleEndian, got); err != nil || !slices.Equal(got, want) {
		t.Errorf("wrote %v, want %v (%v)", got, want, err)
	}
	return buffers
}

// expectCounts checks how often each piece of text is in a module's assembly.
func expectCounts(t testing.TB, m *spirv.Module, counts map[string]int) {
	t.Helper()
	text := oracle.Disassemble(t, m)
	for piece, want := range counts {
		if got := strings.Count(text, piece); got != want {
			t.Errorf("%q appears %d times, want %d, in\n%s", piece, got, want, text)
		}
	}
}

func reflected(t testing.TB, m *spirv.Module) *reflect.Module {
	t.Helper()
	r, err := reflect.Of(m)
	if err != nil {
		t.Fatal(err)
	}
	return r
}
