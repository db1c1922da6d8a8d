package vulkan

import (
	"cmp"
	"math"
	"slices"

	"github.com/sinter/sinter/internal/vk"
	"github.com/sinter/sinter/vulkan/state"
)

const extendedDynamicState = "extendedDynamicState"

// DynamicState is the part of a [RenderState] that a recorder can set: culling,
// winding, the depth test and depth bias. It is comparable. [Device.SplitState]
// makes one, and the zero value sets nothing.
type DynamicState struct {
	// fields holds Vulkan's value for each stateField, and presentField.
	fields uint32
	// The bias is kept as bits, so that a state always equals itself and compares as memory.
	biasConstant, biasSlope, biasClamp uint32
}

// stateField is the position of four bits in DynamicState.fields.
type stateField uint32

const (
	cullField stateField = 4 * iota
	frontFaceField
	depthTestField
	depthWriteField
	depthCompareField
	// presentField is 1, to tell every real state from the zero value.
	presentField
)

func (s DynamicState) field(f stateField) uint32 { return s.fields >> f & 0xf }

func (s DynamicState) bias() state.DepthBias {
	return state.DepthBias{
		Constant: math.Float32frombits(s.biasConstant),
		Slope:    math.Float32frombits(s.biasSlope),
		Clamp:    math.Float32frombits(s.biasClamp),
	}
}

// settableOf turns the part of a valid state that can be dynamic into Vulkan's terms.
func settableOf(s *RenderState, t *Target) DynamicState {
	cull := [...]uint32{state.CullBack: vk.CULL_MODE_BACK_BIT, state.CullFront: vk.CULL_MODE_FRONT_BIT, state.CullNone: vk.CULL_MODE_NONE}[s.Cull]
	compare := cmp.Or(s.DepthCompare, state.LessOrEqual)
	if s.NoDepthTest {
		compare = state.Always // Vulkan writes depth only while it tests
	} else if t.ReversedDepth {
		compare = mirrored(compare)
	}
	tests := t.Depth.HasDepth() && (!s.NoDepthTest || !s.NoDepthWrite)
	away := func(bias float32) uint32 {
		switch {
		case bias == 0:
			return 0
		case t.ReversedDepth:
			return math.Float32bits(-bias)
		}
		return math.Float32bits(bias)
	}
	return DynamicState{
		fields: 1<<presentField | cull<<cullField | vk.Bool(s.FrontClockwise)<<frontFaceField |
			vk.Bool(tests)<<depthTestField | vk.Bool(tests && !s.NoDepthWrite)<<depthWriteField |
			compareOp(compare, state.Always)<<depthCompareField,
		biasConstant: away(s.DepthBias.Constant), biasSlope: away(s.DepthBias.Slope), biasClamp: away(s.DepthBias.Clamp),
	}
}

// checkSettable checks the features that the part of a state that can be dynamic needs.
func (d *Device) checkSettable(s *RenderState) error {
	twoReferences := s.Stencil.Enable && s.Cull == state.CullNone && s.Stencil.Front.Reference != s.Stencil.Back.Reference
	return cmp.Or(
		d.needIf(s.DepthBias.Clamp != 0, "DepthBias.Clamp", "depthBiasClamp"),
		d.needIf(twoReferences && d.partial(), "its stencil state", "separateStencilMaskRef"),
	)
}

func (d *Device) findDynamicState() bool {
	if d.own != nil && slices.Contains(d.own.disabled, extendedDynamicState) {
		return false
	}
	return d.version >= Vulkan13 || d.Has(vk.EXT_EXTENDED_DYNAMIC_STATE_EXTENSION_NAME) && d.Has(extendedDynamicState)
}

// HasDynamicState reports whether pipelines can be [GraphicsDesc.Dynamic]. That takes
// Vulkan 1.3, or VK_EXT_extended_dynamic_state and its feature. "extendedDynamicState"
// in [Config.Disable] turns it off in both cases.
func (d *Device) HasDynamicState() bool { return d.hasDynamicState }

// SplitState divides s into the state of a Dynamic pipeline for a target, and the
// rest, for [Recorder.SetState]. States that differ only in culling, winding, the
// depth test and depth bias have the same fixed part, so they can share a pipeline.
//
// Without dynamic state it returns s and the zero DynamicState. So it does for a
// state that the device cannot draw, and making the pipeline then says why.
func (d *Device) SplitState(s RenderState, t *Target) (fixed RenderState, dynamic DynamicState) {
	if !d.hasDynamicState || !s.Valid() || d.checkSettable(&s) != nil {
		return s, DynamicState{}
	}
	dynamic = settableOf(&s, t)
	s.Cull, s.FrontClockwise = state.CullBack, false
	s.NoDepthTest, s.NoDepthWrite, s.DepthCompare = false, false, 0
	s.DepthBias = state.DepthBias{}
	return s, dynamic
}

// states is what a recorder knows of dynamic state.
type states struct {
	// wanted is what dynamic pipelines are to draw with, and recorded is what the
	// command buffer holds. Each is zero if there is none.
	wanted, recorded DynamicState
	// isStatic says that the graphics pipeline is not dynamic. Vulkan forbids drawing
	// with one after a state has been set, so wanted waits for the next that is.
	isStatic bool
}

// SetState sets the state that Dynamic pipelines draw with from now on, and records
// only what differs. It may come before or after [Recorder.BindPipeline], and other
// pipelines neither heed nor disturb it. [Recorder.Reset] forgets it.
func (r *Recorder) SetState(s DynamicState) {
	if s != r.wanted { // small enough to be inlined
		r.switchState(s)
	}
}

// Inlined, switchState would make SetState too large to be.
//
//go:noinline
func (r *Recorder) switchState(s DynamicState) {
	if s == (DynamicState{}) {
		return
	}
	r.wanted = s
	if !r.isStatic {
		r.recordState()
	}
}

// carryState follows the binding of a graphics pipeline.
func (r *Recorder) carryState(p *Pipeline) {
	r.isStatic = p.firstState.fields == 0
	if r.isStatic {
		r.recorded = DynamicState{} // binding it has made the state undefined
		return
	}
	r.wanted = cmp.Or(r.wanted, p.firstState)
	if r.recorded != r.wanted {
		r.recordState()
	}
}

func (r *Recorder) recordState() {
	before, now := r.recorded, r.wanted
	r.recorded = now
	isFirst := before.fields == 0
	differs := func(f stateField) bool { return isFirst || before.field(f) != now.field(f) }
	if differs(cullField) {
		r.vk.CmdSetCullMode(r.cmd, now.field(cullField))
	}
	if differs(frontFaceField) {
		r.vk.CmdSetFrontFace(r.cmd, now.field(frontFaceField))
	}
	if differs(depthTestField) {
		r.vk.CmdSetDepthTestEnable(r.cmd, now.field(depthTestField))
	}
	if differs(depthWriteField) {
		r.vk.CmdSetDepthWriteEnable(r.cmd, now.field(depthWriteField))
	}
	if differs(depthCompareField) {
		r.vk.CmdSetDepthCompareOp(r.cmd, now.field(depthCompareField))
	}
	if bias := now.bias(); isFirst || bias != before.bias() {
		r.vk.CmdSetDepthBias(r.cmd, bias.Constant, bias.Clamp, bias.Slope)
	}
}
