// Package openstruct holds what the compiler and the linker do to structs that
// are marked @open: it starts variables at the members' defaults, and rewrites a
// module for another module's version of a struct.
package openstruct

import (
	"strings"

	"github.com/sinter/sinter/internal/spv"
	"github.com/sinter/sinter/internal/spv/notes"
	"github.com/sinter/sinter/spirv"
)

// Module is a module with what its notes say about its structs.
type Module struct {
	*spirv.Module
	Index *spv.Index

	isLenient   bool
	isOpen      map[spirv.ID]bool
	memberNotes map[spirv.ID][]notes.Note // by struct
}

// Read indexes m. If the names of its structs have been stripped, the result
// holds a copy that has those of its notes.
func Read(m *spirv.Module) (*Module, error) {
	all, err := notes.Read(m)
	if err != nil {
		return nil, err
	}
	index := spv.NewIndex(m)
	named, err := withNames(index, all)
	if err != nil {
		return nil, err
	}
	if named != m {
		index.Build(named)
	}
	read := &Module{Module: named, Index: index, isOpen: map[spirv.ID]bool{}, memberNotes: map[spirv.ID][]notes.Note{}}
	for _, n := range all {
		switch {
		case n.Key == notes.Lenient:
			read.isLenient = true
		case m.Def(n.Target).Op() != spirv.OpTypeStruct:
		case n.Member >= 0:
			read.memberNotes[n.Target] = append(read.memberNotes[n.Target], n)
		case n.Key == notes.Open:
			read.isOpen[n.Target] = true
		}
	}
	return read, nil
}

// IsOpen reports whether the module marks a struct type.
func (m *Module) IsOpen(id spirv.ID) bool { return m.isOpen[id] }

// HasLayout reports a struct type that is part of a block. Its members are where
// the host puts them, so it is never open.
func HasLayout(x *spv.Index, id spirv.ID) bool {
	_, hasOffset := x.MemberDecoration(id, 0, spirv.DecorationOffset)
	return hasOffset || x.Has(id, spirv.DecorationBlock) || x.Has(id, spirv.DecorationBufferBlock)
}

// Spell returns a type as a signature does.
func (m *Module) Spell(id spirv.ID) string {
	const maxBytes = 1 << 18 // more than a note can hold
	return m.Index.SpellStored(id, "opaque", maxBytes)
}

// outline spells a member's type without the members of a struct, which may be open in its turn.
func (m *Module) outline(id spirv.ID) string {
	spelt := m.Spell(id)
	name, _, isStruct := strings.Cut(spelt, "{")
	if !isStruct {
		return spelt
	}
	return name + spelt[strings.LastIndexByte(spelt, '}')+1:]
}

// Outline is equal for two structs that need no rewriting to match.
func (m *Module) Outline(id spirv.ID) string {
	var text strings.Builder
	for _, member := range m.Index.Members(id) {
		text.WriteString(m.outline(member.Type) + " " + member.Name + ";")
	}
	return text.String()
}

// Description is equal for two structs for which [Reshape] does the same.
func (m *Module) Description(id spirv.ID) string {
	var text strings.Builder
	text.WriteString(m.Spell(id))
	for _, part := range m.StructsIn(id) {
		for _, n := range m.annotations(part) {
			_, note := n.Encode()
			text.WriteString("\n" + note)
		}
		text.WriteString("\n")
	}
	return text.String()
}

// annotations returns the notes on a struct's members, without their places in the source.
func (m *Module) annotations(id spirv.ID) (list []notes.Note) {
	for _, n := range m.memberNotes[id] {
		if n.Key != notes.Source {
			list = append(list, n)
		}
	}
	return list
}

// StructsIn lists the structs without a layout that a type is made of or points
// to, or that a function type takes or returns.
func (m *Module) StructsIn(typ spirv.ID) (structs []spirv.ID) {
	seen := map[spirv.ID]bool{}
	for todo := []spirv.ID{typ}; len(todo) > 0; todo = todo[1:] {
		def := m.Def(todo[0])
		if seen[todo[0]] {
			continue
		}
		seen[todo[0]] = true
		switch op := def.Op(); {
		case op == spirv.OpTypeArray:
			todo = append(todo, def.ID(2))
		case op == spirv.OpTypePointer:
			todo = append(todo, def.ID(3))
		case op == spirv.OpTypeFunction:
			todo = append(todo, spv.IDs(def[2:])...)
		case op == spirv.OpTypeStruct && !HasLayout(m.Index, todo[0]):
			structs = append(structs, todo[0])
			todo = append(todo, spv.IDs(def[2:])...)
		}
	}
	return structs
}

// holders returns, by id, whether a type is one of some structs or has one as a part.
func holders(m *spirv.Module, structs map[spirv.ID]bool) map[spirv.ID]bool {
	holds := map[spirv.ID]bool{}
	for _, in := range m.Insts(m.Section(spirv.SectionGlobals)) {
		switch in.Op() {
		case spirv.OpTypeArray:
			holds[in.Result()] = holds[in.ID(2)]
		case spirv.OpTypeStruct:
			holds[in.Result()] = structs[in.Result()]
			for _, member := range in[2:] {
				holds[in.Result()] = holds[in.Result()] || holds[spirv.ID(member)]
			}
		}
	}
	return holds
}

// withNames gives each nameless struct the names that a note has for it.
func withNames(x *spv.Index, all []notes.Note) (*spirv.Module, error) {
	m := x.Module()
	e := spv.NewEditor(m)
	seen := map[spirv.ID]bool{}
	var restore func(typ spirv.ID, spelt string)
	restore = func(typ spirv.ID, spelt string) {
		def := m.Def(typ)
		if def.Op() == spirv.OpTypePointer {
			def = m.Def(def.ID(3))
		}
		for def.Op() == spirv.OpTypeArray {
			def = m.Def(def.ID(2))
		}
		id := def.Result()
		if def.Op() != spirv.OpTypeStruct || seen[id] || x.Name(id) != "" {
			return
		}
		name, fields := notes.SplitStruct(spelt)
		if name == "" || len(fields) != len(def)-2 {
			return
		}
		seen[id] = true
		e.Add().Name(id, name)
		for i, field := range fields {
			e.Add().MemberName(id, i, field.Name)
			restore(def.ID(2+i), field.Type)
		}
	}
	for _, n := range all {
		switch {
		case n.Key == notes.Open && n.Member < 0:
			restore(n.Target, n.Value)
		case n.Key == notes.Signature && m.Def(n.Target).Op() == spirv.OpFunction:
			typ := m.Def(m.Def(n.Target).ID(4))
			result, params := notes.Function(n.Value).Parts()
			restore(typ.ID(2), result)
			for i, param := range params {
				_, spelt, _ := strings.Cut(param, " ")
				restore(typ.ID(3+i), spelt)
			}
		}
	}
	return e.Finish()
}
