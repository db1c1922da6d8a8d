package main

import (
	"encoding/base64"
	"fmt"
	"image/color"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sinter/sinter/vulkan"
)

func TestScenesMatchKhronossRenderer(t *testing.T) {
	models, _ := filepath.Glob("testdata/gltf/*.glb")
	if len(models) == 0 {
		t.Fatal("there are no scenes")
	}
	for _, model := range models {
		t.Run(filepath.Base(model), func(t *testing.T) {
			const side, allowed = 256, 1.5
			got := shoot(t, "--size", fmt.Sprint(side), model)
			want := shot{Image: readPNG(t, strings.TrimSuffix(model, ".glb")+".png")}
			apart := func(a, b uint8) int { return int(max(a, b) - min(a, b)) }
			sum := 0
			for i := range side * side {
				a, b := got.rgba(t, i%side, i/side), want.rgba(t, i%side, i/side)
				sum += apart(a.R, b.R) + apart(a.G, b.G) + apart(a.B, b.B)
			}
			mean := float64(sum) / (3 * side * side)
			t.Logf("%.2f levels apart", mean)
			if mean > allowed {
				t.Errorf("want at most %v", allowed)
			}
		})
	}
}

// square is a model of four corners, as a strip, in a green material that takes no light.
func square(primitive, node string) string {
	corners := []float32{-1, -1, 0, 1, -1, 0, -1, 1, 0, 1, 1, 0}
	return fmt.Sprintf(`{"asset": {"version": "2.0"}, "nodes": [{"mesh": 0 %s}],
		"meshes": [{"primitives": [{"attributes": {"POSITION": 0}, %s}]}],
		"materials": [{"name": "Lawn", "pbrMetallicRoughness": {"baseColorFactor": [0, 1, 0, 1]}, "extensions": {"KHR_materials_unlit": {}}}],
		"accessors": [{"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"}],
		"bufferViews": [{"buffer": 0, "byteLength": 48}],
		"buffers": [{"byteLength": 48, "uri": "data:application/octet-stream;base64,%s"}]}`,
		node, primitive, base64.StdEncoding.EncodeToString(vulkan.Bytes(corners)))
}

func isGreen(c color.RGBA) bool { return c.G > 100 && c.R < c.G/2 }

func TestPreviewFramesAModelOfAnySizeAndTopology(t *testing.T) {

	for name, c := range map[string]struct {
		model       string
		least, most int
	}{
		"tiny and far": {square(`"mode": 5, "material": 0`, `, "scale": [0.001, 0.001, 0.001], "translation": [3, 0, 0]`), 1800, 3600},
		"huge":         {square(`"mode": 5, "material": 0`, `, "scale": [5000, 5000, 5000]`), 1800, 3600},
		"mirrored":     {square(`"mode": 5, "material": 0`, `, "scale": [-1, 1, 1]`), 1800, 3600},
		"lines":        {square(`"mode": 3, "material": 0`, ""), 100, 500},
		"points":       {square(`"mode": 0, "material": 0`, ""), 4, 16},
	} {
		t.Run(name, func(t *testing.T) {
			inFolder(t, map[string]string{"m.gltf": c.model})
			if n := shoot(t, "m.gltf").count(t, isGreen); n < c.least || n > c.most {
				t.Errorf("%d pixels are green, want %d to %d", n, c.least, c.most)
			}
		})
	}
}

func TestPreviewOfAModelsPartsAndOfOtherMaterialsOnIt(t *testing.T) {
	inFolder(t, map[string]string{
		"lawn.gltf": square(`"mode": 5, "material": 0`, ""),
		"bare.gltf": square(`"mode": 5`, ""),
		"red.toml":  "template = 'sinter/unlit'\n[[layer]]\nshader = 'sinter/solid'\nparams = { baseColor = [1, 0, 0] }",
	})
	if c := shoot(t, "lawn.gltf#Lawn").rgba(t, 32, 32); !isGreen(c) {
		t.Errorf("the model's material is %v", c)
	}
	isRed := func(c color.RGBA) bool { return c == pureRed }
	ball, flat := shoot(t, "red.toml").count(t, isRed), shoot(t, "--mesh", "lawn.gltf", "red.toml").count(t, isRed)
	whole := shoot(t, "lawn.gltf")
	lawn := whole.count(t, func(c color.RGBA) bool { return c == whole.rgba(t, 32, 32) })
	if flat != lawn || flat == ball {
		t.Errorf("the material covers %d pixels on the mesh and %d on the ball, and the model covers %d", flat, ball, lawn)
	}
	if c := shoot(t, "bare.gltf").rgba(t, 32, 32); min(c.R, c.G, c.B) < 100 {
		t.Errorf("glTF's default material, a white metal, is %v", c)
	}
	shoot(t, "--mesh", "bare.gltf", "lawn.gltf").expectError(t, "FILE#NAME")
	shoot(t, "--mesh", "red.toml", "red.toml").expectError(t, "not glTF")
}
