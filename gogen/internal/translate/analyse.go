package translate

import (
	"fmt"
	"slices"

	"github.com/sinter/sinter/gogen/internal/naming"
	"github.com/sinter/sinter/spirv"
)

// usage is what a module does with a variable or a pointer parameter.
type usage struct {
	id       spirv.ID
	class    spirv.StorageClass
	indexed  bool // by something that is not a constant
	writes   int
	mutable  bool     // written other than by an initialiser
	constant spirv.ID // the one value that it ever holds, if any
}

type behaviour uint16

const (
	usesResources behaviour = 1 << iota // any global but a private one
	usesPrivates
	changesPrivates // or reads one that is changed
	discards
	kills
	differentiates
	waits
	emits
)

// traits is what a function does, the functions that it calls included.
type traits struct {
	behaviour
	params  []spirv.ID
	callees []spirv.ID
	globals []spirv.ID // that it names itself
	cost    int        // once estimated
	state   uint8      // how far the analysis has come
}

func (m *module) analyse() {
	m.spans, m.uses, m.traits = map[spirv.ID]spirv.Span{}, map[spirv.ID]*usage{}, map[spirv.ID]*traits{}
	for _, in := range m.spv.Insts(m.spv.Section(spirv.SectionGlobals)) {
		if in.Op() == spirv.OpVariable {
			m.declareVariable(in)
		}
	}
	var ids []spirv.ID
	for _, span := range m.spv.Functions() {
		id := m.spv.At(span.Start).Result()
		m.spans[id], m.traits[id], ids = span, new(traits), append(ids, id)
	}
	for _, id := range ids {
		m.findUses(id, 0)
	}
	for _, id := range ids {
		m.findBehaviour(id)
	}
}

func (m *module) declareVariable(in spirv.Inst) {
	u := &usage{id: in.Result(), class: spirv.StorageClass(in[3])}
	if m.uses[u.id] = u; len(in) > 4 {
		m.write(u, in.ID(4), true)
	}
}

// write notes a write to a variable. Stored is the value, if all of it is set.
func (m *module) write(u *usage, stored spirv.ID, initial bool) {
	if u == nil {
		return
	}
	u.writes, u.mutable, u.constant = u.writes+1, u.mutable || !initial, 0
	// Reading a variable before its only write is undefined, so it may as well hold the value always.
	if u.writes == 1 && m.isConstant(stored) && m.spv.Def(u.id).Op() == spirv.OpVariable &&
		(u.class == spirv.StorageClassFunction || u.class == spirv.StorageClassPrivate && initial) {
		u.constant = stored
	}
}

func (m *module) isConstant(id spirv.ID) bool {
	at := m.spv.Offset(id)
	return at != 0 && at < m.spv.Section(spirv.SectionGlobals).End && m.spv.Def(id).Op() != spirv.OpVariable
}

func (m *module) function(id spirv.ID) *traits {
	if m.traits[id] == nil {
		fail("%%%d is not a function", id)
	}
	return m.traits[id]
}

