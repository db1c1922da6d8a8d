//go:build peers

package main

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing/fstest"

	"github.com/sinter/sinter/materialsystem/material"
	"github.com/sinter/sinter/shaders"
)

const version1 = "materialsystem/material/testdata/v1/"

// masked is a stack in which each layer but the first has a mask. The third was
// compiled by the first release.
func masked(prefix string) material.Definition {
	def := layered(prefix, "sinter/noise", "solid", "pbr", "rust", "snow", "wind")
	def.Layers[2].Shader = "rust.glsl"
	for i := 1; i < len(def.Layers); i++ {
		def.Layers[i].Mask = &material.Mask{File: "white"}
	}
	return def
}

// NewMaskedCombination is NewCombination with masks and a version-1 layer.
func (b *bench) NewMaskedCombination() error {
	peerCompiler, err := loadShaderc()
	if err != nil {
		return err
	}
	old, err := material.OpenPack(version1 + "pack.zip")
	if err != nil {
		return err
	}
	defer old.Close()
	loader, round := material.NewLoader(old, material.Options{}), 0
	link := func() (*material.Material, error) {
		round++
		return loader.Link(context.Background(), masked(fmt.Sprint("r", round)))
	}
	before, err := link()
	if err != nil {
		return err
	}
	after, err := link()
	if err != nil {
		return err
	}
	sources, err := blendedByHand(after)
	if err != nil {
		return err
	}
	whole, err := changedStages(material.Overlay(shaders.FS, sources), before, after)
	if err != nil {
		return err
	}
	size := fmt.Sprintf("5 layers, 4 masked, 1 of version 1, %d of 4 stages new", len(whole))
	ours := call(func() error { _, err := link(); return err })
	return b.compare(row{"new combination", "Go", size}, ours, peer{"shaderc, whole", peerCompiler.compilingAll(whole, 1), faster(20)})
}

var (
	chainedHook = regexp.MustCompile(`(?m)^void (surface|displace)\(inout (\w+) (\w+)\) \{$`)
	memberWrite = regexp.MustCompile(`\b[sv]\.(\w+)[.\w]* [-+*]?= `)
)

// blendedByHand returns the sources of m's masked layers with the blend written
// into them, as briefly as an author would: one mix for each member that is written.
func blendedByHand(m *material.Material) (fs.FS, error) {
	all := material.Overlay(shaders.FS, os.DirFS(version1+"source"))
	sources := fstest.MapFS{}
	for i, layer := range m.Definition().Layers[1:] {
		name := strings.TrimSuffix(layer.Shader, ".glsl") + ".glsl"
		source, err := fs.ReadFile(all, name)
		if err != nil {
			return nil, err
		}
		hook := chainedHook.FindStringSubmatch(string(source))
		if hook == nil {
			return nil, fmt.Errorf("%s has no hook to blend", name)
		}
		text := strings.Replace(string(source), hook[0], "void unblended(inout "+hook[2]+" "+hook[3]+") {", 1)
		text += fmt.Sprintf("uniform sampler2D where%d;\n%s\n %s a = %s;\n float t = texture(where%[1]d, a.uv).r;\n unblended(%[4]s);\n", i, hook[0], hook[2], hook[3])
		var mixed []string
		for _, write := range memberWrite.FindAllStringSubmatch(string(source), -1) {
			if !slices.Contains(mixed, write[1]) {
				mixed = append(mixed, write[1])
				text += fmt.Sprintf(" %s.%s = mix(a.%[2]s, %[1]s.%[2]s, t);\n", hook[3], write[1])
			}
		}
		sources[name] = &fstest.MapFile{Data: []byte(text + "}\n")}
	}
	return sources, nil
}
