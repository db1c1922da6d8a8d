package installed

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	_ "github.com/sinter/sinter/internal/testkit/oracle" // which lets Wine remove temporary folders
)

func TestProgramsAreNotTakenFromTheCurrentFolder(t *testing.T) {
	name := "tool"
	if runtime.GOOS == "windows" {
		name += ".exe"
	}
	here, bin := t.TempDir(), t.TempDir()
	for _, folder := range []string{here, bin} {
		if err := os.WriteFile(filepath.Join(folder, name), nil, 0o755); err != nil {
			t.Fatal(err)
		}
	}
	t.Chdir(here)
	setPath := func(entries ...string) { t.Setenv("PATH", strings.Join(entries, string(filepath.ListSeparator))) }

	setPath("", ".")
	if path, err := Program("tool"); !errors.Is(err, exec.ErrNotFound) {
		t.Errorf("with no absolute folder on PATH: %q, %v", path, err)
	}
	setPath("", ".", bin)
	for asked, folder := range map[string]string{"tool": bin, "./tool": here} {
		if path, err := Program(asked); path != filepath.Join(folder, name) {
			t.Errorf("%s: got %q, %v; want it in %s", asked, path, err, folder)
		}
	}
}
