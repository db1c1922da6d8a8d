package translate

import (
	"math"
	"slices"
	"strconv"

	"github.com/sinter/sinter/gogen/internal/goir"
	"github.com/sinter/sinter/spirv"
)

// body is a function being written.
type body struct {
	*program
	f        *function
	out      []*goir.Stmt
	values   map[spirv.ID]value
	pointers map[spirv.ID]pointer
	latest   map[*goir.Expr]*goir.Expr // what this block last stored in each unnamed variable
	returned []pointer                 // parameters that are copied out
	site     *goir.Expr
	inlining bool
}

func (p *program) newBody(f *function) *body {
	return &body{program: p, f: f, values: map[spirv.ID]value{}, pointers: map[spirv.ID]pointer{}, latest: map[*goir.Expr]*goir.Expr{}}
}

func (b *body) emit(s *goir.Stmt) { b.out = append(b.out, s) }

// nested returns the statements that write emits.
func (b *body) nested(write func()) []*goir.Stmt {
	outer := b.out
	b.out = nil
	write()
	inner := b.out
	b.out = outer
	return inner
}

// variables makes a Go variable for each part of a type.
func variables(t *goType, name string, storage goir.Storage) (vars []*goir.Var, v value) {
	v.typ = t
	for i := range t.count() {
		part := &goir.Var{Hint: name, Type: t.name, Storage: storage, Large: !t.numeric()}
		if t.numeric() {
			part.Type = scalarName(t.scalar)
		}
		if name != "" && t.kind == vectorKind {
			part.Hint += "XYZW"[i : i+1]
		} else if name != "" && t.kind == matrixKind {
			part.Hint += strconv.Itoa(i/t.rows) + strconv.Itoa(i%t.rows)
		}
		vars, v.parts = append(vars, part), append(v.parts, goir.Ref(part))
	}
	return vars, v
}

func partTypes(t *goType) (names []string) {
	vars, _ := variables(t, "", goir.Temporary)
	for _, v := range vars {
		names = append(names, v.Type)
	}
	return names
}

func pointerParameter(param parameter) (*goir.Var, pointer) {
	v := &goir.Var{Hint: param.name, Type: "*" + param.typ.name, Storage: goir.Pointer}
	return v, inMemory(param.typ, goir.Unary("*", goir.Ref(v)))
}

func (p *program) translate(id spirv.ID, f *function) *goir.Func {
	b := p.newBody(f)
	out := &goir.Func{Name: f.name, Results: partTypes(f.result)}
	if f.method {
		out.Receiver = p.receiver
	}
	if f.sited {
		out.Params = []*goir.Var{{Hint: "site", Type: "uint64"}}
		b.site = goir.Ref(out.Params[0])
	}
	for i, paramID := range p.traits[id].params {
		var vars []*goir.Var
		switch param := f.params[i]; param.passing {
		case byValue:
			vars, b.values[paramID] = variables(param.typ, param.name, goir.Temporary)
		case byPointer:
			vars = make([]*goir.Var, 1)
			vars[0], b.pointers[paramID] = pointerParameter(param)
		default:
			var passed value
			vars, passed = variables(param.typ, param.name, goir.Local)
			b.pointers[paramID] = pointer{typ: param.typ, parts: passed.parts}
			if p.uses[paramID].indexed {
				b.store(b.local(paramID, param.typ), passed)
			}
			if param.passing == copiedOut {
				b.returned, out.Results = append(b.returned, b.pointers[paramID]), append(out.Results, partTypes(param.typ)...)
			}
		}
		out.Params = append(out.Params, vars...)
	}
	b.structure(p.spans[id])
	out.Body, out.Results = b.out, only(f.wanted, out.Results)
	return out
}

func (b *body) leave(result value) {
	results := slices.Clone(b.coerce(result, b.f.result).parts)
	for _, param := range b.returned {
		results = append(results, b.load(param).parts...)
	}
	b.emit(goir.Return(only(b.f.wanted, results)...))
}

// nextSites reserves n sites, and returns the first.
func (b *body) nextSites(n uint64) *goir.Expr {
	first := b.f.sites
	if b.f.sites += n; b.f.sites > math.MaxInt64/2 {
		fail("too many derivatives")
	}
	if first == 0 {
		return b.site
	}
	return goir.Binary("+", b.site, literal(u64.FromBits(first)))
}

// An argument is a value or, for a parameter that is not passed by value, a pointer.
type argument struct {
	value   value
	pointer pointer
}

func (b *body) callInstruction(in spirv.Inst) {
	if b.inline(in) {
		return
	}
	f := b.callee(in.ID(3))
	if len(in)-4 != len(f.params) {
		fail("a call of %s has %d arguments", b.describe(in.ID(3)), len(in)-4)
	}
	args := make([]argument, len(f.params))
	for i, param := range f.params {
		if param.passing == byValue {
			args[i].value = b.value(in.ID(4 + i))
		} else {
			args[i].pointer = b.pointer(in.ID(4 + i))
		}
	}
	b.values[in.Result()] = b.call(f, args)
	if b.traits[in.ID(3)].behaviour&kills != 0 {
		b.emit(goir.If(b.state("killed"), b.nested(func() { b.leave(zero(b.f.result)) }), nil))
	}
}

func (b *body) call(f *function, args []argument) value {
	var (
		passed []*goir.Expr
		after  []argument
	)
	callee := goir.Name(f.name)
	if f.method {
		callee = b.state(f.name)
	}
	if f.sited && b.site == nil {
		passed = append(passed, number(0))
	} else if f.sited {
		passed = append(passed, b.nextSites(f.sites))
	}
	_, result := variables(f.result, "", goir.Temporary)
	results := slices.Clone(result.parts)
	for i, param := range f.params {
		switch arg := args[i]; {
		case param.passing == byPointer:
			if arg.pointer.typ != param.typ || !arg.pointer.isWhole() {
				fail("variable pointers cannot run on a CPU")
			}
			passed = append(passed, goir.Address(arg.pointer.base))
		case arg.value.typ != nil:
			passed = append(passed, b.coerce(arg.value, param.typ).parts...)
		default:
			passed = append(passed, b.coerce(b.load(arg.pointer), param.typ).parts...)
		}
		if param.passing == copiedOut {
			_, v := variables(param.typ, "", goir.Temporary)
			results, after = append(results, v.parts...), append(after, argument{v, args[i].pointer})
		}
	}
	if call := goir.Call(callee, passed...); f.effectful() {
		b.emit(goir.Effect(call, results...))
	} else {
		b.emit(goir.AssignCall(results, call, f.narrow))
	}
	for _, arg := range after {
		if arg.pointer.typ != nil {
			b.store(arg.pointer, arg.value)
		}
	}
	return result
}
