//go:build cgo

package material_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"testing"
	"testing/fstest"
	"weak"

	"github.com/sinter/sinter/internal/testkit/oracle"
	"github.com/sinter/sinter/materialsystem/material"
	"github.com/sinter/sinter/shaders"
)

func TestReload(t *testing.T) {
	const library = "#version 450\n#include \"k.glsl\"\nfloat gain() { return K; }\n"
	fsys := files{
		"lib.glsl": library, "k.glsl": "const float K = 1;", "a.png": plainPNG(1, 1, 1),
		"x.glsl":     layer("uniform sampler2D s;\nfloat gain();\nvoid move(inout Point p) { p.at *= 2; }\nvoid paint(inout Pixel p) { p.color = texture(s, p.uv) * gain(); }"),
		"user.toml":  solid("libraries = ['lib']\n[[layer]]\nshader = 'x'\nparams.s = 'a.png'"),
		"other.toml": stack("tint"),
	}.over()
	c := newCompiler(t)
	l := material.NewLoader(fsys, material.Options{Compiler: c})
	first, current := l, []*material.Material{load(t, l, "user"), load(t, l, "other")}
	original := current[0]
	c.took()

	// save reports what was compiled and linked, and whether the code changed.
	save := func(name, text string) (string, error) {
		if fsys[name] = (&fstest.MapFile{Data: []byte(text)}); text == "" {
			delete(fsys, name)
		}
		links := l.Stats().Links
		l = l.Update(material.Change{Path: name})
		next, err := reloadAll(t.Context(), l, current)
		if err != nil {
			c.took()
			return "", err
		}
		if next[1] != current[1] {
			t.Errorf("saving %s reloaded a material that does not use it", name)
		}
		defer func() { current = next }()
		return fmt.Sprint("[", c.took(), "] ", l.Stats().Links-links, " ", !slices.Equal(fingerprints(next[0]), fingerprints(current[0]))), nil
	}
	for _, step := range []struct{ name, text, want string }{
		{"lib.glsl", library, "[] 0 false"},
		{"k.glsl", "const float K = 2;", "[lib.glsl] 1 true"}, // not the vertex stage, whose hook does not call it
		{"lib.glsl", "// a comment\n" + library, "[lib.glsl] 1 false"},
		{"a.png", plainPNG(1, 1, 2), "[] 0 false"},
		{"k.glsl", "const float K = ;", "k.glsl:1: "},
		{"k.glsl", "", "lib.glsl:3: …k.glsl"},
		{"k.glsl", "const float K = 3;", "[lib.glsl] 1 true"},
		{"user.toml", solid("libraries = ['lib']\n[[layer]]\nshader = 'x'"), "[] 0 false"},
	} {
		if got, err := save(step.name, step.text); err != nil {
			wantErrors(t, err, step.want)
			if !slices.Contains(l.Files(), step.name) {
				t.Errorf("%s is not among the files to watch", step.name)
			}
		} else {
			equal(t, step.name+" = "+step.text, got, step.want)
		}
	}
	equal(t, "the first snapshot", fingerprints(load(t, first, "user")), fingerprints(original))

	handed := l.Update(material.Change{Path: "k.glsl", Data: []byte("const float K = 1;")})
	equal(t, "handed bytes", fingerprints(load(t, handed.Update(material.Change{Path: "."}), "user")), fingerprints(original))
	if same, _ := handed.Update(material.Change{Path: "k.glsl"}).Reload(t.Context(), current[0]); same != current[0] {
		t.Error("handed bytes outlast their withdrawal")
	}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := reloadAll(cancelled, handed, current); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled reload gave %v", err)
	}
}

func TestSourceBeatsItsStaleModule(t *testing.T) {
	fsys := files{"m.toml": stack("tint")}.over()
	old, err := newCompiler(t).Compile(fsys, "tint.glsl")
	if err != nil {
		t.Fatal(err)
	}
	fsys["tint.glsl.spv"] = &fstest.MapFile{Data: old.Bytes()}
	fsys["tint.glsl"].Data = []byte(layer("uniform P { float edited; };\nvoid paint(inout Pixel p) {}"))
	param(t, load(t, newLoader(t, fsys), "m"), "tint.edited")
}

