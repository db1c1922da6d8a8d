package material

import (
	"slices"
	"strconv"

	"github.com/sinter/sinter/internal/spell"
	"github.com/sinter/sinter/materialsystem/internal/source"
	"github.com/sinter/sinter/materialsystem/internal/tomltree"
	"github.com/sinter/sinter/reflect"
)

// document is a TOML file: a material, a template, or some other program's.
// Its definition is usable, though incomplete, when it has faults.
type document struct {
	material *Definition
	template *TemplateDefinition
	faults   error
}

// document returns a parsed file, or an error if it is unreadable or not TOML.
func (l *Loader) document(name string, d *source.Deps) (*document, error) {
	return l.documents.Get(l.ctx, name, d, func(d *source.Deps) (*document, error) {
		text, err := l.files.Read(name, d).Bytes()
		if err != nil {
			return nil, err
		}
		root, syntax := tomltree.Parse(text)
		if syntax != nil {
			return nil, &Error{File: name, Line: syntax.Line, Err: syntax}
		}
		r, doc := &reader{file: name}, new(document)
		switch {
		case !r.version(root):
			if isTemplate(root) || isMaterial(root) {
				return nil, r.err()
			}
			return doc, nil
		case isTemplate(root):
			doc.template = r.template(root)
		case isMaterial(root):
			doc.material = r.material(root, l.options.Templates)
		}
		doc.faults = r.err()
		return doc, nil
	})
}

func isTemplate(root *tomltree.Node) bool {
	return root.Get("template") == nil && root.Get("extends") == nil &&
		(root.Get("pass") != nil && root.Get("pass").IsList() || root.Get("hooks") != nil && root.Get("hooks").IsList())
}

// isMaterial allows for misspelling, so that a slip does not hide a file from a check.
func isMaterial(root *tomltree.Node) bool {
	keys := []string{"template", "extends", "layer"}
	return slices.ContainsFunc(root.Children, func(n *tomltree.Node) bool {
		if slices.Contains(keys, n.Key) {
			return true
		}
		near := spell.Nearest(n.Key, keys)
		return near != "" && (near == "layer" && n.IsList() || near != "layer" && !n.IsTable())
	})
}

func (r *reader) paths(into *[]string, where origins) func(*tomltree.Node) {
	return func(list *tomltree.Node) {
		for _, n := range oneOrMore(list) {
			name := r.path(n)
			*into, where[origin{list.Key, name}] = append(*into, name), r.at(n)
		}
	}
}

func (r *reader) names(into *[]string, where origins) func(*tomltree.Node) {
	return func(list *tomltree.Node) {
		*into = []string{}
		for _, n := range oneOrMore(list) {
			name := r.text(n)
			*into, where[origin{list.Key, name}] = append(*into, name), r.at(n)
		}
	}
}

// originsOf starts the origins of a table with the table itself and its keys.
func (r *reader) originsOf(table *tomltree.Node) origins {
	where := origins{{}: r.at(table)}
	for _, n := range table.Children {
		where[origin{key: n.Key}] = r.at(n)
	}
	return where
}

func (r *reader) material(root *tomltree.Node, registered map[string]TemplateDefinition) *Definition {
	d := &Definition{Name: r.file, origins: r.originsOf(root)}
	params := r.params(&d.Params, d.origins)
	r.table(root, "a material", fields{
		"version": func(*tomltree.Node) {},
		"template": func(n *tomltree.Node) {
			if _, ok := registered[r.text(n)]; ok {
				d.Template = r.text(n)
			} else {
				d.Template = r.path(n)
			}
		},
		"extends":     func(n *tomltree.Node) { d.Extends = r.path(n) },
		"libraries":   r.paths(&d.Libraries, d.origins),
		"skip_passes": r.names(&d.SkipPasses, d.origins),
		"params":      params,
		"constants":   params,
		"state":       func(n *tomltree.Node) { r.table(n, "state", r.stateFields(&d.State)) },
		"layer": func(list *tomltree.Node) {
			for _, n := range r.tables(list) {
				d.Layers = append(d.Layers, r.layer(n))
			}
		},
	})
	return d
}

