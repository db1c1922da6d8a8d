package render

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"runtime"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"golang.org/x/sync/errgroup"

	"github.com/sinter/sinter/cmd/internal/mesh"
	"github.com/sinter/sinter/materialsystem/material"
	"github.com/sinter/sinter/shaders/scene"
	"github.com/sinter/sinter/vulkan/state"
)

const litTemplate, unlitTemplate = "sinter/lit", "sinter/unlit"

// Figure is a model with a material on each part. It is for one goroutine.
type Figure struct {
	Model *mesh.Model
	// Materials are as their files have them. Parts that need more wear variants of them.
	Materials []Material

	library  *Library
	choices  []int      // by part: an index into Materials
	worn     []Material // by part; zero until Update can make it
	variants map[variantKey]*variant
}

// variantKey is a material, and what a part needs besides.
type variantKey struct {
	material                    int
	topology                    state.Topology
	isUnlit, isSkinned, isMorph bool
}

type variant struct {
	Material // zero if it has never linked
	from     *material.Material
	err      error
}

// Wear returns a figure that has one material all over. Call [Figure.Update] before drawing it.
func (l *Library) Wear(model *mesh.Model, m Material) *Figure {
	return &Figure{
		Model: model, Materials: []Material{m}, library: l,
		choices: make([]int, len(model.Parts)), worn: make([]Material, len(model.Parts)), variants: map[variantKey]*variant{},
	}
}

// OpenFigure is [Library.Wear] for a model of the library's, in its own materials.
func (l *Library) OpenFigure(ctx context.Context, model *mesh.Model) (*Figure, error) {
	f := l.Wear(model, Material{})
	var used []int
	for _, part := range model.Parts {
		used = append(used, part.Material)
	}
	slices.Sort(used)
	used = slices.Compact(used)
	for i, part := range model.Parts {
		f.choices[i], _ = slices.BinarySearch(used, part.Material)
	}
	f.Materials = make([]Material, len(used))
	var loads errgroup.Group
	loads.SetLimit(runtime.GOMAXPROCS(0))
	for i, index := range used {
		loads.Go(func() (err error) {
			f.Materials[i], err = l.modelMaterial(ctx, model, index)
			return err
		})
	}
	return f, loads.Wait()
}

func (l *Library) modelMaterial(ctx context.Context, model *mesh.Model, index int) (Material, error) {
	if index == mesh.NoMaterial {
		return l.define(ctx, material.Definition{Name: model.Name, Template: litTemplate, Layers: []material.Layer{{Shader: "sinter/gltf"}}})
	}
	return l.Link(ctx, fmt.Sprintf("%s#%d", model.Name, index))
}

// Update gives each part its material, and follows those that have loaded or
// reloaded since the last call. A part whose material does not suit it is left out.
func (f *Figure) Update(ctx context.Context) error {
	var errs []error
	for i := range f.Model.Parts {
		err := f.dress(ctx, i)
		if err != nil && !slices.Contains(errs, err) {
			errs = append(errs, err)
		}
	}
	return errors.Join(errs...)
}

func (f *Figure) dress(ctx context.Context, index int) error {
	part := &f.Model.Parts[index]
	key := variantKey{material: f.choices[index], topology: part.Topology, isSkinned: part.Joints != nil, isMorph: part.Weights != nil}
	key.isUnlit = part.Topology != state.Triangles && !part.HasNormals // as glTF recommends
	base := f.Materials[key.material]
	if key == (variantKey{material: key.material}) {
		f.worn[index] = base
		return nil
	}
	linked := base.Material().Linked()
	if linked == nil {
		return nil
	}
	v := f.variants[key]
	if v == nil {
		v = new(variant)
		f.variants[key] = v
	}
	if v.from != linked {
		v.from = linked
		v.err = v.link(ctx, f.library, key)
	}
	if v.err != nil || f.worn[index].Instance != nil {
		return v.err
	}
	f.worn[index] = v.Another()
	return pose(f.worn[index], part)
}

func (v *variant) link(ctx context.Context, l *Library, key variantKey) (err error) {
	definition := v.from.Definition()
	if key.topology != state.Triangles {
		template := v.from.Template.Name
		if template != litTemplate && template != unlitTemplate {
			return fmt.Errorf("%s: the model has lines or points, which are drawn only with %s and %s", v.from.Name, litTemplate, unlitTemplate)
		}
		if key.isUnlit {
			template = unlitTemplate
		}
		definition.Template = templateFor(template, key.topology)
	}
	var first []material.Layer
	if key.isMorph {
		first = append(first, material.Layer{Shader: scene.MorphLayer})
	}
	if key.isSkinned {
		first = append(first, material.Layer{Shader: scene.SkinLayer})
	}
	// A material that was written for the model has these layers already.
	first = slices.DeleteFunc(first, func(wanted material.Layer) bool {
		return slices.ContainsFunc(definition.Layers, func(had material.Layer) bool { return "sinter/"+had.Name == wanted.Shader })
	})
	definition.Layers = append(first, definition.Layers...)
	if v.Instance != nil {
		return v.Material.Material().Redefine(ctx, definition)
	}
	v.Material, err = l.define(ctx, definition)
	return err
}

func templateFor(base string, topology state.Topology) string {
	if topology == state.Points {
		return base + " as points"
	}
	return base + " as lines"
}

// withLinesAndPoints adds to some templates the built-in ones with other topologies.
func withLinesAndPoints(templates map[string]material.TemplateDefinition) map[string]material.TemplateDefinition {
	all := map[string]material.TemplateDefinition{}
	maps.Copy(all, templates)
	for _, base := range []string{litTemplate, unlitTemplate} {
		for _, topology := range []state.Topology{state.Lines, state.Points} {
			all[templateFor(base, topology)] = material.TemplateDefinition{Extends: base, Passes: []material.PassDefinition{
				{Name: scene.ForwardPass, State: state.RenderState{Topology: topology}},
				{Name: scene.DepthPass, Disabled: true},
			}}
		}
	}
	return all
}

// Items returns the figure's parts, moved by a transform.
func (f *Figure) Items(place mgl32.Mat4) (items []Item) {
	for i, part := range f.Model.Parts {
		if f.worn[i].Instance != nil {
			items = append(items, Item{Mesh: part.Mesh, Material: f.worn[i], Model: place.Mul4(part.World)})
		}
	}
	return items
}

// Close closes the figure's materials.
func (f *Figure) Close() {
	for _, m := range f.Materials {
		m.Material().Close()
	}
	for _, v := range f.variants {
		if v.Instance != nil {
			v.Material.Material().Close()
		}
	}
}
