package inspect

import (
	"context"
	"fmt"
	goreflect "reflect"
	"slices"
	"strings"

	"github.com/sinter/sinter/inspect/internal/sheet"
	"github.com/sinter/sinter/materialsystem"
	"github.com/sinter/sinter/materialsystem/material"
)

// view is all that the page shows of one material.
type view struct {
	ID        uint64 `json:"id"`
	Name      string `json:"name"`
	IsLoading bool   `json:"isLoading"`
	Template  string `json:"template"`
	// Sections holds the layers in order, and then the libraries and main modules that have parameters.
	Sections []*section `json:"sections"`
	Globals  []control  `json:"globals"`
	Passes   []pass     `json:"passes"`
	// Way is how it is drawn, and Why what keeps it from the system's way.
	Way materialsystem.Way `json:"way"`
	Why string             `json:"why"`

	Text      string `json:"text"`
	SavedText string `json:"savedText"`
	IsUnsaved bool   `json:"isUnsaved"`
	CanUndo   bool   `json:"canUndo"`
	CanRedo   bool   `json:"canRedo"`
	// CannotSave says why not.
	CannotSave string        `json:"cannotSave,omitempty"`
	Obstacle   *obstacleView `json:"obstacle,omitempty"`
}

type section struct {
	Name string `json:"name"`
	// Shader is "" for a library or a main module.
	Shader      string `json:"shader"`
	IsOn        bool   `json:"isOn"`
	IsInherited bool   `json:"isInherited"`
	IsUnsaved   bool   `json:"isUnsaved"`
	// Place is the layer's in the stack of the text, or -1 if the game has added it.
	Place    int       `json:"place"`
	Opacity  *control  `json:"opacity,omitempty"`
	Controls []control `json:"controls"`
}

type obstacleView struct {
	Stamp     string           `json:"stamp"`
	Conflicts []sheet.Conflict `json:"conflicts"`
	Problems  []problem        `json:"problems"`
}

func (in *Inspector) view(ctx context.Context, r request) (*view, error) {
	m, err := in.material(r)
	if err != nil {
		return nil, err
	}
	linked := m.Next()
	if linked == nil {
		return loadingView(m), nil
	}
	d := in.documentOf(m, linked)
	d.mu.Lock()
	defer d.mu.Unlock()
	d.catchUp(ctx, linked)
	return d.view(m), nil
}

func loadingView(m *materialsystem.Material) *view {
	return &view{ID: m.ID(), Name: m.Name(), IsLoading: true, Sections: []*section{}, Globals: []control{}, Passes: []pass{}}
}

// view needs the document's lock.
func (d *document) view(m *materialsystem.Material) *view {
	v := loadingView(m)
	linked := m.Next()
	if linked == nil {
		return v
	}
	v.Name, v.IsLoading, v.Template = linked.Name, false, linked.Template.Name
	v.Globals = d.in.globalControls(linked.Params)
	v.Passes = passesOf(linked)
	v.Way, v.Why = m.Way()
	v.IsUnsaved = d.isUnsaved()
	v.CanUndo, v.CanRedo = len(d.history.undo) > 0, len(d.history.redo) > 0
	if _, err := d.destination(); err != nil {
		v.CannotSave = err.Error()
	}
	if o := d.obstacle; o != nil {
		v.Obstacle = &obstacleView{o.stamp(), o.conflicts, explain(o.err, d.in.system.ReadFile)}
	}
	v.Sections = sectionsOf(m, linked)

	// A file that was broken before it was first looked at has no text, and an obstacle.
	text, textErr := d.parse(d.text)
	base, baseErr := d.parse(d.base)
	if textErr == nil && baseErr == nil {
		v.Text, v.SavedText = text.Text(), base.Text()
		inherited, _ := d.inherited() // the system reports a broken base itself
		v.mark(text, base, inherited, namesIn(linked.Params))
	}
	return v
}

