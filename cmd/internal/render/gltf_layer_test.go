package render_test

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"math"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/sinter/sinter/vulkan"
)

// gltfWith returns a model of one material. Its texture 0 is one texel, and its
// texture 1 has 64 times its column in red and its row in green, and is opaque on the right.
func gltfWith(material string) string {
	texel := image.NewNRGBA(image.Rect(0, 0, 1, 1))
	texel.SetNRGBA(0, 0, color.NRGBA{R: 51, G: 102, B: 204, A: 153})
	grid := image.NewNRGBA(image.Rect(0, 0, 4, 4))
	for i := range 16 {
		grid.SetNRGBA(i%4, i/4, color.NRGBA{R: uint8(i % 4 * 64), G: uint8(i / 4 * 64), A: uint8(i%4/2*155 + 100)})
	}
	uri := func(img image.Image) string {
		var file bytes.Buffer
		_ = png.Encode(&file, img) // to memory
		return "data:image/png;base64," + base64.StdEncoding.EncodeToString(file.Bytes())
	}
	material = strings.ReplaceAll(material, "TEXEL", `{"index":0}`)
	return fmt.Sprintf(`{"asset":{"version":"2.0"},"materials":[%s],"meshes":[{"primitives":[{"material":0}]}],
		"textures":[{"source":0},{"source":1,"sampler":0}],"samplers":[{"magFilter":9728,"minFilter":9728}],
		"images":[{"uri":%q},{"uri":%q}]}`, material, uri(texel), uri(grid))
}

// The second UV set is the first turned a quarter, so that its u points up.
const extraAttributes = layer + `void displace(inout Vertex v) {
	v.uv1 = vec2(1.0 - v.uv.y, v.uv.x);
	v.color = vec4(0.5, 1.0, 1.0, 0.5);
}`

