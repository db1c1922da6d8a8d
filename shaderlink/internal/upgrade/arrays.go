package upgrade

import (
	"fmt"
	"slices"

	"github.com/sinter/sinter/internal/spv"
	"github.com/sinter/sinter/spirv"
)

// An array has one type inside a block and another outside it. glslang converts
// between the two element by element, and where the length is a specialisation
// constant it writes as many elements as the default has. This file finds those
// copies, and replaces each with a call to a loop over the real length.

// element is one element of an open array. The zero element is none.
type element struct{ array, index uint32 }

// arrayCopy is a copy from an array value to the array behind a pointer.
type arrayCopy struct{ from, to uint32 }

type copyFinder struct {
	*spirv.Module
	index *spv.Index
	// within gives, for a value or a pointer, the innermost element that it
	// is a part of or, for a value, was converted from.
	within map[uint32]element
	// stores gives the copy that the OpStore at an offset is a part of.
	stores map[int]arrayCopy
	// sources gives the array that an instruction's result should be converted from.
	sources map[uint32]uint32
}

// localRole is what glslang's name for a local variable says about it.
type localRole uint8

const (
	temporary    localRole = iota // unnamed, or an argument on its way to a call
	authorsLocal                  // declared in the source
	lostArgument                  // see follow
)

// WholeCopies mends the module's copies. It declares no type twice, so its result need not be linked.
func WholeCopies(m *spirv.Module) (*spirv.Module, error) {
	f := copyFinder{Module: m, index: spv.NewIndex(m), within: map[uint32]element{}, stores: map[int]arrayCopy{}, sources: map[uint32]uint32{}}
	for _, span := range m.Functions() {
		for at, in := range m.Insts(span) {
			if fault := f.follow(at, in); fault != "" {
				return nil, refuse("function %q %s", f.functionName(m.At(span.Start).Result()), fault)
			}
		}
	}
	e := spv.NewEditor(m)
	c := converter{editor: e, functions: map[[2]spirv.ID]spirv.ID{}}
	unused := f.unusedParts()
	written := map[arrayCopy]bool{}
	for at, in := range m.Insts(m.Section(spirv.SectionFunctions)) {
		result := uint32(in.Result())
		whole, isPart := f.stores[at]
		switch source := f.sources[result]; {
		case unused[result]:
			e.Drop(at)
			for attachment := range f.index.Attachments(in.Result()) {
				e.Drop(attachment)
			}
		case isPart && written[whole]:
			e.Drop(at)
		case isPart:
			written[whole] = true
			value := e.NewID()
			c.convert(e.Before(at), value, spirv.ID(whole.from), f.typeOf(whole.from).ID(1), f.typeOf(whole.to).ID(3))
			store := e.Change(at)
			store[1] = whole.to
			store[2] = uint32(value)
		case source != 0:
			c.convert(e.Replace(at), in.Result(), spirv.ID(source), f.typeOf(source).ID(1), in.Type())
		}
	}
	if c.misfit[0] != 0 {
		return nil, refuse("it copies %s to %s; give both arrays the same constant as their length", f.index.Spell(c.misfit[0]), f.index.Spell(c.misfit[1]))
	}
	return e.Finish()
}

func (f *copyFinder) typeOf(value uint32) spirv.Inst { return spv.TypeOf(f.Module, spirv.ID(value)) }

func (f *copyFinder) functionName(id spirv.ID) string {
	if linkage, ok := f.index.Operands(id, spirv.DecorationLinkageAttributes); ok {
		name, _ := linkage.Text(0)
		return name
	}
	name := f.index.SourceName(id)
	if name == "" {
		return fmt.Sprintf("%%%d", id)
	}
	return name
}

// follow notes what an instruction does with open arrays. It describes a use
// that cannot be mended.
func (f *copyFinder) follow(at int, in spirv.Inst) (fault string) {
	switch op := in.Op(); op {
	case spirv.OpCompositeExtract:
		f.within[in[2]] = f.within[in[3]]
		if len(in) == 5 && spv.IsOpenArray(f.Module, f.typeOf(in[3])) {
			f.within[in[2]] = element{in[3], in[4]}
		}
	case spirv.OpAccessChain:
		f.within[in[2]] = f.within[in[3]]
		index := f.Def(in.ID(4))
		if len(in) == 5 && index.Op() == spirv.OpConstant && spv.IsOpenArray(f.Module, f.Def(f.typeOf(in[3]).ID(3))) {
			f.within[in[2]] = element{in[3], index[3]}
		}
	case spirv.OpCopyLogical:
		f.within[in[2]] = f.within[in[3]]
		if f.needsLoop(f.typeOf(in[3]), f.Def(in.Type()), map[[2]uint32]bool{}) {
			f.sources[in[2]] = in[3]
		}
	case spirv.OpSelect: // how a boolean is stored
		if f.isConstant(in[4]) && f.isConstant(in[5]) {
			f.within[in[2]] = f.within[in[3]]
		}
	case spirv.OpCompositeConstruct:
		f.followConstruct(in)
	case spirv.OpStore:
		f.followStore(at, in)
	case spirv.OpIEqual, spirv.OpINotEqual, spirv.OpFOrdEqual, spirv.OpFOrdNotEqual, spirv.OpFUnordNotEqual, spirv.OpLogicalEqual, spirv.OpLogicalNotEqual:
		left, right := f.within[in[3]].array, f.within[in[4]].array
		if f.Def(spirv.ID(left)).Op() == spirv.OpCompositeExtract && f.Def(spirv.ID(right)).Op() == spirv.OpCompositeExtract {
			return "compares whole arrays that hold " + f.spellType(left) + ", which GLSL forbids where a length is a specialisation constant; compare their elements in a loop"
		}
		if op == spirv.OpINotEqual && f.isConstant(in[4]) { // how a boolean is loaded
			f.within[in[2]] = f.within[in[3]]
		}
	case spirv.OpVariable:
		// glslang takes two equal expressions for different lengths, converts
		// through this variable, and forgets both the copy in and the copy out.
		if array := f.Def(f.Pointee(in)); spv.IsOpenArray(f.Module, array) && f.roleOf(in[2]) == lostArgument {
			return "passes " + f.index.Spell(array.Result()) + " to an out or inout parameter whose length is written apart from the array's; name the length once, as in const int LENGTH = TAPS * 2, and use that name in both"
		}
	}
	return ""
}

