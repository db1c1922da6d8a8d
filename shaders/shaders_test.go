package shaders_test

import (
	"context"
	"fmt"
	"io/fs"
	"log"
	"os"
	goreflect "reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/sinter/sinter/glsl"
	"github.com/sinter/sinter/internal/testkit/oracle"
	"github.com/sinter/sinter/materialsystem/material"
	"github.com/sinter/sinter/reflect"
	"github.com/sinter/sinter/shaders"
	"github.com/sinter/sinter/shaders/scene"
)

func Example() {
	// The built-ins need no files and no compiler.
	loader := material.NewLoader(fstest.MapFS{}, material.Options{})
	m, err := loader.Link(context.Background(), material.Definition{
		Template:  "sinter/lit",
		Libraries: []string{"sinter/noise"},
		Layers:    []material.Layer{{Shader: "sinter/solid"}, {Shader: "sinter/snow"}},
	})
	if err != nil {
		log.Fatal(err)
	}
	for _, pass := range m.Passes {
		fmt.Println(pass.Name, "uses the material's parameters:", pass.UsesSet)
	}
	// Output:
	// forward uses the material's parameters: true
	// depth uses the material's parameters: false
}

// builtIn returns the names of the files whose sources start as given.
func builtIn(t *testing.T, kind string) (names []string) {
	t.Helper()
	files, err := fs.Glob(shaders.FS, "sinter/*.glsl")
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range files {
		if source, _ := fs.ReadFile(shaders.FS, file); strings.HasPrefix(string(source), "#version 450\n// "+kind+":") {
			names = append(names, strings.TrimSuffix(file, ".glsl"))
		}
	}
	if len(names) == 0 {
		t.Fatalf("no built-in file is a %s", kind)
	}
	return names
}

func link(t *testing.T, loader *material.Loader, template string, layers ...string) *material.Material {
	t.Helper()
	definition := material.Definition{Template: template, Libraries: []string{"sinter/noise"}}
	for _, shader := range layers {
		definition.Layers = append(definition.Layers, material.Layer{Shader: shader})
	}
	m, err := loader.Link(t.Context(), definition)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestAllLayersStack(t *testing.T) {
	m := link(t, material.NewLoader(fstest.MapFS{}, material.Options{}), "sinter/lit", builtIn(t, "Layer")...)
	for _, pass := range m.Passes {
		for _, stage := range pass.Stages {
			oracle.Validate(t, stage.Module)
		}
	}
}

func manual(t *testing.T) string {
	t.Helper()
	text, err := os.ReadFile("../docs/builtins.md")
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// withManualsLayer returns a loader of the manual's sample, which has a varying, as tide_line.
func withManualsLayer(t *testing.T, more fstest.MapFS) *material.Loader {
	t.Helper()
	compiler, err := glsl.New(glsl.Options{})
	if err != nil {
		oracle.Missing(t, "libshaderc")
	}
	sample := regexp.MustCompile("(?s)```glsl\n(.*?)```").FindStringSubmatch(manual(t))[1]
	more["tide_line.glsl"] = &fstest.MapFile{Data: []byte(sample)}
	return material.NewLoader(more, material.Options{Compiler: compiler})
}

func TestDepthPassChangesOnlyWithItsOwnHooks(t *testing.T) {
	loader := withManualsLayer(t, fstest.MapFS{})
	depthCode := func(template string, layers ...string) (code string) {
		for _, stage := range link(t, loader, template, layers...).Pass(scene.DepthPass).Stages {
			code += string(stage.Fingerprint[:])
		}
		return code
	}
	bare := depthCode("sinter/lit")
	if depthCode("sinter/unlit", "sinter/pbr") != bare {
		t.Error("the two templates' depth passes differ")
	}
	for _, layer := range append(builtIn(t, "Layer"), "tide_line") {
		want := slices.Contains([]string{"sinter/cutout", "sinter/dissolve", "sinter/gltf", "sinter/flipbook", "sinter/morph", "sinter/parallax", "sinter/skin", "sinter/water", "sinter/wind"}, layer)
		if changed := depthCode("sinter/lit", layer) != bare; changed != want {
			t.Errorf("%s changes the depth pass: got %v, want %v", layer, changed, want)
		}
	}
}

func TestManualMatchesTheShaders(t *testing.T) {
	text := manual(t)
	loader := material.NewLoader(fstest.MapFS{}, material.Options{})
	for _, layer := range builtIn(t, "Layer") {
		if layer == "sinter/gltf" {
			continue // it has a page of its own, which package gltf tests
		}
		name := strings.TrimPrefix(layer, "sinter/")
		row := regexp.MustCompile("(?m)^\\| `" + name + "` \\|[^|]*\\| `([^|]*)` \\|$").FindStringSubmatch(text)
		if row == nil {
			t.Errorf("%s has no row", layer)
			continue
		}
		var params []string
		for _, p := range link(t, loader, "sinter/lit", layer).Params.List {
			if !p.Global {
				params = append(params, strings.TrimPrefix(p.Name, name+"."))
			}
		}
		if listed := strings.Split(row[1], "`, `"); !slices.Equal(slices.Sorted(slices.Values(listed)), slices.Sorted(slices.Values(params))) {
			t.Errorf("%s: the manual lists %v, but it has %v", layer, listed, params)
		}
		_, err := loader.Link(t.Context(), material.Definition{Template: "sinter/lit", Layers: []material.Layer{{Shader: layer}}})
		if err != nil {
			t.Errorf("%s does not link without a list of libraries: %v", layer, err)
		}
	}

	var sources string
	for _, library := range builtIn(t, "Library") {
		source, _ := fs.ReadFile(shaders.FS, library+".glsl")
		sources += string(source)
	}
	for _, prototype := range regexp.MustCompile("`(\\w+ \\w+\\(.*?\\))`").FindAllStringSubmatch(text[strings.Index(text, "## Libraries"):], -1) {
		if !strings.Contains(sources, prototype[1]+" {") {
			t.Errorf("no library defines %s", prototype[1])
		}
	}
}

func TestFrameMatchesItsBlock(t *testing.T) {
	module, err := reflect.Of(oracle.Load(t, "sinter/lit.frag.spv"))
	if err != nil {
		t.Fatal(err)
	}
	var compare func(block *reflect.Type, value goreflect.Type)
	compare = func(block *reflect.Type, value goreflect.Type) {
		for _, member := range block.Members {
			field, ok := value.FieldByNameFunc(func(name string) bool { return strings.EqualFold(name, member.Name) })
			if !ok || uint64(field.Offset) != uint64(member.Offset) || uint64(field.Type.Size()) != member.Size {
				t.Errorf("%v has no %s of %d bytes at %d", value, member.Name, member.Size, member.Offset)
			} else if member.Name == "lights" {
				compare(member.Type.Elem, field.Type.Elem())
			}
		}
	}
	i := slices.IndexFunc(module.Resources, func(r reflect.Resource) bool { return r.Name == "frame" })
	compare(module.Resources[i].Type, goreflect.TypeFor[scene.Frame]())
}
