package glslgen

import (
	"fmt"
	"slices"
	"strings"
)

// body writes one function. Everything that it computes is absorbed into two
// locals, "uint hash" and "vec4 blend", from which its results are made. So a
// fault anywhere shows in the output.
type body struct {
	*generator
	function *function
	text     strings.Builder
	scope    []variable
	marks    []int       // the length of scope at each open brace
	calls    []*function // that it has yet to make
	hasHash  bool        // false in a global's initialiser
	loops    int         // that are open
	left     int         // statements that it has yet to write
}

func (g *generator) newBody(f *function) *body {
	b := &body{generator: g, function: f}
	globals := g.modules[f.module].globals
	for range min(len(globals), 2) {
		v := pick(g, globals...)
		v.writable = !f.pure
		b.scope = append(b.scope, v)
	}
	return b
}

func (b *body) line(format string, args ...any) {
	b.text.WriteString(strings.Repeat("  ", len(b.marks)))
	fmt.Fprintf(&b.text, format+"\n", args...)
}

func (b *body) open(format string, args ...any) {
	b.line(format+" {", args...)
	b.marks = append(b.marks, len(b.scope))
}

func (b *body) close() {
	last := len(b.marks) - 1
	b.scope, b.marks = b.scope[:b.marks[last]], b.marks[:last]
	b.line("}")
}

func (b *body) begin(seed string) {
	b.hasHash = true
	b.line("uint hash = %s;", seed)
	b.line("vec4 blend = %s;", b.literal(b.vector))
	b.scope = append(b.scope, variable{"hash", b.unsigned, false}, variable{"blend", b.vector, false})
	for i, p := range b.function.parameters {
		if p.qualifier != "out " {
			v := variable{fmt.Sprint("p", i), p.typ, p.qualifier != "const "}
			b.scope = append(b.scope, v)
			b.absorb(v)
		}
	}
}

// leave sets the outputs and returns.
func (b *body) leave() {
	for i, p := range b.function.parameters {
		if p.isOutput() {
			b.line("p%d = %s;", i, b.digest(p.typ))
		}
	}
	if b.function.result == nil {
		b.line("return;")
	} else {
		b.line("return %s;", b.digest(b.function.result))
	}
}

// absorb mixes a part of a value into hash or blend.
func (b *body) absorb(v variable) {
	for v.typ.elem != nil || v.typ.fields != nil {
		if v.typ.versions != nil {
			b.absorbAll(v)
			return
		}
		v = b.part(v)
	}
	if v.typ == b.float || v.typ == b.vector {
		b.line("blend = mix(blend.yzwx, vec4(%s), 0.25);", v.name)
	} else {
		b.line("hash = hash * 31u + uint(%s);", v.name)
	}
}

func (b *body) declare(t *glslType, value string) variable {
	v := variable{b.newName("v"), t, true}
	b.line("%s %s = %s;", t.name, v.name, value)
	b.scope = append(b.scope, v)
	return v
}

func (b *body) statements(n int) {
	for b.left = n; b.left > 0; {
		b.statement()
	}
}

// block writes the statements of a construct that is open, and closes it.
func (b *body) block() {
	for b.statement(); b.left > 0 && b.chance(0.4); {
		b.statement()
	}
	b.close()
}

func (b *body) statement() {
	b.left--
	if len(b.calls) > 0 && b.loops == 0 && b.chance(0.3) {
		f := b.calls[0]
		b.calls = b.calls[1:]
		b.call(f)
		return
	}
	if b.left < 0 || len(b.marks) > 4 {
		b.assignment()
		return
	}
	pick(b.generator, b.assignment, b.assignment, b.branch, b.branch, b.jump, b.loop, b.choice, b.array)()
}

func (b *body) finishCalls() {
	for _, f := range b.calls {
		b.call(f)
	}
}

func (b *body) assignment() {
	v := pick(b.generator, b.scope...)
	for (v.typ.elem != nil || v.typ.fields != nil) && b.chance(0.8) {
		v = b.part(v)
	}
	switch {
	case b.left < -1: // the function is long enough
		b.line("hash ^= hash >> %d;", 1+b.IntN(30))
	case v.writable:
		b.line("%s = %s;", v.name, b.expression(v.typ, 2))
		b.absorb(v)
	default:
		t := pick(b.generator, b.types...)
		b.absorb(b.declare(t, b.expression(t, 2)))
	}
}

