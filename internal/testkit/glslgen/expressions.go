package glslgen

import (
	"fmt"
	"strings"
)

// Expressions have no side effects, so the order of evaluation cannot matter.

// part picks a member or an element of a struct or an array.
func (b *body) part(v variable) variable {
	if v.typ.elem == nil {
		i := pick(b.generator, b.known(v.typ)...)
		return variable{fmt.Sprintf("%s.m%d", v.name, i), v.typ.fields[i], v.writable}
	}
	index := fmt.Sprint(b.IntN(v.typ.length))
	if b.hasHash && b.chance(0.3) {
		index = fmt.Sprintf("hash %% %du", v.typ.length)
	}
	return variable{v.name + "[" + index + "]", v.typ.elem, v.writable}
}

// constant returns a specialisation constant of a type, or "".
func (b *body) constant(t *glslType) string {
	if len(b.constants[t]) == 0 {
		return ""
	}
	return pick(b.generator, b.constants[t]...)
}

// construct builds a struct or an array from what value gives for each part.
func (b *body) construct(t *glslType, value func(*glslType) string) string {
	var parts []string
	for _, i := range b.known(t) {
		parts = append(parts, value(t.fields[i]))
	}
	for range t.length {
		parts = append(parts, value(t.elem))
	}
	return t.constructor(b.function.module) + "(" + strings.Join(parts, ", ") + ")"
}

func (b *body) literal(t *glslType) string {
	switch t {
	case b.boolean:
		return fmt.Sprint(b.chance(0.5))
	case b.integer:
		return fmt.Sprintf("(%d)", b.IntN(40)-8)
	case b.unsigned:
		return fmt.Sprintf("%du", b.IntN(100))
	case b.float:
		return fmt.Sprintf("(%.2f)", 2*b.Float64()-1)
	case b.vector:
		return fmt.Sprintf("vec4(0.5, -0.25, %.1f, %.1f)", b.Float64(), -b.Float64())
	}
	return b.construct(t, b.literal)
}

// digest returns a value of a type that depends on all that has been absorbed.
func (b *body) digest(t *glslType) string {
	switch t {
	case b.boolean:
		return "((bitCount(hash) & 1) == 0)"
	case b.integer:
		return "int(hash)"
	case b.unsigned:
		return "hash"
	case b.float:
		return "mix(blend.x, float(hash % 251u) / 256.0, 0.5)"
	case b.vector:
		return "vec4(blend.xyz, float(hash % 251u) / 256.0)"
	}
	return b.construct(t, b.digest)
}

// operand returns a variable or a part of one, a constant or a literal.
func (b *body) operand(t *glslType) string {
	if c := b.constant(t); c != "" && b.chance(0.1) {
		return c
	}
	for range min(len(b.scope), 4) {
		v := pick(b.generator, b.scope...)
		for v.typ != t && (v.typ.elem != nil || v.typ.fields != nil) {
			v = b.part(v)
		}
		if v.typ == t {
			return v.name
		}
	}
	return b.literal(t)
}

// forms lists ways to compute a type. A capital letter after a $ stands for an
// operand: Bool, Int, Uint, Float, Vector or Condition.
func (b *body) forms(t *glslType) []string {
	switch t {
	case b.boolean:
		return []string{"($I < $I)", "($U >= $U)", "(($U & 1u) == 0u)", "($I != $I)", "(!$B)", "($B ^^ $B)", "$C"}
	case b.integer:
		return []string{"($I + $I)", "($I - $I)", "($I * $I)", "($I >> ($U & 15u))", "min($I, $I)", "(~$I)", "int($U)",
			"(($I & 1023) / (($I & 7) + 1))", "($C ? $I : $I)", "findMSB($U)"}
	case b.unsigned:
		return []string{"($U + $U)", "($U * $U)", "($U ^ $U)", "($U << ($U & 15u))", "($U % ($U | 1u))", "max($U, $U)",
			"uint($I)", "uint($B)", "($C ? $U : $U)"}
	case b.float:
		return []string{"(0.5 * ($F + $F))", "(0.5 * $F * $F)", "sin($F)", "min($F, $F)", "abs($F)", "(float($U & 255u) / 256.0)",
			"(0.125 * dot($V, $V))", "$V.y", "($C ? $F : $F)"}
	case b.vector:
		return []string{"mix($V, $V, 0.3)", "cos($V)", "($V * $F * 0.5)", "$V.wzxy", "vec4($F, $V.zw, $F)", "clamp($V, -0.5, 0.75)",
			"vec4(mat2(0.6, 0.3, -0.3, 0.6) * $V.xy, $V.xz)"}
	}
	return nil
}

func (b *body) expression(t *glslType, depth int) string {
	forms := b.forms(t)
	switch {
	case depth <= 0 || b.chance(0.2):
		return b.operand(t)
	case forms == nil:
		return b.construct(t, b.operand)
	}
	pieces := strings.Split(pick(b.generator, forms...), "$")
	text := pieces[0]
	for _, piece := range pieces[1:] {
		if i := strings.IndexByte("BIUFV", piece[0]); i >= 0 {
			text += b.expression(b.types[i], depth-1-b.IntN(2))
		} else {
			text += b.condition(depth - 1)
		}
		text += piece[1:]
	}
	return text
}

// condition returns a test that often depends on specialisation constants.
//
// glslang writes an invalid module for long chains of && and || over nothing but
// such constants, so only the shortest chain here has no other operand.
func (b *body) condition(depth int) string {
	operator := pick(b.generator, " && ", " || ")
	if depth > 0 && b.hasHash && b.chance(0.35) {
		left, right := b.condition(depth-1), b.varyingCondition()
		if b.chance(0.4) {
			left, right = right, left
		}
		return "(" + left + operator + right + ")"
	}
	t := pick(b.generator, b.boolean, b.boolean, b.integer, b.unsigned, b.float)
	c := b.constant(t)
	switch {
	case c == "" || b.chance(0.3):
		return b.varyingCondition()
	case t == b.boolean && depth > 0 && b.chance(0.3):
		return "(" + c + operator + b.constant(t) + ")"
	case t == b.boolean:
		return pick(b.generator, c, "(!"+c+")")
	case t == b.float: // constants are eighths, so these are exact
		return fmt.Sprintf(pick(b.generator, "(%s > 0.5)", "(%s * 2.0 <= 0.75)", "(int(%s * 4.0) == 1)"), c)
	}
	return fmt.Sprintf(pick(b.generator, "(int(%s) == %d)", "(int(%s) > %d)", "(int(%s) + 1 != %d)", "(float(%s) < %d.5)"), c, b.IntN(4))
}

func (b *body) varyingCondition() string {
	switch {
	case !b.hasHash:
		return "(" + b.operand(b.integer) + " < 9)"
	case b.chance(0.5):
		return fmt.Sprintf("((hash >> %d & 3u) == 0u)", b.IntN(30))
	}
	return "(" + b.operand(b.integer) + " < int(hash & 31u))"
}
