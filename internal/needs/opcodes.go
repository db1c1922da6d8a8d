package needs

import (
	"math"
	"slices"
	"sync"

	"github.com/sinter/sinter/internal/grammar"
)

// opcodeInfo tells quickly that an instruction asks for nothing.
type opcodeInfo struct {
	// plainLength is the most words that the instruction can have and still be
	// of no interest, whatever they hold.
	plainLength uint8
	// isSimple is set if the opcode asks for nothing and has at most one enum operand.
	isSimple bool
	// computes is set if the opcode makes a value from others, and no rule asks where those came from.
	computes bool
	enumWord uint8 // where that operand is, or 0
	isMask   bool
	// harmless has a bit for each of the operand's values, or bits, that asks for nothing.
	harmless uint64
}

// isHarmless reports whether the grammar certainly asks nothing of an instruction.
func (o *opcodeInfo) isHarmless(in []uint32) bool {
	switch {
	case !o.isSimple:
		return false
	case o.enumWord == 0 || int(o.enumWord) >= len(in):
		return true
	case o.isMask:
		return uint64(in[o.enumWord])&^o.harmless == 0
	}
	return o.harmless>>in[o.enumWord]&1 != 0
}

// tabledOpcodes covers the core opcodes. The last row stands for all the higher
// ones, and lets none of them pass.
const tabledOpcodes = 512

type opcodeTable [tabledOpcodes]opcodeInfo

// of takes an instruction's first word.
func (t *opcodeTable) of(first uint32) *opcodeInfo { return &t[min(first&0xffff, tabledOpcodes-1)] }

var opcodes = sync.OnceValue(func() *opcodeTable {
	table := new(opcodeTable)
	for opcode := range uint16(tabledOpcodes - 1) {
		if e := grammar.Instruction(opcode); e != nil && !asksForMore(e) {
			table[opcode] = describe(e)
		}
	}
	return table
})

func describe(e *grammar.Entry) opcodeInfo {
	info := opcodeInfo{plainLength: math.MaxUint8, isSimple: true}
	for i, operand := range e.Operands() {
		if !operand.Kind.IsEnum() {
			continue
		}
		if info.enumWord != 0 {
			return opcodeInfo{}
		}
		info.enumWord = uint8(i + 1)
		info.plainLength = info.enumWord
		info.isMask = operand.Kind.IsMask()
		info.harmless = harmlessValues(operand.Kind)
	}
	isPastMemory := e.Value >= opVectorExtractDynamic && e.Value != opImageRead && e.Value != opImageSparseRead
	info.computes = grammar.ShapeOf(uint16(e.Value)).Result == 2 && (isPastMemory || e.Value == opExtInst)
	if hasRule(e.Value) {
		info.plainLength = 0
	}
	return info
}

// hasRule reports whether an opcode matters to the rules even where the types of values do not.
func hasRule(opcode uint32) bool {
	switch opcode {
	case opExtension, opExtInstImport, opExtInst, opControlBarrier, opMemoryBarrier:
		return true
	case opTypeVoid, opTypeBool, opTypeFunction, opConstantComposite:
		return false
	}
	return isAtomic(opcode) || grammar.ShapeOf(uint16(opcode)).Place == grammar.Globals
}

func harmlessValues(kind grammar.Kind) (set uint64) {
	enumerants := kind.Enumerants()
	for i := range enumerants {
		e := &enumerants[i]
		switch {
		case asksForMore(e), slices.ContainsFunc(e.Operands(), func(o grammar.Operand) bool { return o.Kind.IsEnum() }):
		case kind.IsMask():
			set |= uint64(e.Value)
		default:
			set |= 1 << e.Value
		}
	}
	return set
}

// IsBaseline reports whether a capability is one that asks nothing of a device.
func IsBaseline[C ~uint32](c C) bool {
	return c == capabilityShader || c == capabilityMatrix || c == capabilityLinkage
}

// asksForMore reports whether an opcode or an enumerant takes more than the Shader capability.
func asksForMore(e *grammar.Entry) bool {
	if len(e.Extensions()) > 0 {
		return true
	}
	return slices.ContainsFunc(e.Capabilities(), func(c uint32) bool { return c != capabilityShader && c != capabilityMatrix && c != capabilityKernel })
}

func isAtomic(opcode uint32) bool { return opcode >= opAtomicLoad && opcode <= opAtomicXor }
