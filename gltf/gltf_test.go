package gltf_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sinter/sinter/gltf"
	"github.com/sinter/sinter/internal/testkit/oracle"
	"github.com/sinter/sinter/materialsystem/material"
	"github.com/sinter/sinter/vulkan/state"
)

// everything uses every map and every extension that can go with the others.
const everything = `{"alphaMode":"MASK","alphaCutoff":0.25,"doubleSided":true,"emissiveFactor":[1,0.5,0],
"pbrMetallicRoughness":{"baseColorFactor":[0.5,0.25,1,0.75],"metallicFactor":0.125,"roughnessFactor":1.0001,
 "baseColorTexture":{"index":0,"extensions":{"KHR_texture_transform":{"offset":[1,2],"rotation":3,"texCoord":1}}},"metallicRoughnessTexture":{"index":0}},
"normalTexture":{"index":0,"scale":-2,"texCoord":1},"occlusionTexture":{"index":0,"strength":0.5},"emissiveTexture":{"index":0},
"extensions":{"KHR_materials_emissive_strength":{"emissiveStrength":40},"KHR_materials_ior":{"ior":2},
"KHR_materials_specular":{"specularFactor":0.5,"specularColorFactor":[20,1,1],"specularTexture":{"index":0},"specularColorTexture":{"index":0}},
"KHR_materials_clearcoat":{"clearcoatRoughnessFactor":0.25,"clearcoatTexture":{"index":0},"clearcoatRoughnessTexture":{"index":0},"clearcoatNormalTexture":{"index":0,"scale":3}},
"KHR_materials_sheen":{"sheenColorFactor":[0,1,0],"sheenRoughnessFactor":0.5,"sheenColorTexture":{"index":0},"sheenRoughnessTexture":{"index":0}},
"KHR_materials_transmission":{"transmissionFactor":0.75,"transmissionTexture":{"index":0}},
"KHR_materials_volume":{"thicknessFactor":2,"attenuationColor":[1,0,1],"thicknessTexture":{"index":0}},"KHR_materials_dispersion":{"dispersion":5},
"KHR_materials_iridescence":{"iridescenceFactor":1,"iridescenceThicknessMaximum":500,"iridescenceTexture":{"index":0},"iridescenceThicknessTexture":{"index":0}},
"KHR_materials_anisotropy":{"anisotropyStrength":0.5,"anisotropyRotation":1.5,"anisotropyTexture":{"index":0}}}}`

const oldWorkflow = `{"pbrMetallicRoughness":{"baseColorFactor":[0,0,0,0]},"alphaMode":"BLEND","extensions":{"KHR_materials_pbrSpecularGlossiness":
{"diffuseFactor":[1,0,0,0.5],"glossinessFactor":0.75,"specularFactor":[0.5,0.5,0],"diffuseTexture":{"index":0},"specularGlossinessTexture":{"index":0}}}}`

