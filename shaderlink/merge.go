package shaderlink

import (
	"slices"

	"github.com/sinter/sinter/internal/spv"
	"github.com/sinter/sinter/spirv"
)

// promises are the decorations that only say what a module will not do. Two
// declarations of one thing may differ in them, and keep those that both make.
var promises = [...]struct {
	decoration spirv.Decoration
	drop       nodeFlags
}{
	{spirv.DecorationNonWritable, dropNonWritable},
	{spirv.DecorationNonReadable, dropNonReadable},
	{spirv.DecorationRestrict, dropRestrict},
}

// isDemand is true of the decorations that ask for more care. The one
// declaration has those that any module asks for.
func isDemand(d spirv.Decoration) bool {
	return d == spirv.DecorationCoherent || d == spirv.DecorationVolatile || d == spirv.DecorationInvariant || d == spirv.DecorationAliased
}

func ignoredInVariables(d spirv.Decoration) bool {
	return isDemand(d) || d == spirv.DecorationNonWritable || d == spirv.DecorationNonReadable || d == spirv.DecorationRestrict || ignoredInTypes(d)
}

// mergeVariables makes two variables one if they agree.
func (l *linker) mergeVariables(first, second ref) difference {
	if l.find(first) == l.find(second) {
		return nil
	}
	if d := l.compareVariables(first, second); d != nil {
		return d
	}
	for _, pair := range l.pairs {
		if l.def(pair[0]).Op() == spirv.OpTypeStruct {
			l.reconcile(pair[0], pair[1])
		}
	}
	l.mergeCompared()
	l.reconcile(first, second)
	l.merge(first, second)
	return nil
}

func (l *linker) compareVariables(first, second ref) difference {
	a, b := l.unit(first).variable(first.slot), l.unit(second).variable(second.slot)
	if a.class != b.class {
		return func() string { return l.spellKind(first) + " against " + l.spellKind(second) }
	}
	l.beginComparison()
	l.ignored = ignoredInVariables
	d := l.compare(l.global(first, l.unit(first).pointee(first.slot)), l.global(second, l.unit(second).pointee(second.slot)), 0)
	if d == nil {
		d = l.compare(l.typeOf(first), l.typeOf(second), 0)
	}
	if d == nil {
		d = l.compareVariableDecorations(first, second)
	}
	return d
}

func (l *linker) compareVariableDecorations(first, second ref) difference {
	v := l.unit(first).variable(first.slot)
	return l.compareDecorations(first, second, func(d spirv.Decoration) bool {
		switch d {
		case spirv.DecorationDescriptorSet, spirv.DecorationBinding, spirv.DecorationLinkageAttributes, spirv.DecorationCounterBuffer:
			return true
		case spirv.DecorationFlat, spirv.DecorationPatch: // compilers differ on what a built-in implies
			return v.builtIn != none
		case spirv.DecorationLocation: // that of an incoming ray payload means nothing
			return !spv.IsStageClass(v.class)
		}
		return ignoredInVariables(d)
	})
}

// reconcile lets the one global that two are about to become do whatever either could.
func (l *linker) reconcile(a, b ref) {
	n := l.node(l.find(a))
	for _, p := range promises {
		if l.compareDecorations(a, b, func(d spirv.Decoration) bool { return d != p.decoration }) != nil {
			n.flags |= p.drop
		}
	}
	if l.compareDecorations(a, b, func(d spirv.Decoration) bool { return !isDemand(d) }) != nil {
		if l.partners == nil {
			l.partners = map[ref][]ref{}
		}
		n.flags |= demanding
		l.partners[l.find(a)] = append(l.partners[l.find(a)], a, b)
	}
}

// emitDemands gives a global the demands of its partners that it lacks.
func (l *linker) emitDemands(r ref) {
	others := func(d spirv.Decoration) bool { return !isDemand(d) }
	own := l.sortedDecorations(nil, r, others)
	var all []decorationKey
	for _, partner := range l.partners[r] {
		all = l.sortedDecorations(all, partner, others)
	}
	id := l.instances[r.in].table[r.slot]
	for _, key := range all {
		switch _, has := slices.BinarySearchFunc(own, key, compareKeys); {
		case has:
		case key.member == none:
			l.put(annotations, spirv.OpDecorate, id, key.words[0])
		default:
			l.put(annotations, spirv.OpMemberDecorate, id, key.member, key.words[0])
		}
	}
}

// mergeBuiltIns is mergeVariables for built-ins. Of two arrays of clip or cull
// distances, the longer one serves both modules.
func (l *linker) mergeBuiltIns(first, second ref) difference {
	short, long := l.find(first), l.find(second)
	if l.distances(short) > l.distances(long) {
		short, long = long, short
	}
	if n := l.distances(short); n == 0 || n == l.distances(long) || l.usedWhole(short) || l.compareVariableDecorations(short, long) != nil {
		return l.mergeVariables(l.find(first), l.find(second))
	}
	l.reconcile(short, long)
	l.join(long, short)
	return nil
}

// distances returns the length of a plain array of clip or cull distances, or 0.
func (l *linker) distances(r ref) uint32 {
	u := l.unit(r)
	b, array := spirv.BuiltIn(u.variable(r.slot).builtIn), u.module.Def(u.pointee(r.slot))
	if length := u.module.Def(array.ID(3)); (b == spirv.BuiltInClipDistance || b == spirv.BuiltInCullDistance) &&
		array.Op() == spirv.OpTypeArray && u.module.Def(array.ID(2)).Op() == spirv.OpTypeFloat && length.Op() == spirv.OpConstant {
		return length[3]
	}
	return 0
}

// usedWhole reports whether any code does more with an array variable, or with
// one merged into it, than pick an element.
func (l *linker) usedWhole(root ref) (whole bool) {
	for i := range l.instances {
		spv.EachCodeID(l.instances[i].unit.module, func(in spirv.Inst, word int) {
			if r := l.global(ref{in: uint32(i)}, in.ID(word)); r.slot != 0 && l.find(r) == root {
				whole = whole || !spv.IsAccessChain(in.Op()) || len(in) < 5
			}
		})
	}
	return whole
}

func (l *linker) spellKind(r ref) string {
	u := l.unit(r)
	switch class := u.variable(r.slot).class; class {
	case spirv.StorageClassUniform:
		return "a uniform block"
	case spirv.StorageClassStorageBuffer:
		return "a storage buffer"
	case spirv.StorageClassUniformConstant:
		return u.index.Spell(u.pointee(r.slot))
	default:
		return class.String()
	}
}
