package glsl

import (
	"cmp"
	"slices"

	"github.com/sinter/sinter/spirv"
)

// piece is a run of main's instructions that becomes a function's body.
type piece struct {
	spirv.Span
	// block is the label of the block that the piece starts in the middle of.
	block spirv.ID
	// variable is the global that an initialiser's last instruction sets.
	variable spirv.ID
	// function and entry are the ids of the function and of its first block.
	function, entry spirv.ID
}

// splitMain separates what glslang has put into main: first the initialisers of
// the globals, then those of the stand-ins, then main's own code.
func (e *editor) splitMain() (initializers []piece, own piece) {
	m := e.m
	body := spirv.Span{Start: e.main.Start, End: e.main.End - 1}
	var block spirv.ID
	var prologue spirv.Span
	for at, in := range m.Insts(body) {
		if in.Op() == spirv.OpLabel && block == 0 {
			block, prologue.Start = in.Result(), at+len(in)
		}
		if in.Op() == spirv.OpStore && e.isStandIn(in.ID(1)) {
			prologue.End = cmp.Or(prologue.End, at)
			own.Span = spirv.Span{Start: at + len(in), End: body.End}
		}
	}
	initializers, own.block = e.splitPrologue(prologue, block)
	return e.foldConstants(initializers), own
}

// splitPrologue cuts after each store to a global that is outside any branch and
// that leaves no value for later code. It also returns the block that it ends in.
func (e *editor) splitPrologue(prologue spirv.Span, block spirv.ID) (pieces []piece, last spirv.ID) {
	m := e.m
	lastUse := map[spirv.ID]int{}
	for at := range m.IDs(prologue) {
		id := spirv.ID(m.Words()[at])
		if def := m.Offset(id); def >= prologue.Start && def < prologue.End && m.At(def).Op() != spirv.OpLabel {
			lastUse[id] = at
		}
	}
	var merge spirv.ID // where the outermost open branch ends
	needed := 0        // up to where a value of the current piece is used
	current := piece{Span: prologue, block: block}
	for at, in := range m.Insts(prologue) {
		end := at + len(in)
		switch op := in.Op(); {
		case op == spirv.OpVariable:
			continue
		case op == spirv.OpLabel:
			if block = in.Result(); block == merge {
				merge = 0
			}
		case (op == spirv.OpSelectionMerge || op == spirv.OpLoopMerge) && merge == 0:
			merge = in.ID(1)
		}
		for i := range m.IDs(spirv.Span{Start: at, End: end}) {
			needed = max(needed, lastUse[spirv.ID(m.Words()[i])])
		}
		if in.Op() == spirv.OpStore && merge == 0 && needed < end {
			if variable := e.privateBehind(in.ID(1)); variable != 0 {
				current.End, current.variable = end, variable
				pieces = append(pieces, current)
				current = piece{Span: spirv.Span{Start: end, End: prologue.End}, block: block}
			}
		}
	}
	if len(e.work(current)) > 0 {
		pieces = append(pieces, current)
	}
	return pieces, block
}

// privateBehind returns the Private variable that a pointer leads into, or 0.
func (e *editor) privateBehind(pointer spirv.ID) spirv.ID {
	def := e.m.Def(pointer)
	for def.Op() == spirv.OpAccessChain {
		def = e.m.Def(def.ID(3))
	}
	if def.Op() == spirv.OpVariable && spirv.StorageClass(def[3]) == spirv.StorageClassPrivate {
		return def.Result()
	}
	return 0
}

// work returns the instructions of p that do something.
func (e *editor) work(p piece) (list []spirv.Inst) {
	for _, in := range e.m.Insts(p.Span) {
		if op := in.Op(); op != spirv.OpVariable && op != spirv.OpLine && op != spirv.OpNoLine {
			list = append(list, in)
		}
	}
	return list
}

// foldConstants makes each piece that only stores a constant the initial value
// of its variable, unless earlier code could tell, and returns the other pieces.
func (e *editor) foldConstants(pieces []piece) []piece {
	touched := make([]bool, e.m.Bound())
	return slices.DeleteFunc(pieces, func(p piece) bool {
		work := e.work(p)
		if store := work[0]; len(work) == 1 && store.ID(1) == p.variable && !touched[p.variable] && len(e.m.Def(p.variable)) == 4 {
			e.initial[p.variable], touched[p.variable] = store.ID(2), true
			return true
		}
		for todo := []spirv.Span{p.Span}; len(todo) > 0; todo = todo[1:] {
			for at := range e.m.IDs(todo[0]) {
				id := spirv.ID(e.m.Words()[at])
				if callee, ok := e.spans[id]; ok && !touched[id] {
					todo = append(todo, callee)
				}
				touched[id] = true
			}
		}
		return false
	})
}

// appendPiece writes p as a function of main's type, with the local variables
// that it uses.
func (e *editor) appendPiece(words []uint32, p piece) []uint32 {
	m, head := e.m, e.m.At(e.main.Start)
	words = spirv.AppendInst(words, spirv.OpFunction, head[1], uint32(p.function), head[3], head[4])
	words = spirv.AppendInst(words, spirv.OpLabel, uint32(p.entry))
	for at, in := range m.Insts(p.Span) {
		if in.Op() == spirv.OpVariable {
			continue
		}
		for i := range m.IDs(spirv.Span{Start: at, End: at + len(in)}) {
			id := spirv.ID(m.Words()[i])
			if def := m.Offset(id); def > e.main.Start && def < e.main.End && !e.live[id] && m.At(def).Op() == spirv.OpVariable {
				e.live[id] = true
				words = e.appendLive(words, def)
			}
		}
	}
	for at, in := range m.Insts(p.Span) {
		if in.Op() == spirv.OpVariable {
			continue
		}
		start := len(words)
		words = e.appendLive(words, at)
		if in.Op() == spirv.OpPhi {
			for i := start + 4; i < len(words); i += 2 {
				if spirv.ID(words[i]) == p.block {
					words[i] = uint32(p.entry)
				}
			}
		}
	}
	if p.End != e.main.End-1 {
		words = spirv.AppendInst(words, spirv.OpReturn)
	}
	return spirv.AppendInst(words, spirv.OpFunctionEnd)
}
