package scene

// The locations of the optional vertex inputs.
const (
	ColorLocation   = 4
	UV1Location     = 5
	JointsLocation  = 6
	WeightsLocation = 7
)

// The semantics of the optional vertex inputs, which are glTF's names. An
// attribute is read only if its vulkan.VertexAttribute has the one for its location.
const (
	ColorSemantic   = "COLOR_0"
	UV1Semantic     = "TEXCOORD_1"
	JointsSemantic  = "JOINTS_0"
	WeightsSemantic = "WEIGHTS_0"
)

// The locations and the semantics of the inputs that a table takes from an [Instance].
// The matrix has a location for each column.
const (
	ModelLocation = 8
	RowLocation   = 12
	CopyLocation  = 13

	ModelSemantic = "INSTANCE_MODEL"
	RowSemantic   = "INSTANCE_ROW"
	CopySemantic  = "COPY"
)

// Instance is an object in a draw from a table, as one element of a vertex buffer
// that advances for each instance. It starts as [Object] does.
type Instance struct {
	Model [16]float32
	Row   uint32
	// Copy is what layers see as the instance's number. If it is negative, or the
	// vertex layout leaves it out, they see gl_InstanceIndex.
	Copy int32
}

// VertexExtras holds the optional vertex inputs, in order of location. An engine
// may supply any of them, in any format of the same numeric type; this is one way.
type VertexExtras struct {
	// Color is linear. A mesh without one is white.
	Color [4]float32
	UV1   [2]float32
	// Joints index the matrices of [SkinJoints], and Weights say how much each counts.
	Joints  [4]uint16
	Weights [4]float32
}

// The layers that pose a mesh. Stack them first, in this order.
const (
	MorphLayer = "sinter/morph"
	SkinLayer  = "sinter/skin"
)

// The parameters of those layers.
const (
	// MorphDeltas takes a [MorphDelta] for each vertex of the first target, then
	// those of the second, and so on.
	MorphDeltas = "morph.deltas"
	// MorphWeights takes a float32 for each target.
	MorphWeights = "morph.weights"
	// MorphVertexCount is how many deltas a target has.
	MorphVertexCount = "morph.vertexCount"
	// MorphFirstVertex is the gl_VertexIndex of the mesh's first vertex, for a mesh
	// that is drawn with a vertex offset.
	MorphFirstVertex = "morph.firstVertex"
	// SkinJoints takes a matrix for each joint, from the mesh at rest to the posed
	// mesh. [Object.Model] applies after it.
	SkinJoints = "skin.joints"
)

// MorphDelta is what a morph target adds to a vertex at weight 1, in the mesh's space.
type MorphDelta struct {
	Position, Normal, Tangent [3]float32
}
