package tabulate

import (
	"maps"
	"slices"

	"github.com/sinter/sinter/internal/spv"
	"github.com/sinter/sinter/spirv"
)

// Memory is the Private variables of a layer that may be stacked several times.
// Its code goes on using those. Each call starts by filling them from the copies
// of the occurrence that is running, and ends by putting them back.
type Memory struct {
	Variables []spirv.ID
	// Occurrences is how many copies there are. A varying must have locations for all.
	Occurrences int
}

// keptVariable is one of a memory's variables, and the array of its copies.
type keptVariable struct{ variable, typ, copies, copiesType spirv.ID }

// keptMemories is by seat.
type keptMemories map[int][]keptVariable

// keepMemories declares the copies, and makes the varyings carry all of them.
func (r *rewriter) keepMemories() keptMemories {
	kept := keptMemories{}
	byVariable := map[spirv.ID]keptVariable{}
	for _, seat := range slices.Sorted(maps.Keys(r.Memories)) {
		memory := r.Memories[seat]
		for _, variable := range memory.Variables {
			v := r.declareCopies(variable, memory.Occurrences)
			kept[seat] = append(kept[seat], v)
			byVariable[variable] = v
		}
	}
	r.widenVaryings(byVariable)
	return kept
}

func (r *rewriter) declareCopies(variable spirv.ID, count int) keptVariable {
	def := r.Module.Def(variable)
	v := keptVariable{variable: variable, typ: r.Module.Pointee(def)}
	v.copiesType = r.b.Array(v.typ, count, 0)
	initial := def.ID(4)
	if initial != 0 {
		initial = r.b.ConstComposite(v.copiesType, slices.Repeat([]spirv.ID{initial}, count)...)
	}
	v.copies = r.variable(spirv.StorageClassPrivate, v.copiesType, initial, r.index.Name(variable)+"Copies")
	return v
}

// widenVaryings changes the load and the store with which the linker's entry
// function copies each varying in or out.
func (r *rewriter) widenVaryings(kept map[spirv.ID]keptVariable) {
	m := r.Module
	for at, store := range m.Insts(r.main) {
		if store.Op() != spirv.OpStore || m.Def(store.ID(2)).Op() != spirv.OpLoad {
			continue
		}
		loadAt := m.Offset(store.ID(2))
		from, to := m.At(loadAt).ID(3), store.ID(1)
		if v, isOutgoing := kept[from]; isOutgoing {
			r.retype(to, v.copiesType)
			r.Replace(loadAt).Define(store.ID(2), spirv.OpLoad, v.copiesType, v.copies)
		}
		if v, isIncoming := kept[to]; isIncoming {
			r.retype(from, v.copiesType)
			r.Change(loadAt)[1] = uint32(v.copiesType)
			r.Change(at)[1] = uint32(v.copies)
		}
	}
}

// retype declares a variable again, after its new type.
func (r *rewriter) retype(variable, typ spirv.ID) {
	class := r.Module.Def(variable)[3]
	pointer := r.b.Pointer(spirv.StorageClass(class), typ)
	r.Drop(r.Module.Offset(variable))
	r.b.Emit(spirv.SectionGlobals, spirv.OpVariable, uint32(pointer), uint32(variable), class)
}

// copyOf returns a pointer to the running occurrence's copy of a variable.
func (r *rewriter) copyOf(c spv.Cursor, v keptVariable) spirv.ID {
	occurrence := r.word(c, r.load(c, r.entry))
	return c.Value(spirv.OpAccessChain, r.b.Pointer(spirv.StorageClassPrivate, v.typ), v.copies, occurrence)
}

func (r *rewriter) recall(c spv.Cursor, memory []keptVariable) {
	for _, v := range memory {
		c.Do(spirv.OpStore, v.variable, c.Value(spirv.OpLoad, v.typ, r.copyOf(c, v)))
	}
}

func (r *rewriter) remember(c spv.Cursor, memory []keptVariable) {
	for _, v := range memory {
		c.Do(spirv.OpStore, r.copyOf(c, v), c.Value(spirv.OpLoad, v.typ, v.variable))
	}
}
