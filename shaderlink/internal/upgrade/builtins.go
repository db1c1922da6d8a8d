package upgrade

import (
	"slices"

	"github.com/sinter/sinter/internal/spv"
	"github.com/sinter/sinter/spirv"
)

// Compilers spell one built-in in several ways: in a block or loose, signed or
// unsigned. Where two modules differ, these rewrites give both the same one.

// builtInBlock is a variable that holds a block of built-ins, or an array of them.
type builtInBlock struct {
	block   spirv.Inst
	length  uint32   // the id of the array's, or 0
	index   int      // the word of an access chain that picks the member
	members []uint32 // the ids of the variables that replace them
}

// splittableBlocks finds the built-in blocks that code reaches only member by member.
func splittableBlocks(e *spv.Editor) map[uint32]*builtInBlock {
	m := e.Module
	holdsBuiltIns := map[spirv.ID]bool{}
	for _, in := range m.Insts(m.Section(spirv.SectionAnnotations)) {
		if spv.DecoratesMember(in, spirv.DecorationBuiltIn) {
			holdsBuiltIns[in.ID(1)] = true
		}
	}
	blocks := map[uint32]*builtInBlock{}
	for _, in := range m.Insts(m.Section(spirv.SectionGlobals)) {
		if in.Op() != spirv.OpVariable || len(in) > 4 {
			continue
		}
		b := builtInBlock{block: m.Def(m.Def(in.Type()).ID(3)), index: 4}
		if b.block.Op() == spirv.OpTypeArray {
			b.length = b.block[3]
			b.block = m.Def(b.block.ID(2))
			b.index = 5
		}
		if b.block.Op() == spirv.OpTypeStruct && holdsBuiltIns[b.block.Result()] && len(b.block)-2 <= maxBuiltIns && len(blocks) < maxBlocks {
			for range b.block[2:] {
				b.members = append(b.members, uint32(e.NewID()))
			}
			blocks[in[2]] = &b
		}
	}
	spv.EachCodeID(m, func(in spirv.Inst, i int) {
		if b := blocks[in[i]]; b != nil {
			member := m.Def(in.ID(b.index))
			if !spv.IsAccessChain(in.Op()) || i != 3 || member.Op() != spirv.OpConstant || int(member[3]) >= len(b.members) {
				delete(blocks, in[i])
			}
		}
	})
	return blocks
}

// These are more than any stage has.
const (
	maxBuiltIns = 64
	maxBlocks   = 4096
)

// LooseBuiltIns gives each member of a built-in block a variable of its own.
// The block stays behind unused, and a link lists the members that are used.
func LooseBuiltIns(m *spirv.Module) (*spirv.Module, error) {
	e := spv.NewEditor(m)
	blocks := splittableBlocks(e)
	holders := map[uint32][]*builtInBlock{} // by the block's type
	for _, in := range m.Insts(m.Section(spirv.SectionGlobals)) {
		if b := blocks[uint32(in.Result())]; b != nil {
			holders[b.block[1]] = append(holders[b.block[1]], b)
		}
	}
	for at, in := range m.Insts(m.All()) {
		switch op := in.Op(); {
		case op == spirv.OpEntryPoint:
			e.Unlist(at, func(id uint32) bool { return blocks[id] != nil })
		case spv.IsAccessChain(op) && blocks[in[3]] != nil:
			b := blocks[in[3]]
			member := b.members[m.Def(in.ID(b.index))[3]]
			e.Replace(at).Emit(op, slices.Concat(in[1:3], []uint32{member}, in[4:b.index], in[b.index+1:])...)
		case op == spirv.OpVariable && blocks[in[2]] != nil:
			blocks[in[2]].declareMembers(e, at, in[3])
		default:
			describeMembers(e.After(at), in, blocks, holders)
		}
	}
	return e.Finish()
}

// declareMembers declares the loose variables after the block's own, which is at an offset.
func (b *builtInBlock) declareMembers(e *spv.Editor, at int, class uint32) {
	out := e.After(at)
	for i, member := range b.members {
		typ, pointer := b.block[2+i], uint32(e.NewID())
		if b.length != 0 {
			typ = uint32(e.NewID())
			out.Emit(spirv.OpTypeArray, typ, b.block[2+i], b.length)
		}
		out.Emit(spirv.OpTypePointer, pointer, class, typ)
		out.Emit(spirv.OpVariable, pointer, member, class)
	}
}

