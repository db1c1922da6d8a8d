package shaderlink

import (
	"math/bits"
	"slices"

	"github.com/sinter/sinter/internal/grammar"
	"github.com/sinter/sinter/internal/spv"
	"github.com/sinter/sinter/spirv"
)

// resolve returns a global's id in the output, emitting it if it is not there yet.
func (l *linker) resolve(r ref) uint32 {
	in := &l.instances[r.in]
	if id := in.table[r.slot]; id != 0 {
		return id
	}
	if r.slot == 0 || int(r.slot) >= len(in.nodes) || l.tooDeep {
		l.fail(BadModule, ref{in: r.in}, "an id is used outside its scope; check the module with spirv-val")
		return 1
	}
	if l.depth++; l.depth > maxTypeDepth {
		l.fail(BadModule, ref{in: r.in}, "pointer types nest deeper than the limit of %d", maxTypeDepth)
		l.tooDeep = true
	}
	var id uint32
	switch {
	case in.nodes[r.slot].same.slot != 0:
		id = l.resolve(l.find(r))
	case in.unit.isFunction(r.slot):
		id = l.newID()
		l.queue = append(l.queue, r)
	case in.unit.isVariable(r.slot):
		id = l.emitVariable(r)
	default:
		id = l.emitGlobal(r)
	}
	l.depth--
	in.table[r.slot] = id
	return id
}

func (l *linker) emitGlobal(r ref) uint32 {
	u := l.unit(r)
	def := u.def(r.slot)
	switch def.Op() {
	case spirv.OpConstant: // most globals are plain 32-bit numbers
		if len(def) == 4 && !u.hasAttachments(r.slot) {
			return l.constantID(l.resolve(ref{r.in, u.slots[def[1]]}), def[3])
		}
	case spirv.OpString:
		return l.emitOnce(sources, r)
	case spirv.OpExtInstImport:
		name, _ := def.Text(2)
		return l.importSet(name)
	case spirv.OpExtInst, spirv.OpExtInstWithForwardRefsKHR:
		l.debug = append(l.debug, r)
		return l.newID()
	case spirv.OpTypePointer:
		if u.module.Def(def.ID(3)).Op() == spirv.OpTypeStruct && spirv.StorageClass(def[2]) == spirv.StorageClassPhysicalStorageBuffer {
			return l.emitBufferPointer(r)
		}
	}
	if u.hasAttachments(r.slot) && def.Type() != 0 {
		if number, ok := u.index.Decoration(def.Result(), spirv.DecorationSpecId); ok {
			if twin := l.liveConstant(r, number); twin.slot != 0 {
				return l.resolve(twin)
			}
			return l.emitOnce(globals, r)
		}
		if r.in != 0 && r.slot == u.workgroupSize {
			if twin := l.libraryWorkgroupSize(r); twin.slot != 0 {
				return l.resolve(twin)
			}
		}
	}
	return l.emitInterned(r, def)
}

// resolveUsed emits the globals that a global is built from, and returns the
// index of its own id in it.
func (l *linker) resolveUsed(r ref, def spirv.Inst) (result int) {
	in := &l.instances[r.in]
	u, at := in.unit, int(in.unit.globals[r.slot].at)
	result = int(grammar.ShapeOf(uint16(def.Op())).Result)
	for i := 1; i < len(def); i++ {
		if i != result && u.module.IsID(at+i) {
			if slot := u.slots[def[i]]; in.table[slot] == 0 {
				l.resolve(ref{r.in, slot})
			}
		}
	}
	return result
}

// emitOnce emits a global that is never merged with an equal one.
func (l *linker) emitOnce(section spirv.Section, r ref) uint32 {
	l.resolveUsed(r, l.def(r))
	id := l.newID()
	l.define(section, r, id)
	return id
}

// define emits a global whose operands are resolved, with its names and decorations.
func (l *linker) define(section spirv.Section, r ref, id uint32) {
	l.instances[r.in].table[r.slot] = id
	g := l.unit(r).globals[r.slot]
	l.copy(section, r.in, spv.SpanOf(int(g.at), l.def(r)))
	l.emitAttached(r)
}

// emitInterned emits a type or a constant, unless an equal one is there.
func (l *linker) emitInterned(r ref, def spirv.Inst) uint32 {
	in := &l.instances[r.in]
	result := l.resolveUsed(r, def)
	identity := uint64(0)
	if in.unit.hasAttachments(r.slot) {
		identity = l.identity(r)
	}
	if id := in.table[r.slot]; id != 0 {
		return id // a cycle came back to it
	}
	in.table[r.slot] = l.bound
	at, stream := int(in.unit.globals[r.slot].at), l.streams[globals]
	for i, word := range def {
		if in.unit.module.IsID(at + i) {
			word = in.table[in.unit.slots[word]]
		}
		stream = append(stream, word)
	}
	l.streams[globals] = stream
	id, isNew := l.intern(stream[len(stream)-len(def):], result, identity)
	if in.table[r.slot] = id; isNew && in.unit.hasAttachments(r.slot) {
		l.emitAttached(r)
	}
	return id
}