func TestReplacingABuiltIn(t *testing.T) {
	fsys := fstest.MapFS{"m.toml": {Data: []byte("template = 'sinter/unlit'\n[[layer]]\nshader = 'sinter/pbr'")}}
	l := newLoader(t, fsys)
	m := load(t, l, "m")
	source, err := shaders.FS.ReadFile("sinter/pbr.glsl")
	if err != nil || l.Stats().Compiles != 0 {
		t.Fatal(err, l.Stats())
	}
	fsys["sinter/pbr.glsl"] = &fstest.MapFile{Data: append(source, "\nuniform More { float extra; };"...)}
	if m, err = l.Update(material.Change{Path: "sinter/pbr.glsl"}).Reload(t.Context(), m); err != nil {
		t.Fatal(err)
	}
	param(t, m, "pbr.extra")
}

func TestLinksStayInside(t *testing.T) {
	oracle.NeedLinks(t)
	top := t.TempDir()
	root := filepath.Join(top, "mod")
	err := errors.Join(
		os.CopyFS(root, files{
			"in.toml": stack("alias/fog.glsl"), "out.toml": stack("up/secret.glsl"), "absolute.toml": stack("absolute.glsl"), "loop.toml": stack("loop"),
			"include.toml": stack("x"), "x.glsl": layer(`#include "up/secret.glsl"`),
		}.over()),
		os.WriteFile(filepath.Join(top, "secret.glsl"), []byte(layer("void paint(inout Pixel p) {}")), 0o644),
	)
	for link, target := range map[string]string{"alias": "engine/../engine", "up": "..", "absolute.glsl": filepath.Join(top, "secret.glsl"), "loop.glsl": "loop.glsl"} {
		err = errors.Join(err, os.Symlink(target, filepath.Join(root, link)))
	}
	if err != nil {
		t.Fatal(err)
	}
	for _, l := range []*material.Loader{newLoader(t, os.DirFS(root)), newLoader(t, material.Overlay(fstest.MapFS{}, os.DirFS(root)))} {
		load(t, l, "in")
		for name, want := range map[string]string{"out": "out.toml:3: …outside the root", "absolute": "absolute.toml:3: …outside the root", "include": "x.glsl:3: …outside the root", "loop": "loop.toml:3: …cycle"} {
			_, err := l.Load(t.Context(), name)
			wantErrors(t, err, want)
		}
	}
	if names := load(t, newLoader(t, os.DirFS(root)), "in").Files(); !slices.Contains(names, "alias") {
		t.Errorf("the link is not among %v", names)
	}
}

func TestConcurrentUse(t *testing.T) {
	c := newCompiler(t)
	l := material.NewLoader(files{"m.toml": stack("tint")}.over(), material.Options{Compiler: c})
	var all sync.WaitGroup
	for i := range 8 {
		all.Go(func() {
			def := material.Definition{Extends: "m", Layers: []material.Layer{{Name: fmt.Sprint("l", i%3), Shader: "tint"}}}
			m, err := l.Link(t.Context(), def)
			if err == nil {
				_, err = l.Update(material.Change{Path: "m.toml", Data: []byte(solid(""))}).Reload(t.Context(), m)
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
	all.Wait()
	equal(t, "compiled", c.took(), "engine/fog.glsl engine/main.frag engine/main.vert tint.glsl")
}

func TestALoaderKeepsLinksInUseAndNoOthers(t *testing.T) {
	l := newLoader(t, files{}.over())
	link := func(i int) *material.Material {
		m, err := l.Link(t.Context(), material.Definition{Template: "engine/solid", Layers: []material.Layer{{Name: fmt.Sprint("l", i), Shader: "tint"}}})
		if err != nil {
			t.Fatal(err)
		}
		return m
	}
	held, dropped := link(0), weak.Make(link(1).Passes[0].Stages[1])
	for i := 2; dropped.Value() != nil; i++ {
		if link(i); i%1000 == 0 {
			runtime.GC()
		}
		if i > 50_000 {
			t.Fatal("a link that nothing uses is kept for ever")
		}
	}
	if l = l.Update(); link(0).Params != held.Params {
		t.Error("a material in use was linked again")
	}
}

func TestAnUnrelatedSinterFolderNeedsNoCompiler(t *testing.T) {
	c := newCompiler(t)
	fsys := files{"m.toml": "template = 'sinter/unlit'", "sinter/README.md": "a checkout"}.over()
	load(t, material.NewLoader(fsys, material.Options{Compiler: c}), "m")
	equal(t, "compiled", c.took(), "")
}

func reloadAll(ctx context.Context, l *material.Loader, materials []*material.Material) ([]*material.Material, error) {
	reloaded := make([]*material.Material, len(materials))
	errs := make([]error, len(materials))
	for i, m := range materials {
		reloaded[i], errs[i] = l.Reload(ctx, m)
	}
	return reloaded, errors.Join(errs...)
}
