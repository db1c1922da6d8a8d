package shaderlink

import (
	"fmt"
	"slices"

	"github.com/sinter/sinter/spirv"
)

// additions collects the types and constants that a rewrite finds it needs while
// it writes code. It reuses the module's own, since a module that is not linked
// afterwards may not declare a type twice.
type additions struct {
	*rewriter
	known       map[string]uint32
	added       map[uint32]spirv.Inst // the types, by id
	decorations []uint32
	globals     []uint32
}

func newAdditions(w *rewriter) *additions {
	a := &additions{rewriter: w, known: map[string]uint32{}, added: map[uint32]spirv.Inst{}}
	for _, in := range w.Insts(w.Section(globals)) {
		switch in.Op() {
		case spirv.OpTypeBool, spirv.OpTypeInt, spirv.OpTypePointer, spirv.OpTypeFunction:
			a.known[fmt.Sprint(in.Op(), []uint32(in[2:]))] = in[1]
		}
	}
	return a
}

func (a *additions) typeID(op spirv.Op, operands ...uint32) uint32 {
	key := fmt.Sprint(op, operands)
	if a.known[key] == 0 {
		a.known[key] = a.newID()
		in := spirv.AppendInst(nil, op, slices.Concat([]uint32{a.known[key]}, operands)...)
		a.added[a.known[key]] = in
		a.globals = append(a.globals, in...)
	}
	return a.known[key]
}

// declaration returns the instruction that declares a type, old or added.
func (a *additions) declaration(typ uint32) spirv.Inst {
	if in, ok := a.added[typ]; ok {
		return in
	}
	return a.Def(spirv.ID(typ))
}

func (a *additions) constantID(op spirv.Op, typ uint32, operands ...uint32) uint32 {
	key := fmt.Sprint(op, typ, operands)
	if a.known[key] == 0 {
		a.known[key] = a.newID()
		a.globals = spirv.AppendInst(a.globals, op, slices.Concat([]uint32{typ, a.known[key]}, operands)...)
	}
	return a.known[key]
}

// assemble writes the module, with the additions and with code in place of its
// functions. keep, unless nil, chooses among the names and decorations.
func (a *additions) assemble(code []uint32, keep func(target uint32) bool) {
	words := a.Words()
	a.out = append(a.out, words[spirv.HeaderWords:a.Section(names).Start]...)
	for at, in := range a.Insts(spirv.Span{Start: a.Section(names).Start, End: a.Section(annotations).End}) {
		if keep == nil || !a.IsID(at+1) || keep(in[1]) {
			a.keep(in)
		}
	}
	own := a.Section(globals)
	a.out = slices.Concat(a.out, a.decorations, words[own.Start:own.End], a.globals, code, words[a.codeSpan().End:])
}

// codeSpan returns the span of the functions, without the notes that follow them.
func (w *rewriter) codeSpan() spirv.Span {
	span := w.Section(code)
	span.End = span.Start
	if functions := w.Functions(); len(functions) > 0 {
		span.End = functions[len(functions)-1].End
	}
	return span
}

// typeOf returns the declaration of a value's type.
func (w *rewriter) typeOf(value uint32) spirv.Inst { return w.Def(w.Def(spirv.ID(value)).Type()) }
