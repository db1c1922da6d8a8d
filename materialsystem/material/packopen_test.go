//go:build cgo

package material_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/sinter/sinter/materialsystem/material"
)

func TestAPackIsBuiltAgainWhileAGameHasItOpen(t *testing.T) {
	// An open zip stays as it was, and an open folder shows the new build.
	for name, seen := range map[string]string{"game.zip": "first", "game": "third"} {
		dir := t.TempDir()
		out := filepath.Join(dir, name)
		noError(t, buildAt(t, out, plainMaterial("first.toml"), nil))
		game := openPack(t, out)
		root, err := game.Open(".") // as a watcher holds it
		noError(t, err)
		noError(t, buildAt(t, out, plainMaterial("second.toml"), nil))
		noError(t, buildAt(t, out, plainMaterial("third.toml"), nil))
		load(t, material.NewLoader(game, material.Options{}), seen)
		root.Close()
		game.Close()

		materials, _ := fs.Glob(openPack(t, out), "*.toml")
		equal(t, name, materials, []string{manifestFile, "third.toml"})
		left, _ := os.ReadDir(dir)
		equal(t, "entries", len(left), 1)
	}
}
