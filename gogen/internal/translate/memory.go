package translate

import (
	"cmp"
	"slices"

	"github.com/sinter/sinter/gogen/internal/goir"
	"github.com/sinter/sinter/gogen/internal/naming"
	"github.com/sinter/sinter/spirv"
)

// A pointer is resolved while translating, so it never becomes a Go pointer
// unless it is passed to a function.
type pointer struct {
	typ *goType

	// Parts are the variables or constants of a number that is not in memory.
	parts   []*goir.Expr
	unnamed bool

	// Otherwise base is the Go value. A matrix's column is the part of base
	// whose components are step apart, from offset plus any shift.
	base         *goir.Expr
	offset, step int
	shift        *goir.Expr

	shared bool // other invocations see it
}

func inMemory(t *goType, place *goir.Expr) pointer { return pointer{typ: t, base: place} }

// holding points to a value that is already computed.
func holding(v value) pointer {
	if v.typ.numeric() || v.typ.kind == voidKind {
		return pointer{typ: v.typ, parts: v.parts}
	}
	return inMemory(v.typ, v.parts[0])
}

func (p pointer) isWhole() bool { return p.base != nil && p.step == 0 }

func (p pointer) at(offset int, shift *goir.Expr) *goir.Expr {
	switch shift = plus(p.shift, shift); {
	case shift == nil:
		shift = number(p.offset + offset)
	case p.offset+offset != 0:
		shift = plus(shift, number(p.offset+offset))
	}
	return goir.Index(p.base, shift)
}

func plus(a, b *goir.Expr) *goir.Expr {
	if a == nil || b == nil {
		return cmp.Or(a, b)
	}
	return goir.Binary("+", a, b)
}

// places returns where each part of the value is.
func (p pointer) places() []*goir.Expr {
	if p.base == nil {
		return p.parts
	} else if p.typ.count() == 1 {
		return []*goir.Expr{p.base}
	}
	places := make([]*goir.Expr, p.typ.count())
	for i := range places {
		places[i] = p.at(p.typ.slot(i)*max(p.step, 1), nil)
	}
	return places
}

// An index is a constant, or else an unsigned expression.
type index struct {
	constant uint64
	dynamic  *goir.Expr
}

func (b *body) index(id spirv.ID) index {
	v := b.value(id)
	if v.typ.kind != scalarKind || !v.typ.scalar.IsInteger() {
		fail("an index is not an integer")
	}
	if n, ok := integerIn(v.parts[0]); ok {
		return index{constant: n}
	}
	return index{dynamic: convert(v.parts[0], v.typ.scalar, u32)}
}

// within limits an index to n elements, and scales it.
func (i index) within(n, scale int) (constant int, dynamic *goir.Expr) {
	if i.dynamic == nil {
		return int(min(i.constant, uint64(n-1))) * scale, nil
	}
	if dynamic = goir.Call(goir.Name("min"), i.dynamic, number(n-1)); scale > 1 {
		dynamic = goir.Binary("*", dynamic, number(scale))
	}
	return 0, dynamic
}

// step follows one index. One that is out of range reaches the last element, or
// in a runtime array a zero that is then forgotten.
func (b *body) step(p pointer, i index) pointer {
	next := pointer{shared: p.shared, unnamed: p.unnamed}
	switch t := p.typ; {
	case t.kind == structKind && i.dynamic == nil && i.constant < uint64(len(t.fields)):
		next.typ, next.base = t.fields[i.constant].typ, goir.Field(p.base, t.fields[i.constant].name)
	case t.kind == arrayKind:
		constant, dynamic := i.within(t.length, 1)
		next.typ, next.base = t.elem, p.at(constant, dynamic)
	case t.kind == sliceKind:
		at := cmp.Or(i.dynamic, literal(u32.FromBits(i.constant)))
		next.typ, next.base = t.elem, goir.Unary("*", goir.Call(goir.Name("cpu.At"), p.base, at))
	case t.kind != vectorKind && t.kind != matrixKind:
		fail("an index does not fit its type")
	case p.base == nil:
		if i.dynamic != nil {
			return b.step(inMemory(t, b.temporary(t.name, value{t, p.parts}.whole())), i)
		}
		n, size := t.rows, 1
		if t.kind == matrixKind {
			n, size = t.cols, t.rows
		}
		first, _ := i.within(n, size)
		next.typ, next.parts = b.numericType(t.scalar, 1, size), p.parts[first:first+size]
	case t.kind == matrixKind:
		next.typ, next.base, next.step = b.numericType(t.scalar, 1, t.rows), p.base, t.rowStep
		next.offset, next.shift = i.within(t.cols, t.colStep)
	default:
		next.typ, next.base = b.numericType(t.scalar, 1, 1), p.at(i.within(t.rows, max(p.step, 1)))
	}
	if p.typ.padded {
		next.base = goir.Field(next.base, "V")
	}
	return next
}

