package glsl_test

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"sync"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/sinter/sinter/glsl"
)

// recorder lists what is opened, as a caller that watches files does.
type recorder struct {
	fs.FS
	opened []string
}

func (r *recorder) Open(name string) (fs.File, error) {
	r.opened = append(r.opened, name)
	return r.FS.Open(name)
}

func TestIncludeOnAnUnendedLastLine(t *testing.T) {
	onBoth(t, glsl.Options{}, func(t *testing.T, c *glsl.Compiler) {
		m := compile(t, c, "a.glsl", files{"a.glsl": v450 + `#include "b.glsl"`, "b.glsl": `#include "c.glsl"`, "c.glsl": "void c() {}"})
		if got := linkageOf(m); len(got) != 1 {
			t.Errorf("got %q, want one export", got)
		}
	})
}

func TestIncludes(t *testing.T) {
	onBoth(t, glsl.Options{IncludeDirs: []string{"vendor"}}, func(t *testing.T, c *glsl.Compiler) {
		fsys := &recorder{FS: files{
			"fx/a.glsl": v450 + `#extension GL_GOOGLE_include_directive : require
				#include "sub dir\ржа: 1.glsl"
				#include "../once.glsl" // again
				#include <guarded.glsl>
				#include "sinter/color.glsl"
				#include <sinter/surface.glsl>
				void surface(inout Surface s) {}`,
			"fx/sub dir/ржа: 1.glsl": "#include \"../../once.glsl\"\nvoid rust() {}",
			"once.glsl":              "#version 450\n#pragma once\n#include \"once.glsl\"\nvoid once() {}",
			"vendor/guarded.glsl":    "#ifndef G\n#define G\n#include \"guarded.glsl\"\nvoid guarded() {}\n#endif",
			"sinter/color.glsl":      "void overridden() {}\n#if 0\n#include \"absent.glsl\"\n#endif",
		}.fs()}
		m, err := c.Compile(fsys, `fx\a.glsl`)
		if err != nil {
			t.Fatal(err)
		}
		sources := notesOf(t, m, "source")
		expect(t, append(sources[:4:4], sources[len(sources)-1]), "once source once.glsl:4", "rust source fx/sub dir/ржа: 1.glsl:2",
			"guarded source vendor/guarded.glsl:4", "overridden source sinter/color.glsl:1", "surface source fx/a.glsl:8")
		expect(t, fsys.opened[:8], "fx/a.glsl", "fx/sub dir/ржа: 1.glsl", "once.glsl", "vendor/guarded.glsl",
			"vendor/sinter/color.glsl", "sinter/color.glsl", "vendor/sinter/surface.glsl", "sinter/surface.glsl")
	})
}

func TestAngledIncludesSurviveAWiderRoot(t *testing.T) {
	sources := files{"game/fx/a.glsl": "#include <engine/b.glsl>", "game/engine/b.glsl": "void outer() {}", "game/fx/engine/b.glsl": "void inner() {}"}
	m := compile(t, newCompiler(t, glsl.Options{}), "game/fx/a.glsl", sources)
	expect(t, notesOf(t, m, "source"), "outer source game/engine/b.glsl:1")
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	c := newCompiler(t, glsl.Options{Debug: true})
	clean := files{
		"a.glsl": v450 + "#include \"b.glsl\"\n#define ONE \\\n 1.0\nfloat a = ONE; // @label Größe\n",
		"b.glsl": "#pragma once\nuniform sampler2D b; // @default white\n",
	}
	want := compile(t, c, "a.glsl", clean).Bytes()
	for name, save := range map[string]func(string) (string, error){
		"CRLF":     func(s string) (string, error) { return strings.ReplaceAll(s, "\n", "\r\n"), nil },
		"CR":       func(s string) (string, error) { return strings.ReplaceAll(s, "\n", "\r"), nil },
		"BOM":      unicode.UTF8BOM.NewEncoder().String,
		"UTF-16LE": unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String,
		"UTF-16BE": unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String,
	} {
		saved := files{}
		for path, text := range clean {
			saved[path], _ = save(text)
		}
		if !bytes.Equal(compile(t, c, "a.glsl", saved).Bytes(), want) {
			t.Errorf("%s gives another module", name)
		}
	}
}

