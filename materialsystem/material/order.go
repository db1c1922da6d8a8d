package material

import (
	"slices"

	"github.com/sinter/sinter/internal/spell"
	"github.com/sinter/sinter/materialsystem/internal/fault"
)

// reorder has the layers that child.Order names change places among themselves.
// The others stay, so a layer that the base gains later keeps its place.
func (d *Definition) reorder(child *Definition, index map[string]int, p *fault.List) {
	var places []int
	var layers []Layer
	for _, name := range child.Order {
		i, exists := index[name]
		switch {
		case !exists:
			names := make([]string, len(d.Layers))
			for j, l := range d.Layers {
				names[j] = l.Name
			}
			p.Addf(child.at("order", name), "order names %q, which is no layer%s", name, spell.Choices(name, names))
			return
		case slices.Contains(places, i):
			p.Addf(child.at("order", name), "order names %q twice", name)
			return
		}
		places = append(places, i)
		layers = append(layers, d.Layers[i])
	}
	slices.Sort(places)
	for i, place := range places {
		d.Layers[place] = layers[i]
	}
}
