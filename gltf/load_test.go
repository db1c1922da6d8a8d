package gltf_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/sinter/sinter/materialsystem/material"
)

func TestMaterialsByNameAndIndex(t *testing.T) {
	var materials []string
	for i, name := range []string{"Visor", "Twin", "Twin", "", "0", "2024", `a//b/../c\\d#e.toml `, "image0", "Gläser.glb#1"} {
		materials = append(materials, fmt.Sprintf(`{"name":"%s","pbrMetallicRoughness":{"roughnessFactor":0.%d}}`, name, i+1))
	}
	loader := newLoader(files{
		"models/Helmet.GLTF": append([]byte("\ufeff"), withTexture(materials...)...),
		"one.gltf":           withTexture(materials[1]),
		"side.gltf":          withTexture(materials[1]),
		"side.gltf.toml":     []byte(`extends = "side.gltf#0"` + "\nparams = { gltf.roughness = 0.75 }"),
		"paint/odd.toml":     []byte(`extends = '..\models\Helmet.GLTF#a//b/../c\d#e.toml '`),
	}.fs())
	const helmet = "./models//Helmet.GLTF#"
	for name, want := range map[string]string{
		helmet + "Visor": "0.1", helmet + "0": "0.1", helmet + "2": "0.3", helmet + "3": "0.4", helmet + "2024": "0.6",
		helmet + `a//b/../c\d#e.toml `: "0.7", helmet + "image0": "0.8", helmet + "Gläser.glb#1": "0.9", helmet + "default": "1",
		"one.gltf": "0.2", "side.gltf": "0.75", "paint/odd": "0.7",
	} {
		if got := value(t, load(t, loader, name), "gltf.roughness"); got != want {
			t.Errorf("%s has the roughness %s, not %s", name, got, want)
		}
	}
	for part, want := range map[string]string{
		"Twin":  `2 materials are named "Twin"; choose one by its index, such as #1 or #2`,
		"visor": `the model has no material "visor"; did you mean "Visor"?`,
		"9":     `the model has no material "9"; its indices run from 0 to 8`,
		"":      "choose a material by adding #NAME or #INDEX",
	} {
		_, err := loader.Load(t.Context(), helmet+part)
		if err == nil || !strings.HasPrefix(err.Error(), "models/Helmet.GLTF: "+want) {
			t.Errorf("#%s: got %v, want %s", part, err, want)
		}
	}
}

func TestExtendingAddsLayersAndFeatures(t *testing.T) {
	m := load(t, newLoader(files{"m.glb": glbOf(0, 10, 20), "snowy.toml": []byte(`
extends = "m.glb#0"
[[layer]]
name   = "gltf"
params = { baseColorMap.wrap = "clamp", clearcoatMap = "m.glb#image1", normalTransform.scale = [2, 2], sheenRoughness = 1, useSheen = false }
[[layer]]
shader = "sinter/snow"
`)}.fs()), "snowy")
	if got := textureNames(m); got != "gltf.baseColorMap gltf.clearcoatMap" || redOf(t, m) != 10 {
		t.Errorf("got the textures %s", got)
	}
	for name, want := range map[string]string{"gltf.useClearcoat": "true", "gltf.clearcoat": "1", "gltf.useTransforms": "true", "gltf.useSheen": "false"} {
		if got := value(t, m, name); got != want {
			t.Errorf("%s is %s", name, got)
		}
	}
	if !param(t, m, "snow.amount").Active {
		t.Error("there is no snow")
	}
}

// everyForm holds three images in each way that a model can.
func everyForm(meshBytes int) files {
	properties, buffer := packed(meshBytes, 10, 20, 30)
	withBuffer := func(uri string) []byte { return document(properties, `"buffers":[{"byteLength":1,"uri":"`+uri+`"}]`) }
	before, _, _ := strings.Cut(properties, `,"images"`)
	return files{
		"chunk.glb":      glbOf(meshBytes, 10, 20, 30),
		"buffer.gltf":    withBuffer("the%20data.bin"),
		"the data.bin":   buffer,
		"base64.gltf":    withBuffer(dataURI(buffer)),
		"escaped.gltf":   withBuffer(strings.ReplaceAll(dataURI(buffer), "i", `\u0069`)),
		"sub/files.gltf": document(before, `"images":[{"uri":"../%C3%A9.png"},{"uri":"`+dataURI(pngOf(20))+`"},{"uri":"bare"}]`),
		"é.png":          pngOf(10),
		"sub/bare":       pngOf(30),
	}
}

func checkEveryForm(t *testing.T, fsys fs.FS) {
	t.Helper()
	loader := newLoader(fsys)
	for _, model := range []string{"chunk.glb", "buffer.gltf", "base64.gltf", "escaped.gltf", "sub/files.gltf"} {
		for i, want := range []uint8{10, 20, 30} {
			runtime.GC() // so that parts are read by themselves
			if got := redOf(t, load(t, loader, fmt.Sprintf("%s#%d", model, i))); got != want {
				t.Errorf("%s#%d has the image %d, not %d", model, i, got, want)
			}
		}
	}
}

