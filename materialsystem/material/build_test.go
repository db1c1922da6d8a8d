//go:build cgo

package material_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"github.com/sinter/sinter/materialsystem/material"
)

// tree returns the files of a pack.
func tree(t *testing.T, path string) map[string]string {
	t.Helper()
	pack, err := material.OpenPack(path)
	if err != nil {
		t.Fatal(err)
	}
	defer pack.Close()
	all := map[string]string{}
	if err := fs.WalkDir(pack, ".", func(name string, e fs.DirEntry, err error) error {
		if err == nil && !e.IsDir() {
			data, _ := fs.ReadFile(pack, name)
			all[name] = string(data)
		}
		return err
	}); err != nil {
		t.Fatal(err)
	}
	if data, err := os.ReadFile(path); err == nil {
		all[""] = string(data)
	}
	return all
}

func TestBuild(t *testing.T) {
	for _, name := range []string{"pack", "pack.ZIP"} {
		t.Run(name, func(t *testing.T) {
			src := files{
				"m.toml": stack("tint"), "spare.glsl": layer("void paint(inout Pixel p) { p.color.r = 0; }"),
				"a.png": plainPNG(1, 1, 1), "notes.txt": "private", "other.toml": "secret = 1", "tint.glsl.spv": "stale",
			}.over()
			out, steps := filepath.Join(t.TempDir(), "new", name), 0
			options := material.BuildOptions{Options: material.Options{Compiler: newCompiler(t)}, Progress: func(done, total int) { steps = total - done }}
			build := func(out string, compiled, reused int) {
				t.Helper()
				report, err := material.Build(t.Context(), src, out, options)
				if err != nil {
					t.Fatal(err)
				}
				equal(t, "report", *report, material.BuildReport{Materials: 1, Files: 8, Compiled: compiled, Reused: reused})
				equal(t, "steps left", steps, 0)
			}
			build(out, 5, 0)
			first := tree(t, out)
			build(out, 0, 5)
			equal(t, "rebuilt", tree(t, out), first)

			src["engine/frame.glsl"].Data = append(src["engine/frame.glsl"].Data, "float more;"...)
			build(out, 1, 4)
			fresh := filepath.Join(t.TempDir(), name)
			build(fresh, 5, 0)
			equal(t, "built afresh", tree(t, fresh), tree(t, out))

			src["m.toml"].Data = []byte(stack("absent"))
			_, err := material.Build(t.Context(), src, out, options)
			wantErrors(t, err, "m.toml:3: there is no file")
			equal(t, "after a failure", tree(t, out), tree(t, fresh))
			if left, _ := os.ReadDir(filepath.Dir(out)); len(left) != 1 {
				t.Errorf("left behind: %v", left)
			}

			pack, err := material.OpenPack(out)
			if err != nil {
				t.Fatal(err)
			}
			defer pack.Close()
			m, err := material.NewLoader(pack, material.Options{}).Link(t.Context(), material.Definition{Extends: "m", Layers: []material.Layer{{Shader: "spare"}}})
			if err != nil {
				t.Fatal(err)
			}
			validate(t, m)
		})
	}
}

func TestBuildKeepsOtherFiles(t *testing.T) {
	src, out := fstest.MapFS{"m.toml": {Data: []byte("template = 'sinter/lit'")}}, t.TempDir()
	mine := filepath.Join(out, "thesis.txt")
	for _, want := range []string{"…not a pack", "…thesis.txt is not part of the pack"} {
		if err := os.WriteFile(mine, []byte("years of work"), 0o644); err != nil {
			t.Fatal(err)
		}
		_, err := material.Build(t.Context(), src, out, material.BuildOptions{})
		wantErrors(t, err, want)
		if err := os.Remove(mine); err != nil {
			t.Fatal(err)
		}
		if _, err := material.Build(t.Context(), src, out, material.BuildOptions{}); err != nil {
			t.Fatal(err)
		}
	}
}

func TestMods(t *testing.T) {
	game := files{"m.toml": stack("tint")}.over()
	source := fstest.MapFS{"tint.glsl": {Data: []byte(layer("uniform P { float modded; };\nvoid paint(inout Pixel p) {}"))}, "new.toml": {Data: []byte("extends = 'm'")}}
	pack := func(src, base fs.FS) fs.FS {
		out := filepath.Join(t.TempDir(), "pack")
		if _, err := material.Build(t.Context(), src, out, material.BuildOptions{Options: material.Options{Compiler: newCompiler(t)}, Base: base}); err != nil {
			t.Fatal(err)
		}
		return os.DirFS(out)
	}
	packedGame, packedMod := pack(game, nil), pack(source, game)
	if err := fstest.TestFS(material.Overlay(packedMod, fstest.MapFS{"a/b": {}}), "new.toml", "tint.glsl.spv", "a/b"); err != nil {
		t.Error(err)
	}
	if _, err := fs.Stat(packedMod, "engine"); err == nil {
		t.Error("the mod's pack holds the game's files")
	}
	param(t, load(t, material.NewLoader(material.Overlay(packedGame, packedMod), material.Options{}), "new"), "tint.modded")
	param(t, load(t, newLoader(t, material.Overlay(game, packedMod)), "m"), "tint.modded")
	_, err := material.NewLoader(material.Overlay(packedGame, source), material.Options{}).Load(t.Context(), "m")
	wantErrors(t, err, "tint.glsl: there is no compiler")
}

func TestBuildTellsLayersFromHeaders(t *testing.T) {
	out := filepath.Join(t.TempDir(), "pack")
	src := files{
		"header.glsl": "#version 450\nfloat gain() { return GAIN; }", "unused.glsl": "float loss() { return LOSS; }",
		"a.glsl": layer("#define GAIN 2.0\n#include \"header.glsl\"\nvoid paint(inout Pixel p) { p.color *= gain(); }"),
		"b.glsl": "#include <engine/types.glsl>\nvoid paint(inout Pixel p) { p.color.r = 0; }",
	}
	if _, err := material.Build(t.Context(), src.over(), out, material.BuildOptions{Options: material.Options{Compiler: newCompiler(t)}}); err != nil {
		t.Fatal(err)
	}
	packed := tree(t, out)
	for name, want := range map[string]bool{"a": true, "b": true, "header": false, "unused": false, "engine/types": false} {
		equal(t, name+" is packed", packed[name+".glsl.spv"] != "", want)
	}
}
