// Package dxbc translates compiled Direct3D shaders, of Shader Model 4.0 to 5.1,
// to SPIR-V. Results are Direct3D's also where Vulkan leaves them undefined.
//
// A shader becomes a module with one entry point, "main". A library becomes one
// that exports its functions, for GLSL to call. docs/dxbc.md says how registers,
// semantics and constant buffers appear.
//
// The package needs neither a GPU nor cgo, and may be called concurrently.
package dxbc

import (
	"bytes"
	"fmt"
	"sync"

	"github.com/sinter/sinter/dxbc/internal/container"
	"github.com/sinter/sinter/dxbc/internal/translate"
	"github.com/sinter/sinter/spirv"
)

//go:generate go run ./internal/asm/gen testdata

// MaxBytes is the size of the largest file that is translated.
const MaxBytes = 16 << 20

// Class is a kind of register, by the letter that HLSL gives it.
type Class byte

// The classes.
const (
	ConstantBuffer Class = 'b'
	// Resource is a texture or a buffer that is only read.
	Resource Class = 't'
	Sampler  Class = 's'
	// View is an unordered access view, and Counter the hidden counter of one.
	View    Class = 'u'
	Counter Class = 'c'
)

// Register identifies a resource, or the first of an array of them.
type Register struct {
	Class         Class
	Space, Number uint32
}

// Slot is a descriptor's place in a pipeline layout.
type Slot struct{ Set, Binding uint32 }

// Options adjust [Translate]. The zero value leaves every resource unassigned, as
// in GLSL that names no binding, for the linker or a material to place.
type Options struct {
	// Slots places single registers.
	Slots map[Register]Slot
	// Shifts places the other registers of each class that it has: in the set of
	// their space, at the binding that is their number plus the shift.
	Shifts map[Class]uint32
	// ConstantRegisters is the least size, in registers of 16 bytes, to give a
	// constant buffer that is indexed by a variable. Reads past a buffer's size give
	// 0, so set it for shaders that read more than they declare, and bind that much.
	ConstantRegisters int
	// IgnoreChecksum accepts a file that was edited and not signed again.
	IgnoreChecksum bool
}

// HasMagic reports whether data starts as a DXBC container does.
func HasMagic(data []byte) bool { return bytes.HasPrefix(data, []byte(container.Magic)) }

var translators = sync.Pool{New: func() any { return new(translate.Translator) }}

// Translate returns the module of a DXBC container, which errors call name. It
// keeps no reference to data.
func Translate(name string, data []byte, options Options) (*spirv.Module, error) {
	if len(data) > MaxBytes {
		return nil, fmt.Errorf("%s: %d bytes is over the limit of %d MiB", name, len(data), MaxBytes>>20)
	}
	t := translators.Get().(*translate.Translator)
	m, err := t.Translate(name, data, options.internal())
	translators.Put(t)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return m, nil
}

func (o Options) internal() translate.Options {
	options := translate.Options{ConstantRegisters: uint32(min(max(o.ConstantRegisters, 0), 1<<16)), IgnoreChecksum: o.IgnoreChecksum}
	if o.Slots != nil || o.Shifts != nil {
		options.Bind = o.bind
	}
	return options
}

func (o Options) bind(r translate.Register) (set, binding uint32, ok bool) {
	slot, ok := o.Slots[Register{Class(r.Letter), r.Space, r.Number}]
	if ok {
		return slot.Set, slot.Binding, true
	}
	shift, ok := o.Shifts[Class(r.Letter)]
	return r.Space, r.Number + shift, ok
}
