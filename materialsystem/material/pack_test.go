package material_test

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/sinter/sinter/internal/testkit/oracle"
	"github.com/sinter/sinter/materialsystem/material"
	"github.com/sinter/sinter/vulkan/state"
)

// testdata/v1/pack.zip was built by the first release. Never rebuild it: every
// later release must load it.
func TestFormatVersion1(t *testing.T) {
	pack, err := material.OpenPack("testdata/v1/pack.zip")
	if err != nil {
		t.Fatal(err)
	}
	defer pack.Close()
	l := material.NewLoader(pack, material.Options{})
	if checked, err := l.Check(t.Context(), "."); err != nil || checked.Materials != 5 {
		t.Fatal(checked, err)
	}
	for name, want := range map[string]string{
		"hooks": "ambientLight cutout directLight displace finish interpolate surface",
		"flat":  "cutout displace finish interpolate surface",
	} {
		if got := hooksCalled(t, l, name); got != want {
			t.Errorf("%s: the template calls its %s; want %s", name, got, want)
		}
	}
	m, err := l.Load(t.Context(), "glass")
	if err != nil {
		t.Fatal(err)
	}
	color, err := m.Params.Lookup("rust.color")
	if err != nil || !slices.Equal(color.Decode(m.Uniforms).([]float32), []float32{1, 0.2158605, 0}) {
		t.Errorf("rust.color is %v, %v", color.Decode(m.Uniforms), err)
	}
	mask := m.Textures[len(m.Textures)-1]
	if len(m.Passes) != 1 || m.Passes[0].State.Blend[0] != state.AlphaBlend() || mask.Picture.Name != "scratches.png" || mask.Sampler.WrapU != state.Clamp {
		t.Errorf("passes %+v, mask %+v", m.Passes, mask)
	}
}

// hooksCalled lists the functions of a material's layers that some pass runs.
func hooksCalled(t *testing.T, l *material.Loader, name string) string {
	m, err := l.Load(t.Context(), name)
	if err != nil {
		t.Fatal(err)
	}
	var hooks []string
	for _, pass := range m.Passes {
		for _, s := range pass.Stages {
			oracle.Validate(t, s.Module)
			for _, call := range s.Calls {
				if call.Layer != "" {
					hooks = append(hooks, call.Function)
				}
			}
		}
	}
	slices.Sort(hooks)
	return strings.Join(slices.Compact(hooks), " ")
}

type zipEntry struct {
	name, text string
	mode       fs.FileMode
	claims     uint64 // a false unpacked size, if not 0
}

func zipOf(t testing.TB, entries ...zipEntry) []byte {
	var data bytes.Buffer
	w := zip.NewWriter(&data)
	for _, e := range entries {
		header, create := &zip.FileHeader{Name: e.name, UncompressedSize64: e.claims, CompressedSize64: uint64(len(e.text))}, w.CreateHeader
		if header.SetMode(e.mode | 0o644); e.claims != 0 {
			create = w.CreateRaw
		}
		f, err := create(header)
		if err == nil {
			_, err = f.Write([]byte(e.text))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return data.Bytes()
}

func TestBadPacks(t *testing.T) {
	manifest := zipEntry{name: "sinter-pack.toml", text: "version = 1\r\n[files]"}
	for want, data := range map[string][]byte{
		"not a pack: zip":           []byte("hello"),
		"has no sinter-pack.toml":   zipOf(t, zipEntry{name: "a.toml"}),
		"version 2":                 zipOf(t, zipEntry{name: manifest.name, text: "version = 2\nfiles = 3"}),
		"damaged":                   zipOf(t, zipEntry{name: manifest.name, text: "version ="}),
		`"../a": it leads outside`:  zipOf(t, manifest, zipEntry{name: "../a"}),
		`"/a": it leads outside`:    zipOf(t, manifest, zipEntry{name: "/a"}),
		"symbolic link":             zipOf(t, manifest, zipEntry{name: "a", text: "b", mode: fs.ModeSymlink}),
		"over the limit of 256 MiB": zipOf(t, manifest, zipEntry{name: "a", claims: 1 << 40}),
		"for a zip of its size":     zipOf(t, manifest, zipEntry{name: "a", claims: 200 << 20}),
	} {
		if _, err := material.ReadPack(data); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	newer := fstest.MapFS{manifest.name: {Data: []byte("version = 2")}, "m.toml": {Data: []byte("template = 'sinter/lit'")}}
	if _, err := material.NewLoader(newer, material.Options{}).Load(t.Context(), "m"); err == nil || !strings.Contains(err.Error(), "upgrade") {
		t.Errorf("a newer pack, given as a folder: %v", err)
	}
}

func fixture(f *testing.F, name string) []byte {
	data, err := os.ReadFile("testdata/v1/" + name)
	if err != nil {
		f.Fatal(err)
	}
	return data
}

func FuzzPack(f *testing.F) {
	f.Add(fixture(f, "pack.zip"))
	f.Add(zipOf(f, zipEntry{name: "sinter-pack.toml", text: "version = 1"}, zipEntry{name: "a/m.toml", text: "extends = '../a/m'"}))
	f.Fuzz(func(t *testing.T, data []byte) {
		if pack, err := material.ReadPack(data); err == nil {
			if _, err := material.NewLoader(pack, material.Options{}).Check(t.Context(), "."); err != nil && err.Error() == "" {
				t.Error("an error with no message")
			}
		}
	})
}

// FuzzMaterial changes a material, a template and a layer's module. What loads
// must load again from its recipe and its definition.
func FuzzMaterial(f *testing.F) {
	pack, err := material.ReadPack(fixture(f, "pack.zip"))
	if err != nil {
		f.Fatal(err)
	}
	module, err := fs.ReadFile(pack, "rust.glsl.spv")
	if err != nil {
		f.Fatal(err)
	}
	const template = "hooks = ['displace']\n[[pass]]\nname = 'a'\nvertex = 'sinter/depth.vert'\nstate = { blend = ['alpha', {src = 'one'}], stencil = {back = {}} }"
	f.Add(fixture(f, "source/rusty_steel.toml"), []byte(template), module)
	f.Add(fixture(f, "source/glass.toml"), []byte{}, []byte{})
	f.Add([]byte("template = 't'\nparams.wind = {}\n[[layer]]\nshader = 'sinter/wind'"), []byte(template), []byte{})
	base := material.NewLoader(pack, material.Options{})
	if _, err := base.Load(f.Context(), "glass"); err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, file, template, module []byte) {
		changes := []material.Change{{Path: "m.toml", Data: file}, {Path: "t.toml", Data: template}}
		if len(module) > 0 {
			changes = append(changes, material.Change{Path: "rust.glsl.spv", Data: module})
		}
		l := base.Update(changes...)
		m, err := l.Load(t.Context(), "m")
		if err != nil {
			return
		}
		if _, err := l.Update(material.Change{Path: "recipe.toml", Data: []byte(m.Recipe())}).Load(t.Context(), "recipe"); err != nil {
			t.Errorf("%v, from the recipe\n%s", err, m.Recipe())
		}
		if again, err := l.Link(t.Context(), m.Definition()); err != nil || !bytes.Equal(again.Uniforms, m.Uniforms) {
			t.Errorf("the definition gives another material: %v", err)
		}
	})
}