// emitBufferPointer emits a pointer type that may be part of a cycle. The
// second time that a walk meets it, it is declared ahead of its definition.
func (l *linker) emitBufferPointer(r ref) uint32 {
	n := l.node(r)
	if n.flags&busy != 0 {
		id := l.newID()
		l.put(globals, spirv.OpTypeForwardPointer, id, uint32(spirv.StorageClassPhysicalStorageBuffer))
		return id
	}
	n.flags |= busy
	l.resolve(l.global(r, l.def(r).ID(3)))
	n.flags &^= busy
	if id := l.instances[r.in].table[r.slot]; id != 0 {
		l.define(globals, r, id)
		return id
	}
	return l.emitInterned(r, l.def(r))
}

func (l *linker) emitVariable(r ref) uint32 {
	if l.node(r).flags&packed != 0 {
		return l.packedVariable()
	}
	u := l.unit(r)
	v, id := u.variable(r.slot), l.def(r).Result()
	addFlat := false
	if both := l.differsByStage(r); both || r.in != 0 && v.builtIn != none && v.class == spirv.StorageClassInput {
		// Whether a built-in is flat goes with the stage, not with the library.
		inFragment := (l.stages&fragment != 0 || l.opts.KeepExports) && (!both || !l.levelZero)
		if !inFragment {
			l.node(r).flags |= dropFlat
		}
		addFlat = inFragment && !u.index.Has(id, spirv.DecorationFlat) && u.mustBeFlat(u.pointee(r.slot))
	}
	l.resolveUsed(r, l.def(r))
	for at, in := range u.attachments(r.slot) {
		if in.Op() == spirv.OpDecorateId { // its operands must come before its target
			l.resolveOperands(r.in, spirv.Span{Start: at + 3, End: at + len(in)})
		}
	}
	out, hasLine := l.newID(), v.line != 0 && !l.opts.StripDebug
	if hasLine {
		l.emitLine(globals, r.in, v.line)
	}
	l.define(globals, r, out)
	if hasLine {
		l.put(globals, spirv.OpNoLine)
	}
	if addFlat {
		l.put(annotations, spirv.OpDecorate, out, uint32(spirv.DecorationFlat))
	}
	return out
}

func (l *linker) emitLine(section spirv.Section, in, at uint32) {
	span := spv.SpanOf(int(at), l.instances[in].unit.module.At(int(at)))
	l.resolveOperands(in, span)
	l.copy(section, in, span)
}

// dropped reports whether a decoration on a global with these flags is left out.
func dropped(flags nodeFlags, in spirv.Inst) bool {
	word := 2
	if in.Op() == spirv.OpMemberDecorate {
		word = 3
	} else if in.Op() != spirv.OpDecorate {
		return false
	}
	switch spirv.Decoration(in[word]) {
	case spirv.DecorationRestrict:
		return flags&dropRestrict != 0
	case spirv.DecorationLinkageAttributes:
		return true
	case spirv.DecorationBlock:
		return flags&dropBlock != 0
	case spirv.DecorationBuiltIn:
		return flags&dropBuiltIn != 0
	case spirv.DecorationFlat:
		return flags&dropFlat != 0
	case spirv.DecorationNonWritable:
		return flags&dropNonWritable != 0
	case spirv.DecorationNonReadable:
		return flags&dropNonReadable != 0
	}
	return false
}

// emitAttached emits the names and decorations of a global that has its id.
func (l *linker) emitAttached(r ref) {
	u, flags := l.unit(r), l.node(r).flags
	if flags&demanding != 0 {
		l.emitDemands(r)
	}
	for at, in := range u.attachments(r.slot) {
		if dropped(flags, in) {
			continue
		}
		out := l.emitAttachment(r.in, at, in)
		if flags&moved == 0 || in.Op() != spirv.OpDecorate {
			continue
		}
		switch spirv.Decoration(in[2]) {
		case spirv.DecorationDescriptorSet:
			out[3] = l.slots[r].Set
		case spirv.DecorationBinding:
			out[3] = l.slots[r].Binding
		case spirv.DecorationSpecId:
			out[3] = l.constantIDs[r]
		}
	}
}