// call calls a function. An output goes to a new local, so nothing aliases.
// The callee may write its copy of a local that is passed in, which must not show.
func (b *body) call(f *function) {
	var locals []variable
	arguments := map[int]string{}
	for i, p := range f.parameters {
		if p.isOutput() || b.chance(0.2) {
			v := b.argument(p.typ)
			locals, arguments[i] = append(locals, v), v.name
		}
	}
	if text := b.callExpression(f, arguments); f.result == nil {
		b.line("%s;", text)
	} else {
		locals = append(locals, b.declare(f.result, text))
	}
	for _, v := range locals {
		b.absorb(v)
	}
}

func (b *body) argument(t *glslType) variable {
	if t.versions != nil && b.loops == 0 && b.chance(0.5) {
		return b.declareInParts(t)
	}
	return b.declare(t, b.expression(t, 0))
}

func (b *body) callExpression(f *function, arguments map[int]string) string {
	if m := &b.modules[b.function.module]; f.module != b.function.module && !slices.Contains(m.imports, f) {
		m.imports = append(m.imports, f)
	}
	list := make([]string, len(f.parameters))
	for i, p := range f.parameters {
		if list[i] = arguments[i]; list[i] == "" {
			list[i] = b.expression(p.typ, 1)
		}
	}
	return f.name + "(" + strings.Join(list, ", ") + ")"
}

func (b *body) branch() {
	b.open("if (%s)", b.condition(2))
	b.block()
	if b.chance(0.4) {
		b.open("else")
		b.block()
	}
}

// jump leaves a loop or the function early.
func (b *body) jump() {
	if b.loops == 0 && b.function.name == "" {
		b.assignment() // main must reach its end
		return
	}
	b.open("if (%s)", b.condition(2))
	if b.loops > 0 && (b.chance(0.8) || b.function.name == "") {
		b.line("%s;", pick(b.generator, "break", "continue"))
	} else {
		b.leave()
	}
	b.close()
}

func (b *body) loop() {
	if b.loops == 2 {
		b.assignment()
		return
	}
	i, limit := b.newName("i"), b.constant(b.integer)
	if limit == "" || b.chance(0.6) {
		limit = pick(b.generator, "2", "3", "int(hash & 3u)")
	}
	more := i + " < " + limit
	if b.chance(0.3) {
		more = fmt.Sprintf(pick(b.generator, "%s && %s", "%[2]s && %[1]s"), b.condition(1), more)
	}
	form, after := b.IntN(5), ""
	if form > 1 {
		b.line("int %s = 0;", i)
	}
	switch form {
	case 0, 1:
		b.open("for (int %s = 0; %s; %[1]s++)", i, more)
	case 2:
		b.open("while (%s)", more)
		b.line("%s++;", i)
	case 3:
		b.open("do")
		b.line("%s++;", i)
		after = "while (" + more + ");"
	default:
		b.open("do")
		b.line("if (%s++ > 2) break;", i)
		after = "while (" + b.condition(0) + ");"
	}
	b.scope = append(b.scope, variable{i, b.integer, false})
	b.loops++
	b.block()
	b.loops--
	if after != "" {
		b.line("%s", after)
	}
}

// choice writes a switch, with cases that fall through, share a body or break early.
func (b *body) choice() {
	selector := b.constant(b.integer)
	if selector == "" || b.chance(0.4) {
		selector = "int(hash >> 9 & 3u)"
	}
	b.open("switch (%s)", selector)
	labels := []string{"case -1", "case 0", "case 1", "case 2", "case 3"}
	b.Shuffle(len(labels), func(i, j int) { labels[i], labels[j] = labels[j], labels[i] })
	labels = labels[:2+b.IntN(2)]
	if b.chance(0.6) {
		labels = append(labels, "default")
	}
	for i, label := range labels {
		if i < len(labels)-1 && b.chance(0.15) {
			b.line("%s:", label)
			continue
		}
		b.open("%s:", label)
		if b.chance(0.25) {
			b.line("if (%s) break;", b.condition(1))
		}
		b.block()
		if b.chance(0.7) {
			b.line("break;")
		}
	}
	b.close()
}

// array fills and reads a local array whose length depends on a constant.
func (b *body) array() {
	count := b.constant(b.unsigned)
	if count == "" || b.chance(0.5) {
		b.assignment()
		return
	}
	name, length := b.newName("table"), fmt.Sprintf(pick(b.generator, "%s", "%s + 1u", "%s * 2u", "(%s > 2u ? 3u : 2u)"), count)
	b.line("int %s[%s];", name, length)
	b.line("for (int k = 0; k < %s.length(); k++) %[1]s[k] = k + %s;", name, b.expression(b.integer, 0))
	b.absorb(variable{name: fmt.Sprintf("%s[hash %% (%s)]", name, length), typ: b.integer})
}
