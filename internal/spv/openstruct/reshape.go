package openstruct

import (
	"fmt"
	"slices"

	"github.com/sinter/sinter/internal/spv"
	"github.com/sinter/sinter/internal/spv/notes"
	"github.com/sinter/sinter/spirv"
)

// Struct is a struct type in a module.
type Struct struct {
	*Module
	ID spirv.ID
}

// Touch is a use of a member that the model lacks.
type Touch struct {
	// By is a function or a global variable. It must not be linked.
	By     spirv.ID
	Member string
}

// Reshaped is a module that has been rewritten for a model.
type Reshaped struct {
	Module  *spirv.Module
	Touches []Touch
	// Misfits say why the module cannot be used with the model at all, in words
	// that the name of the model's module follows. Module is valid even so.
	Misfits []string
}

// lacking is in reshaper.moved for a member that the model does not have.
const lacking = -1

type reshaper struct {
	*Module
	Reshaped
	edit    *spv.Editor
	id      spirv.ID
	model   Struct
	members []spv.Member      // as the module has them
	holds   map[spirv.ID]bool // by type: it has the struct as a part

	moved  []int                 // by old member: its new number, or lacking
	origin []int                 // by new member: its old number, or lacking
	added  []spirv.ID            // by new member: its default, if it has no origin
	copies map[spirv.ID]spirv.ID // of the model's types

	lost    map[spirv.ID]string // by constant: a member whose value it has lost
	touched map[Touch]bool

	ownDefaults []spirv.ID // by old member, once a lenient module needs one
	entryBlock  int        // the offset of the first label of the function being written
}

// Reshape gives one of a module's structs the members of a model, in the model's
// order, and keeps what the code does to its own. Ids are kept, and types may be
// declared twice. No OpCopyLogical may involve the struct.
func Reshape(own, model Struct) (Reshaped, error) {
	r := &reshaper{
		Module: own.Module, edit: spv.NewEditor(own.Module.Module), id: own.ID, model: model,
		members: own.Index.Members(own.ID), holds: holders(own.Module.Module, map[spirv.ID]bool{own.ID: true}),
		copies: map[spirv.ID]spirv.ID{}, lost: map[spirv.ID]string{}, touched: map[Touch]bool{},
	}
	r.match()
	err := r.writeType()
	if err != nil {
		return Reshaped{}, fmt.Errorf("%s: %w", model.Name(), err)
	}
	r.writeAttachments()
	r.writeNotes()
	r.writeGlobals()
	for _, function := range r.Functions() {
		r.writeFunction(function)
	}
	m, err := r.edit.Finish()
	if err != nil {
		return Reshaped{}, err
	}
	if len(r.Misfits) > 0 {
		r.Touches = nil // a member of another type is not missing
	}
	r.Reshaped.Module, err = StartAtDefaults(m)
	if err != nil {
		return Reshaped{}, fmt.Errorf("%s: %w", own.Name(), err)
	}
	return r.Reshaped, nil
}

func (r *reshaper) misfit(format string, args ...any) {
	r.Misfits = append(r.Misfits, fmt.Sprintf(format, args...))
}

func (r *reshaper) touch(by spirv.ID, member string) {
	t := Touch{by, member}
	if member != "" && !r.touched[t] {
		r.touched[t] = true
		r.Touches = append(r.Touches, t)
	}
}

func (r *reshaper) match() {
	wanted := r.model.Index.Members(r.model.ID)
	numbers := map[string]int{}
	for i, member := range wanted {
		numbers[member.Name] = i
	}
	r.moved = slices.Repeat([]int{lacking}, len(r.members))
	r.origin = slices.Repeat([]int{lacking}, len(wanted))
	for old, member := range r.members {
		i, isKnown := numbers[member.Name]
		if !isKnown {
			continue
		}
		delete(numbers, member.Name)
		have, want := r.outline(member.Type), r.model.outline(wanted[i].Type)
		if have != want {
			r.misfit("%s.%s is declared as %s here, but as %s in", r.Index.Name(r.id), member.Name, have, want)
			continue
		}
		r.moved[old] = i
		r.origin[i] = old
	}
}

