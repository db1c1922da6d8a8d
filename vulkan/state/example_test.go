package state_test

import (
	"fmt"

	"github.com/sinter/sinter/vulkan/state"
)

// Render states are comparable, so they can be part of a pipeline's key.
func ExampleRenderState() {
	var opaque, glass state.RenderState
	glass.Blend[0] = state.AlphaBlend()
	names := map[state.RenderState]string{opaque: "opaque", glass: "glass"}

	var wanted state.RenderState
	wanted.Blend[0] = state.AlphaBlend()
	fmt.Println(names[wanted])
	// Output: glass
}
