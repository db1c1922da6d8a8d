package shaderlink

import (
	"github.com/sinter/sinter/internal/grammar"
	"github.com/sinter/sinter/spirv"
)

// indexFunctions numbers each function's results and lists what it depends on.
func (u *Unit) indexFunctions() error {
	m := u.module
	u.functions = make([]function, len(m.Functions()))
	u.uses = make([]use, 0, 2*len(u.symbols))
	listedAt := make([]uint32, len(u.symbols)) // one more than a slot's latest index in uses
	var roots []uint32
	previous := m.Section(spirv.SectionGlobals).Start
	for i, span := range m.Functions() {
		f := &u.functions[i]
		f.span = span
		f.line = u.lineBefore(previous, span.Start)
		previous = span.End
		if err := u.numberResults(f); err != nil {
			return err
		}
		if u.listUses(f, listedAt) {
			roots = append(roots[:0], make([]uint32, f.locals+f.debug)...)
			u.traceAccess(f, listedAt, roots)
		}
	}
	return nil
}

// lineBefore returns the offset of an OpLine that ends at the offset end, or 0.
func (u *Unit) lineBefore(start, end int) uint32 {
	const lineWords = 4
	if end-lineWords < start || u.words[end-lineWords] != lineWords<<16|uint32(spirv.OpLine) {
		return 0
	}
	for at := range u.module.Insts(spirv.Span{Start: start, End: end}) {
		if at == end-lineWords { // an instruction, and not another's operand
			return uint32(at)
		}
	}
	return 0
}

// notPlain marks an opcode in resultWords that says something about its function.
const notPlain = 0xff

// resultWords gives, for the common opcodes, the word that holds the result, or 0.
var resultWords = func() (table [256]uint8) {
	for op := range table {
		table[op] = grammar.ShapeOf(uint16(op)).Result
		if infoOf(spirv.Op(op)).traits != 0 {
			table[op] = notPlain
		}
	}
	return table
}()

// numberPlainResults gives results the slots from next on, from an offset up to the
// first instruction that needs a closer look. It returns where it stopped and the
// next free slot. Apart from its caller, the loop runs in registers alone.
//
//go:noinline
func numberPlainResults(words, slots []uint32, at int, next uint32) (int, uint32) {
	for uint(at) < uint(len(words)) {
		head := words[at]
		result := resultWords[uint8(head)]
		if int(uint16(head)) >= len(resultWords) || result == notPlain {
			break
		}
		if result != 0 {
			slots[words[at+int(result)]] = next
			next++
		}
		at += int(head >> 16)
	}
	return at, next
}

func (u *Unit) numberResults(f *function) error {
	words, slots := u.words, u.slots
	first := uint32(len(u.globals))
	next := first
	head := u.module.At(f.span.Start)
	for at := f.span.Start + len(head); ; {
		at, next = numberPlainResults(words[:f.span.End], slots, at, next)
		if at == f.span.End {
			break
		}
		in := u.module.At(at)
		info := infoOf(in.Op())
		isDebug := info.traits != 0 && u.noteTraits(f, in, info)
		if id := in.Result(); id != 0 && !isDebug {
			slots[id] = next
			next++
		}
		at += len(in)
	}
	f.locals = next - first
	if f.traits&hasDebug != 0 && len(u.debugSets) > 0 {
		for _, in := range u.module.Insts(f.span) {
			if u.debugSet(in) != nil {
				slots[in[2]] = next
				next++
			}
		}
		f.debug = next - first - f.locals
	}
	u.maxLocals = max(u.maxLocals, int(next-first))

	for _, in := range u.module.Insts(spirv.Span{Start: f.span.Start + len(head), End: f.span.End}) {
		if in.Op() == spirv.OpFunctionParameter {
			f.params++
		} else if in.Op() == spirv.OpLabel {
			break
		}
	}
	if typ := u.module.Def(head.ID(4)); typ.Op() != spirv.OpTypeFunction || len(typ)-3 != int(f.params) {
		return u.errorf("at byte %d: a function does not have the parameters of its type", 4*f.span.Start)
	}
	return nil
}

