package gltffile

import "reflect"

// Material is how a surface looks. An extension that the file leaves out is nil.
type Material struct {
	Name                 string
	PBRMetallicRoughness struct {
		BaseColorFactor          [4]float32 `default:"[1,1,1,1]"`
		BaseColorTexture         *Map
		MetallicFactor           float32 `default:"1"`
		RoughnessFactor          float32 `default:"1"`
		MetallicRoughnessTexture *Map
	} `key:"pbrMetallicRoughness"`
	NormalTexture    *Map
	OcclusionTexture *Map
	EmissiveTexture  *Map
	EmissiveFactor   [3]float32
	AlphaMode        string  `default:"\"OPAQUE\"" oneof:"OPAQUE MASK BLEND"`
	AlphaCutoff      float32 `default:"0.5"`
	DoubleSided      bool
	Extensions       MaterialExtensions
}

// DefaultMaterial returns the material of a primitive that names none.
func DefaultMaterial() Material {
	return shapeOf(reflect.TypeFor[Material]()).blank.Interface().(Material)
}

// Map is a material's use of a texture.
type Map struct {
	Index      int `in:"textures" need:""`
	TexCoord   int
	Scale      float32 `default:"1"` // of a normal map
	Strength   float32 `default:"1"` // of an occlusion map
	Extensions struct {
		Transform *Transform `key:"KHR_texture_transform"`
	}
}

// Transform scales, then rotates, then moves a map's coordinates.
type Transform struct {
	Offset   [2]float32
	Rotation float32
	Scale    [2]float32 `default:"[1,1]"`
	TexCoord *int
}

// MaterialExtensions holds the KHR_materials_ extensions.
type MaterialExtensions struct {
	Unlit *struct{} `key:"KHR_materials_unlit"`

	EmissiveStrength *struct {
		EmissiveStrength float32 `default:"1"`
	} `key:"KHR_materials_emissive_strength"`

	IOR *struct {
		IOR float32 `key:"ior" default:"1.5"`
	} `key:"KHR_materials_ior"`

	Specular *struct {
		SpecularFactor       float32 `default:"1"`
		SpecularTexture      *Map
		SpecularColorFactor  [3]float32 `default:"[1,1,1]"`
		SpecularColorTexture *Map
	} `key:"KHR_materials_specular"`

	Clearcoat *struct {
		ClearcoatFactor           float32
		ClearcoatTexture          *Map
		ClearcoatRoughnessFactor  float32
		ClearcoatRoughnessTexture *Map
		ClearcoatNormalTexture    *Map
	} `key:"KHR_materials_clearcoat"`

	Sheen *struct {
		SheenColorFactor      [3]float32
		SheenColorTexture     *Map
		SheenRoughnessFactor  float32
		SheenRoughnessTexture *Map
	} `key:"KHR_materials_sheen"`

	Transmission *struct {
		TransmissionFactor  float32
		TransmissionTexture *Map
	} `key:"KHR_materials_transmission"`

	Volume *struct {
		ThicknessFactor     float32
		ThicknessTexture    *Map
		AttenuationDistance float32    // 0 stands for infinity
		AttenuationColor    [3]float32 `default:"[1,1,1]"`
	} `key:"KHR_materials_volume"`

	Dispersion *struct {
		Dispersion float32
	} `key:"KHR_materials_dispersion"`

	Iridescence *struct {
		IridescenceFactor           float32
		IridescenceTexture          *Map
		IridescenceIor              float32 `default:"1.3"`
		IridescenceThicknessMinimum float32 `default:"100"`
		IridescenceThicknessMaximum float32 `default:"400"`
		IridescenceThicknessTexture *Map
	} `key:"KHR_materials_iridescence"`

	Anisotropy *struct {
		AnisotropyStrength float32
		AnisotropyRotation float32
		AnisotropyTexture  *Map
	} `key:"KHR_materials_anisotropy"`

	SpecularGlossiness *struct {
		DiffuseFactor             [4]float32 `default:"[1,1,1,1]"`
		DiffuseTexture            *Map
		SpecularFactor            [3]float32 `default:"[1,1,1]"`
		GlossinessFactor          float32    `default:"1"`
		SpecularGlossinessTexture *Map
	} `key:"KHR_materials_pbrSpecularGlossiness"`
}
