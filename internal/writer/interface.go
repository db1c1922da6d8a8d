package writer

import (
	"slices"

	"github.com/sinter/sinter/internal/grammar"
)

// mark says what an id is to the entry point whose variables are being listed.
type mark uint32

const (
	unmarked mark = iota
	settled       // reached already, or a variable that this version leaves out
	toList        // a variable that belongs in the list, if it is used
	toVisit       // plus its index: a function that has not been reached
)

// listVariables writes the entry points again, each with the variables that its code uses.
func (w *Writer) listVariables() {
	w.entryPoints = w.entryPoints[:0]
	for rest := w.streams[grammar.EntryPoints]; len(rest) > 0; {
		in := rest[:rest[0]>>16]
		rest = rest[len(in):]
		if uint16(in[0]) != opEntryPoint || len(in) < 4 {
			w.entryPoints = append(w.entryPoints, in...)
			continue
		}
		w.markGlobals()
		list := 3 + grammar.StringWords(in[3:])
		w.scratch = append(w.scratch[:0], in[1:list]...)
		for _, id := range in[list:] {
			if int(id) >= len(w.marks) || w.marks[id] == unmarked {
				w.scratch = append(w.scratch, id) // a mistake, which must not be hidden
			}
			w.reach(id)
		}
		w.reach(in[2])
		for i := 0; i < len(w.queue) && w.unlisted > 0; i++ {
			w.reachFrom(w.queue[i].body)
		}
		copy(w.Extend(&w.entryPoints, opEntryPoint, len(w.scratch)), w.scratch)
	}
}

func (w *Writer) markGlobals() {
	const version1_4, input, output = 0x10400, 1, 3
	w.queue = w.queue[:0]
	w.unlisted = 0
	w.marks = slices.Grow(w.marks[:0], int(w.bound)+1)[:w.bound+1]
	clear(w.marks)
	for _, v := range w.variables {
		switch {
		case v.id >= w.bound:
		case w.version >= version1_4, v.class == input, v.class == output:
			w.marks[v.id] = toList
			w.unlisted++
		default:
			w.marks[v.id] = settled
		}
	}
	for i, f := range w.functions {
		w.marks[f.id] = toVisit + mark(i)
	}
}

// reach lists a variable or queues a function, the first time that it is used.
func (w *Writer) reach(id uint32) {
	if int(id) < len(w.marks) && w.marks[id] >= toList {
		w.take(id)
	}
}

func (w *Writer) take(id uint32) {
	if w.marks[id] == toList {
		w.scratch = append(w.scratch, id)
		w.unlisted--
	} else {
		w.queue = append(w.queue, w.functions[w.marks[id]-toVisit])
	}
	w.marks[id] = settled
}

// reachFrom reaches the variables and functions that some code names. It reads
// every word, which is quicker than telling ids from literals, and looks at an
// instruction only when one of its words could be an id that is still wanted.
func (w *Writer) reachFrom(code []uint32) {
	marks := w.marks
	last := uint32(len(marks) - 1) // which no id has
	start := 0                     // of an instruction at or before the word
	for at, word := range code {
		if marks[min(word, last)] < toList {
			continue
		}
		for start+int(code[start]>>16) <= at {
			start += int(code[start] >> 16)
		}
		if mayBePointerOrCallee(code[start], at-start) {
			w.take(word)
		}
	}
}

// mayBePointerOrCallee reports whether a word of an instruction is an id. It
// leaves out those that follow a literal, such as labels and image operands,
// which never name a variable or a function.
func mayBePointerOrCallee(opcodeWord uint32, i int) bool {
	shape := grammar.ShapeOf(uint16(opcodeWord))
	if i < int(shape.Fixed) {
		return shape.IDs>>i&1 != 0
	}
	return shape.Tail == grammar.TailIDs || shape.Tail == grammar.TailExtInst && i > int(shape.Fixed)
}
