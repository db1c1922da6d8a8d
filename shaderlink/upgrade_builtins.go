package shaderlink

import (
	"slices"

	"github.com/sinter/sinter/spirv"
)

// Compilers spell one built-in in several ways: in a block or loose, signed or
// unsigned. Where two modules differ, these rewrites give both the same one.

func isAccessChain(op spirv.Op) bool {
	return op == spirv.OpAccessChain || op == spirv.OpInBoundsAccessChain
}

func isStageClass(class spirv.StorageClass) bool {
	return class == spirv.StorageClassInput || class == spirv.StorageClassOutput
}

// eachCodeID calls visit for each id in a function's code, with its instruction
// and its index there.
func eachCodeID(m *spirv.Module, visit func(in spirv.Inst, i int)) {
	for _, function := range m.Functions() {
		for at, in := range m.Insts(function) {
			for i := range m.IDs(spanOf(at, in)) {
				visit(in, i-at)
			}
		}
	}
}

// builtInBlock is a variable that holds a block of built-ins, or an array of them.
type builtInBlock struct {
	block   spirv.Inst
	length  uint32   // the id of the array's, or 0
	index   int      // the word of an access chain that picks the member
	members []uint32 // the ids of the variables that replace them
}

// splittableBlocks finds the built-in blocks that code reaches only member by member.
func splittableBlocks(w *rewriter) map[uint32]*builtInBlock {
	holdsBuiltIns := map[spirv.ID]bool{}
	for _, in := range w.Insts(w.Section(annotations)) {
		if in.Op() == spirv.OpMemberDecorate && spirv.Decoration(in[3]) == spirv.DecorationBuiltIn {
			holdsBuiltIns[in.ID(1)] = true
		}
	}
	blocks := map[uint32]*builtInBlock{}
	for _, in := range w.Insts(w.Section(globals)) {
		if in.Op() != spirv.OpVariable || len(in) > 4 {
			continue
		}
		b := builtInBlock{block: w.Def(w.Def(in.Type()).ID(3)), index: 4}
		if b.block.Op() == spirv.OpTypeArray {
			b.block, b.length, b.index = w.Def(b.block.ID(2)), b.block[3], 5
		}
		if b.block.Op() == spirv.OpTypeStruct && holdsBuiltIns[b.block.Result()] && len(b.block)-2 <= maxBuiltIns && len(blocks) < maxComponents {
			for range b.block[2:] {
				b.members = append(b.members, w.newID())
			}
			blocks[in[2]] = &b
		}
	}
	eachCodeID(w.Module, func(in spirv.Inst, i int) {
		if b := blocks[in[i]]; b != nil {
			member := w.Def(in.ID(b.index))
			if !isAccessChain(in.Op()) || i != 3 || member.Op() != spirv.OpConstant || int(member[3]) >= len(b.members) {
				delete(blocks, in[i])
			}
		}
	})
	return blocks
}

// maxBuiltIns is more than any stage has.
const maxBuiltIns = 64

// toLooseBuiltIns gives each member of a built-in block a variable of its own.
// The block stays behind unused, and a link lists the members that are used.
func toLooseBuiltIns(w *rewriter) {
	blocks := splittableBlocks(w)
	holders := map[uint32][]*builtInBlock{} // by the block's type
	for _, in := range w.Insts(w.Section(globals)) {
		if b := blocks[uint32(in.Result())]; b != nil {
			holders[b.block[1]] = append(holders[b.block[1]], b)
		}
	}
	for _, in := range w.Insts(w.All()) {
		switch op := in.Op(); {
		case op == spirv.OpEntryPoint:
			_, list := in.Text(3)
			rest := slices.DeleteFunc(slices.Clone(in[list:]), func(id uint32) bool { return blocks[id] != nil })
			w.put(op, slices.Concat(in[1:list], rest)...)
		case isAccessChain(op) && blocks[in[3]] != nil:
			b := blocks[in[3]]
			member := b.members[w.Def(in.ID(b.index))[3]]
			w.put(op, slices.Concat(in[1:3], []uint32{member}, in[4:b.index], in[b.index+1:])...)
		default:
			w.keep(in)
			w.repeatForMembers(in, blocks, holders)
		}
	}
}

