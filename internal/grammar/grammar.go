// Package grammar holds the SPIR-V grammar as data, and the one walker that
// splits an instruction into operands with it.
package grammar

import (
	"sort"
	"strings"
)

//go:generate go run ./gen -headers $SINTER_TOOLS/include/spirv/unified1 -tables tables_gen.go -enums ../../spirv/enums_gen.go

// Kind is a kind of operand: an id, a literal, a pair, or one of the enums.
type Kind uint8

// The kinds that are not enums. The generated kinds follow them.
const (
	KindID Kind = iota
	KindResultType
	KindResult
	KindLiteral
	KindString
	KindNumber // as wide as the instruction's type
	KindExtInst
	KindSpecOp
	KindPairLiteralID
	KindPairIDLiteral
	KindPairIDID
	firstEnum
)

// IsID reports whether operands of this kind are ids.
func (k Kind) IsID() bool { return k <= KindResult }

// IsEnum reports whether operands of this kind are enumerants or masks of them.
func (k Kind) IsEnum() bool { return k >= firstEnum }

// IsMask reports whether operands of this kind are sets of one-bit enumerants.
func (k Kind) IsMask() bool { return k.IsEnum() && enums[k-firstEnum].mask }

func (k Kind) String() string {
	if k.IsEnum() {
		return enums[k-firstEnum].name
	}
	return [...]string{"Id", "ResultType", "Result", "Literal", "String", "Number", "ExtInst", "SpecConstantOp", "Pair", "Pair", "Pair"}[k]
}

// Enumerants lists an enum's values in rising order.
func (k Kind) Enumerants() []Entry { return enums[k-firstEnum].entries }

// Enumerant returns the entry for a value of an enum, or nil.
func (k Kind) Enumerant(value uint32) *Entry { return find(k.Enumerants(), value) }

// Count says how often an operand appears.
type Count uint8

// The counts.
const (
	One Count = iota
	Optional
	Any
)

// Operand is one position in an instruction, or one parameter of an enumerant.
type Operand struct {
	Kind  Kind
	Count Count
}

// Never is the Version of something that only an extension provides.
const Never = 0xffffffff

// Entry describes an instruction or an enumerant. It holds runs of shared tables
// and no pointers, so that the garbage collector never scans the thousands of them.
type Entry struct {
	Value uint32
	// Version is the first core version that has it.
	Version                                  uint32
	name, operands, capabilities, extensions run
}

type run struct{ start, end uint32 }

// Name returns the name that the specification gives it.
func (e *Entry) Name() string { return allNames[e.name.start:e.name.end] }

// Operands lists an instruction's operands or an enumerant's parameters.
func (e *Entry) Operands() []Operand { return allOperands[e.operands.start:e.operands.end] }

// Capabilities lists those that enable it; any one will do. For a capability
// they are instead the ones that it implies.
func (e *Entry) Capabilities() []uint32 {
	return allCapabilities[e.capabilities.start:e.capabilities.end]
}

// Extensions lists those that provide it below Version; any one will do.
func (e *Entry) Extensions() []string { return allExtensions[e.extensions.start:e.extensions.end] }

type enum struct {
	name    string
	mask    bool
	entries []Entry
}

func find(entries []Entry, value uint32) *Entry {
	if value < uint32(len(entries)) && entries[value].Value == value {
		return &entries[value]
	}
	// Values rise, so none lies beyond its own index.
	i := sort.Search(int(min(uint32(len(entries)), value)), func(i int) bool { return entries[i].Value >= value })
	if i == len(entries) || entries[i].Value != value {
		return nil
	}
	return &entries[i]
}

// Instructions lists the core instructions in rising order of opcode.
func Instructions() []Entry { return instructions[:] }

// Instruction returns the entry for an opcode, or nil.
func Instruction(opcode uint16) *Entry { return find(instructions[:], uint32(opcode)) }

// ExtSet is an extended instruction set.
type ExtSet struct {
	Name string
	// OnlyIDs is set when no instruction of the set takes a literal.
	OnlyIDs bool
	entries []Entry
}

var nonSemantic = ExtSet{Name: "NonSemantic", OnlyIDs: true}

// Set returns the extended instruction set that is imported under name, or nil.
func Set(name string) *ExtSet {
	for i := range extSets {
		if extSets[i].Name == name {
			return &extSets[i]
		}
	}
	if strings.HasPrefix(name, "NonSemantic.") { // SPV_KHR_non_semantic_info allows only ids
		return &nonSemantic
	}
	return nil
}

// Instruction returns the set's entry for a number, or nil.
func (s *ExtSet) Instruction(number uint32) *Entry { return find(s.entries, number) }
