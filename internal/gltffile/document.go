package gltffile

import "slices"

// The types here mirror the JSON, with the specification's defaults filled in.
// shape.go explains their tags. An index is in range, or is [None] if it is optional.

// None is an index that the file leaves out.
const None = -1

// Document is the JSON of a file, less its animations.
type Document struct {
	Asset              Asset `need:""`
	ExtensionsUsed     []string
	ExtensionsRequired []string
	Scene              int `in:"scenes"`
	Scenes             []Scene
	Nodes              []Node
	Meshes             []Mesh
	Skins              []Skin
	Cameras            []Camera
	Accessors          []Accessor
	BufferViews        []BufferView
	Buffers            []Buffer
	Materials          []Material
	Textures           []Texture
	Images             []Image
	Samplers           []Sampler
	Extensions         struct {
		Punctual struct{ Lights []Light }     `key:"KHR_lights_punctual"`
		Variants struct{ Variants []Variant } `key:"KHR_materials_variants"`
	}
}

// Lights returns the lights that nodes refer to.
func (d *Document) Lights() []Light { return d.Extensions.Punctual.Lights }

// Variants returns the names that primitives' mappings refer to.
func (d *Document) Variants() []Variant { return d.Extensions.Variants.Variants }

// Asset says which glTF a file is written in.
type Asset struct {
	Version    string `need:""`
	MinVersion string
}

// Scene lists the roots of its trees.
type Scene struct {
	Name  string
	Nodes []int `in:"nodes"`
}

// Node is a place in a tree. No node has two parents, or is its own ancestor.
type Node struct {
	Name     string
	Children []int `in:"nodes"`
	Mesh     int   `in:"meshes"`
	Skin     int   `in:"skins"`
	Camera   int   `in:"cameras"`
	// Matrix is by columns. If it is nil, the next three apply.
	Matrix      *[16]float32
	Translation [3]float32
	Rotation    [4]float32 `default:"[0,0,0,1]"`
	Scale       [3]float32 `default:"[1,1,1]"`
	Weights     []float32
	Extensions  struct {
		Punctual struct {
			Light int `in:"lights"`
		} `key:"KHR_lights_punctual"`
	}
}

// Light returns the index of the node's light, or [None].
func (n *Node) Light() int { return n.Extensions.Punctual.Light }

// Mesh is what a node draws.
type Mesh struct {
	Name       string
	Primitives []Primitive
	Weights    []float32
}

// Primitive is one draw.
type Primitive struct {
	Attributes map[string]int   `in:"accessors"`
	Indices    int              `in:"accessors"`
	Material   int              `in:"materials"`
	Mode       int              `default:"4"`
	Targets    []map[string]int `in:"accessors"`
	Extensions struct {
		Draco    *struct{}                    `key:"KHR_draco_mesh_compression"`
		Variants struct{ Mappings []Mapping } `key:"KHR_materials_variants"`
	}
}

// MaterialIn returns the primitive's material in a variant, which may be [None].
func (p *Primitive) MaterialIn(variant int) int {
	for _, mapping := range p.Extensions.Variants.Mappings {
		if slices.Contains(mapping.Variants, variant) {
			return mapping.Material
		}
	}
	return p.Material
}

// The modes of a [Primitive].
const (
	Points = iota
	Lines
	LineLoop
	LineStrip
	Triangles
	TriangleStrip
	TriangleFan
)

// Variant is one of a model's sets of materials.
type Variant struct{ Name string }

// Mapping gives a primitive another material in some variants.
type Mapping struct {
	Material int   `in:"materials" need:""`
	Variants []int `in:"variants"`
}

// Skin ties a mesh's joints to nodes.
type Skin struct {
	InverseBindMatrices int   `in:"accessors"`
	Joints              []int `in:"nodes" need:""`
}

// Camera has one of two projections. What the file leaves out is 0.
type Camera struct {
	Name         string
	Perspective  *struct{ AspectRatio, Yfov, Znear, Zfar float32 }
	Orthographic *struct{ Xmag, Ymag, Znear, Zfar float32 }
}

// Light shines down its node's -Z. A Range of 0 is no limit.
type Light struct {
	Name      string
	Type      string     `need:"" oneof:"directional point spot"`
	Color     [3]float32 `default:"[1,1,1]"`
	Intensity float32    `default:"1"`
	Range     float32
	Spot      struct {
		InnerConeAngle float32
		OuterConeAngle float32 `default:"0.7853981633974483"`
	}
}

// Accessor is a typed array. [Reader.Floats] and [Reader.Uints] read it.
type Accessor struct {
	BufferView    int `in:"bufferViews"`
	ByteOffset    int
	ComponentType int `need:"" oneof:"5120 5121 5122 5123 5125 5126"`
	Normalized    bool
	Count         int    `need:""`
	Type          string `need:"" oneof:"SCALAR VEC2 VEC3 VEC4 MAT2 MAT3 MAT4"`
	Sparse        *Sparse
}

// Sparse replaces some of an accessor's elements.
type Sparse struct {
	Count   int `need:""`
	Indices struct {
		BufferView    int `in:"bufferViews" need:""`
		ByteOffset    int
		ComponentType int `need:"" oneof:"5121 5123 5125"`
	} `need:""`
	Values struct {
		BufferView int `in:"bufferViews" need:""`
		ByteOffset int
	} `need:""`
}

// BufferView is a part of a buffer.
type BufferView struct {
	Buffer     int `in:"buffers" need:""`
	ByteOffset int
	ByteLength int `need:""`
	ByteStride int
	Extensions struct {
		Meshopt    *struct{} `key:"EXT_meshopt_compression"`
		KHRMeshopt *struct{} `key:"KHR_meshopt_compression"`
	}
}

// Buffer is a file, a data URI, or a .glb's binary chunk.
type Buffer struct {
	URI        URI `key:"uri"`
	ByteLength int `need:""`
}

// Image has a URI or a buffer view.
type Image struct {
	Name       string
	URI        URI `key:"uri"`
	BufferView int `in:"bufferViews"`
	MimeType   string
}

// Texture is an image with a sampler.
type Texture struct {
	Sampler    int `in:"samplers"`
	Source     int `in:"images"`
	Extensions struct {
		WebP  OtherSource `key:"EXT_texture_webp"`
		Basis OtherSource `key:"KHR_texture_basisu"`
		DDS   OtherSource `key:"MSFT_texture_dds"`
	}
}

// OtherSource is a texture's image in a format that needs an extension.
type OtherSource struct {
	Source int `in:"images"`
}

// Sampler holds OpenGL's numbers. A filter that the file leaves out is 0.
type Sampler struct {
	MagFilter int `oneof:"9728 9729"`
	MinFilter int `oneof:"9728 9729 9984 9985 9986 9987"`
	WrapS     int `default:"10497" oneof:"10497 33071 33648"`
	WrapT     int `default:"10497" oneof:"10497 33071 33648"`
}

// The numbers in a [Sampler].
const (
	Nearest              = 9728
	Linear               = 9729
	NearestMipmapNearest = 9984
	LinearMipmapNearest  = 9985
	NearestMipmapLinear  = 9986
	LinearMipmapLinear   = 9987
	Repeat               = 10497
	ClampToEdge          = 33071
	MirroredRepeat       = 33648
)
