package inspect

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/sinter/sinter/materialsystem/material"
	"github.com/sinter/sinter/reflect"
	"github.com/sinter/sinter/spirv"
)

// controlKind says which widget shows a value.
type controlKind string

const (
	numberControl controlKind = "number"
	toggleControl controlKind = "toggle"
	vectorControl controlKind = "vector"
	colorControl  controlKind = "color"
	imageControl  controlKind = "image"
	// textControl only says what a parameter is.
	textControl controlKind = "text"
)

// control is a parameter, or one member or element of it.
type control struct {
	Name  string      `json:"name"`
	Label string      `json:"label"`
	Group string      `json:"group,omitempty"`
	Kind  controlKind `json:"kind"`
	Type  string      `json:"type"`
	// Source is where it is declared.
	Source  string   `json:"source"`
	Value   any      `json:"value"`
	Default any      `json:"default"`
	Min     *float64 `json:"min,omitempty"`
	Max     *float64 `json:"max,omitempty"`
	IsWhole bool     `json:"isWhole,omitempty"` // its numbers are integers
	// PerRow is how many of a matrix's numbers make a column.
	PerRow     int    `json:"perRow,omitempty"`
	IsConstant bool   `json:"isConstant,omitempty"`
	IsUsed     bool   `json:"isUsed"`
	Thumbnail  string `json:"thumbnail,omitempty"`
	// Detail is an image's size.
	Detail string `json:"detail,omitempty"`

	// IsGiven says that the text has a value for it, and IsPartOfGiven that the text has one for more than it.
	IsGiven       bool `json:"isGiven"`
	IsPartOfGiven bool `json:"isPartOfGiven,omitempty"`
	IsUnsaved     bool `json:"isUnsaved,omitempty"`
	// Overridden is what the game has set on the material, over the file's value.
	Overridden any `json:"overridden,omitempty"`
}

// maxParts is how many controls one parameter may have.
const maxParts = 256

// controlsOf lists the controls of a parameter that has some value. params, which
// may be nil, knows the ranges and colour marks of its parts.
func controlsOf(p *material.Param, value any, params *material.Params) []control {
	_, local, _ := strings.Cut(p.Name, ".")
	whole := control{
		Name: p.Name, Label: cmp.Or(p.Label, local, p.Name), Group: p.Group, Type: p.Type.String(), Source: p.Source,
		Value: value, Default: p.Default, IsConstant: p.Kind == material.ConstantParam, IsUsed: p.Active,
	}
	switch {
	case p.Kind == material.UniformParam || p.Kind == material.ConstantParam:
		parts := partLister{params: params}
		parts.add(whole, p.Type, p)
		if len(parts.list) <= maxParts {
			return parts.list
		}
	case p.Kind == material.ImageParam && p.Count == 1:
		whole.Kind = imageControl
		return []control{whole}
	case p.Kind == material.ImageParam && p.Count > 1 && p.Count <= maxParts:
		whole.Kind = imageControl
		elements := make([]control, p.Count)
		for i := range elements {
			elements[i] = whole.part(fmt.Sprintf("[%d]", i), nil, p.Default)
		}
		return elements
	}
	whole.Kind, whole.Value, whole.Default = textControl, whole.Type+", edited in the file", nil
	if p.Kind == material.ExternalParam {
		whole.Value = whole.Type + ", supplied by the game"
	}
	return []control{whole}
}

func (c control) part(suffix string, value, byDefault any) control {
	c.Name += suffix
	c.Label += suffix
	c.Value, c.Default = value, byDefault
	return c
}

// partLister walks a type beside its value and its default, which are as [material.Param.Decode] gives them.
type partLister struct {
	params *material.Params
	list   []control
}

// add takes the parameter whose rules hold for c: its own, or else that of the whole.
func (l *partLister) add(c control, t *reflect.Type, rules *material.Param) {
	if len(l.list) > maxParts {
		return
	}
	if l.params != nil {
		if own, err := l.params.Lookup(c.Name); err == nil && own.Global == rules.Global {
			rules = own
		}
	}
	members, isStruct := c.Value.(map[string]any)
	elements, isList := c.Value.([]any)
	switch {
	case isStruct:
		defaults, _ := c.Default.(map[string]any)
		for _, member := range t.Members {
			l.add(c.part("."+member.Name, members[member.Name], defaults[member.Name]), member.Type, rules)
		}
	case isList && t.Kind != reflect.KindVector:
		defaults, _ := c.Default.([]any)
		for i, element := range elements {
			var byDefault any
			if i < len(defaults) {
				byDefault = defaults[i]
			}
			l.add(c.part(fmt.Sprintf("[%d]", i), element, byDefault), t.Elem, rules)
		}
	default:
		l.list = append(l.list, c.leaf(t, rules))
	}
}

func (c control) leaf(t *reflect.Type, rules *material.Param) control {
	c.Type = t.String()
	c.Value, c.Default = finite(c.Value), finite(c.Default)
	if rules.IsBool() {
		c.Type = strings.NewReplacer("uint", "bool", "uvec", "bvec").Replace(c.Type)
		c.Value, c.Default = asBools(c.Value), asBools(c.Default)
	}
	c.IsWhole = !t.Scalar.IsFloat()
	_, isFlag := c.Value.(bool)
	switch {
	case isFlag:
		c.Kind = toggleControl
	case t.Kind == reflect.KindScalar:
		c.Kind = numberControl
	case t.Kind == reflect.KindMatrix:
		c.Kind, c.PerRow = vectorControl, int(t.Elem.Len)
	case t.Kind != reflect.KindVector:
		c.Kind, c.Value, c.Default = textControl, c.Type, nil
	case rules.Color && t.Len >= 3 && !c.IsWhole:
		c.Kind = colorControl
	default:
		c.Kind = vectorControl
	}
	if t.Scalar.Kind == spirv.ScalarUint {
		c.Min = new(0.0)
	}
	if rules.HasRange && rules.Min > -math.MaxFloat32 {
		c.Min = &rules.Min
	}
	if rules.HasRange && rules.Max < math.MaxFloat32 {
		c.Max = &rules.Max
	}
	return c
}

func asBools(value any) any {
	switch value := value.(type) {
	case uint32:
		return value != 0
	case []any:
		list := make([]any, len(value))
		for i, element := range value {
			list[i] = asBools(element)
		}
		return list
	}
	return value
}

// finite puts nil in place of the numbers that JSON does not have.
func finite(value any) any {
	var list []any
	switch value := value.(type) {
	case float32:
		if finite(float64(value)) == nil {
			return nil
		}
	case float64:
		if math.IsNaN(value) || math.IsInf(value, 0) {
			return nil
		}
	case []float32:
		for _, number := range value {
			list = append(list, finite(number))
		}
		return list
	case []any:
		for _, element := range value {
			list = append(list, finite(element))
		}
		return list
	}
	return value
}
