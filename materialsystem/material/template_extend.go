package material

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/sinter/sinter/materialsystem/internal/fault"
	"github.com/sinter/sinter/materialsystem/internal/paths"
	"github.com/sinter/sinter/materialsystem/internal/source"
	"github.com/sinter/sinter/materialsystem/internal/toml"
	"github.com/sinter/sinter/vulkan/state"
)

// templateKey returns the name under which a template is known: its own if it was
// made in Go, and otherwise its file's.
func (l *lineage) templateKey(name string) string {
	if l.isRegistered(name) {
		return name
	}
	return paths.TOML(name)
}

// definition returns what one template says by itself.
func (b *templateBuilder) definition(key string) (*TemplateDefinition, error) {
	given, isRegistered := b.l.options.Templates[key]
	if isRegistered {
		return &given, nil
	}
	doc, err := b.l.document(key, b.deps)
	if err != nil {
		return nil, err
	}
	if !b.l.isTemplate(doc, b.deps) {
		return nil, &source.ReadError{Name: key, Err: errNotTemplate(doc)}
	}
	b.Add(doc.faults)
	return doc.template, nil
}

// merged returns a template's definition laid over those that it extends, or nil
// if one of them cannot be read.
func (b *templateBuilder) merged(key string, def *TemplateDefinition) *TemplateDefinition {
	chain := []*TemplateDefinition{def}
	keys := []string{key}
	for def.Extends != "" {
		at := def.origins.Of("extends", "", fault.Place{File: key})
		key = b.l.templateKey(def.Extends)
		if i := slices.Index(keys, key); i >= 0 {
			b.Addf(at, "templates extend each other in a cycle: %s -> %s", strings.Join(keys[i:], " -> "), key)
			return nil
		}
		if len(chain) > maxExtends {
			b.Addf(at, "templates extend each other more than %d deep, which is the limit", maxExtends)
			return nil
		}
		var err error
		def, err = b.definition(key)
		if b.Add(b.l.named(at, err)) {
			return nil
		}
		chain = append(chain, def)
		keys = append(keys, key)
	}
	whole := new(TemplateDefinition)
	for _, def := range slices.Backward(chain) {
		if len(def.Passes) > maxPasses || len(def.Libraries) > maxModules {
			return def // for the caller to refuse
		}
		whole.extend(def)
	}
	whole.Passes = slices.DeleteFunc(whole.Passes, func(p PassDefinition) bool { return p.Disabled })
	return whole
}

// extend lays a newer definition over t, which shares no slice with any other.
func (t *TemplateDefinition) extend(newer *TemplateDefinition) {
	t.origins = t.origins.With(newer.origins)
	t.EngineSets = cmp.Or(newer.EngineSets, t.EngineSets)
	t.Params = overrideValues(t.Params, newer.Params)
	t.Hooks = append(slices.DeleteFunc(t.Hooks, isAmong(newer.Hooks)), newer.Hooks...)

	inherited := len(t.Libraries)
	for _, library := range newer.Libraries {
		i := slices.IndexFunc(t.Libraries[:inherited], func(old string) bool { return scopeOf(old) == scopeOf(library) })
		if i >= 0 {
			t.Libraries[i] = library
		} else {
			t.Libraries = append(t.Libraries, library)
		}
	}

	inherited = len(t.Passes)
	isChanged := make([]bool, inherited)
	for _, pass := range newer.Passes {
		i := slices.IndexFunc(t.Passes[:inherited], func(old PassDefinition) bool { return old.Name == pass.Name })
		if i >= 0 && !isChanged[i] { // a name given twice is refused with the rest
			t.Passes[i] = t.Passes[i].with(&pass)
			isChanged[i] = true
		} else {
			t.Passes = append(t.Passes, pass)
		}
	}
}

func isAmong(list []string) func(string) bool {
	set := make(map[string]bool, len(list))
	for _, name := range list {
		set[name] = true
	}
	return func(name string) bool { return set[name] }
}

// with returns a pass as another of its name changes it.
func (p PassDefinition) with(newer *PassDefinition) PassDefinition {
	older := p
	p.Disabled = newer.Disabled
	p.origins = toml.Origins{}.With(older.origins.With(newer.origins))
	if p.origins == nil {
		p.origins = toml.Origins{}
	}
	p.Mains = nil
	take := func(from *PassDefinition, i int) {
		at, isKnown := from.origins[toml.Origin{Key: "main", Item: strconv.Itoa(i)}]
		if isKnown {
			p.origins[toml.Origin{Key: "main", Item: strconv.Itoa(len(p.Mains))}] = at
		}
		p.Mains = append(p.Mains, from.Mains[i])
	}
	for i, main := range older.Mains[:min(len(older.Mains), maxModules)] {
		if !slices.ContainsFunc(newer.Mains, func(other Main) bool { return other.Stage == main.Stage }) {
			take(&older, i)
		}
	}
	for i := range newer.Mains {
		take(newer, i)
	}

	// A file says which keys it gives. In Go, what is not zero replaces the whole.
	if newer.table != nil {
		p.applyTable(newer.table)
		return p
	}
	if newer.State != (state.RenderState{}) {
		p.State = newer.State
	}
	p.KeepDepthWrite = p.KeepDepthWrite || newer.KeepDepthWrite
	p.Fixed = cmp.Or(newer.Fixed, p.Fixed)
	return p
}

// isTemplate reports whether a file is a template. One that holds only keys which
// a material has too is whatever it extends.
func (l *Loader) isTemplate(doc *document, d *source.Deps) bool {
	for range maxExtends {
		if doc.template == nil || doc.material == nil {
			return doc.template != nil
		}
		if l.isRegistered(doc.template.Extends) {
			return true
		}
		base, err := l.document(materialName(doc.template.Extends), d)
		if err != nil {
			break
		}
		doc = base
	}
	return false
}
