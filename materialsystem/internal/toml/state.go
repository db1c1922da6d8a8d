package toml

import (
	"slices"
	"strings"

	"github.com/sinter/sinter/materialsystem/internal/tomltree"
	"github.com/sinter/sinter/vulkan/state"
)

// State is a state table. It converts to material.Overrides, which describes its fields.
type State struct {
	Blend           *state.Blend
	ColorWrite      *state.Channels
	AlphaToCoverage *bool

	Cull           *state.Cull
	FrontClockwise *bool

	DepthTest, DepthWrite, DepthClamp *bool
	DepthCompare                      *state.Compare
	DepthBias                         *state.DepthBias

	Stencil *state.Stencil
	Polygon *state.PolygonMode
}

// PassState is a template's state table, which may say more than a material's.
type PassState struct {
	State
	Topology    *state.Topology
	PatchPoints *uint32
	// Blends, if a list was given, holds one for each attachment.
	Blends []state.Blend
}

var stateKeys = keys[State]{
	key("blend", optional(blendValue), func(t *State) **state.Blend { return &t.Blend }),
	key("color_write", optional(value[state.Channels]{channelsType, (*reader).channels}), func(t *State) **state.Channels { return &t.ColorWrite }),
	key("alpha_to_coverage", optional(flagValue), func(t *State) **bool { return &t.AlphaToCoverage }),
	key("cull", optional(word[state.Cull](cullWords)), func(t *State) **state.Cull { return &t.Cull }),
	key("front_face", optional(clockwiseValue), func(t *State) **bool { return &t.FrontClockwise }),
	key("depth_test", optional(flagValue), func(t *State) **bool { return &t.DepthTest }),
	key("depth_write", optional(flagValue), func(t *State) **bool { return &t.DepthWrite }),
	key("depth_clamp", optional(flagValue), func(t *State) **bool { return &t.DepthClamp }),
	key("depth_compare", optional(compareValue), func(t *State) **state.Compare { return &t.DepthCompare }),
	key("depth_bias", optional(depthBiasValue), func(t *State) **state.DepthBias { return &t.DepthBias }),
	key("stencil", optional(stencilValue), func(t *State) **state.Stencil { return &t.Stencil }),
	key("polygon_mode", optional(word[state.PolygonMode](polygonWords)), func(t *State) **state.PolygonMode { return &t.Polygon }),
}

var passStateKeys = append(
	within(slices.DeleteFunc(slices.Clone(stateKeys), func(f field[State]) bool { return f.name == "blend" }), func(t *PassState) *State { return &t.State }),
	field[PassState]{keyType{"blend", either(blendValue.typ, sizedList(blendValue.typ, 0, state.MaxColorAttachments))}, (*reader).passBlend},
	key("topology", optional(word[state.Topology](topologyWords)), func(t *PassState) **state.Topology { return &t.Topology }),
	key("patch_points", optional(integer[uint32](1, 32)), func(t *PassState) **uint32 { return &t.PatchPoints }),
)

var blendKeys = keys[state.Blend]{
	key("src", word[state.BlendFactor](factorWords), func(t *state.Blend) *state.BlendFactor { return &t.SrcColor }),
	key("dst", word[state.BlendFactor](factorWords), func(t *state.Blend) *state.BlendFactor { return &t.DstColor }),
	key("op", word[state.BlendOp](blendOpWords), func(t *state.Blend) *state.BlendOp { return &t.ColorOp }),
	key("src_alpha", word[state.BlendFactor](factorWords), func(t *state.Blend) *state.BlendFactor { return &t.SrcAlpha }),
	key("dst_alpha", word[state.BlendFactor](factorWords), func(t *state.Blend) *state.BlendFactor { return &t.DstAlpha }),
	key("alpha_op", word[state.BlendOp](blendOpWords), func(t *state.Blend) *state.BlendOp { return &t.AlphaOp }),
}

var depthBiasKeys = keys[state.DepthBias]{
	key("constant", numberValue, func(t *state.DepthBias) *float32 { return &t.Constant }),
	key("slope", numberValue, func(t *state.DepthBias) *float32 { return &t.Slope }),
	key("clamp", numberValue, func(t *state.DepthBias) *float32 { return &t.Clamp }),
}

