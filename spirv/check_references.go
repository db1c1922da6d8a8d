package spirv

import (
	"cmp"
	"math/bits"

	"github.com/sinter/sinter/internal/grammar"
)

// references checks that every id is defined, and that globals build on
// earlier ones only.
func (p *parser) references() error {
	globals := p.Section(SectionGlobals)
	before, after := Span{HeaderWords, globals.Start}, Span{globals.End, len(p.words)}
	ahead, undefinedGlobal := p.countAhead(globals)
	if at := cmp.Or(p.firstUndefined(before), undefinedGlobal, p.firstUndefined(after)); at != 0 {
		return p.undefined(at)
	}
	var err error
	if ahead != p.globalResults || p.hasForward {
		err = p.globalsInOrder()
	}
	if err == nil && p.globalResults > MaxNesting {
		err = p.nesting()
	}
	return err
}

// firstUndefined returns the offset of the first id in a span that nothing defines, or 0.
func (p *parser) firstUndefined(s Span) int {
	words, defs := p.words, p.defs
	for base := s.Start &^ 31; base < s.End; base += 64 {
		for set := p.idWindow(base, s); set != 0; set &= set - 1 {
			at := base + bits.TrailingZeros64(set)
			if id := words[at]; uint(id) >= uint(len(defs)) || defs[id] == 0 {
				return at
			}
		}
	}
	return 0
}

// countAhead is firstUndefined, and also counts the ids whose definition has not ended
// where they stand. Each result is one.
func (p *parser) countAhead(s Span) (count, undefined int) {
	words, defs := p.words, p.defs
	for base := s.Start &^ 31; base < s.End; base += 64 {
		for set := p.idWindow(base, s); set != 0; set &= set - 1 {
			// This counts trailing zeros. On amd64 the usual instruction for that waits for what its
			// register last held, which here is the end of the round before, and takes three times as long.
			at := base + bits.OnesCount64((set-1)&^set)
			id := words[at]
			if uint(id) >= uint(len(defs)) || defs[id] == 0 {
				return 0, at
			}
			end := defs[id] + words[defs[id]]>>16
			count += int((uint32(at) - end) >> 31)
		}
	}
	return count, 0
}

func (p *parser) globalsInOrder() error {
	for at, in := range p.Insts(p.Section(SectionGlobals)) {
		if len(in) > 32 || in.Op() == OpTypeForwardPointer || !p.usesOnlyEarlier(at, len(in)) {
			if err := p.forwardReferences(at); err != nil {
				return err
			}
		}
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