// noteTraits records what an instruction means for its function, and reports
// whether it is debug information.
func (u *Unit) noteTraits(f *function, in spirv.Inst, info opInfo) (debug bool) {
	switch {
	case info.traits&dependsOnOperands == 0:
		f.traits |= info.traits
		f.barred |= info.barred
	case u.debugSet(in) != nil:
		f.traits |= hasDebug
		return true
	case in.Op() == spirv.OpBranchConditional:
		if in[2] == in[3] {
			u.idioms |= twinBranches
		}
	default:
		f.barred |= u.barredStages(in)
	}
	return false
}

// listUses appends the functions and variables that f names to u.uses, and
// reports whether any is a plain global.
func (u *Unit) listUses(f *function, listedAt []uint32) (plain bool) {
	words, slots, symbols := u.words, u.slots, uint32(len(u.symbols))
	start := uint32(len(u.uses))
	add := func(slot uint32) {
		if listedAt[slot] <= start {
			u.uses = append(u.uses, use{slot: slot})
			listedAt[slot] = uint32(len(u.uses))
			plain = plain || u.isVariable(slot) && u.variable(slot).isPlain()
		}
	}
	body := spirv.Span{Start: f.span.Start + len(u.module.At(f.span.Start)), End: f.span.End}
	if f.debug == 0 {
		for i := range u.module.IDs(body) {
			if slot := slots[words[i]]; slot-1 < symbols-1 {
				add(slot)
			}
		}
	} else {
		for at, in := range u.module.Insts(body) {
			if u.debugSet(in) != nil {
				continue // DebugFunctionDefinition names the function itself
			}
			for i := range u.module.IDs(spirv.Span{Start: at, End: at + len(in)}) {
				if slot := slots[words[i]]; slot-1 < symbols-1 {
					add(slot)
				}
			}
		}
	}
	if f.traits&namesPayloadByLocation != 0 {
		for i, v := range u.variables {
			if v.class == spirv.StorageClassRayPayloadKHR || v.class == spirv.StorageClassCallableDataKHR {
				add(uint32(1 + len(u.functions) + i))
			}
		}
	}
	f.uses = [2]uint32{start, uint32(len(u.uses))}
	return plain
}

// traceAccess works out which variables f reads and writes. roots is scratch,
// by local: the variable that a pointer points into.
func (u *Unit) traceAccess(f *function, listedAt, roots []uint32) {
	first := uint32(len(u.globals))
	rootOf := func(id uint32) uint32 {
		if slot := u.slots[id]; u.isVariable(slot) {
			return slot
		} else if slot-first < uint32(len(roots)) {
			return roots[slot-first]
		}
		return 0
	}
	touch := func(id uint32, how access) {
		slot := rootOf(id)
		if slot == 0 {
			return
		}
		x := &u.uses[listedAt[slot]-1]
		if how == writes && x.access&reads == 0 {
			how |= sets
		}
		x.access |= how
	}
	for at, in := range u.module.Insts(f.span) {
		switch in.Op() {
		case spirv.OpVariable, spirv.OpFunction:
		case spirv.OpLoad:
			touch(in[3], reads)
		case spirv.OpStore:
			touch(in[1], writes)
			touch(in[2], reads|writes)
		case spirv.OpCopyMemory:
			touch(in[1], writes)
			touch(in[2], reads)
		case spirv.OpAccessChain, spirv.OpInBoundsAccessChain, spirv.OpPtrAccessChain, spirv.OpCopyObject:
			roots[u.slots[in[2]]-first] = rootOf(in[3])
		default: // the pointer escapes, so assume the worst
			if op := in.Op(); (op < spirv.OpVectorExtractDynamic || op > spirv.OpUnreachable) && u.debugSet(in) == nil {
				for i := range u.module.IDs(spirv.Span{Start: at, End: at + len(in)}) {
					touch(u.words[i], reads|writes)
				}
			}
		}
	}
}
