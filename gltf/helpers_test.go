package gltf_test

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/sinter/sinter/internal/gltffile"
	"github.com/sinter/sinter/materialsystem/material"
)

// pngOf returns an image of one texel.
func pngOf(red uint8) []byte {
	img := image.NewNRGBA(image.Rect(0, 0, 1, 1))
	img.SetNRGBA(0, 0, color.NRGBA{R: red, A: 255})
	var out bytes.Buffer
	_ = png.Encode(&out, img) // to memory
	return out.Bytes()
}

func dataURI(data []byte) string { return "data:;base64," + base64.StdEncoding.EncodeToString(data) }

// document returns a .gltf of some properties.
func document(properties ...string) []byte {
	return []byte(`{"asset":{"version":"2.0"},` + strings.Join(properties, ",") + `}`)
}

// withTexture returns a .gltf of some materials, which may use texture 0.
func withTexture(materials ...string) []byte {
	return document(`"materials":[`+strings.Join(materials, ",")+`]`, `"textures":[{"source":0}]`, `"images":[{"uri":"`+dataURI(pngOf(1))+`"}]`)
}

// packed returns a buffer of some mesh data and then an image for each red, and
// the properties that give each image a material.
func packed(meshBytes int, reds ...uint8) (properties string, buffer []byte) {
	buffer = make([]byte, meshBytes)
	var materials, textures, images, views []string
	for i, red := range reds {
		file := pngOf(red)
		materials = append(materials, fmt.Sprintf(`{"pbrMetallicRoughness":{"baseColorTexture":{"index":%d}}}`, i))
		textures = append(textures, fmt.Sprintf(`{"source":%d}`, i))
		images = append(images, fmt.Sprintf(`{"bufferView":%d,"mimeType":"image/png"}`, i))
		views = append(views, fmt.Sprintf(`{"buffer":0,"byteOffset":%d,"byteLength":%d}`, len(buffer), len(file)))
		buffer = append(buffer, file...)
		buffer = append(buffer, make([]byte, 1+(3-len(file)%3)%3)...) // so that images start at each place in base64's groups
	}
	list := func(items []string) string { return "[" + strings.Join(items, ",") + "]" }
	return fmt.Sprintf(`"materials":%s,"textures":%s,"images":%s,"bufferViews":%s`, list(materials), list(textures), list(images), list(views)), buffer
}

func glbOf(meshBytes int, reds ...uint8) []byte {
	properties, buffer := packed(meshBytes, reds...)
	return gltffile.GLB(document(properties, fmt.Sprintf(`"buffers":[{"byteLength":%d}]`, len(buffer))), buffer)
}

type files map[string][]byte

func (f files) fs() fstest.MapFS {
	fsys := fstest.MapFS{}
	for name, data := range f {
		fsys[name] = &fstest.MapFile{Data: data}
	}
	return fsys
}

func newLoader(fsys fs.FS) *material.Loader { return material.NewLoader(fsys, material.Options{}) }

func load(t *testing.T, l *material.Loader, name string) *material.Material {
	t.Helper()
	m, err := l.Load(t.Context(), name)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func param(t *testing.T, m *material.Material, name string) *material.Param {
	t.Helper()
	p, err := m.Params.Lookup(name)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// value spells what a parameter is set to.
func value(t *testing.T, m *material.Material, name string) string {
	t.Helper()
	p := param(t, m, name)
	if p.Kind == material.ConstantParam {
		return fmt.Sprint(p.Value)
	}
	return fmt.Sprint(p.Decode(m.Uniforms))
}

// redOf decodes a material's first texture.
func redOf(t *testing.T, m *material.Material) uint8 {
	t.Helper()
	img, err := m.Textures[0].Picture.Pixels(false)
	if err != nil {
		t.Fatal(err)
	}
	return img.Levels[0][0]
}

func textureNames(m *material.Material) string {
	var names []string
	for _, bound := range m.Textures {
		names = append(names, bound.Param.Name)
	}
	return strings.Join(names, " ")
}

// code is equal for materials that share their pipelines.
func code(m *material.Material) string {
	var all strings.Builder
	for _, pass := range m.Passes {
		fmt.Fprint(&all, pass.State)
		for _, stage := range pass.Stages {
			all.Write(stage.Fingerprint[:])
		}
	}
	return all.String()
}
