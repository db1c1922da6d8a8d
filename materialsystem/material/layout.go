package material

import (
	"slices"

	"github.com/sinter/sinter/materialsystem/internal/declare"
	"github.com/sinter/sinter/materialsystem/internal/fault"
	"github.com/sinter/sinter/materialsystem/internal/tabulate"
	"github.com/sinter/sinter/reflect"
)

// placedPart is a part with places for its resources and varyings.
type placedPart struct {
	part
	placements []*placement // by resource; nil for those that are not the material's
	locations  []uint32     // by varying
	seating
}

// placement is where a resource went in the material's set.
type placement struct {
	binding uint32
	// isUniforms says that it is a block, at offset among the material's uniforms.
	isUniforms bool
	offset     uint32
	params     []Param
	used       bool
	isGlobal   bool
	// words is how many stand for it in a table, at place. It is 0 if it is in a set.
	words int
	place tabulate.Place
}

// layOut gives every declared parameter its place, used or not, so that the
// places do not depend on the pass.
func (b *programBuilder) layOut(parts []part) {
	b.parts = make([]placedPart, len(parts))
	b.bindings = []reflect.Binding{{Binding: blockBinding, Type: reflect.UniformBuffer, Count: 1, Access: reflect.Read, Name: "uniforms"}}
	count := 0
	for _, p := range parts {
		count += p.ParamCount
	}
	b.params = &Params{Set: uint32(len(b.template.Layout.Sets)), BlockBinding: blockBinding, List: make([]*Param, 0, count), byName: make(map[string]*Param, count)}
	b.spare = make([]Param, 0, count)
	for i, p := range parts {
		placed := &b.parts[i]
		placed.part = p
		placed.blended = nil // which holds one material's values, and the program is shared
		placed.placements = make([]*placement, len(p.Resources))
		for j := range p.Resources {
			switch r := &p.Resources[j]; {
			case b.template.owns(r) && r.DeclaresGlobals:
				b.Addf(r.At, "%s is in the engine's set %d, which the engine fills; remove @global, or its set and binding", r.Label(), r.Set)
			case b.template.owns(r) || r.Unfit != nil:
			case len(r.Params) > 0 && r.Params[0].IsGlobal:
				placed.placements[j] = b.assignGlobals(placed, r)
			default:
				placed.placements[j] = b.assign(i, r)
			}
		}
		b.adopt(p.scope, p.constantParams)
	}
	b.firstVarying = b.template.freeLocation
	b.form.arrange(b)
	b.placeVaryings(nil)
	b.aliasGlobals()
	b.aliasBlendParams()
	b.params.BlockSize = len(b.defaults)
	b.bindings[blockBinding].Size = uint64(len(b.defaults))
}

func (b *programBuilder) assign(part int, r *declare.Resource) *placement {
	if shared := b.twin(part, r); shared != nil {
		return shared
	}
	if shared := b.headerTwin(part, r); shared != nil {
		b.alias(b.parts[part].scope, r.Params, shared.params)
		return shared
	}
	placed := &placement{isUniforms: r.Descriptor == reflect.UniformBuffer}
	if placed.isUniforms {
		if len(b.defaults)+len(r.Defaults) > declare.MaxBlockBytes {
			b.Addf(r.At, "with %s, the material's uniforms are over the limit of %d MiB; make it a buffer block", r.Label(), declare.MaxBlockBytes>>20)
			return nil
		}
		b.padBlock(r.Alignment)
		placed.binding = b.params.BlockBinding
		placed.offset = uint32(len(b.defaults))
		b.defaults = append(b.defaults, r.Defaults...)
		b.padBlock(declare.BlockAlignment)
	} else {
		placed.binding = uint32(len(b.bindings))
	}
	placed.params = b.adopt(b.parts[part].scope, b.parts[part].resourceParams[r.ID])
	for i := range placed.params {
		p := &placed.params[i]
		p.Binding = placed.binding
		p.Offset += int(placed.offset)
		p.slot.Offset += int(placed.offset)
	}
	if !placed.isUniforms {
		b.bindings = append(b.bindings, reflect.Binding{
			Binding: placed.binding, Type: r.Descriptor, Count: r.Count, Unbounded: r.Sizing == reflect.Unbounded,
			Access: r.Access, Size: r.Type.Size, Name: placed.params[0].Name,
		})
	}
	return placed
}

func (b *programBuilder) padBlock(alignment int) {
	b.defaults = append(b.defaults, make([]byte, -len(b.defaults)&(alignment-1))...)
}

// twin returns the place of the same resource in an earlier main module of the
// same name, as when water.vert and water.frag include one block.
func (b *programBuilder) twin(part int, r *declare.Resource) *placement {
	if b.parts[part].role != mainRole {
		return nil
	}
	for _, p := range b.parts[:part] {
		for i, placed := range p.placements {
			if placed != nil && !placed.isGlobal && p.scope == b.parts[part].scope && signature(&p.Resources[i]) == signature(r) {
				return placed
			}
		}
	}
	return nil
}

// headerTwin returns the place of the same declaration in an earlier main module
// or library that includes the same header. A layer's parameters are its own.
func (b *programBuilder) headerTwin(part int, r *declare.Resource) *placement {
	own := &b.parts[part]
	if own.role != libraryRole {
		return nil
	}
	for i := range b.parts[:part] {
		p := &b.parts[i]
		for j, placed := range p.placements {
			other := &p.Resources[j]
			if placed != nil && !placed.isGlobal && other.Label() == r.Label() && own.global(r.ID).SharesDeclaration(p.global(other.ID)) && signature(other) == signature(r) {
				return placed
			}
		}
	}
	return nil
}

// alias lets a module's names for its parameters stand for another module's.
func (b *programBuilder) alias(scope string, declared []declare.Param, shared []Param) {
	for i := range declared {
		name := scope + "." + declared[i].Name
		if other := b.params.byName[name]; other != nil && other != &shared[i] {
			b.Addf(fault.PlaceOf(declared[i].Source, declared[i].Source), "the parameter %s is also declared at %s; rename one of the files or one of the two", name, other.Source)
		}
		b.params.byName[name] = &shared[i]
	}
}

// adopt copies a module's parameters into the material, under a scope.
func (b *programBuilder) adopt(scope string, declared []Param) []Param {
	start := len(b.spare)
	b.spare = append(b.spare, declared...)
	params := b.spare[start:]
	for i := range params {
		p := &params[i]
		p.Name = scope + "." + p.Name
		p.factorOf = slices.Clone(p.factorOf)
		for j, name := range p.factorOf {
			p.factorOf[j] = scope + "." + name
		}
		switch other := b.params.byName[p.Name]; {
		case other == nil:
			b.params.byName[p.Name], b.params.List = p, append(b.params.List, p)
		case other.Kind != ConstantParam || p.Kind != ConstantParam: // one value sets both
			b.Addf(fault.PlaceOf(p.Source, p.Source), "the parameter %s is also declared at %s; rename the layer, one of the files or one of the two", p.Name, other.Source)
		}
	}
	return params
}

// keepUsed makes the set's layout from what the passes turned out to use.
func (b *programBuilder) keepUsed() {
	for _, binding := range b.bindings {
		if binding.Stages != 0 {
			b.params.Layout.Bindings = append(b.params.Layout.Bindings, binding)
		}
	}
	b.params.HasBlock = b.bindings[b.params.BlockBinding].Stages != 0
	for _, p := range b.parts {
		for _, placed := range p.placements {
			for i := 0; placed != nil && i < len(placed.params); i++ {
				placed.params[i].Active = placed.used
			}
		}
	}
}