// writeType declares the new struct, after the types and defaults of its new members.
func (r *reshaper) writeType() error {
	at := r.Offset(r.id)
	d := defaults{Module: r.model.Module, place: func(typ spirv.ID) (spv.Cursor, spirv.ID) { return r.edit.Before(at), r.copyType(typ) }}
	r.added = d.ofMembers(r.model.ID, func(member int) bool { return r.origin[member] != lacking })
	operands := []spirv.ID{r.id}
	for i, typ := range r.model.parts(r.model.ID) {
		if r.origin[i] == lacking {
			operands = append(operands, r.copyType(typ))
		} else {
			operands = append(operands, r.members[r.origin[i]].Type)
		}
	}
	r.edit.Replace(at).Do(spirv.OpTypeStruct, operands...)
	return d.err
}

// copyType declares one of the model's types, or an array's length, before the struct.
func (r *reshaper) copyType(id spirv.ID) spirv.ID {
	if r.copies[id] != 0 {
		return r.copies[id]
	}
	def, at := r.model.Def(id), r.model.Offset(id)
	copied := r.edit.NewID()
	r.copies[id] = copied
	place := r.edit.Before(r.Offset(r.id))
	switch def.Op() {
	case spirv.OpTypeBool, spirv.OpTypeInt, spirv.OpTypeFloat, spirv.OpTypeVector, spirv.OpTypeMatrix, spirv.OpTypeStruct, spirv.OpConstant:
	case spirv.OpTypeArray:
		if !spv.IsOpenArray(r.model.Module.Module, def) {
			break
		}
		fallthrough
	default:
		r.misfit("%s can gain only members that hold a fixed count of numbers, and gains a %s from", r.Index.Name(r.id), r.model.Index.Spell(id))
		place.Do(spirv.OpTypeBool, copied)
		return copied
	}
	in := slices.Clone(def)
	for i := range r.model.IDs(spv.SpanOf(at, def)) {
		in[i-at] = uint32(r.copyType(def.ID(i - at)))
	}
	place.Copy(in)
	if def.Op() == spirv.OpTypeStruct {
		r.edit.Add().Name(copied, r.model.Index.Name(id))
		r.describeMembers(copied, id)
	}
	return copied
}

// describeMembers gives a struct's members the names and annotations that they have in the model.
func (r *reshaper) describeMembers(target, model spirv.ID) {
	for i, member := range r.model.Index.Members(model) {
		r.edit.Add().MemberName(target, i, member.Name)
	}
	for _, n := range r.model.annotations(model) {
		n.Target = target
		r.addNote(r.edit, n)
	}
}

func (r *reshaper) writeAttachments() {
	for at, in := range r.Index.Attachments(r.id) {
		switch op := in.Op(); {
		case op == spirv.OpMemberName:
			r.edit.Drop(at)
		case op != spirv.OpMemberDecorate && op != spirv.OpMemberDecorateString:
		case int(in[2]) >= len(r.moved) || r.moved[in[2]] == lacking:
			r.edit.Drop(at)
		default:
			r.edit.Change(at)[2] = uint32(r.moved[in[2]])
		}
	}
}

// writeNotes describes the struct as the model does, in signatures too.
func (r *reshaper) writeNotes() {
	name, spelt := r.Index.Name(r.id), r.model.Spell(r.model.ID)
	for at, n := range notes.Placed(r.Module.Module) {
		if n.Target == r.id {
			r.edit.Drop(at)
			continue
		}
		if n.Key != notes.Signature && n.Key != notes.Open {
			continue
		}
		respelt := notes.ReplaceStruct(n.Value, name, spelt)
		if respelt != n.Value {
			n.Value = respelt
			r.edit.Drop(at)
			r.addNote(r.edit, n)
		}
	}
	r.addNote(r.edit, notes.Note{Target: r.id, Member: -1, Key: notes.Open, Value: spelt})
	r.describeMembers(r.id, r.model.ID)
}

func (r *reshaper) writeGlobals() {
	for at, in := range r.Insts(r.Section(spirv.SectionGlobals)) {
		switch op := in.Op(); {
		case op == spirv.OpConstantComposite, op == spirv.OpSpecConstantComposite:
			r.lost[in.Result()] = r.firstLost(at, in)
			if in.Type() == r.id {
				r.construct(at, in, func(member string) { r.lost[in.Result()] = member })
			}
		case op == spirv.OpConstantNull && in.Type() == r.id:
			zeros := spirv.Inst{uint32(spirv.OpConstantComposite), in[1], in[2]}
			for _, member := range r.members {
				zeros = append(zeros, uint32(r.edit.Before(at).Value(spirv.OpConstantNull, member.Type)))
			}
			r.construct(at, zeros, func(string) {})
		case op == spirv.OpSpecConstantOp && spirv.Op(in[3]) == spirv.OpCompositeExtract:
			r.lost[in.Result()] = r.renumber(at, in, r.Def(in.ID(4)).Type(), 5)
		case op == spirv.OpSpecConstantOp:
			r.lost[in.Result()] = r.firstLost(at, in)
		case op == spirv.OpVariable:
			r.touch(in.Result(), r.firstLost(at, in))
			if spv.IsStageClass(spirv.StorageClass(in[3])) && r.holds[r.Pointee(in)] {
				r.misfit("%s is the type of a stage's input or output, so it must be declared exactly as in", r.Index.Name(r.id))
			}
		case op == spirv.OpExtInst:
			r.hideFromDebugger(at, in)
		}
	}
}

