package spirv

import (
	"bytes"
	"iter"
	"math/bits"

	"github.com/sinter/sinter/internal/grammar"
)

// Magic is a module's first word, and HeaderWords the length of its header.
const (
	Magic       = 0x07230203
	HeaderWords = 5
)

// Section is a part of a module's layout.
type Section uint8

// The sections, in the order that a module holds them.
const (
	SectionCapabilities   = Section(grammar.Capabilities)
	SectionExtensions     = Section(grammar.Extensions)
	SectionImports        = Section(grammar.Imports)
	SectionMemoryModel    = Section(grammar.MemoryModel)
	SectionEntryPoints    = Section(grammar.EntryPoints)
	SectionExecutionModes = Section(grammar.ExecutionModes)
	SectionSources        = Section(grammar.Sources) // OpString and OpSource
	SectionNames          = Section(grammar.Names)
	SectionProcesses      = Section(grammar.Processes) // OpModuleProcessed
	SectionAnnotations    = Section(grammar.Annotations)
	SectionGlobals        = Section(grammar.Globals)   // types, constants and variables
	SectionFunctions      = Section(grammar.Functions) // and non-semantic instructions between them
)

// SectionCount is the number of sections.
const SectionCount = int(SectionFunctions) + 1

// Span is the run of words [Start, End) in a module. Offsets count words from
// the start of the header.
type Span struct{ Start, End int }

// Module is a checked, immutable SPIR-V module. All its methods may be called
// concurrently. The slices that they return, Bytes apart, are views that the
// caller must not modify.
type Module struct {
	name      string
	words     []uint32
	defs      []uint32 // by id: the offset of its definition
	idBits    []uint32 // one bit for each word: is it an id?
	functions []Span
	starts    [SectionCount + 1]uint32
	firstTwo  [2]Span // backs functions in small modules
}

// Name returns the name that errors call the module by.
func (m *Module) Name() string { return m.name }

// Version returns the version in the header.
func (m *Module) Version() Version { return Version(m.words[1]) }

// Generator returns the header's word that identifies the producing tool.
func (m *Module) Generator() uint32 { return m.words[2] }

// Bound returns a number above every id: the length for a slice indexed by id.
func (m *Module) Bound() int { return len(m.defs) }

// Words returns the module's words, header included.
func (m *Module) Words() []uint32 { return m.words[:len(m.words):len(m.words)] }

// Bytes returns a new copy of the module as a little-endian file.
func (m *Module) Bytes() []byte { return bytes.Clone(asBytes(m.words)) }

// All returns the span of every instruction.
func (m *Module) All() Span { return Span{HeaderWords, len(m.words)} }

// Section returns the span of one section, which may be empty.
func (m *Module) Section(s Section) Span { return Span{int(m.starts[s]), int(m.starts[s+1])} }

// Functions returns each function's span, OpFunction and OpFunctionEnd included.
func (m *Module) Functions() []Span { return m.functions[:len(m.functions):len(m.functions)] }

// At returns the instruction that starts at an offset.
func (m *Module) At(offset int) Inst {
	end := offset + int(m.words[offset]>>16)
	return m.words[offset:end:end]
}

// Insts yields the offset and the words of each instruction in a span.
func (m *Module) Insts(s Span) iter.Seq2[int, Inst] {
	return func(yield func(int, Inst) bool) {
		words := m.words
		for at := s.Start; at < s.End; {
			end := at + int(words[at]>>16)
			if !yield(at, words[at:end:end]) {
				return
			}
			at = end
		}
	}
}

// Offset returns the offset of the instruction that defines id, or 0.
func (m *Module) Offset(id ID) int {
	if uint(id) < uint(len(m.defs)) {
		return int(m.defs[id])
	}
	return 0
}

var nop = [1]uint32{1 << 16}

// Def returns the instruction that defines id, or an OpNop if there is none.
func (m *Module) Def(id ID) Inst {
	if at := m.Offset(id); at != 0 {
		return m.At(at)
	}
	return nop[:]
}

// Pointee returns the type of what a variable holds, or 0 if the module does not say.
func (m *Module) Pointee(variable Inst) ID {
	if variable.Op() == OpUntypedVariableKHR {
		return variable.ID(4)
	}
	if pointer := m.Def(variable.Type()); pointer.Op() == OpTypePointer {
		return pointer.ID(3)
	}
	return 0
}

// IsID reports whether the word at an offset is an id.
func (m *Module) IsID(offset int) bool { return m.idBits[offset>>5]>>(offset&31)&1 != 0 }

// IDs yields the offset of each word in a span that is an id, results and
// their types included.
func (m *Module) IDs(s Span) iter.Seq[int] {
	return func(yield func(int) bool) {
		for base := s.Start &^ 31; base < s.End; base += 64 {
			for set := m.idWindow(base, s); set != 0; set &= set - 1 {
				if !yield(base + bits.TrailingZeros64(set)) {
					return
				}
			}
		}
	}
}

// idWindow returns a bit for each id in s among the 64 words from base, which is
// a multiple of 32. The hottest loops use it in place of IDs, whose iterator
// costs more than their bodies.
func (m *Module) idWindow(base int, s Span) uint64 {
	set := uint64(m.idBits[base>>5]) | uint64(m.idBits[base>>5+1])<<32
	before := uint(max(s.Start-base, 0))
	return set >> before << before & (1<<uint(s.End-base) - 1)
}

// FindID returns the offset of the first id in a span whose mark is not zero, or
// 0. marks is indexed by id, and has [Module.Bound] elements.
func (m *Module) FindID(s Span, marks []uint32) int {
	words := m.words
	for base := s.Start &^ 31; base < s.End; base += 64 {
		for set := m.idWindow(base, s); set != 0; set &= set - 1 {
			if at := base + bits.TrailingZeros64(set); marks[words[at]] != 0 {
				return at
			}
		}
	}
	return 0
}

// Operand is one operand of an instruction.
type Operand struct {
	// Kind is the operand's kind: "Id", "ResultType", "Result", "Literal",
	// "String", "Number", "ExtInst", "SpecConstantOp" or the name of an enum.
	Kind string
	// Words are the words that it takes in the module.
	Words Span
}

// Operands splits the instruction at an offset into its operands.
func (m *Module) Operands(offset int) []Operand {
	var operands []Operand
	// Parse has walked this instruction already, so this cannot fail.
	_ = grammar.Walk(m.At(offset), m.context(m.At(offset)), func(kind grammar.Kind, at, n int) {
		operands = append(operands, Operand{kind.String(), Span{offset + at, offset + at + n}})
	})
	return operands
}

// context finds what the walker needs to know about in from earlier instructions.
func (m *Module) context(in Inst) grammar.Context {
	switch in.Op() {
	case OpSwitch:
		if selector := m.Def(m.Def(in.ID(1)).Type()); selector.Op() == OpTypeInt && selector[2] > 32 {
			return grammar.Context{CaseWords: 2}
		}
	case OpExtInst, OpExtInstWithForwardRefsKHR:
		if set := m.Def(in.ID(3)); set.Op() == OpExtInstImport {
			name, _ := set.Text(2)
			return grammar.Context{Set: grammar.Set(name)}
		}
	}
	return grammar.Context{}
}
