// Package inputflow finds which of some variables can affect what a shader does.
//
// A main module copies its optional inputs into the struct that it hands to
// layers, so all of them are statically used. Whether one matters depends on
// whether any layer does anything with that member.
//
// Values are followed forwards, without regard to order, and a member is followed
// for all structs of its type at once. What cannot be followed counts as mattering.
package inputflow

import (
	"slices"
	"strings"

	"github.com/sinter/sinter/internal/spv"
	"github.com/sinter/sinter/spirv"
)

// Set has a bit for each variable, by its position.
type Set uint32

// MaxVariables is how many a [Set] holds.
const MaxVariables = 32

// maxRounds keeps the work in step with the module. A round follows a value
// through all the code that comes after it, so real shaders settle in a few.
const maxRounds = 32

// Matter returns those of a linked module's Private variables that may affect its
// outputs, its memory or its control flow. An id of 0 stands for one that it lacks.
func Matter(m *spirv.Module, variables []spirv.ID) Set {
	t := tracer{m: m, carried: make([]uint32, m.Bound())}
	var all Set
	for i, id := range variables {
		if id != 0 {
			t.add(id, 1<<i)
			all |= 1 << i
		}
	}
	functions := m.Functions()
	unseen := len(functions) // how many are still to be followed since the last change
	for step := 0; unseen > 0 && t.matter != all; step++ {
		if step == maxRounds*len(functions) {
			return all
		}
		t.changed = false
		t.function(functions[step%len(functions)])
		unseen--
		if t.changed {
			unseen = len(functions)
		}
	}
	return t.matter
}

type tracer struct {
	m *spirv.Module
	// carried holds a Set by id: what a value comes from, what a pointer's target
	// may hold, or what a function may return.
	carried []uint32
	// members holds what the members of some struct types may hold. They are few.
	members []structure
	matter  Set
	// changed says that code which has been followed may carry more than it did.
	changed bool
}

type structure struct {
	typ     spirv.ID
	members []Set // nil if the type cannot be followed by member
}

func (t *tracer) of(id spirv.ID) Set { return Set(t.carried[id]) }

func (t *tracer) add(id spirv.ID, s Set) {
	if s&^t.of(id) != 0 {
		t.carried[id] |= uint32(s)
		t.changed = true
	}
}

// function follows one function's code. Most carry nothing, so it looks at every
// operand only from the first instruction that does.
func (t *tracer) function(span spirv.Span) {
	m := t.m
	words := m.Words()
	function := spirv.ID(words[span.Start+2])
	next := m.FindID(span, t.carried)
	hasPhi := false // which alone can use a result before it is made
	for at := span.Start; at < span.End; {
		in := spirv.Inst(words[at : at+int(words[at]>>16)])
		end := at + len(in)
		var result Set
		switch in.Op() {
		case spirv.OpAccessChain, spirv.OpInBoundsAccessChain, spirv.OpCompositeExtract, spirv.OpCopyLogical:
			result = t.readMembers(in)
		case spirv.OpFunctionCall:
			result = t.call(in)
		case spirv.OpPhi:
			hasPhi = true
		}
		if next != 0 && next < end {
			result |= t.run(function, at, in)
			next = -1
		}
		if result != 0 && result&^t.of(in.Result()) != 0 {
			t.carried[in.Result()] |= uint32(result)
			t.changed = t.changed || hasPhi
			next = -1
		}
		if next < 0 {
			next = m.FindID(spirv.Span{Start: end, End: span.End}, t.carried)
		}
		at = end
	}
}

// run follows an instruction that mentions a carrier, and returns what its result carries.
func (t *tracer) run(function spirv.ID, at int, in spirv.Inst) Set {
	switch op := in.Op(); {
	case op == spirv.OpFunction, op == spirv.OpFunctionParameter, op == spirv.OpFunctionCall:
	case op == spirv.OpStore, op == spirv.OpCopyMemory:
		t.store(in.ID(1), t.of(in.ID(2)))
	case op == spirv.OpReturnValue:
		t.add(function, t.of(in.ID(1)))
	case op == spirv.OpVariable:
		return t.of(in.ID(4))
	case spv.IsAccessChain(op):
		for _, index := range in[4:] {
			t.matter |= Set(t.carried[index])
		}
		return t.of(in.ID(3))
	case op == spirv.OpCompositeInsert:
		return t.of(in.ID(4)) | t.putMember(in.Type(), in.Word(5), t.of(in.ID(3)))
	case op == spirv.OpCompositeConstruct:
		var whole Set
		for i, part := range in[3:] {
			whole |= t.putMember(in.Type(), uint32(i), Set(t.carried[part]))
		}
		return whole
	case t.isPure(in):
		return t.operands(at, in)
	case !t.isDebugInfo(in):
		t.matter |= t.operands(at, in)
	}
	return 0
}

func (t *tracer) operands(at int, in spirv.Inst) (s Set) {
	for i := range t.m.IDs(spv.SpanOf(at, in)) {
		s |= Set(t.carried[in[i-at]])
	}
	return s
}

