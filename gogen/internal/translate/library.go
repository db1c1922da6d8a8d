package translate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sinter/sinter/gogen/internal/goir"
	"github.com/sinter/sinter/gogen/internal/naming"
	"github.com/sinter/sinter/spirv"
)

// An export is a function that the generated package offers.
type export struct {
	id     spirv.ID
	symbol string
	name   string
	// A function that needs nothing but the globals that initialisers set is no
	// method: it makes its own struct.
	method bool
}

func (m *module) initialiserBehaviour() (all behaviour) {
	for _, id := range m.initialise {
		all |= m.function(id).behaviour
	}
	return all
}

func (m *module) nameExports() {
	m.library = m.newProgram()
	m.library.isLibrary = true
	entries := m.spv.Section(spirv.SectionEntryPoints)
	for _, span := range m.spv.Functions() {
		id := m.spv.At(span.Start).Result()
		linkage, _ := m.attachments.Operands(id, spirv.DecorationLinkageAttributes)
		symbol, next := linkage.Text(0)
		t := m.traits[id]
		if linkage == nil || spirv.LinkageType(linkage.Word(next)) == spirv.LinkageTypeImport || slices.Contains(m.initialise, id) {
			continue
		}
		// Beside an entry point, a function with state makes sense only as part of it.
		if entries.Start != entries.End && (m.library.isMethod(t) || t.behaviour != 0) {
			continue
		}
		e := &export{id: id, method: t.behaviour&(usesResources|changesPrivates|discards|emits) != 0}
		e.method = e.method || t.behaviour&usesPrivates != 0 && m.initialiserBehaviour()&usesResources != 0
		e.symbol, _, _ = strings.Cut(symbol, "(")
		name, scope := naming.Exported(e.symbol, "Function"), m.scope
		choices := []string{name, m.stem + name}
		if slices.ContainsFunc(m.exports, func(other *export) bool { return other.symbol == e.symbol }) {
			choices[1] = name + m.overloadSuffix(id)
		}
		if e.method {
			scope = m.library.members
		}
		e.name, m.exports = scope.Claim(choices...), append(m.exports, e)
	}
}

// overloadSuffix spells a function's parameter types, as in Vec3Float.
func (m *module) overloadSuffix(id spirv.ID) (suffix string) {
	_, params := m.signatures[id].Parts()
	for _, param := range params {
		_, typ, _ := strings.Cut(param, " ")
		typ, _, _ = strings.Cut(typ, "{")
		suffix += naming.Exported(typ, "")
	}
	return suffix
}

func (m *module) declareExports() {
	for _, e := range m.exports {
		within(m.describe(e.id), func() { m.library.declare(e.id, e) })
	}
}

func (f *function) needsNoWrapper() bool {
	return f.result.count() <= 1 && !slices.ContainsFunc(f.params, func(p parameter) bool {
		return p.typ.count() != 1 || (p.passing == byPointer) == (p.direction == "in") || p.passing == copiedOut
	})
}

func (p *program) exportDoc(e *export) string {
	prototype := e.symbol
	if signature, ok := p.signatures[e.id]; ok {
		prototype = signature.Spell(e.symbol, false)
	}
	return fmt.Sprintf("// %s is %s of %s.\n", e.name, naming.Comment(prototype), p.source)
}

func (m *module) writeExports() {
	p := m.library
	var stateful []spirv.ID
	for _, e := range m.exports {
		if p.declared[e.id].method {
			stateful = append(stateful, e.id)
		}
	}
	if stateful != nil {
		p.writeLibraryStruct(stateful)
	}
	for _, e := range m.exports {
		if f := p.declared[e.id]; f.name != e.name {
			within(m.describe(e.id), func() { p.api = append(p.api, p.exportDoc(e)+p.wrapper(e, f).Source(p.scope)) })
		}
		p.callee(e.id)
	}
}

func (p *program) writeLibraryStruct(roots []spirv.ID) {
	var initialisers []spirv.ID
	if slices.ContainsFunc(roots, func(id spirv.ID) bool { return p.traits[id].behaviour&usesPrivates != 0 }) {
		initialisers = p.initialise
	}
	names := []string{p.stem, p.stem + "Library"}
	if !slices.ContainsFunc(p.exports, func(e *export) bool { return e.method }) {
		names = []string{naming.Unexported(p.stem, "") + "Globals"}
	}
	p.layOut(slices.Concat(roots, initialisers), nil, names...)
	doc := fmt.Sprintf("// %s holds what the functions of %s use. Goroutines may share one\n// while its functions only read it.\n", p.typeName, p.source)
	persists := p.behaviour&changesPrivates != 0
	if persists {
		p.addField(hiddenFields, "started bool")
	}
	p.declareStruct(doc, initialisers)
	if persists {
		p.api = append(p.api, fmt.Sprintf(`// Reset gives the global variables their first values, as a new invocation would.
// The first call that uses them does so too, so call Reset before you set one.
func (s *%s) Reset() {
s.started = true
s.start()
}
`, p.typeName))
	}
}

// wrapper gives a flattened function the signature that people call.
func (p *program) wrapper(e *export, f *function) *goir.Func {
	b, out := p.newBody(&function{method: f.method}), &goir.Func{Name: e.name}
	switch t := p.traits[e.id]; {
	case e.method:
		out.Receiver = p.receiver
		b.callOwn("bind", p.buffers != nil)
		if t.behaviour&discards != 0 {
			b.clearDiscard()
		}
		if t.behaviour&changesPrivates != 0 {
			b.emit(goir.If(goir.Not(p.state("started")), b.nested(func() { b.callOwn("Reset", true) }), nil))
		} else if t.behaviour&usesPrivates != 0 { // they may follow from uniforms that have changed
			fresh := p.receiverCopy()
			b.emit(goir.Set(fresh, goir.Unary("*", goir.Ref(p.receiver))))
			b.emit(goir.Set(goir.Ref(p.receiver), goir.Address(fresh)))
			b.callOwn("start", true)
		}
	case f.method:
		b.emit(goir.Set(goir.Ref(p.receiver), goir.Name("new("+p.typeName+")")))
		b.callOwn("start", true)
	}
	args := make([]argument, len(f.params))
	for i, param := range f.params {
		v := &goir.Var{Hint: param.name, Type: param.typ.name, Storage: goir.Memory}
		switch passed := inMemory(param.typ, goir.Ref(v)); {
		case param.direction != "in":
			v, args[i].pointer = pointerParameter(param)
		case param.passing == byPointer:
			args[i].pointer = passed
		default:
			args[i].value = value{param.typ, passed.places()}
		}
		out.Params = append(out.Params, v)
	}
	if result := b.call(f, args); f.result.kind != voidKind {
		out.Results = []string{f.result.name}
		b.emit(goir.Return(result.whole()))
	}
	out.Body = b.out
	return out
}

func (p *program) receiverCopy() *goir.Expr {
	return goir.Ref(&goir.Var{Hint: "fresh", Type: p.typeName, Storage: goir.Memory})
}
