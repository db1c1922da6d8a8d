package reflect

import (
	"fmt"
	"maps"
	"slices"

	"github.com/sinter/sinter/internal/spv"
	"github.com/sinter/sinter/spirv"
)

// Attribute is a vertex attribute: what a VkVertexInputAttributeDescription
// must supply at one location.
type Attribute struct {
	// Name and Semantic are those of the input that starts lowest in the
	// location, and Element counts which of its columns or elements this is.
	Name, Semantic string
	Element        int
	Location       uint32
	// Format holds Components of Scalar without conversion. A mesh may use any
	// format of the same numeric type.
	Format     Format
	Scalar     spirv.ScalarType
	Components int
	// Size is that of Format, in bytes. Above 16 it takes the next location too.
	Size uint32
	// Used reports whether the shader statically uses any input there.
	Used bool
}

// Attributes returns a vertex shader's attributes in order of location: one for
// each column of a matrix and each element of an array, and one for all the
// inputs that share a location. For another stage it returns none.
func (e *EntryPoint) Attributes() ([]Attribute, error) {
	if e.Stage != StageVertex {
		return nil, nil
	}
	inputs := located(e.Inputs)
	slices.SortStableFunc(inputs, func(a, b *Variable) int { return int(a.Component) - int(b.Component) })
	byLocation, total := map[uint32]Attribute{}, uint32(0)
	for _, v := range inputs {
		if total += uint32(v.Type.locations); total > 4*spv.MaxLocations || v.Type.locations > spv.MaxLocations {
			return nil, fmt.Errorf("%s: the vertex inputs take more than the limit of %d locations", e.moduleName(), spv.MaxLocations)
		}
		location := v.Location
		for element, t := range appendColumns(nil, v.Type) {
			a, shared := byLocation[location]
			if !shared {
				a = Attribute{Name: v.Name, Semantic: v.Semantic, Element: element, Location: location, Scalar: t.Scalar}
			}
			if a.Scalar != t.Scalar {
				return nil, fmt.Errorf("%s: vertex inputs %s (%v) and %s (%v) share location %d, so they must have one component type",
					e.moduleName(), a.Name, a.Scalar, v.Label(), t.Scalar, location)
			}
			if !a.widen(v, t) {
				return nil, fmt.Errorf("%s: no vertex format can supply input %s", e.moduleName(), v.declaration())
			}
			byLocation[location] = a
			location += uint32(t.locations)
		}
	}
	return slices.SortedFunc(maps.Values(byLocation), func(a, b Attribute) int { return int(int64(a.Location) - int64(b.Location)) }), nil
}

// widen makes a reach the end of t, a column of v, and reports whether a format does.
func (a *Attribute) widen(v *Variable, t *Type) bool {
	first := int(v.Component)
	if t.Scalar.Width == 64 {
		first /= 2 // Component counts 32-bit words
	}
	a.Components = max(a.Components, first+int(min(max(t.Len, 1), 5)))
	a.Format, a.Size = FormatOf(a.Scalar, a.Components), uint32(a.Components)*uint32(a.Scalar.Width)/8
	a.Used = a.Used || v.Used
	return a.Format != 0
}

// appendColumns appends the scalars and vectors that t is made of.
func appendColumns(columns []*Type, t *Type) []*Type {
	switch t.Kind {
	case KindArray, KindMatrix:
		for range t.Len {
			columns = appendColumns(columns, t.Elem)
		}
	case KindStruct:
		for _, m := range t.Members {
			columns = appendColumns(columns, m.Type)
		}
	default:
		columns = append(columns, t)
	}
	return columns
}
