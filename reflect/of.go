package reflect

import (
	"fmt"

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
	r := reflector{
		m:    m,
		out:  &Module{Name: m.Name(), source: m},
		eval: *spirv.NewEvaluator(m, overrides),
	}
	if err := r.run(); err != nil {
		return nil, err
	}
	return r.out, nil
}

// reflector holds the state of one reflection. Results are cut from a few slabs
// that a census of the module sizes beforehand.
type reflector struct {
	m    *spirv.Module
	out  *Module
	eval spirv.Evaluator
	index
	usage

	members   []Member   // slab
	variables []Variable // slab
	faults    map[*Type]fault
	// workgroupSize is the constant decorated as that built-in, or 0.
	workgroupSize spirv.ID
	globalCount   int // of variables
	interfaces    int // described so far
	linkable      bool
	work          int // against maxWork
}

// slot says what an id stands for, and where that is kept.
type slot uint32

type role uint32

const (
	roleNone role = iota
	roleType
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

func (r *reflector) run() error {
	r.out.slots = make([]slot, r.m.Bound())
	if err := r.buildIndex(); err != nil {
		return err
	}
	r.moduleNeeds()
	if err := r.globals(); err != nil {
		return err
	}
	return r.entryPoints()
}

// census counts what the globals declare.
type census struct{ types, members, resources, pushBlocks, constants, variables int }

func (r *reflector) takeCensus() (c census) {
	for _, in := range r.m.Insts(r.m.Section(spirv.SectionGlobals)) {
		switch op := in.Op(); {
		case isVariable(op):
			c.variables++
			switch roleOf(spirv.StorageClass(in[3])) {
			case roleResource:
				c.resources++
			case rolePushBlock:
				c.pushBlocks++
			}
		case isSpecConstant(op):
			c.constants++
		case op == spirv.OpTypeStruct:
			c.members += len(in) - 2
			c.types++
		case declaresType(in):
			c.types++
		}
	}
	return c
}

func isVariable(op spirv.Op) bool { return op == spirv.OpVariable || op == spirv.OpUntypedVariableKHR }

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

// pointee returns the type of what a variable holds, or 0.
func pointee(m *spirv.Module, variable spirv.Inst) spirv.ID {
	if variable.Op() == spirv.OpUntypedVariableKHR {
		return variable.ID(4)
	}
	if pointer := m.Def(variable.ID(1)); pointer.Op() == spirv.OpTypePointer {
		return pointer.ID(3)
	}
	return 0
}

func (r *reflector) globals() error {
	c, out := r.takeCensus(), r.out
	out.types = make([]Type, 1, c.types+1) // the first stands for whatever is no type
	out.Resources = make([]Resource, 0, c.resources)
	out.PushBlocks = make([]PushBlock, 0, c.pushBlocks)
	out.Constants = make([]Constant, 0, c.constants)
	r.members = make([]Member, c.members)
	r.globalCount = c.variables

	for _, in := range r.m.Insts(r.m.Section(spirv.SectionGlobals)) {
		var err error
		switch op := in.Op(); {
		case isVariable(op):
			err = r.addVariable(in)
		case isSpecConstant(op):
			err = r.addConstant(in)
		case op == spirv.OpTypeForwardPointer:
			if pointer := r.m.Def(in.ID(1)); declaresType(pointer) {
				r.pointerType(pointer)
			}
		case declaresType(in):
			r.addType(in)
		}
		if err != nil {
			return err
		}
	}
	r.linkCounters()
	return r.remainingFault()
}