func TestErrors(t *testing.T) {
	include := func(name string) string { return v450 + "#include " + name + "\nvoid f() { g(); }" }
	onBoth(t, glsl.Options{}, func(t *testing.T, c *glsl.Compiler) {
		for _, tc := range []struct {
			sources files
			want    string // the start of the first line, "…" and a later part of it
		}{
			{files{}, "a.glsl: file does not exist…"},
			{files{"a.glsl": "#\x00v\x00"}, "a.glsl: not GLSL text…"},
			{files{"a.glsl": v450 + "\nfloat f() { return nope; }"}, "a.glsl:3: 'nope' : undeclared identifier…"},
			{files{"a.glsl": include(`"x: y.glsl"`), "x: y.glsl": "\n\nvoid g() { int i = 1.5; }"}, "x: y.glsl:3: …cannot convert"},
			{files{"a.glsl": v450 + "void f() {\n\tif (true) {\n}"}, "a.glsl:4: syntax error…"},
			{files{"a.glsl": v450 + "uniform float k;"}, "a.glsl:2: …put this one in a block"},
			{files{"a.glsl": v450 + "void f() {}\nuniform"}, "a.glsl:3: syntax error…"},
			{files{"a.glsl": v450 + "struct S { int i; }\n"}, "a.glsl:2: syntax error…"},
			{files{"a.glsl": v450 + "void f() {} /* open"}, "a.glsl:2: …comment"},
			{files{"a.glsl": v450 + "void g();\nvoid f() { g(); }\nvoid g() { f(); }"}, "a.glsl:4: GLSL allows no recursion: g -> f -> g…"},
			{files{"a.glsl": v450 + "float\u00a0a;"}, "a.glsl:2: …U+00A0"},
			{files{"a.glsl": "// old\n#version 100\nvoid f() {}"}, "a.glsl:2: …version"},
			{files{"a.glsl": v450 + "#line 10 3\nint i = nope;"}, "a.glsl:10: …nope"},
			{files{"a.glsl": v450 + "int f() { return gl_VertexIndex; }"}, "a.glsl:2: …#pragma shader_stage"},
			{files{"a.glsl": v450 + "#pragma shader_stage(pixel)"}, `a.glsl:2: unknown shader_stage "pixel"…`},
			{files{"a.glsl": v450 + "#error stop"}, "a.glsl:2: …stop"},
			{files{"a.glsl": include(`"gone.glsl"`)}, `a.glsl:2: cannot include "gone.glsl": file does not exist…`},
			{files{"a.glsl": v450 + "#if 0\n#line 9\n#endif\n#line 40\n#include \"gone.glsl\""}, `a.glsl:40: cannot include "gone.glsl"…`},
			{files{"a.glsl": include(`<sinter/surfce.glsl>`)}, "a.glsl:2: …did you mean <sinter/surface.glsl>?"},
			{files{"a.glsl": include(`"../b.glsl"`), "b.glsl": ""}, "a.glsl:2: …leads outside"},
			{files{"a.glsl": include(`"/b.glsl"`), "b.glsl": ""}, "a.glsl:2: …leads outside"},
			{files{"a.glsl": include(`<sinter/../../b.glsl>`)}, "a.glsl:2: …leads outside"},
			{files{"a.glsl": include(`"C:\b.glsl"`)}, "a.glsl:2: …leads outside"},
			{files{"a.glsl": include(`"b.glsl"`), "b.glsl": `#include "b.glsl"`}, "b.glsl:1: …include cycle: b.glsl -> b.glsl"},
			{files{"a.glsl": include(`"b.glsl"`), "b.glsl": `#include "a.glsl"`}, "…a.glsl -> b.glsl"},
			{files{"a.glsl": v450 + "float f(float x) { return (x" + strings.Repeat(",x", 1e5) + "); }"}, "a.glsl:2: …limit of 2000 operators"},
			{files{"a.glsl": v450 + "float x;\nfloat y = x" + strings.Repeat("+x", 1e5) + ";"}, "a.glsl:3: …limit of 2000 operators"},
		} {
			_, err := c.Compile(tc.sources.fs(), "a.glsl")
			list, ok := errors.AsType[glsl.ErrorList](err)
			if !ok {
				t.Errorf("want %q, got %v", tc.want, err)
				continue
			}
			start, rest, _ := strings.Cut(tc.want, "…")
			if first := list[0].Error(); !strings.HasPrefix(first, start) || !strings.Contains(first, rest) || strings.Contains(err.Error(), "stand") {
				t.Errorf("want %q, got %v", tc.want, err)
			}
		}
	})
}