func (b *body) follow(p pointer, literals []uint32) pointer {
	for _, i := range literals {
		p = b.step(p, index{constant: uint64(i)})
	}
	return p
}

func (b *body) temporary(typ string, e *goir.Expr) *goir.Expr {
	if e.IsAtom() {
		return e
	}
	v := goir.Ref(&goir.Var{Type: typ})
	b.emit(goir.Set(v, e))
	return v
}

// hold evaluates the parts of a value once, here.
func (b *body) hold(t *goType, parts []*goir.Expr) value {
	if len(parts) != t.count() {
		fail("a result does not fit its type")
	}
	_, v := variables(t, "", goir.Temporary)
	for i, part := range parts {
		if part.IsAtom() {
			v.parts[i] = part
		} else {
			b.emit(goir.Set(v.parts[i], part))
		}
	}
	return v
}

func (b *body) load(p pointer) value {
	parts := slices.Clone(p.places())
	for i, place := range parts {
		parts[i] = cmp.Or(b.latest[place], place)
	}
	return b.hold(p.typ, parts)
}

func (b *body) store(p pointer, v value) {
	v = b.coerce(v, p.typ)
	s := goir.Assign(p.places(), v.parts)
	if p.isWhole() && p.typ.kind == vectorKind {
		s = goir.Set(p.base, v.whole())
	} else if p.base == nil && slices.ContainsFunc(p.parts, (*goir.Expr).IsAtom) {
		fail("a constant is written to")
	}
	for i, place := range p.parts {
		if delete(b.latest, place); p.unnamed && v.parts[i].IsAtom() {
			b.latest[place] = v.parts[i]
		}
	}
	b.visibly(p.shared, s)
}

// visibly emits a statement. If others would see it, a discarded fragment skips it.
func (b *body) visibly(shared bool, s *goir.Stmt) {
	if shared && b.behaviour&discards != 0 && b.f.method {
		s = goir.If(goir.Not(b.state("Discarded")), []*goir.Stmt{s}, nil)
	}
	b.emit(s)
}

// coerce returns a value in another layout of its type, or of one that matches it.
func (b *body) coerce(v value, t *goType) value {
	switch {
	case v.typ == t:
		return v
	case t.numeric() && v.typ.numeric() && t.count() == v.typ.count():
		parts := make([]*goir.Expr, len(v.parts))
		for i, part := range v.parts {
			parts[i] = convert(part, v.typ.scalar, t.scalar)
		}
		return b.hold(t, parts)
	case t.kind != v.typ.kind || t.members() != v.typ.members():
	case t.kind == arrayKind || t.kind == structKind:
		_, copied := variables(t, "", goir.Local)
		b.copyMembers(holding(copied), holding(v))
		return copied
	case t.name == v.typ.name:
		return value{t, v.parts}
	}
	fail("a %s stands where a %s is needed", cmp.Or(v.typ.name, "void"), cmp.Or(t.name, "void"))
	return v
}

