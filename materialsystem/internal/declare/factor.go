package declare

import (
	"maps"
	"slices"

	"github.com/sinter/sinter/internal/spell"
	"github.com/sinter/sinter/internal/spv/notes"
	"github.com/sinter/sinter/materialsystem/internal/fault"
	"github.com/sinter/sinter/reflect"
)

// checkFactors refuses a @factor that could not take effect.
func (d *declarer) checkFactors() {
	textures := map[string]bool{}
	for _, r := range d.Resources {
		if len(r.Params) == 1 && r.Params[0].Kind == ImageParam && !r.Params[0].IsGlobal {
			textures[r.Params[0].Name] = true
		}
	}
	for _, r := range d.Resources {
		for _, p := range r.Params {
			for _, name := range p.FactorOf {
				if !textures[name] {
					d.Addf(fault.PlaceOf(p.Source, d.file), "%s: @factor names no texture of this shader: %q%s", p.Name, name, spell.Choices(name, slices.Sorted(maps.Keys(textures))))
				}
			}
		}
	}
}

// readFactor gives a block's member its @factor, if it has one.
func (d *declarer) readFactor(p *Param, block *Resource, r remarks) {
	name, isFactor := r.notes["@factor"]
	switch {
	case !isFactor:
	case name == "" || block.Descriptor != reflect.UniformBuffer:
		d.Addf(d.placeOf(r), "%s: @factor is for a member of a uniform block, and names the texture that it multiplies", p.Name)
	default:
		p.FactorOf = notes.Words(name)
		atStart := p.Slot
		atStart.Offset = 0
		if err := atStart.EncodeText(make([]byte, atStart.End()), "1"); err != nil {
			d.Addf(d.placeOf(r), "%s: @factor makes it 1 when %s is given: %w", p.Name, name, err)
		}
	}
}
