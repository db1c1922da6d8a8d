package atomicfile

import (
	"io"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// texts holds the content of files by name.
type texts map[string]string

func (files texts) write(dir string) error {
	fsys := fstest.MapFS{}
	for name, text := range files {
		fsys[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return os.CopyFS(dir, fsys)
}

func (files texts) expect(t *testing.T, dir string) {
	t.Helper()
	names, _, err := list(dir)
	check(t, err)
	got := texts{}
	for _, name := range names {
		data, err := os.ReadFile(filepath.Join(dir, name))
		check(t, err)
		got[name] = string(data)
	}
	if !maps.Equal(got, files) {
		t.Errorf("got %v, want %v", got, files)
	}
}

var (
	before = texts{"a": "1", "gone/b": "1", "kept/c": "1", "to file/d": "1", "to folder": "1", "z": "1"}
	after  = texts{"a": "2", "new/b": "2", "kept/c": "2", "to file": "2", "to folder/e": "2", "z": "2"}
)

func TestAReaderKeepsTheFileThatItOpened(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "file")
	check(t, Write(path, []byte("first")))
	reader, err := Open(path)
	check(t, err)
	defer reader.Close()
	check(t, Write(path, []byte("second")))
	check(t, Write(path, []byte("third")))
	if data, err := io.ReadAll(reader); string(data) != "first" {
		t.Errorf("the reader got %q, %v", data, err)
	}
	reader.Close()
	texts{"file": "third"}.expect(t, dir)
}

func TestAFolderThatIsHeldOpenIsReplaced(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "folder")
	check(t, WriteFolder(path, before.write))
	holder, err := os.Open(path)
	check(t, err)
	defer holder.Close()
	check(t, WriteFolder(path, after.write))
	after.expect(t, path)
	if entries, _ := os.ReadDir(dir); len(entries) != 1 {
		t.Errorf("beside it are %v", entries)
	}
}

func TestRefill(t *testing.T) {
	fresh, target := t.TempDir(), t.TempDir()
	check(t, before.write(target))
	check(t, after.write(fresh))
	check(t, refill(fresh, target))
	after.expect(t, target)
	if _, err := os.Stat(filepath.Join(target, "gone")); err == nil {
		t.Error("a stale folder is left")
	}
}

func TestAFileThatCannotBeMovedChangesNothing(t *testing.T) {
	if runtime.GOOS != "windows" {
		t.Skip("only Windows lets a reader hold a file in its place")
	}
	dir := t.TempDir()
	path := filepath.Join(dir, "folder")
	check(t, WriteFolder(path, before.write))
	for _, held := range []string{path, filepath.Join(path, "z")} {
		holder, err := os.Open(held)
		check(t, err)
		defer holder.Close()
	}
	for _, err := range []error{WriteFolder(path, after.write), Write(filepath.Join(path, "z"), nil)} {
		if err == nil || !strings.Contains(err.Error(), "z: another program has it open") || strings.Contains(err.Error(), ".tmp") {
			t.Errorf("got %v", err)
		}
	}
	before.expect(t, path)
}

func TestRecoverPutsBackAFile(t *testing.T) {
	dir := t.TempDir()
	check(t, texts{".sinter-AAAAAAAAAA.tmp": "new", ".sinter-AAAAAAAAAA.tmp.old-game.zip": "old"}.write(dir))
	Recover(filepath.Join(dir, "game.zip"))
	texts{"game.zip": "old"}.expect(t, dir)
}
