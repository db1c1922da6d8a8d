package shaderlink

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/sinter/sinter/spirv"
)

// A claim is something in a stage's interface that only one variable may hold.
type claim struct {
	class spirv.StorageClass
	kind  claimKind
	// number is a built-in, or a location times four plus a component.
	number, index uint32
}

type claimKind uint8

const (
	wholeClass claimKind = iota
	builtIn
	location
)

func (c claim) String() string {
	switch {
	case c.kind == builtIn:
		return fmt.Sprintf("built-in %v", spirv.BuiltIn(c.number))
	case c.kind == location && c.class == spirv.StorageClassInput:
		return fmt.Sprintf("input location %d", c.number/4)
	case c.kind == location:
		return fmt.Sprintf("output location %d", c.number/4)
	case c.class == spirv.StorageClassPushConstant:
		return "the push constant block"
	}
	return fmt.Sprintf("the %v variable", c.class)
}

// mergeInterface makes one variable of each input, output, built-in and push
// constant block that several modules declare for an entry point.
func (l *linker) mergeInterface(e *entry) {
	var guests []ref
	for _, r := range e.variables {
		if r.in != 0 && isInterface(l.unit(r).variable(r.slot).class) {
			guests = append(guests, r)
		}
	}
	if len(guests)+len(e.varyings) == 0 {
		return
	}
	holders := map[claim]ref{}
	for _, r := range e.variables {
		if r.in == 0 {
			for _, c := range l.claims(e, r) {
				holders[c] = r
			}
		}
	}
	slices.SortStableFunc(guests, func(a, b ref) int { return cmp.Compare(a.in, b.in) })
	for _, r := range guests {
		claims := l.claims(e, r)
		if i := slices.IndexFunc(claims, func(c claim) bool { return holders[c].slot != 0 && holders[c].in != r.in }); i >= 0 {
			if d := l.mergeVariables(holders[claims[i]], r); d != nil {
				l.failConflict(claims[i].String(), holders[claims[i]], r, d, "declare it alike in both")
			}
			continue
		}
		for _, c := range claims {
			holders[c] = r
		}
	}
	for _, v := range e.varyings {
		for _, c := range l.unit(v.variable).locations(nil, claim{class: v.class, kind: location, number: 4 * v.location}, l.unit(v.variable).pointee(v.variable.slot)) {
			if other := holders[c]; other.slot != 0 {
				l.fail(Conflict, v.variable, "varying %q was given %v, which %q in %s has", l.name(v.variable), c, l.name(other), l.place(other))
			}
			holders[c] = v.variable
		}
	}
}

func isInterface(class spirv.StorageClass) bool {
	return sharedWithNeighbours(class) || class == spirv.StorageClassPushConstant || class == spirv.StorageClassShaderRecordBufferKHR
}

func (l *linker) failConflict(what string, first, second ref, d difference, fix string) {
	l.fail(Conflict, second, "%s differs between %q in %s and %q in %s: %s; %s",
		what, l.name(first), l.place(first), l.name(second), l.place(second), d(), fix)
}

// claims lists what a variable takes up in e's interface.
func (l *linker) claims(e *entry, r ref) []claim {
	u := l.unit(r)
	v, typ := u.variable(r.slot), u.pointee(r.slot)
	if v.class != spirv.StorageClassInput && v.class != spirv.StorageClassOutput {
		if isInterface(v.class) {
			return []claim{{class: v.class}}
		}
		return nil
	}
	var claims []claim
	for _, b := range u.builtIns(r.slot) {
		claims = append(claims, claim{class: v.class, kind: builtIn, number: b})
	}
	if len(claims) > 0 {
		return claims
	}
	id := l.def(r).Result()
	perVertex := e.stage&(tessControl|mesh) != 0 || v.class == spirv.StorageClassInput && e.stage&(tessEvaluation|geometry) != 0
	if def := u.module.Def(typ); def.Op() == spirv.OpTypeArray &&
		(perVertex && !u.decorated(id, spirv.DecorationPatch) || u.decorated(id, spirv.DecorationPerVertexKHR)) {
		typ = def.ID(2)
	}
	start := claim{class: v.class, kind: location, index: v.index}
	if v.location != none {
		start.number = 4*v.location + v.component
	}
	return u.locations(nil, start, typ)
}

// builtIns lists the built-ins that a variable is, or that its block holds.
func (u *Unit) builtIns(slot uint32) []uint32 {
	v := u.variable(slot)
	if v.builtIn != none {
		return []uint32{v.builtIn}
	}
	var list []uint32
	if v.class == spirv.StorageClassInput || v.class == spirv.StorageClassOutput {
		for _, in := range u.attachedTo(u.element(u.pointee(slot))) {
			if in.Op() == spirv.OpMemberDecorate && spirv.Decoration(in[3]) == spirv.DecorationBuiltIn {
				list = append(list, in[4])
			}
		}
	}
	return list
}