var faceKeys = keys[state.StencilFace]{
	key("compare", compareValue, func(t *state.StencilFace) *state.Compare { return &t.Compare }),
	key("pass", word[state.StencilOp](stencilOpWords), func(t *state.StencilFace) *state.StencilOp { return &t.Pass }),
	key("fail", word[state.StencilOp](stencilOpWords), func(t *state.StencilFace) *state.StencilOp { return &t.Fail }),
	key("depth_fail", word[state.StencilOp](stencilOpWords), func(t *state.StencilFace) *state.StencilOp { return &t.DepthFail }),
	key("reference", integer[uint8](0, 0xff), func(t *state.StencilFace) *uint8 { return &t.Reference }),
	key("read_mask", integer[uint8](0, 0xff), func(t *state.StencilFace) *uint8 { return &t.ReadMask }),
	key("write_mask", integer[uint8](0, 0xff), func(t *state.StencilFace) *uint8 { return &t.WriteMask }),
}

// stencilKeys are the front face's. The back face starts from what they say.
var stencilKeys = append(slices.Clone(faceKeys), readElsewhere[state.StencilFace]("back", faceKeys.describe()))

var (
	channelsType   = &valueType{kind: lettersKind, words: strings.Fields(channelWords)}
	presetValue    = word[uint8](presetWords)
	blendValue     = value[state.Blend]{either(presetValue.typ, blendKeys.describe()), (*reader).blend}
	stencilValue   = value[state.Stencil]{either(falseType, stencilKeys.describe()), (*reader).stencil}
	depthBiasValue = tableOf("depth_bias", depthBiasKeys)
	clockwiseValue = converted(word[uint8](frontWords), func(i uint8) bool { return i == 1 })
	compareValue   = converted(word[state.Compare](compareWords), func(i state.Compare) state.Compare { return state.Never + i })
)

func tableOf[V any](what string, k keys[V]) value[V] {
	return value[V]{k.describe(), func(r *reader, n *tomltree.Node) (table V) {
		k.read(r, n, what, &table, nil)
		return table
	}}
}

func (r *reader) passBlend(n *tomltree.Node, into *PassState) {
	switch {
	case !n.IsList():
		into.Blend = new(r.blend(n))
	case len(n.Children) > state.MaxColorAttachments:
		r.refuse(n, "blend lists %d attachments; the limit is %d", len(n.Children), state.MaxColorAttachments)
	default:
		for _, one := range n.Children {
			into.Blends = append(into.Blends, r.blend(one))
		}
	}
}

func (r *reader) blend(n *tomltree.Node) state.Blend {
	if !n.IsTable() {
		presets := [...]state.Blend{{}, state.AlphaBlend(), state.PremultipliedBlend(), state.AdditiveBlend(), state.MultiplyBlend()}
		return presets[presetValue.read(r, n)]
	}
	b := state.Blend{Enable: true, SrcColor: state.One}
	blendKeys.read(r, n, "blend", &b, nil)
	if n.Get("src_alpha") == nil {
		b.SrcAlpha = b.SrcColor
	}
	if n.Get("dst_alpha") == nil {
		b.DstAlpha = b.DstColor
	}
	if n.Get("alpha_op") == nil {
		b.AlphaOp = b.ColorOp
	}
	return b
}

func (r *reader) channels(n *tomltree.Node) (written state.Channels) {
	for _, letter := range strings.ToLower(r.text(n)) {
		i := strings.IndexRune("rgba", letter)
		if i < 0 {
			r.refuse(n, `%s takes letters of "rgba", not %q`, n.Key, letter)
			break
		}
		written |= 1 << i
	}
	return written
}

func (r *reader) stencil(n *tomltree.Node) state.Stencil {
	if n.Value == false {
		return state.Stencil{}
	}
	s := state.Stencil{Enable: true, Front: state.StencilFace{Compare: state.Always, ReadMask: 0xff, WriteMask: 0xff}}
	stencilKeys.read(r, n, "stencil", &s.Front, nil)
	s.Back = s.Front
	if back := n.Get("back"); back != nil {
		faceKeys.read(r, back, "stencil.back", &s.Back, nil)
	}
	return s
}
