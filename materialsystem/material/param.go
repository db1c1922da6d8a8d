package material

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sinter/sinter/internal/spell"
	"github.com/sinter/sinter/materialsystem/internal/declare"
	"github.com/sinter/sinter/materialsystem/internal/values"
	"github.com/sinter/sinter/reflect"
)

// ParamKind says what sort of thing a parameter is.
type ParamKind uint8

// The kinds of parameter.
const (
	// UniformParam is a value in the material's uniform block.
	UniformParam ParamKind = iota
	// ConstantParam is folded into the code, so it is fixed for a material.
	ConstantParam
	// ImageParam is a texture, with or without a sampler, that a [Picture] can fill.
	ImageParam
	// SamplerParam is a sampler on its own.
	SamplerParam
	// BufferParam is a storage buffer.
	BufferParam
	// ExternalParam is any other descriptor, such as a storage image or a shadow
	// sampler. The engine supplies it.
	ExternalParam
)

func (k ParamKind) String() string {
	return [...]string{"uniform", "constant", "texture", "sampler", "buffer", "external"}[min(k, ExternalParam)]
}

// Param is one parameter of a material, or a part of one. It never changes, and
// its methods may be called concurrently.
type Param struct {
	// Name starts with that of its layer, library or main module: "rust.amount".
	Name string
	// Label and Group are what @label and @group tell an editor to show, or "".
	Label, Group string
	Kind         ParamKind
	// Type is that of the value, or of one descriptor.
	Type *reflect.Type
	// Default is the shader's, before the material's own value: a uniform or a
	// constant as Decode gives one, or a texture's path or built-in name.
	Default any
	// Value is a constant's value in this material.
	Value any
	// Min and Max limit each of its numbers, if HasRange is set. An end that
	// the shader leaves open is at math.MaxFloat32 or its negative.
	Min, Max float64
	HasRange bool
	// Color marks a colour for editors, and a texture as sRGB.
	Color bool
	// Opacity marks a texture whose alpha a grey image can give.
	Opacity bool
	// Active is false if no pass uses it. It may still be set, but has no binding.
	Active bool
	// DisabledBy names a false constant of its shader whose @enabled_by lists it.
	// The code behind that is not linked, so an instance cannot set it.
	DisabledBy string
	// Global marks one that has a single value for the whole system. Its Name is
	// bare, and a uniform's bytes are in a [GlobalBlock], not in the material's.
	Global bool
	// Source is where it is declared: FILE or FILE:LINE.
	Source string

	// Offset and Size span a uniform's bytes in the block, or those of a part of a buffer.
	Offset, Size int
	// Binding, Descriptor and Count describe its binding in the material's set.
	Binding    uint32
	Descriptor reflect.DescriptorType
	Count      int
	// Element is the one descriptor that a name such as "maps[2]" picks, or -1.
	Element int

	slot     values.Slot
	settings *Texture // the defaults of a texture or a sampler, if annotations give any
	initial  []byte   // a buffer's defaults
	factorOf []string // the names of the textures that it may multiply
	// declaration spells what the declarations of a global must agree on.
	declaration string

	hiddenBuffer
}

// hiddenBuffer gives the rest of Sinter a buffer's layout, under a name that is not exported.
type hiddenBuffer = values.BufferHolder

func (p *Param) setSlot(slot values.Slot) {
	p.slot = slot
	p.Type = slot.Type
	p.Color = slot.IsColor()
	p.HasRange, p.Min, p.Max = slot.Ranged, slot.Min, slot.Max
}

// Params is a material's parameters and the layout of its descriptor set.
// Materials that differ only in values usually share one. It never changes, and
// its methods may be called concurrently.
type Params struct {
	// List holds the main modules' parameters, the libraries' and then the
	// layers', each in the order declared.
	List []*Param
	// Set is the number of the material's set, and Layout its bindings: those that
	// some pass uses, so their numbers may have gaps.
	Set    uint32
	Layout reflect.SetLayout
	// BlockSize is the bytes of all uniforms. If a pass uses any, HasBlock is set
	// and BlockBinding is where the set holds them.
	BlockSize    int
	HasBlock     bool
	BlockBinding uint32
	// Globals holds those of List that are global, and GlobalBlocks the uniforms among them.
	Globals      []*Param
	GlobalBlocks []GlobalBlock

	byName map[string]*Param
}

