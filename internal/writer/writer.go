// Package writer is the core that spirv.Builder and spv.Editor share: ids, a
// stream of words for each section, interning, and functions. It allocates only
// to grow, and keeps its memory from one module to the next.
//
// The package works on raw words, because package spirv imports it.
package writer

import (
	"fmt"

	"github.com/sinter/sinter/internal/grammar"
	"github.com/sinter/sinter/internal/needs"
)

// The opcodes that the writer itself must know.
const (
	opExtension          = 10
	opEntryPoint         = 15
	opCapability         = 17
	opFunction           = 54
	opFunctionParameter  = 55
	opFunctionEnd        = 56
	opVariable           = 59
	opLabel              = 248
	opUntypedVariableKHR = 4418
)

const sections = grammar.Functions + 1

// Writer holds a module in the making. It has no exported field, so that
// spirv.Builder can be this type under another name.
type Writer struct {
	version uint32
	bound   uint32
	streams [sections][]uint32
	table   table
	quick   [QuickSlots]uint32
	scratch []uint32
	err     error
	// isTrusted lasts from one module to the next.
	isTrusted bool

	functions []*Function // those beyond its length are kept for their memory
	variables []variable

	// These are used while the module is put together.
	marks           []mark
	unlisted        int // how many variables are marked toList
	queue           []*Function
	entryPoints     []uint32
	preamble        []uint32 // the capabilities, and then some words of extensions
	addedExtensions int
	needs           needs.Finder
}

// variable is a global variable.
type variable struct{ id, class uint32 }

// Reset starts an empty module whose first new id is bound.
func (w *Writer) Reset(version, bound uint32) {
	w.version = version
	w.bound = bound
	for i := range w.streams {
		w.streams[i] = w.streams[i][:0]
	}
	w.table.reset()
	clear(w.quick[:])
	w.err = nil
	w.functions = w.functions[:0]
	w.variables = w.variables[:0]
}

// Trust spares the modules that are built from now on the checks of spirv.Parse.
// It is for a generator whose tests, fuzzing included, apply those to all that it
// writes. Such a module must have a function, define each id that it reserves,
// use no decoration group, and import only sets whose operands are all ids.
func (w *Writer) Trust() { w.isTrusted = true }

// IsTrusted reports whether [Writer.Trust] has been called.
func (w *Writer) IsTrusted() bool { return w.isTrusted }

// Version returns the module's version.
func (w *Writer) Version() uint32 { return w.version }

// Bound returns the next new id.
func (w *Writer) Bound() uint32 { return w.bound }

// Err returns the first mistake that was made in writing.
func (w *Writer) Err() error { return w.err }

// NewID reserves an id.
func (w *Writer) NewID() uint32 {
	w.bound++
	return w.bound - 1
}

// QuickSlots is how many ids a caller can remember with [Writer.Quick].
const QuickSlots = 96

// Quick returns a place for a much-used id, which is 0 in each new module.
func (w *Writer) Quick(slot int) *uint32 { return &w.quick[slot] }

// Operands joins words in memory that the next call of it or of Text takes back.
func (w *Writer) Operands(tail []uint32, head ...uint32) []uint32 {
	w.scratch = append(w.scratch[:0], head...)
	w.scratch = append(w.scratch, tail...)
	return w.scratch
}

// Text is Operands for some words followed by a string.
func (w *Writer) Text(text string, head ...uint32) []uint32 {
	w.scratch = grammar.AppendText(append(w.scratch[:0], head...), text)
	return w.scratch
}

// Stream returns what has been written to a section. That of the functions
// holds only what was emitted to it directly, which follows every [Function].
func (w *Writer) Stream(section grammar.Place) []uint32 { return w.streams[section] }

// Append adds whole instructions to a section as they are.
func (w *Writer) Append(section grammar.Place, words []uint32) {
	w.streams[section] = append(w.streams[section], words...)
}

// Clear empties a section that holds nothing interned.
func (w *Writer) Clear(section grammar.Place) { w.streams[section] = w.streams[section][:0] }

// Emit appends an instruction to a section.
func (w *Writer) Emit(section grammar.Place, opcode uint16, operands []uint32) {
	fill(w.Extend(&w.streams[section], opcode, len(operands)), operands)
	if (opcode == opVariable || opcode == opUntypedVariableKHR) && len(operands) > 2 {
		w.variables = append(w.variables, variable{id: operands[1], class: operands[2]})
	}
}

// Define is Emit for operands that leave out the result. It returns the new
// result, or 0 if the instruction has none.
func (w *Writer) Define(section grammar.Place, opcode uint16, operands []uint32) uint32 {
	at := int(grammar.ShapeOf(opcode).Result) - 1
	if at < 0 || at > len(operands) {
		w.Emit(section, opcode, operands)
		return 0
	}
	id := w.NewID()
	out := w.Extend(&w.streams[section], opcode, len(operands)+1)
	fill(out[1:], operands)
	if at == 1 {
		out[0] = operands[0] // the type comes before the result
	}
	out[at] = id
	return id
}

// EmitText is Emit for some words followed by a string.
func (w *Writer) EmitText(section grammar.Place, opcode uint16, text string, head ...uint32) {
	text = grammar.CutText(text)
	out := w.Extend(&w.streams[section], opcode, len(head)+grammar.TextWords(text))
	fill(out, head)
	grammar.PutText(out[len(head):], text)
}

// fill is copy for the few words of an instruction, for which a loop is quicker than a call.
func fill(words, from []uint32) {
	words = words[:len(from)]
	for i, word := range from { //nolint:staticcheck // see above
		words[i] = word
	}
}

// maxOperands is the most words that an instruction can have after its opcode.
const maxOperands = 0xffff - 1

// Extend appends an instruction to a stream, and returns its operands for the caller to fill.
func (w *Writer) Extend(stream *[]uint32, opcode uint16, operands int) []uint32 {
	start := len(*stream)
	end := start + 1 + operands
	if end > cap(*stream) || operands > maxOperands {
		return w.extendSlowly(stream, opcode, operands)
	}
	*stream = (*stream)[:end]
	out := (*stream)[start:]
	out[0] = uint32(operands+1)<<16 | uint32(opcode)
	return out[1:]
}

func (w *Writer) extendSlowly(stream *[]uint32, opcode uint16, operands int) []uint32 {
	if operands > maxOperands {
		w.refuse(opcode, operands)
		return make([]uint32, operands)
	}
	const leastCapacity = 64
	grown := make([]uint32, len(*stream), max(2*cap(*stream)+1+operands, leastCapacity))
	copy(grown, *stream)
	*stream = grown
	return w.Extend(stream, opcode, operands)
}

func (w *Writer) refuse(opcode uint16, operands int) {
	if w.err != nil {
		return
	}
	name := "an instruction"
	if e := grammar.Instruction(opcode); e != nil {
		name = e.Name()
	}
	w.err = fmt.Errorf("%s has %d operand words; an instruction holds at most %d", name, operands, maxOperands)
}
