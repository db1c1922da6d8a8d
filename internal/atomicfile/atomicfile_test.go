package atomicfile

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sinter/sinter/internal/testkit/oracle"
)

func TestWriteGoesThroughLinksAndKeepsPermissions(t *testing.T) {
	oracle.NeedLinks(t)
	dir := t.TempDir()
	file, link := filepath.Join(dir, "file"), filepath.Join(dir, "link")
	if err := os.WriteFile(file, []byte("old"), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink(file, link); err != nil {
		t.Fatal(err)
	}
	if err := Write(link, []byte("new")); err != nil {
		t.Fatal(err)
	}
	data, _ := os.ReadFile(file)
	info, _ := os.Stat(file)
	entries, _ := os.ReadDir(dir)
	if string(data) != "new" || info.Mode().Perm() != 0o600 || len(entries) != 2 {
		t.Errorf("content %q, mode %v, %d entries", data, info.Mode(), len(entries))
	}
}

func TestAFailureNamesTheRealPath(t *testing.T) {
	path := filepath.Join(t.TempDir(), "missing", "out.spv")
	if err := Write(path, nil); err == nil || !strings.Contains(err.Error(), path) || strings.Contains(err.Error(), ".tmp") {
		t.Errorf("got %v", err)
	}
}

func TestRecoverRemovesOnlyLeftovers(t *testing.T) {
	dir := t.TempDir()
	running, err := NewFolder(dir, 0o777)
	if err != nil {
		t.Fatal(err)
	}
	defer running.Remove()
	live := filepath.Base(running.Path)
	want := []string{live, live + ".old-busy", ".sinter-notes.tmp", "there"}
	dead := []string{".sinter-AAAAAAAAAA.tmp", ".sinter-AAAAAAAAAA.tmp.old-other", ".sinter-BBBBBBBBBB.tmp.old-there", ".sinter-CCCCCCCCCC.tmp.old"}
	for _, name := range slices.Concat(want, dead) {
		if err := os.MkdirAll(filepath.Join(dir, name, "inner"), 0o777); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.WriteFile(filepath.Join(dir, ".sinter-DDDDDDDDDD.tmp"), []byte("half"), 0o666); err != nil {
		t.Fatal(err)
	}
	Recover(filepath.Join(dir, "out"))
	want = append(want, "other", "out")
	slices.Sort(want)
	got, _ := fs.Glob(os.DirFS(dir), "*")
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