// Lookup returns a parameter by its name, which may go on into a value, a buffer or
// an array of textures: "rust.spots[2].radius", "skin.joints[3]", "terrain.maps[1]".
// For an unknown name, the error lists those that would fit.
func (ps *Params) Lookup(name string) (*Param, error) {
	p, rest, err := ps.find(name, true)
	if err == nil && rest != "" {
		err = fmt.Errorf("%s: a %v is set as a whole", name, p.Kind)
	}
	if err != nil {
		return nil, err
	}
	return p, nil
}

// lookup is Lookup for a name in a file. It leaves a texture's setting in rest.
func (ps *Params) lookup(name string) (p *Param, rest string, err error) { return ps.find(name, false) }

// find goes to any row of a buffer if isFar is set. A file, whose rows make the
// buffer that long, may name only the nearer ones.
func (ps *Params) find(name string, isFar bool) (p *Param, rest string, err error) {
	end := len(name)
	for end > 0 && ps.byName[name[:end]] == nil {
		end = strings.LastIndexAny(name[:end], ".[")
	}
	if end <= 0 {
		return nil, "", ps.unknown(name)
	}
	p, rest = ps.byName[name[:end]], name[end:]
	switch {
	case rest == "":
	case p.Global && rest[0] == '.' && len(p.Type.Members) == 0 && p.Type.Kind != reflect.KindVector: // a layer may have the global's name
		return nil, "", ps.unknown(name)
	case p.Kind == UniformParam:
		slot, err := p.slot.Follow(rest)
		if err != nil {
			return nil, "", values.Named(name, err)
		}
		return p.partAt(rest, slot), "", nil
	case p.Kind == BufferParam:
		buffer, err := values.BufferOf(p).Follow(p.Name, rest, isFar)
		if err != nil {
			return nil, "", values.Named(name, err)
		}
		part := p.partAt(rest, buffer.Slot())
		part.hiddenBuffer = buffer.Hold()
		return part, "", nil
	case rest[0] == '[' && p.Kind != ConstantParam:
		element, count := *p, p.Count
		if count == 0 {
			count = 1 << 20 // unbounded
		}
		if element.Element, rest, err = values.Index(rest, count); err != nil {
			return nil, "", fmt.Errorf("%s %w", p.Name, err)
		}
		element.Name = name[:len(name)-len(rest)]
		return &element, rest, nil
	}
	return p, rest, nil
}

// partAt returns the part of p that a path has led to.
func (p *Param) partAt(path string, slot values.Slot) *Param {
	part := *p
	part.setSlot(slot)
	part.Name, part.Default = p.Name+path, nil
	part.Offset, part.Size = slot.Offset, slot.End()-slot.Offset
	return &part
}

// ErrUnknownParam is wrapped by the error for a name that no parameter has.
var ErrUnknownParam = errors.New("unknown parameter")

func (ps *Params) unknown(name string) error {
	scope, local, _ := strings.Cut(name, ".")
	var all, locals []string
	for _, p := range ps.List {
		all = append(all, p.Name)
		if rest, ok := strings.CutPrefix(p.Name, scope+"."); ok {
			locals = append(locals, rest)
		}
	}
	local = values.RootOf(local)
	switch i := slices.IndexFunc(all, func(full string) bool { return strings.HasSuffix(full, "."+name) }); {
	case len(all) == 0:
		return fmt.Errorf("%w %q; the material has none", ErrUnknownParam, name)
	case len(locals) > 0:
		// Without the shared start, which would make all the names look alike.
		return fmt.Errorf("%w %q%s", ErrUnknownParam, name, spell.Choices(local, locals))
	case i >= 0:
		return fmt.Errorf("%w %q; a name starts with its layer's, as in %q", ErrUnknownParam, name, all[i])
	}
	return fmt.Errorf("%w %q%s", ErrUnknownParam, name, spell.Choices(name, all))
}

func (p *Param) need(kind ParamKind) error {
	switch p.Kind {
	case kind:
		return nil
	case ConstantParam:
		return fmt.Errorf("%s is a constant, fixed when the material is linked; set it in the material's definition", p.Name)
	case ExternalParam:
		return fmt.Errorf("%s is a %v, which the engine must supply from Go", p.Name, p.Type)
	}
	return fmt.Errorf("%s is a %v (%v), not a %v", p.Name, p.Kind, p.Type, kind)
}

