package material

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sinter/sinter/materialsystem/material/internal/blend"
)

// LayerSet names the layers that merged code holds, for each template. It has only
// paths and constants, so it outlasts edits of its files. It never changes.
type LayerSet struct{ byTemplate map[string]*namedLayers }

type namedLayers struct {
	layers    []Layer
	libraries []string
}

// NewLayerSet returns the set of all the layers that some materials have. A layer
// with other constants, or with an opacity or another kind of mask, is another layer.
func NewLayerSet(materials ...*Material) *LayerSet {
	set := &LayerSet{byTemplate: map[string]*namedLayers{}}
	seen := map[string]bool{}
	for _, m := range materials {
		named := set.byTemplate[m.Template.Name]
		if named == nil {
			named = new(namedLayers)
			set.byTemplate[m.Template.Name] = named
		}
		for _, p := range m.program.parts {
			if p.role == libraryRole && !p.ofTemplate && !slices.Contains(named.libraries, p.name) {
				named.libraries = append(named.libraries, p.name)
			}
		}
		constants := m.changedConstants()
		for i := range m.resolved.Layers {
			own := &m.resolved.Layers[i]
			layer := codeOfLayer(own, constants[own.Name])
			if key := m.Template.Name + layer.Name; !layer.Disabled && !seen[key] {
				seen[key] = true
				named.layers = append(named.layers, layer)
			}
		}
	}
	for _, named := range set.byTemplate {
		named.sort()
	}
	return set
}

// sort makes the code independent of the materials' order, and so lets a driver's cache find it again.
func (n *namedLayers) sort() {
	slices.Sort(n.libraries)
	slices.SortFunc(n.layers, func(a, b Layer) int { return strings.Compare(a.Name, b.Name) })
	for i := range n.layers {
		n.layers[i].Name = fmt.Sprintf("%s#%d", scopeOf(n.layers[i].Shader), i+1)
	}
}

// changedConstants returns the values that are not the defaults, by layer and then by name.
func (m *Material) changedConstants() map[string]map[string]any {
	changed := map[string]map[string]any{}
	for _, p := range m.Params.List {
		if p.Kind != ConstantParam || p.Value == p.Default {
			continue
		}
		layer, name, _ := strings.Cut(p.Name, ".")
		if changed[layer] == nil {
			changed[layer] = map[string]any{}
		}
		changed[layer][name] = p.Value
	}
	return changed
}

// codeOfLayer returns a layer with only what decides its code. Its name spells all of that.
func codeOfLayer(l *Layer, constants map[string]any) Layer {
	code := Layer{Shader: l.Shader, Disabled: l.Disabled, Params: constants}
	if l.isBlended() {
		code.Opacity = new(1.0)
	}
	if mask := l.Mask; mask != nil {
		code.Mask = &Mask{VertexColor: mask.VertexColor, Shader: mask.Shader, Function: mask.Function, Channel: mask.Channel, UVSet: mask.UVSet, Invert: mask.Invert}
	}
	if l.Mask.source() == blend.Texture {
		code.Mask.File = "white"
	}
	code.Name = fmt.Sprintf("\x00%q %v %t %v", l.Shader, code.Params, l.isBlended(), code.Mask.recipe())
	return code
}
