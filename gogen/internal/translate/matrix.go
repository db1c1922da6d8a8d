package translate

import (
	"math/bits"
	"slices"

	"github.com/sinter/sinter/gogen/internal/goir"
	"github.com/sinter/sinter/spirv"
)

// algebra does linear algebra on components of one floating-point type.
type algebra struct {
	*body
	s spirv.ScalarType
}

// algebraOf works in the type of the operand at a word.
func (b *body) algebraOf(in spirv.Inst, word int) algebra {
	s := asFirst.of(b.numeric(in, word).typ.scalar, f32)
	if !s.IsFloat() {
		fail("an operand of %v is not floating point", in.Op())
	}
	return algebra{b, s}
}

func (a algebra) op(op string, x ...*goir.Expr) *goir.Expr { return operate(op, a.s, x...) }

func (a algebra) once(e *goir.Expr) *goir.Expr { return a.temporary(scalarName(a.s), e) }

// across applies an operator to each component of x, and of y or a scalar.
func (a algebra) across(op string, x []*goir.Expr, y ...*goir.Expr) []*goir.Expr {
	return each(len(x), func(x ...*goir.Expr) *goir.Expr { return a.once(a.op(op, x...)) }, x, y)
}

func (a algebra) dot(x, y []*goir.Expr) *goir.Expr {
	return fold("+", each(len(x), func(x ...*goir.Expr) *goir.Expr { return a.op("*", x...) }, x, y))
}

func (a algebra) length(x []*goir.Expr) *goir.Expr { return a.op("cpu.Sqrt", a.dot(x, x)) }

func transpose(m []*goir.Expr, rows int) []*goir.Expr {
	cols, t := len(m)/rows, make([]*goir.Expr, len(m))
	for i, e := range m {
		t[i%rows*cols+i/rows] = e
	}
	return t
}

// product multiplies matrices, where x has inner columns and y inner rows.
func (a algebra) product(x, y []*goir.Expr, inner int) (result []*goir.Expr) {
	if len(x)%inner != 0 || len(y)%inner != 0 {
		fail("operands differ in size")
	}
	rows := transpose(x, len(x)/inner)
	for column := range slices.Chunk(y, inner) {
		for row := range slices.Chunk(rows, inner) {
			result = append(result, a.dot(row, column))
		}
	}
	return result
}

func (b *body) matrixInstruction(in spirv.Inst) bool {
	switch op := in.Op(); op {
	case spirv.OpTranspose:
		v := b.numeric(in, 3)
		b.define(in, v.typ.scalar, transpose(v.parts, v.typ.rows)...)
	case spirv.OpDot, spirv.OpVectorTimesMatrix, spirv.OpMatrixTimesVector, spirv.OpMatrixTimesMatrix, spirv.OpOuterProduct:
		a, inner := b.algebraOf(in, 3), b.numeric(in, 4).typ.rows
		if op == spirv.OpOuterProduct {
			inner = 1
		}
		b.define(in, a.s, a.product(b.operand(in, 3, a.s), b.operand(in, 4, a.s), inner)...)
	default:
		return false
	}
	return true
}

// minors computes the determinants of a square matrix's submatrices, each once.
type minors struct {
	algebra
	m     []*goir.Expr
	n     int
	known map[[2]uint]*goir.Expr
}

func (a algebra) minorsOf(in spirv.Inst, word int) minors {
	t := a.numeric(in, word).typ
	if t.cols != t.rows || t.cols < 2 {
		fail("a matrix is not square")
	}
	return minors{a, a.operand(in, word, a.s), t.cols, map[[2]uint]*goir.Expr{}}
}

// without expands along the first column that is left when some columns and
// rows, given as bit sets, are struck out.
func (m minors) without(cols, rows uint) *goir.Expr {
	if e := m.known[[2]uint{cols, rows}]; e != nil {
		return e
	}
	col := bits.TrailingZeros(^cols)
	var sum *goir.Expr
	for row, terms := 0, 0; row < m.n; row++ {
		if rows>>row&1 != 0 {
			continue
		}
		term := m.m[col*m.n+row]
		if bits.OnesCount(cols) < m.n-1 {
			term = m.op("*", term, m.without(cols|1<<col, rows|1<<row))
		}
		if terms > 0 {
			term = m.op([]string{"+", "-"}[terms%2], sum, term)
		}
		sum, terms = term, terms+1
	}
	m.known[[2]uint{cols, rows}] = m.once(sum)
	return m.known[[2]uint{cols, rows}]
}

func (m minors) inverse() []*goir.Expr {
	determinant, result := m.without(0, 0), make([]*goir.Expr, len(m.m))
	for i := range result {
		col, row := i/m.n, i%m.n
		if result[i] = m.op("/", m.without(1<<row, 1<<col), determinant); (col+row)%2 == 1 {
			result[i] = m.op("-", result[i])
		}
	}
	return result
}