func TestEveryValueReachesTheLayer(t *testing.T) {
	fsys := files{"m.gltf": withTexture(everything, oldWorkflow)}.fs()
	model, err := gltf.Open(fsys, "m.gltf")
	if err != nil {
		t.Fatal(err)
	}
	for index, want := range []struct {
		values map[string]string
		srgb   string
		maps   int
	}{{map[string]string{
		"baseColor": "[0.5 0.25 1]", "alpha": "0.75", "alphaCutoff": "0.25", "metallic": "0.125", "roughness": "1",
		"normalScale": "-2", "occlusionStrength": "0.5", "emissive": "[1 0.5 0]", "emissiveStrength": "40",
		"ior": "2", "specular": "0.5", "specularColor": "[20 1 1]", "clearcoat": "0", "clearcoatRoughness": "0.25", "clearcoatNormalScale": "3",
		"sheenColor": "[0 1 0]", "sheenRoughness": "0.5", "transmission": "0.75", "thickness": "2", "attenuationColor": "[1 0 1]",
		"attenuationDistance": "0", "dispersion": "5", "iridescence": "1", "iridescenceIor": "1.3", "iridescenceThickness": "500",
		"iridescenceThicknessMin": "100", "anisotropy": "0.5", "anisotropyRotation": "1.5",
		"baseColorUVSet": "1", "normalUVSet": "1", "emissiveUVSet": "0", "useTransforms": "true", "useGlossiness": "false",
		"baseColorTransform": "map[offset:[1 2] rotation:3 scale:[1 1]]",
	}, "baseColorMap emissiveMap specularColorMap sheenColorMap", 17}, {map[string]string{
		"baseColor": "[1 0 0]", "alpha": "0.5", "metallic": "0", "glossiness": "0.75", "specularColor": "[0.5 0.5 0]",
		"useGlossiness": "true", "useAlphaCutoff": "false", "useTransmission": "false",
	}, "baseColorMap specularGlossinessMap", 2}} {
		definition, err := model.Definition(index)
		if err != nil {
			t.Fatal(err)
		}
		loader := newLoader(fsys)
		m, err := loader.Link(t.Context(), definition)
		if err != nil {
			t.Fatal(err)
		}
		for name, text := range want.values {
			if got := value(t, m, "gltf."+name); got != text {
				t.Errorf("material %d: %s is %s, not %s", index, name, got, text)
			}
		}
		var srgb []string
		maps := 0
		for _, bound := range m.Textures {
			name, isMap := strings.CutPrefix(bound.Param.Name, "gltf.")
			if isMap {
				maps++
			}
			if isMap && bound.Picture.SRGB {
				srgb = append(srgb, name)
			}
		}
		if maps != want.maps || strings.Join(srgb, " ") != want.srgb {
			t.Errorf("material %d has %d maps, and these are sRGB: %v", index, maps, srgb)
		}
		for _, pass := range m.Passes {
			for _, stage := range pass.Stages {
				oracle.Validate(t, stage.Module)
			}
		}
		forward := m.Pass("forward").State
		if (forward.Cull == state.CullNone) != (index == 0) || forward.Blend[0].Enable != (index == 1) {
			t.Errorf("material %d has the state %+v", index, forward)
		}
		if loaded := load(t, loader, definition.Name); code(loaded) != code(m) || !slices.Equal(loaded.Uniforms, m.Uniforms) {
			t.Errorf("%s is not the same when it is loaded by name", definition.Name)
		}
	}
}

func TestAMaterialHasOnlyWhatItUses(t *testing.T) {
	loader := newLoader(files{"m.gltf": withTexture(
		`{}`,
		`{"emissiveFactor":[1,1,1],"pbrMetallicRoughness":{"metallicFactor":0},"extensions":{"KHR_materials_emissive_strength":{},"ACME_unknown":{}}}`,
		`{"normalTexture":{"index":0},"extensions":{"KHR_materials_sheen":{"sheenRoughnessFactor":0.5}}}`,
		`{"normalTexture":{"index":0,"scale":2},"extensions":{"KHR_materials_sheen":{"sheenColorFactor":[1,0,0]}}}`,
		`{"normalTexture":{"index":0},"pbrMetallicRoughness":{"baseColorTexture":{"index":0}},"extensions":{"KHR_materials_unlit":{}}}`,
		`{"alphaMode":"MASK"}`,
		`{"extensions":{"KHR_materials_transmission":{}}}`,
	)}.fs())
	var all []string
	depth := map[string][]int{}
	for i, want := range []string{"", "", "gltf.normalMap", "gltf.normalMap", "gltf.baseColorMap", "", "sceneColor"} {
		m := load(t, loader, "m.gltf#"+string(rune('0'+i)))
		if got := textureNames(m); got != want {
			t.Errorf("material %d has the textures %q, not %q", i, got, want)
		}
		all = append(all, code(m))
		fingerprint := string(m.Pass("depth").Stages[1].Fingerprint[:])
		depth[fingerprint] = append(depth[fingerprint], i)

		recipe := newLoader(files{"recipe.toml": []byte(m.Recipe())}.fs())
		if code(load(t, recipe, "recipe")) != code(m) {
			t.Errorf("the recipe of material %d gives other pipelines", i)
		}
	}
	byDefault, err := loader.Link(t.Context(), gltf.Default())
	if err != nil {
		t.Fatal(err)
	}
	if all[0] != code(byDefault) || all[0] != all[1] || all[2] != all[3] || all[1] == all[2] {
		t.Error("pipelines do not follow features")
	}
	if len(depth) != 2 {
		t.Errorf("only the mask should have a depth pass of its own: %v", depth)
	}
}

