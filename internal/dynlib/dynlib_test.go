package dynlib

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"

	"github.com/sinter/sinter/internal/testkit/oracle"
)

// built returns a library made from testdata/library.c. On Windows, which has no
// compiler under Wine, scripts/windows/setup has made it.
func built(t *testing.T, name string) []byte {
	t.Helper()
	path := filepath.Join(os.Getenv("SINTER_TOOLS"), "test", name+".dll")
	if runtime.GOOS != "windows" {
		path = filepath.Join(t.TempDir(), name)
		if _, err := oracle.Run(t, nil, oracle.Path(t, "cc"), "-shared", "-fPIC", "-o", path, "testdata/library.c"); err != nil {
			t.Fatal(err)
		}
	}
	library, err := os.ReadFile(path)
	if err != nil {
		oracle.Missing(t, path)
	}
	return library
}

// newFolder returns a folder of files. Windows cannot remove a library that is
// loaded, which t.TempDir would take for a failure.
func newFolder(t *testing.T, files map[string][]byte) string {
	t.Helper()
	folder, err := os.MkdirTemp("", "dynlib") //nolint:usetesting // see above
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(folder) })
	for name, data := range files {
		if err := os.WriteFile(filepath.Join(folder, name), data, 0o755); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

func mustLoad(t *testing.T, name, symbol string) {
	t.Helper()
	library, err := Open(name)
	if err != nil {
		t.Fatal(err)
	}
	if library.Symbol(symbol) == nil {
		t.Errorf("%s has no %s", name, symbol)
	}
}

func TestTheCurrentFolderIsUsedOnlyWhenNamed(t *testing.T) {
	t.Chdir(newFolder(t, map[string][]byte{"planted.dll": built(t, "answer")}))
	t.Setenv("PATH", string(filepath.ListSeparator)+".")
	if _, err := Open("planted.dll"); err == nil {
		t.Error("a bare name was loaded from the current folder")
	}
	mustLoad(t, "./planted.dll", "answer")
}

func TestMacOSIsAskedForNoBareName(t *testing.T) {
	files := map[string][]byte{"libx.dylib": nil}
	t.Chdir(newFolder(t, files))
	listed := newFolder(t, files)
	t.Setenv("DYLD_LIBRARY_PATH", "."+string(filepath.ListSeparator)+listed)
	t.Setenv("DYLD_FALLBACK_LIBRARY_PATH", string(filepath.ListSeparator))
	want := []string{filepath.Join(listed, "libx.dylib"), "@rpath/libx.dylib"}
	if got := candidates("darwin", "libx.dylib"); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
