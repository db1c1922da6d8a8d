package shaderlink

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/sinter/sinter/spirv"
)

// packedBlock is the one uniform block that Layout.Packed asks for.
type packedBlock struct {
	members  []packedMember // by offset
	variable uint32         // its id in the output, once emitted
}

type packedMember struct {
	variable ref
	offset   uint32
}

// maxAliases bounds the variables at one binding that another module's are compared with.
const maxAliases = 1024

// placer gives every live resource its set and binding.
type placer struct {
	*linker
	holders  map[Slot][]ref
	nextFree map[uint32]uint32 // by set: no lower binding is free
	homeless []ref
	agreed   map[moduleSlot]bool // a variable there was merged with an earlier module's
}

type moduleSlot struct {
	in   uint32
	slot Slot
}

// placeResources merges the resources that share a binding, and finds free
// bindings for those that have none.
func (l *linker) placeResources() {
	p := placer{linker: l, holders: map[Slot][]ref{}}
	for i, in := range l.contributors {
		for v := range in.unit.variables {
			r := ref{i, uint32(1 + len(in.unit.functions) + v)}
			if in.unit.variables[v].hasBinding && l.node(r).reachedBy != 0 {
				p.place(r)
			}
		}
	}
	if len(l.packed.members) > 0 {
		p.checkPacked()
	}
	if len(p.homeless) > 0 {
		p.assignFree()
	}
}

func (p *placer) place(r ref) {
	v, layout := p.unit(r).variable(r.slot), &p.opts.Layout
	if offset, ok := layout.Packed[p.public(r)]; ok {
		p.pack(r, offset)
		return
	}
	slot, overridden := layout.Slots[p.public(r)]
	if overridden {
		p.move(r, slot)
	} else if slot = v.slot; v.noBinding || v.noSet && p.isLayer(r.in) {
		p.homeless = append(p.homeless, r)
		return
	}
	if held := p.holders[slot]; len(held) > maxAliases && held[0].in != r.in {
		p.fail(BadModule, ref{in: r.in}, "it shares set %d binding %d with more than the limit of %d variables", slot.Set, slot.Binding, maxAliases)
		return
	}
	var rival ref
	var why difference
	for _, holder := range p.holders[slot] {
		if holder.in == r.in {
			break // the rest are too, and aliases within a module are its author's choice
		}
		if why = p.mergeVariables(holder, r); why == nil {
			if p.agreed == nil {
				p.agreed = map[moduleSlot]bool{}
			}
			p.agreed[moduleSlot{r.in, slot}] = true
			return
		}
		rival = holder
	}
	// A module that agrees with one of the others may bring aliases of its own.
	switch {
	case why == nil || p.agreed[moduleSlot{r.in, slot}]:
		p.holders[slot] = append(p.holders[slot], r)
	case p.opts.AssignFree && !overridden:
		p.homeless = append(p.homeless, r)
	default:
		p.failConflict(fmt.Sprintf("set %d binding %d", slot.Set, slot.Binding), rival, r, why, "declare it alike in both, or move one to a free binding")
	}
}

func (l *linker) move(r ref, slot Slot) {
	if l.slots == nil {
		l.slots = map[ref]Slot{}
	}
	l.slots[r] = slot
	l.node(r).flags |= moved
}

