package translate

import (
	"math/bits"

	"github.com/sinter/sinter/dxbc/internal/container"
	"github.com/sinter/sinter/dxbc/internal/tokens"
	"github.com/sinter/sinter/spirv"
)

// maxTemps is Direct3D's limit on temporary registers, indexable ones included.
const maxTemps = 4096

// register is four components. What it holds is known within a run of straight
// code, and is in its variable at any other time.
type register struct {
	lanes [4]lane
	// known and changed have a bit for each lane. They hold only in the run that the register was last used in.
	known, changed uint8
	run            uint32
	variable       spirv.ID
	// isGlobal makes the variable last from one function to another.
	isGlobal bool
}

// The positions in body.registers of all but the temporaries, which follow them.
const (
	outputRegisters = 0
	depthRegister   = outputRegisters + container.Registers
	maskRegister    = depthRegister + 1
	stencilRegister = maskRegister + 1
	inputRegisters  = stencilRegister + 1
	tempRegisters   = inputRegisters + container.Registers
)

// fresh brings a register into the current run of code.
func (t *Translator) fresh(r *register) *register {
	if r.run != t.run {
		r.run = t.run
		r.known = 0
	}
	return r
}

// storage returns a new variable that starts as zeros.
func (t *Translator) storage(typ spirv.ID, isGlobal bool) (spirv.ID, spirv.StorageClass) {
	if isGlobal || t.subroutines != nil {
		return t.b.VariableWith(spirv.StorageClassPrivate, typ, t.b.ConstNull(typ)), spirv.StorageClassPrivate
	}
	return t.f.LocalWith(typ, t.b.ConstNull(typ)), spirv.StorageClassFunction
}

func (t *Translator) variableOf(r *register) spirv.ID {
	if r.variable == 0 {
		r.variable, _ = t.storage(t.typeOf(floats, 4), r.isGlobal)
	}
	return r.variable
}

// get returns a register's lanes, of which those in a mask are right.
func (t *Translator) get(r *register, mask uint8) *[4]lane {
	if r.run != t.run || mask&^r.known != 0 {
		t.recall(r)
	}
	return &r.lanes
}

// recall makes all of a register's lanes known.
func (t *Translator) recall(r *register) {
	t.fresh(r)
	stored := [4]lane{} // zeros
	if t.run != firstRun || r.isGlobal {
		stored = t.op(spirv.OpLoad, floats, 4, t.variableOf(r)).lanes()
	}
	copyLanes(&r.lanes, &stored, 0xf&^r.known)
	r.known = 0xf
}

// copyLanes copies those in a mask.
func copyLanes(to, from *[4]lane, mask uint8) {
	for ; mask != 0; mask &= mask - 1 {
		i := bits.TrailingZeros8(mask) & 3
		to[i] = from[i]
	}
}

// change returns a register's lanes, for the caller to set those in a mask.
func (t *Translator) change(r *register, mask uint8) *[4]lane {
	t.fresh(r)
	if r.changed == 0 && mask != 0 {
		t.memory.dirty = append(t.memory.dirty, r)
	}
	r.known |= mask
	r.changed |= mask
	return &r.lanes
}

// set gives the lanes in a mask new contents.
func (t *Translator) set(r *register, mask uint8, lanes *[4]lane) {
	copyLanes(t.change(r, mask), lanes, mask)
}

// flush stores the registers that have changed. It must come before every branch.
func (t *Translator) flush() {
	for _, r := range t.memory.dirty {
		t.f.Do(spirv.OpStore, t.variableOf(r), t.join(floats, t.get(r, 0xf)[:]).id)
		r.changed = 0
	}
	t.memory.dirty = t.memory.dirty[:0]
}

// firstRun is the run at the start of a body, in which registers hold zeros until they are set.
const firstRun = 1

// forget starts a new run of code, where no register's content is known.
func (t *Translator) forget() {
	for _, r := range t.memory.dirty {
		r.changed = 0 // the code before has returned
	}
	t.memory.dirty = t.memory.dirty[:0]
	t.run++
}

