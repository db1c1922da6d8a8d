//go:build unix

package watch

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

func TestAPolledRootIsFollowedWithoutWatchingItsParent(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	parent := t.TempDir()
	parent, err := filepath.EvalSymlinks(parent)
	must(err)
	root := filepath.Join(parent, "root")
	fill := func(folder string) {
		t.Helper()
		must(os.MkdirAll(filepath.Join(folder, "layers"), 0o755))
		must(os.WriteFile(filepath.Join(folder, "layers", "a.glsl"), []byte("a"), 0o644))
	}
	fill(root)

	reports := make(chan []string, 100)
	w := New(func(names []string, _ time.Time) { reports <- names }, func(err error) { t.Error(err) })
	w.kqueue = true
	defer w.Close()
	must(w.Add(root))
	_, err = fs.ReadFile(w.FS(os.DirFS(root)), "layers/a.glsl")
	must(err)

	expect := func(after, name string) {
		t.Helper()
		for {
			select {
			case names := <-reports:
				if slices.Contains(names, name) {
					return
				}
			case <-time.After(30 * time.Second):
				t.Fatalf("%s, %q was not reported", after, name)
			}
		}
	}
	expectFollowed := func(after string) {
		t.Helper()
		expect(after, ".")
		for quiet := false; !quiet; {
			select {
			case <-reports:
			case <-time.After(patience + 2*pollEvery):
				quiet = true
			}
		}
		fill(root)
		expect(after+" and a save", "layers/a.glsl")
		if slices.Contains(w.notify.WatchList(), parent) {
			t.Fatal("the parent is watched")
		}
	}

	must(os.RemoveAll(root))
	expect("after deleting the root", ".")
	fill(root)
	expectFollowed("after recreating it")

	must(os.RemoveAll(root))
	fill(root) // at once, and so perhaps with the same inode
	expectFollowed("after deleting and recreating it")

	fill(root + ".new")
	must(os.Rename(root, root+".old"))
	must(os.Rename(root+".new", root))
	expectFollowed("after replacing it")

	// No watch hears of this.
	must(os.Rename(parent, parent+".old"))
	fill(root)
	expectFollowed("after replacing its parent")
}
