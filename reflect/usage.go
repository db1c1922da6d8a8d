package reflect

import (
	"slices"
	"strings"

	"github.com/sinter/sinter/internal/notes"
	"github.com/sinter/sinter/spirv"
)

// usage finds what an entry point statically uses: the variables that any
// instruction of its call tree names. That covers every way to reach a resource,
// since a pointer to one can only start from its variable.
type usage struct {
	// reached is by id: the last walk that came to the variable or function.
	// It takes over index.last, so walks must follow the reading of decorations.
	reached []uint32
	walk    uint32
	// found lists what this walk has reached, and is its queue.
	found       []spirv.ID
	nonSemantic bool // the module imports such an instruction set
	// initializers are the functions that a link may run before an entry point.
	initializers []spirv.ID
}

// maxWork bounds the words walked and the variables described for all entry
// points together, which could otherwise be quadratic in the module's size.
const maxWork = 1 << 28

func (r *reflector) spend(work int) error {
	if r.work += work; r.work > maxWork {
		return r.errorf("its entry points together are too large to reflect; split the module")
	}
	return nil
}

func (r *reflector) startUsage() {
	for i, span := range r.m.Functions() {
		r.out.slots[r.m.At(span.Start)[2]] = slotOf(roleFunction, i)
	}
	for _, in := range r.m.Insts(r.m.Section(spirv.SectionImports)) {
		r.nonSemantic = r.nonSemantic || isNonSemantic(in)
	}
	r.reached = r.last
	clear(r.reached)
	r.found = make([]spirv.ID, 0, r.globalCount+len(r.m.Functions()))
}

func (r *reflector) findInitializers() error {
	all, err := notes.Read(r.m)
	for _, note := range all {
		if note.Key == notes.Initializer {
			r.initializers = append(r.initializers, note.Target)
		}
	}
	return err
}

func isNonSemantic(imported spirv.Inst) bool {
	name, _ := imported.Text(2)
	return strings.HasPrefix(name, "NonSemantic.")
}

func (r *reflector) startWalk() {
	r.walk++
	r.found = r.found[:0]
}

func (r *reflector) reach(id spirv.ID) {
	if r.out.slots[id].role() >= roleResource && r.reached[id] != r.walk {
		r.reached[id] = r.walk
		r.found = append(r.found, id)
	}
}

// finishWalk follows what has been reached, and marks it as used.
func (r *reflector) finishWalk() error {
	for i := 0; i < len(r.found); i++ {
		switch s := r.out.slots[r.found[i]]; s.role() {
		case roleFunction:
			span := r.m.Functions()[s.index()]
			if err := r.spend(span.End - span.Start); err != nil {
				return err
			}
			r.scan(span)
		case roleResource:
			r.out.Resources[s.index()].Used = true
		case rolePushBlock:
			r.out.PushBlocks[s.index()].Used = true
		case roleVariable:
			if in := r.m.Def(r.found[i]); len(in) > 4 { // a variable pointer can start out at a buffer
				r.reach(in.ID(len(in) - 1))
			}
		}
	}
	return nil
}

func (r *reflector) scan(function spirv.Span) {
	words, slots := r.m.Words(), r.out.slots
	inst := function.Start // catches up with at only when it must
	for at := range r.m.IDs(function) {
		id := words[at]
		if slots[id] < slotOf(roleResource, 0) || r.reached[id] == r.walk {
			continue
		}
		if r.nonSemantic {
			for inst+int(words[inst]>>16) <= at {
				inst += int(words[inst] >> 16)
			}
			if in := r.m.At(inst); in.Op() == spirv.OpExtInst && isNonSemantic(r.m.Def(in.ID(3))) {
				continue // debug information is no use
			}
		}
		r.reach(spirv.ID(id))
	}
}

// findUse fills in what e uses.
func (r *reflector) findUse(e *EntryPoint) error {
	r.startWalk()
	r.reach(e.Function)
	for _, function := range r.initializers {
		r.reach(function)
	}
	if err := r.finishWalk(); err != nil {
		return err
	}
	for _, variables := range [...][]Variable{e.Inputs, e.Outputs} {
		for i := range variables {
			variables[i].setUsed(r.reached[variables[i].ID] == r.walk)
		}
	}
	used := r.found[:0] // indices of resources, written over the queue
	for _, id := range r.found {
		switch s := r.out.slots[id]; s.role() {
		case roleResource:
			used = append(used, spirv.ID(s.index()))
		case rolePushBlock:
			block := &r.out.PushBlocks[s.index()]
			if other := e.PushBlock; other != nil {
				return r.errorf("%v %q uses two push-constant blocks, %s and %s; Vulkan allows one",
					e.Stage, e.Name, label(other.Name, other.Type, other.ID), label(block.Name, block.Type, block.ID))
			}
			e.PushBlock = block
		}
	}
	slices.Sort(used)
	e.Resources = make([]*Resource, len(used))
	for i, index := range used {
		e.Resources[i] = &r.out.Resources[index]
	}
	return r.spend(len(used)*pointerWork + len(r.initializers))
}

// What keeping one result costs, in the units of maxWork: they bound memory too.
const (
	pointerWork  = 32
	variableWork = 512
)

func (v *Variable) setUsed(used bool) {
	v.Used = used
	for i := range v.Members {
		v.Members[i].Used = used
	}
}

// findLinkableUse marks what any function uses, since a link may call any.
func (r *reflector) findLinkableUse() error {
	r.startWalk()
	for _, span := range r.m.Functions() {
		r.reach(r.m.At(span.Start).ID(2))
	}
	return r.finishWalk()
}
