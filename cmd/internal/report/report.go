// Package report lays out a module's reflection as `sinter reflect` prints it.
// docs/reflection.md documents the JSON.
//
// A struct is described once and referred to by key, so a report stays in
// proportion to its module however the types nest, repeat or point at each other.
package report

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"

	"github.com/sinter/sinter/reflect"
	"github.com/sinter/sinter/spirv"
)

// Version is that of the JSON. Keys may be added without changing it.
const Version = 1

// Module is a whole report.
type Module struct {
	Version       int               `json:"version"`
	Name          string            `json:"module"`
	EntryPoints   []EntryPoint      `json:"entryPoints"`
	Bindings      []Binding         `json:"bindings"`
	PushConstants []PushBlock       `json:"pushConstants"`
	Constants     []Constant        `json:"constants"`
	Structs       map[string]Struct `json:"structs"`
	Needs         []Need            `json:"needs"`

	structOrder []string
	refusals    []error
}

// Binding is a declared resource variable.
type Binding struct {
	Name            string  `json:"name"`
	Set             uint32  `json:"set"`
	Binding         uint32  `json:"binding"`
	Type            string  `json:"type"`
	Count           Count   `json:"count"`
	Sizing          string  `json:"sizing"`
	Used            bool    `json:"used"`
	Access          string  `json:"access"`
	Declared        string  `json:"declared"`
	Block           *Struct `json:"block,omitempty"`
	Image           *Image  `json:"image,omitempty"`
	AttachmentIndex *uint32 `json:"inputAttachmentIndex,omitempty"`
	Counter         *Slot   `json:"counter,omitempty"`
	UserType        string  `json:"userType,omitempty"`
}

// Slot is where a descriptor is bound.
type Slot struct {
	Set     uint32 `json:"set"`
	Binding uint32 `json:"binding"`
}

// Count is a number of descriptors or of an array's elements.
type Count int64

const unbounded Count = -1

func countOf(n uint32, isUnbounded bool) Count {
	if isUnbounded {
		return unbounded
	}
	return Count(n)
}

func (c Count) String() string {
	if c == unbounded {
		return "unbounded"
	}
	return strconv.FormatInt(int64(c), 10)
}

// MarshalJSON writes a number or "unbounded".
func (c Count) MarshalJSON() ([]byte, error) {
	if c == unbounded {
		return json.Marshal(c.String())
	}
	return []byte(c.String()), nil
}

// Image is the shape of an image or a texel buffer.
type Image struct {
	Dim          string `json:"dim"`
	Arrayed      bool   `json:"arrayed"`
	Multisampled bool   `json:"multisampled"`
	Depth        bool   `json:"depth"`
	Format       string `json:"format,omitempty"`
}

// PushBlock is a declared push-constant variable.
type PushBlock struct {
	Name string `json:"name"`
	Range
	Used  bool   `json:"used"`
	Block Struct `json:"block"`
}

// Range is a run of push-constant bytes.
type Range struct {
	Offset uint32 `json:"offset"`
	Size   uint32 `json:"size"`
}

// Constant is a specialisation constant.
type Constant struct {
	Name    string `json:"name"`
	ID      uint32 `json:"id"`
	Type    string `json:"type"`
	Default Value  `json:"default"`
	Value   Value  `json:"value"`
}

// Value is a constant's value.
type Value struct{ spirv.Scalar }

// MarshalJSON writes a boolean or a number, or a string where JSON has no such number.
func (v Value) MarshalJSON() ([]byte, error) {
	if f := v.Float(); math.IsNaN(f) || math.IsInf(f, 0) {
		return json.Marshal(v.String())
	}
	return []byte(v.String()), nil
}

// Need is something that a device must offer.
type Need struct {
	Cause string   `json:"cause"`
	AnyOf []string `json:"anyOf"`

	text string
}

// maxWeight bounds a report, at roughly its bytes of JSON. A block is written
// out at each of its bindings, so a small module could otherwise ask for terabytes.
const maxWeight = 64 << 20

// lineWeight is what a member, a variable or a binding weighs apart from its texts.
const lineWeight = 200

type builder struct {
	*Module
	weight  int
	pending []*reflect.Type // structs that a member has referred to
}

