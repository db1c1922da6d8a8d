package material

import (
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
