package material_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/sinter/sinter/materialsystem/material"
)

func TestLocate(t *testing.T) {
	top := t.TempDir()
	files := fstest.MapFS{"game/go.mod": {}, "game/art/wood/oak.toml": {}, "loose/a/b/m.toml": {}, "elsewhere/x": {}, "copy/sinter/lit.toml": {}, "copy/m.toml": {}}
	if err := os.CopyFS(top, files); err != nil {
		t.Fatal(err)
	}
	for _, tc := range []struct{ from, path, root, want string }{
		{"game/art/wood", "oak.toml", "", "art/wood/oak.toml"},
		{"game", "art/wood/oak.toml", "art", "wood/oak.toml"},
		{"loose", "a/b/m.toml", "", "a/b/m.toml"},
		{"loose/a/b", "m.toml", "", "b/m.toml"},
		{"elsewhere", "../loose/a", "", "."},
		{"loose", "a", "", "."},
		{".", "copy/m.toml", "", "m.toml"},
		{"game", "go.mod", "art", ""},
	} {
		t.Chdir(filepath.Join(top, tc.from))
		if _, name, err := material.Locate(tc.path, tc.root); name != tc.want || (err != nil) != (tc.want == "") {
			t.Errorf("%+v: got %q, %v", tc, name, err)
		}
	}
}

func TestFind(t *testing.T) {
	file := func(text string) *fstest.MapFile { return &fstest.MapFile{Data: []byte(text)} }
	got, err := material.Find(fstest.MapFS{
		"a.TOML": file("template = 'x'"), "sub/b.toml": file("extends = 'x'"), "broken.toml": file("template ="),
		"template.toml": file("[[pass]]"), "game.toml": file("title = 'x'\nplayer = 1"), ".git/c.toml": file("template = 'x'"),
		"out/sinter-pack.toml": file("version = 1"), "out/a.toml": file("template = 'x'"),
	}, ".")
	if want := []string{"a.TOML", "broken.toml", "sub/b.toml"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
}
