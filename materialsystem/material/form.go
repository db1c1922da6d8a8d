package material

import (
	"github.com/sinter/sinter/reflect"
	"github.com/sinter/sinter/shaderlink"
)

// form is a way for linked code to find a material's uniforms. The rest of the
// linking knows only that they are packed into one run of bytes, each module's
// block at an offset. The device's side of it is the store's type of the same name.
type form interface {
	// name tells forms apart in the key of a link.
	name() string
	// reserve returns the first bindings of a material's set, which the form takes
	// for itself, and which of them a stage uses when it reads a uniform.
	reserve() (bindings []reflect.Binding, uniforms uint32)
	// resize tells those bindings how many bytes of uniforms there are.
	resize(bindings []reflect.Binding, size int)
	// rewrite has the linker move blocks, each to its offset, for a material's set.
	rewrite(layout *shaderlink.Layout, set uint32, offsets map[shaderlink.Global]uint32)
}

// uniformBlock is the form in which they are one uniform block.
type uniformBlock struct{}

const blockBinding = 0

func (uniformBlock) name() string { return "block" }

func (uniformBlock) reserve() ([]reflect.Binding, uint32) {
	return []reflect.Binding{{Binding: blockBinding, Type: reflect.UniformBuffer, Count: 1, Access: reflect.Read, Name: "uniforms"}}, blockBinding
}

func (uniformBlock) resize(bindings []reflect.Binding, size int) {
	bindings[blockBinding].Size = uint64(size)
}

func (uniformBlock) rewrite(layout *shaderlink.Layout, set uint32, offsets map[shaderlink.Global]uint32) {
	layout.Packed = offsets
	layout.PackedSlot = shaderlink.Slot{Set: set, Binding: blockBinding}
}
