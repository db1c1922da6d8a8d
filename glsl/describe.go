package glsl

import (
	"strconv"
	"strings"

	"github.com/sinter/sinter/glsl/internal/scan"
	"github.com/sinter/sinter/internal/spv"
	"github.com/sinter/sinter/internal/spv/notes"
	"github.com/sinter/sinter/spirv"
)

func (e *editor) note(target spirv.ID, key notes.Key, value string) {
	e.notes = append(e.notes, notes.Note{Target: target, Member: -1, Key: key, Value: value})
}

func (e *editor) place(pos scan.Pos) string {
	return e.fileName(pos.File) + ":" + strconv.Itoa(pos.Line)
}

// blockOf returns the struct that a variable holds one or an array of, or 0.
func (e *editor) blockOf(variable spirv.ID) spirv.ID {
	return e.structIn(e.m.Def(e.m.Def(variable).Type()).ID(3))
}

// structIn returns the struct that a type is, or is an array of, or 0.
func (e *editor) structIn(id spirv.ID) spirv.ID {
	typ := e.m.Def(id)
	for typ.Op() == spirv.OpTypeArray || typ.Op() == spirv.OpTypeRuntimeArray {
		typ = e.m.Def(typ.ID(2))
	}
	if typ.Op() != spirv.OpTypeStruct {
		return 0
	}
	return typ.Result()
}

// globalsByName indexes the variables and specialisation constants. A block
// without a name stands under those of its members, which are global names too.
func (e *editor) globalsByName() map[string]spirv.ID {
	byName := map[string]spirv.ID{}
	for _, in := range e.m.Insts(e.m.Section(spirv.SectionGlobals)) {
		id := in.Result()
		if !e.live[id] || in.Op() != spirv.OpVariable && !e.isSpecConstant(id) {
			continue
		}
		if name := e.index.Name(id); name != "" {
			byName[name] = id
			continue
		}
		for _, member := range e.index.Members(e.blockOf(id)) {
			byName[member.Name] = id
		}
	}
	return byName
}

// describeVariables makes the notes on globals, in the order of the source, and
// gives each resource that names no binding the lowest free one in its set.
func (e *editor) describeVariables() {
	byName := e.globalsByName()
	taken := map[[2]uint32]bool{}
	var unbound []spirv.ID
	for _, v := range e.source.Variables {
		name := v.Name
		if name == "" && len(v.Members) > 0 {
			name = v.Members[0].Name
		}
		id := byName[name]
		if id == 0 {
			continue // a plain constant or a type
		}
		delete(byName, name) // an array may be declared again with a size
		e.describe(id, v)
		set, isResource := e.index.Decoration(id, spirv.DecorationDescriptorSet)
		if isResource && !v.HasSet {
			e.note(id, notes.NoSet, "")
		}
		if isResource && v.HasBinding {
			binding, _ := e.index.Decoration(id, spirv.DecorationBinding)
			taken[[2]uint32{set, binding}] = true
		} else if isResource {
			e.note(id, notes.NoBinding, "")
			unbound = append(unbound, id)
		}
	}
	next := map[uint32]uint32{}
	for _, id := range unbound {
		set, _ := e.index.Decoration(id, spirv.DecorationDescriptorSet)
		for taken[[2]uint32{set, next[set]}] {
			next[set]++
		}
		e.bindings[id] = next[set]
		next[set]++
	}
}

// describeLibraries notes each library that the source names.
func (e *editor) describeLibraries() {
	for _, a := range e.source.Libraries {
		path := strings.Trim(a.Value, `"<>()`)
		e.note(e.edit.Add().Void(), notes.Library, strconv.Quote(path)+" "+e.place(a.Pos))
	}
}

// describe notes the place and the annotations of a variable and its members.
func (e *editor) describe(id spirv.ID, v *scan.Variable) {
	e.annotate(id, -1, v)
	if len(v.Members) > 0 {
		e.describeMembers(e.blockOf(id), v.Members, true, map[spirv.ID]bool{})
	}
}