func TestImagesInEveryFormAndInPacks(t *testing.T) {
	const meshBytes = 2<<20 - 30 // the first image straddles two blocks
	sources := everyForm(meshBytes).fs()
	checkEveryForm(t, sources)
	checked, err := newLoader(sources).Check(t.Context(), ".", "chunk.glb", "chunk.glb#1")
	if err != nil || checked.Materials != 15+3+1 {
		t.Errorf("checked %+v: %v", checked, err)
	}
	for _, name := range []string{"pack", "pack.zip"} {
		out := filepath.Join(t.TempDir(), name)
		_, err := material.Build(t.Context(), sources, out, material.BuildOptions{})
		if err != nil {
			t.Fatal(err)
		}
		pack, err := material.OpenPack(out)
		if err != nil {
			t.Fatal(err)
		}
		defer pack.Close()
		checkEveryForm(t, pack)
		var size int64
		err = fs.WalkDir(pack, ".", func(name string, _ fs.DirEntry, err error) error {
			data, _ := fs.ReadFile(pack, name)
			size += int64(len(data))
			return err
		})
		if err != nil || size > meshBytes/100 {
			t.Errorf("%s has %d bytes: %v", name, size, err)
		}
	}
}

func TestReloadFollowsTheModelAndItsImages(t *testing.T) {
	loader := newLoader(everyForm(0).fs())
	_, otherBuffer := packed(0, 11, 20, 30)
	for name, change := range map[string]material.Change{
		"chunk.glb#0":      {Path: "chunk.glb", Data: glbOf(64, 11)},
		"buffer.gltf#0":    {Path: "the data.bin", Data: otherBuffer},
		"sub/files.gltf#0": {Path: "é.png", Data: pngOf(11)},
	} {
		before := load(t, loader, name)
		after, err := loader.Update(change).Reload(t.Context(), before)
		if err != nil {
			t.Fatal(err)
		}
		if redOf(t, before) != 10 || redOf(t, after) != 11 {
			t.Errorf("%s did not follow %s", name, change.Path)
		}
	}
}

// countingFS counts the bytes that are read.
type countingFS struct {
	fs.FS
	read *atomic.Int64
}

type countingFile struct {
	*os.File
	read *atomic.Int64
}

func (c countingFS) Open(name string) (fs.File, error) {
	f, err := c.FS.Open(name)
	if err != nil {
		return nil, err
	}
	return countingFile{f.(*os.File), c.read}, nil
}

func (c countingFile) Read(p []byte) (int, error) {
	n, err := c.File.Read(p)
	c.read.Add(int64(n))
	return n, err
}

func heap() int64 {
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func TestALargeModelIsReadOnceAndNotKept(t *testing.T) {
	const size = 32 << 20
	dir := t.TempDir()
	write := func(reds ...uint8) {
		err := os.WriteFile(filepath.Join(dir, "big.glb"), glbOf(size, reds...), 0o666)
		if err != nil {
			t.Fatal(err)
		}
	}
	write(1, 2, 3, 4, 5)
	fsys := countingFS{os.DirFS(dir), new(atomic.Int64)}
	loader := newLoader(fsys)
	before := heap()
	for i := range 4 {
		m := load(t, loader, fmt.Sprint("big.glb#", i))
		if grown := heap() - before; grown > size/2 || redOf(t, m) != uint8(i+1) {
			t.Errorf("after material %d the heap has grown by %d bytes", i, grown)
		}
	}
	if read := fsys.read.Load(); read > size+size/8 {
		t.Errorf("%d bytes were read", read)
	}

	// The loader's document would not describe the new bytes.
	write(1, 2, 3, 4, 6)
	_, err := loader.Load(t.Context(), "big.glb#4")
	if err == nil || !strings.Contains(err.Error(), "it has changed") {
		t.Errorf("got %v", err)
	}
	if redOf(t, load(t, loader.Update(material.Change{Path: "big.glb"}), "big.glb#4")) != 6 {
		t.Error("the update was missed")
	}
}

func TestFaultsNameTheFileAndThePlace(t *testing.T) {
	withImage := func(image string) []byte {
		return document(`"materials":[{"normalTexture":{"index":0}}],"textures":[{"source":0}],"images":[`+image+`]`,
			`"bufferViews":[{"buffer":0,"byteLength":2000000000}],"buffers":[{"byteLength":2000000000,"uri":"small.bin"}]`)
	}
	for want, text := range map[string][]byte{
		`extensionsRequired: the model needs "ACME_fur"`:            document(`"extensionsRequired":["KHR_materials_ior","ACME_fur"]`),
		"materials[0].emissiveTexture: it reads TEXCOORD_2":         withTexture(`{"emissiveTexture":{"index":0,"texCoord":2}}`),
		"materials[0].emissiveTexture.index: there is no textures":  withTexture(`{"emissiveTexture":{"index":1}}`),
		`images[0].uri: "../../a.png" leads outside`:                withImage(`{"uri":"../../a.png"}`),
		`images[0].uri: "http://example.invalid/a.png" is not a`:    withImage(`{"uri":"http://example.invalid/a.png"}`),
		`there is no file "models/lost.png"`:                        withImage(`{"uri":"lost.png"}`),
		`cannot read "models/m.gltf#image0"`:                        withImage(`{"uri":"data:,text"}`),
		"bufferViews[0]: it takes 2000000000 bytes, and its buffer": withImage(`{"bufferView":0}`),
	} {
		_, err := newLoader(files{"models/m.gltf": text, "models/small.bin": {0}, "a.toml": []byte("extends = 'models/m.gltf#0'\n[[layer]]\nname = 'gltf'")}.fs()).Load(t.Context(), "a")
		fault, isFault := errors.AsType[*material.Error](err)
		if !isFault || fault.File != "models/m.gltf" || !strings.HasPrefix(fault.Err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
