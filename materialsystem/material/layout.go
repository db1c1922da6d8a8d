package material

import (
	"github.com/sinter/sinter/reflect"
)

// placedPart is a part with places for its resources and varyings.
type placedPart struct {
	part
	placements []*placement // by resource; nil for those that are not the material's
	locations  []uint32     // by varying
}

// placement is where a resource went in the material's set.
type placement struct {
	binding uint32
	offset  uint32 // in the block, which is binding 0
	params  []Param
	used    bool
}

// blockAlignment suits any member but a dvec3 or a dvec4.
const blockAlignment = 16

// layOut gives every declared parameter its place, used or not, so that the
// places do not depend on the pass.
func (b *programBuilder) layOut(parts []part) {
	b.parts = make([]placedPart, len(parts))
	b.bindings = []reflect.Binding{{Type: reflect.UniformBuffer, Count: 1, Access: reflect.Read, Name: "uniforms"}}
	count := 0
	for _, p := range parts {
		count += p.paramCount
	}
	b.params = &Params{Set: uint32(len(b.template.Layout.Sets)), List: make([]*Param, 0, count), byName: make(map[string]*Param, count)}
	b.spare = make([]Param, 0, count)
	location := b.template.freeLocation
	for i, p := range parts {
		placed := &b.parts[i]
		placed.part, placed.placements = p, make([]*placement, len(p.resources))
		for j := range p.resources {
			if r := &p.resources[j]; !b.template.owns(r) && r.unfit == nil {
				placed.placements[j] = b.place(i, r)
			}
		}
		b.adopt(p.scope, p.constants)
		for _, g := range p.varyings {
			placed.locations = append(placed.locations, location)
			location += locationsOf(p.reflection.Type(g.id), 0)
		}
	}
	b.params.BlockSize, b.bindings[0].Size = len(b.defaults), uint64(len(b.defaults))
}

func (b *programBuilder) place(part int, r *resource) *placement {
	if shared := b.twin(part, r); shared != nil {
		return shared
	}
	if shared := b.headerTwin(part, r); shared != nil {
		b.alias(b.parts[part].scope, r.params, shared.params)
		return shared
	}
	placed := new(placement)
	if r.Descriptor == reflect.UniformBuffer {
		if len(b.defaults)+len(r.defaults) > maxBlockBytes {
			b.addf(r.at, "with %s, the material's uniforms are over the limit of %d MiB; make it a buffer block", r.Label(), maxBlockBytes>>20)
			return nil
		}
		b.padBlock(r.alignment)
		placed.offset, b.defaults = uint32(len(b.defaults)), append(b.defaults, r.defaults...)
		b.padBlock(blockAlignment)
	} else {
		placed.binding = uint32(len(b.bindings))
	}
	placed.params = b.adopt(b.parts[part].scope, r.params)
	for i := range placed.params {
		p := &placed.params[i]
		p.Binding, p.Offset, p.slot.Offset = placed.binding, p.Offset+int(placed.offset), p.slot.Offset+int(placed.offset)
	}
	if placed.binding != 0 {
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
func (b *programBuilder) twin(part int, r *resource) *placement {
	if b.parts[part].role != mainRole {
		return nil
	}
	for _, p := range b.parts[:part] {
		for i, placed := range p.placements {
			if placed != nil && p.scope == b.parts[part].scope && p.resources[i].signature() == r.signature() {
				return placed
			}
		}
	}
	return nil
}

// headerTwin returns the place of the same declaration in an earlier main module
// or library that includes the same header. A layer's parameters are its own.
func (b *programBuilder) headerTwin(part int, r *resource) *placement {
	own := &b.parts[part]
	if own.role != libraryRole {
		return nil
	}
	for i := range b.parts[:part] {
		p := &b.parts[i]
		for j, placed := range p.placements {
			other := &p.resources[j]
			if placed != nil && other.Label() == r.Label() && own.global(r.ID).SharesDeclaration(p.global(other.ID)) && other.signature() == r.signature() {
				return placed
			}
		}
	}
	return nil
}

// alias lets a module's names for its parameters stand for another module's.
func (b *programBuilder) alias(scope string, declared, shared []Param) {
	for i := range declared {
		name := scope + "." + declared[i].Name
		if other := b.params.byName[name]; other != nil && other != &shared[i] {
			b.addf(placeOf(declared[i].Source, declared[i].Source), "the parameter %s is also declared at %s; rename one of the files or one of the two", name, other.Source)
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
		if p.factorOf != "" {
			p.factorOf = scope + "." + p.factorOf
		}
		switch other := b.params.byName[p.Name]; {
		case other == nil:
			b.params.byName[p.Name], b.params.List = p, append(b.params.List, p)
		case other.Kind != ConstantParam || p.Kind != ConstantParam: // one value sets both
			b.addf(placeOf(p.Source, p.Source), "the parameter %s is also declared at %s; rename the layer, one of the files or one of the two", p.Name, other.Source)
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
	b.params.HasBlock = b.bindings[0].Stages != 0
	for _, p := range b.parts {
		for _, placed := range p.placements {
			for i := 0; placed != nil && i < len(placed.params); i++ {
				placed.params[i].Active = placed.used
			}
		}
	}
}

// locationsOf returns how many interface locations a type takes, up to far more than any device has.
func locationsOf(t *reflect.Type, depth int) uint32 {
	const most = 1 << 10
	n := uint32(1)
	switch {
	case depth > 8:
	case t.Kind == reflect.KindVector && t.Scalar.Width == 64 && t.Len > 2:
		n = 2
	case t.Kind == reflect.KindMatrix || t.Kind == reflect.KindArray:
		n = min(t.Len, most) * locationsOf(t.Elem, depth+1)
	case t.Kind == reflect.KindStruct:
		n = 0
		for i := 0; i < len(t.Members) && n < most; i++ {
			n += locationsOf(t.Members[i].Type, depth+1)
		}
	}
	return min(max(n, 1), most)
}
