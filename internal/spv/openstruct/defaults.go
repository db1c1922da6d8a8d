package openstruct

import (
	"encoding/hex"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/sinter/sinter/internal/spv"
	"github.com/sinter/sinter/internal/spv/notes"
	"github.com/sinter/sinter/internal/srgb"
	"github.com/sinter/sinter/spirv"
)

// maxScalars is the most numbers that a member with a @default may hold.
const maxScalars = 1 << 14

// BadDefault is a @default that does not suit its member.
type BadDefault struct {
	Struct, Member string
	Index          int
	Err            error
}

func (e *BadDefault) Error() string {
	return fmt.Sprintf("the @default of %s.%s: %v", e.Struct, e.Member, e.Err)
}

// defaults writes the constants that a module's @default notes spell. They may go into another module.
type defaults struct {
	*Module
	// place returns where a constant of a type goes, and the type's id there.
	place  func(typ spirv.ID) (spv.Cursor, spirv.ID)
	byType map[spirv.ID]spirv.ID
	err    error
}

func (d *defaults) constant(op spirv.Op, typ spirv.ID, operands ...spirv.ID) spirv.ID {
	cursor, placed := d.place(typ)
	return cursor.Value(op, placed, operands...)
}

// parts returns the types of a composite's parts. It returns none for an array
// whose length is not fixed, or is more than a constant can list.
func (m *Module) parts(typ spirv.ID) []spirv.ID {
	const mostParts = 1<<16 - 4
	def := m.Def(typ)
	count := uint32(0)
	switch op := def.Op(); {
	case op == spirv.OpTypeStruct:
		return spv.IDs(def[2:])
	case op == spirv.OpTypeVector, op == spirv.OpTypeMatrix:
		count = def[3]
	case op == spirv.OpTypeArray && !spv.IsOpenArray(m.Module, def):
		count = m.Def(def.ID(3))[3]
	}
	if count > mostParts {
		return nil
	}
	return slices.Repeat([]spirv.ID{def.ID(2)}, int(count))
}

// ofType returns a value whose structs have their defaults, and is otherwise zero.
func (d *defaults) ofType(typ spirv.ID) spirv.ID {
	id := d.byType[typ]
	if id != 0 {
		return id
	}
	op, parts := d.Def(typ).Op(), d.parts(typ)
	scalar, isScalar := d.ScalarType(typ)
	switch {
	case isScalar:
		id, _ = d.build(typ, []spirv.Scalar{{Type: scalar}})
	case op == spirv.OpTypeStruct:
		id = d.constant(spirv.OpConstantComposite, typ, d.ofMembers(typ, nil)...)
	case len(parts) > 0:
		id = d.constant(spirv.OpConstantComposite, typ, slices.Repeat([]spirv.ID{d.ofType(parts[0])}, len(parts))...)
	case op == spirv.OpTypePointer: // a buffer reference has no null
		id = d.constant(spirv.OpUndef, typ)
	default:
		id = d.constant(spirv.OpConstantNull, typ)
	}
	if d.byType == nil {
		d.byType = map[spirv.ID]spirv.ID{}
	}
	d.byType[typ] = id
	return id
}

// written returns the @default of each of a struct's members, or "".
func (m *Module) written(structure spirv.ID) []string {
	texts := make([]string, len(m.Def(structure))-2)
	for _, n := range m.memberNotes[structure] {
		if n.Key == "@default" && n.Member < len(texts) {
			texts[n.Member] = n.Value
		}
	}
	return texts
}

// ofMembers returns the default of each member that is not skipped.
func (d *defaults) ofMembers(structure spirv.ID, skip func(member int) bool) []spirv.ID {
	types := d.parts(structure)
	values := make([]spirv.ID, len(types))
	for i, text := range d.written(structure) {
		if skip != nil && skip(i) {
			continue
		}
		scalars, err := d.parse(types[i], text)
		if err != nil && d.err == nil {
			d.err = &BadDefault{d.Index.Name(structure), d.Index.MemberName(structure, uint32(i)), i, err}
		}
		if len(scalars) == 0 {
			values[i] = d.ofType(types[i])
		} else {
			values[i], _ = d.build(types[i], scalars)
		}
	}
	return values
}

// build writes a constant from the first of some scalars, and returns the others.
func (d *defaults) build(typ spirv.ID, scalars []spirv.Scalar) (spirv.ID, []spirv.Scalar) {
	parts := d.parts(typ)
	switch {
	case len(parts) > 0:
		for i, part := range parts {
			parts[i], scalars = d.build(part, scalars)
		}
		return d.constant(spirv.OpConstantComposite, typ, parts...), scalars
	case scalars[0].Type.Kind != spirv.ScalarBool:
		return d.constant(spirv.OpConstant, typ, spv.IDs(scalars[0].AppendLiteral(nil))...), scalars[1:]
	case scalars[0].Bool():
		return d.constant(spirv.OpConstantTrue, typ), scalars[1:]
	}
	return d.constant(spirv.OpConstantFalse, typ), scalars[1:]
}

// appendScalarTypes lists the scalars of a type in order. It fails if the type holds anything else, or too many.
func (m *Module) appendScalarTypes(list []spirv.ScalarType, typ spirv.ID) (_ []spirv.ScalarType, ok bool) {
	scalar, isScalar := m.ScalarType(typ)
	if isScalar {
		return append(list, scalar), len(list) < maxScalars
	}
	for _, part := range m.parts(typ) {
		list, ok = m.appendScalarTypes(list, part)
		if !ok {
			break
		}
	}
	return list, ok
}