// describeMembers describes the members of a block, or those of a struct that
// have annotations, and goes on into the structs among them.
func (e *editor) describeMembers(typ spirv.ID, members []*scan.Variable, isBlock bool, visited map[spirv.ID]bool) {
	if visited[typ] {
		return
	}
	visited[typ] = true
	numbers := map[string]int{}
	for i, member := range e.index.Members(typ) {
		numbers[member.Name] = i
	}
	for _, member := range members {
		i, ok := numbers[member.Name]
		if !ok {
			continue
		}
		if isBlock || len(member.Annotations) > 0 {
			e.annotate(typ, i, member)
		}
		if member.IsBool() {
			e.notes = append(e.notes, notes.Note{Target: typ, Member: i, Key: notes.Bool})
		}
		if len(member.Fields) > 0 {
			e.describeMembers(e.structIn(e.m.Def(typ).ID(2+i)), member.Fields, false, visited)
		}
	}
}

func (e *editor) annotate(target spirv.ID, member int, v *scan.Variable) {
	add := func(key notes.Key, value string) {
		e.notes = append(e.notes, notes.Note{Target: target, Member: member, Key: key, Value: value})
	}
	add(notes.Source, e.place(v.Pos))
	isChecked := v.IsSpecializable() && v.Annotation("@default") != nil
	for _, a := range v.Annotations {
		add(notes.Key(a.Key), a.Value)
		known := notes.Known(notes.Key(a.Key))
		isChecked = isChecked || known != nil && known.NeedsCheckedNote()
	}
	if isChecked {
		add(notes.Checked, "")
	}
}

// applyConstantDefaults makes the @default of each specialisation constant its
// value in the module, so that every reader of the module agrees on it.
func (e *editor) applyConstantDefaults() error {
	defaults := map[spirv.ID]spirv.Scalar{}
	var byName map[string]spirv.ID
	for _, v := range e.source.Variables {
		a := v.Annotation("@default")
		if a == nil || !v.IsSpecializable() {
			continue
		}
		if byName == nil {
			byName = e.globalsByName()
		}
		id := byName[v.Name]
		typ, ok := e.m.ScalarType(e.m.Def(id).Type())
		words := notes.Words(a.Value)
		if !ok || len(words) != 1 {
			return e.errorAt(a.Pos, "'%s' : the @default of a constant is one value, not %q", v.Name, a.Value)
		}
		value, err := typ.Parse(words[0])
		if err != nil {
			return e.errorAt(a.Pos, "the @default of %s: %v", v.Name, err)
		}
		defaults[id] = value
	}
	words := e.globals
	for at := 0; len(defaults) > 0 && at < len(words); at += int(words[at] >> 16) {
		in := spirv.Inst(words[at : at+int(words[at]>>16)])
		switch value, ok := defaults[in.Result()]; {
		case !ok:
		case in.Op() == spirv.OpSpecConstant:
			copy(in[3:], value.AppendLiteral(nil))
		case value.Bool():
			copy(in, spirv.AppendInst(nil, spirv.OpSpecConstantTrue, in[1], in[2]))
		default:
			copy(in, spirv.AppendInst(nil, spirv.OpSpecConstantFalse, in[1], in[2]))
		}
	}
	return nil
}

// writeNotes takes the last ids, so that a comment moves no other.
func (e *editor) writeNotes() error {
	if len(e.notes) == 0 {
		return nil
	}
	if err := e.applyConstantDefaults(); err != nil {
		return err
	}
	if err := e.describeOptionals(); err != nil {
		return err
	}
	for _, n := range e.notes {
		if _, text := n.Encode(); len(text) > maxTextBytes {
			return e.errorAt(scan.Pos{}, "the %.40s of '%s' is over the limit of %d bytes", n.Key, e.index.Name(n.Target), maxTextBytes)
		}
		spv.AddNote(e.edit.Add(), n)
	}
	return nil
}
