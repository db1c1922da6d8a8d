package glslgen

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// glslType is a type that programs use.
type glslType struct {
	name   string
	fields []*glslType // of a struct, named m0, m1, ...
	elem   *glslType   // of an array
	length int

	// Of an open struct:
	versions []structVersion // by module
	defaults []fieldDefault  // by field
}

type variable struct {
	name     string
	typ      *glslType
	writable bool
}

type parameter struct {
	qualifier string // "", "const ", "out " or "inout "
	typ       *glslType
}

func (p parameter) isOutput() bool { return strings.HasSuffix(p.qualifier, "out ") }

type function struct {
	name       string
	result     *glslType // nil for void
	parameters []parameter
	module     int
	live       bool
	leaf       bool // calls nothing
	pure       bool // a leaf that writes no global, so an initialiser may call it
}

func (f *function) signature() string {
	list := make([]string, len(f.parameters))
	for i, p := range f.parameters {
		list[i] = fmt.Sprintf("%s%s p%d", p.qualifier, p.typ.name, i)
	}
	result := "void"
	if f.result != nil {
		result = f.result.name
	}
	return fmt.Sprintf("%s %s(%s)", result, f.name, strings.Join(list, ", "))
}

type module struct {
	imports []*function
	globals []variable
	text    strings.Builder
}

// generator writes definitions in an order that suits the whole program: each
// uses only earlier ones. Each also goes to one module, picked at random.
type generator struct {
	*rand.Rand
	size Size

	boolean, integer, unsigned, float, vector *glslType
	types                                     []*glslType
	structs                                   string
	constants                                 map[*glslType][]string

	modules   []module // the first is the main module
	whole     strings.Builder
	functions []*function
	uncalled  []*function // live functions that wait for a caller
	names     int
}

// Generate makes a program. Equal arguments give equal programs.
func Generate(seed uint64, size Size) *Program {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0)), size: size, modules: make([]module, size.Libraries+1)}
	g.declareTypes()
	p := &Program{Constants: g.declareConstants()}
	for i := range size.Functions {
		home := i%len(g.modules) + 1 // every library has a function
		if home >= len(g.modules) || i >= size.Libraries {
			home = g.IntN(len(g.modules))
		}
		if g.chance(0.4) {
			g.defineGlobal(home)
		}
		// Counting down from the last makes the share exact, and the last function live.
		left := float64(size.Functions - i)
		g.defineFunction(home, i == size.Functions-1 || int(left*size.Live) != int((left-1)*size.Live))
	}
	g.defineMeetings()
	g.defineMain()

	p.body = g.structs + g.wholeStructs() + g.whole.String()
	for i := range g.modules {
		name, source := fmt.Sprintf("lib%d.glsl", i-1), p.header(nil)+g.structs+g.moduleStructs(i)
		if i == 0 {
			name = "main.comp"
		}
		for _, f := range g.modules[i].imports {
			source += f.signature() + ";\n"
		}
		p.Files = append(p.Files, File{name, source + g.modules[i].text.String()})
	}
	return p
}

func (g *generator) chance(p float64) bool { return g.Float64() < p }

func pick[T any](g *generator, from ...T) T { return from[g.IntN(len(from))] }

func (g *generator) newName(prefix string) string {
	g.names++
	return fmt.Sprint(prefix, g.names)
}

func (g *generator) emit(home int, text string) {
	g.whole.WriteString(text)
	g.modules[home].text.WriteString(text)
}

func (g *generator) declareTypes() {
	g.boolean, g.integer, g.unsigned = &glslType{name: "bool"}, &glslType{name: "int"}, &glslType{name: "uint"}
	g.float, g.vector = &glslType{name: "float"}, &glslType{name: "vec4"}
	g.types = []*glslType{g.boolean, g.integer, g.unsigned, g.float, g.vector}
	for _, elem := range []*glslType{g.integer, pick(g, g.unsigned, g.float)} {
		n := 2 + g.IntN(2)
		g.types = append(g.types, &glslType{name: fmt.Sprintf("%s[%d]", elem.name, n), elem: elem, length: n})
	}
	for range 2 {
		s := &glslType{name: g.newName("Record")}
		members := ""
		for i := range 2 + g.IntN(2) {
			s.fields = append(s.fields, pick(g, g.types...))
			members += fmt.Sprintf(" %s m%d;", s.fields[i].name, i)
		}
		if g.size.OpenStructs {
			g.openUp(s)
		} else {
			g.structs += "struct " + s.name + " {" + members + " };\n"
		}
		g.types = append(g.types, s)
	}
	if g.size.OpenStructs {
		n := 2 + g.IntN(2)
		elem := pick(g, g.openStructs()...)
		g.types = append(g.types, &glslType{name: fmt.Sprintf("%s[%d]", elem.name, n), elem: elem, length: n})
	}
	g.types = append(g.types, g.integer, g.unsigned, g.float, g.vector) // these are the commonest
}

