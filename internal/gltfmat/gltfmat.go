// Package gltfmat turns a glTF file's materials into values for the layer
// sinter/gltf. Package gltf and the material loader both make definitions from them.
package gltfmat

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/sinter/sinter/internal/gltffile"
	"github.com/sinter/sinter/internal/spell"
)

const (
	// Template is every glTF material's.
	Template = "sinter/lit"
	// LayerName starts the names of every glTF material's parameters.
	LayerName = "gltf"
	// Shader is that layer's.
	Shader = "sinter/gltf"
	// DefaultName selects glTF's default material, unless the file gives the name to another.
	DefaultName = "default"
)

// Model is a file whose required extensions are known. It never changes.
type Model struct {
	*gltffile.File
	// lacksTangents holds the materials of the primitives that have no tangents.
	lacksTangents map[int]bool
}

var knownExtensions = []string{
	"KHR_materials_anisotropy", "KHR_materials_clearcoat", "KHR_materials_dispersion", "KHR_materials_emissive_strength",
	"KHR_materials_ior", "KHR_materials_iridescence", "KHR_materials_pbrSpecularGlossiness", "KHR_materials_sheen",
	"KHR_materials_specular", "KHR_materials_transmission", "KHR_materials_unlit", "KHR_materials_variants", "KHR_materials_volume",
	"KHR_texture_transform", "KHR_texture_basisu", "EXT_texture_webp", "MSFT_texture_dds",

	// These change nothing in a material.
	"KHR_draco_mesh_compression", "EXT_meshopt_compression", "KHR_meshopt_compression", "KHR_mesh_quantization",
	"EXT_mesh_gpu_instancing", "KHR_lights_punctual", "EXT_lights_image_based", "EXT_lights_ies",
	"KHR_animation_pointer", "KHR_node_visibility", "KHR_xmp_json_ld",
}

// New refuses a file that requires an extension which could change its materials in unknown ways.
func New(f *gltffile.File) (*Model, error) {
	var unknown []string
	for _, name := range f.ExtensionsRequired {
		if !slices.Contains(knownExtensions, name) {
			unknown = append(unknown, name)
		}
	}
	if len(unknown) > 0 {
		return nil, f.Errorf("extensionsRequired", "the model needs %s, which Sinter does not support", quoteSome(unknown))
	}
	m := &Model{File: f, lacksTangents: map[int]bool{}}
	for _, mesh := range f.Meshes {
		for _, p := range mesh.Primitives {
			_, hasTangents := p.Attributes["TANGENT"]
			if hasTangents {
				continue
			}
			m.lacksTangents[p.Material] = true
			for _, mapping := range p.Extensions.Variants.Mappings {
				m.lacksTangents[mapping.Material] = true
			}
		}
	}
	return m, nil
}

// mostListed keeps a message short.
const mostListed = 8

func quoteSome(names []string) string {
	var quoted []string
	for _, name := range names[:min(len(names), mostListed)] {
		quoted = append(quoted, fmt.Sprintf("%.100q", name))
	}
	if len(names) > mostListed {
		quoted = append(quoted, fmt.Sprintf("and %d more", len(names)-mostListed))
	}
	return strings.Join(quoted, ", ")
}

// Index reads a number as a reference writes it: with no sign and no leading zero.
func Index(text string) (index int, ok bool) {
	index, err := strconv.Atoi(text)
	return index, err == nil && index >= 0 && strconv.Itoa(index) == text
}

// Find returns the material that follows the # of a reference, or [gltffile.None]
// for the default one. An index wins over a name, so that every material can be
// reached. With no text, a model must have no more than one.
func (m *Model) Find(text string) (int, error) {
	index, isIndex := Index(text)
	switch {
	case isIndex && index < len(m.Materials):
		return index, nil
	case text == "" && len(m.Materials) <= 1:
		return len(m.Materials) - 1, nil
	case text == "":
		return 0, fmt.Errorf("choose a material by adding #NAME or #INDEX; %s", m.choices())
	}
	var named []int
	for i := range m.Materials {
		if m.Materials[i].Name == text {
			named = append(named, i)
		}
	}
	switch {
	case len(named) == 1:
		return named[0], nil
	case len(named) > 1:
		return 0, fmt.Errorf("%d materials are named %q; choose one by its index, such as #%d or #%d", len(named), text, named[0], named[1])
	case text == DefaultName:
		return gltffile.None, nil
	}
	hint := spell.Hint(text, m.names())
	if hint == "" || isIndex {
		hint = "; " + m.choices()
	}
	return 0, fmt.Errorf("the model has no material %q%s", text, hint)
}

func (m *Model) names() []string {
	var names []string
	for i := range m.Materials {
		if m.Materials[i].Name != "" {
			names = append(names, m.Materials[i].Name)
		}
	}
	return names
}

func (m *Model) choices() string {
	if len(m.Materials) == 0 {
		return "it has none but #" + DefaultName
	}
	text := fmt.Sprintf("its indices run from 0 to %d", len(m.Materials)-1)
	names := m.names()
	if len(names) > 0 {
		text += ", and its names are " + quoteSome(names)
	}
	return text
}

// Reference returns the name under which a loader finds a material, or the default one.
func (m *Model) Reference(index int) string {
	if index == gltffile.None {
		return m.Name + "#" + DefaultName
	}
	return m.Name + "#" + strconv.Itoa(index)
}

// ImagePrefix and an index follow the # in the path of one of a model's images.
const ImagePrefix = "image"

// imagePath returns the path by which a material names an image.
func (m *Model) imagePath(index int) (string, error) {
	u := m.Images[index].URI
	if u.IsFile() {
		return m.Path(u, gltffile.At("images", index)+".uri")
	}
	return m.Name + "#" + ImagePrefix + strconv.Itoa(index), nil
}
