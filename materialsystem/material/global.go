package material

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/sinter/sinter/materialsystem/internal/declare"
	"github.com/sinter/sinter/materialsystem/internal/fault"
	"github.com/sinter/sinter/reflect"
)

// GlobalBlock is a uniform block that holds the @global uniforms of one shader.
type GlobalBlock struct {
	// Key is equal for blocks that can be one buffer, in any material and any run.
	Key [16]byte
	// Members encode into, and decode from, bytes such as Defaults.
	Members  *Params
	Defaults []byte
	// Binding is its place in the material's set, if Active says that some pass reads it.
	Binding uint32
	Active  bool
}

// ErrGlobal is wrapped by the error for giving a global a value anywhere but on the system.
var ErrGlobal = errors.New("a global")

// Settable returns an error for a global, which no material or instance can set.
func (p *Param) Settable() error {
	if !p.Global {
		return nil
	}
	return fmt.Errorf("%s is %w (%s), with one value for the whole system: a material or an instance cannot set it; use System.SetGlobal, or change its @default",
		p.Name, ErrGlobal, p.Source)
}

// Agrees returns an error, which names both places, if another declaration of
// a global has another type, default, range, colour mark or texture setting.
func (p *Param) Agrees(other *Param) error {
	if p.declaration == other.declaration {
		return nil
	}
	return declare.Disagreement(p.Name, p.Source, p.declaration, other.Source, other.declaration)
}

// globalBlockOf describes the block that [declare.Offer.GatherGlobals] made.
func globalBlockOf(r *declare.Resource) GlobalBlock {
	members := &Params{BlockSize: len(r.Defaults), byName: map[string]*Param{}}
	var key []byte
	for _, p := range paramsOf(r.Params) {
		key = p.slot.AppendLayout(appendTexts(key, p.Name, p.declaration))
		p.Global = false // within its own block it is a plain uniform
		members.List = append(members.List, &p)
		members.byName[p.Name] = &p
	}
	return GlobalBlock{Key: xxh3.Hash128(key).Bytes(), Members: members, Defaults: r.Defaults}
}

// globalPlace is a binding that all the parts which declare the same globals share.
type globalPlace struct {
	*placement
	block *GlobalBlock // nil for a texture
}

// assignGlobals places a part's block of globals, or one global texture.
func (b *programBuilder) assignGlobals(part *placedPart, r *declare.Resource) *placement {
	declared := part.resourceParams[r.ID]
	place := globalPlace{}
	key := declared[0].Name
	if r.HoldsGlobals {
		place.block = &part.globalBlock
		key = string(place.block.Key[:])
	}
	if b.globalPlaces[key].placement == nil {
		place.placement = b.bindGlobals(r, declared)
		if b.globalPlaces == nil {
			b.globalPlaces = map[string]globalPlace{}
		}
		b.globalPlaces[key] = place
	}
	for i := range declared {
		first := b.params.byName[declared[i].Name]
		b.Add(declared[i].Agrees(first))
		// Its name under the layer's leads to it too, so that setting it there is explained.
		if scoped := part.scope + "." + first.Name; b.params.byName[scoped] == nil {
			b.globalAliases = append(b.globalAliases, globalAlias{scoped, first})
		}
	}
	return b.globalPlaces[key].placement
}

type globalAlias struct {
	name  string
	param *Param
}

// bindGlobals takes the next binding, and lists the globals that are new to the material.
func (b *programBuilder) bindGlobals(r *declare.Resource, declared []Param) *placement {
	placed := &placement{isGlobal: true, binding: uint32(len(b.bindings)), params: append([]Param(nil), declared...)}
	binding := reflect.Binding{
		Binding: placed.binding, Type: r.Descriptor, Count: r.Count, Unbounded: r.Sizing == reflect.Unbounded,
		Access: r.Access, Size: r.Type.Size, Name: r.Label(),
	}
	b.bindings = append(b.bindings, binding)
	for i := range placed.params {
		p := &placed.params[i]
		p.Binding = placed.binding
		if b.params.byName[p.Name] == nil {
			b.params.byName[p.Name] = p
			b.params.List = append(b.params.List, p)
			b.params.Globals = append(b.params.Globals, p)
		}
	}
	return placed
}

// aliasGlobals comes after all plain parameters have their names, which win.
func (b *programBuilder) aliasGlobals() {
	for _, alias := range b.globalAliases {
		if b.params.byName[alias.name] == nil {
			b.params.byName[alias.name] = alias.param
		}
	}
}

// keepGlobalBlocks lists the blocks, once it is known which are read.
func (b *programBuilder) keepGlobalBlocks() {
	for _, place := range b.globalPlaces {
		if place.block == nil {
			continue
		}
		block := *place.block
		block.Binding = place.binding
		block.Active = place.used
		b.params.GlobalBlocks = append(b.params.GlobalBlocks, block)
		for _, p := range place.params {
			listed := b.params.byName[p.Name]
			listed.Active = listed.Active || place.used
		}
	}
	slices.SortFunc(b.params.GlobalBlocks, func(a, b GlobalBlock) int { return cmp.Compare(a.Binding, b.Binding) })
}

// agreeOnGlobals compares each material's globals with their first declarations. It skips nil.
func agreeOnGlobals(materials []*Params) error {
	var faults fault.List
	first := map[string]*Param{}
	for _, params := range materials {
		if params == nil {
			continue
		}
		for _, p := range params.Globals {
			if first[p.Name] == nil {
				first[p.Name] = p
			}
			faults.Add(p.Agrees(first[p.Name]))
		}
	}
	return faults.Err()
}
