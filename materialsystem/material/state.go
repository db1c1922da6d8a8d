package material

import (
	"strings"

	"github.com/sinter/sinter/materialsystem/internal/tomltree"
	"github.com/sinter/sinter/vulkan/state"
)

// Overrides is the render state that a material changes. A nil field leaves the
// template's choice.
type Overrides struct {
	// Blend applies to every colour attachment, or only to the first in a pass
	// whose attachments blend differently. Its Keep field is ignored.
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

// StateGroups is a set of groups of [Overrides].
type StateGroups uint8

// The groups.
const (
	BlendState StateGroups = 1 << iota
	CullState
	DepthState
	StencilState
	PolygonState
	AllState = BlendState | CullState | DepthState | StencilState | PolygonState
)

func newest[T any](older, newer *T) *T {
	if newer != nil {
		return new(*newer)
	}
	return older
}

func (o Overrides) with(n Overrides) Overrides {
	return Overrides{
		Blend: newest(o.Blend, n.Blend), ColorWrite: newest(o.ColorWrite, n.ColorWrite), AlphaToCoverage: newest(o.AlphaToCoverage, n.AlphaToCoverage),
		Cull: newest(o.Cull, n.Cull), FrontClockwise: newest(o.FrontClockwise, n.FrontClockwise),
		DepthTest: newest(o.DepthTest, n.DepthTest), DepthWrite: newest(o.DepthWrite, n.DepthWrite), DepthClamp: newest(o.DepthClamp, n.DepthClamp),
		DepthCompare: newest(o.DepthCompare, n.DepthCompare), DepthBias: newest(o.DepthBias, n.DepthBias),
		Stencil: newest(o.Stencil, n.Stencil), Polygon: newest(o.Polygon, n.Polygon),
	}
}

func override[T any](field, value *T) {
	if value != nil {
		*field = *value
	}
}

func (o *Overrides) apply(s state.RenderState, groups StateGroups) state.RenderState {
	if groups&BlendState != 0 {
		o.applyBlend(&s)
	}
	if groups&CullState != 0 {
		override(&s.Cull, o.Cull)
		override(&s.FrontClockwise, o.FrontClockwise)
	}
	if groups&DepthState != 0 {
		if o.DepthTest != nil {
			s.NoDepthTest = !*o.DepthTest
		}
		if o.DepthWrite != nil {
			s.NoDepthWrite = !*o.DepthWrite
		}
		override(&s.DepthClamp, o.DepthClamp)
		override(&s.DepthCompare, o.DepthCompare)
		override(&s.DepthBias, o.DepthBias)
	}
	if groups&StencilState != 0 {
		override(&s.Stencil, o.Stencil)
	}
	if groups&PolygonState != 0 {
		override(&s.Polygon, o.Polygon)
	}
	return canonical(s)
}

func (o *Overrides) asksForDepthWrite() bool { return o.DepthWrite != nil && *o.DepthWrite }

// stateWith returns a pass's state in a material. What blends lets the things
// behind it show, so it writes no depth unless one of the two asks for that.
func (p *templatePass) stateWith(o *Overrides) state.RenderState {
	s := o.apply(p.state, p.groups)
	if p.writesColor && s.Blend[0].Enable && !p.keepDepthWrite && !o.asksForDepthWrite() {
		s.NoDepthWrite = true
	}
	return s
}

// canonical gives one spelling to states that mean the same, so that they share a pipeline.
func canonical(s state.RenderState) state.RenderState {
	if s.DepthCompare == state.LessOrEqual {
		s.DepthCompare = 0
	}
	for _, face := range [...]*state.StencilFace{&s.Stencil.Front, &s.Stencil.Back} {
		if !s.Stencil.Enable {
			*face = state.StencilFace{}
		} else if face.Compare == 0 {
			face.Compare = state.Always
		}
	}
	for i, b := range s.Blend {
		if !b.Enable {
			s.Blend[i] = state.Blend{Keep: b.Keep}
		}
	}
	return s
}

func (o *Overrides) applyBlend(s *state.RenderState) {
	override(&s.AlphaToCoverage, o.AlphaToCoverage)
	attachments := s.Blend[:]
	for _, b := range s.Blend {
		if b != s.Blend[0] {
			attachments = s.Blend[:1]
		}
	}
	for i := range attachments {
		keep := attachments[i].Keep
		if o.ColorWrite != nil {
			keep = state.AllChannels &^ *o.ColorWrite
		}
		override(&attachments[i], o.Blend)
		attachments[i].Keep = keep
	}
}

// The words for each setting, in the order of its values.
const (
	compareWords   = "never less equal less_equal greater not_equal greater_equal always"
	factorWords    = "zero one src_color one_minus_src_color dst_color one_minus_dst_color src_alpha one_minus_src_alpha dst_alpha one_minus_dst_alpha"
	blendOpWords   = "add subtract reverse_subtract min max"
	stencilOpWords = "keep zero replace increment decrement invert increment_wrap decrement_wrap"
	topologyWords  = "triangles triangle_strip lines line_strip points lines_adjacency triangles_adjacency"
	cullWords      = "back front none"
	frontWords     = "ccw cw"
	polygonWords   = "fill line point"
	groupWords     = "blend cull depth stencil polygon_mode"
)

// stateFields reads the keys that materials and templates share into o.
func (r *reader) stateFields(o *Overrides) fields {
	flag := func(field **bool) func(*tomltree.Node) {
		return func(n *tomltree.Node) { *field = new(r.flag(n)) }
	}
	return fields{
		"blend":             func(n *tomltree.Node) { o.Blend = new(r.blend(n)) },
		"color_write":       func(n *tomltree.Node) { o.ColorWrite = new(r.channels(n)) },
		"alpha_to_coverage": flag(&o.AlphaToCoverage),
		"cull":              func(n *tomltree.Node) { o.Cull = new(state.Cull(r.word(n, cullWords))) },
		"front_face":        func(n *tomltree.Node) { o.FrontClockwise = new(r.word(n, frontWords) == 1) },
		"depth_test":        flag(&o.DepthTest),
		"depth_write":       flag(&o.DepthWrite),
		"depth_clamp":       flag(&o.DepthClamp),
		"depth_compare":     func(n *tomltree.Node) { o.DepthCompare = new(r.compare(n)) },
		"depth_bias":        func(n *tomltree.Node) { o.DepthBias = new(r.depthBias(n)) },
		"stencil":           func(n *tomltree.Node) { o.Stencil = new(r.stencil(n)) },
		"polygon_mode":      func(n *tomltree.Node) { o.Polygon = new(state.PolygonMode(r.word(n, polygonWords))) },
	}
}

// passState reads a template's state, which may say more than a material's. It
// also reports whether the state asks for depth writes.
func (r *reader) passState(n *tomltree.Node) (state.RenderState, bool) {
	var (
		s    state.RenderState
		o    Overrides
		each []*tomltree.Node
	)
	keys := r.stateFields(&o)
	keys["topology"] = func(n *tomltree.Node) { s.Topology = state.Topology(r.word(n, topologyWords)) }
	keys["patch_points"] = func(n *tomltree.Node) { s.PatchPoints = uint32(r.integer(n, 1, 32)) }
	keys["blend"] = func(n *tomltree.Node) {
		if !n.IsList() {
			o.Blend = new(r.blend(n))
		} else if each = n.Children; len(each) > state.MaxColorAttachments {
			r.errorf(n, "blend lists %d attachments; the limit is %d", len(each), state.MaxColorAttachments)
			each = nil
		}
	}
	r.table(n, "state", keys)
	s = o.apply(s, AllState)
	for i, n := range each {
		blend := r.blend(n)
		blend.Keep = s.Blend[i].Keep
		s.Blend[i] = blend
	}
	return s, o.asksForDepthWrite()
}

func (r *reader) compare(n *tomltree.Node) state.Compare {
	return state.Never + state.Compare(r.word(n, compareWords))
}

func (r *reader) blend(n *tomltree.Node) state.Blend {
	if !n.IsTable() {
		presets := [...]state.Blend{{}, state.AlphaBlend(), state.PremultipliedBlend(), state.AdditiveBlend(), state.MultiplyBlend()}
		return presets[r.word(n, "opaque alpha premultiplied additive multiply")]
	}
	b := state.Blend{Enable: true, SrcColor: state.One}
	r.table(n, "blend", fields{
		"src": oneOf(r, &b.SrcColor, factorWords), "src_alpha": oneOf(r, &b.SrcAlpha, factorWords),
		"dst": oneOf(r, &b.DstColor, factorWords), "dst_alpha": oneOf(r, &b.DstAlpha, factorWords),
		"op": oneOf(r, &b.ColorOp, blendOpWords), "alpha_op": oneOf(r, &b.AlphaOp, blendOpWords),
	})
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

func oneOf[T ~uint8](r *reader, field *T, words string) func(*tomltree.Node) {
	return func(n *tomltree.Node) { *field = T(r.word(n, words)) }
}

func (r *reader) channels(n *tomltree.Node) (written state.Channels) {
	for _, letter := range strings.ToLower(r.text(n)) {
		i := strings.IndexRune("rgba", letter)
		if i < 0 {
			r.errorf(n, `%s takes letters of "rgba", not %q`, n.Key, letter)
			break
		}
		written |= 1 << i
	}
	return written
}

func (r *reader) depthBias(n *tomltree.Node) (b state.DepthBias) {
	number := func(field *float32) func(*tomltree.Node) {
		return func(n *tomltree.Node) { *field = r.number(n) }
	}
	r.table(n, "depth_bias", fields{"constant": number(&b.Constant), "slope": number(&b.Slope), "clamp": number(&b.Clamp)})
	return b
}

func (r *reader) stencil(n *tomltree.Node) state.Stencil {
	if n.Value == false {
		return state.Stencil{}
	}
	s := state.Stencil{Enable: true, Front: state.StencilFace{Compare: state.Always, ReadMask: 0xff, WriteMask: 0xff}}
	keys := r.stencilFields(&s.Front)
	keys["back"] = func(*tomltree.Node) {} // read below, once the front is known
	r.table(n, "stencil", keys)
	if s.Back = s.Front; n.Get("back") != nil {
		r.table(n.Get("back"), "stencil.back", r.stencilFields(&s.Back))
	}
	return s
}

func (r *reader) stencilFields(f *state.StencilFace) fields {
	bits := func(field *uint8) func(*tomltree.Node) {
		return func(n *tomltree.Node) { *field = uint8(r.integer(n, 0, 0xff)) }
	}
	return fields{
		"compare": func(n *tomltree.Node) { f.Compare = r.compare(n) },
		"pass":    oneOf(r, &f.Pass, stencilOpWords), "fail": oneOf(r, &f.Fail, stencilOpWords), "depth_fail": oneOf(r, &f.DepthFail, stencilOpWords),
		"reference": bits(&f.Reference), "read_mask": bits(&f.ReadMask), "write_mask": bits(&f.WriteMask),
	}
}
