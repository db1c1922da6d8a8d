package main

import (
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func TestNewKeepsAnyNameAsText(t *testing.T) {
	names := []string{"two words", "it's", "$(x)`y`;#1", "grass.vert", "v1.2[a]", "mousse é 苔", "noise", "layer.glsl.x", "-o"}
	if runtime.GOOS != "windows" {
		names = append(names, `a" x = "b`, `'''"""`)
	}
	folder := t.TempDir()
	for _, name := range names {
		var out strings.Builder
		if err := (&newCommand{Path: filepath.Join(folder, name)}).Run(&console{out: &out}); err != nil {
			t.Fatal(err)
		}
		if _, command, _ := strings.Cut(out.String(), "To see it"); strings.ContainsAny(command, "'\"$`;") {
			t.Errorf("a shell would run the name in%s", command)
		}
	}
	var out strings.Builder
	check := &checkCommand{Paths: []string{folder}}
	check.NoValidate = true
	if err := check.Run(&console{out: &out, err: &out}); err != nil {
		t.Fatal(err)
	}
	if files, _ := os.ReadDir(folder); len(files) != 2*len(names) || !strings.HasPrefix(out.String(), "ok: "+count(len(names), "material")) {
		t.Errorf("of %d files, the check says %s", len(files), &out)
	}
}

func TestNewRefusesANameThatCannotWorkAndLeavesNothing(t *testing.T) {
	folder := t.TempDir()
	for _, name := range []string{"", ".", "..", ".toml", "a\nb", "\xff", "helmet.glb#Visor", "new/deep/" + strings.Repeat("a", 300)} {
		err := (&newCommand{Path: folder + "/" + name}).Run(&console{out: io.Discard})
		if files, _ := os.ReadDir(folder); err == nil || len(files) > 0 {
			t.Errorf("%q: got %v and %v", name, err, files)
		}
	}
}
