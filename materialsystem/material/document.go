package material

import (
	"github.com/sinter/sinter/internal/gltffile"
	"github.com/sinter/sinter/materialsystem/internal/source"
	"github.com/sinter/sinter/materialsystem/internal/toml"
)

// document is a TOML file: a material, a template, or some other program's.
// It is read as both if its keys do not tell. Its definition is usable, though incomplete, when it has faults.
type document struct {
	material *Definition
	template *TemplateDefinition
	faults   error
}

// document returns a parsed file, or an error if it is unreadable or not TOML.
func (l *Loader) document(name string, d *source.Deps) (*document, error) {
	return l.documents.Get(l.ctx, name, d, func(d *source.Deps) (*document, error) {
		if gltffile.IsInModel(name) {
			return l.modelDocument(name, d)
		}
		text, err := l.files.Read(name, d).Bytes()
		if err != nil {
			return nil, err
		}
		file, err := toml.Parse(name, text, l.isRegistered)
		if err != nil {
			return nil, err
		}
		doc := &document{faults: file.Faults}
		if file.Material != nil {
			doc.material = definitionOf(name, file.Material)
		}
		if file.Template != nil {
			doc.template = templateDefinitionOf(file.Template)
		}
		return doc, nil
	})
}

func (l *lineage) isRegistered(template string) bool {
	_, ok := l.options.Templates[template]
	return ok
}

func definitionOf(name string, file *toml.MaterialFile) *Definition {
	d := &Definition{
		Name: name, Template: file.Template, Extends: file.Extends, Libraries: file.Libraries, Order: file.Order,
		Params: file.Params, State: Overrides(file.State), SkipPasses: file.SkipPasses, origins: file.Origins,
	}
	for _, l := range file.Layers {
		d.Layers = append(d.Layers, Layer{
			Name: l.Name, Shader: l.Shader, Params: l.Params, Disabled: l.Disabled,
			Opacity: l.Opacity, Mask: maskOf(l.Mask), origins: l.Origins,
		})
	}
	return d
}

func templateDefinitionOf(file *toml.TemplateFile) *TemplateDefinition {
	t := &TemplateDefinition{Extends: file.Extends, Hooks: file.Hooks, Libraries: file.Libraries, EngineSets: file.EngineSets, Params: file.Params, origins: file.Origins}
	for i := range file.Passes {
		t.Passes = append(t.Passes, passDefinitionOf(&file.Passes[i]))
	}
	return t
}

func passDefinitionOf(table *toml.PassTable) PassDefinition {
	p := PassDefinition{Name: table.Name, Disabled: table.Disabled, origins: table.Origins, table: table}
	for _, main := range table.Mains {
		p.Mains = append(p.Mains, Main(main))
	}
	p.applyTable(table)
	return p
}

// applyTable changes the state of a pass by the keys that a file gives.
func (p *PassDefinition) applyTable(table *toml.PassTable) {
	overrides := Overrides(table.State.State)
	if overrides.DepthWrite != nil {
		p.KeepDepthWrite = overrides.asksForDepthWrite()
	}
	override(&p.State.Topology, table.State.Topology)
	override(&p.State.PatchPoints, table.State.PatchPoints)
	p.State = overrides.apply(p.State, AllState)
	for i, blend := range table.State.Blends {
		blend.Keep = p.State.Blend[i].Keep
		p.State.Blend[i] = blend
	}
	if table.Overrides != nil {
		p.Fixed = AllState &^ StateGroups(*table.Overrides)
	}
}

// Recipe returns a material file, for the root folder, that holds only what
// decides m's code and render state. Loading it gives the same pipelines as m.
func (m *Material) Recipe() string {
	d := m.resolved
	file := toml.MaterialFile{Template: d.Template, Libraries: d.Libraries, SkipPasses: d.SkipPasses, State: toml.State(d.State)}
	for _, l := range d.Layers {
		if !l.Disabled {
			file.Layers = append(file.Layers, toml.LayerTable{Name: l.Name, Shader: l.Shader, Opacity: l.Opacity, Mask: l.Mask.recipe()})
		}
	}
	file.Params = map[string]any{}
	for _, p := range m.Params.List {
		if p.Kind == ConstantParam {
			file.Params[p.Name] = p.Value
		}
	}
	return file.Text()
}