func (g *generator) declareConstants() []Constant {
	kinds := []struct {
		prefix string
		typ    *glslType
		zero   any
	}{{"FLAG", g.boolean, false}, {"MODE", g.integer, int32(0)}, {"COUNT", g.unsigned, uint32(0)}, {"LEVEL", g.float, float32(0)}}
	g.constants = map[*glslType][]string{}
	constants := make([]Constant, g.size.Constants)
	for id := range constants {
		kind := kinds[id%len(kinds)]
		name := fmt.Sprint(kind.prefix, id)
		constants[id] = Constant{name, Constant{Default: kind.zero}.Pick(g.Rand)}
		g.constants[kind.typ] = append(g.constants[kind.typ], name)
	}
	return constants
}

// defineGlobal gives a module a global. Its initialiser is a constant, or is
// computed from the module's other globals, or calls a function. That function
// is in the same module or a later one, so modules have an order to start in.
func (g *generator) defineGlobal(home int) {
	b := g.newBody(&function{module: home})
	v := variable{g.newName("global"), pick(g, g.types...), true}
	value := b.expression(v.typ, g.IntN(3))
	if f := g.someFunction(func(f *function) bool { return f.pure && f.live && f.module >= home }); f != nil && g.chance(0.5) {
		v.typ, value = f.result, b.callExpression(f, nil)
	}
	g.emit(home, fmt.Sprintf("%s %s = %s;\n", v.typ.name, v.name, value))
	g.modules[home].globals = append(g.modules[home].globals, v)
}

// someFunction tries a few functions at random, and may find none that fits.
func (g *generator) someFunction(fits func(*function) bool) *function {
	for range min(len(g.functions), 8) {
		if f := pick(g, g.functions...); fits(f) {
			return f
		}
	}
	return nil
}

func (g *generator) newSignature(f *function) {
	f.name, f.result = g.newName("f"), pick(g, g.types...)
	for range 1 + g.IntN(3) {
		p := parameter{pick(g, "", "", "const ", "out ", "inout "), pick(g, g.types...)}
		if f.pure && p.isOutput() {
			p.qualifier = ""
		}
		if p.isOutput() && g.chance(0.5) {
			f.result = nil
		}
		f.parameters = append(f.parameters, p)
	}
	other := g.someFunction(func(*function) bool { return g.chance(0.04) })
	if other != nil && !g.size.NoOverloads && !slices.ContainsFunc(g.functions, func(o *function) bool {
		return o.name == other.name && slices.EqualFunc(o.parameters, f.parameters, func(a, b parameter) bool { return a.typ == b.typ })
	}) {
		f.name = other.name // an overload
	}
}

// defineFunction adds a function. Live ones form a tree, apart from shared
// leaves, so that inlining and running the program cost no more than its size.
func (g *generator) defineFunction(home int, live bool) {
	f := &function{module: home, live: live, pure: g.chance(0.25)}
	g.newSignature(f)
	b := g.newBody(f)
	for n := g.IntN(3); n > 0 && !f.pure; n-- {
		if live && len(g.uncalled) > 0 && g.chance(0.8) {
			i := g.IntN(len(g.uncalled))
			b.calls = append(b.calls, g.uncalled[i])
			g.uncalled = slices.Delete(g.uncalled, i, i+1)
		} else if callee := g.someFunction(func(o *function) bool { return !live || o.live && o.leaf }); callee != nil {
			b.calls = append(b.calls, callee)
		}
	}
	f.leaf = len(b.calls) == 0
	b.open("%s", f.signature())
	b.begin(fmt.Sprintf("%du", g.Uint32()))
	b.statements(g.size.Statements)
	b.finishCalls()
	b.leave()
	b.close()
	g.emit(home, b.text.String())
	g.functions = append(g.functions, f)
	if live {
		g.uncalled = append(g.uncalled, f)
	}
}

func (g *generator) defineMain() {
	b := g.newBody(&function{})
	b.line("layout(local_size_x = %d) in;", Invocations)
	b.line("layout(set = 0, binding = 0) buffer Output { uvec4 exact[%d]; vec4 near[%[1]d]; } result;", Invocations)
	b.open("void main()")
	b.begin("gl_LocalInvocationIndex * 2654435761u")
	b.line("uvec4 exact = uvec4(0u);")
	for i, f := range g.uncalled {
		b.call(f)
		b.line("exact[%d] += hash;", i%3)
	}
	b.statements(g.size.Statements / 2)
	b.line("result.exact[gl_LocalInvocationIndex] = uvec4(exact.xyz, hash);")
	b.line("result.near[gl_LocalInvocationIndex] = blend;")
	b.close()
	g.emit(0, b.text.String())
}
