package spv

import (
	"iter"
	"slices"

	"github.com/sinter/sinter/spirv"
)

// FunctionSpan returns a function's instructions, from OpFunction to
// OpFunctionEnd. The span is empty if id is not a function.
func FunctionSpan(m *spirv.Module, id spirv.ID) spirv.Span {
	functions := m.Functions()
	i, found := slices.BinarySearchFunc(functions, m.Offset(id), func(s spirv.Span, at int) int { return s.Start - at })
	if !found {
		return spirv.Span{}
	}
	return functions[i]
}

// AfterVariables returns the offset after a function's local variables, where its
// code starts, or 0 if it has no body.
func AfterVariables(m *spirv.Module, function spirv.Span) (end int) {
	for at, in := range m.Insts(function) {
		if in.Op() == spirv.OpLabel && end != 0 {
			break
		}
		if in.Op() == spirv.OpLabel || in.Op().IsVariable() {
			end = at + len(in)
		}
	}
	return end
}

// CallTree yields the offset and the words of each instruction of a function,
// then those of all that it calls. A function comes once, however it is reached.
func CallTree(m *spirv.Module, function spirv.ID) iter.Seq2[int, spirv.Inst] {
	return func(yield func(int, spirv.Inst) bool) {
		queued := map[spirv.ID]bool{function: true}
		for queue := []spirv.ID{function}; len(queue) > 0; queue = queue[1:] {
			for at, in := range m.Insts(FunctionSpan(m, queue[0])) {
				if in.Op() == spirv.OpFunctionCall && !queued[in.ID(3)] {
					queued[in.ID(3)] = true
					queue = append(queue, in.ID(3))
				}
				if !yield(at, in) {
					return
				}
			}
		}
	}
}