func TestIncludeLimits(t *testing.T) { onBoth(t, glsl.Options{}, testIncludeLimits) }

func testIncludeLimits(t *testing.T, c *glsl.Compiler) {
	for _, tc := range []struct {
		levels, fanOut int
		padding        int
		want           string
	}{
		{100, 1, 0, "deeper than the limit of 64"},
		{40, 2, 0, "limit of 20000 includes"},
		{20, 2, 1 << 20, "limit of 64 MiB"},
	} {
		sources := files{fmt.Sprint(tc.levels): "//" + strings.Repeat("x", tc.padding)}
		for i := range tc.levels {
			sources[fmt.Sprint(i)] = strings.Repeat(fmt.Sprintf("#include \"%d\"\n", i+1), tc.fanOut)
		}
		if _, err := c.Compile(sources.fs(), "0"); err == nil || !strings.Contains(err.Error(), tc.want) {
			t.Errorf("want %q, got %v", tc.want, err)
		}
	}
}

func TestMacroLimit(t *testing.T) {
	c := newCompiler(t, glsl.Options{})
	macros := "#define TWICE(x) f(x, x)\n#define FMA(a, b, c) (a * b + c)\n#define A0 1.0\n#define self self\n"
	for i := range 40 {
		macros += fmt.Sprintf("#define A%d f(A%d, A%[2]d)\n", i+1, i)
	}
	nest := func(call string) string { return strings.Repeat(call, 40) + "1.0" + strings.Repeat(")", 40) }
	for value, refused := range map[string]bool{"A40": true, nest("TWICE("): true, "A5": false, nest("FMA(1.0, 2.0, "): false} {
		sources := files{"macros.glsl": macros, "a.glsl": "#include \"macros.glsl\"\nfloat f(float, float);\nfloat self = " + value + ";"}
		_, err := c.Compile(sources.fs(), "a.glsl")
		if refused && (err == nil || !strings.HasPrefix(err.Error(), "a.glsl:3: macros")) || !refused && err != nil {
			t.Errorf("%.20s: %v", value, err)
		}
	}
}

func TestMissingThingsCanBeToldApart(t *testing.T) {
	if _, err := glsl.New(glsl.Options{Library: "no-such-libshaderc.so"}); !errors.Is(err, glsl.ErrNoShaderc) {
		t.Errorf("without a library: %v", err)
	}
	if _, err := glsl.New(glsl.Options{Defines: map[string]string{"A": "1\n#include <x>"}}); err == nil {
		t.Error("a macro's value became a directive")
	}
	if _, err := newCompiler(t, glsl.Options{}).Compile(files{}.fs(), "a.glsl"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("without a file: %v", err)
	}
}

func TestConcurrentCompilesAgree(t *testing.T) {
	c := newCompiler(t, glsl.Options{})
	want := compile(t, c, "sinter/lit.frag", files{}).Bytes()
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			if m, err := c.Compile(files{}.fs(), "sinter/lit.frag"); err != nil || !bytes.Equal(m.Bytes(), want) {
				t.Errorf("another module, or %v", err)
			}
		})
	}
	group.Wait()
}
