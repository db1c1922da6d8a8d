// Package state is Sinter's vocabulary for Vulkan: formats, kinds of texture,
// bindings, samplers and a pipeline's fixed-function state. All are plain,
// comparable values, which goroutines may share.
//
// Package vulkan creates objects from them, and shaders, images and material files
// are read into them. They live apart so that reading needs neither a GPU nor cgo.
package state

// MaxColorAttachments is how many attachments a [RenderState] describes.
const MaxColorAttachments = 8

// RenderState is a graphics pipeline's fixed-function state. It is comparable.
// The zero value draws opaque, filled, anticlockwise triangles, culls their
// backs, and tests and writes depth.
type RenderState struct {
	Topology Topology
	// PatchPoints is the size of a patch when there are tessellation stages. The default is 3.
	PatchPoints    uint32
	Polygon        PolygonMode
	Cull           Cull
	FrontClockwise bool

	NoDepthTest, NoDepthWrite bool
	// DepthCompare is stated with smaller depths nearer. The default is LessOrEqual.
	DepthCompare Compare
	DepthClamp   bool
	DepthBias    DepthBias
	Stencil      Stencil

	AlphaToCoverage bool
	// Blend holds the blending of each colour attachment.
	Blend [MaxColorAttachments]Blend
}

// DepthBias pushes fragments away from the viewer, as shadow passes do.
type DepthBias struct{ Constant, Slope, Clamp float32 }

// Topology says how vertices form primitives.
type Topology uint8

// The topologies. A pipeline with tessellation stages draws patches instead.
const (
	Triangles Topology = iota
	TriangleStrip
	Lines
	LineStrip
	Points
	LinesWithAdjacency
	TrianglesWithAdjacency
)

// PolygonMode is a VkPolygonMode.
type PolygonMode uint8

// How triangles are drawn.
const (
	Fill PolygonMode = iota
	Wireframe
	Corners
)

// Cull says which faces are dropped.
type Cull uint8

// The faces to drop.
const (
	CullBack Cull = iota
	CullFront
	CullNone
)

// Compare is a comparison. Its zero value stands for the default of the field that holds it.
type Compare uint8

// The comparisons, in Vulkan's order.
const (
	Never Compare = iota + 1
	Less
	Equal
	LessOrEqual
	Greater
	NotEqual
	GreaterOrEqual
	Always
)

// Stencil is the stencil test.
type Stencil struct {
	Enable      bool
	Front, Back StencilFace
}

// StencilFace is the stencil test of one face. Masks are as in Vulkan: 0xff for all bits.
type StencilFace struct {
	Compare                        Compare // the default is Always
	Fail, DepthFail, Pass          StencilOp
	Reference, ReadMask, WriteMask uint8
}

// StencilOp is a VkStencilOp.
type StencilOp uint8

// What happens to a stencil value.
const (
	StencilKeep StencilOp = iota
	StencilZero
	StencilReplace
	StencilIncrement
	StencilDecrement
	StencilInvert
	StencilIncrementWrap
	StencilDecrementWrap
)

// Blend says how a fragment joins one colour attachment. The zero value replaces it.
type Blend struct {
	Enable             bool
	SrcColor, DstColor BlendFactor
	ColorOp            BlendOp
	SrcAlpha, DstAlpha BlendFactor
	AlphaOp            BlendOp
	// Keep holds the channels that are not written.
	Keep Channels
}

// AlphaBlend lays a colour over the attachment by its alpha.
func AlphaBlend() Blend { return blend(SrcAlpha, OneMinusSrcAlpha, One, OneMinusSrcAlpha) }

// PremultipliedBlend is [AlphaBlend] for a colour already multiplied by its alpha.
func PremultipliedBlend() Blend { return blend(One, OneMinusSrcAlpha, One, OneMinusSrcAlpha) }

// AdditiveBlend adds a colour, scaled by its alpha, to the attachment.
func AdditiveBlend() Blend { return blend(SrcAlpha, One, Zero, One) }

// MultiplyBlend multiplies the attachment by a colour.
func MultiplyBlend() Blend { return blend(DstColor, Zero, Zero, One) }

func blend(srcColor, dstColor, srcAlpha, dstAlpha BlendFactor) Blend {
	return Blend{Enable: true, SrcColor: srcColor, DstColor: dstColor, SrcAlpha: srcAlpha, DstAlpha: dstAlpha}
}

// BlendFactor is a VkBlendFactor.
type BlendFactor uint8

// The blend factors.
const (
	Zero BlendFactor = iota
	One
	SrcColor
	OneMinusSrcColor
	DstColor
	OneMinusDstColor
	SrcAlpha
	OneMinusSrcAlpha
	DstAlpha
	OneMinusDstAlpha
)

// BlendOp is a VkBlendOp.
type BlendOp uint8

// The blend operations.
const (
	BlendAdd BlendOp = iota
	BlendSubtract
	BlendReverseSubtract
	BlendMin
	BlendMax
)

// Channels is a set of VkColorComponentFlagBits.
type Channels uint8

// The channels.
const (
	Red Channels = 1 << iota
	Green
	Blue
	Alpha
	AllChannels = Red | Green | Blue | Alpha
)

// Valid reports whether every setting is one of the constants above.
func (s *RenderState) Valid() bool {
	ok := s.Topology <= TrianglesWithAdjacency && s.Polygon <= Corners && s.Cull <= CullNone && s.DepthCompare <= Always
	for _, f := range [...]StencilFace{s.Stencil.Front, s.Stencil.Back} {
		ok = ok && f.Compare <= Always && max(f.Fail, f.DepthFail, f.Pass) <= StencilDecrementWrap
	}
	for _, b := range s.Blend {
		ok = ok && max(b.SrcColor, b.DstColor, b.SrcAlpha, b.DstAlpha) <= OneMinusDstAlpha && max(b.ColorOp, b.AlphaOp) <= BlendMax
	}
	return ok
}
