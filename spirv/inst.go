package spirv

import (
	"fmt"
	"math/bits"
	"strings"
	"unsafe"

	"github.com/sinter/sinter/internal/grammar"
)

// ID names a result within one module. No id is 0.
type ID uint32

// Op is an opcode.
type Op uint16

func (op Op) String() string {
	if e := grammar.Instruction(uint16(op)); e != nil {
		return e.Name()
	}
	return fmt.Sprintf("Op(%d)", uint16(op))
}

// IsVariable reports whether op declares a variable, typed or untyped.
func (op Op) IsVariable() bool { return op == OpVariable || op == OpUntypedVariableKHR }

// GLSLOp is an instruction of the GLSL.std.450 set.
type GLSLOp uint32

// GLSLSet is the name under which a module imports the [GLSLOp] instructions.
const GLSLSet = "GLSL.std.450"

func (op GLSLOp) String() string {
	if e := grammar.Set(GLSLSet).Instruction(uint32(op)); e != nil {
		return e.Name()
	}
	return fmt.Sprintf("GLSLOp(%d)", uint32(op))
}

func enumName(kind grammar.Kind, value uint32) string {
	if e := kind.Enumerant(value); e != nil {
		return e.Name()
	}
	if !kind.IsMask() || bits.OnesCount32(value) < 2 {
		return fmt.Sprintf("%s(%d)", kind, value)
	}
	low := value & -value
	return enumName(kind, low) + "|" + enumName(kind, value-low)
}

// Version is a SPIR-V version as the module header stores it.
type Version uint32

// The versions that this package reads.
const (
	Version1_0 Version = 0x10000 + iota<<8
	Version1_1
	Version1_2
	Version1_3
	Version1_4
	Version1_5
	Version1_6
)

func (v Version) String() string { return fmt.Sprintf("%d.%d", uint8(v>>16), uint8(v>>8)) }

// Inst is one instruction, opcode word included: a read-only view of its
// module's words.
type Inst []uint32

// Op returns the opcode.
func (in Inst) Op() Op { return Op(in[0]) }

// Word returns word i, or 0 if the instruction is shorter.
func (in Inst) Word(i int) uint32 {
	if uint(i) < uint(len(in)) {
		return in[i]
	}
	return 0
}

// ID returns word i as an id, or 0 if the instruction is shorter.
func (in Inst) ID(i int) ID { return ID(in.Word(i)) }

// Result returns the id that the instruction defines, or 0.
func (in Inst) Result() ID {
	if i := grammar.ShapeOf(uint16(in[0])).Result; i != 0 {
		return ID(in[i])
	}
	return 0
}

// Type returns the id of the result's type, or 0.
func (in Inst) Type() ID {
	if grammar.ShapeOf(uint16(in[0])).Result == 2 {
		return ID(in[1])
	}
	return 0
}

// Text returns the string that starts at word i and the index of the word
// after it. The string shares the instruction's memory.
func (in Inst) Text(i int) (text string, next int) {
	if i >= len(in) {
		return "", i
	}
	text = unsafe.String((*byte)(unsafe.Pointer(&in[i])), 4*(len(in)-i))
	if n := strings.IndexByte(text, 0); n >= 0 {
		return text[:n], i + n/4 + 1
	}
	return text, len(in)
}

// AppendText appends text to words as a literal string. A NUL would end the
// string early, so text is cut there.
func AppendText(words []uint32, text string) []uint32 { return grammar.AppendText(words, text) }

// AppendInst appends one instruction to words.
func AppendInst(words []uint32, op Op, operands ...uint32) []uint32 {
	return append(append(words, uint32(len(operands)+1)<<16|uint32(op)), operands...)
}

func asBytes(words []uint32) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(words))), 4*len(words))
}
