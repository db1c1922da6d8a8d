package scene

import "unsafe"

// The passes of both templates.
const (
	ForwardPass = "forward"
	DepthPass   = "depth"
)

// The bindings of set 0.
const (
	FrameBinding       = 0
	ShadowBinding      = 1
	EnvironmentBinding = 2
)

// The global textures of sinter/scene.glsl, which a host may set.
const (
	// SceneColor is the linear light of what was drawn opaque, before exposure and
	// tone mapping. Rough glass is blurred only if it has mipmaps.
	SceneColor = "sceneColor"
	// SceneDepth is the depth buffer of what was drawn opaque, reversed or not.
	SceneDepth = "sceneDepth"
)

// MaxLights is how many lights a [Frame] holds. A [Spot] counts as two.
const MaxLights = 16

// LightKind tells how to read a [Light].
type LightKind uint32

// The kinds of light.
const (
	Directional LightKind = iota
	Point
	// Cone is no light: it narrows the point light before it. See [Spot].
	Cone
)

// Light is a light as glTF's KHR_lights_punctual defines it.
type Light struct {
	// Vector points towards a directional light, or is a point light's position.
	Vector [3]float32
	Kind   LightKind
	// Color is linear, times the intensity: lux if directional, candela if a point.
	Color [3]float32
	// Range is the distance at which a point light has faded out. Zero is never.
	Range float32
}

// ToneMap selects how sinter/lit brings light into the range of a display.
type ToneMap uint32

// The tone curves.
const (
	// ToneMapNeutral is Khronos's PBR Neutral curve.
	ToneMapNeutral ToneMap = iota
	// ToneMapNone writes linear light, for an engine with its own post-processing.
	ToneMapNone
)

// Frame is the uniform block of sinter/frame.glsl. Only ViewProjection and
// CameraPosition must be set.
type Frame struct {
	ViewProjection [16]float32
	// ShadowViewProjection is what the shadow map of Lights[0] was drawn with.
	// Left zero, nothing is in shadow.
	ShadowViewProjection [16]float32
	CameraPosition       [3]float32
	// Time is in seconds.
	Time float32
	// Exposure is in stops: 1 doubles the light.
	Exposure float32
	ToneMap  ToneMap
	// EncodeSRGB is 1 for a UNORM target that is shown as sRGB. Leave it 0 for
	// an SRGB or floating-point target.
	EncodeSRGB uint32
	// ShadowOffset is how far along its normal, in world units, a surface looks
	// up its shadow. About two and a half texels keeps it from shadowing itself.
	ShadowOffset float32
	// Irradiance is [Environment.Irradiance].
	Irradiance [9][4]float32
	Lights     [MaxLights]Light
	LightCount uint32
	_          [3]uint32
}

// Bytes views the frame as a uniform buffer's contents, without copying.
func (f *Frame) Bytes() []byte { return bytesOf(f) }

// FromLight returns the frame to bind while drawing the depth pass into the
// shadow map. The camera's position stays, so that a layer which depends on it
// casts the shadow of what is seen. The depth pass knows a shadow map from a
// prepass by the two matrices being equal.
func (f *Frame) FromLight() Frame {
	light := *f
	light.ViewProjection = f.ShadowViewProjection
	return light
}

// Object is the push-constant block.
type Object struct {
	// Model takes the mesh to the world. It may scale unevenly.
	Model [16]float32
}

// Bytes views the object as push constants, without copying.
func (o *Object) Bytes() []byte { return bytesOf(o) }

// Vertex holds the vertex inputs, in order of location. An engine may lay them
// out as it likes; this is one way.
type Vertex struct {
	Position [3]float32
	// Normal may be zero: a triangle with none is shaded flat.
	Normal [3]float32
	// Tangent is as in glTF: w is the bitangent's sign. Where it is zero, the
	// shaders derive one from UV.
	Tangent [4]float32
	// UV has its origin at a texture's top left.
	UV [2]float32
}

func bytesOf[T Frame | Object](value *T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(value)), unsafe.Sizeof(*value))
}
