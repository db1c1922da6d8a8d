package shaderlink

import (
	"fmt"
	"slices"

	"github.com/sinter/sinter/internal/spv"
	"github.com/sinter/sinter/spirv"
)

// Optional is an input that has a @default, or an output that has a @semantic.
// A pipeline can do without it; see [Omit].
type Optional struct {
	// ID is the variable in the module that it was listed from.
	ID       spirv.ID
	Name     string
	IsOutput bool
	// Location is the first that it takes, and Locations how many.
	Location, Locations, Component uint32
	// Index is 1 for the second colour of dual-source blending, which shares a location with the first.
	Index uint32
	// Semantic, unless it is empty, is the name under which it is supplied.
	Semantic string
	// Default holds an input's components, column by column. Each element of an
	// array takes the same.
	Default []spirv.Scalar
}

// Optionals lists a compiled module's optional inputs and outputs, in the order
// of the source. A link keeps no notes, so ask the modules that go into it.
func Optionals(m *spirv.Module) ([]Optional, error) {
	noted, err := spv.Optionals(m)
	if err != nil || len(noted) == 0 {
		return nil, err
	}
	index := spv.NewIndex(m)
	list := make([]Optional, len(noted))
	for i, n := range noted {
		o := Optional{ID: n.ID, Name: index.Name(n.ID), IsOutput: n.IsOutput, Semantic: n.Semantic, Default: n.Default}
		o.Location, _ = index.Decoration(n.ID, spirv.DecorationLocation)
		o.Component, _ = index.Decoration(n.ID, spirv.DecorationComponent)
		o.Index, _ = index.Decoration(n.ID, spirv.DecorationIndex)
		if components := index.Components(m.Pointee(m.Def(n.ID)), 0); len(components) > 0 {
			o.Locations = slices.Max(components)/spv.ComponentsPerLocation + 1
		}
		list[i] = o
	}
	return list, nil
}

// Omit returns m without some inputs and outputs. Code that read such an input
// reads its default, and what is written to such an output goes nowhere.
//
// It finds them by location, so m may be the module that they were listed from or
// one that was linked from it. Those that m lacks are ignored. Ids keep their numbers.
func Omit(m *spirv.Module, omitted ...Optional) (*spirv.Module, error) {
	o := omitter{Editor: spv.NewEditor(m), index: spv.NewIndex(m), isPrivate: map[spirv.ID]bool{}}
	for at, in := range m.Insts(m.Section(globals)) {
		if in.Op() != spirv.OpVariable || !spv.IsStageClass(spirv.StorageClass(in[3])) {
			continue
		}
		i := slices.IndexFunc(omitted, func(optional Optional) bool { return o.isAt(in, optional) })
		if i < 0 {
			continue
		}
		if err := o.makePrivate(at, in, omitted[i]); err != nil {
			return nil, err
		}
	}
	if len(o.isPrivate) == 0 {
		return m, nil
	}
	o.editEntryPoints()
	o.editCode()
	result, err := o.Finish()
	if err != nil || !o.hasNarrowType {
		return result, err
	}
	return spv.DeclareNeeds(result)
}

// omitter turns inputs and outputs into Private variables.
type omitter struct {
	*spv.Editor
	index *spv.Index
	// isPrivate holds those variables, and the pointers into them.
	isPrivate map[spirv.ID]bool
	// hasNarrowType says that one holds numbers of under 32 bits, which need more
	// of a device in a Private variable than in an interface.
	hasNarrowType bool
}

func (o *omitter) isAt(variable spirv.Inst, optional Optional) bool {
	location, isPlaced := o.index.Decoration(variable.Result(), spirv.DecorationLocation)
	component, _ := o.index.Decoration(variable.Result(), spirv.DecorationComponent)
	index, _ := o.index.Decoration(variable.Result(), spirv.DecorationIndex)
	isOutput := spirv.StorageClass(variable[3]) == spirv.StorageClassOutput
	return isPlaced && location == optional.Location && component == optional.Component && index == optional.Index && isOutput == optional.IsOutput
}

