package materialsystem

import (
	"context"
	"slices"
	"time"

	"github.com/sinter/sinter/materialsystem/internal/snapshot"
	"github.com/sinter/sinter/materialsystem/material"
)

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
	s.reloader.Changed(changes, since)
}

// Changed reports one edit, for an engine that does not use [System.Watch]: files
// or folders that may be different, or their new bytes, which are copied. It
// returns at once; the outcome is an [Event]. With no changes, it tries a failed
// reload again.
func (s *System) Changed(changes ...material.Change) {
	own := make([]material.Change, len(changes))
	for i, c := range changes {
		own[i] = material.Change{Path: snapshot.Clean(c.Path), Data: slices.Clone(c.Data)}
	}
	s.reloader.Changed(own, time.Now())
}

// Wait returns when the changes reported so far, all background loads and the
// pipelines of [MergedFirst] have been worked through, so that the next [System.BeginFrame] shows their outcome.
// It is for tools, tests and loading screens; a game need never wait.
func (s *System) Wait(ctx context.Context) error {
	if err := s.reloader.Wait(ctx); err != nil {
		return err
	}
	return s.pipelines.Wait(ctx)
}
