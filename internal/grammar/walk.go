package grammar

import (
	"errors"
	"fmt"
	"math/bits"
)

// Context is what the walker must know from outside the instruction.
type Context struct {
	// CaseWords is the width in words of an OpSwitch's literals.
	CaseWords int
	// Set is the extended instruction set that an OpExtInst names.
	Set *ExtSet
}

// Walk calls visit for each operand of inst, with its kind and the words
// inst[at:at+n] that it takes. Pairs arrive as their two halves.
func Walk(inst []uint32, ctx Context, visit func(kind Kind, at, n int)) error {
	entry := Instruction(uint16(inst[0]))
	if entry == nil {
		return fmt.Errorf("unknown opcode %d", uint16(inst[0]))
	}
	w := walker{inst: inst, at: 1, ctx: ctx}
	if err := w.list(entry.Operands(), visit); err != nil {
		return err
	}
	if extra := len(inst) - w.at; extra > 0 {
		return fmt.Errorf("%d words more than its operands take", extra)
	}
	return nil
}

var errShort = errors.New("an operand is missing")

type walker struct {
	inst []uint32
	at   int
	ctx  Context
}

func (w *walker) list(operands []Operand, visit func(Kind, int, int)) error {
	for _, o := range operands {
		for o.Count == One || w.at < len(w.inst) {
			if err := w.operand(o.Kind, visit); err != nil {
				return err
			}
			if o.Count != Any {
				break
			}
		}
	}
	return nil
}

func (w *walker) take(kind Kind, n int, visit func(Kind, int, int)) error {
	if w.at+n > len(w.inst) {
		return errShort
	}
	visit(kind, w.at, n)
	w.at += n
	return nil
}

func (w *walker) operand(kind Kind, visit func(Kind, int, int)) error {
	if w.at >= len(w.inst) {
		return errShort
	}
	switch kind {
	case KindString:
		n := StringWords(w.inst[w.at:])
		if n == 0 {
			return errors.New("a string does not end")
		}
		return w.take(kind, n, visit)
	case KindNumber:
		return w.take(kind, len(w.inst)-w.at, visit)
	case KindPairLiteralID:
		if err := w.take(KindNumber, max(w.ctx.CaseWords, 1), visit); err != nil {
			return err
		}
		return w.take(KindID, 1, visit)
	case KindPairIDLiteral:
		return w.list([]Operand{{Kind: KindID}, {Kind: KindLiteral}}, visit)
	case KindPairIDID:
		return w.list([]Operand{{Kind: KindID}, {Kind: KindID}}, visit)
	}
	value := w.inst[w.at]
	visit(kind, w.at, 1)
	w.at++
	switch {
	case kind == KindExtInst:
		return w.extended(value, visit)
	case kind == KindSpecOp:
		return w.specOp(value, visit)
	case kind.IsEnum():
		return w.parameters(kind, value, visit)
	}
	return nil
}

func (w *walker) extended(number uint32, visit func(Kind, int, int)) error {
	set := w.ctx.Set
	if set == nil {
		return errors.New("its instruction set is unknown")
	}
	if set.OnlyIDs {
		return nil // the core grammar lists the rest as ids
	}
	entry := set.Instruction(number)
	if entry == nil {
		return fmt.Errorf("%s has no instruction %d", set.Name, number)
	}
	return w.list(entry.Operands(), visit)
}

func (w *walker) specOp(opcode uint32, visit func(Kind, int, int)) error {
	entry := find(instructions[:], opcode)
	if entry == nil || shapes[opcode].Result != 2 || shapes[opcode].Place != Functions {
		return fmt.Errorf("opcode %d cannot compute a constant", opcode)
	}
	return w.list(entry.Operands()[2:], visit)
}

// parameters walks the operands that an enumerant brings with it. A mask's
// follow in the order of its bits.
func (w *walker) parameters(kind Kind, value uint32, visit func(Kind, int, int)) error {
	if !hasParameters[kind-firstEnum] {
		return nil
	}
	for {
		one := value
		if kind.IsMask() {
			if value == 0 {
				return nil
			}
			one = 1 << bits.TrailingZeros32(value)
		}
		entry := kind.Enumerant(one)
		if entry == nil {
			return fmt.Errorf("unknown %s %d", kind, one)
		}
		if err := w.list(entry.Operands(), visit); err != nil || one == value {
			return err
		}
		value -= one
	}
}

// StringWords returns how many words the string at the start of words takes,
// or 0 if it does not end.
func StringWords(words []uint32) int {
	for i, w := range words {
		if (w-0x01010101)&^w&0x80808080 != 0 { // some byte is zero
			return i + 1
		}
	}
	return 0
}
