// Package needs says which capabilities and extensions a module's instructions
// call for. A writer asks which are [Finder.Missing], and the linker asks which
// of those that its inputs declare it can [Prune].
//
// Most needs are in the grammar, tied to an opcode or an enumerant. The others
// follow from types and stages, and the rules for them are here.
//
// Some needs cannot be seen, so they are never declared and never pruned:
// variable pointers, long vectors, 64-bit indexing, descriptor heaps, and the
// vendors' capabilities that widen what a core instruction accepts.
//
// The package works on raw words, because package spirv imports it.
package needs

import (
	"slices"

	"github.com/sinter/sinter/internal/grammar"
)

//go:generate go run ./gen

// Finder gathers the needs of one module at a time, and keeps its memory for the next.
type Finder struct {
	version uint32
	opcodes *opcodeTable
	facts   []fact // by id

	declared           []uint32
	declaredExtensions []string

	entries    []*grammar.Entry // the opcodes and enumerants in use that ask for something
	needed     []uint32         // capabilities that the rules ask for
	choices    [][]uint32       // lists of capabilities, of which the rules ask for any one
	possible   []uint32         // capabilities that may be needed, for all that the rules can tell
	extensions []string         // those that the rules ask for

	entryPoints [][]uint32
	members     []builtInMember
	findings
}

// findings is what a Finder has learnt of the module as a whole.
type findings struct {
	// followsValues is set once a declaration shows that the types of values
	// matter. Until then, most instructions are passed over by their opcode.
	followsValues bool
	// followsNumbers is set if that goes for scalars and vectors too, and not just for descriptors and built-ins.
	followsNumbers bool
	hasVulkanModel bool
	usesPointSize  bool
	hasReduction   bool // subgroup arithmetic without clusters
}

// Reset starts on a module of a version, whose ids are below bound.
func (f *Finder) Reset(version, bound uint32) {
	f.version = version
	f.opcodes = opcodes()
	f.facts = slices.Grow(f.facts[:0], int(bound)+1)[:bound+1]
	clear(f.facts)
	f.declared = f.declared[:0]
	f.declaredExtensions = f.declaredExtensions[:0]
	f.entries = f.entries[:0]
	f.needed = f.needed[:0]
	f.choices = f.choices[:0]
	f.possible = f.possible[:0]
	f.extensions = f.extensions[:0]
	f.entryPoints = f.entryPoints[:0]
	f.members = f.members[:0]
	f.findings = findings{}
}

// Scan takes in the module's next instructions. Their lengths must be right,
// but nothing else need be. The words must not change until the answer is in.
func (f *Finder) Scan(words []uint32) {
	table := f.opcodes
	for at := 0; at < len(words); {
		if !f.followsValues {
			at = skipPlain(words, at, table)
		}
		if uint(at) >= uint(len(words)) {
			return
		}
		in := words[at : at+int(words[at]>>16)]
		info := table.of(in[0])
		if !f.isPlainNumber(in, info) {
			f.instruction(in, info)
		}
		at += len(in)
	}
}

// skipPlain returns the offset of the next instruction whose opcode and length do not rule out a need.
func skipPlain(words []uint32, at int, table *opcodeTable) int {
	for uint(at) < uint(len(words)) && words[at]>>16 <= uint32(table.of(words[at]).plainLength) {
		at += int(words[at] >> 16)
	}
	return at
}

// isPlainNumber reports an instruction that computes a scalar or a vector of no
// interest, and that asks for nothing itself. Most of a shader is such.
func (f *Finder) isPlainNumber(in []uint32, info *opcodeInfo) bool {
	if !info.computes || f.followsNumbers || len(in) < 3 || f.fact(in[1]).traits&^isVector != 0 {
		return false
	}
	return len(in) <= int(info.plainLength) || uint16(in[0]) == opExtInst && !isInterpolation(word(in, 4))
}

func (f *Finder) instruction(in []uint32, info *opcodeInfo) {
	shape := grammar.ShapeOf(uint16(in[0]))
	if shape.Fixed == 0 || len(in) < int(shape.Fixed) {
		return // parsing will say what is wrong
	}
	var isCovered bool
	if shape.Place < grammar.Functions {
		isCovered = f.declaration(in)
	} else {
		isCovered = f.operation(in, shape)
	}
	if !isCovered && !info.isHarmless(in) {
		grammar.Uses(in, f.use)
	}
	if f.followsValues && shape.Result == 2 {
		f.follow(in, shape)
	}
}

// use records an opcode or an enumerant.
func (f *Finder) use(e *grammar.Entry) {
	if e != nil && asksForMore(e) {
		f.entries = appendNew(f.entries, e)
	}
}

func (f *Finder) need(capability uint32) { f.needed = appendNew(f.needed, capability) }

func (f *Finder) needIf(condition bool, capability uint32) {
	if condition {
		f.need(capability)
	}
}

// needAny asks for the first of some capabilities, unless the module has another of them.
func (f *Finder) needAny(capabilities []uint32) {
	if !slices.ContainsFunc(f.choices, func(other []uint32) bool { return slices.Equal(other, capabilities) }) {
		f.choices = append(f.choices, capabilities)
	}
}

// mayNeed keeps capabilities from being pruned, without asking for them.
func (f *Finder) mayNeed(capabilities ...uint32) {
	for _, c := range capabilities {
		f.possible = appendNew(f.possible, c)
	}
}

// appendNew adds to a set. The sets here hold a few elements, and never more than the grammar has.
func appendNew[T comparable](set []T, element T) []T {
	if slices.Contains(set, element) {
		return set
	}
	return append(set, element)
}

// word returns word i of an instruction, or 0 if it is shorter.
func word(in []uint32, i int) uint32 {
	if i < len(in) {
		return in[i]
	}
	return 0
}
