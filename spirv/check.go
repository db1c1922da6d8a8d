package spirv

import (
	"math/bits"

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

// instructions checks each instruction's length, operands and place, and
// records which words are ids and where each id is defined.
func (p *parser) instructions() error {
	words, defs, idBits := p.words, p.defs, p.idBits
	here := grammar.Place(p.section) // the place that needs no further check
	for at := HeaderWords; at < len(words); {
		n := int(words[at] >> 16)
		shape := grammar.ShapeOf(uint16(words[at]))
		fixed := int(shape.Fixed)
		if n < fixed || fixed == 0 || n > len(words)-at {
			return p.badLength(at)
		}
		ids := uint64(shape.IDs)
		if n > fixed || shape.Tail > grammar.TailOptional {
			tail, ok := p.quickTail(shape, words[at:at+n])
			if !ok {
				if err := p.walk(at); err != nil {
					return err
				}
			}
			ids |= tail
		}
		ids <<= at & 31
		idBits[at>>5] |= uint32(ids)
		idBits[at>>5+1] |= uint32(ids >> 32)

		if shape.Place != here && (shape.Place != grammar.GlobalsOrFunctions || here < grammar.Globals) {
			var err error
			if here, err = p.move(at, shape.Place); err != nil {
				return err
			}
		}
		if shape.Result != 0 {
			id := words[at+int(shape.Result)]
			if id == 0 || uint(id) >= uint(len(defs)) || defs[id] != 0 {
				return p.badResult(at, ID(id))
			}
			defs[id] = uint32(at)
		}
		at += n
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

// quickTail checks the words after in's fixed ones, where that needs no walk,
// and returns a mask of the ids among them.
func (p *parser) quickTail(shape *grammar.Shape, in []uint32) (ids uint64, ok bool) {
	n, fixed := len(in), int(shape.Fixed)
	switch shape.Tail {
	case grammar.TailLiterals:
		return 0, true
	case grammar.TailNumber:
		return 0, n > fixed
	case grammar.TailString:
		return 0, n > fixed && in[n-1]>>24 == 0
	case grammar.TailDecoration:
		if n > fixed+2 && Decoration(in[fixed]) == DecorationLinkageAttributes {
			return 0, grammar.StringWords(in[fixed+1:]) == n-fixed-2
		}
		return 0, n > fixed && in[fixed] < 64 && n-fixed <= 2 && plainDecorations[n-fixed-1]>>in[fixed]&1 != 0
	case grammar.TailMask:
		return 0, n == fixed+1 && in[fixed] == 0
	case grammar.TailCases:
		if n <= 32 && n%2 == 1 && p.context(in).CaseWords == 0 {
			return 0x55555550 & (1<<n - 1), true
		}
	case grammar.TailExtInst:
		if n == fixed || in[3] != p.onlyIDsSet || in[3] == 0 {
			return 0, false
		}
		fixed++
		fallthrough
	case grammar.TailIDs:
		if n <= 32 {
			return 1<<n - 1<<fixed, true
		}
	}
	return 0, false
}

// plainDecorations[n] has a bit for each early decoration that takes exactly n
// one-word literals.
var plainDecorations = func() (sets [2]uint64) {
	for _, d := range grammar.KindDecoration.Enumerants() {
		if d.Value >= 64 {
			break
		}
		if n := len(d.Operands); n == 0 || n == 1 && (d.Operands[0].Kind == grammar.KindLiteral || d.Operands[0].Kind.IsEnum()) {
			sets[n] |= 1 << d.Value
		}
	}
	return sets
}()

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

// references checks that every id is defined, and that globals build on
// earlier ones only.
func (p *parser) references() error {
	words, defs := p.words, p.defs
	for i, set := range p.idBits {
		for ; set != 0; set &= set - 1 {
			at := i<<5 + bits.TrailingZeros32(set)
			if id := words[at]; uint(id) >= uint(len(defs)) || defs[id] == 0 {
				return p.undefined(at)
			}
		}
	}
	globals, count := p.Section(SectionGlobals), 0
	for at := globals.Start; at < globals.End; count++ {
		n := int(words[at] >> 16)
		if n > 32 || Op(words[at]) == OpTypeForwardPointer || !p.usesOnlyEarlier(at, n) {
			if err := p.forwardReferences(at); err != nil {
				return err
			}
		}
		at += n
	}
	if count > MaxNesting {
		return p.nesting()
	}
	return nil
}

// usesOnlyEarlier is the quick test for an instruction of at most 32 words.
func (p *parser) usesOnlyEarlier(at, n int) bool {
	set := (uint64(p.idBits[at>>5]) | uint64(p.idBits[at>>5+1])<<32) >> (at & 31) & (1<<n - 1)
	set &^= 1 << grammar.ShapeOf(uint16(p.words[at])).Result
	for ; set != 0; set &= set - 1 {
		if int(p.defs[p.words[at+bits.TrailingZeros64(set)]]) >= at {
			return false
		}
	}
	return true
}

func (p *parser) forwardReferences(at int) error {
	in := p.At(at)
	switch in.Op() {
	case OpExtInst, OpExtInstWithForwardRefsKHR:
		if p.Offset(in.Type()) < at && p.Offset(in.ID(3)) < at {
			return nil // debug information refers ahead
		}
	case OpTypeForwardPointer:
		if op := p.Def(in.ID(1)).Op(); op != OpTypePointer && op != OpTypeUntypedPointerKHR {
			return p.errorf(at, "OpTypeForwardPointer names %%%d, which is not a pointer type", in[1])
		}
		if p.forwardDecl == nil {
			p.forwardDecl = map[ID]bool{}
		}
		p.forwardDecl[in.ID(1)] = true
		return nil
	}
	result := at + int(grammar.ShapeOf(uint16(in[0])).Result)
	for i := range p.IDs(Span{at, at + len(in)}) {
		id := ID(p.words[i])
		if i != result && p.Offset(id) >= at && (!p.forwardDecl[id] || id == in.Result()) {
			return p.errorf(at, "%v uses %%%d before it is defined", in.Op(), id)
		}
	}
	return nil
}

func (p *parser) nesting() error {
	depth := make([]uint16, len(p.defs))
	for at, in := range p.Insts(p.Section(SectionGlobals)) {
		if op := in.Op(); op == OpExtInst || op == OpExtInstWithForwardRefsKHR {
			continue
		}
		deepest := uint16(0)
		for i := range p.IDs(Span{at, at + len(in)}) {
			deepest = max(deepest, depth[p.words[i]])
		}
		if deepest >= MaxNesting {
			return p.errorf(at, "types or constants nest deeper than the limit of %d", MaxNesting)
		}
		if id := in.Result(); id != 0 {
			depth[id] = deepest + 1
		}
	}
	return nil
}

func (p *parser) undefined(word int) error {
	start := HeaderWords
	for at := range p.Insts(Span{HeaderWords, word}) {
		start = at
	}
	return p.errorf(start, "cut off or damaged: %v uses %%%d, which is never defined", p.At(start).Op(), p.words[word])
}