// isPure reports whether an instruction does nothing but make its result.
func (t *tracer) isPure(in spirv.Inst) bool {
	switch op := in.Op(); op {
	case spirv.OpLoad, spirv.OpPhi, spirv.OpCopyLogical:
		return true
	case spirv.OpExtInst:
		extended := spirv.GLSLOp(in[4])
		return t.setOf(in) == spirv.GLSLSet && extended != spirv.GLSLModf && extended != spirv.GLSLFrexp
	default:
		return op >= spirv.OpVectorExtractDynamic && op <= spirv.OpTranspose || op >= spirv.OpConvertFToU && op <= spirv.OpFwidthCoarse
	}
}

func (t *tracer) isDebugInfo(in spirv.Inst) bool {
	return in.Op() == spirv.OpExtInst && strings.Contains(t.setOf(in), "DebugInfo")
}

func (t *tracer) setOf(extended spirv.Inst) string {
	name, _ := t.m.Def(extended.ID(3)).Text(2)
	return name
}

// call passes arguments to parameters, and back what is stored through those that are pointers.
func (t *tracer) call(in spirv.Inst) Set {
	m := t.m
	arguments := in[4:]
	for _, parameter := range m.Insts(spirv.Span{Start: m.Offset(in.ID(3)), End: m.All().End}) {
		if len(arguments) == 0 || parameter.Op() == spirv.OpFunctionEnd {
			break
		}
		if parameter.Op() != spirv.OpFunctionParameter {
			continue
		}
		argument := spirv.ID(arguments[0])
		arguments = arguments[1:]
		t.add(parameter.ID(2), t.of(argument))
		held := t.of(parameter.ID(2))
		if held != 0 && m.Def(parameter.Type()).Op() == spirv.OpTypePointer {
			t.store(argument, held)
		}
	}
	return t.of(in.ID(3))
}

// store records that what a pointer points to may hold s.
func (t *tracer) store(pointer spirv.ID, s Set) {
	m := t.m
	for s != 0 {
		def := m.Def(pointer)
		typ := m.Def(def.Type())
		switch {
		case typ.Op() != spirv.OpTypePointer || !isLocal(typ):
		case def.Op() == spirv.OpVariable || def.Op() == spirv.OpFunctionParameter:
			t.add(pointer, s)
			return
		case spv.IsAccessChain(def.Op()) && len(def) > 4 && m.Offset(def.ID(3)) < m.Offset(pointer):
			pointer = def.ID(3)
			s = t.putMember(spv.TypeOf(m, pointer).ID(3), m.Def(def.ID(4)).Word(3), s)
			continue
		}
		t.matter |= s
		return
	}
}

func isLocal(pointerType spirv.Inst) bool {
	class := spirv.StorageClass(pointerType[2])
	return class == spirv.StorageClassFunction || class == spirv.StorageClassPrivate
}

// putMember records that a member of a type may hold s. If the type is not
// followed by member it returns s, for the whole value to carry.
func (t *tracer) putMember(typ spirv.ID, member uint32, s Set) Set {
	def := t.m.Def(typ)
	if s == 0 || def.Op() != spirv.OpTypeStruct {
		return s
	}
	members, isKnown := t.membersOf(typ)
	if !isKnown {
		const maxStructs = 16
		if len(t.members) == maxStructs {
			return s
		}
		if t.staysApart(typ) {
			members = make([]Set, len(def)-2)
		}
		t.members = append(t.members, structure{typ, members})
	}
	if int(member) >= len(members) {
		return s
	}
	t.changed = t.changed || s&^members[member] != 0
	members[member] |= s
	return 0
}

func (t *tracer) membersOf(typ spirv.ID) (members []Set, isKnown bool) {
	for i := range t.members {
		if t.members[i].typ == typ {
			return t.members[i].members, true
		}
	}
	return nil, false
}

// staysApart reports whether a struct type is in no other type, and in no memory
// but the shader's own. Its members can then be reached only as readMembers knows.
func (t *tracer) staysApart(typ spirv.ID) bool {
	for _, in := range t.m.Insts(t.m.Section(spirv.SectionGlobals)) {
		switch in.Op() {
		case spirv.OpTypeStruct, spirv.OpTypeArray, spirv.OpTypeRuntimeArray:
			if slices.Contains(in[2:], uint32(typ)) {
				return false
			}
		case spirv.OpTypePointer:
			if in.ID(3) == typ && !isLocal(in) {
				return false
			}
		}
	}
	return true
}

// readMembers returns what the members that an instruction takes from a struct may hold.
func (t *tracer) readMembers(in spirv.Inst) (s Set) {
	if len(t.members) == 0 {
		return 0
	}
	m := t.m
	typ := m.Def(in.ID(3)).Type()
	isChain := spv.IsAccessChain(in.Op())
	if isChain {
		typ = m.Def(typ).ID(3)
	}
	members, _ := t.membersOf(typ)
	if members == nil {
		return 0
	}
	if len(in) == 4 { // the whole struct, perhaps as another type
		for _, held := range members {
			s |= held
		}
		return s
	}
	member := in[4]
	if isChain {
		member = m.Def(in.ID(4)).Word(3)
	}
	if int(member) < len(members) {
		return members[member]
	}
	return 0
}