// assignFree gives each homeless resource the lowest free binding in its set.
func (p *placer) assignFree() {
	p.nextFree = map[uint32]uint32{}
	for _, v := range p.instances[0].unit.variables { // the engine may bind these, used or not
		if _, held := p.holders[v.slot]; v.hasBinding && !v.noBinding && !held {
			p.holders[v.slot] = nil
		}
	}
	if len(p.packed.members) > 0 {
		p.holders[p.opts.Layout.PackedSlot] = nil
	}
	evicted := map[Slot][]ref{}
	unbound := map[string][]ref{} // by name
	for _, r := range p.homeless {
		v := p.unit(r).variable(r.slot)
		if v.noBinding && !p.isLayer(r.in) {
			name := p.name(r)
			if p.joinHeaderResource(r, unbound[name]) {
				continue
			}
			unbound[name] = append(unbound[name], r)
		}
		if !v.noBinding && (!v.noSet || !p.isLayer(r.in)) {
			// Those that agreed with each other at the old binding still do.
			if i := slices.IndexFunc(evicted[v.slot], func(other ref) bool { return other.in != r.in && p.mergeVariables(other, r) == nil }); i >= 0 {
				p.result.Assignments = append(p.result.Assignments, Assignment{Global: p.public(r), Name: p.name(r), Slot: p.slots[evicted[v.slot][i]]})
				continue
			}
			if len(evicted[v.slot]) < maxAliases {
				evicted[v.slot] = append(evicted[v.slot], r)
			}
		}
		slot := Slot{v.slot.Set, p.nextFree[v.slot.Set]}
		for _, held := p.holders[slot]; held; _, held = p.holders[slot] {
			slot.Binding++
		}
		p.nextFree[slot.Set] = slot.Binding + 1
		p.move(r, slot)
		p.result.Assignments = append(p.result.Assignments, Assignment{Global: p.public(r), Name: p.name(r), Slot: slot})
	}
}

// joinHeaderResource gives a resource the binding of the one among placed that
// is the same declaration in a header. It reports whether there is one.
func (p *placer) joinHeaderResource(r ref, placed []ref) bool {
	i := slices.IndexFunc(placed, func(other ref) bool { return other.in != r.in && p.sharesDeclaration(other, r) })
	if i < 0 {
		return false
	}
	if d := p.mergeVariables(placed[i], r); d != nil {
		p.failConflict("a header's resource", placed[i], r, d, "include the header under the same macros in both")
	}
	p.result.Assignments = append(p.result.Assignments, Assignment{Global: p.public(r), Name: p.name(r), Slot: p.slots[placed[i]]})
	return true
}

func (p *placer) pack(r ref, offset uint32) {
	u := p.unit(r)
	block := u.pointee(r.slot)
	if u.variable(r.slot).class != spirv.StorageClassUniform || !u.index.Has(block, spirv.DecorationBlock) || offset%16 != 0 {
		p.fail(BadModule, r, "%q cannot be packed: it must be one uniform block, at a multiple of 16 bytes", p.name(r))
		return
	}
	p.node(r).flags |= packed
	if i := slices.IndexFunc(p.packed.members, func(m packedMember) bool { return m.offset == offset }); i >= 0 {
		other := p.packed.members[i].variable
		if d := p.mergeVariables(other, r); d != nil {
			p.failConflict(fmt.Sprintf("the packed block at offset %d", offset), other, r, d, "give each an offset of its own")
		}
		return
	}
	p.node(p.find(p.global(r, block))).flags |= dropBlock
	p.packed.members = append(p.packed.members, packedMember{r, offset})
}

func (p *placer) checkPacked() {
	slices.SortStableFunc(p.packed.members, func(a, b packedMember) int { return cmp.Compare(a.offset, b.offset) })
	slot := p.opts.Layout.PackedSlot
	for _, r := range p.holders[slot] {
		p.fail(Conflict, r, "%q is at set %d binding %d, where the packed uniforms go", p.name(r), slot.Set, slot.Binding)
	}
	for i, in := range p.contributors {
		for slot := uint32(1 + len(in.unit.functions)); int(slot) < len(in.unit.symbols); slot++ {
			r := ref{i, slot}
			if n := p.node(r); n.reachedBy != 0 && n.flags&packed == 0 &&
				p.node(p.find(p.global(r, in.unit.element(in.unit.pointee(slot))))).flags&dropBlock != 0 {
				p.fail(Conflict, r, "%q shares its block type with a block that is packed; pack both or neither", p.name(r))
			}
		}
	}
}
