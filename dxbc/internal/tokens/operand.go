package tokens

// File is a kind of register.
type File uint8

// The register files.
const (
	Temp File = iota
	Input
	Output
	IndexableTemp
	Immediate32
	Immediate64
	Sampler
	Resource
	ConstantBuffer
	ImmediateBuffer
	LabelFile
	PrimitiveID
	Depth
	Null
	Rasterizer
	OutputCoverage
	Stream
	_ // five that belong to class linkage
	_
	_
	_
	_
	ControlPointID
	ForkInstanceID
	JoinInstanceID
	InputControlPoint
	OutputControlPoint
	PatchConstant
	DomainPoint
	_
	View
	SharedMemory
	ThreadID
	GroupID
	ThreadIDInGroup
	InputCoverage
	ThreadIndexInGroup
	GeometryInstanceID
	DepthGreaterEqual
	DepthLessEqual
	CycleCounter
	StencilReference
	InnerCoverage
	// FileCount is above every file.
	FileCount
)

// FileNames holds the spelling of each file in assembly listings.
var FileNames = [FileCount]string{
	Temp: "r", Input: "v", Output: "o", IndexableTemp: "x", Immediate32: "l", Immediate64: "d", Sampler: "s", Resource: "t",
	ConstantBuffer: "cb", ImmediateBuffer: "icb", LabelFile: "label", PrimitiveID: "vPrim", Depth: "oDepth", Null: "null",
	Rasterizer: "rasterizer", OutputCoverage: "oMask", Stream: "m", ControlPointID: "vOutputControlPointID",
	ForkInstanceID: "vForkInstanceID", JoinInstanceID: "vJoinInstanceID", InputControlPoint: "vicp", OutputControlPoint: "vocp",
	PatchConstant: "vpc", DomainPoint: "vDomain", View: "u", SharedMemory: "g", ThreadID: "vThreadID", GroupID: "vThreadGroupID",
	ThreadIDInGroup: "vThreadIDInGroup", InputCoverage: "vCoverage", ThreadIndexInGroup: "vThreadIDInGroupFlattened",
	GeometryInstanceID: "vGSInstanceID", DepthGreaterEqual: "oDepthGE", DepthLessEqual: "oDepthLE", CycleCounter: "vCycleCounter",
	StencilReference: "oStencilRef", InnerCoverage: "vInnerCoverage",
}

func (f File) String() string {
	if f < FileCount && FileNames[f] != "" {
		return FileNames[f]
	}
	return "an unknown register"
}

// Index is a register's number, or one of its subscripts.
type Index struct {
	Offset uint32
	// Relative, if not 0, is one more than the position in [Instruction.Relatives] of an operand to add.
	Relative uint32
}

// Operand is a register, or some numbers.
type Operand struct {
	File File
	// Mask has a bit for each component that a destination takes.
	Mask uint8
	// Swizzle says, in two bits each, which component a source gives for x, y, z and w.
	Swizzle                    uint8
	Dimensions                 uint8
	Negate, Absolute, Scatters bool // Scatters marks a resource index that is not uniform
	Indices                    [3]Index
	// Words holds an immediate's components.
	Words [4]uint32
}

// identity is the swizzle xyzw.
const identity = 0b11_10_01_00

// Component returns the component that a source gives for a position, of which two bits count.
func (o *Operand) Component(position uint8) uint8 { return o.Swizzle >> (position & 3 * 2) & 3 }
