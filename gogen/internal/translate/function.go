package translate

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/sinter/sinter/gogen/internal/goir"
	"github.com/sinter/sinter/gogen/internal/naming"
	"github.com/sinter/sinter/spirv"
)

// A function is a Go function with flattened parameters and results.
type function struct {
	name   string
	method bool
	sited  bool // its first parameter numbers its derivatives; see cpu.Lane
	sites  uint64
	result *goType
	params []parameter
	body   func() // writes it, if that is still to do
}

type passing uint8

const (
	byValue   passing = iota
	copiedIn          // a pointer to a number, passed as its components
	copiedOut         // the same, and they come back as extra results
	byPointer
)

type parameter struct {
	name string
	typ  *goType
	passing
	direction string // in, out or inout
}

// effectful reports whether calls must stay where they are.
func (f *function) effectful() bool {
	return f.method || slices.ContainsFunc(f.params, func(p parameter) bool { return p.passing == byPointer })
}

// signature returns how a function is called, with no name yet.
func (p *program) signature(id spirv.ID) *function {
	t := p.function(id)
	f := &function{result: p.typeOf(p.spv.Def(id).Type()), method: p.isMethod(t), sited: p.quads && t.behaviour&differentiates != 0}
	_, declared := p.signatures[id].Parts()
	for i, paramID := range t.params {
		param := parameter{name: naming.Unexported(p.name(paramID), "p"+strconv.Itoa(i)), direction: "in"}
		typ := p.spv.Def(paramID).Type()
		class, pointee, isPointer := p.pointee(typ)
		if !isPointer {
			param.typ = p.typeOf(typ)
		} else {
			written := p.uses[paramID].writes > 0
			if len(declared) == len(t.params) {
				param.direction, _, _ = strings.Cut(declared[i], " ")
			} else if written {
				param.direction = "inout"
			}
			switch param.typ = p.typeOf(pointee); {
			case class != spirv.StorageClassFunction || !param.typ.numeric():
				param.passing = byPointer
			case written && param.direction != "in":
				param.passing = copiedOut
			default:
				param.passing = copiedIn
			}
		}
		if param.typ.kind == voidKind {
			fail("a parameter of type void")
		}
		f.params = append(f.params, param)
	}
	return f
}

// declare returns the Go function for an id. Functions without state are shared
// by all modules that hold the same code. An export gives itself as e.
func (p *program) declare(id spirv.ID, e *export) *function {
	if f := p.declared[id]; f != nil {
		return f
	}
	f := p.signature(id)
	if !f.method {
		key := p.contentKey(id)
		if same := p.functions[key]; same != nil && (e == nil || slices.Equal(same.params, f.params)) {
			p.declared[id] = same
			return same
		} else if same == nil {
			p.functions[key] = f
		}
	}
	p.declared[id] = f
	name := cmp.Or(p.name(id), "function")
	switch {
	case e != nil && !f.method && f.needsNoWrapper():
		f.name = e.name
	case f.method:
		f.name = p.members.Claim(naming.Unexported(name, "function"))
	default:
		f.name = p.scope.Claim(naming.Unexported(p.stem, "") + naming.Exported(name, "Function"))
	}
	f.body = func() {
		f.body = nil
		decls, doc := &p.helpers, ""
		if e != nil && f.name == e.name {
			decls, doc = &p.api, p.exportDoc(e)
		}
		slot := len(*decls) // callers stand before their callees
		*decls = append(*decls, "")
		within(p.describe(id), func() {
			source := p.translate(id, f).Source(p.scope)
			(*decls)[slot] = doc + source
		})
	}
	return f
}

// callee returns the Go function for an id, written.
func (p *program) callee(id spirv.ID) *function {
	f := p.declare(id, nil)
	if f.body != nil {
		f.body()
	}
	return f
}

// contentKey hashes a function that uses no global variable, whatever its ids.
func (p *program) contentKey(id spirv.ID) [sha256.Size]byte {
	if key, ok := p.keys[id]; ok {
		return key
	}
	span, local := p.spans[id], map[spirv.ID]int{}
	text := []byte(p.name(id))
	for at, in := range p.spv.Insts(span) {
		if p.isDebugInfo(in) {
			continue
		}
		for i, word := range in {
			operand := spirv.ID(word)
			switch offset := p.spv.Offset(operand); {
			case !p.spv.IsID(at + i):
				text = binary.LittleEndian.AppendUint32(text, word)
			case span.Start <= offset && offset < span.End:
				local[operand] = cmp.Or(local[operand], len(local)+1)
				text = fmt.Appendf(text, "%%%d ", local[operand])
			default:
				text = append(text, p.identify(operand)...)
			}
		}
	}
	p.keys[id] = sha256.Sum256(text)
	return p.keys[id]
}

// identify spells what a function's global operand means.
func (p *program) identify(id spirv.ID) string {
	if p.identities[id] != "" {
		return p.identities[id]
	}
	text := "()"
	switch def := p.spv.Def(id); {
	case def.Op() == spirv.OpFunction:
		p.identities[id] = text // an invalid module may name a function in itself
		text = fmt.Sprint(p.contentKey(id))
	case def.Op() == spirv.OpTypePointer:
		if class, pointee, ok := p.pointee(id); ok {
			text = fmt.Sprint("(", class, p.typeOf(pointee).key, ")")
		}
	case def.Op() == spirv.OpVariable && p.uses[id].constant != 0:
		text = p.identify(p.uses[id].constant)
	case def.Op() == spirv.OpTypeFunction || def.Op() == spirv.OpExtInstImport || def.Op() == spirv.OpString:
	case def.Type() == 0:
		text = "(" + p.typeOf(id).key + ")"
	default:
		v := p.constant(id)
		text = "(" + v.typ.key + v.whole().String() + ")"
	}
	p.identities[id] = text
	return text
}

func (m *module) isDebugInfo(in spirv.Inst) bool {
	if in.Op() == spirv.OpExtInst || in.Op() == spirv.OpExtInstWithForwardRefsKHR {
		name, _ := m.spv.Def(in.ID(3)).Text(2)
		return strings.HasPrefix(name, "NonSemantic.") || strings.Contains(name, "DebugInfo")
	}
	return in.Op() == spirv.OpLine || in.Op() == spirv.OpNoLine || in.Op() == spirv.OpNop
}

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
	out.Body = b.out
	return out
}

func (b *body) leave(result value) {
	results := slices.Clone(b.coerce(result, b.f.result).parts)
	for _, param := range b.returned {
		results = append(results, b.load(param).parts...)
	}
	b.emit(goir.Return(results...))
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
		b.emit(goir.Assign(results, []*goir.Expr{call}))
	}
	for _, arg := range after {
		if arg.pointer.typ != nil {
			b.store(arg.pointer, arg.value)
		}
	}
	return result
}
