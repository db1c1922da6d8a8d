package material

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/zeebo/xxh3"

	"github.com/sinter/sinter/materialsystem/internal/inputflow"
	"github.com/sinter/sinter/reflect"
	"github.com/sinter/sinter/shaderlink"
	"github.com/sinter/sinter/spirv"
)

// A stage is first linked as if none of its main module's optional inputs were
// there. Only if one then turns out to matter is it linked again, so a material
// that uses none pays for none, in the link or on the device.

// optionals is a module's optional inputs and outputs.
type optionals struct {
	list []shaderlink.Optional
	// omitted are those that this variant of the module goes without.
	omitted inputflow.Set
	// variants holds a *shader for each inputflow.Set that has been omitted.
	variants *sync.Map
}

// omittable returns those that a main module can go without. Any past that many are always linked in.
func (o *optionals) omittable() []shaderlink.Optional {
	return o.list[:min(len(o.list), inputflow.MaxVariables)]
}

func (o *optionals) where(test func(shaderlink.Optional) bool) (found inputflow.Set) {
	for i, optional := range o.omittable() {
		if test(optional) {
			found |= 1 << i
		}
	}
	return found
}

func (o *optionals) in(set inputflow.Set) (list []shaderlink.Optional) {
	for i, optional := range o.omittable() {
		if set>>i&1 != 0 {
			list = append(list, optional)
		}
	}
	return list
}

// offers reports whether an input's semantic, if it has one, is that of the output at its location.
func (o *optionals) offers(input shaderlink.Optional) bool {
	return input.Semantic == "" || slices.ContainsFunc(o.list, func(output shaderlink.Optional) bool {
		return output.IsOutput && output.Location == input.Location && strings.EqualFold(output.Semantic, input.Semantic)
	})
}

// without returns the variant of a main module that lacks some inputs and outputs.
func (s *shader) without(omitted inputflow.Set) (*shader, error) {
	if omitted == 0 {
		return s, nil
	}
	if made, ok := s.optionals.variants.Load(omitted); ok {
		return made.(*shader), nil
	}
	m, err := shaderlink.Omit(s.unit.Module(), s.optionals.in(omitted)...)
	if err != nil {
		return nil, err
	}
	variant := *s
	variant.optionals.omitted = omitted
	variant.version = xxh3.Hash128(appendNumbers(appendTexts(slices.Clone(s.version[:]), "without"), uint64(omitted))).Bytes()
	variant.unit, err = shaderlink.Prepare(m)
	if err != nil {
		return nil, err
	}
	made, _ := s.optionals.variants.LoadOrStore(omitted, &variant)
	return made.(*shader), nil
}

// forPass returns a builder in which a pass may choose its main modules' variants,
// move the varyings and hand on a row, without touching the other passes.
func (b *programBuilder) forPass(p *linkedPass) *programBuilder {
	own := *b
	if slices.ContainsFunc(p.stages, func(s templateStage) bool { return b.parts[s.main].optionals.list != nil }) {
		own.parts = slices.Clone(b.parts)
	}
	return &own
}

// linkLeanly calls link for the stage at an index, whose main module it leaves with
// only the optional inputs that matter and the optional outputs that are read. The
// later stages have been linked.
func (b *programBuilder) linkLeanly(p *linkedPass, index int, link func() error) error {
	main := &b.parts[p.stages[index].main]
	whole := main.shader
	if whole.optionals.list == nil {
		return link()
	}
	unread := whole.optionals.where(func(o shaderlink.Optional) bool { return o.IsOutput && !p.needsOutput(index, o) })
	inputs := whole.optionals.where(func(o shaderlink.Optional) bool { return !o.IsOutput })
	linkWithout := func(omitted inputflow.Set) error {
		variant, err := whole.without(omitted)
		if err != nil {
			return err
		}
		main.shader = variant
		return link()
	}
	if err := linkWithout(unread | inputs); err != nil {
		return err
	}
	wanted := p.linked[index].missed
	if index > 0 {
		wanted &= whole.optionals.where(b.parts[p.stages[index-1].main].optionals.offers)
	}
	if wanted == 0 {
		return nil
	}
	if p.stages[index].stage == reflect.StageFragment {
		b.placeVaryings(whole.optionals.in(wanted))
	}
	return linkWithout(unread | inputs&^wanted)
}

// needsOutput reports whether the stage at an index must keep an optional output.
func (p *linkedPass) needsOutput(index int, output shaderlink.Optional) bool {
	const feedsOnlyTheNext = reflect.StageVertex | reflect.StageTessellationEvaluation | reflect.StageGeometry
	switch {
	case p.stages[index].stage&feedsOnlyTheNext == 0:
		return true
	case index == len(p.stages)-1:
		return false
	}
	next := p.linked[index+1].Stage
	isVarying := func(v variable) bool {
		first := v.part.locations[v.Varying]
		return meets(first, v.part.Reflection.Type(v.ID).Locations(), output)
	}
	return next == nil || overlaps(next.Entry.Inputs, output) && !slices.ContainsFunc(p.varyings, isVarying)
}

// meets reports whether a run of locations has any of an optional's.
func meets(first, count uint32, o shaderlink.Optional) bool {
	return count > 0 && first < o.Location+o.Locations && o.Location < first+count
}

