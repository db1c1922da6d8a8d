package blend

import (
	"slices"

	"github.com/sinter/sinter/internal/spv"
	"github.com/sinter/sinter/spirv"
)

// writtenMembers names the members of a struct parameter that a function may
// change, or returns nil if it may change any.
//
// A struct is copied whole for each call that takes it, so this does not follow
// variables. If every value of the type comes from the parameter, only a member
// that is written in one of them can differ.
func writtenMembers(f *function, param int) map[string]bool {
	params := f.parameters()
	t := tracer{
		module: f.module, structure: params[param].value,
		imports: map[spirv.ID]*function{}, written: map[string]bool{}, unfilled: map[spirv.ID]bool{},
	}
	t.members = t.index.Members(t.structure)
	for _, imported := range t.module.imports {
		t.imports[imported.id] = imported
	}
	for i, other := range params {
		if i != param && other.value == t.structure {
			return nil
		}
	}
	for at, in := range spv.CallTree(t.Module, f.id) {
		if !t.follow(at, in) {
			return nil
		}
	}
	if t.written[""] {
		return nil
	}
	return t.written
}

type tracer struct {
	*module
	structure spirv.ID
	members   []spv.Member
	imports   map[spirv.ID]*function
	written   map[string]bool
	// unfilled holds the variables of the type that have had no whole value yet.
	unfilled map[spirv.ID]bool
}

// follow notes what an instruction writes. It reports false if it may bring in
// a whole struct from elsewhere.
func (t *tracer) follow(at int, in spirv.Inst) bool {
	op := in.Op()
	switch {
	case op == spirv.OpFunction || op == spirv.OpFunctionParameter:
		return true
	case op == spirv.OpVariable:
		t.unfilled[in.Result()] = t.isOurs(in.Type())
		return true
	case op == spirv.OpStore && t.unfilled[in.ID(1)]:
		t.unfilled[in.ID(1)] = false
	case op == spirv.OpFunctionCall && t.imports[in.ID(3)] != nil:
		callee := t.imports[in.ID(3)]
		if t.isOurs(in.Type()) || slices.ContainsFunc(callee.parameters(), func(p parameter) bool { return p.isOutput && p.value == t.structure }) {
			return false
		}
	case op == spirv.OpCompositeInsert && in.Type() == t.structure:
		t.write(in.Word(5))
	case op == spirv.OpLoad && in.Type() == t.structure, op == spirv.OpFunctionCall:
	case t.isOurs(in.Type()):
		return false
	}
	for word := range t.IDs(spv.SpanOf(at, in)) {
		operand := t.Def(in.ID(word - at))
		switch {
		case operand.Result() == in.Result() || operand.Op() == spirv.OpFunction:
		case t.unfilled[operand.Result()]:
			return false // it is being built member by member
		case t.isOurs(operand.Type()) && t.Offset(operand.Result()) < t.Section(spirv.SectionGlobals).End:
			return false // a global or a constant
		case op != spirv.OpLoad && !spv.IsAccessChain(op):
			t.writeThrough(operand)
		}
	}
	return true
}

// isOurs reports whether a type is the struct, or a pointer to it.
func (t *tracer) isOurs(typ spirv.ID) bool {
	def := t.Def(typ)
	return typ == t.structure || def.Op() == spirv.OpTypePointer && def.ID(3) == t.structure
}

// writeThrough notes the member that a value points into, if it does.
func (t *tracer) writeThrough(pointer spirv.Inst) {
	for spv.IsAccessChain(pointer.Op()) {
		base := t.Def(pointer.ID(3))
		if t.isOurs(base.Type()) {
			t.write(t.Def(pointer.ID(4)).Word(3))
			return
		}
		if t.Offset(base.Result()) >= t.Offset(pointer.Result()) {
			return // only in a module that is not valid
		}
		pointer = base
	}
}

func (t *tracer) write(member uint32) {
	if int64(member) < int64(len(t.members)) {
		t.written[t.members[member].Name] = true
	}
}
