package reflect

import (
	"fmt"
	"math/bits"
	"slices"

	"github.com/sinter/sinter/internal/spv"
	"github.com/sinter/sinter/spirv"
)

// comesFromProducer reports whether an input built-in holds what the stage
// before wrote, and is undefined otherwise. It follows "Built-In Variables" in
// the Vulkan specification.
func comesFromProducer(b spirv.BuiltIn, producer *EntryPoint) bool {
	switch b {
	case spirv.BuiltInPosition, spirv.BuiltInPointSize, spirv.BuiltInClipDistance, spirv.BuiltInCullDistance,
		spirv.BuiltInTessLevelOuter, spirv.BuiltInTessLevelInner:
		return true
	case spirv.BuiltInPrimitiveId:
		return producer.Stage&(StageGeometry|StageMesh) != 0
	case spirv.BuiltInLayer, spirv.BuiltInViewportIndex:
		// Each is 0 unless the stage declares it. A block does not count, since
		// compilers declare all its members for the sake of one.
		return slices.ContainsFunc(producer.Outputs, func(v Variable) bool { return v.IsBuiltIn && len(v.Members) == 0 && v.BuiltIn == b })
	}
	return false
}

// builtIns yields the built-ins among some variables, with a block's members in its place.
func builtIns(variables []Variable) func(func(*Variable) bool) {
	return func(yield func(*Variable) bool) {
		for i := range variables {
			list := variables[i].Members
			if len(list) == 0 {
				list = variables[i : i+1]
			}
			for j := range list {
				if list[j].IsBuiltIn && !yield(&list[j]) {
					return
				}
			}
		}
	}
}

// matchBuiltIns reports each built-in that a stage reads, and that the stage
// before must write and does not.
func matchBuiltIns(producer, consumer *EntryPoint) (errs []error) {
	var read, written map[*Variable]elements // few pairs of stages need their code walked
	for in := range builtIns(consumer.Inputs) {
		if !in.Used || !comesFromProducer(in.BuiltIn, producer) {
			continue
		}
		if read == nil {
			read, written = consumer.builtInUse(consumer.Inputs), producer.builtInUse(producer.Outputs)
		}
		missing := read[in]
		var output *Variable
		for out := range builtIns(producer.Outputs) {
			if out.BuiltIn == in.BuiltIn && written[out] != 0 {
				output = out
				missing &^= written[out]
			}
		}
		if missing != 0 {
			errs = append(errs, &InterfaceError{producer, consumer, in, output, bits.TrailingZeros64(uint64(missing))})
		}
	}
	return errs
}

func (e *InterfaceError) builtInMessage() string {
	what := "the built-in " + e.Input.BuiltIn.String()
	if e.Input.Name != "" {
		what += " (" + e.Input.Name + ")"
	}
	if e.Output != nil {
		what = fmt.Sprintf("element %d of %s", e.element, what)
	}
	return fmt.Sprintf("%s: the %v stage reads %s, which %v never writes; write it there", e.Consumer.moduleName(), e.Consumer.Stage, what, e.Producer)
}

// elements has a bit for each element of a built-in array, or bit 0 for any other built-in.
type elements uint64

func allElements(v *Variable) elements {
	if v.Type == nil || v.Type.Kind != KindArray {
		return 1
	}
	return 1<<min(max(v.Type.Len, 1), 64) - 1
}

// builtInPointer is a pointer into a variable that is a built-in or a block of them.
type builtInPointer struct {
	variable *Variable
	indices  []uint32 // ids
}

// builtInUse returns the elements of each built-in among some variables that the
// entry point's code loads, for inputs, or may store, for outputs.
func (e *EntryPoint) builtInUse(variables []Variable) map[*Variable]elements {
	used := map[*Variable]elements{}
	if e.Module == nil || e.Module.source == nil { // made by hand, so there is no code to look at
		for v := range builtIns(variables) {
			used[v] = allElements(v)
		}
		return used
	}
	m := e.Module.source
	pointers := map[spirv.ID]builtInPointer{}
	for i := range variables {
		v := &variables[i]
		if !v.IsBuiltIn {
			continue
		}
		pointers[v.ID] = builtInPointer{variable: v}
		if def := m.Def(v.ID); def.Op() == spirv.OpVariable && def.Word(4) != 0 { // it has an initial value
			pointers[v.ID].mark(m, used)
		}
	}
	for at, in := range spv.CallTree(m, e.Function) {
		switch in.Op() {
		case spirv.OpAccessChain, spirv.OpInBoundsAccessChain, spirv.OpCopyObject:
			if base, ok := pointers[in.ID(3)]; ok && len(base.indices) < maxBuiltInDepth {
				pointers[in.ID(2)] = builtInPointer{base.variable, slices.Concat(base.indices, in[4:])}
			} else if ok {
				pointers[in.ID(2)] = base
			}
			continue
		case spirv.OpExtInst:
			if isNonSemantic(m.Def(in.ID(3))) {
				continue
			}
		}
		for word := range m.IDs(spirv.Span{Start: at, End: at + len(in)}) {
			p, ok := pointers[spirv.ID(m.Words()[word])]
			if ok && (in.Op() != spirv.OpLoad || !p.isOutput(m)) {
				p.mark(m, used)
			}
		}
	}
	return used
}

// maxBuiltInDepth counts the indices that can matter: a vertex, a member and an element.
const maxBuiltInDepth = 3

func (p builtInPointer) isOutput(m *spirv.Module) bool {
	return spirv.StorageClass(m.Def(p.variable.ID)[3]) == spirv.StorageClassOutput
}

// mark adds what p points to.
func (p builtInPointer) mark(m *spirv.Module, used map[*Variable]elements) {
	v, indices := p.variable, p.indices
	if v.Arrayed && len(indices) > 0 {
		indices = indices[1:]
	}
	constant := func() (value uint32, ok bool) {
		if len(indices) == 0 {
			return 0, false
		}
		def := m.Def(spirv.ID(indices[0]))
		return def.Word(3), def.Op() == spirv.OpConstant
	}
	if len(v.Members) > 0 {
		member, ok := constant()
		if !ok || int64(member) >= int64(len(v.Members)) {
			// Copying a whole vertex says nothing of which optional members matter.
			for i := range v.Members {
				if each := &v.Members[i]; p.isOutput(m) || each.BuiltIn == spirv.BuiltInPosition {
					used[each] |= allElements(each)
				}
			}
			return
		}
		v, indices = &v.Members[member], indices[1:]
	}
	if element, ok := constant(); ok && v.Type.Kind == KindArray {
		used[v] |= 1 << min(element, 63)
	} else {
		used[v] |= allElements(v)
	}
}
