package translate

import (
	"github.com/sinter/sinter/dxbc/internal/tokens"
	"github.com/sinter/sinter/spirv"
)

// describeBuffer makes a raw or structured buffer a storage buffer of words.
func (t *Translator) describeBuffer(r *resource) {
	r.isBuffer = true
	r.class = spirv.StorageClassStorageBuffer
	r.typ = t.storageBlock(r.name, "words", t.b.Array(t.typeOf(uints, 1), 0, 4))
}

func (t *Translator) storageBlock(name, member string, typ spirv.ID) spirv.ID {
	block := t.b.Struct(typ)
	t.b.Name(block, name)
	t.b.MemberName(block, 0, member)
	t.decorate(block, spirv.DecorationBlock)
	t.decorateMember(block, 0, spirv.DecorationOffset, 0)
	return block
}

// buffer translates an instruction on a buffer of words, or an atomic one.
func (t *Translator) buffer(in *tokens.Instruction) bool {
	switch op := in.Opcode; {
	case op == tokens.LdRaw || op == tokens.LdStructured || op == tokens.LdRawS || op == tokens.LdStructuredS:
		if wantsFeedback(in) {
			t.fail("Vulkan has no sparse feedback from raw or structured buffers")
		}
		t.loadWords(&in.Operands[0], sourcesOf(in))
	case op == tokens.StoreRaw || op == tokens.StoreStructured:
		t.storeWords(in)
	case op == tokens.ImmAtomicAlloc || op == tokens.ImmAtomicConsume:
		t.count(in)
	case op >= tokens.AtomicAnd && op <= tokens.ImmAtomicUmin:
		t.atomic(in)
	default:
		return false
	}
	return true
}

// bufferOf returns a buffer, which is structured if its address has two parts.
func (t *Translator) bufferOf(o *tokens.Operand, addressParts int, files ...tokens.File) handle {
	h := t.handleOf(o, files...)
	if !h.isBuffer || (h.stride != 0) != (addressParts == 2) {
		t.fail("%v%d is not that kind of buffer", o.File, o.Indices[0].Offset)
	}
	return h
}

// lengthOf returns how many words a buffer has.
func (t *Translator) lengthOf(h handle) value {
	if h.class == spirv.StorageClassWorkgroup {
		return t.uint(h.words)
	}
	return t.op(spirv.OpArrayLength, uints, 1, t.inside(h, h.typ), 0)
}

// span is a place in a buffer, as a number of words, and the end that an access from there must not pass.
type span struct{ start, end value }

// spanAt takes a byte's address, or an element's index and a byte's offset in it.
func (t *Translator) spanAt(h handle, address ...lane) span {
	length := t.lengthOf(h)
	offset := address[len(address)-1]
	start := t.uint(offset.bits() / 4)
	if !offset.isConstant() {
		start = t.with(spirv.OpShiftRightLogical, t.scalar(uints, offset), 2)
	}
	if h.stride == 0 {
		return span{start, length}
	}
	index := t.scalar(uints, address[0])
	isInside := t.compare(spirv.OpULessThan, index, t.with(spirv.OpUDiv, length, h.stride))
	start = t.binary(spirv.OpIAdd, t.with(spirv.OpIMul, index, h.stride), start)
	return span{start, t.orZero(isInside, length)}
}

// wordAt returns a word's place, and whether it is inside the buffer.
func (t *Translator) wordAt(s span, offset uint32) (index, isInside value) {
	index = t.plus(s.start.lane(0), offset).value()
	return index, t.compare(spirv.OpULessThan, index, s.end)
}

func (t *Translator) wordPointer(h handle, index value) spirv.ID {
	if h.class == spirv.StorageClassWorkgroup {
		return t.inside(h, t.typeOf(uints, 1), index.id)
	}
	return t.inside(h, t.typeOf(uints, 1), t.b.ConstUint(0), index.id)
}

func (t *Translator) spanOf(h handle, address []tokens.Operand) span {
	first := t.readLane(&address[0], uints)
	if len(address) == 1 {
		return t.spanAt(h, first)
	}
	return t.spanAt(h, first, t.readLane(&address[1], uints))
}

// loadWords gives zeros for what is out of range.
func (t *Translator) loadWords(destination *tokens.Operand, sources []tokens.Operand) {
	from, address := &sources[len(sources)-1], sources[:len(sources)-1]
	h := t.bufferOf(from, len(address), tokens.Resource, tokens.View, tokens.SharedMemory)
	s := t.spanOf(h, address)
	var words [4]lane
	for position := range uint8(4) {
		word := from.Component(position)
		if destination.Mask>>position&1 == 0 || !words[word].isConstant() {
			continue
		}
		index, isInside := t.wordAt(s, uint32(word))
		loaded := t.op(spirv.OpLoad, uints, 1, t.wordPointer(h, t.orZero(isInside, index)))
		words[word] = t.orZero(isInside, loaded).lane(0)
	}
	t.writeSwizzled(destination, from, words)
}

