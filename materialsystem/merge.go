package materialsystem

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/sinter/sinter/materialsystem/internal/batch"
	"github.com/sinter/sinter/materialsystem/material"
)

// MergeDesc names layers, in any of three forms. A layer with other constants, or
// with an opacity or another kind of mask, counts as another; values and images do not matter.
type MergeDesc struct {
	// Layers are for Template, and may call Libraries.
	Template  string
	Libraries []string
	Layers    []material.Layer
	// Files and Materials give all the layers that those materials have now. Files
	// are only linked: nothing of them is put on the device.
	Files     []string
	Materials []*Material

	// Passes get their merged pipelines at once, for the render states of the
	// materials and the template's own. Otherwise those come with [System.Warm] or the first bind.
	Passes []*Pass
}

// Merge says which layers share pipelines, in place of those of any earlier call.
// Any stack of them, in any order and with repeats, then draws with the same ones,
// and an edit of their files makes only those again. A material that has another
// layer gets pipelines of its own, and [Stats] says why.
//
// Open materials switch in the next [System.BeginFrame], as for a reload. Merge
// links and creates pipelines, and waits for reloads, so call it off the render thread.
func (s *System) Merge(ctx context.Context, desc MergeDesc) error {
	if s.way < Merged {
		return fmt.Errorf("merge: the system's way is %v; set Options.Way to Merged or MergedFirst", s.way)
	}
	return s.lifetime.run(ctx, func(ctx context.Context) error {
		loader := s.files.Now()
		defer loader.DropImages()
		samples, err := desc.link(ctx, loader.Loader)
		if err != nil {
			return err
		}
		options := *s.reloader.Tables()
		options.Layers = material.NewLayerSet(samples...)
		tables, err := tablesOf(ctx, loader.Loader, samples, options)
		if err != nil { // seldom, so only then is each sample linked for a table of its own
			samples = whollyInTable(ctx, loader.Loader, samples, options)
			options.Layers = material.NewLayerSet(samples...)
			tables, err = tablesOf(ctx, loader.Loader, samples, options)
		}
		if err := cmp.Or(ctx.Err(), err); err != nil {
			return err
		}
		s.pipelines.ForgetMerged()
		if err := s.createMerged(ctx, samples, tables, desc.Passes); err != nil {
			return err
		}
		s.reloader.SetTables(options)
		return s.reloader.Wait(ctx)
	})
}

// link returns a material for each thing that is named. Layers are linked apart, since two may supply one hook.
func (desc *MergeDesc) link(ctx context.Context, l *material.Loader) ([]*material.Material, error) {
	samples := make([]*material.Material, len(desc.Layers)+len(desc.Files))
	err := batch.Run(ctx, len(samples), func(i int) (err error) {
		if i >= len(desc.Layers) {
			samples[i], err = l.Load(ctx, desc.Files[i-len(desc.Layers)])
			return err
		}
		def := material.Definition{Name: "the merged layers", Template: desc.Template, Libraries: desc.Libraries, Layers: desc.Layers[i : i+1]}
		samples[i], err = l.Link(ctx, def)
		return err
	})
	if err != nil {
		return nil, err
	}
	for _, m := range desc.Materials {
		linked := m.Linked()
		if linked == nil {
			return nil, fmt.Errorf("merge: %s is loading or closed; name it in Files", m.Name())
		}
		samples = append(samples, linked)
	}
	return samples, nil
}

// tablesOf fails if the layers of some materials do not link together.
func tablesOf(ctx context.Context, l *material.Loader, samples []*material.Material, options material.TableOptions) ([]*material.Table, error) {
	options.AlsoOwn = false
	tables := make([]*material.Table, len(samples))
	err := batch.Run(ctx, len(samples), func(i int) (err error) {
		tables[i], err = l.Table(ctx, samples[i], options)
		if err != nil {
			return err
		}
		return tables[i].SetFault
	})
	return tables, err
}

// whollyInTable leaves out the materials with code that a table cannot serve, which would stop all the others from merging.
func whollyInTable(ctx context.Context, l *material.Loader, samples []*material.Material, options material.TableOptions) []*material.Material {
	options.Layers = nil
	return slices.DeleteFunc(samples, func(m *material.Material) bool {
		table, err := l.Table(ctx, m, options)
		return err != nil || table.Why != ""
	})
}

func (s *System) createMerged(ctx context.Context, samples []*material.Material, tables []*material.Table, passes []*Pass) error {
	return batch.Run(ctx, len(samples)*len(passes), func(i int) error {
		sample := i / len(passes)
		program, err := s.store.NewProgram(samples[sample], tables[sample])
		if err != nil {
			return err
		}
		return passes[i%len(passes)].pipelines.PrepareMerged(program)
	})
}
