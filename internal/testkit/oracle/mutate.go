package oracle

import (
	"encoding/binary"
	"slices"

	"github.com/sinter/sinter/internal/grammar"
	"github.com/sinter/sinter/spirv"
)

// Mutate applies edits, which a fuzzer chooses, to a module. Random bytes seldom
// get past the parser; these edits mostly do, and leave the module well formed
// but invalid. It returns nil if the result does not parse.
func Mutate(m *spirv.Module, edits []byte) *spirv.Module {
	words := slices.Clone(m.Words())
	var starts []int
	var results []uint32
	for at, in := range m.Insts(m.All()) {
		starts = append(starts, at)
		if id := in.Result(); id != 0 {
			results = append(results, uint32(id))
		}
	}
	const editBytes = 5
	for ; len(edits) >= editBytes; edits = edits[editBytes:] {
		at := starts[int(binary.LittleEndian.Uint16(edits))%len(starts)]
		in, value := m.At(at), int(binary.LittleEndian.Uint16(edits[3:]))
		word := int(edits[2]) % len(in)
		shape := grammar.ShapeOf(uint16(in.Op()))
		switch {
		case word == 0 || word == int(shape.Result): // another opcode with the same operands
			for i := range 400 {
				if op := uint16((value + i) % 400); *grammar.ShapeOf(op) == *shape {
					words[at] = words[at]&^0xffff | uint32(op)
					break
				}
			}
		case m.IsID(at + word):
			words[at+word] = results[value%len(results)]
		case value < 1<<15:
			words[at+word] = uint32(value % 64)
		default:
			words[at+word] = uint32(int16(value)) >> (value % 32)
		}
	}
	mutant, _ := spirv.FromWords(m.Name(), words)
	return mutant
}
