// Package tokens decodes the instructions of a Shader Model 4 or 5 program.
//
// It checks their form: lengths, and that each has its operands. Whether they make
// sense is for their reader to say.
package tokens

import (
	"encoding/binary"
	"fmt"
	"slices"
	"unsafe"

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

// Instruction is a declaration or an operation. Reading into a used one reuses its memory.
type Instruction struct {
	Opcode Opcode
	// TexelOffset is what a sampling instruction adds to its coordinates.
	TexelOffset [3]int8
	// Token is the first word, whose bits 11 to 23 depend on the opcode.
	Token uint32
	// Operands has the length that the opcode's [Shape] says.
	Operands []Operand
	// Relatives holds the operands that are in subscripts.
	Relatives []Operand
	// Offset is its place in the file.
	Offset int

	restStart, end int
}

// mostOperands is the most that any opcode has.
const mostOperands = 8

// Bits returns a field of the first word.
func (in *Instruction) Bits(first, count int) uint32 { return in.Token >> first & (1<<count - 1) }

// Program is a list of instructions, each of which is decoded when it is asked for.
// Opening a used one reuses its memory.
type Program struct {
	Stage Stage
	// Version is 0x40, 0x41, 0x50 or 0x51.
	Version uint8

	words []uint32
	// starts holds the first word of each instruction, and then the program's end.
	starts []uint32
	offset int // in the file
}

// Len counts the instructions.
func (p *Program) Len() int { return len(p.starts) - 1 }

// Opcode returns that of an instruction, without decoding it.
func (p *Program) Opcode(position int) Opcode { return opcodeOf(p.words[p.starts[position]]) }

// Rest returns the words after an instruction's operands.
func (p *Program) Rest(in *Instruction) []uint32 { return p.words[in.restStart:in.end] }

func opcodeOf(token uint32) Opcode { return Opcode(token & 0x7ff) }

func (p *Program) errorAt(word int, format string, args ...any) error {
	return &container.Error{Offset: p.offset + 4*word, Reason: fmt.Sprintf(format, args...)}
}

// maxIndexDepth is above the one level of subscripts in subscripts that Direct3D allows.
const maxIndexDepth = 4

// Open finds the instructions of a code chunk. The program keeps no reference to it.
func (p *Program) Open(code *container.Chunk) error {
	p.offset = code.Offset
	if len(code.Data) < 8 {
		return p.errorAt(0, "the program is cut off")
	}
	header := binary.LittleEndian.Uint32(code.Data)
	length := int(binary.LittleEndian.Uint32(code.Data[4:]))
	p.Stage = Stage(header >> 16)
	p.Version = uint8(header)
	switch {
	case length < 2 || length > len(code.Data)/4:
		return p.errorAt(1, "the program says that it has %d words, and its chunk has %d", length, len(code.Data)/4)
	case p.Stage > Compute && p.Stage != Library:
		return p.errorAt(0, "unknown kind of program %d", p.Stage)
	case p.Version&^0x11 != 0x40:
		return p.errorAt(0, "Shader Model %d.%d is not one from 4.0 to 5.1", p.Version>>4, p.Version&0xf)
	}
	p.words = slices.Grow(p.words[:0], length)[:length]
	copy(unsafe.Slice((*byte)(unsafe.Pointer(&p.words[0])), 4*length), code.Data) // both are little-endian
	return p.findStarts()
}

func (p *Program) findStarts() error {
	words, starts := p.words, p.starts[:0]
	for at := 2; at < len(words); {
		op := opcodeOf(words[at])
		size := int(words[at] >> 24 & 0x7f)
		switch {
		case op >= OpcodeCount || Shapes[op].Name == "":
			return p.errorAt(at, "unknown %v", op)
		case op == Fcall || op >= DclFunctionBody && op <= DclInterface:
			return p.errorAt(at, "%v: class linkage is not supported", op)
		case op == Customdata && at+1 < len(words):
			size = max(int(words[at+1]), 2)
		}
		if size == 0 || size > len(words)-at {
			return p.errorAt(at, "%v has %d words, and %d are left", op, size, len(words)-at)
		}
		starts = append(starts, uint32(at))
		at += size
	}
	p.starts = append(starts, uint32(len(words)))
	return nil
}

// Read decodes the instruction at a position, which counts from 0.
func (p *Program) Read(position int, in *Instruction) error {
	start, end := int(p.starts[position]), int(p.starts[position+1])
	words := p.words[start:end]
	in.Token = words[0]
	in.Opcode = opcodeOf(words[0])
	in.Offset = p.offset + 4*start
	in.TexelOffset = [3]int8{}
	in.Relatives = in.Relatives[:0]
	at := 1
	if isExtended(in.Token) && in.Opcode != Customdata {
		at = in.readExtensions(words)
	}
	if in.Operands == nil {
		in.Operands = make([]Operand, mostOperands)
	}
	shape := &Shapes[in.Opcode]
	in.Operands = in.Operands[:shape.Destinations+shape.Sources]
	operands := in.Operands
	for i := range operands {
		o := &operands[i]
		if token := wordAt(words, at); isPlain(token) {
			o.start(token)
			o.Indices[0].Offset = wordAt(words, at+1)
			at += 2
		} else {
			at = in.readOperand(o, words, at, 0)
		}
	}
	if at > len(words) {
		return p.errorAt(start, "%v %s", in.Opcode, faultAt(at))
	}
	in.restStart, in.end = start+at, end
	return nil
}

// The functions that read part of an instruction return the place of the next
// word. After a fault that is past its end, where all words read as zero, and far
// enough past it to tell the cause.
const (
	wideSubscript = (1 + iota) << 28
	deepSubscript
)

func faultAt(at int) string {
	switch {
	case at >= deepSubscript:
		return "has subscripts nested too deeply"
	case at >= wideSubscript:
		return "has a 64-bit subscript"
	}
	return "ends inside its operands"
}

func wordAt(words []uint32, at int) uint32 {
	if uint(at) < uint(len(words)) {
		return words[at]
	}
	return 0
}

func isExtended(token uint32) bool { return token>>31 != 0 }

func (in *Instruction) readExtensions(words []uint32) (next int) {
	const sampleControls = 1
	next = 1
	for token := in.Token; isExtended(token); next++ {
		token = wordAt(words, next)
		if token&0x3f == sampleControls {
			in.TexelOffset = [3]int8{int8(token>>5) >> 4, int8(token>>9) >> 4, int8(token>>13) >> 4}
		}
	}
	return next
}

const hasFour = 2 // in an operand's lowest two bits

// start sets what an operand's first word says, and clears the rest.
func (o *Operand) start(token uint32) {
	*o = Operand{}
	o.File = File(token >> 12)
	o.Dimensions = uint8(token >> 20 & 3)
	o.selectComponents(token)
}

// isPlain reports an operand that is one more word, the number of a register. Most are.
func isPlain(token uint32) bool {
	const extended, firstForm, dimensions = 1 << 31, 7 << 22, 3 << 20
	file := File(token >> 12)
	return token&(extended|firstForm|dimensions) == 1<<20 && file != Immediate32 && file != Immediate64
}

func (in *Instruction) readOperand(o *Operand, words []uint32, at, depth int) (next int) {
	token := wordAt(words, at)
	at++
	o.start(token)
	for extension := token; isExtended(extension); at++ {
		extension = wordAt(words, at)
		o.Negate = extension>>6&1 != 0
		o.Absolute = extension>>7&1 != 0
		o.Scatters = extension>>17&1 != 0
	}
	if o.File == Immediate32 || o.File == Immediate64 {
		return o.readImmediate(words, at, token&3 == hasFour)
	}
	const immediate = 0
	for i := range o.Dimensions {
		form := token >> (22 + 3*i) & 7
		if form != immediate {
			at = in.readRelative(&o.Indices[i], form, words, at, depth)
			continue
		}
		o.Indices[i].Offset = wordAt(words, at)
		at++
	}
	return at
}

func (o *Operand) readImmediate(words []uint32, at int, hasFour bool) (next int) {
	count := 1
	switch {
	case hasFour:
		count = 4
		o.Swizzle = identity
	case o.File == Immediate64:
		count = 2
		o.Swizzle = 0b01_00_01_00
	}
	for i := range count {
		o.Words[i] = wordAt(words, at+i)
	}
	return at + count
}

func (in *Instruction) readRelative(index *Index, form uint32, words []uint32, at, depth int) (next int) {
	const alone, withOffset = 2, 3
	switch {
	case form != alone && form != withOffset:
		return wideSubscript
	case depth == maxIndexDepth:
		return deepSubscript
	case form == withOffset:
		index.Offset = wordAt(words, at)
		at++
	}
	var inner Operand
	at = in.readOperand(&inner, words, at, depth+1)
	in.Relatives = append(in.Relatives, inner)
	index.Relative = uint32(len(in.Relatives))
	return at
}

// selectComponents reads which of four components an operand takes or gives.
func (o *Operand) selectComponents(token uint32) {
	const byMask, bySwizzle = 0, 1
	field := uint8(token >> 4)
	switch token & 0xf {
	case byMask<<2 | hasFour:
		o.Mask, o.Swizzle = field&0xf, identity
	case bySwizzle<<2 | hasFour:
		o.Mask, o.Swizzle = 0xf, field
	case 2<<2 | hasFour, 3<<2 | hasFour:
		o.Mask, o.Swizzle = 1<<(field&3), field&3*0b01_01_01_01
	default:
		o.Mask = 1
	}
}
