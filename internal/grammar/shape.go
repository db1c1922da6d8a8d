package grammar

// Shape is an instruction's operand list boiled down so that most
// instructions are checked without walking it.
type Shape struct {
	// IDs has bit i set when word i, one of the first Fixed, is an id.
	IDs uint32
	// Fixed counts the opcode word and the leading one-word operands that are
	// always present. It is 0 for an unknown opcode.
	Fixed uint8
	// Result is the index of the result id's word, or 0. A result at 2 has its
	// type at 1.
	Result uint8
	// Tail says what follows the fixed words.
	Tail Tail
	// Place is the section that the instruction belongs in.
	Place Place
}

// Tail says what follows an instruction's fixed words.
type Tail uint8

// The tails.
const (
	TailNone       Tail = iota
	TailIDs             // any number of ids
	TailLiterals        // any number of literals
	TailOptional        // nothing, or operands that must be walked
	TailNumber          // one literal number
	TailString          // one string
	TailDecoration      // a decoration and its literals
	TailExtInst         // an extended instruction's number and operands
	TailCases           // an OpSwitch's literals and labels
	TailMask            // a mask, and the operands that its bits bring
	TailWalk            // operands that must be walked
)

// Place is a section of a module, in the order that the specification lays
// them out, or one of the two places that span sections.
type Place uint8

// The places.
const (
	Capabilities Place = iota
	Extensions
	Imports
	MemoryModel
	EntryPoints
	ExecutionModes
	Sources
	Names
	Processes
	Annotations
	Globals
	Functions
	GlobalsOrFunctions
	FunctionBoundary
)

// ShapeOf returns an opcode's shape.
func ShapeOf(opcode uint16) *Shape {
	if int(opcode) < len(shapes) {
		return &shapes[opcode]
	}
	return &unknownShape
}

var unknownShape Shape