// describeMembers says of the loose variables what an instruction says of their block.
func describeMembers(out spv.Cursor, in spirv.Inst, blocks map[uint32]*builtInBlock, holders map[uint32][]*builtInBlock) {
	switch op := in.Op(); {
	case op == spirv.OpMemberName || op == spirv.OpMemberDecorate:
		loose := spirv.OpDecorate
		if op == spirv.OpMemberName {
			loose = spirv.OpName
		}
		for _, b := range holders[in[1]] {
			if int(in[2]) < len(b.members) {
				out.Emit(loose, slices.Concat(b.members[in[2]:in[2]+1], in[3:])...)
			}
		}
	case op == spirv.OpDecorate && blocks[in[1]] != nil && spirv.Decoration(in[2]) != spirv.DecorationLinkageAttributes:
		for _, member := range blocks[in[1]].members {
			out.Copy(in)[1] = member
		}
	}
}

// retypableBuiltIns maps each pointer into a built-in variable to the variable,
// for those of which code only loads and stores scalars and vectors.
func retypableBuiltIns(m *spirv.Module) map[uint32]uint32 {
	roots := map[uint32]uint32{}
	for _, in := range m.Insts(m.Section(spirv.SectionAnnotations)) {
		if spv.Decorates(in, spirv.DecorationBuiltIn) {
			if def := m.Def(in.ID(1)); def.Op() == spirv.OpVariable && len(def) == 4 {
				roots[in[1]] = in[1]
			}
		}
	}
	spv.EachCodeID(m, func(in spirv.Inst, i int) {
		root, op := roots[in[i]], in.Op()
		if root == 0 {
			return
		}
		isArray := m.Def(m.Def(m.Def(in.ID(i)).Type()).ID(3)).Op() == spirv.OpTypeArray
		switch {
		case spv.IsAccessChain(op) && i == 3:
			roots[in[2]] = root
		case isArray || (op != spirv.OpLoad || i != 3) && (op != spirv.OpStore || i != 1):
			delete(roots, root)
		}
	})
	return roots
}

// UnsignedBuiltIns makes signed built-in variables unsigned, and converts
// what is loaded from them and stored to them.
func UnsignedBuiltIns(m *spirv.Module) (*spirv.Module, error) {
	e := spv.NewEditor(m)
	roots := retypableBuiltIns(m)
	twins := map[spirv.ID]spirv.ID{} // the unsigned form of each signed type
	isRetyped := func(pointer uint32) bool {
		root := roots[roots[pointer]]
		return root != 0 && twins[m.Def(spirv.ID(root)).Type()] != 0
	}
	for at, in := range m.Insts(m.All()) {
		// addTwin copies the type with one word changed.
		addTwin := func(word int, value spirv.ID) {
			twins[in.Result()] = e.NewID()
			twin := e.After(at).Copy(in)
			twin[1] = uint32(twins[in.Result()])
			twin[word] = uint32(value)
		}
		switch op := in.Op(); {
		case op == spirv.OpTypeInt && in[3] != 0:
			addTwin(3, 0)
		case (op == spirv.OpTypeVector || op == spirv.OpTypeArray) && twins[in.ID(2)] != 0:
			addTwin(2, twins[in.ID(2)])
		case op == spirv.OpTypePointer && spv.IsStageClass(spirv.StorageClass(in[2])) && twins[in.ID(3)] != 0:
			addTwin(3, twins[in.ID(3)])
		case (op == spirv.OpVariable || spv.IsAccessChain(op)) && isRetyped(in[2]):
			e.Change(at)[1] = uint32(twins[in.Type()])
		case op == spirv.OpLoad && isRetyped(in[3]):
			out := e.Replace(at)
			unsigned := out.Value(op, twins[in.Type()], spv.IDs(in[3:])...)
			out.Define(in.Result(), spirv.OpBitcast, in.Type(), unsigned)
		case op == spirv.OpStore && isRetyped(in[1]):
			unsigned := e.Before(at).Value(spirv.OpBitcast, twins[m.Def(in.ID(2)).Type()], in.ID(2))
			e.Change(at)[2] = uint32(unsigned)
		}
	}
	return e.Finish()
}