// makePrivate declares what the variable needs in its own place, since debug
// information that refers to it may follow.
func (o *omitter) makePrivate(at int, variable spirv.Inst, optional Optional) error {
	m := o.Module
	id := variable.Result()
	typ := m.Pointee(variable)
	shape, hasShape := spv.ShapeOf(m, typ)
	if !hasShape {
		return fmt.Errorf("%s: location %d holds %s, which cannot be optional", m.Name(), optional.Location, o.index.Spell(typ))
	}
	o.hasNarrowType = o.hasNarrowType || shape.Scalar.Width < 32
	o.isPrivate[id] = true
	for at, in := range o.index.Attachments(id) {
		if in.Op() != spirv.OpName && !spv.Decorates(in, spirv.DecorationRelaxedPrecision) {
			o.Drop(at)
		}
	}
	place := o.Replace(at)
	pointer := o.NewID()
	place.Do(spirv.OpTypePointer, pointer, spirv.ID(spirv.StorageClassPrivate), typ)
	if optional.IsOutput {
		place.Define(id, spirv.OpVariable, pointer, spirv.ID(spirv.StorageClassPrivate))
		return nil
	}
	fits := len(optional.Default) == shape.Columns*shape.Rows && !slices.ContainsFunc(optional.Default, func(s spirv.Scalar) bool { return s.Type != shape.Scalar })
	if !fits {
		return fmt.Errorf("%s: the default %v does not fit %s, the input at location %d", m.Name(), optional.Default, o.index.Spell(typ), optional.Location)
	}
	value, ok := o.constant(place, typ, optional.Default)
	if !ok {
		return fmt.Errorf("%s: the input at location %d can take its default only once its length is fixed, and at most %d", m.Name(), optional.Location, spv.MaxLocations)
	}
	place.Define(id, spirv.OpVariable, pointer, spirv.ID(spirv.StorageClassPrivate), value)
	return nil
}

// constant declares a value of a type that has a shape. It fails on an array of unknown length.
func (o *omitter) constant(place spv.Cursor, typ spirv.ID, values []spirv.Scalar) (id spirv.ID, ok bool) {
	var parts []spirv.ID
	switch def := o.Module.Def(typ); def.Op() {
	case spirv.OpTypeArray:
		length := o.Module.Def(def.ID(3))
		element, ok := o.constant(place, def.ID(2), values)
		if !ok || length.Op() != spirv.OpConstant || length[3] > spv.MaxLocations {
			return 0, false
		}
		parts = slices.Repeat([]spirv.ID{element}, int(length[3]))
	case spirv.OpTypeMatrix, spirv.OpTypeVector:
		for some := range slices.Chunk(values, len(values)/int(def[3])) {
			part, _ := o.constant(place, def.ID(2), some)
			parts = append(parts, part)
		}
	default:
		return place.Value(spirv.OpConstant, typ, spv.IDs(values[0].AppendLiteral(nil))...), true
	}
	return place.Value(spirv.OpConstantComposite, typ, parts...), true
}

// editEntryPoints sees to their lists, which before 1.4 hold only inputs and outputs.
func (o *omitter) editEntryPoints() {
	m := o.Module
	if m.Version() >= spirv.Version1_4 {
		return
	}
	for at, in := range m.Insts(m.Section(spirv.SectionEntryPoints)) {
		if in.Op() == spirv.OpEntryPoint {
			o.Unlist(at, func(id uint32) bool { return o.isPrivate[spirv.ID(id)] })
		}
	}
}

func (o *omitter) editCode() {
	m := o.Module
	for _, function := range m.Functions() {
		for at, in := range m.Insts(function) {
			op := in.Op()
			switch {
			case (spv.IsAccessChain(op) || op == spirv.OpCopyObject) && o.isPrivate[in.ID(3)]:
				o.isPrivate[in.Result()] = true
				pointee := m.Def(in.Type()).ID(3)
				o.Change(at)[1] = uint32(o.Add().Pointer(spirv.StorageClassPrivate, pointee))
			case op == spirv.OpExtInst && o.isPrivate[in.ID(5)] && interpolates(m, in):
				o.Replace(at).Define(in.Result(), spirv.OpLoad, in.Type(), in.ID(5)) // a constant is the same everywhere
			}
		}
	}
}