func (t *Translator) temp(o *tokens.Operand) *register {
	position := tempRegisters + int(o.Indices[0].Offset)
	if o.Dimensions == 0 || o.Indices[0].Relative != 0 || position >= len(t.registers) {
		t.fail("r%d is not declared", t.fixed(o, 0))
	}
	return &t.registers[position]
}

// fixed returns a subscript that must be a plain number.
func (t *Translator) fixed(o *tokens.Operand, i uint8) uint32 {
	if i >= o.Dimensions || o.Indices[i].Relative != 0 {
		t.fail("%v needs a number", o.File)
	}
	return o.Indices[i].Offset
}

// array is an indexable temporary, or the immediate constants. It has two more
// elements than its length: zeros for reads out of range, and a place for such writes.
type array struct {
	variable spirv.ID
	class    spirv.StorageClass
	kind     kind
	length   uint32
}

func (t *Translator) declareArray(number, length uint32) {
	t.arrayRegisters += uint64(length)
	if t.arrayRegisters > 4*maxTemps || length == 0 {
		t.fail("%d registers are none, or over the limit of %d in all", length, 4*maxTemps)
	}
	if t.arrays == nil {
		t.arrays = map[uint32]array{}
	}
	a := array{kind: floats, length: length}
	a.variable, a.class = t.storage(t.b.Array(t.typeOf(floats, 4), int(length)+2, 0), false)
	t.arrays[number] = a
}

// constantArray returns an array that holds some words.
func (t *Translator) constantArray(words []uint32) array {
	if len(words)/4 > maxTemps {
		t.fail("%d immediate constants are over the limit of %d", len(words)/4, maxTemps)
	}
	rows := make([]spirv.ID, 0, len(words)/4+1)
	for ; len(words) >= 4; words = words[4:] {
		rows = append(rows, t.constant(uints, 4, [4]uint32(words)).id)
	}
	length := uint32(len(rows))
	rows = append(rows, t.constant(uints, 4, [4]uint32{}).id)
	typ := t.b.Array(t.typeOf(uints, 4), len(rows), 0)
	variable := t.b.VariableWith(spirv.StorageClassPrivate, typ, t.b.ConstComposite(typ, rows...))
	return array{variable: variable, class: spirv.StorageClassPrivate, kind: uints, length: length}
}

func (t *Translator) arrayOf(o *tokens.Operand) (a array, index lane) {
	a = t.immediates
	subscript := uint8(0)
	if o.File == tokens.IndexableTemp {
		a = t.arrays[t.fixed(o, 0)]
		subscript = 1
	}
	if a.variable == 0 {
		t.fail("%v is not declared", o.File)
	}
	return a, t.subscript(o, subscript)
}

// element returns a pointer into an array, which is to the element at outside if the index is out of range.
func (t *Translator) element(a array, index lane, outside uint32) spirv.ID {
	at := t.uint(outside)
	switch {
	case !index.isConstant():
		i := t.scalar(uints, index)
		at = t.choose(t.is(i, spirv.OpULessThan, a.length), i, at)
	case index.bits() < a.length:
		at = t.uint(index.bits())
	}
	return t.f.Value(spirv.OpAccessChain, t.b.Pointer(a.class, t.typeOf(a.kind, 4)), a.variable, at.id)
}

func (t *Translator) loadElement(a array, index lane) [4]lane {
	return t.op(spirv.OpLoad, a.kind, 4, t.element(a, index, a.length)).lanes()
}

func (t *Translator) setElement(o *tokens.Operand, lanes [4]lane) {
	a, index := t.arrayOf(o)
	pointer := t.element(a, index, a.length+1)
	if o.Mask != 0xf {
		old := t.op(spirv.OpLoad, floats, 4, pointer).lanes()
		copyLanes(&lanes, &old, 0xf&^o.Mask)
	}
	t.f.Do(spirv.OpStore, pointer, t.join(floats, lanes[:]).id)
}
