package gltfmat

import (
	"errors"

	"github.com/sinter/sinter/internal/gltffile"
	"github.com/sinter/sinter/vulkan/state"
)

// Material is what a definition with one layer needs. The caller owns it.
type Material struct {
	// Params holds the layer's values, with paths from the root. Setting a
	// feature's values is what turns its code on.
	Params map[string]any
	// Blend and Cull are nil where the template's will do.
	Blend *state.Blend
	Cull  *state.Cull
}

// Default returns glTF's default material.
func Default() Material {
	source := gltffile.DefaultMaterial()
	return new(converter).convert(&source) // which has no map, and so needs no model
}

// Convert returns a material, or for [gltffile.None] the default one.
func (m *Model) Convert(index int) (Material, error) {
	if index == gltffile.None {
		return Default(), nil
	}
	c := converter{model: m, at: gltffile.At("materials", index), lacksTangents: m.lacksTangents[index]}
	converted := c.convert(&m.Materials[index])
	return converted, errors.Join(c.faults...)
}

type converter struct {
	model         *Model
	at            string
	lacksTangents bool
	params        map[string]any
	faults        []error
}

// unit brings a factor into its range. Exporters overstep it, by rounding or by
// design, and renderers do not refuse their files.
func unit(value float32) float32 { return min(max(value, 0), 1) }

func (c *converter) convert(m *gltffile.Material) Material {
	c.params = map[string]any{}
	converted := Material{Params: c.params}
	switch m.AlphaMode {
	case "MASK":
		c.params["alphaCutoff"] = max(m.AlphaCutoff, 0)
	case "BLEND":
		converted.Blend = new(state.AlphaBlend())
	}
	if m.DoubleSided {
		converted.Cull = new(state.CullNone)
	}

	c.baseColor(m)
	if m.Extensions.Unlit != nil {
		c.params["unlit"] = true
		return converted
	}
	c.finish(m)
	c.details(m)
	c.reflections(&m.Extensions)
	c.coatings(&m.Extensions)
	c.interior(&m.Extensions)
	return converted
}

const (
	metallicRoughness  = "pbrMetallicRoughness."
	specularGlossiness = "extensions.KHR_materials_pbrSpecularGlossiness."
)

func (c *converter) baseColor(m *gltffile.Material) {
	color := m.PBRMetallicRoughness.BaseColorFactor
	if old := m.Extensions.SpecularGlossiness; old != nil {
		color = old.DiffuseFactor
		c.addMap("baseColor", old.DiffuseTexture, specularGlossiness+"diffuseTexture")
	} else {
		c.addMap("baseColor", m.PBRMetallicRoughness.BaseColorTexture, metallicRoughness+"baseColorTexture")
	}
	c.params["baseColor"] = [3]float32(color[:3])
	c.params["alpha"] = unit(color[3])
}

func (c *converter) finish(m *gltffile.Material) {
	if old := m.Extensions.SpecularGlossiness; old != nil {
		c.params["metallic"] = float32(0)
		c.params["specularColor"] = old.SpecularFactor
		c.params["glossiness"] = unit(old.GlossinessFactor)
		c.addMap("specularGlossiness", old.SpecularGlossinessTexture, specularGlossiness+"specularGlossinessTexture")
		return
	}
	pbr := &m.PBRMetallicRoughness
	c.params["metallic"] = unit(pbr.MetallicFactor)
	c.params["roughness"] = unit(pbr.RoughnessFactor)
	c.addMap("metallicRoughness", pbr.MetallicRoughnessTexture, metallicRoughness+"metallicRoughnessTexture")
}

func (c *converter) details(m *gltffile.Material) {
	if m.NormalTexture != nil {
		c.params["normalScale"] = m.NormalTexture.Scale
		c.addMap("normal", m.NormalTexture, "normalTexture")
	}
	if m.OcclusionTexture != nil {
		c.params["occlusionStrength"] = unit(m.OcclusionTexture.Strength)
		c.addMap("occlusion", m.OcclusionTexture, "occlusionTexture")
	}
	// Left unset, the colour lets an extending material's map show.
	if m.EmissiveTexture != nil || m.EmissiveFactor != [3]float32{} {
		c.params["emissive"] = m.EmissiveFactor
		c.addMap("emissive", m.EmissiveTexture, "emissiveTexture")
	}
	if e := m.Extensions.EmissiveStrength; e != nil {
		c.params["emissiveStrength"] = max(e.EmissiveStrength, 0)
	}
	if c.lacksTangents && tangentUVSet(m) == 1 {
		c.params["tangentsFromUV1"] = true
	}
}

