package reflect

import (
	"fmt"
	"slices"
	"sync"

	"github.com/sinter/sinter/internal/spv"
	"github.com/sinter/sinter/spirv"
)

// Of reflects m with its specialisation constants at their defaults.
func Of(m *spirv.Module) (*Module, error) { return With(m, nil) }

// With reflects m with some specialisation constants overridden.
//
// Specialising moves no offset or stride, so it refuses values, defaults
// included, that make an array in a block overlap what follows it. It also
// refuses a length below 1 in a resource or a stage interface, and any length or
// workgroup size below 1 that the overrides alone decide.
func With(m *spirv.Module, overrides spirv.Overrides) (*Module, error) {
	r := newReflector(m, overrides)
	defer r.release()
	if err := r.globals(); err != nil {
		return nil, err
	}
	r.moduleNeeds()
	if err := r.entryPoints(); err != nil {
		return nil, err
	}
	return &r.out.Module, nil
}

// result is a Module with room for what most have, so that they share an allocation.
type result struct {
	Module
	entries [1]EntryPoint
	modes   [1]Mode
	used    [4]*Resource
}

// reflector holds the state of one reflection. Results are cut from a few slabs
// that a census of the module sizes beforehand.
type reflector struct {
	m    *spirv.Module
	out  *result
	eval spirv.Evaluator
	tables
	usage
	census

	members   []Member   // slab
	variables []Variable // slab
	faults    map[*Type]fault
	// hasCounters saves looking for counter buffers where there are none.
	hasCounters  bool
	interfaces   int       // described so far
	layouts      typeFlags // the layout rules that some block breaks
	zeroesShared bool
	hasPointers  bool
	linkable     bool
	work         int // against maxWork
}

// tables is the memory that one reflection hands on to the next.
type tables struct {
	slots   []slot // by id
	index   spv.Index
	marks   []uint32 // by id; see usage
	offsets []uint32 // see census
	found   []uint32 // see usage
	listed  []listedVariable
}

var reflectors = sync.Pool{New: func() any { return new(reflector) }}

// resize returns n elements of any value, in s's memory if they fit.
func resize[T any](s []T, n int) []T {
	if n <= cap(s) {
		return s[:n]
	}
	return make([]T, n, n+n/8)
}

// newReflector indexes m. The caller releases it.
func newReflector(m *spirv.Module, overrides spirv.Overrides) *reflector {
	r := reflectors.Get().(*reflector)
	r.m, r.out, r.eval = m, new(result), *spirv.NewEvaluator(m, overrides)
	r.out.Name, r.out.source = m.Name(), m
	r.slots = resize(r.slots, m.Bound())
	clear(r.slots)
	r.index.Build(m)
	return r
}

func (r *reflector) release() {
	r.index.Forget()
	*r = reflector{tables: r.tables}
	reflectors.Put(r)
}

// slot says what an id stands for, and where that is kept.
type slot uint32

type role uint32

const (
	roleNone role = iota
	roleType
	roleCommonType
	// The rest are what a function can use.
	roleResource
	rolePushBlock
	roleVariable // any other global one
	roleFunction
)

const roleShift = 28

func slotOf(r role, index int) slot { return slot(r)<<roleShift | slot(index) }
func (s slot) role() role           { return role(s >> roleShift) }
func (s slot) index() int           { return int(s & (1<<roleShift - 1)) }

func (r *reflector) errorf(format string, args ...any) error {
	return fmt.Errorf("%s: %w", r.m.Name(), fmt.Errorf(format, args...))
}

func isSpecConstant(op spirv.Op) bool {
	return op >= spirv.OpSpecConstantTrue && op <= spirv.OpSpecConstant
}

func roleOf(class spirv.StorageClass) role {
	switch class {
	case spirv.StorageClassUniformConstant, spirv.StorageClassUniform, spirv.StorageClassStorageBuffer,
		spirv.StorageClassTileAttachmentQCOM:
		return roleResource
	case spirv.StorageClassPushConstant:
		return rolePushBlock
	}
	return roleVariable
}

func (r *reflector) globals() error {
	r.takeCensus()
	for _, at := range r.declarations {
		switch in := r.m.At(int(at)); {
		case isSpecConstant(in.Op()):
			if err := r.addConstant(in); err != nil {
				return err
			}
		case in.Op() != spirv.OpTypeForwardPointer:
			r.addType(in)
		case r.slots[in[1]].role() == roleType:
			r.pointerType(in.ID(1))
		}
	}
	for _, at := range slices.Backward(r.globalVariables) {
		if err := r.addVariable(r.m.At(int(at))); err != nil {
			return err
		}
	}
	r.linkCounters()
	r.checkPointees()
	return r.remainingFault()
}