func TestGLTFLayerFillsTheSurface(t *testing.T) {
	extension := func(name, body string) string { return `{"extensions":{"KHR_materials_` + name + `":{` + body + `}}}` }
	texel := mgl64.Vec3{0.0331, 0.1329, 0.6038} // read as sRGB
	slope := mgl64.Vec3{51 - 128, 102 - 128, 204 - 128}
	tilted := mgl64.Vec3{2 * slope[0], 2 * slope[1], slope[2]}.Normalize()
	grain := mgl64.Vec3{0.2, -0.6, 0}.Normalize() // (-0.6, -0.2) turned a quarter
	const uv1Normal = `{"doubleSided":true,"normalTexture":{"index":0,"scale":2,"texCoord":1}}`
	cases := []struct {
		material, shown string
		want            mgl64.Vec3
		model           mgl32.Mat4
	}{
		{material: `{"pbrMetallicRoughness":{"baseColorFactor":[1,0.5,1,1],"baseColorTexture":TEXEL}}`, shown: "s.baseColor", want: mgl64.Vec3{texel[0] / 2, texel[1] / 2, texel[2]}},
		{material: `{"pbrMetallicRoughness":{"metallicFactor":0.5,"metallicRoughnessTexture":TEXEL},"occlusionTexture":{"index":0,"strength":0.5}}`,
			shown: "vec3(s.metallic, s.roughness, s.occlusion)", want: mgl64.Vec3{0.4, 0.4, 0.6}},
		{material: `{"emissiveTexture":TEXEL,"emissiveFactor":[1,1,1],"extensions":{"KHR_materials_emissive_strength":{"emissiveStrength":3}}}`, shown: "s.emissive", want: texel.Mul(3)},
		{material: `{"emissiveTexture":TEXEL}`, shown: "s.emissive"},
		{material: `{"normalTexture":{"index":0,"scale":2,"extensions":{"KHR_texture_transform":{"rotation":1}}}}`, shown: "s.normal + 1.0", want: tilted.Add(grey(1))},
		{material: uv1Normal, shown: "s.normal + 1.0", want: mgl64.Vec3{1 - tilted[1], 1 + tilted[0], 1 + tilted[2]}},
		{material: uv1Normal, shown: "s.normal + 1.0", want: mgl64.Vec3{1 - tilted[1], 1 - tilted[0], 1 + tilted[2]}, model: mgl32.HomogRotate3DY(math.Pi)},
		{material: extension("specular", `"specularTexture":TEXEL`), shown: "vec3(s.specular, s.specularColor.r, s.ior)", want: mgl64.Vec3{0.6, 1, 1.5}},
		{material: extension("specular", `"specularColorTexture":TEXEL`), shown: "s.specularColor", want: texel},
		{material: extension("pbrSpecularGlossiness", `"glossinessFactor":0.5,"specularGlossinessTexture":TEXEL`),
			shown: "vec3(0.04 * s.specularColor.b, s.roughness, s.metallic)", want: mgl64.Vec3{texel[2], 0.7, 0}},
		{material: extension("clearcoat", `"clearcoatFactor":1,"clearcoatRoughnessFactor":1,"clearcoatTexture":TEXEL,"clearcoatRoughnessTexture":TEXEL`),
			shown: "vec3(s.clearcoat, s.clearcoatRoughness, 0)", want: mgl64.Vec3{0.2, 0.4, 0}},
		{material: extension("clearcoat", `"clearcoatNormalTexture":{"index":0,"scale":2}`), shown: "s.clearcoatNormal + 1.0", want: tilted.Add(grey(1))},
		{material: extension("sheen", `"sheenColorFactor":[1,1,1],"sheenRoughnessFactor":1,"sheenColorTexture":TEXEL,"sheenRoughnessTexture":TEXEL`),
			shown: "vec3(s.sheenColor.gb, s.sheenRoughness)", want: mgl64.Vec3{texel[1], texel[2], 0.6}},
		{material: extension("iridescence", `"iridescenceFactor":1,"iridescenceTexture":TEXEL,"iridescenceThicknessTexture":TEXEL`),
			shown: "vec3(s.iridescence, s.iridescenceIor, s.iridescenceThickness)", want: mgl64.Vec3{0.2, 1.3, 220}},
		{material: extension("anisotropy", `"anisotropyStrength":0.5,"anisotropyRotation":1.5707963,"anisotropyTexture":TEXEL`),
			shown: "vec3(s.anisotropyDirection.xy + 1.0, s.anisotropy)", want: mgl64.Vec3{1 + grain[0], 1 + grain[1], 0.4}},
		{material: extension("volume", `"thicknessFactor":2,"attenuationDistance":5,"thicknessTexture":TEXEL`),
			shown: "vec3(s.thickness, s.attenuationDistance, 0)", want: mgl64.Vec3{2 * 0.4 * 3, 5, 0}, model: mgl32.Scale3D(1, 2, 3)},
	}
	sources := files{"attributes.glsl": extraAttributes}
	for i, c := range cases {
		sources[fmt.Sprint(i, ".gltf")] = gltfWith(c.material)
		sources[fmt.Sprint(i, ".glsl")] = show("", c.shown)
		sources[fmt.Sprint(i, ".toml")] = fmt.Sprintf("extends = '%d.gltf#0'\n%slayer = [{ shader = 'attributes' }, { name = 'show', shader = '%[1]d.glsl' }]", i, unlit)
	}
	r := newRig(t, vulkan.RGBA32F, sources)
	for i, c := range cases {
		s := r.wall(fmt.Sprint(i, ".toml"))
		if c.model != (mgl32.Mat4{}) {
			s.Items[0].Model = c.model
		}
		r.draw(s).named(c.material).expectAt(0.3, 0.3, c.want, 6e-3)
	}
}

func TestGLTFLayerPlacesMapsAndCuts(t *testing.T) {
	const stack = "layer = [{ shader = 'attributes' }, { shader = 'show' }]"
	r := newRig(t, vulkan.RGBA32F, files{
		"attributes.glsl": extraAttributes,
		"show.glsl":       show("", "vec3(s.occlusion, s.roughness, 1)"),
		// The example of KHR_texture_transform, which shows an image's lower left quarter.
		"moved.gltf": gltfWith(`{"occlusionTexture":{"index":1,"texCoord":1},"pbrMetallicRoughness":{"metallicRoughnessTexture":{"index":1,
			"extensions":{"KHR_texture_transform":{"offset":[0,1],"rotation":1.57079632679,"scale":[0.5,0.5]}}}}}`),
		"moved.toml": "extends = 'moved.gltf'\n" + unlit + stack,
		// Only all three alphas together take the left below the cutoff.
		"cut.gltf": gltfWith(`{"alphaMode":"MASK","alphaCutoff":0.15,"pbrMetallicRoughness":{"baseColorFactor":[1,1,1,0.5],"baseColorTexture":{"index":1}}}`),
		"cut.toml": "extends = 'cut.gltf'\n" + unlit + stack,
	})
	const step = 64.0 / 255
	moved := r.draw(r.wall("moved.toml"))
	moved.expectAt(-0.75, 0.75, mgl64.Vec3{3 * step, 3 * step, 1}, 1e-3)
	moved.expectAt(0.75, -0.25, mgl64.Vec3{1 * step, 2 * step, 1}, 1e-3)
	cut := r.draw(r.wall("cut.toml"))
	cut.expectAt(-0.5, 0, grey(0), 1e-3)
	cut.expectAt(0.5, 0, grey(1), 1e-3)
}
