package glslgen

import (
	"fmt"
	"slices"
	"strings"
)

// With [Size.OpenStructs], each library has its own version of each struct. A
// function's text must serve both there and in the whole program, so it builds
// structs through macros, which the two define differently.

// structVersion is one module's declaration of a struct.
type structVersion struct {
	known []int // the fields that it has, in ascending order
	// order lists them as declared, with ownMember for one that the main module lacks.
	order    []int
	isMarked bool
}

const ownMember = -1

// fieldDefault is a @default, and the same value in GLSL.
type fieldDefault struct{ annotation, value string }

// known returns the fields of a struct that the function's module has.
func (b *body) known(t *glslType) []int {
	if t.versions != nil {
		return t.versions[b.function.module].known
	}
	return indices(len(t.fields))
}

func indices(n int) []int {
	list := make([]int, n)
	for i := range list {
		list[i] = i
	}
	return list
}

func (t *glslType) constructor(module int) string {
	if t.versions == nil {
		return t.name
	}
	return fmt.Sprintf("NEW_%s_%d", t.name, module)
}

func (t *glslType) atDefaults() string {
	values := make([]string, len(t.defaults))
	for i, d := range t.defaults {
		values[i] = d.value
	}
	return t.name + "(" + strings.Join(values, ", ") + ")"
}

// openUp grows a struct, and gives each library a part of it in a new order.
func (g *generator) openUp(t *glslType) {
	for range 1 + g.IntN(3) {
		t.fields = append(t.fields, pick(g, g.types...))
	}
	for _, field := range t.fields {
		t.defaults = append(t.defaults, g.newDefault(field))
	}
	all := indices(len(t.fields))
	t.versions = []structVersion{{all, all, true}}
	for range g.size.Libraries {
		v := structVersion{order: g.Perm(len(all))[:1+g.IntN(len(all))], isMarked: g.chance(0.5)}
		v.known = slices.Sorted(slices.Values(v.order))
		if g.chance(0.5) {
			v.order = slices.Insert(v.order, g.IntN(len(v.order)+1), ownMember)
		}
		t.versions = append(t.versions, v)
	}
}

func (g *generator) newDefault(t *glslType) fieldDefault {
	number := fmt.Sprint(1 + g.IntN(50))
	switch {
	case t.fields != nil:
		return fieldDefault{"", t.atDefaults()}
	case t.elem != nil:
		d := g.newDefault(t.elem)
		return fieldDefault{d.annotation, t.name + "(" + strings.Join(slices.Repeat([]string{d.value}, t.length), ", ") + ")"}
	case g.chance(0.15):
		return fieldDefault{"", t.name + "(0)"}
	case t == g.boolean:
		number = "true"
	case t == g.float:
		number = "0." + number
	case t == g.vector:
		number = "0.5, -0.25, 1, 0." + number
	}
	return fieldDefault{number, t.name + "(" + number + ")"}
}

func (g *generator) openStructs() []*glslType {
	return slices.DeleteFunc(slices.Clone(g.types), func(t *glslType) bool { return t.versions == nil })
}

func (t *glslType) declaration(v structVersion) string {
	text := "struct " + t.name + " {\n"
	if v.isMarked {
		text = "// @open\n" + text
	}
	for _, i := range v.order {
		switch {
		case i == ownMember:
			text += "  float own;\n"
		case v.isMarked && t.defaults[i].annotation != "":
			text += fmt.Sprintf("  %s m%d; // @default %s\n", t.fields[i].name, i, t.defaults[i].annotation)
		default:
			text += fmt.Sprintf("  %s m%d;\n", t.fields[i].name, i)
		}
	}
	return text + "};\n"
}

// macro defines a module's constructor for a declaration that has members in an order.
func (t *glslType) macro(module int, order []int) string {
	known := t.versions[module].known
	var parameters, values []string
	for _, i := range known {
		parameters = append(parameters, fmt.Sprint("a", i))
	}
	for _, i := range order {
		switch {
		case i == ownMember:
			values = append(values, "0.0")
		case slices.Contains(known, i):
			values = append(values, fmt.Sprint("a", i))
		default:
			values = append(values, t.defaults[i].value)
		}
	}
	return fmt.Sprintf("#define %s(%s) %s(%s)\n", t.constructor(module), strings.Join(parameters, ", "), t.name, strings.Join(values, ", "))
}

// wholeStructs declares the open structs of the whole program, as plain ones.
func (g *generator) wholeStructs() (text string) {
	for _, t := range g.openStructs() {
		all := t.versions[0].order
		text += t.declaration(structVersion{order: all})
		for module := range g.modules {
			text += t.macro(module, all)
		}
		text += fmt.Sprintf("#define START_%s = %s\n", t.name, t.atDefaults())
	}
	return text
}

// moduleStructs declares a module's open structs, with dead code that uses its own members.
func (g *generator) moduleStructs(module int) (text string) {
	for _, t := range g.openStructs() {
		v := t.versions[module]
		text += t.declaration(v) + t.macro(module, v.order) + "#define START_" + t.name + "\n"
		if slices.Contains(v.order, ownMember) {
			text += fmt.Sprintf("void dead%d(inout %s s) { s.own += 1.0; }\n", module, t.name)
		}
	}
	return text
}

// defineMeetings has main hand every open struct to every library, which makes the main module their template.
func (g *generator) defineMeetings() {
	for _, t := range g.openStructs() {
		for home := 1; home < len(g.modules); home++ {
			f := &function{name: g.newName("meet"), module: home, live: true, parameters: []parameter{{"inout ", t}}}
			b := g.newBody(f)
			b.open("%s", f.signature())
			b.begin("1u")
			part := b.part(variable{"p0", t, true})
			b.line("%s = %s;", part.name, b.digest(part.typ))
			b.close()
			g.emit(home, b.text.String())
			g.uncalled = append(g.uncalled, f)
		}
	}
}

// declareInParts declares a local of an open struct, and sets only some members.
// In a loop the others would keep what the last turn left in them.
func (b *body) declareInParts(t *glslType) variable {
	v := variable{b.newName("v"), t, true}
	b.line("%s %s START_%[1]s;", t.name, v.name)
	version := t.versions[b.function.module]
	for _, i := range version.known {
		field := t.fields[i]
		hasDefault := version.isMarked && field.fields == nil
		if !hasDefault || b.chance(0.5) {
			b.line("%s.m%d = %s;", v.name, i, b.operand(field))
		}
	}
	b.scope = append(b.scope, v)
	return v
}

// absorbAll absorbs each member of an open struct, so that none can be lost unseen.
func (b *body) absorbAll(v variable) {
	for _, i := range b.known(v.typ) {
		b.absorb(variable{fmt.Sprintf("%s.m%d", v.name, i), v.typ.fields[i], false})
	}
}