// hideFromDebugger leaves the struct's debug type without members, since they have moved.
func (r *reshaper) hideFromDebugger(at int, in spirv.Inst) {
	const debugTypeComposite, firstMember = 10, 14
	set, _ := r.Def(in.ID(3)).Text(2)
	if set != "NonSemantic.Shader.DebugInfo.100" || in[4] != debugTypeComposite || len(in) <= firstMember {
		return
	}
	name, _ := r.Def(in.ID(5)).Text(2)
	if name == r.Index.Name(r.id) {
		r.edit.Replace(at).Emit(in.Op(), in[1:firstMember]...)
	}
}

// firstLost returns a member whose value one of an instruction's constants has lost, or "".
func (r *reshaper) firstLost(at int, in spirv.Inst) string {
	for i := range r.IDs(spv.SpanOf(at, in)) {
		member := r.lost[in.ID(i-at)]
		if member != "" {
			return member
		}
	}
	return ""
}

// construct rewrites an instruction that builds the struct. A lacking member may
// be left out if it only gets its default. Any other is reported to lose.
func (r *reshaper) construct(at int, in spirv.Inst, lose func(member string)) {
	values := spv.IDs(in[3:])
	if len(values) != len(r.members) {
		return // it is invalid, and stays so
	}
	operands := slices.Clone(r.added)
	for old, value := range values {
		switch {
		case r.moved[old] != lacking:
			operands[r.moved[old]] = value
		case !r.isLenient && !r.isDefault(r.id, old, value):
			lose(r.members[old].Name)
		}
	}
	r.edit.Replace(at).Define(in.Result(), in.Op(), r.id, operands...)
}

// isDefault reports whether a value is a constant that holds a member's default.
func (r *reshaper) isDefault(structure spirv.ID, member int, value spirv.ID) bool {
	scalars, _ := r.parse(r.Def(structure).ID(2+member), r.written(structure)[member])
	if len(scalars) == 0 {
		return r.isUnset(value)
	}
	rest, ok := r.startsWith(scalars, value)
	return ok && len(rest) == 0
}

// isUnset reports whether a value is what [defaults.ofType] gives.
func (r *reshaper) isUnset(value spirv.ID) bool {
	def := r.edit.Def(value)
	switch def.Op() {
	case spirv.OpConstantNull, spirv.OpConstantFalse, spirv.OpUndef:
		return true
	case spirv.OpConstant:
		return def[3] == 0 && def.Word(4) == 0
	case spirv.OpConstantComposite:
		typ := r.Def(def.Type())
		for i, part := range spv.IDs(def[3:]) {
			isStruct := typ.Op() == spirv.OpTypeStruct && len(typ)-2 == len(def)-3
			isRepeat := !isStruct && i > 0 && part == def.ID(2+i)
			if isStruct && !r.isDefault(def.Type(), i, part) || !isStruct && !isRepeat && !r.isUnset(part) {
				return false
			}
		}
		return true
	}
	return false
}

// startsWith takes a constant's scalars off the front of a list.
func (r *reshaper) startsWith(scalars []spirv.Scalar, value spirv.ID) (rest []spirv.Scalar, ok bool) {
	def := r.edit.Def(value)
	switch op := def.Op(); {
	case len(scalars) == 0:
	case op == spirv.OpConstant:
		return scalars[1:], slices.Equal(def[3:], scalars[0].AppendLiteral(nil))
	case op == spirv.OpConstantTrue, op == spirv.OpConstantFalse:
		return scalars[1:], scalars[0].Bool() == (op == spirv.OpConstantTrue)
	case op == spirv.OpConstantComposite:
		for _, part := range spv.IDs(def[3:]) {
			scalars, ok = r.startsWith(scalars, part)
			if !ok {
				break
			}
		}
	}
	return scalars, ok
}
