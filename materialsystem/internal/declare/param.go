package declare

import (
	"github.com/sinter/sinter/materialsystem/internal/values"
	"github.com/sinter/sinter/reflect"
)

// Kind is a sort of parameter. It converts to material.ParamKind, which describes each.
type Kind uint8

// The kinds.
const (
	UniformParam Kind = iota
	ConstantParam
	ImageParam
	SamplerParam
	BufferParam
	ExternalParam
)

// Param is a parameter under the module's own name and offset. material.Param
// describes the fields that it shares.
type Param struct {
	Name            string
	Label, Group    string
	Kind            Kind
	Default, Value  any
	Opacity, Active bool
	Source          string
	Offset, Size    int
	Descriptor      reflect.DescriptorType
	Count           int

	Slot values.Slot
	// Settings holds the defaults of a texture or a sampler, to be applied in order.
	Settings   []Setting
	ConstantID uint32
	// Initial is a buffer's defaults.
	Initial []byte
	// FactorOf names textures. It multiplies the first of them that the material uses.
	FactorOf []string
	// EnabledBy names the parameters that make a constant true by being set.
	EnabledBy []string
	// IsGlobal says that it is marked @global.
	IsGlobal bool
}

// Setting is an annotation named like a key of a texture's table, with its value as a material file would give it.
type Setting struct {
	Key   string
	Value any
}

// Textures answers what a declaration's reader must ask of those who fill textures.
type Textures struct {
	// TakesImages reports whether colour images can fill a type of texture.
	TakesImages func(*reflect.Type) bool
	// Check returns what is wrong with a setting.
	Check func(Setting) error
}

// BlockAlignment suits any member but a dvec3 or a dvec4.
const BlockAlignment = 16

// The limits that docs/materials.md states.
const (
	MaxBlockBytes = 1 << 20
	maxTextures   = 4096     // in one array
	maxDefaults   = 16 << 20 // bytes in one module's blocks
)
