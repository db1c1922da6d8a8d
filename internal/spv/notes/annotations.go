package notes

import "slices"

// Places is a set of the kinds of declaration that an annotation can stand on.
type Places uint16

// The kinds of declaration.
const (
	// OnValue is a member of a uniform block, of a buffer block or of a struct.
	OnValue Places = 1 << iota
	// OnColor is a member that holds floats or vectors of them.
	OnColor
	// OnVector is a member of a struct that holds vectors of floats.
	OnVector
	// OnConstant is a constant with a constant_id.
	OnConstant
	// OnTexture is a texture that an image file can fill.
	OnTexture
	// OnSampler is a sampler, alone or combined with such a texture.
	OnSampler
	// OnGlobal is a global variable with no storage qualifier.
	OnGlobal
	// OnBlockValue is a member of a block itself, and not of a struct in it.
	OnBlockValue
	// OnInput is an input of a stage, outside any block.
	OnInput
	// OnModule is any line of code: the annotation is about the whole module.
	OnModule
	// OnDescriptor is a texture, a sampler or an image of any type.
	OnDescriptor
	// OnStruct is the declaration of a struct type.
	OnStruct
)

// Form is what follows an annotation's key. It tells an annotation from prose
// that happens to hold its key.
type Form uint8

// The forms.
const (
	// Flag is nothing, "true" or "false".
	Flag Form = iota
	// Word is one word.
	Word
	// Numbers is one or more numbers.
	Numbers
	// Value is a word or numbers.
	Value
	// Names is one or more words.
	Names
)

// Annotation is an "@key" that materials act on. The compiler refuses one that
// stands anywhere but in its places.
type Annotation struct {
	Key  Key
	Form Form
	On   Places
	// IsSetting is set if it gives the default of the texture key of its name.
	IsSetting bool
}

// Annotations lists every annotation that has a meaning.
var Annotations = []Annotation{
	{"@default", Value, OnValue | OnConstant | OnTexture | OnInput, false},
	{"@range", Numbers, OnValue | OnConstant, false},
	{"@min", Numbers, OnValue | OnConstant, false},
	{"@max", Numbers, OnValue | OnConstant, false},
	{"@color", Flag, OnColor | OnTexture, false},
	{Direction, Flag, OnVector, false},
	{"@varying", Flag, OnGlobal, false},
	{"@library", Word, OnModule, false},
	{Lenient, Flag, OnModule, false},
	{Open, Flag, OnStruct, false},
	{"@state", Word, OnConstant, false},
	{EnabledBy, Names, OnConstant, false},
	{"@factor", Word, OnBlockValue, false},
	{"@global", Flag, OnBlockValue | OnDescriptor, false},
	{"@opacity", Flag, OnTexture, false},
	{"@channel", Word, OnTexture, true},
	{"@srgb", Flag, OnTexture, true},
	{"@mipmaps", Flag, OnTexture, true},
	{"@filter", Word, OnSampler, true},
	{"@mag_filter", Word, OnSampler, true},
	{"@min_filter", Word, OnSampler, true},
	{"@mip_filter", Word, OnSampler, true},
	{"@wrap", Word, OnSampler, true},
	{"@wrap_u", Word, OnSampler, true},
	{"@wrap_v", Word, OnSampler, true},
	{"@wrap_w", Word, OnSampler, true},
	{"@anisotropy", Numbers, OnSampler, true},
}

// EnabledBy is on a bool constant, and names the parameters that make it true by being set.
const EnabledBy Key = "@enabled_by"

// Known returns the annotation with a key, or nil.
func Known(key Key) *Annotation {
	i := slices.IndexFunc(Annotations, func(a Annotation) bool { return a.Key == key })
	if i < 0 {
		return nil
	}
	return &Annotations[i]
}

// NeedsCheckedNote reports a key that the first release stored without reading
// it. A module may hold one with any value, unless it has a [Checked] note.
func (a *Annotation) NeedsCheckedNote() bool {
	return a.IsSetting || a.Key == "@min" || a.Key == "@max" || a.Key == "@global"
}

// Checked is on a variable, constant or member whose @min, @max, @global and texture
// settings the compiler took for annotations. Without it they may be prose.
const Checked Key = "checked"