func sectionsOf(m *materialsystem.Material, linked *material.Material) []*section {
	sections := []*section{}
	byName := map[string]*section{}
	opacities := map[*material.Param]*section{}
	for _, l := range linked.Definition().Layers {
		s := &section{Name: l.Name, Shader: l.Shader, IsOn: !l.Disabled, Place: -1, Controls: []control{}}
		s.Opacity = &control{
			Name: l.Name + "." + opacityName, Label: "opacity", Kind: numberControl, Type: "float",
			Value: 1, Default: 1, Min: new(0.0), Max: new(1.0), IsUsed: true,
		}
		if p, err := linked.Params.Lookup(s.Opacity.Name); err == nil {
			opacities[p] = s
		}
		sections = append(sections, s)
		byName[l.Name] = s
	}
	for _, p := range linked.Params.List {
		if p.Global {
			continue
		}
		controls := describeParam(m, linked, p)
		if s := opacities[p]; s != nil {
			s.Opacity.Value, s.Opacity.Overridden = controls[0].Value, controls[0].Overridden
			continue
		}
		scope, _, _ := strings.Cut(p.Name, ".")
		if byName[scope] == nil {
			byName[scope] = &section{Name: scope, IsOn: true, Place: -1}
			sections = append(sections, byName[scope])
		}
		byName[scope].Controls = append(byName[scope].Controls, controls...)
	}
	return sections
}

func describeParam(m *materialsystem.Material, linked *material.Material, p *material.Param) []control {
	switch p.Kind {
	case material.UniformParam:
		controls := controlsOf(p, p.Decode(linked.Uniforms), linked.Params)
		markOverridden(controls, m, p)
		return controls
	case material.ConstantParam:
		return controlsOf(p, p.Value, nil)
	}
	controls := controlsOf(p, nil, nil)
	for i := range controls {
		if c := &controls[i]; c.Kind == imageControl {
			c.Value = p.Default
		}
	}
	for _, t := range linked.Textures {
		if t.Param == p && t.Picture != nil && t.Element < len(controls) && controls[t.Element].Kind == imageControl {
			c := &controls[t.Element]
			c.Value = t.Picture.Name
			c.Detail = fmt.Sprintf("%d × %d", t.Picture.Width, t.Picture.Height)
			c.Thumbnail = fmt.Sprintf("api/materials/%d/textures/%x", m.ID(), t.Picture.Key)
		}
	}
	return controls
}

// markOverridden notes what [materialsystem.Material.Set] has laid over a uniform, where an edit would not show.
func markOverridden(controls []control, m *materialsystem.Material, p *material.Param) {
	drawn := m.Linked()
	value, err := m.Get(p.Name)
	if err != nil || drawn == nil || m.Linked() != drawn {
		return
	}
	old, err := drawn.Params.Lookup(p.Name)
	if err != nil || goreflect.DeepEqual(value, old.Decode(drawn.Uniforms)) {
		return
	}
	set, own := controlsOf(old, value, drawn.Params), controlsOf(old, old.Decode(drawn.Uniforms), drawn.Params)
	for i := range min(len(set), len(controls)) {
		if set[i].Name == controls[i].Name && !goreflect.DeepEqual(set[i].Value, own[i].Value) {
			controls[i].Overridden = set[i].Value
		}
	}
}

// mark notes what the text says of each layer and control, and where that is unsaved.
func (v *view) mark(text, base *sheet.Sheet, inherited sheet.Inherited, names sheet.Names) {
	given := text.Given(names)
	unsaved := text.Since(base, inherited, names)
	markControl := func(c *control, name string) {
		isPart := func(other string) bool { return sheet.Covers(name, other) }
		isWhole := func(other string) bool { return sheet.Covers(other, name) }
		c.IsGiven = slices.ContainsFunc(given, isPart)
		c.IsPartOfGiven = !c.IsGiven && slices.ContainsFunc(given, isWhole)
		c.IsUnsaved = slices.ContainsFunc(unsaved.Params, isPart) || slices.ContainsFunc(unsaved.Params, isWhole)
	}
	stack := text.Stack(inherited)
	for _, s := range v.Sections {
		for i := range s.Controls {
			markControl(&s.Controls[i], s.Controls[i].Name)
		}
		if s.Shader == "" {
			continue
		}
		markControl(s.Opacity, names(s.Opacity.Name))
		s.Place = slices.Index(stack, s.Name)
		s.IsInherited = inherited.Has(s.Name)
		s.IsUnsaved = slices.Contains(unsaved.Layers, s.Name)
	}
}