// maxComponents is far above what any device offers a stage.
const maxComponents = 4096

// locations appends a claim for each component that a value of a type takes,
// starting at start.
func (u *Unit) locations(claims []claim, start claim, typ spirv.ID) []claim {
	def := u.module.Def(typ)
	parts, each := uint32(0), def.ID(2)
	switch def.Op() {
	case spirv.OpTypeArray:
		parts = max(u.module.Def(def.ID(3)).Word(3), 1)
	case spirv.OpTypeMatrix:
		parts = def[3]
	case spirv.OpTypeStruct:
		parts = uint32(len(def) - 2)
	}
	if parts == 0 {
		components := uint32(1)
		if def.Op() == spirv.OpTypeVector {
			components, def = min(max(def[3], 1), 4), u.module.Def(each)
		}
		if def.Word(2) == 64 {
			components *= 2
		}
		for range components {
			claims = append(claims, start)
			start.number++
		}
		return claims
	}
	for i := uint32(0); i < parts && len(claims) < maxComponents; i++ {
		if def.Op() == spirv.OpTypeStruct {
			each = def.ID(2 + int(i))
			if at, ok := u.decoration(typ, i, spirv.DecorationLocation); ok {
				component, _ := u.decoration(typ, i, spirv.DecorationComponent)
				start.number = 4*at + component
			}
		}
		claims = u.locations(claims, start, each)
		start.number = (claims[len(claims)-1].number/4+1)*4 + start.number%4
	}
	return claims
}

// mustBeFlat reports whether a type holds anything that cannot be interpolated.
func (u *Unit) mustBeFlat(typ spirv.ID) bool {
	return u.holds(typ, map[spirv.ID]bool{}, func(scalar spirv.Inst) bool { return scalar.Op() == spirv.OpTypeInt || scalar.Word(2) == 64 })
}

// holds reports whether test is true of any part of a type that has no parts.
func (u *Unit) holds(typ spirv.ID, seen map[spirv.ID]bool, test func(spirv.Inst) bool) bool {
	if seen[typ] {
		return false
	}
	seen[typ] = true
	switch def := u.module.Def(typ); def.Op() {
	case spirv.OpTypeVector, spirv.OpTypeMatrix, spirv.OpTypeArray:
		return u.holds(def.ID(2), seen, test)
	case spirv.OpTypeStruct:
		return slices.ContainsFunc(def[2:], func(member uint32) bool { return u.holds(spirv.ID(member), seen, test) })
	default:
		return test(def)
	}
}

// mergeVariables makes two variables one if they agree.
func (l *linker) mergeVariables(first, second ref) difference {
	if l.find(first) == l.find(second) {
		return nil
	}
	a, b := l.unit(first).variable(first.slot), l.unit(second).variable(second.slot)
	if a.class != b.class {
		return func() string { return l.spellKind(first) + " against " + l.spellKind(second) }
	}
	l.beginComparison()
	d := l.compare(l.global(first, l.unit(first).pointee(first.slot)), l.global(second, l.unit(second).pointee(second.slot)), 0)
	if d == nil {
		d = l.compare(l.typeOf(first), l.typeOf(second), 0)
	}
	if d == nil {
		d = l.compareDecorations(first, second, func(d spirv.Decoration) bool {
			switch d {
			case spirv.DecorationDescriptorSet, spirv.DecorationBinding, spirv.DecorationLinkageAttributes, spirv.DecorationCounterBuffer,
				spirv.DecorationNonWritable, spirv.DecorationNonReadable:
				return true
			}
			return ignoredInTypes(d) || d == spirv.DecorationFlat && a.builtIn != none
		})
	}
	if d != nil {
		return d
	}
	l.mergeCompared()
	flags := (l.node(l.find(first)).flags | l.node(l.find(second)).flags) & (dropNonWritable | dropNonReadable)
	l.merge(first, second)
	// The one variable may do whatever either could.
	for _, r := range [...]ref{first, second} {
		if !l.unit(r).decorated(l.def(r).Result(), spirv.DecorationNonWritable) {
			flags |= dropNonWritable
		}
		if !l.unit(r).decorated(l.def(r).Result(), spirv.DecorationNonReadable) {
			flags |= dropNonReadable
		}
	}
	l.node(l.find(first)).flags |= flags
	return nil
}

func (l *linker) spellKind(r ref) string {
	u := l.unit(r)
	switch class := u.variable(r.slot).class; class {
	case spirv.StorageClassUniform:
		return "a uniform block"
	case spirv.StorageClassStorageBuffer:
		return "a storage buffer"
	case spirv.StorageClassUniformConstant:
		return u.spell(u.pointee(r.slot))
	default:
		return class.String()
	}
}
