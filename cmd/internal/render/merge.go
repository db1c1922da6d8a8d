package render

import (
	"context"
	"slices"

	"github.com/sinter/sinter/materialsystem"
)

// MergeOpen merges the layers of the library's loaded materials, if its way has
// merged pipelines. They switch in the next frame.
func (l *Library) MergeOpen(ctx context.Context) error {
	if l.Way() < materialsystem.Merged {
		return nil
	}
	l.awaitsMerge.Store(false)
	loaded := slices.DeleteFunc(l.Materials(), func(m *materialsystem.Material) bool { return m.Linked() == nil })
	return l.Merge(ctx, materialsystem.MergeDesc{Materials: loaded})
}

// passesToWarm returns none before the first merge, when each material would get pipelines of its own.
func (l *Library) passesToWarm() []*materialsystem.Pass {
	if l.awaitsMerge.Load() {
		return nil
	}
	return l.passes
}