// spend accounts for a line, and reports whether there is room for more.
func (b *builder) spend(texts ...string) bool {
	b.weight += lineWeight
	for _, text := range texts {
		b.weight += len(text)
	}
	return b.weight <= maxWeight
}

// each describes items, for as long as there is room.
func each[T, R any](b *builder, items []T, describe func(*T) R) []R {
	results := []R{}
	for i := 0; i < len(items) && b.spend(); i++ {
		results = append(results, describe(&items[i]))
	}
	return results
}

// Of reports on some of m's entry points and on everything that m declares. A
// resource is used if one of them uses it or, if there are none, any function.
func Of(m *reflect.Module, entries []reflect.EntryPoint) (*Module, error) {
	b := &builder{Module: &Module{Version: Version, Name: m.Name, Structs: map[string]Struct{}}}
	used := map[spirv.ID]bool{}
	for i := range entries {
		for _, r := range entries[i].Resources {
			used[r.ID] = true
		}
		if p := entries[i].PushBlock; p != nil {
			used[p.ID] = true
		}
	}
	b.EntryPoints = each(b, entries, b.entryPoint)
	b.Bindings = each(b, m.Resources, func(r *reflect.Resource) Binding {
		return b.binding(r, used[r.ID] || len(entries) == 0 && r.Used)
	})
	slices.SortStableFunc(b.Bindings, func(x, y Binding) int {
		return slices.Compare([]uint32{x.Set, x.Binding}, []uint32{y.Set, y.Binding})
	})
	b.PushConstants = each(b, m.PushBlocks, func(p *reflect.PushBlock) PushBlock {
		b.spend(p.Name)
		return PushBlock{p.Name, Range{p.Offset, p.Size}, used[p.ID] || len(entries) == 0 && p.Used, b.structure(p.Type)}
	})
	b.Constants = each(b, m.Constants, func(c *reflect.Constant) Constant {
		return Constant{c.Name, c.ConstantID, c.Value.Type.String(), Value{c.Default}, Value{c.Value}}
	})
	b.Needs = each(b, m.Needs, b.need)
	for i := 0; i < len(b.pending); i++ {
		b.Structs[b.structOrder[i]] = b.structure(b.pending[i])
	}
	if b.weight > maxWeight {
		return nil, fmt.Errorf("%s: its description is over the limit of %d MiB; split the module", m.Name, maxWeight>>20)
	}
	return b.Module, nil
}

func (b *builder) binding(r *reflect.Resource, used bool) Binding {
	out := Binding{
		Name: r.Name, Set: r.Set, Binding: r.Binding, Type: r.Descriptor.String(),
		Count: countOf(r.Count, r.Sizing == reflect.Unbounded), Sizing: r.Sizing.String(),
		Used: used, Access: r.Access.String(), Declared: r.Type.String(), UserType: r.UserType,
	}
	b.spend(out.Name, out.Declared, out.UserType)
	switch image := r.Type.Image; r.Type.Kind {
	case reflect.KindStruct:
		out.Block = new(b.structure(r.Type))
	case reflect.KindImage, reflect.KindSampledImage:
		out.Image = &Image{image.Dim.String(), image.Arrayed, image.Multisampled, image.Depth, formatName(image.Format)}
	}
	if r.Descriptor == reflect.InputAttachment {
		out.AttachmentIndex = &r.AttachmentIndex
	}
	if r.Counter != nil {
		out.Counter = &Slot{r.Counter.Set, r.Counter.Binding}
	}
	return out
}

func formatName(f reflect.Format) string {
	if f == 0 {
		return ""
	}
	return f.String()
}

func (b *builder) need(r *reflect.Requirement) Need {
	b.spend(r.Cause)
	return Need{r.Cause, each(b, r.AnyOf, (*reflect.Enabler).String), r.String()}
}

// Refusal says why an entry point can have no layout or no vertex attributes, or
// is nil. The rest of the report holds all the same.
func (m *Module) Refusal() error { return errors.Join(m.refusals...) }

// WriteJSON writes the documented form.
func (m *Module) WriteJSON(out io.Writer) error {
	encoder := json.NewEncoder(out)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(m)
}