func TestSamplersAndOtherSources(t *testing.T) {
	fsys := files{"m.gltf": document(
		`"extensionsRequired":["KHR_draco_mesh_compression","EXT_meshopt_compression","KHR_mesh_quantization","EXT_texture_webp"]`,
		`"materials":[{"normalTexture":{"index":0},"occlusionTexture":{"index":1},"emissiveTexture":{"index":2}}]`,
		`"textures":[{"source":0,"sampler":0,"extensions":{"EXT_texture_webp":{"source":1}}},
			{"source":0,"sampler":1,"extensions":{"KHR_texture_basisu":{"source":2}}},{"extensions":{"KHR_texture_basisu":{"source":2}}}]`,
		`"samplers":[{"magFilter":9728,"minFilter":9729,"wrapS":33071},{"minFilter":9984,"wrapT":33648}]`,
		`"images":[{"uri":"a%20b.png"},{"uri":"100%.webp"},{"uri":"maps\\c.ktx2"}]`,
	)}.fs()
	model, err := gltf.Open(fsys, "m.gltf")
	if err != nil {
		t.Fatal(err)
	}
	definition, err := model.Definition(0)
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]map[string]any{
		"normalMap":    {"file": "100%.webp", "mag_filter": "nearest", "mipmaps": false, "wrap_u": "clamp"},
		"occlusionMap": {"file": "a b.png", "min_filter": "nearest", "mip_filter": "nearest", "wrap_v": "mirror"},
		"emissiveMap":  {"file": "maps/c.ktx2"},
	} {
		if diff := cmp.Diff(any(want), definition.Layers[0].Params[name]); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestMissingTangentsFollowTheNormalMapsUVs(t *testing.T) {
	const second = `{"normalTexture":{"index":0,"texCoord":1}}`
	text := withTexture(second, second, `{"normalTexture":{"index":0}}`)
	text = append(text[:len(text)-1], `,"accessors":[{"componentType":5126,"count":1,"type":"VEC4"}],
		"meshes":[{"primitives":[{"material":0},{"material":1,"attributes":{"TANGENT":0}},{"material":2}]}]}`...)
	loader := newLoader(files{"m.gltf": text}.fs())
	for name, want := range map[string]string{"m.gltf#0": "true", "m.gltf#1": "false", "m.gltf#2": "false"} {
		if got := value(t, load(t, loader, name), "gltf.tangentsFromUV1"); got != want {
			t.Errorf("%s: got %s", name, got)
		}
	}
}

func FuzzMaterials(f *testing.F) {
	f.Add(withTexture(everything, oldWorkflow), "0")
	f.Add(glbOf(5, 1, 2), "1")
	f.Add(shoe, "Leather")
	f.Fuzz(func(t *testing.T, data []byte, part string) {
		fsys := files{"m.glb": data}.fs()
		model, err := gltf.Open(fsys, "m.glb")
		if err != nil {
			return
		}
		for _, variant := range model.Variants() {
			_, _ = model.Assignments(variant)
		}
		m, err := newLoader(fsys).Load(t.Context(), "m.glb#"+part)
		if err != nil && !strings.Contains(err.Error(), "m.glb") {
			t.Errorf("the error does not name the file: %v", err)
		}
		if err == nil && m.Pass("forward") == nil {
			t.Error("the material has no forward pass")
		}
	})
}

func TestManualNamesEveryParameter(t *testing.T) {
	manual, err := os.ReadFile("../docs/gltf.md")
	if err != nil {
		t.Fatal(err)
	}
	m, err := newLoader(nil).Link(t.Context(), gltf.Default())
	if err != nil {
		t.Fatal(err)
	}
	for _, p := range m.Params.List {
		name, isOwn := strings.CutPrefix(p.Name, "gltf.")
		followsRule := p.Kind == material.ConstantParam || strings.HasSuffix(name, "Transform")
		if isOwn && !followsRule && !strings.Contains(string(manual), "`"+name+"`") {
			t.Errorf("the manual lacks %s", name)
		}
	}
}
