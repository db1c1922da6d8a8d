package reflect

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/sinter/sinter/internal/spv"
	"github.com/sinter/sinter/spirv"
)

// Kind is a kind of type.
type Kind uint8

// The kinds.
const (
	KindOpaque Kind = iota // anything else: ray queries, cooperative matrices
	KindScalar
	KindVector
	KindMatrix
	KindArray
	KindStruct
	KindPointer // a buffer reference
	KindImage
	KindSampler
	KindSampledImage
	KindAccelerationStructure
)

func (k Kind) String() string {
	names := [...]string{"opaque", "scalar", "vector", "matrix", "array", "struct", "pointer",
		"image", "sampler", "sampledImage", "accelerationStructure"}
	if int(k) >= len(names) {
		return fmt.Sprintf("Kind(%d)", uint8(k))
	}
	return names[k]
}

// Type is a node of a type graph. A module has one for each type id, so a walk
// can meet a node by exponentially many paths, and pointers can form cycles:
// remember the nodes that you have seen.
type Type struct {
	// Name is a struct's name, if the module has it.
	Name string
	// Elem is a vector's scalar, a matrix's column, an array's element or a
	// pointer's target (nil if the pointer is untyped).
	Elem *Type
	// Members are a struct's, in the order declared.
	Members []Member
	// Size is in bytes. A struct's is where its last byte ends, with no padding
	// and no elements in a runtime array; an array's is Len × Stride. Both are 0
	// where the module states no layout. A matrix's is that of packed columns;
	// see Member.Size for its size in a block.
	Size uint64
	// ID declares the type. It is 0 for bool, int, uint and float and their
	// vectors and matrices, whose nodes all modules share.
	ID spirv.ID
	// Len counts a vector's components, a matrix's columns or an array's
	// elements. It is 0 for a runtime array.
	Len uint32
	// Stride is an array's or a pointer's ArrayStride, or 0.
	Stride uint32

	locations  spv.Locations
	lastMember uint16 // the one that ends last

	// Image describes an image or a sampled image.
	Image Image
	// Scalar is the component type of a scalar, vector or matrix, or the type
	// that an image's texels are read as.
	Scalar spirv.ScalarType
	Kind   Kind
	// Sizing says where an array's length comes from.
	Sizing Sizing
	// Block is set on a struct that is a buffer, push-constant or interface block.
	Block bool

	flags typeFlags
	align uint8 // Vulkan's base alignment, except of a matrix, where it depends on the member
}

type typeFlags uint8

const (
	bufferBlock  typeFlags = 1 << iota // the old way to declare a storage buffer
	resizable                          // it holds an array of specialised length
	faulty                             // it holds an impossible length or an overlap
	breaksStd140                       // it holds an offset or a stride that a uniform block may not have by default
	breaksStd430                       // or one that only scalar layout allows

	inherited = resizable | faulty | breaksStd140 | breaksStd430
)

// Member is a member of a struct.
type Member struct {
	Name string
	Type *Type
	// Size is in bytes, and for a matrix takes its stride and order into account.
	Size uint64
	// Offset is in bytes from the start of the struct.
	Offset uint32
	// MatrixStride and RowMajor describe a matrix, or the matrices of an array.
	MatrixStride uint32
	RowMajor     bool
	Access       Access
}

// Image is the shape of an image.
type Image struct {
	Dim spirv.Dim
	// Format is the one that a storage image declares, or 0.
	Format                       Format
	Arrayed, Multisampled, Depth bool
	// Storage is set if the image is used without a sampler.
	Storage bool
}

// Innermost returns t without the arrays around it.
func (t *Type) Innermost() *Type {
	for t.Kind == KindArray {
		t = t.Elem
	}
	return t
}

// Locations returns how many locations a value of the type takes in a stage's
// interface. It stops counting at 4,097, far above any device's limit.
func (t *Type) Locations() uint32 { return uint32(t.locations) }

// String returns the type as GLSL spells it, with a struct by name alone.
func (t *Type) String() string {
	const maxDimensions = 8
	var lengths strings.Builder
	for n := 0; t.Kind == KindArray; t, n = t.Elem, n+1 {
		switch {
		case n == maxDimensions:
			lengths.WriteString("...")
		case n > maxDimensions:
		case t.Sizing == Unbounded:
			lengths.WriteString("[]")
		default:
			fmt.Fprintf(&lengths, "[%d]", t.Len)
		}
	}
	return t.baseName() + lengths.String()
}

func (t *Type) baseName() string {
	switch t.Kind {
	case KindScalar:
		return t.Scalar.String()
	case KindVector:
		return spv.VectorName(t.Scalar, t.Len)
	case KindMatrix:
		return spv.MatrixName(t.Scalar, t.Len, t.Elem.Len)
	case KindStruct:
		return cmp.Or(t.Name, fmt.Sprintf("struct%%%d", t.ID))
	case KindPointer:
		if t.Elem == nil || t.Elem.Innermost().Kind == KindPointer {
			return "pointer"
		}
		return t.Elem.String() + "*"
	case KindImage, KindSampledImage:
		return t.imageName()
	case KindAccelerationStructure:
		return "accelerationStructureEXT"
	}
	return t.Kind.String()
}

func (t *Type) imageName() string {
	shape := spv.ImageShape{
		Texel: t.Scalar, Dim: t.Image.Dim, Combined: t.Kind == KindSampledImage,
		Arrayed: t.Image.Arrayed, Multisampled: t.Image.Multisampled, Depth: t.Image.Depth, Storage: t.Image.Storage,
	}
	return shape.Name()
}
