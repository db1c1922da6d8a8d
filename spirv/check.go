package spirv

import (
	"github.com/sinter/sinter/internal/grammar"
)

// highestResult returns the highest id that words, not yet checked, define.
func highestResult(words []uint32) int {
	highest := uint32(0)
	for at := HeaderWords; at < len(words) && words[at]>>16 != 0; at += int(words[at] >> 16) {
		if i := int(grammar.ShapeOf(uint16(words[at])).Result); i != 0 && at+i < len(words) {
			highest = max(highest, min(words[at+i], MaxBound))
		}
	}
	return int(highest)
}

// instruction checks any one instruction.
func (p *parser) instruction(at int) error {
	words := p.words
	n := int(words[at] >> 16)
	shape := grammar.ShapeOf(uint16(words[at]))
	fixed := int(shape.Fixed)
	if n < fixed || fixed == 0 || n > len(words)-at {
		return p.badLength(at)
	}
	if err := p.markIDs(at, shape); err != nil {
		return err
	}
	if shape.Place != p.here && (shape.Place != grammar.GlobalsOrFunctions || p.here < grammar.Globals) {
		var err error
		if p.here, err = p.move(at, shape.Place); err != nil {
			return err
		}
	}
	if shape.Result != 0 {
		id := words[at+int(shape.Result)]
		if id == 0 || uint(id) >= uint(len(p.defs)) || p.defs[id] != 0 {
			return p.badResult(at, ID(id))
		}
		p.defs[id] = uint32(at)
		p.results++
	}
	p.hasForward = p.hasForward || Op(words[at]) == OpTypeForwardPointer
	return nil
}

// markIDs records which words of an instruction are ids, and checks those after its fixed ones.
func (p *parser) markIDs(at int, shape *grammar.Shape) error {
	in := p.At(at)
	ids := uint64(shape.IDs)
	if len(in) > int(shape.Fixed) || shape.Tail > grammar.TailOptional {
		tail, ok := p.quickTail(shape, in)
		if !ok {
			if err := p.walk(at); err != nil {
				return err
			}
			tail = 0
		}
		ids |= tail
	}
	ids <<= at & 31
	p.idBits[at>>5] |= uint32(ids)
	p.idBits[at>>5+1] |= uint32(ids >> 32)
	return nil
}

// instructions checks each instruction's length, operands and place, and
// records which words are ids and where each id is defined.
func (p *parser) instructions() error {
	words := p.words
	for at := p.quickRun(HeaderWords); at < len(words); {
		if err := p.instruction(at); err != nil {
			return err
		}
		op := Op(words[at])
		at += int(words[at] >> 16)
		if p.here == grammar.Annotations {
			p.hasGroups = p.hasGroups || isGroupOp(op)
			at = p.decorationRun(at)
		} else {
			at = p.quickRun(at)
		}
	}
	if p.function != 0 {
		return p.errorf(p.function, "cut off: this function has no OpFunctionEnd")
	}
	p.enter(Section(SectionCount), len(words))
	if s := p.Section(SectionMemoryModel); s.Start == s.End || p.At(s.Start).Op() != OpMemoryModel {
		return p.errorf(0, "cut off or incomplete: there is no OpMemoryModel")
	}
	return nil
}

// walk checks the instruction at an offset operand by operand.
func (p *parser) walk(offset int) error {
	in := p.At(offset)
	ctx := p.context(in)
	if ctx.Set != nil && ctx.Set.OnlyIDs {
		p.onlyIDsSet = in[3]
	}
	err := grammar.Walk(in, ctx, func(kind grammar.Kind, at, _ int) {
		if kind.IsID() {
			p.idBits[(offset+at)>>5] |= 1 << ((offset + at) & 31)
		}
	})
	if err != nil {
		return p.errorf(offset, "%v: %v", in.Op(), err)
	}
	return nil
}

// move checks an instruction that starts a section or a function, or ends one,
// and returns the place in which the next needs no check.
func (p *parser) move(at int, place grammar.Place) (grammar.Place, error) {
	op := Op(p.words[at])
	const outside = grammar.GlobalsOrFunctions // what may stand between functions
	switch {
	case op == OpFunctionEnd && p.function != 0:
		p.functions = append(p.functions, Span{p.function, at + 1})
		p.function = 0
		return outside, nil
	case p.function != 0:
		return 0, p.errorf(at, "%v is not allowed inside a function", op)
	case op == OpFunction:
		p.enter(SectionFunctions, at)
		p.function = at
		return grammar.Functions, nil
	case place == grammar.Functions || op == OpFunctionEnd:
		return 0, p.errorf(at, "%v is outside any function", op)
	case place == outside:
		place = grammar.Globals
	case Section(place) < p.section:
		return 0, p.errorf(at, "%v is out of order: it belongs in an earlier section", op)
	}
	p.enter(Section(place), at)
	return place, nil
}

func (p *parser) enter(section Section, at int) {
	for ; p.section < section; p.section++ {
		p.starts[p.section+1] = uint32(at)
		if p.section == SectionGlobals {
			p.globalResults = p.results
		}
		p.results = 0
	}
}

func (p *parser) badLength(at int) error {
	op, n := Op(p.words[at]), int(p.words[at]>>16)
	switch shape := grammar.ShapeOf(uint16(op)); {
	case n == 0:
		return p.errorf(at, "an instruction has a length of 0")
	case shape.Fixed == 0:
		return p.errorf(at, "unknown opcode %d", uint16(op))
	case n > len(p.words)-at:
		return p.errorf(at, "cut off: %v takes %d words and %d are left", op, n, len(p.words)-at)
	default:
		return p.errorf(at, "%v has %d words and needs at least %d", op, n, shape.Fixed)
	}
}

func (p *parser) badResult(at int, id ID) error {
	if first := p.Offset(id); first != 0 {
		return p.errorf(at, "%v defines %%%d, which byte %d has defined already", Op(p.words[at]), id, 4*first)
	}
	return p.errorf(at, "%v defines %%%d, outside the header's bound of %d", Op(p.words[at]), id, p.words[3])
}
