package material

import (
	"github.com/sinter/sinter/materialsystem/internal/tabulate"
	"github.com/sinter/sinter/reflect"
	"github.com/sinter/sinter/shaderlink"
	"github.com/sinter/sinter/spirv"
)

// form is a way for linked code to find a material's parameters. The rest of the
// linking knows only that uniforms lie in one run of bytes, each module's block at
// an offset, and that all else has a binding. The device's side of it is the
// store's type of the same name.
type form interface {
	// name tells forms apart in the key of a link.
	name() string
	// arrange adds what the form needs to know of the places, once all have been given.
	arrange(b *programBuilder)
	// sets returns those that follow the engine's. The last is the material's own.
	sets(own reflect.SetLayout) []reflect.SetLayout
	// instruct prepares the options of a link, for the first set after the engine's.
	instruct(options *shaderlink.Options, set uint32)
	// move has the linker put a resource in its place.
	move(layout *shaderlink.Layout, resource shaderlink.Global, placed *placement, set uint32)
	// finish turns what the linker made of some parts into what a device is given.
	finish(b *programBuilder, result *shaderlink.Result, parts []*placedPart) (*spirv.Module, tabulate.Uses, error)
}

// uniformBlock is the form in which the uniforms are one block of the material's set.
type uniformBlock struct{}

const blockBinding = 0

func (uniformBlock) name() string { return "block" }

func (uniformBlock) arrange(*programBuilder) {}

func (uniformBlock) sets(own reflect.SetLayout) []reflect.SetLayout { return []reflect.SetLayout{own} }

func (uniformBlock) instruct(options *shaderlink.Options, set uint32) {
	options.Layout.Packed = map[shaderlink.Global]uint32{}
	options.Layout.PackedSlot = shaderlink.Slot{Set: set, Binding: blockBinding}
}

func (uniformBlock) move(layout *shaderlink.Layout, resource shaderlink.Global, placed *placement, set uint32) {
	if placed.isUniforms {
		layout.Packed[resource] = placed.offset
		return
	}
	layout.Slots[resource] = shaderlink.Slot{Set: set, Binding: placed.binding}
}

func (uniformBlock) finish(_ *programBuilder, result *shaderlink.Result, _ []*placedPart) (*spirv.Module, tabulate.Uses, error) {
	return result.Module, tabulate.Uses{}, nil
}