func (r *reader) layer(table *tomltree.Node) Layer {
	l := Layer{origins: r.originsOf(table)}
	params := r.params(&l.Params, l.origins)
	keys := fields{
		"name":      func(n *tomltree.Node) { l.Name = r.text(n) },
		"shader":    func(n *tomltree.Node) { l.Shader = r.path(n) },
		"enabled":   func(n *tomltree.Node) { l.Disabled = !r.flag(n) },
		"params":    params,
		"constants": params,
	}
	r.misplaced(table, keys, "layer", "template", "extends", "libraries", "skip_passes", "state")
	for _, n := range table.Children {
		if keys[n.Key] == nil && spell.Nearest(n.Key, []string{"name", "shader", "enabled", "params", "constants"}) == "" {
			keys[n.Key] = func(n *tomltree.Node) {
				r.errorf(n, "unknown key %q in a layer, which takes name, shader, params, constants and enabled; for a parameter, write params = { %[1]s = ... }", n.Key)
			}
		}
	}
	r.table(table, "a layer", keys)
	return l
}

// misplaced explains top-level keys that TOML has put in the table above them.
func (r *reader) misplaced(table *tomltree.Node, keys fields, header string, topLevel ...string) {
	for _, key := range topLevel {
		if table.Get(key) != nil {
			keys[key] = func(n *tomltree.Node) {
				r.errorf(n, "%s is for the whole file, but here it belongs to a [[%s]]; move it above the first one", key, header)
			}
		}
	}
}

func (r *reader) template(root *tomltree.Node) *TemplateDefinition {
	t := &TemplateDefinition{origins: r.originsOf(root)}
	params := r.params(&t.Params, t.origins)
	r.table(root, "a template", fields{
		"version":     func(*tomltree.Node) {},
		"hooks":       r.names(&t.Hooks, t.origins),
		"libraries":   r.paths(&t.Libraries, t.origins),
		"engine_sets": func(n *tomltree.Node) { t.EngineSets = new(r.integer(n, 0, maxEngineSets)) },
		"params":      params,
		"constants":   params,
		"pass": func(list *tomltree.Node) {
			for _, n := range r.tables(list) {
				t.Passes = append(t.Passes, r.pass(n))
			}
		},
	})
	return t
}

func (r *reader) pass(table *tomltree.Node) PassDefinition {
	p := PassDefinition{origins: r.originsOf(table)}
	keys := fields{
		"name":  func(n *tomltree.Node) { p.Name = r.text(n) },
		"state": func(n *tomltree.Node) { p.State, p.KeepDepthWrite = r.passState(n) },
		"overrides": func(list *tomltree.Node) {
			p.Fixed = AllState
			for _, n := range oneOrMore(list) {
				p.Fixed &^= 1 << r.word(n, groupWords)
			}
		},
	}
	for _, s := range stageKeys() {
		keys[s.key] = func(list *tomltree.Node) {
			for _, n := range oneOrMore(list) {
				p.origins[origin{"main", strconv.Itoa(len(p.Mains))}] = r.at(n)
				p.Mains = append(p.Mains, Main{s.stage, r.path(n)})
			}
		}
	}
	r.misplaced(table, keys, "pass", "hooks", "libraries", "engine_sets")
	r.table(table, "a pass", keys)
	return p
}

type stageKey struct {
	stage reflect.Stage
	key   string
}

// stageKeys lists the stages in the order that they run.
func stageKeys() []stageKey {
	return []stageKey{
		{reflect.StageTask, "task"}, {reflect.StageMesh, "mesh"}, {reflect.StageVertex, "vertex"},
		{reflect.StageTessellationControl, "tess_control"}, {reflect.StageTessellationEvaluation, "tess_evaluation"},
		{reflect.StageGeometry, "geometry"}, {reflect.StageFragment, "fragment"}, {reflect.StageCompute, "compute"},
		{reflect.StageRayGen, "raygen"}, {reflect.StageMiss, "miss"}, {reflect.StageClosestHit, "closest_hit"},
		{reflect.StageAnyHit, "any_hit"}, {reflect.StageIntersection, "intersection"}, {reflect.StageCallable, "callable"},
	}
}

func stageIndex(stage reflect.Stage) int {
	return slices.IndexFunc(stageKeys(), func(s stageKey) bool { return s.stage == stage })
}

func keyOf(stage reflect.Stage) string { return stageKeys()[stageIndex(stage)].key }
