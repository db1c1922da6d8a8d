package declare

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sinter/sinter/internal/spv"
	"github.com/sinter/sinter/internal/spv/notes"
	"github.com/sinter/sinter/materialsystem/internal/fault"
	"github.com/sinter/sinter/reflect"
	"github.com/sinter/sinter/spirv"
)

// isGlobal asks for the compiler's word, since the first release stored @global as an editor's own annotation.
func (r remarks) isGlobal() bool { return r.isSet("@global") && r.has(notes.Checked) }

// markGlobal gives a resource's parameter its @global, if it has one.
func (d *declarer) markGlobal(p *Param, res *Resource, r remarks) {
	if !r.isGlobal() {
		return
	}
	switch {
	case res.Descriptor == reflect.StorageBuffer:
		d.Addf(d.placeOf(r), "%s: @global is for a member of a uniform block or a texture, not for a buffer", p.Name)
	case r.has("@factor"):
		d.Addf(d.placeOf(r), "%s: a @factor follows each instance's texture, so it cannot be @global", p.Name)
	default:
		p.IsGlobal = true
		res.DeclaresGlobals = true
	}
}

// Declaration spells all that two declarations of one global must agree on.
func (p *Param) Declaration() string {
	text := p.Slot.Meaning()
	if p.Kind != UniformParam && p.Count != 1 {
		text = fmt.Sprintf("[%d] of %s", p.Count, text)
	}
	if p.Default != nil {
		text += fmt.Sprint(" @default ", p.Default)
	}
	if p.Opacity {
		text += " @opacity"
	}
	for _, s := range p.Settings {
		text += fmt.Sprint(" @", s.Key, " ", s.Value)
	}
	return text
}

// Disagreement returns the error for two declarations of one global that differ.
func Disagreement(name, source, declaration, otherSource, otherDeclaration string) error {
	return fault.PlaceOf(source, source).Errorf("the global %s is `%.300s` here, but `%.300s` at %s; declare it alike in both, best in one header",
		name, declaration, otherDeclaration, otherSource)
}

// blockMember is a member of a block variable or, in SPIR-V's decorations, of its type.
type blockMember struct {
	block  spirv.ID
	member uint32
}

// globalUniform is a member of one of the module's own blocks that is marked @global.
type globalUniform struct {
	Param
	from   *Resource
	member int
}

// GatherGlobals returns m with its global uniforms in a block of their own, and
// changes the offer, which must be m's, to match. Ids stay as they are.
//
// The block is laid out by the globals' names alone. So all the modules that
// declare the same globals can read one buffer, whatever else their blocks hold.
func (o *Offer) GatherGlobals(m *spirv.Module) (*spirv.Module, error) {
	globals := o.globalUniforms()
	if len(globals) == 0 {
		return m, nil
	}
	g := gathering{edit: spv.NewEditor(m), moved: map[blockMember]int{}}
	g.block = Resource{At: globals[0].from.At, HoldsGlobals: true}
	for _, global := range globals {
		if err := g.add(global); err != nil {
			return nil, err
		}
	}
	g.declareBlock()
	if err := g.redirect(o); err != nil {
		return nil, err
	}
	for i := range o.Resources {
		r := &o.Resources[i]
		if r.Descriptor != reflect.UniformBuffer || !r.DeclaresGlobals {
			continue
		}
		r.Params = slices.DeleteFunc(r.Params, func(p Param) bool { return p.IsGlobal })
		if len(r.Params) == 0 {
			r.Unfit = errors.New("it holds only globals") // no code uses it any more
		}
	}
	id := g.block.ID
	o.Globals[id] = &Global{ID: id, Name: g.block.Label(), At: g.block.At, Resource: len(o.Resources), Varying: -1}
	o.Resources = append(o.Resources, g.block)
	return g.edit.Finish()
}

// globalUniforms returns them in the order of their names.
func (o *Offer) globalUniforms() (globals []globalUniform) {
	for i := range o.Resources {
		r := &o.Resources[i]
		for member, p := range r.Params {
			if p.IsGlobal && p.Kind == UniformParam {
				globals = append(globals, globalUniform{p, r, member})
			}
		}
	}
	slices.SortStableFunc(globals, func(a, b globalUniform) int { return strings.Compare(a.Name, b.Name) })
	return globals
}

// gathering is the making of one module's block of globals.
type gathering struct {
	edit  *spv.Editor
	block Resource
	// members and types are those of the new block.
	members []reflect.Member
	types   []uint32
	// moved holds the position in the new block of each member of an old variable.
	moved map[blockMember]int
}

