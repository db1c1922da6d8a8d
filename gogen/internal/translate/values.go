package translate

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/sinter/sinter/gogen/internal/goir"
	"github.com/sinter/sinter/gogen/internal/naming"
	"github.com/sinter/sinter/spirv"
)

// A value is a number's components in column order, or one Go value of any other type.
type value struct {
	typ   *goType
	parts []*goir.Expr
}

func number(n int) *goir.Expr { return goir.Literal(strconv.Itoa(n), "int") }

// whole returns v as one Go value.
func (v value) whole() *goir.Expr {
	if v.typ.count() == 1 {
		return v.parts[0]
	}
	slots := slices.Repeat([]*goir.Expr{number(0)}, v.typ.size/v.typ.align)
	for i, part := range v.parts {
		slots[v.typ.slot(i)] = part
	}
	return goir.Composite(v.typ.name, slots...)
}

// literal returns a scalar as Go source.
func literal(s spirv.Scalar) *goir.Expr {
	typ, f := scalarName(s.Type), s.Float()
	switch {
	case s.Type == boolean:
		return goir.Literal(strconv.FormatBool(s.Bool()), typ)
	case s.Type == f16:
		return goir.Literal(fmt.Sprintf("%#04x", s.Bits), typ)
	case s.Type.Kind == spirv.ScalarInt:
		return goir.Literal(strconv.FormatInt(s.Int(), 10), typ)
	case s.Type.Kind == spirv.ScalarUint && s.Bits > 0xffff:
		return goir.Literal(fmt.Sprintf("%#x", s.Bits), typ)
	case s.Type.Kind == spirv.ScalarUint:
		return goir.Literal(strconv.FormatUint(s.Bits, 10), typ)
	case math.IsNaN(f) || math.IsInf(f, 0) || f == 0 && s.Bits != 0: // Go has no constant for these
		return goir.Name(fmt.Sprintf("cpu.Bitcast[%s](uint%d(%#x))", typ, s.Type.Width, s.Bits))
	}
	return goir.Literal(strconv.FormatFloat(f, 'g', -1, int(s.Type.Width)), typ)
}

func small(s spirv.ScalarType, n int) *goir.Expr { return goir.Literal(strconv.Itoa(n), scalarName(s)) }

// integerIn returns the bits of an integer literal.
func integerIn(e *goir.Expr) (bits uint64, ok bool) {
	if !e.IsLiteral() {
		return 0, false
	}
	if n, err := strconv.ParseInt(e.String(), 0, 64); err == nil {
		return uint64(n), true
	}
	bits, err := strconv.ParseUint(e.String(), 0, 64)
	return bits, err == nil
}

// convert converts a number between types as Go does.
func convert(e *goir.Expr, from, to spirv.ScalarType) *goir.Expr {
	bits, isInteger := integerIn(e)
	switch {
	case from == to:
		return e
	case from == boolean || to == boolean:
		fail("a %v stands where a %v is needed", from, to)
	case from == f16:
		return convert(goir.Call(goir.Field(goir.Typed(e), "Float32")), f32, to)
	case to == f16 && from.IsFloat():
		return goir.Generic("cpu.ToHalf", 1, e)
	case to == f16:
		return convert(convert(e, from, f32), f32, f16)
	case isInteger && from.IsInteger() && to.IsInteger():
		return literal(to.FromBits(bits))
	}
	return goir.Convert(scalarName(to), e)
}

func zero(t *goType) value {
	switch {
	case t.numeric():
		return value{t, slices.Repeat([]*goir.Expr{literal(t.scalar.FromBits(0))}, t.count())}
	case t.kind == voidKind:
		return value{typ: t}
	case t.kind == imageKind:
		return value{t, []*goir.Expr{goir.Name("(" + t.name + ")(nil)")}}
	}
	return value{t, []*goir.Expr{goir.Composite(t.name)}}
}

// aggregate builds an array or a struct from members that have its members' types.
func aggregate(t *goType, members []*goir.Expr) *goir.Expr {
	for i, e := range members {
		if t.kind == structKind {
			members[i] = goir.Keyed(t.fields[i].name, e)
		} else if t.padded {
			members[i] = goir.Composite(t.name[strings.IndexByte(t.name, ']')+1:], goir.Keyed("V", e))
		}
	}
	return goir.Composite(t.name, members...)
}

// members returns how many members an array or a struct has.
func (t *goType) members() int { return t.length + len(t.fields) }

func (t *goType) member(i int) *goType {
	if t.kind == structKind {
		return t.fields[i].typ
	}
	return t.elem
}

func (m *module) evaluate(id spirv.ID) spirv.Value {
	v, err := m.eval.Value(id)
	if err != nil {
		fail("%s", strings.TrimPrefix(err.Error(), m.spv.Name()+": "))
	}
	return v
}

func (m *module) integer(id spirv.ID) int64 {
	v := m.evaluate(id)
	if v.Type.Kind == spirv.ScalarUint {
		return int64(min(v.Bits, math.MaxInt64))
	} else if v.Type.Kind != spirv.ScalarInt {
		fail("%%%d is not an integer", id)
	}
	return v.Int()
}

// constant returns a constant's value. Arrays and structs become package variables.
func (m *module) constant(id spirv.ID) value {
	v, ok := m.constants[id]
	if ok {
		return v
	}
	room := maxConstantParts
	v = m.spell(m.evaluate(id), m.typeOf(m.spv.Def(id).Type()), &room)
	if !v.typ.numeric() {
		text := v.parts[0].String()
		if m.tables[text] == "" {
			m.tables[text] = m.scope.Claim(naming.Unexported(m.stem, "") + naming.Exported(m.name(id), "Table"))
			m.tableDecls = append(m.tableDecls, "var "+m.tables[text]+" = "+text+"\n")
		}
		v.parts = []*goir.Expr{goir.Name(m.tables[text])}
	}
	m.constants[id] = v
	return v
}

// maxConstantParts limits one constant, which nesting could otherwise make huge.
const maxConstantParts = 1 << 20

func (m *module) spell(c spirv.Value, t *goType, room *int) value {
	if *room--; *room < 0 {
		fail("a constant has more than %d parts", maxConstantParts)
	}
	v, n := value{typ: t}, m.eval.Len(c)
	switch {
	case t.kind == scalarKind && c.Type == t.scalar:
		v.parts = []*goir.Expr{literal(c.Scalar)}
	case t.kind != voidKind && c.IsNull():
		return zero(t)
	case t.kind == vectorKind && n == t.rows || t.kind == matrixKind && n == t.cols:
		for i := range n {
			v.parts = append(v.parts, m.spell(m.eval.Part(c, i), m.numericType(t.scalar, 1, t.count()/n), room).parts...)
		}
	case n > 0 && n == t.members():
		for i := range n {
			v.parts = append(v.parts, m.spell(m.eval.Part(c, i), t.member(i), room).whole())
		}
		v.parts = []*goir.Expr{aggregate(t, v.parts)}
	default:
		fail("a constant does not fit its type")
	}
	return v
}
