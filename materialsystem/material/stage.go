package material

import (
	"slices"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/sinter/sinter/materialsystem/internal/declare"
	"github.com/sinter/sinter/materialsystem/internal/source"
	"github.com/sinter/sinter/reflect"
	"github.com/sinter/sinter/shaderlink"
	"github.com/sinter/sinter/spirv"
)

// variable is a global of one part.
type variable struct {
	part *placedPart
	*declare.Global
}

// liveVariable is a variable that survived a link, in terms that hold for every
// program that shares the stage.
type liveVariable struct {
	part          int      // among those that went into the link
	id, linked    spirv.ID // in the part, and in the stage
	read, written bool
}

// linkedStage is a stage with the parts that went into it, the main module first.
type linkedStage struct {
	*Stage
	parts []*placedPart
}

// variables yields the live variables.
func (s linkedStage) variables(yield func(variable, liveVariable) bool) {
	for _, use := range s.live {
		p := s.parts[use.part]
		if !yield(variable{p, p.Globals[use.id]}, use) {
			return
		}
	}
}

// reachable returns a main module and the parts that its imports may lead to.
// Leaving out the rest lets materials share the stages that their other layers
// do not touch.
func (b *programBuilder) reachable(main int) []*placedPart {
	hooks := b.template.Hooks
	taken := make([]bool, len(b.parts))
	queue := append(make([]int, 0, len(b.parts)), main)
	taken[main] = true
	for i := range b.parts {
		// A layer with no hook goes in too, for the linker to explain.
		if p := &b.parts[i]; p.role == layerRole && !slices.ContainsFunc(hooks, func(hook string) bool { return p.exports[hook] }) {
			taken[i], queue = true, append(queue, i)
		}
	}
	seen := map[string]bool{}
	for next := 0; next < len(queue); next++ {
		if after := queue[next] + 1; after < len(b.parts) && b.parts[after].servesLayer() {
			taken[after], queue = true, append(queue, after)
		}
		for _, name := range b.parts[queue[next]].imports {
			if seen[name] {
				continue
			}
			seen[name] = true
			isHook := slices.Contains(hooks, name)
			for i := range b.parts {
				if p := &b.parts[i]; !taken[i] && (p.role == libraryRole || p.role == layerRole && isHook) && p.exports[name] {
					taken[i], queue = true, append(queue, i)
				}
			}
		}
	}
	parts := make([]*placedPart, 0, len(queue))
	isFragment := b.parts[main].Reflection.EntryPoints[0].Stage == reflect.StageFragment
	for i := range b.parts {
		isLeftOut := isFragment && b.parts[i].isLeftOut
		if taken[i] && !isLeftOut {
			parts = append(parts, &b.parts[i]) // main modules come first
		}
	}
	return parts
}

// linkStage returns one stage, linking it only if no other material, and no
// earlier version of this one, has the same.
func (b *programBuilder) linkStage(s templateStage, varyings []variable) (linkedStage, error) {
	parts := b.reachable(s.main)
	outline := b.outline(parts, varyings)
	key := append(make([]byte, 0, 256), outline[:]...)
	for _, p := range parts {
		key = append(key, p.version[:]...)
	}
	stage, err := b.l.stages.Get(xxh3.Hash128(key).Bytes(), func(anchor source.Anchor) (*Stage, error) {
		if stage := b.unaffected(outline, parts); stage != nil {
			return stage, nil
		}
		stage, err := b.linkParts(parts, varyings, outline)
		if err == nil {
			stage.anchor = anchor
		}
		return stage, err
	})
	if err != nil {
		// Link again with every module in sight, which gives the best hints.
		all := parts[:1:1]
		for i := range b.parts {
			if b.parts[i].role != mainRole {
				all = append(all, &b.parts[i])
			}
		}
		if _, better := b.run(all, varyings); better != nil {
			err = better
		}
	}
	return linkedStage{stage, parts}, err
}

// outline identifies a link, except for the code inside its libraries.
func (b *programBuilder) outline(parts []*placedPart, varyings []variable) hash {
	key := appendNumbers(make([]byte, 0, 512), uint64(b.params.Set), uint64(len(b.template.Hooks)))
	key = appendTexts(key, b.template.Hooks...)
	key = appendTexts(key, b.form.name())
	if _, isInTable := b.form.(tableRows); isInTable {
		key = appendNumbers(key, uint64(b.template.endLocation), uint64(flagByte(b.handsOnRow)))
	}
	for _, p := range parts {
		key = appendTexts(append(key, byte(p.role)), p.scope, p.name)
		if p.ofTemplate {
			key = append(key, 't')
		} else {
			key = append(key, 'm')
		}
		key = appendNumbers(key, uint64(p.seat), uint64(p.occurrences))
		if p.role == libraryRole {
			key = append(key, p.linkage[:]...)
		} else {
			key = append(key, p.version[:]...)
		}
		for i, placed := range p.placements {
			if placed != nil {
				key = appendNumbers(key, uint64(i+1), uint64(placed.binding), uint64(placed.offset), uint64(placed.place.Word))
			}
		}
		key = append(key, 0)
		for _, v := range varyings {
			if v.part == p {
				key = appendNumbers(key, uint64(v.Varying+1), uint64(p.locations[v.Varying]))
			}
		}
		key = append(key, 0)
	}
	return xxh3.Hash128(key).Bytes()
}