// tangentUVSet returns the set that a mesh's missing tangents are to follow.
func tangentUVSet(m *gltffile.Material) int {
	e := &m.Extensions
	switch {
	case m.NormalTexture != nil:
		return uvSetOf(m.NormalTexture)
	case e.Clearcoat != nil && e.Clearcoat.ClearcoatNormalTexture != nil:
		return uvSetOf(e.Clearcoat.ClearcoatNormalTexture)
	case e.Anisotropy != nil && e.Anisotropy.AnisotropyTexture != nil:
		return uvSetOf(e.Anisotropy.AnisotropyTexture)
	}
	return 0
}

// infiniteIOR stands for glTF's index of 0, which reflects all light at every angle.
const infiniteIOR = 1e4

func (c *converter) reflections(all *gltffile.MaterialExtensions) {
	if e := all.Anisotropy; e != nil {
		c.params["anisotropy"] = unit(e.AnisotropyStrength)
		c.params["anisotropyRotation"] = e.AnisotropyRotation
		c.addMap("anisotropy", e.AnisotropyTexture, "extensions.KHR_materials_anisotropy.anisotropyTexture")
	}
	if all.SpecularGlossiness != nil {
		return // it gives the reflectance itself
	}
	if e := all.IOR; e != nil {
		c.params["ior"] = max(e.IOR, 1)
		if e.IOR == 0 {
			c.params["ior"] = float32(infiniteIOR)
		}
	}
	if e := all.Specular; e != nil {
		const at = "extensions.KHR_materials_specular."
		c.params["specular"] = unit(e.SpecularFactor)
		c.params["specularColor"] = e.SpecularColorFactor
		c.addMap("specular", e.SpecularTexture, at+"specularTexture")
		c.addMap("specularColor", e.SpecularColorTexture, at+"specularColorTexture")
	}
}

func (c *converter) coatings(all *gltffile.MaterialExtensions) {
	if e := all.Clearcoat; e != nil {
		const at = "extensions.KHR_materials_clearcoat."
		c.params["clearcoat"] = unit(e.ClearcoatFactor)
		c.params["clearcoatRoughness"] = unit(e.ClearcoatRoughnessFactor)
		c.addMap("clearcoat", e.ClearcoatTexture, at+"clearcoatTexture")
		c.addMap("clearcoatRoughness", e.ClearcoatRoughnessTexture, at+"clearcoatRoughnessTexture")
		if e.ClearcoatNormalTexture != nil {
			c.params["clearcoatNormalScale"] = e.ClearcoatNormalTexture.Scale
			c.addMap("clearcoatNormal", e.ClearcoatNormalTexture, at+"clearcoatNormalTexture")
		}
	}
	if e := all.Sheen; e != nil {
		const at = "extensions.KHR_materials_sheen."
		c.params["sheenColor"] = e.SheenColorFactor
		c.params["sheenRoughness"] = unit(e.SheenRoughnessFactor)
		c.addMap("sheenColor", e.SheenColorTexture, at+"sheenColorTexture")
		c.addMap("sheenRoughness", e.SheenRoughnessTexture, at+"sheenRoughnessTexture")
	}
	if e := all.Iridescence; e != nil {
		const at = "extensions.KHR_materials_iridescence."
		c.params["iridescence"] = unit(e.IridescenceFactor)
		c.params["iridescenceIor"] = max(e.IridescenceIor, 1)
		c.params["iridescenceThickness"] = max(e.IridescenceThicknessMaximum, 0)
		c.params["iridescenceThicknessMin"] = max(e.IridescenceThicknessMinimum, 0)
		c.addMap("iridescence", e.IridescenceTexture, at+"iridescenceTexture")
		c.addMap("iridescenceThickness", e.IridescenceThicknessTexture, at+"iridescenceThicknessTexture")
	}
}

func (c *converter) interior(all *gltffile.MaterialExtensions) {
	if e := all.Transmission; e != nil {
		c.params["transmission"] = unit(e.TransmissionFactor)
		c.addMap("transmission", e.TransmissionTexture, "extensions.KHR_materials_transmission.transmissionTexture")
	}
	if e := all.Volume; e != nil {
		c.params["thickness"] = max(e.ThicknessFactor, 0)
		c.params["attenuationColor"] = e.AttenuationColor
		c.params["attenuationDistance"] = max(e.AttenuationDistance, 0)
		c.addMap("thickness", e.ThicknessTexture, "extensions.KHR_materials_volume.thicknessTexture")
	}
	if e := all.Dispersion; e != nil {
		c.params["dispersion"] = max(e.Dispersion, 0)
	}
}
