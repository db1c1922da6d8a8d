package report

import (
	"strings"

	"github.com/sinter/sinter/reflect"
)

// EntryPoint is what one shader needs.
type EntryPoint struct {
	Name            string     `json:"name"`
	Stage           string     `json:"stage"`
	WorkgroupSize   *[3]uint32 `json:"workgroupSize,omitempty"`
	WorkgroupSizing string     `json:"workgroupSizing,omitempty"`
	Modes           []Mode     `json:"modes"`
	Inputs          []Variable `json:"inputs"`
	Outputs         []Variable `json:"outputs"`
	// Attributes and Layout are nil where they are refused, and Error says why.
	Attributes []Attribute  `json:"attributes,omitempty"`
	Layout     []Descriptor `json:"layout"`
	PushRange  *Range       `json:"pushRange,omitempty"`
	Needs      []Need       `json:"needs"`
	Error      string       `json:"error,omitempty"`
}

// Mode is an execution mode.
type Mode struct {
	Name     string   `json:"name"`
	Operands []uint32 `json:"operands,omitempty"`
}

// Variable is an input or an output, or a member of one.
type Variable struct {
	Name       string     `json:"name"`
	Type       string     `json:"type"`
	Location   *uint32    `json:"location,omitempty"`
	Locations  uint32     `json:"locations,omitempty"`
	Component  uint8      `json:"component,omitempty"`
	Index      uint8      `json:"index,omitempty"`
	BuiltIn    string     `json:"builtIn,omitempty"`
	Format     string     `json:"format,omitempty"`
	Semantic   string     `json:"semantic,omitempty"`
	Qualifiers string     `json:"qualifiers,omitempty"`
	Arrayed    bool       `json:"arrayed,omitempty"`
	Used       bool       `json:"used"`
	Optional   bool       `json:"optional,omitempty"`
	Default    string     `json:"default,omitempty"`
	Members    []Variable `json:"members,omitempty"`
}

// Attribute is a vertex attribute.
type Attribute struct {
	Name     string `json:"name"`
	Location uint32 `json:"location"`
	Format   string `json:"format"`
	Size     uint32 `json:"size"`
}

// Descriptor is a binding of a set layout, with its aliases merged.
type Descriptor struct {
	Slot
	Type   string `json:"type"`
	Count  Count  `json:"count"`
	Access string `json:"access"`
	Size   uint64 `json:"size,omitempty"`
}

func (b *builder) entryPoint(e *reflect.EntryPoint) EntryPoint {
	out := EntryPoint{
		Name: e.Name, Stage: e.Stage.String(),
		Inputs: each(b, e.Inputs, b.variable), Outputs: each(b, e.Outputs, b.variable),
		Modes: each(b, e.Modes, func(m *reflect.Mode) Mode { return Mode{m.Mode.String(), m.Operands} }),
		Needs: each(b, e.Needs, b.need),
	}
	if e.Stage == 0 {
		out.Stage = e.Model.String()
	}
	if e.WorkgroupSize != [3]uint32{} || e.WorkgroupSizing != reflect.Fixed {
		out.WorkgroupSize, out.WorkgroupSizing = &e.WorkgroupSize, e.WorkgroupSizing.String()
	}
	if p := e.PushBlock; p != nil {
		out.PushRange = &Range{p.Offset, p.Size}
	}
	if attributes, err := e.Attributes(); err != nil {
		b.refuse(&out, err)
	} else {
		out.Attributes = each(b, attributes, func(a *reflect.Attribute) Attribute {
			b.spend(a.Name)
			return Attribute{a.Name, a.Location, a.Format.String(), a.Size}
		})
	}
	if layout, err := reflect.LayoutOf(e); err != nil {
		b.refuse(&out, err)
	} else {
		out.Layout = b.descriptors(layout)
	}
	return out
}

func (b *builder) refuse(e *EntryPoint, err error) {
	if e.Error != "" {
		e.Error += "\n"
	}
	e.Error += err.Error()
	b.spend(e.Error)
	b.refusals = append(b.refusals, err)
}

func (b *builder) descriptors(layout *reflect.PipelineLayout) []Descriptor {
	all := []Descriptor{}
	for set := range layout.Sets {
		all = append(all, each(b, layout.Sets[set].Bindings, func(d *reflect.Binding) Descriptor {
			return Descriptor{Slot{uint32(set), d.Binding}, d.Type.String(), countOf(d.Count, d.Unbounded), d.Access.String(), d.Size}
		})...)
	}
	return all
}

// DefaultOf spells an optional input's default as its annotation would, or returns "".
func DefaultOf(v *reflect.Variable) string {
	words := make([]string, len(v.Default))
	for i, value := range v.Default {
		words[i] = value.String()
	}
	return strings.Join(words, " ")
}

func (b *builder) variable(v *reflect.Variable) Variable {
	out := Variable{
		Name: v.Name, Type: v.Type.String(), Locations: v.Locations, Component: v.Component, Index: v.Index,
		Format: formatName(v.Format), Semantic: v.Semantic, Qualifiers: v.Qualifiers.String(),
		Arrayed: v.Arrayed, Used: v.Used, Members: each(b, v.Members, b.variable),
	}
	out.Optional = v.Optional
	out.Default = DefaultOf(v)
	b.spend(out.Name, out.Type, out.Semantic)
	if v.Locations > 0 {
		out.Location = &v.Location
	}
	if v.IsBuiltIn && len(v.Members) == 0 {
		out.BuiltIn = v.BuiltIn.String()
	}
	return out
}
