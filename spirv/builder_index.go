package spirv

import (
	"slices"
	"sync"

	"github.com/sinter/sinter/internal/grammar"
	"github.com/sinter/sinter/internal/writer"
)

// trustedShape says which words of a well-formed instruction are ids.
type trustedShape struct {
	ids    uint32 // a bit for each, if the instruction has that word
	result uint16 // as in grammar.Shape
	most   uint16 // the most words for which ids is the whole answer
}

// trustedShapes is by opcode. Its last row, for all the higher ones, answers for none.
var trustedShapes = sync.OnceValue(func() *[512]trustedShape {
	table := new([512]trustedShape)
	for op := range table[:len(table)-1] {
		if shape := grammar.ShapeOf(uint16(op)); shape.Fixed != 0 {
			table[op] = trustedShapeOf(Op(op), shape)
		}
	}
	return table
})

func trustedShapeOf(op Op, shape *grammar.Shape) trustedShape {
	t := trustedShape{ids: shape.IDs, result: uint16(shape.Result), most: 32}
	tail := ^uint32(0) << shape.Fixed
	var last grammar.Operand
	if operands := grammar.Instruction(uint16(op)).Operands(); len(operands) > 0 {
		last = operands[len(operands)-1]
	}
	switch {
	case shape.Place == grammar.FunctionBoundary || op == OpEntryPoint:
		t.most = 0
	case op == OpDecorate, op == OpMemberDecorate, op == OpExecutionMode: // which have twins for ids
		t.ids = 1 << 1
	case shape.Tail == grammar.TailIDs, op == OpVariable:
		t.ids |= tail
	case shape.Tail == grammar.TailExtInst, last.Kind == grammar.KindImageOperands && shape.Tail == grammar.TailMask:
		t.ids |= tail << 1 // after a number or a mask
	case shape.Tail == grammar.TailLiterals, shape.Tail == grammar.TailNumber, shape.Tail == grammar.TailString:
	default:
		t.most = uint16(shape.Fixed)
	}
	return t
}

// indexTrusted is parse for the module of a writer that is trusted. It checks
// only the limits, and that there is a definition for every id.
func indexTrusted(name string, words, spare []uint32, starts *writer.Starts) (*Module, error) {
	p := parser{Module: &Module{name: name, words: words}}
	if err := p.header(spare); err != nil {
		return nil, err
	}
	copy(p.starts[:], starts[:])
	p.starts[SectionCount] = uint32(len(words))
	table := trustedShapes()
	for at := p.trustedRun(table, HeaderWords); at < len(words); at = p.trustedRun(table, at+int(words[at]>>16)) {
		shape := grammar.ShapeOf(uint16(words[at]))
		if err := p.markIDs(at, shape); err != nil {
			return nil, err
		}
		if shape.Result != 0 {
			p.defs[words[at+int(shape.Result)]] = uint32(at)
		}
		switch Op(words[at]) {
		case OpFunction:
			p.function = at
		case OpFunctionEnd:
			p.functions = append(p.functions, Span{p.function, at + 1})
		}
	}
	p.defs[0] = 0
	if len(p.defs) != int(words[3]) || slices.Contains(p.defs[1:], 0) {
		return FromWords(name, words) // which says where an id is missed, if it is
	}
	return p.Module, nil
}

// trustedRun indexes instructions from an offset, and returns that of the first
// that its table does not cover. One with no result defines id 0.
func (p *parser) trustedRun(table *[512]trustedShape, start int) int {
	words, defs, idBits := p.words, p.defs, p.idBits
	at := uint(start)
	for at < uint(len(words)) {
		n := uint(words[at] >> 16)
		t := table[min(uint16(words[at]), uint16(len(table)-1))]
		if n > uint(t.most) {
			break
		}
		id := words[at+uint(t.result)]
		if t.result == 0 {
			id = 0
		}
		defs[id] = uint32(at)
		ids := uint64(t.ids&lowBits[n%uint(len(lowBits))]) << (at & 31)
		idBits[at>>5+1] = uint32(ids >> 32) // nothing has reached that far yet
		idBits[at>>5] |= uint32(ids)
		at += n
	}
	return int(at)
}
