package spv

import (
	"github.com/sinter/sinter/internal/grammar"
	"github.com/sinter/sinter/spirv"
)

// SpanOf returns the span of the instruction at an offset.
func SpanOf(at int, in spirv.Inst) spirv.Span { return spirv.Span{Start: at, End: at + len(in)} }

// TypeOf returns the declaration of a value's type.
func TypeOf(m *spirv.Module, value spirv.ID) spirv.Inst { return m.Def(m.Def(value).Type()) }

// IsAccessChain reports whether op makes a pointer to a part of what another points to.
func IsAccessChain(op spirv.Op) bool {
	return op == spirv.OpAccessChain || op == spirv.OpInBoundsAccessChain
}

// IsStageClass reports whether a storage class holds a stage's inputs or outputs.
func IsStageClass(class spirv.StorageClass) bool {
	return class == spirv.StorageClassInput || class == spirv.StorageClassOutput
}

// AtomicScopeWord returns where an atomic instruction has its memory scope, or 0 for any other.
func AtomicScopeWord(op spirv.Op) int {
	isInteger := op >= spirv.OpAtomicLoad && op <= spirv.OpAtomicXor
	if isInteger || op == spirv.OpAtomicFAddEXT || op == spirv.OpAtomicFMinEXT || op == spirv.OpAtomicFMaxEXT {
		return int(grammar.ShapeOf(uint16(op)).Result) + 2
	}
	return 0
}

// IDs returns words as ids, to pass an instruction's operands on. Literals go through unchanged.
func IDs(words []uint32) []spirv.ID {
	ids := make([]spirv.ID, len(words))
	for i, word := range words {
		ids[i] = spirv.ID(word)
	}
	return ids
}

// EachCodeID calls visit for each id in the functions, with its instruction and its index there.
func EachCodeID(m *spirv.Module, visit func(in spirv.Inst, i int)) {
	for _, function := range m.Functions() {
		for at, in := range m.Insts(function) {
			for i := range m.IDs(SpanOf(at, in)) {
				visit(in, i-at)
			}
		}
	}
}
