package tabulate

import (
	"errors"
	"fmt"

	"github.com/sinter/sinter/internal/spv"
	"github.com/sinter/sinter/shaderlink"
	"github.com/sinter/sinter/spirv"
)

// findRow writes the code that gets the row's number, and hands it on if the plan says so.
func (r *rewriter) findRow(c spv.Cursor) (spirv.ID, error) {
	m := r.Module
	isFragment := spirv.ExecutionModel(m.At(r.entryPoint)[1]) == spirv.ExecutionModelFragment
	if r.Row == 0 && !isFragment {
		return 0, ErrNoRow
	}
	if (r.Row == 0 || r.HandsOnRow) && r.usesRowLocation() {
		return 0, fmt.Errorf("location %d is taken, and the row needs it", r.RowLocation)
	}
	if r.Row == 0 {
		input := r.rowVariable(spirv.StorageClassInput)
		r.b.Decorate(input, spirv.DecorationFlat)
		return c.Value(spirv.OpLoad, r.uint, input), nil
	}
	if m.Def(r.Row).Type() != r.uint {
		return 0, errors.New("the function that gives the row must return a uint")
	}
	for at := range spv.CallTree(m, r.Row) {
		if firstIn(m, at, r.gone) != 0 {
			return 0, errors.New("the function that gives the row reads a parameter, which is in that row")
		}
	}
	row := c.Value(spirv.OpFunctionCall, r.uint, r.Row)
	if r.HandsOnRow {
		c.Do(spirv.OpStore, r.rowVariable(spirv.StorageClassOutput), row)
	}
	return row, nil
}

// usesRowLocation reports whether a library or a layer passes something of its own there.
func (r *rewriter) usesRowLocation() bool {
	class := spirv.StorageClassInput
	if r.HandsOnRow {
		class = spirv.StorageClassOutput
	}
	for id, location := range spv.Decorated(r.Module, spirv.DecorationLocation) {
		if location[0] == r.RowLocation && spirv.StorageClass(r.Module.Def(id).Word(3)) == class {
			return true
		}
	}
	return false
}

func (r *rewriter) rowVariable(class spirv.StorageClass) spirv.ID {
	id := r.variable(class, r.uint, 0, "sinterRow")
	r.b.Decorate(id, spirv.DecorationLocation, r.RowLocation)
	return id
}

// openRow declares the table, and looks a row up in its directory.
func (r *rewriter) openRow(c spv.Cursor, row spirv.ID) {
	r.table = r.declareTable()
	r.bind(r.table, shaderlink.Slot{Set: r.Set, Binding: BufferBinding})
	r.values = r.variable(spirv.StorageClassPrivate, r.uint, 0, "sinterValues")
	r.look = r.variable(spirv.StorageClassPrivate, r.uint, 0, "sinterLook")
	r.entry = r.variable(spirv.StorageClassPrivate, r.uint, r.b.ConstUint(0), "sinterEntry")

	directory := r.word(c, r.b.ConstUint(DirectoryWord))
	start := r.sum(c, directory, c.Value(spirv.OpIMul, r.uint, row, r.b.ConstUint(RowWords)))
	c.Do(spirv.OpStore, r.values, r.word(c, start))
	c.Do(spirv.OpStore, r.look, r.word(c, r.plus(c, start, 1)))
}

func (r *rewriter) load(c spv.Cursor, pointer spirv.ID) spirv.ID {
	return c.Value(spirv.OpLoad, r.uint, pointer)
}

func (r *rewriter) sum(c spv.Cursor, a, b spirv.ID) spirv.ID {
	return c.Value(spirv.OpIAdd, r.uint, a, b)
}

// plus adds a number, which may be negative.
func (r *rewriter) plus(c spv.Cursor, offset spirv.ID, n int) spirv.ID {
	if n == 0 {
		return offset
	}
	return r.sum(c, offset, r.b.ConstUint(uint32(n)))
}

// wordOf returns the offset of a place's word.
func (r *rewriter) wordOf(c spv.Cursor, place Place) spirv.ID {
	from := r.look
	if place.InEntry {
		from = r.entry
	}
	return r.plus(c, r.load(c, from), place.Word)
}

// narrowed returns an index as an integer of 32 bits.
func (r *rewriter) narrowed(c spv.Cursor, index spirv.ID) spirv.ID {
	if spv.TypeOf(r.Module, index).Word(2) == 32 {
		return index
	}
	return c.Value(spirv.OpSConvert, r.uint, index)
}