// repeatForMembers says of the loose variables what an instruction says of their block.
func (w *rewriter) repeatForMembers(in spirv.Inst, blocks map[uint32]*builtInBlock, holders map[uint32][]*builtInBlock) {
	switch op := in.Op(); {
	case op == spirv.OpMemberName || op == spirv.OpMemberDecorate:
		if op = spirv.OpDecorate; isName(in) {
			op = spirv.OpName
		}
		for _, b := range holders[in[1]] {
			if int(in[2]) < len(b.members) {
				w.put(op, slices.Concat(b.members[in[2]:in[2]+1], in[3:])...)
			}
		}
	case op == spirv.OpDecorate && blocks[in[1]] != nil && spirv.Decoration(in[2]) != spirv.DecorationLinkageAttributes:
		for _, member := range blocks[in[1]].members {
			w.keep(in)[1] = member
		}
	case op == spirv.OpVariable && blocks[in[2]] != nil:
		b := blocks[in[2]]
		for i, member := range b.members {
			typ, pointer := b.block[2+i], w.newID()
			if b.length != 0 {
				typ = w.newID()
				w.put(spirv.OpTypeArray, typ, b.block[2+i], b.length)
			}
			w.put(spirv.OpTypePointer, pointer, in[3], typ)
			w.put(spirv.OpVariable, pointer, member, in[3])
		}
	}
}

// retypableBuiltIns maps each pointer into a built-in variable to the variable,
// for those of which code only loads and stores scalars and vectors.
func retypableBuiltIns(w *rewriter) map[uint32]uint32 {
	roots := map[uint32]uint32{}
	for _, in := range w.Insts(w.Section(annotations)) {
		if in.Op() == spirv.OpDecorate && spirv.Decoration(in[2]) == spirv.DecorationBuiltIn {
			if def := w.Def(in.ID(1)); def.Op() == spirv.OpVariable && len(def) == 4 {
				roots[in[1]] = in[1]
			}
		}
	}
	eachCodeID(w.Module, func(in spirv.Inst, i int) {
		root, op := roots[in[i]], in.Op()
		if root == 0 {
			return
		}
		isArray := w.Def(w.Def(w.Def(in.ID(i)).Type()).ID(3)).Op() == spirv.OpTypeArray
		switch {
		case isAccessChain(op) && i == 3:
			roots[in[2]] = root
		case isArray || (op != spirv.OpLoad || i != 3) && (op != spirv.OpStore || i != 1):
			delete(roots, root)
		}
	})
	return roots
}

// toUnsignedBuiltIns makes signed built-in variables unsigned, and converts
// what is loaded from them and stored to them.
func toUnsignedBuiltIns(w *rewriter) {
	roots := retypableBuiltIns(w)
	twins := map[uint32]uint32{} // types that repeat the module's own do no harm
	retyped := func(pointer uint32) bool {
		root := roots[roots[pointer]]
		return root != 0 && twins[uint32(w.Def(spirv.ID(root)).Type())] != 0
	}
	twin := func(in spirv.Inst, word int, value uint32) {
		twins[in[1]] = w.newID()
		w.keep(in)
		out := w.keep(in)
		out[1], out[word] = twins[in[1]], value
	}
	for _, in := range w.Insts(w.All()) {
		switch op := in.Op(); {
		case op == spirv.OpTypeInt && in[3] != 0:
			twin(in, 3, 0)
		case (op == spirv.OpTypeVector || op == spirv.OpTypeArray) && twins[in[2]] != 0:
			twin(in, 2, twins[in[2]])
		case op == spirv.OpTypePointer && isStageClass(spirv.StorageClass(in[2])) && twins[in[3]] != 0:
			twin(in, 3, twins[in[3]])
		case (op == spirv.OpVariable || isAccessChain(op)) && retyped(in[2]):
			w.keep(in)[1] = twins[in[1]]
		case op == spirv.OpLoad && retyped(in[3]):
			out := w.keep(in)
			out[1], out[2] = twins[in[1]], w.newID()
			w.put(spirv.OpBitcast, in[1], in[2], out[2])
		case op == spirv.OpStore && retyped(in[1]):
			value := w.newID()
			w.put(spirv.OpBitcast, twins[uint32(w.Def(in.ID(2)).Type())], value, in[2])
			w.keep(in)[2] = value
		default:
			w.keep(in)
		}
	}
}