func (f *copyFinder) spellType(value uint32) string { return f.index.Spell(f.typeOf(value).Result()) }

func (f *copyFinder) isConstant(id uint32) bool {
	op := f.Def(spirv.ID(id)).Op()
	return op == spirv.OpConstant || op == spirv.OpConstantComposite
}

// needsLoop reports whether OpCopyLogical cannot convert an open array, as
// glslang asks it to where the elements are booleans.
func (f *copyFinder) needsLoop(from, to spirv.Inst, seen map[[2]uint32]bool) bool {
	pair := [2]uint32{from.Word(1), to.Word(1)}
	if pair[0] == pair[1] || seen[pair] {
		return false
	}
	seen[pair] = true
	switch {
	case from.Op() == spirv.OpTypeArray && to.Op() == spirv.OpTypeArray:
		return spv.IsOpenArray(f.Module, from) && from[3] != to[3] || f.needsLoop(f.Def(from.ID(2)), f.Def(to.ID(2)), seen)
	case from.Op() == spirv.OpTypeStruct && to.Op() == spirv.OpTypeStruct && len(from) == len(to):
		for i := 2; i < len(from); i++ {
			if f.needsLoop(f.Def(from.ID(i)), f.Def(to.ID(i)), seen) {
				return true
			}
		}
		return false
	}
	return isBoolean(f.Module, from) != isBoolean(f.Module, to)
}

// followConstruct recognises an array that is built from another's elements, in order.
func (f *copyFinder) followConstruct(in spirv.Inst) {
	first, isOpen := f.within[in.Word(3)], spv.IsOpenArray(f.Module, f.Def(in.Type()))
	if first.array == 0 {
		return
	}
	for i, part := range in[3:] {
		want := first
		if isOpen {
			want.index = uint32(i)
		}
		if f.within[part] != want {
			return
		}
	}
	switch {
	case !isOpen:
		f.within[in[2]] = first
	case f.Def(spirv.ID(first.array)).Op() != spirv.OpFunctionParameter || sameLength(f.Module, f.typeOf(first.array).ID(3), f.Def(in.Type()).ID(3)):
		f.within[in[2]] = f.within[first.array]
		f.sources[in[2]] = first.array
	}
}

// followStore finds the outermost copy that a store is a part of.
func (f *copyFinder) followStore(at int, in spirv.Inst) {
	// Older versions of glslang forget to convert an operand of ?: at all.
	if value, pointer := f.typeOf(in[2]), f.typeOf(in[1]); spv.IsOpenArray(f.Module, value) && pointer.Op() == spirv.OpTypePointer && value[1] != pointer[3] {
		f.stores[at] = arrayCopy{in[2], in[1]}
	}
	from, to := f.within[in[2]], f.within[in[1]]
	for range spirv.MaxNesting {
		if from.array == 0 || to.array == 0 || from.index != to.index {
			return
		}
		if f.typeOf(from.array).Word(1) != f.typeOf(to.array).Word(3) && f.isCompilers(from.array, to.array) {
			f.stores[at] = arrayCopy{from.array, to.array}
		}
		from, to = f.within[from.array], f.within[to.array]
	}
}

// isCompilers tells the compiler's copy from an author's a[0] = b[0]. An author
// can index a value only if it is a parameter or a result, and cannot name a temporary.
func (f *copyFinder) isCompilers(from, to uint32) bool {
	if f.Def(spirv.ID(from)).Op() == spirv.OpLoad || f.Def(spirv.ID(to)).Op() == spirv.OpAccessChain {
		return true
	}
	if target := f.Def(spirv.ID(to)); target.Op() != spirv.OpVariable || spirv.StorageClass(target[3]) != spirv.StorageClassFunction {
		return false
	}
	return f.roleOf(to) == temporary
}

func (f *copyFinder) roleOf(variable uint32) localRole {
	switch f.index.Name(spirv.ID(variable)) {
	case "", "param", "arg":
		return temporary
	case "tempArg":
		return lostArgument
	}
	return authorsLocal
}

// unusedParts returns the elements and pointers that only the old copies used.
func (f *copyFinder) unusedParts() map[uint32]bool {
	var offsets []int
	for at := range f.Insts(f.Section(spirv.SectionFunctions)) {
		offsets = append(offsets, at)
	}
	used, unused := make([]bool, f.Bound()), map[uint32]bool{}
	for _, at := range offsets {
		if in := f.At(at); in.Op() == spirv.OpPhi { // which alone may use what comes later
			for _, id := range in[3:] {
				used[id] = true
			}
		}
	}
	for _, at := range slices.Backward(offsets) {
		in := f.At(at)
		result := uint32(in.Result())
		whole, isPart := f.stores[at]
		switch {
		case isPart:
			used[whole.from] = true
			used[whole.to] = true
		case f.within[result].array != 0 && !used[result]:
			unused[result] = true
		case f.sources[result] != 0:
			used[f.sources[result]] = true
		default:
			for i := range f.IDs(spv.SpanOf(at, in)) {
				used[f.Words()[i]] = true
			}
		}
	}
	return unused
}
