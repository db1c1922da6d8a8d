// Package tokens decodes the instructions of a Shader Model 4 or 5 program.
//
// It checks their form: lengths, and that each has its operands. Whether they make
// sense is for their reader to say.
package tokens

import (
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/sinter/sinter/dxbc/internal/container"
)

// Stage is the kind of a program.
type Stage uint16

// The stages.
const (
	Pixel Stage = iota
	Vertex
	Geometry
	Hull
	Domain
	Compute
	Library Stage = 0xfff0
)

// Instruction is a declaration or an operation.
type Instruction struct {
	Opcode Opcode
	// TexelOffset is what a sampling instruction adds to its coordinates.
	TexelOffset [3]int8
	// Token is the first word, whose bits 11 to 23 depend on the opcode.
	Token uint32
	// Operands has the length that the opcode's [Shape] says.
	Operands []Operand
	// Rest is the words after those.
	Rest []uint32
	// Offset is its place in the file.
	Offset int
}

// Bits returns a field of the first word.
func (in *Instruction) Bits(first, count int) uint32 { return in.Token >> first & (1<<count - 1) }

// Program is a decoded program. Decoding into a used one reuses its memory.
type Program struct {
	Stage Stage
	// Version is 0x40, 0x41, 0x50 or 0x51.
	Version      uint8
	Instructions []Instruction
	// Relatives holds the operands that are in subscripts, after an unused first.
	Relatives []Operand

	words    []uint32
	operands []Operand
}

// maxIndexDepth is above the one level of subscripts in subscripts that Direct3D allows.
const maxIndexDepth = 4

// Decode reads a code chunk. The program keeps no reference to it.
func (p *Program) Decode(code container.Chunk) error {
	fail := func(word int, format string, args ...any) error {
		return &container.Error{Offset: code.Offset + 4*word, Reason: fmt.Sprintf(format, args...)}
	}
	if len(code.Data) < 8 {
		return fail(0, "the program is cut off")
	}
	header := binary.LittleEndian.Uint32(code.Data)
	length := int(binary.LittleEndian.Uint32(code.Data[4:]))
	p.Stage = Stage(header >> 16)
	p.Version = uint8(header)
	switch {
	case length < 2 || length > len(code.Data)/4:
		return fail(1, "the program says that it has %d words, and its chunk has %d", length, len(code.Data)/4)
	case p.Stage > Compute && p.Stage != Library:
		return fail(0, "unknown kind of program %d", p.Stage)
	case p.Version&^0x11 != 0x40:
		return fail(0, "Shader Model %d.%d is not one from 4.0 to 5.1", p.Version>>4, p.Version&0xf)
	}
	p.words = slices.Grow(p.words[:0], length)[:length]
	for i := range p.words {
		p.words[i] = binary.LittleEndian.Uint32(code.Data[4*i:])
	}
	p.Instructions = p.Instructions[:0]
	p.Relatives = append(p.Relatives[:0], Operand{})
	p.operands = p.operands[:0]

	for at := 2; at < length; {
		token := p.words[at]
		op := Opcode(token & 0x7ff)
		size := int(token >> 24 & 0x7f)
		switch {
		case op >= OpcodeCount || Shapes[op].Name == "":
			return fail(at, "unknown %v", op)
		case op == Fcall || op >= DclFunctionBody && op <= DclInterface:
			return fail(at, "%v: class linkage is not supported", op)
		case op == Customdata && at+1 < length:
			size = max(int(p.words[at+1]), 2)
		}
		if size == 0 || size > length-at {
			return fail(at, "%v has %d words, and %d are left", op, size, length-at)
		}
		p.Instructions = append(p.Instructions, Instruction{Opcode: op, Token: token, Offset: code.Offset + 4*at})
		d := decoder{program: p, words: p.words[at+1 : at+size]}
		d.instruction(&p.Instructions[len(p.Instructions)-1])
		if d.fault != "" {
			return fail(at, "%v %s", op, d.fault)
		}
		at += size
	}
	return nil
}

// decoder reads the rest of one instruction. After a fault it returns zeros.
type decoder struct {
	program *Program
	words   []uint32
	at      int
	fault   string
}

func (d *decoder) next() uint32 {
	if d.at >= len(d.words) {
		d.fault = "ends inside its operands"
		return 0
	}
	d.at++
	return d.words[d.at-1]
}

func isExtended(token uint32) bool { return token>>31 != 0 }

func (d *decoder) instruction(in *Instruction) {
	for token := in.Token; isExtended(token) && in.Opcode != Customdata; {
		token = d.next()
		const sampleControls = 1
		if token&0x3f == sampleControls {
			in.TexelOffset = [3]int8{int8(token>>5) >> 4, int8(token>>9) >> 4, int8(token>>13) >> 4}
		}
	}
	p := d.program
	shape := &Shapes[in.Opcode]
	count := int(shape.Destinations + shape.Sources)
	if len(p.operands)+count > cap(p.operands) {
		// Earlier instructions keep the old array.
		p.operands = make([]Operand, 0, max(2*cap(p.operands), 256))
	}
	start := len(p.operands)
	p.operands = p.operands[:start+count]
	in.Operands = p.operands[start:]
	for i := range in.Operands {
		d.operand(&in.Operands[i], 0)
	}
	in.Rest = d.words[d.at:]
}

func (d *decoder) operand(o *Operand, depth int) {
	token := d.next()
	*o = Operand{File: File(token >> 12), Dimensions: uint8(token >> 20 & 3), Mask: 1}
	const hasFour = 2
	if token&3 == hasFour {
		d.selection(o, token)
	}
	for extension := token; isExtended(extension); {
		extension = d.next()
		o.Negate = extension>>6&1 != 0
		o.Absolute = extension>>7&1 != 0
		o.Scatters = extension>>17&1 != 0
	}
	if o.File == Immediate32 || o.File == Immediate64 {
		d.immediate(o, token&3 == hasFour)
		return
	}
	for i := range o.Dimensions {
		o.Indices[i] = d.index(token>>(22+3*i)&7, depth)
	}
}

func (d *decoder) selection(o *Operand, token uint32) {
	const byMask, bySwizzle = 0, 1
	o.Mask = 0xf
	switch token >> 2 & 3 {
	case byMask:
		o.Mask = uint8(token >> 4 & 0xf)
		o.Swizzle = Identity
	case bySwizzle:
		o.Swizzle = uint8(token >> 4)
	default:
		o.Mask = 1 << (token >> 4 & 3)
		o.Swizzle = uint8(token>>4&3) * 0b01_01_01_01
	}
}

func (d *decoder) immediate(o *Operand, hasFour bool) {
	count := 1
	switch {
	case hasFour:
		count = 4
		o.Swizzle = Identity
	case o.File == Immediate64:
		count = 2
		o.Swizzle = 0b01_00_01_00
	}
	for i := range count {
		o.Words[i] = d.next()
	}
}

func (d *decoder) index(form uint32, depth int) (index Index) {
	const immediate, relative, both = 0, 2, 3
	if form != immediate && form != relative && form != both {
		d.fault = "has a 64-bit subscript"
		return index
	}
	if form != relative {
		index.Offset = d.next()
	}
	if form == immediate {
		return index
	}
	if depth == maxIndexDepth {
		d.fault = "has subscripts nested too deeply"
		return index
	}
	var inner Operand
	d.operand(&inner, depth+1)
	index.Relative = uint32(len(d.program.Relatives))
	d.program.Relatives = append(d.program.Relatives, inner)
	return index
}
