package reflect

import (
	"slices"
	"strings"

	"github.com/sinter/sinter/spirv"
)

// usage finds what an entry point statically uses: the variables that any
// instruction of its call tree names. That covers every way to reach a resource,
// since a pointer to one can only start from its variable.
type usage struct {
	// unreached is by id: 1 for a global variable or a function that this walk
	// has not come to. Its memory is tables.marks.
	unreached []uint32
	// reached counts the ids in tables.found, which is also the walk's queue.
	reached int
	// reported counts the variables whose use shows in the result, and missing
	// those of them that this walk has not come to. At 0 it can stop reading code.
	reported, missing int
	nonSemantic       bool // the module imports such an instruction set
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
	words := r.m.Words()
	r.marks = resize(r.marks, r.m.Bound())
	r.unreached = r.marks
	clear(r.unreached)
	for i, span := range r.m.Functions() {
		id := words[span.Start+2]
		r.slots[id], r.unreached[id] = slotOf(roleFunction, i), 1
	}
	for _, at := range r.globalVariables {
		r.unreached[words[at+2]] = 1
		if isReported(r.m.At(int(at))) {
			r.reported++
		}
	}
	for _, in := range r.m.Insts(r.m.Section(spirv.SectionImports)) {
		r.nonSemantic = r.nonSemantic || isNonSemantic(in)
	}
	r.found = resize(r.found, len(r.globalVariables)+len(r.m.Functions())+1)
}

func isReported(variable spirv.Inst) bool {
	class := spirv.StorageClass(variable[3])
	return class != spirv.StorageClassPrivate && class != spirv.StorageClassWorkgroup
}

func isNonSemantic(imported spirv.Inst) bool {
	name, _ := imported.Text(2)
	return strings.HasPrefix(name, "NonSemantic.")
}

func (r *reflector) startWalk() {
	for _, id := range r.found[:r.reached] {
		r.unreached[id] = 1
	}
	r.reached, r.missing = 0, r.reported
}

func (r *reflector) reach(id spirv.ID) {
	if r.unreached[id] == 0 {
		return
	}
	r.found[r.reached], r.unreached[id] = uint32(id), 0
	r.reached++
	if r.slots[id].role() != roleFunction && isReported(r.m.Def(id)) {
		r.missing--
	}
}

// finishWalk follows what has been reached, and marks it as used.
func (r *reflector) finishWalk() error {
	for i := 0; i < r.reached; i++ {
		switch s := r.slots[r.found[i]]; s.role() {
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
			if in := r.m.Def(spirv.ID(r.found[i])); len(in) > 4 { // a variable pointer can start out at a buffer
				r.reach(in.ID(len(in) - 1))
			}
		}
	}
	return nil
}

// scan reaches what a function names, other than in debug information.
func (r *reflector) scan(function spirv.Span) {
	words := r.m.Words()
	inst := function.Start // catches up with at only when it must
	for rest := function; r.missing > 0; {
		at := r.m.FindID(rest, r.unreached)
		if at == 0 {
			return
		}
		rest.Start = at + 1
		if r.nonSemantic {
			for inst+int(words[inst]>>16) <= at {
				inst += int(words[inst] >> 16)
			}
			if in := r.m.At(inst); in.Op() == spirv.OpExtInst && isNonSemantic(r.m.Def(in.ID(3))) {
				continue
			}
		}
		r.reach(spirv.ID(words[at]))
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
			variables[i].setUsed(r.unreached[variables[i].ID] == 0)
		}
	}
	used := r.offsets[:0] // indices of resources; the census is no longer needed
	for _, id := range r.found[:r.reached] {
		switch s := r.slots[id]; s.role() {
		case roleResource:
			used = append(used, uint32(s.index()))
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
	e.Resources = slices.Clip(resize(e.Resources, len(used)))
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
