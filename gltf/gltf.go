// Package gltf turns the materials of a .gltf or .glb file into definitions.
//
// A loader takes "helmet.glb#Visor" by itself, and follows changes to the file.
// Use this package to list a model's materials, to follow its variants, or to
// change a definition before it is linked. A definition names its images by
// paths, so link it with a loader of the file system that the model is in.
//
// The package needs neither a GPU nor cgo.
package gltf

import (
	"fmt"
	"io/fs"
	"slices"

	"github.com/sinter/sinter/internal/gltffile"
	"github.com/sinter/sinter/internal/gltfmat"
	"github.com/sinter/sinter/internal/spell"
	"github.com/sinter/sinter/materialsystem/material"
)

const (
	// LayerName is the name of each definition's one layer, so a parameter is "gltf.roughness".
	LayerName = gltfmat.LayerName
	// DefaultIndex stands for glTF's default material, which a primitive has if it names none.
	DefaultIndex = gltffile.None
)

// Model is the materials of one file. It holds none of the file's buffers or
// images, and never changes, so goroutines may share it.
type Model struct{ model *gltfmat.Model }

// Open reads a model, and none of the files that it refers to.
func Open(fsys fs.FS, name string) (*Model, error) {
	reader, err := gltffile.Open(fsys, name)
	if err != nil {
		return nil, err
	}
	model, err := gltfmat.New(reader.File)
	if err != nil {
		return nil, err
	}
	return &Model{model}, nil
}

// Materials returns each material's name, by index. Names may be empty or repeated.
func (m *Model) Materials() []string {
	names := make([]string, len(m.model.Materials))
	for i := range names {
		names[i] = m.model.Materials[i].Name
	}
	return names
}

// Find returns the index of the material that a loader would take for this text after a #.
func (m *Model) Find(nameOrIndex string) (int, error) {
	index, err := m.model.Find(nameOrIndex)
	if err != nil {
		return 0, m.model.Errorf("", "%w", err)
	}
	return index, nil
}

// Definition returns the material at an index, or at [DefaultIndex]. The caller owns it.
func (m *Model) Definition(index int) (material.Definition, error) {
	if index < DefaultIndex || index >= len(m.model.Materials) {
		return material.Definition{}, m.model.Errorf("", "there is no materials[%d]; the file has %d", index, len(m.model.Materials))
	}
	converted, err := m.model.Convert(index)
	if err != nil {
		return material.Definition{}, err
	}
	return definition(m.model.Reference(index), converted), nil
}

// Default returns glTF's default material: a white, rough metal.
func Default() material.Definition { return definition("glTF's default material", gltfmat.Default()) }

func definition(name string, m gltfmat.Material) material.Definition {
	return material.Definition{
		Name:     name,
		Template: gltfmat.Template,
		Layers:   []material.Layer{{Name: LayerName, Shader: gltfmat.Shader, Params: m.Params}},
		State:    material.Overrides{Blend: m.Blend, Cull: m.Cull},
	}
}

// Variants returns the names that KHR_materials_variants gives to sets of materials.
func (m *Model) Variants() []string {
	var names []string
	for _, v := range m.model.Variants() {
		names = append(names, v.Name)
	}
	return names
}

// Assignments returns the index of the material of each primitive of each mesh,
// in a variant or, for "", in none.
func (m *Model) Assignments(variant string) ([][]int, error) {
	chosen := gltffile.None
	if variant != "" {
		names := m.Variants()
		chosen = slices.Index(names, variant)
		if chosen < 0 {
			return nil, fmt.Errorf("%s: the model has no variant %q%s", m.model.Name, variant, spell.Hint(variant, names))
		}
	}
	meshes := make([][]int, len(m.model.Meshes))
	for i, mesh := range m.model.Meshes {
		for _, p := range mesh.Primitives {
			meshes[i] = append(meshes[i], p.MaterialIn(chosen))
		}
	}
	return meshes, nil
}
