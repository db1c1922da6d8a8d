package shaderlink

import (
	"fmt"
	"strings"

	"github.com/sinter/sinter/spirv"
)

// declaration spells a function or a variable as GLSL would declare it, with
// its structs' members if members is set.
func (u *Unit) declaration(slot uint32, members bool) string {
	name := u.nameOf(slot)
	if signature := u.symbols[slot].signature; signature != "" {
		return signature.Spell(name, members)
	}
	spell := u.index.Spell
	if members {
		spell = u.index.SpellWithMembers
	}
	if u.isVariable(slot) {
		return spell(u.pointee(slot)) + " " + name
	}
	const mostParams = 100 // that a message shows
	typ := u.module.Def(u.def(slot).ID(4))
	var params []string
	for i, param := range typ[3:] {
		if i == mostParams {
			params = append(params, "...")
			break
		}
		params = append(params, spell(spirv.ID(param)))
	}
	return spell(typ.ID(2)) + " " + name + "(" + strings.Join(params, ", ") + ")"
}

func (u *Unit) spellMember(structure spirv.ID, member uint32) string {
	text := fmt.Sprintf("member %d", member)
	if name := u.index.MemberName(structure, member); name != "" {
		text += fmt.Sprintf(" %q", name)
	}
	if offset, ok := u.index.MemberDecoration(structure, member, spirv.DecorationOffset); ok {
		text += fmt.Sprintf(" (offset %d)", offset)
	}
	return text
}
