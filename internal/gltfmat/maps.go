package gltfmat

import "github.com/sinter/sinter/internal/gltffile"

// addMap sets the three parameters of a map, if there is one. at is its path within the material.
func (c *converter) addMap(name string, m *gltffile.Map, at string) {
	if m == nil {
		return
	}
	value, err := c.model.texture(m.Index)
	if err != nil {
		c.faults = append(c.faults, err)
		return
	}
	c.params[name+"Map"] = value

	switch set := uvSetOf(m); set {
	case 0:
	case 1:
		c.params[name+"UVSet"] = set
	default:
		c.faults = append(c.faults, c.model.Errorf(c.at+"."+at, "it reads TEXCOORD_%d, and a mesh has only the UV sets 0 and 1 in Sinter", set))
	}
	// Exporters add the extension just to choose a set, too.
	t := m.Extensions.Transform
	if t != nil && (t.Offset != [2]float32{} || t.Rotation != 0 || t.Scale != [2]float32{1, 1}) {
		c.params[name+"Transform"] = map[string]any{"offset": t.Offset, "rotation": t.Rotation, "scale": t.Scale}
	}
}

func uvSetOf(m *gltffile.Map) int {
	t := m.Extensions.Transform
	if t != nil && t.TexCoord != nil {
		return *t.TexCoord
	}
	return m.TexCoord
}

// imageOf returns the image that a texture is read from, or [gltffile.None].
// Basis Universal needs a host's decoder, and DDS a device's support, so those
// serve only where there is no fallback.
func imageOf(t *gltffile.Texture) int {
	for _, image := range [...]int{t.Extensions.WebP.Source, t.Source, t.Extensions.DDS.Source, t.Extensions.Basis.Source} {
		if image != gltffile.None {
			return image
		}
	}
	return gltffile.None
}

// texture returns a texture's table, as a material file would write it.
func (m *Model) texture(index int) (map[string]any, error) {
	t := &m.Textures[index]
	image := imageOf(t)
	if image == gltffile.None {
		return nil, m.Errorf(gltffile.At("textures", index), "it has no source image")
	}
	path, err := m.imagePath(image)
	if err != nil {
		return nil, err
	}
	table := map[string]any{"file": path}
	if t.Sampler != gltffile.None {
		addSampler(table, m.Samplers[t.Sampler])
	}
	return table, nil
}

var wrapWords = map[int]string{gltffile.ClampToEdge: "clamp", gltffile.MirroredRepeat: "mirror"}

// addSampler adds the keys that differ from a texture's defaults.
func addSampler(table map[string]any, s gltffile.Sampler) {
	if s.WrapS != gltffile.Repeat {
		table["wrap_u"] = wrapWords[s.WrapS]
	}
	if s.WrapT != gltffile.Repeat {
		table["wrap_v"] = wrapWords[s.WrapT]
	}
	if s.MagFilter == gltffile.Nearest {
		table["mag_filter"] = "nearest"
	}
	switch s.MinFilter {
	case gltffile.Nearest, gltffile.NearestMipmapNearest, gltffile.NearestMipmapLinear:
		table["min_filter"] = "nearest"
	}
	switch s.MinFilter {
	case gltffile.Nearest, gltffile.Linear:
		table["mipmaps"] = false
	case gltffile.NearestMipmapNearest, gltffile.LinearMipmapNearest:
		table["mip_filter"] = "nearest"
	}
}
