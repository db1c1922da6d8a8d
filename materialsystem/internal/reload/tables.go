package reload

import (
	"context"

	"github.com/sinter/sinter/materialsystem/internal/batch"
	"github.com/sinter/sinter/materialsystem/material"
)

// SetTables says how materials are put in a table from now on. Those that are open
// follow, as after an edit. Without a call, none is.
func (r *Reloader) SetTables(options material.TableOptions) {
	if r.tables.Swap(&options) != nil {
		r.Refresh()
	}
}

// Tables returns what was last set, or nil.
func (r *Reloader) Tables() *material.TableOptions { return r.tables.Load() }

// isTableOutdated reports whether a table, which may be nil, was made for other merged layers than l has.
func (r *Reloader) isTableOutdated(l *material.Loader, t *material.Table) bool {
	return t != nil && (t.Layers != r.tables.Load().Layers || l.TableOutdated(t))
}

// linkTables gives a linked build's updates the tables that go with their materials.
func (r *Reloader) linkTables(ctx context.Context, b *build) {
	options := r.tables.Load()
	if options == nil {
		return
	}
	batch.Each(ctx, len(b.updates), func(i int) {
		u := b.updates[i]
		if u.From != nil && u.Linked == u.From.Linked && !r.isTableOutdated(b.loader.Loader, u.Table) {
			return
		}
		before := u.Table
		u.Table, u.err = b.loader.Table(ctx, u.Linked, *options)
		// A slip in one merged layer must not send every material to a pipeline of its own.
		wasMerged := before != nil && before.Merged != nil && before.Layers == options.Layers
		if u.err == nil && wasMerged && u.Linked.Template.Name == u.From.Linked.Template.Name {
			u.err = u.Table.SetFault
		}
	})
}

// hasMissedLayers reports whether other layers were merged while a build that is ready was running.
func (r *Reloader) hasMissedLayers(b *build) bool {
	for _, u := range b.updates {
		if u.Table != nil && u.Table.Layers != r.tables.Load().Layers {
			return true
		}
	}
	return false
}
