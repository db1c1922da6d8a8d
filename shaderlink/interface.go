package shaderlink

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/sinter/sinter/internal/spv"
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
	builtInBlocks // a stage may have one in each direction
	location
)

func (c claim) String() string {
	switch {
	case c.kind == builtIn:
		return fmt.Sprintf("built-in %v", spirv.BuiltIn(c.number))
	case c.kind == builtInBlocks:
		return "the block of built-ins"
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
	var guests, shared []ref
	for _, r := range e.variables {
		if class := l.unit(r).variable(r.slot).class; r.in != 0 && isInterface(class) {
			guests = append(guests, r)
		} else if class == spirv.StorageClassWorkgroup {
			shared = append(shared, r)
		}
	}
	l.checkWorkgroupBlocks(shared)
	if len(guests)+len(e.varyings) == 0 {
		return
	}
	holders := map[claim]ref{}
	for _, r := range e.variables {
		if r.in == 0 {
			for _, c := range l.unit(r).claims(e.stage, r.slot) {
				holders[c] = r
			}
		}
	}
	slices.SortStableFunc(guests, func(a, b ref) int { return cmp.Compare(a.in, b.in) })
	for _, r := range guests {
		claims := l.unit(r).claims(e.stage, r.slot)
		if i := slices.IndexFunc(claims, func(c claim) bool { return holders[c].slot != 0 && holders[c].in != r.in }); i >= 0 {
			merge, cure := l.mergeVariables, idioms(0)
			if claims[i].kind == builtIn || claims[i].kind == builtInBlocks {
				merge, cure = l.mergeBuiltIns, builtInSpellings
			}
			if d := merge(holders[claims[i]], r); d != nil {
				l.wanted |= cure
				l.failConflict(claims[i].String(), holders[claims[i]], r, d, "declare it alike in both")
			}
			continue
		}
		for _, c := range claims {
			holders[c] = r
		}
	}
	for _, v := range e.varyings {
		for _, c := range l.unit(v.variable).locations(claim{class: v.class, kind: location, number: 4 * v.location}, l.unit(v.variable).pointee(v.variable.slot)) {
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

// claims lists what a variable takes up in a stage's interface.
func (u *Unit) claims(stage stageSet, slot uint32) []claim {
	v, typ := u.variable(slot), u.pointee(slot)
	if !spv.IsStageClass(v.class) {
		if isInterface(v.class) {
			return []claim{{class: v.class}}
		}
		return nil
	}
	var claims []claim
	for _, b := range u.builtIns(slot) {
		claims = append(claims, claim{class: v.class, kind: builtIn, number: b})
	}
	if v.builtIn != none {
		return claims
	} else if len(claims) > 0 && stage == mesh { // it has one for vertices and one for primitives
		return append(claims, claim{class: v.class, kind: builtInBlocks, number: u.perPrimitive(slot)})
	} else if len(claims) > 0 {
		return append(claims, claim{class: v.class, kind: builtInBlocks})
	}
	if def := u.module.Def(typ); def.Op() == spirv.OpTypeArray && u.isPerVertex(stage, slot) {
		typ = def.ID(2)
	}
	start := claim{class: v.class, kind: location, index: v.index}
	if v.location != none {
		start.number = 4*v.location + v.component
	}
	return u.locations(start, typ)
}

// marked reports whether a variable, or the first member of its block, has a decoration.
func (u *Unit) marked(slot uint32, d spirv.Decoration) bool {
	_, onMember := u.index.MemberDecoration(u.element(u.pointee(slot)), 0, d)
	return onMember || u.index.Has(u.def(slot).Result(), d)
}

func (u *Unit) perPrimitive(slot uint32) uint32 {
	if u.marked(slot, spirv.DecorationPerPrimitiveEXT) {
		return 1
	}
	return 0
}

// isPerVertex reports whether a stage holds an input or an output in an array,
// with an element for each vertex or primitive.
func (u *Unit) isPerVertex(stage stageSet, slot uint32) bool {
	arrayed := stage&(tessControl|mesh) != 0 || u.variable(slot).class == spirv.StorageClassInput && stage&(tessEvaluation|geometry) != 0
	return arrayed && !u.marked(slot, spirv.DecorationPatch) || u.marked(slot, spirv.DecorationPerVertexKHR)
}

// shapeFault says how an input or an output was made for another kind of stage, or returns "".
func (u *Unit) shapeFault(stage stageSet, slot uint32) string {
	typ, builtIns := u.module.Def(u.pointee(slot)), u.builtIns(slot)
	isArray, perVertex := typ.Op() == spirv.OpTypeArray, u.isPerVertex(stage, slot)
	switch b := spirv.BuiltIn(u.variable(slot).builtIn); {
	case len(builtIns) == 0 && stage&(tessControl|tessEvaluation) == 0 && u.marked(slot, spirv.DecorationPatch):
		return " as one for each patch"
	case b == spirv.BuiltInClipDistance || b == spirv.BuiltInCullDistance:
		isArray = u.module.Def(typ.ID(2)).Op() == spirv.OpTypeArray
	case uint32(b) != none && b != spirv.BuiltInPosition && b != spirv.BuiltInPointSize:
		return ""
	}
	if perVertex && !isArray {
		return " as a single value"
	} else if isArray && !perVertex && len(builtIns) > 0 {
		return " as an array of vertices"
	}
	return ""
}

// checkWorkgroupBlocks refuses a shared block beside another module's shared
// variable. All such blocks start at one address, and may not mix with plain variables.
func (l *linker) checkWorkgroupBlocks(shared []ref) {
	block := slices.IndexFunc(shared, func(r ref) bool { return l.unit(r).index.Has(l.unit(r).pointee(r.slot), spirv.DecorationBlock) })
	if block < 0 {
		return
	}
	if other := slices.IndexFunc(shared, func(r ref) bool { return r.in != shared[block].in && l.find(r).in != l.find(shared[block]).in }); other >= 0 {
		l.fail(Conflict, shared[other], "shared variable %q would overlap the shared block %q in %s, which takes all workgroup memory; use plain shared variables in both",
			l.name(shared[other]), l.name(shared[block]), l.place(shared[block]))
	}
}

// builtIns lists the built-ins that a variable is, or that its block holds.
func (u *Unit) builtIns(slot uint32) []uint32 {
	v := u.variable(slot)
	if v.builtIn != none {
		return []uint32{v.builtIn}
	}
	var list []uint32
	if spv.IsStageClass(v.class) {
		for _, in := range u.index.Attachments(u.element(u.pointee(slot))) {
			if spv.DecoratesMember(in, spirv.DecorationBuiltIn) {
				list = append(list, in[4])
			}
		}
	}
	return list
}

// locations returns a claim like start for each component that a value of a type
// takes, from start on.
func (u *Unit) locations(start claim, typ spirv.ID) []claim {
	components := u.index.Components(typ, start.number)
	claims := make([]claim, len(components))
	for i, number := range components {
		claims[i] = start
		claims[i].number = number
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
