//go:build cgo

package material_test

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/sinter/sinter/materialsystem/material"
)

func TestBuildOnlyUsed(t *testing.T) {
	options := material.BuildOptions{Options: material.Options{Compiler: newCompiler(t)}, OnlyUsed: true}
	modulesOf := func(pack string) string {
		names := slices.DeleteFunc(slices.Sorted(maps.Keys(tree(t, pack))), func(name string) bool {
			return !strings.HasSuffix(name, ".spv") || strings.HasPrefix(name, "engine/")
		})
		return strings.Join(names, " ")
	}
	src := files{
		"m.toml":       stack("tint") + "\n[[layer]]\nshader = 'off'\nenabled = false\nmask = 'edge.glsl'\n[[layer]]\nshader = 'absent'\nenabled = false\n",
		"off.glsl":     layer("float shade(); // @library lib/shade\nvoid paint(inout Pixel p) { p.color.r = shade(); }"),
		"edge.glsl":    layer("float mask(Pixel p) { return p.color.a; }"),
		"spare.glsl":   layer("void paint(inout Pixel p) { p.color.r = 0; }"),
		"broken.glsl":  "#version 450\noops;",
		"lib/one.glsl": "float one() { return 1.0; }",
		"lib/two.glsl": "float two() { return 2.0; }",
		"lib/junk.spv": "junk",

		"lib/shade.glsl": "#include \"one.glsl\"\nfloat shade() { return one(); }",
	}
	game := filepath.Join(t.TempDir(), "game")
	if _, err := material.Build(t.Context(), src.over(), game, options); err != nil {
		t.Fatal(err)
	}
	if got, want := modulesOf(game), "edge.glsl.spv lib/shade.glsl.spv off.glsl.spv tint.glsl.spv"; got != want {
		t.Errorf("packed %s, want %s", got, want)
	}

	pack, err := material.OpenPack(game)
	if err != nil {
		t.Fatal(err)
	}
	defer pack.Close()
	switchedOn := material.Definition{Extends: "m", Layers: []material.Layer{{Name: "off"}}}
	if _, err := material.NewLoader(pack, material.Options{}).Link(t.Context(), switchedOn); err != nil {
		t.Errorf("the layer cannot be switched on: %v", err)
	}

	// The game's materials use what a mod replaces.
	mod := fstest.MapFS{"tint.glsl": {Data: []byte(src["spare.glsl"])}, "unused.glsl": {Data: []byte(src["spare.glsl"])}}
	options.Base = src.over()
	out := filepath.Join(t.TempDir(), "mod")
	if _, err := material.Build(t.Context(), mod, out, options); err != nil {
		t.Fatal(err)
	}
	if got := modulesOf(out); got != "tint.glsl.spv" {
		t.Errorf("the mod holds %s", got)
	}

	options.Base = nil
	src["off.glsl"] = src["broken.glsl"]
	_, err = material.Build(t.Context(), src.over(), game, options)
	wantErrors(t, err, "off.glsl:2")
}
