package store

import (
	"bytes"
	"slices"

	"github.com/sinter/sinter/materialsystem/internal/shared"
	"github.com/sinter/sinter/materialsystem/material"
	"github.com/sinter/sinter/vulkan"
)

// globalBlock is the values of a [material.GlobalBlock], for all the materials that have it.
type globalBlock struct {
	*material.GlobalBlock
	values []byte
	users  int
	// buffer is nil while no pass reads the block. Like a page, it is written through
	// the device's uploads, which wait for the frames in flight.
	buffer *bufferClaim
	// table is nil until a look there needs a copy of the block, which is in words.
	table *Table
	words span
	// from and to span the bytes that the device has yet to see.
	from, to int
}

// describeGlobalBlock returns a descriptor of the one buffer for all equal blocks.
func (s *Store) describeGlobalBlock(block *material.GlobalBlock) (descriptor, error) {
	buffer, err := s.buffers.Claim(bufferKey{content: block.Key}, func() (*vulkan.Buffer, error) {
		size := uint64(len(block.Defaults))
		if most := s.device.Limits().MaxUniformRange; size > most {
			return nil, &vulkan.LimitError{User: "its block of globals", Limit: "maxUniformBufferRange", Need: size, Have: most}
		}
		return s.device.NewBuffer(vulkan.BufferDesc{Name: "global uniforms", Size: size, Usage: vulkan.UniformUsage})
	})
	if err != nil {
		return descriptor{}, err
	}
	return descriptor{Write: vulkan.Write{Binding: block.Binding, Resource: buffer.Value.Range(0, 0)}, claim: buffer}, nil
}

func (gs *globals) attachBlock(declared *material.GlobalBlock, v *Version) {
	block := gs.blocks[declared.Key]
	if block == nil {
		block = gs.newBlock(declared)
	}
	block.users++
	if !declared.Active || block.buffer != nil {
		return
	}
	i, _ := v.own.search(declared.Binding, 0)
	block.buffer = v.own[i].claim.(*bufferClaim)
	block.buffer.Retain()
	gs.markDirty(block, 0, len(block.values))
}

func (gs *globals) newBlock(declared *material.GlobalBlock) *globalBlock {
	block := &globalBlock{GlobalBlock: declared, values: bytes.Clone(declared.Defaults)}
	if gs.blocks == nil {
		gs.blocks = map[shared.Digest]*globalBlock{}
	}
	gs.blocks[declared.Key] = block
	for _, member := range declared.Members.List {
		g := gs.named(member.Name)
		g.blocks = append(g.blocks, block)
		for _, c := range g.choices {
			_, _ = block.encode(block.values, c.name, c.value) // noteUnplaced reports one that does not fit
		}
	}
	return block
}

func (gs *globals) detachBlock(key shared.Digest) {
	block := gs.blocks[key]
	block.users--
	if block.users > 0 {
		return
	}
	delete(gs.blocks, key)
	block.buffer.Release()
	block.buffer = nil
	if block.table != nil {
		block.table.heap.give(block.words)
		block.table = nil
	}
	for _, member := range block.Members.List {
		g := gs.byName[member.Name]
		g.blocks = slices.DeleteFunc(g.blocks, func(other *globalBlock) bool { return other == block })
	}
}

// newestBlock returns a copy of a declared uniform that follows its newest declaration.
func (g *global) newestBlock() *globalBlock {
	declared := g.newest().param
	return g.blocks[slices.IndexFunc(g.blocks, func(b *globalBlock) bool {
		member, _ := b.Members.Lookup(g.name)
		return member.Agrees(declared) == nil
	})]
}

// encode writes a value into bytes that are laid out as the block is.
func (b *globalBlock) encode(into []byte, name string, value any) (*material.Param, error) {
	p, err := b.Members.Lookup(name)
	if err != nil {
		return nil, err
	}
	return p, p.Encode(into, value)
}

func (s *Store) setGlobalUniform(g *global, name string, value any) error {
	newest := g.newestBlock()
	p, err := s.writeGlobal(newest, name, value)
	if err != nil {
		return err
	}
	value = p.Decode(newest.values)
	for _, block := range g.blocks {
		if block != newest {
			_, _ = s.writeGlobal(block, name, value) // only an outdated declaration can refuse it
		}
	}
	s.globals.setChoices(g, s.unplaced(name, value).over(g.choices))
	return nil
}

func (s *Store) writeGlobal(block *globalBlock, name string, value any) (*material.Param, error) {
	p, err := block.Members.Lookup(name)
	if err != nil {
		return nil, err
	}
	own := block.values[p.Offset:][:p.Size]
	s.overwritten = append(s.overwritten[:0], own...)
	if err := p.Encode(block.values, value); err != nil {
		return nil, err
	}
	if !bytes.Equal(s.overwritten, own) {
		s.globals.markDirty(block, p.Offset, p.Offset+p.Size)
	}
	return p, nil
}

// resetGlobalUniform gives each copy its default for a name, whose choices have been dropped.
func (s *Store) resetGlobalUniform(g *global, name string) {
	for _, block := range g.blocks {
		if p, err := block.Members.Lookup(name); err == nil {
			_, _ = s.writeGlobal(block, name, p.Decode(block.Defaults)) // a default fits
		}
	}
	// A value for the whole still holds the part, and would bring it back in a new block.
	isInWhole := slices.ContainsFunc(g.choices, func(c *choice) bool { return covers(c.name, name) })
	if isInWhole && len(g.blocks) > 0 {
		if value, err := s.globals.get(name); err == nil {
			s.globals.setChoices(g, s.unplaced(name, value).over(g.choices))
		}
	}
}

func (gs *globals) markDirty(block *globalBlock, from, to int) {
	if block.to == 0 {
		gs.dirty = append(gs.dirty, block)
		block.from = from
	}
	block.from = min(block.from, from)
	block.to = max(block.to, to)
}

func (b *globalBlock) upload() error {
	if b.table != nil {
		b.table.heap.writeBytes(4*int(b.words.offset)+b.from, b.values[b.from:b.to])
	}
	if b.buffer != nil {
		if err := b.buffer.Value.Write(uint64(b.from), b.values[b.from:b.to]); err != nil {
			return err
		}
	}
	b.to = 0
	return nil
}