// storeWords drops what is out of range.
func (t *Translator) storeWords(in *tokens.Instruction) {
	to, address := &in.Operands[0], in.Operands[1:len(in.Operands)-1]
	h := t.bufferOf(to, len(address), tokens.View, tokens.SharedMemory)
	s := t.spanOf(h, address)
	for position := range uint32(4) {
		if to.Mask>>position&1 == 0 {
			continue
		}
		word := t.read(&in.Operands[len(in.Operands)-1], 1<<position, uints)
		index, isInside := t.wordAt(s, position)
		guard := t.f.If(isInside.id)
		t.f.Do(spirv.OpStore, t.wordPointer(h, index), word.id)
		t.f.EndIf(guard)
	}
}

// guarded runs code only if a condition holds, and returns its value or else zeros.
func (t *Translator) guarded(condition value, code func() value) value {
	before := t.f.Current()
	guard := t.f.If(condition.id)
	v := code()
	inside := t.f.Current()
	t.f.EndIf(guard)
	v.id = t.f.Phi(t.typeOf(v.kind, v.width), spirv.Incoming{Value: v.id, From: inside}, spirv.Incoming{Value: t.splat(v, 0).id, From: before})
	return v
}

var atomicOps = [tokens.OpcodeCount]spirv.Op{
	tokens.AtomicAnd: spirv.OpAtomicAnd, tokens.ImmAtomicAnd: spirv.OpAtomicAnd,
	tokens.AtomicOr: spirv.OpAtomicOr, tokens.ImmAtomicOr: spirv.OpAtomicOr,
	tokens.AtomicXor: spirv.OpAtomicXor, tokens.ImmAtomicXor: spirv.OpAtomicXor,
	tokens.AtomicIadd: spirv.OpAtomicIAdd, tokens.ImmAtomicIadd: spirv.OpAtomicIAdd,
	tokens.AtomicImax: spirv.OpAtomicSMax, tokens.ImmAtomicImax: spirv.OpAtomicSMax,
	tokens.AtomicImin: spirv.OpAtomicSMin, tokens.ImmAtomicImin: spirv.OpAtomicSMin,
	tokens.AtomicUmax: spirv.OpAtomicUMax, tokens.ImmAtomicUmax: spirv.OpAtomicUMax,
	tokens.AtomicUmin: spirv.OpAtomicUMin, tokens.ImmAtomicUmin: spirv.OpAtomicUMin,
	tokens.AtomicCmpStore: spirv.OpAtomicCompareExchange, tokens.ImmAtomicCmpExch: spirv.OpAtomicCompareExchange,
	tokens.ImmAtomicExch: spirv.OpAtomicExchange,
}

// atomic does nothing out of range.
func (t *Translator) atomic(in *tokens.Instruction) {
	operands := in.Operands
	returnsOld := in.Opcode >= tokens.ImmAtomicAlloc
	if returnsOld {
		operands = operands[1:]
	}
	h := t.handleOf(&operands[0], tokens.View, tokens.SharedMemory)
	k, scope, relaxed := uints, spirv.ScopeDevice, t.b.ConstUint(0)
	var isInside value
	var pointer func() spirv.ID
	if h.isBuffer {
		address, _ := t.swizzled(&operands[1], firstOf(1+uint8(min(h.stride, 1))))
		var index value
		index, isInside = t.wordAt(t.spanAt(h, address[:1+min(h.stride, 1)]...), 0)
		pointer = func() spirv.ID { return t.wordPointer(h, index) }
	} else {
		k = h.kind
		isInside, pointer = t.texelPointer(h, &operands[1])
	}
	if h.class == spirv.StorageClassWorkgroup {
		scope = spirv.ScopeWorkgroup
	}
	arguments := append(make([]spirv.ID, 0, 6), 0, t.b.ConstUint(uint32(scope)), relaxed)
	if len(operands) == 4 {
		arguments = append(arguments, relaxed, t.read(&operands[3], 1, k).id)
	}
	arguments = append(arguments, t.read(&operands[2], 1, k).id)
	old := t.guarded(isInside, func() value {
		arguments[0] = pointer()
		return t.op(atomicOps[in.Opcode], k, 1, arguments...)
	})
	if returnsOld {
		t.result(old)
	}
}

// count steps a view's counter, which is a storage buffer of its own.
func (t *Translator) count(in *tokens.Instruction) {
	h := t.handleOf(&in.Operands[1], tokens.View)
	if h.counter == nil {
		h.counter = &resource{register: h.register, name: h.name + "_counter", count: h.count, class: spirv.StorageClassStorageBuffer}
		h.counter.register.Letter = 'c'
		h.counter.typ = t.storageBlock(h.counter.name, "count", t.typeOf(uints, 1))
		t.declareVariable(h.counter)
	}
	h.resource = h.counter
	pointer := t.inside(h, t.typeOf(uints, 1), t.b.ConstUint(0))
	scope, relaxed := t.b.ConstUint(uint32(spirv.ScopeDevice)), t.b.ConstUint(0)
	if in.Opcode == tokens.ImmAtomicAlloc {
		t.result(t.op(spirv.OpAtomicIIncrement, uints, 1, pointer, scope, relaxed))
	} else {
		t.result(t.with(spirv.OpISub, t.op(spirv.OpAtomicIDecrement, uints, 1, pointer, scope, relaxed), 1))
	}
}
