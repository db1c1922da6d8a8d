package shaderlink

import (
	"slices"

	"github.com/sinter/sinter/spirv"
)

// packedVariable returns the id of the block that the packed ones become
// members of. It holds only those that are live.
func (l *linker) packedVariable() uint32 {
	if l.packed.variable != 0 {
		return l.packed.variable
	}
	operands := []uint32{0}
	for _, m := range l.packed.members {
		operands = append(operands, l.resolve(l.global(m.variable, l.unit(m.variable).pointee(m.variable.slot))))
	}
	block := l.newID()
	operands[0] = block
	l.put(globals, spirv.OpTypeStruct, operands...)
	l.put(annotations, spirv.OpDecorate, block, uint32(spirv.DecorationBlock))
	l.putName(block, "Material")
	for i, m := range l.packed.members {
		l.put(annotations, spirv.OpMemberDecorate, block, uint32(i), uint32(spirv.DecorationOffset), m.offset)
		if !l.opts.StripDebug {
			name := l.instances[m.variable.in].layer
			if name == "" {
				name = l.name(m.variable)
			}
			l.put(names, spirv.OpMemberName, spirv.AppendText([]uint32{block, uint32(i)}, name)...)
		}
	}
	const uniform = uint32(spirv.StorageClassUniform)
	pointer, id := l.typeID(spirv.OpTypePointer, uniform, block), l.newID()
	l.put(globals, spirv.OpVariable, pointer, id, uniform)
	l.put(annotations, spirv.OpDecorate, id, uint32(spirv.DecorationDescriptorSet), l.opts.Layout.PackedSlot.Set)
	l.put(annotations, spirv.OpDecorate, id, uint32(spirv.DecorationBinding), l.opts.Layout.PackedSlot.Binding)
	l.putName(id, "material")
	l.packed.variable = id
	return id
}

// packedUses lists the packed blocks that a function uses.
func (l *linker) packedUses(function ref) (blocks []ref) {
	if len(l.packed.members) == 0 {
		return nil
	}
	u := l.unit(function)
	for _, x := range u.usesOf(u.function(function.slot)) {
		if r := (ref{function.in, x.slot}); l.node(l.find(r)).flags&packed != 0 {
			blocks = append(blocks, r)
		}
	}
	return blocks
}

// pointIntoPacked emits a pointer to each block's place in the packed one, and
// lets it stand for the block's variable in the rest of the function.
func (l *linker) pointIntoPacked(blocks []ref) {
	for _, r := range blocks {
		member := slices.IndexFunc(l.packed.members, func(m packedMember) bool { return m.variable == l.find(r) })
		base, index := l.packedVariable(), l.constantID(l.typeID(spirv.OpTypeInt, 32, 1), uint32(member))
		pointer, id := l.resolve(l.typeOf(r)), l.newID()
		l.put(code, spirv.OpAccessChain, pointer, id, base, index)
		l.instances[r.in].table[r.slot] = id
	}
}