func (g *gathering) add(global globalUniform) error {
	member := global.from.Type.Members[global.member]
	typ := uint32(g.edit.Module.Def(global.from.Type.ID).ID(2 + global.member))
	old := blockMember{global.from.ID, uint32(global.member)}
	if last := len(g.members) - 1; last >= 0 && g.members[last].Name == member.Name {
		first := &g.block.Params[last]
		if first.Declaration() != global.Declaration() {
			return Disagreement(global.Name, global.Source, global.Declaration(), first.Source, first.Declaration())
		}
		if g.types[last] != typ {
			return fault.PlaceOf(global.Source, global.Source).Errorf("the global %s is also declared at %s, in a block with another layout; remove one", global.Name, first.Source)
		}
		g.moved[old] = last
		return nil
	}
	alignment := BlockAlignment
	if global.Slot.HasWideScalars() {
		alignment *= 2
	}
	g.pad(alignment)
	p := global.Param
	p.Offset = len(g.block.Defaults)
	p.Slot.Offset = p.Offset
	g.block.Defaults = append(g.block.Defaults, global.from.Defaults[global.Offset:][:global.Size]...)
	// An array or a matrix owns the padding after its last element.
	g.pad(BlockAlignment)
	g.padTo(p.Offset + int(member.Type.Stride)*int(member.Type.Len))
	g.pad(alignment)
	member.Offset = uint32(p.Offset)
	g.moved[old] = len(g.members)
	g.members = append(g.members, member)
	g.types = append(g.types, typ)
	g.block.Params = append(g.block.Params, p)
	return nil
}

func (g *gathering) pad(alignment int) {
	g.padTo((len(g.block.Defaults) + alignment - 1) / alignment * alignment)
}

func (g *gathering) padTo(size int) {
	g.block.Defaults = append(g.block.Defaults, make([]byte, max(size-len(g.block.Defaults), 0))...)
}

// declareBlock adds the type and the variable. The link gives it its real set and binding.
func (g *gathering) declareBlock() {
	b := g.edit.Add()
	block, pointer, variable := b.NewID(), b.NewID(), b.NewID()
	const uniform = uint32(spirv.StorageClassUniform)
	b.Emit(spirv.SectionGlobals, spirv.OpTypeStruct, append([]uint32{uint32(block)}, g.types...)...)
	b.Emit(spirv.SectionGlobals, spirv.OpTypePointer, uint32(pointer), uniform, uint32(block))
	b.Emit(spirv.SectionGlobals, spirv.OpVariable, uint32(pointer), uint32(variable), uniform)
	b.Name(block, "Globals")
	b.Name(variable, "globals")
	b.Decorate(block, spirv.DecorationBlock)
	b.Decorate(variable, spirv.DecorationDescriptorSet, 0)
	b.Decorate(variable, spirv.DecorationBinding, 0)
	for i, member := range g.members {
		b.MemberName(block, i, member.Name)
		b.MemberDecorate(block, i, spirv.DecorationOffset, member.Offset)
		if member.MatrixStride == 0 {
			continue
		}
		order := spirv.DecorationColMajor
		if member.RowMajor {
			order = spirv.DecorationRowMajor
		}
		b.MemberDecorate(block, i, order)
		b.MemberDecorate(block, i, spirv.DecorationMatrixStride, member.MatrixStride)
	}
	typ := &reflect.Type{ID: block, Kind: reflect.KindStruct, Name: "Globals", Members: g.members, Size: uint64(len(g.block.Defaults))}
	g.block.Resource = &reflect.Resource{ID: variable, Name: "globals", Type: typ, Descriptor: reflect.UniformBuffer, Count: 1, Access: reflect.Read}
}

// redirect points each access to a global at the new block.
func (g *gathering) redirect(o *Offer) error {
	m, b := g.edit.Module, g.edit.Add()
	declaring := map[spirv.ID]*Resource{}
	for old := range g.moved {
		declaring[old.block] = &o.Resources[o.Globals[old.block].Resource]
	}
	for at, in := range m.Insts(m.Section(spirv.SectionFunctions)) {
		switch in.Op() {
		case spirv.OpAccessChain, spirv.OpInBoundsAccessChain, spirv.OpLoad, spirv.OpCopyObject:
		default:
			continue
		}
		r := declaring[in.ID(3)]
		if r == nil {
			continue
		}
		if in.Op() == spirv.OpLoad || len(in) < 5 || m.Def(in.ID(4)).Op() != spirv.OpConstant {
			return r.At.Errorf("%s has a @global, so it must be read member by member, not as a whole", r.Label())
		}
		position, isGlobal := g.moved[blockMember{r.ID, m.Def(in.ID(4)).Word(3)}]
		if !isGlobal {
			continue
		}
		index := b.ConstInt(int32(position))
		chain := g.edit.Change(at)
		chain[3] = uint32(g.block.ID)
		chain[4] = uint32(index)
	}
	return nil
}