// unaffected returns the earlier version's stage if only libraries that
// contributed nothing to it have changed.
func (b *programBuilder) unaffected(outline hash, parts []*placedPart) *Stage {
	if b.earlier == nil {
		return nil
	}
	for _, pass := range b.earlier.passes {
		for _, s := range pass.Stages {
			if s.outline == outline && slices.EqualFunc(s.contributors, parts, func(version hash, p *placedPart) bool {
				return version == hash{} || version == p.version
			}) {
				return s
			}
		}
	}
	return nil
}

func (p *placedPart) global(id spirv.ID) shaderlink.Global {
	return shaderlink.Global{Unit: p.unit, Layer: p.layer(), ID: id}
}

// run calls the linker.
func (b *programBuilder) run(parts []*placedPart, varyings []variable) (*shaderlink.Result, error) {
	options := shaderlink.Options{StripDebug: b.l.options.StripDebug, MaxVersion: b.l.options.MaxVersion, Hooks: b.template.Hooks, OtherHooks: builtinHooks}
	layout := &options.Layout
	layout.Slots = map[shaderlink.Global]shaderlink.Slot{}
	b.form.instruct(&options, b.params.Set)
	libraries := make([]*shaderlink.Unit, 0, len(parts))
	for _, p := range parts {
		switch p.role {
		case layerRole, maskRole, wrapperRole:
			options.Layers = append(options.Layers, p.linkerLayer())
		case libraryRole:
			libraries = append(libraries, p.unit)
		}
		if p.ofTemplate {
			options.MainLibraries = append(options.MainLibraries, p.unit)
		}
		for i, placed := range p.placements {
			switch r := &p.Resources[i]; {
			case placed != nil:
				b.form.move(layout, p.global(r.ID), placed, b.params.Set)
			case !b.template.owns(r):
				// It is unfit. Out of the way, it is reported as such if it is used.
				layout.Slots[p.global(r.ID)] = shaderlink.Slot{Set: b.params.Set, Binding: uint32(len(b.bindings) + len(layout.Slots))}
			}
		}
	}
	for _, v := range varyings {
		if layout.Varyings == nil {
			layout.Varyings = make(map[shaderlink.Global]uint32, len(varyings))
		}
		if slices.Contains(parts, v.part) {
			layout.Varyings[v.part.global(v.ID)] = v.part.locations[v.Varying]
		}
	}
	return shaderlink.LinkWith(options, parts[0].unit, libraries...)
}

func (b *programBuilder) linkParts(parts []*placedPart, varyings []variable, outline hash) (*Stage, error) {
	defer b.l.totals.links.since(time.Now())
	result, err := b.run(parts, varyings)
	if err != nil {
		return nil, err
	}
	m, uses, err := b.form.finish(b, result, parts)
	if err != nil {
		return nil, err
	}
	s, err := newStage(m)
	if err != nil {
		return nil, err
	}
	if validate := b.l.options.Validate; validate != nil {
		if err := validate(m); err != nil {
			return nil, &invalidError{s.Stage, parts[0].name, err}
		}
	}
	s.outline = outline
	s.uses = uses
	s.account(result, parts)
	s.accountForOptionals(parts)
	return s, nil
}

func newStage(m *spirv.Module) (*Stage, error) {
	reflection, err := reflect.Of(m)
	if err != nil {
		return nil, err
	}
	entry, err := reflection.EntryPoint("", 0)
	if err != nil {
		return nil, err
	}
	return &Stage{Stage: entry.Stage, Module: m, Entry: entry, Fingerprint: shaderlink.Fingerprint(m)}, nil
}

// account records what each part contributed.
func (s *Stage) account(result *shaderlink.Result, parts []*placedPart) {
	s.contributors = make([]hash, len(parts))
	contributor := func(unit *shaderlink.Unit, layer string) int {
		i := slices.IndexFunc(parts, func(p *placedPart) bool { return p.unit == unit && p.layer() == layer })
		s.contributors[i] = parts[i].version
		return i
	}
	s.Calls = make([]Call, 0, len(result.Calls))
	for _, c := range result.Calls {
		call, isWritten := Call{c.Symbol, c.Importer.Module().Name(), parts[contributor(c.Provider, c.Layer)].name, c.Layer}.asWritten()
		if isWritten {
			s.Calls = append(s.Calls, call)
		}
	}
	for _, unit := range result.Duplicates {
		contributor(unit, "")
	}
	s.live = make([]liveVariable, 0, len(result.Variables))
	for at, v := range result.Variables {
		if i := contributor(v.Unit, v.Layer); parts[i].Globals[v.ID] != nil {
			s.live = append(s.live, liveVariable{i, v.ID, result.LinkedIDs[at], v.Read, v.Written})
		}
	}
}