func (b *body) copyMembers(to, from pointer) {
	if b.copies++; b.copies > maxConstantParts {
		fail("too many copies between layouts")
	}
	member := func(i index) { b.store(b.step(to, i), b.load(b.step(from, i))) }
	if to.typ.kind == structKind {
		for i := range to.typ.fields {
			member(index{constant: uint64(i)})
		}
		return
	}
	i, again, done := goir.Ref(&goir.Var{Hint: "i", Type: "uint32", Storage: goir.Local}), new(goir.Label), new(goir.Label)
	b.emit(goir.Set(i, small(u32, 0)))
	steps := b.nested(func() {
		b.emit(goir.If(goir.Not(goir.Binary("<", i, number(to.typ.length))), []*goir.Stmt{goir.Jump(done)}, nil))
		member(index{dynamic: i})
		b.emit(goir.Set(i, plus(i, number(1))))
	})
	b.emit(goir.Block(done, []*goir.Stmt{goir.Loop(again, steps)}))
}

// local declares a function's variable.
func (b *body) local(id spirv.ID, t *goType) pointer {
	name := b.name(id)
	if name == "param" { // glslang's copy of an argument
		name = ""
	}
	name = naming.Unexported(name, "")
	if t.kind == voidKind {
		fail("a variable of type void")
	} else if t.numeric() && !b.uses[id].indexed {
		_, v := variables(t, name, goir.Local)
		b.pointers[id] = pointer{typ: t, parts: v.parts, unnamed: name == ""}
	} else {
		b.pointers[id] = inMemory(t, goir.Ref(&goir.Var{Hint: name, Type: t.name, Storage: goir.Memory}))
	}
	return b.pointers[id]
}

func (b *body) value(id spirv.ID) value {
	if v, ok := b.values[id]; ok {
		return v
	} else if _, ok := b.pointers[id]; ok || b.uses[id] != nil {
		fail("variable pointers cannot run on a CPU")
	} else if !b.isConstant(id) {
		fail("%%%d is used before it has a value", id)
	}
	return b.constant(id)
}

func (b *body) pointer(id spirv.ID) pointer {
	if p, ok := b.pointers[id]; ok {
		return p
	} else if u := b.uses[id]; u != nil && u.id == id && u.constant != 0 {
		return holding(b.constant(u.constant))
	} else if p, ok := b.globals[id]; ok && b.f.method {
		return p
	}
	fail("%%%d is not a pointer that a CPU can follow", id)
	return pointer{}
}

// memoryInstruction translates an instruction that only moves values, and
// reports whether in is one.
func (b *body) memoryInstruction(in spirv.Inst) bool {
	id := in.Result()
	switch in.Op() {
	case spirv.OpVariable:
		if _, pointee, _ := b.pointee(in.Type()); b.uses[id].constant == 0 {
			if p := b.local(id, b.typeOf(pointee)); len(in) > 4 {
				b.store(p, b.value(in.ID(4)))
			}
		}
	case spirv.OpLoad:
		v := b.load(b.pointer(in.ID(3)))
		if t := b.typeOf(in.Type()); t.numeric() {
			v = b.coerce(v, t)
		}
		b.values[id] = v
	case spirv.OpStore:
		if u := b.uses[in.ID(1)]; u == nil || u.constant == 0 {
			b.store(b.pointer(in.ID(1)), b.value(in.ID(2)))
		}
	case spirv.OpCopyMemory:
		b.store(b.pointer(in.ID(1)), b.load(b.pointer(in.ID(2))))
	case spirv.OpAccessChain, spirv.OpInBoundsAccessChain:
		p := b.pointer(in.ID(3))
		for i := 4; i < len(in); i++ {
			p = b.step(p, b.index(in.ID(i)))
		}
		b.pointers[id] = p
	case spirv.OpArrayLength:
		array := b.follow(b.pointer(in.ID(3)), in[4:])
		if array.typ.kind != sliceKind {
			refuse(in.Op())
		}
		b.define(in, u32, goir.Convert("uint32", goir.Call(goir.Name("len"), array.base)))
	case spirv.OpCopyObject, spirv.OpCopyLogical, spirv.OpExpectKHR:
		if _, _, isPointer := b.pointee(in.Type()); isPointer {
			b.pointers[id] = b.pointer(in.ID(3))
		} else {
			b.values[id] = b.coerce(b.value(in.ID(3)), b.typeOf(in.Type()))
		}
	case spirv.OpUndef:
		b.values[id] = zero(b.typeOf(in.Type()))
	default:
		return b.compositeInstruction(in)
	}
	return true
}