// parse reads a @default as a material does, and returns every scalar of the value.
func (m *Module) parse(typ spirv.ID, text string) ([]spirv.Scalar, error) {
	words := notes.Words(text)
	if len(words) == 0 {
		return nil, nil
	}
	types, ok := m.appendScalarTypes(nil, typ)
	if !ok {
		return nil, fmt.Errorf("only a fixed count of numbers, up to %d, can have one", maxScalars)
	}
	element := m.Def(typ)
	for element.Op() == spirv.OpTypeArray {
		element = m.Def(element.ID(2))
	}
	if len(words) != len(types) {
		inElement, _ := m.appendScalarTypes(nil, element.Result())
		spread := spreadWords(element, len(inElement), words)
		if len(spread) != len(inElement) {
			return nil, fmt.Errorf("it has %d values, and %s takes %d", len(words), m.Index.Spell(typ), len(types))
		}
		words = slices.Repeat(spread, len(types)/len(spread))
	}
	scalars := make([]spirv.Scalar, len(types))
	for i, word := range words {
		var err error
		scalars[i], err = types[i].Parse(word)
		if err != nil {
			return nil, err
		}
	}
	return scalars, nil
}

// spreadWords turns a single word into one for each of a type's scalars: it is
// a colour, a matrix's diagonal, or the value of them all.
func spreadWords(typ spirv.Inst, count int, words []string) []string {
	if len(words) != 1 {
		return words
	}
	digits, isColor := strings.CutPrefix(words[0], "#")
	channels, err := hex.DecodeString(digits)
	switch {
	case isColor && err == nil && count >= 3 && count <= 4 && len(channels) >= 3 && len(channels) <= count:
		words = nil
		for i, channel := range append(channels, 0xff)[:count] {
			value := float64(channel) / 0xff
			if i < 3 {
				value = srgb.Linear(value)
			}
			words = append(words, strconv.FormatFloat(value, 'g', -1, 64))
		}
		return words
	case typ.Op() == spirv.OpTypeMatrix:
		columns := int(typ[3])
		rows := count / columns
		spread := slices.Repeat([]string{"0"}, count)
		for i := range min(rows, columns) {
			spread[i*rows+i] = words[0]
		}
		return spread
	}
	return slices.Repeat(words, count)
}

// StartAtDefaults gives an initial value to each variable that holds an open
// struct and may be filled member by member. Its error may be a [BadDefault].
func StartAtDefaults(original *spirv.Module) (*spirv.Module, error) {
	m, err := Read(original)
	if err != nil {
		return nil, err
	}
	err = m.checkDefaults()
	if err != nil {
		return nil, err
	}
	e := spv.NewEditor(m.Module)
	d := defaults{Module: m, place: func(typ spirv.ID) (spv.Cursor, spirv.ID) { return e.After(m.Offset(typ)), typ }}
	holds := holders(m.Module, m.isOpen)
	isBare := func(in spirv.Inst) bool { return in.Op() == spirv.OpVariable && len(in) == 4 && holds[m.Pointee(in)] }
	start := func(variable spirv.ID) {
		in := m.Def(variable)
		value := d.ofType(m.Pointee(in))
		e.Replace(m.Offset(variable)).Emit(spirv.OpVariable, in[1], in[2], in[3], uint32(value))
	}
	for _, in := range m.Insts(m.Section(spirv.SectionGlobals)) {
		if isBare(in) && spirv.StorageClass(in[3]) == spirv.StorageClassPrivate && !m.Index.Has(in.Result(), spirv.DecorationLinkageAttributes) {
			start(in.Result())
			m.addNote(e, notes.Note{Target: in.Result(), Member: -1, Key: notes.StartsAtDefaults})
		}
	}
	for _, function := range m.Functions() {
		for _, variable := range m.filledInParts(function, isBare) {
			start(variable)
		}
	}
	if d.err != nil {
		return nil, d.err
	}
	return e.Finish()
}

// checkDefaults finds a bad default even where nothing needs it yet, since another module may.
func (m *Module) checkDefaults() error {
	for _, in := range m.Insts(m.Section(spirv.SectionGlobals)) {
		id := in.Result()
		if in.Op() != spirv.OpTypeStruct || len(m.memberNotes[id]) == 0 || HasLayout(m.Index, id) {
			continue
		}
		for i, text := range m.written(id) {
			_, err := m.parse(in.ID(2+i), text)
			if err != nil {
				return &BadDefault{m.Index.Name(id), m.Index.MemberName(id, uint32(i)), i, err}
			}
		}
	}
	return nil
}

// addNote also declares what notes need, in a module that may have had none.
func (m *Module) addNote(e *spv.Editor, n notes.Note) {
	if m.Version() < spirv.Version1_6 {
		e.Add().Extension("SPV_KHR_non_semantic_info")
	}
	spv.AddNote(e.Add(), n)
}

// filledInParts returns the chosen locals of a function, less those that are
// plainly stored whole before any other use, as the copies of arguments are.
func (m *Module) filledInParts(function spirv.Span, isChosen func(spirv.Inst) bool) (variables []spirv.ID) {
	const entry, unstored, listed = 1, 0, -1
	storedIn := map[spirv.ID]int{} // the block, counting from the entry
	block := 0
	for at, in := range m.Insts(function) {
		switch op := in.Op(); {
		case op == spirv.OpLabel:
			block++
		case isChosen(in):
			storedIn[in.Result()] = unstored
		case op != spirv.OpExtInst && len(storedIn) > 0: // debug information uses nothing
			for i := range m.IDs(spv.SpanOf(at, in)) {
				id := in.ID(i - at)
				switch state, isLocal := storedIn[id]; {
				case !isLocal, state == listed, state == entry, state == block:
				case op == spirv.OpStore && i == at+1:
					storedIn[id] = block
				default:
					storedIn[id] = listed
					variables = append(variables, id)
				}
			}
		}
	}
	return variables
}
