package render

import (
	"io/fs"

	"github.com/sinter/sinter/internal/output"
	"github.com/sinter/sinter/materialsystem/material"
)

// AddInputs notes the files of fsys that m is made from, with the textures that
// it names but has no use for at present, as in a layer that is switched off.
func (m Material) AddInputs(inputs *output.Inputs, fsys fs.FS) {
	linked := m.Material().Linked()
	if linked == nil {
		return
	}
	definition := linked.Definition()
	names := appendPaths(linked.Files(), definition.Params)
	for _, layer := range definition.Layers {
		names = appendPaths(names, layer.Params)
		if layer.Mask != nil {
			names = append(names, layer.Mask.File, layer.Mask.Shader)
		}
	}
	inputs.AddFiles(fsys, names)
}

// appendPaths appends whatever in a parameter's value may be a path.
func appendPaths(names []string, value any) []string {
	switch value := value.(type) {
	case string:
		return append(names, value)
	case material.Texture:
		return append(names, value.Files...)
	case []any:
		for _, element := range value {
			names = appendPaths(names, element)
		}
	case map[string]any:
		for _, member := range value {
			names = appendPaths(names, member)
		}
	}
	return names
}
