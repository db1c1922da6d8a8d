package store

import (
	"slices"

	"github.com/sinter/sinter/materialsystem/internal/shared"
	"github.com/sinter/sinter/materialsystem/internal/tabulate"
	"github.com/sinter/sinter/materialsystem/material"
	"github.com/sinter/sinter/vulkan"
)

// lookWords returns a version's words for a selection, and adds the claims on their textures to held.
func (s *Store) lookWords(v *Version, sel *selection, held *holdings) ([]uint32, error) {
	words := slices.Clone(v.Table.Words)
	blocks := v.Linked.Params.GlobalBlocks
	for _, fill := range v.Table.Fills {
		if i := slices.IndexFunc(blocks, func(b material.GlobalBlock) bool { return b.Binding == fill.Binding }); i >= 0 {
			words[fill.Word] = s.globals.blocks[blocks[i].Key].offsetIn(s.table)
			continue
		}
		claim, err := s.table.claimIndex(sel.written(fill.Binding, fill.Element))
		if err != nil {
			return nil, err
		}
		held.textures = append(held.textures, claim)
		words[fill.Word] = claim.Value.index
	}
	return words, nil
}

// written returns the descriptor of an element that the selection fills, with any default sampler.
func (sel *selection) written(binding, element uint32) descriptor {
	i, _ := sel.descriptors.search(binding, element)
	d := sel.descriptors[i]
	if d.Resource.Sampler == 0 {
		d.Write = sel.writes[slices.IndexFunc(sel.writes, func(w vulkan.Write) bool { return w.Binding == binding && w.Element == element })]
	}
	return d
}

// outsideTable returns as much of a selection as goes into a version's own set. It has no claims of its own.
func (sel *selection) outsideTable(v *Version) *selection {
	isInTable := func(binding uint32) bool {
		return !slices.ContainsFunc(v.Bindings, func(b vulkan.Binding) bool { return b.Binding == binding })
	}
	rest := &selection{
		descriptors: slices.DeleteFunc(slices.Clone(sel.descriptors), func(d descriptor) bool { return isInTable(d.Binding) }),
		writes:      slices.DeleteFunc(slices.Clone(sel.writes), func(w vulkan.Write) bool { return isInTable(w.Binding) }),
	}
	rest.key = shared.DigestOf(rest.descriptors.appendTo(slices.Clone(v.BindingsKey[:])))
	return rest
}

// offsetIn returns where the block's copy in a table starts, and makes that if there is none.
func (b *globalBlock) offsetIn(t *Table) uint32 {
	if b.table == nil {
		b.table = t
		b.words = t.heap.take((len(b.values) + 3) / 4)
		t.heap.writeBytes(4*int(b.words.offset), b.values)
	}
	return b.words.offset
}

// putLook gives a group the words of a version, or none if that is nil or bound.
// It reports whether the rows of its instances must follow.
func (t *Table) putLook(g *group, v *Version, words []uint32) (hasMoved bool) {
	before := g.start
	hasWords := v != nil && v.Table.HasRows()
	if !hasWords || spanSize(len(words)) != g.words.size {
		t.heap.give(g.words)
		g.words = span{}
		g.start = 0
	}
	if hasWords {
		if g.words.size == 0 {
			g.words = t.heap.take(len(words))
		}
		t.heap.write(g.words.offset, words...)
		g.start = g.words.offset + uint32(v.Table.Start)
	}
	return g.start != before
}

// Row returns the instance's row, or 0 if the store has no table.
func (in *Instance) Row() uint32 { return in.row }

// writeRow points the instance's row at what is drawn for it.
func (in *Instance) writeRow() {
	t := in.material.store.table
	drawn := in.StandIn()
	if drawn.group == nil || drawn.group.start == 0 || !drawn.material.IsIn(in.material.store) {
		t.writeRow(in.row, 0, tabulate.BlankLook)
		return
	}
	t.writeRow(in.row, drawn.slot.offset/4, drawn.group.start)
}

// writeRows comes last in a flush, when every group has its words.
func (s *Store) writeRows() {
	b := &s.backlog
	for _, placed := range b.placed {
		if !placed.closed {
			placed.writeRow()
		}
	}
	for m := range s.waiting {
		if m.fallback == nil || m.closed {
			delete(s.waiting, m)
		}
		b.moveRows(m) // its fallback may have moved
	}
	for _, m := range b.moved {
		m.hasMovedRows = false
		for _, in := range m.instances {
			in.writeRow()
		}
	}
}

// moveRows has the rows of all of a material's instances written again.
func (b *backlog) moveRows(m *Material) {
	if !m.hasMovedRows {
		m.hasMovedRows = true
		b.moved = append(b.moved, m)
	}
}
