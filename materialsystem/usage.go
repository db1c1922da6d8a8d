package materialsystem

import (
	"context"
	"fmt"

	"github.com/sinter/sinter/materialsystem/internal/pipelines"
	"github.com/sinter/sinter/materialsystem/internal/usage"
	"github.com/sinter/sinter/materialsystem/material"
)

// Usage returns a list of the materials that have been bound so far, and in which
// passes, together with those replayed. Store it after a play-through and give it
// to [System.Replay]. It holds nothing of the device or the driver, and equal use
// gives equal bytes.
func (s *System) Usage() []byte { return s.pipelines.Usage() }

// Preload keeps the pipelines of a replayed list, which materials then find
// ready. Close may be called from any goroutine.
type Preload struct{ pipelines *pipelines.Preload }

// Close releases the pipelines that no material has taken up.
func (p *Preload) Close() { p.pipelines.Close() }

// Replay creates, in parallel, the pipelines that a [System.Usage] list names, for
// the passes that are open now. It puts no textures on the device. They are kept
// until the Preload or the system is closed.
//
// The Preload is never nil, and holds what could be created even if there is an
// error, such as for a material that has since been removed. progress and ctx are
// as for [System.Warm], counting materials.
func (s *System) Replay(ctx context.Context, list []byte, progress func(done, total int)) (*Preload, error) {
	preload := &Preload{s.pipelines.NewPreload()}
	entries, err := usage.Parse(list)
	if err != nil {
		return preload, fmt.Errorf("usage list: %w", err)
	}
	return preload, s.lifetime.run(ctx, func(ctx context.Context) error {
		return eachWithProgress(ctx, len(entries), progress, func(i int) error {
			program, err := s.programOf(ctx, entries[i].Source)
			if err != nil {
				return err
			}
			return preload.pipelines.Add(entries[i], program)
		})
	})
}

func (s *System) programOf(ctx context.Context, listed usage.Source) (*pipelines.Program, error) {
	name, loader := listed.File, s.files.Now()
	if name == "" {
		name = "(material from a usage list).toml"
		loader = s.files.NowWith(name, []byte(listed.TOML))
	}
	linked, err := loader.Load(ctx, name)
	if err != nil {
		return nil, err
	}
	var table *material.Table
	if options := s.reloader.Tables(); options != nil {
		table, err = loader.Table(ctx, linked, *options)
	}
	if err != nil {
		return nil, err
	}
	return s.store.NewProgram(linked, table)
}
