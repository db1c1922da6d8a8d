package writer

import "slices"

// Function is a function in the making. One without a first block is a declaration.
type Function struct {
	writer *Writer
	id     uint32
	entry  uint32   // the first block's label, or 0
	head   []uint32 // up to the body: the parameters, the first label and the local variables
	body   []uint32
	last   uint16 // the opcode that the body ends with
}

// Function starts a function of a type. Its parameters must be added before anything else.
func (w *Writer) Function(result, typ uint32) *Function {
	n := len(w.functions)
	w.functions = slices.Grow(w.functions, 1)[:n+1]
	if w.functions[n] == nil {
		w.functions[n] = new(Function)
	}
	f := w.functions[n]
	f.writer = w
	f.id, f.entry, f.last = w.NewID(), 0, 0
	f.head = f.head[:0]
	f.body = f.body[:0]
	f.addToHead(opFunction, result, f.id, 0, typ)
	return f
}

func (f *Function) addToHead(opcode uint16, operands ...uint32) {
	fill(f.writer.Extend(&f.head, opcode, len(operands)), operands)
}

// ID returns the function's id.
func (f *Function) ID() uint32 { return f.id }

// Parameter adds a parameter of a type.
func (f *Function) Parameter(typ uint32) uint32 {
	id := f.writer.NewID()
	f.addToHead(opFunctionParameter, typ, id)
	return id
}

// Entry returns the label of the first block, which it opens if need be.
func (f *Function) Entry() uint32 {
	if f.entry == 0 {
		f.entry = f.writer.NewID()
		f.addToHead(opLabel, f.entry)
	}
	return f.entry
}

// Local declares a variable of a pointer type. An initial value of 0 is none.
func (f *Function) Local(pointer, initial uint32) uint32 {
	const class = 7 // Function
	f.Entry()
	id := f.writer.NewID()
	if initial == 0 {
		f.addToHead(opVariable, pointer, id, class)
	} else {
		f.addToHead(opVariable, pointer, id, class, initial)
	}
	return id
}

// Extend appends an instruction, and returns its operands for the caller to fill.
func (f *Function) Extend(opcode uint16, operands int) []uint32 {
	f.last = opcode
	start := len(f.body)
	end := start + 1 + operands
	// This repeats Writer.Extend, to spare each instruction a second call.
	if end > cap(f.body) || operands > maxOperands || start == 0 {
		f.Entry()
		return f.writer.Extend(&f.body, opcode, operands)
	}
	f.body = f.body[:end]
	out := f.body[start:]
	out[0] = uint32(operands+1)<<16 | uint32(opcode)
	return out[1:]
}

// Value appends an instruction with a new result of a type, and returns the result.
func (f *Function) Value(opcode uint16, typ uint32, operands []uint32) uint32 {
	// Most of a module is written here. With room for any short instruction, one check covers all its words.
	const room = 16
	start := len(f.body)
	if start == 0 || cap(f.body)-start < room || len(operands) > room-3 {
		return f.valueSlowly(opcode, typ, operands)
	}
	id := f.writer.NewID()
	out := (*[room]uint32)(f.body[start : start+room])
	out[0] = uint32(len(operands)+3)<<16 | uint32(opcode)
	out[1] = typ
	out[2] = id
	for i, word := range operands {
		out[(3+i)%room] = word
	}
	f.body = f.body[:start+3+len(operands)]
	f.last = opcode
	return id
}

func (f *Function) valueSlowly(opcode uint16, typ uint32, operands []uint32) uint32 {
	out := f.Extend(opcode, 2+len(operands))
	out[0] = typ
	out[1] = f.writer.NewID()
	fill(out[2:], operands)
	return out[1]
}

// Last returns the opcode of the last instruction, or 0.
func (f *Function) Last() uint16 { return f.last }

// Body returns the instructions so far, which the caller may change in place.
func (f *Function) Body() []uint32 { return f.body }

// Size returns the number of words in the streams and the functions.
func (w *Writer) Size() int {
	size := 0
	for i := range w.streams {
		size += len(w.streams[i])
	}
	for _, f := range w.functions {
		size += len(f.head) + len(f.body) + 1
	}
	return size
}

// AppendDeclarations appends the functions that have no body, which come first in a module.
func (w *Writer) AppendDeclarations(words []uint32) []uint32 { return w.appendFunctions(words, false) }

// AppendDefinitions appends the functions that have a body.
func (w *Writer) AppendDefinitions(words []uint32) []uint32 { return w.appendFunctions(words, true) }

func (w *Writer) appendFunctions(words []uint32, withBody bool) []uint32 {
	for _, f := range w.functions {
		if withBody == (f.entry != 0) {
			words = append(words, f.head...)
			words = append(words, f.body...)
			words = append(words, 1<<16|opFunctionEnd)
		}
	}
	return words
}
