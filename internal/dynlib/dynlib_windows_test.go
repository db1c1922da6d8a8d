package dynlib

import (
	"os"
	"path/filepath"
	"testing"
)

func TestDependenciesComeFromBesideTheLibrary(t *testing.T) {
	answer, relay := built(t, "answer"), built(t, "relay")
	alone := newFolder(t, map[string][]byte{"relay.dll": relay})
	together := newFolder(t, map[string][]byte{"relay.dll": relay, "answer.dll": answer})
	t.Chdir(newFolder(t, map[string][]byte{"answer.dll": answer}))
	if _, err := Open(filepath.Join(alone, "relay.dll")); err == nil {
		t.Fatal("a dependency was loaded from the current folder")
	}
	t.Setenv("PATH", together)
	mustLoad(t, "relay.dll", "relay")
}

func TestALibraryBesideTheProgramIsFound(t *testing.T) {
	program, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(filepath.Dir(program), "beside.dll"), built(t, "answer"), 0o755); err != nil {
		t.Fatal(err)
	}
	mustLoad(t, "beside.dll", "answer")
}
