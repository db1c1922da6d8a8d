package translate

import (
	"slices"

	"github.com/sinter/sinter/gogen/internal/goir"
	"github.com/sinter/sinter/spirv"
)

func (b *body) compositeInstruction(in spirv.Inst) bool {
	var v value
	switch in.Op() {
	case spirv.OpCompositeExtract:
		v = b.load(b.follow(holding(b.value(in.ID(3))), in[4:]))
	case spirv.OpVectorExtractDynamic:
		v = b.load(b.step(holding(b.value(in.ID(3))), b.index(in.ID(4))))
	case spirv.OpCompositeInsert:
		v = b.insert(b.value(in.ID(4)), b.value(in.ID(3)), in[5:])
	case spirv.OpVectorInsertDynamic:
		old := b.value(in.ID(3))
		p := inMemory(old.typ, goir.Ref(&goir.Var{Type: old.typ.name, Storage: goir.Local}))
		b.store(p, old)
		b.store(b.step(p, b.index(in.ID(5))), b.value(in.ID(4)))
		v = b.load(p)
	case spirv.OpVectorShuffle:
		t := b.numericResult(in)
		both := slices.Concat(b.operand(in, 3, t.scalar), b.operand(in, 4, t.scalar))
		var parts []*goir.Expr
		for _, i := range in[5:] {
			parts = append(parts, both[min(i, uint32(len(both)-1))])
		}
		v = b.hold(t, parts)
	case spirv.OpCompositeConstruct:
		var members []value
		for i := 3; i < len(in); i++ {
			members = append(members, b.value(in.ID(i)))
		}
		v = b.construct(b.typeOf(in.Type()), members)
	case spirv.OpSelect:
		v = b.choose(in)
	default:
		return false
	}
	b.values[in.Result()] = v
	return true
}

func (b *body) construct(t *goType, members []value) value {
	var parts []*goir.Expr
	if t.numeric() {
		for _, member := range members {
			parts = append(parts, as(member, t.scalar)...)
		}
		return b.hold(t, parts)
	}
	if len(members) != t.members() || t.kind != arrayKind && t.kind != structKind {
		fail("a composite does not fit its type")
	}
	for i, member := range members {
		parts = append(parts, b.coerce(member, t.member(i)).whole())
	}
	return b.hold(t, []*goir.Expr{aggregate(t, parts)})
}

func (b *body) insert(into, part value, path []uint32) value {
	if into.typ.numeric() {
		into.parts = slices.Clone(into.parts)
		p := b.follow(holding(into), path)
		copy(p.parts, b.coerce(part, p.typ).parts)
		return into
	}
	_, changed := variables(into.typ, "", goir.Local)
	b.store(holding(changed), into)
	b.store(b.follow(holding(changed), path), part)
	return changed
}

func (b *body) choose(in spirv.Inst) value {
	t := b.typeOf(in.Type())
	conditions, yes, no := b.operand(in, 3, boolean), b.coerce(b.value(in.ID(4)), t), b.coerce(b.value(in.ID(5)), t)
	return b.hold(t, each(t.count(), func(x ...*goir.Expr) *goir.Expr {
		if x[1].IsLiteral() && x[2].IsLiteral() {
			x[1] = goir.Typed(x[1])
		}
		return goir.Call(goir.Name("cpu.Select"), x...)
	}, conditions, yes.parts, no.parts))
}
