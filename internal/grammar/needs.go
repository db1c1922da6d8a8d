package grammar

import "math/bits"

// Uses calls visit with the entry of inst's opcode and of each enumerant in
// it: everything in it that may call for a capability, extension or version.
// The instruction must be well formed.
func Uses(inst []uint32, visit func(*Entry)) {
	entry := Instruction(uint16(inst[0]))
	visit(entry)
	for _, o := range entry.Operands() {
		if !o.Kind.IsEnum() {
			continue
		}
		// No instruction that needs a Context has an enum operand of its own.
		_ = Walk(inst, Context{}, func(kind Kind, at, _ int) {
			if kind.IsEnum() {
				eachEnumerant(kind, inst[at], visit)
			}
		})
		return
	}
}

func eachEnumerant(kind Kind, value uint32, visit func(*Entry)) {
	if !kind.IsMask() {
		if e := kind.Enumerant(value); e != nil {
			visit(e)
		}
		return
	}
	for ; value != 0; value &= value - 1 {
		if e := kind.Enumerant(1 << bits.TrailingZeros32(value)); e != nil {
			visit(e)
		}
	}
}

// Implies reports whether declaring one capability declares another as well.
// A capability implies itself.
func Implies(capability, other uint32) bool {
	if capability == other {
		return true
	}
	if e := KindCapability.Enumerant(capability); e != nil {
		for _, implied := range e.Capabilities() {
			if Implies(implied, other) {
				return true
			}
		}
	}
	return false
}
