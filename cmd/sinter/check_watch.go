package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"sync"
	"syscall"
	"time"

	"github.com/sinter/sinter/internal/watch"
	"github.com/sinter/sinter/materialsystem/material"
)

// saves gathers what the watchers report, and ends the check that it outdates.
type saves struct {
	mu      sync.Mutex
	changes map[*checkTarget][]material.Change
	outdate context.CancelFunc
}

func (s *saves) add(t *checkTarget, names []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, name := range names {
		s.changes[t] = append(s.changes[t], material.Change{Path: name})
	}
	s.outdate()
}

// take returns the changes so far, and a context that the next one ends.
func (s *saves) take(ctx context.Context) (map[*checkTarget][]material.Change, context.Context) {
	s.mu.Lock()
	defer s.mu.Unlock()
	changes := s.changes
	s.changes = map[*checkTarget][]material.Change{}
	ctx, s.outdate = context.WithCancel(ctx)
	return changes, ctx
}

// watch checks until it is interrupted. Each round keeps the work that the saves have not touched.
func (c *checkCommand) watch(con *console, targets []*checkTarget) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second interrupt ends the process at once

	pending := &saves{changes: map[*checkTarget][]material.Change{}, outdate: func() {}}
	for _, t := range targets {
		watcher := watch.New(
			func(names []string, _ time.Time) { pending.add(t, names) },
			func(err error) { fmt.Fprintln(con.err, "warning:", err) })
		defer watcher.Close()
		if err := t.follow(watcher, c.Base); err != nil {
			return err
		}
	}
	for ctx.Err() == nil {
		changes, round := pending.take(ctx)
		for t, ofTarget := range changes {
			t.current = t.current.Update(ofTarget...)
		}
		if err := c.checkRound(round, con, targets); err != nil {
			return err
		}
		<-round.Done()
	}
	return nil
}

// follow gives the target a loader that reads through a watcher. A base that is a pack is read once.
func (t *checkTarget) follow(watcher *watch.Watcher, base string) error {
	if !isSourceFolder(t.root) {
		return fmt.Errorf("%s: it is a pack, and --watch follows sources", t.root)
	}
	if err := watcher.Add(t.root); err != nil {
		return err
	}
	t.files = watcher.FS(t.files)
	if t.base != nil && isSourceFolder(base) {
		if err := watcher.Add(base); err != nil {
			return err
		}
		t.base = watcher.FS(t.base)
	}
	t.current = t.loader()
	return nil
}

func isSourceFolder(path string) bool {
	info, err := os.Stat(path)
	pack, _ := enclosingPack(path)
	_, noManifest := os.Stat(filepath.Join(path, packManifest))
	return err == nil && info.IsDir() && pack == "" && noManifest != nil
}

// checkRound prints a first and a last line, by which an editor tells one round's faults from the next's.
func (c *checkCommand) checkRound(ctx context.Context, con *console, targets []*checkTarget) error {
	fmt.Fprintln(con.out, "checking at", time.Now().Format(time.TimeOnly))
	total, faults := checkAll(ctx, con, targets)
	switch {
	case ctx.Err() != nil:
		return nil
	case faults == nil:
		return c.printTotal(con, total)
	}
	fmt.Fprintln(con.err, faults)
	_, err := fmt.Fprintln(con.out, "failed: waiting for a save")
	return err
}
