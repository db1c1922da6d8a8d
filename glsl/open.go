package glsl

import (
	"errors"
	"iter"
	"slices"

	"github.com/sinter/sinter/glsl/internal/scan"
	"github.com/sinter/sinter/internal/spv/notes"
	"github.com/sinter/sinter/internal/spv/openstruct"
	"github.com/sinter/sinter/spirv"
)

// describeOpenStructs notes the mark of each open struct that the module uses,
// and the annotations of its members.
func (e *editor) describeOpenStructs() {
	marked := map[string]*scan.Struct{}
	for _, s := range e.source.Structs {
		if s.IsOpen {
			marked[s.Name] = s
		}
	}
	if e.source.IsLenient && len(e.source.Structs) > 0 { // another module may be the one that marks them
		e.note(e.edit.Add().Void(), notes.Lenient, "")
	}
	if len(marked) == 0 {
		return
	}
	first := len(e.notes)
	described := map[spirv.ID]bool{}
	for id, s := range e.typesOf(marked) {
		if !openstruct.HasLayout(e.index, id) {
			e.note(id, notes.Open, e.spellType(id, ""))
			e.describeMembers(id, s.Fields, false, described)
		}
	}
	// No message needs the members' places, and every link's Prepare would read them.
	kept := slices.DeleteFunc(e.notes[first:], func(n notes.Note) bool { return n.Key == notes.Source })
	e.notes = e.notes[:first+len(kept)]
	e.hasOpenStructs = len(described) > 0
}

// typesOf yields each live type that is one of some structs of the source, which are given by name.
func (e *editor) typesOf(structs map[string]*scan.Struct) iter.Seq2[spirv.ID, *scan.Struct] {
	return func(yield func(spirv.ID, *scan.Struct) bool) {
		for _, in := range e.m.Insts(e.m.Section(spirv.SectionGlobals)) {
			id := in.Result()
			if in.Op() != spirv.OpTypeStruct || !e.live[id] {
				continue
			}
			s := structs[e.index.Name(id)]
			if s == nil || !e.hasFields(id, s.Fields) { // a function may declare another of that name
				continue
			}
			if !yield(id, s) {
				return
			}
		}
	}
}

func (e *editor) hasFields(id spirv.ID, fields []*scan.Variable) bool {
	var names []string
	for _, member := range e.index.Members(id) {
		names = append(names, member.Name)
	}
	return slices.EqualFunc(names, fields, func(name string, field *scan.Variable) bool { return name == field.Name })
}

// startAtDefaults checks the defaults of the open structs in the finished
// module, and gives them to the variables that have no initial value.
func (e *editor) startAtDefaults(m *spirv.Module) (*spirv.Module, error) {
	m, err := openstruct.StartAtDefaults(m)
	bad, isBad := errors.AsType[*openstruct.BadDefault](err)
	if !isBad {
		return m, err
	}
	var pos scan.Pos
	for _, s := range e.source.Structs {
		if s.Name == bad.Struct && bad.Index < len(s.Fields) {
			pos = s.Fields[bad.Index].Pos
		}
	}
	return nil, e.errorAt(pos, "%v", bad)
}