func (l *linker) emitAttachment(in uint32, at int, inst spirv.Inst) []uint32 {
	section := annotations
	switch inst.Op() {
	case spirv.OpName, spirv.OpMemberName:
		if section = names; l.opts.StripDebug {
			return nil
		}
	case spirv.OpDecorate, spirv.OpMemberDecorate:
	default:
		l.resolveOperands(in, spv.SpanOf(at, inst))
		return l.copy(section, in, spv.SpanOf(at, inst))
	}
	start := len(l.streams[section])
	l.streams[section] = append(l.streams[section], inst...)
	out := l.streams[section][start:]
	out[1] = l.instances[in].table[l.instances[in].unit.slots[inst[1]]]
	return out
}

// identity hashes what sets a type or a constant apart beyond its operands:
// its decorations and, for a struct, its names. Their order does not matter.
func (l *linker) identity(r ref) (sum uint64) {
	u, flags := l.unit(r), l.node(r).flags
	if flags&demanding != 0 {
		sum = mix(hashKey, uint64(r.in)<<32|uint64(r.slot)) // it will have decorations that are not its own
	}
	named := l.def(r).Op() == spirv.OpTypeStruct && !l.opts.StripDebug
	for at, in := range u.attachments(r.slot) {
		if dropped(flags, in) || spv.IsName(in) && !named {
			continue
		}
		h := mix(hashKey, uint64(in[0]))
		for i := 2; i < len(in); i++ {
			word := in[i]
			if u.module.IsID(at + i) {
				word = l.resolve(l.global(r, in.ID(i)))
			}
			h = mix(h, uint64(word))
		}
		sum += h
	}
	return sum
}

func mix(h, word uint64) uint64 {
	hi, lo := bits.Mul64(h^word, 0x9e3779b97f4a7c15)
	return hi ^ lo
}

// interned is an entry in the table of emitted types and constants.
type interned struct {
	hash   uint64 // of its words and identity
	at, id uint32 // at is its offset in the globals stream
}

// intern takes the instruction that ends the globals stream, whose result is
// at index result and is the next free id. If an equal one is already there, it
// removes the new one and returns the other's id.
func (l *linker) intern(inst []uint32, result int, identity uint64) (id uint32, isNew bool) {
	stream := l.streams[globals]
	start := len(stream) - len(inst)
	hash := hashKey + identity
	for i, word := range inst {
		if i != result {
			hash = mix(hash, uint64(word))
		}
	}
	mask := uint64(len(l.internTable) - 1)
	at := hash & mask
	for ; l.internTable[at].id != 0; at = (at + 1) & mask {
		if e := l.internTable[at]; e.hash == hash && stream[e.at] == inst[0] {
			other := stream[e.at:][:len(inst)]
			if slices.Equal(other[:result], inst[:result]) && slices.Equal(other[result+1:], inst[result+1:]) {
				l.streams[globals] = stream[:start]
				return e.id, false
			}
		}
	}
	id = l.newID()
	l.internTable[at] = interned{hash, uint32(start), id}
	if l.internUsed++; 2*l.internUsed > len(l.internTable) {
		l.growInternTable()
	}
	return id, true
}

func (l *linker) growInternTable() {
	old := l.internTable
	l.internTable = make([]interned, 2*len(old))
	mask := uint64(len(l.internTable) - 1)
	for _, e := range old {
		if e.id == 0 {
			continue
		}
		at := e.hash & mask
		for l.internTable[at].id != 0 {
			at = (at + 1) & mask
		}
		l.internTable[at] = e
	}
}

// typeID returns the id of a type that the linker itself needs.
func (l *linker) typeID(op spirv.Op, operands ...uint32) uint32 {
	start := len(l.streams[globals])
	l.put(globals, op, append([]uint32{l.bound}, operands...)...)
	id, _ := l.intern(l.streams[globals][start:], 1, 0)
	return id
}

// constantID returns the id of a 32-bit constant.
func (l *linker) constantID(typ, value uint32) uint32 {
	stream := append(l.streams[globals], 4<<16|uint32(spirv.OpConstant), typ, l.bound, value)
	l.streams[globals] = stream
	id, _ := l.intern(stream[len(stream)-4:], 2, 0)
	return id
}

func (l *linker) importSet(name string) uint32 {
	for _, in := range instsOf(l.streams[spirv.SectionImports]) {
		if have, _ := in.Text(2); have == name {
			return in[1]
		}
	}
	id := l.newID()
	l.put(spirv.SectionImports, spirv.OpExtInstImport, spirv.AppendText([]uint32{id}, name)...)
	return id
}

// instsOf yields the instructions in a stream.
func instsOf(words []uint32) func(func(int, spirv.Inst) bool) {
	return func(yield func(int, spirv.Inst) bool) {
		for at := 0; at < len(words); {
			end := at + int(words[at]>>16)
			if !yield(at, words[at:end]) {
				return
			}
			at = end
		}
	}
}
