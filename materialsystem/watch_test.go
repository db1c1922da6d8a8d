package materialsystem_test

import (
	"os"
	"testing"
	"time"

	"github.com/sinter/sinter/internal/testkit/oracle"
	"github.com/sinter/sinter/materialsystem"
)

// await draws frames until a condition holds.
func (r *rig) await(what string, done func() bool) {
	r.t.Helper()
	for deadline := time.Now().Add(20 * time.Second); !done(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			r.t.Fatalf("never saw %s; events: %+v", what, r.events)
		}
	}
}

func (r *rig) awaitColor(what string, in *instance, want rgba) {
	r.t.Helper()
	r.await(what, func() bool { return near(r.draw(in)[0], want) })
}

func (r *rig) awaitError() error {
	r.t.Helper()
	var e materialsystem.Event
	r.await("an error", func() bool { e = r.nextEvent(); return e.Err != nil })
	return e.Err
}

func TestEveryWayOfSaving(t *testing.T) {
	const name, outer = "lib/deep/inner.glsl", version + "#include \"deep/middle.glsl\"\n"
	folder := func(dir, inner string) files {
		return files{dir + "/level.glsl": outer, dir + "/deep/middle.glsl": "#include \"inner.glsl\"\n", dir + "/deep/inner.glsl": inner}
	}
	r := newRig(t, libraryFiles())
	r.write(folder("lib", "float level() { return 1.0; }"))
	check(t, r.Watch(r.dir))
	a := r.instance("a")
	rename := func(from, to string) { check(t, os.Rename(r.path(from), r.path(to))) }
	inPlace := func(text string) { r.write(files{name: text}) }
	level := float32(1)
	for _, way := range []struct {
		name string
		save func(text string)
	}{
		{"a write", inPlace},
		{"a rename over the file", func(text string) { r.write(files{name + ".tmp": text}); rename(name+".tmp", name) }},
		{"a rename to a backup", func(text string) { rename(name, name+"~"); inPlace(text) }},
		{"truncate then write", func(text string) { inPlace(""); time.Sleep(40 * time.Millisecond); inPlace(text) }},
		{"delete then create", func(text string) { check(t, os.Remove(r.path(name))); time.Sleep(40 * time.Millisecond); inPlace(text) }},
		{"a folder swapped", func(text string) { r.write(folder("new", text)); rename("lib", "old"); rename("new", "lib") }},
		{"a folder deleted and copied", func(text string) { check(t, os.RemoveAll(r.path("lib"))); r.write(folder("lib", text)) }},
		{"the root replaced", func(text string) {
			check(t, os.CopyFS(r.path("../next"), os.DirFS(r.dir)))
			r.write(files{"../next/" + name: text})
			rename(".", "../before")
			rename("../next", ".")
		}},
		{"a symbolic link", func(text string) {
			r.write(files{"elsewhere/real.glsl": text})
			check(t, os.Symlink("../../elsewhere/real.glsl", r.path("link")))
			rename("link", name)
		}},
	} {
		if way.name == "a symbolic link" && !oracle.HasLinks(t) {
			continue
		}
		if way.name == "a folder deleted and copied" && oracle.UnderWine() {
			continue // Wine lacks POSIX deletion, so a watched folder stays until its watcher lets go
		}
		// The plain write shows that the watches are still in the right places.
		for _, save := range []func(string){way.save, inPlace} {
			level++
			save(library(level)[len(version):])
			r.awaitColor(way.name, a, rgba{level, 0, 0, 1})
		}
	}
	for _, e := range r.events {
		if e.Err != nil || e.Times.Settle <= 0 {
			t.Errorf("got %+v", e)
		}
	}
}

func TestWatcherFindsFilesThatWereMissing(t *testing.T) {
	r := newRig(t, libraryFiles())
	a := r.instance("a")
	r.write(files{"lib/level.glsl": library(2)}) // before the watcher has started
	check(t, r.Watch(r.dir))
	r.awaitColor("an earlier save", a, rgba{2, 0, 0, 1})

	r.write(files{"a.toml": "libraries = ['new/folder/level']\n" + layers("a")})
	wantError(t, r.awaitError(), "a.toml:1", "new/folder/level.glsl")
	r.write(files{"new/folder/level.glsl": library(3)})
	r.awaitColor("a new file", a, rgba{3, 0, 0, 1})

	check(t, os.Remove(r.path("a.glsl")))
	wantError(t, r.awaitError(), "a.glsl")
	r.expect(a, rgba{3, 0, 0, 1})
	wantError(t, r.Watch(r.path("a.toml")), "not a folder")
}