func (m *module) findUses(id spirv.ID, depth int) *traits {
	t := m.function(id)
	switch {
	case t.state == 1:
		fail("%s is recursive", m.describe(id))
	case t.state > 1:
		return t
	case depth > spirv.MaxNesting:
		fail("calls nest deeper than the limit of %d", spirv.MaxNesting)
	}
	t.state = 1
	initial := slices.Contains(m.initialise, id)
	for _, in := range m.spv.Insts(m.spans[id]) {
		switch op := in.Op(); {
		case op == spirv.OpFunctionParameter:
			t.params = append(t.params, in.Result())
			if class, _, ok := m.pointee(in.Type()); ok {
				m.uses[in.Result()] = &usage{id: in.Result(), class: class}
			}
		case op == spirv.OpVariable:
			m.declareVariable(in)
		case op == spirv.OpAccessChain || op == spirv.OpInBoundsAccessChain || op == spirv.OpCopyObject:
			if u := m.uses[in.ID(3)]; u != nil {
				m.uses[in.Result()] = u
				u.indexed = u.indexed || slices.ContainsFunc(in[4:], func(i uint32) bool { return !m.isConstant(spirv.ID(i)) })
			}
		case op == spirv.OpStore || op == spirv.OpCopyMemory:
			if u := m.uses[in.ID(1)]; u != nil && u.id == in.ID(1) {
				m.write(u, in.ID(2), initial)
			} else {
				m.write(u, 0, initial)
			}
		case op == spirv.OpExtInst && len(in) == 7: // Modf and Frexp write through a pointer
			if op := spirv.GLSLOp(in[4]); m.isGLSL(in) && (op == spirv.GLSLModf || op == spirv.GLSLFrexp) {
				m.write(m.uses[in.ID(6)], 0, initial)
			}
		case op == spirv.OpFunctionCall:
			t.callees = append(t.callees, in.ID(3))
			for i, param := range m.findUses(in.ID(3), depth+1).params {
				if u := m.uses[param]; u != nil && u.writes > 0 {
					m.write(m.uses[in.ID(4+i)], 0, initial)
				}
			}
		}
	}
	t.state = 2
	return t
}

func (m *module) isGLSL(in spirv.Inst) bool {
	name, _ := m.spv.Def(in.ID(3)).Text(2)
	return name == spirv.GLSLSet
}

func (m *module) findBehaviour(id spirv.ID) *traits {
	t := m.traits[id]
	if t.state == 3 {
		return t
	}
	t.state = 3
	for _, callee := range t.callees {
		t.behaviour |= m.findBehaviour(callee).behaviour
	}
	for at, in := range m.spv.Insts(m.spans[id]) {
		t.behaviour |= behaviourOf(in.Op())
		if in.Op() == spirv.OpExtInst && !m.isGLSL(in) {
			continue
		}
		for word := range m.spv.IDs(spirv.Span{Start: at, End: at + len(in)}) {
			u := m.uses[in.ID(word-at)]
			if u == nil || u.constant != 0 || m.spv.Offset(u.id) >= m.spv.Section(spirv.SectionGlobals).End {
				continue
			}
			switch t.globals = append(t.globals, u.id); {
			case u.class != spirv.StorageClassPrivate:
				t.behaviour |= usesResources
			case u.mutable || u.writes == 0:
				t.behaviour |= usesPrivates | changesPrivates
			default:
				t.behaviour |= usesPrivates
			}
		}
	}
	return t
}

func behaviourOf(op spirv.Op) behaviour {
	switch {
	case op == spirv.OpKill || op == spirv.OpTerminateInvocation:
		return discards | kills
	case op == spirv.OpDemoteToHelperInvocation || op == spirv.OpIsHelperInvocationEXT:
		return discards
	case op == spirv.OpControlBarrier:
		return waits
	case spirv.OpEmitVertex <= op && op <= spirv.OpEndStreamPrimitive:
		return emits
	case spirv.OpDPdx <= op && op <= spirv.OpFwidthCoarse || op == spirv.OpImageQueryLod || imageOpOf(op)&implicitLod != 0:
		return differentiates
	}
	return 0
}

func (m *module) describe(id spirv.ID) string {
	if name := m.name(id); name != "" {
		return "function " + naming.Comment(name)
	}
	return fmt.Sprintf("function %%%d", id)
}

// reach returns the functions that some call, themselves included, and the
// global variables that they use in the order of their declarations.
func (m *module) reach(roots []spirv.ID) (functions map[spirv.ID]bool, globals []spirv.ID) {
	functions = map[spirv.ID]bool{}
	for pending := slices.Clone(roots); len(pending) > 0; pending = pending[1:] {
		if t := m.function(pending[0]); !functions[pending[0]] {
			functions[pending[0]] = true
			pending, globals = append(pending, t.callees...), append(globals, t.globals...)
		}
	}
	slices.SortFunc(globals, func(a, b spirv.ID) int { return m.spv.Offset(a) - m.spv.Offset(b) })
	return functions, slices.Compact(globals)
}
