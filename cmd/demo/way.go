package main

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/sinter/sinter/materialsystem"
)

// merging keeps the merged layers in step with the materials on show.
type merging struct {
	// reasons holds why materials fell short of the way when that was last looked at.
	reasons            map[string]bool
	isRunning, isStale bool
}

// mergeFirst merges the layers of what has loaded, and waits for that.
func (g *gallery) mergeFirst(ctx context.Context) error {
	if g.library.Way() >= materialsystem.Merged {
		g.warnOfMerge(g.library.MergeOpen(ctx))
		if err := g.library.Settle(ctx); err != nil {
			return err
		}
	}
	g.noteReasons()
	g.logReasons()
	return nil
}

// followWay merges again when a material has a new reason not to draw merged, such
// as a layer that is not among the merged ones. What that does not mend is logged.
func (g *gallery) followWay() {
	m := &g.merging
	if !g.live || m.isRunning {
		return
	}
	m.isStale = g.noteReasons() || m.isStale
	switch {
	case !m.isStale || g.library.Way() < materialsystem.Merged:
		g.logReasons()
	case len(g.jobs) == cap(g.jobs):
		g.hasNews = true // so as to try again
	default:
		m.isStale = false
		m.isRunning = true
		g.jobs <- func(ctx context.Context) func() {
			err := g.library.MergeOpen(ctx)
			return func() {
				g.warnOfMerge(err)
				m.isRunning = false
				g.hasNews = true
			}
		}
	}
}

func (g *gallery) noteReasons() (hasNew bool) {
	reasons := map[string]bool{}
	for _, m := range g.library.Materials() {
		if _, why := m.Way(); why != "" {
			reasons[why] = true
			hasNew = hasNew || !g.merging.reasons[why]
		}
	}
	g.merging.reasons = reasons
	return hasNew
}

func (g *gallery) logReasons() {
	for line := range strings.Lines(g.library.Stats().Why) {
		g.warnOnce(fmt.Sprintf("not drawn %v: %s", g.library.Way(), strings.TrimSpace(line)))
	}
}

// warnOfMerge does not fail, since the materials still draw with their own pipelines.
func (g *gallery) warnOfMerge(err error) {
	if err != nil {
		g.warnOnce("the layers were not merged: " + err.Error())
	}
}

func (g *gallery) warnOnce(warning string) {
	if !g.warned[warning] {
		g.warned[warning] = true
		fmt.Fprintln(os.Stderr, "warning:", warning)
	}
}
