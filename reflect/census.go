package reflect

import (
	"strings"

	"github.com/sinter/sinter/spirv"
)

// census lists the offsets of the globals that reflection describes.
type census struct {
	declarations    []uint32 // of types and specialisation constants, in order
	globalVariables []uint32 // last first
}

// The classes of global instruction.
const (
	classDeclaration = 1 << iota
	classVariable
)

// classes covers the opcodes of the first SPIR-V, whose last has no class.
var classes = func() (table [spirv.OpVariable + 2]uint8) {
	for op := range spirv.Op(len(table)) {
		table[op] = classOf(spirv.Inst{uint32(op), 0, 0})
	}
	return table
}()

func classOf(in spirv.Inst) uint8 {
	switch op := in.Op(); {
	case op.IsVariable():
		return classVariable
	case op == spirv.OpTypePointer || op == spirv.OpTypeUntypedPointerKHR:
		if spirv.StorageClass(in[2]) == spirv.StorageClassPhysicalStorageBuffer {
			return classDeclaration
		}
	case isSpecConstant(op), op == spirv.OpTypeForwardPointer, op > spirv.OpTypeVoid && op < spirv.OpTypePointer,
		op > 0xff && in.Type() == 0 && in.Result() != 0 && strings.HasPrefix(op.String(), "OpType"):
		return classDeclaration
	}
	return 0
}

// takeCensus finds the globals, gives each type its place and sizes the slabs.
func (r *reflector) takeCensus() {
	r.listGlobals()
	words := r.m.Words()
	var types, members, constants, resources, pushBlocks int
	remaining := r.declarations[:0]
	for _, at := range r.declarations {
		switch in := r.m.At(int(at)); {
		case in.Op() <= spirv.OpTypeMatrix:
			var elem slot
			if in.Op() >= spirv.OpTypeVector {
				elem = r.slots[in[2]]
			}
			if r.slots[in[1]] = commonSlot(r.m, in, elem); r.slots[in[1]] != 0 {
				continue
			}
			r.slots[in[1]], types = slotOf(roleType, types), types+1
		case isSpecConstant(in.Op()):
			constants++
		case in.Op() == spirv.OpTypeStruct:
			members += len(in) - 2
			fallthrough
		case in.Op() != spirv.OpTypeForwardPointer:
			r.slots[in[1]], types = slotOf(roleType, types), types+1
		}
		remaining = append(remaining, at)
	}
	r.declarations = remaining
	for _, at := range r.globalVariables {
		switch roleOf(spirv.StorageClass(words[at+3])) {
		case roleResource:
			resources++
		case rolePushBlock:
			pushBlocks++
		}
	}
	out := r.out
	out.types, r.members = slab[Type](types), slab[Member](members)
	out.Resources, out.PushBlocks, out.Constants = slab[Resource](resources)[:0], slab[PushBlock](pushBlocks)[:0], slab[Constant](constants)[:0]
}

func slab[T any](n int) []T {
	if n == 0 {
		return nil
	}
	return make([]T, n)
}

// listGlobals fills one list from both ends. It writes each offset to both and
// moves on only where it belongs, since a branch on the opcode is seldom predicted.
func (r *reflector) listGlobals() {
	section := r.m.Section(spirv.SectionGlobals)
	r.offsets = resize(r.offsets, (section.End-section.Start)/2+2) // none listed is under two words
	words, list := r.m.Words(), r.offsets
	front, back := 0, len(list)-1
	for at := section.Start; at < section.End; at += int(words[at] >> 16) {
		op := spirv.Op(words[at])
		class := classes[min(op, spirv.Op(len(classes)-1))]
		if op > 0xff && op != spirv.OpNoLine || words[min(at+2, len(words)-1)] == uint32(spirv.StorageClassPhysicalStorageBuffer) {
			class = classOf(r.m.At(at))
		}
		list[front], list[back] = uint32(at), uint32(at)
		front, back = front+int(class&classDeclaration), back-int(class/classVariable)
	}
	r.declarations, r.globalVariables = list[:front], list[back+1:]
}
