package spirv

import "github.com/sinter/sinter/internal/grammar"

// quickShape says when an instruction is well formed, in terms that take no
// branch on its opcode: most of the time of parsing would go to mispredicting those.
type quickShape struct {
	ids        uint32 // a bit for each word that is an id, if the instruction has that word
	terminator uint32 // the bits of its last word that must be zero
	places     uint16 // a bit for each place where it may stand without a further check
	least      uint8  // words
	spare      uint8  // how many more it may have
	result     uint8  // as in grammar.Shape
	hasResult  uint8  // 0 or 1
}

// quickShapes is by opcode. Its last row, for all the higher ones, fits nothing.
var quickShapes = func() (table [512]quickShape) {
	for op := range table[:len(table)-1] {
		shape := grammar.ShapeOf(uint16(op))
		q := quickShape{ids: shape.IDs, places: 1 << shape.Place, least: shape.Fixed, result: shape.Result, hasResult: min(shape.Result, 1)}
		switch shape.Tail {
		case grammar.TailNone, grammar.TailOptional:
		case grammar.TailString:
			q.terminator = 0xff << 24
			fallthrough
		case grammar.TailNumber:
			q.least++
			q.spare = 0xff
		case grammar.TailLiterals:
			q.spare = 0xff
		case grammar.TailIDs:
			q.ids, q.spare = q.ids|^uint32(0)<<shape.Fixed, 32-shape.Fixed
		default:
			q.places = 0
		}
		if shape.Fixed == 0 || Op(op) == OpTypeForwardPointer {
			q.places = 0
		} else if q.places == 1<<grammar.GlobalsOrFunctions {
			q.places |= 1<<grammar.Globals | 1<<grammar.Functions
		}
		table[op] = q
	}
	return table
}()

// lowBits has n bits set, or all, for each length n that a quickShape can fit.
var lowBits = func() (masks [512]uint32) {
	for n := range masks {
		masks[n] = uint32(uint64(1)<<min(n, 32) - 1)
	}
	return masks
}()

// quickRun takes in instructions from an offset, and returns that of the first
// that needs a closer look.
func (p *parser) quickRun(start int) int {
	// Few enough variables are live here to stay in registers, which the step from one instruction to the next must.
	m, words := p.Module, p.words
	here := uint16(1) << p.here
	at := uint(start) // unsigned, which spares checks of bounds
	for at < uint(len(words)) {
		n := uint(words[at] >> 16)
		q := &quickShapes[min(uint16(words[at]), uint16(len(quickShapes)-1))]
		last := at + n - 1
		if q.places&here == 0 || n-uint(q.least) > uint(q.spare) || last >= uint(len(words)) || words[last]&q.terminator != 0 {
			break
		}
		has := uint32(q.hasResult)
		id := words[at+uint(q.result)] & -has // with no result, this defines id 0 as at offset 0
		if id < has || uint(id) >= uint(len(m.defs)) || m.defs[id] != 0 {
			break
		}
		m.defs[id] = uint32(at) & -has
		p.results += int(has)
		ids := uint64(q.ids&lowBits[n%uint(len(lowBits))]) << (at & 31)
		m.idBits[at>>5+1] = uint32(ids >> 32) // nothing has reached that far yet
		m.idBits[at>>5] |= uint32(ids)
		at = last + 1
	}
	return int(at)
}

// decorationRun is quickRun for the plain decorations that most annotations are.
func (p *parser) decorationRun(at int) int {
	for words := p.words; at < len(words); {
		op, n := Op(words[at]), int(words[at]>>16)
		fixed := int(op-OpDecorate) + 2 // OpMemberDecorate is next, and has one word more
		if op-OpDecorate > 1 || n > len(words)-at || !isPlainDecoration(words[at:at+n], fixed) {
			break
		}
		p.idBits[(at+1)>>5] |= 1 << ((at + 1) & 31)
		at += n
	}
	return at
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
		return 0, isPlainDecoration(in, fixed)
	case grammar.TailWalk:
		return quickHeading(in)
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

// quickHeading is quickTail for the usual forms of what every module starts with.
func quickHeading(in []uint32) (ids uint64, ok bool) {
	switch n := len(in); Op(in[0]) {
	case OpEntryPoint:
		if n > 3 && n <= 32 {
			name := grammar.StringWords(in[3:])
			return 1<<n - 1<<(3+name) | 1<<2, name != 0
		}
	case OpExecutionMode:
		return 1 << 1, n == 3 && ExecutionMode(in[2]) == ExecutionModeOriginUpperLeft || n == 6 && ExecutionMode(in[2]) == ExecutionModeLocalSize
	}
	return 0, false
}

func isPlainDecoration(in []uint32, fixed int) bool {
	literals := uint(len(in) - fixed - 1)
	return literals < 2 && in[fixed] < 64 && plainDecorations[literals]>>in[fixed]&1 != 0
}

// plainDecorations[n] has a bit for each early decoration that takes exactly n
// one-word literals.
var plainDecorations = func() (sets [2]uint64) {
	for _, d := range grammar.KindDecoration.Enumerants() {
		if d.Value >= 64 {
			break
		}
		if n := len(d.Operands()); n == 0 || n == 1 && (d.Operands()[0].Kind == grammar.KindLiteral || d.Operands()[0].Kind.IsEnum()) {
			sets[n] |= 1 << d.Value
		}
	}
	return sets
}()
