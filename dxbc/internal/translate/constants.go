package translate

import (
	"sort"

	"github.com/sinter/sinter/dxbc/internal/tokens"
	"github.com/sinter/sinter/spirv"
)

// getConstants reads a register of a constant buffer. What is out of range reads as zeros.
func (t *Translator) getConstants(o *tokens.Operand, mask uint8) (lanes [4]lane) {
	h := t.handleOf(o, tokens.ConstantBuffer)
	subscript := uint8(1)
	if t.hasRanges() {
		subscript = 2
	}
	index := t.subscript(o, subscript)
	members := h.constants.members
	var path [8]spirv.ID
	switch {
	case index.isConstant():
		t.loadMembers(h, members, path[:0], index.bits(), mask, &lanes)
		return lanes
	case len(members) == 1 && !members[0].layout.isVector() && members[0].layout.isPlain() && members[0].offset == 0:
		number := t.scalar(uints, index)
		isInside := t.is(number, spirv.OpULessThan, members[0].layout.registers())
		t.loadVariable(h, members[0].layout, append(path[:0], t.b.ConstUint(0)), t.orZero(isInside, number), &lanes)
		return t.orZero(isInside, t.join(floats, lanes[:])).lanes()
	}
	arguments := append(path[:0], t.readerOf(h), t.scalar(uints, index).id)
	if h.index != 0 {
		arguments = append(arguments, h.index)
	}
	return t.op(spirv.OpFunctionCall, floats, 4, arguments...).lanes()
}

// isPlain reports a layout with no struct in it, so that any register of it is found without a branch.
func (l *layout) isPlain() bool { return l.members == nil && (l.element == nil || l.element.isPlain()) }

// loadMembers loads the lanes of a mask from one register of a struct, which a path leads to.
func (t *Translator) loadMembers(h handle, members []member, path []spirv.ID, register uint32, mask uint8, lanes *[4]lane) {
	if register >= maxConstants {
		return
	}
	start := register * registerBytes
	first := sort.Search(len(members), func(i int) bool { return members[i].end() > start })
	for i := first; i < len(members) && members[i].offset < start+registerBytes; i++ {
		m := &members[i]
		if !m.layout.isVector() {
			t.loadFixed(h, m.layout, append(path, t.b.ConstUint(uint32(i))), register-m.offset/registerBytes, mask, lanes)
			continue
		}
		component := m.offset % registerBytes / 4
		if firstOf(m.layout.width)<<component&mask != 0 {
			t.loadVector(h, m.layout, append(path, t.b.ConstUint(uint32(i))), lanes[component:])
		}
	}
}

func (t *Translator) loadFixed(h handle, l *layout, path []spirv.ID, register uint32, mask uint8, lanes *[4]lane) {
	switch {
	case l.element != nil:
		stride := l.element.registers()
		t.loadFixed(h, l.element, append(path, t.b.ConstUint(register/stride)), register%stride, mask, lanes)
	case l.members != nil:
		t.loadMembers(h, l.members, path, register, mask, lanes)
	default:
		t.loadNumbers(h, l, path, t.b.ConstUint(register), lanes)
	}
}

// loadNumbers loads a vector, or one register of a matrix.
func (t *Translator) loadNumbers(h handle, l *layout, path []spirv.ID, register spirv.ID, lanes *[4]lane) {
	switch {
	case l.columns == 0:
		t.loadVector(h, l, path, lanes[:])
	case !l.isRowMajor:
		t.loadVector(h, l, append(path, register), lanes[:])
	default:
		for column := range l.columns {
			pointer := t.inside(h, t.typeOf(floats, 1), append(path, t.b.ConstUint(uint32(column)), register)...)
			lanes[column] = t.op(spirv.OpLoad, floats, 1, pointer).lane(0)
		}
	}
}

func (t *Translator) loadVector(h handle, l *layout, path []spirv.ID, lanes []lane) {
	v := t.op(spirv.OpLoad, l.kind, l.width, t.inside(h, t.typeOf(l.kind, l.width), path...))
	for i := range l.width {
		lanes[i] = v.lane(i)
	}
}

// loadVariable loads a register, which is in range, of a plain layout.
func (t *Translator) loadVariable(h handle, l *layout, path []spirv.ID, register value, lanes *[4]lane) {
	for ; l.element != nil; l = l.element {
		path, register = t.intoElement(l, path, register)
	}
	t.loadNumbers(h, l, path, register.id, lanes)
}

// intoElement leads a path into the element of an array that has a register, and
// returns the register's number in it.
func (t *Translator) intoElement(array *layout, path []spirv.ID, register value) ([]spirv.ID, value) {
	stride := array.element.registers()
	if stride == 1 {
		return append(path, register.id), t.uint(0)
	}
	return append(path, t.with(spirv.OpUDiv, register, stride).id), t.with(spirv.OpUMod, register, stride)
}

// readerOf returns the function that reads any register of a buffer. Games index
// past the end of one array into the members after it.
func (t *Translator) readerOf(h handle) spirv.ID {
	reader := &h.constants.readers[0]
	if h.scatters {
		reader = &h.constants.readers[1]
	}
	if *reader != 0 {
		return *reader
	}
	parameters := []spirv.ID{t.typeOf(uints, 1)}
	if h.index != 0 {
		parameters = append(parameters, t.typeOf(uints, 1))
	}
	caller := t.f
	t.f = t.b.Function(t.typeOf(floats, 4), parameters...)
	*reader = t.f.ID
	if h.index != 0 {
		h.index = t.f.Params[1]
	}
	t.returnMember(h, h.constants.members, nil, value{t.f.Params[0], uints, 1})
	t.f = caller
	return *reader
}

func (t *Translator) returnLanes(lanes *[4]lane) {
	t.f.Do(spirv.OpReturnValue, t.join(floats, lanes[:]).id)
}

// returnMember writes code that returns a register of a struct.
func (t *Translator) returnMember(h handle, members []member, path []spirv.ID, register value) {
	var cases []spirv.Case
	for i := range members {
		m := &members[i]
		first := m.offset / registerBytes
		if m.layout.isVector() {
			if len(cases) == 0 || cases[len(cases)-1].Value != first {
				cases = append(cases, spirv.Case{Value: first, Label: t.b.NewID()})
			}
			continue
		}
		l, inner := m.layout, append(path, t.b.ConstUint(uint32(i)))
		relative := t.with(spirv.OpISub, register, first)
		isInside := t.f.If(t.is(relative, spirv.OpULessThan, l.registers()).id)
		for ; l.element != nil; l = l.element {
			inner, relative = t.intoElement(l, inner, relative)
		}
		if l.members != nil {
			t.returnMember(h, l.members, inner, relative)
		} else {
			var lanes [4]lane
			t.loadNumbers(h, l, inner, relative.id, &lanes)
			t.returnLanes(&lanes)
		}
		t.f.EndIf(isInside)
	}
	if len(cases) > 0 {
		none := t.b.NewID()
		t.f.Switch(register.id, none, none, cases...)
		for _, c := range cases {
			t.f.Block(c.Label)
			var lanes [4]lane
			t.loadMembers(h, members, path, c.Value, 0xf, &lanes)
			t.returnLanes(&lanes)
		}
		t.f.Block(none)
	}
	t.returnLanes(&[4]lane{})
}