// Encode writes a uniform's value into a material's whole block, as
// docs/materials.md describes under Values. After an error the block is unchanged.
func (p *Param) Encode(block []byte, value any) error {
	if err := cmp.Or(p.Settable(), p.need(UniformParam)); err != nil {
		return err
	}
	return values.Named(p.Name, p.slot.Encode(block, value))
}

// Decode returns a uniform's value in a material's whole block, or nil for any
// other parameter. The value is a Go number of the scalar's own type, a
// []float32 for a vector or a matrix of floats, a map[string]any for a struct,
// and otherwise a []any. Encode takes it, so it can carry a value to another layout.
// A global is in no material's block, and gives its Default.
func (p *Param) Decode(block []byte) any {
	if p.Global && p.Kind == UniformParam {
		return p.Default
	}
	if p.Kind != UniformParam || len(block) < p.Offset+p.Size {
		return nil
	}
	return p.slot.Decode(block)
}

// EncodeBuffer returns the bytes of a storage buffer. The value is a struct or a
// map for the block, a slice if the block is one array, or the bytes themselves.
// For a part of a buffer, they are those of a buffer in which only that has been set.
func (p *Param) EncodeBuffer(value any) ([]byte, error) {
	if err := p.need(BufferParam); err != nil {
		return nil, err
	}
	if values.BufferOf(p).IsPart() {
		return p.growBuffer(nil, value)
	}
	data, err := values.BufferOf(p).Encode(value)
	return data, values.Named(p.Name, err)
}

// DecodeBuffer is [Param.Decode] for the bytes of a storage buffer. EncodeBuffer
// takes what it returns.
func (p *Param) DecodeBuffer(data []byte) any {
	if p.Kind != BufferParam || len(data) < p.slot.End() {
		return nil
	}
	return p.slot.Decode(data)
}

// growBuffer sets p, which may be part of a buffer, in the buffer's bytes so far.
func (p *Param) growBuffer(data []byte, value any) ([]byte, error) {
	data, err := values.BufferOf(p).Grow(data, value)
	return data, values.Named(p.Name, err)
}

// Encoder writes Go values of one type into one uniform. It may be used concurrently.
type Encoder[T any] struct {
	name string
	plan *values.Plan[T]
}

// NewEncoder returns the encoder of a uniform, or an error that says what would
// fit if T does not.
func NewEncoder[T any](p *Param) (Encoder[T], error) {
	if err := cmp.Or(p.Settable(), p.need(UniformParam)); err != nil {
		return Encoder[T]{}, err
	}
	plan, err := values.NewPlan[T](p.slot)
	if err != nil {
		return Encoder[T]{}, values.Named(p.Name, err)
	}
	return Encoder[T]{p.Name, plan}, nil
}

// Encode is [Param.Encode]. It allocates nothing if T is made of numbers, arrays
// and structs, or is a slice of such a type.
func (e Encoder[T]) Encode(block []byte, value T) error {
	if e.plan == nil {
		return errors.New("the encoder is empty; get one from NewEncoder")
	}
	return values.Named(e.name, e.plan.Encode(block, value))
}

// MatrixLayout tells how the block holds a matrix, or the matrices of an array:
// the bytes from one column to the next or, if it is row-major, one row.
func (p *Param) MatrixLayout() (stride int, rowMajor bool) {
	return p.slot.MatrixLayout()
}

// paramOf returns a declared parameter, before it has a scope or a place.
func paramOf(d *declare.Param) Param {
	p := Param{
		Name: d.Name, Label: d.Label, Group: d.Group, Kind: ParamKind(d.Kind), Default: d.Default, Value: d.Value, Opacity: d.Opacity, Active: d.Active, Source: d.Source,
		Offset: d.Offset, Size: d.Size, Descriptor: d.Descriptor, Count: d.Count, Element: -1,
		initial: d.Initial, factorOf: d.FactorOf,
	}
	p.setSlot(d.Slot)
	if p.Kind == BufferParam {
		p.hiddenBuffer = values.NewBuffer(d.Slot, d.Initial).Hold()
	}
	if d.IsGlobal {
		p.Global = true
		p.declaration = d.Declaration()
	}
	if len(d.Settings) > 0 {
		p.settings = new(Texture)
	}
	for _, s := range d.Settings {
		_ = p.settings.setKey(s.Key, s.Value) // readOffer has checked it
	}
	return p
}

func paramsOf(declared []declare.Param) []Param {
	params := make([]Param, len(declared))
	for i := range declared {
		params[i] = paramOf(&declared[i])
	}
	return params
}
