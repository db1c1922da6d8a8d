package declare

import (
	"slices"

	"github.com/sinter/sinter/internal/spell"
	"github.com/sinter/sinter/internal/spv/notes"
	"github.com/sinter/sinter/reflect"
	"github.com/sinter/sinter/spirv"
)

// StateConstant is a constant marked @state. The loader gives it a setting of
// the material's render state, so it is no parameter.
type StateConstant struct {
	ID      uint32
	Setting StateSetting
}

// StateSetting is a key of a state table.
type StateSetting string

// The settings that a constant can follow.
const (
	BlendSetting    StateSetting = "blend"
	CoverageSetting StateSetting = "alpha_to_coverage"
	CullSetting     StateSetting = "cull"
	// TableSetting is true where parameters are read from a table.
	TableSetting StateSetting = "table"
)

func (d *declarer) addState(c reflect.Constant, r remarks) {
	for _, other := range notes.Annotations {
		if other.Key != "@state" && r.has(other.Key) {
			d.Addf(d.placeOf(r), "%s: @state makes it no parameter; remove %s", c.Name, other.Key)
		}
	}
	settings := []string{string(BlendSetting), string(CoverageSetting), string(CullSetting), string(TableSetting)}
	text := r.notes["@state"]
	setting := StateSetting(text)
	isFlag := setting == CoverageSetting || setting == TableSetting
	switch {
	case !slices.Contains(settings, text):
		d.Addf(d.placeOf(r), "%s: @state has no setting %q%s", c.Name, text, spell.Choices(text, settings))
	case isFlag && c.Default.Type.Kind != spirv.ScalarBool:
		d.Addf(d.placeOf(r), "%s: @state %s is for a bool", c.Name, text)
	case !isFlag && !c.Default.Type.IsInteger():
		d.Addf(d.placeOf(r), "%s: @state %s is for an int or a uint", c.Name, text)
	default:
		d.States = append(d.States, StateConstant{c.ConstantID, setting})
	}
}