// overlaps reports whether any variable that is in use has one of an optional's locations.
func overlaps(variables []reflect.Variable, o shaderlink.Optional) bool {
	return slices.ContainsFunc(variables, func(v reflect.Variable) bool {
		if len(v.Members) > 0 && v.Type.Kind == reflect.KindStruct {
			return overlaps(v.Members, o)
		}
		return v.Used && meets(v.Location, v.Locations, o)
	})
}

// placeVaryings gives the varyings locations, around those of some optional inputs.
func (b *programBuilder) placeVaryings(taken []shaderlink.Optional) {
	slices.SortFunc(taken, func(x, y shaderlink.Optional) int { return cmp.Compare(x.Location, y.Location) })
	location := b.firstVarying
	for i := range b.parts {
		p := &b.parts[i]
		p.locations = nil
		for _, g := range p.Varyings {
			size := p.Reflection.Type(g.ID).Locations() * uint32(max(p.occurrences, 1))
			for _, o := range taken {
				if meets(location, size, o) {
					location = o.Location + o.Locations
				}
			}
			p.locations = append(p.locations, location)
			location += size
		}
	}
}

// accountForOptionals records the optional inputs that the stage has, and which of
// those that its main module went without would have mattered.
func (s *Stage) accountForOptionals(parts []*placedPart) {
	var omitted [inputflow.MaxVariables]spirv.ID
	var required []spirv.ID
	for _, use := range s.live {
		p := parts[use.part]
		if !p.Globals[use.id].IsInput {
			continue
		}
		i := slices.IndexFunc(p.optionals.list, func(o shaderlink.Optional) bool { return o.ID == use.id })
		switch {
		case i < 0:
			required = append(required, use.linked)
		case p.optionals.omitted>>i&1 != 0:
			omitted[i] = use.linked
		default:
			optional := p.optionals.list[i]
			optional.ID = use.linked
			s.optional = append(s.optional, optional)
		}
	}
	// Modules may share an input, which stays optional only if none of them needs it.
	s.optional = slices.DeleteFunc(s.optional, func(o shaderlink.Optional) bool { return slices.Contains(required, o.ID) })
	if omitted != [len(omitted)]spirv.ID{} {
		s.missed = inputflow.Matter(s.Module, omitted[:])
	}
}

// defaultUnwritten makes each stage take the default of an optional input that the stage before does not write.
func (p *linkedPass) defaultUnwritten() error {
	for i := 1; i < len(p.linked); i++ {
		before := p.linked[i-1]
		if before.Stage == nil || p.linked[i].Stage == nil {
			continue
		}
		stage, err := p.linked[i].without(func(input shaderlink.Optional) bool {
			return !overlaps(before.Entry.Outputs, input) || !before.parts[0].optionals.offers(input)
		})
		if err != nil {
			return err
		}
		p.linked[i].Stage = stage
	}
	return nil
}

// attributes returns a vertex stage's inputs, without built-ins.
func (s *Stage) attributes() []reflect.Variable {
	inputs := slices.DeleteFunc(slices.Clone(s.Entry.Inputs), func(v reflect.Variable) bool { return v.IsBuiltIn })
	for i := range inputs {
		v := &inputs[i]
		if j := slices.IndexFunc(s.optional, func(o shaderlink.Optional) bool { return o.ID == v.ID }); j >= 0 {
			v.Optional = true
			v.Semantic = s.optional[j].Semantic
			v.Default = s.optional[j].Default
		}
	}
	return inputs
}

// StagesWith returns the pass's stages for a mesh that may lack some of its optional
// inputs. Those for which isSupplied is false take their defaults. The rewritten
// stage is kept, so asking again is cheap.
func (p *Pass) StagesWith(isSupplied func(input *reflect.Variable) bool) ([]*Stage, error) {
	first, err := p.Stages[0].without(func(o shaderlink.Optional) bool {
		i := slices.IndexFunc(p.Inputs, func(v reflect.Variable) bool { return v.ID == o.ID })
		return i >= 0 && !isSupplied(&p.Inputs[i])
	})
	if err != nil {
		return nil, err
	}
	return append([]*Stage{first}, p.Stages[1:]...), nil
}

// without returns the stage with defaults in place of the optional inputs that are missing.
func (s *Stage) without(isMissing func(shaderlink.Optional) bool) (*Stage, error) {
	var missing, rest []shaderlink.Optional
	var key []byte
	for _, o := range s.optional {
		if isMissing(o) {
			missing = append(missing, o)
			key = appendNumbers(key, uint64(o.ID))
		} else {
			rest = append(rest, o)
		}
	}
	if missing == nil {
		return s, nil
	}
	if made, ok := s.variants.Load(string(key)); ok {
		return made.(*Stage), nil
	}
	m, err := shaderlink.Omit(s.Module, missing...)
	if err != nil {
		return nil, err
	}
	variant, err := newStage(m)
	if err != nil {
		return nil, err
	}
	variant.Calls = s.Calls
	variant.live = s.live
	variant.uses = s.uses
	variant.optional = rest
	variant.whole = s
	made, _ := s.variants.LoadOrStore(string(key), variant)
	return made.(*Stage), nil
}
