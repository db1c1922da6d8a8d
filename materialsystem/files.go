package materialsystem

import (
	"context"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/sinter/sinter/materialsystem/material"
)

// files is the newest snapshot of the file system.
type files struct {
	// updating is held while files are read again, so that mu never is.
	updating sync.Mutex
	mu       sync.Mutex
	loader   *material.Loader
	pending  []material.Change
	edits    uint64          // how many times changes have been reported
	handed   map[string]bool // files whose bytes the engine has given
}

// snapshot is a loader, and how many edits it has seen.
type snapshot struct {
	*material.Loader
	edits uint64
}

func (f *files) report(changes []material.Change) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.edits++
	f.pending = append(f.pending, changes...)
	if f.handed == nil {
		f.handed = map[string]bool{}
	}
	for _, c := range changes {
		if c.Data != nil {
			f.handed[c.Path] = true
		} else {
			delete(f.handed, c.Path)
		}
	}
}

// current returns a snapshot that sees all the reported changes, and that has
// read some other files again.
func (f *files) current(again ...string) snapshot {
	f.updating.Lock()
	defer f.updating.Unlock()
	f.mu.Lock()
	now, changes := snapshot{f.loader, f.edits}, f.pending
	for _, name := range again {
		if !f.handed[name] {
			changes = append(changes, material.Change{Path: name})
		}
	}
	f.pending = nil
	f.mu.Unlock()
	if len(changes) > 0 {
		now.Loader = now.Update(changes...)
		f.mu.Lock()
		f.loader = now.Loader
		f.mu.Unlock()
	}
	return now
}

func (f *files) editedSince(old snapshot) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.edits != old.edits
}

func (f *files) stats() material.Stats {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.loader.Stats()
}

// read calls use with the newest snapshot, which it returns. A snapshot remembers
// missing and broken files, so after a failure those that no material uses are
// read again: a load that is retried sees a mended file even if nothing reports it.
func (s *System) read(ctx context.Context, use func(*material.Loader) error) (snapshot, error) {
	now := s.files.current()
	if err := use(now.Loader); err == nil || ctx.Err() != nil || isDeviceFailure(err) {
		return now, err
	}
	s.mu.Lock()
	var linked []*material.Material
	for m := range s.materials {
		if m.version != nil {
			linked = append(linked, m.version.linked)
		}
	}
	s.mu.Unlock()
	used := map[string]bool{}
	for _, m := range linked {
		for _, name := range m.Files() {
			used[name] = true
		}
	}
	now = s.files.current(slices.DeleteFunc(now.Files(), func(name string) bool { return used[name] })...)
	return now, use(now.Loader)
}

// Watch reloads materials whenever a file that they depend on is saved. The dirs
// are the folders of the operating system that the system's file system shows:
// one for os.DirFS, and several for an overlay.
func (s *System) Watch(dirs ...string) error {
	for _, dir := range dirs {
		if err := s.watcher.Add(dir); err != nil {
			return err
		}
	}
	s.Changed(material.Change{Path: "."}) // for whatever was saved before now
	return nil
}

func (s *System) saved(names []string, since time.Time) {
	changes := make([]material.Change, len(names))
	for i, name := range names {
		changes[i].Path = name
	}
	s.changed(changes, since)
}

// Changed reports one edit, for an engine that does not use [System.Watch]: files
// or folders that may be different, or their new bytes, which are copied. It
// returns at once; the outcome is an [Event]. With no changes, it tries a failed
// reload again.
func (s *System) Changed(changes ...material.Change) {
	own := make([]material.Change, len(changes))
	for i, c := range changes {
		own[i] = material.Change{Path: cleanPath(c.Path), Data: slices.Clone(c.Data)}
	}
	s.changed(own, time.Now())
}

func cleanPath(name string) string { return path.Clean(strings.ReplaceAll(name, `\`, "/")) }
